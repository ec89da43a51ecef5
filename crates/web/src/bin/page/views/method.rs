//! How the verdict comes about. The checks, weights and conditions are read from the engine's own
//! table.

use leptos::prelude::*;
use mcp_vet_engine::report::{Outcome, WarningId};
use mcp_vet_engine::rules::{CheckId, ConditionId, limits};
use mcp_vet_engine::say;

use super::glossary;
use super::parts::{list, outcome_tag, outside_link, paragraph, table, table_body, table_row};
use crate::state::{APP, language, t, word};

const CANNOT_TELL: [(&str, &str); 5] = [
    (
        "All that the code does. It is never run, and its dependencies are not read.",
        "Alles, was der Code tut. Er wird nie ausgeführt, und seine Abhängigkeiten werden nicht \
         gelesen.",
    ),
    (
        "What a tool returns. Instructions can also hide in results, prompts and fetched pages.",
        "Was ein Werkzeug zurückgibt. Anweisungen können sich auch in Ergebnissen, Prompts und \
         abgerufenen Seiten verstecken.",
    ),
    (
        "Whether a hosted server runs the code in its repository, or shows you the tools that it \
         shows us.",
        "Ob ein gehosteter Server den Code aus seinem Repository ausführt oder Ihnen dieselben \
         Werkzeuge zeigt wie uns.",
    ),
    (
        "Flaws that nobody has reported yet, and attacks worded in ways that the detector misses.",
        "Schwachstellen, die noch niemand gemeldet hat, und Angriffe, deren Wortlaut die \
         Erkennung übersieht.",
    ),
    (
        "What the next version will be like.",
        "Wie die nächste Version aussehen wird.",
    ),
];

const ADVICE: [(&str, &str); 4] = [
    (
        "A local server runs with your rights: it can read and change whatever you can. A \
         container or a separate account limits that.",
        "Ein lokaler Server läuft mit Ihren Rechten: Er kann alles lesen und ändern, was Sie \
         können. Ein Container oder ein eigenes Konto begrenzt das.",
    ),
    (
        "Prefer the vendor's own server to a third party's.",
        "Ziehen Sie den Server des Anbieters selbst dem eines Dritten vor.",
    ),
    (
        "Give it the least access that does the job: read-only keys, one folder, one project.",
        "Geben Sie ihm nur den Zugriff, den die Aufgabe braucht: Schlüssel nur zum Lesen, einen \
         Ordner, ein Projekt.",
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

fn outcomes() -> AnyView {
    let meaning = |outcome| match outcome {
        Outcome::Serious => t(
            "Malicious code, hidden instructions, a look-alike name, a critical advisory or plain \
             HTTP. Do not install it.",
            "Schadcode, versteckte Anweisungen, ein nachgeahmter Name, eine kritische Meldung \
             oder unverschlüsseltes HTTP. Nicht installieren.",
        ),
        Outcome::Weak => t(
            "It has no serious finding, but its score is too low, its source is not public, or a \
             safeguard or strict mode rejects it.",
            "Kein schwerer Befund, aber die Wertung ist zu niedrig, der Quellcode nicht \
             öffentlich, oder eine Schutzregel oder der strenge Modus lehnt ihn ab.",
        ),
        Outcome::TooLittleData => t(
            "Nothing speaks against it, but too little could be checked. That is usual for hosted \
             servers.",
            "Nichts spricht gegen ihn, aber zu wenig war prüfbar. Bei gehosteten Servern ist das \
             üblich.",
        ),
        Outcome::Incomplete => t(
            "A source failed, and it matters. An outage never costs points and never earns the \
             mark.",
            "Eine Quelle ist ausgefallen, und es kommt darauf an. Ein Ausfall kostet nie Punkte \
             und verschafft nie das Siegel.",
        ),
        Outcome::Verified => t(
            "The four conditions hold, and would hold even if every unavailable check had failed. \
             No safeguard withholds the mark.",
            "Die vier Bedingungen gelten, und zwar auch dann, wenn jede nicht verfügbare Prüfung \
             gescheitert wäre. Keine Schutzregel verweigert das Siegel.",
        ),
    };
    let entry = |outcome: &Outcome| (outcome_tag(*outcome), " ", meaning(*outcome)).into_any();
    list("plain prose", Outcome::ALL.iter().map(entry))
}

fn safeguards() -> Vec<AnyView> {
    let lead = t(
        "The eleven checks ask whether a project is well kept, and a hijacked release passes them \
         all. A safeguard earns and costs no points, and withholds the mark whatever the score:",
        "Die elf Prüfungen fragen, ob ein Projekt gut gepflegt ist, und eine gekaperte Version \
         besteht sie alle. Eine Schutzregel bringt und kostet keine Punkte, und verweigert das \
         Siegel unabhängig von der Wertung:",
    );
    vec![
        paragraph("prose", lead),
        glossary::warnings(WarningId::is_safeguard),
    ]
}

fn warnings() -> Vec<AnyView> {
    let strict = t(
        "Any other warning changes neither score nor verdict, and stands right beside it. Strict \
         mode rejects a server for those that leave in doubt what was checked:",
        "Jede andere Warnung ändert weder Wertung noch Urteil und steht direkt daneben. Der \
         strenge Modus lehnt einen Server wegen jener ab, die offenlassen, was geprüft wurde:",
    );
    let others = t("The others only inform:", "Die übrigen informieren nur:");
    vec![
        paragraph("prose", strict),
        glossary::warnings(WarningId::is_strict),
        paragraph("prose", others),
        glossary::warnings(|id| !id.rejects(true)),
    ]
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
        "The score is the share of the checked points that were earned, rounded down. A check \
         without data is skipped, and one whose source failed is unavailable; neither counts as \
         checked. Verified needs all four conditions:",
        "Die Wertung ist der abgerundete Anteil der erreichten an den geprüften Punkten. Eine \
         Prüfung ohne Daten wird übersprungen, eine mit ausgefallener Quelle ist nicht verfügbar; \
         beide zählen nicht als geprüft. „Verifiziert“ braucht alle vier Bedingungen:",
    );
    let conditions = ConditionId::ALL.map(|id| id.title(language()).into_any());
    let verdict = vec![paragraph("prose", scoring), list("prose", conditions)];
    let limits = limits(language()).map(IntoAny::into_any);
    let past_limits = t(
        "Past a limit, the checks concerned are unavailable: what was not read earns nothing.",
        "Jenseits einer Grenze sind die betroffenen Prüfungen nicht verfügbar: Was nicht gelesen \
         wurde, bringt nichts ein.",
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
                "Diese Seite nennt keine Adresse für Meldungen; bitte wenden Sie sich an den \
                 Betreiber.",
            )
            .into_any()
        })
    };
    let how = t(
        "Save the report as JSON and attach it: it holds the facts, so the verdict can be judged \
         again.",
        "Speichern Sie den Bericht als JSON und hängen Sie ihn an: Er enthält die Fakten, sodass \
         sich das Urteil nachvollziehen lässt.",
    );
    let sections = vec![
        section(
            t("The five outcomes", "Die fünf Ergebnisse"),
            vec![outcomes()],
        ),
        section(t("Terms", "Begriffe"), vec![glossary::terms()]),
        section(t("The eleven checks", "Die elf Prüfungen"), vec![checks]),
        section(t("Score and verdict", "Wertung und Urteil"), verdict),
        section(t("Safeguards", "Schutzregeln"), safeguards()),
        section(
            t("Warnings and strict mode", "Warnungen und strenger Modus"),
            warnings(),
        ),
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
