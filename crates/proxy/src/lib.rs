//! Does for the page what a browser cannot: the MCP handshake, and sources that lack CORS.
//!
//! It keeps no state and judges nothing. `mcp_vet_collect::proxy_protocol` describes its routes.

mod browser_headers;
mod gate;
mod meter;
mod policy;
mod routes;
mod seats;
mod server;

pub use gate::{Client, Gate};
pub use policy::Policy;
pub use routes::router;
pub use server::serve;
