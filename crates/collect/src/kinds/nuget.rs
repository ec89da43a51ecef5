//! NuGet packages, through deps.dev and the forge.

use mcp_vet_engine::Ecosystem;
use mcp_vet_engine::PackageRef;
use serde_json::{Value, json};

use super::{Installs, Kind, Published, described};
use crate::manifest::Manifest;
use crate::repository_url;
use crate::sources::{Fetched, Sources};
use crate::transport::Task;

const SDK: &str = "ModelContextProtocol";

pub(super) struct Nuget;

impl Kind for Nuget {
    fn language(&self) -> Option<&'static str> {
        Some("csharp")
    }

    fn manifest_file(&self) -> Option<&'static str> {
        Some(".csproj")
    }

    fn read_manifest(&self, stem: &str, text: &str) -> Option<Manifest> {
        let project = roxmltree::Document::parse(text).ok()?;
        // A build script may keep the id in a property of its own, whose name ends alike.
        let property = |ending: &str| {
            let named = project
                .descendants()
                .filter(|node| node.tag_name().name().ends_with(ending));
            named
                .filter_map(|node| node.text())
                .map(str::trim)
                .find(|value| !value.contains('$'))
        };
        let is_set = |name: &str, value: &str| {
            property(name).is_some_and(|it| it.eq_ignore_ascii_case(value))
        };
        let is_tool = is_set("PackAsTool", "true");
        let name =
            property("PackageId").or(is_tool.then(|| property("AssemblyName").unwrap_or(stem)));
        let name = name.filter(|_| !is_set("IsPackable", "false"));
        Some(Manifest {
            package: name.and_then(|name| PackageRef::new(Ecosystem::Nuget, name, None)),
            license: property("PackageLicenseExpression").map(str::to_owned),
            uses_mcp: text.contains(SDK) || text.contains("McpServer"),
            is_program: is_tool || is_set("OutputType", "Exe"),
            repository: property("RepositoryUrl").and_then(repository_url::parse),
        })
    }

    fn well_known_package(&self) -> Option<PackageRef> {
        PackageRef::new(Ecosystem::Nuget, SDK, None)
    }

    /// A .NET tool declares no dependencies: it carries them inside.
    fn release<'t>(
        &self,
        sources: &'t Sources,
        package: &'t PackageRef,
    ) -> Task<'t, Fetched<Published>> {
        Box::pin(described::release(sources, package, Installs::Repository))
    }

    fn osv_package(&self, package: &PackageRef) -> Option<Value> {
        Some(json!({ "name": package.name(), "ecosystem": "NuGet" }))
    }
}
