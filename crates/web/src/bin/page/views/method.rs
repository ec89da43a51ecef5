//! How the verdict comes about. The checks, weights and conditions are read from the engine's own
//! table.

use leptos::prelude::*;
use mcp_vet_engine::internal::report::Verdict;
use mcp_vet_engine::rules::{CheckId, ConditionId, limits};
use mcp_vet_engine::say;

use super::parts::{list, outside_link, paragraph, table, table_body, table_row, verdict_tag};
use crate::state::{APP, language, t, word};

const CANNOT_TELL: [(&str, &str); 5] = [
    (
        "What the code does. It is never run, and only its tool definitions are read.",
        "Was der Code tut. Er wird nie ausgeführt; nur seine Werkzeugdefinitionen werden gelesen.",
    ),
    (
        "What a tool returns. Instructions can also hide in results, prompts and fetched pages.",
        "Was ein Werkzeug zurückgibt. Anweisungen können sich auch in Ergebnissen, Prompts und abgerufenen Seiten verstecken.",
    ),
    (
        "Whether a hosted server runs the code in its repository, or shows you the tools that it shows us.",
        "Ob ein gehosteter Server den Code aus seinem Repository ausführt oder Ihnen dieselben Werkzeuge zeigt wie uns.",
    ),
    (
        "Flaws that nobody has reported yet, and attacks worded in ways that the detector misses.",
        "Schwachstellen, die noch niemand gemeldet hat, und Angriffe, deren Wortlaut die Erkennung übersieht.",
    ),
    (
        "What the next version will be like.",
        "Wie die nächste Version aussehen wird.",
    ),
];

const ADVICE: [(&str, &str); 4] = [
    (
        "A local server runs with your rights: it can read and change whatever you can. A container or a separate account limits that.",
        "Ein lokaler Server läuft mit Ihren Rechten: Er kann alles lesen und ändern, was Sie können. Ein Container oder ein eigenes Konto begrenzt das.",
    ),
    (
        "Prefer the vendor's own server to a third party's.",
        "Ziehen Sie den Server des Anbieters selbst dem eines Dritten vor.",
    ),
    (
        "Give it the least access that does the job: read-only keys, one folder, one project.",
        "Geben Sie ihm nur den Zugriff, den die Aufgabe braucht: Schlüssel nur zum Lesen, einen Ordner, ein Projekt.",
    ),
    (
        "Pin the version that you checked, and check again before you update.",
        "Legen Sie die geprüfte Version fest, und prüfen Sie vor jedem Update erneut.",
    ),
];

fn points(texts: &[(&'static str, &'static str)]) -> AnyView {
    list(
        "prose",
        texts
            .iter()
            .map(|(english, german)| t(*english, *german).into_any()),
    )
}

fn section(title: &'static str, content: Vec<AnyView>) -> AnyView {
    view! { <h2>{title}</h2>{content} }.into_any()
}

pub(super) fn view() -> AnyView {
    let check = |id: CheckId| {
        let cells = vec![
            (None, id.group().title(language()).into_any()),
            (
                Some(t("Weight", "Gewicht")),
                id.weight().to_string().into_any(),
            ),
        ];
        table_row(
            id.title(language()).into_any(),
            cells,
            Some(id.description(language()).into_any()),
        )
    };
    let headings = [
        t("Check", "Prüfung"),
        t("Group", "Gruppe"),
        t("Weight", "Gewicht"),
        t("Rule", "Regel"),
    ];
    let checks = table(
        "",
        &headings,
        table_body(CheckId::ALL.into_iter().map(check).collect()),
    );
    let scoring = t(
        "The score is the share of the checked points that were earned, rounded down. A check without data is skipped, and one whose source failed is unavailable; neither counts as checked. Verified needs all four conditions:",
        "Die Wertung ist der abgerundete Anteil der erreichten an den geprüften Punkten. Eine Prüfung ohne Daten wird übersprungen, eine mit ausgefallener Quelle ist nicht verfügbar; beide zählen nicht als geprüft. „Verifiziert“ braucht alle vier Bedingungen:",
    );
    let verdicts = [
        (
            Verdict::Verified,
            t(
                "The conditions hold, and would hold even if every unavailable check had failed.",
                "Die Bedingungen gelten, und zwar auch dann, wenn jede nicht verfügbare Prüfung gescheitert wäre.",
            ),
        ),
        (
            Verdict::NotVerified,
            t(
                "They would not hold even if every unavailable check had passed. This can also just mean that there is too little data.",
                "Sie gälten selbst dann nicht, wenn jede nicht verfügbare Prüfung bestanden wäre. Das kann auch nur heißen, dass es zu wenige Daten gibt.",
            ),
        ),
        (
            Verdict::Incomplete,
            t(
                "A source failed, and it matters. An outage never costs points and never earns the mark.",
                "Eine Quelle ist ausgefallen, und es kommt darauf an. Ein Ausfall kostet nie Punkte und verschafft nie das Siegel.",
            ),
        ),
    ];
    let verdict = vec![
        paragraph("prose", scoring),
        list(
            "prose",
            ConditionId::ALL.map(|id| id.title(language()).into_any()),
        ),
        list(
            "plain prose",
            verdicts.map(|(verdict, meaning)| (verdict_tag(verdict), " ", meaning).into_any()),
        ),
    ];
    let limits = limits(language()).map(IntoAny::into_any);
    let past_limits = t(
        "Past a limit, the checks concerned are unavailable: what was not read earns nothing.",
        "Jenseits einer Grenze sind die betroffenen Prüfungen nicht verfügbar: Was nicht gelesen wurde, bringt nichts ein.",
    );
    let contact = || {
        let url = APP.site.read().report_url.clone().filter(|url| {
            ["https://", "http://", "mailto:"]
                .iter()
                .any(|scheme| url.starts_with(scheme))
        });
        let place = url.map(|url| {
            outside_link(
                url,
                t("Report a wrong result", "Ein falsches Ergebnis melden"),
            )
        });
        place.unwrap_or_else(|| {
            t(
                "This site names no address for reports; please tell whoever runs it.",
                "Diese Seite nennt keine Adresse für Meldungen; bitte wenden Sie sich an den Betreiber.",
            )
            .into_any()
        })
    };
    let how = t(
        "Save the report as JSON and attach it: it holds the facts, so the verdict can be judged again.",
        "Speichern Sie den Bericht als JSON und hängen Sie ihn an: Er enthält die Fakten, sodass sich das Urteil nachvollziehen lässt.",
    );
    let sections = vec![
        section(t("The eleven checks", "Die elf Prüfungen"), vec![checks]),
        section(t("Score and verdict", "Wertung und Urteil"), verdict),
        section(
            t("Limits", "Grenzen"),
            vec![list("prose", limits), paragraph("prose", past_limits)],
        ),
        section(
            t(
                "What the checks cannot tell",
                "Was die Prüfungen nicht sagen können",
            ),
            vec![points(&CANNOT_TELL)],
        ),
        section(
            t("Before you install", "Bevor Sie installieren"),
            vec![points(&ADVICE)],
        ),
        section(
            t("If a result is wrong", "Wenn ein Ergebnis falsch ist"),
            vec![
                paragraph("prose", how),
                view! { <p>{contact}</p> }.into_any(),
            ],
        ),
    ];
    view! { <h1>{t("Method", "Methode")}</h1>{paragraph("lead", word(&say::caveat()))}{sections} }
        .into_any()
}
