//! Verifies attestations. A module of its own, so that only a package that has one loads the
//! cryptography.

use wasm_bindgen::prelude::wasm_bindgen;

fn main() {}

/// Gives the result as JSON.
#[wasm_bindgen]
pub fn inspect(reply: &[u8], digest: &str, subject: Option<String>) -> String {
    let attestation = match subject {
        Some(subject) => mcp_vet_inspect::verify_provenance(reply, &subject, digest),
        None => mcp_vet_inspect::verify_image_provenance(reply, digest),
    };
    serde_json::to_string(&attestation).unwrap_or_default()
}
