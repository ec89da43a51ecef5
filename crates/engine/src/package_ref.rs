//! The name of a package.

use std::fmt;

use packageurl::PackageUrl;
use serde::{Deserialize, Serialize};

use crate::Ecosystem;
use crate::ecosystem::Naming;
use crate::encode_component;

/// The limit of an image's name, which no other kind exceeds.
const NAME_BYTES: usize = 255;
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
    /// Only an image has one.
    tag: Option<String>,
}

impl PackageRef {
    /// Checks and normalises a name. `latest` and placeholders pin no version.
    pub fn new(ecosystem: Ecosystem, name: &str, version: Option<&str>) -> Option<Self> {
        let name = (ecosystem.conventions().canonical_name)(name)?;
        let unpinned = Self {
            ecosystem,
            name,
            version: None,
            tag: None,
        };
        (unpinned.name.len() <= NAME_BYTES).then(|| unpinned.at(version))
    }

    /// The same package at another version, or at none.
    pub fn at(&self, version: Option<&str>) -> Self {
        Self {
            ecosystem: self.ecosystem,
            name: self.name.clone(),
            version: version
                .filter(|version| self.can_be_version(version))
                .map(str::to_owned),
            tag: None,
        }
    }

    fn can_be_version(&self, text: &str) -> bool {
        match self.naming() {
            Naming::Registered => pins(text),
            Naming::Image | Naming::Download => is_digest(text),
        }
    }

    fn naming(&self) -> Naming {
        self.ecosystem.conventions().naming
    }

    /// The same image, under a tag. `latest` and placeholders pin nothing.
    pub fn tagged(self, tag: Option<&str>) -> Self {
        let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"._-".contains(&byte);
        let tag = tag.filter(|tag| pins(tag) && tag.bytes().all(is_allowed));
        Self {
            tag: tag.map(str::to_owned),
            ..self
        }
    }

    /// The same package at a version, or the same image under a tag. None if this is neither.
    pub fn at_version_or_tag(&self, text: &str) -> Option<Self> {
        let mut other = self.at(Some(text));
        if self.naming() == Naming::Image {
            other = other.tagged(Some(text));
        }
        (other.version.is_some() || other.tag.is_some()).then_some(other)
    }

    /// An image's tag.
    pub fn tag(&self) -> Option<&str> {
        self.tag.as_deref()
    }

    /// Its name and version, as its installer takes them.
    pub fn pinned(&self) -> String {
        let sign = self.ecosystem.conventions().pin_sign;
        format!("{}{sign}{}", self.name, self.version().unwrap_or_default())
    }

    /// Whether both are the same package, at whichever versions.
    pub fn is_same_package(&self, other: &Self) -> bool {
        // Only npm tells two packages apart by their case.
        let minds_case = self.ecosystem == Ecosystem::Npm;
        self.ecosystem == other.ecosystem
            && (self.name == other.name
                || !minds_case && self.name.eq_ignore_ascii_case(&other.name))
    }

    /// Its name as deps.dev and OSV write it.
    pub fn registry_name(&self) -> String {
        self.name
            .replace('/', self.ecosystem.conventions().name_separator)
    }

    /// Its name for people, which for a download is that of the file.
    pub fn short_name(&self) -> &str {
        match self.naming() {
            Naming::Download => self.last_segment(),
            Naming::Registered | Naming::Image => &self.name,
        }
    }

    fn last_segment(&self) -> &str {
        self.name.rsplit('/').next().unwrap_or_default()
    }

    /// Its kind.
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
        let name = self.short_name();
        match (self.naming(), &self.tag, &self.version) {
            (_, Some(tag), _) => format!("{name}:{tag}"),
            (Naming::Registered, _, Some(version)) => format!("{name}@{version}"),
            (Naming::Image, _, Some(digest)) => format!("{name}@{digest:.19}"),
            _ => name.to_owned(),
        }
    }

    /// The popular packages that this name resembles closely enough to need their owners looked up.
    pub fn popular_neighbours(&self) -> Vec<Self> {
        crate::checks::package_name::serious_resemblances(self)
            .iter()
            .filter_map(|near| Self::new(self.ecosystem, &near.popular, None))
            .collect()
    }

    /// Where people can read about it.
    pub fn page(&self) -> String {
        match (self.naming(), self.name.strip_prefix("docker.io/")) {
            (Naming::Download, _) => self.name.clone(),
            (Naming::Image, Some(path)) => format!("https://hub.docker.com/r/{path}"),
            (Naming::Image, None) => format!("https://{}", self.name),
            (Naming::Registered, _) => {
                let system = self.ecosystem.deps_dev_system().unwrap_or_default();
                let name = self.registry_name();
                let path = [name.as_str()]
                    .into_iter()
                    .chain(self.version())
                    .map(encode_component);
                format!(
                    "https://deps.dev/{system}/{}",
                    path.collect::<Vec<_>>().join("/")
                )
            }
        }
    }

    fn to_package_url(&self) -> packageurl::Result<String> {
        let mut url = PackageUrl::new(CASE_KEEPING_TYPE, self.last_segment())?;
        match (self.naming(), self.name.rsplit_once('/')) {
            (Naming::Registered, Some((namespace, _))) => _ = url.with_namespace(namespace)?,
            (Naming::Registered, None) => {}
            (Naming::Image, _) => _ = url.add_qualifier("repository_url", self.name())?,
            (Naming::Download, _) => _ = url.add_qualifier("download_url", self.name())?,
        }
        if let Some(version) = self.version() {
            url.with_version(version)?;
        }
        if let Some(tag) = self.tag() {
            url.add_qualifier("tag", tag)?;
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
        let ecosystem = Ecosystem::from_key(kind)?;
        let url: PackageUrl<'_> = format!("pkg:{CASE_KEEPING_TYPE}/{rest}").parse().ok()?;
        let qualifier = |key: &str| url.qualifiers().get(key).map(|value| &**value);
        let path = match url.namespace() {
            Some(namespace) => format!("{namespace}/{}", url.name()),
            None => url.name().to_owned(),
        };
        match ecosystem.conventions().naming {
            Naming::Registered => Self::new(ecosystem, &path, url.version()),
            Naming::Download => Self::new(ecosystem, qualifier("download_url")?, url.version()),
            Naming::Image => {
                let name = image_name(qualifier("repository_url"), &path);
                let image = Self::new(ecosystem, &name, url.version())?;
                // `pkg:docker` has the tag in the place of the version.
                Some(image.tagged(qualifier("tag").or(url.version())))
            }
        }
    }
}

/// In `pkg:oci` the address is the whole name, and in `pkg:docker` only its host.
fn image_name(address: Option<&str>, path: &str) -> String {
    match address.map(|address| address.trim_start_matches("https://")) {
        Some(whole) if whole.contains('/') => whole.to_owned(),
        Some(host) => format!("{host}/{path}"),
        None if path.contains('/') => format!("docker.io/{path}"),
        None => format!("docker.io/library/{path}"),
    }
}

fn is_digest(text: &str) -> bool {
    let is_lower_hex = |byte: u8| matches!(byte, b'0'..=b'9' | b'a'..=b'f');
    text.strip_prefix("sha256:")
        .is_some_and(|hex| hex.len() == 64 && hex.bytes().all(is_lower_hex))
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
            "pkg:golang/github.com/Acme/tides/v2@v2.1.0",
            "pkg:nuget/Acme.Tides@1.2.0",
            "pkg:oci/tides?repository_url=ghcr.io%2Facme%2Ftides&tag=1.2.0",
        ] {
            let package = PackageRef::try_from(text.to_owned()).unwrap();
            assert_eq!(package.to_string(), text);
        }
    }
}
