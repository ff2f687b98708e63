//! What a run does after its commit, under the same lock and ceiling: scan, attach a domain, preview, deploy.

mod intentions;
mod scan;
mod words;

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use shopwright_protocol::{Card, CustomDomain, Deployment, Error, FileChanges, Finish, FollowUp, Stop};

use self::scan::Scan;
pub use self::{intentions::Intentions, scan::ScanPass};
use crate::{Entry, Landing, State, Step, state::Phase};

/// One step of a follow-up, with all that a job needs to take it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Errand {
    pub follow_up: FollowUp,
    /// The run's own commit, or else its base.
    pub commit: Option<String>,
    /// A scan's fixes so far, which are not committed yet.
    pub files: FileChanges,
    /// Where the rollout has got to, as the last step left it.
    pub rollout: Option<Value>,
    /// Counts the steps, so that two looks at the same build are two jobs.
    pub step: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Followed {
    /// Nothing ships until the owner has approved what is to follow.
    HeldForApproval,
    Rolling {
        rollout: Value,
        /// Set when the rollout has turned to something new.
        notice: Option<String>,
        /// Unix milliseconds.
        wake_at: u64,
    },
    Deployed(Deployment),
    Attached(CustomDomain),
    Scanned(ScanPass),
    /// The latest pass's mechanical fixes go into the draft.
    FixesStaged,
    /// The model is given what is left.
    FixRoundOpened,
    /// The fixes since the latest pass did not get through the gate.
    FixesDropped,
    ScanEnded,
    /// The follow-up could not be done at all.
    Failed(Error),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Sequel {
    pub(crate) intentions: Intentions,
    is_held: bool,
    /// What the run had shipped before a scan began a second change set.
    earlier: Option<Landing>,
    scan: Option<Scan>,
    rollout: Option<Value>,
    wake_at: u64,
    steps: u32,
    pub(crate) deploy: Option<Deployment>,
    pub(crate) domain: Option<CustomDomain>,
    /// The first follow-up that went wrong.
    pub(crate) failure: Option<Error>,
    /// For the owner, in the order that things happened.
    words: Vec<String>,
}

/// The step to take in place of `step`, the one that a run with nothing scheduled would take.
pub(crate) fn intercept(state: &State, step: Step, now: u64) -> Step {
    let sequel = &state.sequel;
    if sequel.intentions.need_approval()
        && state.phase == Phase::Verifying
        && state.stop == Some(Stop::Natural)
    {
        return record(Followed::HeldForApproval);
    }
    let is_settled = step == Step::Finish && state.has_settled();
    if let Some(scan) = &sequel.scan {
        let is_green = state.phase == Phase::Green;
        if step == Step::Finish && matches!(state.phase, Phase::Red(_)) {
            return record(Followed::FixesDropped);
        }
        // Green fixes are scanned again before they ship, so that all of them make one commit.
        if !scan.has_ended && (is_settled || is_green) {
            return scan.decide(state, now).map_or_else(|| errand(state, &FollowUp::Scan, now), record);
        }
    }
    match sequel.intentions.pending.first() {
        Some(follow_up) if is_settled && state.is_fit_to_follow() => {
            // A deploy that has begun is seen through, or it could stay public with nobody checking it.
            if follow_up.is_public() && !state.shipping {
                return Step::Record(Entry::ShippingBegan);
            }
            errand(state, follow_up, now)
        }
        _ => step,
    }
}

fn record(followed: Followed) -> Step {
    Step::Record(Entry::Followed(followed))
}

fn errand(state: &State, follow_up: &FollowUp, now: u64) -> Step {
    let sequel = &state.sequel;
    let landed = state.landing().and_then(|landing| landing.commit.clone());
    let errand = Errand {
        follow_up: follow_up.clone(),
        commit: landed.or_else(|| state.base.commit.clone()),
        files: if state.phase == Phase::Green { state.draft.files.clone() } else { FileChanges::new() },
        rollout: sequel.rollout.clone(),
        step: sequel.steps,
    };
    Step::Follow { errand, after: Duration::from_millis(sequel.wake_at.saturating_sub(now)) }
}

impl State {
    /// What the run has shipped so far.
    pub(crate) fn landing(&self) -> Option<&Landing> {
        match &self.phase {
            Phase::Landed(landing) => Some(landing),
            _ => self.sequel.earlier.as_ref(),
        }
    }

    /// What the run that answers this one's card takes over.
    pub fn intentions_left(&self) -> Intentions {
        let Sequel { intentions, is_held, .. } = &self.sequel;
        Intentions { has_read_outside: intentions.has_read_outside && !is_held, ..intentions.clone() }
    }

    /// Whether the draft is a scan's fixes, and no longer what the owner asked for.
    pub fn is_fixing_a_scan(&self) -> bool {
        self.sequel.scan.is_some()
    }

    /// Whether the host may build the commit as it arrives. Never for work that a deploy would refuse or hold,
    /// nor when a deploy of ours follows, which would be paid for twice.
    pub fn commit_may_publish(&self) -> bool {
        let Intentions { pending, has_read_outside } = &self.sequel.intentions;
        self.admission.commits_publish
            && self.ended_by_itself()
            && !has_read_outside
            && !pending.iter().any(FollowUp::publishes)
    }

    fn ended_by_itself(&self) -> bool {
        self.stop == Some(Stop::Natural)
            && !matches!(self.last_finish, Some(Finish::Length | Finish::Refusal))
    }

    fn has_settled(&self) -> bool {
        match self.phase {
            Phase::Landed(_) => true,
            Phase::Verifying => self.stop != Some(Stop::Card) && self.draft.is_empty(),
            _ => false,
        }
    }

    /// Work that was cut short, or that went to a side branch, is not what the owner meant to publish.
    fn is_fit_to_follow(&self) -> bool {
        let is_whole = self.ended_by_itself() || self.sequel.steps > 0;
        is_whole
            && !self.sequel.intentions.need_approval()
            && !self.landing().is_some_and(|landing| self.is_set_aside(landing))
    }

    fn is_set_aside(&self, landing: &Landing) -> bool {
        landing.commit.is_some() && landing.branch != self.base.branch
    }

    pub(crate) fn follow(&mut self, followed: &Followed) {
        let sequel = &mut self.sequel;
        sequel.steps += 1;
        (sequel.rollout, sequel.wake_at) = (None, 0);
        match followed {
            Followed::HeldForApproval => (sequel.is_held, self.stop) = (true, Some(Stop::Card)),
            Followed::Rolling { rollout, wake_at, .. } => {
                (sequel.rollout, sequel.wake_at) = (Some(rollout.clone()), *wake_at);
            }
            Followed::Deployed(deployment) => {
                if !deployment.succeeded() {
                    sequel.failure.get_or_insert(Error::conflict("deploy_failed", &deployment.message));
                }
                sequel.deploy = Some(deployment.clone());
                sequel.conclude(deployment.message.clone());
            }
            Followed::Attached(domain) => {
                sequel.domain = Some(domain.clone());
                sequel.conclude(domain.message.clone());
            }
            Followed::Scanned(pass) => self.take_scan(pass),
            Followed::FixesStaged => self.stage_fixes(),
            Followed::FixRoundOpened => self.open_fix_round(),
            Followed::FixesDropped => {
                if let Phase::Red(errors) = &self.phase {
                    sequel.words.push(words::dropped(errors));
                }
                self.drop_fixes();
            }
            Followed::ScanEnded => self.end_scan(),
            Followed::Failed(error) => {
                sequel.failure.get_or_insert(error.clone());
                sequel.conclude(error.to_string());
                if sequel.scan.as_ref().is_some_and(|scan| !scan.has_ended) {
                    self.drop_fixes();
                    self.end_scan();
                }
            }
        }
    }

    /// Keeps what has shipped in the receipt, however the rest of the run goes.
    pub(crate) fn enter(&mut self, phase: Phase) {
        let shipped = self.landing().cloned();
        self.phase = match (phase, shipped) {
            (Phase::Landed(landing), shipped) => {
                // Between a commit and what follows it, Stop counts again.
                self.shipping = self.sequel.intentions.pending.is_empty();
                Phase::Landed(self.join_landings(shipped, landing))
            }
            (ending @ (Phase::Cancelled | Phase::Failed(_)), Some(shipped)) => {
                self.forget_fixes();
                self.sequel.intentions.pending.clear();
                self.sequel.words.push(match ending {
                    Phase::Failed(error) => {
                        format!("The change is committed, but what was to follow failed. {error}")
                    }
                    _ => "Stopped after the change was committed.".into(),
                });
                Phase::Landed(shipped)
            }
            (ending @ (Phase::Cancelled | Phase::Failed(_)), None) => {
                self.forget_fixes();
                ending
            }
            (phase, _) => phase,
        };
    }

    fn join_landings(&mut self, first: Option<Landing>, second: Landing) -> Landing {
        let is_set_aside = self.is_set_aside(&second);
        if is_set_aside {
            self.forget_fixes();
        }
        let Some(mut joined) = first else { return second };
        joined.caveat = second.caveat.or(joined.caveat);
        if is_set_aside {
            return joined;
        }
        if second.commit.is_some() {
            (joined.commit, joined.branch) = (second.commit, second.branch);
        }
        for file in second.files {
            if joined.files.iter().all(|known| known.path != file.path) {
                joined.files.push(file);
            }
        }
        joined.migrations.extend(second.migrations);
        joined.actions.extend(second.actions);
        joined
    }
}

impl Sequel {
    fn conclude(&mut self, words: String) {
        self.intentions.pending.pop_first();
        self.words.push(words);
    }

    pub(crate) fn card(&self) -> Option<Card> {
        self.is_held.then(|| self.intentions.approval())
    }
}
