//! JSON-RPC with one endpoint, in the manner of its era.

use std::time::Duration;

use jiff::Timestamp;
use mcp_vet_engine::facts::Cause;
use mcp_vet_engine::rules::ENDPOINT_MEGABYTES;
use serde_json::{Map, Value, json};
use url::Url;

use super::replies::{self, Events};
use crate::sources::http;
use crate::transport::{Request, Response, Transport, TransportError, time_left, within};

const MODERN_VERSION: &str = "2026-07-28";
const NEWEST_WITH_INITIALIZE: &str = "2025-11-25";
const REQUEST_TIME: Duration = Duration::from_secs(10);
/// For all of an endpoint's replies together.
const BYTES_READ: usize = ENDPOINT_MEGABYTES << 20;
const RESUMPTIONS: usize = 3;

pub(super) type Object = Map<String, Value>;

pub(super) enum Failure {
    /// A reply that is no JSON-RPC answer. `bearer` is whether it has a Bearer challenge.
    Http {
        status: u16,
        bearer: bool,
    },
    /// A JSON-RPC error, with the versions that it names.
    Rpc {
        status: u16,
        code: i64,
        supported: Vec<String>,
    },
    Transport(TransportError),
    Timeout,
    /// It began to answer and did not finish. A more patient client might read the rest.
    Unfinished,
    TooLarge,
}

impl Failure {
    pub(super) fn not_mcp(status: u16) -> Self {
        Self::Http {
            status,
            bearer: false,
        }
    }

    pub(super) fn may_be_older_server(&self) -> bool {
        match self {
            // A gateway may refuse just the method that it does not know.
            Self::Http { .. } => true,
            Self::Rpc { code, .. } => !matches!(code, -32021 | -32020),
            // A browser fails the preflight of the modern headers where it may pass the older ones.
            Self::Transport(error) => matches!(
                error,
                TransportError::Unreachable | TransportError::Unreadable
            ),
            Self::Timeout => true,
            Self::Unfinished | Self::TooLarge => false,
        }
    }

    /// Whether the endpoint turned us away, or is in trouble, whatever we asked.
    pub(super) fn is_refusal(&self) -> bool {
        matches!(
            self,
            Self::Http {
                status: 401 | 403 | 429 | 500..,
                ..
            } | Self::Rpc { status: 500.., .. }
        )
    }

    pub(super) fn may_be_event_stream(&self) -> bool {
        match self {
            Self::Rpc {
                code: -32022..=-32020,
                ..
            } => false,
            Self::Http { status, .. } | Self::Rpc { status, .. } => {
                matches!(status, 400 | 404 | 405)
            }
            _ => false,
        }
    }

    pub(super) fn cause(&self) -> Cause {
        match self {
            Self::Http { status: 200, .. } | Self::Rpc { status: 200, .. } => Cause::BadReply,
            Self::Http { status, .. } | Self::Rpc { status, .. } => Cause::Status(*status),
            Self::Transport(error) => http::cause(*error),
            Self::Timeout => Cause::Timeout,
            Self::Unfinished => Cause::Pending,
            Self::TooLarge => Cause::TooLarge,
        }
    }
}

impl From<TransportError> for Failure {
    fn from(error: TransportError) -> Self {
        Self::Transport(error)
    }
}

enum Era {
    Modern,
    Streamable {
        session: Option<String>,
    },
    /// Replies come on the stream, not to the request.
    EventStream {
        post_to: Url,
        events: Box<Events>,
    },
}

pub(super) struct Conversation<'a> {
    transport: &'a dyn Transport,
    pub(super) url: Url,
    pub(super) version: Option<String>,
    era: Era,
    deadline: Timestamp,
    bytes_left: usize,
    last_id: u64,
    /// The user's bearer token for this endpoint.
    token: Option<&'a str>,
}

fn identity() -> Value {
    json!({ "name": "mcp-vet", "version": env!("CARGO_PKG_VERSION") })
}

/// A version goes back in a header, so it must be fit for one.
fn is_version(text: &str) -> bool {
    (1..=40).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_graphic())
}

impl<'a> Conversation<'a> {
    pub(super) fn new(
        transport: &'a dyn Transport,
        url: Url,
        token: Option<&'a str>,
        deadline: Timestamp,
    ) -> Self {
        Self {
            transport,
            url,
            version: None,
            era: Era::Modern,
            deadline,
            bytes_left: BYTES_READ,
            last_id: 0,
            token,
        }
    }

    pub(super) fn transport_name(&self) -> &'static str {
        if matches!(self.era, Era::EventStream { .. }) {
            "HTTP+SSE"
        } else {
            "Streamable HTTP"
        }
    }

    pub(super) async fn discover(&mut self) -> Result<Object, Failure> {
        self.version = Some(MODERN_VERSION.to_owned());
        let mut result = self.request("server/discover", json!({})).await;
        if let Err(Failure::Rpc {
            code: -32022,
            supported,
            ..
        }) = &result
            && let Some(newer) = supported.iter().filter(|version| is_version(version)).max()
            && newer.as_str() > NEWEST_WITH_INITIALIZE
        {
            self.version = Some(newer.clone());
            result = self.request("server/discover", json!({})).await;
        }
        let is_valid = |greeting: &Object| {
            // Go's SDK answers, and lists only versions that start with `initialize`.
            let versions = greeting.get("supportedVersions").and_then(Value::as_array);
            let is_modern = |version: &Value| version.as_str() > Some(NEWEST_WITH_INITIALIZE);
            versions.is_some_and(|versions| versions.iter().any(is_modern))
                && greeting.get("capabilities").is_some_and(Value::is_object)
        };
        Some(result?).filter(is_valid).ok_or(Failure::not_mcp(200))
    }

    pub(super) async fn initialize(&mut self) -> Result<Object, Failure> {
        if !matches!(self.era, Era::EventStream { .. }) {
            self.era = Era::Streamable { session: None };
        }
        self.version = None;
        let params = json!({ "protocolVersion": NEWEST_WITH_INITIALIZE, "capabilities": {}, "clientInfo": identity() });
        let greeting = self.request("initialize", params).await?;
        let version = greeting
            .get("protocolVersion")
            .and_then(Value::as_str)
            .filter(|version| is_version(version));
        if version.is_none()
            || !["capabilities", "serverInfo"]
                .iter()
                .all(|key| greeting.get(*key).is_some_and(Value::is_object))
        {
            return Err(Failure::not_mcp(200));
        }
        self.version = version.map(str::to_owned);
        // If this is lost, the lists will say so.
        let notification =
            self.post(&json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }));
        let _ = within(
            self.transport,
            self.patience(),
            self.transport.send(notification),
        )
        .await;
        Ok(greeting)
    }

    pub(super) async fn open_event_stream(&mut self) -> Result<Object, Failure> {
        let (transport, patience) = (self.transport, self.patience());
        let open = async {
            let request = self.bare(
                "GET",
                self.url.clone(),
                vec![("Accept", "text/event-stream".to_owned())],
            );
            let response = replies::unless_refused(transport.send(request).await?)?;
            if response.status != 200 || !response.headers.has_media_type("text/event-stream") {
                return Err(Failure::not_mcp(response.status));
            }
            let (base, mut events) = (response.url, Events::new(response.body));
            let first = events
                .next(&mut self.bytes_left)
                .await?
                .filter(|event| event.event == "endpoint");
            let post_to = first
                .and_then(|event| base.join(event.data.trim()).ok())
                .ok_or(Failure::not_mcp(200))?;
            if post_to.origin() != base.origin() {
                return Err(TransportError::BadRedirect.into());
            }
            Ok(Era::EventStream {
                post_to,
                events: Box::new(events),
            })
        };
        self.era = within(transport, patience, open)
            .await
            .ok_or(Failure::Timeout)??;
        self.initialize().await
    }

    pub(super) fn has_session(&self) -> bool {
        matches!(self.era, Era::Streamable { session: Some(_) })
    }

    pub(super) async fn close(self) {
        if self.has_session() {
            let request = self.bare("DELETE", self.url.clone(), self.session_headers());
            let _ = within(
                self.transport,
                self.patience().min(Duration::from_secs(1)),
                self.transport.send(request),
            )
            .await;
        }
    }

    /// The JSON document at another path of the endpoint's origin.
    pub(super) async fn document(&mut self, path: &str) -> Option<Value> {
        let mut url = self.url.clone();
        url.set_path(path);
        let (transport, patience, request) = (
            self.transport,
            self.patience(),
            self.bare("GET", url, Vec::new()),
        );
        let read = async {
            let response = transport
                .send(request)
                .await
                .ok()
                .filter(|response| response.status == 200)?;
            replies::json_body(response.body, &mut self.bytes_left)
                .await
                .ok()
        };
        within(transport, patience, read).await?
    }

    pub(super) async fn request(
        &mut self,
        method: &str,
        mut params: Value,
    ) -> Result<Object, Failure> {
        if matches!(self.era, Era::Modern) {
            params["_meta"] = json!({
                "io.modelcontextprotocol/protocolVersion": self.version,
                "io.modelcontextprotocol/clientCapabilities": {},
                "io.modelcontextprotocol/clientInfo": identity(),
            });
        }
        self.last_id += 1;
        let request = self.post(
            &json!({ "jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params }),
        );
        let (transport, patience) = (self.transport, self.patience());
        if patience.is_zero() {
            return Err(Failure::Timeout);
        }
        let deadline = transport.now() + patience;
        let response = within(transport, patience, transport.send(request))
            .await
            .ok_or(Failure::Timeout)??;
        let response = replies::unless_refused(response)?;
        let is_an_answer = (200..300).contains(&response.status)
            && ["application/json", "text/event-stream"]
                .iter()
                .any(|kind| response.headers.has_media_type(kind));
        let bytes_before = self.bytes_left;
        let result = within(
            transport,
            time_left(transport, deadline),
            self.read(response),
        )
        .await;
        match result.unwrap_or(Err(Failure::Timeout)) {
            Err(Failure::Timeout | Failure::Transport(TransportError::Unreachable))
                if is_an_answer || self.bytes_left < bytes_before =>
            {
                Err(Failure::Unfinished)
            }
            result => result,
        }
    }

    async fn read(&mut self, response: Response) -> Result<Object, Failure> {
        let (status, id) = (response.status, self.last_id);
        let succeeded = (200..300).contains(&status);
        match &mut self.era {
            Era::EventStream { events, .. } if succeeded => {
                return events
                    .answer(id, &mut self.bytes_left)
                    .await?
                    .ok_or(Failure::not_mcp(200));
            }
            Era::Streamable {
                session: session @ None,
            } if succeeded => {
                *session = response.headers.get("mcp-session-id").map(str::to_owned);
            }
            _ => {}
        }
        if succeeded && response.headers.has_media_type("text/event-stream") {
            return self.follow_stream(response).await;
        }
        let body = replies::json_body(response.body, &mut self.bytes_left).await?;
        replies::answer(body, id, status).unwrap_or(Err(Failure::not_mcp(status)))
    }

    /// A server may hang up after an event with an id, and expects the client to come back for the
    /// rest.
    async fn follow_stream(&mut self, response: Response) -> Result<Object, Failure> {
        let mut events = Events::new(response.body);
        for _ in 0..=RESUMPTIONS {
            if let Some(result) = events.answer(self.last_id, &mut self.bytes_left).await? {
                return Ok(result);
            }
            let Some((last_event, pause)) = events
                .resumption()
                .filter(|_| !matches!(self.era, Era::Modern))
            else {
                break;
            };
            self.transport.sleep(pause).await;
            let mut headers = self.session_headers();
            headers.extend([
                ("Accept", "text/event-stream".to_owned()),
                ("Last-Event-ID", last_event),
            ]);
            let request = self.bare("GET", self.url.clone(), headers);
            events = Events::new(self.transport.send(request).await?.body);
        }
        Err(Failure::not_mcp(200))
    }

    fn patience(&self) -> Duration {
        time_left(self.transport, self.deadline).min(REQUEST_TIME)
    }

    fn session_headers(&self) -> Vec<(&'static str, String)> {
        let session = if let Era::Streamable { session } = &self.era {
            session.clone()
        } else {
            None
        };
        let version = self
            .version
            .clone()
            .map(|version| ("MCP-Protocol-Version", version));
        version
            .into_iter()
            .chain(session.map(|id| ("Mcp-Session-Id", id)))
            .collect()
    }

    fn post(&self, message: &Value) -> Request {
        let mut headers = self.session_headers();
        headers.push(("Content-Type", "application/json".to_owned()));
        headers.push(("Accept", "application/json, text/event-stream".to_owned()));
        if matches!(self.era, Era::Modern) {
            headers.push((
                "Mcp-Method",
                message["method"].as_str().unwrap_or_default().to_owned(),
            ));
        }
        let url = if let Era::EventStream { post_to, .. } = &self.era {
            post_to
        } else {
            &self.url
        };
        Request {
            body: Some(message.to_string()),
            ..self.bare("POST", url.clone(), headers)
        }
    }

    fn bare(
        &self,
        method: &'static str,
        url: Url,
        mut headers: Vec<(&'static str, String)>,
    ) -> Request {
        headers.extend(
            self.token
                .map(|token| ("Authorization", format!("Bearer {token}"))),
        );
        Request {
            method,
            url,
            headers,
            body: None,
            configured: false,
        }
    }
}
