//! Which version was the newest at some time, or is in a range.

use super::index::{self, index, version_of};
use super::{Upload, exact_release, preference, request_for};
use crate::kinds::{Predecessors, highest_aged};
use crate::sources::{Fetched, Sources};
use jiff::Timestamp;
use mcp_vet_engine::facts::{Cause, Outage, Source};
use mcp_vet_engine::rules::{FRESH_FOR, SEASONED_AFTER};
use mcp_vet_engine::{PackageRef, encode_component};
use pep440_rs::{Version, VersionSpecifiers};
use serde::Deserialize;
use std::collections::BTreeMap;

/// Only the reply without a version lists all releases.
#[derive(Deserialize)]
pub(super) struct Listing {
    #[serde(default)]
    pub(super) releases: BTreeMap<String, Vec<Upload>>,
}

async fn listing(sources: &Sources, package: &PackageRef) -> Fetched<Listing> {
    let path = format!("pypi/{}/json", encode_component(package.name()));
    match sources.send(request_for(path)).await?.json()? {
        Some(listing) => Ok(Some(listing)),
        None => index::listing(sources, package).await,
    }
}

pub(super) async fn chosen_at(
    sources: &Sources,
    asked: &PackageRef,
    time: Timestamp,
) -> Fetched<PackageRef> {
    sources.find_registry(asked).await?;
    let range: Option<VersionSpecifiers> = match asked.version().map(str::parse).transpose() {
        Ok(range) => range,
        Err(_exact) => return Ok(Some(asked.clone())),
    };
    let Some(Listing { releases }) = listing(sources, asked).await? else {
        return Ok(None);
    };
    let was_there = |upload: &Upload| !upload.yanked && upload.date().is_some_and(|it| it <= time);
    let offered = releases
        .iter()
        .filter(|(_, uploads)| uploads.iter().any(was_there));
    let versions =
        offered.filter_map(|(number, _)| Some((number.parse::<Version>().ok()?, number)));
    let newest = versions
        .filter(|(version, _)| range.as_ref().is_none_or(|range| range.contains(version)))
        .max_by_key(|(version, _)| (version.is_stable(), version.clone()));
    Ok(newest.map(|(_, number)| asked.at(Some(number))))
}

pub(super) async fn predecessors(
    sources: &Sources,
    package: &PackageRef,
) -> Result<Predecessors, Outage> {
    let Some(present) = package
        .version()
        .and_then(|number| number.parse::<Version>().ok())
    else {
        return Ok(Predecessors::default());
    };
    let vanished = Outage::new(Source::Pypi, Cause::Status(404));
    let listing = listing(sources, package).await?.ok_or(vanished)?;
    let earlier = Vec::from_iter(listing.releases.iter().filter_map(|(number, uploads)| {
        let other: Version = number.parse().ok()?;
        let counts = other < present && (other.is_stable() || !present.is_stable());
        let upload = uploads
            .iter()
            .min_by_key(|upload| preference(&upload.filename))?;
        (counts && !upload.yanked).then_some(((other, number), upload.date()?))
    }));
    let highest = |age| {
        highest_aged(&earlier, age, sources.now()).map(|(_, number)| package.at(Some(number)))
    };
    let (settled, seasoned) = (highest(FRESH_FOR), highest(SEASONED_AFTER));
    let baseline = match seasoned {
        Some(seasoned) => exact_release(sources, &seasoned).await?.map(Box::new),
        None => None,
    };
    Ok(Predecessors { settled, baseline })
}

/// The version that pip would choose for a range: the newest that fits and is not yanked, and a
/// pre-release only if there is no other.
pub(super) async fn newest_in(
    sources: &Sources,
    package: &PackageRef,
    range: &VersionSpecifiers,
) -> Fetched<PackageRef> {
    let Some(index) = index(sources, package).await? else {
        return Ok(None);
    };
    let offered = index
        .files
        .iter()
        .filter(|file| file.yanked.is_null() || file.yanked == false);
    let versions = offered.filter_map(|file| {
        let text = version_of(&file.filename)?;
        Some((text.parse::<Version>().ok()?, text))
    });
    let newest = versions
        .filter(|(version, _)| range.contains(version))
        .max_by_key(|(version, _)| (version.is_stable(), version.clone()));
    Ok(newest.map(|(_, text)| package.at(Some(text))))
}
