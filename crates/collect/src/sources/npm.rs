//! npm's registry.

use std::collections::BTreeMap;

use mcp_vet_engine::facts::{Cause, Outage, Release, Source};
use mcp_vet_engine::{PackageRef, Registry, encode_component};
use semver::{Version, VersionReq};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::http::{Allowance, Ask};
use super::registries::{self, Attested, File, Published};
use super::{Answer, Sources, deps_dev};
use crate::manifest;

/// Versions stay unparsed, since a packument can hold thousands.
#[derive(Deserialize)]
struct Packument<'a> {
    #[serde(default, rename = "dist-tags")]
    tags: BTreeMap<String, Value>,
    #[serde(default, borrow)]
    versions: BTreeMap<String, &'a RawValue>,
    #[serde(default)]
    time: Value,
    #[serde(default)]
    maintainers: Value,
    #[serde(default)]
    readme: Value,
}

fn route(package: &PackageRef) -> String {
    encode_component(package.name())
        .replacen("%40", "@", 1)
        .replace("%2F", "%2f")
}

pub(super) async fn release(sources: &Sources, package: &PackageRef) -> Answer<Published> {
    let ask = Ask::new(Source::Npm, route(package)).allowing(Allowance::INDEX);
    let reply = match sources.ask(ask.clone()).await {
        Err(Outage {
            cause: Cause::TooLarge,
            ..
        }) => return version_document(sources, package).await,
        Err(Outage {
            cause: Cause::Unreadable,
            ..
        }) if is_unknown(sources, package).await => match sources.ask(ask).await {
            Err(Outage {
                cause: Cause::Unreadable,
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
    Ok(Some(published))
}

pub(super) async fn brief_release(sources: &Sources, package: &PackageRef) -> Answer<Published> {
    if package
        .version()
        .is_none_or(|version| Version::parse(version).is_ok())
        && let Ok(found) = version_document(sources, package).await
    {
        return Ok(found);
    }
    release(sources, package).await
}

async fn version_document(sources: &Sources, package: &PackageRef) -> Answer<Published> {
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

/// npm's 404 has no CORS header, so a browser sees it as it sees an outage. It is taken for a 404 only if npm answers
/// about another package, and deps.dev is up and does not know this one.
async fn is_unknown(sources: &Sources, package: &PackageRef) -> bool {
    let Some(landmark) = registries::landmark(Registry::Npm) else {
        return false;
    };
    let (npm, control, own) = futures_util::join!(
        version_document(sources, &landmark),
        deps_dev::default_version(sources, &landmark),
        deps_dev::default_version(sources, package),
    );
    let is_missing = matches!(
        own,
        Ok(None)
            | Err(Outage {
                cause: Cause::Unreadable,
                ..
            })
    );
    matches!((npm, control), (Ok(Some(_)), Ok(Some(_)))) && is_missing
}

impl Packument<'_> {
    /// The version that npm would install.
    fn pick(&self, wanted: Option<&str>) -> Option<(&str, &RawValue)> {
        let tagged = |tag: &str| self.tags.get(tag).and_then(Value::as_str);
        let exact = |version: &str| {
            self.versions
                .get_key_value(version)
                .map(|(key, value)| (key.as_str(), *value))
        };
        let wanted = wanted.or(tagged("latest")).unwrap_or("*");
        exact(
            tagged(wanted)
                .unwrap_or(wanted)
                .trim_start_matches(['v', '=']),
        )
        .or_else(|| {
            let ranges: Vec<_> = wanted.split("||").filter_map(range).collect();
            let fits = |version: &Version| ranges.iter().any(|range| range.matches(version));
            let latest = tagged("latest")
                .and_then(|latest| Version::parse(latest).ok())
                .filter(fits);
            let highest = || {
                self.versions
                    .keys()
                    .filter_map(|key| Version::parse(key).ok())
                    .filter(fits)
                    .max()
            };
            exact(&latest.or_else(highest)?.to_string())
        })
    }

    /// The packument's README is that of the version published last.
    fn is_newest(&self, version: &str) -> bool {
        let published = |version: &str| self.time.get(version).and_then(Value::as_str);
        self.versions
            .keys()
            .all(|other| published(other) <= published(version))
    }

    fn attested_before(&self, version: &str) -> Option<String> {
        let own = Version::parse(version).ok()?;
        let attested = self
            .versions
            .iter()
            .filter(|(_, document)| document.get().contains("\"attestations\":"));
        let earlier = attested
            .filter_map(|(key, _)| Version::parse(key).ok())
            .filter(|other| *other < own);
        earlier
            .filter(|other| other.pre.is_empty())
            .max()
            .map(|newest| newest.to_string())
    }
}

/// npm separates comparators by spaces and reads a bare `1.2` as `=1.2`; the `semver` crate does neither.
fn range(text: &str) -> Option<VersionReq> {
    let exact = |part: &str| {
        if part.starts_with(|c: char| c.is_ascii_digit()) {
            format!("={part}")
        } else {
            part.to_owned()
        }
    };
    text.split_whitespace()
        .map(exact)
        .collect::<Vec<_>>()
        .join(", ")
        .parse()
        .ok()
}

async fn read_version(
    sources: &Sources,
    asked: &PackageRef,
    document: &Value,
) -> Answer<Published> {
    let bad_reply = || Outage::new(Source::Npm, Cause::BadReply);
    let version = document["version"].as_str().ok_or_else(bad_reply)?;
    let (repository, directory) = manifest::npm_repository(&document["repository"]).unzip();
    let is_holder = document["description"] == "security holding package"
        || repository
            .as_ref()
            .is_some_and(|repository| repository.path() == "npm/security-holder");
    if is_holder && version.contains("security") {
        return Ok(None);
    }
    let package = asked.at(Some(version));
    let dist = &document["dist"];
    let digest = dist["integrity"]
        .as_str()
        .map(str::to_owned)
        .or(dist["shasum"].as_str().map(|hex| format!("sha1:{hex}")));
    let file = File {
        url: dist["tarball"]
            .as_str()
            .and_then(|url| url.parse().ok())
            .ok_or_else(bad_reply)?,
        digest: digest.ok_or_else(bad_reply)?,
        subject: format!("{}@{version}", package.at(None)),
        may_be_attested: dist["attestations"].is_object(),
    };
    let declared = ["dependencies", "optionalDependencies", "peerDependencies"];
    let declared: Vec<_> = declared
        .iter()
        .filter_map(|key| document[key].as_object())
        .flatten()
        .collect();
    let scripts = ["preinstall", "install", "postinstall"]
        .into_iter()
        .filter(|name| document["scripts"][name].is_string());
    let release = Release {
        url: format!(
            "{}/{}/{}",
            sources.base(Source::Npm).await?,
            route(&package),
            encode_component(version)
        ),
        package,
        repository,
        directory: directory.flatten(),
        license: manifest::npm_license(document),
        owners: owners(&document["maintainers"]),
        readme: readme(&document["readme"]),
        deprecated: document["deprecated"]
            .as_str()
            .filter(|reason| !reason.is_empty())
            .map(str::to_owned),
        yanked: None,
        install_scripts: scripts.map(str::to_owned).collect(),
        has_dependencies: !declared.is_empty(),
        earlier_provenance: None,
    };
    let dependencies = declared
        .iter()
        .filter_map(|(name, range)| PackageRef::new(Registry::Npm, name, range.as_str()));
    Ok(Some(Published {
        release,
        file: Some(file),
        dependencies: dependencies.collect(),
    }))
}

/// Old records write a maintainer as `name <address>`.
fn owners(maintainers: &Value) -> Vec<String> {
    let names = maintainers
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(|person| person["name"].as_str().or(person.as_str()));
    names
        .filter_map(|name| name.split(" <").next())
        .map(str::to_owned)
        .collect()
}

fn readme(value: &Value) -> Option<String> {
    value
        .as_str()
        .filter(|text| !matches!(text.trim(), "" | "ERROR: No README data found!"))
        .map(str::to_owned)
}

pub(super) async fn attestation(
    sources: &Sources,
    package: &PackageRef,
) -> Result<Attested, Outage> {
    let version = encode_component(package.version().unwrap_or_default());
    let path = format!("-/npm/v1/attestations/{}@{version}", route(package));
    let url = format!("{}/{path}", sources.base(Source::Npm).await?);
    let bundle = registries::listed_bundle(sources, Ask::new(Source::Npm, path)).await;
    Ok(Attested {
        bundle: Some((url, bundle)),
        earlier: None,
    })
}
