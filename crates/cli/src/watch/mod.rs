//! Keeps a folder of results fresh.

mod folder;
mod limits;
mod names;
mod round;
mod server_files;
mod survey;
mod visit;

use mcp_vet_collect::Collector;

pub(crate) use folder::{Folder, is_published};
pub(crate) use limits::Limits;
pub(crate) use names::Shard;
pub(crate) use round::Round;
pub(crate) use visit::{Finding, Turn};

/// What the servers of a run share.
pub(crate) struct Watcher {
    pub(crate) collector: Collector,
    pub(crate) folder: Folder,
    pub(crate) limits: Limits,
    pub(crate) strict: bool,
    pub(crate) force: bool,
}
