//! The settings file of the CLI, the proxy and the page.

use std::collections::BTreeMap;

use mcp_vet_engine::internal::facts::Source;
use mcp_vet_engine::{Message, say};
use serde::{Deserialize, Serialize};
use url::Url;

use crate::address;

/// Where the sources are, and what may be contacted. Every key is optional.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Settings {
    /// Base URLs by source, without a version path.
    sources: BTreeMap<String, Option<String>>,
    /// The proxy that the page falls back on. It may be relative to the page.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub proxy: Option<String>,
    /// Whether loopback and private addresses may be contacted.
    pub allow_local: bool,
    /// Where the CLI remembers what archives hold.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cache_dir: Option<String>,
    /// Where the page sends people who want to report a wrong result.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub report_url: Option<String>,
    /// The public address of the site, which badges link to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub site_url: Option<String>,
    /// A watch folder on the site's own origin, for the page to browse.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub directory: Option<String>,
    /// The seconds within which a whole check ends.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deadline_seconds: Option<u16>,
}

/// Each source's key in the settings, and its real address. The two registries have none: see
/// `sources::registries`.
pub(crate) const SOURCES: [(Source, &str, Option<&str>); 10] = [
    (Source::Github, "github", Some("https://api.github.com")),
    (
        Source::GithubRaw,
        "github_raw",
        Some("https://raw.githubusercontent.com"),
    ),
    (Source::Gitlab, "gitlab", Some("https://gitlab.com")),
    (Source::Codeberg, "codeberg", Some("https://codeberg.org")),
    (Source::Npm, "npm", None),
    (Source::Pypi, "pypi", None),
    (Source::DepsDev, "deps_dev", Some("https://api.deps.dev")),
    (Source::Osv, "osv", Some("https://api.osv.dev")),
    (
        Source::Scorecard,
        "scorecard",
        Some("https://api.scorecard.dev"),
    ),
    (
        Source::McpRegistry,
        "mcp_registry",
        Some("https://registry.modelcontextprotocol.io"),
    ),
];

pub(crate) fn key(source: Source) -> &'static str {
    SOURCES
        .iter()
        .find(|(known, ..)| *known == source)
        .map_or("", |(_, key, _)| key)
}

impl Settings {
    /// Reads a settings file, which may have comments.
    pub fn parse(text: &str) -> Result<Self, Message> {
        let value = if text.trim().is_empty() {
            serde_json::json!({})
        } else {
            crate::target::parse_json(text)?
        };
        if !value.is_object() {
            return Err(say::settings_invalid("expected an object"));
        }
        let mut settings: Self = serde_json::from_value(value).map_err(say::settings_invalid)?;
        for (key, address) in &mut settings.sources {
            if !SOURCES.iter().any(|(_, known, _)| known == key) {
                let known = SOURCES.map(|(_, key, _)| key).join(", ");
                return Err(say::settings_invalid(format!(
                    "sources.{key} is none of {known}"
                )));
            }
            let invalid = || {
                say::settings_invalid(format!(
                    "sources.{key} must be an HTTPS URL, or HTTP on loopback"
                ))
            };
            *address = address
                .take()
                .map(|address| base_url(key, &address).ok_or_else(invalid))
                .transpose()?;
        }
        settings.proxy = settings.proxy.filter(|proxy| !proxy.is_empty());
        Ok(settings)
    }

    /// Takes the registries that npm and pip are set to, where the file names none. `variable`
    /// reads the environment.
    pub fn with_environment(
        mut self,
        variable: impl Fn(&str) -> Option<String>,
    ) -> Result<Self, Message> {
        for (key, name) in [
            ("npm", "NPM_CONFIG_REGISTRY"),
            ("npm", "npm_config_registry"),
            ("pypi", "PIP_INDEX_URL"),
        ] {
            let is_unset = self.sources.get(key).is_none_or(Option::is_none);
            if let Some(address) = variable(name).filter(|address| is_unset && !address.is_empty())
            {
                let invalid = || {
                    say::settings_invalid(format!(
                        "{name} must be an HTTPS URL, or HTTP on loopback"
                    ))
                };
                self.sources.insert(
                    key.to_owned(),
                    Some(base_url(key, &address).ok_or_else(invalid)?),
                );
            }
        }
        Ok(self)
    }

    /// A source's base URL without a final slash, unless it is a registry that has yet to be found.
    pub(crate) fn base(&self, source: Source) -> Option<&str> {
        let (_, key, real) = SOURCES.iter().find(|(known, ..)| *known == source)?;
        self.sources.get(*key).and_then(Option::as_deref).or(*real)
    }
}

/// Without credentials, since bases show up in reports and in the page's settings.
pub(crate) fn base_url(key: &str, address: &str) -> Option<String> {
    let url = address::without_secrets(Url::parse(address.trim()).ok()?);
    let allowed = url.scheme() == "https" || (url.scheme() == "http" && address::is_loopback(&url));
    let base = url.as_str().trim_end_matches('/');
    allowed.then(|| {
        base.strip_suffix("/simple")
            .filter(|_| key == "pypi")
            .unwrap_or(base)
            .to_owned()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_file_wins_over_the_environment_and_credentials_are_dropped() {
        let environment = |name: &str| match name {
            "NPM_CONFIG_REGISTRY" => Some("https://other.example/".to_owned()),
            "PIP_INDEX_URL" => Some("https://me:secret@pypi.example/mirror/simple/".to_owned()),
            _ => None,
        };
        let file = "\u{feff}{ // ours\n \"sources\": {\"npm\": \"http://127.0.0.1:4873/\"} }";
        let settings = Settings::parse(file)
            .unwrap()
            .with_environment(environment)
            .unwrap();
        assert_eq!(settings.base(Source::Npm), Some("http://127.0.0.1:4873"));
        assert_eq!(
            settings.base(Source::Pypi),
            Some("https://pypi.example/mirror")
        );
        assert_eq!(settings.base(Source::Osv), Some("https://api.osv.dev"));
    }

    #[test]
    fn a_bad_source_is_named() {
        let error = |text| Settings::parse(text).unwrap_err().to_string();
        assert!(
            error(r#"{"sources": {"osv": "http://osv.example"}}"#)
                .contains("sources.osv must be an HTTPS URL")
        );
        assert!(
            error(r#"{"sources": {"githab": "https://a.example"}}"#)
                .contains("sources.githab is none of github")
        );
        assert!(error("[]").contains("expected an object"));
    }
}
