//! From the settings file and the environment to a collector.

use std::path::Path;

use anyhow::{Context, Result};
use mcp_vet_collect::internal::Collector;
use mcp_vet_collect::{NativeTransport, Settings, Sources};

use crate::files;
use crate::inspector::Readers;

pub(crate) fn settings(file: Option<&Path>) -> Result<Settings> {
    let settings = match file {
        Some(file) => {
            Settings::parse(&files::read_text(file)?).with_context(|| file.display().to_string())?
        }
        None => Settings::default(),
    };
    Ok(settings.with_environment(|name| std::env::var(name).ok())?)
}

pub(crate) fn sources(mut settings: Settings) -> Sources {
    // The proxy makes up for what a browser cannot do.
    settings.proxy = None;
    let token = ["GITHUB_TOKEN", "GH_TOKEN"]
        .iter()
        .find_map(|name| std::env::var(name).ok().filter(|token| !token.is_empty()));
    Sources::new(NativeTransport::new(settings.allow_local), settings).with_github_token(token)
}

pub(crate) fn collector(settings: Settings) -> Collector {
    let inspector = Readers::new(settings.cache_dir.as_deref());
    Collector::new(sources(settings), inspector)
}
