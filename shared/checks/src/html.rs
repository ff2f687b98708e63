//! HTML from outside. The parser's time grows with the square of a page's depth, so it is stopped at a limit.

use html5ever::{ParseOpts, parse_document, tendril::TendrilSink};
use scraper::{Html, HtmlTreeSink};

/// Where Chromium stops nesting too.
const MAX_DEPTH: usize = 512;
const BYTES_BETWEEN_LOOKS: usize = 4096;

/// `None` if it is nested too deeply.
pub fn parse(mut text: &str) -> Option<Html> {
    let mut parser = parse_document(HtmlTreeSink::new(Html::new_document()), ParseOpts::default());
    let mut seen = 0;
    while !text.is_empty() {
        let (part, rest) = text.split_at(text.floor_char_boundary(BYTES_BETWEEN_LOOKS));
        parser.process(part.into());
        let tree = &parser.tokenizer.sink.sink.0.borrow().tree;
        let new = tree.nodes().len() - seen;
        if tree.nodes().rev().take(new).any(|node| node.ancestors().nth(MAX_DEPTH).is_some()) {
            return None;
        }
        (seen, text) = (seen + new, rest);
    }
    Some(parser.finish())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn depth_is_refused_whatever_the_tags_and_length_is_not() {
        for tag in ["div", "span", "ul", "template"] {
            assert!(parse(&format!("<{tag}>").repeat(100_000)).is_none(), "{tag}");
        }
        let long = "<p>é<li><b>One</b>".repeat(5_000);
        assert_eq!(parse(&long).unwrap().html(), Html::parse_document(&long).html());
    }
}
