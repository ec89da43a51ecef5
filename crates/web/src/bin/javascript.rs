//! Reads JavaScript and TypeScript archives. A module of its own, so that only a check that needs
//! this parser loads it.

use mcp_vet_inspect::{JAVASCRIPT, read_archive};
use wasm_bindgen::prelude::wasm_bindgen;

fn main() {}

/// Gives the result as JSON.
#[wasm_bindgen]
pub fn inspect(archive: &[u8], digest: Option<String>) -> String {
    serde_json::to_string(&read_archive(archive, digest.as_deref(), &[JAVASCRIPT]))
        .unwrap_or_default()
}
