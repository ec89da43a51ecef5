//! The kinds of package, and what the checks need to know about each.

use strum::VariantArray;

use crate::facts::Source;

/// A kind of package. `mcp_vet_collect` has a module for each, which fetches its facts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, VariantArray)]
#[allow(missing_docs)]
pub enum Ecosystem {
    Npm,
    Pypi,
    /// A container image.
    Oci,
    /// An MCP bundle, which is a file to download.
    Mcpb,
    Golang,
    Cargo,
    Nuget,
    /// Only met as a dependency.
    Maven,
}

pub(crate) struct Conventions {
    /// The type in a package URL.
    key: &'static str,
    /// What else people and `server.json` call it.
    aliases: &'static [&'static str],
    /// Who tells whether a package exists.
    source: Source,
    /// deps.dev's name for it, if deps.dev knows it.
    deps_dev_system: Option<&'static str>,
    pub(crate) naming: Naming,
    /// The one spelling of a name, or none if it is no name.
    pub(crate) canonical_name: fn(&str) -> Option<String>,
    /// The popular names that a package's is compared with.
    pub(crate) popular: Option<PopularNames>,
    pub(crate) link: Link,
    /// What its registry writes where a package URL has a slash.
    pub(crate) name_separator: &'static str,
    /// What stands between a name and a version in a launch line.
    pub(crate) pin_sign: &'static str,
}

/// What a package's name and version are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Naming {
    /// A name in a registry, and a version, a range or a tag.
    Registered,
    /// `host/path`, and a digest. It may also have a tag.
    Image,
    /// An address, and a digest.
    Download,
}

#[derive(Clone, Copy)]
pub(crate) enum PopularNames {
    Npm,
    Pypi,
    Images,
}

/// How a package names its repository.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Link {
    /// Its author states it.
    Stated,
    /// It can be a base image's, or where a file happens to be kept. So if it names another
    /// repository, that is no finding.
    Incidental,
}

impl Conventions {
    /// For a registry that deps.dev describes under the same name.
    fn on_deps_dev(key: &'static str, canonical_name: fn(&str) -> Option<String>) -> Self {
        Self {
            key,
            aliases: &[],
            source: Source::DepsDev,
            deps_dev_system: Some(key),
            naming: Naming::Registered,
            canonical_name,
            popular: None,
            link: Link::Stated,
            name_separator: "/",
            pin_sign: "@",
        }
    }
}

impl Ecosystem {
    /// All of them.
    pub const ALL: &[Self] = Self::VARIANTS;

    pub(crate) fn conventions(self) -> Conventions {
        match self {
            Self::Npm => Conventions {
                source: Source::Npm,
                popular: Some(PopularNames::Npm),
                ..Conventions::on_deps_dev("npm", npm_name)
            },
            Self::Pypi => Conventions {
                source: Source::Pypi,
                popular: Some(PopularNames::Pypi),
                pin_sign: "==",
                ..Conventions::on_deps_dev("pypi", pypi_name)
            },
            Self::Oci => Conventions {
                key: "oci",
                aliases: &["docker", "image"],
                source: Source::Images,
                deps_dev_system: None,
                naming: Naming::Image,
                canonical_name: image_name,
                popular: Some(PopularNames::Images),
                link: Link::Incidental,
                name_separator: "/",
                pin_sign: "@",
            },
            Self::Mcpb => Conventions {
                key: "generic",
                aliases: &["mcpb", "dxt"],
                source: Source::Downloads,
                deps_dev_system: None,
                naming: Naming::Download,
                canonical_name: download_address,
                popular: None,
                link: Link::Incidental,
                name_separator: "/",
                pin_sign: "#",
            },
            Self::Golang => Conventions {
                aliases: &["go"],
                deps_dev_system: Some("go"),
                ..Conventions::on_deps_dev("golang", module_name)
            },
            Self::Cargo => Conventions {
                aliases: &["crate"],
                ..Conventions::on_deps_dev("cargo", word_name)
            },
            Self::Nuget => Conventions::on_deps_dev("nuget", word_name),
            Self::Maven => Conventions {
                name_separator: ":",
                ..Conventions::on_deps_dev("maven", path_name)
            },
        }
    }

    /// Its type in a package URL.
    pub fn key(self) -> &'static str {
        self.conventions().key
    }

    /// The one with this type in a package URL, or with this other name.
    pub fn from_key(key: &str) -> Option<Self> {
        let key = key.to_ascii_lowercase();
        let is_called = |known: &Self| {
            known.key() == key || known.conventions().aliases.contains(&key.as_str())
        };
        Self::ALL.iter().copied().find(is_called)
    }

    /// The source that tells whether a package exists.
    pub fn source(self) -> Source {
        self.conventions().source
    }

    /// deps.dev's name for it, if deps.dev knows it.
    pub fn deps_dev_system(self) -> Option<&'static str> {
        self.conventions().deps_dev_system
    }
}

/// Letters outside ASCII are let in so that look-alike names can be judged.
fn is_word(word: &str) -> bool {
    word.chars().any(char::is_alphanumeric)
        && !word.starts_with(['.', '-'])
        && word
            .chars()
            .all(|c| c.is_alphanumeric() || "-_.~".contains(c))
}

fn npm_name(name: &str) -> Option<String> {
    let scoped = name.strip_prefix('@').and_then(|rest| rest.split_once('/'));
    let is_valid = match scoped {
        Some((scope, base)) => is_word(scope) && is_word(base.trim_start_matches('-')),
        None => is_word(name),
    };
    is_valid.then(|| name.to_owned())
}

/// Normalised as in PEP 503.
fn pypi_name(name: &str) -> Option<String> {
    let words: Vec<_> = name
        .split(['-', '_', '.'])
        .filter(|word| !word.is_empty())
        .collect();
    is_word(name).then(|| words.join("-").to_lowercase())
}

fn word_name(name: &str) -> Option<String> {
    is_word(name).then(|| name.to_owned())
}

fn path_name(name: &str) -> Option<String> {
    (name.contains('/') && name.split('/').all(is_word)).then(|| name.to_owned())
}

/// A host alone can be a module, as `gocloud.dev` is.
fn module_name(name: &str) -> Option<String> {
    path_name(name).or_else(|| word_name(name).filter(|host| host.contains('.')))
}

/// `host/path`, where the host may have a port.
fn image_name(name: &str) -> Option<String> {
    let (host, path) = name.split_once('/')?;
    let is_valid =
        name.is_ascii() && host.splitn(2, ':').all(is_word) && path.split('/').all(is_word);
    is_valid.then(|| name.to_ascii_lowercase())
}

/// A plain web address, without credentials, query or placeholder.
fn download_address(name: &str) -> Option<String> {
    let rest = name
        .strip_prefix("https://")
        .or(name.strip_prefix("http://"))?;
    let (host, path) = rest.split_once('/')?;
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.~/%+@".contains(&byte);
    let is_valid =
        host.splitn(2, ':').all(is_word) && path.bytes().all(is_allowed) && !path.contains("..");
    is_valid.then(|| name.to_owned())
}
