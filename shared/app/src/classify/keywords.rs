//! Mode and tier from a message's words, for when the classifier fails or is slow.
//!
//! Each list holds phrases in English, French, Spanish and German, folded and joined by `|`.

use shopwright_checks::text::fold;
use shopwright_protocol::{Mode, Tier};

use super::Choice;

const PLEASANTRIES: &str = "hi|hello|hey|ok|okay|so|and|also|now|then|just|please|thanks|let s|if not|bonjour|salut|hola|hallo|bitte|por favor";
/// These open a request that only looks like a question.
const POLITE: &str = "can you|could you|would you mind|would you|will you|can we|could we|how about|why not|i want you to|\
    peux tu|pourrais tu|pouvez vous|pourriez vous|puedes|podrias|puede|kannst du|konntest du|konnen sie";
const TELLING: &str = "explain|tell me|show me|describe|summarize|summarise|list the|list all|remind me|i wonder|i was wondering|\
    explique|expliquer|m expliquer|dis moi|me dire|explica|explicame|explicar|dime|decirme|erklare|erklar|sag mir|mir sagen";
const ASKING: &str = "what|which|who|where|why|how|is|are|was|were|does|did|do i|do we|do you|when is|when was|when did|should i|\
    quel|quelle|quels|quelles|combien|pourquoi|comment|est ce|que|cual|cuales|cuanto|cuantos|cuantas|donde|como|por que|\
    wie|warum|welche|welcher|wo|wer|gibt es";
const CHANGING: &str = "add|make|change|create|build|fix|remove|delete|update|rename|replace|swap|move|put|use|set|hide|turn|\
    ajoute|mets|cree|corrige|supprime|anade|agrega|cambia|crea|pon|quita|fuge|mach|andere|erstelle|entferne";

const PLANNING: &str =
    "plan|outline|map out|sketch out|think through|planifie|planifier|planifica|planificar|plane";
const A_PLAN: &str = "a plan|your plan|step plan|roadmap|a proposal|a strategy|an approach|how would you|the steps|what steps|\
    un plan pour|un plan para|einen plan|hoja de ruta|feuille de route";
const HOLD_OFF: &str =
    "don t build|do not build|no code yet|before building|before you change|before you build|plan only";

const SITE: &str = "site|website|shop|store|storefront|webshop|boutique|tienda|sitio|onlineshop|webseite";
const FOUNDING: &str =
    "build|create|make a|make me|set up|launch|complete|cree|creer|crea|crear|erstelle|baue";
const FAR_REACHING: &str = "redesign|rebuild|refactor|rewrite|rework|restructure|restructuring|migrate|migration|overhaul|\
    from scratch|start over|whole site|whole shop|whole store|entire|every page|flow|accounts|login|subscriptions|bookings|\
    marketplace|refaire|refonte|tout le site|redisena|todo el sitio|toda la tienda|umbau|ganze|ganzen";
const FEATURE: &str = "add|create|implement|new page|form|filter|search|sort|ajoute|ajouter|anade|anadir|agrega|agregar|fuge|einbauen";
const COSMETIC: &str = "color|colour|font|bold|italic|bigger|smaller|larger|large|darker|lighter|typo|spelling|wording|text|title|\
    heading|logo|icon|banner|button|buttons|spacing|padding|margin|corner|corners|center|centre|align|rename|shade|footer|header|\
    couleur|titre|bouton|police|titulo|boton|fuente|farbe|schrift|uberschrift";

/// `is_empty`: the project has no files yet.
pub(super) fn guess(message: &str, is_empty: bool) -> Choice {
    // Words in quotes are for the site to show, and say nothing about the request.
    let unquoted: String = message.split(['"', '“', '”', '„', '«', '»']).step_by(2).collect();
    let words = fold(&unquoted);
    let mode = mode(&unquoted, &words);
    Choice { mode, tier: tier(mode, &words, is_empty) }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Intent {
    Unclear,
    Question,
    Change,
    Plan,
}

fn mode(message: &str, words: &str) -> Mode {
    if mentions(words, A_PLAN) || mentions(words, HOLD_OFF) {
        return Mode::Plan;
    }
    match message.split_inclusive(['.', '?', '!', ',', ':', '\n']).map(intent).max() {
        Some(Intent::Plan) => Mode::Plan,
        Some(Intent::Question) => Mode::Ask,
        _ => Mode::Build,
    }
}

fn intent(clause: &str) -> Intent {
    let folded = fold(clause);
    let mut words = folded.as_str();
    while let Some(rest) = after(words, PLEASANTRIES) {
        words = rest;
    }
    let request = after(words, POLITE);
    let opens_with = |phrases| after(request.unwrap_or(words), phrases).is_some();
    if opens_with(PLANNING) {
        Intent::Plan
    } else if opens_with(TELLING) {
        Intent::Question
    } else if request.is_some() || opens_with(CHANGING) {
        Intent::Change
    } else if opens_with(ASKING) || clause.ends_with('?') {
        Intent::Question
    } else {
        Intent::Unclear
    }
}

fn tier(mode: Mode, words: &str, is_empty: bool) -> Tier {
    if mode == Mode::Ask {
        Tier::Simple
    } else if is_empty || mentions(words, FAR_REACHING) {
        Tier::Complex
    } else if mode == Mode::Build && mentions(words, COSMETIC) && !mentions(words, FEATURE) {
        Tier::Simple
    } else if mentions(words, FOUNDING) && mentions(words, SITE) && !mentions(words, "page|section") {
        Tier::Complex
    } else {
        Tier::Medium
    }
}

/// What follows the first of the phrases that opens `words`.
fn after<'a>(words: &'a str, phrases: &str) -> Option<&'a str> {
    let mut rests = phrases.split('|').filter_map(|phrase| words.strip_prefix(phrase));
    rests.find(|rest| rest.is_empty() || rest.starts_with(' ')).map(str::trim_start)
}

fn mentions(words: &str, phrases: &str) -> bool {
    let padded = format!(" {words} ");
    phrases.split('|').any(|phrase| padded.contains(&format!(" {phrase} ")))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Prints each miss, and returns how many requests there are and how many got the right mode and tier.
    fn score(labelled: &str) -> [usize; 3] {
        let mut score = [0; 3];
        for line in labelled.lines().skip(1) {
            let [mode, tier, _, message] = line.split('\t').collect::<Vec<_>>()[..] else { panic!("{line}") };
            let choice = guess(message, false);
            let right = [true, choice.mode.to_string() == mode, choice.tier.to_string() == tier];
            if right != [true; 3] {
                println!("{choice:?}\t{line}");
            }
            score.iter_mut().zip(right).for_each(|(count, right)| *count += usize::from(right));
        }
        println!("requests, right modes, right tiers: {score:?}");
        score
    }

    #[test]
    fn the_requests_that_it_was_tuned_on() {
        let [requests, modes, tiers] = score(include_str!("../../data/requests/tuning.tsv"));
        assert!(modes * 100 >= requests * 95 && tiers * 100 >= requests * 90);
    }

    #[test]
    fn the_requests_that_were_set_aside() {
        let [requests, modes, tiers] = score(include_str!("../../data/requests/held-out.tsv"));
        assert!(modes * 100 >= requests * 90 && tiers * 100 >= requests * 80);
    }

    #[test]
    fn any_work_on_an_empty_repository_is_a_whole_site() {
        assert_eq!(guess("candles, blue logo", true), Choice { mode: Mode::Build, tier: Tier::Complex });
    }
}
