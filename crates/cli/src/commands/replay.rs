use std::path::PathBuf;

use anyhow::{Context, Result};
use mcp_vet_engine::replay;
use mcp_vet_engine::report::ReportFile;

use crate::{Exit, files, output};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A report saved by `check --save`, or exported from the page
    file: PathBuf,
    #[command(flatten)]
    pub(crate) output: output::Options,
}

pub(crate) fn run(Arguments { file, output }: &Arguments) -> Result<Exit> {
    let judged = ReportFile::parse(&files::read_text(file)?).and_then(replay);
    let mut judged = judged.with_context(|| file.display().to_string())?;
    judged
        .reports
        .iter_mut()
        .for_each(|report| report.facts = None);
    output::reports(
        &judged,
        &vec![Some(file.clone()); judged.reports.len() + judged.unchecked.len()],
        output,
    )
}
