//! Asks each source one known question, so that a new deployment can confirm that they work from a
//! browser.

use leptos::prelude::*;
use mcp_vet_collect::Diagnosis;
use mcp_vet_collect::ProxyDiagnosis;
use mcp_vet_engine::Message;
use mcp_vet_web::protocol::{Event, Job};

use super::parts::{alert, button, engine_failed, paragraph, table, table_body, table_row, tag};
use crate::state::{self, APP, t, word};

#[derive(Clone)]
enum Doctor {
    Idle,
    Asking,
    Found(Vec<Finding>),
    Failed(Option<String>),
}

/// A source, or the proxy.
#[derive(Clone)]
struct Finding {
    name: &'static str,
    /// Whether it is reachable, readable, and of the expected shape.
    answers: [Option<bool>; 3],
    message: Message,
    address: Option<String>,
}

impl From<Diagnosis> for Finding {
    fn from(source: Diagnosis) -> Self {
        let was_read = source.expected_shape || source.readable_in_browser == Some(true);
        Self {
            name: source.source.title(),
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
            name: "Proxy",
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
                    let proxy = proxy.into_iter().map(Finding::from);
                    let found = Vec::from_iter(proxy.chain(sources.into_iter().map(Finding::from)));
                    let is_well = |own: &&Finding| own.answers[2] == Some(true);
                    let (well, all) = (found.iter().filter(is_well).count(), found.len());
                    APP.announcement.set(t(
                        format!("{well} of {all} sources answer as expected."),
                        format!("{well} von {all} Quellen antworten wie erwartet."),
                    ));
                    Doctor::Found(found)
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
        Doctor::Found(found) => table(
            "",
            &headings,
            table_body(found.iter().map(|source| row(source, &headings)).collect()),
        ),
        Doctor::Failed(reason) => reason.map_or_else(engine_failed, alert),
    };
    let proxy = || match APP.site.read().proxy.is_some() {
        true => t(
            "This site names a proxy for replies that a browser may not read. It is asked too.",
            "Diese Seite nennt einen Proxy für Antworten, die ein Browser nicht lesen darf. Auch \
             er wird befragt.",
        ),
        false => t(
            "This site has no proxy, so most endpoints cannot be probed from here.",
            "Diese Seite hat keinen Proxy, daher lassen sich die meisten Endpunkte von hier aus \
             nicht prüfen.",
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
    table_row(source.name.into_any(), cells, Some(finding.into_any()))
}
