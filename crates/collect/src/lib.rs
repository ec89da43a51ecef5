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
mod released;
mod repository_url;
mod server_json;
mod settings;
mod sources;
mod target;
#[cfg(test)]
mod tests;
pub mod transport;

pub use doctor::Diagnosis;

#[cfg(feature = "native")]
pub use native::NativeTransport;
pub use released::{Collected, Collector, Input, Inspector, resolve};
pub use settings::Settings;
pub use sources::{ListingPage, Sources, Suggestion};
pub use target::{Additions, decode, is_archive, tools_in};
pub use transport::Transport;

/// What mcp-vet's own crates work with. These items grow with the product, and carry no promise.
#[doc(hidden)]
pub mod internal {
    pub use crate::doctor::ProxyDiagnosis;
    pub use crate::gather::{Collected, Collector, Look, Signs};
    pub use crate::inspector::{Inspector, Material, Parsers};
    pub use crate::lock::read_lock;
    pub use crate::manifest::is_declaration;
    pub use crate::plan::{Check, Given, Plan, Refusal, Wish};
    pub use crate::target::{Input, resolve};
}
