//! Tells which languages an archive holds, and so which parsers to load. Most checks know that
//! from the kind of package, and never load this.

use wasm_bindgen::prelude::wasm_bindgen;

fn main() {}

/// Gives their names as JSON.
#[wasm_bindgen]
pub fn inspect(archive: &[u8]) -> String {
    serde_json::to_string(&mcp_vet_inspect::languages_in(archive)).unwrap_or_default()
}
