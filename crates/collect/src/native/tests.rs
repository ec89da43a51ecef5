//! The guard, alone and beneath the probe and the download. No test here opens a socket.

use std::net::IpAddr;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use futures_util::stream;
use mcp_vet_engine::facts::{Cause, Probe, Source};

use super::guard::{Connector, Resolver};
use super::*;
use crate::transport::{Headers, Url};
use crate::{Settings, Sources};

const PUBLIC: [u8; 4] = [11, 0, 0, 1];

#[derive(Default)]
struct Names {
    has_turned: AtomicBool,
}

impl Resolver for Names {
    fn resolve<'a>(&'a self, name: &'a str) -> Task<'a, Option<Vec<IpAddr>>> {
        let addresses = match name {
            "inside.example" => "10.0.0.5",
            "vpn.example" => "198.18.0.7",
            "mixed.example" => "11.0.0.1 127.0.0.1",
            "mapped.example" => "::ffff:169.254.169.254",
            "turning.example" if self.has_turned.swap(true, Ordering::Relaxed) => "127.0.0.1",
            _ => "11.0.0.1",
        };
        Box::pin(async move {
            addresses
                .split(' ')
                .map(|address| address.parse().ok())
                .collect()
        })
    }
}

type Sent = Vec<(Request, Option<Vec<IpAddr>>)>;

/// Redirects to the query, to what follows `/to/`, and `/loop` to itself. Below `/sse/` it is an
/// HTTP+SSE server whose `endpoint` event is the rest of the path.
#[derive(Clone, Default)]
struct Recorder(Arc<Mutex<Sent>>);

impl Connector for Recorder {
    fn exchange(
        &self,
        request: Request,
        pinned: Option<Vec<IpAddr>>,
    ) -> Task<'_, Result<Response, TransportError>> {
        let (url, method) = (request.url.clone(), request.method);
        self.0.lock().unwrap().push((request, pinned));
        let location = url
            .query()
            .or(url.path().strip_prefix("/to/"))
            .or((url.path() == "/loop").then_some("/loop"));
        let (status, header, body) = match (location, url.path().strip_prefix("/sse/")) {
            (Some(to), _) => (307, ("Location", to), String::new()),
            (_, Some(to)) if method == "GET" => (
                200,
                ("Content-Type", "text/event-stream"),
                format!("event: endpoint\ndata: {to}\n\n"),
            ),
            (_, Some(_)) => (405, ("Allow", "GET"), String::new()),
            _ => (200, ("Content-Type", "text/plain"), String::new()),
        };
        let headers = Headers(vec![(header.0.to_owned(), header.1.to_owned())]);
        Box::pin(async move {
            Ok(Response {
                status,
                url,
                headers,
                body: Box::pin(stream::iter([Ok(body.into())])),
            })
        })
    }
}

impl Transport for Guard<Names, Recorder> {
    fn send(&self, request: Request) -> Task<'_, Result<Response, TransportError>> {
        Box::pin(self.follow(request))
    }

    fn sleep(&self, _: Duration) -> Task<'static, ()> {
        Box::pin(std::future::pending())
    }

    fn now(&self) -> Timestamp {
        Timestamp::UNIX_EPOCH
    }
}

impl Recorder {
    fn guarded(&self, allow_local: bool) -> Guard<Names, Self> {
        Guard {
            resolver: Names::default(),
            connector: self.clone(),
            allow_local,
            own_network: None,
        }
    }

    fn sources(&self) -> Sources {
        Sources::new(
            self.guarded(false),
            Settings::parse(r#"{"sources": {"npm": "https://npm.example"}}"#).unwrap(),
        )
    }

    async fn probe(&self, url: &str) -> Probe {
        self.sources().probe(url, Duration::from_secs(20)).await
    }

    fn assert_reached_only(&self, host: &str) {
        for (request, pinned) in self.0.lock().unwrap().iter() {
            assert_eq!(
                (request.url.host_str(), pinned),
                (Some(host), &Some(vec![PUBLIC.into()]))
            );
        }
    }
}

async fn send(
    url: &str,
    configured: bool,
    allow_local: bool,
) -> (Result<u16, TransportError>, Sent) {
    let recorder = Recorder::default();
    let (url, headers) = (
        Url::parse(url).unwrap(),
        vec![("Authorization", "token".to_owned())],
    );
    let request = Request {
        method: "POST",
        url,
        headers,
        body: Some("{}".to_owned()),
        configured,
    };
    let result = recorder.guarded(allow_local).follow(request).await;
    (
        result.map(|response| response.status),
        recorder.0.lock().unwrap().clone(),
    )
}

const PRIVATE: [&str; 9] = [
    "https://127.0.0.1/",
    "https://0x7f000001/",
    "https://[::ffff:10.0.0.1]/",
    "https://localhost/",
    "https://inside.example/",
    "https://mixed.example/",
    "https://mapped.example/",
    "http://plain.example/",
    "ftp://files.example/",
];

#[tokio::test]
async fn nothing_is_sent_to_a_private_address() {
    for url in PRIVATE {
        let (result, sent) = send(url, false, false).await;
        assert_eq!(
            (result, sent.len()),
            (Err(TransportError::NotPublic), 0),
            "{url}"
        );
    }
}

#[tokio::test]
async fn each_redirect_is_checked_again_even_from_a_source() {
    for (url, configured) in PRIVATE
        .into_iter()
        .flat_map(|url| [(url, false), (url, true)])
    {
        let (result, sent) = send(
            &format!("https://outside.example/?{url}"),
            configured,
            false,
        )
        .await;
        assert_eq!(
            (result, sent.len()),
            (Err(TransportError::BadRedirect), 1),
            "{url}"
        );
    }
    assert_eq!(
        send("https://outside.example/loop", false, false).await.0,
        Err(TransportError::BadRedirect)
    );
}

#[tokio::test]
async fn a_redirect_keeps_the_body_pins_the_address_and_loses_credentials() {
    let (result, sent) = send(
        "http://127.0.0.1:9/?https://me:secret@other.example/mcp/",
        true,
        false,
    )
    .await;
    assert_eq!(result, Ok(200));
    let (request, pinned) = &sent[1];
    assert_eq!(request.url.as_str(), "https://other.example/mcp/");
    assert_eq!(
        (
            request.method,
            request.body.as_deref(),
            request.headers.len()
        ),
        ("POST", Some("{}"), 0)
    );
    assert_eq!(*pinned, Some(vec![IpAddr::from([11, 0, 0, 1])]));
}

#[tokio::test]
async fn allow_local_opens_private_addresses_but_not_plain_http_to_the_world() {
    assert_eq!(send("http://127.0.0.1:9/", false, true).await.0, Ok(200));
    assert_eq!(
        send("https://inside.example/", false, true).await.0,
        Ok(200)
    );
    assert_eq!(
        send("http://plain.example/", false, true).await.0,
        Err(TransportError::NotPublic)
    );
}

#[tokio::test]
async fn an_endpoint_cannot_send_the_probe_on_to_a_private_address() {
    for (way, url) in PRIVATE
        .into_iter()
        .flat_map(|url| [("sse", url), ("to", url)])
    {
        let recorder = Recorder::default();
        assert_eq!(
            recorder
                .probe(&format!("https://outside.example/{way}/{url}"))
                .await,
            Probe::Misleads,
            "{way} {url}"
        );
        recorder.assert_reached_only("outside.example");
    }
}

#[tokio::test]
async fn a_name_that_turns_private_is_not_followed_there() {
    let recorder = Recorder::default();
    assert_eq!(
        recorder.probe("https://turning.example/mcp").await,
        Probe::Local
    );
    assert_eq!(recorder.0.lock().unwrap().len(), 1);
    recorder.assert_reached_only("turning.example");
}

#[tokio::test]
async fn an_archive_at_a_private_address_is_not_fetched() {
    let redirected = PRIVATE.map(|url| format!("https://outside.example/to/{url}"));
    for url in PRIVATE
        .into_iter()
        .chain(redirected.iter().map(String::as_str))
    {
        let recorder = Recorder::default();
        let result = recorder
            .sources()
            .download(Source::Npm, &Url::parse(url).unwrap())
            .await;
        assert_eq!(
            result.err().map(|outage| outage.cause),
            Some(Cause::Refused),
            "{url}"
        );
        recorder.assert_reached_only("outside.example");
    }
}

#[tokio::test]
async fn the_relay_does_not_follow_a_source_to_a_private_address() {
    for url in PRIVATE {
        let recorder = Recorder::default();
        let result = recorder
            .sources()
            .relay(Source::Npm, &format!("tides?{url}"), None)
            .await;
        assert_eq!(
            (result.err(), recorder.0.lock().unwrap().len()),
            (Some(Cause::Refused), 1),
            "{url}"
        );
    }
}

#[tokio::test]
async fn only_on_the_user_s_own_network_do_a_proxy_and_a_vpn_count() {
    let has_proxy: fn(&Url) -> bool = |url| url.path() == "/proxied";
    let vpn = Some(Some(vec![IpAddr::from([198, 18, 0, 7])]));
    for (own_network, url, pinned) in [
        (None, "https://vpn.example/", None),
        (Some(has_proxy), "https://vpn.example/", vpn),
        (Some(has_proxy), "https://198.18.0.7/", None),
        (Some(has_proxy), "https://inside.example/", None),
        (Some(has_proxy), "https://10.0.0.5/proxied", None),
        (Some(has_proxy), "https://kites.example/proxied", Some(None)),
    ] {
        let recorder = Recorder::default();
        let guard = Guard {
            own_network,
            ..recorder.guarded(false)
        };
        let request = Request {
            method: "GET",
            url: url.parse().unwrap(),
            headers: Vec::new(),
            body: None,
            configured: false,
        };
        assert_eq!(
            guard.follow(request).await.is_ok(),
            pinned.is_some(),
            "{url}"
        );
        let sent = recorder.0.lock().unwrap().pop();
        assert_eq!(sent.map(|(_, pinned)| pinned), pinned, "{url}");
    }
}
