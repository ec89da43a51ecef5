//! The routes over an injected transport. No test here opens a socket.

use std::net::SocketAddr;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::Router;
use axum::body::{Body, to_bytes};
use axum::extract::ConnectInfo;
use axum::response::Response;
use clap::Parser;
use futures_util::{StreamExt, stream};
use jiff::Timestamp;
use mcp_vet_collect::transport::{self, Bytes, Headers, Request, Task, TransportError};
use mcp_vet_collect::{Settings, Transport};
use mcp_vet_proxy::{Gate, Policy, router};
use tower::ServiceExt;

const OUTCOME: &str = "x-mcp-vet-outcome";
const ENDLESS: &str = "/relay/npm/endless/-/endless-1.0.0.tgz";
static CHUNK: [u8; 1 << 16] = [b'['; 1 << 16];

/// Answers by the words in a URL.
#[derive(Clone, Default)]
struct Outside {
    sent: Arc<Mutex<Vec<Request>>>,
    bytes_given: Arc<AtomicUsize>,
}

impl Transport for Outside {
    fn send(&self, request: Request) -> Task<'_, Result<transport::Response, TransportError>> {
        let (url, given) = (request.url.clone(), self.bytes_given.clone());
        self.sent.lock().expect("no panic").push(request);
        let has = |word| url.as_str().contains(word);
        let chunks = stream::repeat_with(move || {
            given.fetch_add(CHUNK.len(), Relaxed);
            Ok(Bytes::from_static(&CHUNK))
        });
        let (status, body) = match () {
            () if has("endless") => (200, chunks.boxed()),
            () if has("stalls") => (200, chunks.take(4).chain(stream::pending()).boxed()),
            () if has("breaks") => (
                200,
                chunks
                    .take(1)
                    .chain(stream::iter([Err(TransportError::Unreachable)]))
                    .boxed(),
            ),
            () => (404, stream::iter([Ok("<script>".into())]).boxed()),
        };
        let headers = [
            ("content-type", "text/html"),
            ("set-cookie", "a=1"),
            ("retry-after", "7"),
        ];
        let headers = Headers(
            headers
                .map(|(name, value)| (name.to_owned(), value.to_owned()))
                .into(),
        );
        Box::pin(async move {
            Ok(transport::Response {
                status,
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
        Timestamp::UNIX_EPOCH
    }
}

#[derive(Parser)]
struct Flags {
    #[command(flatten)]
    policy: Policy,
}

struct Proxy(Router, Outside);

impl Proxy {
    fn new(flags: &str) -> Self {
        let policy =
            Flags::parse_from(["proxy"].into_iter().chain(flags.split_whitespace())).policy;
        let settings = Settings::parse(r#"{"sources": {"npm": "https://npm.example"}}"#)
            .expect("valid settings");
        let outside = Outside::default();
        Self(
            router(outside.clone(), settings, Gate::new(policy)),
            outside,
        )
    }

    async fn send(
        &self,
        method: &str,
        path: &str,
        headers: &[(&str, &str)],
        body: String,
    ) -> Response {
        let peer = ConnectInfo(SocketAddr::from(([11, 0, 0, 9], 1)));
        let request = axum::http::Request::builder()
            .method(method)
            .uri(path)
            .header("host", "vet.example");
        let request = headers
            .iter()
            .fold(request.extension(peer), |request, &(name, value)| {
                request.header(name, value)
            });
        self.0
            .clone()
            .oneshot(request.body(Body::from(body)).expect("a valid request"))
            .await
            .expect("infallible")
    }

    async fn get(&self, path: &str, headers: &[(&str, &str)]) -> Response {
        self.send("GET", path, headers, String::new()).await
    }

    async fn get_as(&self, forwarded_for: &str, path: &str) -> Response {
        self.get(path, &[("x-forwarded-for", forwarded_for)]).await
    }

    async fn probe(&self, url: &str) -> Response {
        self.send("POST", "/probe", &[], format!(r#"{{"url": "{url}"}}"#))
            .await
    }

    fn sent(&self) -> Vec<Request> {
        self.1.sent.lock().expect("no panic").clone()
    }
}

async fn text(response: Response) -> String {
    String::from_utf8_lossy(
        &to_bytes(response.into_body(), usize::MAX)
            .await
            .expect("a whole body"),
    )
    .into()
}

#[tokio::test]
async fn the_relay_passes_the_status_on_but_no_credentials_and_no_page() {
    let proxy = Proxy::new("");
    let response = proxy
        .get(
            "/relay/npm/tides",
            &[("authorization", "Bearer a"), ("cookie", "a=1")],
        )
        .await;
    let header = |name| {
        response
            .headers()
            .get(name)
            .map(|value| value.to_str().unwrap())
    };
    assert_eq!(
        (
            response.status().as_u16(),
            header(OUTCOME),
            header("retry-after")
        ),
        (404, Some("answered"), Some("7"))
    );
    assert_eq!(
        (header("content-type"), header("set-cookie")),
        (Some("application/octet-stream"), None)
    );
    assert_eq!(
        header("content-security-policy"),
        Some("default-src 'none'; sandbox")
    );
    assert_eq!(
        (proxy.sent()[0].url.as_str(), proxy.sent()[0].headers.len()),
        ("https://npm.example/tides", 0)
    );
}

#[tokio::test]
async fn the_relay_reaches_only_known_routes() {
    let proxy = Proxy::new("");
    let paths = "github/repos/a/b other/a npm/-/whoami npm/../a npm/%2e%2e/a npm/a%5cb npm//inside.example \
        osv/v1/query github_raw/a/b/HEAD/film.mp4 gitlab/api/v4/users scorecard/projects/a/b/..%2f..%2fc";
    for path in paths.split_whitespace() {
        assert_eq!(
            proxy.get(&format!("/relay/{path}"), &[]).await.status(),
            403,
            "{path}"
        );
    }
    assert_eq!(
        proxy
            .send("POST", "/relay/npm/tides", &[], String::new())
            .await
            .status(),
        403
    );
    assert_eq!(
        proxy
            .send("PUT", "/relay/npm/tides", &[], String::new())
            .await
            .status(),
        405
    );
    assert_eq!(
        proxy
            .send("POST", "/relay/osv/v1/querybatch", &[], " ".repeat(1 << 20))
            .await
            .status(),
        413
    );
    assert!(proxy.sent().is_empty());
}

#[tokio::test]
async fn a_source_that_breaks_off_is_named_as_the_one_that_failed() {
    let response = Proxy::new("").get("/relay/npm/breaks", &[]).await;
    assert_eq!(
        (
            response.status().as_u16(),
            response.headers()[OUTCOME].to_str().unwrap()
        ),
        (502, "failed")
    );
    assert_eq!(text(response).await, r#""unreachable""#);
}

#[tokio::test(start_paused = true)]
async fn a_large_reply_is_read_as_the_client_reads_and_never_ends_as_if_whole() {
    let proxy = Proxy::new("");
    for (path, bytes) in [
        (ENDLESS, (64 << 20) + CHUNK.len()),
        ("/relay/npm/stalls", 4 * CHUNK.len()),
    ] {
        let response = proxy.get(path, &[]).await;
        assert!(proxy.1.bytes_given.swap(0, Relaxed) <= 2 * CHUNK.len());
        let chunks: Vec<_> = response.into_body().into_data_stream().collect().await;
        assert_eq!(
            chunks.iter().flatten().map(Bytes::len).sum::<usize>(),
            bytes
        );
        assert!(chunks.last().unwrap().is_err());
        proxy.1.bytes_given.store(0, Relaxed);
    }
}

#[tokio::test]
async fn a_private_address_is_not_probed() {
    let proxy = Proxy::new("");
    for host in [
        "2130706433",
        "0177.0.0.1",
        "0xa9fea9fe",
        "[::ffff:10.0.0.1]",
        "[64:ff9b::a00:1]",
        "100.64.0.1",
    ] {
        assert_eq!(
            text(proxy.probe(&format!("https://{host}/mcp")).await).await,
            r#""local""#,
            "{host}"
        );
    }
    assert_eq!(proxy.probe("no address").await.status(), 400);
    assert!(proxy.sent().is_empty());
}

#[tokio::test]
async fn a_probe_without_room_is_the_proxys_failure_and_not_the_endpoints() {
    let response = Proxy::new("").probe("https://endless.example/mcp").await;
    assert_eq!(
        (response.status().as_u16(), response.headers().get(OUTCOME)),
        (503, None)
    );
}

#[tokio::test]
async fn only_its_own_and_the_listed_origins_are_served() {
    let proxy = Proxy::new("--allow-origin https://site.example/");
    for (origin, status) in [
        ("https://site.example", 204),
        ("https://vet.example", 204),
        ("https://site.example.other.example", 403),
        ("null", 403),
    ] {
        let response = proxy
            .send("OPTIONS", "/probe", &[("origin", origin)], String::new())
            .await;
        assert_eq!(response.status(), status, "{origin}");
        assert_eq!(
            response
                .headers()
                .get("access-control-allow-origin")
                .is_some_and(|it| it == origin),
            status == 204
        );
    }
    assert_eq!(
        proxy
            .get("/relay/npm/tides", &[("origin", "https://other.example")])
            .await
            .status(),
        403
    );
    assert!(proxy.sent().is_empty());
}

#[tokio::test]
async fn a_client_is_known_by_what_the_trusted_proxies_added() {
    let cases = [
        (0, "11.0.0.1", "11.0.0.2", 429),
        (1, "11.0.0.1", "11.0.0.2", 404),
        (1, "11.0.0.1", "12.0.0.1, 11.0.0.1:4711", 429),
        (2, "11.0.0.1, 10.0.0.1", "11.0.0.2, 10.0.0.1", 404),
        (1, "2606:4700::1", "2606:4700::2", 429),
    ];
    for (trusted, first, second, status) in cases {
        let proxy = Proxy::new(&format!("--client-limit 1 --trusted-proxies {trusted}"));
        assert_eq!(proxy.get_as(first, "/relay/npm/tides").await.status(), 404);
        assert_eq!(
            proxy.get_as(second, "/relay/npm/tides").await.status(),
            status,
            "{trusted}: {second}"
        );
    }
}

#[tokio::test]
async fn each_host_and_each_source_has_a_limit_of_its_own() {
    let proxy = Proxy::new("--target-limit 1 --source-limit 1");
    for (url, status) in [
        ("https://a.example/1", 200),
        ("https://A.example.:8443/2", 429),
        ("https://b.example", 200),
    ] {
        assert_eq!(proxy.probe(url).await.status(), status, "{url}");
    }
    for (path, status) in [("npm/a", 404), ("npm/b", 429), ("osv/v1/vulns/a", 404)] {
        assert_eq!(
            proxy.get(&format!("/relay/{path}"), &[]).await.status(),
            status,
            "{path}"
        );
    }
}

#[tokio::test]
async fn one_client_cannot_take_every_place_and_a_place_is_held_until_the_reply_is_read() {
    let proxy = Proxy::new("--trusted-proxies 1 --concurrency 2 --client-concurrency 1");
    let first = proxy.get_as("11.0.0.1", ENDLESS).await;
    assert_eq!(proxy.get_as("11.0.0.1", ENDLESS).await.status(), 429);
    let second = proxy.get_as("11.0.0.2", ENDLESS).await;
    assert_eq!(
        (first.status().as_u16(), second.status().as_u16()),
        (200, 200)
    );
    assert_eq!(proxy.get_as("11.0.0.3", ENDLESS).await.status(), 503);
    assert_eq!(proxy.get("/health", &[]).await.status(), 200);
    drop(first);
    assert_eq!(proxy.get_as("11.0.0.1", ENDLESS).await.status(), 200);
}
