use std::path::PathBuf;

use anyhow::{Context, Result};
use mcp_vet_engine::report::{ReportFile, SavedFile};
use mcp_vet_engine::{Message, replay, say};

use crate::{Exit, files, output};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A report saved by `check --save`, or exported from the page
    file: PathBuf,
    #[command(flatten)]
    pub(crate) output: output::Options,
}

pub(crate) fn run(Arguments { file, output }: &Arguments) -> Result<Exit> {
    let judged =
        judge_again(&files::read_text(file)?).with_context(|| file.display().to_string())?;
    let origins = vec![Some(file.clone()); judged.reports.len() + judged.unchecked.len()];
    output::reports(&judged, &origins, output)
}

fn judge_again(text: &str) -> Result<ReportFile, Message> {
    let saved = SavedFile::parse(text)?;
    if saved.reports.iter().any(|saved| saved.facts.is_none()) {
        return Err(say::file_without_facts());
    }
    let reports = saved.reports.into_iter().map(|saved| replay(saved).report);
    Ok(ReportFile::new(reports.collect(), saved.unchecked))
}
