//! The `mcp-vet` command.

mod badges;
mod commands;
mod files;
mod inspector;
mod output;
mod setup;
mod watch;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

/// Checks an MCP server's public data before you install it. The server's code is never run.
#[derive(Parser)]
#[command(
    name = "mcp-vet",
    version,
    after_help = "Example: mcp-vet check https://github.com/owner/name"
)]
struct Arguments {
    /// The settings file
    #[arg(long, global = true, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run the eleven checks. Exits 0 if all is verified, 1 if any is not, 3 if incomplete, 2 on
    /// unusable input
    Check(commands::check::Arguments),
    /// Show what a target is understood as, without any network
    Resolve(commands::resolve::Arguments),
    /// List the tools that a package archive defines, without running it
    Tools(commands::tools::Arguments),
    /// Run the text and name checks on a tools file, a README or JSON Lines, without any network
    Scan(commands::scan::Arguments),
    /// Judge the facts of a saved report again, without any network
    Replay(commands::replay::Arguments),
    /// Check the servers of a list that are due, and keep their history and badges in a folder
    Watch(commands::watch::Arguments),
    /// Serve the page, its proxy and live badges
    Serve(commands::serve::Arguments),
    /// Ask each source one known question
    Doctor(commands::doctor::Arguments),
    /// Print a completion script
    Completions {
        /// The shell that it is for
        shell: clap_complete::Shell,
    },
    /// Read an archive from standard input, as a child of another command
    #[command(hide = true)]
    ReadArchive(inspector::Arguments),
}

/// How a command ended.
#[derive(Clone, Copy)]
enum Exit {
    Success = 0,
    NotVerified = 1,
    Unusable = 2,
    Incomplete = 3,
}

#[tokio::main]
async fn main() -> ExitCode {
    let exit = run(Arguments::parse()).await.unwrap_or_else(|error| {
        output::error(&format!("{error:#}"));
        Exit::Unusable
    });
    // A name look-up that is still blocking a thread after its deadline must not hold up the exit.
    std::process::exit(exit as i32)
}

async fn run(Arguments { config, command }: Arguments) -> anyhow::Result<Exit> {
    let settings = || setup::settings(config.as_deref());
    match command {
        Command::Check(arguments) => commands::check::run(arguments, settings()?).await,
        Command::Resolve(arguments) => commands::resolve::run(&arguments),
        Command::Tools(arguments) => commands::tools::run(&arguments).await,
        Command::Scan(arguments) => commands::scan::run(&arguments),
        Command::Replay(arguments) => commands::replay::run(&arguments),
        Command::Watch(arguments) => commands::watch::run(arguments, settings()?).await,
        Command::Serve(arguments) => commands::serve::run(arguments, settings()?).await,
        Command::Doctor(arguments) => commands::doctor::run(&arguments, settings()?).await,
        Command::ReadArchive(arguments) => inspector::run(arguments),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "mcp-vet", &mut script);
            output::print(&String::from_utf8_lossy(&script)).map(|()| Exit::Success)
        }
    }
}
