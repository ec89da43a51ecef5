//! The list of all of a package's versions, and the one that npm would choose.

use jiff::Timestamp;
use nodejs_semver::{Range, Version};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;
use std::collections::BTreeMap;

/// Versions stay unparsed, since a packument can hold thousands.
#[derive(Deserialize)]
pub(super) struct Packument<'a> {
    #[serde(default, rename = "dist-tags")]
    pub(super) tags: BTreeMap<String, Value>,
    #[serde(default, borrow)]
    pub(super) versions: BTreeMap<String, &'a RawValue>,
    #[serde(default)]
    pub(super) time: Value,
    #[serde(default)]
    pub(super) maintainers: Value,
    #[serde(default)]
    pub(super) readme: Value,
}

impl Packument<'_> {
    /// The version that npm would install.
    pub(super) fn pick(&self, wanted: Option<&str>) -> Option<(&str, &RawValue)> {
        let tagged = |tag: &str| self.tags.get(tag).and_then(Value::as_str);
        let exact = |version: &str| {
            self.versions
                .get_key_value(version)
                .map(|(key, value)| (key.as_str(), *value))
        };
        let wanted = wanted.or(tagged("latest")).unwrap_or("*");
        exact(
            tagged(wanted)
                .unwrap_or(wanted)
                .trim_start_matches(['v', '=']),
        )
        .or_else(|| {
            let range = Range::parse(wanted).ok()?;
            let fits = |version: &Version| range.satisfies(version);
            let latest = tagged("latest")
                .filter(|latest| self.versions.contains_key(*latest))
                .and_then(|latest| Version::parse(latest).ok())
                .filter(fits);
            let highest = || {
                self.versions
                    .keys()
                    .filter_map(|key| Version::parse(key).ok())
                    .filter(fits)
                    .max()
            };
            exact(&latest.or_else(highest)?.to_string())
        })
    }

    /// The packument's README is that of the version published last.
    pub(super) fn is_newest(&self, version: &str) -> bool {
        let published = |version: &str| self.time.get(version).and_then(Value::as_str);
        self.versions
            .keys()
            .all(|other| published(other) <= published(version))
    }

    pub(super) fn published_at(&self, version: &str) -> Option<Timestamp> {
        self.time.get(version)?.as_str()?.parse().ok()
    }

    /// The lower versions, without prereleases unless this is one.
    pub(super) fn dated_before(&self, version: &str) -> Vec<((Version, &str), Timestamp)> {
        let Ok(present) = Version::parse(version) else {
            return Vec::new();
        };
        let dated = self.versions.keys().filter_map(|number| {
            let other = Version::parse(number).ok()?;
            let counts = other < present && (present.is_prerelease() || !other.is_prerelease());
            counts.then_some(((other, number.as_str()), self.published_at(number)?))
        });
        dated.collect()
    }

    pub(super) fn attested_before(&self, version: &str) -> Option<String> {
        let own = Version::parse(version).ok()?;
        let attested = self
            .versions
            .iter()
            .filter(|(_, document)| document.get().contains("\"attestations\":"));
        let earlier = attested
            .filter_map(|(key, _)| Version::parse(key).ok())
            .filter(|other| *other < own);
        earlier
            .filter(|other| !other.is_prerelease())
            .max()
            .map(|newest| newest.to_string())
    }
}
