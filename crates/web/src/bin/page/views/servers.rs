//! Several servers as a table, the worst first.

use leptos::prelude::*;
use mcp_vet_engine::Sort;
use mcp_vet_engine::render::{Headline, Overview, capabilities_in_brief};
use mcp_vet_engine::report::{Report, Verdict, Warning, WarningId};
use mcp_vet_engine::{reveal, say};

use super::parts::{copy_button, list, outcome_tag, paragraph, shown_score, table, table_row, tag};
use super::results::{from_outside, one_server, reasons, retry_button};
use super::{headline, report, sharing};
use crate::rows::{Row, RowState, tally};
use crate::state::{language, t, with_local_times, word};

pub(super) fn view(rows: Vec<Row>) -> AnyView {
    let rows = StoredValue::new(rows);
    let is_any_row =
        move |is_it: &dyn Fn(&Row) -> bool| rows.with_value(|rows| rows.iter().any(is_it));
    let is_any = move |is_it: fn(&Report) -> bool| {
        is_any_row(&|row| {
            row.state
                .read()
                .finished()
                .is_some_and(|done| is_it(&done.report))
        })
    };
    let worst_first = move || {
        rows.with_value(|rows| {
            let mut order: Vec<_> = (0..rows.len()).collect();
            order.order_by_key(|index| rank(&rows[*index]));
            order
        })
    };
    let is_running = Memo::new(move |_| is_any_row(&Row::is_running));
    let is_replay = Memo::new(move |_| is_any(|report| report.replayed));
    let heading = move || {
        let tally = rows.with_value(|rows| tally(rows));
        match (is_running.get(), is_replay.get()) {
            (true, _) => t("Checking…", "Prüfung läuft …").to_owned(),
            (false, true) => format!("{}: {tally}", t("Replay", "Wiedergabe")),
            (false, false) => tally,
        }
    };
    let origin = move || {
        let demo = is_any(|report| report.demo).then(|| {
            t(
                "Demo: these servers and all their data are invented.",
                "Demo: Diese Server und alle ihre Daten sind erfunden.",
            )
            .to_owned()
        });
        let replay = is_replay.get().then(|| word(&say::from_file()));
        let notes = demo.into_iter().chain(replay);
        Vec::from_iter(notes.map(|note| paragraph("notice demo", note)))
    };
    let entry = move |index: usize| table_entry(rows.with_value(|rows| rows[index].clone()));
    let bodies = view! { <For each=worst_first key=|index| *index children=entry/> };
    let headings = [
        t("Server", "Server"),
        t("Outcome", "Ergebnis"),
        t("Score", "Wertung"),
        t("What it can do", "Was er kann"),
        t("Main finding", "Wichtigster Befund"),
    ];
    let retry = move || {
        let can_retry = !is_running.get() && is_any_row(&|row| row.state.read().can_be_retried());
        can_retry.then(|| view! { <div class="row">{retry_button()}</div> })
    };
    let ending = move || rows.with_value(|rows| (overview(rows), sharing::for_rows(rows)));
    view! {
        <h2>{heading}</h2>
        {origin}
        {table("servers", &headings, bodies.into_any())}
        {retry}
        {move || (!is_running.get()).then(|| untrack(ending))}
    }
    .into_any()
}

/// What could not be checked stands before what was verified, so that it is not overlooked.
fn rank(row: &Row) -> impl Ord + use<> {
    let done = row.state.read().finished();
    let group = match &done {
        Some(done) if done.report.verdict != Verdict::Verified || row.is_refused() => 0,
        Some(done) if done.report.breaks_policy() => 0,
        Some(_) => 2,
        None if row.is_running() => 3,
        None => 1,
    };
    (group, done.map(|done| done.report.rank()))
}

fn overview(rows: &[Row]) -> AnyView {
    let finished = Vec::from_iter(rows.iter().filter_map(|row| row.state.read().finished()));
    let overview = Overview::of(&Vec::from_iter(finished.iter().map(|done| &done.report)));
    let together = (overview.together.as_ref())
        .map(|note| view! { <p id="together" class="notice unsure">{word(note)}</p> });
    let pin = |pin: &String| {
        let copy = copy_button(t("Copy", "Kopieren"), pin.clone());
        view! { <code>{reveal(pin)}</code>" "{copy} }.into_any()
    };
    let unpinned = overview.unpinned.as_ref().map(|note| {
        let lead = (!overview.pins.is_empty()).then(|| t(" Pin them as:", " Festlegen als:"));
        view! {
            <div class="notice unsure" data-warning=WarningId::UnpinnedVersion.key()>
                {word(note)}{lead}{list("steps", overview.pins.iter().map(pin))}
            </div>
        }
    });
    let caveat = overview.caveat.map(|note| paragraph("caveat", word(&note)));
    (together, unpinned, caveat).into_any()
}

/// The main finding, and unless the row is open, what its report would say beside that.
fn finding(report: &Report, is_open: bool) -> AnyView {
    let mut headline = Headline::of(report, language());
    let main = with_local_times(headline.main_finding(), report);
    if is_open {
        return main.into_any();
    }
    let outage = headline
        .outage
        .as_deref()
        .filter(|text| *text != headline.main_finding());
    let outage = outage.map(|text| headline::outage(text, report, None));
    let safeguards = headline
        .causes
        .into_iter()
        .filter_map(|cause| cause.safeguard);
    headline.warnings.splice(..0, safeguards);
    headline
        .warnings
        .retain(|warning| !Overview::covers(warning));
    let is_main = |warning: &Warning| word(&warning.message) == main;
    let is_told = headline.warnings.iter().any(is_main)
        || report.policy_notes().iter().any(|note| word(note) == main);
    let main = (!is_told).then_some(main.clone());
    (
        main,
        headline::policy(report),
        outage,
        headline::warnings(&headline.warnings, None),
    )
        .into_any()
}

fn table_entry(row: Row) -> AnyView {
    let is_open = RwSignal::new(false);
    let state = RwSignal::from(row.state.clone());
    let of_report = move |read: fn(&Report) -> String| {
        let done = state.read().finished();
        done.map(|done| read(&done.report))
    };
    let title = Some(row.subject.title())
        .filter(|title| !title.is_empty())
        .unwrap_or_else(|| "–".to_owned());
    let name = view! {
        <button type="button" aria-expanded=move || is_open.get().to_string()
            on:click=move |_| is_open.update(|open| *open = !*open)>
            {title}
        </button>
    };
    let verdict = move || match state.get() {
        RowState::Running => tag("quiet working", t("Checking…", "Läuft …")),
        RowState::Unchecked => tag("unsure", t("Not checked", "Nicht geprüft")),
        RowState::Choice { .. } => tag("unsure", t("Pick one", "Bitte wählen")),
        RowState::Finished(done) => {
            let replay = done
                .report
                .replayed
                .then(|| tag("demo", t("replay", "Wiedergabe")));
            (outcome_tag(done.report.outcome), " ", replay).into_any()
        }
    };
    let (subject, closed) = (row.subject.clone(), row.clone());
    let outside = move || (!is_open.get()).then(|| from_outside(&closed));
    let finding = move || match state.get() {
        RowState::Running => ().into_any(),
        RowState::Unchecked => reasons(&subject).into_any(),
        RowState::Choice { question, .. } => word(&question).into_any(),
        RowState::Finished(done) => finding(&done.report, is_open.get()),
    };
    let score = move || of_report(shown_score).unwrap_or_else(|| "–".to_owned());
    let can_do = move || {
        of_report(|report| capabilities_in_brief(report, language()))
            .unwrap_or_else(|| "–".to_owned())
    };
    let cells = vec![
        (None, verdict.into_any()),
        (Some(t("Score", "Wertung")), score.into_any()),
        (Some(t("Can do:", "Kann:")), can_do.into_any()),
    ];
    let detail = move || {
        is_open.get().then(|| {
            let report = one_server(row.clone(), false);
            view! { <tr class="detail"><td class="long" colspan="5">{report}</td></tr> }
        })
    };
    view! {
        <tbody data-verdict=move || of_report(|report| report.verdict.key().to_owned())
            data-score=move || of_report(report::score_attribute)>
            {table_row(name.into_any(), cells, Some((finding, outside).into_any()))}
            {detail}
        </tbody>
    }
    .into_any()
}
