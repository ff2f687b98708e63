//! A description in HTML as Markdown: its paragraphs, lists and headings, with no tags, scripts or styles.

use scraper::Node;

/// The walk keeps its own stack, so that no depth of tags can overflow the thread's.
enum Step<N> {
    Enter(N),
    Close(&'static str),
}

pub(super) fn to_markdown(description: &str) -> String {
    let has_markup =
        ["</", "<br", "<p>", "&amp;", "&nbsp;", "&#"].iter().any(|mark| description.contains(mark));
    let Some(document) = has_markup.then(|| shopwright_checks::html::parse(description)).flatten() else {
        return description.to_owned();
    };
    let mut markdown = String::new();
    let mut pending = vec![Step::Enter(document.tree.root())];
    while let Some(next) = pending.pop() {
        let node = match next {
            Step::Enter(node) => node,
            Step::Close(closing) => {
                markdown.push_str(closing);
                continue;
            }
        };
        let is_in_item =
            || node.parent().and_then(|it| it.value().as_element()).is_some_and(|it| it.name() == "li");
        let (opening, closing) = match node.value() {
            Node::Text(text) => {
                // WordPress parts paragraphs by blank lines, not by tags.
                let paragraphs = text.split("\n\n").map(|paragraph| paragraph.replace('\n', " "));
                markdown.push_str(&paragraphs.collect::<Vec<_>>().join("\n\n").replace('<', "\\<"));
                continue;
            }
            Node::Element(element) => match element.name() {
                "script" | "style" | "iframe" | "noscript" | "template" => continue,
                "p" | "div" if is_in_item() => ("", " "),
                "p" | "div" | "ul" | "ol" | "table" | "blockquote" | "br" | "hr" => ("\n\n", "\n\n"),
                "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => ("\n\n## ", "\n\n"),
                "li" | "tr" => ("\n- ", ""),
                "td" | "th" => ("", " "),
                _ => ("", ""),
            },
            _ => ("", ""),
        };
        markdown.push_str(opening);
        pending.push(Step::Close(closing));
        pending.extend(node.children().rev().map(Step::Enter));
    }
    let mut lines: Vec<String> =
        markdown.lines().map(one_line).filter(|line| line != "-" && line != "##").collect();
    lines.dedup_by(|line, previous| line.is_empty() && previous.is_empty());
    lines.join("\n").trim().to_owned()
}

pub(super) fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_the_text_and_its_shape() {
        let html = "<meta charset=utf-8><h3>Care</h3><p>Hand&nbsp;wash,\n<b>cold</b> &amp; &lt;30°</p>\
                    <script>alert(1)</script><ul>\n<li><p>Wool</p></li>\n<li>Silk</li></ul>";
        assert_eq!(to_markdown(html), "## Care\n\nHand wash, cold & \\<30°\n\n- Wool\n- Silk");
        assert_eq!(to_markdown("Under < 5 kg\n- light"), "Under < 5 kg\n- light");
    }
}
