use std::path::Path;

use anyhow::{Result, bail};
use mcp_vet_collect::{Collector, Input, Settings, Side};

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
    let old = side(&arguments.old, &collector).await?;
    let new = side(&arguments.new, &collector).await?;
    let ([old, new], diff) = collector.compare(old, new).await?;
    output::differences(&old, &new, &diff, &arguments.output)
}

async fn side(target: &str, collector: &Collector) -> Result<Side> {
    let file = Path::new(target)
        .is_file()
        .then(|| targets::understand(target));
    let mut sides = match file {
        Some(Ok(Input::Saved(file))) => {
            Vec::from_iter(file.reports.into_iter().map(Box::new).map(Side::Saved))
        }
        _ => {
            let jobs = Targets::only(target).jobs(collector).await?;
            let checks = jobs
                .into_iter()
                .map(|job| job.check)
                .filter(|check| check.can_run());
            checks.map(Box::new).map(Side::Check).collect()
        }
    };
    match sides.len() {
        1 => Ok(sides.remove(0)),
        count => bail!("each side must be one server that can be checked, but one has {count}"),
    }
}
