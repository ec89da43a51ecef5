//! What a name stands for: one without a registry, or one of the MCP Registry.

use mcp_vet_engine::facts::Outage;
use mcp_vet_engine::{Origin, Subject};
use mcp_vet_targets::address;
use url::Url;

use crate::kinds;
use crate::sources::mcp_registry::{self, Entry};
use crate::sources::{Fetched, Sources};
use crate::together::join_all;

/// The subject itself, or for a name without a registry each package that has it.
pub(super) async fn meanings(sources: &Sources, subject: &Subject) -> Result<Vec<Subject>, Outage> {
    if subject.origin != Origin::BareName || subject.packages.is_empty() {
        return Ok(vec![subject.clone()]);
    }
    let mut asked = Vec::new();
    for package in &subject.packages {
        asked.push(kinds::brief_release(sources, package));
    }
    let records = join_all(asked).await;
    // A page without a proxy cannot read a 404, so there the user has to choose.
    let mut failures = records.iter().filter_map(|record| record.as_ref().err());
    if let Some(outage) = failures.find(|outage| !outage.cause.is_unreadable())
        && !records.iter().any(|record| matches!(record, Ok(None)))
    {
        return Err(outage.clone());
    }
    let possible = subject.packages.iter().zip(records);
    let possible = possible.filter(|(_, record)| !matches!(record, Ok(None)));
    let mut possible = Vec::from_iter(possible.map(|(package, _)| package));
    if possible.is_empty() {
        possible.push(&subject.packages[0]);
    }
    let alone = possible.into_iter().map(|package| Subject {
        packages: vec![package.clone()],
        origin: Origin::User,
        ..subject.clone()
    });
    Ok(alone.collect())
}

/// The MCP Registry's entry, if the subject is named by one.
pub(super) async fn listing(sources: &Sources, subject: &Subject) -> Option<Fetched<Entry>> {
    let name = subject.listing.as_ref();
    let name = name.filter(|_| subject.origin != Origin::ServerJson)?;
    Some(mcp_registry::entry(sources, name).await)
}

/// Adds the parts that a listing declares to those that the user gave.
pub(super) fn add_declared(subject: &mut Subject, declared: &Subject) {
    if subject.repository.is_none() {
        subject.repository.clone_from(&declared.repository);
        subject.subfolder.clone_from(&declared.subfolder);
    }
    for package in &declared.packages {
        if !subject
            .packages
            .iter()
            .any(|given| given.is_same_package(package))
        {
            subject.packages.push(package.clone());
        }
    }
    subject.endpoints.extend_from_slice(&declared.endpoints);
    subject.add_surroundings(declared.clone());
}

/// What the listing with exactly this endpoint declares, if one can be found.
pub(super) async fn listing_of(sources: &Sources, endpoint: &str) -> Fetched<Subject> {
    // The name of a private host is not for the registry to learn.
    let is_public = |url: &Url| {
        url.scheme() == "https" && !address::looks_local(url) && !endpoint.contains('{')
    };
    match Url::parse(endpoint).ok().filter(is_public) {
        Some(url) => mcp_registry::listing_of(sources, &url).await,
        None => Ok(None),
    }
}
