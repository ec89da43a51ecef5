//! One known question for each source, so that a deployment can confirm what its clients assume.

use futures_util::future::join_all;
use mcp_vet_engine::internal::Ecosystem;
use mcp_vet_engine::internal::facts::{Cause, Outage, Source};
use mcp_vet_engine::{Message, PackageRef, RepositoryRef, say};
use serde::{Deserialize, Serialize};

use crate::kinds::{self, kind};
use crate::settings::SOURCES;
use crate::sources::{Answer, Sources, deps_dev, forge, osv, scorecard};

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

impl Sources {
    /// Asks each source one question whose answer is known. `in_browser` says who enforces CORS.
    pub async fn diagnose(mut self, in_browser: bool) -> Vec<Diagnosis> {
        self.sends_origin = !in_browser;
        join_all(SOURCES.map(|(source, ..)| self.diagnose_one(source, in_browser))).await
    }

    async fn diagnose_one(&self, source: Source, in_browser: bool) -> Diagnosis {
        let address = self.base(source).await.ok();
        let outage = match self.known_question(source).await {
            Ok(Some(())) => None,
            Ok(None) => Some(Outage::new(source, Cause::Status(404))),
            Err(outage) => Some(outage),
        };
        let replied = |outage: &Outage| {
            outage.source == source
                && matches!(
                    outage.cause,
                    Cause::Status(_) | Cause::RateLimited(_) | Cause::BadReply | Cause::TooLarge
                )
        };
        let reachable = outage.as_ref().is_none_or(replied);
        Diagnosis {
            source: (&source).into(),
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

    async fn known_question(&self, source: Source) -> Answer<()> {
        fn known<T>(answer: Answer<T>) -> Answer<()> {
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
                let flawed = PackageRef::of(Ecosystem::Npm, "minimist", Some("1.2.5"))
                    .ok_or_else(unaskable)?;
                let (ids, outage) = osv::affecting(self, &[flawed]).await;
                outage
                    .or_else(|| ids.concat().is_empty().then(unaskable))
                    .map_or(Ok(Some(())), Err)
            }
            Source::Scorecard => known(scorecard::own_result(self, &on_github()?).await),
            _ => known(
                self.listing_page("", 1, None)
                    .await
                    .map(|page| page.servers.into_iter().next()),
            ),
        }
    }
}
