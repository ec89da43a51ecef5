//! The one reading of each manifest, whether it comes from an archive, a repository or a registry.

mod hooks;
mod package_json;
mod requirement;

pub use hooks::{HOOKS_FILE, hook_commands, with_plugin_root};
pub use package_json::PackageJson;
pub use requirement::Requirement;
