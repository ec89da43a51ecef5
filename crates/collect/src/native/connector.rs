//! The system's resolver, and HTTP through reqwest.

use std::error::Error;
use std::io;
use std::net::{IpAddr, SocketAddr};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use futures_util::TryStreamExt;
use hyper_util::client::proxy::matcher::Matcher;
use jiff::Timestamp;
use reqwest::Client;
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use rustls::{ClientConfig, RootCertStore};
use rustls_platform_verifier::Verifier;
use url::Url;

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
    let provider = Arc::new(provider);
    let builder = ClientConfig::builder_with_provider(provider.clone());
    let builder = builder.with_safe_default_protocol_versions().ok()?;
    let verifying = match Verifier::new_with_extra_roots(own_authorities(), provider) {
        Ok(verifier) => builder
            .dangerous()
            .with_custom_certificate_verifier(Arc::new(verifier)),
        // A system without certificates can still reach loopback sources.
        Err(_) => builder.with_root_certificates(RootCertStore::empty()),
    };
    Some(verifying.with_no_client_auth())
});

/// Those that npm and curl are told to trust. One that is no certificate is passed over, as there.
fn own_authorities() -> Vec<CertificateDer<'static>> {
    let files = ["NODE_EXTRA_CA_CERTS", "CURL_CA_BUNDLE"].map(std::env::var_os);
    let files = files
        .into_iter()
        .flatten()
        .flat_map(CertificateDer::pem_file_iter);
    let is_usable = |it: &CertificateDer<'_>| RootCertStore::empty().add(it.clone()).is_ok();
    files.flatten().flatten().filter(is_usable).collect()
}

static PROXIES: LazyLock<Matcher> = LazyLock::new(Matcher::from_system);

/// Whether `HTTPS_PROXY` or the system's settings send this address through a proxy.
pub(super) fn has_proxy(url: &Url) -> bool {
    let proxy = url
        .as_str()
        .parse()
        .ok()
        .and_then(|uri| PROXIES.intercept(&uri));
    proxy.is_some() && !address::is_loopback(url)
}

fn failure(error: &reqwest::Error, is_proxied: bool) -> TransportError {
    // An `io::Error` hides the error inside it from `source`.
    fn cause<'e>(error: &&'e (dyn Error + 'static)) -> Option<&'e (dyn Error + 'static)> {
        match error
            .downcast_ref::<io::Error>()
            .and_then(io::Error::get_ref)
        {
            Some(inner) => Some(inner),
            None => (*error).source(),
        }
    }
    let mut causes = std::iter::successors(Some(error as &dyn Error), cause);
    if causes.any(|it| {
        matches!(
            it.downcast_ref(),
            Some(rustls::Error::InvalidCertificate(_))
        )
    }) {
        TransportError::Certificate
    } else if is_proxied && error.is_connect() {
        TransportError::OwnProxy
    } else {
        TransportError::Unreachable
    }
}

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
                .map_err(|error| failure(&error, route == Route::System && has_proxy(&url)))?;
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
