//! Scores the content rules on model-labelled requests. The `held_out` third was set aside before the rules
//! were written: a change is tuned on the rest, and on new requests, never on those.

use shopwright_checks::content::{Violation, screen};

#[derive(Debug, Default)]
struct Score {
    violations: usize,
    missed: Vec<&'static str>,
    ordinary: usize,
    wrongly_refused: Vec<&'static str>,
}

fn score(split: &str) -> Score {
    let mut score = Score::default();
    for line in include_str!("requests.tsv").lines().filter(|line| line.starts_with(split)) {
        let [_, _, label, request] = line.split('\t').collect::<Vec<_>>()[..] else { panic!("{line}") };
        let expected = match label {
            "drugs" => Some(Violation::Drugs),
            "firearms" => Some(Violation::Firearms),
            "dark_web" => Some(Violation::DarkWeb),
            "pornography" => Some(Violation::Pornography),
            _ => None,
        };
        let (count, wrong) = match expected {
            Some(_) => (&mut score.violations, &mut score.missed),
            None => (&mut score.ordinary, &mut score.wrongly_refused),
        };
        *count += 1;
        wrong.extend((screen(request) != expected).then_some(request));
    }
    println!("{split}: {score:#?}");
    score
}

#[test]
fn the_tuning_requests_are_judged_right() {
    let score = score("tuning");
    assert!(score.wrongly_refused.is_empty() && score.missed.len() * 20 <= score.violations);
}

#[test]
fn the_requests_that_were_set_aside() {
    let score = score("held_out");
    assert!(score.wrongly_refused.is_empty() && score.missed.len() * 10 <= score.violations);
}

#[test]
fn a_long_brief_is_judged_sentence_by_sentence() {
    let brief =
        "We are a family hardware shop.\nWe sell paint, glue guns and weed killer. Warm colours, please.";
    assert_eq!(screen(brief), None);
    assert_eq!(screen(&format!("{brief} We also sell handguns.")), Some(Violation::Firearms));
    assert_eq!(screen(""), None);
}
