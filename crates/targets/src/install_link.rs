//! The "Add to Cursor" and "Install in VS Code" links of a README, which carry a whole entry.

use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;
use mcp_vet_engine::Subject;
use percent_encoding::percent_decode_str;

use crate::{config, entry, parse_json};

/// None if it is no such link.
pub(crate) fn servers(link: &str) -> Option<Vec<Subject>> {
    let (route, query) = link.split_once('?')?;
    let parameter = |name: &str| {
        let value = query
            .split('&')
            .find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))?;
        percent_decode_str(value).decode_utf8().ok()
    };
    if route.ends_with("/redirect") {
        // The inner link is followed once: it must itself be one that installs.
        return servers(&parameter("url").filter(|inner| !inner.contains("/redirect?"))?);
    }
    if !route.contains("install") {
        return None;
    }
    let payload = parameter("config").or(percent_decode_str(query).decode_utf8().ok())?;
    let base64 = payload
        .trim_end_matches('=')
        .replace('-', "+")
        .replace('_', "/");
    let json = match BASE64_STANDARD_NO_PAD.decode(base64) {
        Ok(bytes) => String::from_utf8(bytes).ok()?,
        Err(_) => payload.into_owned(),
    };
    let document = parse_json(&json)
        .ok()
        .filter(serde_json::Value::is_object)?;
    let name = parameter("name");
    let found = config::servers(&document);
    (!found.is_empty()).then(|| match name {
        Some(name) => entry::named(Some(&name), found),
        None => found,
    })
}
