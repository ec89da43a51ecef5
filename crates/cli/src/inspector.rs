//! Reads archives and verifies attestations on threads of their own.

use std::path::{Path, PathBuf};

use mcp_vet_collect::Inspector;
use mcp_vet_collect::transport::Task;
use mcp_vet_engine::Registry;
use mcp_vet_engine::facts::{ArchiveReading, Attestation, Cause};
use mcp_vet_inspect::{JAVASCRIPT, PYTHON, read_archive, verify_provenance};
use sha2::{Digest, Sha256};
use tokio::sync::{Semaphore, oneshot};

/// The parsers recurse as deep as the nesting limit allows.
const STACK_BYTES: usize = 32 << 20;
/// Bounds memory: an unpacked and parsed archive takes many times its size.
static TURNS: Semaphore = Semaphore::const_new(2);

pub(crate) struct Threads {
    /// A folder for each release, since a later one may read more out of the same archive.
    cache: Option<PathBuf>,
}

impl Threads {
    pub(crate) fn new(cache_dir: Option<&str>) -> Self {
        Self { cache: cache_dir.map(|folder| Path::new(folder).join(concat!("archives-", env!("CARGO_PKG_VERSION")))) }
    }

    fn cache_file(&self, digest: &str) -> Option<PathBuf> {
        Some(self.cache.as_ref()?.join(format!("{:x}.json", Sha256::digest(digest))))
    }
}

/// A panic in a parser ends only its own thread.
async fn on_thread<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T, Cause> {
    let turn = TURNS.acquire().await;
    let (sender, receiver) = oneshot::channel();
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
        let _ = sender.send(work());
        drop(turn);
    });
    thread.map_err(|_| Cause::Reader)?;
    receiver.await.map_err(|_| Cause::Reader)
}

/// Reads an archive that the user gave, which has no digest to be checked against.
pub(crate) async fn read_own_archive(bytes: Vec<u8>) -> Result<ArchiveReading, Cause> {
    on_thread(move || read_archive(&bytes, None, &[JAVASCRIPT, PYTHON])).await?.map_err(Cause::Archive)
}

impl Inspector for Threads {
    fn read_archive(
        &self,
        registry: Registry,
        bytes: Vec<u8>,
        digest: String,
    ) -> Task<'_, Result<ArchiveReading, Cause>> {
        let cache_file = self.cache_file(&digest);
        let language = if registry == Registry::Npm { JAVASCRIPT } else { PYTHON };
        let work = move || {
            let reading = read_archive(&bytes, Some(&digest), &[language]).map_err(Cause::Archive)?;
            // A cache that cannot be written only costs time.
            if let (Some(file), Ok(json)) = (cache_file, serde_json::to_vec(&reading)) {
                let _ = crate::files::write_atomically(&file, &json);
            }
            Ok(reading)
        };
        Box::pin(async { on_thread(work).await? })
    }

    fn verify_provenance(
        &self,
        reply: Vec<u8>,
        subject: String,
        digest: String,
    ) -> Task<'_, Result<Attestation, Cause>> {
        Box::pin(on_thread(move || verify_provenance(&reply, &subject, &digest)))
    }

    fn prepare(&self, _: Registry, digest: &str) -> Option<ArchiveReading> {
        serde_json::from_slice(&std::fs::read(self.cache_file(digest)?).ok()?).ok()
    }
}
