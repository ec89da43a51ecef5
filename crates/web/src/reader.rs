//! What the modules that hold the parsers have in common.

use mcp_vet_inspect::{Language, read_archive, read_source};

/// Gives the reading, or the problem, as JSON. Source files come as JSON too, in place of an archive.
pub fn read(input: &[u8], digest: Option<&str>, is_source: bool, languages: &[Language]) -> String {
    let reading = match is_source {
        true => read_source(serde_json::from_slice(input).unwrap_or_default(), languages),
        false => read_archive(input, digest, languages),
    };
    serde_json::to_string(&reading).unwrap_or_default()
}
