//! Keeps an address that a stranger chose from leading into the network that we run in.

use std::net::IpAddr;

use url::{Host, Url};

use crate::address;
use crate::transport::{Request, Response, Task, TransportError};

const REDIRECTS_FOLLOWED: usize = 5;

pub(super) trait Resolver: Send + Sync {
    fn resolve<'a>(&'a self, name: &'a str) -> Task<'a, Option<Vec<IpAddr>>>;
}

pub(super) trait Connector: Send + Sync {
    /// One request, with no redirect. If addresses are pinned it connects to those, and resolves
    /// nothing.
    fn exchange(
        &self,
        request: Request,
        pinned: Option<Vec<IpAddr>>,
    ) -> Task<'_, Result<Response, TransportError>>;
}

pub(super) struct Guard<R, C> {
    pub(super) resolver: R,
    pub(super) connector: C,
    pub(super) allow_local: bool,
    /// Set where only its own user can ask. It tells whether an address goes through their proxy.
    pub(super) own_network: Option<fn(&Url) -> bool>,
}

impl<R: Resolver, C: Connector> Guard<R, C> {
    pub(super) async fn follow(&self, mut request: Request) -> Result<Response, TransportError> {
        for hop in 0..=REDIRECTS_FOLLOWED {
            let pinned = match self.pin(&request).await {
                Err(TransportError::NotPublic) if hop > 0 => {
                    return Err(TransportError::BadRedirect);
                }
                other => other?,
            };
            let response = self.connector.exchange(request.clone(), pinned).await?;
            let is_redirect = matches!(response.status, 301 | 302 | 303 | 307 | 308);
            let Some(location) = response.headers.get("location").filter(|_| is_redirect) else {
                return Ok(response);
            };
            let mut next = request
                .url
                .join(location)
                .map_err(|_| TransportError::BadRedirect)?;
            let _ = (next.set_username(""), next.set_password(None));
            if next.origin() != request.url.origin() {
                request.configured = false;
                request
                    .headers
                    .retain(|(name, _)| !name.eq_ignore_ascii_case("authorization"));
            }
            if response.status == 303 {
                (request.method, request.body) = ("GET", None);
            }
            request.url = next;
        }
        Err(TransportError::BadRedirect)
    }

    /// The addresses to connect to. Resolving once leaves a name no chance to change after it was
    /// checked.
    async fn pin(&self, request: &Request) -> Result<Option<Vec<IpAddr>>, TransportError> {
        if request.configured {
            return Ok(None);
        }
        if !address::may_contact(&request.url, self.allow_local) {
            return Err(TransportError::NotPublic);
        }
        // Behind a proxy, it is often only the proxy that can resolve a public name.
        if self
            .own_network
            .is_some_and(|has_proxy| has_proxy(&request.url))
        {
            return Ok(None);
        }
        let addresses = match request.url.host().ok_or(TransportError::NotPublic)? {
            Host::Ipv4(address) => vec![address.into()],
            Host::Ipv6(address) => vec![address.into()],
            Host::Domain(name) => self.resolver.resolve(name).await.unwrap_or_default(),
        };
        let is_name = request.url.domain().is_some();
        let is_allowed = |address: &IpAddr| {
            self.allow_local
                || address::is_public(*address)
                || is_name && self.own_network.is_some() && is_stand_in(*address)
        };
        if !addresses.iter().all(is_allowed) {
            Err(TransportError::NotPublic)
        } else if addresses.is_empty() {
            Err(TransportError::Unreachable)
        } else {
            Ok(Some(addresses))
        }
    }
}

/// Some VPNs resolve every name into 198.18.0.0/15, and connect to the real host themselves.
fn is_stand_in(address: IpAddr) -> bool {
    matches!(address, IpAddr::V4(own) if matches!(own.octets(), [198, 18 | 19, ..]))
}
