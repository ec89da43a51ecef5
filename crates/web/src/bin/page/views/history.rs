//! The results that this browser has kept.

use std::sync::Arc;

use leptos::prelude::*;
use leptos::task::spawn_local;
use mcp_vet_collect::Look;
use mcp_vet_engine::Sort;
use mcp_vet_engine::history::History;
use mcp_vet_engine::report::Report;
use mcp_vet_engine::stored::Unopened;
use mcp_vet_engine::{ServerId, reveal};
use mcp_vet_web::history::{Histories, Pick, Row, Server, export};
use mcp_vet_web::protocol::{Event, Job};
use mcp_vet_web::route::Route;

use super::parts::{
    alert, button, button_link, file_button, fresh, heading, link, outcome_tag, paragraph,
    result_headings, row, shown_score, table, table_body, table_row, tag,
};
use super::timeline;
use crate::state::{self, APP, t};
use crate::{browser, importing, stored};

type Looks = RwSignal<Vec<(ServerId, Look)>>;

pub(super) fn view(target: Option<String>) -> AnyView {
    let (histories, looks) = (RwSignal::new(None), Looks::default());
    Effect::new(move || {
        APP.history_changed.track();
        spawn_local(async move { _ = histories.try_set(Some(stored::all().await.map(Arc::new))) });
    });
    let content = move || {
        let histories = histories.get()?;
        Some(fresh(|| match (histories, &target) {
            (Err(failure), _) => framed(paragraph("notice unsure", failure.reason())),
            (Ok(histories), None) => framed(overview(&histories, looks)),
            (Ok(histories), Some(target)) => one_server(&histories, target),
        }))
    };
    let notes = || {
        let note = |note: Result<String, String>| {
            note.map_or_else(alert, |text| paragraph("notice good", text))
        };
        Vec::from_iter(APP.history_notes.get().into_iter().map(note))
    };
    view! { {content}<div class="notes" aria-live="polite">{notes}{undo}</div> }.into_any()
}

fn framed(content: AnyView) -> AnyView {
    let lead = t(
        "The last ten results of each server, kept in this browser only.",
        "Die letzten zehn Ergebnisse jedes Servers, nur in diesem Browser gespeichert.",
    );
    let title = heading(t("History", "Verlauf").to_owned());
    (title, paragraph("lead", lead), content).into_any()
}

fn one_server(histories: &Histories, target: &str) -> AnyView {
    let id = ServerId::from(target.to_owned());
    if let Some(server) = histories
        .servers
        .iter()
        .find(|server| server.is_asked_by(&id))
    {
        return timeline::page(server.history.clone(), Route::History(None), check_again);
    }
    let missing = t(
        "This browser has no results of that server.",
        "Dieser Browser hat keine Ergebnisse dieses Servers.",
    );
    let all = button_link(Route::History(None), t("All servers", "Alle Server"));
    framed((paragraph("", missing), row(all)).into_any())
}

fn check_again(route: Route) -> AnyView {
    button(t("Check again", "Erneut prüfen"), move || {
        state::navigate(route.clone())
    })
}

fn say(note: Result<String, String>) {
    APP.history_notes.set(vec![note]);
}

fn overview(histories: &Histories, looks: Looks) -> AnyView {
    let import = file_button(t("Import…", "Importieren …"), Box::new(importing::import));
    if histories.servers.is_empty() && histories.unreadable.is_empty() {
        let empty = t(
            "Nothing has been checked here yet.",
            "Hier wurde noch nichts geprüft.",
        );
        let check = button_link(Route::Home, t("Check a server", "Einen Server prüfen"));
        return (paragraph("", empty), row((check, import).into_any())).into_any();
    }
    let kept = histories.servers.iter().map(|server| &server.history);
    let mut servers: Vec<_> = kept
        .filter_map(|history| Some((history, history.results().last()?)))
        .collect();
    servers.order_by_key(|(_, last)| std::cmp::Reverse(last.checked_at));
    let rows = servers
        .iter()
        .map(|(history, last)| server_row(history, last, looks));
    let rows = rows
        .chain(histories.unreadable.iter().map(unreadable_row))
        .collect();
    let mut headings = result_headings();
    headings.push(t("Actions", "Aktionen"));
    let delete_all = || {
        let question = t(
            "Delete all stored results?",
            "Alle gespeicherten Ergebnisse löschen?",
        );
        if window().confirm_with_message(question) == Ok(true) {
            delete(Pick::All, t("all results", "alle Ergebnisse").to_owned());
        }
    };
    let actions = vec![
        button(t("Look for changes", "Nach Änderungen sehen"), move || {
            with_stored(move |histories| look(histories, looks))
        }),
        button(t("Export", "Exportieren"), || with_stored(save)),
        import,
        button(t("Delete all", "Alle löschen"), delete_all),
    ];
    (
        table("", &headings, table_body(rows)),
        row(actions.into_any()),
    )
        .into_any()
}

fn server_row(history: &History, last: &Report, looks: Looks) -> AnyView {
    let (id, is_due) = (last.target.clone(), history.is_due(browser::now()));
    let marks = move || {
        let looks = looks.read();
        let look = looks
            .iter()
            .find(|(looked_at, _)| *looked_at == id)
            .map(|(_, look)| look);
        let due =
            (is_due || look == Some(&Look::Changed)).then(|| tag("unsure", t("due", "fällig")));
        let failed = matches!(look, Some(Look::Failed(_)))
            .then(|| tag("open", t("look failed", "nicht einsehbar")));
        (due, " ", failed)
    };
    let shown = history.shown().unwrap_or(last);
    let cells = vec![
        (None, outcome_tag(shown.outcome)),
        (Some(t("Score", "Wertung")), shown_score(shown).into_any()),
        (
            None,
            (state::local_date(shown.checked_at), " ", marks).into_any(),
        ),
    ];
    let title = last.subject.full_title();
    let delete = delete_button(Pick::Server(last.target.clone()), title.clone());
    table_row(
        link(Route::History(Some(last.target.to_string())), title),
        cells,
        Some((check_again(timeline::again(last)), " ", delete).into_any()),
    )
}

fn unreadable_row(row: &Row) -> AnyView {
    let label = match History::parse(&row.text) {
        Err(Unopened::TooNew(_)) => t("Too new", "Zu neu"),
        _ => t("Damaged", "Beschädigt"),
    };
    let cells = vec![
        (None, tag("bad", label)),
        (None, "–".into_any()),
        (None, "–".into_any()),
    ];
    let (title, text) = (reveal(row.title()), row.text.clone());
    let save = button(t("Save", "Speichern"), move || {
        browser::download("mcp-vet-damaged.json", &text)
    });
    let delete = delete_button(Pick::Unreadable(row.key.clone()), title.clone());
    table_row(
        title.into_any(),
        cells,
        Some((save, " ", delete).into_any()),
    )
}

fn save(histories: &Histories) {
    browser::download("mcp-vet-history.json", &export::write(histories));
    let titles: Vec<_> = histories.unreadable.iter().map(Row::title).collect();
    if !titles.is_empty() {
        let fact = t(
            "The export also holds these damaged or too new histories, as they are stored",
            "Der Export enthält auch diese beschädigten oder zu neuen Verläufe, unverändert",
        );
        say(Err(format!("{fact}: {}", reveal(&titles.join(", ")))));
    }
}

fn delete_button(pick: Pick, title: String) -> AnyView {
    button(t("Delete", "Löschen"), move || {
        delete(pick.clone(), title.clone())
    })
}

fn delete(pick: Pick, title: String) {
    // The next row moves up under the pointer.
    browser::ignore_repeated_clicks();
    APP.history_notes.set(Vec::new());
    spawn_local(async move {
        match stored::delete(pick).await {
            Ok(taken) if taken.servers.is_empty() && taken.unreadable.is_empty() => {}
            Ok(taken) => APP.deleted.write().push((title, taken)),
            Err(failure) => say(Err(failure.reason().to_owned())),
        }
        APP.history_changed.notify();
        browser::focus_soon("deleted", false);
    });
}

fn undo() -> Option<AnyView> {
    let title = APP.deleted.read().last()?.0.clone();
    let restore = || {
        browser::ignore_repeated_clicks();
        let Some((title, taken)) = APP.deleted.write().pop() else {
            return;
        };
        spawn_local(async move {
            if let Err(failure) = stored::add(taken.clone()).await {
                APP.deleted.write().push((title, taken));
                say(Err(failure.reason().to_owned()));
            }
            APP.history_changed.notify();
            browser::focus_soon("main", false);
        });
    };
    let notice = view! {
        <p id="deleted" class="notice open" tabindex="-1">
            {format!("{}: {title}. ", t("Deleted", "Gelöscht"))}
            {button(t("Undo", "Rückgängig"), restore)}
        </p>
    };
    Some(notice.into_any())
}

/// Does something with what is stored at this moment, which another tab may have added to.
fn with_stored(act: impl FnOnce(&Histories) + 'static) {
    spawn_local(async move {
        match stored::all().await {
            Ok(histories) => act(&histories),
            Err(failure) => say(Err(failure.reason().to_owned())),
        }
    });
}

fn look(histories: &Histories, looks: Looks) {
    let (mut asked, mut unknown) = (Vec::new(), Vec::new());
    for Server { history, .. } in &histories.servers {
        let Some(id) = history.results().last().map(|last| last.target.clone()) else {
            continue;
        };
        match history.fingerprint() {
            Some(fingerprint) => asked.push((id, fingerprint.clone())),
            // No check has seen all of it, so there is nothing to compare it with.
            None => unknown.push((id, Look::Changed)),
        }
    }
    let (all, not_looked_at) = (asked.len() + unknown.len(), unknown.len());
    looks.try_set(unknown);
    APP.history_notes.set(Vec::new());
    let conclude = move |looks: &Vec<(ServerId, Look)>| {
        let count = |wanted| {
            looks
                .iter()
                .skip(not_looked_at)
                .filter(|(_, look)| *look == wanted)
                .count()
        };
        let changed = count(Look::Changed);
        let seen = changed + count(Look::Unchanged);
        let mut text = t(
            format!("Looked at {seen} of {all} servers. Changed, and marked as due: {changed}."),
            format!("{seen} von {all} Servern angesehen. Geändert und daher fällig: {changed}."),
        );
        if not_looked_at > 0 {
            text += &t(
                format!(" With nothing to compare, and marked as due: {not_looked_at}."),
                format!(" Ohne Vergleichsstand und daher fällig: {not_looked_at}."),
            );
        }
        say(if seen == all && changed == 0 {
            Ok(text)
        } else {
            Err(text)
        });
    };
    state::start_job(&Job::Look(asked), Vec::new(), move |event| match event {
        Event::Looked(id, look) => _ = looks.try_update(|looks| looks.push((id, look))),
        Event::Done | Event::Crashed => _ = looks.try_with_untracked(conclude),
        _ => {}
    });
}
