//! The advisories of a version and of everything that it installs.

use std::collections::{BTreeMap, HashSet};

use async_lock::OnceCell;
use mcp_vet_engine::PackageRef;
use mcp_vet_engine::Sort;
use mcp_vet_engine::facts::{Advisories, Advisory, Basis, Cause, Outage, Source};

use super::requirements;
use crate::kinds::{self, Published, kind};
use crate::lock_files::Installed;
use crate::sources::Sources;
use crate::sources::deps_dev::{self, Graph, Node};
use crate::sources::osv::{self, Hit};
use crate::together::join_all;

const RECORDS_READ: usize = 1000;
const PATH_SHOWN: usize = 20;
const EARLIER_VERSIONS_TRIED: usize = 3;

/// What a package installs, as a flat list.
pub(super) struct Listed {
    pub(super) installed: Installed,
    pub(super) basis: Basis,
}

/// What a search has given. Until it ends, OSV is pending.
pub(super) fn so_far(search: &OnceCell<Advisories>) -> Advisories {
    search.get().cloned().unwrap_or_else(|| Advisories {
        outage: Some(super::pending(Source::Osv)),
        ..Advisories::default()
    })
}

pub(super) fn node(package: &PackageRef, parent: Option<usize>) -> Node {
    Node {
        ecosystem: package.ecosystem(),
        name: package.name().to_owned(),
        version: package.version().unwrap_or_default().to_owned(),
        parent,
    }
}

/// Its graph, or one that stands in for it.
pub(super) async fn graph_of(
    sources: &Sources,
    published: &Published,
) -> (Result<Graph, Outage>, Basis) {
    let release = &published.release;
    match deps_dev::graph(sources, &release.package).await {
        Err(outage)
            if release.has_dependencies
                && (outage.cause == Cause::NoGraph || outage.cause.is_unreadable()) =>
        {
            match earlier_graph(sources, published).await {
                Some((version, graph)) => (Ok(graph), Basis::EarlierGraph(version)),
                None => (Err(outage), Basis::Graph),
            }
        }
        graph => (graph, Basis::Graph),
    }
}

/// For a package whose dependencies deps.dev resolves.
pub(super) async fn by_graph(
    sources: &Sources,
    published: &Published,
    extras: &[String],
) -> Advisories {
    let release = &published.release;
    let (graph, basis) = graph_of(sources, published).await;
    let (mut nodes, outage) = match graph {
        Ok(Graph { nodes, sound }) => (
            nodes,
            (!sound).then(|| Outage::new(Source::DepsDev, Cause::NoGraph)),
        ),
        Err(outage) => (Vec::new(), Some(outage)),
    };
    // deps.dev may spell the version another way; the registry's spelling is the one that OSV has.
    nodes.splice(..nodes.len().min(1), [node(&release.package, None)]);
    let of_extras = requirements::add(sources, published.installed_for(extras), &mut nodes).await;
    let outage = outage.filter(|_| release.has_dependencies).or(of_extras);
    Advisories {
        basis,
        ..search(sources, Some(&release.package), &nodes, outage).await
    }
}

/// A fresh release has no graph for hours. An earlier one that declares the same stands in.
async fn earlier_graph(sources: &Sources, published: &Published) -> Option<(String, Graph)> {
    let package = &published.release.package;
    let own = osv::numbers(
        package
            .version()
            .filter(|_| !published.dependencies.is_empty())?,
    );
    let known = deps_dev::versions(sources, package).await.ok()?;
    let mut earlier: Vec<_> = known
        .iter()
        .map(|version| version.number())
        .filter(|number| osv::numbers(number) < own)
        .collect();
    earlier.order_by_key(|number| osv::numbers(number));
    let stand_in = |number: &str| {
        let (candidate, number) = (package.at(Some(number)), number.to_owned());
        async move {
            let declared = kinds::brief_release(sources, &candidate)
                .await
                .ok()??
                .dependencies;
            let is_alike = HashSet::<&PackageRef>::from_iter(&declared)
                == HashSet::from_iter(&published.dependencies);
            let graph = deps_dev::graph(sources, is_alike.then_some(&candidate)?)
                .await
                .ok()?;
            graph.sound.then_some((number, graph))
        }
    };
    let tried = earlier
        .into_iter()
        .rev()
        .take(EARLIER_VERSIONS_TRIED)
        .map(stand_in);
    join_all(tried.collect::<Vec<_>>())
        .await
        .into_iter()
        .flatten()
        .next()
}

/// For a package that comes with a list, or should.
pub(super) async fn by_list(
    sources: &Sources,
    package: &PackageRef,
    listed: Result<Listed, Outage>,
) -> Advisories {
    let (installed, basis, outage) = match listed {
        Ok(Listed { installed, basis }) => (installed, basis, None),
        Err(outage) => (Installed::default(), Basis::Graph, Some(outage)),
    };
    let exact = installed.packages.iter().map(|it| node(it, Some(0)));
    let mut nodes: Vec<_> = [node(package, None)].into_iter().chain(exact).collect();
    let of_requirements = requirements::add(sources, installed.requirements, &mut nodes).await;
    let outage = outage
        .or(of_requirements)
        .or(installed.is_unsound.then(requirements::unsound));
    Advisories {
        basis,
        ..search(sources, Some(package), &nodes, outage).await
    }
}

/// For packages that are only known by name and version.
pub(super) async fn of_each(sources: &Sources, packages: &[PackageRef]) -> Advisories {
    let nodes: Vec<_> = packages.iter().map(|package| node(package, None)).collect();
    search(sources, None, &nodes, None).await
}

/// Registries remove malware. Any other advisory is about a version that nobody can install.
pub(super) async fn of_removed(sources: &Sources, named: &PackageRef) -> Advisories {
    // Where a range fits nothing, the name may well belong to an honest owner today.
    let is_range = named
        .version()
        .is_some_and(|version| version.contains(['^', '~', '<', '>', '*', '|', ' ']));
    if is_range || kind(named.ecosystem()).osv_package(named).is_none() {
        return Advisories::default();
    }
    let (ids, outage) = osv::affecting(sources, std::slice::from_ref(named)).await;
    let hits = ids
        .iter()
        .flatten()
        .take(RECORDS_READ)
        .map(|hit| describe(sources, hit, named, vec![named.label()]));
    let found = join_all(hits.collect::<Vec<_>>())
        .await
        .into_iter()
        .map(|(advisory, _)| advisory);
    let is_malware = |advisory: &Advisory| {
        [&advisory.id]
            .into_iter()
            .chain(&advisory.aliases)
            .any(|id| id.starts_with("MAL-"))
    };
    Advisories {
        found: found.filter(is_malware).collect(),
        outage,
        asked: vec![named.clone()],
        listed: last_edits(&ids),
        ..Advisories::default()
    }
}

/// `own` is the first node, if the others are its dependencies.
async fn search(
    sources: &Sources,
    own: Option<&PackageRef>,
    nodes: &[Node],
    mut outage: Option<Outage>,
) -> Advisories {
    let mut seen = HashSet::new();
    let askable = |(index, node): (usize, &Node)| {
        let version = PackageRef::new(node.ecosystem, &node.name, Some(&node.version))?;
        kind(node.ecosystem)
            .osv_package(&version)
            .and(version.version())?;
        seen.insert(version.clone()).then_some((version, index))
    };
    let (asked, indices): (Vec<_>, Vec<_>) = nodes.iter().enumerate().filter_map(askable).unzip();

    let (ids, osv_outage) = osv::affecting(sources, &asked).await;
    let mut hits: Vec<_> = ids
        .iter()
        .enumerate()
        .flat_map(|(position, ids)| ids.iter().map(move |hit| (position, hit)))
        .collect();
    if hits.len() > RECORDS_READ {
        hits.order_by_key(|(_, hit)| !hit.id.starts_with("MAL-"));
        hits.truncate(RECORDS_READ);
        outage = Some(Outage::new(Source::Osv, Cause::TooLarge));
    }
    let read = |(position, hit): &(usize, &Hit)| (*position, (*hit).clone());
    let hits: Vec<_> = hits.iter().map(read).collect();
    let mut records = Vec::new();
    for (position, hit) in &hits {
        records.push(describe(
            sources,
            hit,
            &asked[*position],
            path_to(own, nodes, indices[*position]),
        ));
    }
    let (mut found, failures): (Vec<_>, Vec<_>) = join_all(records).await.into_iter().unzip();
    if let Some(own) =
        own.filter(|it| osv_outage.is_some() && it.ecosystem().deps_dev_system().is_some())
    {
        found.extend(deps_dev::own_advisories(sources, own).await);
    }
    Advisories {
        dependencies: indices.iter().filter(|index| **index > 0).count(),
        found,
        outage: osv_outage
            .or(failures.into_iter().flatten().next())
            .or(outage),
        basis: Basis::default(),
        asked,
        listed: last_edits(&ids),
    }
}

fn last_edits(hits: &[Vec<Hit>]) -> BTreeMap<String, String> {
    let edit = |hit: &Hit| (hit.id.clone(), hit.modified.clone());
    hits.iter().flatten().map(edit).collect()
}

/// Where the record cannot be read, the id alone can still show that it is malware.
async fn describe(
    sources: &Sources,
    hit: &Hit,
    affected: &PackageRef,
    path: Vec<String>,
) -> (Advisory, Option<Outage>) {
    match osv::record(sources, hit).await {
        Ok(record) => (record.about(affected, path), None),
        Err(outage) => (
            Advisory {
                id: hit.id.clone(),
                title: hit.id.clone(),
                path,
                ..Advisory::default()
            },
            Some(outage),
        ),
    }
}

fn path_to(own: Option<&PackageRef>, nodes: &[Node], index: usize) -> Vec<String> {
    let chain = std::iter::successors(Some(index), |index| nodes[*index].parent);
    let below_own = chain
        .take(PATH_SHOWN)
        .filter(|index| own.is_none() || *index > 0);
    let mut path: Vec<_> = below_own
        .map(|index| format!("{}@{}", nodes[index].name, nodes[index].version))
        .collect();
    path.extend(own.map(PackageRef::label));
    path.reverse();
    path
}
