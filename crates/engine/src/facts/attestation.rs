use serde::{Deserialize, Serialize};

/// The result of verifying a package's provenance attestation.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Attestation {
    /// Signature, certificate chain, log entry and subject all hold.
    Verified(Build),
    /// It is of a known kind, and does not hold.
    Invalid(AttestationFlaw),
    /// It cannot be read or is of an unknown kind, as the text says. That is no sign of forgery.
    Unverifiable(String),
    /// The reply holds no provenance, as with npm's publish attestation alone.
    Absent,
}

/// Where a package was built, as its signing certificate states it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Build {
    /// The source repository's URL. Some publishers name none.
    pub repository: Option<String>,
    /// The forge's id of that repository, which survives a rename.
    pub repository_id: Option<String>,
    /// The source commit.
    pub commit: Option<String>,
    /// The branch or tag, such as `refs/heads/main`.
    pub branch: Option<String>,
    /// The workflow that built it.
    pub workflow: Option<String>,
    /// The entry's index in the transparency log.
    pub log_index: Option<u64>,
}

/// What is wrong with an attestation.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AttestationFlaw {
    /// The signature, the chain or the log entry does not verify, as the text says.
    Signature(String),
    /// It is about another file, package or version.
    OtherSubject,
}
