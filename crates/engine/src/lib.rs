//! Judges facts about an MCP server. No I/O and no clock: the same facts give the same report everywhere.
//!
//! [`judge`] turns [`facts::Facts`] into a [`report::Report`]; [`render`] and [`history`] work on reports.

mod checks;
pub mod facts;
pub mod history;
mod inventory;
mod judge;
mod message;
mod next_steps;
pub mod render;
pub mod report;
pub mod rules;
pub mod say;
mod score;
mod source_files;
mod subject;
mod warnings;

pub use judge::{judge, preview, replay, scan};
pub use mcp_vet_detect::reveal;
pub use message::{Language, Message};
#[doc(hidden)]
pub use source_files::{is_beside_the_server, language_of, likeliest_source_files};
pub use subject::{Forge, Origin, PackageRef, Registry, RepositoryRef, Subject, encode_component};
