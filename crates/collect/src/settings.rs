//! The settings file of the CLI, the proxy and the page.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use mcp_vet_engine::facts::Source;
use mcp_vet_engine::{Message, Policy, say};
use percent_encoding::percent_decode_str;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use url::Url;

use crate::{address, set_aside};

/// Where the sources are, and what may be contacted. Every key is optional.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Settings {
    /// Base URLs by source, without a version path.
    sources: BTreeMap<String, Option<String>>,
    /// Base URLs by the host of an image registry, or of a bundle's download.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    mirrors: BTreeMap<String, String>,
    /// The proxy that the page falls back on. It may be relative to the page.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub proxy: Option<String>,
    /// Whether loopback and private addresses may be contacted.
    pub allow_local: bool,
    /// Where the CLI remembers what archives hold.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cache_dir: Option<String>,
    /// Where people are sent who want to report a wrong result.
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
    /// Whether only the user can ask, so that their proxy and their mirrors' credentials are used.
    #[serde(skip)]
    pub is_personal: bool,
    /// A mirror's origin, and the header that signs in to it.
    #[serde(skip)]
    sign_ins: Vec<(String, String)>,
    /// The organisation's own rules.
    #[serde(skip_serializing_if = "Policy::is_empty")]
    pub policy: Policy,
    /// Findings that are known to be mistakes.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) set_aside: Vec<set_aside::Entry>,
    #[serde(flatten, skip_serializing)]
    unknown: BTreeMap<String, Value>,
}

const KEYS: &str = "sources, mirrors, proxy, allow_local, cache_dir, report_url, site_url, \
    directory, deadline_seconds, policy, set_aside";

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

/// The sources that have a base for each host, and their names in the proxy's routes.
pub(crate) const HOSTED_SOURCES: [(Source, &str); 2] =
    [(Source::Images, "images"), (Source::Downloads, "downloads")];

pub(crate) fn keys() -> impl Iterator<Item = (Source, &'static str)> {
    SOURCES
        .map(|(source, key, _)| (source, key))
        .into_iter()
        .chain(HOSTED_SOURCES)
}

pub(crate) fn key(source: Source) -> &'static str {
    keys()
        .find(|(known, _)| *known == source)
        .map_or("", |(_, key)| key)
}

impl Settings {
    /// Reads a settings file, which may have comments.
    pub fn parse(text: &str) -> Result<Self, Message> {
        let mut settings = Self::read(text)?;
        for (key, address) in &mut settings.sources {
            let name = format!("sources.{key}");
            if !SOURCES.iter().any(|(_, known, _)| known == key) {
                return Err(say::settings_unknown_key(
                    name,
                    SOURCES.map(|(_, key, _)| key).join(", "),
                ));
            }
            if let Some(address) = address {
                *address = base_url(key, address).ok_or_else(|| say::settings_bad_address(name))?;
            }
        }
        for (host, address) in &mut settings.mirrors {
            let invalid = || say::settings_bad_address(format!("mirrors.{host}"));
            *address = base_url(host, address).ok_or_else(invalid)?;
        }
        if let Some(flaw) = settings.set_aside.iter().find_map(set_aside::Entry::flaw) {
            return Err(flaw);
        }
        match settings.policy.unknown_license() {
            Some(license) => Err(say::policy_unknown_license(license)),
            None => Ok(settings),
        }
    }

    fn read(text: &str) -> Result<Self, Message> {
        let parsed = jsonc_parser::parse_to_serde_value(
            text.trim_start_matches('\u{feff}'),
            &Default::default(),
        );
        let value: Option<Value> = parsed.map_err(|error| {
            let complaint = error.kind().to_string().to_lowercase();
            say::input_syntax(
                "JSON",
                error.line_display(),
                error.column_display(),
                complaint,
            )
        })?;
        let mut settings = match value {
            None => Self::default(),
            Some(object @ Value::Object(_)) => {
                serde_json::from_value(object).map_err(say::settings_invalid)?
            }
            Some(_) => return Err(say::settings_invalid("expected an object")),
        };
        settings.proxy = settings.proxy.filter(|proxy| !proxy.trim().is_empty());
        Ok(settings)
    }

    /// A message for each key that means nothing, other than those that people use for comments.
    pub fn unknown_keys(&self) -> Vec<Message> {
        let misspelt = self
            .unknown
            .keys()
            .filter(|key| key.starts_with(char::is_alphabetic));
        misspelt
            .map(|key| say::settings_unknown_key(key, KEYS))
            .collect()
    }

    /// False where the settings name another GitHub, as on a network that is cut off on purpose.
    pub fn needs_internet(&self) -> bool {
        self.base(Source::Github) == Self::default().base(Source::Github)
    }

    pub(crate) fn mirror(&self, host: &str) -> Option<&str> {
        self.mirrors.get(host).map(String::as_str)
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
                let invalid = || say::settings_bad_address(name);
                // It is where the user installs from, even if that is plain HTTP.
                let url = Url::parse(address.trim())
                    .ok()
                    .filter(|url| matches!(url.scheme(), "http" | "https"));
                let url = url.ok_or_else(invalid)?;
                self.sign_ins.extend(sign_in(&url));
                self.sources.insert(key.to_owned(), Some(base_of(key, url)));
            }
        }
        Ok(self)
    }

    /// The `Authorization` header for a request to this address, if it is the user's mirror's.
    pub(crate) fn mirror_sign_in(&self, url: &Url) -> Option<&str> {
        let is_it = |(origin, _): &&(String, String)| *origin == url.origin().ascii_serialization();
        let (_, header) = self.sign_ins.iter().find(is_it)?;
        self.is_personal.then_some(header)
    }

    /// A source's base URL without a final slash, unless it is a registry that has yet to be found.
    pub(crate) fn base(&self, source: Source) -> Option<&str> {
        let (_, key, real) = SOURCES.iter().find(|(known, ..)| *known == source)?;
        self.sources.get(*key).and_then(Option::as_deref).or(*real)
    }
}

/// Without credentials, since bases show up in reports and in the page's settings.
pub(crate) fn base_url(key: &str, address: &str) -> Option<String> {
    let url = Url::parse(address.trim()).ok()?;
    let allowed = url.scheme() == "https" || (url.scheme() == "http" && address::is_loopback(&url));
    allowed.then(|| base_of(key, url))
}

fn base_of(key: &str, url: Url) -> String {
    let url = address::without_secrets(url);
    let base = url.as_str().trim_end_matches('/');
    let without_index = base.strip_suffix("/simple").filter(|_| key == "pypi");
    without_index.unwrap_or(base).to_owned()
}

fn sign_in(url: &Url) -> Option<(String, String)> {
    let pair = format!("{}:{}", url.username(), url.password().unwrap_or_default());
    let encoded = BASE64_STANDARD.encode(Vec::from_iter(percent_decode_str(&pair)));
    (pair != ":").then(|| {
        (
            url.origin().ascii_serialization(),
            format!("Basic {encoded}"),
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_file_wins_over_the_environment_and_credentials_go_to_their_mirror_alone() {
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

        let sign_in = |is_personal, address: &str| {
            let settings = Settings {
                is_personal,
                ..settings.clone()
            };
            settings
                .mirror_sign_in(&address.parse().unwrap())
                .map(str::to_owned)
        };
        assert_eq!(
            sign_in(true, "https://pypi.example/files/a").unwrap(),
            "Basic bWU6c2VjcmV0"
        );
        assert_eq!(sign_in(true, "https://other.example/"), None);
        assert_eq!(sign_in(false, "https://pypi.example/files/a"), None);
    }

    #[test]
    fn a_misspelt_key_is_reported_and_a_comment_is_not() {
        let settings =
            Settings::parse(r#"{"alow_local": true, "$schema": "", "mirrors": {}}"#).unwrap();
        let reported: Vec<_> = settings
            .unknown_keys()
            .iter()
            .map(Message::to_string)
            .collect();
        assert_eq!(reported.len(), 1);
        assert!(
            reported[0].contains("unknown key, alow_local."),
            "{reported:?}"
        );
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
                .contains("unknown key, sources.githab. Known are: github")
        );
        assert!(error("[]").contains("expected an object"));
    }
}
