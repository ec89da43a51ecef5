//! Judges facts about an MCP server. No I/O and no clock: the same facts give the same report everywhere.

pub mod facts;
