//! Bundles (`.mcpb`, formerly `.dxt`): a zip file with a server and all that it needs.

use mcp_vet_engine::Ecosystem;
use mcp_vet_engine::PackageRef;
use serde_json::Value;
use url::Url;

use super::{Code, File, Installs, Kind, Published};
use crate::repository_url;
use crate::sources::{Fetched, Sources};
use crate::target::endpoint;
use crate::transport::Task;

pub(super) struct Mcpb;

pub(crate) fn is_bundle(file: &str) -> bool {
    file.ends_with(".mcpb") || file.ends_with(".dxt")
}

impl Kind for Mcpb {
    fn parse(&self, spec: &str) -> Option<PackageRef> {
        PackageRef::new(Ecosystem::Mcpb, &endpoint::clean(spec)?, None)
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

    /// The address is that of one version, so its digest holds.
    fn current(&self, declared: &PackageRef) -> Vec<PackageRef> {
        vec![declared.clone()]
    }

    fn language(&self) -> Option<&'static str> {
        None
    }

    fn manifest_file(&self) -> Option<&'static str> {
        None
    }

    fn release<'t>(
        &self,
        sources: &'t Sources,
        package: &'t PackageRef,
    ) -> Task<'t, Fetched<Published>> {
        Box::pin(release(sources, package))
    }

    fn osv_package(&self, _: &PackageRef) -> Option<Value> {
        None
    }
}

async fn release(sources: &Sources, package: &PackageRef) -> Fetched<Published> {
    let Ok(url) = Url::parse(package.name()) else {
        return Ok(None);
    };
    if !sources.bundle_exists(&url).await? {
        return Ok(None);
    }
    let mut published = Published::bare(package.clone(), Installs::Archive, Code::Archive);
    if let Some((project, release)) = package.name().split_once("/releases/") {
        let repository = repository_url::parse(project).map(|(repository, _)| repository);
        published.release.repository = repository.filter(|own| own.forge().is_some());
        let tag = release.trim_start_matches("download/").split('/').next();
        published.revisions.extend(tag.map(str::to_owned));
    }
    let digest = package.version().map(str::to_owned);
    published.file = Some(File {
        url,
        digest,
        subject: None,
        may_be_attested: false,
    });
    Ok(Some(published))
}
