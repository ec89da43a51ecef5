//! What a package's manifest in a repository says, whatever its kind.

use mcp_vet_engine::{PackageRef, RepositoryRef};

use crate::kinds::{self, Kind};

#[derive(Clone, Default)]
pub(crate) struct Manifest {
    /// The package that it publishes, unless it is private.
    pub(crate) package: Option<PackageRef>,
    pub(crate) license: Option<String>,
    /// Whether it depends on an MCP SDK, or says itself that it is a server.
    pub(crate) uses_mcp: bool,
    /// Whether it installs something to run, which a library does not.
    pub(crate) is_program: bool,
    /// The repository and the folder that it names.
    pub(crate) repository: Option<(RepositoryRef, Option<String>)>,
}

/// The kind of package that a file of this name declares.
pub(crate) fn kind_of(file: &str) -> Option<&'static dyn Kind> {
    let fits = |it: &str| it == file || (it.starts_with('.') && file.ends_with(it));
    kinds::all().find(|kind| kind.manifest_file().is_some_and(fits))
}

/// The manifests that can be asked for without a list of files.
pub(crate) fn fixed_names() -> impl Iterator<Item = &'static str> {
    kinds::all()
        .filter_map(Kind::manifest_file)
        .filter(|file| !file.starts_with('.'))
}

/// None if a file of this name is no manifest, or if it does not parse.
pub(crate) fn read(file: &str, text: &str) -> Option<Manifest> {
    let (stem, _) = file.rsplit_once('.')?;
    kind_of(file)?.read_manifest(stem, text)
}

/// Whether a file of this name declares a package or a server.
pub fn is_declaration(file: &str) -> bool {
    file == crate::server_json::FILE || kind_of(file).is_some()
}
