//! The names of the things that get checked.

use std::fmt;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde::{Deserialize, Serialize};

use crate::Message;

/// Percent-encodes text as one path segment or query value.
pub fn encode_component(text: &str) -> String {
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC
        .remove(b'-')
        .remove(b'_')
        .remove(b'.')
        .remove(b'~');
    utf8_percent_encode(text, RESERVED).to_string()
}

/// One server: at most one repository, its packages and its endpoints.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Subject {
    /// What a client configuration calls it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Where its source is.
    pub repository: Option<RepositoryRef>,
    /// Its folder in that repository.
    pub subfolder: Option<String>,
    /// Its npm and PyPI packages.
    pub packages: Vec<PackageRef>,
    /// Its remote endpoints, without credentials or query.
    pub endpoints: Vec<String>,
    /// Its name in the MCP Registry.
    pub listing: Option<String>,
    /// The parts that cannot be checked, each with the reason.
    pub unsupported: Vec<Message>,
    /// How the parts came to be named.
    #[serde(skip_serializing_if = "Origin::is_user")]
    pub origin: Origin,
}

/// How a subject's parts came to be named.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    /// The user named them.
    #[default]
    User,
    /// A `server.json` declares them, so the repository is only the publisher's claim.
    ServerJson,
    /// The user gave a name without a registry: the packages are alternatives.
    BareName,
}

impl Origin {
    fn is_user(&self) -> bool {
        *self == Self::User
    }
}

impl Subject {
    /// Whether it names anything that can be checked.
    pub fn is_checkable(&self) -> bool {
        self.repository.is_some()
            || self.listing.is_some()
            || !self.packages.is_empty()
            || !self.endpoints.is_empty()
    }

    /// A target that resolves to this subject again. It holds no secret, so links and storage can use it.
    pub fn target(&self) -> String {
        let mut parts = self.parts();
        match self.origin {
            Origin::User if parts.len() == 1 => parts.remove(0),
            Origin::BareName if !self.packages.is_empty() => self.packages[0].label(),
            _ => {
                let bare = Self {
                    name: None,
                    unsupported: Vec::new(),
                    ..self.clone()
                };
                serde_json::json!({ "subjects": [bare] }).to_string()
            }
        }
    }

    /// A short name for people.
    pub fn title(&self) -> String {
        let repository = self
            .repository
            .as_ref()
            .map(|repository| match &self.subfolder {
                Some(folder) => format!("{}/{folder}", repository.path),
                None => repository.path.clone(),
            });
        let package = self.packages.first().map(|package| package.name.clone());
        let title = self
            .name
            .clone()
            .or(package)
            .or(self.listing.clone())
            .or(repository);
        crate::message::one_line(
            &title
                .or(self.endpoints.first().cloned())
                .unwrap_or_default(),
        )
    }

    /// Each named part, as a target of its own.
    pub fn parts(&self) -> Vec<String> {
        let repository = self
            .repository
            .iter()
            .map(|repository| repository.folder_url(self.subfolder.as_deref()));
        let packages = self.packages.iter().map(PackageRef::to_string);
        self.listing
            .iter()
            .cloned()
            .chain(repository)
            .chain(packages)
            .chain(self.endpoints.iter().cloned())
            .collect()
    }
}

/// A code host whose API can be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Forge {
    GitHub,
    GitLab,
    Codeberg,
}

/// A repository, written `https://host/owner/name`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct RepositoryRef {
    host: String,
    path: String,
}

impl RepositoryRef {
    /// Checks a host and an `owner/name` path, which on GitLab may have more segments.
    pub fn new(host: &str, path: &str) -> Option<Self> {
        let is_name = |name: &str| {
            !matches!(name, "" | "." | "..")
                && name
                    .bytes()
                    .all(|b| b.is_ascii_alphanumeric() || b"-_.~+".contains(&b))
        };
        let valid = is_name(host)
            && path.contains('/')
            && path.len() <= 255
            && path.split('/').all(is_name);
        valid.then(|| Self {
            host: host.to_ascii_lowercase(),
            path: path.to_owned(),
        })
    }

    /// The `owner/name` part.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The host's name.
    pub fn host(&self) -> &str {
        &self.host
    }

    /// The forge, if it is one that can be read.
    pub fn forge(&self) -> Option<Forge> {
        match self.host.as_str() {
            "github.com" => Some(Forge::GitHub),
            "gitlab.com" => Some(Forge::GitLab),
            "codeberg.org" => Some(Forge::Codeberg),
            _ => None,
        }
    }

    /// Whether both are spelled alike. Forges ignore case.
    pub fn is_spelled_like(&self, other: &Self) -> bool {
        self.host == other.host && self.path.eq_ignore_ascii_case(&other.path)
    }

    pub(crate) fn folder_url(&self, folder: Option<&str>) -> String {
        folder.map_or_else(|| self.to_string(), |folder| self.page("tree", folder))
    }

    pub(crate) fn file_url(&self, file: &str) -> String {
        self.page("blob", file)
    }

    pub(crate) fn commit_url(&self, commit: &str) -> String {
        format!("{self}/commit/{}", encode_component(commit))
    }

    fn page(&self, kind: &str, path: &str) -> String {
        let path = path
            .split('/')
            .map(encode_component)
            .collect::<Vec<_>>()
            .join("/");
        match self.forge() {
            Some(Forge::GitLab) => format!("{self}/-/{kind}/HEAD/{path}"),
            Some(Forge::Codeberg) => format!("{self}/src/branch/HEAD/{path}"),
            _ => format!("{self}/{kind}/HEAD/{path}"),
        }
    }
}

impl fmt::Display for RepositoryRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "https://{}/{}", self.host, self.path)
    }
}

impl From<RepositoryRef> for String {
    fn from(repository: RepositoryRef) -> Self {
        repository.to_string()
    }
}

impl TryFrom<String> for RepositoryRef {
    type Error = &'static str;

    fn try_from(url: String) -> Result<Self, Self::Error> {
        let parts = url
            .strip_prefix("https://")
            .and_then(|rest| rest.split_once('/'));
        parts
            .and_then(|(host, path)| Self::new(host, path))
            .ok_or("expected https://host/owner/name")
    }
}

/// A package registry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Registry {
    Npm,
    Pypi,
}

impl Registry {
    /// Its type in a package URL, which is also deps.dev's name for it.
    pub fn key(self) -> &'static str {
        match self {
            Self::Npm => "npm",
            Self::Pypi => "pypi",
        }
    }
}

/// A package, written as a package URL such as `pkg:npm/%40acme/tides@1.4.0`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct PackageRef {
    registry: Registry,
    name: String,
    version: Option<String>,
}

impl PackageRef {
    /// Checks a name, and normalises it as PyPI does. `latest` and placeholders pin no version.
    pub fn new(registry: Registry, name: &str, version: Option<&str>) -> Option<Self> {
        // Letters outside ASCII are let in so that look-alike names can be judged.
        let is_word = |word: &str| {
            word.chars().any(char::is_alphanumeric)
                && !word.starts_with(['.', '-'])
                && word
                    .chars()
                    .all(|c| c.is_alphanumeric() || "-_.~".contains(c))
        };
        let valid = match (
            registry,
            name.strip_prefix('@')
                .and_then(|scoped| scoped.split_once('/')),
        ) {
            (Registry::Npm, Some((scope, base))) => {
                is_word(scope) && is_word(base.trim_start_matches('-'))
            }
            _ => is_word(name),
        };
        let name = match registry {
            Registry::Npm => name.to_owned(),
            Registry::Pypi => {
                let words: Vec<_> = name
                    .split(['-', '_', '.'])
                    .filter(|word| !word.is_empty())
                    .collect();
                words.join("-").to_lowercase()
            }
        };
        (valid && name.len() <= 214).then(|| {
            Self {
                registry,
                name,
                version: None,
            }
            .at(version)
        })
    }

    /// The same package at another version, or at none.
    pub fn at(&self, version: Option<&str>) -> Self {
        let pins = |version: &&str| {
            !matches!(*version, "" | "latest" | "*")
                && version.len() <= 128
                && version.bytes().any(|b| b.is_ascii_alphanumeric())
                && version
                    .bytes()
                    .all(|b| b.is_ascii_alphanumeric() || b".-+_!^~<>=*| ".contains(&b))
        };
        Self {
            registry: self.registry,
            name: self.name.clone(),
            version: version.filter(pins).map(str::to_owned),
        }
    }

    /// Where it is published.
    pub fn registry(&self) -> Registry {
        self.registry
    }

    /// Its name, with the scope.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The pinned version, range or tag.
    pub fn version(&self) -> Option<&str> {
        self.version.as_deref()
    }

    /// `name@version`, as people write it.
    pub fn label(&self) -> String {
        self.version.as_ref().map_or_else(
            || self.name.clone(),
            |version| format!("{}@{version}", self.name),
        )
    }

    /// The popular packages that this name resembles closely enough to need their owners looked up.
    pub fn popular_neighbours(&self) -> Vec<Self> {
        let resemblances = crate::checks::package_name::serious_resemblances(self);
        resemblances
            .iter()
            .filter_map(|near| Self::new(self.registry, &near.popular, None))
            .collect()
    }
}

impl fmt::Display for PackageRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self
            .name
            .split('/')
            .map(encode_component)
            .collect::<Vec<_>>()
            .join("/");
        write!(f, "pkg:{}/{name}", self.registry.key())?;
        self.version
            .iter()
            .try_for_each(|version| write!(f, "@{}", encode_component(version)))
    }
}

impl From<PackageRef> for String {
    fn from(package: PackageRef) -> Self {
        package.to_string()
    }
}

impl TryFrom<String> for PackageRef {
    type Error = &'static str;

    fn try_from(purl: String) -> Result<Self, Self::Error> {
        let parse = || {
            let (kind, rest) = purl
                .strip_prefix("pkg:")?
                .trim_start_matches('/')
                .split_once('/')?;
            let registry = [Registry::Npm, Registry::Pypi]
                .into_iter()
                .find(|r| kind.eq_ignore_ascii_case(r.key()))?;
            let rest = percent_decode_str(rest.split(['?', '#']).next()?)
                .decode_utf8()
                .ok()?;
            match rest.rsplit_once('@') {
                Some((name, version)) if !name.is_empty() => {
                    Self::new(registry, name, Some(version))
                }
                _ => Self::new(registry, &rest, None),
            }
        };
        parse().ok_or("expected a package URL such as pkg:npm/name@1.0.0 or pkg:pypi/name")
    }
}
