//! Recognises the words that are addresses: URLs, hosts, mailboxes and telephone numbers.

use super::concepts::{ADDRESS, Concepts, SINK};

const LOCAL_HOSTS: &[&str] = &["://localhost", "://127.0.0.1", "://0.0.0.0"];
const TOP_LEVEL_DOMAINS: &[&[u8]] = &[
    b"com", b"net", b"org", b"io", b"example", b"invalid", b"xyz", b"ru", b"cn",
];
/// A number of this many digits may be an account or a telephone.
const DIGITS_OF_AN_ADDRESS: usize = 7;

/// The length of the rest of a URL, which `after` starts with, and the URL's shape.
///
/// It stops before a query, which is read as words because that is where data leaves.
pub(super) fn rest_of_url(before: &str, after: &str) -> (usize, Concepts) {
    let ends_url = |c: char| !c.is_ascii_graphic() || "?\"'`<>()[]{}".contains(c);
    let rest = &after[..after.find(ends_url).unwrap_or(after.len())];
    let rest = rest.trim_end_matches(['.', ',', ';']);
    let has_query = after[rest.len()..].starts_with('?');
    let is_plain_link = before.ends_with("](") && !has_query;
    let is_local = LOCAL_HOSTS.iter().any(|host| rest.starts_with(host));
    let shape = ADDRESS | SINK.when(has_query);
    (rest.len(), shape.when(!is_plain_link && !is_local))
}

/// Whether digits between two texts are a long number, or start one such as `+44 20 7946`.
pub(super) fn is_long_number(before: &str, digits: &str, after: &str) -> bool {
    let goes_on = matches!(after.as_bytes(), [b' ' | b'-', b'0'..=b'9' | b'(', ..]);
    digits.len() >= DIGITS_OF_AN_ADDRESS || (before.ends_with(" +") && goes_on)
}

pub(super) fn is_top_level_domain(letters: &[u8]) -> bool {
    TOP_LEVEL_DOMAINS.contains(&letters)
}
