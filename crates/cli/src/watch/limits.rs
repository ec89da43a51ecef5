//! Waiting out rate limits. One server's wait holds up all, since the rest would only meet the same
//! limit.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use indicatif::ProgressBar;
use jiff::Timestamp;
use mcp_vet_engine::facts::{Cause, Outage, Source};
use tokio::time::Instant;

use crate::output;

const WAITS_FOR_ONE_SERVER: u32 = 4;
const WHEN_UNSTATED: Duration = Duration::from_secs(60);
/// Resets are stated in whole seconds, by another clock.
const MARGIN: Duration = Duration::from_secs(1);

pub(crate) struct Limits {
    longest_wait: Duration,
    resume_at: Mutex<Instant>,
    /// Set once waiting has not helped, until something gets through.
    is_hopeless: AtomicBool,
    progress: ProgressBar,
}

impl Limits {
    pub(crate) fn new(longest_wait: Duration, progress: ProgressBar) -> Self {
        Self {
            longest_wait,
            resume_at: Mutex::new(Instant::now()),
            is_hopeless: AtomicBool::new(false),
            progress,
        }
    }

    /// Does the work, and again after each rate limit among its `outages` that is worth waiting
    /// for.
    pub(crate) async fn patiently<T, Work: Future<Output = T>>(
        &self,
        work: impl Fn() -> Work,
        outages: impl Fn(&T) -> &[Outage],
    ) -> T {
        let mut waits = 0;
        loop {
            self.wait().await;
            let result = work().await;
            let limits = outages(&result)
                .iter()
                .filter_map(|outage| Some((time_to_reset(outage)?, outage)));
            let Some((time, outage)) = limits.max_by_key(|(time, _)| *time) else {
                self.is_hopeless.store(false, Ordering::Relaxed);
                return result;
            };
            let is_hopeless = waits == WAITS_FOR_ONE_SERVER;
            if self.is_hopeless.fetch_or(is_hopeless, Ordering::Relaxed)
                || is_hopeless
                || time > self.longest_wait
            {
                return result;
            }
            self.pause(time, outage);
            waits += 1;
        }
    }

    async fn wait(&self) {
        let resume_at = || {
            *self
                .resume_at
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
        };
        while resume_at() > Instant::now() {
            tokio::time::sleep_until(resume_at()).await;
        }
    }

    fn pause(&self, time: Duration, outage: &Outage) {
        let now = Instant::now();
        let mut resume_at = self
            .resume_at
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        if *resume_at <= now {
            self.progress.suspend(|| {
                output::note(&format!(
                    "{} Waiting {} s.",
                    outage.reason(),
                    time.as_secs()
                ))
            });
        }
        *resume_at = (now + time).max(*resume_at);
    }
}

/// A server's own endpoint has no say in how long the others wait.
fn time_to_reset(outage: &Outage) -> Option<Duration> {
    match outage.cause {
        _ if outage.source == Source::Endpoint => None,
        Cause::RateLimited(Some(reset)) => Some(
            Duration::try_from(reset.duration_since(Timestamp::now())).unwrap_or_default() + MARGIN,
        ),
        Cause::RateLimited(None) => Some(WHEN_UNSTATED),
        _ => None,
    }
}
