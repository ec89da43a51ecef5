//! What `approve`, `gate` and `export` share: the present state of each server.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use mcp_vet_collect::Checked;
use mcp_vet_collect::Settings;
use mcp_vet_engine::approvals::{Decision, Ruling, State};

use crate::checker::{Checker, Finished};
use crate::lock_file::LockFile;
use crate::targets::Targets;
use crate::{output, setup};

pub(crate) const USUAL_NAME: &str = "mcp-vet.lock";

#[derive(clap::Args)]
#[group(id = "approvals")]
pub(crate) struct Arguments {
    #[command(flatten)]
    targets: Targets,
    /// The lock file
    #[arg(long, value_name = "FILE", default_value = USUAL_NAME)]
    lock: PathBuf,
    /// Take only the entry of this name; may be repeated
    #[arg(long, value_name = "NAME")]
    only: Vec<String>,
}

pub(crate) fn today() -> Date {
    TimeZone::UTC.to_datetime(Timestamp::now()).date()
}

impl Arguments {
    pub(crate) fn lock_file(&self) -> LockFile {
        LockFile::at(&self.lock)
    }

    pub(crate) fn takes_all(&self) -> bool {
        self.only.is_empty()
    }

    /// Checks each server. One that cannot be checked has a state too: its launch line.
    pub(crate) async fn states(
        &self,
        mut settings: Settings,
    ) -> Result<Vec<(Finished<()>, State)>> {
        // A gate runs often, on the same archives.
        settings.cache_dir = settings.cache_dir.or_else(setup::usual_cache_dir);
        let mut targets = self.targets.clone();
        targets.may_be_empty = true;
        let (collector, mut jobs) = setup::collector_and_jobs(settings, &targets).await?;
        if let Some(broken) = jobs
            .iter()
            .find(|job| !job.check.can_run() && job.check.subject.setup.is_none())
        {
            bail!(
                "{} cannot be approved or compared, since it names nothing to launch",
                broken.check.subject.title()
            );
        }
        let is_called = |name: &String, job: &crate::targets::Job| {
            State::as_named(&job.check.subject).name() == name
        };
        if let Some(name) = self
            .only
            .iter()
            .find(|name| !jobs.iter().any(|job| is_called(name, job)))
        {
            bail!("there is no entry named {name}");
        }
        jobs.retain(|job| self.takes_all() || self.only.iter().any(|name| is_called(name, job)));
        let keep = |Checked { facts, report }| State::of(&facts, &report);
        let checked = Checker {
            collector: &collector,
            strict: false,
            keep: &keep,
        }
        .run(jobs)
        .await?;
        let with_state = |Finished {
                              subject,
                              named_in,
                              result,
                          }: Finished<State>| {
            let state = result.unwrap_or_else(|| State::unchecked(&subject, collector.policy()));
            (
                Finished {
                    subject,
                    named_in,
                    result: None,
                },
                state,
            )
        };
        Ok(checked.into_iter().map(with_state).collect())
    }

    /// The decision as it is printed, with the command that would accept the server as it is.
    pub(crate) fn ruled(&self, server: Finished<()>, decision: Decision) -> output::Ruled {
        let accept = (decision.ruling == Ruling::NotApproved && decision.can_be_approved)
            .then(|| self.accepting(&server, &decision));
        output::Ruled {
            subject: server.subject,
            named_in: server.named_in,
            decision,
            accept,
        }
    }

    fn accepting(&self, server: &Finished<()>, decision: &Decision) -> String {
        let mut words = vec!["mcp-vet".to_owned(), "approve".to_owned()];
        // A target that was typed may hold a key, so it is not repeated.
        words.push(
            server
                .named_in
                .as_ref()
                .map_or("TARGET".to_owned(), |file| file.display().to_string()),
        );
        words.extend(["--only".to_owned(), decision.name.clone()]);
        if self.lock != Path::new(USUAL_NAME) {
            words.extend(["--lock".to_owned(), self.lock.display().to_string()]);
        }
        words.extend(decision.any_version.then(|| "--any-version".to_owned()));
        for check in &decision.needs_waiver {
            words.extend(["--waive".to_owned(), check.key().to_owned()]);
        }
        if !decision.needs_waiver.is_empty() {
            words.extend(["--reason", "TEXT", "--until", "DATE"].map(str::to_owned));
        }
        shell_words::join(words)
    }
}
