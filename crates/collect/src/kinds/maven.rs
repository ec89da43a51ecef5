//! Maven artifacts, which are met as the dependencies of images.

use mcp_vet_engine::PackageRef;
use serde_json::{Value, json};

use super::{Installs, Kind, Published, described};
use crate::sources::{Fetched, Sources};
use crate::transport::Task;

pub(super) struct Maven;

impl Kind for Maven {
    fn language(&self) -> Option<&'static str> {
        Some("java")
    }

    fn manifest_file(&self) -> Option<&'static str> {
        None
    }

    fn release<'t>(
        &self,
        sources: &'t Sources,
        package: &'t PackageRef,
    ) -> Task<'t, Fetched<Published>> {
        Box::pin(described::release(sources, package, Installs::Graph))
    }

    fn osv_package(&self, package: &PackageRef) -> Option<Value> {
        Some(json!({ "purl": package.at(None) }))
    }
}
