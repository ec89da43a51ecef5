//! Has archives read in child processes and keeps the readings, and verifies attestations on
//! threads.

use std::path::{Path, PathBuf};

use mcp_vet_collect::transport::Task;
use mcp_vet_collect::{Inspector, Material};
use mcp_vet_engine::Ecosystem;
use mcp_vet_engine::facts::{Attestation, Cause, Reading};
use mcp_vet_inspect::{verify_image_provenance, verify_provenance};
use sha2::{Digest, Sha256};
use tokio::task::spawn_blocking;

use crate::{files, reader_process};

pub(crate) struct Readers {
    /// A folder for each release, since a later one may read more out of the same archive.
    cache: Option<PathBuf>,
}

impl Readers {
    pub(crate) fn new(cache_dir: Option<&str>) -> Self {
        Self {
            cache: cache_dir.map(|folder| {
                Path::new(folder).join(concat!("archives-", env!("CARGO_PKG_VERSION")))
            }),
        }
    }

    fn cache_file(&self, digest: &str) -> Option<PathBuf> {
        Some(
            self.cache
                .as_ref()?
                .join(format!("{:x}.json", Sha256::digest(digest))),
        )
    }
}

impl Inspector for Readers {
    fn read(&self, material: Material) -> Task<'_, Result<Reading, Cause>> {
        Box::pin(async move {
            let cache_file = match &material {
                Material::Archive {
                    digest: Some(digest),
                    ..
                } => self.cache_file(digest),
                _ => None,
            };
            let reading = reader_process::read(material).await?;
            // A cache that cannot be written only costs time.
            if let Some(file) = cache_file
                && let Ok(json) = serde_json::to_vec(&reading)
            {
                let _ = spawn_blocking(move || files::write_atomically(&file, &json)).await;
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
        serde_json::from_slice(&std::fs::read(self.cache_file(digest)?).ok()?).ok()
    }
}
