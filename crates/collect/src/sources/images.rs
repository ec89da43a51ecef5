//! Registries that follow the OCI distribution specification. Only their JSON documents are read.
//!
//! None of them sends CORS headers, so the page asks the proxy, which runs this same client.

use std::sync::LazyLock;
use std::time::Duration;

use mcp_vet_engine::facts::{Cause, Outage, Source};
use regex_lite::Regex;
use serde_json::Value;
use sha2::{Digest, Sha256};
use url::Url;

use super::http::{Allowance, Reply, SourceRequest, cause};
use super::{Fetched, Sources};
use crate::address;
use crate::expiring_cache::ExpiringCache;
use crate::transport::{Bytes, Request, read_body, within};
use mcp_vet_targets::pattern;

/// A type that is left out makes a manifest look missing.
const MANIFEST_TYPES: &str = "application/vnd.oci.image.index.v1+json, \
    application/vnd.oci.image.manifest.v1+json, \
    application/vnd.docker.distribution.manifest.list.v2+json, \
    application/vnd.docker.distribution.manifest.v2+json";
const REMEMBERED_BYTES: usize = 32 << 10;
const RETRY_PAUSE: Duration = Duration::from_millis(250);

/// `host/v2/path/kind/reference`.
static ROUTE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"^([a-z0-9][a-z0-9.-]*(?::[0-9]+)?)/v2/((?:[a-z0-9][a-z0-9._-]*/)+)",
        r"(manifests/[A-Za-z0-9_][A-Za-z0-9._-]*|(?:manifests|blobs|referrers)/sha256:[0-9a-f]+)$",
    ))
});
static CHALLENGE_PART: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(\w+)="([^"]*)""#));

pub(super) struct Caches {
    tokens: ExpiringCache<String, String>,
    /// Docker Hub counts each manifest against a small limit, which a proxy's visitors share.
    by_digest: ExpiringCache<String, Bytes>,
}

impl Default for Caches {
    fn default() -> Self {
        Self {
            tokens: ExpiringCache::new(256, 1),
            by_digest: ExpiringCache::new(256, 6 * 60),
        }
    }
}

/// One document of one image.
pub(crate) struct Route<'a> {
    host: &'a str,
    path: &'a str,
    /// Such as `manifests/latest`.
    document: &'a str,
}

impl<'a> Route<'a> {
    pub(crate) fn parse(route: &'a str) -> Option<Self> {
        let (_, [host, path, document]) = ROUTE.captures(route)?.extract();
        Some(Self {
            host,
            path: path.trim_end_matches('/'),
            document,
        })
    }

    /// The digest that the document must have. Referrers are asked for by their subject's.
    fn digest(&self) -> Option<&str> {
        let (kind, reference) = self.document.split_once('/')?;
        (kind != "referrers" && reference.starts_with("sha256:")).then_some(reference)
    }

    fn allowance(&self) -> Allowance {
        if self.document.starts_with("blobs/") {
            Allowance::INDEX
        } else {
            Allowance::DOCUMENT
        }
    }
}

pub(crate) fn digest_of(bytes: &[u8]) -> String {
    format!("sha256:{:x}", Sha256::digest(bytes))
}

impl Sources {
    /// A document, such as `manifests/latest`, of the image `host/path`. None if the image is
    /// missing or private.
    pub(crate) async fn image_document(&self, image: &str, document: &str) -> Fetched<Bytes> {
        let outage = |cause| Outage::new(Source::Images, cause);
        let route = format!("{}/{document}", image.replacen('/', "/v2/", 1));
        let parsed = Route::parse(&route).ok_or(outage(Cause::BadReply))?;
        let _turn = self.gates[Source::Images as usize].acquire().await;
        let Some(proxy) = &self.settings.proxy else {
            return self.ask_registry(&parsed).await.map_err(outage);
        };
        let request = SourceRequest::new(Source::Images, &route).allowing(parsed.allowance());
        let reply = self.through_proxy(proxy, &request).await.map_err(outage)?;
        Ok(reply.found()?.map(|reply| reply.body.into()))
    }

    pub(super) async fn ask_registry(&self, route: &Route<'_>) -> Result<Option<Bytes>, Cause> {
        let key = format!("{}/{}/{}", route.host, route.path, route.document);
        let remembered = self.images.by_digest.cell(key, self.now());
        if let Some(document) = remembered.get() {
            return Ok(Some(document.clone()));
        }
        let document = match self.ask_signed_in(route).await {
            Err(Cause::Unreachable | Cause::Status(500..)) => {
                self.transport.sleep(RETRY_PAUSE).await;
                self.ask_signed_in(route).await
            }
            first => first,
        }?;
        if let (Some(document), Some(digest)) = (&document, route.digest()) {
            if digest_of(document) != digest {
                return Err(Cause::BadReply);
            }
            if document.len() <= REMEMBERED_BYTES {
                let _ = remembered.set(document.clone()).await;
            }
        }
        Ok(document)
    }

    async fn ask_signed_in(&self, route: &Route<'_>) -> Result<Option<Bytes>, Cause> {
        let known_token = self
            .images
            .tokens
            .cell(format!("{}/{}", route.host, route.path), self.now());
        let mut reply = self.ask_for_json(route, known_token.get()).await?;
        if reply.status == 401 {
            let challenge = reply.headers.get("www-authenticate").unwrap_or_default();
            let Some(token) = self.anonymous_token(route, challenge).await? else {
                return Ok(None);
            };
            reply = self.ask_for_json(route, Some(&token)).await?;
            let _ = known_token.set(token).await;
        }
        Ok(self.unless_denied(reply)?.map(|reply| reply.body.into()))
    }

    /// A registry answers for a missing image as it does for a private one.
    fn unless_denied(&self, reply: Reply) -> Result<Option<Reply>, Cause> {
        if let Some(limit) = reply.rate_limit(self.now()) {
            return Err(limit);
        }
        // A firewall's 403 has no such list.
        let lists_errors = || {
            reply
                .parse::<Value>()
                .is_ok_and(|body| body["errors"].is_array())
        };
        match reply.status {
            200 => Ok(Some(reply)),
            401 | 404 => Ok(None),
            403 if lists_errors() => Ok(None),
            status => Err(Cause::Status(status)),
        }
    }

    /// The registry chooses where tokens come from, so that address is guarded like any other.
    async fn anonymous_token(
        &self,
        route: &Route<'_>,
        challenge: &str,
    ) -> Result<Option<String>, Cause> {
        let part = |wanted: &str| {
            let mut parts = CHALLENGE_PART
                .captures_iter(challenge)
                .map(|part| part.extract().1);
            parts.find_map(|[name, value]| (name == wanted).then_some(value))
        };
        let Some(mut realm) = part("realm").and_then(|realm| Url::parse(realm).ok()) else {
            return Ok(None);
        };
        let pull = format!("repository:{}:pull", route.path);
        let query = [("scope", part("scope").unwrap_or(&pull))]
            .into_iter()
            .chain(part("service").map(|name| ("service", name)));
        realm.query_pairs_mut().extend_pairs(query);
        let request = self.registry_request(route, realm, Vec::new())?;
        let reply = self
            .exchange(Source::Images, request, Allowance::DOCUMENT)
            .await?;
        let Some(reply) = self.unless_denied(reply)? else {
            return Ok(None);
        };
        let body: Value = reply.parse().map_err(|outage| outage.cause)?;
        let token = body["token"].as_str().or(body["access_token"].as_str());
        token
            .map(|token| Some(token.to_owned()))
            .ok_or(Cause::BadReply)
    }

    /// Stops at the first bytes of anything else, so that no layer is ever downloaded or relayed.
    async fn ask_for_json(
        &self,
        route: &Route<'_>,
        token: Option<&String>,
    ) -> Result<Reply, Cause> {
        let base = match (self.settings.mirror(route.host), route.host) {
            (Some(mirror), _) => mirror.to_owned(),
            (None, "docker.io") => "https://registry-1.docker.io".to_owned(),
            (None, host) => format!("https://{host}"),
        };
        let url = Url::parse(&format!("{base}/v2/{}/{}", route.path, route.document));
        let mut headers = vec![("Accept", MANIFEST_TYPES.to_owned())];
        headers.extend(token.map(|token| ("Authorization", format!("Bearer {token}"))));
        let request = self.registry_request(route, url.map_err(|_| Cause::Refused)?, headers)?;
        let allowance = route.allowance();
        let exchange = async {
            let response = self.open(request, allowance).await?;
            let body = match response.status {
                200 => crate::transport::starting_with(b"{", response.body)
                    .await
                    .map_err(cause)?
                    .ok_or(Cause::BadReply)?,
                _ => response.body,
            };
            let body = read_body(body, allowance.bytes)
                .await
                .map_err(cause)?
                .ok_or(Cause::TooLarge)?;
            Ok(Reply {
                source: Source::Images,
                status: response.status,
                headers: response.headers,
                body,
            })
        };
        within(&*self.transport, allowance.time, exchange)
            .await
            .unwrap_or(Err(Cause::Timeout))
    }

    fn registry_request(
        &self,
        route: &Route<'_>,
        url: Url,
        headers: Vec<(&'static str, String)>,
    ) -> Result<Request, Cause> {
        let mirror = self
            .settings
            .mirror(route.host)
            .and_then(|base| Url::parse(base).ok());
        let configured = mirror.is_some_and(|mirror| mirror.origin() == url.origin());
        if !configured && !address::may_contact(&url, self.settings.allow_local) {
            return Err(Cause::Refused);
        }
        Ok(Request {
            method: "GET",
            url,
            headers,
            body: None,
            configured,
        })
    }
}
