use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use axum::extract::{Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};
use mcp_vet_collect::{NativeTransport, Settings};
use mcp_vet_proxy::{Gate, Policy};
use tokio::runtime::{Handle, Runtime};
use tokio::task::JoinSet;
use tower_http::services::ServeDir;
use tower_http::set_header::SetResponseHeaderLayer;

use crate::{Exit, badges, watch};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The built site [default: `site` beside this program, or ./dist]
    #[arg(long, value_name = "DIR")]
    site: Option<PathBuf>,
    /// The address to listen on
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8080")]
    listen: String,
    /// A folder that `watch` wrote, for the page to browse
    #[arg(long, value_name = "DIR")]
    directory: Option<PathBuf>,
    #[command(flatten)]
    badges: badges::Options,
    #[command(flatten)]
    policy: Policy,
}

pub(crate) async fn run(arguments: Arguments, settings: Settings) -> Result<Exit> {
    // Huge pages cost it and its readers, which inherit this, half as much memory again.
    #[cfg(target_os = "linux")]
    let _ = rustix::thread::disable_transparent_huge_pages(true);
    // Checks and probes parse megabytes at a stretch. On threads of their own they delay no reply.
    let background = Runtime::new()?;
    let exit = serve(arguments, settings, background.handle()).await;
    background.shutdown_background();
    exit
}

async fn serve(arguments: Arguments, settings: Settings, background: &Handle) -> Result<Exit> {
    let Arguments {
        site,
        listen,
        directory,
        badges,
        policy,
    } = arguments;
    let mut settings = settings;
    settings.is_personal = false;
    let mut for_page = settings.clone();
    (for_page.proxy, for_page.cache_dir) = (Some(".".to_owned()), None);
    let gate = Gate::new(policy);
    let mut app = badges::router(settings.clone(), gate.clone(), background.clone(), &badges)?;
    if let Some(folder) = directory {
        ensure!(
            folder.is_dir(),
            "{} is no folder; `mcp-vet watch` writes one",
            folder.display()
        );
        for_page.directory = Some("directory".to_owned());
        let files = Router::new()
            .fallback_service(ServeDir::new(folder))
            .layer(middleware::from_fn(only_watch_files));
        app = app.nest_service("/directory", files);
    }
    let proxy = mcp_vet_proxy::router(NativeTransport::new(settings.allow_local), settings, gate)
        .route_layer(middleware::from_fn_with_state(background.clone(), run_on));
    app = app
        .route("/config.json", get(async move || Json(for_page)))
        .merge(proxy);
    match find_site(site)? {
        Some(site) => app = app.fallback_service(ServeDir::new(site).precompressed_br()),
        None => eprintln!(
            "No site was found, so the page is not served. Build it with `make dist`, and name it \
             with --site."
        ),
    }
    let app = app.layer(middleware::from_fn(share_widget));
    let app = app.layer(middleware::from_fn(cache_control)).layer(
        SetResponseHeaderLayer::if_not_present(
            header::X_CONTENT_TYPE_OPTIONS,
            HeaderValue::from_static("nosniff"),
        ),
    );
    mcp_vet_proxy::serve(app, &listen)
        .await
        .with_context(|| format!("cannot listen on {listen}"))?;
    Ok(Exit::Success)
}

/// A page on another origin needs this header to load the widget as a module.
async fn share_widget(request: Request, next: Next) -> Response {
    let is_widget = request.uri().path() == "/widget.js";
    let shared = is_widget.then_some([(header::ACCESS_CONTROL_ALLOW_ORIGIN, "*")]);
    (shared, next.run(request).await).into_response()
}

async fn run_on(State(runtime): State<Handle>, request: Request, next: Next) -> Response {
    // A set ends its task when the client hangs up.
    let mut task = JoinSet::new();
    task.spawn_on(next.run(request), &runtime);
    match task.join_next().await {
        Some(Ok(response)) => response,
        _ => StatusCode::INTERNAL_SERVER_ERROR.into_response(),
    }
}

/// The folder may be a Git checkout, or hold anything else. None of that is served, and nothing
/// renders as a page.
async fn only_watch_files(request: Request, next: Next) -> Response {
    if !watch::is_published(request.uri().path().trim_start_matches('/')) {
        return StatusCode::NOT_FOUND.into_response();
    }
    (
        [(header::CONTENT_SECURITY_POLICY, badges::INERT)],
        next.run(request).await,
    )
        .into_response()
}

/// The name of an `app-…` folder is a digest of its files, so they never change.
async fn cache_control(request: Request, next: Next) -> Response {
    let is_named_by_content = request
        .uri()
        .path()
        .strip_prefix("/app-")
        .is_some_and(|rest| rest.contains('/'));
    let mut response = next.run(request).await;
    let is_found = response.status().is_success() || response.status() == StatusCode::NOT_MODIFIED;
    let rule = if is_named_by_content && is_found {
        "public, max-age=31536000, immutable"
    } else {
        "no-cache"
    };
    response
        .headers_mut()
        .entry(header::CACHE_CONTROL)
        .or_insert(HeaderValue::from_static(rule));
    response
}

fn find_site(named: Option<PathBuf>) -> Result<Option<PathBuf>> {
    let is_site = |folder: &PathBuf| folder.join("index.html").is_file();
    match named {
        Some(folder) if !is_site(&folder) => {
            bail!(
                "{} has no index.html; `make dist` builds the site",
                folder.display()
            )
        }
        Some(folder) => Ok(Some(folder)),
        None => {
            let beside = std::env::current_exe()
                .ok()
                .and_then(|program| Some(program.parent()?.join("site")));
            // Another project's `dist` must not be published by accident.
            let is_ours = |folder: &PathBuf| is_site(folder) && folder.join("widget.js").is_file();
            Ok(beside
                .into_iter()
                .chain([Path::new("dist").to_owned()])
                .find(is_ours))
        }
    }
}
