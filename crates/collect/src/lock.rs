//! Reads a team's lock file.

use mcp_vet_engine::approvals::Lock;
use mcp_vet_engine::{Message, say};
use serde::Deserialize;

/// Looks at the version first, so that a newer file is not called damaged.
pub fn read_lock(text: &str) -> Result<Lock, Message> {
    #[derive(Deserialize)]
    struct Header {
        format: u32,
    }
    let damaged = |error: toml::de::Error| {
        let before = &text[..text.floor_char_boundary(error.span().map_or(0, |span| span.start))];
        say::file_damaged(format!(
            "line {}, {}",
            before.split('\n').count(),
            error.message()
        ))
    };
    match toml::from_str(text).map_err(damaged)? {
        Header { format } if format > Lock::FORMAT => Err(say::file_too_new(format)),
        _ => toml::from_str(text).map(Lock::opened).map_err(damaged),
    }
}
