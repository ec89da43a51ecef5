//! `Cargo.lock`. It does not tell test dependencies from others, so the manifests are read too.

use std::collections::HashMap;

use mcp_vet_engine::{Ecosystem, is_beside_the_server};
use serde_json::Value;

use super::graph::{Entry, reachable};
use super::project::joined;
use super::{Installed, Project, items, members};

const MANIFEST: &str = "Cargo.toml";

pub(super) fn lock(text: &str, project: &Project<'_>) -> Option<Installed> {
    let lock = mcp_vet_targets::parse_toml(text).ok()?;
    let packages = lock["package"].as_array()?;
    let manifest = |path: &str| mcp_vet_targets::parse_toml(project.text(path)?).ok();
    let own = project
        .nearest(project.member, MANIFEST)
        .and_then(|path| manifest(&path));
    let own = own.unwrap_or_default();
    let is_local = |index: &usize| packages[*index]["source"].is_null();
    let local: Vec<_> = (0..packages.len()).filter(is_local).collect();
    let siblings = project
        .folders_with(MANIFEST)
        .map(|folder| joined(folder, MANIFEST));
    let siblings = siblings.filter(|path| local.len() > 1 && !is_beside_the_server(path));
    let manifests: Vec<_> = siblings
        .filter_map(|path| manifest(&path))
        .chain([own.clone()])
        .collect();

    let mut by_name = HashMap::<_, Vec<_>>::new();
    for (index, package) in packages.iter().enumerate() {
        by_name
            .entry(package["name"].as_str()?)
            .or_default()
            .push(index);
    }
    // `name`, `name version` or `name version (source)`.
    let find = |need: &str| {
        let mut words = need.split(' ');
        let (named, version) = (by_name.get(words.next()?)?, words.next());
        let fits = |index: &usize| version.is_none_or(|it| packages[*index]["version"] == it);
        named.iter().copied().find(fits)
    };
    let entry = |index: &usize| {
        let (package, name) = (&packages[*index], packages[*index]["name"].as_str()?);
        let manifest = manifests
            .iter()
            .find(|it| is_local(index) && it["package"]["name"] == name);
        let needs = items(&package["dependencies"]).filter_map(Value::as_str);
        let needs = needs.filter(|need| !manifest.is_some_and(|it| is_only_for_tests(it, need)));
        let needs = Entry::own(needs.map(find));
        Some(if is_local(index) {
            needs
        } else {
            needs.of(name, package["version"].as_str())
        })
    };
    let own_name = own["package"]["name"].as_str();
    let is_root = |index: &usize| own_name.is_none_or(|name| packages[*index]["name"] == name);
    let roots: Vec<_> = local.iter().copied().filter(is_root).collect();
    (!roots.is_empty()).then(|| reachable(Ecosystem::Cargo, roots, entry))
}

fn is_only_for_tests(manifest: &Value, need: &str) -> bool {
    let name = need.split(' ').next().unwrap_or_default();
    let is_in = |table: &str| {
        let platforms = members(&manifest["target"]).map(|(_, platform)| platform);
        let mut listed = platforms
            .chain([manifest])
            .flat_map(|it| members(&it[table]));
        listed.any(|(key, details)| details["package"].as_str().unwrap_or(key) == name)
    };
    is_in("dev-dependencies") && !is_in("dependencies") && !is_in("build-dependencies")
}
