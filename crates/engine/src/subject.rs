//! What gets checked: one server, and its parts.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::facts::{Private, Setup};
use crate::lists::add_new;
use crate::{Message, PackageRef, RepositoryRef};

/// One server: at most one repository, its packages and its endpoints.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Subject {
    /// What a client configuration calls it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Where its source is.
    pub repository: Option<RepositoryRef>,
    /// Its folder in that repository.
    pub subfolder: Option<String>,
    /// The branch, tag or commit, if the repository itself is what gets installed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub revision: Option<String>,
    /// The branch, tag or commit that its address names. Its source is read beside its packages.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub branch: Option<String>,
    /// Whether the repository is cloned to be run, so that its source is read on any branch.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_cloned: bool,
    /// Which plugin of that repository is meant, if it is taken for a plugin or a marketplace.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plugin: Option<Plugin>,
    /// Its packages.
    pub packages: Vec<PackageRef>,
    /// Packages that run with it, such as wrappers. They can fail a check, and earn no points.
    #[cfg_attr(test, schemars(skip_serializing_if = "Vec::is_empty"))]
    pub companions: Vec<PackageRef>,
    /// The extras that are asked for, by the name of their package.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub extras: BTreeMap<String, Vec<String>>,
    /// Its launcher takes no version that was published after this time.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, schemars(with = "Option<String>"))]
    #[serde(deserialize_with = "crate::timestamp::optional")]
    pub published_before: Option<Timestamp>,
    /// What may change the code that runs, and was not followed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unchecked_code: Vec<Unfollowed>,
    /// The origins of the registries that its launch line names.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub registries: Vec<String>,
    /// Its remote endpoints, without credentials.
    pub endpoints: Vec<String>,
    /// Its name in the MCP Registry.
    pub listing: Option<String>,
    /// The parts that cannot be checked, each with the reason.
    pub unsupported: Vec<Message>,
    /// How the parts came to be named.
    #[serde(skip_serializing_if = "Origin::is_user")]
    pub origin: Origin,
    /// The variables and headers that its `server.json` declares to be secret.
    #[serde(skip)]
    pub listed_secrets: Vec<String>,
    /// How the user's configuration starts it. It is their own affair, so no link holds it.
    #[serde(skip)]
    pub setup: Option<Setup>,
    /// The values that the user's configuration holds.
    #[serde(skip)]
    pub private: Private,
}

/// What of a repository is meant as a plugin.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub enum Plugin {
    /// Every plugin that its marketplace lists.
    Marketplace,
    /// The plugin that its marketplace lists under this name.
    Listed(String),
    /// The plugin in its folder.
    Folder,
    /// The Gemini extension at its root.
    Extension,
    /// The hooks of the plugin in its folder, and the servers that are in there.
    Code,
}

/// A part of a launch line or of an entry that was not followed.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Unfollowed {
    /// What sort of part it is.
    pub kind: UnfollowedKind,
    /// Its name, and never its value.
    pub name: String,
}

/// The sorts of part that may change what runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub enum UnfollowedKind {
    /// A program that no table knows.
    Command,
    /// A script, a program or a project on the user's computer.
    LocalCode,
    /// A launcher's flag.
    Flag,
    /// A variable that a launcher or a runtime reads.
    Variable,
    /// A key of the entry.
    Key,
    /// A part of an endpoint's query that was not sent.
    Query,
    /// A file that the line writes.
    File,
    /// The package whose version a variable decides.
    Version,
    /// A repository that is installed beside the server.
    Source,
    /// A branch or a tag that the repository lacks.
    Branch,
    /// A script that could not be read to its end.
    Syntax,
}

/// How a subject's parts came to be named.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(test, derive(schemars::JsonSchema))]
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
    pub(crate) fn is_user(&self) -> bool {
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

    /// Takes on what another launch line of the same server brings along.
    pub fn add_surroundings(&mut self, other: Self) {
        add_new(&mut self.companions, other.companions);
        add_new(&mut self.registries, other.registries);
        add_new(&mut self.unchecked_code, other.unchecked_code);
        for (package, extras) in other.extras {
            add_new(self.extras.entry(package).or_default(), extras);
        }
        self.published_before = self.published_before.or(other.published_before);
    }

    /// A target that resolves to this subject again. It holds no secret, so links and storage can
    /// use it.
    pub fn target(&self) -> String {
        let mut parts = self.parts();
        let is_only_named = self.revision.is_none()
            && self.companions.is_empty()
            && self.registries.is_empty()
            && self.branch.is_none()
            && !self.is_cloned
            && self.plugin.is_none()
            && self.extras.is_empty()
            && self.published_before.is_none()
            && self.unchecked_code.is_empty();
        match self.origin {
            Origin::User if parts.len() == 1 && is_only_named => parts.remove(0),
            Origin::BareName if !self.packages.is_empty() => self.packages[0].label(),
            _ => {
                let bare = Self {
                    name: None,
                    unsupported: Vec::new(),
                    ..self.clone()
                };
                let json = serde_json::to_string(&bare).unwrap_or_default();
                // Histories are stored under targets that were made without this key.
                let json = json.replacen(r#""companions":[],"#, "", 1);
                format!(r#"{{"subjects":[{json}]}}"#)
            }
        }
    }

    /// A short name for people.
    pub fn title(&self) -> String {
        let repository = self
            .repository
            .as_ref()
            .map(|repository| match &self.subfolder {
                Some(folder) => format!("{}/{folder}", repository.path()),
                None => repository.path().to_owned(),
            });
        let package = self
            .packages
            .first()
            .map(|package| package.short_name().to_owned());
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

    /// Its package, or else its first part, as someone would type it.
    pub fn main_part(&self) -> Option<String> {
        let package = self.packages.first();
        let typed = package.map(|it| format!("{}:{}", it.ecosystem().key(), it.label()));
        typed.or_else(|| self.parts().into_iter().next())
    }

    /// Its title for a list in which no configuration gives its nickname a meaning.
    pub fn full_title(&self) -> String {
        let unnamed = Self {
            name: None,
            ..self.clone()
        }
        .title();
        match self.title() {
            title if title == unnamed || unnamed.is_empty() => title,
            nickname => format!("{unnamed} ({nickname})"),
        }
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
