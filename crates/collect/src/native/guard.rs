//! Keeps an address that a stranger chose from leading into the network that we run in.

use std::net::IpAddr;

use url::Host;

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
        let addresses = match request.url.host().ok_or(TransportError::NotPublic)? {
            Host::Ipv4(address) => vec![address.into()],
            Host::Ipv6(address) => vec![address.into()],
            Host::Domain(name) => self.resolver.resolve(name).await.unwrap_or_default(),
        };
        if addresses.is_empty() {
            return Err(TransportError::Unreachable);
        }
        let allowed =
            self.allow_local || addresses.iter().all(|address| address::is_public(*address));
        if allowed {
            Ok(Some(addresses))
        } else {
            Err(TransportError::NotPublic)
        }
    }
}
