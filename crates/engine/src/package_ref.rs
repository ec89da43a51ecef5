//! The name of a package.

use std::fmt;

use packageurl::PackageUrl;
use serde::{Deserialize, Serialize};

use crate::encode_component;
use crate::internal::Ecosystem;

/// npm's limit, which no other registry exceeds.
const NAME_BYTES: usize = 214;
const VERSION_BYTES: usize = 128;
/// `packageurl` lower-cases the names of most types, but `JSONStream` and `jsonstream` are two
/// npm packages. So every name passes through it as this type, which it leaves alone.
const CASE_KEEPING_TYPE: &str = "generic";

/// A package, written as a package URL such as `pkg:npm/%40acme/tides@1.4.0`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct PackageRef {
    ecosystem: Ecosystem,
    name: String,
    version: Option<String>,
}

impl PackageRef {
    /// Checks and normalises a name. `latest` and placeholders pin no version.
    #[doc(hidden)]
    pub fn of(ecosystem: Ecosystem, name: &str, version: Option<&str>) -> Option<Self> {
        let name = (ecosystem.conventions().canonical_name)(name)?;
        let unpinned = Self {
            ecosystem,
            name,
            version: None,
        };
        (unpinned.name.len() <= NAME_BYTES).then(|| unpinned.at(version))
    }

    /// The same package at another version, or at none.
    pub fn at(&self, version: Option<&str>) -> Self {
        Self {
            ecosystem: self.ecosystem,
            name: self.name.clone(),
            version: version.filter(|version| pins(version)).map(str::to_owned),
        }
    }

    /// Its kind.
    #[doc(hidden)]
    pub fn ecosystem(&self) -> Ecosystem {
        self.ecosystem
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
        match &self.version {
            Some(version) => format!("{}@{version}", self.name),
            None => self.name.clone(),
        }
    }

    /// The popular packages that this name resembles closely enough to need their owners looked up.
    pub fn popular_neighbours(&self) -> Vec<Self> {
        crate::checks::package_name::serious_resemblances(self)
            .iter()
            .filter_map(|near| Self::of(self.ecosystem, &near.popular, None))
            .collect()
    }

    /// Where people can read about it.
    pub(crate) fn page(&self) -> String {
        let system = self.ecosystem.deps_dev_system().unwrap_or_default();
        let mut page = format!("https://deps.dev/{system}/{}", encode_component(&self.name));
        page.extend(
            self.version()
                .map(|version| format!("/{}", encode_component(version))),
        );
        page
    }

    fn to_package_url(&self) -> packageurl::Result<String> {
        let (namespace, name) = match self.name.rsplit_once('/') {
            Some((namespace, name)) => (Some(namespace), name),
            None => (None, self.name.as_str()),
        };
        let mut url = PackageUrl::new(CASE_KEEPING_TYPE, name)?;
        if let Some(namespace) = namespace {
            url.with_namespace(namespace)?;
        }
        if let Some(version) = self.version() {
            url.with_version(version)?;
        }
        // Histories are stored under this text, in which these two have always been encoded.
        let text = url.to_string().replace('*', "%2A").replace('!', "%21");
        Ok(text.replacen(CASE_KEEPING_TYPE, self.ecosystem.key(), 1))
    }

    fn from_package_url(text: &str) -> Option<Self> {
        let (kind, rest) = text
            .strip_prefix("pkg:")?
            .trim_start_matches('/')
            .split_once('/')?;
        let url: PackageUrl<'_> = format!("pkg:{CASE_KEEPING_TYPE}/{rest}").parse().ok()?;
        let name = match url.namespace() {
            Some(namespace) => format!("{namespace}/{}", url.name()),
            None => url.name().to_owned(),
        };
        Self::of(Ecosystem::from_key(kind)?, &name, url.version())
    }
}

fn pins(version: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b".-+_!^~<>=*|, ".contains(&byte);
    version != "latest"
        && version.len() <= VERSION_BYTES
        && version.bytes().any(|byte| byte.is_ascii_alphanumeric())
        && version.bytes().all(is_allowed)
}

impl fmt::Display for PackageRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.to_package_url().map_err(|_| fmt::Error)?)
    }
}

impl From<PackageRef> for String {
    fn from(package: PackageRef) -> Self {
        package.to_string()
    }
}

impl TryFrom<String> for PackageRef {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        Self::from_package_url(&text)
            .ok_or("expected a package URL such as pkg:npm/name@1.0.0 or pkg:pypi/name")
    }
}

#[cfg(test)]
mod tests {
    use super::PackageRef;

    #[test]
    fn a_package_url_keeps_the_spelling_that_histories_are_stored_under() {
        for text in [
            "pkg:npm/%40acme/tides@1.4.0",
            "pkg:npm/JSONStream",
            "pkg:npm/tides@%5E1.2%20%7C%7C%202.%2A",
            "pkg:pypi/tide-mcp@1%212.0%2Blocal",
        ] {
            let package = PackageRef::try_from(text.to_owned()).unwrap();
            assert_eq!(package.to_string(), text);
        }
    }
}
