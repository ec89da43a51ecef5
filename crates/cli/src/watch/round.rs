//! One pass over the list. Of a finished server it keeps only the line for the index.

use std::collections::{BTreeMap, HashSet, VecDeque};
use std::io::{self, ErrorKind};
use std::sync::Arc;

use anyhow::{Error, Result};
use mcp_vet_engine::Subject;
use mcp_vet_engine::history::DirectoryEntry;
use tokio::task::{JoinSet, block_in_place};

use super::Watcher;
use super::names::folder_name;
use super::survey::Due;
use super::visit::Visit;
use crate::output;
use crate::output::watch_log::{Log, Totals};

/// How many servers share their advisory queries.
const SURVEYED_AT_ONCE: usize = 250;

pub(crate) struct Round {
    watcher: Arc<Watcher>,
    log: Log,
    waiting: VecDeque<Subject>,
    surveyed: VecDeque<(Subject, Result<Due>)>,
    seen: HashSet<String>,
    entries: BTreeMap<String, DirectoryEntry>,
    /// The folders whose changes this run has printed.
    changed: Vec<String>,
}

impl Round {
    pub(crate) fn new(watcher: Watcher, log: Log) -> Self {
        Self {
            watcher: Arc::new(watcher),
            log,
            waiting: VecDeque::new(),
            surveyed: VecDeque::new(),
            seen: HashSet::new(),
            entries: BTreeMap::new(),
            changed: Vec::new(),
        }
    }

    /// Visits the servers, `jobs` at a time, and writes the index.
    pub(crate) async fn run(mut self, subjects: Vec<Subject>, jobs: usize) -> Result<Totals> {
        self.waiting = self.oldest_first(subjects)?.into();
        self.visit_all(jobs).await?;
        let (folder, mut problems) = (&self.watcher.folder, Vec::new());
        let listed =
            folder.write_index(self.entries, &mut problems, |name| self.seen.contains(name));
        self.log.problems(problems);
        let totals = self.log.finish(listed?)?;
        for name in &self.changed {
            folder.server(name).mark_reported();
        }
        Ok(totals)
    }

    /// Those that can be checked, and that the round does not have yet.
    fn oldest_first(&mut self, subjects: Vec<Subject>) -> Result<Vec<Subject>> {
        let mut new = Vec::new();
        for subject in subjects {
            if !subject.is_checkable() {
                self.log.unchecked(&subject, &subject.unsupported)?;
            } else if self.seen.insert(folder_name(&subject)) {
                new.push(subject);
            }
        }
        self.log.expect(new.len());
        block_in_place(|| new.sort_by_cached_key(|subject| self.watcher.last_turn(subject)));
        Ok(new)
    }

    /// Makes these the next to be visited.
    async fn survey(&mut self, subjects: Vec<Subject>) {
        let mut problems = Vec::new();
        let dues = self.watcher.survey(&subjects, &mut problems).await;
        self.log.problems(problems);
        for surveyed in subjects.into_iter().zip(dues).rev() {
            self.surveyed.push_front(surveyed);
        }
    }

    async fn next(&mut self) -> Option<(Subject, Result<Due>)> {
        if self.surveyed.is_empty() && !self.waiting.is_empty() {
            let count = self.waiting.len().min(SURVEYED_AT_ONCE);
            let subjects = self.waiting.drain(..count).collect();
            self.survey(subjects).await;
        }
        self.surveyed.pop_front()
    }

    async fn visit_all(&mut self, jobs: usize) -> Result<()> {
        let mut running = JoinSet::new();
        loop {
            while running.len() < jobs
                && let Some((subject, due)) = self.next().await
            {
                let watcher = self.watcher.clone();
                running.spawn(async move {
                    let visit = async { watcher.visit(&subject, due?).await };
                    (visit.await, subject)
                });
            }
            match running.join_next().await {
                Some(Ok((visit, subject))) => self.note(&subject, visit).await?,
                Some(Err(panic)) => self.log.problems([panic.into()]),
                None => return Ok(()),
            }
            self.log.advance();
        }
    }

    async fn note(&mut self, subject: &Subject, visit: Result<Visit>) -> Result<()> {
        match visit {
            Ok(Visit::Server(finding)) => {
                self.log.server(&finding)?;
                let name = finding.entry.folder.clone();
                self.changed
                    .extend((!finding.changes.is_empty()).then(|| name.clone()));
                self.entries.insert(name, finding.entry);
            }
            // Its servers go first, so that they find its look-ups still remembered.
            Ok(Visit::Monorepo(servers)) => {
                let servers = self.oldest_first(servers)?;
                self.survey(servers).await;
            }
            Ok(Visit::Unchecked(reasons)) => self.log.unchecked(subject, &reasons)?,
            Err(error) => {
                // More checks would spend the API budget on results that cannot be kept.
                let left = self.waiting.len() + self.surveyed.len();
                if is_out_of_space(&error) && left > 0 {
                    output::note(&format!(
                        "Stopping: {left} servers are left for the next run."
                    ));
                    self.waiting.clear();
                    self.surveyed.clear();
                }
                self.log.problems([error]);
            }
        }
        Ok(())
    }
}

fn is_out_of_space(error: &Error) -> bool {
    let kind = error.downcast_ref::<io::Error>().map(io::Error::kind);
    matches!(
        kind,
        Some(ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge)
    )
}
