//! The `manifest.json` of a bundle (`.mcpb`, formerly `.dxt`), and the packages inside it.

use mcp_vet_engine::facts::{ArchiveProblem, Document, Identity, InstallKind};
use mcp_vet_engine::manifests::PackageJson;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::{Dependency, Manifest, npm, python};
use crate::files::unpack::damaged;
use crate::files::{Files, paths};

const PATH: &str = "manifest.json";
const PYTHON_LOCK_FILES: &[&str] = &[
    "uv.lock",
    "poetry.lock",
    "pyproject.toml",
    "requirements.txt",
];
const NODE_LOCK_FILES: &[&str] = &[
    "package-lock.json",
    "pnpm-lock.yaml",
    "bun.lock",
    "yarn.lock",
    "package.json",
];

/// What the manifest tells the client. None of it is tied to the code.
#[derive(Deserialize)]
pub(crate) struct Declared {
    #[serde(default)]
    pub(crate) tools: Vec<Map<String, Value>>,
    #[serde(default)]
    pub(crate) prompts: Vec<Map<String, Value>>,
    server: Server,
    #[serde(skip)]
    pub(crate) lock_files: Vec<Document>,
}

#[derive(Deserialize)]
struct Server {
    #[serde(rename = "type")]
    kind: Option<String>,
    entry_point: Option<String>,
    #[serde(default)]
    mcp_config: Value,
}

impl Declared {
    pub(crate) fn is_binary(&self) -> bool {
        self.server.kind.as_deref() == Some("binary")
    }

    pub(crate) fn launch(&self) -> Option<Value> {
        Some(self.server.mcp_config.clone()).filter(Value::is_object)
    }
}

/// If the files are a bundle's, its manifest takes the place of the package's that it was made of.
pub(super) fn read_into(manifest: &mut Manifest, files: &Files) -> Result<(), ArchiveProblem> {
    // Browser extensions and web apps have a file of this name too, and ship in packages.
    if !files.is_zip() || files.paths().any(paths::is_wheel_metadata) {
        return Ok(());
    }
    if !files.paths().any(|path| path == PATH) {
        return Ok(());
    }
    let broken = |cause: &dyn std::fmt::Display| damaged(format!("{PATH}: {cause}"));
    let text = files
        .source(PATH)?
        .ok_or_else(|| broken(&"it is not text"))?;
    let json: Value = serde_json::from_str(text).map_err(|error| broken(&error))?;
    let mut declared = Declared::deserialize(&json).map_err(|error| broken(&error))?;
    let identity =
        npm::identity("mcpb", PackageJson(&json)).ok_or_else(|| broken(&"missing field `name`"))?;

    let Server {
        entry_point,
        mcp_config,
        ..
    } = &declared.server;
    let arguments = mcp_config["args"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(Value::as_str);
    let launched = arguments.filter_map(|argument| argument.strip_prefix("${__dirname}/"));
    let entry_points = entry_point.as_deref().into_iter().chain(launched);
    manifest.entry_points = entry_points.map(|path| format!("./{path}")).collect();
    let project = files.text("pyproject.toml").unwrap_or_default();
    let requirements: Vec<Dependency> = python::requirements_in(project).collect();
    manifest.dependencies.extend(requirements);
    // A client unpacks a bundle, and runs none of its scripts.
    manifest
        .install_code
        .retain(|code| code.kind == InstallKind::PthImport);
    manifest.path = PATH.to_owned();
    manifest.identity = Some(identity);
    manifest.bundled = packages_inside(files);
    let names = match declared.server.kind.as_deref() {
        // uv installs the project's dependencies, whatever the bundle carries.
        Some("uv") => PYTHON_LOCK_FILES,
        _ if !manifest.bundled.is_empty() => &[],
        Some("python") => PYTHON_LOCK_FILES,
        _ => NODE_LOCK_FILES,
    };
    let document = |path: &&str| {
        Some(Document {
            path: (*path).to_owned(),
            text: files.text(path)?.to_owned(),
        })
    };
    declared.lock_files = names.iter().filter_map(document).collect();
    manifest.declared = Some(declared);
    Ok(())
}

fn packages_inside(files: &Files) -> Vec<Identity> {
    let identity_in = |(path, text): (&str, &str)| {
        let manifest = match paths::split(path) {
            (folder, "package.json") if is_installed_package(folder) => npm::parse(text)?,
            (folder, "METADATA") if folder.ends_with(".dist-info") => python::parse(path, text),
            _ => return None,
        };
        manifest.identity
    };
    let mut packages: Vec<_> = files.texts().filter_map(identity_in).collect();
    packages.sort();
    packages.dedup();
    packages
}

/// Deeper folders of a package can hold a `package.json` too, such as its tests' fixtures.
fn is_installed_package(folder: &str) -> bool {
    folder
        .rsplit_once("node_modules/")
        .is_some_and(|(_, name)| name.matches('/').count() == usize::from(name.starts_with('@')))
}
