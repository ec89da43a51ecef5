//! What the folder and OSV say about many servers, before any is visited.

use anyhow::{Error, Result};
use jiff::Timestamp;
use mcp_vet_collect::Look;
use mcp_vet_engine::Subject;
use mcp_vet_engine::facts::{Cause, Outage, Source};
use mcp_vet_engine::history::{DirectoryEntry, Fingerprint};
use mcp_vet_engine::snapshot::Change;
use tokio::task::block_in_place;

use super::Watcher;
use super::names::folder_name;

/// What a server is due for.
pub(super) enum Due {
    Check,
    /// Its result stands, unless a look shows a change.
    Look(Box<Settled>),
}

/// A result that is not due by itself.
pub(super) struct Settled {
    pub(super) entry: DirectoryEntry,
    pub(super) unreported: Vec<Change>,
    pub(super) fingerprint: Fingerprint,
    /// The half of the look that is done for many servers at once.
    pub(super) advisories: Look,
}

impl Watcher {
    /// When a check last had its share of the rate limits. Those that have waited longest go first,
    /// so that runs which end at a limit get through the list together.
    pub(super) fn last_turn(&self, subject: &Subject) -> Option<Timestamp> {
        let is_limit = |outage: &Outage| {
            outage.source != Source::Endpoint && matches!(outage.cause, Cause::RateLimited(_))
        };
        let files = self.folder.server(&folder_name(subject));
        let history = files.history(None).ok()?;
        let results = history.results().iter();
        let served = results.filter(|report| !report.outages.iter().any(is_limit));
        served.map(|report| report.checked_at).max()
    }

    /// What each subject is due for. `problems` gets the damaged files that were set aside.
    pub(super) async fn survey(
        &self,
        subjects: &[Subject],
        problems: &mut Vec<Error>,
    ) -> Vec<Result<Due>> {
        let mut dues: Vec<_> = block_in_place(|| {
            let due = |subject| self.due(subject, problems);
            subjects.iter().map(due).collect()
        });
        let mut settled = Vec::new();
        for due in &mut dues {
            if let Ok(Due::Look(server)) = due {
                settled.push(server);
            }
        }
        let fingerprints = Vec::from_iter(settled.iter().map(|server| &server.fingerprint));
        let ask = || self.collector.look_at_advisories(&fingerprints);
        let looks = self.limits.patiently(ask, |looks| first_outages(looks));
        let looks = looks.await;
        for (server, look) in settled.into_iter().zip(looks) {
            server.advisories = look;
        }
        dues
    }

    fn due(&self, subject: &Subject, problems: &mut Vec<Error>) -> Result<Due> {
        let files = self.folder.server(&folder_name(subject));
        let history = files.history(Some(problems))?;
        let has_report = files.has_report(problems)?;
        let unreported = files.unreported(Some(problems))?;
        files.write_badges(&history)?;
        let is_in_this_mode = history.results().last().is_some_and(|last| {
            let policy = self.collector.policy().digest();
            last.strict == self.strict && last.policy == policy && !last.breaks_policy()
        });
        let stands =
            has_report && is_in_this_mode && !self.force && !history.is_due(Timestamp::now());
        let fingerprint = history.fingerprint().filter(|_| stands).cloned();
        Ok(match fingerprint.zip(files.entry(&history)) {
            Some((fingerprint, entry)) => Due::Look(Box::new(Settled {
                entry,
                unreported,
                fingerprint,
                advisories: Look::Unchanged,
            })),
            None => Due::Check,
        })
    }
}

fn first_outages(looks: &[Look]) -> &[Outage] {
    let mut outages = looks.iter().map(Look::outages);
    outages
        .find(|outages| !outages.is_empty())
        .unwrap_or_default()
}
