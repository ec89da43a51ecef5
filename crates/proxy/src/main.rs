//! The proxy on its own, for a site on a static host.

use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use mcp_vet_collect::{NativeTransport, Settings, decode};
use mcp_vet_proxy::{Gate, Policy, router, serve};

/// Does for the mcp-vet page what a browser cannot: the MCP handshake, and sources that lack CORS
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// The settings file
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// The address to listen on
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8081")]
    listen: String,
    #[command(flatten)]
    policy: Policy,
}

#[tokio::main]
async fn main() -> ExitCode {
    match run(Arguments::parse()).await {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}

async fn run(
    Arguments {
        config,
        listen,
        policy,
    }: Arguments,
) -> Result<(), Box<dyn Error>> {
    let read = |path: PathBuf| {
        std::fs::read(&path).map_err(|error| format!("cannot read {}: {error}", path.display()))
    };
    let text = decode(&config.map(read).transpose()?.unwrap_or_default())?;
    let settings = Settings::parse(&text)?.with_environment(|name| std::env::var(name).ok())?;
    let app = router(
        NativeTransport::new(settings.allow_local),
        settings,
        Gate::new(policy),
    );
    Ok(serve(app, &listen)
        .await
        .map_err(|error| format!("cannot listen on {listen}: {error}"))?)
}
