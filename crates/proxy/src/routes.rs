use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::extract::State;
use axum::http::{HeaderName, HeaderValue, Method, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Router, middleware};
use futures_util::{Stream, StreamExt, stream};
use mcp_vet_collect::proxy_protocol::{
    ANSWERED, FAILED, OUTCOME_HEADER, PASSED_HEADERS, ProbeRequest, relayed_source,
};
use mcp_vet_collect::transport::{TransportError, Url};
use mcp_vet_collect::{Settings, Sources, Transport};

use crate::meter::{Meter, Metered};
use crate::{Client, Gate, browser_headers};

const PROBE_REQUEST_BYTES: usize = 4 << 10;
/// A full batch of OSV queries fits.
const RELAY_REQUEST_BYTES: usize = 512 << 10;
const REQUEST_BODY_TIME: Duration = Duration::from_secs(10);
const PROBE_SECONDS: u64 = 24;
const CHUNK_BYTES: usize = 64 << 10;

struct Proxy {
    transport: Arc<dyn Transport>,
    settings: Settings,
    sources: Sources,
    probe_bytes: Arc<AtomicUsize>,
    gate: Arc<Gate>,
}

/// The routes `/probe`, `/relay/…` and `/health`. They have no GitHub token, and pass no header of
/// a client's on.
pub fn router(
    transport: impl Transport + 'static,
    mut settings: Settings,
    gate: Arc<Gate>,
) -> Router {
    settings.proxy = None;
    let transport: Arc<dyn Transport> = Arc::new(transport);
    let sources = Sources::new(
        Metered {
            transport: transport.clone(),
            meter: None,
        },
        settings.clone(),
    );
    Router::new()
        .route("/probe", post(probe))
        .route("/relay/{*rest}", get(relay).post(relay))
        .route_layer(middleware::from_fn_with_state(
            gate.clone(),
            browser_headers::guard,
        ))
        .route("/health", get(async || "ok\n"))
        .with_state(Arc::new(Proxy {
            transport,
            settings,
            sources,
            probe_bytes: Arc::default(),
            gate,
        }))
}

async fn text(body: Body, limit: usize) -> Result<String, StatusCode> {
    let read = tokio::time::timeout(REQUEST_BODY_TIME, axum::body::to_bytes(body, limit)).await;
    let bytes = read
        .map_err(|_| StatusCode::REQUEST_TIMEOUT)?
        .map_err(|_| StatusCode::PAYLOAD_TOO_LARGE)?;
    String::from_utf8(bytes.into()).map_err(|_| StatusCode::BAD_REQUEST)
}

/// A reply takes room until the client has read it, so the body keeps what was granted.
fn holding(
    granted: impl Send + 'static,
    chunks: impl Stream<Item = Result<Bytes, TransportError>> + Send + 'static,
) -> Body {
    Body::from_stream(chunks.map(move |chunk| {
        let _ = &granted;
        chunk.map_err(|_| io::Error::from(io::ErrorKind::UnexpectedEof))
    }))
}

async fn probe(
    State(proxy): State<Arc<Proxy>>,
    client: Client,
    body: Body,
) -> Result<Response, StatusCode> {
    let asked = text(body, PROBE_REQUEST_BYTES).await?;
    let asked: ProbeRequest = serde_json::from_str(&asked).map_err(|_| StatusCode::BAD_REQUEST)?;
    let url = Url::parse(&asked.url).map_err(|_| StatusCode::BAD_REQUEST)?;
    let permit = proxy.gate.admit(
        &client,
        Some(url.host_str().unwrap_or_default().trim_end_matches('.')),
    )?;
    let budget = Duration::from_secs(asked.seconds.unwrap_or(PROBE_SECONDS).min(PROBE_SECONDS));
    let meter = Meter::new(proxy.probe_bytes.clone());
    let transport = Metered {
        transport: proxy.transport.clone(),
        meter: Some(meter.clone()),
    };
    let probe = Sources::new(transport, proxy.settings.clone())
        .probe(url.as_str(), budget)
        .await;
    if meter.ran_out() {
        return Err(StatusCode::SERVICE_UNAVAILABLE);
    }
    let json =
        Bytes::from(serde_json::to_vec(&probe).map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)?);
    let starts = (0..json.len()).step_by(CHUNK_BYTES);
    let chunks =
        starts.map(move |start| Ok(json.slice(start..json.len().min(start + CHUNK_BYTES))));
    Ok((
        [(OUTCOME_HEADER, ANSWERED)],
        holding((permit, meter), stream::iter(chunks)),
    )
        .into_response())
}

async fn relay(
    State(proxy): State<Arc<Proxy>>,
    client: Client,
    method: Method,
    uri: Uri,
    body: Body,
) -> Result<Response, StatusCode> {
    let route = uri
        .path_and_query()
        .and_then(|route| route.as_str().strip_prefix("/relay/")?.split_once('/'));
    let (key, path) = route.ok_or(StatusCode::NOT_FOUND)?;
    let source = relayed_source(key, method.as_str(), path).ok_or(StatusCode::FORBIDDEN)?;
    let permit = proxy.gate.admit_to_source(&client, key)?;
    let body = if method == Method::POST {
        Some(text(body, RELAY_REQUEST_BYTES).await?)
    } else {
        None
    };
    let reply = match proxy.sources.relay(source, path, body).await {
        Ok(reply) => reply,
        Err(cause) => {
            let cause =
                serde_json::to_vec(&cause).map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)?;
            return Ok((StatusCode::BAD_GATEWAY, [(OUTCOME_HEADER, FAILED)], cause).into_response());
        }
    };
    let status = StatusCode::from_u16(reply.status)
        .ok()
        .filter(|status| !status.is_informational());
    let status = status.ok_or(StatusCode::BAD_GATEWAY)?;
    let mut response = (
        status,
        [(OUTCOME_HEADER, ANSWERED)],
        holding(permit, reply.body),
    )
        .into_response();
    let passed = |name| {
        Some((
            HeaderName::from_static(name),
            reply.headers.get(name)?.parse::<HeaderValue>().ok()?,
        ))
    };
    response
        .headers_mut()
        .extend(PASSED_HEADERS.into_iter().filter_map(passed));
    Ok(response)
}
