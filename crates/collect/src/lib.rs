//! Understands what people paste, and collects public facts about an MCP server.
//!
//! [`resolve`] reads a target without any network. A [`Collector`] then asks the [`Sources`] over a
//! [`Transport`], and gives the facts that `mcp_vet_engine` judges.

mod address;
pub mod demo;
mod doctor;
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
mod probe;
pub mod proxy_protocol;
mod repository_url;
mod server_json;
mod settings;
mod sources;
mod target;
#[cfg(test)]
mod tests;
pub mod transport;

pub use doctor::{Diagnosis, ProxyDiagnosis};
pub use gather::{Collected, Collector, Look, Signs};
pub use inspector::{Inspector, Material, Parsers};
pub use lock::read_lock;
pub use manifest::is_declaration;
#[cfg(feature = "native")]
pub use native::NativeTransport;
pub use plan::{Check, Given, Plan, Refusal, Wish};
pub use settings::Settings;
pub use sources::{ListingPage, Sources, Suggestion};
pub use target::{Additions, Input, decode, is_archive, resolve, tools_in};
pub use transport::Transport;
