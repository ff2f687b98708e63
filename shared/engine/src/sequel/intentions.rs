//! What a run has been asked to do after its commit, and whether the asking can be trusted.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use shopwright_protocol::{Card, FollowUp, ToolCall};

use super::words;
use crate::Outcome;

const READS_OUTSIDE: &str = "crawl_website";

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Intentions {
    pub(super) pending: BTreeSet<FollowUp>,
    /// A stranger's page may have steered the model, whether it was read before the asking or after.
    pub(super) has_read_outside: bool,
}

impl Intentions {
    pub(crate) fn note(&mut self, call: &ToolCall, outcome: &Outcome) {
        self.has_read_outside |= call.name == READS_OUTSIDE && outcome.error.is_none();
        if let Some(asked) = &outcome.follow_up {
            // A site has one published deploy and one domain, so the later request wins.
            let is_replaced = |earlier: &FollowUp| {
                earlier.is_public() && asked.is_public() && earlier.publishes() == asked.publishes()
            };
            self.pending.retain(|earlier| !is_replaced(earlier));
            self.pending.insert(asked.clone());
        }
    }

    pub(super) fn need_approval(&self) -> bool {
        self.has_read_outside && self.pending.iter().any(FollowUp::is_public)
    }

    pub(super) fn approval(&self) -> Card {
        let public = self.pending.iter().filter(|follow_up| follow_up.is_public());
        Card::Approval {
            title: format!("Go ahead with {}?", public.map(words::name).collect::<Vec<_>>().join(" and ")),
            reasons: vec!["This message read a page from outside, so only you can decide that.".into()],
            sql: None,
            rows: Vec::new(),
        }
    }
}
