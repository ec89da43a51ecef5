use std::path::PathBuf;

use anyhow::{Result, anyhow};
use mcp_vet_engine::facts::{Outage, Source, Tool};
use serde_json::json;

use crate::inspector::read_own_archive;
use crate::{Exit, files, output};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// An npm tarball, a wheel or an sdist
    archive: PathBuf,
}

pub(crate) async fn run(Arguments { archive }: &Arguments) -> Result<Exit> {
    let reading = read_own_archive(files::read(archive)?).await;
    let reading = reading.map_err(|cause| {
        anyhow!(
            "{}: {}",
            archive.display(),
            Outage::new(Source::File, cause).reason()
        )
    })?;
    let listed = |Tool {
                      mut definition,
                      location,
                      ..
                  }: Tool| {
        definition.extend(location.into_iter().flat_map(|at| {
            [
                ("file".into(), at.file.into()),
                ("line".into(), at.line.into()),
            ]
        }));
        definition
    };
    let tools: Vec<_> = reading.tools.into_iter().map(listed).collect();
    let found = json!({ "tools": tools, "instructions": reading.instructions, "delegates": reading.delegates, "coverage": reading.coverage });
    output::print(&output::json(&found)?).map(|()| Exit::Success)
}
