//! `Cargo.lock`, which does not tell a package's test dependencies from the others.

use serde_json::Value;

use super::graph::Graph;
use super::{Pin, Texts, items, pin};

pub(super) fn lock(texts: &Texts<'_>) -> Option<Vec<Pin>> {
    let lock: Value = toml::from_str(texts.own).ok()?;
    let manifest: Value = toml::from_str(texts.beside).unwrap_or_default();
    let is_for_tests = |need: &str| {
        let name = need.split(' ').next().unwrap_or_default();
        !manifest["dev-dependencies"][name].is_null() && manifest["dependencies"][name].is_null()
    };
    let own_name = manifest["package"]["name"].as_str();
    let (mut graph, mut roots) = (Graph::default(), Vec::new());
    for package in lock["package"].as_array()? {
        let (name, version) = (package["name"].as_str()?, package["version"].as_str()?);
        let is_local = package["source"].is_null();
        let needs = items(&package["dependencies"]).filter_map(Value::as_str);
        let needs = needs.filter(|need| !(is_local && is_for_tests(need)));
        // A need may go on to name its source.
        let needs = needs
            .filter_map(|need| need.split(" (").next())
            .map(str::to_owned);
        let keys = [name.to_owned(), format!("{name} {version}")];
        graph.add(
            keys,
            (!is_local).then(|| pin(name, version)),
            needs.collect(),
        );
        if is_local && own_name.is_none_or(|own| own == name) {
            roots.push(name.to_owned());
        }
    }
    Some(graph.reachable_from(&roots))
}
