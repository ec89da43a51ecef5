//! The addresses of bundles.

use mcp_vet_engine::{Ecosystem, PackageRef};
use serde_json::Value;
use url::Url;

use super::Names;
use crate::endpoint;

pub(super) struct Mcpb;

impl Names for Mcpb {
    fn parse(&self, spec: &str) -> Option<PackageRef> {
        PackageRef::new(Ecosystem::Mcpb, &endpoint::bare(spec)?, None)
    }

    fn parse_page(&self, page: &Url, segments: &[&str]) -> Option<Option<PackageRef>> {
        is_bundle(segments.last()?).then(|| self.parse(page.as_str()))
    }

    fn listed(&self, identifier: &str, _: Option<&str>, entry: &Value) -> Option<PackageRef> {
        let hex = entry["fileSha256"]
            .as_str()
            .or(entry["file_sha256"].as_str());
        let digest = hex.map(|hex| format!("sha256:{}", hex.to_ascii_lowercase()));
        Some(self.parse(identifier)?.at(digest.as_deref()))
    }
}

/// Whether a file of this name is a bundle.
pub fn is_bundle(file: &str) -> bool {
    file.ends_with(".mcpb") || file.ends_with(".dxt")
}
