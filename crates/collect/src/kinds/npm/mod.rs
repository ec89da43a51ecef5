//! npm's registry.

mod packument;
mod version;

use packument::Packument;
use version::{owners, read_version, readme};

use jiff::Timestamp;
use mcp_vet_engine::Ecosystem;
use mcp_vet_engine::facts::{Cause, Outage, Source};
use mcp_vet_engine::manifests::PackageJson;
use mcp_vet_engine::rules::{FRESH_FOR, SEASONED_AFTER};
use mcp_vet_engine::{PackageRef, RepositoryRef, encode_component};
use nodejs_semver::{Range, Version};
use serde_json::{Value, json};

use super::{Attested, File, Kind, Predecessors, Published, highest_aged};
use crate::manifest::Manifest;
use crate::repository_url;
use crate::sources::http::{Allowance, SourceRequest};
use crate::sources::{Fetched, Sources, deps_dev};
use crate::transport::Task;

const SDKS: [&str; 5] = [
    "@modelcontextprotocol/sdk",
    "@modelcontextprotocol/server",
    "fastmcp",
    "mcp-framework",
    "xmcp",
];

pub(super) struct Npm;

impl Kind for Npm {
    fn language(&self) -> Option<&'static str> {
        Some("javascript")
    }

    fn manifest_file(&self) -> Option<&'static str> {
        Some("package.json")
    }

    fn read_manifest(&self, _: &str, text: &str) -> Option<Manifest> {
        let manifest = mcp_vet_targets::parse_json(text).ok()?;
        let package = PackageJson(&manifest);
        let name = package.name().filter(|_| !package.is_private());
        let lists_sdk = |list: &&str| SDKS.iter().any(|sdk| !manifest[list][sdk].is_null());
        let lists = ["dependencies", "devDependencies", "peerDependencies"];
        Some(Manifest {
            package: name.and_then(|name| PackageRef::new(Ecosystem::Npm, name, None)),
            license: package.license(),
            uses_mcp: manifest["mcpName"].is_string() || lists.iter().any(lists_sdk),
            // One that names its system is a platform's binary, which another package starts.
            is_program: !manifest["bin"].is_null() && manifest["cpu"].is_null(),
            repository: repository(package),
        })
    }

    fn well_known_package(&self) -> Option<PackageRef> {
        PackageRef::new(Ecosystem::Npm, SDKS[0], None)
    }

    fn release<'t>(
        &self,
        sources: &'t Sources,
        package: &'t PackageRef,
    ) -> Task<'t, Fetched<Published>> {
        Box::pin(release(sources, package))
    }

    fn brief_release<'t>(
        &self,
        sources: &'t Sources,
        package: &'t PackageRef,
    ) -> Task<'t, Fetched<Published>> {
        Box::pin(brief_release(sources, package))
    }

    fn chosen_at<'t>(
        &self,
        sources: &'t Sources,
        package: &'t PackageRef,
        time: Timestamp,
    ) -> Task<'t, Fetched<PackageRef>> {
        Box::pin(chosen_at(sources, package, time))
    }

    fn attestation<'t>(
        &self,
        sources: &'t Sources,
        package: &'t PackageRef,
        _: &'t File,
    ) -> Task<'t, Result<Attested, Outage>> {
        Box::pin(attestation(sources, package))
    }

    fn osv_package(&self, package: &PackageRef) -> Option<Value> {
        Some(json!({ "name": package.name(), "ecosystem": "npm" }))
    }
}

fn route(package: &PackageRef) -> String {
    encode_component(package.name())
        .replacen("%40", "@", 1)
        .replace("%2F", "%2f")
}

async fn release(sources: &Sources, package: &PackageRef) -> Fetched<Published> {
    sources.find_registry(package).await?;
    let request = SourceRequest::new(Source::Npm, route(package)).allowing(Allowance::INDEX);
    let reply = match sources.send(request.clone()).await {
        Err(Outage {
            cause: Cause::TooLarge,
            ..
        }) => return release_of_many(sources, package).await,
        Err(Outage {
            cause: Cause::Unreadable | Cause::Proxy,
            ..
        }) if is_unknown(sources, package).await => match sources.send(request).await {
            Err(Outage {
                cause: Cause::Unreadable | Cause::Proxy,
                ..
            }) => return Ok(None),
            again => again?,
        },
        first => first?,
    };
    let Some(reply) = reply.found()? else {
        return Ok(None);
    };
    let packument: Packument<'_> = reply.parse()?;
    if packument.versions.is_empty() {
        return if packument.time.is_object() {
            Ok(None)
        } else {
            Err(reply.outage(Cause::BadReply))
        };
    }
    let Some((version, document)) = packument.pick(package.version()) else {
        return Ok(None);
    };
    let document =
        serde_json::from_str(document.get()).map_err(|_| reply.outage(Cause::BadReply))?;
    let Some(mut published) = read_version(sources, package, &document).await? else {
        return Ok(None);
    };
    let release = &mut published.release;
    if packument.maintainers.is_array() {
        release.owners = owners(&packument.maintainers);
    }
    if packument.is_newest(version) {
        release.readme = release.readme.take().or_else(|| readme(&packument.readme));
    }
    if !published
        .file
        .as_ref()
        .is_some_and(|file| file.may_be_attested)
    {
        release.earlier_provenance = packument.attested_before(version);
    }
    release.published_at = packument.published_at(version);
    if release.is_younger_than(SEASONED_AFTER, sources.now()) {
        published.predecessors = predecessors(sources, package, &packument, version).await?;
    }
    Ok(Some(published))
}

async fn chosen_at(
    sources: &Sources,
    package: &PackageRef,
    time: Timestamp,
) -> Fetched<PackageRef> {
    sources.find_registry(package).await?;
    let request = SourceRequest::new(Source::Npm, route(package)).allowing(Allowance::INDEX);
    let Some(reply) = sources.send(request).await?.found()? else {
        return Ok(None);
    };
    let mut packument: Packument<'_> = reply.parse()?;
    let mut versions = std::mem::take(&mut packument.versions);
    versions.retain(|number, _| packument.published_at(number).is_none_or(|it| it <= time));
    packument.versions = versions;
    // For a tag that has moved on since, npm takes the highest version below it.
    let tagged = packument.tags.get(package.version().unwrap_or("latest"));
    let below_tag = tagged.and_then(Value::as_str).map(|it| format!("<={it}"));
    let chosen = packument
        .pick(package.version())
        .or_else(|| packument.pick(Some(&below_tag?)));
    Ok(chosen.map(|(number, _)| package.at(Some(number))))
}

/// The packument holds every version's record, so this takes no request.
async fn predecessors(
    sources: &Sources,
    package: &PackageRef,
    packument: &Packument<'_>,
    version: &str,
) -> Result<Predecessors, Outage> {
    let earlier = packument.dated_before(version);
    let highest = |age| highest_aged(&earlier, age, sources.now()).map(|(_, number)| number);
    let mut baseline = None;
    if let Some(number) = highest(SEASONED_AFTER) {
        let document = serde_json::from_str(packument.versions[number].get()).unwrap_or_default();
        baseline = read_version(sources, package, &document).await?;
        if let Some(baseline) = &mut baseline {
            baseline.release.published_at = packument.published_at(number);
        }
    }
    Ok(Predecessors {
        settled: highest(FRESH_FOR).map(|number| package.at(Some(number))),
        baseline: baseline.map(Box::new),
    })
}

/// Marks a request for the abbreviated packument, since the proxy passes on no header.
const ABBREVIATED: &str = "?abbreviated";

pub(crate) fn media_type(path: &str) -> Option<&'static str> {
    path.ends_with(ABBREVIATED)
        .then_some("application/vnd.npm.install-v1+json")
}

/// For a package whose whole packument is too large. The abbreviated one settles a range.
async fn release_of_many(sources: &Sources, package: &PackageRef) -> Fetched<Published> {
    let is_range = |wanted: &str| Version::parse(wanted).is_err() && Range::parse(wanted).is_ok();
    if !package.version().is_some_and(is_range) {
        return version_document(sources, package).await;
    }
    let path = route(package) + ABBREVIATED;
    let accept = media_type(&path).unwrap_or_default();
    let request = SourceRequest::new(Source::Npm, path)
        .accepting(accept)
        .allowing(Allowance::INDEX);
    let reply = sources.send(request).await?.required()?;
    match reply.parse::<Packument<'_>>()?.pick(package.version()) {
        Some((version, _)) => version_document(sources, &package.at(Some(version))).await,
        None => Ok(None),
    }
}

async fn brief_release(sources: &Sources, package: &PackageRef) -> Fetched<Published> {
    sources.find_registry(package).await?;
    if package
        .version()
        .is_none_or(|version| Version::parse(version).is_ok())
        && let Ok(found) = version_document(sources, package).await
    {
        return Ok(found);
    }
    release(sources, package).await
}

async fn version_document(sources: &Sources, package: &PackageRef) -> Fetched<Published> {
    let path = format!(
        "{}/{}",
        route(package),
        encode_component(package.version().unwrap_or("latest"))
    );
    match sources.json(Source::Npm, path).await? {
        Some(document) => read_version(sources, package, &document).await,
        None => Ok(None),
    }
}

/// npm's 404 has no CORS header, so a browser sees it as it sees an outage. It is taken for a 404
/// only if npm answers about another package, and deps.dev is up and does not know this one.
async fn is_unknown(sources: &Sources, package: &PackageRef) -> bool {
    let Some(well_known) = Npm.well_known_package() else {
        return false;
    };
    let (npm, control, own) = futures_util::join!(
        version_document(sources, &well_known),
        deps_dev::default_version(sources, &well_known),
        deps_dev::default_version(sources, package),
    );
    let is_missing = matches!(
        own,
        Ok(None)
            | Err(Outage {
                cause: Cause::Unreadable | Cause::Proxy,
                ..
            })
    );
    matches!((npm, control), (Ok(Some(_)), Ok(Some(_)))) && is_missing
}

/// The repository that it names, with the package's folder.
pub(crate) fn repository(package: PackageJson) -> Option<(RepositoryRef, Option<String>)> {
    let (address, directory) = package.repository()?;
    let (repository, linked) = repository_url::parse(address)?;
    Some((
        repository,
        directory.and_then(repository_url::subfolder).or(linked),
    ))
}

async fn attestation(sources: &Sources, package: &PackageRef) -> Result<Attested, Outage> {
    let version = encode_component(package.version().unwrap_or_default());
    let path = format!("-/npm/v1/attestations/{}@{version}", route(package));
    let url = format!("{}/{path}", sources.base(Source::Npm).await?);
    let bundle = sources
        .download_listed(SourceRequest::new(Source::Npm, path))
        .await;
    Ok(Attested {
        bundle: Some((url, bundle)),
        earlier: None,
    })
}
