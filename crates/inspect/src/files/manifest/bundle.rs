//! The `manifest.json` of a bundle (`.mcpb`, formerly `.dxt`), and the packages inside it.

use mcp_vet_engine::facts::{ArchiveProblem, Identity, InstallKind};
use mcp_vet_engine::manifests::PackageJson;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::{Dependency, Manifest, npm, python};
use crate::files::unpack::damaged;
use crate::files::{Files, paths};

const PATH: &str = "manifest.json";
/// Commands that fetch the package which is named after them.
const PACKAGE_RUNNERS: &[&str] = &["npx", "bunx", "pnpx", "uvx"];

/// What the manifest tells the client. None of it is tied to the code.
#[derive(Deserialize)]
pub(crate) struct Declared {
    #[serde(default)]
    pub(crate) tools: Vec<Map<String, Value>>,
    #[serde(default)]
    pub(crate) prompts: Vec<Map<String, Value>>,
    server: Server,
}

#[derive(Deserialize)]
struct Server {
    #[serde(rename = "type")]
    kind: Option<String>,
    entry_point: Option<String>,
    #[serde(default)]
    mcp_config: Launch,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Launch {
    command: String,
    args: Vec<String>,
}

impl Declared {
    pub(crate) fn is_binary(&self) -> bool {
        self.server.kind.as_deref() == Some("binary")
    }

    /// The package that runs instead of the bundle's own code, without its version.
    pub(crate) fn launched_package(&self) -> Option<&str> {
        let Launch { command, args } = &self.server.mcp_config;
        let package = args.iter().find(|argument| !argument.starts_with('-'))?;
        let version = package.match_indices(['@', '=']).find(|&(at, _)| at > 0);
        let name = version.map_or(package.as_str(), |(at, _)| &package[..at]);
        PACKAGE_RUNNERS.contains(&command.as_str()).then_some(name)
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
    let declared = Declared::deserialize(&json).map_err(|error| broken(&error))?;
    let identity =
        npm::identity("mcpb", PackageJson(&json)).ok_or_else(|| broken(&"missing field `name`"))?;

    let Server {
        entry_point,
        mcp_config,
        ..
    } = &declared.server;
    let arguments = mcp_config.args.iter();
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
