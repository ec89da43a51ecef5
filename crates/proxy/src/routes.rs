use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::{HeaderName, HeaderValue, Method, StatusCode, Uri, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use mcp_vet_collect::proxy_protocol::{ANSWERED, FAILED, OUTCOME_HEADER, PASSED_HEADERS, ProbeRequest, relayed_source};
use mcp_vet_collect::transport::Url;
use mcp_vet_collect::{Settings, Sources, Transport};

use crate::{Client, Gate};

const REQUEST_BYTES: usize = 512 << 10;
const PROBE_SECONDS: u64 = 24;

struct Proxy {
    sources: Sources,
    gate: Arc<Gate>,
}

/// The routes `/probe`, `/relay/…` and `/health`. They have no GitHub token, and pass no header of a client's on.
pub fn router(transport: impl Transport + 'static, mut settings: Settings, gate: Arc<Gate>) -> Router {
    settings.proxy = None;
    let proxy = Arc::new(Proxy { sources: Sources::new(transport, settings), gate });
    Router::new()
        .route("/probe", post(probe))
        .route("/relay/{*rest}", get(relay).post(relay))
        .layer(DefaultBodyLimit::max(REQUEST_BYTES))
        .route_layer(middleware::from_fn_with_state(proxy.clone(), for_pages))
        .route("/health", get(async || "ok\n"))
        .with_state(proxy)
}

/// Lets the allowed origins read the reply, and keeps any reply from rendering as a page.
async fn for_pages(State(proxy): State<Arc<Proxy>>, client: Client, request: Request, next: Next) -> Response {
    if !proxy.gate.allows_origin(&client) {
        return (StatusCode::FORBIDDEN, "This origin is not allowed; see --allow-origin and --trusted-proxies.\n")
            .into_response();
    }
    let origin = request.headers().get(header::ORIGIN).cloned();
    let mut response = next.run(request).await;
    let headers = response.headers_mut();
    headers.extend(origin.map(|origin| (header::ACCESS_CONTROL_ALLOW_ORIGIN, origin)));
    for (name, value) in [
        (header::ACCESS_CONTROL_EXPOSE_HEADERS, "*"),
        (header::VARY, "Origin"),
        (header::CACHE_CONTROL, "no-store"),
        (header::CONTENT_TYPE, "application/octet-stream"),
        (header::CONTENT_DISPOSITION, "attachment"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CONTENT_SECURITY_POLICY, "default-src 'none'; sandbox"),
    ] {
        headers.insert(name, HeaderValue::from_static(value));
    }
    response
}

async fn probe(State(proxy): State<Arc<Proxy>>, client: Client, body: String) -> Result<Response, StatusCode> {
    let asked: ProbeRequest = serde_json::from_str(&body).map_err(|_| StatusCode::BAD_REQUEST)?;
    let url = Url::parse(&asked.url).map_err(|_| StatusCode::BAD_REQUEST)?;
    let _permit = proxy.gate.admit(&client, Some(url.host_str().unwrap_or_default().trim_end_matches('.')))?;
    let budget = Duration::from_secs(asked.seconds.unwrap_or(PROBE_SECONDS).min(PROBE_SECONDS));
    let probe = proxy.sources.probe(url.as_str(), budget).await;
    let body = serde_json::to_vec(&probe).map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)?;
    Ok(([(OUTCOME_HEADER, ANSWERED)], body).into_response())
}

async fn relay(
    State(proxy): State<Arc<Proxy>>,
    client: Client,
    method: Method,
    uri: Uri,
    body: String,
) -> Result<Response, StatusCode> {
    let route = uri.path_and_query().and_then(|route| route.as_str().strip_prefix("/relay/")?.split_once('/'));
    let (key, path) = route.ok_or(StatusCode::NOT_FOUND)?;
    let source = relayed_source(key, method.as_str(), path).ok_or(StatusCode::FORBIDDEN)?;
    let _permit = proxy.gate.admit(&client, None)?;
    let reply = match proxy.sources.relay(source, path, (method == Method::POST).then_some(body)).await {
        Ok(reply) => reply,
        Err(cause) => {
            let cause = serde_json::to_vec(&cause).map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)?;
            return Ok((StatusCode::BAD_GATEWAY, [(OUTCOME_HEADER, FAILED)], cause).into_response());
        }
    };
    let status = StatusCode::from_u16(reply.status).ok().filter(|status| !status.is_informational());
    let mut response =
        (status.ok_or(StatusCode::BAD_GATEWAY)?, [(OUTCOME_HEADER, ANSWERED)], reply.body).into_response();
    let passed = |name| Some((HeaderName::from_static(name), reply.headers.get(name)?.parse::<HeaderValue>().ok()?));
    response.headers_mut().extend(PASSED_HEADERS.into_iter().filter_map(passed));
    Ok(response)
}
