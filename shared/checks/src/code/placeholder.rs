//! A comment such as "rest unchanged" in place of code. The file still builds, with that code gone.
//!
//! A comment is judged whole: "existing items stay the same when a coupon is removed" explains code,
//! and "existing items stay the same" may stand for it. Wording that only a placeholder would have is
//! always refused. Wording that could be honest is refused only where lines have disappeared.

use std::{ops::Range, sync::LazyLock};

use regex::Regex;
use similar::{Algorithm, capture_diff_slices};

use super::{Fault, Rule, Source, line_number, pattern};
use crate::text::fold;

const MAX_LENGTH: usize = 160;
const MAX_WORDS_BESIDE_ELLIPSIS: usize = 8;
const LINES_LOST_IN_ONE_PLACE: usize = 3;

/// The words of the patterns below, which see lower-case text without accents or punctuation.
const VOCABULARY: &[(&str, &str)] = &[
    ("<word>", "[a-z0-9]+"),
    ("<rest>", "rest of|remaining|existing|other|previous|original|same|unchanged|more|additional|all other"),
    (
        "<code>",
        "code|file|components?|imports?|exports?|implementation|functions?|methods?|logic|jsx|markup|html|css|\
         styles?|sections?|content|page|handlers?|hooks|config|configuration|routes|types",
    ),
    (
        "<kept>",
        "(?:(?:remains?|stays?|is|are|kept|left) )?(?:exactly )?\
         (?:unchanged|untouched|the same(?: as before)?|same as (?:before|above|the original|original)|as before|\
         as (?:it )?(?:is|was)|as they (?:are|were)|omitted|not shown|truncated)|remains?|continues?",
    ),
    ("<there>", "here|below|above|in this file|from before|(?:goes|go) here"),
];

const CERTAIN: &[&str] = &[
    "^(?:<word> ){0,6}(?:omitted|removed|truncated|skipped|shortened|abbreviated) for (?:brevity|space|length)",
    "^(?:keep|insert|paste) (?:the |all |your )*(?:<rest>) (?:<word> )?code(?: |$)",
    "^(?:keep )?(?:the |all |your )*(?:<rest>) (?:<word> ){0,3}(?:<code>) (?:<kept>)(?: (?:<there>))?$",
    "^(?:the |all |your )*(?:<rest>) (?:<word> ){0,3}(?:<code>) (?:goes |go )?here$",
    "^(?:the |your )*(?:rest of|existing|previous|original|unchanged) (?:the |your )?(?:code|file|implementation)$",
    "^(?:the )?(?:rest|everything else) (?:<kept>)$",
    "^(?:todo )?(?:add |insert |put )?(?:your (?:code|logic|implementation)|(?:the )?(?:code|implementation) goes) here$",
    "^(?:le )?reste du (?:code|fichier|composant)(?: reste| est)?(?: inchange| identique| ici)?$",
    "^(?:el )?resto del (?:codigo|archivo|componente)(?: permanece| sigue)?(?: igual| sin cambios| aqui)?$",
    "^(?:der )?(?:rest(?: des codes| der datei| der komponente)?|restlicher code) (?:bleibt )?(?:unverandert|gleich|wie zuvor)$",
];

/// Certain when the comment starts or ends with an ellipsis.
const CERTAIN_WITH_ELLIPSIS: &[&str] = &[
    "^(?:keep )?(?:the |all |your )*(?:<rest>) (?:<word> ){0,3}(?:<code>)(?: (?:<there>))?$",
    "^(?:<word> ){0,5}(?:unchanged|as before|(?:remains?|stays?) the same)(?: (?:<there>))?$",
    "^(?:code existant|codigo existente|bestehender code)$",
];

const SUSPECT: &[&str] = &[
    "^(?:<word> ){0,6}(?:<kept>)(?: (?:<there>))?$",
    "^(?:keep )?(?:the |all |your )*(?:<rest>)(?: <word>){1,4}$",
    "^(?:<word> ){0,4}no (?:other |further )?changes?(?: <word>){0,4}$",
    "^(?:<word> ){1,4}(?:goes|go) here$",
    "^(?:etc|and so on|snip|todo(?: implement(?: <word>){0,3})?)$",
    "^(?:<word> ){0,5}(?:inchangee?s?|comme avant|sin cambios|igual que antes|unverandert|wie (?:zuvor|bisher))$",
];

fn any_of(patterns: &[&str]) -> Regex {
    let expand = |source: String, (name, words): &(&str, &str)| source.replace(name, words);
    pattern(&VOCABULARY.iter().fold(patterns.join("|"), expand))
}

#[derive(PartialEq)]
enum Wording {
    Honest,
    Suspect,
    Certain,
}

fn judge(comment: &str) -> Wording {
    static PATTERNS: LazyLock<[Regex; 3]> =
        LazyLock::new(|| [CERTAIN, CERTAIN_WITH_ELLIPSIS, SUSPECT].map(any_of));
    if comment.len() > MAX_LENGTH {
        return Wording::Honest;
    }
    let [certain, certain_with_ellipsis, suspect] = &*PATTERNS;
    let bare = comment.trim_matches(|c: char| c.is_whitespace() || "*()[]<>-".contains(c));
    let has_ellipsis = ["...", "…"].iter().any(|dots| bare.starts_with(dots) || bare.ends_with(dots));
    let words = fold(comment);
    if certain.is_match(&words) || (has_ellipsis && certain_with_ellipsis.is_match(&words)) {
        Wording::Certain
    } else if (has_ellipsis && words.split(' ').count() <= MAX_WORDS_BESIDE_ELLIPSIS)
        || suspect.is_match(&words)
    {
        Wording::Suspect
    } else {
        Wording::Honest
    }
}

pub(super) fn check(source: &Source, earlier: Option<&str>) -> Vec<Fault> {
    let mut gaps = None;
    let fault = |range: Range<usize>| {
        let comment = source.text[range.clone()].trim();
        let stands_for_code = match judge(comment) {
            Wording::Honest => false,
            Wording::Certain => true,
            Wording::Suspect => {
                let earlier = earlier.filter(|earlier| !earlier.contains(&source.text[range.clone()]))?;
                let line = line_number(source.text, range.start) - 1;
                let gaps = gaps.get_or_insert_with(|| lines_replacing_more(earlier, source.text));
                gaps.iter().any(|gap| gap.contains(&line))
            }
        };
        stands_for_code.then(|| Fault {
            rule: Rule::Placeholder,
            offset: range.start,
            evidence: comment.to_owned(),
            message: format!(
                "\"{comment}\" stands in place of code. Nothing is merged: a file holds exactly what you write. \
                 Write that code out in full, or change only the lines that differ with `edit_file`. If no \
                 code is missing, delete the comment."
            ),
        })
    };
    comments(source).into_iter().filter_map(fault).collect()
}

/// The runs of lines in `now` that took the place of clearly more lines; all of them if a third of the file went.
fn lines_replacing_more(earlier: &str, now: &str) -> Vec<Range<usize>> {
    let [old, new] = [earlier, now].map(|text| text.lines().map(str::trim).collect::<Vec<_>>());
    if new.len() * 3 <= old.len() * 2 {
        return std::iter::once(0..new.len()).collect();
    }
    capture_diff_slices(Algorithm::Patience, &old, &new)
        .iter()
        .filter(|change| change.old_range().len() >= change.new_range().len() + LINES_LOST_IN_ONE_PLACE)
        .map(|change| change.new_range())
        .collect()
}

fn comments(source: &Source) -> Vec<Range<usize>> {
    static BLOCK: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?s)/\*(.*?)\*/"));
    static MARKUP: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?s)<!--(.*?)-->"));
    static LINE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^[ \t]*(?:--|#|//)(.*)"));
    let text = source.text;
    let matching = |delimiters: &Regex| {
        delimiters.captures_iter(text).filter_map(|found| Some(found.get(1)?.range())).collect()
    };
    match (&source.outline, source.extension()) {
        (Some(outline), _) => {
            let elided_markup = outline.jsx_text.iter().filter(|range| {
                ["...", "…", "[..."].iter().any(|dots| text[(*range).clone()].trim_start().starts_with(dots))
            });
            join_sentences(text, outline.comments.clone()).into_iter().chain(elided_markup.cloned()).collect()
        }
        (None, "css" | "scss") => matching(&BLOCK),
        (None, "html" | "svg" | "md" | "mdx") => matching(&MARKUP),
        (None, "sql" | "toml" | "yml" | "yaml" | "sh" | "json" | "jsonc") => {
            join_sentences(text, matching(&LINE))
        }
        (None, _) => Vec::new(),
    }
}

/// Makes one comment of a sentence that runs over several line comments.
fn join_sentences(text: &str, mut comments: Vec<Range<usize>>) -> Vec<Range<usize>> {
    comments.dedup_by(|next, previous| {
        let between = &text[previous.end..next.start];
        let continues = between.matches('\n').count() == 1
            && between.trim().len() <= 2
            && text[next.clone()].trim_start().starts_with(char::is_lowercase);
        if continues {
            previous.end = next.end;
        }
        continues
    });
    comments
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::code::tests::found;

    fn page(sections: Range<usize>, comment: &str) -> String {
        let sections: String = sections.map(|n| format!("<Section id={{{n}}} />\n")).collect();
        format!("export default () => <main>\n{sections}{{/* {comment} */}}\n</main>;\n")
    }

    fn is_refused(earlier: &str, now: &str) -> bool {
        !check(&Source::read("page.tsx", now), Some(earlier)).is_empty()
    }

    #[test]
    fn a_page_cut_to_ten_lines_and_a_comment_is_refused() {
        assert!(is_refused(&page(0..200, "End"), &page(0..7, "other sections as before")));
    }

    #[test]
    fn plain_placeholders_are_refused_even_in_a_new_file() {
        for comment in [
            "... existing code ...",
            "... keep existing code (header, hero and footer)",
            "rest unchanged",
            "Rest of the code remains the same",
            "The rest of your component stays exactly the same.",
            "…other imports",
            "(previous JSX unchanged)",
            "[rest of the file]",
            "Existing form logic here",
            "Product grid omitted for brevity",
            "... footer unchanged ...",
            "Everything else stays as is",
            "TODO: your code here",
            "Le reste du code reste inchangé",
            "El resto del código permanece igual",
            "Der Rest bleibt unverändert",
        ] {
            assert_eq!(found(Rule::Placeholder, "a.tsx", &page(0..1, comment)).len(), 1, "{comment}");
        }
        for (path, text) in [
            ("a.ts", "// Cart helpers\n// ... existing code ...\n"),
            ("a.tsx", "<main>\n  ... rest of the page ...\n</main>"),
            ("a.css", "/* ...existing styles... */"),
            ("a.sql", "-- rest of the file unchanged"),
            ("a.md", "<!-- previous content remains the same -->"),
        ] {
            assert_eq!(found(Rule::Placeholder, path, text).len(), 1, "{text}");
        }
    }

    #[test]
    fn doubtful_wording_is_refused_only_where_lines_went_missing() {
        for comment in
            ["...", "Footer unchanged", "Other products", "no changes below", "Reviews go here", "etc."]
        {
            assert!(is_refused(&page(0..40, "End"), &page(0..34, comment)), "{comment}");
            assert!(!is_refused(&page(0..40, "End"), &page(0..41, comment)), "{comment}");
            assert!(!is_refused(&page(0..40, comment), &page(0..5, comment)), "{comment}");
        }
    }

    #[test]
    fn honest_comments_pass_even_when_code_is_removed() {
        for comment in [
            "The rest of the order stays unchanged when a coupon is removed.",
            "Keep existing items when two carts are merged",
            "Other sections are loaded lazily, below the fold",
            "The rest of the page is static, so it can be cached",
            "...rest is passed on to the button, so that callers can set aria attributes",
            "Same rounding as the server, or totals would differ",
            "Discount code input",
            "TODO: ask the owner for the real opening hours",
        ] {
            assert_eq!(found(Rule::Placeholder, "a.tsx", &page(0..1, comment)), [""; 0]);
            assert!(!is_refused(&page(0..40, "End"), &page(0..5, comment)), "{comment}");
        }
        for (path, text) in [
            ("a.ts", "// Prices are in minor units here and in\n// the rest of the code.\n"),
            ("a.ts", "const example = '// ... existing code ...';"),
            ("a.tsx", "<p>Loading more content...</p>"),
            ("a.md", "```ts\n// ... existing code ...\n```"),
        ] {
            assert_eq!(found(Rule::Placeholder, path, text), [""; 0]);
        }
    }
}
