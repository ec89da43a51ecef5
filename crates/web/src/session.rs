//! Runs one job of the page, and reports on it as it goes.

use std::sync::{Mutex, PoisonError};

use futures_util::{StreamExt, stream};
use mcp_vet_collect::decode;
use mcp_vet_collect::internal::{Collected, Collector, Input, resolve};
use mcp_vet_collect::transport::Shareable;
use mcp_vet_engine::internal::facts::{ArchiveReading, Facts, Outcome};
use mcp_vet_engine::internal::render::Badge;
use mcp_vet_engine::internal::report::{Report, ReportFile};
use mcp_vet_engine::internal::{Subject, judge, preview, replay};
use mcp_vet_engine::rules::CheckId;
use mcp_vet_engine::{Message, say};

use crate::protocol::{Check, Event};

const SERVERS_AT_ONCE: usize = 6;
const SUGGESTIONS: u8 = 8;

pub trait Emit: Fn(Event) + Shareable {}
impl<F: Fn(Event) + Shareable> Emit for F {}

/// A file that the user dropped on the page.
pub enum Dropped {
    Archive(Outcome<ArchiveReading>),
    Other(Vec<u8>),
}

pub async fn check(
    collector: &Collector,
    job: Check,
    dropped: Option<Dropped>,
    emit: &dyn Emit,
) -> Result<(), Message> {
    let (mut supplied, mut inputs) = (None, Vec::new());
    match dropped {
        Some(Dropped::Archive(reading)) => supplied = Some(reading),
        Some(Dropped::Other(bytes)) => inputs.push(resolve(&decode(&bytes)?)?),
        None => {}
    }
    // A file with servers of its own replaces the text; one with tools goes with it.
    let wants_text = inputs.iter().all(|input| matches!(input, Input::Tools(_)));
    let needs_text = supplied.is_none() && inputs.is_empty() && job.additions.is_empty();
    if wants_text && (needs_text || !job.text.trim().is_empty()) {
        inputs.push(resolve(&job.text)?);
    }
    let mut rows = Vec::new();
    for input in inputs {
        match input {
            Input::Subjects(subjects) => rows = subjects,
            Input::Tools(tools) => {
                supplied = Some(Outcome::Found(ArchiveReading {
                    tools,
                    ..ArchiveReading::default()
                }))
            }
            Input::Saved(file) => return replay(file).map(|file| show_replayed(file, emit)),
        }
    }
    if rows.is_empty() {
        rows.push(Subject::default());
    }
    match rows.as_mut_slice() {
        [only] => job.additions.add_to(only)?,
        _ if supplied.is_some() || !job.additions.is_empty() => {
            return Err(say::input_one_server(rows.len()));
        }
        _ => {}
    }

    let link = supplied.is_none().then(|| link_to(&rows));
    emit(Event::Started {
        rows: rows.clone(),
        link,
    });
    let checkable = rows
        .iter()
        .enumerate()
        .filter(|(_, subject)| subject.is_checkable() || supplied.is_some());
    let check_row =
        |(row, subject)| check_one(collector, row, subject, supplied.clone(), job.strict, emit);
    stream::iter(checkable)
        .for_each_concurrent(SERVERS_AT_ONCE, check_row)
        .await;
    Ok(())
}

fn link_to(rows: &[Subject]) -> String {
    match rows {
        [only] if only.unsupported.is_empty() => only.target(),
        _ if rows.iter().all(|row| {
            row.name.is_none() && row.unsupported.is_empty() && !row.target().starts_with('{')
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

async fn check_one(
    collector: &Collector,
    row: usize,
    subject: &Subject,
    supplied: Option<Outcome<ArchiveReading>>,
    strict: bool,
    emit: &dyn Emit,
) {
    let is_recordable = supplied.is_none();
    let open = Mutex::new(CheckId::ALL.to_vec());
    let observe = |facts: &Facts| {
        let mut open = open.lock().unwrap_or_else(PoisonError::into_inner);
        let checks = preview(facts, &open);
        open.retain(|id| checks.iter().all(|check| check.id != *id));
        if !checks.is_empty() {
            emit(Event::Settled { row, checks });
        }
    };
    emit(match collector.collect(subject, supplied, observe).await {
        Collected::Server(facts) => Event::Finished {
            row,
            report: Box::new(judge(&facts, strict)),
            facts: serde_json::to_string(&facts).unwrap_or_default(),
            is_recordable: is_recordable && !facts.demo,
        },
        Collected::Several(question, choices) => Event::Choice {
            row,
            question,
            all: Some(link_to(&choices)),
            choices,
        },
        Collected::Ambiguous(question, choices) => Event::Choice {
            row,
            question,
            choices,
            all: None,
        },
    });
}

fn show_replayed(
    ReportFile {
        reports, unchecked, ..
    }: ReportFile,
    emit: &dyn Emit,
) {
    let rows = reports
        .iter()
        .map(|report| report.subject.clone())
        .chain(unchecked)
        .collect();
    emit(Event::Started { rows, link: None });
    for (row, mut report) in reports.into_iter().enumerate() {
        let facts = report.facts.take().unwrap_or_default().to_string();
        emit(Event::Finished {
            row,
            report: Box::new(report),
            facts,
            is_recordable: false,
        });
    }
}

fn one_subject(target: &str) -> Result<Subject, Message> {
    match resolve(target)? {
        Input::Subjects(mut subjects) if subjects.len() == 1 && subjects[0].is_checkable() => {
            Ok(subjects.remove(0))
        }
        _ => Err(say::input_unrecognised()),
    }
}

pub async fn badge(collector: &Collector, target: &str) -> Result<Event, Message> {
    let facts = match collector.collect(&one_subject(target)?, None, |_| ()).await {
        Collected::Server(facts) => facts,
        Collected::Several(question, _) | Collected::Ambiguous(question, _) => {
            return Err(question);
        }
    };
    let report = judge(&facts, false);
    let badge = Badge::of(&report, report.checked_at);
    let Report { verdict, score, .. } = report;
    Ok(Event::Badge {
        svg: badge.svg(),
        title: badge.title().to_owned(),
        verdict,
        score,
    })
}

pub async fn fingerprints(collector: &Collector, targets: Vec<String>, emit: &dyn Emit) {
    let find = |target: String| async move {
        let Ok(subject) = one_subject(&target) else {
            return;
        };
        emit(Event::Fingerprint {
            fingerprint: collector.fingerprint(&subject).await,
            target,
        });
    };
    stream::iter(targets)
        .for_each_concurrent(SERVERS_AT_ONCE, find)
        .await;
}

pub async fn search(collector: &Collector, letters: &str) -> Result<Event, Message> {
    let page = collector
        .sources()
        .listing_page(letters.trim(), SUGGESTIONS, None)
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
