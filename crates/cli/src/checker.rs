//! Runs planned checks, several at a time.

use std::panic::resume_unwind;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail};
use futures_util::{StreamExt, TryStreamExt, stream};
use indicatif::ProgressBar;
use mcp_vet_collect::{Check, Collected, Collector};
use mcp_vet_engine::facts::Facts;
use mcp_vet_engine::report::Report;
use mcp_vet_engine::rules::CheckId;
use mcp_vet_engine::{Subject, judge, preview};
use tokio::sync::Semaphore;
use tokio::task::spawn_blocking;

use crate::targets::Job;

const SERVERS_AT_ONCE: usize = 6;
/// More would only share the same cores, each with its own memory.
static JUDGES: Semaphore = Semaphore::const_new(4);

/// Judges on a thread of its own. A large server takes seconds, in which other checks would miss
/// their replies and take an endpoint for silent.
pub(crate) async fn judge_apart<T: Send + 'static>(
    facts: Box<Facts>,
    strict: bool,
    keep: impl FnOnce(Box<Facts>, Report) -> T + Send + 'static,
) -> T {
    let _turn = JUDGES.acquire().await;
    let judged = spawn_blocking(move || {
        let report = judge(&facts, strict);
        keep(facts, report)
    });
    judged
        .await
        .unwrap_or_else(|failure| resume_unwind(failure.into_panic()))
}

/// One server of a job, and what the command keeps of its check.
pub(crate) struct Checked<T> {
    pub(crate) subject: Subject,
    pub(crate) named_in: Option<PathBuf>,
    /// None if it cannot be checked.
    pub(crate) result: Option<T>,
}

pub(crate) struct Checker<'a, T> {
    pub(crate) collector: &'a Collector,
    pub(crate) strict: bool,
    /// Facts are large, so each command takes what it needs as soon as a check ends.
    pub(crate) keep: &'a dyn Fn(&Facts, Report) -> T,
}

impl<T> Checker<'_, T> {
    /// The results in the order of the jobs. A monorepo has one for each of its servers.
    pub(crate) async fn run(&self, jobs: Vec<Job>) -> Result<Vec<Checked<T>>> {
        let progress = ProgressBar::new_spinner();
        progress.enable_steady_tick(Duration::from_millis(100));
        let results = self.run_all(jobs, &progress).await;
        progress.finish_and_clear();
        results
    }

    async fn run_all(&self, jobs: Vec<Job>, progress: &ProgressBar) -> Result<Vec<Checked<T>>> {
        let each = stream::iter(jobs).map(|job| Box::pin(self.run_one(job, progress)));
        each.buffered(SERVERS_AT_ONCE).try_concat().await
    }

    async fn run_one(
        &self,
        Job { check, named_in }: Job,
        progress: &ProgressBar,
    ) -> Result<Vec<Checked<T>>> {
        if !check.can_run() {
            return Ok(vec![Checked {
                subject: check.subject,
                named_in,
                result: None,
            }]);
        }
        let observe = |facts: &Facts| {
            if !progress.is_hidden() {
                let (done, all) = (preview(facts, &CheckId::ALL).len(), CheckId::ALL.len());
                progress.set_message(format!("{}: {done}/{all}", facts.asked.title()));
            }
        };
        match self
            .collector
            .collect(&check.subject, check.supplied, Some(&observe))
            .await
        {
            Collected::Server(facts) => {
                let both = |facts, report| (facts, report);
                let (facts, report) = judge_apart(facts, self.strict, both).await;
                let result = Some((self.keep)(&facts, report));
                Ok(vec![Checked {
                    subject: check.subject,
                    named_in,
                    result,
                }])
            }
            Collected::Several(_, servers) => {
                let job = |subject| Job {
                    check: Check {
                        subject,
                        ..Check::default()
                    },
                    named_in: named_in.clone(),
                };
                self.run_all(servers.into_iter().map(job).collect(), progress)
                    .await
            }
            Collected::Ambiguous(question, choices) => {
                let packages = choices.iter().flat_map(|choice| &choice.packages);
                let commands: Vec<_> = packages
                    .map(|own| format!("  mcp-vet check {}:{}", own.ecosystem().key(), own.label()))
                    .collect();
                bail!(
                    "{}\n{}",
                    crate::output::word(&question),
                    commands.join("\n")
                )
            }
        }
    }
}
