use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Answer, Document, Reading};
use crate::{PackageRef, RepositoryRef};

/// What is known about a server's repository.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RepositoryFacts {
    /// Its name as given or linked.
    pub named: RepositoryRef,
    /// The server's folder in it.
    pub subfolder: Option<String>,
    /// Whether only a package or a listing names it, and not the user.
    pub claimed: bool,
    /// The forge's record. Absent if it is missing, private or taken down, or on a forge that
    /// cannot be read.
    pub record: Answer<Repository>,
    /// Whether the subfolder has a licence file of its own. Absent if there is no such folder.
    pub own_license: Answer<bool>,
    /// What its manifests and `server.json` declare.
    pub declarations: Answer<Declarations>,
    /// The README of the root, and of the subfolder.
    pub readmes: Answer<Vec<Document>>,
    /// Those of the packages that claim it for which its READMEs have an install line.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub installed_by_readme: Vec<PackageRef>,
    /// The newest commit on the default branch.
    pub last_commit: Answer<Activity>,
    /// The commit that a branch or a tag stands for, where that is what gets installed.
    #[serde(default)]
    pub installed_commit: Answer<Activity>,
    /// The newest release. Only asked for when the commit is too old.
    pub last_release: Answer<Activity>,
    /// OpenSSF Scorecard's result.
    pub scorecard: Answer<Scorecard>,
    /// Other repository names that packages or attestations gave, followed through renames.
    pub other_names: Vec<OtherName>,
    /// What its code defines. It is only read where no published archive holds the tools.
    #[serde(default)]
    pub code: Answer<SourceCode>,
    /// The files that led to its READMEs and parts. A later look takes them for the whole tree,
    /// which would cost an API call.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub landmarks: Vec<String>,
}

/// A repository's code, as far as it was read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SourceCode {
    /// The commit, tag or branch.
    pub revision: String,
    /// What it holds.
    pub reading: Reading,
    /// Why some of its files were not fetched.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cut: Option<super::Outage>,
}

impl RepositoryFacts {
    /// Its name after any rename.
    pub fn current_name(&self) -> &RepositoryRef {
        self.record
            .found()
            .map_or(&self.named, |record| &record.name)
    }

    /// Whether this name is one of its spellings, so that no look-up is needed.
    pub fn is_called(&self, name: &RepositoryRef) -> bool {
        name.is_spelled_like(&self.named) || name.is_spelled_like(self.current_name())
    }
}

/// A forge's record of a public repository.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Repository {
    /// The forge's id, which survives a rename.
    pub id: u64,
    /// Its present name, in its true spelling.
    pub name: RepositoryRef,
    /// Its default branch.
    pub default_branch: Option<String>,
    /// Whether it is read-only for good.
    pub archived: bool,
    /// The licence that the forge found.
    pub license: Answer<ForgeLicense>,
}

/// A licence file that a forge found.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ForgeLicense {
    /// Its SPDX id, in any case.
    Named(String),
    /// The forge cannot name it.
    Unnamed,
}

/// What a repository's own files say that it publishes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Declarations {
    /// Packages, without versions.
    pub packages: Vec<PackageRef>,
    /// MCP Registry names.
    pub listings: Vec<String>,
    /// The manifest's licence field.
    pub license: Option<String>,
}

/// A commit or a release.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Activity {
    /// The commit's hash or the release's tag.
    pub name: String,
    /// When it was made.
    pub date: Timestamp,
}

/// An OpenSSF Scorecard result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scorecard {
    /// From 0 to 10, or -1 for no conclusion.
    pub score: f64,
    /// The day of the analysis.
    pub date: String,
    /// The commit analysed.
    pub commit: Option<String>,
    /// Each check's name and score.
    pub checks: Vec<(String, i32)>,
    /// Where the result was read.
    pub url: String,
}

/// A repository name, and what the forge calls that repository now.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct OtherName {
    pub name: RepositoryRef,
    pub current: Answer<RepositoryRef>,
}
