//! The badge that a README would show, and the snippets that put it there.

use leptos::prelude::*;
use leptos::task::spawn_local;
use mcp_vet_engine::render::Badge;
use mcp_vet_engine::{ServerId, encode_component};
use mcp_vet_web::protocol::{Event, Job};
use mcp_vet_web::snippets::snippets;

use super::parts::{alert, button, copy_button, engine_failed, paragraph, row};
use super::sharing::site;
use crate::browser;
use crate::rows::Finished;
use crate::state::{self, APP, t, word};

#[derive(Clone)]
enum Preview {
    Checking,
    Ready {
        svg: String,
        title: String,
        is_served: bool,
    },
    Failed(Option<String>),
}

impl Preview {
    fn of(svg: String, title: String) -> Self {
        Self::Ready {
            svg,
            title,
            is_served: false,
        }
    }
}

pub(super) fn view(done: &Finished) -> AnyView {
    let report = &done.report;
    let badge = Badge::new(report, browser::now());
    let (svg, title) = (badge.svg(), badge.title().to_owned());
    if report.demo {
        return image(svg, title);
    }
    let newest = report.target.newest();
    let (differences, target) = (differences(done, &newest), newest.to_string());
    let on_show = differences.is_empty().then(|| Preview::of(svg, title));
    let preview = RwSignal::new(Preview::Checking);
    spawn_local(find(target.clone(), on_show, preview));

    let fixed = newest.stays_on_one_file().then_some(t(
        "A bundle is one file, so the badge stays on this version. To follow new ones, check the \
         repository or the MCP Registry name.",
        "Ein Bundle ist eine einzelne Datei, daher bleibt das Badge bei dieser Version. Um neuen \
         zu folgen, das Repository oder den Namen in der MCP Registry prüfen.",
    ));
    let notes = differences.into_iter().chain(fixed);
    let notes = Vec::from_iter(notes.map(|note| paragraph("notice open", note)));
    let content = move || match preview.get() {
        Preview::Checking => paragraph("soft", t("Making the badge…", "Das Badge entsteht …")),
        Preview::Ready {
            svg,
            title,
            is_served,
        } => (image(svg, title), how_to_use(&target, is_served)).into_any(),
        Preview::Failed(reason) => reason.map_or_else(engine_failed, alert),
    };
    (notes, content).into_any()
}

/// Why the badge may say something else than the report on show.
fn differences(done: &Finished, newest: &ServerId) -> Vec<&'static str> {
    let pinned = t(
        "The badge follows the newest version, and not the one that was checked here.",
        "Das Badge folgt der neuesten Version und nicht der hier geprüften.",
    );
    let strict = t(
        "A badge is judged without strict mode.",
        "Ein Badge wird ohne den strengen Modus beurteilt.",
    );
    let files = t(
        "The badge is judged without the files that you added.",
        "Das Badge wird ohne die von Ihnen ergänzten Dateien beurteilt.",
    );
    let stored = t(
        "The badge shows the server as it is now, and not this stored result.",
        "Das Badge zeigt den Server, wie er jetzt ist, und nicht dieses gespeicherte Ergebnis.",
    );
    let all = [
        (*newest != done.report.target).then_some(pinned),
        done.report.strict.then_some(strict),
        done.rests_on_files.then_some(files),
        done.facts.is_none().then_some(stored),
    ];
    all.into_iter().flatten().collect()
}

/// Gets the badge from where the snippets will get it.
async fn find(target: String, on_show: Option<Preview>, preview: RwSignal<Preview>) {
    // `mcp-vet serve` names itself as the proxy. So does a site that has only the proxy beside it.
    let may_serve = APP.site.read_untracked().proxy.as_deref() == Some(".");
    if may_serve && let Some((svg, title)) = browser::served_badge(&target).await {
        preview.try_set(Preview::Ready {
            svg,
            title,
            is_served: true,
        });
    } else if let Some(on_show) = on_show {
        preview.try_set(on_show);
    } else {
        state::start_job(&Job::Badge(target), Vec::new(), move |event| {
            preview.try_set(match event {
                Event::Badge { svg, title, .. } => Preview::of(svg, title),
                Event::Refused(reason) => Preview::Failed(Some(word(&reason))),
                Event::Crashed => Preview::Failed(None),
                _ => return,
            });
        });
    }
}

fn image(svg: String, title: String) -> AnyView {
    let source = format!("data:image/svg+xml,{}", encode_component(&svg));
    let label = t("Download badge.svg", "badge.svg herunterladen");
    let download = button(label, move || browser::download("badge.svg", &svg));
    row(view! { <img src=source alt=title/>{download} }.into_any())
}

fn how_to_use(target: &str, is_served: bool) -> AnyView {
    let advice = match is_served {
        true => t(
            "This site serves the badge and keeps it fresh. Its link runs the check again in the \
             reader's browser.",
            "Diese Seite liefert das Badge aus und hält es aktuell. Sein Link führt die Prüfung \
             im Browser des Lesers erneut aus.",
        ),
        false => t(
            "Commit the file beside your README. Its link runs the check again in the reader's \
             browser. To keep the image fresh, run mcp-vet watch or its GitHub Action every week.",
            "Legen Sie die Datei neben Ihre README. Ihr Link führt die Prüfung im Browser des \
             Lesers erneut aus. Damit das Bild aktuell bleibt, wöchentlich mcp-vet watch oder die \
             GitHub Action ausführen.",
        ),
    };
    let snippet = |(format, text): (&'static str, String)| {
        view! {
            <div class="snippet">{format}{copy_button(t("Copy", "Kopieren"), text.clone())}</div>
            <div class="text">{text}</div>
        }
    };
    let snippets = snippets(&site(), target, is_served).map(snippet);
    (paragraph("soft", advice), Vec::from(snippets)).into_any()
}
