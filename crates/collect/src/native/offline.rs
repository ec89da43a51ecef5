//! Tells this computer having no connection from an address that does not answer.

use std::net::UdpSocket;

use url::Url;

use crate::address;
use crate::transport::TransportError;

/// Whether the system knows a way to the internet. Connecting a UDP socket sends nothing, and the
/// addresses are those reserved for documentation.
pub(super) fn has_route() -> bool {
    let ways = [("0.0.0.0:0", "192.0.2.1:9"), ("[::]:0", "[2001:db8::1]:9")];
    let is_open = |(from, to)| {
        UdpSocket::bind(from)
            .and_then(|socket| socket.connect(to))
            .is_ok()
    };
    ways.into_iter().any(is_open)
}

pub(super) fn blame(error: TransportError, url: &Url, has_route: fn() -> bool) -> TransportError {
    match error {
        TransportError::Unreachable if !address::is_loopback(url) && !has_route() => {
            TransportError::Offline
        }
        other => other,
    }
}

#[cfg(test)]
mod tests {
    use super::blame;
    use crate::transport::TransportError::{Offline, Unreachable};

    #[test]
    fn only_without_a_route_is_an_endpoint_spared() {
        let [far, near] =
            ["https://kites.example/mcp", "http://127.0.0.1/mcp"].map(|it| it.parse().unwrap());
        assert_eq!(blame(Unreachable, &far, || false), Offline);
        assert_eq!(blame(Unreachable, &far, || true), Unreachable);
        assert_eq!(blame(Unreachable, &near, || false), Unreachable);
    }
}
