//! What a later look compares: the little that is kept of a check's facts.

use std::collections::BTreeMap;

use mcp_vet_engine::PackageRef;
use mcp_vet_engine::facts::{
    Advisories, Advisory, Answer, Facts, Handshake, Outage, PackageFacts, Probe, RepositoryFacts,
    Source,
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

/// The name of the part that tells whether any file of the repository is served.
pub(super) const PRESENCE: &str = "presence";

/// What a check saw of a server.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Signs {
    /// A digest of each part. One that an outage hid is left out.
    pub(super) parts: BTreeMap<String, String>,
    pub(super) landmarks: Vec<String>,
    pub(super) repository_exists: bool,
    /// The versions that OSV was asked about, a package URL a line. As one text they take a third
    /// of the memory, and `serve` keeps hundreds for each of thousands of servers.
    asked: String,
    /// By id. None if an outage hid some.
    pub(super) advisories: Option<BTreeMap<String, KnownAdvisory>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct KnownAdvisory {
    pub(super) modified: String,
    /// None for one that does not count for this server.
    pub(super) rating: Option<String>,
}

impl Signs {
    /// Those of a finished check.
    pub fn of(facts: &Facts) -> Self {
        let searches = Vec::from_iter(facts.all_packages().map(|package| &package.advisories));
        let searches = || searches.iter().copied();
        let asked = searches().flat_map(|search| &search.asked);
        let repository = facts.repository.as_ref();
        let seen = |(name, digest): (String, Result<_, _>)| Some((name, digest.ok()?));
        Self {
            parts: parts(facts).into_iter().filter_map(seen).collect(),
            landmarks: repository.map_or_else(Vec::new, |own| own.landmarks.clone()),
            repository_exists: repository.is_some_and(|own| own.record.found().is_some()),
            asked: Vec::from_iter(asked.map(PackageRef::to_string)).join("\n"),
            advisories: searches()
                .all(|search| search.outage.is_none())
                .then(|| searches().rev().flat_map(known_advisories).collect()),
        }
    }

    pub(super) fn asked(&self) -> impl Iterator<Item = &str> {
        self.asked.lines()
    }
}

fn known_advisories(search: &Advisories) -> impl Iterator<Item = (String, KnownAdvisory)> {
    search.listed.iter().map(|(id, modified)| {
        let known = KnownAdvisory {
            modified: modified.clone(),
            rating: search.found.iter().find(|own| own.id == *id).map(rating),
        };
        (id.clone(), known)
    })
}

/// A digest of what decides how serious an advisory is.
pub(super) fn rating(advisory: &Advisory) -> String {
    let Advisory {
        aliases,
        label,
        vectors,
        withdrawn,
        ..
    } = advisory;
    digest(json!([aliases, label, vectors, withdrawn]))
}

/// Some servers shuffle their keys between runs, which is no change.
fn digest(mut value: Value) -> String {
    value.sort_all_objects();
    format!("{:.24x}", Sha256::digest(value.to_string()))
}

/// A part's digest, or the outage that hides it.
pub(super) type Seen = Result<String, Outage>;

/// Each part that a look and a check both see, by name. They are apart so that one source's outage
/// does not hide another's news.
pub(super) fn parts(facts: &Facts) -> Vec<(String, Seen)> {
    let unless = |outage: &Option<Outage>, value| outage.clone().map_or(Ok(digest(value)), Err);
    let packages = Vec::from_iter(facts.all_packages().map(|package| &package.named));
    let endpoints = Vec::from_iter(facts.endpoints.iter().map(|endpoint| &endpoint.url));
    let named = facts.repository.as_ref().map(|own| &own.named);
    let unknown = &facts.unknown;
    let mut whole = vec![
        ("repository", unless(&unknown.repository, json!(named))),
        ("packages", unless(&unknown.packages, json!(packages))),
        ("endpoints", unless(&unknown.endpoints, json!(endpoints))),
    ];
    whole.extend(facts.listing.iter().map(|own| ("listing", outcome(own))));
    whole.extend(facts.repository.iter().flat_map(repository));

    let whole = whole
        .into_iter()
        .map(|(name, seen)| (name.to_owned(), seen));
    let packages = facts
        .all_packages()
        .map(|own| (own.named.to_string(), package(own)));
    let endpoints = facts
        .endpoints
        .iter()
        .map(|own| (own.url.clone(), endpoint(&own.probe)));
    whole.chain(packages).chain(endpoints).collect()
}

fn outcome(outcome: &Answer<impl Serialize>) -> Seen {
    Ok(digest(json!(outcome.known().map_err(Clone::clone)?)))
}

fn repository(repository: &RepositoryFacts) -> [(&'static str, Seen); 3] {
    let (readmes, declarations) = (&repository.readmes, &repository.declarations);
    let presence = match readmes.outage().or(declarations.outage()) {
        Some(outage) => Err(outage.clone()),
        None => Ok(digest(json!(repository.landmarks.is_empty()))),
    };
    [
        (PRESENCE, presence),
        ("readmes", outcome(readmes)),
        ("declarations", outcome(declarations)),
    ]
}

fn package(package: &PackageFacts) -> Seen {
    let release = package.release.known().map_err(Clone::clone)?;
    let state = release.map(|own| (&own.package, &own.deprecated, &own.yanked));
    Ok(digest(json!(state)))
}

fn endpoint(probe: &Probe) -> Seen {
    match probe {
        Probe::Answered(handshake) => match &handshake.cut {
            Some(cause) => Err(Outage::new(Source::Endpoint, cause.clone())),
            None => Ok(answer(handshake)),
        },
        Probe::Blocked(cause) => Err(Outage::new(Source::Endpoint, cause.clone())),
        other => Ok(digest(json!(other))),
    }
}

/// All that the endpoint could tell a model, in whichever order.
fn answer(handshake: &Handshake) -> String {
    let tools = handshake.tools.iter().map(|tool| &tool.definition);
    let items = tools
        .chain(&handshake.other_items)
        .chain([&handshake.greeting]);
    let mut digests: Vec<_> = items.map(|item| digest(json!(item))).collect();
    digests.sort();
    digest(json!(digests))
}
