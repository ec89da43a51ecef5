//! Has archives read in child processes and keeps the readings, and verifies attestations on
//! threads.

use mcp_vet_collect::transport::Task;
use mcp_vet_collect::{Inspector, Material};
use mcp_vet_engine::Ecosystem;
use mcp_vet_engine::facts::{Attestation, Cause, Reading};
use mcp_vet_inspect::{verify_image_provenance, verify_provenance};
use tokio::task::spawn_blocking;

use crate::reader_process;
use crate::reading_cache::ReadingCache;

pub(crate) struct Readers {
    cache: Option<ReadingCache>,
}

impl Readers {
    pub(crate) fn new(cache_dir: Option<&str>) -> Self {
        Self {
            cache: cache_dir.map(ReadingCache::new),
        }
    }
}

impl Inspector for Readers {
    fn read(&self, material: Material) -> Task<'_, Result<Reading, Cause>> {
        Box::pin(async move {
            let digest = match &material {
                Material::Archive { digest, .. } => digest.clone(),
                Material::Source(_) => None,
            };
            let reading = reader_process::read(material).await?;
            if let Some((cache, digest)) = self.cache.clone().zip(digest) {
                let reading = reading.clone();
                // A cache that cannot be written only costs time.
                let _ = spawn_blocking(move || cache.keep(digest, reading)).await;
            }
            Ok(reading)
        })
    }

    fn verify_provenance(
        &self,
        reply: Vec<u8>,
        subject: Option<String>,
        digest: String,
    ) -> Task<'_, Result<Attestation, Cause>> {
        let verify = move || match subject {
            Some(subject) => verify_provenance(&reply, &subject, &digest),
            None => verify_image_provenance(&reply, &digest),
        };
        Box::pin(async { spawn_blocking(verify).await.map_err(|_| Cause::Reader) })
    }

    fn prepare(&self, _: Ecosystem, digest: &str) -> Option<Reading> {
        self.cache.as_ref()?.find(digest)
    }
}
