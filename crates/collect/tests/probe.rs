//! The probe against scripted servers, on a paused clock.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures_util::{StreamExt, stream};
use jiff::Timestamp;
use mcp_vet_collect::transport::{Bytes, Headers, Request, Response, Task, TransportError};
use mcp_vet_collect::{Settings, Sources, Transport};
use mcp_vet_engine::facts::{Cause, Probe};
use serde_json::{Value, json};
use tokio::time::Instant;

const ENDPOINT: &str = "https://tides.example/mcp";

/// One reply. Its body comes a byte at a time, which splits every line and every character.
struct Reply {
    status: u16,
    headers: Vec<(&'static str, &'static str)>,
    body: String,
    stays_open: bool,
}

impl Reply {
    fn with(mut self, name: &'static str, value: &'static str) -> Self {
        self.headers.push((name, value));
        self
    }

    fn left_open(self) -> Self {
        Self {
            stays_open: true,
            ..self
        }
    }
}

fn bare(status: u16) -> Reply {
    Reply {
        status,
        headers: Vec::new(),
        body: String::new(),
        stays_open: false,
    }
}

fn document(status: u16, body: impl ToString) -> Reply {
    Reply {
        body: body.to_string(),
        ..bare(status)
    }
    .with("Content-Type", "application/json; charset=utf-8")
}

fn events(body: impl Into<String>) -> Reply {
    Reply {
        body: body.into(),
        ..bare(200)
    }
    .with("content-type", "text/event-stream")
}

fn answer(id: u64, result: Value) -> Value {
    json!({ "jsonrpc": "2.0", "id": id, "result": result })
}

fn error(status: u16, code: i64, data: Value) -> Reply {
    document(
        status,
        json!({ "jsonrpc": "2.0", "id": null, "error": { "code": code, "message": "", "data": data } }),
    )
}

fn discovered(id: u64) -> Reply {
    document(
        200,
        answer(
            id,
            json!({ "supportedVersions": ["2026-07-28"], "capabilities": { "tools": {} } }),
        ),
    )
}

fn greeting(id: u64) -> Value {
    answer(
        id,
        json!({ "protocolVersion": "2025-06-18", "capabilities": { "tools": {} }, "serverInfo": {} }),
    )
}

fn page(id: u64, tool: &str, next: Option<&str>) -> Value {
    answer(
        id,
        json!({ "tools": [{ "name": tool }], "nextCursor": next }),
    )
}

/// An older server, up to the point where it is asked for its tools with id 3.
fn in_session(rest: impl IntoIterator<Item = Reply>) -> Vec<Reply> {
    let refusal = error(400, -32600, Value::Null).with("Mcp-Session-Id", "stray");
    [
        refusal,
        document(200, greeting(2)).with("mcp-session-id", "first"),
        bare(202),
    ]
    .into_iter()
    .chain(rest)
    .collect()
}

/// Gives its replies in order, and then stays silent.
struct Script {
    replies: Mutex<VecDeque<Reply>>,
    sent: Arc<Mutex<Vec<Request>>>,
    start: Instant,
}

impl Transport for Script {
    fn send(&self, request: Request) -> Task<'_, Result<Response, TransportError>> {
        let url = request.url.clone();
        self.sent.lock().expect("no panic").push(request);
        let Some(reply) = self.replies.lock().expect("no panic").pop_front() else {
            return Box::pin(std::future::pending());
        };
        let headers = Headers(
            reply
                .headers
                .iter()
                .map(|&(name, value)| (name.into(), value.into()))
                .collect(),
        );
        let bytes = stream::iter(reply.body.into_bytes()).map(|byte| Ok(Bytes::from(vec![byte])));
        let body = if reply.stays_open {
            bytes.chain(stream::pending()).boxed()
        } else {
            bytes.boxed()
        };
        Box::pin(async move {
            Ok(Response {
                status: reply.status,
                url,
                headers,
                body,
            })
        })
    }

    fn sleep(&self, duration: Duration) -> Task<'static, ()> {
        Box::pin(tokio::time::sleep(duration))
    }

    fn now(&self) -> Timestamp {
        Timestamp::UNIX_EPOCH + self.start.elapsed()
    }
}

async fn probe(replies: impl IntoIterator<Item = Reply>) -> (Probe, Vec<Request>) {
    let sent = Arc::<Mutex<Vec<Request>>>::default();
    let script = Script {
        replies: Mutex::new(replies.into_iter().collect()),
        sent: sent.clone(),
        start: Instant::now(),
    };
    let probe = Sources::new(script, Settings::default())
        .probe(ENDPOINT, Duration::from_secs(27))
        .await;
    (probe, sent.lock().expect("no panic").clone())
}

fn listed(probe: &Probe) -> (Vec<&str>, Option<Cause>) {
    let Probe::Answered(handshake) = probe else {
        panic!("no handshake: {probe:?}")
    };
    (
        handshake.tools.iter().map(|tool| tool.name()).collect(),
        handshake.cut.clone(),
    )
}

fn header<'a>(request: &'a Request, wanted: &str) -> Option<&'a str> {
    request
        .headers
        .iter()
        .find(|(name, _)| *name == wanted)
        .map(|(_, value)| value.as_str())
}

fn params(request: &Request) -> Value {
    serde_json::from_str::<Value>(request.body.as_deref().expect("a body")).expect("JSON")["params"]
        .take()
}

#[tokio::test(start_paused = true)]
async fn an_empty_cursor_is_followed_once_and_a_repeated_one_cuts_the_list() {
    let pages = |last| {
        [
            discovered(1),
            document(200, page(2, "a", Some("next"))),
            document(200, page(3, "b", last)),
            document(200, page(4, "a", Some("next"))),
        ]
    };
    let (outcome, sent) = probe(pages(Some(""))).await;
    assert_eq!(listed(&outcome), (vec!["a", "b"], None));
    assert_eq!(
        (
            params(&sent[2])["cursor"].as_str(),
            header(&sent[2], "Mcp-Method")
        ),
        (Some("next"), Some("tools/list"))
    );
    assert_eq!(
        listed(&probe(pages(Some("next"))).await.0),
        (vec!["a", "b"], Some(Cause::BadReply))
    );
}

#[tokio::test(start_paused = true)]
async fn a_session_is_carried_and_closed_but_not_taken_from_a_refusal() {
    let (outcome, sent) = probe(in_session([document(200, page(3, "a", None)), bare(405)])).await;
    assert_eq!(listed(&outcome), (vec!["a"], None));
    let sessions: Vec<_> = sent
        .iter()
        .map(|request| header(request, "Mcp-Session-Id"))
        .collect();
    assert_eq!(
        sessions,
        [None, None, Some("first"), Some("first"), Some("first")]
    );
    assert_eq!(
        (header(&sent[3], "MCP-Protocol-Version"), sent[4].method),
        (Some("2025-06-18"), "DELETE")
    );
}

#[tokio::test(start_paused = true)]
async fn an_expired_session_is_renewed_once() {
    let renewed = |then| {
        [
            bare(404),
            document(200, greeting(4)).with("Mcp-Session-Id", "second"),
            bare(202),
            then,
        ]
    };
    let (outcome, sent) = probe(in_session(renewed(document(200, page(5, "a", None))))).await;
    assert_eq!(listed(&outcome), (vec!["a"], None));
    assert_eq!(
        (
            header(&sent[4], "Mcp-Session-Id"),
            header(&sent[6], "Mcp-Session-Id")
        ),
        (None, Some("second"))
    );
    assert_eq!(
        listed(&probe(in_session(renewed(bare(404)))).await.0),
        (vec![], Some(Cause::Status(404)))
    );
}

#[tokio::test(start_paused = true)]
async fn a_stream_that_hangs_up_is_resumed() {
    let rest = events(format!("data: {}\n\n", page(3, "a", None)));
    let (outcome, sent) = probe(in_session([events("id: 7\nretry: 50\ndata:\n\n"), rest])).await;
    assert_eq!(listed(&outcome), (vec!["a"], None));
    assert_eq!(
        (sent[4].method, header(&sent[4], "Last-Event-ID")),
        ("GET", Some("7"))
    );
}

#[tokio::test(start_paused = true)]
async fn the_answer_is_found_among_other_events_with_any_line_end() {
    let others = ": hello\n\ndata: {\"id\":3,\"method\":\"ping\"}\n\ndata: {\"method\":\"notifications/message\"}\n\n";
    let ours = "event: message\ndata: {\"jsonrpc\":\"2.0\",\"id\":3,\ndata: \"result\":{\"tools\":[{\"name\":\"Flüt 🌊\"}]}}\n\n";
    for line_end in ["\n", "\r\n", "\r"] {
        let reply = events(format!("{others}{ours}").replace('\n', line_end)).left_open();
        assert_eq!(
            listed(&probe(in_session([reply])).await.0),
            (vec!["Flüt 🌊"], None),
            "{line_end:?}"
        );
    }
}

#[tokio::test(start_paused = true)]
async fn the_answer_is_found_in_a_batch() {
    let batch =
        json!([{ "id": 3, "method": "roots/list" }, page(9, "other", None), page(3, "a", None)]);
    assert_eq!(
        listed(&probe(in_session([document(200, batch)])).await.0),
        (vec!["a"], None)
    );
}

#[tokio::test(start_paused = true)]
async fn a_refused_version_is_retried_once_or_leads_to_initialize() {
    let refusal = |version: &str| error(400, -32022, json!({ "supported": [version] }));
    let (outcome, sent) = probe([
        refusal("2027-01-01"),
        discovered(2),
        document(200, page(3, "a", None)),
    ])
    .await;
    assert_eq!(listed(&outcome), (vec!["a"], None));
    assert_eq!(header(&sent[2], "MCP-Protocol-Version"), Some("2027-01-01"));
    assert_eq!(
        params(&sent[2])["_meta"]["io.modelcontextprotocol/protocolVersion"],
        "2027-01-01"
    );

    let older = [
        refusal("2025-06-18"),
        document(200, greeting(2)),
        bare(202),
        document(200, page(3, "a", None)),
    ];
    assert_eq!(listed(&probe(older).await.0), (vec!["a"], None));
}

#[tokio::test(start_paused = true)]
async fn a_modern_server_that_wants_more_is_not_taken_for_a_silent_one() {
    let (outcome, sent) = probe([error(400, -32021, Value::Null)]).await;
    assert_eq!(
        (outcome, sent.len()),
        (Probe::Blocked(Cause::Status(400)), 3)
    );
}

#[tokio::test(start_paused = true)]
async fn a_401_is_an_answer_only_with_a_challenge_or_metadata() {
    let metadata = |resource| {
        document(
            200,
            json!({ "resource": resource, "authorization_servers": ["https://id.example"] }),
        )
    };
    let blocked = Probe::Blocked(Cause::Status(401));
    assert_eq!(
        probe([bare(401).with("WWW-Authenticate", "Basic realm=\"a\", Bearer")])
            .await
            .0,
        Probe::SignIn
    );
    assert_eq!(
        probe([bare(401), bare(401), metadata(ENDPOINT)]).await.0,
        Probe::SignIn
    );
    assert_eq!(
        probe([
            bare(401),
            bare(401),
            bare(404),
            metadata("https://tides.example")
        ])
        .await
        .0,
        Probe::SignIn
    );
    assert_eq!(
        probe([
            bare(401),
            bare(401),
            metadata("https://other.example/mcp"),
            bare(404)
        ])
        .await
        .0,
        blocked
    );
    let (outcome, sent) = probe([bare(401), bare(401), bare(404), bare(404)]).await;
    assert_eq!(
        (outcome, sent[2].url.path()),
        (blocked, "/.well-known/oauth-protected-resource/mcp")
    );
}

#[tokio::test(start_paused = true)]
async fn a_refusal_is_an_outage_but_silence_and_a_web_page_are_findings() {
    assert_eq!(
        probe([bare(429)]).await.0,
        Probe::Blocked(Cause::RateLimited(None))
    );
    assert_eq!(
        probe([bare(403)]).await.0,
        Probe::Blocked(Cause::Status(403))
    );
    assert_eq!(probe([]).await.0, Probe::Silent);
    assert_eq!(
        probe([(); 2].map(|()| Reply {
            body: "<html>".into(),
            ..bare(200)
        }))
        .await
        .0,
        Probe::NotMcp(200)
    );
}

#[tokio::test(start_paused = true)]
async fn an_answer_that_was_begun_and_not_read_is_an_outage() {
    let unfinished = Probe::Blocked(Cause::Pending);
    assert_eq!(
        probe([document(200, "{\"id\":1,").left_open()]).await.0,
        unfinished
    );
    assert_eq!(
        probe([bare(400), events(": soon\n\n").left_open()]).await.0,
        unfinished
    );
    let legacy = events("event: endpoint\ndata: /post\n\ndata: {\"id\":3,").left_open();
    assert_eq!(
        probe([bare(405), bare(405), legacy, bare(202)]).await.0,
        unfinished
    );
    for value in [r#""\ud800""#, "1e999"] {
        let reply = document(
            200,
            format!(r#"{{"id":1,"result":{{"instructions":{value}}}}}"#),
        );
        assert_eq!(
            probe([reply]).await.0,
            Probe::Blocked(Cause::TooLarge),
            "{value}"
        );
    }
}
