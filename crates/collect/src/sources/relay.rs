//! Asks a source on behalf of a page, and holds little of the reply at any time.

use futures_util::future::{Either, select};
use futures_util::{StreamExt, stream};
use mcp_vet_engine::internal::facts::{Cause, Source};
use url::Url;

use super::Sources;
use super::http::{Allowance, cause};
use crate::transport::{Body, Request, Response, Task, TransportError, time_left, within};

/// A reply is held back up to this size, so that a source that breaks off early is not taken for a
/// broken proxy.
const BYTES_HELD: usize = 128 << 10;

impl Sources {
    /// Repeats a page's request. The route must have passed
    /// [`crate::proxy_protocol::route_source`].
    ///
    /// The body ends in an error once it has taken too long or grown too large.
    #[doc(hidden)]
    pub async fn relay_to(
        &self,
        source: Source,
        path: &str,
        body: Option<String>,
    ) -> Result<Response, Cause> {
        let allowance = allowance(source, path);
        let deadline = self.now() + allowance.time;
        let start = async {
            let base = self.base(source).await.map_err(|outage| outage.cause)?;
            let url = Url::parse(&format!("{base}/{path}")).map_err(|_| Cause::Refused)?;
            let accept = crate::kinds::pypi::media_type(path).filter(|_| source == Source::Pypi);
            let headers = accept
                .map(|accept| ("Accept", accept.to_owned()))
                .into_iter()
                .collect();
            let method = if body.is_some() { "POST" } else { "GET" };
            let response = self
                .open(
                    Request {
                        method,
                        url,
                        headers,
                        body,
                        configured: true,
                    },
                    allowance,
                )
                .await?;
            let (mut held, mut rest) = (Vec::new(), response.body.fuse());
            while held.len() < BYTES_HELD
                && let Some(chunk) = rest.next().await
            {
                held.extend_from_slice(&chunk.map_err(cause)?);
            }
            let whole = Box::pin(stream::iter([Ok(held.into())]).chain(rest));
            let timer = self.transport.sleep(time_left(&*self.transport, deadline));
            Ok(Response {
                body: bounded(whole, allowance.bytes, timer),
                ..response
            })
        };
        within(&*self.transport, allowance.time, start)
            .await
            .unwrap_or(Err(Cause::Timeout))
    }
}

fn allowance(source: Source, path: &str) -> Allowance {
    let is_archive = [".tgz", ".whl", ".tar.gz", ".zip"]
        .iter()
        .any(|kind| path.ends_with(kind));
    match source {
        Source::Npm | Source::Pypi if is_archive => Allowance::ARCHIVE,
        Source::Npm | Source::Pypi | Source::Codeberg | Source::DepsDev => Allowance::INDEX,
        _ => Allowance::DOCUMENT,
    }
}

/// The chunk that passes the limit is still given, so that the page's own count tells it why the
/// reply ends.
fn bounded(body: Body, limit: usize, timer: Task<'static, ()>) -> Body {
    Box::pin(stream::try_unfold(
        (body, timer, 0),
        move |(mut body, timer, given)| async move {
            match select(timer, body.next()).await {
                Either::Right((None, _)) => Ok(None),
                Either::Right((Some(Ok(chunk)), timer)) if given <= limit => {
                    let given = given + chunk.len();
                    Ok(Some((chunk, (body, timer, given))))
                }
                _ => Err(TransportError::Unreachable),
            }
        },
    ))
}
