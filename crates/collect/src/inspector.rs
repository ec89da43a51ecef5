//! The heavy work on files, which the CLI does in child processes and the page in workers.

use mcp_vet_engine::internal::Ecosystem;
use mcp_vet_engine::internal::facts::{Attestation, Cause, Document, Reading};

use crate::transport::{Shareable, Task};

/// Files to read.
pub enum Material {
    /// A package's archive, or a bundle.
    Archive {
        /// None for a file that the user gave.
        ecosystem: Option<Ecosystem>,
        /// The archive itself.
        bytes: Vec<u8>,
        /// What the bytes must hash to.
        digest: Option<String>,
    },
    /// Files of a repository or a folder.
    Source(Vec<Document>),
}

impl Material {
    /// The language that packages of this kind are written in, where there is just one.
    pub fn language_of(ecosystem: Ecosystem) -> Option<&'static str> {
        crate::kinds::kind(ecosystem).language()
    }

    /// The language to read it as. `most_used_in` looks into an archive.
    pub fn language(&self, most_used_in: impl Fn(&[u8]) -> Option<&'static str>) -> &'static str {
        let found = match self {
            Self::Archive {
                ecosystem, bytes, ..
            } => ecosystem
                .and_then(Self::language_of)
                .or_else(|| most_used_in(bytes)),
            Self::Source(files) => files
                .iter()
                .find_map(|file| mcp_vet_engine::language_of(&file.path)),
        };
        // Every reader reads manifests and text.
        found.unwrap_or("javascript")
    }
}

/// Reads files and verifies attestations, away from the code that waits for the network.
pub trait Inspector: Shareable {
    /// Finds what the files define and can do.
    fn read(&self, material: Material) -> Task<'_, Result<Reading, Cause>>;

    /// Verifies a registry's attestation reply against the name and digest of a package's file.
    /// Without a name, the reply is one bare Sigstore bundle.
    fn verify_provenance(
        &self,
        reply: Vec<u8>,
        subject: Option<String>,
        digest: String,
    ) -> Task<'_, Result<Attestation, Cause>>;

    /// Called before an archive's download. A reading remembered from earlier spares the download.
    fn prepare(&self, ecosystem: Ecosystem, digest: &str) -> Option<Reading>;
}
