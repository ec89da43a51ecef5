//! `package.json` and `pyproject.toml`.

use mcp_vet_engine::{PackageRef, Registry, RepositoryRef};
use serde_json::Value;

use crate::repository_url;

const SDKS: [&str; 7] = [
    "@modelcontextprotocol/sdk",
    "@modelcontextprotocol/server",
    "fastmcp",
    "mcp-framework",
    "mcp",
    "fastapi-mcp",
    "xmcp",
];

/// What a manifest in a repository says.
#[derive(Clone, Default)]
pub(crate) struct Manifest {
    /// The package that it publishes, unless it is private.
    pub(crate) package: Option<PackageRef>,
    pub(crate) license: Option<String>,
    pub(crate) uses_mcp: bool,
}

pub(crate) fn package_json(text: &str) -> Option<Manifest> {
    let manifest = crate::target::parse_json(text).ok()?;
    let is_private = manifest["private"] == true || manifest["private"] == "true";
    let name = manifest["name"].as_str().filter(|_| !is_private);
    let kinds = ["dependencies", "devDependencies", "peerDependencies"];
    Some(Manifest {
        package: name.and_then(|name| PackageRef::new(Registry::Npm, name, None)),
        license: npm_license(&manifest),
        uses_mcp: manifest["mcpName"].is_string()
            || kinds
                .iter()
                .any(|kind| SDKS.iter().any(|sdk| !manifest[kind][sdk].is_null())),
    })
}

pub(crate) fn pyproject(text: &str) -> Option<Manifest> {
    let manifest: Value = toml::from_str(text).ok()?;
    let project = if manifest["project"]["name"].is_string() {
        &manifest["project"]
    } else {
        &manifest["tool"]["poetry"]
    };
    let lines = |key: &str| {
        project[key]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(Value::as_str)
            .collect::<Vec<_>>()
    };
    let is_private = lines("classifiers")
        .iter()
        .any(|line| line.starts_with("Private ::"));
    let mut required = lines("dependencies")
        .into_iter()
        .filter_map(crate::sources::pypi::requirement);
    Some(Manifest {
        package: project["name"]
            .as_str()
            .filter(|_| !is_private)
            .and_then(|name| PackageRef::new(Registry::Pypi, name, None)),
        license: project["license"]
            .as_str()
            .or(project["license"]["text"].as_str())
            .map(str::to_owned),
        uses_mcp: required.any(|package| SDKS.contains(&package.name()))
            || SDKS
                .iter()
                .any(|sdk| !project["dependencies"][sdk].is_null()),
    })
}

pub(crate) fn npm_license(manifest: &Value) -> Option<String> {
    let one = |license: &Value| {
        license
            .as_str()
            .or(license["type"].as_str())
            .map(str::to_owned)
    };
    let several: Vec<_> = manifest["licenses"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(one)
        .collect();
    one(&manifest["license"]).or_else(|| (!several.is_empty()).then(|| several.join(" OR ")))
}

/// Reads the `repository` field in any of its forms, with the package's folder.
pub(crate) fn npm_repository(field: &Value) -> Option<(RepositoryRef, Option<String>)> {
    let field = field.get(0).unwrap_or(field);
    let (repository, linked) = repository_url::parse(field.as_str().or(field["url"].as_str())?)?;
    Some((
        repository,
        field["directory"]
            .as_str()
            .and_then(repository_url::subfolder)
            .or(linked),
    ))
}
