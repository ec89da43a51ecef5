//! The results that this browser has kept.

use leptos::prelude::*;
use leptos::task::spawn_local;
use mcp_vet_engine::reveal;
use mcp_vet_web::protocol::{Event, Job};
use mcp_vet_web::route::Route;
use wasm_bindgen_futures::JsFuture;

use super::parts::{
    alert, button, button_link, file_button, fresh, link, outcome_tag, paragraph, shown_score,
    table, table_body, table_row, tag,
};
use super::timeline;
use crate::browser;
use crate::state::{self, t, word};
use crate::stored::{self, Stored};

#[derive(Clone, Copy)]
struct Page {
    /// The outer none while loading, the inner where storage is refused.
    stored: RwSignal<Option<Option<Vec<Stored>>>>,
    /// The present fingerprints that were looked up, by target.
    fingerprints: RwSignal<Vec<(String, String)>>,
    note: RwSignal<Option<Result<String, String>>>,
}

pub(super) fn view(server: Option<String>) -> AnyView {
    let page = Page {
        stored: RwSignal::new(None),
        fingerprints: RwSignal::default(),
        note: RwSignal::default(),
    };
    spawn_local(page.load());
    let content = move || {
        let stored = page.stored.get()?;
        let picked = stored
            .iter()
            .flatten()
            .find(|stored| Some(&stored.key) == server.as_ref())
            .cloned();
        Some(fresh(|| match (stored, picked) {
            (None, _) => paragraph(
                "notice unsure",
                t(
                    "This browser refuses storage, so no results are kept. Checks work as usual.",
                    "Dieser Browser verweigert das Speichern, daher werden keine Ergebnisse \
                     aufbewahrt. Prüfungen funktionieren wie gewohnt.",
                ),
            ),
            (
                _,
                Some(Stored {
                    key,
                    history: Ok(history),
                    ..
                }),
            ) => (
                view! { <div class="row">{check_again(key)}</div> },
                timeline::with_report(history),
            )
                .into_any(),
            (Some(stored), _) => page.overview(stored),
        }))
    };
    let note = move || {
        page.note
            .get()
            .map(|note| note.map_or_else(alert, |text| paragraph("notice good", text)))
    };
    view! {
        <h1>{t("History", "Verlauf")}</h1>
        {paragraph("lead", t("The last ten results of each server, kept in this browser \
            only.", "Die letzten zehn Ergebnisse jedes Servers, nur in diesem Browser \
            gespeichert."))}
        <div aria-live="polite">{note}</div>
        {content}
    }
    .into_any()
}

fn check_again(target: String) -> AnyView {
    button(t("Check again", "Erneut prüfen"), move || {
        // Going back to the check on show would not run it again.
        state::APP.run_route.set(Route::Home);
        state::navigate(Route::Check {
            target: target.clone(),
            strict: false,
        });
    })
}

impl Page {
    async fn load(self) {
        self.stored.try_set(Some(stored::all().await));
    }

    fn remove(self, key: Option<String>) {
        spawn_local(async move {
            let _ = browser::remove_history(key).await;
            self.load().await;
            browser::focus_soon("main", false);
        });
    }

    fn import(self, file: web_sys::File) {
        spawn_local(async move {
            let text = JsFuture::from(file.text())
                .await
                .ok()
                .and_then(|text| text.as_string())
                .unwrap_or_default();
            let imported = stored::import(&text).await.map_err(|reason| word(&reason));
            self.note.try_set(Some(imported.map(|count| {
                t(
                    format!("Servers imported: {count}"),
                    format!("Importierte Server: {count}"),
                )
            })));
            self.load().await;
        });
    }

    fn look_for_changes(self, targets: Vec<String>) {
        let asked = targets.len();
        self.fingerprints.set(Vec::new());
        state::start_job(
            &Job::Fingerprints(targets),
            Vec::new(),
            move |event| match event {
                Event::Fingerprint {
                    target,
                    fingerprint: Some(fingerprint),
                } => {
                    _ = self
                        .fingerprints
                        .try_update(|known| known.push((target, fingerprint)))
                }
                Event::Done | Event::Crashed => {
                    let found = self
                        .fingerprints
                        .try_with_untracked(Vec::len)
                        .unwrap_or_default();
                    let text = t(
                        format!(
                            "Looked at {found} of {asked} servers. Those that changed are marked \
                             as due."
                        ),
                        format!(
                            "{found} von {asked} Servern angesehen. Geänderte sind als fällig \
                             markiert."
                        ),
                    );
                    self.note
                        .try_set(Some(if found == asked { Ok(text) } else { Err(text) }));
                }
                _ => {}
            },
        );
    }

    fn overview(self, mut stored: Vec<Stored>) -> AnyView {
        let import = file_button(
            t("Import…", "Importieren …"),
            Box::new(move |files| files.into_iter().for_each(|file| self.import(file))),
        );
        if stored.is_empty() {
            let empty = paragraph(
                "",
                t(
                    "Nothing has been checked here yet.",
                    "Hier wurde noch nichts geprüft.",
                ),
            );
            return view! { {empty}<div class="row">{button_link(Route::Home, t("Check a server", "Einen Server prüfen"))}{import}</div> }.into_any();
        }
        let newest = |stored: &Stored| {
            stored
                .history
                .as_ref()
                .ok()
                .and_then(|history| Some(history.results().last()?.checked_at))
        };
        stored.sort_by_key(|stored| std::cmp::Reverse(newest(stored)));
        let rows = stored.iter().map(|stored| self.row(stored)).collect();
        let targets: Vec<_> = stored
            .iter()
            .filter(|stored| stored.history.is_ok())
            .map(|stored| stored.key.clone())
            .collect();
        let remove_all = move || {
            if window().confirm_with_message(t(
                "Delete all stored results?",
                "Alle gespeicherten Ergebnisse löschen?",
            )) == Ok(true)
            {
                self.remove(None);
            }
        };
        view! {
            {table("", &["Server", t("Verdict", "Urteil"), t("Score", "Wertung"), t("Checked", "Geprüft"), t("Actions", "Aktionen")], table_body(rows))}
            <div class="row">
                {button(t("Look for changes", "Nach Änderungen sehen"), move || self.look_for_changes(targets.clone()))}
                {button(t("Export", "Exportieren"), move || browser::download("mcp-vet-history.json", &stored::export(&stored)))}
                {import}
                {button(t("Delete all", "Alle löschen"), remove_all)}
            </div>
        }
        .into_any()
    }

    fn row(self, stored: &Stored) -> AnyView {
        let Stored { key, text, history } = stored.clone();
        let own_key = key.clone();
        let remove = button(t("Delete", "Löschen"), move || {
            self.remove(Some(own_key.clone()))
        });
        let actions = |first: AnyView| Some(view! { {first}" "{remove} }.into_any());
        let Some((last, history)) = history
            .ok()
            .and_then(|history| Some((history.results().last()?.clone(), history)))
        else {
            let cells = vec![
                (None, tag("bad", t("Damaged", "Beschädigt"))),
                (None, "–".into_any()),
                (None, "–".into_any()),
            ];
            let save = button(t("Save", "Speichern"), move || {
                browser::download("mcp-vet-damaged.json", &text)
            });
            return table_row(reveal(&key).into_any(), cells, actions(save));
        };
        let target = key.clone();
        let due = move || {
            let present = self
                .fingerprints
                .read()
                .iter()
                .find(|(known, _)| *known == target)
                .map(|(_, fingerprint)| fingerprint.clone());
            history
                .is_due(browser::now(), present.as_deref())
                .then(|| tag("unsure", t("due", "fällig")))
        };
        let cells = vec![
            (None, outcome_tag(last.standing())),
            (Some(t("Score", "Wertung")), shown_score(&last).into_any()),
            (
                None,
                (state::local_date(last.checked_at), " ", due).into_any(),
            ),
        ];
        table_row(
            link(Route::History(Some(key.clone())), last.subject.title()),
            cells,
            actions(check_again(key)),
        )
    }
}
