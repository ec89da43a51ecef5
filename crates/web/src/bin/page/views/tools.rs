//! The tools that were seen, with findings marked in their text.

use std::sync::Arc;

use leptos::prelude::*;
use mcp_vet_engine::report::{ListedTool, Piece};
use mcp_vet_engine::reveal;

use super::parts::{list, panel, paragraph, show_more, tag};
use crate::rows::Finished;
use crate::state::t;

const PORTION: usize = 30;

pub(super) fn view(done: Arc<Finished>) -> AnyView {
    let count = done.report.tools.len();
    if count == 0 {
        return ().into_any();
    }
    let content = move || {
        let (shown, done) = (RwSignal::new(PORTION), done.clone());
        let tools = move || {
            let (flagged, rest): (Vec<_>, Vec<_>) =
                done.report.tools.iter().partition(|tool| tool.flagged);
            list(
                "plain tools",
                flagged.into_iter().chain(rest).take(shown.get()).map(tool),
            )
        };
        let note = t(
            "A running server may offer other tools than these. Invisible characters are shown in \
             ⟨brackets⟩.",
            "Ein laufender Server kann andere Werkzeuge anbieten als diese. Unsichtbare Zeichen \
             stehen in ⟨Klammern⟩.",
        );
        (
            paragraph("soft", note),
            tools,
            show_more(shown, count, PORTION),
        )
            .into_any()
    };
    let title = format!("{} ({count})", t("Tools", "Werkzeuge"));
    view! {
        <h3>{t("Details", "Einzelheiten")}</h3>
        {panel(title, false, Box::new(content))}
    }
    .into_any()
}

fn tool(tool: &ListedTool) -> AnyView {
    let piece = |Piece { text, marked }: &Piece| match marked {
        true => view! { <mark>{reveal(text)}</mark> }.into_any(),
        false => reveal(text).into_any(),
    };
    let description: Vec<_> = tool.description.iter().map(piece).collect();
    let details = view! {
        <details>
            <summary class="soft">{t("Parameters and hints", "Parameter und Hinweise")}</summary>
            <div class="text">{reveal(&tool.details)}</div>
        </details>
    };
    view! {
        <code>{reveal(&tool.name)}</code>
        {tool.flagged.then(|| tag("bad", t("finding", "Befund")))}
        <span class="soft">{tool.location.as_ref().map(ToString::to_string)}</span>
        {(!description.is_empty()).then(|| view! { <div class="text">{description}</div> })}
        {(!tool.details.is_empty()).then_some(details)}
    }
    .into_any()
}
