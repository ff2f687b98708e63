//! The maintenance scan's loop: scan, fix, gate, and scan again. Mechanical fixes go first, then the model's.

use serde::{Deserialize, Serialize};
use shopwright_protocol::{ChangeSet, Check, FileChanges, FollowUp, ScanReport, SiteFinding};

use super::{Followed, words};
use crate::{State, next::may_open_a_round, state::Phase};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ScanPass {
    pub pages: u32,
    pub findings: Vec<SiteFinding>,
    /// What can be mended with no judgement.
    pub fixes: FileChanges,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Scan {
    pub(super) has_ended: bool,
    iterations: u32,
    /// The findings of the first pass.
    found: Vec<SiteFinding>,
    latest: ScanPass,
    /// The draft that the latest pass saw, and its green verdict.
    scanned: (ChangeSet, Vec<Check>),
    /// The verdict on what the run had shipped before.
    earlier_checks: Vec<Check>,
    /// Something has been tried since the latest pass.
    is_stale: bool,
    /// Mechanical fixes that were staged. Any that come up again have failed to help.
    tried: Vec<FileChanges>,
    /// What the model was last given, and after which turn.
    round: Option<(Vec<SiteFinding>, u32)>,
}

impl Scan {
    /// `None` when the site must be scanned first.
    pub(super) fn decide(&self, state: &State, now: u64) -> Option<Followed> {
        let ScanPass { findings, fixes, .. } = &self.latest;
        if self.is_stale && state.draft != self.scanned.0 {
            return None;
        }
        let the_model_helped = |(given, _): &(Vec<SiteFinding>, u32)| any_gone(given, findings);
        Some(if findings.is_empty() || self.is_at_the_cap(state) {
            Followed::ScanEnded
        } else if !fixes.is_empty() && !self.tried.contains(fixes) {
            Followed::FixesStaged
        } else if self.round.as_ref().is_none_or(the_model_helped) && may_open_a_round(state, now) {
            Followed::FixRoundOpened
        } else {
            Followed::ScanEnded
        })
    }

    fn is_at_the_cap(&self, state: &State) -> bool {
        self.iterations >= state.admission.limits.scan_iterations
    }
}

fn among(findings: &[SiteFinding], finding: &SiteFinding) -> bool {
    findings.iter().any(|other| other.is_same_as(finding))
}

fn any_gone(before: &[SiteFinding], after: &[SiteFinding]) -> bool {
    before.iter().any(|finding| !among(after, finding))
}

impl State {
    pub(super) fn take_scan(&mut self, pass: &ScanPass) {
        if self.sequel.scan.is_none() {
            if let Phase::Landed(landing) = std::mem::replace(&mut self.phase, Phase::Verifying) {
                self.base.commit = landing.commit.clone().or(self.base.commit.take());
                self.sequel.earlier = Some(landing);
            }
            self.draft = ChangeSet::default();
            self.undoing.clear();
        }
        let scan = self.sequel.scan.get_or_insert_with(|| Scan {
            found: pass.findings.clone(),
            earlier_checks: self.checks.clone(),
            ..Scan::default()
        });
        scan.iterations += 1;
        scan.is_stale = false;
        // A change that mended nothing is not worth the owner's commit.
        if scan.iterations > 1 && !any_gone(&scan.latest.findings, &pass.findings) {
            return self.drop_fixes();
        }
        (scan.latest, scan.scanned) = (pass.clone(), (self.draft.clone(), self.checks.clone()));
    }

    pub(super) fn stage_fixes(&mut self) {
        let Some(scan) = &mut self.sequel.scan else { return };
        self.draft.files.extend(scan.latest.fixes.clone());
        scan.tried.push(scan.latest.fixes.clone());
        scan.is_stale = true;
        self.phase = Phase::Verifying;
    }

    pub(super) fn open_fix_round(&mut self) {
        let Some(scan) = &mut self.sequel.scan else { return };
        scan.round = Some((scan.latest.findings.clone(), self.turns));
        scan.is_stale = true;
        let request = words::fix_round(&scan.latest.findings, self.admission.limits.scan_turns);
        self.open_round(request);
    }

    /// The last turn of the model's round of fixes, if it was given one.
    pub(crate) fn last_turn_for_fixes(&self) -> Option<u32> {
        let (_, after_turn) = self.sequel.scan.as_ref()?.round.as_ref()?;
        Some(after_turn + self.admission.limits.scan_turns)
    }

    /// Goes back to the draft that was last scanned; or, if that is the one that failed to ship, to none.
    pub(super) fn drop_fixes(&mut self) {
        let Some(scan) = &mut self.sequel.scan else { return };
        if scan.has_ended {
            self.forget_fixes();
            return self.end_scan();
        }
        scan.is_stale = false;
        (self.draft, self.checks) = scan.scanned.clone();
        self.phase = if self.draft.is_empty() { Phase::Verifying } else { Phase::Green };
    }

    /// None of the fixes reaches the default branch, so the report must claim none.
    pub(super) fn forget_fixes(&mut self) {
        let Some(scan) = &mut self.sequel.scan else { return };
        scan.latest.findings = scan.found.clone();
        scan.has_ended = true;
        self.checks = scan.earlier_checks.clone();
        self.draft = ChangeSet::default();
    }

    pub(super) fn end_scan(&mut self) {
        let Some(scan) = &mut self.sequel.scan else { return };
        scan.has_ended = true;
        self.sequel.intentions.pending.remove(&FollowUp::Scan);
        if self.draft.is_empty() {
            self.phase = self.sequel.earlier.clone().map_or(Phase::Verifying, Phase::Landed);
        }
    }

    pub(crate) fn scan_report(&self) -> Option<ScanReport> {
        let scan = self.sequel.scan.as_ref()?;
        let has_shipped = matches!(self.phase, Phase::Landed(_));
        let remaining = if has_shipped { &scan.latest.findings } else { &scan.found };
        Some(ScanReport {
            pages: scan.latest.pages,
            fixed: scan.found.iter().filter(|finding| !among(remaining, finding)).cloned().collect(),
            remaining: remaining.clone(),
            iterations: scan.iterations,
        })
    }
}
