//! Finds what runs when a package is installed.

use std::sync::LazyLock;

use mcp_vet_engine::facts::{InstallCode, InstallKind, Location};
use mcp_vet_engine::manifests::PackageJson;
use regex::Regex;

use super::{Manifest, npm};
use crate::files::{Files, Lines, paths};
use crate::pattern;

/// Of one kind, in one file. More would tell nothing new.
const LISTED_LIMIT: usize = 200;

fn found(kind: InstallKind, command: &str, file: &str, line: u32) -> InstallCode {
    InstallCode {
        kind,
        command: command.to_owned(),
        location: Location {
            file: file.to_owned(),
            line,
        },
        files: Vec::new(),
    }
}

/// The line on which this piece of text first stands, or else the first.
fn line_of(piece: &str, text: &str) -> u32 {
    let before = &text[..text.find(piece).unwrap_or_default()];
    before.matches('\n').count() as u32 + 1
}

pub(super) fn in_package_json(package: PackageJson, text: &str) -> Vec<InstallCode> {
    let scripts = package.install_scripts();
    let scripts = scripts.map(|(name, command)| (InstallKind::Script(name.into()), name, command));
    let fetched = package.url_dependencies().take(LISTED_LIMIT);
    let fetched = fetched.map(|(name, url)| (InstallKind::UrlDependency(name.into()), name, url));
    let located = |(kind, key, command)| {
        found(
            kind,
            command,
            npm::PATH,
            line_of(&format!("\"{key}\""), text),
        )
    };
    scripts.chain(fetched).map(located).collect()
}

/// What an installer runs without the manifest's saying so.
pub(super) fn beside_manifest(files: &Files, manifest: &Manifest) -> Vec<InstallCode> {
    if manifest.path == npm::PATH {
        let gyp = files
            .texts()
            .filter(|(path, _)| *path == "binding.gyp" || path.ends_with(".gypi"));
        let is_built = files.text("binding.gyp").is_some();
        return gyp.filter(|_| is_built).flat_map(gyp_commands).collect();
    }
    let mut code: Vec<_> = files
        .texts()
        .filter(|(path, _)| is_site_file(path))
        .flat_map(pth_imports)
        .collect();
    let fetched = manifest
        .dependencies
        .iter()
        .filter(|it| it.versions.contains("://"));
    code.extend(fetched.take(LISTED_LIMIT).map(|it| {
        let line = line_of(&it.versions, files.text(&manifest.path).unwrap_or_default());
        found(
            InstallKind::UrlDependency(it.name.clone()),
            &it.versions,
            &manifest.path,
            line,
        )
    }));
    if manifest.path == "PKG-INFO" {
        code.push(sdist_build(files));
    }
    code
}

/// `<!(command)` and `<!@(command)` run while the file is read, and an `action` when it is built.
fn gyp_commands((path, text): (&str, &str)) -> Vec<InstallCode> {
    static COMMAND: LazyLock<Regex> = pattern!(
        r#"(?m)^\s*#.*|"[^"\n]*?<!@?\(((?:[^"\\\n]|\\.)*)\)|'[^'\n]*?<!@?\(((?:[^'\\\n]|\\.)*)\)|["']action["']\s*:\s*\[([^\]]*)\]"#
    );
    let lines = Lines::of(text.as_bytes());
    let commands = COMMAND.captures_iter(text).filter_map(|found| {
        let expanded = found.get(1).or(found.get(2));
        let command = match expanded {
            Some(command) => command.as_str().replace("\\\"", "\"").replace("\\'", "'"),
            None => Vec::from_iter(found.get(3)?.as_str().split(',').map(str::trim)).join(" "),
        };
        Some((command, expanded.or(found.get(3))?.start()))
    });
    let located = |(command, offset): (String, _)| {
        found(
            InstallKind::GypCommand,
            command.trim(),
            path,
            lines.at(offset),
        )
    };
    commands.take(LISTED_LIMIT).map(located).collect()
}

/// Python reads the `.pth` files that are installed directly into its folder of packages.
fn is_site_file(path: &str) -> bool {
    let folder = paths::split(path).0;
    let is_installed_at_top = ["", "src"].contains(&folder)
        || [".data/purelib", ".data/platlib", "site-packages"]
            .iter()
            .any(|it| folder.ends_with(it));
    paths::extension(path) == "pth" && is_installed_at_top
}

fn pth_imports((path, text): (&str, &str)) -> Vec<InstallCode> {
    let imports =
        |(_, line): &(u32, &str)| line.starts_with("import ") || line.starts_with("import\t");
    let lines = (1..).zip(text.lines()).filter(imports).take(LISTED_LIMIT);
    lines
        .map(|(number, line)| found(InstallKind::PthImport, line, path, number))
        .collect()
}

fn sdist_build(files: &Files) -> InstallCode {
    static BACKEND: LazyLock<Regex> = pattern!(r#"(?m)^\s*build-backend\s*=\s*["']([^"']+)"#);
    let project = files.text("pyproject.toml").unwrap_or_default();
    match BACKEND.captures(project) {
        Some(named) => found(
            InstallKind::SdistBuild,
            &named[1],
            "pyproject.toml",
            line_of(&named[1], project),
        ),
        None => found(InstallKind::SdistBuild, "setup.py", "setup.py", 1),
    }
}
