//! One server's turn: has it changed, and if so, what is it like now?

use std::future::ready;

use anyhow::Result;
use mcp_vet_collect::{Checked, Collected, Look};
use mcp_vet_engine::Message;
use mcp_vet_engine::Subject;
use mcp_vet_engine::facts::Outage;
use mcp_vet_engine::history::{DirectoryEntry, History};
use mcp_vet_engine::report::{Report, Verdict, Violation};
use mcp_vet_engine::snapshot::Change;
use tokio::task::block_in_place;

use super::Watcher;
use super::names::folder_name;
use super::server_files::ServerFiles;
use super::survey::{Due, Settled};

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
    /// A server that breaks the policy is always due, so these are of this run too.
    pub(crate) violations: Vec<Violation>,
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
    pub(super) async fn visit(&self, subject: &Subject, due: Due) -> Result<Visit> {
        if let Due::Look(settled) = due {
            let look = self.look(subject, &settled).await;
            if look != Look::Changed {
                return Ok(Visit::Server(Finding {
                    entry: settled.entry,
                    turn: match look {
                        Look::Unchanged => Turn::NotDue,
                        _ => Turn::LookFailed,
                    },
                    changes: settled.unreported,
                    violations: Vec::new(),
                    outages: look.outages().iter().map(Outage::reason).collect(),
                }));
            }
        }
        let files = self.folder.server(&folder_name(subject));
        let history = block_in_place(|| files.history(None))?;
        let check = || self.check(subject, history.shown());
        let result = self.limits.patiently(check, outages_of).await;
        block_in_place(|| match result {
            Ok(checked) => record(&files, history, checked),
            Err(other) => {
                // An outage once hid that this is no single server.
                if history
                    .shown()
                    .is_some_and(|shown| shown.verdict == Verdict::Incomplete)
                {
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
        let advisories = || ready(settled.advisories.clone());
        let look = || {
            self.collector
                .look(subject, &settled.fingerprint, advisories())
        };
        self.limits.patiently(look, Look::outages).await
    }

    /// A report with its facts, or what the subject is instead of one server.
    async fn check(&self, subject: &Subject, shown: Option<&Report>) -> Result<Checked, Visit> {
        match self
            .collector
            .check_again(subject, shown, self.strict)
            .await
        {
            Collected::Server(checked) => Ok(checked),
            Collected::Several(_, servers) => Err(Visit::Monorepo(servers)),
            Collected::Ambiguous(question, _) => Err(Visit::Unchecked(vec![question])),
        }
    }
}

fn record(files: &ServerFiles, mut history: History, mut checked: Checked) -> Result<Visit> {
    let changes = files.add_unreported(history.record(&mut checked.report))?;
    history.set_fingerprint(checked.fingerprint());
    let report = &checked.report;
    let is_shown = history.shown_index() == history.results().len().checked_sub(1);
    let turn = Turn::Checked {
        verdict: report.verdict,
        is_shown,
    };
    let outages = report.outages.iter().map(Outage::reason).collect();
    let violations = report.policy_violations.clone();
    files.write_result(checked.into(), &history)?;
    files.write_badges(&history)?;
    let finding = |entry| {
        Visit::Server(Finding {
            entry,
            turn,
            changes,
            outages,
            violations,
        })
    };
    Ok(files
        .entry(&history)
        .map_or(Visit::Unchecked(Vec::new()), finding))
}

fn outages_of(result: &Result<Checked, Visit>) -> &[Outage] {
    result
        .as_ref()
        .map_or(&[], |checked| &checked.report.outages)
}
