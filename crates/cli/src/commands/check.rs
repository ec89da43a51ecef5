use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use futures_util::{StreamExt, stream};
use indicatif::ProgressBar;
use mcp_vet_collect::internal::{Collected, Collector, Input};
use mcp_vet_collect::{Additions, Settings, decode, demo, is_archive, tools_in};
use mcp_vet_engine::internal::facts::{ArchiveReading, Facts, Outage, Outcome, Source, Tool};
use mcp_vet_engine::internal::report::{Report, ReportFile};
use mcp_vet_engine::internal::{Subject, judge, preview};
use mcp_vet_engine::rules::CheckId;
use mcp_vet_engine::say;

use crate::inspector::{Readers, read_own_archive};
use crate::{Exit, files, output, setup};

const SERVERS_AT_ONCE: usize = 6;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  mcp-vet check https://github.com/owner/name
  mcp-vet check npm:@scope/name pypi:name --strict
  mcp-vet check .mcp.json --format sarif
  mcp-vet check --demo poisoned")]
pub(crate) struct Arguments {
    /// A URL, owner/name, npm:NAME, pypi:NAME, an MCP Registry name, a launch command, a file with
    /// any of these or with a client configuration, or - for standard input
    #[arg(value_name = "TARGET")]
    targets: Vec<String>,
    /// The server's repository
    #[arg(long, value_name = "R")]
    repo: Option<String>,
    /// A package of the server, as npm:NAME or pypi:NAME
    #[arg(long, value_name = "P")]
    package: Vec<String>,
    /// An endpoint of the server
    #[arg(long, value_name = "U")]
    endpoint: Vec<String>,
    /// The server's tools/list reply, or its package archive
    #[arg(long, value_name = "FILE")]
    tools: Option<PathBuf>,
    /// Also reject an unconfirmed repository, bad provenance and unseen tools
    #[arg(long)]
    strict: bool,
    /// Check invented servers, without any network: all of them, or those that TARGET names
    #[arg(long)]
    demo: bool,
    /// Also write the reports with their facts, for `mcp-vet replay`
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    #[command(flatten)]
    output: output::Options,
}

/// A server to check, and the file that named it.
struct Job {
    subject: Subject,
    named_in: Option<PathBuf>,
}

pub(crate) async fn run(arguments: Arguments, settings: Settings) -> Result<Exit> {
    let (jobs, supplied) = read_targets(&arguments).await?;
    let collector = if arguments.demo {
        demo::invented_collector(Readers::new(None))?
    } else {
        setup::collector(settings)
    };
    let is_checkable = |job: &Job| job.subject.is_checkable() || supplied.is_some();
    let (jobs, unchecked): (Vec<_>, Vec<_>) = jobs.into_iter().partition(is_checkable);

    let progress = ProgressBar::new_spinner();
    progress.enable_steady_tick(Duration::from_millis(100));
    let checker = Checker {
        collector,
        supplied,
        progress,
        strict: arguments.strict,
        keep_facts: arguments.save.is_some(),
    };
    let results: Vec<_> = stream::iter(&jobs)
        .map(|job| checker.check(&job.subject))
        .buffered(SERVERS_AT_ONCE)
        .collect()
        .await;
    checker.progress.finish_and_clear();

    let (mut reports, mut origins) = (Vec::new(), Vec::new());
    for (job, found) in jobs.iter().zip(results) {
        reports.extend(found?);
        origins.resize(reports.len(), job.named_in.clone());
    }
    origins.extend(unchecked.iter().map(|job| job.named_in.clone()));
    let mut file = ReportFile::new(
        reports,
        unchecked.into_iter().map(|job| job.subject).collect(),
    );
    let saved = arguments
        .save
        .as_ref()
        .map(|path| files::write_atomically(path, output::json(&file)?.as_bytes()));
    file.reports
        .iter_mut()
        .for_each(|report| report.facts = None);
    let exit = output::reports(&file, &origins, &arguments.output)?;
    saved.transpose()?;
    Ok(exit)
}

async fn read_targets(
    arguments: &Arguments,
) -> Result<(Vec<Job>, Option<Outcome<ArchiveReading>>)> {
    let mut supplied = match &arguments.tools {
        Some(path) => Some(read_supplied(path).await?),
        None => None,
    };
    let mut jobs = Vec::new();
    for target in &demo_or_own_targets(arguments) {
        let named_in = (files::names_file(target) && target != "-").then(|| PathBuf::from(target));
        let subjects = match named_in.as_deref().filter(|path| path.is_file()) {
            Some(path) if is_archive(&files::read(path)?) => {
                supplied = Some(read_supplied(path).await?);
                continue;
            }
            _ => match files::read_target(target)? {
                Input::Subjects(subjects) => subjects,
                Input::Tools(tools) => {
                    supplied = Some(listed(tools));
                    continue;
                }
                Input::Saved(_) => bail!("this is a saved report; open it with `mcp-vet replay`"),
            },
        };
        jobs.extend(subjects.into_iter().map(|subject| Job {
            subject,
            named_in: named_in.clone(),
        }));
    }

    let additions = Additions {
        repository: arguments.repo.clone(),
        packages: arguments.package.clone(),
        endpoints: arguments.endpoint.clone(),
    };
    let has_extras = !additions.is_empty() || supplied.is_some();
    match jobs.len() {
        0 if has_extras => jobs.push(Job {
            subject: Subject::default(),
            named_in: None,
        }),
        0 => bail!("no target was given. Try: mcp-vet check https://github.com/owner/name"),
        2.. if has_extras => return Err(say::input_one_server(jobs.len()).into()),
        _ => {}
    }
    additions.add_to(&mut jobs[0].subject)?;
    Ok((jobs, supplied))
}

fn demo_or_own_targets(arguments: &Arguments) -> Vec<String> {
    if arguments.demo && arguments.targets.is_empty() {
        return demo::SERVERS
            .iter()
            .filter(|server| server.id != "config")
            .map(|server| server.target.to_owned())
            .collect();
    }
    let demo_target = |id: &String| {
        demo::SERVERS
            .iter()
            .find(|server| arguments.demo && server.id == id)
            .map(|server| server.target)
    };
    arguments
        .targets
        .iter()
        .map(|target| demo_target(target).unwrap_or(target).to_owned())
        .collect()
}

fn listed(tools: Vec<Tool>) -> Outcome<ArchiveReading> {
    Outcome::Found(ArchiveReading {
        tools,
        ..ArchiveReading::default()
    })
}

async fn read_supplied(path: &Path) -> Result<Outcome<ArchiveReading>> {
    let bytes = files::read(path)?;
    if is_archive(&bytes) {
        return Ok(read_own_archive(bytes)
            .await
            .map(Some)
            .map_err(|cause| Outage::new(Source::File, cause))
            .into());
    }
    decode(&bytes)
        .and_then(|text| tools_in(&text))
        .map(listed)
        .with_context(|| path.display().to_string())
}

struct Checker {
    collector: Collector,
    supplied: Option<Outcome<ArchiveReading>>,
    progress: ProgressBar,
    strict: bool,
    keep_facts: bool,
}

impl Checker {
    /// One report, or one for each server of a monorepo.
    async fn check(&self, subject: &Subject) -> Result<Vec<Report>> {
        let observe = |facts: &Facts| {
            if !self.progress.is_hidden() {
                let done = preview(facts, &CheckId::ALL).len();
                self.progress.set_message(format!(
                    "{}: {done} of {} checks",
                    facts.asked.title(),
                    CheckId::ALL.len()
                ));
            }
        };
        match self
            .collector
            .collect(subject, self.supplied.clone(), observe)
            .await
        {
            Collected::Server(facts) => {
                let saved = self
                    .keep_facts
                    .then(|| serde_json::to_value(&facts))
                    .transpose()?;
                Ok(vec![Report {
                    facts: saved,
                    ..judge(&facts, self.strict)
                }])
            }
            Collected::Several(_, servers) => {
                let each = stream::iter(&servers)
                    .map(|server| Box::pin(self.check(server)))
                    .buffered(SERVERS_AT_ONCE);
                let reports: Result<Vec<_>> = each.collect::<Vec<_>>().await.into_iter().collect();
                Ok(reports?.concat())
            }
            Collected::Ambiguous(question, choices) => {
                let packages = choices.iter().flat_map(|choice| &choice.packages);
                let commands: Vec<_> = packages
                    .map(|own| format!("  mcp-vet check {}:{}", own.ecosystem().key(), own.label()))
                    .collect();
                bail!("{question}\n{}", commands.join("\n"))
            }
        }
    }
}
