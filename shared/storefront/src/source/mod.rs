//! Small, exact edits to source files that the owner may have changed. Every other byte is kept.

pub(crate) mod css;
pub(crate) mod literal;
pub(crate) mod page;

use std::ops::Range;

/// Replaces `range` of `source`, giving the new text the file's own line endings.
fn splice(source: &str, range: Range<usize>, text: &str) -> String {
    let mut edited = source.to_owned();
    let text = text.replace("\r\n", "\n");
    edited.replace_range(range, &if source.contains("\r\n") { text.replace('\n', "\r\n") } else { text });
    edited
}
