//! A shop on the scaffold is coloured by its design tokens. One of Tailwind's stock colours would stay
//! as it is when the owner changes the design. White and black pass, for text and shades over photographs.

use std::{ops::Range, sync::LazyLock};

use regex::Regex;
use shopwright_protocol::Tree;

use super::{Fault, Rule, Source, pattern};

const THEME: &str = "app/theme.css";
const TOKENS: &str = "background, foreground, surface, muted, muted-foreground, border, primary, \
                      primary-foreground, accent, accent-foreground, danger, success";

static STOCK_CLASS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?x) (?: ^ | [\s'`\x22:!] )
          (?<utility> bg | text | border(?:-[trblxyse])? | divide | outline | ring(?:-offset)? | shadow | fill
                    | stroke | from | via | to | decoration | accent | caret | placeholder )
          - (?<hue> slate | gray | zinc | neutral | stone | red | orange | amber | yellow | lime | green | emerald
                  | teal | cyan | sky | blue | indigo | violet | purple | fuchsia | pink | rose )
          - (?<shade> 950 | [1-9]00 | 50 ) (?-u:\b)",
    )
});

pub(super) struct StockColour<'a> {
    /// The whole class without its variants, such as `text-gray-500`.
    pub(super) range: Range<usize>,
    utility: &'a str,
    hue: &'a str,
    shade: u16,
}

impl StockColour<'_> {
    /// The class that plainly means the same. There is none for a brand colour: an owner who asks for
    /// a blue button does not mean the primary one.
    pub(super) fn token_class(&self) -> Option<String> {
        let is_grey = matches!(self.hue, "slate" | "gray" | "zinc" | "neutral" | "stone");
        let is_line = self.utility.starts_with("border") || self.utility == "divide";
        let token = match (self.utility, self.hue, self.shade) {
            ("text", _, 700 | 800 | 900 | 950) if is_grey => "foreground",
            ("text" | "placeholder", _, 500 | 600) if is_grey => "muted-foreground",
            ("bg", _, 50 | 100 | 200) if is_grey => "muted",
            (_, _, 100 | 200 | 300) if is_grey && is_line => "border",
            ("text" | "border", "red", 500 | 600 | 700) => "danger",
            ("text" | "border", "green", 500 | 600 | 700) => "success",
            _ => return None,
        };
        Some(format!("{}-{token}", self.utility))
    }
}

pub(super) fn check(source: &Source, tree: &Tree) -> Vec<Fault> {
    let mut advice_given = false;
    let fault = |colour: StockColour| {
        let class = &source.text[colour.range.clone()];
        let advice = match colour.token_class() {
            Some(token_class) => format!("Use `{token_class}`."),
            None if std::mem::replace(&mut advice_given, true) => "Use a design token.".to_owned(),
            None => format!(
                "Use `{}-` with a design token ({TOKENS}). If the owner asked for this very colour, add \
                 `--color-<name>` to `@theme` in {THEME}, and use that.",
                colour.utility
            ),
        };
        let message =
            format!("`{class}` is a stock colour, which does not follow the shop's design. {advice}");
        Fault { rule: Rule::Palette, offset: colour.range.start, evidence: class.to_owned(), message }
    };
    stock_colours(source, tree).into_iter().map(fault).collect()
}

pub(super) fn stock_colours<'a>(source: &Source<'a>, tree: &Tree) -> Vec<StockColour<'a>> {
    let text = source.text;
    let class_lists = match &source.outline {
        Some(outline) => outline.strings.clone(),
        None if source.extension() == "css" => text
            .match_indices("@apply ")
            .map(|(start, _)| {
                start..text[start..].find([';', '}']).map_or(text.len(), |length| start + length)
            })
            .collect(),
        None => Vec::new(),
    };
    let theme = tree.text(THEME).unwrap_or_default();
    let mut colours: Vec<_> = class_lists
        .into_iter()
        .flat_map(|list| {
            STOCK_CLASS.captures_iter(&text[list.clone()]).filter_map(move |found| {
                let (utility, shade) = (found.name("utility")?, found.name("shade")?);
                Some(StockColour {
                    range: list.start + utility.start()..list.start + shade.end(),
                    utility: utility.as_str(),
                    hue: found.name("hue")?.as_str(),
                    shade: shade.as_str().parse().ok()?,
                })
            })
        })
        .filter(|colour| !theme.contains(&format!("--color-{}-{}:", colour.hue, colour.shade)))
        .collect();
    colours.sort_by_key(|colour| colour.range.start);
    colours.dedup_by_key(|colour| colour.range.start);
    colours
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::code::{inspect, tests::found};

    #[test]
    fn finds_classes_in_strings_templates_and_style_sheets() {
        let text = "<a className={`p-2 ${on ? 'md:hover:bg-blue-600/50' : ''} text-gray-500`} />";
        let findings = found(Rule::Palette, "a.tsx", text);
        assert!(findings[0].contains("`bg-blue-600`") && findings[0].contains("primary-foreground"));
        assert!(findings[1].ends_with("Use `text-muted-foreground`."));
        assert_eq!(found(Rule::Palette, "a.css", "a { @apply p-2 border-t-zinc-200; }").len(), 1);
    }

    #[test]
    fn tokens_prose_and_like_names_pass() {
        let text = "// not bg-red-500\n<a className='bg-primary text-white bg-black/50' \
                    href='/p/ready-to-rose-500'>text-red-500</a>";
        assert_eq!(found(Rule::Palette, "a.tsx", text), [""; 0]);
    }

    #[test]
    fn a_colour_that_the_theme_defines_is_a_token() {
        let theme = "@theme { --color-rose-500: #c46; }";
        let after = Tree::from([("shopwright.json", "{}"), (THEME, theme), ("a.ts", "f('bg-rose-500')")]);
        assert_eq!(inspect(&Tree::default(), &after, &["a.ts"]), []);
    }
}
