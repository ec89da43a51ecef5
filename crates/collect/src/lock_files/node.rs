//! What the lock files of npm, pnpm, Bun and Yarn have in common.

use mcp_vet_engine::manifests::PackageJson;
use mcp_vet_engine::{Ecosystem, is_beside_the_server};
use serde_json::Value;

use super::project::{Project, folder_of, joined};
use super::{Installed, members};
use crate::kinds::Wanted;

pub(super) const MANIFEST: &str = "package.json";

/// Without a lock file, the newest versions in range are installed.
pub(super) fn project(text: &str, project: &Project<'_>) -> Option<Installed> {
    let manifest = mcp_vet_targets::parse_json(text).ok()?;
    let wanted = |(name, range)| Wanted::parse(Ecosystem::Npm, &format!("{name}@{range}"));
    let is_nearest = project.nearest(project.member, MANIFEST)? == MANIFEST;
    is_nearest.then(|| Installed {
        requirements: PackageJson(&manifest).dependencies().map(wanted).collect(),
        is_unsound: ["workspaces", "overrides", "resolutions"]
            .iter()
            .any(|key| !manifest[key].is_null()),
        ..Installed::default()
    })
}

/// The edges of a manifest, or of an entry that is shaped like one. `find` is given a name and what
/// is wanted. An optional dependency is left out where the lock file lacks it.
pub(super) fn needs<Key>(
    entry: &Value,
    find: impl Fn(&str, &Value) -> Option<Key>,
) -> Vec<Option<Key>> {
    let optional = &entry["optionalDependencies"];
    let all = members(&entry["dependencies"]).chain(members(optional));
    let edge = |(name, wanted): (&String, &Value)| match find(name, wanted) {
        None if optional.get(name).is_some() => None,
        key => Some(key),
    };
    all.filter_map(edge).collect()
}

/// Splits `name@rest`, where the name may start with a scope.
pub(super) fn split_name(text: &str) -> Option<(&str, &str)> {
    let at = text.get(1..)?.find('@')? + 1;
    Some((&text[..at], &text[at + 1..]))
}

/// The workspaces that are installed for the server: its own, or for the root, all that ship.
/// None if the server is a project that this lock file does not know.
pub(super) fn roots<'w>(project: &Project<'_>, workspaces: &[&'w str]) -> Option<Vec<&'w str>> {
    let is_own =
        |folder: &&str| workspaces.contains(folder) || project.has(&joined(folder, MANIFEST));
    let upwards = std::iter::successors(Some(project.member), |folder| {
        (!folder.is_empty()).then(|| folder_of(folder))
    });
    let own = upwards.into_iter().find(is_own)?;
    let is_installed = |folder: &&str| {
        *folder == own || own.is_empty() && !is_beside_the_server(&joined(folder, MANIFEST))
    };
    let installed = workspaces.iter().copied().filter(is_installed);
    workspaces.contains(&own).then(|| installed.collect())
}
