//! `server.json`, in each of the schemas that the MCP Registry has had.

use mcp_vet_engine::internal::Ecosystem;
use mcp_vet_engine::internal::Subject;
use mcp_vet_engine::{Origin, PackageRef, say};
use serde_json::Value;

use crate::repository_url;
use crate::target::endpoint;

pub(crate) const FILE: &str = "server.json";
/// Bounds the work that one file can ask for. What lies past it is named as unchecked.
const PARTS_READ: usize = 12;

/// Whether this is a name such as `io.github.acme/tides`.
pub(crate) fn is_listing_name(name: &str) -> bool {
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
pub(crate) fn read(value: &Value) -> Option<Subject> {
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
        ..Subject::default()
    };
    for declared in list("packages").iter().take(PARTS_READ) {
        match package(declared) {
            Ok(package) if !subject.packages.contains(&package) => subject.packages.push(package),
            Err(reason) if !subject.unsupported.contains(&reason) => {
                subject.unsupported.push(reason)
            }
            _ => {}
        }
    }
    for remote in list("remotes").iter().take(PARTS_READ) {
        match remote["url"].as_str().and_then(endpoint::clean) {
            Some(url) if subject.endpoints.contains(&url) => {}
            Some(url) => subject.endpoints.push(url),
            None => subject.unsupported.push(say::unsupported_entry()),
        }
    }
    if list("packages").len().max(list("remotes").len()) > PARTS_READ {
        subject
            .unsupported
            .push(say::unsupported_too_many(PARTS_READ));
    }
    Some(subject)
}

/// Whether some of what was declared went unread.
pub(crate) fn is_cut(subject: &Subject) -> bool {
    subject
        .unsupported
        .contains(&say::unsupported_too_many(PARTS_READ))
}

fn package(declared: &Value) -> Result<PackageRef, mcp_vet_engine::Message> {
    let kind = text(
        declared,
        &["registryType", "registry_type", "registry_name"],
    )
    .ok_or_else(say::unsupported_entry)?;
    let name = text(declared, &["identifier", "name"]).ok_or_else(say::unsupported_entry)?;
    let ecosystem = match kind.to_ascii_lowercase().as_str() {
        "oci" | "docker" => return Err(say::unsupported_image(name)),
        key => Ecosystem::from_key(key).ok_or_else(|| say::unsupported_kind(kind))?,
    };
    PackageRef::of(ecosystem, name, declared["version"].as_str()).ok_or_else(say::unsupported_entry)
}
