//! Reads Python. A module of its own, which only a check that needs it loads.

use mcp_vet_inspect::PYTHON;
use wasm_bindgen::prelude::wasm_bindgen;

fn main() {}

/// Gives the result as JSON.
#[wasm_bindgen]
pub fn inspect(input: &[u8], digest: Option<String>, form: Option<String>) -> String {
    let is_source = form.as_deref() == Some("source");
    mcp_vet_web::reader::read(input, digest.as_deref(), is_source, &[PYTHON])
}
