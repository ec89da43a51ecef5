use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use mcp_vet_collect::Checked;
use mcp_vet_collect::{Settings, demo};
use mcp_vet_engine::clashes;
use mcp_vet_engine::report::{ReportFile, SavedReport};

use crate::checker::{Checker, Finished};
use crate::inspector::Readers;
use crate::targets::Targets;
use crate::{Exit, files, output, setup};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  mcp-vet check --installed
  mcp-vet check https://github.com/owner/name
  mcp-vet check npm:@scope/name pypi:name --strict
  mcp-vet check .mcp.json --format sarif
  mcp-vet check --demo poisoned")]
pub(crate) struct Arguments {
    #[command(flatten)]
    targets: Targets,
    /// Also reject a server for the warnings that leave in doubt what was checked
    #[arg(long)]
    strict: bool,
    /// Check invented servers, without any network: all of them, or those that TARGET names
    #[arg(long)]
    demo: bool,
    /// Also write the reports with their facts, for `mcp-vet replay`
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) output: output::Options,
}

pub(crate) async fn run(mut arguments: Arguments, settings: Settings) -> Result<Exit> {
    let (collector, jobs) = if arguments.demo {
        arguments.targets.targets = demo_targets(&arguments.targets.targets);
        let collector = demo::collector(Readers::new(None))?;
        let jobs = arguments.targets.jobs(&collector).await?;
        (collector, jobs)
    } else {
        setup::collector_and_jobs(settings, &arguments.targets).await?
    };
    let keep = |Checked { facts, report }| SavedReport {
        report,
        facts: arguments.save.as_ref().map(|_| facts),
    };
    let mut checked = Checker {
        collector: &collector,
        strict: arguments.strict,
        keep: &keep,
    }
    .run(jobs)
    .await?;
    warn_within_each_configuration(&mut checked);

    checked.sort_by_key(|server| server.result.is_none());
    let origins: Vec<_> = checked
        .iter()
        .map(|server| server.named_in.clone())
        .collect();
    let (mut reports, mut unchecked) = (Vec::new(), Vec::new());
    for server in checked {
        match server.result {
            Some(report) => reports.push(report),
            None => unchecked.push(server.subject),
        }
    }
    let file = ReportFile::new(reports, unchecked);
    let saved = arguments
        .save
        .as_ref()
        .map(|path| files::write_atomically(path, output::json(&file)?.as_bytes()));
    let exit = output::reports(&file.without_facts(), &origins, &arguments.output)?;
    saved.transpose()?;
    Ok(exit)
}

/// Tools only clash between the entries of one client.
fn warn_within_each_configuration(checked: &mut [Finished<SavedReport>]) {
    let mut by_file = BTreeMap::<_, Vec<_>>::new();
    for Finished {
        named_in, result, ..
    } in checked
        .iter_mut()
        .filter(|server| server.subject.setup.is_some())
    {
        by_file
            .entry(&*named_in)
            .or_default()
            .extend(result.as_mut().map(|saved| &mut saved.report));
    }
    for reports in by_file.into_values() {
        let found = clashes(&Vec::from_iter(reports.iter().map(|report| &**report)));
        for (report, warning) in reports.into_iter().zip(found) {
            report.warnings.extend(warning);
        }
    }
}

fn demo_targets(asked: &[String]) -> Vec<String> {
    if asked.is_empty() {
        let single = demo::SERVERS.iter().filter(|server| server.id != "config");
        return single.map(|server| server.target.to_owned()).collect();
    }
    let target = |id: &String| {
        demo::SERVERS
            .iter()
            .find(|server| server.id == id)
            .map_or(id.clone(), |server| server.target.to_owned())
    };
    asked.iter().map(target).collect()
}
