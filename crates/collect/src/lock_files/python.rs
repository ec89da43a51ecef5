//! The lock files of uv and Poetry, requirement files, and a bare `pyproject.toml`.

use std::collections::BTreeSet;

use mcp_vet_engine::manifests::Requirement;
use mcp_vet_engine::{Ecosystem, PackageRef};
use mcp_vet_targets::parse_toml;
use serde_json::Value;

use super::graph::{Entry, reachable};
use super::project::{folder_of, joined};
use super::{Installed, Project, items, members};
use crate::kinds::Wanted;

const MANIFEST: &str = "pyproject.toml";
/// A requirement file's options that name no package.
const SETTINGS: &str =
    "--hash --require-hashes --only-binary --no-binary --prefer-binary -c --constraint";

pub(super) fn uv(text: &str, project: &Project<'_>) -> Option<Installed> {
    let lock = parse_toml(text).ok()?;
    let packages = lock["package"].as_array()?;
    let folder = |index: usize| {
        let kinds = ["editable", "virtual", "directory"].into_iter();
        let mut sources = kinds.filter_map(|kind| packages[index]["source"][kind].as_str());
        sources.next().map(|folder| joined("", folder))
    };
    // A package, and each of its extras that is asked for. It can be locked at several versions.
    let edges = |need: &Value| -> Vec<_> {
        let fits = |key: &str, own: &Value| need[key].is_null() || need[key] == own[key];
        let found = (0..packages.len())
            .filter(|it| fits("name", &packages[*it]) && fits("version", &packages[*it]));
        let extras = items(&need["extra"]).map(|extra| extra.as_str().map(str::to_owned));
        let extras: Vec<_> = [None].into_iter().chain(extras).collect();
        let keys =
            found.flat_map(|index| extras.iter().map(move |extra| Some((index, extra.clone()))));
        Some(keys.collect::<Vec<_>>())
            .filter(|keys| !keys.is_empty())
            .unwrap_or(vec![None])
    };
    let entry = |(index, extra): &(usize, Option<String>)| {
        let package = &packages[*index];
        let list = extra.as_ref().map_or(&package["dependencies"], |it| {
            &package["optional-dependencies"][it]
        });
        let needs = Entry::own(items(list).flat_map(edges));
        Some(match extra.is_none() && folder(*index).is_none() {
            true => needs.of(package["name"].as_str()?, package["version"].as_str()),
            false => needs,
        })
    };
    let manifest = project.nearest(project.member, MANIFEST);
    let own_folder = manifest.as_deref().map_or(project.member, folder_of);
    let local: Vec<_> = (0..packages.len())
        .filter(|it| folder(*it).is_some())
        .collect();
    let own = local
        .iter()
        .copied()
        .find(|it| folder(*it).as_deref() == Some(own_folder));
    // A workspace's root may be no more than the list of its members.
    let roots =
        match own.filter(|it| !own_folder.is_empty() || packages[*it]["dependencies"].is_array()) {
            Some(own) => vec![own],
            None if own_folder.is_empty() || manifest.is_none() => local,
            None => return None,
        };
    let keys = roots.iter().map(|root| (*root, None));
    (!roots.is_empty()).then(|| reachable(Ecosystem::Pypi, keys, entry))
}

fn normalised(name: &str) -> Option<String> {
    PackageRef::new(Ecosystem::Pypi, name, None).map(|package| package.name().to_owned())
}

pub(super) fn poetry(text: &str, project: &Project<'_>) -> Option<Installed> {
    let lock = parse_toml(text).ok()?;
    let packages = lock["package"].as_array()?;
    let named = |name: &str| {
        let (name, all) = (normalised(name), 0..packages.len());
        all.filter(move |it| packages[*it]["name"].as_str().and_then(normalised) == name)
    };
    let is_for_running = |index: &usize| {
        let groups = packages[*index]["groups"].as_array();
        packages[*index]["category"] != "dev"
            && groups.is_none_or(|groups| groups.contains(&"main".into()))
    };
    // Some of its formats mark no groups. There the manifest tells where to start.
    let has_marks = packages
        .iter()
        .any(|it| it["groups"].is_array() || it["category"].is_string());
    let manifest = project
        .text(MANIFEST)
        .filter(|_| !has_marks)
        .and_then(|text| parse_toml(text).ok());
    let wanted = manifest.as_ref().and_then(wanted_names);
    let roots: Vec<_> = match &wanted {
        Some(names) => names.iter().flat_map(|name| named(name)).collect(),
        None => (0..packages.len()).filter(is_for_running).collect(),
    };
    // It leaves out what no Python in the project's range needs, so a missing edge is no gap.
    let entry = |index: &usize| {
        let package = &packages[*index];
        let needs = members(&package["dependencies"]).flat_map(|(name, _)| named(name));
        let needs = Entry::own(needs.filter(is_for_running).map(Some));
        Some(match package["source"]["type"] == "directory" {
            true => needs,
            false => needs.of(package["name"].as_str()?, package["version"].as_str()),
        })
    };
    let mut installed = reachable(Ecosystem::Pypi, roots, entry);
    installed.is_unsound |= wanted
        .iter()
        .flatten()
        .any(|name| named(name).next().is_none());
    Some(installed)
}

fn wanted_names(manifest: &Value) -> Option<Vec<&str>> {
    let standard = items(&manifest["project"]["dependencies"]).filter_map(Value::as_str);
    let standard = standard.filter_map(Requirement::parse).map(|it| it.name);
    let own = members(&manifest["tool"]["poetry"]["dependencies"]).map(|(name, _)| &**name);
    let names: Vec<_> = standard
        .chain(own.filter(|name| *name != "python"))
        .collect();
    (!names.is_empty()).then_some(names)
}

pub(super) fn project(text: &str, files: &Project<'_>) -> Option<Installed> {
    files
        .nearest(files.member, MANIFEST)
        .filter(|nearest| nearest == MANIFEST)?;
    let manifest = parse_toml(text).ok()?;
    let project = &manifest["project"];
    let is_dynamic = items(&project["dynamic"]).any(|field| field == "dependencies");
    let lines = items(&project["dependencies"]).filter_map(Value::as_str);
    let uv = &manifest["tool"]["uv"];
    (project.is_object() && !is_dynamic).then(|| Installed {
        requirements: lines
            .map(|line| Wanted::parse(Ecosystem::Pypi, line))
            .collect(),
        is_unsound: ["sources", "override-dependencies"]
            .iter()
            .any(|key| !uv[key].is_null()),
        ..Installed::default()
    })
}

pub(super) fn requirements(text: &str, project: &Project<'_>) -> Option<Installed> {
    let (mut installed, mut seen) = (Installed::default(), BTreeSet::new());
    let (mut open, mut names_package) = (vec![(String::new(), text)], false);
    while let Some((folder, text)) = open.pop() {
        for line in text.replace("\\\r\n", " ").replace("\\\n", " ").lines() {
            let line = line.split(" #").next()?.split(" --").next()?.trim();
            let (first, value) = line.split_once([' ', '=']).unwrap_or((line, ""));
            match first {
                _ if line.is_empty() || line.starts_with('#') => {}
                _ if SETTINGS.split(' ').any(|it| it == first) => {}
                "-r" | "--requirement" => {
                    let path = joined(&folder, value.trim());
                    match project.text(&path) {
                        Some(_) if !seen.insert(path.clone()) => {}
                        Some(text) => open.push((folder_of(&path).to_owned(), text)),
                        None => installed.is_unsound = true,
                    }
                    names_package = true;
                }
                _ if matches!(line, "." | "-e .") => {
                    let own = project
                        .text(MANIFEST)
                        .and_then(|text| self::project(text, project));
                    installed.is_unsound |= own.is_none();
                    installed.extend(own.unwrap_or_default());
                    names_package = true;
                }
                _ => match Requirement::parse(line).filter(|_| !line.starts_with('-')) {
                    Some(requirement) => {
                        match requirement
                            .wanted
                            .strip_prefix("==")
                            .filter(|it| !it.contains(['*', ',']))
                        {
                            Some(version) if requirement.extras.is_empty() => {
                                installed.add(Ecosystem::Pypi, requirement.name, Some(version));
                            }
                            _ => installed
                                .requirements
                                .push(Wanted::parse(Ecosystem::Pypi, line)),
                        }
                        names_package = true;
                    }
                    None => installed.is_unsound = true,
                },
            }
        }
    }
    names_package.then_some(installed)
}
