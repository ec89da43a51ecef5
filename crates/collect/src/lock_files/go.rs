//! `go.mod`, which since Go 1.17 lists every module that the build imports.

use mcp_vet_engine::Ecosystem;

use super::{Installed, Project};

pub(super) fn module(text: &str, project: &Project<'_>) -> Option<Installed> {
    let own = directives(text);
    let workspace = project
        .nearest("", "go.work")
        .and_then(|path| project.text(&path));
    let workspace = directives(workspace.unwrap_or_default());
    let mut installed = Installed::default();
    for words in &own {
        match words[..] {
            ["require", path, version] => {
                // The workspace's word goes before the module's, and that on one version before that on all.
                let tries = [
                    (&workspace, true),
                    (&workspace, false),
                    (&own, true),
                    (&own, false),
                ];
                let replaced = tries.into_iter().find_map(|(all, is_exact)| {
                    let old: &[&str] = &["replace", path, version, "=>"];
                    let any: &[&str] = &["replace", path, "=>"];
                    all.iter()
                        .find_map(|it| it.strip_prefix(if is_exact { old } else { any }))
                });
                match replaced.unwrap_or(&[path, version]) {
                    [path, version] => installed.add(Ecosystem::Golang, path, Some(version)),
                    // A folder of the project, whose requirements are listed here too.
                    [_folder] => {}
                    _ => installed.is_unsound = true,
                }
            }
            ["require", ..] => installed.is_unsound = true,
            ["go", version] => installed.is_unsound |= lists_only_direct_modules(version),
            _ => {}
        }
    }
    own.iter()
        .any(|words| matches!(words[..], ["module", _]))
        .then_some(installed)
}

fn lists_only_direct_modules(go_version: &str) -> bool {
    let minor = go_version
        .strip_prefix("1.")
        .and_then(|rest| rest.split('.').next());
    minor
        .and_then(|minor| minor.parse::<u32>().ok())
        .is_some_and(|minor| minor < 17)
}

/// The words of each line. In a block, they follow the block's directive.
fn directives(text: &str) -> Vec<Vec<&str>> {
    let (mut all, mut block) = (Vec::new(), None);
    for line in text.lines() {
        let code = line.split("//").next().unwrap_or_default().trim();
        if let Some(directive) = code.strip_suffix('(') {
            block = Some(directive.trim());
        } else if code == ")" {
            block = None;
        } else if !code.is_empty() && !code.ends_with("()") {
            let words = code
                .split_whitespace()
                .map(|word| word.trim_matches(['"', '`']));
            all.push(block.into_iter().chain(words).collect());
        }
    }
    all
}
