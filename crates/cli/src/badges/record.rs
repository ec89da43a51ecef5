//! What is kept of a server between its checks, and how a check's result changes that.

use jiff::Timestamp;
use mcp_vet_collect::Checked;
use mcp_vet_engine::history::{Fingerprint, is_due, replaces_on_badge};
use mcp_vet_engine::report::{Observed, Report, Status};
use mcp_vet_engine::rules::CheckId;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(super) struct Record {
    /// What the badge shows.
    pub(super) shown: Report,
    /// That of this result. None after a check that has to be repeated.
    #[serde(rename = "signs")]
    fingerprint: Option<Fingerprint>,
}

impl Record {
    pub(super) fn of(checked: Checked) -> Self {
        let is_whole = !checked.report.met_outage();
        Self {
            fingerprint: is_whole.then(|| checked.fingerprint()),
            shown: for_badge(checked.report),
        }
    }

    /// This new record, or as much of it as an outage leaves worth showing.
    pub(super) fn after(self, earlier: Option<&Self>) -> Self {
        match earlier {
            Some(earlier) if !replaces_on_badge(&self.shown, &earlier.shown) => Self {
                shown: earlier.shown.clone(),
                fingerprint: None,
            },
            _ => self,
        }
    }

    /// What a look compares. None if the server is due whatever a look would show.
    pub(super) fn fingerprint(&self) -> Option<&Fingerprint> {
        let is_due = is_due(&self.shown, Timestamp::now());
        self.fingerprint.as_ref().filter(|_| !is_due)
    }

    /// Whether it rests on a failure that may soon pass: a source's, or its endpoint's.
    pub(super) fn is_provisional(&self) -> bool {
        let handshake = self.shown.check(CheckId::Handshake);
        self.fingerprint.is_none()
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
        observed: Observed {
            tools_seen: report.observed.tools_seen,
            ..Observed::default()
        },
        ..report
    }
}
