//! `pnpm-lock.yaml`, in formats 5, 6 and 9.

use mcp_vet_engine::Ecosystem;
use serde_json::Value;

use super::graph::{Entry, reachable};
use super::project::joined;
use super::{Installed, Project, members, node};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    /// A workspace's folder.
    Importer(String),
    Package(String),
}

pub(super) fn lock(text: &str, project: &Project<'_>) -> Option<Installed> {
    // A document about pnpm itself may come first.
    let lock = mcp_vet_targets::parse_yaml(text).ok()?.pop()?;
    // Almost any text is YAML.
    let format = lock.get("lockfileVersion")?.to_string();
    let has_slashes = format.trim_start_matches('"').starts_with('5');
    let graph = lock.get("snapshots").unwrap_or(&lock["packages"]);
    let importer = |folder: &str| match lock.get("importers") {
        Some(all) => all.get(if folder.is_empty() { "." } else { folder }),
        None => folder.is_empty().then_some(&lock),
    };
    let find = |from: &str, name: &str, wanted: &Value| {
        let version = wanted.as_str().or(wanted["version"].as_str())?;
        if let Some(folder) = version.strip_prefix("link:") {
            return Some(Key::Importer(joined(from, folder)));
        }
        // An alias has the whole key in the place of the version.
        let forms = [
            format!("{name}@{version}"),
            format!("/{name}@{version}"),
            format!("/{name}/{version}"),
            version.to_owned(),
        ];
        forms
            .into_iter()
            .find(|key| graph.get(key).is_some())
            .map(Key::Package)
    };
    let needs =
        |from: &str, entry| Entry::own(node::needs(entry, |name, wanted| find(from, name, wanted)));
    let entry = |key: &Key| match key {
        Key::Importer(folder) => Some(needs(folder, importer(folder)?)),
        Key::Package(key) => {
            // Peers and patches follow the version.
            let bare = key.split('(').next()?;
            let details = lock["packages"].get(key).unwrap_or(&lock["packages"][bare]);
            let needs = needs("", &graph[key]);
            if details["resolution"]["type"] == "directory" {
                return Some(needs);
            }
            let written = match has_slashes {
                true => bare.trim_start_matches('/').rsplit_once('/'),
                false => node::split_name(bare.trim_start_matches('/')),
            };
            let name = details["name"].as_str().or(written.map(|(name, _)| name))?;
            let version = written.and_then(|(_, version)| version.split('_').next());
            Some(needs.of(name, details["version"].as_str().or(version)))
        }
    };
    let importers = members(&lock["importers"]).map(|(folder, _)| &**folder);
    let folders: Vec<_> = [""]
        .into_iter()
        .chain(importers.filter(|it| *it != "."))
        .collect();
    let mut roots = node::roots(project, &folders)?;
    roots.retain(|root| importer(root).is_some());
    let keys = roots.iter().map(|root| Key::Importer((*root).to_owned()));
    (!roots.is_empty()).then(|| reachable(Ecosystem::Npm, keys, entry))
}
