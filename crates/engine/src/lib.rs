//! Judges facts about an MCP server. No I/O and no clock: the same facts give the same report
//! everywhere.
//!
//! [`judge`] turns [`facts::Facts`] into a [`report::Report`]; [`render`] and [`history`] work on
//! reports.

pub mod approvals;
mod checks;
mod clashes;
mod credentials;
mod ecosystem;
mod encode;
pub mod facts;
mod full_texts;
pub mod history;
mod inventory;
pub mod json;
mod json_values;
mod judge;
mod known_images;
mod lists;
pub mod manifests;
mod message;
mod next_steps;
mod offline;
mod package_ref;
mod policy;
mod release_notes;
pub mod render;
pub mod report;
mod repository_ref;
pub mod rules;
mod safeguards;
pub mod say;
mod score;
mod server_id;
mod setup_warnings;
pub mod snapshot;
mod sorting;
mod source_files;
pub mod stored;
mod subject;
mod timestamp;
mod warnings;
mod word_list;

pub use clashes::clashes;
pub use credentials::{is_persistent_file, is_secret_file, is_secret_name};
pub use ecosystem::Ecosystem;
pub use encode::{encode_component, sha256};
pub use judge::{judge, preview, replay};
pub use known_images::{built_from as images_built_from, source_of as source_of_image};
pub use mcp_vet_detect::reveal;
pub use message::{Language, Message, use_wordings};
pub use offline::scan;
pub use package_ref::PackageRef;
pub use policy::Policy;
pub use repository_ref::{Forge, RepositoryRef};
pub use server_id::{ServerId, plain_part};
pub use sorting::Sort;
pub use source_files::{is_beside_the_server, language_of, likeliest_source_files};
pub use subject::{Origin, Plugin, Subject, Unfollowed, UnfollowedKind};
pub use word_list::is_listed;
