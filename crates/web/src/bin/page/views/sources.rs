//! Asks each source one known question, so that a new deployment can confirm that they work from a
//! browser.

use leptos::prelude::*;
use mcp_vet_collect::{Diagnosis, ProxyDiagnosis, diagnosis_summary};
use mcp_vet_engine::Message;
use mcp_vet_web::protocol::{Event, Job};

use super::parts::{alert, button, engine_failed, paragraph, table, table_body, table_row, tag};
use crate::state::{self, APP, t, word};

#[derive(Clone)]
enum Doctor {
    Idle,
    Asking,
    Found(Message, Vec<Finding>),
    Failed(Option<String>),
}

/// A source, or the proxy.
#[derive(Clone)]
struct Finding {
    name: String,
    /// Whether it is reachable, readable, and of the expected shape.
    answers: [Option<bool>; 3],
    message: Message,
    address: Option<String>,
}

impl From<Diagnosis> for Finding {
    fn from(source: Diagnosis) -> Self {
        let was_read = source.expected_shape || source.readable_in_browser == Some(true);
        Self {
            name: source.title,
            answers: [
                Some(source.reachable),
                source.readable_in_browser,
                was_read.then_some(source.expected_shape),
            ],
            message: source.message,
            address: source.address,
        }
    }
}

impl From<ProxyDiagnosis> for Finding {
    fn from(proxy: ProxyDiagnosis) -> Self {
        Self {
            name: "Proxy".to_owned(),
            answers: [
                Some(proxy.reachable),
                proxy.reachable.then_some(proxy.works),
                proxy.works.then_some(true),
            ],
            message: proxy.message,
            address: Some(proxy.address),
        }
    }
}

pub(super) fn view() -> AnyView {
    let doctor = RwSignal::new(Doctor::Idle);
    let ask = move || {
        doctor.set(Doctor::Asking);
        state::start_job(&Job::Diagnose, Vec::new(), move |event| {
            doctor.try_set(match event {
                Event::Diagnoses(sources, proxy) => {
                    let summary = diagnosis_summary(&sources, proxy.as_ref());
                    APP.announcement.set(word(&summary));
                    let is_proxy_well = proxy.as_ref().is_some_and(|proxy| proxy.works);
                    let broken = sources.iter().filter(|it| !it.expected_shape).count();
                    let mut found = Vec::from_iter(sources.into_iter().map(Finding::from));
                    let place = if is_proxy_well { broken } else { 0 };
                    found.splice(place..place, proxy.map(Finding::from));
                    Doctor::Found(summary, found)
                }
                Event::Refused(reason) => Doctor::Failed(Some(word(&reason))),
                Event::Crashed => Doctor::Failed(None),
                _ => return,
            });
        });
    };
    let headings = [
        t("Source", "Quelle"),
        t("Reachable", "Erreichbar"),
        t("Readable here", "Hier lesbar"),
        t("Expected shape", "Erwartete Form"),
        t("Finding", "Befund"),
    ];
    let content = move || match doctor.get() {
        Doctor::Idle => ().into_any(),
        Doctor::Asking => paragraph("soft", t("Asking…", "Wird befragt …")),
        Doctor::Found(summary, found) => {
            let is_well = found.iter().all(|source| source.answers[2] == Some(true));
            let tone = if is_well { "notice good" } else { "notice bad" };
            let rows = found.iter().map(|source| row(source, &headings)).collect();
            (
                paragraph(tone, word(&summary)),
                table("", &headings, table_body(rows)),
            )
                .into_any()
        }
        Doctor::Failed(reason) => reason.map_or_else(engine_failed, alert),
    };
    let proxy = || match APP.site.read().proxy.is_some() {
        true => t(
            "This site names a proxy for replies that a browser may not read. It is asked too.",
            "Diese Seite nennt einen Proxy für Antworten, die ein Browser nicht lesen darf. Auch \
             er wird befragt.",
        ),
        false => t(
            "This site has no proxy, so images, bundles and most endpoints cannot be checked from here.",
            "Diese Seite hat keinen Proxy, daher lassen sich Images, Bundles und die meisten \
             Endpunkte von hier aus nicht prüfen.",
        ),
    };
    view! {
        <h1>{t("Sources", "Quellen")}</h1>
        {paragraph("lead", t("Ask each source one question whose answer is known, to see whether \
            it works from this browser.", "Jeder Quelle eine Frage mit bekannter Antwort stellen, \
            um zu sehen, ob sie aus diesem Browser funktioniert."))}
        <p>{proxy}</p>
        <div class="row">{button(t("Ask the sources", "Quellen befragen"), ask)}</div>
        {content}
    }
    .into_any()
}

fn row(source: &Finding, headings: &[&'static str; 5]) -> AnyView {
    let answer = |answer: Option<bool>| match answer {
        Some(true) => tag("good", t("yes", "ja")),
        Some(false) => tag("bad", t("no", "nein")),
        None => tag("quiet", t("unknown", "unbekannt")),
    };
    let cells = headings[1..]
        .iter()
        .zip(source.answers)
        .map(|(label, value)| (Some(*label), answer(value)))
        .collect();
    let finding = view! { {word(&source.message)}" "<code>{source.address.clone()}</code> };
    table_row(
        source.name.clone().into_any(),
        cells,
        Some(finding.into_any()),
    )
}
