//! What is known about a server, as plain serialisable data.

mod archive;
mod attestation;
mod tool;

pub use archive::{ArchiveProblem, ArchiveReading, Coverage, Document, LocatedText};
pub use attestation::{Attestation, AttestationFlaw, Build};
pub use tool::{Hint, Location, Tool};
