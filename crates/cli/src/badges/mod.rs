//! Live badges: `/badge.svg?target=…`, and `/badge.json?target=…` for shields.io.

mod cache;
mod record;
mod refresher;
mod store;

use std::num::NonZeroUsize;
use std::sync::Arc;

use anyhow::Result;
use axum::Router;
use axum::extract::{FromRequestParts, Query, State};
use axum::http::request::Parts;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use cache::Cache;
use jiff::Timestamp;
use mcp_vet_collect::Settings;
use mcp_vet_engine::render::Badge;
use mcp_vet_engine::{Message, Subject};
use mcp_vet_proxy::{Client, Gate};
pub(crate) use record::Record;
use refresher::Judgement;
use serde::Deserialize;
use sha2::{Digest, Sha256};
use store::Store;
use tokio::runtime::Handle;

use crate::setup;

/// A content security policy under which a reply can load nothing and run nothing.
pub(crate) const INERT: &str = "default-src 'none'; sandbox";
/// The badge as an endpoint of shields.io.
pub(crate) const SHIELDS_FILE: &str = "shields.json";
const TARGET_BYTES: usize = 2000;

#[derive(clap::Args)]
#[group(id = "badges")]
#[command(next_help_heading = "Live badges")]
pub(crate) struct Options {
    /// How many servers' badges are kept
    #[arg(long, value_name = "COUNT", default_value = "10000")]
    badge_cache: NonZeroUsize,
    /// How long a badge is served before its server is looked at again
    #[arg(long, value_name = "SECONDS", default_value_t = 3600)]
    badge_refresh: u32,
}

struct Badges {
    cache: Arc<Cache>,
    gate: Arc<Gate>,
}

#[derive(Clone, Copy)]
enum Form {
    Svg,
    Shields,
}

/// Looks and checks run on `background`.
pub(crate) fn router(
    settings: Settings,
    gate: Arc<Gate>,
    background: Handle,
    options: &Options,
) -> Result<Router> {
    let store = settings.cache_dir.as_deref().map(Store::open).transpose()?;
    let cache = Cache::new(setup::collector(settings), store, background, options);
    let route = |form| {
        get(
            async move |State(badges): State<Arc<Badges>>,
                        Asked(subject),
                        client: Client,
                        headers: HeaderMap| {
                let (status, badge) = badges.find(subject, &client).await;
                reply(status, &badge, form, &headers)
            },
        )
    };
    Ok(Router::new()
        .route("/badge.svg", route(Form::Svg))
        .route("/badge.json", route(Form::Shields))
        .with_state(Arc::new(Badges { cache, gate })))
}

/// The one server that a request names, if it does.
struct Asked(Option<Subject>);

impl<S: Sync> FromRequestParts<S> for Asked {
    type Rejection = std::convert::Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Self::Rejection> {
        #[derive(Deserialize)]
        struct Fields {
            target: String,
        }
        let fields = Query::<Fields>::try_from_uri(&parts.uri).ok();
        let asked = fields.filter(|fields| fields.target.len() <= TARGET_BYTES);
        // Everyone shares a server's badge, so it rests on nothing but the server's id. A crafted
        // subject could have another's id, and other parts.
        let id = asked.and_then(|fields| Some(one_server(&fields.target).ok()?.id()));
        Ok(Self(id.and_then(|id| one_server(id.target()).ok())))
    }
}

/// Without what only its user's own configuration says of it.
pub(crate) fn one_server(target: &str) -> Result<Subject, Message> {
    Ok(Subject {
        name: None,
        setup: None,
        unsupported: Vec::new(),
        ..mcp_vet_collect::one_server(target)?
    })
}

impl Badges {
    async fn find(&self, subject: Option<Subject>, client: &Client) -> (StatusCode, Badge) {
        let Some(subject) = subject else {
            return (
                StatusCode::BAD_REQUEST,
                Badge::notice("target not understood"),
            );
        };
        match self
            .cache
            .get(&subject, || {
                self.gate.admit(client, Some(&subject.target()))
            })
            .await
        {
            Ok(Judgement::Judged(record)) => {
                (StatusCode::OK, Badge::new(&record.shown, Timestamp::now()))
            }
            Ok(Judgement::Unconfirmed(record)) => (StatusCode::OK, Badge::checking(&record.shown)),
            Ok(Judgement::NoVerdict(reason)) => (StatusCode::OK, Badge::notice(reason)),
            Err(status) => (status, Badge::notice("busy, try again")),
        }
    }
}

fn reply(status: StatusCode, badge: &Badge, form: Form, asked: &HeaderMap) -> Response {
    let (body, media_type) = match form {
        Form::Svg => (badge.svg(), "image/svg+xml; charset=utf-8"),
        Form::Shields => (badge.shields_json(), "application/json"),
    };
    let always = [
        (header::CONTENT_TYPE, media_type),
        (header::CONTENT_SECURITY_POLICY, INERT),
        (header::ACCESS_CONTROL_ALLOW_ORIGIN, "*"),
        // GitHub's image proxy keeps an image fresh only under `no-cache`. The ETag makes asking
        // again cheap.
        (
            header::CACHE_CONTROL,
            if status.is_success() {
                "no-cache"
            } else {
                "no-store"
            },
        ),
    ];
    if !status.is_success() {
        let retry = (status != StatusCode::BAD_REQUEST).then_some([(header::RETRY_AFTER, "60")]);
        return (status, always, retry, body).into_response();
    }
    let tag = format!("\"{:.24x}\"", Sha256::digest(&body));
    let is_known = asked
        .get_all(header::IF_NONE_MATCH)
        .iter()
        .any(|known| names_tag(known, &tag));
    let headers = (always, [(header::ETAG, tag)]);
    if is_known {
        (StatusCode::NOT_MODIFIED, headers).into_response()
    } else {
        (headers, body).into_response()
    }
}

/// The weak comparison of RFC 9110, section 13.1.2.
fn names_tag(list: &HeaderValue, tag: &str) -> bool {
    let mut known = list.to_str().unwrap_or_default().split(',').map(str::trim);
    known.any(|known| known == "*" || known.trim_start_matches("W/") == tag)
}
