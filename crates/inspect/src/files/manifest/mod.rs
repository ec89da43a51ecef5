//! What a package says about itself.

mod bundle;
mod install;
mod npm;
mod python;

use std::collections::HashMap;

use mcp_vet_engine::facts::{ArchiveProblem, Document, Identity, InstallCode, Location};
use mcp_vet_engine::manifests::{HOOKS_FILE, hook_commands, with_plugin_root};

use super::{Files, paths};
pub(crate) use bundle::Declared;

/// In the order in which npm chooses.
const README_NAMES: &[&str] = &[
    "readme.md",
    "readme.markdown",
    "readme.rst",
    "readme.txt",
    "readme",
];

#[derive(Default)]
pub(crate) struct Manifest {
    /// Where it stands.
    pub(crate) path: String,
    pub(crate) identity: Option<Identity>,
    pub(crate) dependencies: Vec<Dependency>,
    /// The files that users run or import, as a relative path or a Python module name.
    pub(crate) entry_points: Vec<String>,
    /// The functions in them that its commands call.
    pub(crate) entry_functions: Vec<String>,
    /// The commands that `npm run` knows, by name.
    pub(crate) scripts: HashMap<String, String>,
    /// What runs when the package is installed, without the files that it leads to.
    pub(crate) install_code: Vec<InstallCode>,
    /// The commands that a plugin's hooks run.
    pub(crate) hooks: Vec<(String, Location)>,
    pub(crate) readme: Option<Document>,
    /// The name and the folder of each package in a repository, since they import each other.
    pub(crate) workspace: Vec<(String, String)>,
    /// The packages that a bundle carries.
    pub(crate) bundled: Vec<Identity>,
    /// The tools and the other text for the model that a bundle declares.
    pub(crate) declared: Option<Declared>,
}

pub(crate) struct Dependency {
    pub(crate) name: String,
    /// The versions allowed, such as `>=2,<3`.
    pub(crate) versions: String,
}

impl Manifest {
    pub(crate) fn of_package(files: &Files) -> Result<Self, ArchiveProblem> {
        let mut manifest = match python::read(files)? {
            Some(manifest) => manifest,
            None => npm::read(files)?.unwrap_or_default(),
        };
        let beside = install::beside_manifest(files, &manifest);
        manifest.install_code.extend(beside);
        bundle::read_into(&mut manifest, files)?;
        if manifest.readme.is_none() {
            manifest.readme = readme(files)?;
        }
        Ok(manifest)
    }

    /// A repository is no package: its manifests tell only what its code can import, and what
    /// installing it runs.
    pub(crate) fn of_source(files: &Files) -> Self {
        let mut manifest = Self::default();
        let packages = files
            .paths()
            .filter(|path| paths::split(path).1 == npm::PATH);
        let outermost = packages.min_by_key(|path| path.matches('/').count());
        for (path, text) in files.texts().filter(|(path, _)| !paths::is_aside(path)) {
            match paths::split(path) {
                (folder, "package.json") => {
                    let package = npm::parse(text).unwrap_or_default();
                    if Some(path) == outermost {
                        manifest.scripts = package.scripts;
                        manifest.install_code = package.install_code;
                        for code in &mut manifest.install_code {
                            code.location.file = path.to_owned();
                        }
                    }
                    let name = package.identity.map(|identity| identity.name);
                    manifest.workspace.extend(name.zip(Some(folder.to_owned())));
                    // A sibling's code is in this repository, and is read with the rest.
                    let is_foreign = |it: &Dependency| !it.versions.starts_with("workspace:");
                    let foreign = package.dependencies.into_iter().filter(is_foreign);
                    manifest.dependencies.extend(foreign);
                }
                (_, "pyproject.toml" | "requirements.txt") => {
                    manifest.dependencies.extend(python::requirements_in(text));
                }
                _ if path == HOOKS_FILE => manifest.hooks = hooks(text),
                _ => {}
            }
        }
        manifest
    }

    pub(crate) fn name(&self) -> &str {
        self.identity.as_ref().map_or("", |identity| &identity.name)
    }

    /// Whether the `fastmcp` that gets installed takes parameter sections out of docstrings.
    pub(crate) fn fastmcp_parses_docstrings(&self) -> bool {
        const FIRST_THAT_DOES: &[u32] = &[3, 2, 4];
        self.dependencies
            .iter()
            .filter(|dependency| dependency.name.eq_ignore_ascii_case("fastmcp"))
            .all(|fastmcp| python::allows_at_least(&fastmcp.versions, FIRST_THAT_DOES))
    }
}

fn hooks(text: &str) -> Vec<(String, Location)> {
    let document = serde_json::from_str(text).unwrap_or_default();
    let located = |command: &str| {
        let written = serde_json::Value::from(command).to_string();
        let before = &text[..text.find(&written).unwrap_or_default()];
        let at = Location {
            file: HOOKS_FILE.to_owned(),
            line: 1 + before.matches('\n').count() as u32,
        };
        (with_plugin_root(command, "."), at)
    };
    hook_commands(&document).into_iter().map(located).collect()
}

fn readme(files: &Files) -> Result<Option<Document>, ArchiveProblem> {
    let named = |name: &&str| files.paths().find(|path| path.eq_ignore_ascii_case(name));
    let Some(path) = README_NAMES.iter().find_map(named) else {
        return Ok(None);
    };
    Ok(files.source(path)?.map(|text| Document {
        path: path.to_owned(),
        text: text.to_owned(),
    }))
}
