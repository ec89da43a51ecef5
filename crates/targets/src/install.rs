//! The packages that `npx`, `uvx` and their like would fetch: the server, and its companions.

use mcp_vet_engine::Subject;
use mcp_vet_engine::{PackageRef, say};

use crate::arguments::{Arguments, lists};
use crate::launch::{self, Surroundings};
use crate::launchers::{Installer, Starts, Wanted};
use crate::names::{self, Requested};
use crate::repository_url;
use crate::{endpoint, secrets, word};

/// None if what runs is local code.
pub(crate) fn packages(
    outer: &Surroundings,
    installer: &Installer,
    wanted: Wanted,
    arguments: &Arguments,
) -> Option<Vec<Subject>> {
    let mut surroundings = outer.clone();
    for registry in registries(outer, installer, arguments) {
        if !surroundings.registries.contains(&registry) {
            surroundings.registries.push(registry);
        }
    }
    if let Some(address) = arguments.value(installer.git_flags) {
        let revision = arguments.value("--rev --tag --branch").unwrap_or_default();
        return Some(vec![repository_url::parse_at_revision(&format!(
            "{address}#{revision}"
        ))?]);
    }
    if arguments.value(installer.folder_flags).is_some() {
        return None;
    }
    let read = |spec: &str| match arguments.value(installer.version_flags) {
        Some(version) => requested(installer, &format!("{spec}@{version}")),
        None => requested(installer, spec),
    };
    let beside = arguments
        .values(installer.companion_flags)
        .flat_map(split_list);
    let mut beside: Vec<_> = beside.map(read).collect();
    let mut named: Vec<_> = arguments
        .values(installer.package_flags)
        .map(read)
        .collect();
    let operands = &arguments.operands;

    if wanted == Wanted::EveryOperand {
        named.extend(operands.iter().map(|spec| read(spec)));
        let others = add_companions(&mut surroundings, beside);
        let found = named.into_iter().map(|server| surroundings.around(server));
        return Some(found.chain(others).collect::<Vec<_>>()).filter(|found| !found.is_empty());
    }

    let command = operands.first().map_or("", String::as_str);
    let has_command =
        |subject: &Subject| subject.packages.iter().any(|own| base_name(own) == command);
    let server = match (wanted, named.iter().position(has_command)) {
        (Wanted::ByFlagOnly, _) => beside.remove(beside.iter().position(has_command)?),
        (_, Some(position)) => named.remove(position),
        _ if named.is_empty() => read(operands.first()?),
        _ => {
            // Nothing says which brings the command. A server usually has MCP in its name.
            let says_mcp = |subject: &Subject| subject.title().contains("mcp");
            named.remove(named.iter().position(says_mcp).unwrap_or(0))
        }
    };
    let others = add_companions(&mut surroundings, named.into_iter().chain(beside));
    let script = arguments.value(installer.script_flags);
    let mut found = started_by(server, &surroundings, operands, script)?;
    found.extend(others);
    Some(found)
}

/// The server itself, unless it is a wrapper around another.
fn started_by(
    mut server: Subject,
    surroundings: &Surroundings,
    operands: &[String],
    script: Option<&str>,
) -> Option<Vec<Subject>> {
    let Some(package) = server.packages.first().cloned() else {
        return Some(vec![surroundings.around(server)]);
    };
    let (command, words) = operands
        .split_first()
        .map_or(("", operands), |(first, rest)| (first.as_str(), rest));
    let mut inside = surroundings.clone();
    inside.companions.push(package.clone());
    let wrapped = match script {
        Some(script) => Some(inside.script(script)),
        None => [package.name(), command]
            .into_iter()
            .find_map(|program| inside.through(program, words)),
    };
    let wrapped = wrapped.filter(|found| found.iter().any(Subject::is_checkable));
    if let Some(found) = wrapped.or_else(|| inside.wrapped_in(words)) {
        return Some(found);
    }
    match launch::find(package.name(), words).map(|(launcher, _)| &launcher.starts) {
        Some(Starts::File) => return None,
        Some(Starts::Bridge | Starts::Unknown | Starts::Command | Starts::CommandAfterDashes) => {
            server
                .unsupported
                .push(say::unsupported_launcher(package.name()));
        }
        _ => {}
    }
    Some(vec![surroundings.around(server)])
}

/// Gives those that are no packages of a registry, since they need a result of their own.
fn add_companions(
    surroundings: &mut Surroundings,
    companions: impl IntoIterator<Item = Subject>,
) -> Vec<Subject> {
    let (packages, others): (Vec<_>, Vec<_>) = companions
        .into_iter()
        .partition(|subject| !subject.packages.is_empty());
    surroundings
        .companions
        .extend(packages.into_iter().flat_map(|subject| subject.packages));
    others
}

fn requested(installer: &Installer, spec: &str) -> Subject {
    let subject = match names::of(installer.ecosystem).requested(spec) {
        Requested::Package(package) => word::of_private_package(package).ok(),
        Requested::Git(address) => repository_url::parse_at_revision(address),
        Requested::Elsewhere => return launch::local(spec),
    };
    subject.unwrap_or_else(|| launch::unsupported(say::unsupported_entry()))
}

fn base_name(package: &PackageRef) -> &str {
    package.name().rsplit('/').next().unwrap_or_default()
}

/// `a,b` are two packages, but `a>=1,<2` and `a[x,y]` are one.
fn split_list(list: &str) -> Vec<&str> {
    let (mut specs, mut start, mut in_brackets) = (Vec::new(), 0, false);
    for (index, c) in list.char_indices() {
        let starts_name = || {
            list[index + 1..]
                .trim_start()
                .starts_with(char::is_alphanumeric)
        };
        match c {
            '[' | ']' => in_brackets = c == '[',
            ',' if !in_brackets && starts_name() => {
                specs.push(&list[start..index]);
                start = index + 1;
            }
            _ => {}
        }
    }
    specs.push(&list[start..]);
    specs
}

/// The origins of the registries that flags and variables name.
fn registries(
    surroundings: &Surroundings,
    installer: &Installer,
    arguments: &Arguments,
) -> Vec<String> {
    // npm can also be given one for a scope, as `@scope:registry`.
    let names_one = |list: &str, name: &str| lists(list, name) || name.ends_with(":registry");
    let flags = arguments.options().filter(|(flag, value)| match *flag {
        "--pip-args" => ["index-url", "find-links", "-i "]
            .iter()
            .any(|inner| value.contains(inner)),
        _ => names_one(installer.registry_flags, flag),
    });
    let variables = surroundings.variables.iter().filter(|(name, value)| {
        !value.is_empty() && names_one(installer.registry_variables, &name.to_ascii_lowercase())
    });
    let values = flags
        .map(|(_, value)| value)
        .chain(variables.map(|(_, value)| value.as_str()));
    values.flat_map(origins).collect()
}

/// A value may list several, each perhaps as `name=URL`. One that is no URL is still not ours.
fn origins(value: &str) -> Vec<String> {
    let origin = |word: &str| {
        let url = endpoint::clean_private(&word[word.find("http")?..])?;
        Some(url.splitn(4, '/').take(3).collect::<Vec<_>>().join("/"))
    };
    let found: Vec<_> = value.split_whitespace().filter_map(origin).collect();
    if found.is_empty() {
        vec![secrets::MASK.to_owned()]
    } else {
        found
    }
}
