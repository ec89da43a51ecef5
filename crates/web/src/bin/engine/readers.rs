//! Hands archives and attestations to the modules that load on demand, each in a worker of its own.

use js_sys::Uint8Array;
use mcp_vet_collect::internal::{Inspector, Material};
use mcp_vet_collect::transport::Task;
use mcp_vet_engine::internal::Ecosystem;
use mcp_vet_engine::internal::facts::{ArchiveProblem, Attestation, Cause, Reading};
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

fn module(language: &str) -> &str {
    match language {
        "javascript" | "python" => language,
        _ => "polyglot",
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

impl Inspector for Readers {
    fn read(&self, material: Material) -> Task<'_, Result<Reading, Cause>> {
        let language =
            material.language(|bytes| mcp_vet_inspect::languages_in(bytes).first().copied());
        let (bytes, digest, form) = match material {
            Material::Archive { bytes, digest, .. } => (bytes, digest, None),
            Material::Source(files) => (
                serde_json::to_vec(&files).unwrap_or_default(),
                None,
                Some("source".to_owned()),
            ),
        };
        let reading = ask::<Result<Reading, ArchiveProblem>>(
            module(language),
            bytes.as_slice().into(),
            digest,
            form,
        );
        Box::pin(async { reading.await?.map_err(Cause::Archive) })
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
        Material::language_of(ecosystem)
            .map(module)
            .into_iter()
            .for_each(load);
        None
    }
}
