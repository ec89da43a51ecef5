//! The one way out to the network: sockets in the CLI and the proxy, `fetch` in the page, a
//! recording in the demo.

use std::pin::pin;
use std::time::Duration;

pub use bytes::Bytes;
use futures_util::StreamExt;
use futures_util::future::{Either, select};
use jiff::Timestamp;
pub use platform::{Body, Shareable, Task};
pub use url::Url;

#[cfg(not(target_arch = "wasm32"))]
mod platform {
    /// A boxed future; `Send` where there are threads. Nested unboxed, a check's futures would
    /// overflow the stack.
    pub type Task<'a, T> = futures_util::future::BoxFuture<'a, T>;
    /// A reply's body, as it arrives.
    pub type Body =
        futures_util::stream::BoxStream<'static, Result<super::Bytes, super::TransportError>>;
    /// `Send` and `Sync` where there are threads.
    pub trait Shareable: Send + Sync {}
    impl<T: Send + Sync> Shareable for T {}
}

#[cfg(target_arch = "wasm32")]
mod platform {
    /// A boxed future; `Send` where there are threads. Nested unboxed, a check's futures would
    /// overflow the stack.
    pub type Task<'a, T> = futures_util::future::LocalBoxFuture<'a, T>;
    /// A reply's body, as it arrives.
    pub type Body =
        futures_util::stream::LocalBoxStream<'static, Result<super::Bytes, super::TransportError>>;
    /// `Send` and `Sync` where there are threads.
    pub trait Shareable {}
    impl<T> Shareable for T {}
}

/// Requests and time. Dropping a future or a body cancels its request.
pub trait Transport: Shareable {
    /// Sends a request and follows its redirects. Ends when the headers are in.
    fn send(&self, request: Request) -> Task<'_, Result<Response, TransportError>>;
    /// Waits.
    fn sleep(&self, duration: Duration) -> Task<'static, ()>;
    /// The present time.
    fn now(&self) -> Timestamp;
}

/// An HTTP request.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Request {
    pub method: &'static str,
    pub url: Url,
    pub headers: Vec<(&'static str, String)>,
    pub body: Option<String>,
    /// Whether the settings name this address. Any other was chosen by a stranger, and must be
    /// public.
    pub configured: bool,
}

/// An HTTP reply whose body has yet to be read.
pub struct Response {
    /// The status.
    pub status: u16,
    /// The address after redirects.
    pub url: Url,
    /// The headers that could be read.
    pub headers: Headers,
    /// The body, decompressed.
    pub body: Body,
}

/// A reply's headers.
#[derive(Clone, Debug, Default)]
pub struct Headers(pub Vec<(String, String)>);

impl Headers {
    /// Every value of a header, whose name ignores case.
    pub(crate) fn all(&self, name: &str) -> impl Iterator<Item = &str> {
        self.0
            .iter()
            .filter(move |(key, _)| key.eq_ignore_ascii_case(name))
            .map(|(_, value)| value.trim())
    }

    /// A header's first value.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.all(name).next()
    }

    pub(crate) fn has_media_type(&self, wanted: &str) -> bool {
        let media_type = self
            .get("content-type")
            .and_then(|value| value.split(';').next());
        media_type.is_some_and(|media_type| media_type.trim().eq_ignore_ascii_case(wanted))
    }
}

/// Why there is no reply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TransportError {
    /// No connection, or a broken one.
    Unreachable,
    /// The certificate is not one that this computer trusts.
    Certificate,
    /// The user's own proxy gave no connection.
    OwnProxy,
    /// This computer has no connection to anywhere.
    Offline,
    /// A browser gave no reply. It does not tell a missing CORS header from a dead host.
    Unreadable,
    /// The address is not public.
    NotPublic,
    /// A redirect leads to a private address, to plain HTTP, or in a circle.
    BadRedirect,
}

/// Reads a whole body, or none if it has more than `limit` bytes.
pub(crate) async fn read_body(
    mut body: Body,
    limit: usize,
) -> Result<Option<Vec<u8>>, TransportError> {
    let mut bytes = Vec::new();
    while let Some(chunk) = body.next().await {
        let chunk = chunk?;
        if bytes.len() + chunk.len() > limit {
            return Ok(None);
        }
        bytes.extend_from_slice(&chunk);
    }
    Ok(Some(bytes))
}

/// The work's result, or none if it takes longer than `limit`.
pub(crate) async fn within<T>(
    transport: &dyn Transport,
    limit: Duration,
    work: impl Future<Output = T>,
) -> Option<T> {
    match select(pin!(work), transport.sleep(limit)).await {
        Either::Left((result, _)) => Some(result),
        Either::Right(_) => None,
    }
}

/// The time from now until a deadline.
pub(crate) fn time_left(transport: &dyn Transport, deadline: Timestamp) -> Duration {
    deadline
        .duration_since(transport.now())
        .try_into()
        .unwrap_or_default()
}

/// The whole body again, unless it starts with something else. Leading white space is passed over.
pub(crate) async fn starting_with(
    prefix: &[u8],
    body: Body,
) -> Result<Option<Body>, TransportError> {
    const LOOKED_AT: usize = 16;
    let (mut start, mut rest) = (Vec::new(), body.fuse());
    while start.len() < LOOKED_AT
        && let Some(chunk) = rest.next().await
    {
        start.extend_from_slice(&chunk?);
    }
    if !start.trim_ascii_start().starts_with(prefix) {
        return Ok(None);
    }
    Ok(Some(Box::pin(
        futures_util::stream::iter([Ok(start.into())]).chain(rest),
    )))
}
