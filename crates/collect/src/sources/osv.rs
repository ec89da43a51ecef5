//! OSV: which advisories affect a version, and what they say.

use std::sync::Arc;

use mcp_vet_engine::facts::{Advisory, Cause, Outage, Source};
use mcp_vet_engine::{PackageRef, encode_component};
use serde::Deserialize;
use serde_json::{Value, json};

use super::Sources;
use super::http::{Allowance, SourceRequest};
use crate::expiring_cache::ExpiringCache;
use crate::kinds::kind;
use crate::together::join_all;

const BATCH_SIZE: usize = 1000;
const PAGES: usize = 20;

/// Servers share most of their dependencies, so a run over many asks about each version and
/// advisory once.
pub(super) struct Caches {
    ids: ExpiringCache<PackageRef, Vec<Hit>>,
    records: ExpiringCache<Hit, Arc<Record>>,
}

impl Default for Caches {
    fn default() -> Self {
        Self {
            ids: ExpiringCache::new(50_000, 30),
            records: ExpiringCache::new(2000, 30),
        }
    }
}

/// An advisory, as a query lists it.
#[derive(Clone, Default, PartialEq, Eq, Hash, Deserialize)]
pub(crate) struct Hit {
    pub(crate) id: String,
    /// When it was last edited.
    #[serde(default)]
    pub(crate) modified: String,
}

/// As [`affecting`], but in place of what is remembered.
pub(crate) async fn affecting_now(
    sources: &Sources,
    packages: &[PackageRef],
) -> (Vec<Vec<Hit>>, Option<Outage>) {
    for package in packages {
        sources.advisories.ids.forget(package);
    }
    affecting(sources, packages).await
}

/// The advisories that affect each version, in the order asked, and why there may be more.
pub(crate) async fn affecting(
    sources: &Sources,
    packages: &[PackageRef],
) -> (Vec<Vec<Hit>>, Option<Outage>) {
    let now = sources.now();
    let cells: Vec<_> = packages
        .iter()
        .map(|package| sources.advisories.ids.cell(package.clone(), now))
        .collect();
    let mut ids: Vec<_> = cells
        .iter()
        .map(|cell| cell.get().cloned().unwrap_or_default())
        .collect();
    let unknown: Vec<_> = (0..packages.len())
        .filter(|index| !cells[*index].is_initialized())
        .collect();
    let batches = join_all(
        unknown
            .chunks(BATCH_SIZE)
            .map(|indices| batch(sources, packages, indices)),
    )
    .await;
    let mut outage = None;
    for (indices, (found, failure)) in unknown.chunks(BATCH_SIZE).zip(batches) {
        for (&index, found) in indices.iter().zip(found) {
            if failure.is_none() {
                let _ = cells[index].set(found.clone()).await;
            }
            ids[index] = found;
        }
        outage = outage.or(failure);
    }
    (ids, outage)
}

async fn batch(
    sources: &Sources,
    packages: &[PackageRef],
    indices: &[usize],
) -> (Vec<Vec<Hit>>, Option<Outage>) {
    #[derive(Deserialize)]
    struct Reply {
        results: Vec<Page>,
    }
    #[derive(Deserialize)]
    struct Page {
        #[serde(default)]
        vulns: Vec<Hit>,
        next_page_token: Option<String>,
    }
    let mut ids = vec![Vec::new(); indices.len()];
    let mut open: Vec<(usize, Option<String>)> = (0..indices.len())
        .map(|position| (position, None))
        .collect();
    for _ in 0..PAGES {
        let queries: Vec<_> = open
            .iter()
            .map(|(position, token)| query(&packages[indices[*position]], token))
            .collect();
        let request = SourceRequest::new(Source::Osv, "v1/querybatch")
            .allowing(Allowance::SLOW)
            .posting(json!({ "queries": queries }).to_string());
        let pages = match sources
            .send(request)
            .await
            .and_then(|reply| reply.json::<Reply>())
        {
            Ok(Some(reply)) if reply.results.len() == open.len() => reply.results,
            Ok(_) => return (ids, Some(Outage::new(Source::Osv, Cause::BadReply))),
            Err(outage) => return (ids, Some(outage)),
        };
        for ((position, _), page) in std::mem::take(&mut open).into_iter().zip(pages) {
            ids[position].extend(page.vulns);
            open.extend(
                page.next_page_token
                    .filter(|token| !token.is_empty())
                    .map(|token| (position, Some(token))),
            );
        }
        if open.is_empty() {
            return (ids, None);
        }
    }
    (ids, Some(Outage::new(Source::Osv, Cause::TooLarge)))
}

fn query(package: &PackageRef, page_token: &Option<String>) -> Value {
    let mut query = json!({ "package": kind(package.ecosystem()).osv_package(package) });
    if let Some(version) = package.version() {
        query["version"] = version.into();
    }
    if let Some(token) = page_token {
        query["page_token"] = token.as_str().into();
    }
    query
}

#[derive(Deserialize)]
pub(crate) struct Record {
    id: String,
    aliases: Option<Vec<String>>,
    summary: Option<String>,
    withdrawn: Option<String>,
    #[serde(default)]
    database_specific: Value,
    #[serde(default)]
    severity: Value,
    #[serde(default)]
    affected: Vec<Affected>,
}

#[derive(Deserialize)]
struct Affected {
    #[serde(default)]
    package: Value,
    #[serde(default)]
    severity: Value,
    #[serde(default)]
    ranges: Value,
}

pub(crate) async fn record(sources: &Sources, hit: &Hit) -> Result<Arc<Record>, Outage> {
    let look_up = async {
        let path = format!("v1/vulns/{}", encode_component(&hit.id));
        sources
            .send(SourceRequest::new(Source::Osv, path))
            .await?
            .required()?
            .parse()
            .map(Arc::new)
    };
    sources
        .advisories
        .records
        .get(hit.clone(), sources.now(), look_up)
        .await
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

impl Record {
    /// What it says about one of the packages that it affects.
    pub(crate) fn about(&self, package: &PackageRef, path: Vec<String>) -> Advisory {
        let is_own = |affected: &&Affected| {
            // Maven joins a name's two parts with a colon, and a package URL with a slash.
            let name = affected.package["name"]
                .as_str()
                .unwrap_or_default()
                .replace(':', "/");
            PackageRef::new(package.ecosystem(), &name, None)
                .is_some_and(|named| named.is_same_package(package))
        };
        let own = || self.affected.iter().filter(is_own);
        let ratings =
            items(&self.severity).chain(own().flat_map(|affected| items(&affected.severity)));
        let ranges = own()
            .flat_map(|affected| items(&affected.ranges))
            .filter(|range| range["type"] != "GIT");
        let fixes = ranges
            .flat_map(|range| items(&range["events"]))
            .filter_map(|event| event["fixed"].as_str());
        // Each release line has its own fix; the nearest one above this version is the one to take.
        let present = numbers(package.version().unwrap_or_default());
        let fixed =
            fixes.filter(|fixed| numbers(fixed) >= present && Some(*fixed) != package.version());
        Advisory {
            id: self.id.clone(),
            aliases: self.aliases.clone().unwrap_or_default(),
            title: self.summary.clone().unwrap_or_else(|| self.id.clone()),
            label: self.database_specific["severity"]
                .as_str()
                .filter(|label| !label.is_empty())
                .map(str::to_owned),
            vectors: ratings
                .filter_map(|rating| rating["score"].as_str())
                .map(str::to_owned)
                .collect(),
            withdrawn: self.withdrawn.as_ref().is_some_and(|date| !date.is_empty()),
            fixed: fixed.min_by_key(|fixed| numbers(fixed)).map(str::to_owned),
            path,
        }
    }
}

/// Enough of a version to order releases of any kind of package.
pub(crate) fn numbers(version: &str) -> Vec<u64> {
    version
        .trim_start_matches('v')
        .split(|c: char| !c.is_ascii_digit())
        .take(3)
        .map_while(|number| number.parse().ok())
        .collect()
}
