//! From a subject to facts. Everything that can run at the same time does.
//!
//! Each fact starts as pending and is filled in when its answer arrives, so the facts can be judged
//! at any moment: for a preview, or at the deadline, where what is still pending counts as an
//! outage.

mod advisories;
mod code;
mod files;
mod folder;
mod installed;
mod license_text;
mod listing;
mod look;
mod monorepo;
mod package;
mod parts;
mod readmes;
mod repository;
mod signs;

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use futures_util::future::join_all;
use futures_util::join;
use jiff::Timestamp;
use mcp_vet_engine::Subject;
use mcp_vet_engine::facts::{
    Advisories, Answer, Cause, EndpointFacts, Facts, Outage, Probe, Reading, Source,
};
use mcp_vet_engine::rules::CHECK_SECONDS;
use mcp_vet_engine::{Message, Origin, say};

use crate::Sources;
use crate::inspector::Inspector;
use crate::kinds;
use crate::sources::deps_dev;
use crate::transport::{Shareable, time_left, within};

pub use look::Look;
pub(crate) use package::identified;
pub use signs::Signs;

/// Leaves two of the promised seconds for judging and for starting up.
const DEFAULT_DEADLINE: Duration = Duration::from_secs(CHECK_SECONDS - 2);

/// Collects facts. Checks that share one also share its look-ups and its limits per source.
pub struct Collector {
    sources: Sources,
    pub(crate) inspector: Box<dyn Inspector>,
    pub(crate) is_demo: bool,
}

/// What a subject turned out to be.
#[derive(Debug)]
pub enum Collected {
    /// One server.
    Server(Box<Facts>),
    /// A monorepo with these servers.
    Several(Message, Vec<Subject>),
    /// A name that could mean any one of these.
    Ambiguous(Message, Vec<Subject>),
}

trait Observer: Fn(&Facts) + Shareable {}
impl<F: Fn(&Facts) + Shareable> Observer for F {}

/// One server's collection.
struct Run<'a> {
    sources: &'a Sources,
    inspector: &'a dyn Inspector,
    facts: Mutex<Facts>,
    observer: &'a dyn Observer,
    deadline: Timestamp,
    /// False when only the READMEs and versions are wanted.
    thorough: bool,
    /// For a look: what the last check saw.
    earlier: Option<&'a Signs>,
}

/// How much of a subject is collected.
#[derive(Clone, Copy)]
enum Depth<'a> {
    /// Its parts, their versions and its READMEs.
    Glance,
    /// Those and its endpoints' answers, found the way that an earlier check found them.
    Look(&'a Signs),
    Check,
}

impl Collector {
    /// Joins the sources with the code that reads their downloads.
    pub fn new(sources: Sources, inspector: impl Inspector + 'static) -> Self {
        Self {
            sources,
            inspector: Box::new(inspector),
            is_demo: false,
        }
    }

    /// Its sources.
    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    /// Collects all facts about a subject. `supplied` is what the user's own files hold; `observer`
    /// sees each step.
    pub async fn collect(
        &self,
        subject: &Subject,
        supplied: Vec<Answer<Reading>>,
        observer: impl Fn(&Facts) + Shareable,
    ) -> Collected {
        self.run(subject, supplied, &observer, Depth::Check).await
    }

    /// The subject's present [fingerprint](Facts::fingerprint). It usually takes no API call and no
    /// download.
    pub async fn fingerprint(&self, subject: &Subject) -> Option<String> {
        match self.glance(subject).await {
            Collected::Server(facts) => facts.fingerprint(),
            _ => None,
        }
    }

    /// Only the subject's parts, their versions and its READMEs.
    pub(crate) async fn glance(&self, subject: &Subject) -> Collected {
        self.run(subject, Vec::new(), &|_: &Facts| (), Depth::Glance)
            .await
    }

    async fn run(
        &self,
        subject: &Subject,
        supplied: Vec<Answer<Reading>>,
        observer: &dyn Observer,
        depth: Depth<'_>,
    ) -> Collected {
        let sources = &self.sources;
        let limit = sources
            .settings
            .deadline_seconds
            .map_or(DEFAULT_DEADLINE, |seconds| {
                Duration::from_secs(seconds.into())
            });
        let now = sources.now();
        let checked_at = Timestamp::from_second(now.as_second()).unwrap_or(now);
        let facts = Facts {
            checked_at,
            asked: subject.clone(),
            demo: self.is_demo,
            supplied,
            other_registries: subject.registries.clone(),
            setup: subject.setup.clone(),
            ..Facts::default()
        };
        let run = Run {
            sources,
            inspector: &*self.inspector,
            facts: Mutex::new(facts),
            observer,
            deadline: now + limit,
            thorough: matches!(depth, Depth::Check),
            earlier: match depth {
                Depth::Look(signs) => Some(signs),
                Depth::Glance | Depth::Check => None,
            },
        };
        let work = async {
            join!(
                run.supplied_packages(),
                run.drop_public_registries(subject),
                run.subject(subject.clone())
            )
            .2
        };
        match within(&*sources.transport, limit, Box::pin(work)).await {
            Some(Some(choice)) => choice,
            _ => Collected::Server(Box::new(
                run.facts
                    .into_inner()
                    .unwrap_or_else(PoisonError::into_inner),
            )),
        }
    }
}

impl Run<'_> {
    fn update<T>(&self, change: impl FnOnce(&mut Facts) -> T) -> T {
        let mut facts = self.facts.lock().unwrap_or_else(PoisonError::into_inner);
        let result = change(&mut facts);
        (self.observer)(&facts);
        result
    }

    fn read<T>(&self, look: impl FnOnce(&mut Facts) -> T) -> T {
        look(&mut self.facts.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Fills in the facts, unless the user has to choose first.
    async fn subject(&self, mut subject: Subject) -> Option<Collected> {
        if subject.origin == Origin::BareName {
            self.update(|facts| {
                facts.unknown = parts::all_unknown(Outage::new(Source::Npm, Cause::Pending))
            });
            let answers = join_all(
                subject
                    .packages
                    .iter()
                    .map(|package| kinds::brief_release(self.sources, package)),
            )
            .await;
            // A page without a proxy cannot read a 404, so there the user has to choose.
            let mut failures = answers.iter().filter_map(|answer| answer.as_ref().err());
            if let Some(outage) = failures.find(|outage| outage.cause != Cause::Unreadable)
                && !answers.iter().any(|answer| matches!(answer, Ok(None)))
            {
                self.update(|facts| facts.unknown = parts::all_unknown(outage.clone()));
                return None;
            }
            let possible = subject
                .packages
                .iter()
                .zip(answers)
                .filter(|(_, answer)| !matches!(answer, Ok(None)));
            let possible: Vec<_> = possible.map(|(package, _)| package.clone()).collect();
            let only = |package| Subject {
                packages: vec![package],
                origin: Origin::User,
                ..subject.clone()
            };
            if let [first, _, ..] = possible.as_slice() {
                return Some(Collected::Ambiguous(
                    say::pick_registry(first.name()),
                    possible.into_iter().map(only).collect(),
                ));
            }
            subject = only(possible.first().or(subject.packages.first())?.clone());
        }
        let mut servers = self.server(subject, true).await;
        if servers.len() == 1 {
            self.server(servers.remove(0), false).await;
        }
        (!servers.is_empty()).then(|| Collected::Several(say::pick_server(servers.len()), servers))
    }

    /// Asks about the packages that the user's own archives say that they are, or hold.
    async fn supplied_packages(&self) {
        let packages: Vec<_> = self.read(|facts| {
            let readings = facts.supplied.iter().filter_map(Answer::found);
            readings
                .flat_map(|reading| reading.identity.iter().chain(&reading.bundled))
                .filter_map(identified)
                .collect()
        });
        if packages.is_empty() {
            return;
        }
        let pending = Advisories {
            outage: Some(Outage::new(Source::Osv, Cause::Pending)),
            ..Advisories::default()
        };
        self.update(|facts| facts.supplied_advisories = Some(pending));
        let found = advisories::of_each(self.sources, &packages).await;
        self.update(|facts| facts.supplied_advisories = Some(found));
    }

    /// A launch line may well name the very registry that was asked, or the public one.
    async fn drop_public_registries(&self, subject: &Subject) {
        let Some(package) = subject
            .packages
            .first()
            .filter(|_| !subject.registries.is_empty())
        else {
            return;
        };
        let (asked, public) = join!(
            self.sources.base(package.ecosystem().source()),
            deps_dev::registry_origin(self.sources, package)
        );
        let origins = asked.into_iter().chain(public.into_iter().flatten());
        let origins: Vec<_> = origins
            .filter_map(|base| Some(url::Url::parse(&base).ok()?.origin().ascii_serialization()))
            .collect();
        self.update(|facts| {
            facts
                .other_registries
                .retain(|named| !origins.contains(named))
        });
    }

    /// Adds endpoints as pending, and gives those that are new.
    fn add_endpoints(facts: &mut Facts, urls: &[String]) -> Vec<usize> {
        let known = facts.endpoints.len();
        for url in urls {
            if !facts.endpoints.iter().any(|endpoint| endpoint.url == *url) {
                facts.endpoints.push(EndpointFacts {
                    url: url.clone(),
                    probe: Probe::Blocked(Cause::Pending),
                });
            }
        }
        (known..facts.endpoints.len()).collect()
    }

    async fn probe_endpoints(&self, indices: Vec<usize>) {
        let probe = |index: usize| async move {
            let url = self.read(|facts| facts.endpoints[index].url.clone());
            // It ends before the check does, so that silence is told from our own deadline.
            let budget = time_left(&*self.sources.transport, self.deadline)
                .saturating_sub(Duration::from_millis(500));
            let probe = self.sources.probe(&url, budget).await;
            self.update(|facts| facts.endpoints[index].probe = probe);
        };
        if self.thorough || self.earlier.is_some() {
            join_all(indices.into_iter().map(probe)).await;
        }
    }
}
