//! Collects public facts about an MCP server.
//!
//! [`resolve`] reads a target without any network. A [`Collector`] then asks the [`Sources`] over a
//! [`Transport`], and gives the facts that `mcp_vet_engine` judges.

pub mod demo;
mod doctor;
mod driver;
mod expiring_cache;
mod gather;
mod inspector;
mod kinds;
mod lock;
mod lock_files;
mod manifest;
#[cfg(feature = "native")]
mod native;
mod plan;
mod platform;
mod probe;
pub mod proxy_protocol;
mod set_aside;
mod settings;
mod sources;
#[cfg(test)]
mod tests;
mod together;
pub mod transport;

use mcp_vet_targets::{address, repository_url, server_json};

pub use doctor::{Diagnosis, ProxyDiagnosis, summary as diagnosis_summary};
pub use driver::{Checked, Side};
pub use gather::{Collected, Collector, Look, Observer, UnfinishedReads};
pub use inspector::{Inspector, Material, Parsers};
pub use lock::read_lock;
pub use manifest::is_declaration;
pub use mcp_vet_targets::{
    Additions, Input, decode, decode_any, is_archive, one_server, resolve, tools_in,
};
#[cfg(feature = "native")]
pub use native::NativeTransport;
pub use plan::{Check, CheckRequest, Given, Plan, Refusal};
pub use platform::Platform;
pub use settings::Settings;
pub use sources::{ListingPage, Sources, Suggestion};
pub use transport::Transport;
