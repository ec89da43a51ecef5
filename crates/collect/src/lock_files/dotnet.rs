//! .NET's lock and project files. OSV minds case, and these have the true spellings.

use std::collections::BTreeSet;

use mcp_vet_engine::Ecosystem;
use roxmltree::{Document, Node};

use super::project::{folder_of, joined};
use super::{Installed, Project, members};

/// MSBuild reads the nearest of each with a project.
const IMPORTED: [&str; 2] = ["Directory.Packages.props", "Directory.Build.props"];

pub(super) fn lock(text: &str, _: &Project<'_>) -> Option<Installed> {
    let lock = mcp_vet_targets::parse_json(text).ok()?;
    let mut installed = Installed::default();
    let packages = lock["dependencies"].as_object()?.values().flat_map(members);
    for (name, entry) in packages.filter(|(_, entry)| entry["type"] != "Project") {
        installed.add(Ecosystem::Nuget, name, entry["resolved"].as_str());
    }
    Some(installed)
}

/// Its own packages, and those of the projects that it refers to.
pub(super) fn project(text: &str, project: &Project<'_>) -> Option<Installed> {
    Document::parse(text).ok()?;
    let (mut installed, mut seen) = (Installed::default(), BTreeSet::new());
    let mut open = vec![(String::new(), text)];
    while let Some((folder, text)) = open.pop() {
        let imported = IMPORTED
            .iter()
            .filter_map(|file| project.nearest(&folder, file));
        let texts = [Some(text)]
            .into_iter()
            .chain(imported.map(|path| project.text(&path)));
        let documents: Vec<_> = texts.map(|text| Document::parse(text?).ok()).collect();
        installed.is_unsound |= documents.iter().any(Option::is_none);
        let nodes: Vec<_> = documents
            .iter()
            .flatten()
            .flat_map(Document::descendants)
            .collect();
        for (node, name) in nodes
            .iter()
            .filter_map(|node| Some((node, node.attribute("Include")?)))
        {
            // An analyser or a build task, which does not ship.
            if field(*node, "PrivateAssets").is_some_and(|it| it.eq_ignore_ascii_case("all")) {
                continue;
            }
            if node.has_tag_name("PackageReference") {
                installed.add(Ecosystem::Nuget, name, version(*node, name, &nodes));
            } else if node.has_tag_name("ProjectReference") {
                let path = joined(&folder, name);
                match project.text(&path) {
                    Some(_) if !seen.insert(path.clone()) => {}
                    Some(text) => open.push((folder_of(&path).to_owned(), text)),
                    None => installed.is_unsound = true,
                }
            }
        }
    }
    Some(installed)
}

fn version<'a>(reference: Node<'a, '_>, name: &str, all: &[Node<'a, '_>]) -> Option<&'a str> {
    let is_central = |node: &&Node<'_, '_>| {
        let included = node
            .attribute("Include")
            .filter(|_| node.has_tag_name("PackageVersion"));
        included.is_some_and(|it| it.eq_ignore_ascii_case(name))
    };
    let written = field(reference, "Version")
        .or_else(|| field(reference, "VersionOverride"))
        .or_else(|| field(*all.iter().find(is_central)?, "Version"))?;
    let written = match written
        .strip_prefix("$(")
        .and_then(|it| it.strip_suffix(')'))
    {
        Some(property) => all
            .iter()
            .find(|node| node.has_tag_name(property))?
            .text()?,
        None => written,
    };
    // NuGet takes the lowest version of a range.
    let lowest = written.trim().trim_start_matches('[');
    lowest.split([',', ']']).next()
}

/// MSBuild takes a value as an attribute or as an element.
fn field<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    let element = || node.children().find(|it| it.has_tag_name(name))?.text();
    node.attribute(name).or_else(element)
}
