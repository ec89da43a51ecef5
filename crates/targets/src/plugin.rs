//! The files of a plugin and of a marketplace, in each client's layout.

use mcp_vet_engine::{Plugin, Subject};
use serde_json::{Value, json};

use crate::{config, repository_url, shown};

/// A marketplace's file. Where a repository has several, the first stands for them.
pub const MARKETPLACES: [&str; 4] = [
    ".claude-plugin/marketplace.json",
    ".agents/plugins/marketplace.json",
    ".github/plugin/marketplace.json",
    ".cursor-plugin/marketplace.json",
];
/// The manifest of a Gemini extension.
pub const EXTENSION: &str = "gemini-extension.json";
/// A plugin's manifests.
pub const MANIFESTS: [&str; 5] = [
    ".claude-plugin/plugin.json",
    ".codex-plugin/plugin.json",
    ".cursor-plugin/plugin.json",
    "plugin.json",
    EXTENSION,
];
/// These hold a plugin's servers without being named in a manifest.
pub const SERVER_FILES: [&str; 2] = [".mcp.json", "mcp.json"];

/// A key of a manifest may be the thing itself, the path of a file with it, or a list of those.
pub fn inline_and_files(value: &Value) -> (Vec<&Value>, Vec<String>) {
    let items = value
        .as_array()
        .map_or(std::slice::from_ref(value), Vec::as_slice);
    let paths = items.iter().filter_map(Value::as_str);
    (
        items.iter().filter(|item| item.is_object()).collect(),
        paths.filter_map(repository_url::subfolder).collect(),
    )
}

/// The servers of a file, or of a manifest's key, with or without `mcpServers` around them.
pub fn servers(document: &Value) -> Vec<Subject> {
    let entries = document.get("mcpServers").unwrap_or(document);
    config::servers(&json!({ "mcpServers": entries }))
}

/// The plugins of a marketplace, each with its name.
pub fn listed(marketplace: &Value) -> impl Iterator<Item = (String, &Value)> {
    let entries = marketplace["plugins"].as_array().into_iter().flatten();
    entries.filter_map(|entry| Some((shown::name(entry["name"].as_str()?), entry)))
}

/// Where a listed plugin is, at the commit that is pinned. `market` is the marketplace's own
/// repository. None for a source that is no repository.
pub fn source(entry: &Value, marketplace: &Value, market: &Subject) -> Option<Subject> {
    let source = &entry["source"];
    let path = source.as_str().or(source["path"].as_str());
    let folder = |above: Option<&str>| {
        let parts = Vec::from_iter(
            above
                .into_iter()
                .chain(path)
                .filter_map(repository_url::subfolder),
        );
        (!parts.is_empty()).then(|| parts.join("/"))
    };
    let (repository, subfolder, revision) = match source["source"].as_str() {
        None | Some("local") => {
            let is_from_root = path?.starts_with('.');
            let root = marketplace["metadata"]["pluginRoot"]
                .as_str()
                .filter(|_| !is_from_root);
            (
                market.repository.clone()?,
                folder(root),
                market.revision.as_deref(),
            )
        }
        Some("github" | "url" | "git-subdir") => {
            let address = source["repo"].as_str().or(source["url"].as_str())?;
            let revision = source["sha"].as_str().or(source["ref"].as_str());
            (repository_url::parse(address)?.0, folder(None), revision)
        }
        Some(_) => return None,
    };
    revision
        .is_none_or(repository_url::is_revision)
        .then(|| Subject {
            repository: Some(repository),
            subfolder,
            revision: revision.map(str::to_owned),
            plugin: Some(Plugin::Folder),
            ..Subject::default()
        })
}
