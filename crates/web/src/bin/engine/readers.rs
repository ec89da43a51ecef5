//! Hands archives and attestations to the modules that load on demand, each in a worker of its own.

use js_sys::Uint8Array;
use mcp_vet_collect::transport::Task;
use mcp_vet_collect::{Inspector, Material, Parsers};
use mcp_vet_engine::Ecosystem;
use mcp_vet_engine::facts::{ArchiveProblem, Attestation, Cause, Reading};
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

fn module(parsers: Parsers) -> &'static str {
    match parsers {
        Parsers::JavaScript => "javascript",
        Parsers::Python => "python",
        Parsers::Polyglot => "polyglot",
    }
}

async fn read_in_worker(material: &Material, parsers: Parsers) -> Result<Reading, Cause> {
    let (bytes, digest, form) = match material {
        Material::Archive { bytes, digest, .. } => (bytes.as_slice().into(), digest.clone(), None),
        Material::Source(files) => {
            let json = serde_json::to_vec(files).map_err(|_| Cause::Reader)?;
            (json.as_slice().into(), None, Some("source".to_owned()))
        }
    };
    let reading: Result<Reading, ArchiveProblem> =
        ask(module(parsers), bytes, digest, form).await?;
    reading.map_err(Cause::Archive)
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
    match json {
        Some(json) => serde_json::from_str(&json).map_err(|_| Cause::Reader),
        None if crate::fetch::is_offline("").await.is_truthy() => Err(Cause::Offline),
        None => Err(Cause::Reader),
    }
}

impl Inspector for Readers {
    fn read(&self, material: Material) -> Task<'_, Result<Reading, Cause>> {
        Box::pin(async move {
            let read = async |parsers| read_in_worker(&material, parsers).await;
            let languages_in =
                async |bytes: &[u8]| ask("languages", bytes.into(), None, None).await;
            material.read_with(languages_in, read).await
        })
    }

    fn verify_provenance(
        &self,
        reply: Vec<u8>,
        subject: Option<String>,
        digest: String,
    ) -> Task<'_, Result<Attestation, Cause>> {
        Box::pin(ask(
            "provenance",
            reply.as_slice().into(),
            Some(digest),
            subject,
        ))
    }

    /// The parser loads while the archive downloads.
    fn prepare(&self, ecosystem: Ecosystem, _: &str) -> Option<Reading> {
        if let Some(parsers) = Parsers::of_kind(ecosystem) {
            load(module(parsers));
        }
        None
    }
}
