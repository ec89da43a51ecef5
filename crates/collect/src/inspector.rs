use mcp_vet_engine::internal::Ecosystem;
use mcp_vet_engine::internal::facts::{ArchiveReading, Attestation, Cause};

use crate::transport::{Shareable, Task};

/// The heavy work on downloads, which the CLI runs on a thread and the page in a worker that it
/// loads on demand.
pub trait Inspector: Shareable {
    /// Checks an archive's digest and reads it.
    fn read_archive(
        &self,
        ecosystem: Ecosystem,
        bytes: Vec<u8>,
        digest: String,
    ) -> Task<'_, Result<ArchiveReading, Cause>>;

    /// Verifies a registry's attestation reply against the name and digest of a package's file.
    fn verify_provenance(
        &self,
        reply: Vec<u8>,
        subject: String,
        digest: String,
    ) -> Task<'_, Result<Attestation, Cause>>;

    /// Called before an archive's download. A reading remembered from earlier spares the download.
    fn prepare(&self, ecosystem: Ecosystem, digest: &str) -> Option<ArchiveReading>;
}
