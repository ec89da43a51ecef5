//! Runs planned checks, several at a time.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail};
use futures_util::{StreamExt, TryStreamExt, stream};
use indicatif::ProgressBar;
use mcp_vet_collect::{Checked, Collected, Collector, Observer};
use mcp_vet_engine::facts::Facts;
use mcp_vet_engine::rules::CheckId;
use mcp_vet_engine::{Subject, preview};

use crate::targets::Job;

const SERVERS_AT_ONCE: usize = 6;

/// One server of a job, and what the command keeps of its check.
pub(crate) struct Finished<T> {
    pub(crate) subject: Subject,
    pub(crate) named_in: Option<PathBuf>,
    /// None if it cannot be checked.
    pub(crate) result: Option<T>,
}

pub(crate) struct Checker<'a, T> {
    pub(crate) collector: &'a Collector,
    pub(crate) strict: bool,
    /// Facts are large, so each command takes what it needs as soon as a check ends.
    pub(crate) keep: &'a dyn Fn(Checked) -> T,
}

impl<T> Checker<'_, T> {
    /// The results in the order of the jobs. A monorepo has one for each of its servers.
    pub(crate) async fn run(&self, jobs: Vec<Job>) -> Result<Vec<Finished<T>>> {
        let progress = ProgressBar::new_spinner();
        progress.enable_steady_tick(Duration::from_millis(100));
        let results = self.run_all(jobs, &progress).await;
        progress.finish_and_clear();
        results
    }

    async fn run_all(&self, jobs: Vec<Job>, progress: &ProgressBar) -> Result<Vec<Finished<T>>> {
        let each = stream::iter(jobs).map(|job| Box::pin(self.run_one(job, progress)));
        each.buffered(SERVERS_AT_ONCE).try_concat().await
    }

    async fn run_one(
        &self,
        Job { check, named_in }: Job,
        progress: &ProgressBar,
    ) -> Result<Vec<Finished<T>>> {
        if !check.can_run() {
            return Ok(vec![Finished {
                subject: check.subject,
                named_in,
                result: None,
            }]);
        }
        let observe = |facts: &Facts| {
            let (done, all) = (preview(facts, &CheckId::ALL).len(), CheckId::ALL.len());
            progress.set_message(format!("{}: {done}/{all}", facts.asked.title()));
        };
        let observer = (!progress.is_hidden()).then_some(&observe as &dyn Observer);
        match self
            .collector
            .check(&check.subject, check.supplied, self.strict, observer)
            .await
        {
            Collected::Server(checked) => {
                let result = Some((self.keep)(checked));
                Ok(vec![Finished {
                    subject: check.subject,
                    named_in,
                    result,
                }])
            }
            Collected::Several(_, servers) => {
                let job = |subject: Subject| Job {
                    check: subject.into(),
                    named_in: named_in.clone(),
                };
                self.run_all(servers.into_iter().map(job).collect(), progress)
                    .await
            }
            Collected::Ambiguous(question, choices) => {
                let packages = choices.iter().flat_map(|choice| &choice.packages);
                let commands: Vec<_> = packages
                    .map(|package| {
                        format!(
                            "  mcp-vet check {}:{}",
                            package.ecosystem().key(),
                            package.label()
                        )
                    })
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
