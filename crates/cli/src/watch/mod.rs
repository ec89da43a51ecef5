//! Keeps a folder of results fresh.

mod folder;
mod limits;
mod names;
mod server_files;
mod visit;

pub(crate) use folder::{Folder, is_published};
pub(crate) use limits::Limits;
pub(crate) use names::{Shard, folder_name};
pub(crate) use visit::{Finding, Visit, Watcher};
