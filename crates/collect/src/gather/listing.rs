//! What the MCP Registry adds to a subject.

use mcp_vet_engine::Subject;
use mcp_vet_engine::facts::{Cause, Outage, Source};
use mcp_vet_engine::{Origin, PackageRef};
use url::Url;

use super::Run;
use super::parts::all_unknown;
use super::repository::Place;
use crate::address;
use crate::sources::{Fetched, mcp_registry};

impl Run<'_> {
    /// Adds what a named listing declares. Gives the outage, if that is not known.
    pub(super) async fn add_listing(&self, subject: &mut Subject) -> Option<Outage> {
        let name = subject
            .listing
            .clone()
            .filter(|_| subject.origin != Origin::ServerJson)?;
        self.wait_for_registry();
        let answer = mcp_registry::entry(self.sources, &name).await;
        let status = answer
            .as_ref()
            .map(|entry| entry.as_ref().map(|entry| entry.status.clone()));
        self.update(|facts| facts.listing = Some(status.map_err(Clone::clone).into()));
        let declared = match answer {
            Ok(entry) => entry?.declared,
            Err(outage) => return Some(outage),
        };
        if subject.repository.is_none() {
            (subject.repository, subject.subfolder) = (declared.repository, declared.subfolder);
        }
        let is_new = |package: &PackageRef| {
            !subject
                .packages
                .iter()
                .any(|given| given.is_same_package(package))
        };
        let new_packages: Vec<_> = declared.packages.into_iter().filter(is_new).collect();
        subject.packages.extend(new_packages);
        subject.endpoints.extend(declared.endpoints);
        self.update(|facts| facts.unsupported = declared.unsupported);
        None
    }

    /// The repository that an endpoint's listing names, if one can be found.
    pub(super) async fn place_by_listing(&self, endpoint: &str) -> Fetched<Place> {
        // The name of a private host is not for the registry to learn.
        let is_public = |url: &Url| {
            url.scheme() == "https" && !address::looks_local(url) && !endpoint.contains('{')
        };
        let Some(url) = Url::parse(endpoint).ok().filter(is_public) else {
            return Ok(None);
        };
        self.wait_for_registry();
        let Some(declared) = mcp_registry::listing_of(self.sources, &url).await? else {
            return Ok(None);
        };
        self.update(|facts| facts.found_listing = declared.listing);
        Ok(declared.repository.map(|name| Place {
            name,
            subfolder: declared.subfolder,
            claimed: true,
        }))
    }

    fn wait_for_registry(&self) {
        self.update(|facts| {
            facts.unknown = all_unknown(Outage::new(Source::McpRegistry, Cause::Pending))
        });
    }
}
