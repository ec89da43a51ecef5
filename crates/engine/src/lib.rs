//! Judges facts about an MCP server. No I/O and no clock: the same facts give the same report
//! everywhere.
//!
//! [`judge`] turns [`facts::Facts`] into a [`report::Report`]; [`render`] and [`history`] work on
//! reports.

mod checks;
mod ecosystem;
mod encode;
mod inventory;
mod json_values;
mod judge;
mod known_images;
mod message;
mod next_steps;
mod offline;
mod package_ref;
mod released;
mod repository_ref;
pub mod rules;
pub mod say;
mod score;
mod setup_warnings;
mod source_files;
mod subject;
mod timestamp;
mod warnings;

pub use encode::encode_component;
pub use mcp_vet_detect::reveal;
pub use message::{Language, Message};
pub use package_ref::PackageRef;
pub use released::{
    Registry, Subject, facts, history, judge, preview, render, replay, report, scan,
};
pub use repository_ref::{Forge, RepositoryRef};
#[doc(hidden)]
pub use source_files::{is_beside_the_server, language_of, likeliest_source_files};
pub use subject::Origin;

/// What mcp-vet's own crates work with. These types grow with the product, and carry no promise.
/// The public types of the same names stay as they were released, and convert to and from them.
#[doc(hidden)]
#[allow(missing_docs)]
#[path = "."]
pub mod internal {
    pub mod approvals;
    pub mod facts;
    pub mod history;
    pub mod render;
    pub mod report;

    pub use crate::ecosystem::Ecosystem;
    pub use crate::judge::{judge, preview, recount, replay, replay_one};
    pub use crate::known_images::{built_from as images_built_from, source_of as source_of_image};
    pub use crate::offline::{scan, scan_borrowed};
    pub use crate::setup_warnings::warn_of_clashes;
    pub use crate::subject::Subject;
}
