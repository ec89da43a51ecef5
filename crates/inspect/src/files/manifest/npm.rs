//! `package.json`.

use mcp_vet_engine::facts::{ArchiveProblem, Identity};
use mcp_vet_engine::manifests::PackageJson;
use serde_json::Value;

use super::{Dependency, Manifest, install};
use crate::files::Files;

pub(super) const PATH: &str = "package.json";

pub(super) fn read(files: &Files) -> Result<Option<Manifest>, ArchiveProblem> {
    Ok(files.source(PATH)?.and_then(parse))
}

pub(super) fn parse(text: &str) -> Option<Manifest> {
    let json: Value = serde_json::from_str(text).ok()?;
    let package = PackageJson(&json);
    let dependencies = package.dependencies().map(|(name, versions)| Dependency {
        name: name.to_owned(),
        versions: versions.to_owned(),
    });
    Some(Manifest {
        path: PATH.to_owned(),
        identity: identity("npm", package),
        dependencies: dependencies.collect(),
        entry_points: package
            .entry_points()
            .map(|path| format!("./{path}"))
            .collect(),
        scripts: package
            .scripts()
            .map(|(name, line)| (name.to_owned(), line.to_owned()))
            .collect(),
        install_code: install::in_package_json(package, text),
        ..Manifest::default()
    })
}

/// A bundle's manifest spells these fields as npm does.
pub(super) fn identity(ecosystem: &str, package: PackageJson) -> Option<Identity> {
    let version = package.version().unwrap_or_default();
    Some(Identity {
        repository: package.repository().map(|(address, _)| address.to_owned()),
        license: package.license(),
        ..Identity::new(ecosystem, package.name()?, version)
    })
}
