//! Which server a result is about: for histories, watch folders, badges and approvals alike.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::lists::set_of;
use crate::{Ecosystem, PackageRef, RepositoryRef, Subject};

/// A server as it was asked for. It is written as a target that checks the same again, and holds
/// no secret.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct ServerId {
    target: String,
    /// None where the target is one address or name. Telling those apart takes the parser of pasted
    /// text, which is too large for the page's first load.
    subject: Option<Box<Subject>>,
}

impl From<String> for ServerId {
    fn from(target: String) -> Self {
        #[derive(Deserialize)]
        struct Written {
            subjects: Vec<Subject>,
        }
        let subject = match PackageRef::try_from(target.clone()) {
            Ok(package) => Some(Subject {
                packages: vec![package],
                ..Subject::default()
            }),
            Err(_) => crate::json::from_stored(&target)
                .ok()
                .and_then(|mut written: Written| written.subjects.pop()),
        };
        Self {
            subject: subject.map(Box::new),
            target,
        }
    }
}

impl From<ServerId> for String {
    fn from(id: ServerId) -> Self {
        id.target
    }
}

impl fmt::Display for ServerId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.target)
    }
}

impl PartialEq for ServerId {
    fn eq(&self, other: &Self) -> bool {
        self.target == other.target
    }
}

impl Eq for ServerId {}

impl Subject {
    /// Which server this is.
    pub fn id(&self) -> ServerId {
        self.target().into()
    }
}

impl ServerId {
    /// A target that checks the same again.
    pub fn target(&self) -> &str {
        &self.target
    }

    /// Whether the target is one package, address or name, as someone would type it.
    pub fn is_one_word(&self) -> bool {
        self.subject
            .as_ref()
            .is_none_or(|subject| subject.parts() == [self.target()])
    }

    /// Each part that it names.
    pub fn parts(&self) -> Vec<String> {
        self.subject
            .as_ref()
            .map_or_else(|| vec![self.target.clone()], |subject| subject.parts())
    }

    /// Its SHA-256, for the name of a file or a folder. Links rely on it never changing.
    pub fn digest(&self) -> String {
        crate::sha256(&self.target)
    }

    /// The same server at whatever version is the newest.
    #[must_use]
    pub fn newest(&self) -> Self {
        let Some(subject) = &self.subject else {
            return without_version(&self.target).to_owned().into();
        };
        let unpinned = |package: &PackageRef| match is_one_file(package) {
            true => package.clone(),
            false => package.at(None),
        };
        let newest = Subject {
            packages: subject.packages.iter().map(unpinned).collect(),
            companions: subject.companions.iter().map(unpinned).collect(),
            revision: subject.revision.as_ref().map(|_| "HEAD".to_owned()),
            ..(**subject).clone()
        };
        newest.id()
    }

    /// Whether it names something that has no newer version.
    pub fn stays_on_one_file(&self) -> bool {
        self.subject
            .iter()
            .flat_map(|subject| &subject.packages)
            .any(is_one_file)
    }

    /// The name that every spelling and every version of it share.
    pub fn name(&self) -> String {
        let mut parts = set_of(self.parts().iter().map(|part| plain_part(part)));
        // A repository that runs from its source is not the package that is built from it.
        let is_source =
            |it: &&Subject| it.revision.is_some() || it.branch.is_some() || it.is_cloned;
        parts.extend(
            self.subject
                .as_deref()
                .filter(is_source)
                .map(|_| "source".to_owned()),
        );
        Vec::from_iter(parts).join(" ")
    }
}

fn is_one_file(package: &PackageRef) -> bool {
    package.ecosystem() == Ecosystem::Mcpb
}

/// For a package that was named without its registry.
fn without_version(name: &str) -> &str {
    match name.rsplit_once('@') {
        Some((name, _)) if !name.is_empty() && !name.contains("://") => name,
        _ => name,
    }
}

/// One part of a server, without its version, and without its case where that means nothing.
pub fn plain_part(part: &str) -> String {
    if let Ok(package) = PackageRef::try_from(part.to_owned()) {
        let name = match package.ecosystem() {
            Ecosystem::Npm => package.name().to_owned(),
            Ecosystem::Mcpb => without_release(package.name()),
            _ => package.name().to_lowercase(),
        };
        return format!("{}:{name}", package.ecosystem().key());
    }
    let Some((_, address)) = part.split_once("://") else {
        return without_version(part).to_lowercase();
    };
    let host = address.split('/').next().unwrap_or_default();
    match RepositoryRef::new(host, "any/one").and_then(|any| any.forge()) {
        Some(_) => part.to_lowercase(),
        None => part.trim_end_matches('/').to_owned(),
    }
}

/// A bundle's address holds its release, and often its file's name does too.
fn without_release(address: &str) -> String {
    let Some((repository, release)) = address.split_once("/releases/") else {
        return address.to_owned();
    };
    let file = release.rsplit('/').next().unwrap_or_default();
    format!("{repository}/{}", file.replace(char::is_numeric, ""))
}
