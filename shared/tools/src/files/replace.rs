//! Search and replace that forgives whitespace, and nothing else.

use std::ops::Range;

use shopwright_protocol::{Error, Result, text};

use super::writing::ensure_fits;

/// A stretch of the file, and what goes in its place.
type Edit = (Range<usize>, String);

pub(super) fn replace(file: &str, old: &str, new: &str, all: bool) -> Result<String> {
    if old.trim().is_empty() || old == new {
        let fault = if old == new { "`old` and `new` are the same." } else { "`old` is blank." };
        return Err(
            Error::invalid("empty_edit", fault).hint("Give the text to replace, and what it becomes.")
        );
    }
    let (old, new) = (with_line_endings_of(file, old), with_line_endings_of(file, new));
    let exact: Vec<_> = starts(file, &old).map(|start| start..start + old.len()).collect();
    let is_exact = !exact.is_empty();
    let places = if is_exact { exact } else { loose_matches(file, &old).collect() };
    let edit = |place| if is_exact { (place, new.clone()) } else { fit_to_file(file, place, &old, &new) };
    match places.len() {
        0 => Err(no_match(file, &old)),
        2.. if !all => Err(ambiguous(file, &places)),
        _ => apply(file, places.into_iter().map(edit)),
    }
}

/// `text` with the line ending that most lines of `file` have.
pub(super) fn with_line_endings_of(file: &str, text: &str) -> String {
    let mostly_crlf = file.matches("\r\n").count() * 2 > file.matches('\n').count();
    if mostly_crlf { text.replace("\r\n", "\n").replace('\n', "\r\n") } else { text.to_owned() }
}

/// Where `needle` starts, overlapping matches included: those are ambiguous too.
fn starts<'a>(file: &'a str, needle: &'a str) -> impl Iterator<Item = usize> + 'a {
    let from = move |position: usize| Some(position + file[position..].find(needle)?);
    std::iter::successors(from(0), move |&start| from(file.ceil_char_boundary(start + 1)))
}

/// Where the words of `old` stand in the same order, with any whitespace between them.
fn loose_matches<'a>(file: &'a str, old: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
    let mut words = old.split_whitespace();
    let first = words.next().unwrap_or_default();
    starts(file, first).filter_map(move |start| {
        let rest = words.clone().try_fold(&file[start + first.len()..], |rest, word| {
            rest.strip_prefix(char::is_whitespace)?.trim_start().strip_prefix(word)
        })?;
        // Whitespace at either end of `old` says that a word ends there.
        let joins = |edge: Option<char>, neighbour: Option<char>| {
            edge.is_some_and(char::is_whitespace) && neighbour.is_some_and(char::is_alphanumeric)
        };
        let is_inside_a_word = joins(old.chars().next(), file[..start].chars().next_back())
            || joins(old.chars().next_back(), rest.chars().next());
        (!is_inside_a_word).then_some(start..file.len() - rest.len())
    })
}

/// Gives `new` the indentation that the file has where `old` had another.
fn fit_to_file(file: &str, found: Range<usize>, old: &str, new: &str) -> Edit {
    let line_start = file[..found.start].rfind('\n').map_or(0, |newline| newline + 1);
    if new.trim().is_empty() {
        let line_end = file[found.end..].find('\n').map_or(file.len(), |newline| found.end + newline + 1);
        let is_whole_lines = file[line_start..line_end].trim() == &file[found.clone()];
        return (if is_whole_lines { line_start..line_end } else { found }, String::new());
    }
    let first_line = old.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
    let (theirs, ours) = (indentation(first_line), indentation(&file[line_start..]));
    let lines =
        new.trim().split_inclusive('\n').enumerate().map(|(number, line)| match line.strip_prefix(theirs) {
            Some(rest) if number > 0 && !line.trim().is_empty() => format!("{ours}{rest}"),
            _ => line.to_owned(),
        });
    (found, lines.collect())
}

fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

fn apply(file: &str, edits: impl Iterator<Item = Edit>) -> Result<String> {
    let (mut edited, mut done) = (String::with_capacity(file.len()), 0);
    for (range, new) in edits {
        if range.start >= done {
            edited.extend([&file[done..range.start], &new]);
            done = range.end;
            ensure_fits(edited.len())?;
        }
    }
    Ok(edited + &file[done..])
}

fn ambiguous(file: &str, places: &[Range<usize>]) -> Error {
    let line_of = |place: &Range<usize>| (file[..place.start].matches('\n').count() + 1).to_string();
    let lines: Vec<String> = places.iter().take(8).map(line_of).collect();
    Error::invalid(
        "ambiguous",
        format_args!("`old` matches {} places (lines {}).", places.len(), lines.join(", ")),
    )
    .hint("Nothing was changed. Include more of the text around the one you mean, or set all to true.")
}

fn no_match(file: &str, old: &str) -> Error {
    let absent = old.lines().map(str::trim).find(|line| !file.contains(line)).unwrap_or(old);
    let likeness = |line: &str| strsim::sorensen_dice(text::head(absent, 300), text::head(line, 300));
    let nearest = file.lines().zip(1..).map(|(line, number): (_, usize)| (likeness(line), number, line));
    let hint = match nearest.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|(likeness, ..)| *likeness > 0.4) {
        Some((_, number, line)) => {
            format!("Copy it exactly. The nearest is line {number}: {}", text::head(line, 300))
        }
        None => "Read the file again, and copy the text exactly.".to_owned(),
    };
    Error::invalid("no_match", "`old` is not in the file, so nothing was changed.").hint(hint)
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    #[test]
    fn drifted_indentation_is_forgiven_and_the_files_own_is_kept() {
        let file = "<ul>\n    <li>\n      One\n    </li>\n</ul>\n";
        let edited = replace(file, "<li>\n  One\n</li>\n", "<li>\n  One\n  Two\n</li>\n", false).unwrap();
        assert_eq!(edited, "<ul>\n    <li>\n      One\n      Two\n    </li>\n</ul>\n");
        assert_eq!(replace(file, "<li> One </li>", "", false).unwrap(), "<ul>\n</ul>\n");
    }

    #[test]
    fn a_loose_match_never_starts_inside_a_word() {
        assert_eq!(replace("subtotal  = 1", " total = 1", " total = 2", false).unwrap_err().code, "no_match");
    }

    #[test]
    fn an_edit_that_would_fill_the_memory_is_refused() {
        let (file, new) = ("e".repeat(900_000), "x".repeat(900_000));
        assert_eq!(replace(&file, "e", &new, false).unwrap_err().code, "ambiguous");
        assert_eq!(replace(&file, "e", &new, true).unwrap_err().code, "file_too_large");
    }

    #[test]
    fn windows_line_endings_stay() {
        assert_eq!(replace("a\r\nb\r\nc\r\n", "a\nb", "a\nx\nb", false).unwrap(), "a\r\nx\r\nb\r\nc\r\n");
    }

    #[test]
    fn ambiguity_is_refused_unless_all_are_meant() {
        assert!(replace("x\ny\nx\n", "x", "z", false).unwrap_err().message.contains("lines 1, 3"));
        assert_eq!(replace("aaa", "aa", "b", false).unwrap_err().code, "ambiguous");
        assert_eq!(replace("x\ny\nx\n", "x", "z", true).unwrap(), "z\ny\nz\n");
    }

    #[test]
    fn a_miss_shows_the_nearest_line() {
        let error =
            replace("a\n<h1>Hand-made mugs</h1>\n", "<h1>Handmade mugs</h1>", "x", false).unwrap_err();
        assert!(error.hint.ends_with("line 2: <h1>Hand-made mugs</h1>"), "{error}");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn only_the_matched_bytes_change(before in "[aé✓ \t\r\n]{0,30}", gap in "[ \t\r\n]{1,4}", after in "[aé✓ \t\r\n]{0,30}") {
            let edited = replace(&format!("{before}ONE{gap}TWO{after}"), "ONE TWO", "new", false).unwrap();
            prop_assert_eq!(edited, format!("{before}new{after}"));
        }
    }
}
