//! `yarn.lock`. Yarn 1 has a syntax of its own, which differs from later versions' YAML only in its
//! colons. Neither tells what only tests need, so the workspaces' manifests are read too.

use std::collections::HashMap;

use mcp_vet_engine::Ecosystem;
use serde_json::{Value, json};

use super::graph::{Entry, reachable};
use super::node::{self, MANIFEST, split_name};
use super::project::joined;
use super::{Installed, Project, items, members};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Key<'a> {
    Workspace(&'a str),
    /// A position in the file.
    Package(usize),
}

struct Locked<'a> {
    /// The name and the range of each way that it is asked for.
    descriptors: Vec<(&'a str, &'a str)>,
    fields: Value,
}

pub(super) fn lock(text: &str, project: &Project<'_>) -> Option<Installed> {
    let locked = parse(text)?;
    let manifest =
        |folder: &str| mcp_vet_targets::parse_json(project.text(&joined(folder, MANIFEST))?).ok();
    let root = manifest("")?;
    let patterns = items(&root["workspaces"]).chain(items(&root["workspaces"]["packages"]));
    let patterns: Vec<_> = patterns
        .filter_map(Value::as_str)
        .map(|it| joined("", it))
        .collect();
    let is_workspace = |folder: &&str| patterns.iter().any(|pattern| matches(pattern, folder));
    let below = project.folders_with(MANIFEST).filter(is_workspace);
    let folders: Vec<_> = [""].into_iter().chain(below).collect();

    let mut positions = HashMap::new();
    for (position, entry) in locked.iter().enumerate() {
        positions.extend(entry.descriptors.iter().map(|it| (*it, position)));
    }
    let find = |name: &str, wanted: &Value| {
        let range = wanted.as_str()?.trim_start_matches("npm:");
        let is_overridden = range.starts_with("catalog:")
            || members(&root["resolutions"]).any(|(pattern, _)| pattern.contains(name));
        let by_name = |entry: &Locked<'_>| {
            is_overridden && entry.descriptors.iter().any(|(it, _)| *it == name)
        };
        let exact = positions
            .get(&(name, range))
            .copied()
            .filter(|_| !range.starts_with("workspace:"));
        let is_it = |folder: &&&str| manifest(folder).is_some_and(|it| it["name"] == name);
        match exact.or_else(|| locked.iter().position(by_name)) {
            Some(position) if !locked[position].is_workspace() => Some(Key::Package(position)),
            // Counted, so that every manifest that is lacking is asked for at once.
            _ => folders
                .iter()
                .filter(is_it)
                .copied()
                .min()
                .map(Key::Workspace),
        }
    };
    let entry = |key: &Key<'_>| match *key {
        Key::Workspace(folder) => Some(Entry::own(node::needs(&manifest(folder)?, find))),
        Key::Package(position) => {
            let (own, needs) = (
                &locked[position],
                Entry::own(node::needs(&locked[position].fields, find)),
            );
            Some(match own.name() {
                Some(name) => needs.of(name, own.fields["version"].as_str()),
                None => needs,
            })
        }
    };
    let roots = node::roots(project, &folders)?
        .into_iter()
        .map(Key::Workspace);
    Some(reachable(Ecosystem::Npm, roots, entry))
}

impl Locked<'_> {
    fn is_workspace(&self) -> bool {
        let mut ranges = self.descriptors.iter().map(|(_, range)| range);
        ranges.any(|range| range.starts_with("workspace:"))
    }

    /// The package that it is, whatever it is called. None for a folder of the project.
    fn name(&self) -> Option<&str> {
        let resolved = self.fields["resolution"].as_str().and_then(split_name);
        let (name, range) = resolved.or(self.descriptors.first().copied())?;
        let is_local = ["file:", "link:", "portal:"]
            .iter()
            .any(|it| range.starts_with(it));
        let aliased = split_name(range).filter(|(name, _)| !name.contains(':'));
        (!is_local).then(|| aliased.map_or(name, |(name, _)| name))
    }
}

fn parse(text: &str) -> Option<Vec<Locked<'_>>> {
    fn unquoted(text: &str) -> &str {
        text.trim().trim_matches([':', '"'])
    }
    let (mut locked, mut group) = (Vec::new(), "");
    for line in text
        .lines()
        .filter(|line| !line.trim().is_empty() && !line.starts_with('#'))
    {
        if !line.starts_with(' ') {
            let heading = line.trim_end().strip_suffix(':')?.split(", ").map(unquoted);
            let descriptors = heading.filter_map(split_name);
            locked.push(Locked {
                descriptors: descriptors
                    .map(|(name, range)| (name, range.trim_start_matches("npm:")))
                    .collect(),
                fields: json!({}),
            });
            continue;
        }
        let fields = &mut locked.last_mut()?.fields;
        match line.trim().split_once(' ') {
            None if !line.starts_with("    ") => {
                group = unquoted(line);
                fields[group] = json!({});
            }
            Some((name, range)) if line.starts_with("    ") => {
                let group = fields.get_mut(group)?.as_object_mut()?;
                group.insert(
                    unquoted(name).to_owned(),
                    range.trim().trim_matches('"').into(),
                );
            }
            Some((field, value)) => fields[unquoted(field)] = unquoted(value).into(),
            None => {}
        }
    }
    Some(locked)
}

/// Whether a folder fits a pattern such as `packages/*` or `apps/**`.
fn matches(pattern: &str, folder: &str) -> bool {
    match pattern.split_once('*') {
        Some((start, end)) => folder.strip_prefix(start).is_some_and(|rest| {
            end.starts_with('*') || rest.strip_suffix(end).is_some_and(|it| !it.contains('/'))
        }),
        None => pattern == folder,
    }
}
