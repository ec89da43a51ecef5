//! The programs that start MCP servers, and those that wrap them. Each is a row of [`LAUNCHERS`].

use mcp_vet_engine::Ecosystem;

use super::arguments::OptionsEnd::{self, AtDoubleDash, AtFirstOperand};
use super::arguments::{Arguments, Flags};
use super::flags;
use super::shell::{self, Dialect};

pub(super) struct Launcher {
    /// A program or a package, with its subcommands. Alternatives are separated by commas.
    commands: &'static str,
    flags: Flags,
    pub(super) starts: Starts,
}

#[derive(Clone, Copy)]
pub(super) enum Starts {
    /// Packages, which it fetches.
    Packages(&'static Installer, Wanted),
    /// The command that its operands form, after this many of its own.
    Command(usize),
    /// The command after `--`.
    CommandAfterDashes,
    /// A script in this dialect.
    Script(Dialect),
    /// The file that is its first operand, which may be another launcher's code.
    File,
    /// The endpoint or command that it connects a client to.
    Bridge,
    /// The image that is its first operand.
    Image,
    /// Nothing, but it fetches this repository to run.
    Clone,
    /// Nothing, but it moves a clone to another revision.
    Checkout,
    /// The project in the present folder.
    Project,
    /// Another server, which cannot be told from the line.
    OtherServer,
    /// Nothing, but it sets variables.
    Variables,
    /// Nothing, but it changes the present folder.
    Folder,
    /// A shell's file, which is harmless if it only sets the shell up.
    Source,
    /// The script that another command prints.
    Eval,
    /// Nothing, but it writes the files that are its operands.
    Files,
    /// Something that is not followed.
    Unknown,
    /// Nothing, and it cannot change what a later command runs.
    Nothing,
}

/// Which words name the packages.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Wanted {
    /// The package flags, or else the first operand.
    OneToRun(OptionsEnd),
    /// Only a flag: the first operand is a command, which is local unless a package brings it.
    ByFlagOnly,
    EveryOperand,
}

/// What the launchers of one kind of package have in common.
pub(super) struct Installer {
    pub(super) ecosystem: Ecosystem,
    pub(super) flags: Flags,
    /// The variables that it reads, in lower case. What `*` stands for is the name of a flag.
    pub(super) variables: &'static str,
}

const NPM: Installer = Installer {
    ecosystem: Ecosystem::Npm,
    flags: flags::NPM,
    variables: "npm_config_* pnpm_config_* bun_config_* yarn_* corepack_*",
};
const PYPI: Installer = Installer {
    ecosystem: Ecosystem::Pypi,
    flags: flags::PYTHON_INSTALLER,
    variables: "uv_* pip_* pipx_*",
};
const GO: Installer = Installer {
    ecosystem: Ecosystem::Golang,
    flags: flags::GO,
    variables: "goproxy goflags goenv gowork goroot gomodcache",
};
const CARGO: Installer = Installer {
    ecosystem: Ecosystem::Cargo,
    flags: flags::CARGO,
    variables: "cargo_registry_* cargo_registries_* cargo_source_* cargo_build_* rustc \
        rustc_wrapper rustflags",
};
const DOTNET: Installer = Installer {
    ecosystem: Ecosystem::Nuget,
    flags: flags::DOTNET,
    variables: "",
};

const fn row(commands: &'static str, flags: Flags, starts: Starts) -> Launcher {
    Launcher {
        commands,
        flags,
        starts,
    }
}

const fn fetches(
    commands: &'static str,
    installer: &'static Installer,
    wanted: Wanted,
) -> Launcher {
    row(
        commands,
        installer.flags,
        Starts::Packages(installer, wanted),
    )
}

/// The first row that fits is taken. A program that is in none gives `unchecked_code`.
const LAUNCHERS: &[Launcher] = &[
    fetches(
        "npx, npx-cli.js, bunx, pnpx, pnpm dlx, yarn dlx, bun x, deno x, npm-global-exec",
        &NPM,
        Wanted::OneToRun(AtFirstOperand),
    ),
    fetches(
        "npm exec, npm x, npm-cli.js exec",
        &NPM,
        Wanted::OneToRun(AtDoubleDash),
    ),
    fetches(
        "npm install, npm i, npm add, pnpm install, pnpm i, pnpm add, yarn add, yarn global add, \
         bun install, bun i, bun add",
        &NPM,
        Wanted::EveryOperand,
    ),
    fetches(
        "uvx, uv tool run, uv tool uvx, pipx run",
        &PYPI,
        Wanted::OneToRun(AtFirstOperand),
    ),
    fetches("uv run", &PYPI, Wanted::ByFlagOnly),
    fetches(
        "pip install, pip3 install, pipx install, uv pip install, uv tool install, uv add",
        &PYPI,
        Wanted::EveryOperand,
    ),
    fetches("go run", &GO, Wanted::OneToRun(AtFirstOperand)),
    fetches("go install", &GO, Wanted::EveryOperand),
    fetches(
        "cargo install, cargo binstall",
        &CARGO,
        Wanted::EveryOperand,
    ),
    fetches(
        "dnx, dotnet dnx, dotnet tool exec, dotnet tool install, dotnet tool update",
        &DOTNET,
        Wanted::OneToRun(AtDoubleDash),
    ),
    row(
        "docker run, docker container run, docker pull, podman run, podman pull, nerdctl run, \
         finch run, container run",
        flags::DOCKER,
        Starts::Image,
    ),
    row("git clone, gh repo clone", flags::CLONE, Starts::Clone),
    row("git checkout, git switch", flags::NONE, Starts::Checkout),
    row(
        "sh, bash, zsh, dash, ash, fish",
        flags::SHELL,
        Starts::Script(Dialect::Posix),
    ),
    row("cmd", flags::NONE, Starts::Script(Dialect::Cmd)),
    row(
        "powershell, pwsh",
        flags::POWERSHELL,
        Starts::Script(Dialect::PowerShell),
    ),
    row("env", flags::ENV, Starts::Command(0)),
    row("sudo", flags::SUDO, Starts::Command(0)),
    row("wsl", flags::WSL, Starts::Command(0)),
    row("caffeinate", flags::CAFFEINATE, Starts::Command(0)),
    row(
        "exec, call, command, nohup, time, nice, ionice, setsid, stdbuf, arch",
        flags::PROCESS,
        Starts::Command(0),
    ),
    row("timeout, gtimeout", flags::PROCESS, Starts::Command(1)),
    row(
        "cross-env, env-cmd, envmcp, corepack, volta run, conda run, asdf exec",
        flags::ENVIRONMENT,
        Starts::Command(0),
    ),
    row("nvm exec", flags::ENVIRONMENT, Starts::Command(1)),
    row(
        "dotenv, dotenv-cli, dotenvx run, @dotenvx/dotenvx run, op run, doppler run, \
         infisical run, @infisical/cli run, mise exec, mise x, fnm exec, aws-vault exec",
        flags::SECRETS,
        Starts::CommandAfterDashes,
    ),
    row(
        "mcp-remote, mcp-remote-client, mcp-proxy, supergateway, fastmcp-remote",
        flags::BRIDGE,
        Starts::Bridge,
    ),
    row("@smithery/cli", flags::ANY, Starts::OtherServer),
    row(
        "python, python3, python3.10, python3.11, python3.12, python3.13, python3.14, py",
        flags::PYTHON,
        Starts::File,
    ),
    row(
        "node, tsx, ts-node, vite-node, deno run, deno, bun run, bun, fastmcp run, mcp run",
        flags::NODE,
        Starts::File,
    ),
    row(
        "nvm use, nvm install, fnm use, fnm env, mise activate, conda activate, op read, \
         gh auth token, security find-generic-password, docker rm, docker stop, docker kill, \
         echo, printf, cat, grep, head, tr, cut, pwd, dirname, basename, which, id, whoami, date, \
         sleep, wait, exit, true, false, :, test, [, mkdir, chmod, umask, ulimit, unset, chcp",
        flags::ANY,
        Starts::Nothing,
    ),
    row("export, set, declare", flags::ANY, Starts::Variables),
    row("cd, pushd, set-location", flags::ANY, Starts::Folder),
    row("source, .", flags::NONE, Starts::Source),
    row("eval", flags::NONE, Starts::Eval),
    row("tee, cp, mv, touch", flags::ANY, Starts::Files),
    row(
        "npm config, npm set, pnpm config, yarn config, pip config, pip3 config, go env",
        flags::ANY,
        Starts::Unknown,
    ),
    row(
        "npm, pnpm, yarn, uv, pip, pip3, poetry, go, cargo, dotnet, make, mvn, gradle, java, ruby, \
         perl, php, docker build, docker compose",
        flags::ANY,
        Starts::Project,
    ),
    row("git, gh, docker, podman, pipx", flags::ANY, Starts::Unknown),
];

impl Launcher {
    fn commands(&self) -> impl Iterator<Item = Vec<&'static str>> {
        let commands = self.commands.split(',');
        commands.map(|command| command.split_whitespace().collect())
    }

    fn options_end(&self) -> OptionsEnd {
        match self.starts {
            Starts::Packages(_, Wanted::OneToRun(end)) => end,
            Starts::Packages(_, Wanted::EveryOperand) | Starts::Clone => AtDoubleDash,
            Starts::Bridge | Starts::CommandAfterDashes => AtDoubleDash,
            _ => AtFirstOperand,
        }
    }
}

/// A command that a row describes.
pub(super) struct Recognised {
    pub(super) starts: Starts,
    /// The program and its subcommands.
    pub(super) command: Vec<&'static str>,
    pub(super) arguments: Arguments,
}

/// Whether a line that starts with this word is a command.
pub(crate) fn is_known(word: &str) -> bool {
    let program = shell::program(word);
    let mut commands = LAUNCHERS.iter().flat_map(|row| row.commands.split(','));
    // An address may end in a program's name, as in `/mcp`.
    !word.contains("://")
        && commands.any(|command| command.split_whitespace().next() == Some(&program))
}

/// The row for a program, with its arguments sorted by that row's flags.
pub(super) fn find(program: &str, words: &[String]) -> Option<Recognised> {
    LAUNCHERS.iter().find_map(|launcher| {
        launcher.commands().find_map(|command| {
            let subcommands = command.strip_prefix(&[program])?;
            let end = launcher.options_end();
            Some(Recognised {
                starts: launcher.starts,
                arguments: Arguments::parse(words, subcommands, launcher.flags, end)?,
                command,
            })
        })
    })
}

/// Whether a word where a package's own program is expected names another program instead.
pub(super) fn runs_code(word: &str) -> bool {
    let is_launcher = find(&shell::program(word), &[])
        .is_some_and(|known| !matches!(known.starts, Starts::Nothing | Starts::Variables));
    is_launcher && is_known(word) || super::arguments::lists("curl wget xargs nc", word)
}
