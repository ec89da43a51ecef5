//! What the record of one version says.

use super::{repository, route};
use crate::kinds::{Code, File, Installs, Published};
use crate::sources::{Fetched, Sources};
use mcp_vet_engine::Ecosystem;
use mcp_vet_engine::facts::{Cause, Outage, Publisher, Release, Source};
use mcp_vet_engine::manifests::PackageJson;
use mcp_vet_engine::{PackageRef, encode_component};
use serde_json::Value;

pub(super) async fn read_version(
    sources: &Sources,
    asked: &PackageRef,
    document: &Value,
) -> Fetched<Published> {
    let bad_reply = || Outage::new(Source::Npm, Cause::BadReply);
    let version = document["version"].as_str().ok_or_else(bad_reply)?;
    let (repository, directory) = repository(PackageJson(document)).unzip();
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
        digest: Some(digest.ok_or_else(bad_reply)?),
        subject: Some(format!("{}@{version}", package.at(None))),
        may_be_attested: dist["attestations"].is_object(),
    };
    let declared = ["dependencies", "optionalDependencies", "peerDependencies"];
    let declared: Vec<_> = declared
        .iter()
        .filter_map(|key| document[key].as_object())
        .flatten()
        .collect();
    let scripts = PackageJson(document)
        .install_scripts()
        .map(|(name, _)| name);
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
        license: PackageJson(document).license(),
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
        published_at: None,
        publisher: publisher(&document["_npmUser"]),
    };
    let dependencies = declared
        .iter()
        .filter_map(|(name, range)| dependency(name, range.as_str()));
    Ok(Some(Published {
        is_listed_as_attested: file.may_be_attested,
        file: Some(file),
        dependencies: dependencies.collect(),
        ..Published::of(release, Installs::Graph, Code::Archive)
    }))
}

/// In `"name": "npm:other@1"`, the name is only an alias.
fn dependency(name: &str, wanted: Option<&str>) -> Option<PackageRef> {
    let Some(real) = wanted.and_then(|wanted| wanted.strip_prefix("npm:")) else {
        return PackageRef::new(Ecosystem::Npm, name, wanted);
    };
    match real.rsplit_once('@') {
        Some((name, wanted)) if !name.is_empty() => {
            PackageRef::new(Ecosystem::Npm, name, Some(wanted))
        }
        _ => PackageRef::new(Ecosystem::Npm, real, None),
    }
}

fn publisher(user: &Value) -> Option<Publisher> {
    Some(Publisher::new(
        user["name"].as_str()?,
        user["email"].as_str(),
    ))
}

/// Old records write a maintainer as `name <address>`.
pub(super) fn owners(maintainers: &Value) -> Vec<String> {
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

pub(super) fn readme(value: &Value) -> Option<String> {
    value
        .as_str()
        .filter(|text| !matches!(text.trim(), "" | "ERROR: No README data found!"))
        .map(str::to_owned)
}
