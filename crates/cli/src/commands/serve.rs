use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use axum::http::{HeaderValue, header};
use axum::routing::get;
use axum::{Json, Router};
use mcp_vet_collect::{NativeTransport, Settings};
use mcp_vet_proxy::{Gate, Policy};
use tower_http::services::ServeDir;
use tower_http::set_header::SetResponseHeaderLayer;

use crate::Exit;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The built site [default: `site` beside this program, or ./dist]
    #[arg(long, value_name = "DIR")]
    site: Option<PathBuf>,
    /// The address to listen on
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8080")]
    listen: String,
    #[command(flatten)]
    policy: Policy,
}

pub(crate) async fn run(Arguments { site, listen, policy }: Arguments, settings: Settings) -> Result<Exit> {
    let mut for_page = settings.clone();
    (for_page.proxy, for_page.cache_dir) = (Some(".".to_owned()), None);
    let gate = Gate::new(policy);
    let mut app = Router::new().route("/config.json", get(async move || Json(for_page))).merge(mcp_vet_proxy::router(
        NativeTransport::new(settings.allow_local),
        settings,
        gate,
    ));
    match find_site(site)? {
        Some(site) => app = app.fallback_service(ServeDir::new(site).precompressed_br()),
        None => eprintln!(
            "No site was found, so the page is not served. Build it with `make dist`, and name it with --site."
        ),
    }
    let app = app
        .layer(SetResponseHeaderLayer::if_not_present(header::CACHE_CONTROL, HeaderValue::from_static("no-cache")))
        .layer(SetResponseHeaderLayer::if_not_present(
            header::X_CONTENT_TYPE_OPTIONS,
            HeaderValue::from_static("nosniff"),
        ));
    mcp_vet_proxy::serve(app, &listen).await.with_context(|| format!("cannot listen on {listen}"))?;
    Ok(Exit::Success)
}

fn find_site(named: Option<PathBuf>) -> Result<Option<PathBuf>> {
    let is_site = |folder: &PathBuf| folder.join("index.html").is_file();
    match named {
        Some(folder) if !is_site(&folder) => {
            bail!("{} has no index.html; `make dist` builds the site", folder.display())
        }
        Some(folder) => Ok(Some(folder)),
        None => {
            let beside = std::env::current_exe().ok().and_then(|program| Some(program.parent()?.join("site")));
            // Another project's `dist` must not be published by accident.
            let is_ours = |folder: &PathBuf| is_site(folder) && folder.join("widget.js").is_file();
            Ok(beside.into_iter().chain([Path::new("dist").to_owned()]).find(is_ours))
        }
    }
}
