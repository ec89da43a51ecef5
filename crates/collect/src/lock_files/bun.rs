//! `bun.lock`, whose keys are the names on the way to a package, joined by slashes.

use mcp_vet_engine::Ecosystem;

use super::graph::{Entry, reachable};
use super::project::{folder_of, joined};
use super::{Installed, Project, items, members, node};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    Workspace(String),
    Package(String),
}

pub(super) fn lock(text: &str, project: &Project<'_>) -> Option<Installed> {
    let lock = mcp_vet_targets::parse_json(text).ok()?;
    let (workspaces, packages) = (&lock["workspaces"], &lock["packages"]);
    let find = |from: &str, name: &str| {
        let upwards = std::iter::successors(Some(from), |path| {
            (!path.is_empty()).then(|| folder_of(path))
        });
        let is_scope = |path: &&str| {
            path.rsplit('/')
                .next()
                .is_some_and(|end| end.starts_with('@'))
        };
        let mut keys = upwards
            .filter(|path| !is_scope(path))
            .map(|path| joined(path, name));
        keys.find(|key| packages.get(key).is_some())
            .map(Key::Package)
    };
    let needs = |from: &str, details: &serde_json::Value| {
        let is_optional = |name: &str| items(&details["optionalPeers"]).any(|it| it == name);
        let peers = members(&details["peerDependencies"]).filter(|(name, _)| !is_optional(name));
        let peers = peers.filter_map(|(name, _)| find(from, name)).map(Some);
        Entry::own(
            node::needs(details, |name, _| find(from, name))
                .into_iter()
                .chain(peers),
        )
    };
    let entry = |key: &Key| match key {
        Key::Workspace(folder) => {
            let workspace = workspaces.get(folder)?;
            let name = workspace["name"].as_str().filter(|_| !folder.is_empty());
            Some(needs(name.unwrap_or_default(), workspace))
        }
        Key::Package(path) => {
            let (name, version) = node::split_name(packages[path][0].as_str()?)?;
            if let Some(folder) = version.strip_prefix("workspace:") {
                return Some(Entry::own([Some(Key::Workspace(folder.to_owned()))]));
            }
            let needs = needs(path, items(&packages[path]).find(|item| item.is_object())?);
            let is_local = version.starts_with("file:") || version.starts_with("link:");
            Some(if is_local {
                needs
            } else {
                needs.of(name, Some(version))
            })
        }
    };
    let folders: Vec<_> = members(workspaces).map(|(folder, _)| &**folder).collect();
    let roots = node::roots(project, &folders)?.into_iter();
    Some(reachable(
        Ecosystem::Npm,
        roots.map(|root| Key::Workspace(root.to_owned())),
        entry,
    ))
}
