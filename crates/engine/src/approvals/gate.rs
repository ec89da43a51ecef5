//! Compares a server with its approval.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::state::Failure;
use super::{Approval, Lock, State, Waiver};
use crate::full_texts::sha256;
use crate::report::{CheckOrWarning, Status};
use crate::snapshot::{
    Change, CheckStatus, Difference, Item, Seen, Snapshot, Text, Texts, ToolsSeen, compare, listed,
};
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

impl State {
    fn launch(&self, any_version: bool) -> &String {
        if any_version {
            &self.launch_of_any_version
        } else {
            &self.now.launch
        }
    }

    fn has_values_of(&self, approval: &Approval) -> bool {
        match &approval.earlier {
            Some(earlier) => earlier.fits(approval, self),
            None => approval.values == *self.values(),
        }
    }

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

    fn decide(&self, mut reasons: Vec<Change>, approval: &Approval, today: Date) -> Decision {
        let uncovered: Vec<_> = self.uncovered(approval, today).collect();
        reasons.extend(
            uncovered
                .iter()
                .map(|Failure { of, summary, .. }| match of {
                    CheckOrWarning::Check(_) => say::gate_serious(of.key(), summary),
                    CheckOrWarning::Warning(_) => say::gate_withheld(of.key(), summary),
                })
                .map(Change::from),
        );
        let ruling = match (reasons.is_empty(), self.outages.is_empty()) {
            (false, _) => Ruling::NotApproved,
            (true, false) => Ruling::Unknown,
            (true, true) => Ruling::Approved,
        };
        reasons.extend(self.outages.iter().cloned().map(Change::from));
        Decision {
            name: self.now.name.clone(),
            ruling,
            reasons,
            needs_waiver: uncovered.iter().map(|failure| failure.of).collect(),
            any_version: approval.any_version,
        }
    }
}

impl Lock {
    /// The approval under this name that comes nearest to the entry.
    fn find(&self, state: &State) -> Option<&Approval> {
        let differences = |approval: &&Approval| {
            (
                approval.server != state.now.server,
                approval.launch != *state.launch(approval.any_version),
                approval.variables != state.now.variables,
                !state.has_values_of(approval),
            )
        };
        self.servers
            .iter()
            .filter(|approval| approval.name == state.now.name)
            .min_by_key(differences)
    }

    /// Whether a server is as it was approved.
    pub fn gate(&self, state: &State, today: Date) -> Decision {
        match self.find(state) {
            Some(approval) => state.decide(differences(approval, state, today), approval, today),
            None => state.decide(
                vec![say::gate_unlisted(&state.now.launch).into()],
                &Approval::default(),
                today,
            ),
        }
    }

    /// The approval of a server as it is, unless the decision refuses it.
    ///
    /// Earlier waivers stay while they cover what is found. The `new` ones are granted for today's findings.
    pub fn approve(
        &self,
        state: &State,
        any_version: bool,
        new: &[Waiver],
        today: Date,
    ) -> (Decision, Option<Approval>) {
        let earlier = self
            .find(state)
            .map_or(&[][..], |approval| &approval.waivers);
        let waiver = |failure: &Failure| match new.iter().find(|new| new.check == failure.of) {
            Some(new) => Some(Waiver {
                findings: failure.findings.clone(),
                ..new.clone()
            }),
            None => earlier
                .iter()
                .find(|waiver| waiver.covers(failure, today))
                .cloned(),
        };
        let approval = Approval {
            launch: state.launch(any_version).clone(),
            values: state.values().clone(),
            any_version,
            waivers: state.failures.iter().filter_map(waiver).collect(),
            ..state.now.clone()
        };
        let decision = state.decide(Vec::new(), &approval, today);
        let granted = (decision.ruling == Ruling::Approved).then_some(approval);
        (decision, granted)
    }
}

fn differences(approval: &Approval, state: &State, today: Date) -> Vec<Change> {
    let now = &state.now;
    let mut found = Vec::new();
    let launch = state.launch(approval.any_version);
    let has_values = state.has_values_of(approval);
    // Format 1 wrote a line in another way, so there only the digest can tell.
    if approval.earlier.is_none() || !has_values {
        if approval.launch != *launch {
            found.push(say::gate_launch(&approval.launch, launch));
        } else if approval.server != now.server {
            found.push(say::gate_launch(&approval.server, &now.server));
        } else if !has_values {
            found.push(say::gate_values());
        }
    }
    if approval.variables != now.variables {
        found.push(say::gate_variables(
            listed(&approval.variables),
            listed(&now.variables),
        ));
    }
    let mut found = Vec::from_iter(found.into_iter().map(Change::from));
    let mut present = now.snapshot(state.tools_seen);
    present.versions.take_if(|_| !state.knows_versions);
    for difference in compare(&approval.snapshot(ToolsSeen::All), &present) {
        found.extend(objections(difference, approval, state));
    }
    let expired = approval
        .waivers
        .iter()
        .filter(|waiver| waiver.until < today);
    found.extend(
        expired.map(|waiver| say::gate_waiver_expired(waiver.check.key(), waiver.until).into()),
    );
    found
}

/// Why the gate stops for a difference, if it does.
fn objections(difference: Difference, approval: &Approval, state: &State) -> Vec<Change> {
    let message = match difference {
        Difference::Versions { .. } if approval.any_version => None,
        Difference::Versions { was, is } => Some(say::gate_version(listed(&was), listed(&is))),
        // An image's tag moves on with its versions.
        Difference::Digests { .. }
            if approval.any_version && approval.server.contains("pkg:oci/") =>
        {
            None
        }
        Difference::Digests { was, is } => Some(say::gate_digest(listed(&was), listed(&is))),
        Difference::Added(Item::Owner(owner)) => {
            Some(say::gate_owner(owner, listed(&approval.owners)))
        }
        Difference::Added(Item::Warning(id)) => Some(say::gate_warning(id.key())),
        // One that needs a waiver is told as that.
        Difference::Status { check, .. } => state
            .failures
            .iter()
            .find(|failure| failure.of == CheckOrWarning::Check(check) && !failure.needs_waiver)
            .map(|failure| say::gate_failed(check.key(), &failure.summary)),
        Difference::Added(_) | Difference::Text(_) => return difference.changes(),
        Difference::Removed(_) | Difference::Readme => None,
    };
    Vec::from_iter(message.map(Change::from))
}

impl Approval {
    /// What it records of its server.
    fn snapshot(&self, tools_seen: ToolsSeen) -> Snapshot {
        let failed = self.failed_checks.iter().map(|id| CheckStatus {
            id: *id,
            status: Status::Fail,
            tools_seen,
        });
        let texts = self.tools.iter().map(|full| {
            let text = full.text.join("\n");
            Text {
                name: full.name.clone(),
                // The lines count too, so that what a reviewer reads is what passes.
                digest: sha256(&format!("{} {} {text}", full.sha256, full.name)),
                text,
                file: None,
            }
        });
        Snapshot {
            versions: Some(self.versions.clone()),
            digests: Some(self.digests.clone()),
            owners: Seen::new(self.owners.clone(), true),
            capabilities: Seen::new(self.capabilities.clone(), true),
            warnings: Seen::new(self.warnings.clone(), true),
            checks: failed.collect(),
            tools: Texts {
                list: texts.collect(),
                seen: tools_seen,
                digest: None,
            },
            ..Snapshot::default()
        }
    }
}
