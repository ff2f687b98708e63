//! A page's palette, fonts and corners, from the CSS rules that can apply to it. A framework's unused
//! rules, which would swamp the site's own, are told apart by naming a class that the page lacks.

use std::{
    collections::{HashMap, HashSet},
    sync::LazyLock,
};

use regex::{Captures, Regex};
use shopwright_protocol::text;

/// A rule on the whole page counts as much as this many on its parts.
const PAGE_WEIGHT: u32 = 20;
const MAX_VALUE_BYTES: usize = 400;
const VARIABLE_DEPTH: usize = 4;
const SHOWN: usize = 4;

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

/// Comments, and the start of what a page does not show by default.
static NOISE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?s)/\*.*?\*/|@media[^{]*(?:print|scheme:\s*dark)[^{]*\{(?:[^{}]*\{[^{}]*\})*\s*\}")
});
static RULE: LazyLock<Regex> = LazyLock::new(|| pattern(r"([^{};]+)\{([^{}]*)\}"));
static NAME: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:^|[\s>+~]|([.#]))((?:[a-zA-Z0-9_-]|\\.)+)"));
static VARIABLE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"var\(\s*(--[a-zA-Z0-9_-]+)\s*(?:,([^()]*))?\)"));
static COLOUR: LazyLock<Regex> = LazyLock::new(|| pattern(r"url\([^)]*\)|#?[a-zA-Z0-9]+(?:\([^()]*\))?"));

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Trait {
    Background,
    Text,
    Accent,
    HeadingFont,
    Font,
    Radius,
}

/// How often each value is used for each trait.
#[derive(Default)]
pub(super) struct Look(HashMap<(Trait, String), u32>);

impl Look {
    pub(super) fn of(css: &str, names: &HashSet<String>) -> Self {
        let css = NOISE.replace_all(css, "");
        let mut declarations = Vec::new();
        for (_, [selectors, body]) in RULE.captures_iter(&css).map(|rule| rule.extract()) {
            let applying: Vec<&str> =
                selectors.split(',').map(str::trim).filter(|it| can_apply(it, names)).collect();
            let scope = Scope::of(&applying);
            let pairs = body.split(';').filter_map(|declaration| declaration.split_once(':'));
            declarations.extend(pairs.filter_map(|(property, value)| Some((scope?, property.trim(), value))));
        }
        let variables = declarations.iter().filter(|(_, property, _)| property.starts_with("--"));
        let mut variables: Vec<_> = variables.collect();
        // The page's own values win over those that a part of it sets for itself.
        variables.sort_by_key(|(scope, ..)| *scope == Scope::Page);
        let variables = variables.into_iter().map(|&(_, name, value)| (name, value)).collect();

        let mut look = Self::default();
        for (scope, property, value) in
            declarations.iter().filter(|(_, property, _)| !property.starts_with("--"))
        {
            look.count(*scope, property, &resolve(value, &variables));
        }
        look
    }

    fn count(&mut self, scope: Scope, property: &str, value: &str) {
        let weight = if scope == Scope::Page { PAGE_WEIGHT } else { 1 };
        let mut add = |kind, value: &str, weight| {
            *self.0.entry((kind, text::head(value, 40).into())).or_default() += weight
        };
        match property {
            "background" | "background-color" | "color" | "border-color" | "fill" => {
                let colours = COLOUR
                    .find_iter(value)
                    .filter(|it| !it.as_str().starts_with(|c: char| c.is_ascii_digit()));
                for colour in
                    colours.filter_map(|it| csscolorparser::parse(it.as_str()).ok()).filter(|it| it.a > 0.7)
                {
                    let [red, green, blue, _] = colour.to_rgba8();
                    let hex = format!("#{red:02x}{green:02x}{blue:02x}");
                    if red.max(green).max(blue) - red.min(green).min(blue) > 60 {
                        add(Trait::Accent, &hex, 1);
                    }
                    match property {
                        "color" => add(Trait::Text, &hex, weight),
                        "background" | "background-color" => add(Trait::Background, &hex, weight),
                        _ => {}
                    }
                }
            }
            "font-family" => {
                let family = value.split(',').next().unwrap_or_default().trim_matches([' ', '"', '\'']);
                if !["", "inherit", "initial", "unset"].contains(&family)
                    && !family.to_lowercase().contains("icon")
                {
                    add(
                        if scope == Scope::Heading { Trait::HeadingFont } else { Trait::Font },
                        family,
                        weight,
                    );
                }
            }
            "border-radius" if value.starts_with(|c: char| c.is_ascii_digit() || c == '.') => {
                add(Trait::Radius, value, 1)
            }
            _ => {}
        }
    }

    pub(super) fn lines(&self) -> Vec<String> {
        let line = |(kind, title): (Trait, &str)| {
            let mut values: Vec<_> = self.0.iter().filter(|((of, _), _)| *of == kind).collect();
            values.sort_by_key(|&((_, value), count)| (u32::MAX - count, value));
            let values: Vec<&str> = values.iter().take(SHOWN).map(|((_, value), _)| value.as_str()).collect();
            (!values.is_empty()).then(|| format!("{title}: {}", values.join(", ")))
        };
        let titles = [
            (Trait::Background, "Backgrounds, most used first"),
            (Trait::Text, "Text colours"),
            (Trait::Accent, "Accents"),
            (Trait::HeadingFont, "Heading fonts"),
            (Trait::Font, "Fonts"),
            (Trait::Radius, "Corner radii"),
        ];
        titles.into_iter().filter_map(line).collect()
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Scope {
    Page,
    Heading,
    Part,
}

impl Scope {
    fn of(selectors: &[&str]) -> Option<Self> {
        let any = |names: &[&str]| selectors.iter().any(|selector| names.contains(selector));
        match (any(&["body", "html", ":root"]), any(&["h1", "h2", "h3"])) {
            (true, _) => Some(Self::Page),
            (_, true) => Some(Self::Heading),
            _ => selectors.first().map(|_| Self::Part),
        }
    }
}

fn can_apply(selector: &str, names: &HashSet<String>) -> bool {
    let is_present = |name: Captures| {
        let sign = name.get(1).map_or("", |sign| sign.as_str());
        names.contains(&format!("{sign}{}", name[2].replace('\\', "")))
    };
    let is_for_a_theme = selector.contains("dark") && selector.contains('[');
    !selector.starts_with('@') && !is_for_a_theme && NAME.captures_iter(selector).all(is_present)
}

fn resolve(value: &str, variables: &HashMap<&str, &str>) -> String {
    let mut value = text::head(value.trim().trim_end_matches("!important"), MAX_VALUE_BYTES).to_owned();
    for _ in 0..VARIABLE_DEPTH {
        let replaced = VARIABLE.replace_all(&value, |found: &Captures| {
            let fallback = found.get(2).map_or("", |fallback| fallback.as_str());
            text::head(variables.get(&found[1]).unwrap_or(&fallback).trim(), MAX_VALUE_BYTES).to_owned()
        });
        value = text::head(&replaced, MAX_VALUE_BYTES).to_owned();
    }
    value.trim().to_owned()
}
