//! Asks a source on behalf of a page, and holds little of the reply at any time.

use futures_util::future::{Either, select};
use futures_util::{StreamExt, stream};
use mcp_vet_engine::facts::{Cause, Source};
use url::Url;

use super::Sources;
use super::http::{Allowance, cause};
use super::images::Route;
use crate::kinds::{npm, pypi};
use crate::transport::{
    Body, Headers, Request, Response, Task, TransportError, starting_with, time_left, within,
};

/// A reply is held back up to this size, so that a source that breaks off early is not taken for a
/// broken proxy.
const BYTES_HELD: usize = 128 << 10;

impl Sources {
    /// Repeats a page's request. The route must have passed
    /// [`crate::proxy_protocol::relayed_source`].
    ///
    /// The body ends in an error once it has taken too long or grown too large.
    pub async fn relay(
        &self,
        source: Source,
        path: &str,
        body: Option<String>,
    ) -> Result<Response, Cause> {
        if source == Source::Images {
            return self.relay_image_document(path).await;
        }
        let allowance = allowance(source, path);
        let deadline = self.now() + allowance.time;
        let start = async {
            let mut response = self
                .open(self.relayed_request(source, path, body).await?, allowance)
                .await?;
            if source == Source::Downloads && response.status == 200 {
                let zip = starting_with(b"PK", response.body).await.map_err(cause)?;
                response.body = zip.ok_or(Cause::BadReply)?;
            }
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

    async fn relayed_request(
        &self,
        source: Source,
        path: &str,
        body: Option<String>,
    ) -> Result<Request, Cause> {
        if source == Source::Downloads {
            let url = Url::parse(&path.replacen('/', "://", 1)).map_err(|_| Cause::Refused)?;
            return self.bundle_request(&crate::address::without_secrets(url));
        }
        let base = self.base(source).await.map_err(|outage| outage.cause)?;
        let accept = match source {
            Source::Pypi => pypi::media_type(path),
            Source::Npm => npm::media_type(path),
            _ => None,
        };
        Ok(Request {
            method: if body.is_some() { "POST" } else { "GET" },
            url: Url::parse(&format!("{base}/{path}")).map_err(|_| Cause::Refused)?,
            headers: Vec::from_iter(accept.map(|accept| ("Accept", accept.to_owned()))),
            body,
            configured: true,
        })
    }

    async fn relay_image_document(&self, path: &str) -> Result<Response, Cause> {
        let document = self
            .ask_registry(&Route::parse(path).ok_or(Cause::Refused)?)
            .await?;
        Ok(Response {
            status: if document.is_some() { 200 } else { 404 },
            url: Url::parse(&format!("https://{path}")).map_err(|_| Cause::Refused)?,
            headers: Headers::default(),
            body: Box::pin(stream::iter(document.map(Ok))),
        })
    }
}

fn allowance(source: Source, path: &str) -> Allowance {
    let is_archive = [".tgz", ".whl", ".tar.gz", ".zip"]
        .iter()
        .any(|kind| path.ends_with(kind));
    match source {
        Source::Npm | Source::Pypi if is_archive => Allowance::ARCHIVE,
        Source::Npm | Source::Pypi | Source::Codeberg | Source::DepsDev => Allowance::INDEX,
        Source::Downloads => Allowance::ARCHIVE,
        Source::McpRegistry => Allowance::SLOW,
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
