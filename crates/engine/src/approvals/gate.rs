//! Compares a server with its approval.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::state::Failure;
use super::{Approval, Lock, State, ToolText, Waiver};
use crate::history::{Change, Edit, word_diff};
use crate::report::CheckOrWarning;
use crate::{Language, Message, say};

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

fn plain(message: Message) -> Change {
    Change {
        message,
        diff: Vec::new(),
    }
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
                .map(plain),
        );
        let ruling = match (reasons.is_empty(), self.outages.is_empty()) {
            (false, _) => Ruling::NotApproved,
            (true, false) => Ruling::Unknown,
            (true, true) => Ruling::Approved,
        };
        reasons.extend(self.outages.iter().cloned().map(plain));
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
        let differences = |own: &&Approval| {
            (
                own.server != state.now.server,
                own.launch != *state.launch(own.any_version),
                own.variables != state.now.variables,
            )
        };
        self.servers
            .iter()
            .filter(|own| own.name == state.now.name)
            .min_by_key(differences)
    }

    /// Whether a server is as it was approved.
    pub fn gate(&self, state: &State, today: Date) -> Decision {
        match self.find(state) {
            Some(approval) => state.decide(differences(approval, state, today), approval, today),
            None => state.decide(
                vec![plain(say::gate_unlisted(&state.now.launch))],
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
    let list = |items: &[String]| {
        if items.is_empty() {
            "–".to_owned()
        } else {
            items.join(", ")
        }
    };
    let mut found = Vec::new();
    let launch = state.launch(approval.any_version);
    if approval.launch != *launch {
        found.push(say::gate_launch(&approval.launch, launch));
    } else if approval.server != now.server {
        found.push(say::gate_launch(&approval.server, &now.server));
    }
    if approval.variables != now.variables {
        found.push(say::gate_variables(
            list(&approval.variables),
            list(&now.variables),
        ));
    }
    if state.knows_versions && !approval.any_version && approval.versions != now.versions {
        found.push(say::gate_version(
            list(&approval.versions),
            list(&now.versions),
        ));
    }
    // A version keeps its files, unless it is an image's tag.
    let must_keep_files = approval.versions == now.versions
        && !(approval.any_version && now.server.contains("pkg:oci/"));
    if must_keep_files
        && now.digests.len() == approval.digests.len()
        && approval.digests != now.digests
    {
        found.push(say::gate_digest(
            list(&approval.digests),
            list(&now.digests),
        ));
    }
    found.extend(
        added(&approval.owners, &now.owners)
            .map(|owner| say::gate_owner(owner, list(&approval.owners))),
    );
    found.extend(
        added(&approval.capabilities, &now.capabilities)
            .map(|new| say::capability_added(new.key())),
    );
    found.extend(added(&approval.warnings, &now.warnings).map(|new| say::gate_warning(new.key())));
    let newly_failed = state.failures.iter().filter(|failure| {
        matches!(failure.of, CheckOrWarning::Check(id) if !failure.needs_waiver && !approval.failed_checks.contains(&id))
    });
    found.extend(newly_failed.map(|failure| say::gate_failed(failure.of.key(), &failure.summary)));
    let expired = approval
        .waivers
        .iter()
        .filter(|waiver| waiver.until < today);
    found.extend(expired.map(|waiver| say::gate_waiver_expired(waiver.check.key(), waiver.until)));
    found
        .into_iter()
        .map(plain)
        .chain(tool_changes(&approval.tools, state))
        .collect()
}

fn added<'a, T: PartialEq>(approved: &'a [T], now: &'a [T]) -> impl Iterator<Item = &'a T> {
    now.iter().filter(|item| !approved.contains(item))
}

fn tool_changes(approved: &[ToolText], state: &State) -> Vec<Change> {
    let now = &state.now.tools;
    // Both the digest and the lines are compared, so that what a reviewer reads is what passes.
    let mut gone: Vec<_> = added(now, approved).collect();
    let mut changes = Vec::new();
    for tool in added(approved, now) {
        let text = tool.text.join("\n");
        changes.push(
            match gone
                .iter()
                .position(|old| old.name == tool.name)
                .map(|index| gone.remove(index))
            {
                Some(old) => Change {
                    message: say::tool_reworded(&tool.name),
                    diff: word_diff(&old.text.join("\n"), &text),
                },
                None => Change {
                    message: say::tool_added(&tool.name),
                    diff: vec![Edit::Added(text)],
                },
            },
        );
    }
    if state.knows_all_tools {
        changes.extend(gone.iter().map(|tool| plain(say::tool_removed(&tool.name))));
    }
    changes
}
