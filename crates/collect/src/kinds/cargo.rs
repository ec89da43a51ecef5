//! Crates, through deps.dev and the forge.

use mcp_vet_engine::Ecosystem;
use mcp_vet_engine::PackageRef;
use serde_json::{Value, json};

use super::{Installs, Kind, Published, described};
use crate::manifest::Manifest;
use crate::repository_url;
use crate::sources::{Fetched, Sources};
use crate::transport::Task;

const SDKS: [&str; 3] = ["rmcp", "rust-mcp-sdk", "mcp-core"];

pub(super) struct Cargo;

impl Kind for Cargo {
    fn language(&self) -> Option<&'static str> {
        Some("rust")
    }

    fn manifest_file(&self) -> Option<&'static str> {
        Some("Cargo.toml")
    }

    fn read_manifest(&self, _: &str, text: &str) -> Option<Manifest> {
        let manifest: Value = toml::from_str(text).ok()?;
        let field = |key: &str| {
            manifest["package"][key]
                .as_str()
                .or(manifest["workspace"]["package"][key].as_str())
        };
        let name = manifest["package"]["name"]
            .as_str()
            .filter(|_| manifest["package"]["publish"] != false);
        Some(Manifest {
            package: name.and_then(|name| PackageRef::new(Ecosystem::Cargo, name, None)),
            license: field("license").map(str::to_owned),
            uses_mcp: SDKS
                .iter()
                .any(|sdk| !manifest["dependencies"][sdk].is_null()),
            is_program: manifest["bin"].is_array(),
            repository: field("repository").and_then(repository_url::parse),
        })
    }

    fn well_known_package(&self) -> Option<PackageRef> {
        PackageRef::new(Ecosystem::Cargo, SDKS[0], None)
    }

    fn release<'t>(
        &self,
        sources: &'t Sources,
        package: &'t PackageRef,
    ) -> Task<'t, Fetched<Published>> {
        Box::pin(described::release(
            sources,
            package,
            Installs::GraphOrRepository,
        ))
    }

    fn osv_package(&self, package: &PackageRef) -> Option<Value> {
        Some(json!({ "purl": package.at(None) }))
    }
}
