//! Parts that the user adds to a target.

use mcp_vet_engine::Subject;
use mcp_vet_engine::{Message, Origin, say};
use serde::Deserialize;

use crate::{endpoint, installed_programs, word};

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
            let named = word::of_repository(address)?;
            (subject.repository, subject.subfolder) = (named.repository, named.subfolder);
            subject.branch = named.branch;
        }
        for package in &self.packages {
            let named = word::resolve(package)
                .and_then(Result::ok)
                .filter(|named| named.origin == Origin::User);
            let named = named.filter(|named| !named.packages.is_empty());
            let named = named.ok_or_else(say::input_bad_package)?;
            subject.packages.extend(named.packages);
            subject.extras.extend(named.extras);
        }
        for url in &self.endpoints {
            endpoint::add(
                subject,
                endpoint::subject(url).ok_or_else(say::input_bad_endpoint)?,
            );
        }
        installed_programs::tie_to_its_parts(subject);
        Ok(())
    }
}
