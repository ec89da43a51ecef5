//! Verifies attestations. A module of its own, so that only a package that has one loads the
//! cryptography.

use wasm_bindgen::prelude::wasm_bindgen;

fn main() {}

/// Gives the result as JSON.
#[wasm_bindgen]
pub fn inspect(reply: &[u8], digest: &str, subject: &str) -> String {
    serde_json::to_string(&mcp_vet_inspect::verify_provenance(reply, subject, digest))
        .unwrap_or_default()
}
