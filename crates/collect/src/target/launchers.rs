//! What `npx`, `uvx`, `docker` and their like would run.

use mcp_vet_engine::internal::Subject;
use mcp_vet_engine::{Message, PackageRef, say};

use super::word::{self, of_package, of_repository};
use super::{command, endpoint};
use crate::kinds::kind;
use crate::repository_url;
use mcp_vet_engine::internal::Ecosystem;

const KNOWN: [&str; 25] = [
    "gh", "npx", "bunx", "pnpx", "npm", "pnpm", "yarn", "bun", "deno", "uvx", "uv", "pipx", "pip",
    "pip3", "docker", "podman", "git", "node", "python", "python3", "py", "java", "dotnet",
    "cargo", "dnx",
];
const NODE_FLAGS: [&str; 15] = [
    "-p",
    "--package",
    "-c",
    "--call",
    "--registry",
    "--cache",
    "--prefix",
    "--userconfig",
    "--loglevel",
    "--node-options",
    "-w",
    "--workspace",
    "--shell",
    "--dir",
    "--filter",
];
const PYTHON_FLAGS: [&str; 36] = [
    "--from",
    "--spec",
    "--with",
    "-w",
    "--with-editable",
    "--with-requirements",
    "--python",
    "-p",
    "--index",
    "--index-url",
    "-i",
    "--default-index",
    "--extra-index-url",
    "--find-links",
    "-f",
    "--directory",
    "--project",
    "--env-file",
    "--constraints",
    "--constraint",
    "-c",
    "--overrides",
    "--cache-dir",
    "--config-file",
    "--refresh-package",
    "--reinstall-package",
    "--upgrade-package",
    "--prerelease",
    "--python-preference",
    "--exclude-newer",
    "--pip-args",
    "--index-strategy",
    "--link-mode",
    "--resolution",
    "--color",
    "--allow-insecure-host",
];
/// Docker has too many flags with values to list, and few without.
const DOCKER_SWITCHES: [&str; 11] = [
    "--rm",
    "--init",
    "--interactive",
    "--tty",
    "--detach",
    "--privileged",
    "--read-only",
    "--quiet",
    "--publish-all",
    "--no-healthcheck",
    "--oom-kill-disable",
];
/// Packages that only connect a client to the server named in their arguments.
const BRIDGES: [&str; 5] = [
    "mcp-remote",
    "mcp-proxy",
    "supergateway",
    "mcp-remote-client",
    "fastmcp-remote",
];
/// Packages that run a local file.
const INTERPRETERS: [&str; 4] = ["tsx", "ts-node", "node", "vite-node"];

pub(super) fn is_known(program: &str) -> bool {
    KNOWN.contains(&program) || BRIDGES.contains(&program)
}

pub(super) fn unsupported(reason: Message) -> Subject {
    Subject {
        unsupported: vec![reason],
        ..Subject::default()
    }
}

/// The words from the first that is neither a flag nor a flag's value. A flag that sounds secret
/// always has a value.
pub(super) fn operands<'a>(mut words: &'a [String], with_value: &[&str]) -> &'a [String] {
    while let Some((flag, rest)) = words
        .split_first()
        .filter(|(word, _)| word.starts_with('-'))
    {
        if flag == "--" {
            return rest;
        }
        let is_secret = ["token", "key", "secret", "pass", "auth", "header"]
            .iter()
            .any(|word| flag.to_lowercase().contains(word));
        let has_value = !flag.contains('=') && (is_secret || with_value.contains(&flag.as_str()));
        words = rest.get(usize::from(has_value)..).unwrap_or_default();
    }
    words
}

pub(super) fn value_of<'a>(words: &'a [String], flags: &[&str]) -> Option<&'a str> {
    words
        .iter()
        .enumerate()
        .find_map(|(index, word)| match word.split_once('=') {
            Some((flag, value)) => flags.contains(&flag).then_some(value),
            None => words
                .get(index + 1)
                .map(String::as_str)
                .filter(|_| flags.contains(&word.as_str())),
        })
}

pub(super) fn launch(program: &str, arguments: &[String]) -> Subject {
    let local = || {
        unsupported(say::unsupported_local(
            program.split_whitespace().next().unwrap_or_default(),
        ))
    };
    // Before the subcommand, `-p` and the like may already name the package.
    let subcommand = |flags: &[&str]| {
        let rest = operands(arguments, flags);
        let without = [
            &arguments[..arguments.len() - rest.len()],
            rest.get(1..).unwrap_or_default(),
        ]
        .concat();
        (rest.first().map_or("", String::as_str), without)
    };
    let subject = match program {
        "npx" | "bunx" | "pnpx" => node(arguments),
        "npm" | "pnpm" | "yarn" | "bun" => match subcommand(&NODE_FLAGS) {
            ("exec", rest) if program == "npm" => node(&rest),
            ("dlx" | "x" | "install" | "i" | "add", rest) => node(&rest),
            _ => None,
        },
        "deno" => arguments
            .iter()
            .find_map(|word| word.strip_prefix("npm:"))
            .and_then(word::npm_package)
            .map(of_package),
        "uvx" => python(arguments),
        "uv" | "pipx" | "pip" | "pip3" => match subcommand(&PYTHON_FLAGS) {
            ("tool" | "pip", rest) => return launch("pipx", &rest),
            ("run", rest) if program == "pipx" => python(&rest),
            ("install" | "add", rest) => python(&rest),
            _ => None,
        },
        "python" | "python3" | "py" => match arguments {
            [flag, module, rest @ ..]
                if flag == "-m" && matches!(module.as_str(), "pip" | "pipx" | "uv") =>
            {
                return launch(module, rest);
            }
            _ => None,
        },
        "docker" | "podman" => Some(unsupported(
            image(arguments).map_or_else(say::unsupported_entry, say::unsupported_image),
        )),
        "git" => arguments
            .iter()
            .filter(|word| word.contains(':'))
            .find_map(|url| of_repository(url).ok()),
        "gh" => arguments
            .iter()
            .skip_while(|word| *word != "clone")
            .nth(1)
            .and_then(|name| of_repository(name).ok()),
        "dnx" => Some(unsupported(say::unsupported_kind("NuGet"))),
        _ if BRIDGES.contains(&program) => bridged(arguments),
        _ => None,
    };
    subject.unwrap_or_else(local)
}

fn node(arguments: &[String]) -> Option<Subject> {
    let rest = operands(arguments, &NODE_FLAGS);
    let options = &arguments[..arguments.len() - rest.len()];
    let spec = value_of(options, &["-p", "--package"]).or(rest.first().map(String::as_str))?;
    let is_repository =
        spec.starts_with("git") && spec.contains(':') || repository_url::has_shorthand(spec);
    if is_repository
        || (spec.contains('/')
            && !spec.starts_with(['@', '.', '/', '~'])
            && !spec.starts_with("npm:"))
    {
        return of_repository(spec).ok().filter(|subject| {
            is_repository
                || subject
                    .repository
                    .as_ref()
                    .is_some_and(|own| own.forge().is_some())
        });
    }
    let package =
        word::npm_package(spec.trim_start_matches("npm:")).filter(|_| !spec.ends_with(".tgz"))?;
    from_registry(package, value_of(options, &["--registry"]), rest)
}

fn python(arguments: &[String]) -> Option<Subject> {
    let rest = operands(arguments, &PYTHON_FLAGS);
    let options = &arguments[..arguments.len() - rest.len()];
    let spec = value_of(options, &["--from", "--spec"]).or(rest.first().map(String::as_str))?;
    if let Some(start) = spec.find("git+") {
        return of_repository(&spec[start..]).ok();
    }
    let is_file = spec.contains(['/', '\\'])
        || [".whl", ".py", ".gz", ".txt"]
            .iter()
            .any(|kind| spec.ends_with(kind));
    let package = kind(Ecosystem::Pypi).parse(spec).filter(|_| !is_file)?;
    from_registry(
        package,
        value_of(
            options,
            &["--index", "--index-url", "-i", "--default-index"],
        ),
        rest,
    )
}

/// `rest` starts with the word that named the package or its program.
fn from_registry(package: PackageRef, registry: Option<&str>, rest: &[String]) -> Option<Subject> {
    let (name, arguments) = (package.name().to_owned(), rest.get(1..).unwrap_or_default());
    if INTERPRETERS.contains(&name.as_str()) {
        return None;
    }
    if let Some(behind) = bridged(arguments).filter(|_| BRIDGES.contains(&name.as_str())) {
        return Some(behind);
    }
    let mut subject = of_package(package);
    let is_public = |url: &str| {
        url::Url::parse(url).is_ok_and(|url| {
            url.host_str().is_some_and(|host| {
                host.split('.')
                    .any(|label| matches!(label, "npmjs" | "pypi"))
            })
        })
    };
    subject.unsupported.extend(
        registry
            .is_some_and(|url| !is_public(url))
            .then(say::unsupported_registry),
    );
    let launches_another = name == "@smithery/cli"
        || (name == "fastmcp" && !arguments.is_empty())
        || BRIDGES.contains(&name.as_str());
    subject
        .unsupported
        .extend(launches_another.then(|| say::unsupported_launcher(&name)));
    Some(subject)
}

fn bridged(arguments: &[String]) -> Option<Subject> {
    // One level only: a bridge's command that is a bridge again is not followed.
    if let Some(line) = value_of(arguments, &["--stdio"])
        .filter(|line| !BRIDGES.iter().any(|bridge| line.contains(bridge)))
    {
        return Some(command::launched(&command::split(line)));
    }
    let named = value_of(arguments, &["--sse", "--streamableHttp", "--url"]);
    let is_value = |index: usize| {
        index > 0
            && arguments[index - 1].starts_with('-')
            && operands(&arguments[index - 1..=index], &["--resource"]).is_empty()
    };
    let free = arguments
        .iter()
        .enumerate()
        .filter(|(index, _)| !is_value(*index))
        .map(|(_, word)| word.as_str());
    let url = named
        .into_iter()
        .chain(free)
        .find_map(endpoint::clean_configured)?;
    Some(Subject {
        endpoints: vec![url],
        ..Subject::default()
    })
}

/// The first word after `run` that is no flag or flag's value, if it has an image's form.
fn image(arguments: &[String]) -> Option<&str> {
    let mut words = arguments
        .iter()
        .skip_while(|word| *word != "run" && *word != "pull")
        .skip(1);
    while let Some(word) = words.next() {
        let Some(flag) = word.strip_prefix('-') else {
            return word
                .bytes()
                .all(|b| b.is_ascii_alphanumeric() || b"./:@_-".contains(&b))
                .then_some(word);
        };
        let is_switch = DOCKER_SWITCHES.contains(&word.as_str())
            || flag.chars().all(|letter| "itdqP".contains(letter));
        if !is_switch && !flag.contains('=') {
            words.next();
        }
    }
    None
}
