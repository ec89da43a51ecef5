//! The rows of the check on show, a server each.

use std::sync::Arc;

use leptos::prelude::*;
use mcp_vet_engine::approvals::{Decision, Ruling};
use mcp_vet_engine::facts::Outage;
use mcp_vet_engine::history::History;
use mcp_vet_engine::report::{CheckResult, Report, Verdict, Warning};
use mcp_vet_engine::{Message, Subject, clashes};

use crate::state::t;

#[derive(Clone)]
pub(crate) struct Row {
    pub(crate) subject: Subject,
    pub(crate) state: ArcRwSignal<RowState>,
    pub(crate) settled: ArcRwSignal<Vec<CheckResult>>,
    /// Those that come from the other rows.
    pub(crate) warnings: ArcRwSignal<Vec<Warning>>,
    pub(crate) decision: ArcRwSignal<Option<Decision>>,
}

impl Row {
    pub(crate) fn new(subject: Subject, is_checked: bool) -> Self {
        Self {
            subject,
            state: ArcRwSignal::new(if is_checked {
                RowState::Running
            } else {
                RowState::Unchecked
            }),
            settled: ArcRwSignal::default(),
            warnings: ArcRwSignal::default(),
            decision: ArcRwSignal::default(),
        }
    }

    /// Whether the lock file rules against it.
    pub(crate) fn is_refused(&self) -> bool {
        let decision = self.decision.read();
        (decision.as_ref()).is_some_and(|it| it.ruling == Ruling::NotApproved)
    }

    pub(crate) fn is_running(&self) -> bool {
        matches!(*self.state.read(), RowState::Running)
    }
}

#[derive(Clone)]
pub(crate) enum RowState {
    Running,
    Unchecked,
    Finished(Arc<Finished>),
    Choice {
        question: Message,
        choices: Vec<Subject>,
        all: Option<String>,
    },
}

impl RowState {
    pub(crate) fn finished(&self) -> Option<Arc<Finished>> {
        match self {
            Self::Finished(done) => Some(done.clone()),
            _ => None,
        }
    }

    /// Whether a source failed that may answer the next time.
    pub(crate) fn can_be_retried(&self) -> bool {
        self.finished().is_some_and(|done| {
            let report = &done.report;
            let is_live = done.facts.is_some() && !report.demo && !report.replayed;
            is_live && report.outages.iter().any(Outage::may_pass)
        })
    }
}

pub(crate) struct Finished {
    pub(crate) report: Report,
    /// As JSON. A report out of a history has none.
    pub(crate) facts: Option<String>,
    pub(crate) history: Option<History>,
    /// Whether the user's own files were judged with it.
    pub(crate) rests_on_files: bool,
}

/// Warns the entries of a configuration of each other. A saved report already holds its warnings.
pub(crate) fn warn_of_clashes(rows: &[Row]) {
    let entry = |row: &Row| {
        let done = row.state.read_untracked().finished()?;
        let is_entry = row.subject.name.is_some() && row.subject.is_checkable();
        (is_entry && !done.report.replayed).then(|| (row.warnings.clone(), done))
    };
    let entries = Vec::from_iter(rows.iter().filter_map(entry));
    let found = clashes(&Vec::from_iter(
        entries.iter().map(|(_, done)| &done.report),
    ));
    for ((warnings, _), clash) in entries.iter().zip(found) {
        warnings.set(Vec::from_iter(clash));
    }
}

pub(crate) fn tally(rows: &[Row]) -> String {
    let is_verified = |row: &&Row| {
        let done = row.state.read().finished();
        done.is_some_and(|done| done.report.verdict == Verdict::Verified)
    };
    let (verified, all) = (rows.iter().filter(is_verified).count(), rows.len());
    let tally = t(
        format!("{verified} of {all} verified"),
        format!("{verified} von {all} verifiziert"),
    );
    match rows.iter().filter(|row| row.is_refused()).count() {
        0 => tally,
        refused => format!(
            "{tally}, {refused} {}",
            t("not approved", "nicht freigegeben")
        ),
    }
}
