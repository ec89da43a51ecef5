//! `package.json`.

use mcp_vet_engine::facts::{ArchiveProblem, Identity};
use serde_json::Value;

use super::{Dependency, Manifest};
use crate::files::Files;

const PATH: &str = "package.json";

pub(super) fn read(files: &Files) -> Result<Option<Manifest>, ArchiveProblem> {
    Ok(files.source(PATH)?.and_then(parse))
}

pub(super) fn parse(text: &str) -> Option<Manifest> {
    let json: Value = serde_json::from_str(text).ok()?;
    let groups = ["dependencies", "optionalDependencies"].map(|group| json[group].as_object());
    let dependencies = groups.into_iter().flatten().flatten();
    let dependencies = dependencies.map(|(name, versions)| Dependency {
        name: name.clone(),
        versions: versions.as_str().unwrap_or_default().to_owned(),
    });

    let commands = json["bin"].as_object().into_iter().flatten();
    let entry_points = commands
        .map(|(_, path)| path)
        .chain([&json["bin"], &json["main"], &json["module"]])
        .filter_map(Value::as_str);
    Some(Manifest {
        path: PATH.to_owned(),
        identity: identity("npm", &json),
        dependencies: dependencies.collect(),
        entry_points: entry_points.map(|path| format!("./{path}")).collect(),
        ..Manifest::default()
    })
}

/// A bundle's manifest spells these fields as npm does.
pub(super) fn identity(ecosystem: &str, json: &Value) -> Option<Identity> {
    let version = json["version"].as_str().unwrap_or_default();
    let mut identity = Identity::new(ecosystem, json["name"].as_str()?, version);
    let repository = &json["repository"];
    let repository = repository["url"].as_str().or(repository.as_str());
    identity.repository = repository.map(str::to_owned);
    identity.license = json["license"].as_str().map(str::to_owned);
    Some(identity)
}
