//! PyPI's JSON, Simple and Integrity APIs.

mod attestation;
mod index;
mod info;
mod versions;

use attestation::attestation;
use index::{IndexedFile, index, version_of};
use info::Info;
use jiff::Timestamp;
use mcp_vet_engine::Ecosystem;
use mcp_vet_engine::Sort;
use mcp_vet_engine::facts::{Cause, Outage, Release, Source};
use mcp_vet_engine::manifests::Requirement;
use mcp_vet_engine::{Message, PackageRef, encode_component};
use mcp_vet_targets::names::pypi::requirement;
use serde::Deserialize;
use serde_json::{Value, json};
use versions::{chosen_at, newest_in, predecessors};

use url::Url;

use super::{Attested, Code, File, Installs, Kind, Predecessors, Published, Wanted};
use crate::manifest::Manifest;
use crate::platform::{self, Platform};
use crate::sources::http::{Allowance, SourceRequest};
use crate::sources::{Fetched, Sources};
use crate::transport::Task;

const SDKS: [&str; 3] = ["mcp", "fastmcp", "fastapi-mcp"];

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
