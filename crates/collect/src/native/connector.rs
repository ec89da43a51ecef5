//! The system's resolver, and HTTP through reqwest.

use std::net::{IpAddr, SocketAddr};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use futures_util::TryStreamExt;
use jiff::Timestamp;
use reqwest::Client;
use rustls::ClientConfig;
use rustls_platform_verifier::BuilderVerifierExt;

use super::guard::{Connector, Resolver};
use crate::address;
use crate::expiring_cache::ExpiringCache;
use crate::transport::{Headers, Request, Response, Task, TransportError};

pub(super) struct SystemResolver;

impl Resolver for SystemResolver {
    fn resolve<'a>(&'a self, name: &'a str) -> Task<'a, Option<Vec<IpAddr>>> {
        Box::pin(async move {
            Some(
                tokio::net::lookup_host((name, 0))
                    .await
                    .ok()?
                    .map(|found| found.ip())
                    .collect(),
            )
        })
    }
}

/// Loading the system's certificates takes a while, so all clients share them.
static TLS: LazyLock<Option<ClientConfig>> = LazyLock::new(|| {
    #[allow(
        deprecated,
        reason = "ring lacks post-quantum key exchange, but the alternative adds minutes to every install"
    )]
    let provider = rustls::crypto::ring::default_provider();
    let builder = ClientConfig::builder_with_provider(Arc::new(provider));
    let builder = builder.with_safe_default_protocol_versions().ok()?;
    // A system without certificates can still reach loopback sources.
    let verifying = builder.clone().with_platform_verifier();
    Some(
        verifying
            .unwrap_or_else(|_| builder.with_root_certificates(rustls::RootCertStore::empty()))
            .with_no_client_auth(),
    )
});

#[derive(Clone, PartialEq, Eq, Hash)]
enum Route {
    /// As the system says, which may be through `HTTPS_PROXY`.
    System,
    Loopback,
    Pinned(String, Vec<IpAddr>),
}

/// A client for each route, so that a pooled connection is never reused for other addresses.
pub(super) struct Sockets(ExpiringCache<Route, Client>);

impl Default for Sockets {
    fn default() -> Self {
        Self(ExpiringCache::new(32, 10))
    }
}

fn client(route: &Route) -> Option<Client> {
    let builder = Client::builder()
        .tls_backend_preconfigured(TLS.clone()?)
        .redirect(reqwest::redirect::Policy::none())
        .pool_idle_timeout(Duration::from_secs(15))
        .user_agent(concat!("mcp-vet/", env!("CARGO_PKG_VERSION")));
    let builder = match route {
        Route::System => builder,
        Route::Loopback => builder.no_proxy(),
        Route::Pinned(host, addresses) => {
            let sockets: Vec<_> = addresses
                .iter()
                .map(|address| SocketAddr::new(*address, 0))
                .collect();
            builder.no_proxy().resolve_to_addrs(host, &sockets)
        }
    };
    builder.build().ok()
}

impl Connector for Sockets {
    fn exchange(
        &self,
        request: Request,
        pinned: Option<Vec<IpAddr>>,
    ) -> Task<'_, Result<Response, TransportError>> {
        Box::pin(async move {
            let Request {
                method,
                url,
                headers,
                body,
                ..
            } = request;
            let route = match pinned {
                Some(addresses) => {
                    Route::Pinned(url.host_str().unwrap_or_default().to_owned(), addresses)
                }
                None if address::is_loopback(&url) => Route::Loopback,
                None => Route::System,
            };
            let build = async { client(&route).ok_or(TransportError::Unreachable) };
            let client = self.0.get(route.clone(), Timestamp::now(), build).await?;
            let mut builder = client.request(
                method.parse().map_err(|_| TransportError::Unreachable)?,
                url.clone(),
            );
            for (name, value) in headers {
                builder = builder.header(name, value);
            }
            if let Some(body) = body {
                builder = builder.body(body);
            }
            let response = builder
                .send()
                .await
                .map_err(|_| TransportError::Unreachable)?;
            let headers = response.headers().iter();
            let headers = headers.map(|(name, value)| {
                (
                    name.to_string(),
                    String::from_utf8_lossy(value.as_bytes()).into(),
                )
            });
            Ok(Response {
                status: response.status().as_u16(),
                url,
                headers: Headers(headers.collect()),
                body: Box::pin(
                    response
                        .bytes_stream()
                        .map_err(|_| TransportError::Unreachable),
                ),
            })
        })
    }
}
