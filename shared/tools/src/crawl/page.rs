//! What a page's HTML says of its layout and content. Scripts are not run.

use std::collections::HashSet;

use scraper::{ElementRef, Node, Selector};
use shopwright_protocol::{Error, Result, text};

const MAX_LABEL_BYTES: usize = 120;
const MAX_TEXT_BYTES: usize = 2_500;
const MAX_SECTIONS: usize = 20;
const MAX_LINKS: usize = 12;
const UNSEEN: &[&str] = &["head", "script", "style", "noscript", "template", "svg"];

pub(super) struct Page {
    pub(super) outline: Vec<String>,
    pub(super) style_sheets: Vec<String>,
    /// Its `<style>` elements and `style` attributes, as CSS.
    pub(super) own_styles: String,
    /// Every tag, `.class` and `#id` in it.
    pub(super) names: HashSet<String>,
}

impl Page {
    pub(super) fn read(html: &str) -> Result<Self> {
        let document = shopwright_checks::html::parse(html).ok_or_else(|| {
            Error::too_large("page_too_deep", "That page's HTML is nested too deeply to read.")
                .hint("Try another page of the site.")
        })?;
        let root = document.root_element();
        let inline = select(root, "[style]")
            .into_iter()
            .filter_map(|element| Some(format!("{}{{{}}}", element.value().name(), element.attr("style")?)));
        let blocks = select(root, "style").into_iter().map(|style| style.text().collect());
        let names = root.descendent_elements().map(|element| element.value()).flat_map(|element| {
            let classes = element.classes().map(|class| format!(".{class}"));
            classes.chain(element.id().map(|id| format!("#{id}"))).chain([element.name().to_owned()])
        });
        Ok(Self {
            outline: outline(root),
            style_sheets: attributes(root, "link[rel~=stylesheet]:not([media=print])", "href"),
            own_styles: blocks.chain(inline).collect(),
            names: names.collect(),
        })
    }
}

fn outline(root: ElementRef) -> Vec<String> {
    let first = |selector, attribute| attributes(root, selector, attribute).first().map(|value| label(value));
    let links = select(root, "header a, nav a").into_iter().map(|link| label(&visible_text(link)));
    let mut seen = HashSet::new();
    let links: Vec<String> =
        links.filter(|it| !it.is_empty() && seen.insert(it.clone())).take(MAX_LINKS).collect();
    let sections: String =
        select(root, "h1, h2").into_iter().take(MAX_SECTIONS).filter_map(section).collect();
    let content = select(root, "main").first().map_or_else(|| visible_text(root), |main| visible_text(*main));
    let content = if content.is_empty() {
        "none: the page may be drawn by scripts, which are not run"
    } else {
        &content
    };
    let facts = [
        ("Theme colour", first("meta[name=theme-color]", "content")),
        ("Title", select(root, "title").first().map(|title| label(&title.text().collect::<String>()))),
        ("Description", first("meta[name=description]", "content")),
        ("Language", root.attr("lang").map(label)),
        ("Navigation", Some(links.join(" | "))),
        ("Sections, from the top", Some(sections)),
        ("Text", Some(text::head(content, MAX_TEXT_BYTES).to_owned())),
    ];
    facts
        .into_iter()
        .filter_map(|(name, value)| Some(format!("{name}: {}", value.filter(|it| !it.is_empty())?)))
        .collect()
}

/// A heading, and what the largest block that has no other such heading holds.
fn section(heading: ElementRef) -> Option<String> {
    let title = Some(label(&visible_text(heading))).filter(|title| !title.is_empty())?;
    let blocks = heading.ancestors().take(8).filter_map(ElementRef::wrap);
    let block = blocks.take_while(|block| select(*block, "h1, h2").len() == 1).last().unwrap_or(heading);
    let kinds = [("image", "img"), ("video", "video"), ("item", "h3"), ("link", "a"), ("form", "form")];
    let counts = kinds.map(|(noun, selector)| (select(block, selector).len(), noun));
    let holds: Vec<_> = counts
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, noun)| text::count(*count, noun))
        .collect();
    Some(if holds.is_empty() {
        format!("\n- {title}")
    } else {
        format!("\n- {title} ({})", holds.join(", "))
    })
}

/// The text that a visitor sees, on one line, and not much more than is ever shown of it.
fn visible_text(element: ElementRef) -> String {
    let mut words = String::new();
    let mut pending = vec![*element];
    while let Some(node) = pending.pop().filter(|_| words.len() < MAX_TEXT_BYTES) {
        match node.value() {
            Node::Text(text) => words.extend(text.split_whitespace().flat_map(|word| [word, " "])),
            Node::Element(element) if !is_hidden(element) => pending.extend(node.children().rev()),
            _ => {}
        }
    }
    words.trim_end().to_owned()
}

fn is_hidden(element: &scraper::node::Element) -> bool {
    UNSEEN.contains(&element.name())
        || element.attr("hidden").is_some()
        || element.attr("style").is_some_and(|style| style.replace(' ', "").contains("display:none"))
}

fn label(text: &str) -> String {
    text::head(text.trim(), MAX_LABEL_BYTES).replace(char::is_control, " ")
}

fn select<'a>(within: ElementRef<'a>, selector: &str) -> Vec<ElementRef<'a>> {
    within.select(&Selector::parse(selector).expect("the selector is valid")).collect()
}

fn attributes(within: ElementRef, selector: &str, name: &str) -> Vec<String> {
    select(within, selector).into_iter().filter_map(|element| Some(element.attr(name)?.to_owned())).collect()
}
