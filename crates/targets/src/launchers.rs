//! The programs that start MCP servers, and those that wrap them. Each is a row of [`LAUNCHERS`].

use mcp_vet_engine::Ecosystem;

use crate::arguments::OptionsEnd::{self, AtDoubleDash, AtFirstOperand};

/// Lists of flags and variables are separated by spaces.
pub(crate) struct Launcher {
    /// A program or a package, with its subcommands. Alternatives are separated by commas.
    pub(crate) commands: &'static str,
    /// Its flags that take no value. All others take one.
    pub(crate) switches: &'static str,
    pub(crate) starts: Starts,
}

pub(crate) enum Starts {
    /// Packages, which it fetches.
    Packages(&'static Installer, Wanted),
    /// The command that its operands form.
    Command,
    /// The command after `--`.
    CommandAfterDashes,
    /// The script after a flag that matches this pattern.
    Script(&'static str),
    /// The file that is its first operand, which may be another launcher's code.
    File,
    /// The Python module after `-m`, which may be another launcher.
    Module,
    /// The endpoint or command that it connects a client to.
    Bridge,
    /// The image that is its first operand.
    Image,
    /// Nothing, but it fetches this repository to run.
    Clone,
    /// Another server, which cannot be told from the line.
    Unknown,
    /// Nothing: it prepares for a later command.
    Nothing,
}

/// Which words name the packages.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Wanted {
    /// The package flags, or else the first operand.
    OneToRun(OptionsEnd),
    /// Only a flag: the first operand is a command, which is local unless a package brings it.
    ByFlagOnly,
    EveryOperand,
}

/// How the launchers of one kind of package are told what to fetch, and from where.
pub(crate) struct Installer {
    pub(crate) ecosystem: Ecosystem,
    /// Name the package that has the command.
    pub(crate) package_flags: &'static str,
    /// Name packages that are installed beside it.
    pub(crate) companion_flags: &'static str,
    /// Name a repository or a folder to build, in place of a package.
    pub(crate) git_flags: &'static str,
    pub(crate) folder_flags: &'static str,
    /// Give the version, apart from the name.
    pub(crate) version_flags: &'static str,
    /// Give a script to run instead of the operands.
    pub(crate) script_flags: &'static str,
    pub(crate) registry_flags: &'static str,
    /// In lower case.
    pub(crate) registry_variables: &'static str,
}

const NODE: Installer = Installer {
    git_flags: "",
    folder_flags: "",
    version_flags: "",
    ecosystem: Ecosystem::Npm,
    package_flags: "-p --package",
    companion_flags: "",
    script_flags: "-c --call",
    registry_flags: "--registry",
    registry_variables: "npm_config_registry yarn_registry yarn_npm_registry_server \
        bun_config_registry pnpm_config_registry",
};
const PYTHON: Installer = Installer {
    git_flags: "",
    folder_flags: "",
    version_flags: "",
    ecosystem: Ecosystem::Pypi,
    package_flags: "--from --spec",
    companion_flags: "--with -w --preinstall",
    script_flags: "",
    registry_flags: "--index --index-url -i --default-index --extra-index-url --find-links -f \
        --pip-args",
    registry_variables: "uv_index uv_index_url uv_default_index uv_extra_index_url uv_find_links \
        pip_index_url pip_extra_index_url pip_find_links",
};

const GO: Installer = Installer {
    ecosystem: Ecosystem::Golang,
    package_flags: "",
    companion_flags: "",
    git_flags: "",
    folder_flags: "",
    version_flags: "",
    script_flags: "",
    registry_flags: "",
    registry_variables: "goproxy",
};

const CARGO: Installer = Installer {
    ecosystem: Ecosystem::Cargo,
    git_flags: "--git",
    folder_flags: "--path",
    version_flags: "--version --vers",
    registry_flags: "--registry --index",
    registry_variables: "",
    ..GO
};

const DOTNET: Installer = Installer {
    ecosystem: Ecosystem::Nuget,
    version_flags: "--version",
    registry_flags: "--source --add-source",
    registry_variables: "",
    ..GO
};

const CARGO_SWITCHES: &str = "-f -q -v -y --force --quiet --verbose --locked --offline --frozen --debug \
    --all-features --bins";
const DOTNET_SWITCHES: &str = "-y -g --yes --global --local --prerelease --interactive \
    --allow-roll-forward --ignore-failed-sources";
const NODE_SWITCHES: &str = "-y -q -s -g -d -D -E -f -b -n -A --yes --no --quiet --silent --verbose \
    --global --force --bun --offline --prefer-offline --prefer-online --ignore-scripts \
    --ignore-existing --legacy-peer-deps --foreground-scripts --workspaces --save --save-dev \
    --save-exact --dev --shell-mode --always-spawn --audit --fund --progress --strict-ssl";
const PYTHON_SWITCHES: &str = "-q -v -n -U -y --quiet --verbose --isolated --offline --refresh \
    --reinstall --upgrade --native-tls --system-certs --managed-python --compile-bytecode \
    --preview --force --force-reinstall --user --pre --system --break-system-packages --global \
    --include-deps --system-site-packages --frozen --locked --active --exact --dev --all-extras \
    --all-packages --lfs --script --fetch-missing-python";
const DOCKER_SWITCHES: &str = "-i -t -d -q -P --rm --init --interactive --tty --detach --privileged \
    --read-only --quiet --publish-all --oom-kill-disable --sig-proxy --use-api-socket --replace \
    --disable-content-trust";
const BRIDGE_SWITCHES: &str = "--allow-http --debug --silent --ignore-cache --enable-proxy --cors \
    --pass-environment --stateless --stateful --shell";

const fn row(commands: &'static str, switches: &'static str, starts: Starts) -> Launcher {
    Launcher {
        commands,
        switches,
        starts,
    }
}

/// The first row that fits is taken.
pub(crate) const LAUNCHERS: &[Launcher] = &[
    row(
        "npx, npx-cli.js, bunx, pnpx, pnpm dlx, yarn dlx, bun x, deno x, npm-global-exec",
        NODE_SWITCHES,
        Starts::Packages(&NODE, Wanted::OneToRun(AtFirstOperand)),
    ),
    row(
        "npm exec, npm x, npm-cli.js exec",
        NODE_SWITCHES,
        Starts::Packages(&NODE, Wanted::OneToRun(AtDoubleDash)),
    ),
    row(
        "npm install, npm i, npm add, pnpm install, pnpm i, pnpm add, yarn add, yarn global add, \
         bun install, bun i, bun add",
        NODE_SWITCHES,
        Starts::Packages(&NODE, Wanted::EveryOperand),
    ),
    row(
        "uvx, uv tool run, uv tool uvx, pipx run",
        PYTHON_SWITCHES,
        Starts::Packages(&PYTHON, Wanted::OneToRun(AtFirstOperand)),
    ),
    row(
        "uv run",
        PYTHON_SWITCHES,
        Starts::Packages(&PYTHON, Wanted::ByFlagOnly),
    ),
    row(
        "pip install, pip3 install, pipx install, uv pip install, uv tool install, uv add",
        PYTHON_SWITCHES,
        Starts::Packages(&PYTHON, Wanted::EveryOperand),
    ),
    row(
        "docker run, docker container run, docker pull, podman run, podman pull, nerdctl run, \
         finch run, container run",
        DOCKER_SWITCHES,
        Starts::Image,
    ),
    row(
        "go run",
        "-v -x -a",
        Starts::Packages(&GO, Wanted::OneToRun(AtFirstOperand)),
    ),
    row(
        "go install",
        "-v -x -a",
        Starts::Packages(&GO, Wanted::EveryOperand),
    ),
    row(
        "cargo install, cargo binstall",
        CARGO_SWITCHES,
        Starts::Packages(&CARGO, Wanted::EveryOperand),
    ),
    row(
        "dnx, dotnet dnx, dotnet tool exec, dotnet tool install, dotnet tool update",
        DOTNET_SWITCHES,
        Starts::Packages(&DOTNET, Wanted::OneToRun(AtDoubleDash)),
    ),
    row(
        "git clone, gh repo clone",
        "-q --quiet --recursive --recurse-submodules --single-branch",
        Starts::Clone,
    ),
    row(
        "sh, bash, zsh, dash, ash, fish",
        "",
        Starts::Script("^-[a-z]*c$"),
    ),
    row("cmd", "", Starts::Script("(?i)^/[ck]$")),
    row("powershell, pwsh", "", Starts::Script("(?i)^-c(ommand)?$")),
    row(
        "env, sudo, exec, call, nohup, time, nice, wsl, cross-env, cross-env-shell, env-cmd, \
         envmcp, corepack, volta run, conda run, caffeinate",
        "-i -E -H -n -e --exec --silent",
        Starts::Command,
    ),
    row(
        "dotenv, dotenv-cli, dotenvx run, @dotenvx/dotenvx run, op run, doppler run, \
         infisical run, @infisical/cli run, mise exec, mise x, fnm exec, aws-vault exec",
        "",
        Starts::CommandAfterDashes,
    ),
    row(
        "mcp-remote, mcp-remote-client, mcp-proxy, supergateway, fastmcp-remote",
        BRIDGE_SWITCHES,
        Starts::Bridge,
    ),
    row("@smithery/cli, fastmcp run, mcp run", "", Starts::Unknown),
    row("python, python3, py", "", Starts::Module),
    row("node, tsx, ts-node, vite-node, deno, bun", "", Starts::File),
    row(
        "cd, export, set, unset, source, ., mkdir, echo, sleep, nvm, fnm use, true, cp, chmod",
        "",
        Starts::Nothing,
    ),
];

/// Programs that make a pasted line a command, though what they run is local.
pub(crate) const LOCAL_RUNNERS: &str = "java make";
