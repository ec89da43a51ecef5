//! The digest of an entry's values. Some of them are passwords, so it is slow to work out.

use argon2::Argon2;
use sha2::{Digest, Sha256};

/// None if there are no values. The salt is public, and differs from server to server.
pub(super) fn digest(values: &[String], salt: &str) -> Option<String> {
    if values.is_empty() {
        return None;
    }
    let (text, mut digest) = (serde_json::json!(values).to_string(), [0; 16]);
    Argon2::default()
        .hash_password_into(text.as_bytes(), &Sha256::digest(salt), &mut digest)
        .expect("the salt and the digest have allowed lengths");
    Some(format!("argon2id:{:032x}", u128::from_be_bytes(digest)))
}
