//! Reads JSON in as few ways as will do. Each further way gives the page another copy of the code
//! that reads a type.

use serde::Deserialize;
use serde::de::{DeserializeOwned, Error as _};
use serde_json::{Error, Value};

/// As `serde_json::from_slice`.
pub fn from_bytes<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T, Error> {
    serde_json::from_str(str::from_utf8(bytes).map_err(Error::custom)?)
}

/// As `serde_json::from_value`.
pub fn from_value<T: DeserializeOwned>(value: &Value) -> Result<T, Error> {
    serde_json::from_str(&value.to_string())
}

/// Reads a report, a history or a subject. None of them has a number that JavaScript would change.
#[cfg(not(target_arch = "wasm32"))]
pub fn from_stored<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    serde_json::from_str(text).map_err(|error| error.to_string())
}

/// Reads a report, a history or a subject. None of them has a number that JavaScript would change,
/// and the browser's parser spares the page's first load a second one.
#[cfg(target_arch = "wasm32")]
pub fn from_stored<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    let parsed = js_sys::JSON::parse(text).map_err(|_| "it is no JSON")?;
    serde_wasm_bindgen::from_value(parsed).map_err(|error| error.to_string())
}
