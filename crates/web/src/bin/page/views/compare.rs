//! What changed between another version and the one on show.

use leptos::ev::SubmitEvent;
use leptos::prelude::*;
use mcp_vet_engine::report::Report;
use mcp_vet_engine::snapshot::Change;
use mcp_vet_engine::{Message, PackageRef, reveal, say};
use mcp_vet_web::protocol::{Event, Job};
use mcp_vet_web::versions::order;

use super::parts::{alert, engine_failed, list, panel, paragraph};
use super::timeline;
use crate::state::{self, t, word};

#[derive(Clone)]
enum Comparison {
    Idle,
    Running,
    /// Which way it runs, and what changed.
    Found(String, Vec<Change>),
    Refused(Message),
    Crashed,
}

pub(super) fn view(report: &Report) -> AnyView {
    let package = report
        .subject
        .packages
        .first()
        .filter(|_| !report.demo && !report.replayed)
        .cloned();
    let title = t(
        "Compare with another version",
        "Mit einer anderen Version vergleichen",
    );
    package
        .map(|package| {
            panel(
                title.to_owned(),
                false,
                Box::new(move || form(package.clone())),
            )
        })
        .into_any()
}

fn form(shown: PackageRef) -> AnyView {
    let (version, comparison) = (
        RwSignal::new(String::new()),
        RwSignal::new(Comparison::Idle),
    );
    let compare = move |event: SubmitEvent| {
        event.prevent_default();
        let Some(other) = shown.at_version_or_tag(version.read_untracked().trim()) else {
            return comparison.set(Comparison::Refused(say::input_bad_package()));
        };
        comparison.set(Comparison::Running);
        let mut sides = [other, shown.clone()];
        let place = |side: &PackageRef| order(side.tag().or(side.version()).unwrap_or_default());
        if place(&sides[0]) > place(&sides[1]) {
            sides.reverse();
        }
        let [from, to] = sides.each_ref().map(|side| reveal(&side.label()));
        let direction = t(
            format!("From {from} to {to}:"),
            format!("Von {from} zu {to}:"),
        );
        let [old, new] = sides.map(|side| side.to_string());
        let job = Job::Compare { old, new };
        state::start_job(&job, Vec::new(), move |event| {
            comparison.try_set(match event {
                Event::Compared(changes) => Comparison::Found(direction.clone(), changes),
                Event::Refused(reason) => Comparison::Refused(reason),
                Event::Crashed => Comparison::Crashed,
                _ => return,
            });
        });
    };
    let result = move || match comparison.get() {
        Comparison::Idle => ().into_any(),
        Comparison::Running => paragraph("soft", t("Comparing…", "Vergleich läuft …")),
        Comparison::Found(direction, changes) => {
            let changes = list("changes", changes.iter().map(timeline::change));
            (paragraph("", direction), changes).into_any()
        }
        Comparison::Refused(reason) => alert(word(&reason)),
        Comparison::Crashed => engine_failed(),
    };
    view! {
        <form on:submit=compare>
            <div class="fields">
                <label>
                    {t("The other version", "Die andere Version")}
                    <input
                        type="text"
                        placeholder="1.2.0"
                        spellcheck="false"
                        on:input=move |event| version.set(event_target_value(&event))
                    />
                </label>
            </div>
            <div class="row"><button type="submit">{t("Compare", "Vergleichen")}</button></div>
        </form>
        <div id="comparison" aria-live="polite">{result}</div>
    }
    .into_any()
}
