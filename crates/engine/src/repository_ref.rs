//! The name of a repository.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::encode_component;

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

    pub(crate) fn revision_url(&self, revision: &str) -> String {
        let revision = encode_component(revision);
        match self.forge() {
            Some(Forge::GitLab) => format!("{self}/-/tree/{revision}"),
            Some(Forge::Codeberg) => format!("{self}/src/{revision}"),
            _ => format!("{self}/tree/{revision}"),
        }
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
