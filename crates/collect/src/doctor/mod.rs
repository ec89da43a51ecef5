//! One known question for each source and each route, so that a deployment can confirm what its
//! clients assume.

mod questions;

use std::time::Duration;

use futures_util::future::join;
use mcp_vet_engine::Sort;
use mcp_vet_engine::facts::{Cause, Outage, Source};
use mcp_vet_engine::{Message, say};
use serde::{Deserialize, Serialize};

use crate::proxy_protocol::{ANSWERED, OUTCOME_HEADER};
use crate::sources::Sources;
use crate::together::join_all;
use crate::transport::within;
use questions::Question;

/// How one source answered its question.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Diagnosis {
    /// Which source.
    pub source: Source,
    /// Its name for people. A source that is reached in several ways has one for each.
    pub title: String,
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

/// All the findings in a sentence.
pub fn summary(sources: &[Diagnosis], proxy: Option<&ProxyDiagnosis>) -> Message {
    let proxy = proxy.map(|proxy| ("Proxy", proxy.works));
    let sources = sources
        .iter()
        .map(|it| (it.title.as_str(), it.expected_shape));
    let all = Vec::from_iter(proxy.into_iter().chain(sources));
    let broken = Vec::from_iter(
        all.iter()
            .filter(|(_, works)| !works)
            .map(|(title, _)| *title),
    );
    match broken.len() {
        0 => say::sources_healthy(all.len()),
        count => say::sources_broken(count, all.len(), broken.join(", ")),
    }
}

fn broken_first(mut found: Vec<Diagnosis>) -> Vec<Diagnosis> {
    found.order_by_key(|diagnosis| diagnosis.expected_shape);
    found
}

impl Sources {
    /// Asks each source one question whose answer is known. The broken ones come first.
    pub async fn diagnose(mut self) -> Vec<Diagnosis> {
        self.sends_origin = true;
        let sources = &self;
        let one = |question: Question| async move {
            let outage = question.ask(sources).await;
            sources.diagnosis(&question, outage).await
        };
        let questions = Question::all(sources).chain(Question::as_endpoint(sources));
        broken_first(join_all(questions.map(one)).await)
    }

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
        let one = async |question: Question| {
            let outage = question.ask(self).await;
            let unread = outage.as_ref().filter(|it| it.cause.is_unreadable());
            let unread = unread.map(|it| it.source);
            let mut diagnosis = self.diagnosis(&question, outage).await;
            // It can be the source that tells where this one is.
            if let Some(culprit) = unread
                && let Ok(address) = self.base(culprit).await
            {
                let is_up = is_up(&address).await;
                diagnosis.reachable = is_up && culprit == diagnosis.source;
                diagnosis.readable_in_browser = diagnosis.reachable.then_some(false);
                diagnosis.message = match is_up {
                    true => say::source_answer_unreadable(culprit.title()),
                    false => say::source_down(culprit.title()),
                };
            }
            diagnosis
        };
        let sources = join_all(Question::all(self).map(one));
        let (sources, proxy) = join(sources, self.diagnose_proxy(&is_up)).await;
        (broken_first(sources), proxy)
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

    async fn diagnosis(&self, question: &Question, outage: Option<Outage>) -> Diagnosis {
        let (source, title) = (question.source(), question.title());
        let replied = |outage: &Outage| {
            outage.source == source
                && matches!(
                    outage.cause,
                    Cause::Status(_) | Cause::RateLimited(_) | Cause::BadReply | Cause::TooLarge
                )
        };
        let reply = self
            .last_reply(source)
            .filter(|_| matches!(question, Question::Api(_)));
        Diagnosis {
            source,
            address: question.address(self).await,
            reachable: outage.as_ref().is_none_or(replied),
            // A browser has seen to the headers itself.
            readable_in_browser: reply
                .map(|reply| reply.direct && (!self.sends_origin || reply.allows_any_origin)),
            expected_shape: outage.is_none(),
            message: outage.map_or_else(|| say::source_healthy(&title), |outage| outage.reason()),
            title,
        }
    }
}
