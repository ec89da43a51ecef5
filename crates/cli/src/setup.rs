//! From the settings file and the environment to a collector.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use mcp_vet_collect::Collector;
use mcp_vet_collect::{NativeTransport, Settings, Sources};

use crate::inspector::Readers;
use crate::targets::{Job, Targets};
use crate::unfinished_reads::UnfinishedFolder;
use crate::{files, output};

fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.trim().is_empty())
}

pub(crate) fn settings(file: Option<&Path>) -> Result<Settings> {
    let mut settings = Settings::default();
    if let Some(file) = file {
        settings = Settings::parse(&files::read_text(file)?)
            .with_context(|| file.display().to_string())?;
        for unknown in settings.unknown_keys() {
            output::note(&format!("{}: {}", file.display(), output::word(&unknown)));
        }
    }
    settings.cache_dir = settings.cache_dir.map(with_home_folder);
    // Whoever builds the program knows where its issues go.
    let own_tracker = option_env!("MCP_VET_REPORT_URL").map(str::to_owned);
    settings.report_url = settings.report_url.or(own_tracker);
    output::send_mistakes_to(settings.report_url.clone());
    settings.is_personal = true;
    Ok(settings.with_environment(variable)?)
}

/// No shell has seen a path in a settings file.
fn with_home_folder(path: String) -> String {
    match (Path::new(&path).strip_prefix("~"), env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest).display().to_string(),
        _ => path,
    }
}

pub(crate) fn usual_cache_dir() -> Option<String> {
    let caches = variable("XDG_CACHE_HOME")
        .or_else(|| variable("LOCALAPPDATA"))
        .map(PathBuf::from);
    let caches = caches.or_else(|| Some(env::home_dir()?.join(".cache")))?;
    Some(caches.join("mcp-vet").display().to_string())
}

pub(crate) fn sources(mut settings: Settings) -> Sources {
    // The proxy makes up for what a browser cannot do.
    settings.proxy = None;
    let mut transport = NativeTransport::new(settings.allow_local);
    if settings.needs_internet() {
        transport = transport.needing_internet();
    }
    if settings.is_personal {
        transport = transport.on_own_network();
    }
    Sources::new(transport, settings)
        .with_github_token(variable("GITHUB_TOKEN").or_else(|| variable("GH_TOKEN")))
        .with_gitlab_token(variable("GITLAB_TOKEN"))
}

pub(crate) fn collector(settings: Settings) -> Collector {
    collector_of(settings.cache_dir.clone(), sources(settings))
}

fn collector_of(cache_dir: Option<String>, sources: Sources) -> Collector {
    let collector = Collector::new(sources, Readers::new(cache_dir.as_deref()));
    match cache_dir.or_else(usual_cache_dir) {
        Some(folder) => collector.resuming_from(UnfinishedFolder::new(&folder)),
        None => collector,
    }
}

/// Plans the checks, and gives a collector that has the endpoint's token if the user named one.
pub(crate) async fn collector_and_jobs(
    settings: Settings,
    targets: &Targets,
) -> Result<(Collector, Vec<Job>)> {
    let planner = collector(settings.clone());
    let jobs = targets.jobs(&planner).await?;
    let Some(name) = &targets.token_env else {
        return Ok((planner, jobs));
    };
    // The name is not repeated, since it may be the token itself by mistake.
    let token = variable(name).context("the variable that --token-env names is not set")?;
    let mut endpoints: Vec<_> = jobs
        .iter()
        .flat_map(|job| &job.check.subject.endpoints)
        .collect();
    endpoints.dedup();
    let [endpoint] = endpoints[..] else {
        bail!(
            "--token-env needs exactly one endpoint among the targets, but there are {}",
            endpoints.len()
        );
    };
    let cache_dir = settings.cache_dir.clone();
    let sources = sources(settings).with_endpoint_token(endpoint.clone(), token.trim().to_owned());
    Ok((collector_of(cache_dir, sources), jobs))
}
