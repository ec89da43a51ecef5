//! Code that runs when a package is installed.

use serde::{Deserialize, Serialize};

use super::Location;

/// One way in which installing a package runs code.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct InstallCode {
    /// What makes it run.
    pub kind: InstallKind,
    /// The command, the dependency's address, the build backend, or the line of Python.
    pub command: String,
    /// Where that stands.
    pub location: Location,
    /// The package's own files that it runs, and those that they import.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<String>,
}

/// What makes code run at install.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum InstallKind {
    /// npm's script of this name: `preinstall`, `install` or `postinstall`.
    Script(String),
    /// A command in `binding.gyp`.
    GypCommand,
    /// The dependency of this name comes from Git or a URL.
    UrlDependency(String),
    /// An sdist is built.
    SdistBuild,
    /// A line of a `.pth` file imports, whenever Python starts.
    PthImport,
}
