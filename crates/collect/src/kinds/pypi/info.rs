//! What a project says of itself: its repository, its licence and its README.

use crate::repository_url;
use mcp_vet_engine::RepositoryRef;
use serde::Deserialize;
use serde_json::{Map, Value};

/// Keys of `project_urls` that name the source, best first.
const SOURCE_KEYS: [&str; 7] = [
    "source",
    "sourcecode",
    "repository",
    "github",
    "code",
    "repo",
    "homepage",
];

const SIDE_KEYS: [&str; 7] = [
    "issues",
    "issuetracker",
    "bugtracker",
    "tracker",
    "bugreports",
    "changelog",
    "releasenotes",
];

#[derive(Default, Deserialize)]
pub(super) struct Info {
    pub(super) version: String,
    pub(super) description: Option<String>,
    pub(super) home_page: Option<String>,
    pub(super) project_urls: Option<Map<String, Value>>,
    pub(super) license: Option<String>,
    pub(super) license_expression: Option<String>,
    pub(super) classifiers: Option<Vec<String>>,
    pub(super) requires_dist: Option<Vec<String>>,
    pub(super) yanked: Option<bool>,
    pub(super) yanked_reason: Option<String>,
    /// Whether it comes from an index that does not tell them.
    #[serde(skip)]
    pub(super) lacks_requirements: bool,
}

impl Info {
    pub(super) fn repository(&self) -> Option<(RepositoryRef, Option<String>)> {
        let link = |wanted: &str| {
            let plain = |key: &str| {
                key.to_lowercase()
                    .replace(|c: char| !c.is_alphanumeric(), "")
            };
            self.project_urls
                .iter()
                .flatten()
                .find(|(key, _)| plain(key) == wanted)
                .and_then(|(_, url)| url.as_str())
        };
        let links = || {
            SOURCE_KEYS
                .into_iter()
                .filter_map(link)
                .chain(self.home_page.as_deref())
        };
        let on_forge = |(repository, _): &(RepositoryRef, _)| repository.forge().is_some();
        let main = links().filter_map(repository_url::parse).find(on_forge);
        // A changelog's folder need not be the package's.
        let side = || {
            SIDE_KEYS
                .into_iter()
                .filter_map(link)
                .filter_map(repository_url::parse)
                .find(on_forge)
        };
        let any_link = || {
            let links = self
                .project_urls
                .iter()
                .flatten()
                .filter_map(|(_, url)| url.as_str());
            links.filter_map(repository_url::parse).find(on_forge)
        };
        let elsewhere = || {
            SOURCE_KEYS[..3]
                .iter()
                .filter_map(|key| link(key))
                .find_map(repository_url::parse)
        };
        main.or_else(|| {
            side()
                .or_else(any_link)
                .map(|(repository, _)| (repository, None))
        })
        .or_else(elsewhere)
    }

    pub(super) fn license(&self) -> Option<String> {
        let classified = self.classifiers.iter().flatten().find_map(|line| {
            match line.strip_prefix("License :: OSI Approved :: ")? {
                "MIT License" => Some("MIT"),
                "Apache Software License" => Some("Apache-2.0"),
                "ISC License (ISCL)" => Some("ISC"),
                "Mozilla Public License 2.0 (MPL 2.0)" => Some("MPL-2.0"),
                "GNU General Public License v3 (GPLv3)" => Some("GPL-3.0-only"),
                "GNU Affero General Public License v3" => Some("AGPL-3.0-only"),
                _ => None,
            }
        });
        let short = self.license.as_deref().filter(|text| text.len() <= 100);
        [self.license_expression.as_deref(), classified, short]
            .into_iter()
            .flatten()
            .find(|text| !text.is_empty())
            .map(str::to_owned)
    }
}
