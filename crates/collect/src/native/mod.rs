//! The transport over real sockets.

mod connector;
mod guard;
mod offline;
#[cfg(test)]
mod tests;

use std::time::Duration;

use connector::{Sockets, SystemResolver};
use guard::Guard;
use jiff::Timestamp;

use crate::transport::{Request, Response, Task, Transport, TransportError};

/// Reaches the configured sources, and otherwise only public addresses.
pub struct NativeTransport {
    guard: Guard<SystemResolver, Sockets>,
    has_route: fn() -> bool,
}

impl NativeTransport {
    /// `allow_local` also lets it reach loopback and private addresses.
    pub fn new(allow_local: bool) -> Self {
        let guard = Guard {
            resolver: SystemResolver,
            connector: Sockets::default(),
            allow_local,
            own_network: None,
        };
        Self {
            guard,
            has_route: || true,
        }
    }

    /// Goes the way that the user's other programs go: through their proxy, or their VPN. It is not
    /// for a service that strangers can ask, since a proxy resolves names out of our sight.
    #[must_use]
    pub fn on_own_network(mut self) -> Self {
        self.guard.own_network = Some(connector::has_proxy);
        self
    }

    /// For sources that are on the internet, so that having no way there is being offline.
    #[must_use]
    pub fn needing_internet(mut self) -> Self {
        self.has_route = offline::has_route;
        self
    }
}

impl Transport for NativeTransport {
    fn send(&self, request: Request) -> Task<'_, Result<Response, TransportError>> {
        Box::pin(async move {
            let url = request.url.clone();
            let response = self.guard.follow(request).await;
            response.map_err(|error| offline::blame(error, &url, self.has_route))
        })
    }

    fn sleep(&self, duration: Duration) -> Task<'static, ()> {
        Box::pin(tokio::time::sleep(duration))
    }

    fn now(&self) -> Timestamp {
        Timestamp::now()
    }
}
