//! The kinds of package, and what the checks need to know about each.

use strum::VariantArray;

use crate::internal::facts::Source;

/// A kind of package. `mcp_vet_collect` has a module for each, which fetches its facts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, VariantArray)]
#[allow(missing_docs)]
pub enum Ecosystem {
    Npm,
    Pypi,
}

pub(crate) struct Conventions {
    /// The type in a package URL.
    key: &'static str,
    /// Who tells whether a package exists.
    source: Source,
    /// deps.dev's name for it, if deps.dev knows it.
    deps_dev_system: Option<&'static str>,
    /// The popular names that a package's is compared with.
    pub(crate) popular: Option<mcp_vet_detect::Registry>,
    /// The one spelling of a name, or none if it is no name.
    pub(crate) canonical_name: fn(&str) -> Option<String>,
}

impl Ecosystem {
    /// All of them.
    pub const ALL: &[Self] = Self::VARIANTS;

    pub(crate) fn conventions(self) -> Conventions {
        match self {
            Self::Npm => Conventions {
                key: "npm",
                source: Source::Npm,
                deps_dev_system: Some("npm"),
                popular: Some(mcp_vet_detect::Registry::Npm),
                canonical_name: npm_name,
            },
            Self::Pypi => Conventions {
                key: "pypi",
                source: Source::Pypi,
                deps_dev_system: Some("pypi"),
                popular: Some(mcp_vet_detect::Registry::Pypi),
                canonical_name: pypi_name,
            },
        }
    }

    /// Its type in a package URL.
    pub fn key(self) -> &'static str {
        self.conventions().key
    }

    /// The one with this type in a package URL.
    pub fn from_key(key: &str) -> Option<Self> {
        Self::ALL
            .iter()
            .copied()
            .find(|known| key.eq_ignore_ascii_case(known.key()))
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
