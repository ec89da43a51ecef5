//! What a package's manifest in a repository says, whatever its kind.

use mcp_vet_engine::PackageRef;

use crate::kinds::{self, Kind};

#[derive(Clone, Default)]
pub(crate) struct Manifest {
    /// The package that it publishes, unless it is private.
    pub(crate) package: Option<PackageRef>,
    pub(crate) license: Option<String>,
    /// Whether it depends on an MCP SDK, or says itself that it is a server.
    pub(crate) uses_mcp: bool,
}

/// The kind of package that a file of this name declares.
pub(crate) fn kind_of(file: &str) -> Option<&'static dyn Kind> {
    kinds::all().find(|kind| kind.manifest_file() == file)
}

/// Whether a file of this name declares a package or a server.
pub(crate) fn is_declaration(file: &str) -> bool {
    file == crate::server_json::FILE || kind_of(file).is_some()
}
