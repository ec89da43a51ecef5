//! From a subject to facts. Everything that can run at the same time does.
//!
//! Each part of a server has methods that fetch one fact each and return it. A fact is fetched once,
//! whoever asks first, and is kept in a cell. A part's `facts` puts its cells together, and calls
//! the empty ones pending. So the facts can be judged at any moment: for a preview, or at the
//! deadline, where what is still pending counts as an outage.

mod advisories;
mod archive;
mod baseline;
mod branch;
mod brought;
mod code;
mod endpoint;
mod files;
mod folder;
mod forge_record;
mod installed;
mod license_text;
mod look;
mod monorepo;
mod naming;
mod package;
mod plugin;
mod provenance;
mod readmes;
mod repository;
mod requirements;
mod server;
mod unfinished;
mod unnamed;

use std::future::poll_fn;
use std::pin::pin;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use async_lock::OnceCell;
use futures_util::future::{Either, select};
use jiff::Timestamp;
use mcp_vet_engine::facts::{Answer, Cause, Facts, Outage, Reading, Source, Unknown};
use mcp_vet_engine::history::Fingerprint;
use mcp_vet_engine::rules::CHECK_SECONDS;
use mcp_vet_engine::{Message, Plugin, Subject, say};

use crate::inspector::Inspector;
use crate::sources::Fetched;
use crate::transport::{Shareable, Task};
use crate::{Sources, set_aside};

pub(crate) use archive::identified;
pub use look::Look;
use server::Server;
pub use unfinished::UnfinishedReads;

/// Leaves two of the promised seconds for judging and for starting up.
const DEFAULT_DEADLINE: Duration = Duration::from_secs(CHECK_SECONDS - 2);

/// Collects facts. Checks that share one also share its look-ups and its limits per source.
pub struct Collector {
    sources: Sources,
    pub(crate) inspector: Box<dyn Inspector>,
    unfinished_reads: Option<Box<dyn UnfinishedReads>>,
    pub(crate) is_demo: bool,
}

/// What a subject turned out to be.
#[derive(Debug)]
pub enum Collected<T = Box<Facts>> {
    /// One server.
    Server(T),
    /// A monorepo with these servers.
    Several(Message, Vec<Subject>),
    /// A name that could mean any one of these.
    Ambiguous(Message, Vec<Subject>),
}

/// Sees the facts whenever more have arrived.
pub trait Observer: Fn(&Facts) + Shareable {}
impl<F: Fn(&Facts) + Shareable> Observer for F {}

/// How much of a subject is collected.
#[derive(Clone, Copy)]
enum Depth<'a> {
    /// Its parts, their versions and its READMEs.
    Parts,
    /// Those and its endpoints' answers, found the way that an earlier check found them.
    Look(&'a Fingerprint),
    Check,
}

/// What the parts of one collection share.
struct Run<'a> {
    sources: &'a Sources,
    inspector: &'a dyn Inspector,
    unfinished_reads: Option<&'a dyn UnfinishedReads>,
    depth: Depth<'a>,
    checked_at: Timestamp,
    deadline: Timestamp,
    has_news: AtomicBool,
}

impl Run<'_> {
    fn is_check(&self) -> bool {
        matches!(self.depth, Depth::Check)
    }

    /// What is in the cell. The work is only done if nobody has filled it, or is filling it.
    async fn once<'c, T>(&self, cell: &'c OnceCell<T>, work: Task<'_, T>) -> &'c T {
        let fill = || async {
            let value = work.await;
            self.has_news.store(true, Ordering::Relaxed);
            value
        };
        cell.get_or_init(fill).await
    }

    /// The parts of a plugin or a marketplace. A plugin's own code has none: its hooks go into
    /// `facts`, and it is checked as a server is.
    async fn open_plugin(
        &self,
        subject: &Subject,
        facts: &mut Facts,
    ) -> Result<Option<Collected>, Outage> {
        if subject.plugin != Some(Plugin::Code) {
            let parts = plugin::parts(self.sources, subject).await?;
            let question = match subject.plugin {
                Some(Plugin::Marketplace) => say::pick_plugin(parts.len()),
                _ => say::is_plugin(),
            };
            return Ok(Some(Collected::Several(question, parts)));
        }
        if self.is_check() {
            let (commands, reading) = plugin::hooks(self.sources, self.inspector, subject).await?;
            if !matches!(reading, Answer::Absent) {
                facts.hooks = commands;
                facts.supplied.push(reading);
            }
        }
        Ok(None)
    }

    /// Collects a server, and shows the observer each step. Gives the servers of a monorepo.
    async fn observed(
        &self,
        server: &Server<'_>,
        blank: &Facts,
        observer: Option<&dyn Observer>,
    ) -> Vec<Subject> {
        let mut work = server.collect();
        poll_fn(|context| {
            let progress = work.as_mut().poll(context);
            if let Some(observer) = observer
                && self.has_news.swap(false, Ordering::Relaxed)
            {
                observer(&server.facts(blank.clone()));
            }
            progress
        })
        .await
    }
}

/// What a cell holds, as a fact.
fn so_far<T: Clone>(cell: &OnceCell<Fetched<T>>, source: Source) -> Answer<T> {
    cell.get()
        .map_or(Answer::pending(source), |fetched| fetched.clone().into())
}

fn pending(source: Source) -> Outage {
    Outage::new(source, Cause::Pending)
}

/// The work's result, unless the deadline comes first.
async fn before<T>(deadline: &mut Task<'static, ()>, work: impl Future<Output = T>) -> Option<T> {
    match select(pin!(work), deadline).await {
        Either::Left((result, _)) => Some(result),
        Either::Right(_) => None,
    }
}

impl Collector {
    /// Joins the sources with the code that reads their downloads.
    pub fn new(sources: Sources, inspector: impl Inspector + 'static) -> Self {
        Self {
            sources,
            inspector: Box::new(inspector),
            unfinished_reads: None,
            is_demo: false,
        }
    }

    /// Lets a check go on where a rate limit stopped the one before.
    pub fn resuming_from(self, store: impl UnfinishedReads + 'static) -> Self {
        Self {
            unfinished_reads: Some(Box::new(store)),
            ..self
        }
    }

    /// Its sources.
    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    /// Collects all facts about a subject. `supplied` is what the user's own files hold.
    pub(crate) async fn collect(
        &self,
        subject: &Subject,
        supplied: Vec<Answer<Reading>>,
        observer: Option<&dyn Observer>,
    ) -> Collected {
        self.run(subject, supplied, observer, Depth::Check).await
    }

    /// Only the subject's parts, their versions and its READMEs.
    pub(crate) async fn parts(&self, subject: &Subject) -> Collected {
        self.run(subject, Vec::new(), None, Depth::Parts).await
    }

    /// What a plugin starts, for a table with a row each. None for any other subject, and if a
    /// source fails, which its check then tells.
    pub(crate) async fn started_by_plugin(&self, subject: &Subject) -> Option<Vec<Subject>> {
        if matches!(
            subject.plugin,
            None | Some(Plugin::Marketplace | Plugin::Code)
        ) {
            return None;
        }
        match Box::pin(self.parts(subject)).await {
            Collected::Several(_, parts) => Some(parts),
            _ => None,
        }
    }

    async fn run(
        &self,
        subject: &Subject,
        supplied: Vec<Answer<Reading>>,
        observer: Option<&dyn Observer>,
        depth: Depth<'_>,
    ) -> Collected {
        let sources = &self.sources;
        let seconds = sources.settings.deadline_seconds;
        let limit = seconds.map_or(DEFAULT_DEADLINE, |seconds| {
            Duration::from_secs(seconds.into())
        });
        let now = sources.now();
        let run = Run {
            sources,
            inspector: &*self.inspector,
            unfinished_reads: self.unfinished_reads.as_deref(),
            depth,
            checked_at: Timestamp::from_second(now.as_second()).unwrap_or(now),
            deadline: now + limit,
            has_news: AtomicBool::new(false),
        };
        let deadline = &mut sources.transport.sleep(limit);
        let settled = before(deadline, branch::settle(sources, subject.clone())).await;
        let subject = settled.as_ref().unwrap_or(subject);
        let blank = Facts {
            checked_at: run.checked_at,
            asked: subject.clone(),
            demo: self.is_demo,
            supplied,
            setup: subject.setup.clone(),
            ..Facts::default()
        };
        let unknown = |outage| {
            Collected::Server(Box::new(Facts {
                unknown: Unknown::all(outage),
                ..blank.clone()
            }))
        };

        let mut blank = blank.clone();
        if subject.plugin.is_some() {
            let opened = before(deadline, Box::pin(run.open_plugin(subject, &mut blank))).await;
            match opened.unwrap_or(Err(pending(Source::Github))) {
                Ok(Some(parts)) => return parts,
                Ok(None) => {}
                Err(outage) => return unknown(outage),
            }
        }
        let mut subject = match before(deadline, naming::meanings(sources, subject)).await {
            None => return unknown(pending(Source::Npm)),
            Some(Err(outage)) => return unknown(outage),
            Some(Ok(mut meanings)) if meanings.len() == 1 => meanings.remove(0),
            Some(Ok(meanings)) => {
                let name = subject
                    .packages
                    .first()
                    .map_or("", |package| package.name());
                return Collected::Ambiguous(say::pick_registry(name), meanings);
            }
        };
        let mut may_hold_servers = blank.supplied.is_empty();
        loop {
            let Some(listing) = before(deadline, naming::listing(sources, &subject)).await else {
                return unknown(pending(Source::McpRegistry));
            };
            let server = Server::new(&run, subject, listing, &blank.supplied, may_hold_servers);
            let servers = before(deadline, run.observed(&server, &blank, observer)).await;
            let servers = servers.into_iter().flatten();
            match Vec::from_iter(servers.map(|it| branch::hand_down(&blank.asked, it))) {
                none if none.is_empty() => {
                    let mut facts = Box::new(server.facts(blank));
                    facts.set_aside = set_aside::about(&facts, &sources.settings.set_aside);
                    if !run.is_check() {
                        return Collected::Server(facts);
                    }
                    let look = Box::pin(plugin::in_place_of_server(sources, &facts));
                    return match before(deadline, look).await.flatten() {
                        Some(plugin) => Collected::Several(say::is_plugin(), vec![plugin]),
                        None => Collected::Server(facts),
                    };
                }
                // A repository that holds one server stands for it.
                mut one if one.len() == 1 => (subject, may_hold_servers) = (one.remove(0), false),
                many => return Collected::Several(say::pick_server(many.len()), many),
            }
        }
    }
}
