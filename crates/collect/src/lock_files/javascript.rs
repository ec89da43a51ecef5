//! The lock files of npm, pnpm, Bun and Yarn.

use serde_json::Value;

use super::graph::Graph;
use super::{Pin, Texts, members, pin};
use mcp_vet_targets::parse_json;

/// What a manifest, or an entry that is shaped like one, needs to run.
fn needed(entry: &Value) -> impl Iterator<Item = (&String, &Value)> {
    members(&entry["dependencies"]).chain(members(&entry["optionalDependencies"]))
}

fn needed_names(entry: &Value) -> Vec<String> {
    needed(entry).map(|(name, _)| name.clone()).collect()
}

/// Splits `name@rest`, where the name may start with a scope.
fn split_name(text: &str) -> Option<(&str, &str)> {
    let at = text.get(1..)?.find('@')? + 1;
    Some((&text[..at], &text[at + 1..]))
}

pub(super) fn npm(texts: &Texts<'_>) -> Option<Vec<Pin>> {
    let lock: Value = serde_json::from_str(texts.own).ok()?;
    let packages = &lock["packages"];
    let mut graph = Graph::default();
    for (path, entry) in members(packages).filter(|(_, entry)| entry["dev"] != true) {
        let Some((_, name)) = path.rsplit_once("node_modules/") else {
            continue;
        };
        let linked = entry["resolved"]
            .as_str()
            .and_then(|folder| packages.get(folder));
        let version = entry["version"]
            .as_str()
            .map(|version| pin(entry["name"].as_str().unwrap_or(name), version));
        graph.add(
            [name.to_owned()],
            version,
            needed_names(linked.unwrap_or(entry)),
        );
    }
    let root = packages.get(texts.member).or(packages.get(""))?;
    Some(graph.reachable_from(&needed_names(root)))
}

pub(super) fn bun(texts: &Texts<'_>) -> Option<Vec<Pin>> {
    let lock = parse_json(texts.own).ok()?;
    let mut graph = Graph::default();
    for (_, entry) in members(&lock["packages"]) {
        let (name, version) = split_name(entry[0].as_str()?)?;
        graph.add(
            [name.to_owned()],
            Some(pin(name, version)),
            needed_names(&entry[2]),
        );
    }
    let root = lock["workspaces"]
        .get(texts.member)
        .or(lock["workspaces"].get(""))?;
    Some(graph.reachable_from(&needed_names(root)))
}

pub(super) fn pnpm(texts: &Texts<'_>) -> Option<Vec<Pin>> {
    let lock: Value = serde_saphyr::from_str(texts.own).ok()?;
    // Almost any text is YAML.
    lock.get("lockfileVersion")?;
    let keys_needed = |entry: &Value| -> Vec<String> {
        let key = |(name, wanted): (&String, &Value)| {
            Some(format!(
                "{name}@{}",
                wanted.as_str().or(wanted["version"].as_str())?
            ))
        };
        needed(entry).filter_map(key).collect()
    };
    let mut graph = Graph::default();
    for (key, entry) in members(lock.get("snapshots").unwrap_or(&lock["packages"])) {
        let key = key.trim_start_matches('/');
        let (name, version) = split_name(key)?;
        // Peers follow the version, in brackets.
        graph.add(
            [key.to_owned()],
            Some(pin(name, version.split('(').next()?)),
            keys_needed(entry),
        );
    }
    let importers = &lock["importers"];
    let root = importers
        .get(texts.member)
        .or(importers.get("."))
        .unwrap_or(&lock);
    Some(graph.reachable_from(&keys_needed(root)))
}

/// Yarn 1 has a syntax of its own, which differs from later versions' YAML only in its colons.
pub(super) fn yarn(texts: &Texts<'_>) -> Option<Vec<Pin>> {
    let key = |name: &str, range: &str| format!("{name}@{}", range.trim_start_matches("npm:"));
    let unquoted = |text: &str| text.trim().trim_matches([':', '"']).to_owned();
    let mut graph = Graph::default();
    for entry in texts.own.replace("\r\n", "\n").split("\n\n") {
        let mut lines = entry
            .lines()
            .filter(|line| !line.is_empty() && !line.starts_with('#'));
        let Some(heading) = lines.next() else {
            continue;
        };
        let heading = heading.trim_end().strip_suffix(':')?;
        let descriptors: Vec<_> = heading.split(", ").map(unquoted).collect();
        let descriptors: Vec<_> = descriptors
            .iter()
            .filter_map(|text| split_name(text))
            .collect();
        let (mut version, mut needs) = (None, Vec::new());
        for (line, (field, value)) in
            lines.filter_map(|line| Some((line, line.trim().split_once(' ')?)))
        {
            match unquoted(field) {
                name if line.starts_with("    ") => needs.push(key(&name, &unquoted(value))),
                field if field == "version" => version = Some(unquoted(value)),
                _ => {}
            }
        }
        let own = descriptors
            .first()
            .zip(version)
            .map(|((name, _), version)| pin(name, &version));
        graph.add(
            descriptors.iter().map(|(name, range)| key(name, range)),
            own,
            needs,
        );
    }
    let manifest = parse_json(texts.beside).ok()?;
    let roots = needed(&manifest).filter_map(|(name, range)| Some(key(name, range.as_str()?)));
    Some(graph.reachable_from(&roots.collect::<Vec<_>>()))
}
