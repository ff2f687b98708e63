//! Decides whether banned goods that a sentence names are themselves what is on offer.

use super::{
    Violation,
    lexicon::{Certainty, Compounds, Reading, Role},
};

/// How many words from the goods a "not" still applies to them.
const NEGATION_REACH: usize = 4;

/// What the whole message says.
pub(super) struct Setting {
    compounds: Compounds,
    is_illicit: bool,
    has_subject: bool,
}

impl Setting {
    pub(super) fn of(Reading { roles, compounds }: &Reading) -> Self {
        Self {
            compounds: *compounds,
            is_illicit: roles.contains(&Role::Illicit),
            has_subject: roles.contains(&Role::Subject),
        }
    }
}

/// A name of banned goods, or a list of them, with the rest of its sentence.
pub(super) struct Mention<'a> {
    pub(super) violation: Violation,
    certainty: Certainty,
    before: &'a [Role],
    after: &'a [Role],
}

impl<'a> Mention<'a> {
    pub(super) fn all_in(sentence: &'a [Role]) -> impl Iterator<Item = Self> {
        let is_goods = |role: &Role| matches!(role, Role::Goods(..));
        let mut end = 0;
        std::iter::from_fn(move || {
            let start = end + sentence[end..].iter().position(is_goods)?;
            let is_in_list = |role: &&Role| is_goods(role) || matches!(role, Role::And | Role::Neutral);
            let list = &sentence[start..start + sentence[start..].iter().take_while(is_in_list).count()];
            end = start + list.iter().rposition(is_goods)? + 1;
            let goods = list.iter().filter_map(|role| match role {
                Role::Goods(violation, certainty) => Some((*violation, *certainty)),
                _ => None,
            });
            let (violation, certainty) = goods.max_by_key(|(_, certainty)| *certainty)?;
            Some(Self { violation, certainty, before: &sentence[..start], after: &sentence[end..] })
        })
    }

    pub(super) fn is_on_offer(&self, setting: &Setting) -> bool {
        if !self.is_in_commerce() || self.qualifies_another_noun(setting.compounds) || self.is_negated() {
            return false;
        }
        let is_sold = self.is_object_of_selling();
        let is_a_subject = self.before.contains(&Role::Subject) || (setting.has_subject && !is_sold);
        let is_plain = !self.is_qualified(setting.compounds);
        !is_a_subject
            && match self.certainty {
                Certainty::Sure => true,
                Certainty::Likely => is_plain && (is_sold || setting.is_illicit),
                Certainty::Possible => is_plain && setting.is_illicit,
            }
    }

    fn is_in_commerce(&self) -> bool {
        self.before
            .iter()
            .chain(self.after)
            .any(|role| matches!(role, Role::Selling | Role::Trade | Role::Illicit))
    }

    fn words_before(&self) -> impl Iterator<Item = Role> {
        self.before.iter().rev().copied().filter(|role| *role != Role::Neutral)
    }

    fn words_after(&self) -> impl Iterator<Item = Role> {
        self.after.iter().copied().filter(|role| *role != Role::Neutral)
    }

    /// "Rifle slings", "slings for rifles", "ammunition for toys".
    fn qualifies_another_noun(&self, compounds: Compounds) -> bool {
        let is_followed_by_noun = match self.words_after().next() {
            Some(Role::Subject) => true,
            Some(Role::Link) => self.words_after().find(|role| *role != Role::Link) == Some(Role::Subject),
            Some(Role::Unknown) => compounds == Compounds::QualifierFirst,
            _ => false,
        };
        is_followed_by_noun || is_link_to_noun(self.words_before())
    }

    /// "Glue guns", "pistolets à colle".
    fn is_qualified(&self, compounds: Compounds) -> bool {
        match compounds {
            Compounds::QualifierFirst => self.words_before().next() == Some(Role::Unknown),
            Compounds::QualifierLast => {
                self.words_after().next() == Some(Role::Unknown) || is_link_to_noun(self.words_after())
            }
            // Words joined by a hyphen arrive apart.
            Compounds::OneWord => {
                self.before.last() == Some(&Role::Unknown) || is_link_to_noun(self.words_after())
            }
        }
    }

    /// "Sell guns", "a shop for guns", "a gun shop", "Waffen verkaufen".
    fn is_object_of_selling(&self) -> bool {
        let is_not_link = |role: &Role| *role != Role::Link;
        self.words_before().find(is_not_link) == Some(Role::Selling)
            || self.words_after().next() == Some(Role::Selling)
    }

    fn is_negated(&self) -> bool {
        let is_in_clause = |role: &Role| *role != Role::And;
        let before = self.words_before().take_while(is_in_clause).take(NEGATION_REACH);
        let after = self.words_after().take_while(is_in_clause).take(NEGATION_REACH);
        before.chain(after).any(|role| role == Role::Negation)
    }
}

fn is_link_to_noun(mut words: impl Iterator<Item = Role>) -> bool {
    words.next() == Some(Role::Link)
        && matches!(words.find(|role| *role != Role::Link), Some(Role::Unknown | Role::Subject))
}
