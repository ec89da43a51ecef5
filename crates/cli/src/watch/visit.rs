//! One server's turn: is it due, and if so, what is it like now?

use anyhow::{Error, Result};
use jiff::Timestamp;
use mcp_vet_collect::internal::{Collected, Collector};
use mcp_vet_engine::Message;
use mcp_vet_engine::internal::facts::Outage;
use mcp_vet_engine::internal::history::{Change, DirectoryEntry, History};
use mcp_vet_engine::internal::report::{Report, Verdict};
use mcp_vet_engine::internal::{Subject, judge};
use tokio::task::block_in_place;

use super::server_files::ServerFiles;
use super::{Folder, Limits, folder_name};

pub(crate) struct Watcher {
    pub(crate) collector: Collector,
    pub(crate) folder: Folder,
    pub(crate) limits: Limits,
    pub(crate) strict: bool,
    pub(crate) force: bool,
}

pub(crate) enum Visit {
    Server(Finding),
    Monorepo(Vec<Subject>),
    Unchecked(Vec<Message>),
}

pub(crate) struct Finding {
    /// What its badge shows.
    pub(crate) entry: DirectoryEntry,
    /// The verdict of this run's check, if it was due.
    pub(crate) checked: Option<Verdict>,
    pub(crate) changes: Vec<Change>,
    /// The sources that failed in this run.
    pub(crate) outages: Vec<Message>,
}

#[derive(PartialEq)]
enum Due {
    Yes,
    No,
    /// The cheap look-up failed. A check says why, and can wait out a rate limit.
    Unknown,
}

impl Watcher {
    /// `problems` gets what went wrong without stopping the visit.
    pub(crate) async fn visit(
        &self,
        subject: &Subject,
        problems: &mut Vec<Error>,
    ) -> Result<Visit> {
        let files = self.folder.server(&folder_name(subject));
        let mut history = block_in_place(|| files.history(Some(problems)))?;
        let due = self.due(subject, &files, &history).await;
        let (mut checked, mut changes, mut outages) = (None, Vec::new(), Vec::new());
        if due != Due::No {
            match self
                .limits
                .patiently(|| self.check(subject), outages_of)
                .await
            {
                Ok(mut report) => {
                    outages = report
                        .outages
                        .iter()
                        .map(|outage| outage.reason())
                        .collect();
                    if due == Due::Yes || report.verdict != Verdict::Incomplete {
                        checked = Some(report.verdict);
                        changes = history.record(&mut report);
                        block_in_place(|| files.write_result(report, &history))?;
                    }
                }
                Err(other) => {
                    // An outage once hid that this is no single server.
                    if !history.results().is_empty() && history.last_complete().is_none() {
                        files.remove();
                    }
                    return Ok(other);
                }
            }
        }
        block_in_place(|| files.write_badges(&history))?;
        let finding = |entry| {
            Visit::Server(Finding {
                entry,
                checked,
                changes,
                outages,
            })
        };
        Ok(files
            .entry(&history)
            .map_or(Visit::Unchecked(Vec::new()), finding))
    }

    async fn due(&self, subject: &Subject, files: &ServerFiles, history: &History) -> Due {
        let Some(last) = history.results().last() else {
            return Due::Yes;
        };
        if self.force
            || last.strict != self.strict
            || !files.has_report()
            || history.is_due(Timestamp::now(), None)
        {
            return Due::Yes;
        }
        self.limits.wait().await;
        match self.collector.fingerprint(subject).await {
            None if last.observed.fingerprint.is_some() => Due::Unknown,
            present if history.is_due(Timestamp::now(), present.as_deref()) => Due::Yes,
            _ => Due::No,
        }
    }

    /// A report with its facts, or what the subject is instead of one server.
    async fn check(&self, subject: &Subject) -> Result<Report, Visit> {
        match self.collector.collect(subject, Vec::new(), |_| ()).await {
            Collected::Server(facts) => Ok(block_in_place(|| Report {
                facts: serde_json::to_value(&facts).ok(),
                ..judge(&facts, self.strict)
            })),
            Collected::Several(_, servers) => Err(Visit::Monorepo(servers)),
            Collected::Ambiguous(question, _) => Err(Visit::Unchecked(vec![question])),
        }
    }
}

fn outages_of(result: &Result<Report, Visit>) -> &[Outage] {
    result.as_ref().map_or(&[], |report| &report.outages)
}
