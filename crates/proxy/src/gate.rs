//! Admission: who is asking, and whether there is room.

use std::collections::HashMap;
use std::hash::{BuildHasher, Hash, RandomState};
use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::num::NonZeroU32;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use axum::extract::{ConnectInfo, FromRequestParts};
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode, header};
use governor::{DefaultKeyedRateLimiter, Quota};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::Policy;

/// The peer and the headers of a request.
pub struct Client {
    peer: IpAddr,
    headers: HeaderMap,
}

impl<S: Sync> FromRequestParts<S> for Client {
    type Rejection = StatusCode;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, StatusCode> {
        let ConnectInfo(peer) = parts
            .extensions
            .get::<ConnectInfo<SocketAddr>>()
            .ok_or(StatusCode::INTERNAL_SERVER_ERROR)?;
        Ok(Self {
            peer: peer.ip().to_canonical(),
            headers: parts.headers.clone(),
        })
    }
}

impl Client {
    fn header(&self, name: header::HeaderName) -> Option<&str> {
        self.headers.get(name).and_then(|value| value.to_str().ok())
    }

    /// Only the entries that our own reverse proxies added can be believed, so they are counted
    /// from the right.
    fn address(&self, trusted_proxies: usize) -> IpAddr {
        let lines = self
            .headers
            .get_all("x-forwarded-for")
            .into_iter()
            .filter_map(|value| value.to_str().ok());
        let entry = trusted_proxies
            .checked_sub(1)
            .and_then(|skip| lines.flat_map(|line| line.split(',')).nth_back(skip));
        let parse = |entry: &str| {
            entry
                .parse()
                .ok()
                .or_else(|| entry.parse().ok().map(|socket: SocketAddr| socket.ip()))
        };
        subscriber(entry.map(str::trim).and_then(parse).unwrap_or(self.peer))
    }
}

/// One subscriber has an IPv4 address, or a whole /64.
pub(crate) fn subscriber(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        address => address,
    }
}

/// Keeps only a hash of each key, since a client chooses how long a target's name is.
struct Limiter {
    by_key: DefaultKeyedRateLimiter<u64>,
    hasher: RandomState,
    calls: AtomicUsize,
}

impl Limiter {
    fn new(per_minute: NonZeroU32) -> Self {
        let by_key = DefaultKeyedRateLimiter::keyed(Quota::per_minute(per_minute));
        Self {
            by_key,
            hasher: RandomState::new(),
            calls: AtomicUsize::new(0),
        }
    }

    fn allows(&self, key: impl Hash) -> bool {
        const CALLS_BETWEEN_SWEEPS: usize = 4096;
        if self
            .calls
            .fetch_add(1, Ordering::Relaxed)
            .is_multiple_of(CALLS_BETWEEN_SWEEPS)
        {
            self.by_key.retain_recent();
        }
        self.by_key.check_key(&self.hasher.hash_one(key)).is_ok()
    }
}

/// Enforces a [`Policy`].
pub struct Gate {
    policy: Policy,
    clients: Limiter,
    targets: Limiter,
    sources: Limiter,
    /// The places of each client that has a request in progress.
    places: Mutex<HashMap<IpAddr, Arc<Semaphore>>>,
}

impl Gate {
    /// A gate with all its allowances unused.
    pub fn new(policy: Policy) -> Arc<Self> {
        Arc::new(Self {
            clients: Limiter::new(policy.client_limit),
            targets: Limiter::new(policy.target_limit),
            sources: Limiter::new(policy.source_limit),
            places: Mutex::default(),
            policy,
        })
    }

    /// Lets a request make outside requests for as long as it holds the permit, or gives the status
    /// to refuse it with.
    pub fn admit(
        &self,
        client: &Client,
        target: Option<&str>,
    ) -> Result<OwnedSemaphorePermit, StatusCode> {
        self.admit_if(client, || {
            target.is_none_or(|target| self.targets.allows(target.to_lowercase()))
        })
    }

    pub(crate) fn admit_to_source(
        &self,
        client: &Client,
        source: &str,
    ) -> Result<OwnedSemaphorePermit, StatusCode> {
        self.admit_if(client, || self.sources.allows(source))
    }

    /// The target is asked last, so that a refused client does not use up what all clients share.
    fn admit_if(
        &self,
        client: &Client,
        target_allows: impl FnOnce() -> bool,
    ) -> Result<OwnedSemaphorePermit, StatusCode> {
        let client = client.address(self.policy.trusted_proxies);
        let each = self.policy.client_concurrency.get() as usize;
        let mut places = self.places.lock().unwrap_or_else(PoisonError::into_inner);
        places.retain(|_, own| own.available_permits() < each);
        let taken: usize = places
            .values()
            .map(|it| each - it.available_permits())
            .sum();
        if taken >= self.policy.concurrency.get() as usize {
            return Err(StatusCode::SERVICE_UNAVAILABLE);
        }
        let own = places
            .entry(client)
            .or_insert_with(|| Arc::new(Semaphore::new(each)));
        let permit = own.clone().try_acquire_owned().ok();
        permit
            .filter(|_| self.clients.allows(client) && target_allows())
            .ok_or(StatusCode::TOO_MANY_REQUESTS)
    }

    pub(crate) fn allows_origin(&self, client: &Client) -> bool {
        let host = client.header(header::HOST).unwrap_or_default();
        let origin = client.header(header::ORIGIN);
        let is_listed = |listed: &String| {
            listed == "*"
                || origin.is_some_and(|it| listed.trim_end_matches('/').eq_ignore_ascii_case(it))
        };
        if self.policy.allowed_origins.iter().any(is_listed) {
            return true;
        }
        // A stranger's page can point its own name at loopback, and would then count as our origin.
        let name = host
            .rsplit_once(':')
            .filter(|(_, port)| !port.ends_with(']'))
            .map_or(host, |(name, _)| name);
        let is_own_name =
            name == "localhost" || name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok();
        let is_rebound =
            client.peer.is_loopback() && self.policy.trusted_proxies == 0 && !is_own_name;
        !is_rebound
            && origin.is_none_or(|origin| {
                origin
                    .split_once("://")
                    .is_some_and(|(_, it)| it.eq_ignore_ascii_case(host))
            })
    }
}
