//! deps.dev: the dependency graph, and a second source for provenance, advisories and Scorecard.

use std::collections::VecDeque;

use mcp_vet_engine::Ecosystem;
use mcp_vet_engine::facts::{Advisory, Build, Cause, Outage, Source};
use mcp_vet_engine::{PackageRef, encode_component};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use serde_json::Value;

use super::http::{Allowance, SourceRequest};
use super::{Fetched, Sources};

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
struct Key {
    name: String,
    version: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Version {
    version_key: Key,
    is_default: bool,
    published_at: Option<String>,
    pub(crate) is_deprecated: bool,
    pub(crate) licenses: Vec<String>,
    links: Vec<Link>,
    related_projects: Vec<RelatedProject>,
    registries: Vec<String>,
    advisory_keys: Vec<AdvisoryKey>,
    attestations: Vec<Attestation>,
    slsa_provenances: Vec<Attestation>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Link {
    label: String,
    url: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct RelatedProject {
    project_key: Value,
    relation_type: String,
}

impl Version {
    pub(crate) fn number(&self) -> &str {
        &self.version_key.version
    }

    pub(crate) fn published_at(&self) -> Option<jiff::Timestamp> {
        self.published_at.as_ref()?.parse().ok()
    }

    /// The addresses that it gives for its source, the most direct first.
    pub(crate) fn source_links(&self) -> impl Iterator<Item = &str> {
        let linked = self.links.iter().filter(|link| link.label == "SOURCE_REPO");
        let related = self
            .related_projects
            .iter()
            .filter(|project| project.relation_type == "SOURCE_REPO");
        linked
            .map(|link| link.url.as_str())
            .chain(related.filter_map(|project| project.project_key["id"].as_str()))
    }
}

#[derive(Deserialize)]
struct AdvisoryKey {
    id: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Attestation {
    verified: bool,
    source_repository: String,
    commit: String,
}

/// A resolved dependency graph. The first node is the package itself.
pub(crate) struct Graph {
    pub(crate) nodes: Vec<Node>,
    /// False if deps.dev says that it may be wrong.
    pub(crate) sound: bool,
}

pub(crate) struct Node {
    pub(crate) ecosystem: Ecosystem,
    pub(crate) name: String,
    pub(crate) version: String,
    /// On a shortest path from the package.
    pub(crate) parent: Option<usize>,
}

fn route(package: &PackageRef) -> String {
    format!(
        "v3/systems/{}/packages/{}",
        package.ecosystem().deps_dev_system().unwrap_or_default(),
        encode_component(&package.registry_name())
    )
}

fn version_route(package: &PackageRef) -> String {
    format!(
        "{}/versions/{}",
        route(package),
        encode_component(package.version().unwrap_or_default())
    )
}

/// Does not go through [`Sources::base`], which itself asks deps.dev.
pub(super) async fn get<T: DeserializeOwned>(sources: &Sources, path: String) -> Fetched<T> {
    let base = sources.settings.base(Source::DepsDev).unwrap_or_default();
    sources
        .send_to(
            base,
            &SourceRequest::new(Source::DepsDev, path).allowing(Allowance::INDEX),
        )
        .await?
        .json()
}

/// Every version that deps.dev knows, with little about each.
pub(crate) async fn versions(
    sources: &Sources,
    package: &PackageRef,
) -> Result<Vec<Version>, Outage> {
    #[derive(Deserialize)]
    struct Package {
        versions: Vec<Version>,
    }
    let known = get::<Package>(sources, route(package)).await?;
    Ok(known.map(|package| package.versions).unwrap_or_default())
}

pub(crate) fn default_of(versions: &[Version]) -> Option<&Version> {
    versions
        .iter()
        .find(|version| version.is_default)
        .or(versions.last())
}

pub(crate) async fn default_version(
    sources: &Sources,
    package: &PackageRef,
) -> Fetched<PackageRef> {
    let versions = versions(sources, package).await?;
    Ok(default_of(&versions).map(|version| package.at(Some(version.number()))))
}

pub(crate) async fn version(sources: &Sources, package: &PackageRef) -> Fetched<Version> {
    get(sources, version_route(package)).await
}

pub(crate) async fn registry_origin(sources: &Sources, package: &PackageRef) -> Fetched<String> {
    let Some(package) = default_version(sources, package).await? else {
        return Ok(None);
    };
    let registries = get::<Version>(sources, version_route(&package))
        .await?
        .unwrap_or_default()
        .registries;
    Ok(registries
        .iter()
        .find_map(|url| url::Url::parse(url).ok())
        .map(|url| url.origin().ascii_serialization()))
}

pub(crate) async fn verified_build(sources: &Sources, package: &PackageRef) -> Fetched<Build> {
    let version: Version = get(sources, version_route(package))
        .await?
        .unwrap_or_default();
    let mut attestations = version
        .attestations
        .into_iter()
        .chain(version.slsa_provenances);
    Ok(attestations
        .find(|found| found.verified && !found.source_repository.is_empty())
        .map(|found| Build {
            repository: Some(found.source_repository),
            commit: Some(found.commit).filter(|commit| !commit.is_empty()),
            ..Build::default()
        }))
}

pub(crate) async fn graph(sources: &Sources, package: &PackageRef) -> Result<Graph, Outage> {
    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct Reply {
        nodes: Vec<ReplyNode>,
        edges: Vec<Edge>,
        error: String,
    }
    #[derive(Default, Deserialize)]
    #[serde(default, rename_all = "camelCase")]
    struct ReplyNode {
        version_key: Key,
        errors: Vec<String>,
    }
    #[derive(Default, Deserialize)]
    #[serde(default, rename_all = "camelCase")]
    struct Edge {
        from_node: usize,
        to_node: usize,
    }
    let reply: Reply = get(sources, format!("{}:dependencies", version_route(package)))
        .await?
        .unwrap_or_default();
    if reply.nodes.is_empty() {
        return Err(Outage::new(Source::DepsDev, Cause::NoGraph));
    }
    let is_sound =
        |node: &ReplyNode| node.errors.is_empty() && !node.version_key.version.is_empty();
    let sound = reply.error.is_empty() && reply.nodes.iter().all(is_sound);
    // A bundled package is named `a>1.2.3>b`, and OSV knows it as `b`.
    let node = |ReplyNode {
                    version_key: Key { name, version },
                    ..
                }| Node {
        ecosystem: package.ecosystem(),
        name: name.rsplit('>').next().unwrap_or_default().to_owned(),
        version,
        parent: None,
    };
    let mut nodes: Vec<_> = reply.nodes.into_iter().map(node).collect();
    let mut children = vec![Vec::new(); nodes.len()];
    for edge in reply
        .edges
        .iter()
        .filter(|edge| edge.from_node.max(edge.to_node) < nodes.len() && edge.to_node > 0)
    {
        children[edge.from_node].push(edge.to_node);
    }
    let mut queue = VecDeque::from([0]);
    while let Some(parent) = queue.pop_front() {
        for &child in &children[parent] {
            if nodes[child].parent.is_none() {
                nodes[child].parent = Some(parent);
                queue.push_back(child);
            }
        }
    }
    Ok(Graph { nodes, sound })
}

/// The package's own advisories. They have no label and no CVSS 4, so they can show a critical one
/// but not rule one out.
pub(crate) async fn own_advisories(sources: &Sources, package: &PackageRef) -> Vec<Advisory> {
    #[derive(Default, Deserialize)]
    #[serde(default, rename_all = "camelCase")]
    struct Record {
        title: String,
        aliases: Vec<String>,
        cvss3_vector: String,
    }
    const ADVISORIES_READ: usize = 50;
    let version: Version = get(sources, version_route(package))
        .await
        .ok()
        .flatten()
        .unwrap_or_default();
    let read = |AdvisoryKey { id }| async move {
        let record =
            get::<Record>(sources, format!("v3/advisories/{}", encode_component(&id))).await;
        let Record {
            title,
            aliases,
            cvss3_vector,
        } = record.ok().flatten().unwrap_or_default();
        Advisory {
            id,
            aliases,
            title,
            vectors: vec![cvss3_vector],
            path: vec![package.label()],
            ..Advisory::default()
        }
    };
    crate::together::join_all(
        version
            .advisory_keys
            .into_iter()
            .take(ADVISORIES_READ)
            .map(read),
    )
    .await
}
