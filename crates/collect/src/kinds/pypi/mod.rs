//! PyPI's JSON, Simple and Integrity APIs.

mod index;

use index::{IndexedFile, index, version_of};
use jiff::Timestamp;
use mcp_vet_engine::Ecosystem;
use mcp_vet_engine::Sort;
use mcp_vet_engine::facts::{Cause, Outage, Release, Source};
use mcp_vet_engine::manifests::Requirement;
use mcp_vet_engine::rules::{FRESH_FOR, SEASONED_AFTER};
use mcp_vet_engine::{Message, PackageRef, RepositoryRef, encode_component};
use mcp_vet_targets::names::pypi::requirement;
use pep440_rs::{Version, VersionSpecifiers};
use serde::Deserialize;
use serde_json::{Map, Value, json};
use std::collections::BTreeMap;

use url::Url;

use super::{Attested, Code, File, Installs, Kind, Predecessors, Published, Wanted, highest_aged};
use crate::manifest::Manifest;
use crate::platform::{self, Platform};
use crate::repository_url;
use crate::sources::http::{Allowance, SourceRequest};
use crate::sources::{Fetched, Sources};
use crate::transport::Task;

const SDKS: [&str; 3] = ["mcp", "fastmcp", "fastapi-mcp"];

/// Keys of `project_urls` that name the source, best first.
const SOURCE_KEYS: [&str; 7] = [
    "source",
    "sourcecode",
    "repository",
    "github",
    "code",
    "repo",
    "homepage",
];
const SIDE_KEYS: [&str; 7] = [
    "issues",
    "issuetracker",
    "bugtracker",
    "tracker",
    "bugreports",
    "changelog",
    "releasenotes",
];

pub(super) struct Pypi;

impl Kind for Pypi {
    fn language(&self) -> Option<&'static str> {
        Some("python")
    }

    fn manifest_file(&self) -> Option<&'static str> {
        Some("pyproject.toml")
    }

    fn read_manifest(&self, _: &str, text: &str) -> Option<Manifest> {
        let manifest: Value = toml::from_str(text).ok()?;
        let project = match &manifest["project"] {
            standard if standard["name"].is_string() => standard,
            _ => &manifest["tool"]["poetry"],
        };
        let lines = |key: &str| {
            project[key]
                .as_array()
                .into_iter()
                .flatten()
                .filter_map(Value::as_str)
        };
        let is_private = lines("classifiers").any(|line| line.starts_with("Private ::"));
        let name = project["name"].as_str().filter(|_| !is_private);
        let license = project["license"]
            .as_str()
            .or(project["license"]["text"].as_str());
        let mut required = lines("dependencies").filter_map(requirement);
        let poetry_requires = |sdk: &&str| !project["dependencies"][sdk].is_null();
        Some(Manifest {
            package: name.and_then(|name| PackageRef::new(Ecosystem::Pypi, name, None)),
            license: license.map(str::to_owned),
            uses_mcp: required.any(|package| SDKS.contains(&package.name()))
                || SDKS.iter().any(poetry_requires),
            is_program: project["scripts"].is_object(),
            repository: Info {
                project_urls: project["urls"].as_object().cloned(),
                home_page: project["repository"].as_str().map(str::to_owned),
                ..Info::default()
            }
            .repository(),
        })
    }

    fn well_known_package(&self) -> Option<PackageRef> {
        PackageRef::new(Ecosystem::Pypi, SDKS[0], None)
    }

    fn release<'t>(
        &self,
        sources: &'t Sources,
        package: &'t PackageRef,
    ) -> Task<'t, Fetched<Published>> {
        Box::pin(release(sources, package))
    }

    fn chosen_at<'t>(
        &self,
        sources: &'t Sources,
        package: &'t PackageRef,
        time: Timestamp,
    ) -> Task<'t, Fetched<PackageRef>> {
        Box::pin(chosen_at(sources, package, time))
    }

    fn predecessors<'t>(
        &self,
        sources: &'t Sources,
        published: &'t Published,
    ) -> Task<'t, Result<Predecessors, Outage>> {
        Box::pin(predecessors(sources, &published.release.package))
    }

    fn attestation<'t>(
        &self,
        sources: &'t Sources,
        package: &'t PackageRef,
        file: &'t File,
    ) -> Task<'t, Result<Attested, Outage>> {
        Box::pin(attestation(sources, package, file))
    }

    fn osv_package(&self, package: &PackageRef) -> Option<Value> {
        Some(json!({ "name": package.name(), "ecosystem": "PyPI" }))
    }
}

#[derive(Deserialize)]
struct Project {
    info: Info,
    #[serde(default)]
    urls: Vec<Upload>,
    #[serde(default)]
    ownership: Value,
}

#[derive(Default, Deserialize)]
struct Info {
    version: String,
    description: Option<String>,
    home_page: Option<String>,
    project_urls: Option<Map<String, Value>>,
    license: Option<String>,
    license_expression: Option<String>,
    classifiers: Option<Vec<String>>,
    requires_dist: Option<Vec<String>>,
    yanked: Option<bool>,
    yanked_reason: Option<String>,
    /// Whether it comes from an index that does not tell them.
    #[serde(skip)]
    lacks_requirements: bool,
}

#[derive(Deserialize)]
struct Upload {
    filename: String,
    url: String,
    #[serde(default)]
    digests: Value,
    upload_time_iso_8601: Option<String>,
    #[serde(default)]
    yanked: bool,
}

impl Upload {
    fn is_wheel(&self) -> bool {
        self.filename.ends_with(".whl")
    }

    /// The last part of a wheel's name.
    fn platform(&self) -> &str {
        self.filename.rsplit('-').next().unwrap_or_default()
    }

    fn digest(&self) -> Option<String> {
        Some(format!("sha256:{}", self.digests["sha256"].as_str()?))
    }

    fn date(&self) -> Option<Timestamp> {
        self.upload_time_iso_8601.as_ref()?.parse().ok()
    }
}

pub(crate) fn media_type(path: &str) -> Option<&'static str> {
    match path.split('/').next()? {
        "simple" => Some("application/vnd.pypi.simple.v1+json"),
        "integrity" => Some("application/vnd.pypi.integrity.v1+json"),
        _ => None,
    }
}

fn request_for(path: String) -> SourceRequest {
    let accept = media_type(&path).unwrap_or("application/json");
    SourceRequest::new(Source::Pypi, path)
        .accepting(accept)
        .allowing(Allowance::INDEX)
}

async fn exact_release(sources: &Sources, asked: &PackageRef) -> Fetched<Published> {
    let name = encode_component(asked.name());
    let pinned = asked
        .version()
        .map(|version| format!("{}/", encode_component(version)))
        .unwrap_or_default();
    let reply = match sources
        .send(request_for(format!("pypi/{name}/{pinned}json")))
        .await
    {
        // Only the Simple API's 404 can be read by a browser.
        Err(outage) if outage.cause.is_unreadable() => {
            let is_wanted = |file: &IndexedFile| {
                asked
                    .version()
                    .is_none_or(|it| version_of(&file.filename) == Some(it))
            };
            let exists = index(sources, asked)
                .await?
                .is_some_and(|index| index.files.iter().any(is_wanted));
            return if exists { Err(outage) } else { Ok(None) };
        }
        reply => reply?,
    };
    let project = match reply.json()? {
        Some(project) => Some(project),
        None => index::project(sources, asked).await?,
    };
    let Some(Project {
        info,
        urls,
        ownership,
    }) = project
    else {
        return Ok(None);
    };
    let package = asked.at(Some(&info.version));
    let page = format!(
        "{}/project/{name}/{}/",
        sources.base(Source::Pypi).await?,
        encode_component(&info.version)
    );
    let mut other_digests = Vec::from_iter(urls.iter().filter_map(Upload::digest));
    let (uploads, unread_files) = choose_uploads(urls, sources.platform);
    let upload = uploads.first();
    other_digests.retain(|other| upload.and_then(Upload::digest).as_ref() != Some(other));
    other_digests.order();
    let is_wheel = upload.is_some_and(Upload::is_wheel);
    let files = uploads.iter().map(|upload| file(upload, &page));
    let files = files.collect::<Option<Vec<_>>>();
    let mut files = files
        .ok_or(Outage::new(Source::Pypi, Cause::BadReply))?
        .into_iter();
    let file = files.next();
    let optional = info.requires_dist.iter().flatten().flat_map(|line| {
        let wanted = Wanted::parse(Ecosystem::Pypi, line);
        extras_in(line).map(move |extra| (extra, wanted.clone()))
    });
    let optional = (!info.lacks_requirements).then(|| optional.collect());
    let required = info
        .requires_dist
        .iter()
        .flatten()
        .filter(|line| Requirement::parse(line).is_some_and(|it| !it.is_optional()));
    let dependencies: Vec<_> = required.filter_map(|line| requirement(line)).collect();
    let (repository, directory) = info.repository().unzip();
    let users = ownership["roles"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(|role| role["user"].as_str());
    let organization = ownership["organization"]
        .as_str()
        .map(|name| format!("organization/{name}"));
    let is_inactive = info
        .classifiers
        .iter()
        .flatten()
        .any(|line| line == "Development Status :: 7 - Inactive");
    let release = Release {
        package,
        url: page,
        repository,
        directory: directory.flatten(),
        license: info.license(),
        owners: users.map(str::to_owned).chain(organization).collect(),
        readme: info
            .description
            .filter(|text| !matches!(text.trim(), "" | "UNKNOWN")),
        deprecated: is_inactive.then(String::new),
        yanked: (info.yanked == Some(true)).then(|| info.yanked_reason.unwrap_or_default()),
        install_scripts: (file.is_some() && !is_wheel)
            .then(|| "sdist build".to_owned())
            .into_iter()
            .collect(),
        // An sdist need not declare its dependencies.
        has_dependencies: !dependencies.is_empty() || !is_wheel || info.lacks_requirements,
        earlier_provenance: None,
        // A file can be added to an old version, and is then as young as any release.
        published_at: upload.and_then(Upload::date),
        publisher: None,
    };
    Ok(Some(Published {
        file,
        other_files: files.collect(),
        other_digests,
        unread_files,
        optional,
        dependencies,
        ..Published::of(release, Installs::Graph, Code::Archive)
    }))
}

/// Only the reply without a version lists all releases.
#[derive(Deserialize)]
struct Listing {
    #[serde(default)]
    releases: BTreeMap<String, Vec<Upload>>,
}

async fn listing(sources: &Sources, package: &PackageRef) -> Fetched<Listing> {
    let path = format!("pypi/{}/json", encode_component(package.name()));
    match sources.send(request_for(path)).await?.json()? {
        Some(listing) => Ok(Some(listing)),
        None => index::listing(sources, package).await,
    }
}

async fn chosen_at(sources: &Sources, asked: &PackageRef, time: Timestamp) -> Fetched<PackageRef> {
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

async fn predecessors(sources: &Sources, package: &PackageRef) -> Result<Predecessors, Outage> {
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

/// The file that stands for the release everywhere, then those that this computer may get instead.
fn choose_uploads(mut uploads: Vec<Upload>, own: Platform) -> (Vec<Upload>, Option<Message>) {
    uploads.order_by_key(|upload| preference(&upload.filename));
    // pip builds the sdist only where no wheel fits.
    if uploads
        .iter()
        .any(|upload| upload.is_wheel() && own.runs(upload.platform()))
    {
        uploads.retain(Upload::is_wheel);
    }
    let left_out = own.leave_out(&mut uploads, Upload::platform);
    let unread = platform::unread(left_out.iter().map(|upload| upload.filename.as_str()));
    (uploads, unread)
}

/// The extras that a requirement is installed for.
fn extras_in(line: &str) -> impl Iterator<Item = String> {
    let conditions = line
        .split_once(';')
        .map_or("", |(_, marker)| marker)
        .split("extra")
        .skip(1);
    conditions.filter_map(|condition| {
        let quoted = condition.trim_start().strip_prefix("==")?;
        let extra = PackageRef::new(Ecosystem::Pypi, quoted.split(['"', '\'']).nth(1)?, None)?;
        Some(extra.name().to_owned())
    })
}

/// The wheel that most users get, else any wheel, else the sdist.
fn preference(filename: &str) -> usize {
    let endings = ["-none-any.whl", "x86_64.whl", ".whl", ".tar.gz"];
    endings
        .iter()
        .position(|ending| filename.ends_with(ending))
        .unwrap_or(endings.len())
}

fn file(upload: &Upload, page: &str) -> Option<File> {
    Some(File {
        url: Url::parse(page).ok()?.join(&upload.url).ok()?,
        digest: Some(upload.digest()?),
        subject: Some(upload.filename.clone()),
        may_be_attested: true,
    })
}

/// The version that pip would choose for a range: the newest that fits and is not yanked, and a
/// pre-release only if there is no other.
async fn newest_in(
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

async fn release(sources: &Sources, asked: &PackageRef) -> Fetched<Published> {
    sources.find_registry(asked).await?;
    let Some(range) = asked.version().and_then(|wanted| wanted.parse().ok()) else {
        return exact_release(sources, asked).await;
    };
    match newest_in(sources, asked, &range).await? {
        Some(chosen) => exact_release(sources, &chosen).await,
        None => Ok(None),
    }
}

impl Info {
    fn repository(&self) -> Option<(RepositoryRef, Option<String>)> {
        let link = |wanted: &str| {
            let plain = |key: &str| {
                key.to_lowercase()
                    .replace(|c: char| !c.is_alphanumeric(), "")
            };
            self.project_urls
                .iter()
                .flatten()
                .find(|(key, _)| plain(key) == wanted)
                .and_then(|(_, url)| url.as_str())
        };
        let links = || {
            SOURCE_KEYS
                .into_iter()
                .filter_map(link)
                .chain(self.home_page.as_deref())
        };
        let on_forge = |(repository, _): &(RepositoryRef, _)| repository.forge().is_some();
        let main = links().filter_map(repository_url::parse).find(on_forge);
        // A changelog's folder need not be the package's.
        let side = || {
            SIDE_KEYS
                .into_iter()
                .filter_map(link)
                .filter_map(repository_url::parse)
                .find(on_forge)
        };
        let any_link = || {
            let links = self
                .project_urls
                .iter()
                .flatten()
                .filter_map(|(_, url)| url.as_str());
            links.filter_map(repository_url::parse).find(on_forge)
        };
        let elsewhere = || {
            SOURCE_KEYS[..3]
                .iter()
                .filter_map(|key| link(key))
                .find_map(repository_url::parse)
        };
        main.or_else(|| {
            side()
                .or_else(any_link)
                .map(|(repository, _)| (repository, None))
        })
        .or_else(elsewhere)
    }

    fn license(&self) -> Option<String> {
        let classified = self.classifiers.iter().flatten().find_map(|line| {
            match line.strip_prefix("License :: OSI Approved :: ")? {
                "MIT License" => Some("MIT"),
                "Apache Software License" => Some("Apache-2.0"),
                "ISC License (ISCL)" => Some("ISC"),
                "Mozilla Public License 2.0 (MPL 2.0)" => Some("MPL-2.0"),
                "GNU General Public License v3 (GPLv3)" => Some("GPL-3.0-only"),
                "GNU Affero General Public License v3" => Some("AGPL-3.0-only"),
                _ => None,
            }
        });
        let short = self.license.as_deref().filter(|text| text.len() <= 100);
        [self.license_expression.as_deref(), classified, short]
            .into_iter()
            .flatten()
            .find(|text| !text.is_empty())
            .map(str::to_owned)
    }
}

/// The Simple API says whether there is provenance, since a browser cannot read the Integrity API's
/// "none".
async fn attestation(
    sources: &Sources,
    package: &PackageRef,
    file: &File,
) -> Result<Attested, Outage> {
    let filename = file.subject.as_deref().unwrap_or_default();
    let segments = [
        package.name(),
        package.version().unwrap_or_default(),
        filename,
    ]
    .map(encode_component);
    let path = format!("integrity/{}/provenance", segments.join("/"));
    let url = format!("{}/{path}", sources.base(Source::Pypi).await?);
    let files = index(sources, package)
        .await
        .ok()
        .flatten()
        .map(|index| index.files)
        .unwrap_or_default();
    let Some(position) = files
        .iter()
        .position(|indexed| indexed.filename == filename)
    else {
        let bundle = sources.send(request_for(path)).await?.found()?;
        return Ok(Attested {
            bundle: bundle.map(|reply| (url, Ok(reply.body))),
            earlier: None,
        });
    };
    if files[position].provenance.is_some() {
        return Ok(Attested {
            bundle: Some((url, sources.download_listed(request_for(path)).await)),
            earlier: None,
        });
    }
    let attested = files[..position]
        .iter()
        .rev()
        .filter(|earlier| earlier.provenance.is_some());
    let earlier = attested
        .filter_map(|earlier| version_of(&earlier.filename))
        .find(|other| Some(*other) != package.version());
    Ok(Attested {
        bundle: None,
        earlier: earlier.map(str::to_owned),
    })
}
