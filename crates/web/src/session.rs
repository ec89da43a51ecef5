//! Runs one job of the page, and reports on it as it goes.

use std::future::ready;
use std::sync::{Mutex, PoisonError};

use futures_util::{StreamExt, stream};
use mcp_vet_collect::transport::Shareable;
use mcp_vet_collect::{
    Check as Planned, CheckRequest, Checked, Collected, Collector, Given, Input, Look, Plan, Side,
    one_server, read_lock, resolve,
};
use mcp_vet_collect::{decode, decode_any};
use mcp_vet_engine::approvals::{Lock, State};
use mcp_vet_engine::facts::Facts;
use mcp_vet_engine::history::Fingerprint;
use mcp_vet_engine::render::Badge;
use mcp_vet_engine::report::{SavedFile, SavedReport};
use mcp_vet_engine::rules::CheckId;
use mcp_vet_engine::{Message, say};
use mcp_vet_engine::{ServerId, Subject, preview, replay};

use crate::history::export;
use crate::protocol::{Check, Event, Link};
use crate::selection::{Dropped, Selection, select};

const SERVERS_AT_ONCE: usize = 6;
const SUGGESTIONS: u8 = 8;

pub trait Emit: Fn(Event) + Shareable {}
impl<F: Fn(Event) + Shareable> Emit for F {}

/// What is to be checked, and the lock file if one was among the files.
fn sort_out(
    job: &Check,
    files: Vec<Dropped>,
    selection: &Selection,
) -> Result<(CheckRequest, Option<Lock>), Message> {
    let mut request = CheckRequest::default();
    if selection.uses_box {
        (request.draft, request.additions) = (Some(job.text.clone()), job.additions.clone());
    }
    let mut lock = None;
    for (place, file) in files.into_iter().enumerate() {
        if !selection.files.contains(&place) {
            continue;
        }
        let is_lock = file.is_lock();
        let bytes = file.bytes.ok_or_else(|| say::input_folder(&file.name))?;
        match is_lock {
            true => lock = Some(read_lock(&decode(&bytes)?)?),
            false => request.given.push(Given::File(file.name, bytes)),
        }
    }
    Ok((request, lock))
}

pub async fn check(
    collector: &Collector,
    job: Check,
    files: Vec<Dropped>,
    emit: &dyn Emit,
) -> Result<(), Message> {
    let selection = select(&job, &files);
    let (request, lock) = sort_out(&job, files, &selection)?;
    let rows = match collector.plan(request).await {
        Ok(Plan::Checks(rows)) => rows,
        Ok(Plan::Replay(_)) if lock.is_some() => return Err(say::input_saved_among_others()),
        Ok(Plan::Replay(file)) => {
            replay_file(file, selection, emit);
            return Ok(());
        }
        Err(refusal) => {
            refusal
                .file
                .into_iter()
                .for_each(|name| emit(Event::FaultyFile(name)));
            return Err(refusal.reason);
        }
    };
    if job.only.is_none() {
        let subjects: Vec<_> = rows.iter().map(|row| row.subject.clone()).collect();
        let link = rows
            .iter()
            .all(|row| row.supplied.is_empty())
            .then(|| Link {
                target: link_to(&subjects),
                is_partial: lock.is_some() || subjects.iter().any(|it| it.setup.is_some()),
            });
        emit(Event::Started {
            rows: subjects
                .into_iter()
                .zip(rows.iter().map(Planned::can_run))
                .collect(),
            link,
            selection,
        });
    }
    let session = Session {
        collector,
        lock,
        strict: job.strict,
        emit,
    };
    let wanted = rows
        .into_iter()
        .enumerate()
        .filter(|(row, _)| job.only.as_ref().is_none_or(|only| only.contains(row)));
    let check_row = |(row, planned)| session.check_row(row, planned);
    stream::iter(wanted)
        .for_each_concurrent(SERVERS_AT_ONCE, check_row)
        .await;
    Ok(())
}

fn link_to(rows: &[Subject]) -> String {
    match rows {
        [only] if only.unsupported.is_empty() => only.target(),
        _ if rows.iter().all(|row| {
            row.name.is_none() && row.unsupported.is_empty() && row.id().is_one_word()
        }) =>
        {
            rows.iter()
                .map(Subject::target)
                .collect::<Vec<_>>()
                .join("\n")
        }
        _ => serde_json::json!({ "subjects": rows }).to_string(),
    }
}

struct Session<'a> {
    collector: &'a Collector,
    lock: Option<Lock>,
    strict: bool,
    emit: &'a dyn Emit,
}

impl Session<'_> {
    async fn check_row(&self, row: usize, planned: Planned) {
        let emit = self.emit;
        if !planned.can_run() {
            return self.rule(row, || {
                State::unchecked(&planned.subject, self.collector.policy())
            });
        }
        let rests_on_files = !planned.supplied.is_empty();
        let open = Mutex::new(CheckId::ALL.to_vec());
        let observe = |facts: &Facts| {
            let mut open = open.lock().unwrap_or_else(PoisonError::into_inner);
            let checks = preview(facts, &open);
            open.retain(|id| checks.iter().all(|check| check.id != *id));
            if !checks.is_empty() {
                emit(Event::Settled { row, checks });
            }
        };
        match self
            .collector
            .check(
                &planned.subject,
                planned.supplied,
                self.strict,
                Some(&observe),
            )
            .await
        {
            Collected::Server(checked) => {
                let fingerprint = Some(checked.fingerprint());
                let Checked { facts, report } = checked;
                self.rule(row, || State::of(&facts, &report));
                emit(Event::Finished {
                    row,
                    report: Box::new(report),
                    facts: serde_json::to_string(&facts).ok(),
                    fingerprint,
                    rests_on_files,
                });
            }
            Collected::Several(question, choices) => emit(Event::Choice {
                row,
                question,
                all: Some(link_to(&choices)),
                choices,
            }),
            Collected::Ambiguous(question, choices) => emit(Event::Choice {
                row,
                question,
                choices,
                all: None,
            }),
        }
    }

    fn rule(&self, row: usize, state: impl FnOnce() -> State) {
        if let Some(lock) = &self.lock {
            let today = jiff::tz::TimeZone::UTC
                .to_datetime(self.collector.sources().now())
                .date();
            (self.emit)(Event::Ruled {
                row,
                decision: lock.gate(&state(), today),
            });
        }
    }
}

fn replay_file(file: SavedFile, selection: Selection, emit: &dyn Emit) {
    let checked = file
        .reports
        .iter()
        .map(|saved| (saved.report.subject.clone(), true));
    let unchecked = file.unchecked.into_iter().map(|subject| (subject, false));
    let rows = checked.chain(unchecked).collect();
    emit(Event::Started {
        rows,
        link: None,
        selection,
    });
    for (row, saved) in file.reports.into_iter().enumerate() {
        let SavedReport { report, facts } = replay(saved);
        emit(Event::Finished {
            row,
            facts: facts.and_then(|facts| serde_json::to_string(&facts).ok()),
            report: Box::new(report),
            fingerprint: None,
            rests_on_files: false,
        });
    }
}

pub fn import(files: Vec<Dropped>) -> Event {
    // Bytes that are no text stay in as damage, which costs only the history that it is in.
    let read = |Dropped { name, bytes }| {
        let bytes = bytes.ok_or_else(|| say::input_folder(&name));
        (
            name,
            bytes.and_then(|bytes| export::read(&decode_any(&bytes))),
        )
    };
    Event::Imported(files.into_iter().map(read).collect())
}

pub fn understand(text: &str) -> Event {
    Event::Understood(match resolve(text) {
        Ok(Input::Subjects(subjects)) => subjects,
        _ => Vec::new(),
    })
}

pub async fn compare(collector: &Collector, old: &str, new: &str) -> Result<Event, Message> {
    let side = |target| Ok::<_, Message>(Side::Check(Box::new(one_server(target)?.into())));
    let (_, diff) = collector.compare(side(old)?, side(new)?).await?;
    Ok(Event::Compared(diff.lines()))
}

pub async fn badge(collector: &Collector, target: &str) -> Result<Event, Message> {
    let report = collector
        .check_one(one_server(target)?.into())
        .await?
        .report;
    let badge = Badge::new(&report, report.checked_at);
    Ok(Event::Badge {
        svg: badge.svg(),
        title: badge.title().to_owned(),
        verdict: report.verdict,
        score: report.score,
    })
}

pub async fn look(collector: &Collector, servers: Vec<(ServerId, Fingerprint)>, emit: &dyn Emit) {
    let fingerprints = Vec::from_iter(servers.iter().map(|(_, fingerprint)| fingerprint));
    let advisories = collector.look_at_advisories(&fingerprints).await;
    let look = |((id, fingerprint), advisories): ((ServerId, Fingerprint), Look)| async move {
        let look = match one_server(id.target()) {
            Ok(subject) => {
                collector
                    .look(&subject, &fingerprint, ready(advisories))
                    .await
            }
            Err(_) => Look::Changed,
        };
        emit(Event::Looked(id, look));
    };
    let servers = stream::iter(servers.into_iter().zip(advisories));
    servers.for_each_concurrent(SERVERS_AT_ONCE, look).await;
}

pub async fn search(collector: &Collector, letters: &str) -> Result<Event, Message> {
    let page = collector
        .sources()
        .listings(letters.trim(), SUGGESTIONS, None)
        .await;
    page.map(|page| Event::Suggestions(page.servers))
        .map_err(|outage| outage.reason())
}

/// Whether the box holds a few letters of a name. Anything else may hold a secret, and is not sent
/// as a search.
pub fn is_searchable(text: &str) -> bool {
    let text = text.trim();
    (2..=24).contains(&text.len())
        && text
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"-./".contains(&byte))
}
