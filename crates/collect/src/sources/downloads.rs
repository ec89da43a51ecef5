//! Bundles, which are downloaded from wherever their listing says.

use mcp_vet_engine::facts::{Cause, Outage, Source};
use url::{Position, Url};

use super::Sources;
use super::http::{Allowance, Reply, SourceRequest};
use crate::address;
use crate::transport::Request;

/// Enough for a page that says "not found".
const GLANCE_BYTES: usize = 256 << 10;

impl Sources {
    /// Whether there is a file at this address. Little of it is downloaded.
    pub(crate) async fn bundle_exists(&self, url: &Url) -> Result<bool, Outage> {
        let mut glance = Allowance::DOCUMENT;
        glance.bytes = GLANCE_BYTES;
        match self.download_bundle(url, glance).await {
            Err(outage) if outage.cause == Cause::TooLarge => Ok(true),
            reply => Ok(reply?.found()?.is_some()),
        }
    }

    pub(super) async fn download_bundle(
        &self,
        url: &Url,
        allowance: Allowance,
    ) -> Result<Reply, Outage> {
        let _turn = self.gates[Source::Downloads as usize].acquire().await;
        let reply = async {
            // Release files never have CORS headers.
            let Some(proxy) = &self.settings.proxy else {
                return self
                    .exchange(Source::Downloads, self.bundle_request(url)?, allowance)
                    .await;
            };
            let route = format!(
                "{}/{}",
                url.scheme(),
                &url[Position::BeforeHost..Position::AfterPath]
            );
            let request = SourceRequest::new(Source::Downloads, route).allowing(allowance);
            self.through_proxy(proxy, &request).await
        };
        reply
            .await
            .map_err(|cause| Outage::new(Source::Downloads, cause))
    }

    pub(super) fn bundle_request(&self, url: &Url) -> Result<Request, Cause> {
        let mirror = self.settings.mirror(url.host_str().unwrap_or_default());
        let url = match mirror {
            Some(base) => {
                Url::parse(&format!("{base}{}", url.path())).map_err(|_| Cause::Refused)?
            }
            None if address::may_contact(url, self.settings.allow_local) => url.clone(),
            None => return Err(Cause::Refused),
        };
        Ok(Request {
            method: "GET",
            url,
            headers: Vec::new(),
            body: None,
            configured: mirror.is_some(),
        })
    }
}
