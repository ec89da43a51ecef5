use std::path::PathBuf;

use anyhow::{Result, anyhow};
use mcp_vet_collect::{Inspector, Material};
use mcp_vet_engine::facts::{Outage, Source, Stray, Tool};
use serde_json::{Value, json};

use crate::inspector::Readers;
use crate::{Exit, files, output};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// An npm tarball, a wheel, an sdist or a bundle
    archive: PathBuf,
}

pub(crate) async fn run(Arguments { archive }: &Arguments) -> Result<Exit> {
    let material = Material::Archive {
        ecosystem: None,
        bytes: files::read(archive)?,
        digest: None,
    };
    let reading = Readers::new(None).read(material).await;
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
    let found = json!({
        "tools": tools,
        "instructions": reading.instructions,
        "delegates": reading.delegates,
        "coverage": reading.coverage,
        "unread": reading.unread,
        "stray": Vec::from_iter(reading.stray.iter().flat_map(findings_in)),
        "capabilities": reading.capabilities,
        "secrets": reading.secrets,
        "install_code": reading.install_code,
        "flows": reading.flows,
    });
    output::print(&output::json(&found)?).map(|()| Exit::Success)
}

fn findings_in(
    Stray {
        text,
        form,
        location,
    }: &Stray,
) -> impl Iterator<Item = Value> {
    form.scan(text).into_iter().map(move |finding| {
        let mut listed =
            json!({ "rule": finding.rule, "text": text[finding.span], "location": location });
        if let Some(decoded) = finding.decoded {
            listed["decoded"] = decoded.into();
        }
        listed
    })
}
