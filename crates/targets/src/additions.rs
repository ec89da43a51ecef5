//! Parts that the user adds to a target.

use mcp_vet_engine::Subject;
use mcp_vet_engine::{Message, Origin, say};
use serde::Deserialize;

use crate::repository_url;
use crate::{endpoint, word};

/// Parts that the user adds to a target, as typed.
#[derive(Clone, Debug, Default, serde::Serialize, Deserialize)]
#[serde(default)]
#[allow(missing_docs)]
pub struct Additions {
    pub repository: Option<String>,
    pub packages: Vec<String>,
    pub endpoints: Vec<String>,
}

impl Additions {
    /// Whether nothing is added.
    pub fn is_empty(&self) -> bool {
        self.repository.is_none() && self.packages.is_empty() && self.endpoints.is_empty()
    }

    /// Adds them to a subject. A package without a registry is npm's if it has a scope, and
    /// otherwise refused.
    pub fn apply(&self, subject: &mut Subject) -> Result<(), Message> {
        if let Some(address) = &self.repository {
            let (repository, subfolder) =
                repository_url::parse(address).ok_or_else(say::input_bad_repository)?;
            (subject.repository, subject.subfolder) = (Some(repository), subfolder);
        }
        for package in &self.packages {
            let named = word::resolve(package)
                .and_then(Result::ok)
                .filter(|named| named.origin == Origin::User);
            subject.packages.push(
                named
                    .and_then(|mut named| named.packages.pop())
                    .ok_or_else(say::input_bad_package)?,
            );
        }
        for url in &self.endpoints {
            subject
                .endpoints
                .push(endpoint::clean_private(url).ok_or_else(say::input_bad_endpoint)?);
        }
        Ok(())
    }
}
