//! Carries one diff, and nothing else, to another commit.

use shopwright_protocol::{Content, File, FileChanges, Result, Tree};
use similar::TextMerge;

use super::{Mirror, commit::clashes};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Replay {
    /// The changes to make on the new base. Empty when it holds them already.
    Clean(FileChanges),
    /// The paths that both sides changed in ways that do not fit together.
    Conflict(Vec<String>),
}

impl Replay {
    /// Applies the difference between `base` and `ours` to `onto`. History plays no part, so commits that
    /// were dropped from `onto` stay dropped; and with `base` and `ours` swapped, it undoes the difference.
    pub fn of(base: &Tree, ours: &Tree, onto: &Tree) -> Self {
        let mut changes = FileChanges::new();
        let mut conflicts = Vec::new();
        for path in base.changes_to(ours).into_keys() {
            let [before, wanted, found] = [base, ours, onto].map(|tree| tree.get(&path));
            if content(found) == content(wanted) {
                continue;
            }
            match merge(before, wanted, found) {
                Some(merged) if merged.as_ref() == content(found) => {}
                Some(merged) => drop(changes.insert(path, merged)),
                None => conflicts.push(path),
            }
        }
        conflicts.extend(clashes(onto.paths(), &changes).into_iter().map(str::to_owned));
        if conflicts.is_empty() { Self::Clean(changes) } else { Self::Conflict(conflicts) }
    }
}

impl Mirror {
    /// [`Replay::of`] for three commits, where `None` is the empty repository.
    pub async fn replay(&self, base: Option<&str>, ours: &str, onto: Option<&str>) -> Result<Replay> {
        let (base, ours, onto) =
            tokio::try_join!(self.tree_or_empty(base), self.tree(ours), self.tree_or_empty(onto))?;
        Ok(Replay::of(&base, &ours, &onto))
    }
}

fn content(file: Option<&File>) -> Option<&Content> {
    file.map(|file| &file.content)
}

/// The file's new content (`Some(None)` deletes it), or `None` for a conflict.
fn merge(before: Option<&File>, wanted: Option<&File>, found: Option<&File>) -> Option<Option<Content>> {
    // A change can only write ordinary files.
    if wanted.is_some_and(|file| !file.is_ordinary()) {
        return None;
    }
    if content(found) == content(before) {
        return Some(content(wanted).cloned());
    }
    let merged = TextMerge::from_lines(before?.text()?, wanted?.text()?, found?.text()?);
    (!merged.is_conflicted()).then(|| Some(merged.to_string().into()))
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn conflict(path: &str) -> Replay {
        Replay::Conflict(vec![path.to_owned()])
    }

    #[test]
    fn edits_to_different_lines_merge_and_keep_their_endings() {
        let [base, ours, onto] =
            ["a\r\nb\r\nc", "A\r\nb\r\nc", "a\r\nb\r\nC"].map(|text| Tree::from([("f", text)]));
        assert_eq!(
            Replay::of(&base, &ours, &onto),
            Replay::Clean([("f".into(), Some("A\r\nb\r\nC".into()))].into())
        );
    }

    #[test]
    fn changes_that_do_not_fit_together_are_named() {
        let (none, old) = (Tree::default(), Tree::from([("f", "old\n")]));
        let (ours, theirs) = (Tree::from([("f", "ours\n")]), Tree::from([("f", "theirs\n")]));
        assert_eq!(Replay::of(&old, &ours, &theirs), conflict("f"), "both edited");
        assert_eq!(Replay::of(&none, &ours, &theirs), conflict("f"), "both added");
        assert_eq!(Replay::of(&old, &ours, &none), conflict("f"), "they deleted");
        assert_eq!(Replay::of(&old, &none, &theirs), conflict("f"), "we deleted");
        assert_eq!(Replay::of(&none, &ours, &Tree::from([("f/inner", "")])), conflict("f"));
        assert_eq!(Replay::of(&none, &Tree::from([("f/inner", "")]), &theirs), conflict("f/inner"));
    }

    fn trees() -> impl Strategy<Value = Tree> {
        prop::collection::btree_map("[a-c]", "([xyz]\n){0,5}", 0..4)
            .prop_map(|files| files.into_iter().map(|(path, text)| (path, File::regular(text))).collect())
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), ..ProptestConfig::default() })]

        #[test]
        fn only_our_own_paths_ever_change(base in trees(), ours in trees(), onto in trees()) {
            let diff = base.changes_to(&ours);
            prop_assert_eq!(Replay::of(&base, &ours, &base), Replay::Clean(diff.clone()));
            prop_assert_eq!(Replay::of(&base, &ours, &ours), Replay::Clean(FileChanges::new()));
            if let Replay::Clean(changes) = Replay::of(&base, &ours, &onto) {
                prop_assert!(changes.keys().all(|path| diff.contains_key(path)));
            }
        }
    }
}
