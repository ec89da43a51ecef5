//! One remote endpoint, and how it meets the handshake.

use std::time::Duration;

use async_lock::OnceCell;
use mcp_vet_engine::facts::{Cause, EndpointFacts, Private, Probe};

use super::{Depth, Run};
use crate::together::join_all;
use crate::transport::time_left;

/// A probe ends this long before the check, so that silence is told from our own deadline.
const MARGIN: Duration = Duration::from_millis(500);

pub(super) struct Endpoint {
    pub(super) url: String,
    probe: OnceCell<Probe>,
}

impl Endpoint {
    /// One for each address that is not `known`.
    pub(super) fn each_new(urls: &[String], known: &[String]) -> Vec<Self> {
        let mut endpoints = Vec::<Self>::new();
        for url in urls.iter().filter(|url| !known.contains(url)) {
            if endpoints.iter().all(|endpoint| endpoint.url != *url) {
                endpoints.push(Self {
                    url: url.clone(),
                    probe: OnceCell::new(),
                });
            }
        }
        endpoints
    }

    pub(super) fn facts(&self) -> EndpointFacts {
        EndpointFacts {
            url: self.url.clone(),
            probe: self
                .probe
                .get()
                .cloned()
                .unwrap_or(Probe::Blocked(Cause::Pending)),
        }
    }
}

pub(super) async fn probe_all(run: &Run<'_>, endpoints: &[Endpoint], private: Option<&Private>) {
    if matches!(run.depth, Depth::Parts) {
        return;
    }
    let budget = time_left(&*run.sources.transport, run.deadline).saturating_sub(MARGIN);
    let mut probes = Vec::new();
    for Endpoint { url, probe } in endpoints {
        let whole = private.and_then(|it| it.whole_address(url));
        probes.push(run.once(probe, Box::pin(run.sources.probe_at(url, whole, budget))));
    }
    join_all(probes).await;
}
