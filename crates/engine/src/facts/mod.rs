//! What is known about a server, as plain serialisable data.

mod answer;
mod archive;
mod attestation;
mod baseline;
mod endpoint;
mod flow;
mod install_code;
mod package;
mod reading;
mod repository;
mod setup;
mod tool;

pub use answer::{Answer, Cause, Outage, Source};
pub use archive::{ArchiveProblem, Coverage, Document, LocatedText};
pub use attestation::{Attestation, AttestationFlaw, Build};
pub use baseline::{Baseline, Earlier, NewDependency, RepositoryCopy};
pub use endpoint::{EndpointFacts, Handshake, Probe};
pub use flow::{Address, Flow, FlowSink, FlowSource, Moment, StartedFile};
pub use install_code::{InstallCode, InstallKind};
use jiff::Timestamp;
pub use package::{
    Advisories, Advisory, Archive, Basis, Neighbour, PackageFacts, Provenance, Publisher, Release,
};
pub use reading::{
    Capability, CapabilityId, Identity, Reading, Stray, StrayForm, Unread, UnreadReason,
};
pub use repository::{
    Activity, Declarations, ForgeLicense, OtherName, Repository, RepositoryFacts, Scorecard,
    SourceCode,
};
use serde::{Deserialize, Serialize};
pub use setup::{LEFT_OUT, Private, Setup};
pub use tool::{Hint, Location, Tool};

use crate::Sort;
use crate::{PackageRef, Subject};

/// Everything that a verdict rests on, the time and each source's outcome included.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Facts {
    /// When they were collected.
    pub checked_at: Timestamp,
    /// What the user asked about.
    pub asked: Subject,
    /// Whether they are about an invented server.
    pub demo: bool,
    /// The status of the server's MCP Registry entry, if it was asked for by that name.
    pub listing: Option<Answer<String>>,
    /// Why parts of the server may not have been found.
    pub unknown: Unknown,
    /// Parts that a listing declares and that cannot be checked.
    pub unsupported: Vec<crate::Message>,
    /// What its listing or its bundle starts, or its address names, that was not followed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unchecked_code: Vec<crate::Unfollowed>,
    /// Its repository.
    pub repository: Option<RepositoryFacts>,
    /// Its packages.
    pub packages: Vec<PackageFacts>,
    /// Its endpoints.
    pub endpoints: Vec<EndpointFacts>,
    /// What each of the user's own `tools/list` files or archives holds.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub supplied: Vec<Answer<Reading>>,
    /// Advisories about the packages that those files are, or hold.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub supplied_advisories: Option<Advisories>,
    /// Malware advisories about the versions on its badge, where an outage hides which it has now.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub last_seen_malware: Vec<Advisory>,
    /// The findings in its text that whoever runs this check has set aside.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub set_aside: Vec<SetAside>,
    /// The packages that run with it. They can fail a check, and earn no points.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub companions: Vec<PackageFacts>,
    /// The registries that its launch line names, other than those that were asked.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub other_registries: Vec<String>,
    /// The commands that its plugin's hooks run.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hooks: Vec<String>,
    /// The variables and headers that its listing declares to be secret.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub listed_secrets: Vec<String>,
    /// The MCP Registry listing that was found for its endpoint.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub found_listing: Option<String>,
    /// How the user's configuration starts it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub setup: Option<Setup>,
}

/// A text that was wrongly accused.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SetAside {
    /// That of the text, as its finding gives it.
    pub digest: String,
    /// Why it is harmless.
    pub reason: String,
}

/// Outages met while finding a server's parts: it may have more than are known.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[allow(missing_docs)]
pub struct Unknown {
    pub repository: Option<Outage>,
    pub packages: Option<Outage>,
    pub endpoints: Option<Outage>,
}

impl Unknown {
    /// For a server of which this outage hides every part.
    pub fn all(outage: Outage) -> Self {
        Self {
            repository: Some(outage.clone()),
            packages: Some(outage.clone()),
            endpoints: Some(outage),
        }
    }
}

impl Facts {
    /// Its packages, then its companions.
    pub fn all_packages(&self) -> impl Iterator<Item = &PackageFacts> {
        self.packages.iter().chain(&self.companions)
    }

    /// Whether an outage hides which version of this package it has, if any.
    pub fn hides_version_of(&self, package: &PackageRef) -> bool {
        let mut packages = self.all_packages();
        match packages.find(|found| found.named.is_same_package(package)) {
            Some(found) => found.release.outage().is_some(),
            None => self.unknown.packages.is_some(),
        }
    }

    /// Its name in the MCP Registry, as given or found.
    pub fn listing_name(&self) -> Option<&String> {
        self.asked.listing.as_ref().or(self.found_listing.as_ref())
    }
    /// The subject with all the parts that were found, under their present names and exact
    /// versions.
    pub fn subject(&self) -> Subject {
        let packages = self
            .packages
            .iter()
            .map(|package| package.resolved().clone());
        Subject {
            listed_secrets: Vec::new(),
            plugin: self.asked.plugin.clone(),
            name: self.asked.name.clone(),
            repository: self
                .repository
                .as_ref()
                .map(|repository| repository.current_name().clone()),
            subfolder: self
                .repository
                .as_ref()
                .and_then(|repository| repository.subfolder.clone()),
            packages: packages.collect(),
            endpoints: self
                .endpoints
                .iter()
                .map(|endpoint| endpoint.url.clone())
                .collect(),
            listing: self.listing_name().cloned(),
            revision: self.asked.revision.clone(),
            companions: self
                .companions
                .iter()
                .map(|companion| companion.resolved().clone())
                .collect(),
            registries: self.other_registries.clone(),
            branch: self.asked.branch.clone(),
            is_cloned: self.asked.is_cloned,
            extras: self.asked.extras.clone(),
            published_before: self.asked.published_before,
            unchecked_code: [&*self.asked.unchecked_code, &self.unchecked_code].concat(),
            setup: None,
            private: Private::default(),
            unsupported: self
                .asked
                .unsupported
                .iter()
                .chain(&self.unsupported)
                .cloned()
                .collect(),
            origin: crate::Origin::User,
        }
    }

    /// A digest of the repository's READMEs and the packages' versions; none if an outage hides one
    /// of them.
    pub(crate) fn digest_of_versions(&self) -> Option<String> {
        if self.unknown.repository.is_some() || self.unknown.packages.is_some() {
            return None;
        }
        let mut parts = Vec::new();
        for package in self.all_packages() {
            parts.push(
                package
                    .release
                    .known()
                    .ok()?
                    .map(|release| release.package.to_string())
                    .unwrap_or_default(),
            );
        }
        parts.order();
        parts.push(self.readme_digest()?);
        Some(crate::inventory::digest(&parts.join("\n")))
    }

    pub(crate) fn readme_digest(&self) -> Option<String> {
        let readmes = match &self.repository {
            // The search for its folder failed, so these may be another folder's.
            Some(repository)
                if repository.claimed && repository.declarations.outage().is_some() =>
            {
                return None;
            }
            Some(repository) => repository.readmes.known().ok()?,
            None if self.unknown.repository.is_some() => return None,
            None => None,
        };
        let texts: Vec<_> = readmes
            .into_iter()
            .flatten()
            .map(|readme| readme.text.as_str())
            .collect();
        Some(crate::inventory::digest(&texts.join("\0")))
    }
}
