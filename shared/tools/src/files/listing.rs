//! What listing and searching share: choosing files by glob, and paging through lines of output.

use globset::GlobBuilder;
use shopwright_protocol::{Error, File, Result, Tree, path};

const PAGE_BYTES: usize = 20_000;

/// The files that a glob means. It may also be the path of a folder or a file, taken literally,
/// since `app/[slug]` is far more often a route than a character class.
pub(super) fn matching<'a>(tree: &'a Tree, glob: Option<&str>) -> Result<Vec<(&'a str, &'a File)>> {
    let glob = glob.unwrap_or_default().trim_start_matches("./").trim_matches('/');
    let visible = tree.iter().filter(|(path, _)| !path::is_secret(path));
    if matches!(glob, "" | ".") {
        return Ok(visible.collect());
    }
    let anywhere = if glob.contains('/') { "" } else { "**/" };
    let literal_brackets = glob.replace('[', "\\[").replace(']', "\\]");
    let compile = |glob: &str| {
        let built = GlobBuilder::new(&format!("{anywhere}{glob}")).literal_separator(true).build();
        built.map(|glob| glob.compile_matcher())
    };
    let literal = compile(&literal_brackets).map_err(|error| {
        Error::invalid("bad_glob", error).hint("Use a pattern such as app/**/*.tsx, or a folder's path.")
    })?;
    let (with_classes, folder) = (compile(glob).ok(), format!("{glob}/"));
    let is_meant = |path: &str| {
        path.starts_with(&folder)
            || literal.is_match(path)
            || with_classes.as_ref().is_some_and(|g| g.is_match(path))
    };
    Ok(visible.filter(|(path, _)| is_meant(path)).collect())
}

/// As many lines from `offset` on as fit, and how to get the rest.
pub(super) fn page(lines: impl Iterator<Item = String>, offset: usize, room: usize) -> String {
    const FOOTER_BYTES: usize = 120;
    let room = room.min(PAGE_BYTES).saturating_sub(FOOTER_BYTES);
    let mut page = String::new();
    for (number, line) in lines.enumerate().skip(offset) {
        if !page.is_empty() && page.len() + line.len() >= room {
            return format!("{page}[There are more. Narrow the request, or repeat it with offset {number}.]");
        }
        page.push_str(&line);
        page.push('\n');
    }
    page
}
