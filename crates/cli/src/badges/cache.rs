//! The last result of each server that was asked about, refreshed behind the reply.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use axum::http::StatusCode;
use jiff::Timestamp;
use lru::LruCache;
use mcp_vet_collect::internal::{Collected, Collector};
use mcp_vet_engine::internal::history::is_due;
use mcp_vet_engine::internal::report::{Observed, Report, Verdict};
use mcp_vet_engine::internal::{Subject, judge};
use sha2::{Digest, Sha256};
use tokio::sync::{OwnedSemaphorePermit, watch};

use super::Options;

const RETRY_AFTER_OUTAGE: Duration = Duration::from_secs(300);

#[derive(Clone)]
pub(super) enum Answer {
    Judged(Arc<Report>),
    NoVerdict(&'static str),
}

#[derive(Default)]
struct Slot {
    /// None until the first check ends.
    answer: Option<Answer>,
    /// None while a check runs.
    next_look: Option<Instant>,
}

pub(super) struct Cache {
    collector: Arc<Collector>,
    slots: Mutex<LruCache<[u8; 32], watch::Sender<Slot>>>,
    refresh_after: Duration,
}

impl Cache {
    pub(super) fn new(collector: Collector, options: &Options) -> Self {
        Self {
            collector: Arc::new(collector),
            slots: Mutex::new(LruCache::new(options.badge_cache)),
            refresh_after: Duration::from_secs(options.badge_refresh.into()),
        }
    }

    /// Waits only for a server's first check. `admit` is asked before any source is.
    pub(super) async fn get(
        &self,
        subject: &Subject,
        admit: impl FnOnce() -> Result<OwnedSemaphorePermit, StatusCode>,
    ) -> Result<Answer, StatusCode> {
        // The whole subject, since a crafted one can have another's target and other parts.
        let key = Sha256::digest(serde_json::to_vec(subject).map_err(|_| StatusCode::BAD_REQUEST)?)
            .into();
        let mut updates = {
            let mut slots = self.slots.lock().unwrap_or_else(PoisonError::into_inner);
            if let Some(slot) = slots.get(&key) {
                let is_old = slot
                    .borrow()
                    .next_look
                    .is_some_and(|time| time <= Instant::now());
                if is_old && let Ok(permit) = admit() {
                    self.refresh(subject, slot.clone(), permit);
                }
                slot.subscribe()
            } else {
                let permit = admit()?;
                let (slot, updates) = watch::channel(Slot::default());
                self.refresh(subject, slot.clone(), permit);
                slots.put(key, slot);
                updates
            }
        };
        let slot = updates.wait_for(|slot| slot.answer.is_some()).await;
        slot.ok()
            .and_then(|slot| slot.answer.clone())
            .ok_or(StatusCode::INTERNAL_SERVER_ERROR)
    }

    /// A task of its own, so that it goes on when an image proxy hangs up.
    fn refresh(&self, subject: &Subject, slot: watch::Sender<Slot>, permit: OwnedSemaphorePermit) {
        slot.send_modify(|slot| slot.next_look = None);
        let last = slot.borrow().answer.clone();
        let look = tokio::spawn(look(self.collector.clone(), subject.clone(), last.clone()));
        let refresh_after = self.refresh_after;
        tokio::spawn(async move {
            let (answer, pause) = match look.await {
                Ok(answer) if !is_incomplete(&answer) => (answer, refresh_after),
                failed => {
                    let answer = last
                        .or(failed.ok())
                        .unwrap_or(Answer::NoVerdict("check failed"));
                    (answer, refresh_after.min(RETRY_AFTER_OUTAGE))
                }
            };
            drop(permit);
            slot.send_replace(Slot {
                answer: Some(answer),
                next_look: Some(Instant::now() + pause),
            });
        });
    }
}

fn is_incomplete(answer: &Answer) -> bool {
    matches!(answer, Answer::Judged(report) if report.verdict == Verdict::Incomplete)
}

async fn look(collector: Arc<Collector>, subject: Subject, last: Option<Answer>) -> Answer {
    if let Some(Answer::Judged(last)) = last
        && !is_due(&last, Timestamp::now(), None)
        && !is_due(
            &last,
            Timestamp::now(),
            collector.fingerprint(&subject).await.as_deref(),
        )
    {
        return Answer::Judged(last);
    }
    match collector.collect(&subject, Vec::new(), |_| ()).await {
        Collected::Server(facts) => Answer::Judged(Arc::new(for_badge(judge(&facts, false)))),
        Collected::Several(..) => Answer::NoVerdict("several servers, name a folder"),
        Collected::Ambiguous(..) => Answer::NoVerdict("name npm: or pypi:"),
    }
}

/// Drops the parts whose size a server controls, and that a badge does not show.
fn for_badge(mut report: Report) -> Report {
    let observed = Observed {
        fingerprint: report.observed.fingerprint.take(),
        ..Observed::default()
    };
    report.next_steps.steps = Vec::new();
    Report {
        checks: Vec::new(),
        tools: Vec::new(),
        outages: Vec::new(),
        observed,
        ..report
    }
}
