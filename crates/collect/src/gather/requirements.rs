//! What is installed for requirements that name no exact version, and for extras.

use std::collections::HashSet;

use mcp_vet_engine::facts::{Cause, Outage, Source};

use super::advisories::node;
use crate::kinds::{self, Published, Wanted};
use crate::sources::Sources;
use crate::sources::deps_dev::{self, Node};
use crate::together::join_all;

const REQUIREMENTS_READ: usize = 60;

pub(super) fn unsound() -> Outage {
    Outage::new(Source::File, Cause::Unresolved)
}

/// Adds the version that an installer would choose for each, and its graph, below the first node.
/// Gives the reason if that is not all.
pub(super) async fn add(
    sources: &Sources,
    mut open: Vec<Wanted>,
    nodes: &mut Vec<Node>,
) -> Option<Outage> {
    let (mut seen, mut outage) = (HashSet::new(), None);
    loop {
        open.retain(|wanted| seen.insert(wanted.clone()));
        if open.is_empty() || seen.len() > REQUIREMENTS_READ {
            return outage.or((!open.is_empty()).then(unsound));
        }
        let mut asked = Vec::new();
        for wanted in &open {
            asked.push(resolve(sources, wanted));
        }
        let mut next = Vec::new();
        for (wanted, resolved) in open.iter().zip(join_all(asked).await) {
            let (published, graph, failure) = match resolved {
                Ok(resolved) => resolved,
                Err(failure) => {
                    outage = Some(failure);
                    continue;
                }
            };
            let root = nodes.len();
            nodes.push(node(&published.release.package, Some(0)));
            nodes.extend(graph.into_iter().skip(1).map(|it| Node {
                parent: Some(root + it.parent.unwrap_or(0)),
                ..it
            }));
            next.extend(published.installed_for(&wanted.extras));
            outage = outage.or(failure);
        }
        open = next;
    }
}

async fn resolve(
    sources: &Sources,
    wanted: &Wanted,
) -> Result<(Published, Vec<Node>, Option<Outage>), Outage> {
    let package = wanted.package.as_ref().ok_or_else(unsound)?;
    let published = kinds::brief_release(sources, package)
        .await?
        .ok_or_else(unsound)?;
    if !published.release.has_dependencies {
        return Ok((published, Vec::new(), None));
    }
    let (graph, _) = super::advisories::graph_of(sources, &published).await;
    Ok(match graph {
        Ok(deps_dev::Graph { nodes, sound }) => {
            let outage = (!sound).then(|| Outage::new(Source::DepsDev, Cause::NoGraph));
            (published, nodes, outage)
        }
        Err(outage) => (published, Vec::new(), Some(outage)),
    })
}
