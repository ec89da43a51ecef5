//! The one reading of each manifest, whether it comes from an archive, a repository or a registry.

mod package_json;
mod requirement;

pub use package_json::PackageJson;
pub use requirement::Requirement;
