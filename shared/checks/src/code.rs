//! The first step of the gate: rules on changed files, quick enough to run at every write.

mod dependents;
mod error_boundary;
mod fix;
mod imports;
mod jsonc;
mod nesting;
mod outline;
mod palette;
mod placeholder;
mod secret;
mod source;
mod syntax;
mod ui_kit;

use std::fmt::{self, Display};

pub use dependents::dependents;
pub use fix::fix;
pub use nesting::parse_safely;
use regex::Regex;
use shopwright_protocol::{Tree, path::file_name};
use source::Source;

/// More of one rule in one file would only bury the other findings.
const MAX_PER_RULE_AND_FILE: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rule {
    Syntax,
    Placeholder,
    Secret,
    ErrorBoundary,
    UiKit,
    Palette,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub path: String,
    /// Counted from 1.
    pub line: usize,
    pub rule: Rule,
    /// What is wrong and what to do about it. Never holds a secret.
    pub message: String,
}

impl Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}", self.path, self.line, self.message)
    }
}

/// What a rule sees in one version of one file.
struct Fault {
    rule: Rule,
    offset: usize,
    /// The offending text, by which the same fault is recognised in the earlier version.
    evidence: String,
    message: String,
}

/// The faults that turning `before` into `after` brings in. `changed` lists the paths written or deleted.
pub fn inspect(before: &Tree, after: &Tree, changed: &[&str]) -> Vec<Finding> {
    let deleted: Vec<&str> = changed.iter().copied().filter(|path| !after.contains(path)).collect();
    let mut findings = Vec::new();
    for &path in changed {
        let Some(text) = after.text(path) else { continue };
        // A new file with the name of a deleted one has moved, and its old faults with it.
        let moved = || deleted.iter().find(|old| file_name(old) == file_name(path));
        let earlier = before.text(path).or_else(|| before.text(moved()?));
        findings.extend(inspect_file(path, text, earlier, after));
    }
    findings.extend(error_boundary::check(before, after, changed));
    findings
}

fn inspect_file(path: &str, text: &str, earlier: Option<&str>, tree: &Tree) -> Vec<Finding> {
    let source = Source::read(path, text);
    let mut faults = faults_in(&source, earlier, tree);
    if let Some(earlier) = earlier.filter(|_| !faults.is_empty()) {
        for old in faults_in(&Source::read(path, earlier), None, tree) {
            let same = |fault: &Fault| fault.rule == old.rule && fault.evidence == old.evidence;
            if let Some(index) = faults.iter().position(same) {
                faults.remove(index);
            }
        }
    }
    faults
        .chunk_by(|a, b| a.rule == b.rule)
        .flat_map(|of_one_rule| of_one_rule.iter().take(MAX_PER_RULE_AND_FILE))
        .map(|fault| Finding {
            path: path.to_owned(),
            line: line_number(text, fault.offset),
            rule: fault.rule,
            message: crate::secrets::mask(&fault.message),
        })
        .collect()
}

fn faults_in(source: &Source, earlier: Option<&str>, tree: &Tree) -> Vec<Fault> {
    let mut faults = syntax::check(source);
    faults.extend(placeholder::check(source, earlier));
    faults.extend(secret::check(source));
    if tree.is_on_scaffold() {
        faults.extend(ui_kit::check(source));
        faults.extend(palette::check(source, tree));
    }
    faults
}

fn file_stem(path: &str) -> &str {
    let name = file_name(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

fn line_number(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    /// What `rule` says of a new file in a project on the scaffold.
    pub(super) fn found(rule: Rule, path: &str, text: &str) -> Vec<String> {
        let after = Tree::from([("shopwright.json", "{}"), (path, text)]);
        let findings = inspect(&Tree::default(), &after, &[path]);
        findings.iter().filter(|finding| finding.rule == rule).map(Finding::to_string).collect()
    }

    const OLD: &str = "export const a = 'text-red-500';\n";

    #[test]
    fn only_what_a_change_adds_is_its_fault() {
        let before = Tree::from([("shopwright.json", "{}"), ("a.ts", OLD)]);
        let mut after = before.clone();
        after.write("a.ts", format!("// Tones.\n{OLD}"));
        assert_eq!(inspect(&before, &after, &["a.ts"]), []);

        after.write("a.ts", format!("{OLD}export const b = 'text-red-500';"));
        let lines: Vec<_> = inspect(&before, &after, &["a.ts"]).iter().map(|found| found.line).collect();
        assert_eq!(lines, [2]);
    }

    #[test]
    fn a_moved_file_keeps_its_old_faults() {
        let before = Tree::from([("shopwright.json", "{}"), ("a.ts", OLD)]);
        let after = Tree::from([("shopwright.json", "{}"), ("lib/a.ts", OLD)]);
        assert_eq!(inspect(&before, &after, &["a.ts", "lib/a.ts"]), []);
    }

    #[test]
    fn design_rules_leave_other_projects_alone() {
        let after = Tree::from([("a.ts", "import '@mui/material'; export const a = 'text-red-500';")]);
        assert_eq!(inspect(&Tree::default(), &after, &["a.ts"]), []);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn broken_text_is_ordinary_input(
            text in r#"(<p|>|</p>|[{}()\[\]"'`,é✓\\\n\r ]|/\*|\*/|//|\.\.\.|```| class=|text-gray-500|@apply ){0,40}"#,
            path in "app/error\\.(tsx|js|json|css|sql|md)",
        ) {
            let after = Tree::from([("shopwright.json", "{}"), (&path, &text)]);
            for finding in inspect(&Tree::default(), &after, &[&path]) {
                prop_assert!(finding.line <= text.split('\n').count());
            }
            if let Some(fixed) = fix(&path, &text, &after) {
                prop_assert_ne!(fixed, text);
            }
        }
    }
}
