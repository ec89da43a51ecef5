//! The transport over real sockets.

mod connector;
mod guard;
#[cfg(test)]
mod tests;

use std::time::Duration;

use connector::{Sockets, SystemResolver};
use guard::Guard;
use jiff::Timestamp;

use crate::transport::{Request, Response, Task, Transport, TransportError};

/// Reaches the configured sources, and otherwise only public addresses.
pub struct NativeTransport(Guard<SystemResolver, Sockets>);

impl NativeTransport {
    /// `allow_local` also lets it reach loopback and private addresses.
    pub fn new(allow_local: bool) -> Self {
        Self(Guard {
            resolver: SystemResolver,
            connector: Sockets::default(),
            allow_local,
            own_network: None,
        })
    }

    /// Goes the way that the user's other programs go: through their proxy, or their VPN. It is not
    /// for a service that strangers can ask, since a proxy resolves names out of our sight.
    #[must_use]
    pub fn on_own_network(mut self) -> Self {
        self.0.own_network = Some(connector::has_proxy);
        self
    }
}

impl Transport for NativeTransport {
    fn send(&self, request: Request) -> Task<'_, Result<Response, TransportError>> {
        Box::pin(self.0.follow(request))
    }

    fn sleep(&self, duration: Duration) -> Task<'static, ()> {
        Box::pin(tokio::time::sleep(duration))
    }

    fn now(&self) -> Timestamp {
        Timestamp::now()
    }
}
