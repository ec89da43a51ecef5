//! The engine's messages in German, which the page loads when that language is picked.

use mcp_vet_engine::{Language, say};
use wasm_bindgen::prelude::wasm_bindgen;

fn main() {}

/// The wording of a message's code.
#[wasm_bindgen]
pub fn wording(code: &str) -> Option<String> {
    say::wording(code, Language::German)
}
