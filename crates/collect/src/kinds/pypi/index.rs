//! The Simple API, which is all that many mirrors have.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use mcp_vet_engine::facts::{Cause, Source};
use mcp_vet_engine::{PackageRef, encode_component};
use mcp_vet_targets::pattern;
use pep440_rs::Version;
use regex_lite::Regex;
use serde::Deserialize;
use serde_json::{Value, json};
use url::Url;

use super::info::Info;
use super::versions::Listing;
use super::{Project, Upload, request_for};
use crate::sources::{Fetched, Sources, deps_dev};

/// A file of the index as a web page: its link's attributes, and its name.
static LINK: LazyLock<Regex> = LazyLock::new(|| pattern(r"<a\s([^>]*)>\s*([^<\s]+)"));
static ADDRESS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"href="([^"\#]+)(?:\#sha256=(\w+))?"#));

#[derive(Deserialize)]
pub(super) struct Index {
    pub(super) files: Vec<IndexedFile>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct IndexedFile {
    pub(super) filename: String,
    pub(super) provenance: Option<String>,
    /// A boolean, or the reason.
    pub(super) yanked: Value,
    url: String,
    hashes: Value,
    #[serde(rename = "upload-time")]
    upload_time: Option<String>,
}

fn path_of(package: &PackageRef) -> String {
    format!("simple/{}/", encode_component(package.name()))
}

pub(super) async fn index(sources: &Sources, package: &PackageRef) -> Fetched<Index> {
    let Some(reply) = sources.send(request_for(path_of(package))).await?.found()? else {
        return Ok(None);
    };
    reply.parse().map(Some).or_else(|_| {
        let page = String::from_utf8_lossy(&reply.body)
            .replace("&gt;", "")
            .replace("\">=", "\"");
        let files = Vec::from_iter(LINK.captures_iter(&page).filter_map(|link| {
            let address = ADDRESS.captures(&link[1])?;
            Some(IndexedFile {
                filename: link[2].to_owned(),
                url: address[1].replace("&amp;", "&"),
                hashes: json!({ "sha256": address.get(2)?.as_str() }),
                yanked: link[1].contains("data-yanked").into(),
                ..IndexedFile::default()
            })
        }));
        match files.is_empty() {
            true => Err(reply.outage(Cause::BadReply)),
            false => Ok(Some(Index { files })),
        }
    })
}

/// What the JSON API would list of its releases.
pub(super) async fn listing(sources: &Sources, package: &PackageRef) -> Fetched<Listing> {
    let Some(Index { files }) = index(sources, package).await? else {
        return Ok(None);
    };
    let page = format!("{}/{}", sources.base(Source::Pypi).await?, path_of(package));
    let mut releases = BTreeMap::<_, Vec<_>>::new();
    for file in files {
        let url = Url::parse(&page).and_then(|page| page.join(&file.url));
        let version = version_of(&file.filename).unwrap_or_default().to_owned();
        releases.entry(version).or_default().push(Upload {
            url: url.map_or(file.url, String::from),
            filename: file.filename,
            digests: file.hashes,
            upload_time_iso_8601: file.upload_time,
            yanked: !file.yanked.is_null() && file.yanked != false,
        });
    }
    Ok(Some(Listing { releases }))
}

/// What the JSON API would say of a release. Its links come from deps.dev.
pub(super) async fn project(sources: &Sources, asked: &PackageRef) -> Fetched<Project> {
    let releases = listing(sources, asked)
        .await?
        .into_iter()
        .flat_map(|it| it.releases);
    let releases =
        releases.filter_map(|(number, urls)| Some((number.parse::<Version>().ok()?, number, urls)));
    let is_wanted = |(version, _, urls): &(Version, String, Vec<Upload>)| match asked.version() {
        Some(wanted) => wanted
            .parse()
            .is_ok_and(|wanted: Version| wanted == *version),
        None => urls.iter().any(|upload| !upload.yanked),
    };
    let newest = releases
        .filter(is_wanted)
        .max_by_key(|(version, ..)| (version.is_stable(), version.clone()));
    let Some((_, version, urls)) = newest else {
        return Ok(None);
    };
    let described = deps_dev::version(sources, &asked.at(Some(&version))).await?;
    let links = described.iter().flat_map(|it| it.source_links());
    let info = Info {
        version,
        project_urls: Some(links.map(|link| (link.to_owned(), link.into())).collect()),
        yanked: Some(urls.iter().all(|upload| upload.yanked)),
        lacks_requirements: true,
        ..Info::default()
    };
    Ok(Some(Project {
        info,
        urls,
        ownership: Value::Null,
    }))
}

pub(super) fn version_of(filename: &str) -> Option<&str> {
    match filename.strip_suffix(".whl") {
        Some(wheel) => wheel.split('-').nth(1),
        None => filename
            .trim_end_matches(".tar.gz")
            .trim_end_matches(".zip")
            .rsplit('-')
            .next(),
    }
}
