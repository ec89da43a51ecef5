//! What gets checked: one server, and its parts.

use serde::{Deserialize, Serialize};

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
    /// Its packages.
    pub packages: Vec<PackageRef>,
    /// Packages that run with it, such as wrappers. They can fail a check, and earn no points.
    #[cfg_attr(test, schemars(skip_serializing_if = "Vec::is_empty"))]
    pub companions: Vec<PackageRef>,
    /// The origins of the registries that its launch line names.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub registries: Vec<String>,
    /// Its remote endpoints, without credentials or query.
    pub endpoints: Vec<String>,
    /// Its name in the MCP Registry.
    pub listing: Option<String>,
    /// The parts that cannot be checked, each with the reason.
    pub unsupported: Vec<Message>,
    /// How the parts came to be named.
    #[serde(skip_serializing_if = "Origin::is_user")]
    pub origin: Origin,
    /// How the user's configuration starts it. It is their own affair, so no link holds it.
    #[serde(skip)]
    pub setup: Option<crate::facts::Setup>,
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

    /// A target that resolves to this subject again. It holds no secret, so links and storage can
    /// use it.
    pub fn target(&self) -> String {
        let mut parts = self.parts();
        let is_only_named =
            self.revision.is_none() && self.companions.is_empty() && self.registries.is_empty();
        match self.origin {
            Origin::User if parts.len() == 1 && is_only_named => parts.remove(0),
            Origin::BareName if !self.packages.is_empty() => self.packages[0].label(),
            _ => {
                let bare = Self {
                    name: None,
                    unsupported: Vec::new(),
                    ..self.clone()
                };
                let mut json = serde_json::json!(bare);
                // Histories are stored under targets that were made without this key.
                if let Some(keys) = json.as_object_mut().filter(|_| self.companions.is_empty()) {
                    keys.shift_remove("companions");
                }
                serde_json::json!({ "subjects": [json] }).to_string()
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
