//! The MCP handshake of each protocol era, then the lists. No tool is ever called.

mod conversation;
mod failure;
mod lists;
mod replies;
mod sign_in;

use std::time::Duration;

use conversation::Conversation;
use failure::Failure;
use mcp_vet_engine::facts::{Cause, Probe, Source};
use url::Url;

use crate::proxy_protocol::ProbeRequest;
use crate::sources::http::{self, Allowance};
use crate::transport::{Request, TransportError, time_left};
use crate::{Sources, address};
use mcp_vet_targets::MASK;

/// With less time than this, silence would be our fault and not the endpoint's.
const FAIR_WAIT: Duration = Duration::from_secs(2);
/// Taking a shorter text out of a reply would change its words.
const SHORTEST_KEY: usize = 7;

impl Sources {
    /// Probes an endpoint, and ends within the budget. A browser asks its proxy when it cannot find
    /// out itself.
    pub async fn probe(&self, endpoint: &str, budget: Duration) -> Probe {
        self.probe_at(endpoint, None, budget).await
    }

    /// `whole` is the address with its key. That goes to the endpoint alone, so never to a proxy.
    pub(crate) async fn probe_at(
        &self,
        endpoint: &str,
        whole: Option<&str>,
        budget: Duration,
    ) -> Probe {
        let address = whole.unwrap_or(endpoint);
        if address.replace(MASK, "").contains(['{', '<']) {
            return Probe::HasVariables;
        } else if address.contains(MASK) {
            return Probe::HasKey;
        }
        let Ok(url) = Url::parse(address).map(address::without_user) else {
            return Probe::Silent;
        };
        if !address::may_contact(&url, self.settings.allow_local) {
            return if address::looks_local(&url) {
                Probe::Local
            } else {
                Probe::PlainHttp
            };
        }
        let deadline = self.now() + budget;
        let token = self
            .endpoint_token
            .as_ref()
            .filter(|(it, _)| it == endpoint)
            .map(|(_, token)| token.as_str());
        let conversation = Conversation::new(&*self.transport, url.clone(), token, deadline);
        let pieces = whole
            .into_iter()
            .flat_map(|whole| whole.split(['/', '?', '&', '=']));
        let keys = pieces.filter(|piece| piece.len() >= SHORTEST_KEY && !endpoint.contains(piece));
        let direct = match keys
            .chain(token)
            .fold(handshake(conversation).await, without_key)
        {
            Probe::Silent if budget < FAIR_WAIT => Probe::Blocked(Cause::Pending),
            direct => direct,
        };
        // A refused Origin, or a session header that the page may not read, looks like the server's
        // fault.
        let is_final = match &direct {
            Probe::Answered(handshake) => handshake.cut.is_none(),
            other => matches!(other, Probe::SignIn | Probe::Silent | Probe::Misleads),
        };
        match &self.settings.proxy {
            Some(proxy) if !is_final && whole.is_none() => {
                match self
                    .probe_through(proxy, &url, time_left(&*self.transport, deadline))
                    .await
                {
                    Err(cause) if direct == Probe::Blocked(Cause::Unreadable) => {
                        Probe::Blocked(cause)
                    }
                    relayed => relayed.unwrap_or(direct),
                }
            }
            _ => direct,
        }
    }

    async fn probe_through(
        &self,
        proxy: &str,
        endpoint: &Url,
        budget: Duration,
    ) -> Result<Probe, Cause> {
        let reply = self.ask_proxy_to_probe(proxy, endpoint.as_str(), budget);
        http::relayed(reply.await)?
            .parse()
            .map_err(|_| Cause::Proxy)
    }

    pub(crate) async fn ask_proxy_to_probe(
        &self,
        proxy: &str,
        endpoint: &str,
        budget: Duration,
    ) -> Result<http::Reply, Cause> {
        let url = Url::parse(&format!("{}/probe", proxy.trim_end_matches('/')))
            .map_err(|_| Cause::Proxy)?;
        let question = ProbeRequest {
            url: endpoint.to_owned(),
            seconds: Some(budget.as_secs().saturating_sub(1)),
        };
        let body = serde_json::to_string(&question).ok();
        let request = Request {
            method: "POST",
            url,
            headers: Vec::new(),
            body,
            configured: true,
        };
        self.exchange(Source::Endpoint, request, Allowance::ARCHIVE)
            .await
    }
}

/// A server may repeat a key in what it lists, which gets stored.
fn without_key(probe: Probe, key: &str) -> Probe {
    let json = serde_json::to_string(&probe).unwrap_or_default();
    serde_json::from_str(&json.replace(key, MASK)).unwrap_or(Probe::Blocked(Cause::BadReply))
}

/// Tries the eras from the newest to the oldest.
async fn handshake(mut conversation: Conversation<'_>) -> Probe {
    let mut greeting = conversation.discover().await;
    if greeting.as_ref().is_err_and(Failure::may_be_older_server) {
        let older = conversation.initialize().await;
        greeting = most_telling(greeting, older, |_| true);
        if greeting.as_ref().is_err_and(Failure::may_be_event_stream) {
            let oldest = conversation.open_event_stream().await;
            // Most servers have no such stream, so a bare failure to open one says nothing.
            let is_news = |failure: &Failure| {
                matches!(failure, Failure::Transport(TransportError::BadRedirect))
            };
            greeting = most_telling(greeting, oldest, is_news);
        }
    }
    match greeting {
        Ok(greeting) => Probe::Answered(Box::new(lists::read(conversation, greeting).await)),
        Err(Failure::Http {
            status: 401,
            bearer,
        }) if bearer || sign_in::has_metadata(&mut conversation).await => Probe::SignIn,
        Err(
            Failure::Http {
                status: status @ (401 | 403 | 500..),
                ..
            }
            | Failure::Rpc {
                status: status @ 500..,
                ..
            },
        ) => Probe::Blocked(Cause::Status(status)),
        Err(Failure::Http { status: 429, .. }) => Probe::Blocked(Cause::RateLimited(None)),
        // A modern server that we cannot satisfy: it is alive, but we cannot tell more.
        Err(Failure::Rpc {
            code: -32021 | -32020,
            status,
            ..
        }) => Probe::Blocked(Cause::Status(status)),
        Err(Failure::Rpc {
            code: -32022,
            status,
            supported,
        }) if !supported.is_empty() => Probe::Blocked(Cause::Status(status)),
        Err(Failure::Http { status, .. } | Failure::Rpc { status, .. }) => Probe::NotMcp(status),
        Err(Failure::Timeout | Failure::Transport(TransportError::Unreachable)) => Probe::Silent,
        Err(Failure::Transport(TransportError::NotPublic)) => Probe::Local,
        Err(Failure::Transport(TransportError::BadRedirect)) => Probe::Misleads,
        Err(Failure::Transport(TransportError::Unreadable)) => Probe::Blocked(Cause::Unreadable),
        Err(
            unread @ (Failure::Unfinished
            | Failure::TooLarge
            | Failure::Transport(TransportError::Certificate | TransportError::OwnProxy)),
        ) => Probe::Blocked(unread.cause()),
        Err(Failure::Transport(TransportError::Offline)) => Probe::Blocked(Cause::Offline),
    }
}

/// A modern server that has turned us away also fails the older handshakes, so that stands.
fn most_telling<T>(
    newer: Result<T, Failure>,
    older: Result<T, Failure>,
    is_news: fn(&Failure) -> bool,
) -> Result<T, Failure> {
    match (&newer, &older) {
        (Err(first), Err(second))
            if !second.is_sign_of_life() && (first.is_sign_of_life() || !is_news(second)) =>
        {
            newer
        }
        _ => older,
    }
}
