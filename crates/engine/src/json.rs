//! Reads JSON from other forms by way of text. Each further form would give the page another
//! copy of the code that reads a type.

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
