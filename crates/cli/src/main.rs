//! The `mcp-vet` command.

mod agent;
mod approvals;
mod badges;
mod checker;
mod commands;
mod files;
mod inspector;
mod lock_file;
mod output;
mod reader_process;
mod reading_cache;
mod setup;
mod targets;
mod unfinished_reads;
mod watch;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use mcp_vet_engine::approvals::Ruling;

/// Parsing and scanning make many small allocations on several threads, at which this one is faster.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Checks an MCP server's public data before you install it. The server's code is never run.
#[derive(Parser)]
#[command(
    name = "mcp-vet",
    version,
    after_help = "Example: mcp-vet check --installed

Exit codes: 0 all is well, 1 a server is not, 2 unusable input, 3 a source failed."
)]
struct Arguments {
    /// The settings file. By default, the one that MCP_VET_CONFIG names
    #[arg(long, global = true, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run the eleven checks
    Check(commands::check::Arguments),
    /// Record servers as they are now in the lock file
    Approve(commands::approve::Arguments),
    /// Fail unless every server is as the lock file approves it
    Gate(commands::gate::Arguments),
    /// Print the approved entries as an allow list for the clients' managed settings
    Export(approvals::Arguments),
    /// Show what changed between two versions or saved reports
    Diff(commands::diff::Arguments),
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
    /// Write one server's badge, and print the line for its README
    Badge(commands::badge::Arguments),
    /// Stop an agent from adding a bad server, as its PreToolUse hook
    Hook,
    /// Let an agent check servers, as an MCP server over standard input and output
    Mcp,
    /// Serve the page, its proxy and live badges
    Serve(commands::serve::Arguments),
    /// Ask each source one known question, over each route that a check takes
    Doctor(commands::doctor::Arguments),
    /// Print a completion script
    Completions {
        /// The shell that it is for
        shell: clap_complete::Shell,
    },
    /// Read archives from standard input, as a child of another command
    #[command(hide = true)]
    ReadArchive,
}

/// How a command ended.
#[derive(Clone, Copy)]
enum Exit {
    Success = 0,
    NotVerified = 1,
    Unusable = 2,
    Incomplete = 3,
}

impl From<Ruling> for Exit {
    fn from(ruling: Ruling) -> Self {
        match ruling {
            Ruling::NotApproved => Self::NotVerified,
            Ruling::Unknown => Self::Incomplete,
            Ruling::Approved => Self::Success,
        }
    }
}

#[tokio::main]
async fn main() -> ExitCode {
    let exit = run(Arguments::parse()).await.unwrap_or_else(|error| {
        output::failure(&error);
        Exit::Unusable
    });
    // A name look-up that is still blocking a thread after its deadline must not hold up the exit.
    std::process::exit(exit as i32)
}

async fn run(Arguments { config, command }: Arguments) -> anyhow::Result<Exit> {
    let named = std::env::var_os("MCP_VET_CONFIG").filter(|path| !path.is_empty());
    let config = config.or(named.map(PathBuf::from));
    let settings = || setup::settings(config.as_deref());
    match &command {
        Command::Check(arguments) => arguments.output.set_language(),
        Command::Approve(arguments) => arguments.output.set_language(),
        Command::Gate(arguments) => arguments.output.set_language(),
        Command::Diff(arguments) => arguments.output.set_language(),
        Command::Replay(arguments) => arguments.output.set_language(),
        _ => {}
    }
    match command {
        Command::Approve(arguments) => commands::approve::run(&arguments, settings()?).await,
        Command::Gate(arguments) => commands::gate::run(&arguments, settings()?).await,
        Command::Export(arguments) => commands::export::run(&arguments, settings()?).await,
        Command::Diff(arguments) => commands::diff::run(&arguments, settings()?).await,
        Command::Check(arguments) => commands::check::run(arguments, settings()?).await,
        Command::Resolve(arguments) => commands::resolve::run(&arguments),
        Command::Tools(arguments) => commands::tools::run(&arguments).await,
        Command::Scan(arguments) => commands::scan::run(&arguments),
        Command::Replay(arguments) => settings().and_then(|_| commands::replay::run(&arguments)),
        Command::Watch(arguments) => commands::watch::run(arguments, settings()?).await,
        Command::Badge(arguments) => commands::badge::run(&arguments, settings()?).await,
        Command::Serve(arguments) => commands::serve::run(arguments, settings()?).await,
        Command::Doctor(arguments) => commands::doctor::run(&arguments, settings()?).await,
        Command::Hook => Ok(agent::hook::run(settings).await),
        Command::Mcp => agent::server::run(settings()?).await,
        Command::ReadArchive => reader_process::run(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "mcp-vet", &mut script);
            output::print_as_it_is(&String::from_utf8_lossy(&script)).map(|()| Exit::Success)
        }
    }
}
