//! What the folder and OSV say about many servers, before any is visited.

use anyhow::{Error, Result};
use jiff::Timestamp;
use mcp_vet_collect::{Look, Signs};
use mcp_vet_engine::Subject;
use mcp_vet_engine::facts::{Cause, Outage, Source};
use mcp_vet_engine::history::{Change, DirectoryEntry, History};
use mcp_vet_engine::report::SavedReport;
use tokio::task::block_in_place;

use super::Watcher;
use super::names::folder_name;

/// What a server's visit has to do.
pub(super) enum Errand {
    Check,
    /// Its result stands, unless a look shows a change.
    Look(Box<Settled>),
}

/// A result that is not due by itself.
pub(super) struct Settled {
    pub(super) entry: DirectoryEntry,
    pub(super) unreported: Vec<Change>,
    pub(super) signs: Signs,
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

    /// An errand for each subject. `problems` gets the damaged files that were set aside.
    pub(super) async fn survey(
        &self,
        subjects: &[Subject],
        problems: &mut Vec<Error>,
    ) -> Vec<Result<Errand>> {
        let mut errands: Vec<_> = block_in_place(|| {
            let errand = |subject| self.errand(subject, problems);
            subjects.iter().map(errand).collect()
        });
        let mut settled = Vec::new();
        for errand in &mut errands {
            if let Ok(Errand::Look(own)) = errand {
                settled.push(own);
            }
        }
        let signs = Vec::from_iter(settled.iter().map(|own| &own.signs));
        let ask = || self.collector.look_at_advisories(&signs);
        let looks = self.limits.patiently(ask, |looks| first_outages(looks));
        let looks = looks.await;
        for (own, look) in settled.into_iter().zip(looks) {
            own.advisories = look;
        }
        errands
    }

    fn errand(&self, subject: &Subject, problems: &mut Vec<Error>) -> Result<Errand> {
        let files = self.folder.server(&folder_name(subject));
        let history = files.history(Some(problems))?;
        let saved = files.report(problems)?;
        let unreported = files.unreported(Some(problems))?;
        files.write_badges(&history)?;
        let is_due = self.force || history.is_due(Timestamp::now(), None);
        let signs = saved
            .filter(|saved| !is_due && saved.report.strict == self.strict)
            .and_then(|saved| signs_of_last(saved, &history));
        Ok(match signs.zip(files.entry(&history)) {
            Some((signs, entry)) => Errand::Look(Box::new(Settled {
                entry,
                unreported,
                signs,
                advisories: Look::Unchanged,
            })),
            None => Errand::Check,
        })
    }
}

fn first_outages(looks: &[Look]) -> &[Outage] {
    let mut outages = looks.iter().map(Look::outages);
    outages.find(|own| !own.is_empty()).unwrap_or_default()
}

/// None unless the saved report is the history's last result: a kill between the two writes leaves
/// a change in the one that the other has yet to get.
fn signs_of_last(
    SavedReport { mut report, facts }: SavedReport,
    history: &History,
) -> Option<Signs> {
    let (facts, last) = (facts?, history.results().last()?);
    // Release 0.1 did not note which versions OSV was asked about.
    let is_usable = facts.all_packages().all(|package| {
        !package.advisories.asked.is_empty() || package.advisories.dependencies == 0
    });
    report.checked_at = last.checked_at;
    (is_usable && report == *last).then(|| Signs::of(&facts))
}
