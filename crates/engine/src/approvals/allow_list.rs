//! An entry as the allow list of a client's managed settings names it.

use serde::Serialize;

use super::State;
use crate::{Message, say};

/// One item of `allowedMcpServers`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Allowed {
    /// The command and its arguments, which must match exactly.
    ServerCommand(Vec<String>),
    /// The endpoint.
    ServerUrl(String),
}

impl Allowed {
    /// For the servers that one entry starts, each pinned. Otherwise, why it is left out.
    pub fn of(servers: &[&State]) -> Result<Self, Message> {
        let entry = servers.first().ok_or_else(say::export_no_command)?;
        let mut words = entry.private.words.clone();
        for server in servers {
            if server.private.has_key_in_words || !server.private.addresses.is_empty() {
                return Err(say::export_secret());
            }
            if server.is_unpinned {
                let place = server.package_word.and_then(|index| words.get_mut(index));
                let (word, pin) = place
                    .zip(server.pin.as_ref())
                    .ok_or_else(say::export_unpinned)?;
                word.clone_from(pin);
            }
        }
        match words.as_slice() {
            [url] if entry.is_hosted && url.contains('*') => Err(say::export_wildcard()),
            [url] if entry.is_hosted => Ok(Self::ServerUrl(url.clone())),
            _ if entry.now.launch.is_none() => Err(say::export_no_command()),
            _ => Ok(Self::ServerCommand(words)),
        }
    }
}
