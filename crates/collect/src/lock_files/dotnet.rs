//! .NET's lock and project files. OSV minds case, and these have the true spellings.

use roxmltree::{Document, Node};
use serde_json::Value;

use super::{Pin, Texts, members, pin};

pub(super) fn lock(texts: &Texts<'_>) -> Option<Vec<Pin>> {
    let lock: Value = serde_json::from_str(texts.own).ok()?;
    let packages = lock["dependencies"].as_object()?.values().flat_map(members);
    Some(
        packages
            .filter_map(|(name, entry)| Some(pin(name, entry["resolved"].as_str()?)))
            .collect(),
    )
}

pub(super) fn project(texts: &Texts<'_>) -> Option<Vec<Pin>> {
    let project = Document::parse(texts.own).ok()?;
    let central = Document::parse(texts.beside).ok();
    let central_version = |name: &str| {
        let mut versions = central
            .as_ref()?
            .descendants()
            .filter(|node| node.has_tag_name("PackageVersion"));
        let is_this = |node: &Node<'_, '_>| {
            node.attribute("Include")
                .is_some_and(|own| own.eq_ignore_ascii_case(name))
        };
        field(versions.find(is_this)?, "Version")
    };
    let reference = |node: Node<'_, '_>| {
        let name = node.attribute("Include")?;
        // An analyser or a build task, which does not ship.
        if field(node, "PrivateAssets").is_some_and(|assets| assets.eq_ignore_ascii_case("all")) {
            return None;
        }
        let version = field(node, "Version")
            .or_else(|| field(node, "VersionOverride"))
            .or_else(|| central_version(name))?;
        Some(pin(name, version.trim_matches(['[', ']'])))
    };
    let references = project
        .descendants()
        .filter(|node| node.has_tag_name("PackageReference"));
    Some(references.filter_map(reference).collect())
}

/// MSBuild takes a value as an attribute or as an element.
fn field(node: Node<'_, '_>, name: &str) -> Option<String> {
    let element = || {
        node.children()
            .find(|child| child.has_tag_name(name))?
            .text()
    };
    node.attribute(name).or_else(element).map(str::to_owned)
}
