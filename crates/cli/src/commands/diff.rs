use std::path::Path;

use anyhow::{Result, bail};
use mcp_vet_collect::Settings;
use mcp_vet_collect::{Collector, Input};
use mcp_vet_engine::facts::Facts;
use mcp_vet_engine::history::differences;
use mcp_vet_engine::report::Report;

use crate::checker::Checker;
use crate::targets::{self, Targets};
use crate::{Exit, output, setup};

#[derive(clap::Args)]
#[command(after_help = "Example: mcp-vet diff npm:@scope/name@1.2.0 npm:@scope/name@1.3.0")]
pub(crate) struct Arguments {
    /// A target at one version, or a saved report
    old: String,
    /// The same at another
    new: String,
    #[command(flatten)]
    pub(crate) output: output::Options,
}

pub(crate) async fn run(arguments: &Arguments, settings: Settings) -> Result<Exit> {
    let collector = setup::collector(settings);
    let (old, new) = tokio::try_join!(
        report(&arguments.old, &collector),
        report(&arguments.new, &collector)
    )?;
    output::differences(&old, &new, &differences(&old, &new), &arguments.output)
}

async fn report(target: &str, collector: &Collector) -> Result<Report> {
    let saved = Path::new(target)
        .is_file()
        .then(|| targets::understand(target));
    let reports = match saved {
        Some(Ok(Input::Saved(file))) => file.without_facts().reports,
        _ => {
            let jobs = Targets::only(target).jobs(collector).await?;
            let checker = Checker {
                collector,
                strict: false,
                keep: &|_: &Facts, report| report,
            };
            checker
                .run(jobs)
                .await?
                .into_iter()
                .filter_map(|server| server.result)
                .collect()
        }
    };
    match <[Report; 1]>::try_from(reports) {
        Ok([only]) => Ok(only),
        Err(reports) => bail!(
            "each side must be one server that can be checked, but one has {}",
            reports.len()
        ),
    }
}
