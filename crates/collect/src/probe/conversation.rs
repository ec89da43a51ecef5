//! JSON-RPC with one endpoint, in the manner of its era.

use std::time::Duration;

use jiff::Timestamp;
use mcp_vet_engine::rules::ENDPOINT_MEGABYTES;
use serde_json::{Map, Value, json};
use url::Url;

use super::failure::Failure;
use super::replies::{self, Events};
use crate::transport::{Request, Response, Transport, TransportError, time_left, within};

const MODERN_VERSION: &str = "2026-07-28";
const NEWEST_WITH_INITIALIZE: &str = "2025-11-25";
const REQUEST_TIME: Duration = Duration::from_secs(10);
/// For all of an endpoint's replies together.
const BYTES_READ: usize = ENDPOINT_MEGABYTES << 20;
const RESUMPTIONS: usize = 3;

pub(super) type Object = Map<String, Value>;

enum Era {
    Modern,
    Streamable {
        session: Option<String>,
    },
    /// Replies come on the stream, not to the request.
    EventStream {
        post_to: Url,
    },
}

pub(super) struct Conversation<'a> {
    transport: &'a dyn Transport,
    pub(super) url: Url,
    pub(super) version: Option<String>,
    era: Era,
    /// The stream that replies come on when a request is only acknowledged.
    standing: Option<Box<Events>>,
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
            standing: None,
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
            let (base, mut events) = self.listen(Vec::new()).await?;
            let address = events.endpoint(&mut self.bytes_left).await?;
            let post_to = base.join(&address).map_err(|_| Failure::not_mcp(200))?;
            if post_to.origin() != base.origin() {
                return Err(TransportError::BadRedirect.into());
            }
            Ok::<_, Failure>((Era::EventStream { post_to }, Some(Box::new(events))))
        };
        (self.era, self.standing) = within(transport, patience, open)
            .await
            .ok_or(Failure::Timeout)??;
        self.initialize().await
    }

    /// Opens the stream that a server sends on of its own accord.
    async fn listen(
        &mut self,
        mut headers: Vec<(&'static str, String)>,
    ) -> Result<(Url, Events), Failure> {
        headers.push(("Accept", "text/event-stream".to_owned()));
        let request = self.bare("GET", self.url.clone(), headers);
        let response = replies::unless_refused(self.transport.send(request).await?)?;
        if response.status != 200 || !response.headers.has_media_type("text/event-stream") {
            return Err(Failure::not_mcp(response.status));
        }
        Ok((response.url, Events::new(response.body)))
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

    pub(super) async fn request(&mut self, method: &str, params: Value) -> Result<Object, Failure> {
        let result = self.ask(method, params.clone()).await;
        let is_only_accepted = matches!(result, Err(Failure::Http { status: 202, .. }));
        if !is_only_accepted
            || !matches!(self.era, Era::Streamable { .. })
            || self.version.is_none()
        {
            return result;
        }
        // It answers on the stream that the official client keeps open.
        let (transport, patience) = (self.transport, self.patience());
        let opened = within(transport, patience, self.listen(self.session_headers())).await;
        self.standing = Some(Box::new(opened.ok_or(Failure::Timeout)??.1));
        self.ask(method, params).await
    }

    async fn ask(&mut self, method: &str, mut params: Value) -> Result<Object, Failure> {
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
        let is_acknowledged = match self.era {
            Era::EventStream { .. } => succeeded,
            _ => status == 202,
        };
        if let Some(events) = self.standing.as_mut().filter(|_| is_acknowledged) {
            let answer = events.answer(id, &mut self.bytes_left).await?;
            return answer.ok_or(Failure::not_mcp(200));
        }
        if let Era::Streamable { session } = &mut self.era
            && succeeded
            && let Some(id) = response.headers.get("mcp-session-id")
        {
            *session = Some(id.to_owned());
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
        let mut events = Events::of_post(response.body);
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
            headers.push(("Last-Event-ID", last_event));
            events = self.listen(headers).await?.1;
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
        let url = if let Era::EventStream { post_to } = &self.era {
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
