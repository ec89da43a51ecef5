//! The last result of each server that was asked about, refreshed behind the reply.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use axum::http::StatusCode;
use jiff::{SignedDuration, Timestamp};
use lru::LruCache;
use mcp_vet_collect::Collector;
use mcp_vet_engine::Subject;
use mcp_vet_engine::report::Outcome;
use tokio::runtime::Handle;
use tokio::sync::{OwnedSemaphorePermit, watch};
use tokio::task::spawn_blocking;
use tokio::time::timeout;

use super::Options;
use super::refresher::{Judgement, Refreshed, Refresher};
use super::store::Store;

/// It doubles while the failure lasts, since some never end, and each check costs API calls.
const RETRY_AFTER_FAILURE: Duration = Duration::from_secs(60);

/// A result that nobody has looked at for this long is not served before somebody has.
const UNCONFIRMED_AFTER: SignedDuration = SignedDuration::from_hours(24);
/// GitHub's image proxy gives up after about four seconds.
const PATIENCE: Duration = Duration::from_secs(3);

#[derive(Default)]
struct Slot {
    /// None until the first check ends.
    answer: Option<Judgement>,
    /// None while a refresh runs.
    next_look: Option<Instant>,
    /// When the last refresh ended, whatever came of it.
    looked_at: Timestamp,
    failures_in_a_row: u32,
}

type Slots = LruCache<String, watch::Sender<Slot>>;

pub(super) struct Cache {
    refresher: Refresher,
    store: Option<Store>,
    background: Handle,
    slots: Mutex<Slots>,
    refresh_after: Duration,
}

impl Cache {
    pub(super) fn new(
        collector: Collector,
        store: Option<Store>,
        background: Handle,
        options: &Options,
    ) -> Arc<Self> {
        let cache = Arc::new(Self {
            refresher: Refresher::new(collector, &background),
            store,
            background,
            slots: Mutex::new(LruCache::new(options.badge_cache)),
            refresh_after: Duration::from_secs(options.badge_refresh.into()),
        });
        for (key, record) in cache.store.iter().flat_map(Store::load) {
            let slot = watch::Sender::new(Slot {
                looked_at: record.shown.checked_at,
                answer: Some(Judgement::Judged(Arc::new(record))),
                next_look: Some(Instant::now()),
                failures_in_a_row: 0,
            });
            cache.insert(&mut cache.slots(), key, slot);
        }
        cache
    }

    /// Waits for a server's first check, and briefly for a look after a quiet spell. `admit` is asked before any source is.
    pub(super) async fn get(
        self: &Arc<Self>,
        subject: &Subject,
        admit: impl FnOnce() -> Result<OwnedSemaphorePermit, StatusCode>,
    ) -> Result<Judgement, StatusCode> {
        let key = subject.id().digest();
        let mut updates = {
            let mut slots = self.slots();
            if let Some(slot) = slots.get(&key) {
                let is_due = slot.borrow().is_due();
                if is_due && let Ok(permit) = admit() {
                    self.start_refresh(key, subject, slot, permit);
                }
                slot.subscribe()
            } else {
                let permit = admit()?;
                let (slot, updates) = watch::channel(Slot::default());
                self.start_refresh(key.clone(), subject, &slot, permit);
                self.insert(&mut slots, key, slot);
                updates
            }
        };
        if updates.borrow().unconfirmed().is_some() {
            let has_ended = |slot: &Slot| slot.next_look.is_some();
            let _ = timeout(PATIENCE, updates.wait_for(has_ended)).await;
        }
        let slot = updates.wait_for(|slot| slot.answer.is_some()).await;
        slot.ok()
            .and_then(|slot| slot.unconfirmed().or_else(|| slot.answer.clone()))
            .ok_or(StatusCode::INTERNAL_SERVER_ERROR)
    }

    fn slots(&self) -> MutexGuard<'_, Slots> {
        self.slots.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn insert(self: &Arc<Self>, slots: &mut Slots, key: String, slot: watch::Sender<Slot>) {
        if let Some((dropped, _)) = slots.push(key, slot) {
            let cache = self.clone();
            self.background
                .spawn_blocking(move || cache.store(&dropped, None));
        }
    }

    /// A task of its own, so that it goes on when an image proxy hangs up.
    fn start_refresh(
        self: &Arc<Self>,
        key: String,
        subject: &Subject,
        slot: &watch::Sender<Slot>,
        permit: OwnedSemaphorePermit,
    ) {
        slot.send_modify(|slot| slot.next_look = None);
        let (cache, subject, last) = (self.clone(), subject.clone(), slot.borrow().answer.clone());
        let refresh = self.background.spawn(async move {
            let last = last.as_ref().and_then(Judgement::record);
            cache.refresher.refresh(&subject, last).await
        });
        let (cache, slot) = (self.clone(), slot.clone());
        self.background.spawn(async move {
            let refreshed = refresh.await.unwrap_or(Refreshed::Failed);
            if let Refreshed::Checked(answer) = &refreshed {
                let (cache, answer) = (cache.clone(), answer.clone());
                let _ = spawn_blocking(move || cache.store(&key, Some(answer))).await;
            }
            drop(permit);
            slot.send_modify(|slot| slot.take_in(refreshed, cache.refresh_after));
        });
    }

    /// The store follows the slots, which bounds it too.
    fn store(&self, key: &str, answer: Option<Judgement>) {
        let Some(store) = &self.store else { return };
        let is_kept = self.slots().contains(key);
        match answer {
            Some(Judgement::Judged(record)) if is_kept => store.save(key, &record),
            _ => store.remove(key),
        }
    }
}

impl Slot {
    fn is_due(&self) -> bool {
        self.next_look
            .is_some_and(|time| time <= Instant::now() || self.unconfirmed().is_some())
    }

    /// A serious finding stands, however old it is.
    fn unconfirmed(&self) -> Option<Judgement> {
        let Some(Judgement::Judged(record)) = &self.answer else {
            return None;
        };
        let is_old = Timestamp::now().duration_since(self.looked_at) > UNCONFIRMED_AFTER;
        (is_old && record.shown.outcome != Outcome::Serious)
            .then(|| Judgement::Unconfirmed(record.clone()))
    }

    fn take_in(&mut self, refreshed: Refreshed, refresh_after: Duration) {
        let has_failed = matches!(refreshed, Refreshed::Failed);
        if let Refreshed::Checked(answer) = refreshed {
            self.answer = Some(answer);
        }
        let answer = self
            .answer
            .get_or_insert(Judgement::NoVerdict("check failed"));
        let mut pause = refresh_after;
        if has_failed
            || answer
                .record()
                .is_some_and(|record| record.is_provisional())
        {
            let factor = 2_u32.saturating_pow(self.failures_in_a_row);
            pause = pause.min(RETRY_AFTER_FAILURE.saturating_mul(factor));
            self.failures_in_a_row = self.failures_in_a_row.saturating_add(1);
        } else {
            self.failures_in_a_row = 0;
        }
        (self.looked_at, self.next_look) = (Timestamp::now(), Some(Instant::now() + pause));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_is_retried_soon_and_then_ever_later() {
        let mut slot = Slot::default();
        let mut minutes_after = |refreshed| {
            slot.take_in(refreshed, Duration::from_secs(600));
            let pause = slot.next_look.map(|time| time - Instant::now());
            pause.unwrap_or_default().as_secs().div_ceil(60)
        };
        let failures = [(); 6].map(|()| minutes_after(Refreshed::Failed));
        assert_eq!(failures, [1, 2, 4, 8, 10, 10]);
        assert_eq!(minutes_after(Refreshed::Unchanged), 10);
        assert_eq!(minutes_after(Refreshed::Failed), 1);
    }
}
