//! The advisories of a version and of everything that it installs.

use std::collections::HashSet;

use futures_util::future::join_all;
use mcp_vet_engine::PackageRef;
use mcp_vet_engine::internal::facts::{Advisories, Advisory, Cause, Outage, Release, Source};

use crate::sources::deps_dev::{self, Graph, Node};
use crate::sources::{Sources, osv};

const RECORDS_READ: usize = 1000;
const PATH_SHOWN: usize = 20;

pub(super) async fn search(sources: &Sources, release: &Release) -> Advisories {
    let package = &release.package;
    let (mut nodes, mut outage) = match deps_dev::graph(sources, package).await {
        Ok(Graph { nodes, sound }) => (
            nodes,
            (!sound).then(|| Outage::new(Source::DepsDev, Cause::NoGraph)),
        ),
        Err(outage) => (Vec::new(), Some(outage)),
    };
    // deps.dev may spell the version another way; the registry's spelling is the one that OSV has.
    let own = Node {
        name: package.name().to_owned(),
        version: package.version().unwrap_or_default().to_owned(),
        parent: None,
    };
    nodes.splice(..nodes.len().min(1), [own]);
    outage = outage.filter(|_| release.has_dependencies);

    let mut seen = HashSet::new();
    let named = |(index, node): (usize, &Node)| {
        Some((
            PackageRef::of(package.ecosystem(), &node.name, Some(&node.version))?,
            index,
        ))
    };
    let versions = nodes
        .iter()
        .enumerate()
        .filter_map(named)
        .filter(|(version, _)| version.version().is_some());
    let (versions, indices): (Vec<_>, Vec<_>) = versions
        .filter(|(version, _)| seen.insert(version.clone()))
        .unzip();
    let (ids, osv_outage) = osv::affecting(sources, &versions).await;

    let mut hits: Vec<_> = ids
        .iter()
        .enumerate()
        .flat_map(|(position, ids)| ids.iter().map(move |id| (position, id)))
        .collect();
    if hits.len() > RECORDS_READ {
        hits.sort_by_key(|(_, id)| !id.starts_with("MAL-"));
        hits.truncate(RECORDS_READ);
        outage = Some(Outage::new(Source::Osv, Cause::TooLarge));
    }
    let records = join_all(hits.iter().map(|(_, id)| osv::record(sources, id))).await;
    let mut found = Vec::new();
    for ((position, id), record) in hits.into_iter().zip(records) {
        let path = path_to(&nodes, indices[position]);
        found.push(match record {
            Ok(record) => record.about(&versions[position], path),
            // The id alone can show that it is malware.
            Err(failure) => {
                outage = Some(failure);
                Advisory {
                    id: id.clone(),
                    title: id.clone(),
                    path,
                    ..Advisory::default()
                }
            }
        });
    }
    if osv_outage.is_some() {
        found.extend(deps_dev::own_advisories(sources, package).await);
    }
    Advisories {
        dependencies: versions.len().saturating_sub(1),
        found,
        outage: osv_outage.or(outage),
    }
}

fn path_to(nodes: &[Node], index: usize) -> Vec<String> {
    let mut chain: Vec<_> = std::iter::successors(Some(index), |index| nodes[*index].parent)
        .take(PATH_SHOWN)
        .collect();
    if chain.last() != Some(&0) {
        chain.push(0);
    }
    chain
        .iter()
        .rev()
        .map(|index| format!("{}@{}", nodes[*index].name, nodes[*index].version))
        .collect()
}
