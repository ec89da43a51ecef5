//! What every request to a source gets: a deadline, a size cap, one retry, and the proxy where a
//! browser needs it.

use std::collections::HashMap;
use std::sync::{MutexGuard, PoisonError};
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use mcp_vet_engine::facts::{Cause, Outage, Source};
use mcp_vet_engine::json;
use mcp_vet_engine::rules::ARCHIVE_MEGABYTES;
use serde::de::DeserializeOwned;
use url::Url;

use super::{Fetched, Sources};
use crate::proxy_protocol::{ANSWERED, FAILED, OUTCOME_HEADER};
use crate::transport::{Headers, Request, Response, Task, TransportError, read_body, within};
use crate::{address, settings};

const MEGABYTE: usize = 1 << 20;
const RETRY_PAUSE: Duration = Duration::from_millis(250);
/// A rate limit that ends this soon is waited out within the check.
const SHORT_LIMIT: SignedDuration = SignedDuration::from_secs(2);

/// The raw host does not say how long its limit lasts.
const UNSTATED_PAUSE: SignedDuration = SignedDuration::from_secs(55);
const PAGE_ORIGIN: &str = "https://page.example";

/// Whether a source's reply could be read by a page, for the doctor.
#[derive(Clone, Copy)]
pub(crate) struct Readability {
    /// False if it came through the proxy.
    pub(crate) direct: bool,
    pub(crate) allows_any_origin: bool,
}

/// How large a reply may be, and how long it may take.
#[derive(Clone, Copy)]
pub(crate) struct Allowance {
    pub(crate) bytes: usize,
    pub(super) time: Duration,
}

impl Allowance {
    pub(crate) const DOCUMENT: Self = Self {
        bytes: 4 * MEGABYTE,
        time: Duration::from_secs(8),
    };
    /// A file tree, or all the versions of a package.
    pub(crate) const INDEX: Self = Self {
        bytes: 32 * MEGABYTE,
        time: Duration::from_secs(12),
    };
    /// The MCP Registry can take 25 seconds over one entry, and OSV as long over a batch.
    pub(crate) const SLOW: Self = Self {
        time: Duration::from_secs(27),
        ..Self::DOCUMENT
    };
    pub(crate) const ARCHIVE: Self = Self {
        bytes: ARCHIVE_MEGABYTES as usize * MEGABYTE,
        time: Duration::from_secs(25),
    };
}

/// One request to a source.
#[derive(Clone)]
pub(crate) struct SourceRequest {
    source: Source,
    /// Below the source's base.
    path: String,
    accept: Option<&'static str>,
    body: Option<String>,
    is_json: bool,
    allowance: Allowance,
}

impl SourceRequest {
    pub(crate) fn new(source: Source, path: impl Into<String>) -> Self {
        Self {
            source,
            path: path.into(),
            accept: None,
            body: None,
            is_json: false,
            allowance: Allowance::DOCUMENT,
        }
    }

    pub(crate) fn accepting(self, media_type: &'static str) -> Self {
        Self {
            accept: Some(media_type),
            ..self
        }
    }

    /// Without a content type, which spares a browser the preflight.
    pub(crate) fn posting(self, body: String) -> Self {
        Self {
            body: Some(body),
            ..self
        }
    }

    /// For a source that insists on the content type.
    pub(crate) fn posting_json(self, body: &serde_json::Value) -> Self {
        Self {
            is_json: true,
            ..self.posting(body.to_string())
        }
    }

    pub(crate) fn allowing(self, allowance: Allowance) -> Self {
        Self { allowance, ..self }
    }
}

/// A source's whole reply.
pub(crate) struct Reply {
    pub(super) source: Source,
    pub(crate) status: u16,
    pub(crate) headers: Headers,
    pub(crate) body: Vec<u8>,
}

impl Reply {
    pub(crate) fn outage(&self, cause: Cause) -> Outage {
        Outage::new(self.source, cause)
    }

    pub(crate) fn found(self) -> Fetched<Self> {
        match self.status {
            200 => Ok(Some(self)),
            404 | 410 => Ok(None),
            status => Err(self.outage(Cause::Status(status))),
        }
    }

    /// For what is known to exist, so that a 404 is the source's failure and no fact.
    pub(crate) fn required(self) -> Result<Self, Outage> {
        let missing = self.outage(Cause::Status(self.status));
        self.found()?.ok_or(missing)
    }

    pub(crate) fn json<T: DeserializeOwned>(self) -> Fetched<T> {
        self.found()?.map(|reply| reply.parse()).transpose()
    }

    pub(crate) fn parse<'a, T: serde::Deserialize<'a>>(&'a self) -> Result<T, Outage> {
        json::from_bytes(&self.body).map_err(|_| self.outage(Cause::BadReply))
    }

    /// GitHub's message names the caller's address, so only the time is kept.
    pub(super) fn rate_limit(&self, now: Timestamp) -> Option<Cause> {
        let number = |name| {
            self.headers
                .get(name)
                .and_then(|value| value.parse::<i64>().ok())
        };
        let used_up = number("x-ratelimit-remaining") == Some(0);
        let says_so = || {
            String::from_utf8_lossy(&self.body)
                .to_ascii_lowercase()
                .contains("rate limit")
        };
        if !(self.status == 429 || (self.status == 403 && (used_up || says_so()))) {
            return None;
        }
        let after = number("retry-after").map(|seconds| now.as_second().saturating_add(seconds));
        let reset = after.or(number("x-ratelimit-reset").filter(|_| used_up));
        Some(Cause::RateLimited(
            reset.and_then(|second| Timestamp::from_second(second).ok()),
        ))
    }
}

impl Sources {
    pub(crate) async fn json<T: DeserializeOwned>(
        &self,
        source: Source,
        path: String,
    ) -> Fetched<T> {
        self.send(SourceRequest::new(source, path)).await?.json()
    }

    /// Fetches a file that the source has listed.
    pub(crate) async fn download_listed(&self, request: SourceRequest) -> Result<Vec<u8>, Outage> {
        Ok(self.send(request).await?.required()?.body)
    }

    pub(crate) fn send<'t>(&'t self, request: SourceRequest) -> Task<'t, Result<Reply, Outage>> {
        Box::pin(async move {
            let base = self.base(request.source).await?;
            self.send_to(&base, &request).await
        })
    }

    pub(super) fn send_to<'t>(
        &'t self,
        base: &'t str,
        request: &'t SourceRequest,
    ) -> Task<'t, Result<Reply, Outage>> {
        Box::pin(async move {
            let _turn = self.gates[request.source as usize].acquire().await;
            if let Some(until) = self.paused_until(request.source) {
                return Err(Outage::new(request.source, Cause::RateLimited(Some(until))));
            }
            let first = self.attempt(base, request).await;
            let pause = match &first {
                Ok(Reply { status: 500.., .. }) | Err(Cause::Unreachable) => Some(RETRY_PAUSE),
                Err(Cause::RateLimited(reset))
                    if matches!(request.source, Source::GithubRaw | Source::Gitlab) =>
                {
                    let until = reset.unwrap_or(self.now() + UNSTATED_PAUSE);
                    self.pauses().insert(request.source, until);
                    None
                }
                Err(Cause::RateLimited(None)) if request.source != Source::Github => {
                    Some(4 * RETRY_PAUSE)
                }
                Err(Cause::RateLimited(Some(reset))) => {
                    let wait = reset.duration_since(self.now());
                    (wait <= SHORT_LIMIT)
                        .then(|| Duration::try_from(wait).unwrap_or_default() + RETRY_PAUSE)
                }
                _ => None,
            };
            let result = match pause {
                None => first,
                Some(pause) => {
                    self.transport.sleep(pause).await;
                    self.attempt(base, request).await
                }
            };
            result.map_err(|cause| Outage::new(request.source, cause))
        })
    }

    fn pauses(&self) -> MutexGuard<'_, HashMap<Source, Timestamp>> {
        self.pauses.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn paused_until(&self, source: Source) -> Option<Timestamp> {
        let until = self.pauses().get(&source).copied();
        until.filter(|until| self.now() < *until)
    }

    /// An organisation with an IP allow list refuses a token even for its public repositories.
    async fn with_token_if_it_helps(
        &self,
        base: &str,
        request: &SourceRequest,
    ) -> Result<Reply, Cause> {
        let token = self.tokens.get(&request.source);
        let reply = self.directly(base, request, token).await?;
        let names_list = || String::from_utf8_lossy(&reply.body).contains("IP allow list");
        if token.is_some() && reply.status == 403 && names_list() {
            return self.directly(base, request, None).await;
        }
        Ok(reply)
    }

    /// Asks the proxy alone, for a source that no browser can read.
    pub(super) async fn through_proxy(
        &self,
        proxy: &str,
        request: &SourceRequest,
    ) -> Result<Reply, Cause> {
        let relay = format!(
            "{}/relay/{}",
            proxy.trim_end_matches('/'),
            settings::key(request.source)
        );
        relayed(self.directly(&relay, request, None).await)
    }

    async fn attempt(&self, base: &str, request: &SourceRequest) -> Result<Reply, Cause> {
        let reply = match (
            self.with_token_if_it_helps(base, request).await,
            &self.settings.proxy,
        ) {
            // GitHub's API always sends CORS headers.
            (Err(Cause::Unreadable), _) if request.source == Source::Github => {
                Err(Cause::Unreachable)
            }
            (Err(Cause::Unreadable), Some(proxy)) => match self.through_proxy(proxy, request).await
            {
                // The source had answered at once, so the silence is the proxy's.
                Err(Cause::Timeout) => Err(Cause::Proxy),
                relayed => relayed,
            },
            (direct, _) => direct,
        }?;
        let readability = Readability {
            direct: reply.headers.get(OUTCOME_HEADER).is_none(),
            allows_any_origin: matches!(
                reply.headers.get("access-control-allow-origin"),
                Some("*" | PAGE_ORIGIN)
            ),
        };
        self.last_replies
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .insert(request.source, readability);
        reply.rate_limit(self.now()).map_or(Ok(reply), Err)
    }

    pub(crate) fn last_reply(&self, source: Source) -> Option<Readability> {
        self.last_replies
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .get(&source)
            .copied()
    }

    async fn directly(
        &self,
        base: &str,
        request: &SourceRequest,
        token: Option<&String>,
    ) -> Result<Reply, Cause> {
        let url = Url::parse(&format!("{base}/{}", request.path)).map_err(|_| Cause::Refused)?;

        let authorization = token.map(|token| ("Authorization", format!("Bearer {token}")));
        let headers = request
            .accept
            .map(|accept| ("Accept", accept.to_owned()))
            .into_iter()
            .chain(authorization)
            .chain(
                request
                    .is_json
                    .then(|| ("Content-Type", "application/json".to_owned())),
            );
        let headers = headers
            .chain(
                self.sends_origin
                    .then(|| ("Origin", PAGE_ORIGIN.to_owned())),
            )
            .collect();
        let method = if request.body.is_some() {
            "POST"
        } else {
            "GET"
        };
        self.exchange(
            request.source,
            Request {
                method,
                url,
                headers,
                body: request.body.clone(),
                configured: true,
            },
            request.allowance,
        )
        .await
    }

    /// Sends a request, and refuses a reply that says that it is too large.
    pub(super) async fn open(
        &self,
        mut request: Request,
        allowance: Allowance,
    ) -> Result<Response, Cause> {
        let sign_in = self
            .settings
            .mirror_sign_in(&request.url)
            .filter(|_| request.configured);
        request
            .headers
            .extend(sign_in.map(|it| ("Authorization", it.to_owned())));
        let response = self.transport.send(request).await.map_err(cause)?;
        let length = response
            .headers
            .get("content-length")
            .and_then(|length| length.parse::<u64>().ok());
        if length.is_some_and(|length| length > allowance.bytes as u64) {
            Err(Cause::TooLarge)
        } else {
            Ok(response)
        }
    }

    pub(crate) async fn exchange(
        &self,
        source: Source,
        request: Request,
        allowance: Allowance,
    ) -> Result<Reply, Cause> {
        let exchange = async {
            let response = self.open(request, allowance).await?;
            let body = read_body(response.body, allowance.bytes)
                .await
                .map_err(cause)?
                .ok_or(Cause::TooLarge)?;
            Ok(Reply {
                source,
                status: response.status,
                headers: response.headers,
                body,
            })
        };
        within(&*self.transport, allowance.time, exchange)
            .await
            .unwrap_or(Err(Cause::Timeout))
    }

    /// Fetches an archive from where a registry's record says that it is.
    pub(crate) async fn download(&self, registry: Source, url: &Url) -> Result<Reply, Outage> {
        if registry == Source::Downloads {
            return self.download_bundle(url, Allowance::ARCHIVE).await;
        }
        let base = self.base(registry).await?;
        if let Some(path) = url
            .as_str()
            .strip_prefix(&base)
            .and_then(|rest| rest.strip_prefix('/'))
        {
            return self
                .send_to(
                    &base,
                    &SourceRequest::new(registry, path).allowing(Allowance::ARCHIVE),
                )
                .await;
        }
        let configured = Url::parse(&base).is_ok_and(|base| base.origin() == url.origin());
        if !configured && !address::may_contact(url, self.settings.allow_local) {
            return Err(Outage::new(registry, Cause::Refused));
        }
        let _turn = self.gates[registry as usize].acquire().await;
        let request = Request {
            method: "GET",
            url: url.clone(),
            headers: Vec::new(),
            body: None,
            configured,
        };
        self.exchange(registry, request, Allowance::ARCHIVE)
            .await
            .map_err(|cause| match cause {
                // A proxy would not help: it relays nothing outside the configured sources.
                Cause::Unreadable => Outage::new(registry, Cause::Unreachable),
                cause => Outage::new(registry, cause),
            })
    }
}

/// Tells the source's answer and the source's failure from the proxy's own.
pub(crate) fn relayed(result: Result<Reply, Cause>) -> Result<Reply, Cause> {
    let reply = result.map_err(|cause| {
        if matches!(cause, Cause::TooLarge | Cause::Timeout | Cause::Offline) {
            cause
        } else {
            Cause::Proxy
        }
    })?;
    match reply.headers.get(OUTCOME_HEADER) {
        Some(ANSWERED) => Ok(reply),
        Some(FAILED) => Err(match json::from_bytes(&reply.body) {
            // It is the proxy that has no connection.
            Ok(Cause::Offline) | Err(_) => Cause::Proxy,
            Ok(cause) => cause,
        }),
        _ => Err(Cause::Proxy),
    }
}

pub(crate) fn cause(error: TransportError) -> Cause {
    match error {
        TransportError::Unreachable => Cause::Unreachable,
        TransportError::Certificate => Cause::Certificate,
        TransportError::OwnProxy => Cause::OwnProxy,
        TransportError::Offline => Cause::Offline,
        TransportError::Unreadable => Cause::Unreadable,
        TransportError::NotPublic | TransportError::BadRedirect => Cause::Refused,
    }
}
