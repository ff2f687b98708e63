//! Whether a review or a business detail came from somewhere, or the model made it up.

use shopwright_checks::text::fold;
use shopwright_protocol::Message;

use crate::Workbench;

/// Enough of a phone or registration number to know it under any prefix or spacing.
const TELLING_DIGITS: usize = 7;

/// The owner's messages, what tools have read, and what the site already says: each as folded words.
pub(super) struct Evidence(Option<Vec<String>>);

impl Evidence {
    pub(super) fn of(bench: &Workbench<'_>) -> Self {
        // With no model in between, the arguments are the caller's own words.
        if bench.direct {
            return Self(None);
        }
        let told = bench.messages.iter().flat_map(|message| match message {
            Message::User { text, .. } => vec![text.as_str()],
            Message::Results(results) => {
                results.iter().filter(|result| !result.is_error).map(|result| result.text.as_str()).collect()
            }
            Message::Assistant(_) => Vec::new(),
        });
        let site = bench.base.under("components/sections/").chain(bench.base.under("lib/site.ts"));
        Self(Some(told.chain(site.filter_map(|(_, file)| file.text())).map(fold).collect()))
    }

    pub(super) fn has(&self, claim: &str) -> bool {
        let claim = fold(claim);
        self.0.as_ref().is_none_or(|sources| sources.iter().any(|source| supports(source, &claim)))
    }
}

/// A model tidies what it copies, so most of a claim's pairs of words are enough.
fn supports(source: &str, claim: &str) -> bool {
    let digits = |text: &str| text.chars().filter(char::is_ascii_digit).collect::<String>();
    let number = digits(claim);
    if number.len() >= TELLING_DIGITS && number.len() * 2 > claim.len() {
        return digits(source).contains(&number[number.len() - TELLING_DIGITS..]);
    }
    let words: Vec<&str> = claim.split(' ').collect();
    let pairs: Vec<String> = words.windows(words.len().min(2)).map(|pair| pair.join(" ")).collect();
    pairs.iter().filter(|pair| source.contains(pair.as_str())).count() * 3 >= pairs.len() * 2
}
