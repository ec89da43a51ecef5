use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Cause, Tool};

/// What is known about one remote endpoint.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct EndpointFacts {
    pub url: String,
    pub probe: Probe,
}

/// How an endpoint met the handshake.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Probe {
    /// It completed the handshake of its era.
    Answered(Box<Handshake>),
    /// It asks for sign-in, the way that MCP specifies.
    SignIn,
    /// No connection, or no reply in time.
    Silent,
    /// It replied, last with this HTTP status, but not as an MCP server.
    NotMcp(u16),
    /// It sent us on to an address that must not be contacted.
    Misleads,
    /// Its URL is plain HTTP, so it was not contacted.
    PlainHttp,
    /// Its address is not public, so it was not contacted.
    Local,
    /// Its URL has unfilled variables.
    HasVariables,
    /// Its URL holds a key, which is not sent unasked.
    HasKey,
    /// We could not find out.
    Blocked(Cause),
}

/// What an endpoint said about itself.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Handshake {
    /// The protocol version that it picked.
    pub protocol_version: String,
    /// `Streamable HTTP` or `HTTP+SSE`.
    pub transport: String,
    /// Its instructions, identity and `_meta`.
    pub greeting: Map<String, Value>,
    /// Its tools.
    pub tools: Vec<Tool>,
    /// Its prompts, resources and resource templates.
    pub other_items: Vec<Map<String, Value>>,
    /// Why the lists are not whole.
    pub cut: Option<Cause>,
}
