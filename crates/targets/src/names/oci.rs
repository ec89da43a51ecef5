//! References to container images: `[host/]path[:tag][@digest]`.

use mcp_vet_engine::{Ecosystem, PackageRef};
use serde_json::Value;
use url::Url;

use super::Names;

const DOCKER_HUB: &str = "docker.io";

pub(super) struct Oci;

impl Names for Oci {
    fn parse(&self, spec: &str) -> Option<PackageRef> {
        // A tag that a variable fills in is no tag.
        let spec = spec
            .split_once(":$")
            .or(spec.split_once(":<"))
            .or(spec.split_once(":{"))
            .map_or(spec, |(name, _)| name);
        let (tagged, digest) = split_off(spec, '@');
        let last_segment = tagged.rfind('/').map_or(0, |slash| slash + 1);
        let (base, tag) = split_off(&tagged[last_segment..], ':');
        let name = with_registry(&tagged[..last_segment + base.len()])?;
        let image = PackageRef::new(Ecosystem::Oci, &name, digest)?.tagged(tag);
        let keeps_tag = image.tag() == tag.filter(|tag| *tag != "latest");
        (keeps_tag && image.version() == digest).then_some(image)
    }

    fn parse_page(&self, page: &Url, segments: &[&str]) -> Option<Option<PackageRef>> {
        match (page.host_str()?, segments) {
            ("hub.docker.com", ["r", owner, name, ..]) => {
                Some(self.parse(&format!("{owner}/{name}")))
            }
            ("hub.docker.com", ["mcp", "server", name, ..]) => {
                Some(self.parse(&format!("mcp/{name}")))
            }
            (host, path) if is_registry(host) => {
                Some(self.parse(&format!("{host}/{}", path.join("/"))))
            }
            _ => None,
        }
    }

    /// Older listings keep the host and the tag apart from the name.
    fn listed(&self, identifier: &str, version: Option<&str>, entry: &Value) -> Option<PackageRef> {
        let base = entry["registryBaseUrl"]
            .as_str()
            .or(entry["registry_base_url"].as_str());
        let host = base.map(|base| base.trim_start_matches("https://").trim_end_matches('/'));
        let image = match host.filter(|host| !identifier.starts_with(host)) {
            Some(host) => self.parse(&format!("{host}/{identifier}"))?,
            None => self.parse(identifier)?,
        };
        let names_version = identifier.rsplit('/').next()?.contains(':');
        Some(if names_version {
            image
        } else {
            image.tagged(version)
        })
    }
}

fn split_off(text: &str, sign: char) -> (&str, Option<&str>) {
    text.split_once(sign)
        .map_or((text, None), |(start, end)| (start, Some(end)))
}

/// Completes a name as Docker does. None if Docker would refuse it.
fn with_registry(name: &str) -> Option<String> {
    let (host, path) = match name.split_once('/') {
        Some(("index.docker.io", path)) => (DOCKER_HUB, path),
        Some((host, path)) if host.contains(['.', ':']) || host == "localhost" => (host, path),
        _ => (DOCKER_HUB, name),
    };
    let is_official = host == DOCKER_HUB && !path.contains('/');
    let library = if is_official { "library/" } else { "" };
    (!path.contains(char::is_uppercase)).then(|| format!("{host}/{library}{path}"))
}

/// Whether an address on this host names an image, even outside a `docker` command.
pub(crate) fn is_registry(host: &str) -> bool {
    matches!(
        host,
        "ghcr.io" | "docker.io" | "quay.io" | "mcr.microsoft.com" | "public.ecr.aws"
    )
}
