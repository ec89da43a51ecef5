//! Bundles (`.mcpb`, formerly `.dxt`): a zip file with a server and all that it needs.

use mcp_vet_engine::PackageRef;
use serde_json::Value;
use url::Url;

use super::{Code, File, Installs, Kind, Published};
use crate::repository_url;
use crate::sources::{Fetched, Sources};
use crate::transport::Task;

pub(super) struct Mcpb;

impl Kind for Mcpb {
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
        published.release.repository = repository.filter(|it| it.forge().is_some());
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
