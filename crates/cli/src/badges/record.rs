//! What is kept of a server between its checks, and how a check's result changes that.

use std::path::Path;

use anyhow::Result;
use jiff::Timestamp;
use mcp_vet_collect::Checked;
use mcp_vet_engine::history::{Fingerprint, is_due, replaces_on_badge};
use mcp_vet_engine::report::{Observed, Report, Status};
use mcp_vet_engine::rules::CheckId;
use mcp_vet_engine::stored;
use serde::{Deserialize, Serialize};

use crate::{files, output};

#[derive(Serialize, Deserialize)]
pub(crate) struct Record {
    /// What the badge shows.
    pub(crate) shown: Report,
    /// That of this result. None after a check that has to be repeated.
    #[serde(rename = "signs")]
    fingerprint: Option<Fingerprint>,
}

#[derive(Serialize, Deserialize)]
struct Stored<R> {
    format: u32,
    record: R,
}

impl Record {
    pub(super) const FORMAT: u32 = 1;

    pub(crate) fn read(path: &Path) -> Result<Self> {
        Ok(stored::open::<Stored<Self>>(&files::read_text(path)?, Self::FORMAT)?.record)
    }

    pub(crate) fn write(&self, path: &Path) -> Result<()> {
        let stored = Stored {
            format: Self::FORMAT,
            record: self,
        };
        files::write_atomically(path, output::json_line(&stored)?.as_bytes())
    }

    pub(crate) fn of(checked: Checked) -> Self {
        let is_whole = !checked.report.met_outage();
        Self {
            fingerprint: is_whole.then(|| checked.fingerprint()),
            shown: for_badge(checked.report),
        }
    }

    /// This new record, or as much of it as an outage leaves worth showing.
    pub(crate) fn after(self, earlier: Option<&Self>) -> Self {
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
            closed_endpoints: report.observed.closed_endpoints,
            poisoned_endpoints: report.observed.poisoned_endpoints,
            ..Observed::default()
        },
        ..report
    }
}
