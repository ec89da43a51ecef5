//! `package-lock.json`, whose keys are the folders that npm installs into.

use mcp_vet_engine::Ecosystem;
use serde_json::Value;

use super::graph::{Entry, reachable};
use super::project::{folder_of, joined};
use super::{Installed, Project, members, node};

const MODULES: &str = "node_modules/";

pub(super) fn lock(text: &str, project: &Project<'_>) -> Option<Installed> {
    let lock = mcp_vet_targets::parse_json(text).ok()?;
    let Some(packages) = lock["packages"].as_object() else {
        let mut installed = Installed::default();
        add_nested(&lock, &mut installed);
        return (lock["lockfileVersion"] == 1).then_some(installed);
    };
    // As Node does: in the package's own folder, then in each one above.
    let find = |from: &str, name: &str| {
        let upwards = std::iter::successors(Some(from), |folder| {
            (!folder.is_empty()).then(|| folder_of(folder))
        });
        let mut paths = upwards.map(|folder| joined(folder, &format!("{MODULES}{name}")));
        paths.find(|path| packages.contains_key(path))
    };
    let entry = |path: &String| {
        let entry = packages.get(path)?;
        if entry["link"] == true {
            return Some(Entry::own([entry["resolved"].as_str().map(str::to_owned)]));
        }
        // npm records the peers that it installs, and marks those that only tests bring.
        let peers = members(&entry["peerDependencies"])
            .filter(|(name, _)| entry["peerDependenciesMeta"][name]["optional"] != true)
            .filter_map(|(name, _)| find(path, name))
            .filter(|peer| packages[peer]["dev"] != true);
        let needs = node::needs(entry, |name, _| find(path, name));
        let needs = Entry::own(needs.into_iter().chain(peers.map(Some)));
        Some(match path.rsplit_once(MODULES) {
            // The entry of an alias has the true name.
            Some((_, name)) => needs.of(
                entry["name"].as_str().unwrap_or(name),
                entry["version"].as_str(),
            ),
            None => needs,
        })
    };
    let folders = packages.keys().map(String::as_str);
    let workspaces: Vec<_> = folders.filter(|path| !path.contains(MODULES)).collect();
    let mut roots = node::roots(project, &workspaces)?;
    roots.retain(|root| packages[*root]["extraneous"] != true);
    Some(reachable(
        Ecosystem::Npm,
        roots.into_iter().map(str::to_owned),
        entry,
    ))
}

/// The first format is a tree, with a mark on what only tests need.
fn add_nested(holder: &Value, installed: &mut Installed) {
    for (name, entry) in members(&holder["dependencies"]).filter(|(_, it)| it["dev"] != true) {
        let version = entry["version"].as_str().unwrap_or_default();
        let aliased = version.strip_prefix("npm:").and_then(node::split_name);
        let (name, version) = aliased.unwrap_or((name, version));
        if !version.starts_with("file:") {
            installed.add(Ecosystem::Npm, name, Some(version));
        }
        add_nested(entry, installed);
    }
}
