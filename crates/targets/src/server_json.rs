//! `server.json`, in each of the schemas that the MCP Registry has had.

use mcp_vet_engine::Ecosystem;
use mcp_vet_engine::Subject;
use mcp_vet_engine::{Message, Origin, PackageRef, say};
use serde_json::Value;

use crate::endpoint;
use crate::repository_url;
use crate::{listed_launch, names, shown};

/// Its name in a repository.
pub const FILE: &str = "server.json";
/// Bounds the work that one file can ask for. What lies past it is named as unchecked.
const PACKAGES_READ: usize = 12;
const ENDPOINTS_PROBED: usize = 24;
/// An address with variables is never contacted, so these only bound the report.
const TEMPLATES_LISTED: usize = 3;
const SECRETS_LISTED: usize = 50;

/// Whether this is a name such as `io.github.acme/tides`.
pub fn is_listing_name(name: &str) -> bool {
    let is_part = |part: &str| {
        !part.is_empty()
            && part
                .bytes()
                .all(|b| b.is_ascii_alphanumeric() || b"._-".contains(&b))
    };
    name.len() <= 200
        && name
            .split_once('/')
            .is_some_and(|(space, server)| is_part(space) && is_part(server))
}

fn text<'a>(object: &'a Value, keys: &[&str]) -> Option<&'a str> {
    keys.iter().find_map(|key| object[key].as_str())
}

/// What a `server.json`, or a registry entry that wraps one, declares. None if it is something
/// else.
pub fn read(value: &Value) -> Option<Subject> {
    let server = value
        .get("server")
        .filter(|server| server.is_object())
        .unwrap_or(value);
    let name = server["name"].as_str()?;
    let list = |key: &str| server[key].as_array().map_or(&[][..], Vec::as_slice);
    if !is_listing_name(name) && list("packages").is_empty() && list("remotes").is_empty() {
        return None;
    }
    let (repository, linked) = server["repository"]["url"]
        .as_str()
        .and_then(repository_url::parse)
        .unzip();
    let subfolder = server["repository"]["subfolder"]
        .as_str()
        .and_then(repository_url::subfolder)
        .or(linked.flatten());
    let mut subject = Subject {
        subfolder: subfolder.filter(|_| repository.is_some()),
        repository,
        listing: is_listing_name(name).then(|| name.to_owned()),
        origin: Origin::ServerJson,
        listed_secrets: secrets(list("packages").iter().chain(list("remotes"))),
        ..Subject::default()
    };
    add_packages(&mut subject, list("packages"));
    add_endpoints(&mut subject, list("remotes"));
    Some(subject)
}

fn secrets<'a>(parts: impl Iterator<Item = &'a Value>) -> Vec<String> {
    let lists = parts.flat_map(|part| {
        ["environmentVariables", "environment_variables", "headers"].map(|key| &part[key])
    });
    let inputs = lists.filter_map(Value::as_array).flatten();
    let secret = inputs.filter(|input| input["isSecret"] == true || input["is_secret"] == true);
    let names = secret.filter_map(|input| input["name"].as_str());
    // That header only carries one.
    let names = names.filter(|name| !name.eq_ignore_ascii_case("authorization"));
    names.take(SECRETS_LISTED).map(shown::name).collect()
}

fn note(subject: &mut Subject, reason: Message) {
    if !subject.unsupported.contains(&reason) {
        subject.unsupported.push(reason);
    }
}

fn add_packages(subject: &mut Subject, declared: &[Value]) {
    let mut bundles = Vec::new();
    for entry in declared {
        let named = package(entry);
        if let Ok(Some(package)) = &named {
            subject.add_surroundings(listed_launch::beside(package, entry));
        }
        match named {
            Ok(Some(bundle)) if bundle.ecosystem() == Ecosystem::Mcpb => bundles.push(bundle),
            Ok(Some(package)) if subject.packages.contains(&package) => {}
            Ok(Some(_)) if subject.packages.len() == PACKAGES_READ => {
                note(subject, say::unsupported_too_many(PACKAGES_READ))
            }
            Ok(package) => subject.packages.extend(package),
            Err(reason) if subject.unsupported.len() < PACKAGES_READ => note(subject, reason),
            Err(_) => {}
        }
    }
    if bundles.len() > PACKAGES_READ {
        note(subject, say::unsupported_too_many(PACKAGES_READ));
    }
    subject
        .packages
        .extend(bundles.into_iter().take(PACKAGES_READ));
}

fn add_endpoints(subject: &mut Subject, remotes: &[Value]) {
    let (mut templates, mut probed) = (0, 0);
    for remote in remotes {
        match remote["url"].as_str().and_then(endpoint::published) {
            Some(url) if subject.endpoints.contains(&url) => {}
            Some(url) if url.contains(['{', '<']) => {
                templates += 1;
                subject
                    .endpoints
                    .extend((templates <= TEMPLATES_LISTED).then_some(url));
            }
            Some(_) if probed == ENDPOINTS_PROBED => {
                note(subject, say::unsupported_too_many(ENDPOINTS_PROBED))
            }
            Some(url) => {
                probed += 1;
                subject.endpoints.push(url);
            }
            None => note(subject, say::unsupported_entry()),
        }
    }
}

/// Whether a build fills this in, as in `${VERSION}` or `<<Name>>`.
fn is_placeholder(text: &str) -> bool {
    text.contains(['$', '{'])
        || (text.contains('<') && text.contains('>') && !text.contains('.'))
        || text.contains("<<")
}

/// None for a placeholder, which is no package.
fn package(declared: &Value) -> Result<Option<PackageRef>, Message> {
    let key = text(
        declared,
        &["registryType", "registry_type", "registry_name"],
    )
    .ok_or_else(say::unsupported_entry)?;
    let name = text(declared, &["identifier", "name"]).ok_or_else(say::unsupported_entry)?;
    let ecosystem = Ecosystem::from_key(key).ok_or_else(|| say::unsupported_kind(key))?;
    let version = declared["version"]
        .as_str()
        .filter(|version| !is_placeholder(version));
    match names::of(ecosystem).listed(name, version, declared) {
        None if !is_placeholder(name) => Err(say::unsupported_entry()),
        package => Ok(package),
    }
}
