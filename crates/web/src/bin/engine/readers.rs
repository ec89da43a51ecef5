//! Hands archives and attestations to the modules that load on demand, each in a worker of its own.

use js_sys::Uint8Array;
use mcp_vet_collect::internal::Inspector;
use mcp_vet_collect::transport::Task;
use mcp_vet_engine::internal::Ecosystem;
use mcp_vet_engine::internal::facts::{
    ArchiveProblem, ArchiveReading, Attestation, Cause, Outage, Outcome, Source,
};
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::{JsValue, wasm_bindgen};

#[wasm_bindgen(raw_module = "./readers.js")]
extern "C" {
    fn load(module: &str);
    #[wasm_bindgen(catch)]
    async fn inspect(
        module: &str,
        bytes: Uint8Array,
        digest: Option<String>,
        subject: Option<String>,
    ) -> Result<JsValue, JsValue>;
}

pub(crate) struct Readers;

fn module(registry: Ecosystem) -> &'static str {
    if registry == Ecosystem::Npm {
        "javascript"
    } else {
        "python"
    }
}

async fn ask<T: DeserializeOwned>(
    module: &str,
    bytes: Uint8Array,
    digest: Option<String>,
    subject: Option<String>,
) -> Result<T, Cause> {
    let json = inspect(module, bytes, digest, subject)
        .await
        .ok()
        .and_then(|json| json.as_string());
    json.and_then(|json| serde_json::from_str(&json).ok())
        .ok_or(Cause::Reader)
}

async fn read(
    registry: Ecosystem,
    bytes: Uint8Array,
    digest: Option<String>,
) -> Result<ArchiveReading, Cause> {
    ask::<Result<_, ArchiveProblem>>(module(registry), bytes, digest, None)
        .await?
        .map_err(Cause::Archive)
}

pub(crate) async fn read_own_archive(bytes: &[u8]) -> Outcome<ArchiveReading> {
    let registry = if mcp_vet_inspect::is_python_archive(bytes) {
        Ecosystem::Pypi
    } else {
        Ecosystem::Npm
    };
    read(registry, bytes.into(), None)
        .await
        .map(Some)
        .map_err(|cause| Outage::new(Source::File, cause))
        .into()
}

impl Inspector for Readers {
    fn read_archive(
        &self,
        registry: Ecosystem,
        bytes: Vec<u8>,
        digest: String,
    ) -> Task<'_, Result<ArchiveReading, Cause>> {
        Box::pin(read(registry, bytes.as_slice().into(), Some(digest)))
    }

    fn verify_provenance(
        &self,
        reply: Vec<u8>,
        subject: String,
        digest: String,
    ) -> Task<'_, Result<Attestation, Cause>> {
        Box::pin(ask(
            "provenance",
            reply.as_slice().into(),
            Some(digest),
            Some(subject),
        ))
    }

    /// The parser loads while the archive downloads.
    fn prepare(&self, registry: Ecosystem, _: &str) -> Option<ArchiveReading> {
        load(module(registry));
        None
    }
}
