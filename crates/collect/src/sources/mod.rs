//! A client for each public service.

mod codeberg;
pub(crate) mod deps_dev;
mod downloads;
pub(crate) mod forge;
mod github;
mod gitlab;
pub(crate) mod http;
pub(crate) mod images;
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
use mcp_vet_engine::facts::{Outage, Source};

use crate::expiring_cache::ExpiringCache;
use crate::{Platform, Settings, Transport};

/// How many requests one source gets at a time, however many servers are being checked.
const REQUESTS_AT_ONCE: usize = 16;
/// A repository is read file by file, from a host that is made for it.
const RAW_FILES_AT_ONCE: usize = 40;
/// How many archives of one source are held in memory, from their download until they are read.
const ARCHIVES_AT_ONCE: usize = 4;

/// The answer of a source: the thing, "there is none", or an outage.
pub(crate) type Fetched<T> = Result<Option<T>, Outage>;

/// The public services, and what their clients share.
pub struct Sources {
    pub(crate) transport: Box<dyn Transport>,
    pub(crate) settings: Settings,
    /// Each goes to its forge's API, and nowhere else.
    tokens: HashMap<Source, String>,
    /// An endpoint's address, and the bearer token that goes to it alone.
    pub(crate) endpoint_token: Option<(String, String)>,
    /// Whose files are read, where a release has some for each platform.
    pub(crate) platform: Platform,
    /// Until when a source of single files is left alone, after it has said that we ask too much.
    pauses: Mutex<HashMap<Source, Timestamp>>,
    images: images::Caches,
    gates: [Semaphore; Source::File as usize],
    pub(crate) archive_turns: [Semaphore; Source::File as usize],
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
            tokens: HashMap::new(),
            endpoint_token: None,
            platform: Platform::native(),
            pauses: Mutex::default(),
            images: images::Caches::default(),
            gates: std::array::from_fn(|source| {
                let is_raw = source == Source::GithubRaw as usize;
                Semaphore::new(if is_raw {
                    RAW_FILES_AT_ONCE
                } else {
                    REQUESTS_AT_ONCE
                })
            }),
            archive_turns: std::array::from_fn(|_| Semaphore::new(ARCHIVES_AT_ONCE)),
            last_replies: Mutex::default(),
            sends_origin: false,
            registry_bases: ExpiringCache::new(2, 24 * 60),
            forges: forge::Caches::default(),
            advisories: osv::Caches::default(),
        }
    }

    /// Sets a token that goes to GitHub's API and nowhere else.
    pub fn with_github_token(self, token: Option<String>) -> Self {
        self.with_token(Source::Github, token)
    }

    /// Sets a token that goes to GitLab's API and nowhere else.
    pub fn with_gitlab_token(self, token: Option<String>) -> Self {
        self.with_token(Source::Gitlab, token)
    }

    fn with_token(mut self, source: Source, token: Option<String>) -> Self {
        match token.as_deref().map(str::trim) {
            None | Some("") => self.tokens.remove(&source),
            Some(token) => self.tokens.insert(source, token.to_owned()),
        };
        self
    }

    /// Sets a bearer token that goes to this endpoint and nowhere else.
    pub fn with_endpoint_token(mut self, endpoint: String, token: String) -> Self {
        self.endpoint_token = Some((endpoint, token));
        self
    }

    /// Sets the user's platform, which a page cannot tell from its own build.
    pub fn with_platform(self, platform: Platform) -> Self {
        Self { platform, ..self }
    }

    /// The present time, by the transport's clock.
    pub fn now(&self) -> Timestamp {
        self.transport.now()
    }
}
