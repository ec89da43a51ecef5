//! The badge that a README would show, and the snippets that put it there.

use leptos::prelude::*;
use leptos::task::spawn_local;
use mcp_vet_engine::render::{BADGE_FILE, BADGE_FOLDER, Badge, Snippets};
use mcp_vet_engine::report::{Outcome, Verdict};
use mcp_vet_engine::{ServerId, encode_component};
use mcp_vet_web::protocol::{Event, Job};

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
    /// It would say nothing but that a source failed.
    Incomplete,
    Failed(Option<String>),
}

impl Preview {
    fn of(svg: String, title: String, verdict: Verdict) -> Self {
        match verdict {
            Verdict::Incomplete => Self::Incomplete,
            Verdict::Verified | Verdict::NotVerified => Self::Ready {
                svg,
                title,
                is_served: false,
            },
        }
    }
}

pub(super) fn view(done: &Finished) -> AnyView {
    let report = &done.report;
    let badge = Badge::new(report, browser::now());
    let (svg, title) = (badge.svg(), badge.title().to_owned());
    if report.demo {
        return image(svg, title, true);
    }
    // Whatever badge its newest version has, beside this report it would be read as this one's.
    if report.outcome == Outcome::Serious {
        return paragraph(
            "notice bad",
            t(
                "No badge is offered beside a serious finding. Once that is mended, check the \
                 newest version.",
                "Neben einem schweren Befund gibt es kein Badge. Sobald er behoben ist, bitte die \
                 neueste Version prüfen.",
            ),
        );
    }
    let newest = report.target.newest();
    let (differences, target) = (differences(done, &newest), newest.to_string());
    let on_show = differences
        .is_empty()
        .then(|| Preview::of(svg, title, report.verdict));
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
        } => (
            image(svg, title, !is_served),
            how_to_use(&target, is_served),
        )
            .into_any(),
        Preview::Incomplete => paragraph(
            "notice open",
            t(
                "A source failed, so there is no badge to commit yet. Check again later.",
                "Eine Quelle ist ausgefallen, daher gibt es noch kein Badge. Bitte später erneut \
                 prüfen.",
            ),
        ),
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
                Event::Badge {
                    svg,
                    title,
                    verdict,
                    ..
                } => Preview::of(svg, title, verdict),
                Event::Refused(reason) => Preview::Failed(Some(word(&reason))),
                Event::Crashed => Preview::Failed(None),
                _ => return,
            });
        });
    }
}

fn image(svg: String, title: String, is_to_commit: bool) -> AnyView {
    let source = format!("data:image/svg+xml,{}", encode_component(&svg));
    let label = t("Download badge.svg", "badge.svg herunterladen");
    let download = is_to_commit.then(|| button(label, move || browser::download(BADGE_FILE, &svg)));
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
            "Commit the file as .mcp-vet/badge.svg beside your README. The command below writes the \
             same file, and the workflow examples/weekly.yml of mcp-vet keeps it fresh. Its link \
             runs the check again in the reader's browser.",
            "Legen Sie die Datei als .mcp-vet/badge.svg neben Ihre README. Der Befehl unten \
             schreibt dieselbe Datei, und der Workflow examples/weekly.yml von mcp-vet hält sie \
             aktuell. Ihr Link führt die Prüfung im Browser des Lesers erneut aus.",
        ),
    };
    let snippet = |(format, text): (&'static str, String)| {
        view! {
            <div class="snippet">{format}{copy_button(t("Copy", "Kopieren"), text.clone())}</div>
            <div class="text">{text}</div>
        }
    };
    let snippets = Snippets {
        site: Some(&site()),
        target,
        folder: (!is_served).then_some(BADGE_FOLDER),
    };
    let command = (!is_served).then(|| (t("Command", "Befehl"), snippets.command()));
    let all = snippets.all().into_iter().chain(command);
    (paragraph("soft", advice), Vec::from_iter(all.map(snippet))).into_any()
}
