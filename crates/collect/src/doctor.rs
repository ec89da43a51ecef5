//! One known question for each source, so that a deployment can confirm what its clients assume.

use std::time::Duration;

use futures_util::future::{join, join_all};
use mcp_vet_engine::Ecosystem;
use mcp_vet_engine::facts::{Cause, Outage, Source};
use mcp_vet_engine::{Message, PackageRef, RepositoryRef, say};
use serde::{Deserialize, Serialize};

use crate::kinds::{self, kind};
use crate::proxy_protocol::{ANSWERED, OUTCOME_HEADER};
use crate::settings::SOURCES;
use crate::sources::{Fetched, Sources, deps_dev, forge, osv, scorecard};
use crate::transport::within;

/// How one source answered its question.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Diagnosis {
    /// Which source.
    pub source: mcp_vet_engine::facts::Source,
    /// Where it is, if that is known.
    pub address: Option<String>,
    /// Whether it answered at all.
    pub reachable: bool,
    /// Whether a page on another origin may read its reply. None without a reply.
    pub readable_in_browser: Option<bool>,
    /// Whether the real client understood the reply.
    pub expected_shape: bool,
    /// The finding in words.
    pub message: Message,
}

/// How the page's proxy answered.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct ProxyDiagnosis {
    pub address: String,
    pub reachable: bool,
    /// Whether it serves this site.
    pub works: bool,
    pub message: Message,
}

/// Judged from its URL, so that the proxy answers and contacts nobody.
const PLAIN_HTTP_ENDPOINT: &str = "http://mcp.example/";
const PATIENCE: Duration = Duration::from_secs(8);

impl Sources {
    /// [`diagnose`](Self::diagnose) for a page, with its proxy. To a browser, a host that is down
    /// looks like one that sends no CORS headers: `answers` finds out whether an address sends
    /// anything at all.
    pub async fn diagnose_page(
        &self,
        answers: impl AsyncFn(&str) -> bool,
    ) -> (Vec<Diagnosis>, Option<ProxyDiagnosis>) {
        let is_up = async |address: &str| {
            let answer = within(&*self.transport, PATIENCE, answers(address)).await;
            answer.unwrap_or(false)
        };
        let one = async |source| {
            let outage = self.ask(source).await;
            let unread = outage
                .as_ref()
                .filter(|own| matches!(own.cause, Cause::Unreadable | Cause::Proxy))
                .map(|own| own.source);
            let mut diagnosis = self.diagnosis(source, outage, true).await;
            // It can be the source that tells where this one is.
            if let Some(culprit) = unread
                && let Ok(address) = self.base(culprit).await
            {
                let is_up = is_up(&address).await;
                diagnosis.reachable = is_up && culprit == source;
                diagnosis.readable_in_browser = diagnosis.reachable.then_some(false);
                diagnosis.message = match is_up {
                    true => say::source_answer_unreadable(culprit.title()),
                    false => say::source_down(culprit.title()),
                };
            }
            diagnosis
        };
        let sources = join_all(SOURCES.map(|(source, ..)| one(source)));
        join(sources, self.diagnose_proxy(&is_up)).await
    }

    async fn diagnose_proxy(&self, is_up: impl AsyncFn(&str) -> bool) -> Option<ProxyDiagnosis> {
        let address = self.settings.proxy.clone()?;
        let asked = self.ask_proxy_to_probe(&address, PLAIN_HTTP_ENDPOINT, PATIENCE);
        let reply = within(&*self.transport, PATIENCE, asked).await;
        let (reachable, works, message) = match reply.and_then(Result::ok) {
            Some(reply) if reply.headers.get(OUTCOME_HEADER) == Some(ANSWERED) => {
                (true, true, say::source_healthy("Proxy"))
            }
            Some(reply) if reply.status == 403 => (true, false, say::proxy_refuses()),
            Some(reply) => (true, false, say::proxy_status(reply.status)),
            None if is_up(&address).await => (true, false, say::proxy_refuses()),
            None => (false, false, say::source_down("Proxy")),
        };
        Some(ProxyDiagnosis {
            address,
            reachable,
            works,
            message,
        })
    }

    /// Asks each source one question whose answer is known. `in_browser` says who enforces CORS.
    pub async fn diagnose(mut self, in_browser: bool) -> Vec<Diagnosis> {
        self.sends_origin = !in_browser;
        let sources = &self;
        let one = |source| async move {
            let outage = sources.ask(source).await;
            sources.diagnosis(source, outage, in_browser).await
        };
        join_all(SOURCES.map(|(source, ..)| one(source))).await
    }

    async fn ask(&self, source: Source) -> Option<Outage> {
        match self.known_question(source).await {
            Ok(Some(())) => None,
            Ok(None) => Some(Outage::new(source, Cause::Status(404))),
            Err(outage) => Some(outage),
        }
    }

    async fn diagnosis(
        &self,
        source: Source,
        outage: Option<Outage>,
        in_browser: bool,
    ) -> Diagnosis {
        let address = self.base(source).await.ok();
        let replied = |outage: &Outage| {
            outage.source == source
                && matches!(
                    outage.cause,
                    Cause::Status(_) | Cause::RateLimited(_) | Cause::BadReply | Cause::TooLarge
                )
        };
        let reachable = outage.as_ref().is_none_or(replied);
        Diagnosis {
            source,
            address,
            reachable,
            readable_in_browser: self
                .last_reply(source)
                .map(|reply| reply.direct && (in_browser || reply.allows_any_origin)),
            expected_shape: outage.is_none(),
            message: outage.map_or_else(
                || say::source_healthy(source.title()),
                |outage| outage.reason(),
            ),
        }
    }

    async fn known_question(&self, source: Source) -> Fetched<()> {
        fn known<T>(answer: Fetched<T>) -> Fetched<()> {
            Ok(answer?.map(drop))
        }
        let unaskable = || Outage::new(source, Cause::BadReply);
        let repository = |host, path| RepositoryRef::new(host, path).ok_or_else(unaskable);
        let on_github = || repository("github.com", "ossf/scorecard");
        let sdk = |ecosystem| kind(ecosystem).well_known_package().ok_or_else(unaskable);
        match source {
            Source::Github => known(forge::record(self, &on_github()?).await),
            Source::GithubRaw => known(forge::file(self, &on_github()?, None, "README.md").await),
            Source::Gitlab => known(
                forge::record(self, &repository("gitlab.com", "gitlab-org/gitlab-runner")?).await,
            ),
            Source::Codeberg => {
                known(forge::record(self, &repository("codeberg.org", "forgejo/forgejo")?).await)
            }
            Source::Npm => known(kinds::brief_release(self, &sdk(Ecosystem::Npm)?).await),
            Source::Pypi => known(kinds::brief_release(self, &sdk(Ecosystem::Pypi)?).await),
            Source::DepsDev => known(deps_dev::default_version(self, &sdk(Ecosystem::Npm)?).await),
            Source::Osv => {
                let flawed = PackageRef::new(Ecosystem::Npm, "minimist", Some("1.2.5"))
                    .ok_or_else(unaskable)?;
                let (ids, outage) = osv::affecting(self, &[flawed]).await;
                outage
                    .or_else(|| ids.concat().is_empty().then(unaskable))
                    .map_or(Ok(Some(())), Err)
            }
            Source::Scorecard => known(scorecard::own_result(self, &on_github()?).await),
            _ => known(
                self.listings("", 1, None)
                    .await
                    .map(|page| page.servers.into_iter().next()),
            ),
        }
    }
}
