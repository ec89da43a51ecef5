//! A client for each public service.

mod codeberg;
pub(crate) mod deps_dev;
pub(crate) mod forge;
mod github;
mod gitlab;
pub(crate) mod http;
pub(crate) mod mcp_registry;

pub(crate) mod osv;

mod registry_address;
mod relay;
pub(crate) mod scorecard;

use std::collections::HashMap;
use std::sync::Mutex;

use async_lock::Semaphore;
pub(crate) use forge::is_file_of_interest;
use jiff::Timestamp;
pub use mcp_registry::{ListingPage, Suggestion};
use mcp_vet_engine::internal::facts::{Outage, Source};

use crate::expiring_cache::ExpiringCache;
use crate::{Settings, Transport};

/// How many requests one source gets at a time, however many servers are being checked.
const REQUESTS_AT_ONCE: usize = 16;

/// The answer of a source: the thing, "there is none", or an outage.
pub(crate) type Answer<T> = Result<Option<T>, Outage>;

/// The public services, and what their clients share.
pub struct Sources {
    pub(crate) transport: Box<dyn Transport>,
    pub(crate) settings: Settings,
    github_token: Option<String>,
    gates: [Semaphore; Source::File as usize],
    last_replies: Mutex<HashMap<Source, http::Readability>>,
    /// Whether requests say that they come from a page, as some services need before they send CORS
    /// headers.
    pub(crate) sends_origin: bool,
    registry_bases: ExpiringCache<Source, String>,
    forges: forge::Caches,
    advisories: osv::Caches,
}

impl Sources {
    /// The sources that the settings name. Set `settings.proxy` only in a browser, and as an
    /// absolute URL.
    pub fn new(transport: impl Transport + 'static, settings: Settings) -> Self {
        Self {
            transport: Box::new(transport),
            settings,
            github_token: None,
            gates: std::array::from_fn(|_| Semaphore::new(REQUESTS_AT_ONCE)),
            last_replies: Mutex::default(),
            sends_origin: false,
            registry_bases: ExpiringCache::new(2, 24 * 60),
            forges: forge::Caches::default(),
            advisories: osv::Caches::default(),
        }
    }

    /// Sets a token that goes to GitHub's API and nowhere else.
    pub fn with_github_token(mut self, token: Option<String>) -> Self {
        self.github_token = token
            .map(|token| token.trim().to_owned())
            .filter(|token| !token.is_empty());
        self
    }

    /// The present time, by the transport's clock.
    pub fn now(&self) -> Timestamp {
        self.transport.now()
    }
}
