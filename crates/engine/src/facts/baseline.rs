//! What a young release is compared with.

use serde::{Deserialize, Serialize};

use super::{Answer, Archive, Document, InstallCode, Provenance, Reading, Release};
use crate::{PackageRef, RepositoryRef};

/// What came before a release that is not seasoned yet.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Earlier {
    /// The highest lower version that is no longer fresh.
    pub settled: Option<PackageRef>,
    /// The highest lower version that is seasoned. A new package has none.
    pub baseline: Option<Baseline>,
}

/// A seasoned version, and what sets the young release apart from it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Baseline {
    /// The registry's record of it.
    pub release: Release,
    /// Whether that record lists an attestation.
    pub is_attested: bool,
    /// Its provenance. Only asked for if the young release has one.
    pub provenance: Answer<Provenance>,
    /// What its archive holds, [without texts](Reading::without_texts).
    pub reading: Answer<Reading>,
    /// The young release's direct dependencies that it lacks.
    pub new_dependencies: Answer<Vec<NewDependency>>,
    /// The repository's side of the install-time code that the young release has gained. Absent if
    /// it has gained none, or there is no repository.
    pub in_repository: Answer<RepositoryCopy>,
}

/// A direct dependency that is new since the baseline.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NewDependency {
    /// At the versions that are asked for.
    pub named: PackageRef,
    /// The version that would be installed.
    pub release: Answer<Release>,
    /// Whether its own baseline had install scripts already.
    pub has_long_run_scripts: bool,
    /// Only read if it is young, or its record lists install scripts.
    pub archive: Option<Archive>,
}

/// Some of a repository's files, at a release's tag or else on the default branch.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RepositoryCopy {
    /// Whose they are.
    pub repository: RepositoryRef,
    /// The tag or the branch.
    pub revision: String,
    /// Those that it has, each under its path in the package.
    pub files: Vec<Document>,
}

impl Reading {
    /// Without what it says to a model, which only counts in the release that is checked.
    #[must_use]
    pub fn without_texts(mut self) -> Self {
        (self.tools, self.instructions, self.readme) = Default::default();
        (self.stray, self.unread) = Default::default();
        self
    }

    /// Its install-time code that an earlier reading lacks.
    pub fn install_code_since<'a>(
        &'a self,
        earlier: Option<&'a Self>,
    ) -> impl Iterator<Item = &'a InstallCode> {
        let known = earlier.map_or(&[][..], |reading| &reading.install_code);
        self.install_code.iter().filter(move |code| {
            !known
                .iter()
                .any(|old| (&old.kind, &old.command) == (&code.kind, &code.command))
        })
    }
}
