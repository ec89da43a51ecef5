//! What a later look compares: the little that is kept of a check's facts.

use std::collections::BTreeMap;

use crate::PackageRef;
use crate::Sort;
use crate::facts::{
    Advisories, Advisory, Answer, Facts, Handshake, Outage, PackageFacts, Probe, RepositoryFacts,
    Source,
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

/// What a check saw of a server.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Fingerprint {
    /// A digest of each part. One that an outage hid is left out.
    parts: BTreeMap<String, String>,
    /// The files that led to its READMEs and parts.
    pub landmarks: Vec<String>,
    /// Whether the forge knew its repository.
    pub repository_exists: bool,
    /// The versions that OSV was asked about, a package URL a line. As one text they take a third
    /// of the memory, and `serve` keeps hundreds for each of thousands of servers.
    asked: String,
    /// The digests of the texts that were set aside.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    set_aside: Vec<String>,
    /// By id. None if an outage hid some.
    pub advisories: Option<BTreeMap<String, KnownAdvisory>>,
}

/// An advisory as a check saw it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct KnownAdvisory {
    /// When it was last edited.
    pub modified: String,
    /// None for one that does not count for this server.
    pub rating: Option<String>,
}

impl KnownAdvisory {
    /// Whether this record rates it as it was rated.
    pub fn is_rated_like(&self, advisory: &Advisory) -> bool {
        self.rating == Some(rating(advisory))
    }
}

impl Fingerprint {
    /// That of a finished check.
    pub fn of(facts: &Facts) -> Self {
        let searches = Vec::from_iter(facts.all_packages().map(|package| &package.advisories));
        let searches = || searches.iter().copied();
        let asked = searches().flat_map(|search| &search.asked);
        let repository = facts.repository.as_ref();
        let seen = |(name, digest): (String, Result<_, _>)| Some((name, digest.ok()?));
        Self {
            parts: parts(facts).into_iter().filter_map(seen).collect(),
            landmarks: repository.map_or_else(Vec::new, |found| found.landmarks.clone()),
            repository_exists: repository.is_some_and(|found| found.record.found().is_some()),
            asked: Vec::from_iter(asked.map(PackageRef::to_string)).join("\n"),
            set_aside: set_aside(facts),
            advisories: searches()
                .all(|search| search.outage.is_none())
                .then(|| searches().rev().flat_map(known_advisories).collect()),
        }
    }

    /// The versions that OSV was asked about, as package URLs.
    pub fn asked(&self) -> impl Iterator<Item = &str> {
        self.asked.lines()
    }

    /// For each part that a look has found: whether it is as it was, or the outage that hides it.
    pub fn matches(&self, looked_at: &Facts) -> Vec<Result<bool, Outage>> {
        let is_same = |(name, seen): (String, Seen)| Ok(self.parts.get(&name) == Some(&seen?));
        let parts = parts(looked_at).into_iter().map(is_same);
        // An outage can hide the part by which an entry names the server.
        let mut matches = Vec::from_iter(parts);
        if matches.iter().all(Result::is_ok) {
            matches.push(Ok(self.set_aside == set_aside(looked_at)));
        }
        matches
    }
}

fn set_aside(facts: &Facts) -> Vec<String> {
    facts.set_aside.iter().map(|it| it.digest.clone()).collect()
}

fn known_advisories(search: &Advisories) -> impl Iterator<Item = (String, KnownAdvisory)> {
    search.listed.iter().map(|(id, modified)| {
        let known = KnownAdvisory {
            modified: modified.clone(),
            rating: search
                .found
                .iter()
                .find(|advisory| advisory.id == *id)
                .map(rating),
        };
        (id.clone(), known)
    })
}

/// A digest of what decides how serious an advisory is.
fn rating(advisory: &Advisory) -> String {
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
type Seen = Result<String, Outage>;

/// Each part that a look and a check both see, by name. They are apart so that one source's outage
/// does not hide another's news.
fn parts(facts: &Facts) -> Vec<(String, Seen)> {
    let unless = |outage: &Option<Outage>, value| outage.clone().map_or(Ok(digest(value)), Err);
    let packages = Vec::from_iter(facts.all_packages().map(|package| &package.named));
    let endpoints = Vec::from_iter(facts.endpoints.iter().map(|endpoint| &endpoint.url));
    let named = facts.repository.as_ref().map(|found| &found.named);
    let unknown = &facts.unknown;
    let mut whole = vec![
        ("repository", unless(&unknown.repository, json!(named))),
        ("packages", unless(&unknown.packages, json!(packages))),
        ("endpoints", unless(&unknown.endpoints, json!(endpoints))),
    ];
    whole.extend(
        facts
            .listing
            .iter()
            .map(|status| ("listing", answer(status))),
    );
    whole.extend(facts.repository.iter().flat_map(repository));

    let whole = whole
        .into_iter()
        .map(|(name, seen)| (name.to_owned(), seen));
    let packages = facts
        .all_packages()
        .map(|found| (found.named.to_string(), package(found)));
    let endpoints = facts
        .endpoints
        .iter()
        .map(|found| (found.url.clone(), endpoint(&found.probe)));
    whole.chain(packages).chain(endpoints).collect()
}

fn answer(answer: &Answer<impl Serialize>) -> Seen {
    Ok(digest(json!(answer.known().map_err(Clone::clone)?)))
}

fn repository(repository: &RepositoryFacts) -> [(&'static str, Seen); 3] {
    let (readmes, declarations) = (&repository.readmes, &repository.declarations);
    let presence = match readmes.outage().or(declarations.outage()) {
        Some(outage) => Err(outage.clone()),
        None => Ok(digest(json!(repository.landmarks.is_empty()))),
    };
    [
        ("presence", presence),
        ("readmes", answer(readmes)),
        ("declarations", answer(declarations)),
    ]
}

fn package(package: &PackageFacts) -> Seen {
    let release = package.release.known().map_err(Clone::clone)?;
    let state = release.map(|release| (&release.package, &release.deprecated, &release.yanked));
    Ok(digest(json!(state)))
}

fn endpoint(probe: &Probe) -> Seen {
    match probe {
        Probe::Answered(handshake) => match &handshake.cut {
            Some(cause) => Err(Outage::new(Source::Endpoint, cause.clone())),
            None => Ok(what_it_tells(handshake)),
        },
        Probe::Blocked(cause) => Err(Outage::new(Source::Endpoint, cause.clone())),
        other => Ok(digest(json!(other))),
    }
}

/// All that the endpoint could tell a model, in whichever order.
fn what_it_tells(handshake: &Handshake) -> String {
    let tools = handshake.tools.iter().map(|tool| &tool.definition);
    let items = tools
        .chain(&handshake.other_items)
        .chain([&handshake.greeting]);
    let mut digests: Vec<_> = items.map(|item| digest(json!(item))).collect();
    digests.order();
    digest(json!(digests))
}
