//! One server's turn: has it changed, and if so, what is it like now?

use anyhow::Result;
use mcp_vet_collect::{Collected, Look};
use mcp_vet_engine::Message;
use mcp_vet_engine::Subject;
use mcp_vet_engine::facts::Outage;
use mcp_vet_engine::history::{Change, DirectoryEntry};
use mcp_vet_engine::report::{SavedReport, Verdict};
use tokio::task::block_in_place;

use super::Watcher;
use super::names::folder_name;
use super::server_files::ServerFiles;
use super::survey::{Errand, Settled};
use crate::checker::judge_apart;

pub(super) enum Visit {
    Server(Finding),
    Monorepo(Vec<Subject>),
    Unchecked(Vec<Message>),
}

pub(crate) struct Finding {
    /// What its badge shows.
    pub(crate) entry: DirectoryEntry,
    pub(crate) turn: Turn,
    /// With those that a run found and did not live to report.
    pub(crate) changes: Vec<Change>,
    /// The sources that failed in this run.
    pub(crate) outages: Vec<Message>,
}

/// What this run did about a server.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Turn {
    NotDue,
    /// Whether it is due is not known.
    LookFailed,
    Checked {
        verdict: Verdict,
        /// False if an outage leaves the badge with an earlier result.
        is_shown: bool,
    },
}

impl Watcher {
    pub(super) async fn visit(&self, subject: &Subject, errand: Errand) -> Result<Visit> {
        if let Errand::Look(settled) = errand {
            let look = self.look(subject, &settled).await;
            if look != Look::Changed {
                return Ok(Visit::Server(Finding {
                    entry: settled.entry,
                    turn: match look {
                        Look::Unchanged => Turn::NotDue,
                        _ => Turn::LookFailed,
                    },
                    changes: settled.unreported,
                    outages: look.outages().iter().map(Outage::reason).collect(),
                }));
            }
        }
        let result = self.limits.patiently(|| self.check(subject), outages_of);
        let result = result.await;
        let files = self.folder.server(&folder_name(subject));
        block_in_place(|| match result {
            Ok(report) => record(&files, report),
            Err(other) => {
                let history = files.history(None)?;
                // An outage once hid that this is no single server.
                if !history.results().is_empty() && history.last_complete().is_none() {
                    files.remove();
                }
                Ok(other)
            }
        })
    }

    async fn look(&self, subject: &Subject, settled: &Settled) -> Look {
        if settled.advisories == Look::Changed {
            return Look::Changed;
        }
        let look = || self.collector.look_at_parts(subject, &settled.signs);
        let parts = self.limits.patiently(look, Look::outages).await;
        parts.and(settled.advisories.clone())
    }

    /// A report with its facts, or what the subject is instead of one server.
    async fn check(&self, subject: &Subject) -> Result<SavedReport, Visit> {
        match self.collector.collect(subject, Vec::new(), None).await {
            Collected::Server(facts) => {
                let with_facts = |facts, report| SavedReport {
                    report,
                    facts: Some(facts),
                };
                Ok(judge_apart(facts, self.strict, with_facts).await)
            }
            Collected::Several(_, servers) => Err(Visit::Monorepo(servers)),
            Collected::Ambiguous(question, _) => Err(Visit::Unchecked(vec![question])),
        }
    }
}

fn record(files: &ServerFiles, SavedReport { mut report, facts }: SavedReport) -> Result<Visit> {
    let mut history = files.history(None)?;
    let changes = files.add_unreported(history.record(&mut report))?;
    let is_shown = history.for_badge().is_some_and(|shown| {
        (shown.checked_at, &shown.checks) == (report.checked_at, &report.checks)
    });
    let turn = Turn::Checked {
        verdict: report.verdict,
        is_shown,
    };
    let outages = report.outages.iter().map(Outage::reason).collect();
    files.write_result(SavedReport { report, facts }, &history)?;
    files.write_badges(&history)?;
    let finding = |entry| {
        Visit::Server(Finding {
            entry,
            turn,
            changes,
            outages,
        })
    };
    Ok(files
        .entry(&history)
        .map_or(Visit::Unchecked(Vec::new()), finding))
}

fn outages_of(result: &Result<SavedReport, Visit>) -> &[Outage] {
    result.as_ref().map_or(&[], |saved| &saved.report.outages)
}
