//! The files of Gradle and Maven. A name is `group/artifact`, as in a package URL.

use std::sync::LazyLock;

use mcp_vet_engine::Ecosystem;
use mcp_vet_targets::pattern;
use regex_lite::Regex;
use roxmltree::{Document, Node};

use super::{Installed, Project};

static LOCKED: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?m)^([\w.-]+:[\w.-]+:[^=]+)=(?:.*,)?runtimeClasspath\b"));
/// A dependency that ships, with its coordinates if they are written out.
static DECLARED: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?m)^\s*(?:implementation|api|runtimeOnly)[ (]+["']?([^"'\s]*)"#));

fn coordinates(shape: &Regex, text: &str) -> Option<Installed> {
    let mut installed = Installed::default();
    for found in shape.captures_iter(text) {
        match found[1].split(':').collect::<Vec<_>>()[..] {
            [group, artifact, version, ..] => {
                installed.add(
                    Ecosystem::Maven,
                    &format!("{group}/{artifact}"),
                    Some(version),
                );
            }
            _ => installed.is_unsound = true,
        }
    }
    installed.unless_empty()
}

pub(super) fn gradle_lock(text: &str, _: &Project<'_>) -> Option<Installed> {
    coordinates(&LOCKED, text)
}

pub(super) fn gradle_script(text: &str, _: &Project<'_>) -> Option<Installed> {
    coordinates(&DECLARED, text)
}

pub(super) fn pom(text: &str, _: &Project<'_>) -> Option<Installed> {
    let document = Document::parse(text).ok()?;
    let project = document.root_element();
    let mut installed = Installed::default();
    for node in child(project, "dependencies")?
        .children()
        .filter(Node::is_element)
    {
        let text = |name| {
            let written = child(node, name)?.text()?.trim();
            match written
                .strip_prefix("${")
                .and_then(|it| it.strip_suffix('}'))
            {
                Some(property) => child(child(project, "properties")?, property)?.text(),
                None => Some(written),
            }
        };
        if !matches!(text("scope"), Some("test" | "provided")) {
            let name = [text("groupId"), text("artifactId")].map(Option::unwrap_or_default);
            installed.add(Ecosystem::Maven, &name.join("/"), text("version"));
        }
    }
    installed.unless_empty()
}

fn child<'a, 'input>(node: Node<'a, 'input>, name: &str) -> Option<Node<'a, 'input>> {
    node.children()
        .find(|child| child.tag_name().name() == name)
}
