//! The files of Gradle and Maven. A name is `group/artifact`, as in a package URL.

use std::sync::LazyLock;

use regex::Regex;
use roxmltree::{Document, Node};

use super::{Pin, Texts};
use mcp_vet_targets::pattern;

static LOCKED: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?m)^([\w.-]+):([\w.-]+):([^=]+)=(?:.*,)?runtimeClasspath\b"));
static DECLARED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?m)^\s*(?:implementation|api|runtimeOnly)[ (]+["']([\w.-]+):([\w.-]+):([\w.-]+)["']"#,
    )
});

fn coordinates(shape: &Regex, text: &str) -> Option<Vec<Pin>> {
    let found = shape.captures_iter(text).map(|found| found.extract().1);
    let pins: Vec<_> = found
        .map(|[group, artifact, version]| (format!("{group}/{artifact}"), version.to_owned()))
        .collect();
    (!pins.is_empty()).then_some(pins)
}

pub(super) fn gradle_lock(texts: &Texts<'_>) -> Option<Vec<Pin>> {
    coordinates(&LOCKED, texts.own)
}

pub(super) fn gradle_script(texts: &Texts<'_>) -> Option<Vec<Pin>> {
    coordinates(&DECLARED, texts.own)
}

pub(super) fn pom(texts: &Texts<'_>) -> Option<Vec<Pin>> {
    let document = Document::parse(texts.own).ok()?;
    let project = document.root_element();
    let dependency = |node: Node<'_, '_>| {
        let text = |name| child(node, name)?.text();
        if matches!(text("scope"), Some("test" | "provided")) {
            return None;
        }
        let written = text("version")?;
        let version = match written.strip_prefix("${") {
            Some(property) => child(
                child(project, "properties")?,
                property.trim_end_matches('}'),
            )?
            .text()?,
            None => written,
        };
        Some((
            format!("{}/{}", text("groupId")?, text("artifactId")?),
            version.to_owned(),
        ))
    };
    let pins: Vec<_> = child(project, "dependencies")?
        .children()
        .filter_map(dependency)
        .collect();
    (!pins.is_empty()).then_some(pins)
}

fn child<'a, 'input>(node: Node<'a, 'input>, name: &str) -> Option<Node<'a, 'input>> {
    node.children()
        .find(|child| child.tag_name().name() == name)
}
