//! Rules on a server: whether it is approved, or may be.

use std::cmp::Reverse;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::state::{Failure, LOCAL_SERVER};
use super::{Approval, Lock, State, Waiver};
use crate::report::CheckOrWarning;
use crate::snapshot::Change;
use crate::{Language, say};

/// Whether a server may pass, from worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ruling {
    /// It is not what was approved.
    NotApproved,
    /// A source failed, so that cannot be told.
    Unknown,
    /// It is as approved.
    Approved,
}

impl Ruling {
    /// Its name for people.
    pub fn title(self, language: Language) -> &'static str {
        match self {
            Self::NotApproved => language.pick("Not approved", "Nicht freigegeben"),
            Self::Unknown => language.pick("Incomplete", "Unvollständig"),
            Self::Approved => language.pick("Approved", "Freigegeben"),
        }
    }
}

/// The ruling on one server, and why.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Decision {
    /// The entry's name.
    pub name: String,
    /// Whether it may pass.
    pub ruling: Ruling,
    /// What was approved and what is there now, or which source failed.
    pub reasons: Vec<Change>,
    /// The serious findings and safeguards that no waiver covers.
    pub needs_waiver: Vec<CheckOrWarning>,
    /// Whether its approval holds for any version.
    pub any_version: bool,
    /// False for known malware, a package that does not exist, and what the policy forbids.
    pub can_be_approved: bool,
}

impl Waiver {
    fn covers(&self, failure: &Failure, today: Date) -> bool {
        self.check == failure.of
            && today <= self.until
            && failure
                .findings
                .iter()
                .all(|found| self.findings.contains(found))
    }
}

/// What `approve` is asked for.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// Whether a new version is to pass.
    pub any_version: bool,
    /// To be granted for today's findings.
    pub waivers: Vec<Waiver>,
    /// Why the servers are approved. Without one, an earlier note stays.
    pub note: Option<String>,
}

impl State {
    fn uncovered(&self, approval: &Approval, today: Date) -> impl Iterator<Item = &Failure> {
        let is_covered = move |failure: &Failure| {
            approval
                .waivers
                .iter()
                .any(|waiver| waiver.covers(failure, today))
                || matches!(failure.of, CheckOrWarning::Warning(id) if approval.warnings.contains(&id))
        };
        let failures = self.failures.iter();
        failures.filter(move |failure| failure.needs_waiver && !is_covered(failure))
    }

    /// Whether this check fails or this safeguard withholds, so that there is something to waive.
    pub fn fails(&self, check: CheckOrWarning) -> bool {
        self.failures.iter().any(|failure| failure.of == check)
    }

    fn decide(&self, differences: Vec<Change>, approval: &Approval, today: Date) -> Decision {
        let can_be_approved = self.bars.is_empty();
        let uncovered = Vec::from_iter(self.uncovered(approval, today).filter(|_| can_be_approved));
        let unwaived = uncovered
            .iter()
            .map(|Failure { of, summary, .. }| match of {
                CheckOrWarning::Check(_) => say::gate_serious(of.key(), summary),
                CheckOrWarning::Warning(_) => say::gate_withheld(of.key(), summary),
            });
        let mut reasons = Vec::from_iter(self.bars.iter().cloned().map(Change::from));
        reasons.extend(differences.into_iter().chain(unwaived.map(Change::from)));
        let mut unknown = self.outages.clone();
        unknown.extend(approval.is_hidden_by_sign_in(self).then(say::gate_sign_in));
        let ruling = match (reasons.is_empty(), unknown.is_empty()) {
            (false, _) => Ruling::NotApproved,
            (true, false) => Ruling::Unknown,
            (true, true) => Ruling::Approved,
        };
        reasons.extend(unknown.into_iter().map(Change::from));
        Decision {
            name: self.now.name.clone(),
            ruling,
            reasons,
            needs_waiver: uncovered.iter().map(|failure| failure.of).collect(),
            any_version: approval.any_version,
            can_be_approved,
        }
    }

    /// What whoever approves it should know.
    fn cautions(&self) -> impl Iterator<Item = Change> {
        let is_checked = self.now.server != LOCAL_SERVER;
        let is_unseen =
            self.now.tools.is_empty() || self.asks_for_sign_in || !self.now.warnings.is_empty();
        let cautions = [
            (is_checked && !self.is_verified).then(say::approved_unverified),
            is_unseen.then(say::approved_unseen),
        ];
        cautions.into_iter().flatten().map(Change::from)
    }
}

impl Approval {
    fn decide(&self, state: &State, today: Date) -> Decision {
        let expired = self.waivers.iter().filter(|waiver| waiver.until < today);
        let expired = expired.map(|it| say::gate_waiver_expired(it.check.key(), it.until).into());
        let entry = self.entry_differences(state).into_iter().map(Change::from);
        let differences = entry.chain(self.server_differences(state)).chain(expired);
        state.decide(differences.collect(), self, today)
    }
}

impl Lock {
    /// The approvals of the same server, and those that had this entry's name.
    fn candidates(&self, state: &State) -> impl Iterator<Item = &Approval> {
        self.servers.iter().filter(move |approval| {
            let is_same_server = approval.server == state.now.server
                && (approval.server != LOCAL_SERVER || approval.launch == state.now.launch);
            is_same_server || approval.name == state.now.name
        })
    }

    /// The approval that comes nearest to the entry, whatever it is called.
    pub(super) fn find(&self, state: &State) -> Option<&Approval> {
        self.candidates(state).min_by_key(|approval| {
            (
                approval.entry_differences(state).len(),
                approval.server_differences(state).len(),
                approval.name != state.now.name,
            )
        })
    }

    /// Whether a server is as it was approved.
    pub fn gate(&self, state: &State, today: Date) -> Decision {
        let decisions = self.candidates(state).map(|approval| {
            let is_other_entry = !approval.entry_differences(state).is_empty();
            let is_other_name = approval.name != state.now.name;
            (approval.decide(state, today), is_other_entry, is_other_name)
        });
        let best = decisions.min_by_key(|(decision, is_other_entry, is_other_name)| {
            (Reverse(decision.ruling), *is_other_entry, *is_other_name)
        });
        let unlisted = || {
            let reason = say::gate_unlisted(state.shown()).into();
            state.decide(vec![reason], &Approval::default(), today)
        };
        best.map_or_else(unlisted, |(decision, ..)| decision)
    }

    /// The approval of a server as it is, unless the decision refuses it. `config` is the file that
    /// names it. Earlier waivers stay while they cover what is found.
    pub fn approve(
        &self,
        state: &State,
        config: Option<String>,
        request: &Request,
        today: Date,
    ) -> (Decision, Option<Approval>) {
        let mut approval = Approval {
            config,
            values: state.values(true).clone(),
            any_version: request.any_version,
            ..state.now.clone()
        };
        let earlier = self.find(state).map_or(&[][..], |it| &it.waivers);
        let waiver = |failure: &Failure| {
            let new = request.waivers.iter().find(|new| new.check == failure.of);
            let granted = new.map(|new| Waiver {
                findings: failure.findings.clone(),
                ..new.clone()
            });
            granted.or_else(|| earlier.iter().find(|it| it.covers(failure, today)).cloned())
        };
        approval.waivers = state.failures.iter().filter_map(waiver).collect();
        let replaced = self.servers.iter().find(|old| approval.succeeds(old));
        approval.note = (request.note.clone()).or_else(|| replaced?.note.clone());

        let mut decision = state.decide(Vec::new(), &approval, today);
        if decision.ruling != Ruling::Approved {
            return (decision, None);
        }
        decision.reasons.extend(state.cautions());
        (decision, Some(approval))
    }
}
