//! What is kept of a server between its checks, and how a check's result changes that.

use jiff::Timestamp;
use mcp_vet_collect::Signs;
use mcp_vet_engine::facts::Facts;
use mcp_vet_engine::history::{is_due, replaces_on_badge};
use mcp_vet_engine::report::{Observed, Report, Status};
use mcp_vet_engine::rules::CheckId;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(super) struct Record {
    /// What the badge shows.
    pub(super) shown: Report,
    /// Those of that result. None after a check that has to be repeated.
    signs: Option<Signs>,
}

impl Record {
    pub(super) fn of(facts: &Facts, report: Report) -> Self {
        let is_whole = !is_due(&report, report.checked_at, None);
        Self {
            signs: is_whole.then(|| Signs::of(facts)),
            shown: for_badge(report),
        }
    }

    /// This new record, or as much of it as an outage leaves worth showing.
    pub(super) fn after(self, earlier: Option<&Self>) -> Self {
        match earlier {
            Some(earlier) if !replaces_on_badge(&self.shown, &earlier.shown) => Self {
                shown: earlier.shown.clone(),
                signs: None,
            },
            _ => self,
        }
    }

    /// What a look compares. None if the server is due whatever a look would show.
    pub(super) fn signs(&self) -> Option<&Signs> {
        let is_due = is_due(&self.shown, Timestamp::now(), None);
        self.signs.as_ref().filter(|_| !is_due)
    }

    /// Whether it rests on a failure that may soon pass: a source's, or its endpoint's.
    pub(super) fn is_provisional(&self) -> bool {
        let handshake = self.shown.check(CheckId::Handshake);
        self.signs.is_none()
            || handshake.is_some_and(|check| check.status == Status::Fail && !check.serious)
    }
}

/// Drops the parts whose size a server controls, and that a badge does not show.
fn for_badge(mut report: Report) -> Report {
    for check in &mut report.checks {
        (check.summary, check.evidence, check.remedy) = (String::new(), Vec::new(), None);
    }
    report.warnings.dedup_by_key(|warning| warning.id);
    report.warnings.shrink_to_fit();
    for warning in &mut report.warnings {
        warning.evidence = Vec::new();
    }
    report.next_steps.steps = Vec::new();
    Report {
        tools: Vec::new(),
        capabilities: Vec::new(),
        releases: Vec::new(),
        observed: Observed::default(),
        ..report
    }
}
