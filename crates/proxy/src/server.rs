//! Connections: for how long, what is logged, and how they end.

use std::io::{self, Write};
use std::net::SocketAddr;
use std::pin::pin;
use std::time::Duration;

use axum::extract::{ConnectInfo, MatchedPath, Request};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::Response;
use axum::serve::Listener;
use axum::{Extension, Router};
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use mcp_vet_collect::proxy_protocol::OUTCOME_HEADER;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpListener;
use tokio::sync::watch;
use tokio::time::{Instant, sleep, timeout};
use tower::{Layer, ServiceExt};

use crate::seats::{Idleness, Seats};

/// For a request's headers to arrive. It also ends a connection that is idle between requests.
const HEADER_TIME: Duration = Duration::from_secs(15);
/// After this a connection's next reply is its last.
const CONNECTION_AGE: Duration = Duration::from_secs(60);
/// What a connection's last request is given. This is also what ends a client that has stopped
/// reading.
const GRACE: Duration = Duration::from_secs(35);
const BUFFER_BYTES: usize = 64 << 10;

/// Serves until SIGTERM or Ctrl-C, then lets the requests in progress finish. A second signal ends
/// those too.
pub async fn serve(app: Router, address: &str) -> io::Result<()> {
    let mut listener = TcpListener::bind(address).await?;
    let mut signals = Signals::new()?;
    log(&format!("Listening on http://{}/", listener.local_addr()?));
    let app = app.layer(middleware::from_fn(finish_reply));
    let (stop, stopping) = watch::channel(());
    let mut seats = Seats::default();
    loop {
        tokio::select! {
            (socket, peer) = Listener::accept(&mut listener) => {
                let _ = socket.set_nodelay(true);
                let (app, stopping) = (app.clone(), stopping.clone());
                seats.admit(peer.ip(), |idle| connection(socket, peer, app, idle, stopping));
            }
            Some(()) = seats.next_vacancy() => {}
            () = signals.next() => break,
        }
    }
    drop((listener, stop));
    log("Stopping when the requests in progress have ended");
    tokio::select! {
        () = async { while seats.next_vacancy().await.is_some() {} } => {}
        () = signals.next() => {}
    }
    Ok(())
}

async fn connection(
    socket: impl AsyncRead + AsyncWrite + Unpin,
    peer: SocketAddr,
    app: Router,
    idleness: Idleness,
    mut stopping: watch::Receiver<()>,
) {
    let opened = Instant::now();
    // Announced, since a client's next request would race with a close that it does not expect.
    let close_when_old = move |mut response: Response| {
        if opened.elapsed() >= CONNECTION_AGE {
            response
                .headers_mut()
                .insert(header::CONNECTION, HeaderValue::from_static("close"));
        }
        response
    };
    let service = Extension(ConnectInfo(peer)).layer(app);
    let service = service_fn(move |request: Request<Incoming>| {
        let (reply, idleness) = (service.clone().oneshot(request), idleness.clone());
        async move { idleness.interrupted_by(reply).await.map(close_when_old) }
    });
    let mut builder = http1::Builder::new();
    builder
        .timer(TokioTimer::new())
        .header_read_timeout(HEADER_TIME)
        .max_buf_size(BUFFER_BYTES);
    let mut connection = pin!(builder.serve_connection(TokioIo::new(socket), service));
    tokio::select! {
        _ = connection.as_mut() => return,
        () = sleep(CONNECTION_AGE + HEADER_TIME + GRACE) => return,
        _ = stopping.changed() => {}
    }
    connection.as_mut().graceful_shutdown();
    let _ = timeout(GRACE, connection).await;
}

/// Logs the route's pattern and nothing that a client wrote: a path, a query or a header may hold a
/// secret.
async fn finish_reply(request: Request, next: Next) -> Response {
    let (start, route) = (
        Instant::now(),
        request.extensions().get::<MatchedPath>().cloned(),
    );
    let mut response = next.run(request).await;
    let (status, is_own) = (
        response.status(),
        !response.headers().contains_key(OUTCOME_HEADER),
    );
    let seconds = match status {
        StatusCode::TOO_MANY_REQUESTS if is_own => Some("60"),
        StatusCode::SERVICE_UNAVAILABLE if is_own => Some("5"),
        _ => None,
    };
    if let Some(seconds) = seconds {
        response
            .headers_mut()
            .entry(header::RETRY_AFTER)
            .or_insert(HeaderValue::from_static(seconds));
    }
    if let Some(route) = route
        .as_ref()
        .map(MatchedPath::as_str)
        .filter(|route| *route != "/health")
    {
        let (now, milliseconds) = (jiff::Timestamp::now(), start.elapsed().as_millis());
        log(&format!(
            "{now:.0} {route} {} {milliseconds}ms",
            status.as_u16()
        ));
    }
    response
}

/// Unlike `eprintln!`, this survives a closed pipe.
fn log(line: &str) {
    let _ = writeln!(io::stderr().lock(), "{line}");
}

#[cfg(unix)]
struct Signals([tokio::signal::unix::Signal; 2]);

#[cfg(unix)]
impl Signals {
    fn new() -> io::Result<Self> {
        use tokio::signal::unix::{SignalKind, signal};
        Ok(Self([
            signal(SignalKind::terminate())?,
            signal(SignalKind::interrupt())?,
        ]))
    }

    async fn next(&mut self) {
        let [terminate, interrupt] = &mut self.0;
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    }
}

#[cfg(windows)]
struct Signals(tokio::signal::windows::CtrlC);

#[cfg(windows)]
impl Signals {
    fn new() -> io::Result<Self> {
        tokio::signal::windows::ctrl_c().map(Self)
    }

    async fn next(&mut self) {
        self.0.recv().await;
    }
}

#[cfg(test)]
mod tests {
    use std::net::{IpAddr, Ipv4Addr};

    use axum::routing::get;
    use tokio::io::{AsyncReadExt, AsyncWriteExt};

    use super::*;

    const PEER: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::LOCALHOST), 1);

    /// How long, on a paused clock, the server keeps a client that sends this and then neither
    /// writes nor reads.
    async fn kept_after(sent: &str) -> Duration {
        let app = Router::new()
            .route("/", get(async || ""))
            .route("/large", get(async || vec![0; 1 << 20]));
        let ((mut client, socket), (_stop, stopping)) =
            (tokio::io::duplex(1024), watch::channel(()));
        client.write_all(sent.as_bytes()).await.unwrap();
        let start = Instant::now();
        connection(socket, PEER, app, Idleness::new(), stopping).await;
        start.elapsed()
    }

    #[tokio::test(start_paused = true)]
    async fn a_silent_or_idle_client_is_dropped() {
        for sent in [
            "",
            "GET / HTTP/1.1\r\nHo",
            "GET / HTTP/1.1\r\nHost: a\r\n\r\n",
        ] {
            assert_eq!(
                kept_after(sent).await.as_secs(),
                HEADER_TIME.as_secs(),
                "{sent:?}"
            );
        }
    }

    #[tokio::test(start_paused = true)]
    async fn a_client_that_stops_reading_is_dropped() {
        let kept = kept_after("GET /large HTTP/1.1\r\nHost: a\r\n\r\n").await;
        assert_eq!(
            kept.as_secs(),
            (CONNECTION_AGE + HEADER_TIME + GRACE).as_secs()
        );
    }

    #[tokio::test(start_paused = true)]
    async fn a_busy_connection_is_told_before_it_is_closed() {
        let ((mut client, socket), (_stop, stopping)) =
            (tokio::io::duplex(1024), watch::channel(()));
        let app = Router::new().route("/", get(async || sleep(CONNECTION_AGE * 2 / 3).await));
        client
            .write_all("GET / HTTP/1.1\r\nHost: a\r\n\r\n".repeat(3).as_bytes())
            .await
            .unwrap();
        connection(socket, PEER, app, Idleness::new(), stopping).await;
        let mut replies = String::new();
        client.read_to_string(&mut replies).await.unwrap();
        let closes = replies
            .split("200 OK")
            .skip(1)
            .map(|reply| reply.contains("connection: close"));
        assert_eq!(closes.collect::<Vec<_>>(), [false, true]);
    }
}
