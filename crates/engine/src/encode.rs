//! Percent-encoding, and digests in hex.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use sha2::{Digest, Sha256};

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'_')
    .remove(b'.')
    .remove(b'~');

/// Percent-encodes text as one path segment or query value.
pub fn encode_component(text: &str) -> String {
    utf8_percent_encode(text, RESERVED).to_string()
}

/// The SHA-256 of a text, in hex.
pub fn sha256(text: &str) -> String {
    format!("{:x}", Sha256::digest(text))
}
