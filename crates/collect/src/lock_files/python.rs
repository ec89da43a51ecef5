//! The lock files of uv and Poetry, and pinned requirements.

use mcp_vet_engine::manifests::Requirement;
use serde_json::Value;

use super::graph::Graph;
use super::{Pin, Texts, items, pin};

pub(super) fn uv(texts: &Texts<'_>) -> Option<Vec<Pin>> {
    let lock: Value = toml::from_str(texts.own).ok()?;
    let (mut graph, mut local) = (Graph::default(), Vec::new());
    for package in lock["package"].as_array()? {
        let name = package["name"].as_str()?;
        let folder = package["source"]["editable"]
            .as_str()
            .or(package["source"]["virtual"].as_str());
        let version = package["version"].as_str().filter(|_| folder.is_none());
        graph.add(
            [name.to_owned()],
            version.map(|version| pin(name, version)),
            needs(&package["dependencies"]),
        );
        for (extra, list) in super::members(&package["optional-dependencies"]) {
            graph.add([format!("{name}[{extra}]")], None, needs(list));
        }
        local.extend(folder.map(|folder| (folder == texts.member, name.to_owned())));
    }
    let has_own = local.iter().any(|(is_own, _)| *is_own);
    let roots = local
        .into_iter()
        .filter(|(is_own, _)| *is_own || !has_own)
        .map(|(_, name)| name);
    Some(graph.reachable_from(&roots.collect::<Vec<_>>()))
}

/// Each package, and each of its extras that is asked for.
fn needs(list: &Value) -> Vec<String> {
    let mut keys = Vec::new();
    for need in items(list) {
        let name = need["name"].as_str().unwrap_or_default();
        keys.push(name.to_owned());
        keys.extend(
            items(&need["extra"])
                .filter_map(Value::as_str)
                .map(|extra| format!("{name}[{extra}]")),
        );
    }
    keys
}

pub(super) fn poetry(texts: &Texts<'_>) -> Option<Vec<Pin>> {
    let lock: Value = toml::from_str(texts.own).ok()?;
    let is_for_running = |package: &&Value| {
        let groups = package["groups"].as_array();
        package["category"] != "dev" && groups.is_none_or(|groups| groups.contains(&"main".into()))
    };
    let packages = lock["package"].as_array()?.iter().filter(is_for_running);
    packages
        .map(|package| Some(pin(package["name"].as_str()?, package["version"].as_str()?)))
        .collect()
}

pub(super) fn requirements(texts: &Texts<'_>) -> Option<Vec<Pin>> {
    let pinned = |line: &str| {
        // pip-compile goes on with `\` and `--hash`.
        let requirement = Requirement::parse(line.split(['#', '\\']).next()?.split(" --").next()?)?;
        let version = requirement.wanted.strip_prefix("==")?;
        Some(pin(requirement.name, version))
    };
    let pins: Vec<_> = texts.own.lines().filter_map(pinned).collect();
    (!pins.is_empty()).then_some(pins)
}
