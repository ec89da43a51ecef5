//! Keeps an address that a stranger chose from leading into the network that we run in.

use std::net::IpAddr;

use url::Host;

use crate::address;
use crate::transport::{Request, Response, Task, TransportError};

const REDIRECTS_FOLLOWED: usize = 5;

pub(super) trait Resolver: Sync {
    fn resolve<'a>(&'a self, name: &'a str) -> Task<'a, Option<Vec<IpAddr>>>;
}

pub(super) trait Connector: Sync {
    /// One request, with no redirect. If addresses are pinned it connects to those, and resolves nothing.
    fn exchange(&self, request: Request, pinned: Option<Vec<IpAddr>>) -> Task<'_, Result<Response, TransportError>>;
}

pub(super) struct Guard<R, C> {
    pub(super) resolver: R,
    pub(super) connector: C,
    pub(super) allow_local: bool,
}

impl<R: Resolver, C: Connector> Guard<R, C> {
    pub(super) async fn send(&self, mut request: Request) -> Result<Response, TransportError> {
        for hop in 0..=REDIRECTS_FOLLOWED {
            let pinned = match self.pin(&request).await {
                Err(TransportError::NotPublic) if hop > 0 => return Err(TransportError::BadRedirect),
                other => other?,
            };
            let response = self.connector.exchange(request.clone(), pinned).await?;
            let is_redirect = matches!(response.status, 301 | 302 | 303 | 307 | 308);
            let Some(location) = response.headers.get("location").filter(|_| is_redirect) else { return Ok(response) };
            let mut next = request.url.join(location).map_err(|_| TransportError::BadRedirect)?;
            let _ = (next.set_username(""), next.set_password(None));
            if next.origin() != request.url.origin() {
                request.configured = false;
                request.headers.retain(|(name, _)| !name.eq_ignore_ascii_case("authorization"));
            }
            if response.status == 303 {
                (request.method, request.body) = ("GET", None);
            }
            request.url = next;
        }
        Err(TransportError::BadRedirect)
    }

    /// The addresses to connect to. Resolving once leaves a name no chance to change after it was checked.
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
        let allowed = self.allow_local || addresses.iter().all(|address| address::is_public(*address));
        if allowed { Ok(Some(addresses)) } else { Err(TransportError::NotPublic) }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use super::*;
    use crate::transport::{Headers, Url};

    struct Names;

    impl Resolver for Names {
        fn resolve<'a>(&'a self, name: &'a str) -> Task<'a, Option<Vec<IpAddr>>> {
            let addresses = match name {
                "inside.example" => "10.0.0.5",
                "mixed.example" => "11.0.0.1 127.0.0.1",
                "mapped.example" => "::ffff:169.254.169.254",
                _ => "11.0.0.1",
            };
            Box::pin(async move { addresses.split(' ').map(|address| address.parse().ok()).collect() })
        }
    }

    /// Opens no socket. It redirects to whatever the query holds, and `/loop` to itself.
    #[derive(Default)]
    struct Recorder(Mutex<Vec<(Request, Option<Vec<IpAddr>>)>>);

    impl Connector for Recorder {
        fn exchange(
            &self,
            request: Request,
            pinned: Option<Vec<IpAddr>>,
        ) -> Task<'_, Result<Response, TransportError>> {
            let url = request.url.clone();
            self.0.lock().unwrap().push((request, pinned));
            let location = url.query().or((url.path() == "/loop").then_some("/loop"));
            let headers = Headers(location.map(|to| ("Location".to_owned(), to.to_owned())).into_iter().collect());
            let status = if location.is_some() { 307 } else { 200 };
            Box::pin(
                async move { Ok(Response { status, url, headers, body: Box::pin(futures_util::stream::empty()) }) },
            )
        }
    }

    type Sent = Vec<(Request, Option<Vec<IpAddr>>)>;

    async fn send(url: &str, configured: bool, allow_local: bool) -> (Result<u16, TransportError>, Sent) {
        let guard = Guard { resolver: Names, connector: Recorder::default(), allow_local };
        let (url, headers) = (Url::parse(url).unwrap(), vec![("Authorization", "token".to_owned())]);
        let result =
            guard.send(Request { method: "POST", url, headers, body: Some("{}".to_owned()), configured }).await;
        (result.map(|response| response.status), guard.connector.0.into_inner().unwrap())
    }

    const PRIVATE: [&str; 9] = [
        "https://127.0.0.1/",
        "https://0x7f000001/",
        "https://[::ffff:10.0.0.1]/",
        "https://localhost/",
        "https://inside.example/",
        "https://mixed.example/",
        "https://mapped.example/",
        "http://plain.example/",
        "ftp://files.example/",
    ];

    #[tokio::test]
    async fn nothing_is_sent_to_a_private_address() {
        for url in PRIVATE {
            let (result, sent) = send(url, false, false).await;
            assert_eq!((result, sent.len()), (Err(TransportError::NotPublic), 0), "{url}");
        }
    }

    #[tokio::test]
    async fn each_redirect_is_checked_again_even_from_a_source() {
        for (url, configured) in PRIVATE.into_iter().flat_map(|url| [(url, false), (url, true)]) {
            let (result, sent) = send(&format!("https://outside.example/?{url}"), configured, false).await;
            assert_eq!((result, sent.len()), (Err(TransportError::BadRedirect), 1), "{url}");
        }
        assert_eq!(send("https://outside.example/loop", false, false).await.0, Err(TransportError::BadRedirect));
    }

    #[tokio::test]
    async fn a_redirect_keeps_the_body_pins_the_address_and_loses_credentials() {
        let (result, sent) = send("http://127.0.0.1:9/?https://me:secret@other.example/mcp/", true, false).await;
        assert_eq!(result, Ok(200));
        let (request, pinned) = &sent[1];
        assert_eq!(request.url.as_str(), "https://other.example/mcp/");
        assert_eq!((request.method, request.body.as_deref(), request.headers.len()), ("POST", Some("{}"), 0));
        assert_eq!(*pinned, Some(vec![IpAddr::from([11, 0, 0, 1])]));
    }

    #[tokio::test]
    async fn allow_local_opens_private_addresses_but_not_plain_http_to_the_world() {
        assert_eq!(send("http://127.0.0.1:9/", false, true).await.0, Ok(200));
        assert_eq!(send("https://inside.example/", false, true).await.0, Ok(200));
        assert_eq!(send("http://plain.example/", false, true).await.0, Err(TransportError::NotPublic));
    }
}
