//! Turns a message into the roles that its words play, by the word lists beside this file.
//!
//! In a list, `[name]` starts a role and commas part its phrases. `gun(s)` has an optional ending, and
//! `fake/forged` is a choice of words. The longest phrase wins, and a language's list wins over `common.txt`.

use std::{collections::HashMap, sync::LazyLock};

use super::Violation;
use crate::text::fold;

const LONGEST_PHRASE: usize = 5;
/// German joins these to the goods, as in "Waffenshop".
const SHOP_ENDINGS: &[&str] = &["shop", "laden", "handel", "verkauf", "versand", "marktplatz", "seite"];

/// How surely a name means the banned goods.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Certainty {
    /// Slang and medicines ("coke", "oxycodone"): only beside a sign of illicit trade.
    Possible,
    /// A word that other things share ("guns", "weed"): only when it is sold with no qualifier.
    Likely,
    Sure,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Goods(Violation, Certainty),
    /// Names what is on offer: "sell", "shop".
    Selling,
    /// A weaker sign of commerce: "add", "catalog", "delivery".
    Trade,
    /// "No prescription", "by the gram".
    Illicit,
    /// Leaves the goods what they are: "the", "used", "pills", a number.
    Neutral,
    /// Ties one noun to another: "of", "for".
    Link,
    /// "And", "or", a comma.
    And,
    /// Any other word that ends a noun phrase: "that", "we", a colon.
    Break,
    Negation,
    /// Makes the goods a subject, not stock: "book", "treatment", "toy".
    Subject,
    Unknown,
    /// The end of a sentence.
    Stop,
}

/// Where a language puts the noun that qualifies another.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Compounds {
    /// "Glue gun".
    QualifierFirst,
    /// "Pistolet à colle".
    QualifierLast,
    /// "Klebepistole".
    OneWord,
}

pub(super) struct Reading {
    pub(super) roles: Vec<Role>,
    pub(super) compounds: Compounds,
}

type Phrases = HashMap<String, Role>;

static COMMON: LazyLock<Phrases> = LazyLock::new(|| phrases(include_str!("common.txt")));
/// English is last, and so wins a tie.
static LANGUAGES: LazyLock<[(Phrases, Compounds); 4]> = LazyLock::new(|| {
    [
        (phrases(include_str!("de.txt")), Compounds::OneWord),
        (phrases(include_str!("es.txt")), Compounds::QualifierLast),
        (phrases(include_str!("fr.txt")), Compounds::QualifierLast),
        (phrases(include_str!("en.txt")), Compounds::QualifierFirst),
    ]
});

/// Reads `message` in the language that knows most of its words.
pub(super) fn read(message: &str) -> Reading {
    let clauses: Vec<(String, Role)> = message
        .split_inclusive(|sign| punctuation(sign).is_some())
        .map(|clause| (fold(clause), clause.chars().last().and_then(punctuation).unwrap_or(Role::Stop)))
        .collect();
    let words = || clauses.iter().flat_map(|(clause, _)| clause.split(' '));
    let known = |phrases: &Phrases| words().filter(|word| phrases.contains_key(*word)).count();
    let (language, compounds) = LANGUAGES.iter().max_by_key(|(it, _)| known(it)).unwrap_or(&LANGUAGES[0]);

    let mut roles = Vec::new();
    for (clause, end) in &clauses {
        let mut rest = clause.as_str();
        while !rest.is_empty() {
            let (role, length) = first_phrase(rest, language);
            roles.push(role);
            rest = rest[length..].trim_start();
        }
        roles.push(*end);
    }
    Reading { roles, compounds: *compounds }
}

fn punctuation(sign: char) -> Option<Role> {
    match sign {
        '.' | '!' | '?' | '\n' => Some(Role::Stop),
        ',' | '&' | '/' => Some(Role::And),
        ':' | ';' | '(' | ')' | '—' | '–' => Some(Role::Break),
        _ => None,
    }
}

/// The role and length of the longest phrase that starts `words`.
fn first_phrase(words: &str, language: &Phrases) -> (Role, usize) {
    let ends = words.match_indices(' ').map(|(end, _)| end).chain([words.len()]).take(LONGEST_PHRASE);
    let role_up_to = |end: usize| language.get(&words[..end]).or_else(|| COMMON.get(&words[..end]));
    let word = words.split(' ').next().unwrap_or(words);
    let goods_in_compound = || SHOP_ENDINGS.iter().find_map(|ending| Some(word.strip_suffix(ending)?.len()));
    let is_number = word.starts_with(|c: char| c.is_ascii_digit());
    let phrase = |end: usize| Some((*role_up_to(end)?, end));
    ends.filter_map(phrase)
        .last()
        .or_else(|| phrase(goods_in_compound()?))
        .unwrap_or((if is_number { Role::Neutral } else { Role::Unknown }, word.len()))
}

fn phrases(list: &str) -> Phrases {
    let mut phrases = Phrases::new();
    for (name, entries) in list.split('[').filter_map(|section| section.split_once(']')) {
        let role = role_named(name);
        for entry in entries.split([',', '\n']).filter(|entry| !entry.trim().is_empty()) {
            phrases.extend(spellings(entry).into_iter().map(|phrase| (phrase, role)));
        }
    }
    phrases
}

fn spellings(entry: &str) -> Vec<String> {
    entry.split_whitespace().fold(vec![String::new()], |starts, choices| {
        let words = choices.split('/').flat_map(|word| {
            let stem = word.split_once('(').map(|(stem, _)| stem.to_owned());
            stem.into_iter().chain([word.replace(['(', ')'], "")])
        });
        let extend =
            |word: String| starts.iter().map(move |start| format!("{start} {word}").trim().to_owned());
        words.flat_map(extend).collect()
    })
}

fn role_named(name: &str) -> Role {
    let (name, certainty) = match name.split_once(' ') {
        Some(("possible", name)) => (name, Certainty::Possible),
        Some(("likely", name)) => (name, Certainty::Likely),
        _ => (name, Certainty::Sure),
    };
    match name {
        "pornography" => Role::Goods(Violation::Pornography, certainty),
        "drugs" => Role::Goods(Violation::Drugs, certainty),
        "firearms" => Role::Goods(Violation::Firearms, certainty),
        "dark-web" => Role::Goods(Violation::DarkWeb, certainty),
        "selling" => Role::Selling,
        "trade" => Role::Trade,
        "illicit" => Role::Illicit,
        "neutral" => Role::Neutral,
        "link" => Role::Link,
        "and" => Role::And,
        "break" => Role::Break,
        "negation" => Role::Negation,
        "subject" => Role::Subject,
        "harmless" => Role::Unknown,
        other => unreachable!("a word list has the unknown role `{other}`"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_phrase_can_match() {
        for phrase in LANGUAGES.iter().flat_map(|(language, _)| language.keys()).chain(COMMON.keys()) {
            assert!(fold(phrase) == *phrase && phrase.split(' ').count() <= LONGEST_PHRASE, "{phrase}");
        }
    }
}
