//! The terms and the warnings, explained to a newcomer.

use leptos::prelude::*;
use mcp_vet_engine::report::WarningId;

use super::parts::list;
use crate::state::{language, t};

fn explained(term: &'static str, meaning: &'static str) -> AnyView {
    view! { <b>{term}": "</b>{meaning} }.into_any()
}

pub(super) fn terms() -> AnyView {
    let terms = [
        (
            t("MCP server", "MCP-Server"),
            t(
                "A program that gives an AI assistant tools, on your computer or hosted by \
             someone else.",
                "Ein Programm, das einem KI-Assistenten Werkzeuge gibt, auf Ihrem Rechner oder \
             bei einem Anbieter.",
            ),
        ),
        (
            t("Tool", "Werkzeug"),
            t(
                "One thing that the assistant can call. The assistant reads its description, and \
             you usually do not.",
                "Etwas, das der Assistent aufrufen kann. Seine Beschreibung liest der Assistent, \
             Sie meist nicht.",
            ),
        ),
        (
            t("Endpoint", "Endpunkt"),
            t(
                "The web address of a hosted server. The handshake is the greeting in which it \
             lists its tools.",
                "Die Webadresse eines gehosteten Servers. Der Handshake ist die Begrüßung, bei \
             der er seine Werkzeuge nennt.",
            ),
        ),
        (
            t("Provenance", "Herkunftsnachweis"),
            t(
                "A signed statement of which repository a package was built from.",
                "Eine signierte Aussage, aus welchem Repository ein Paket gebaut wurde.",
            ),
        ),
        (
            t("Advisory", "Meldung"),
            t(
                "A public report of a flaw, or of malware, in a package.",
                "Ein öffentlicher Bericht über eine Schwachstelle oder Schadsoftware in einem \
             Paket.",
            ),
        ),
        (
            t("Scorecard", "Scorecard"),
            t(
                "The OpenSSF's automatic rating of how carefully a project is run.",
                "Die automatische Bewertung der OpenSSF, wie sorgfältig ein Projekt geführt wird.",
            ),
        ),
        (
            t("Baseline", "Vergleichsversion"),
            t(
                "The last earlier version that is over 30 days old. A younger one is compared \
             with it.",
                "Die letzte frühere Version, die über 30 Tage alt ist. Eine jüngere wird mit ihr \
             verglichen.",
            ),
        ),
        (
            t("Pinning", "Festlegen"),
            t(
                "Naming an exact version, so that what runs is what was checked.",
                "Eine genaue Version nennen, damit läuft, was geprüft wurde.",
            ),
        ),
    ];
    list(
        "prose",
        terms.map(|(term, meaning)| explained(term, meaning)),
    )
}

pub(super) fn warnings(is_wanted: fn(WarningId) -> bool) -> AnyView {
    let ids = WarningId::ALL.iter().filter(|id| is_wanted(**id));
    list(
        "prose",
        ids.map(|id| explained(id.title(language()), meaning(*id))),
    )
}

fn meaning(id: WarningId) -> &'static str {
    match id {
        WarningId::MaliciousCode => t(
            "Its code takes credentials, opens a shell or runs hidden code.",
            "Sein Code entwendet Zugangsdaten, öffnet eine Shell oder führt versteckten Code \
             aus.",
        ),
        WarningId::RiskyRelease => t(
            "A young version changed as hijacked ones do. It may well be honest.",
            "Eine junge Version hat sich verändert, wie gekaperte es tun. Sie kann ehrlich \
             sein.",
        ),
        WarningId::UncheckedCode => t(
            "Something else runs with it that could not be checked.",
            "Mit ihm läuft etwas, das sich nicht prüfen ließ.",
        ),
        WarningId::FreshRelease => t(
            "It is under 48 hours old, so few have looked at it.",
            "Sie ist keine 48 Stunden alt; kaum jemand hat sie angesehen.",
        ),
        WarningId::EndpointNotRead => t(
            "Its hosted tools could not be read.",
            "Seine gehosteten Werkzeuge ließen sich nicht lesen.",
        ),
        WarningId::UnconfirmedRepository => t(
            "It names a repository that does not name it back.",
            "Er nennt ein Repository, das ihn nicht bestätigt.",
        ),
        WarningId::BadProvenance => t(
            "Its statement of where it was built does not hold.",
            "Seine Aussage, wo er gebaut wurde, ist nicht stichhaltig.",
        ),
        WarningId::ToolsNotSeen => t(
            "Only its README could be judged.",
            "Nur seine README ließ sich beurteilen.",
        ),
        WarningId::PackageNotFound => t(
            "The package or its version is not published.",
            "Das Paket oder seine Version ist nicht veröffentlicht.",
        ),
        WarningId::SuspiciousText => t(
            "A text looks odd, but is no clear attack. Read the quote.",
            "Ein Text wirkt seltsam, ist aber kein klarer Angriff. Lesen Sie das Zitat.",
        ),
        WarningId::SimilarName => t(
            "Its name is close to that of a popular package.",
            "Sein Name ähnelt dem eines bekannten Pakets.",
        ),
        WarningId::LostProvenance => t(
            "An earlier version said where it was built, and this one does not.",
            "Eine frühere Version wies ihre Herkunft nach, diese nicht.",
        ),
        WarningId::ArchivedRepository => t(
            "Its maintainers have stopped work on it.",
            "Seine Betreuer haben die Arbeit daran eingestellt.",
        ),
        WarningId::SubfolderNotFound => t(
            "The named folder is not in the repository.",
            "Der genannte Ordner fehlt im Repository.",
        ),
        WarningId::DeprecatedVersion => t(
            "Its publisher advises against this version.",
            "Der Herausgeber rät von dieser Version ab.",
        ),
        WarningId::YankedVersion => t(
            "Its publisher has withdrawn this version.",
            "Der Herausgeber hat diese Version zurückgezogen.",
        ),
        WarningId::InstallScripts => t(
            "It runs code as soon as it is installed.",
            "Er führt schon bei der Installation Code aus.",
        ),
        WarningId::ListingNotFound => t(
            "The public list of MCP servers has no such name.",
            "Die öffentliche Liste der MCP-Server kennt den Namen nicht.",
        ),
        WarningId::RetiredListing => t(
            "Its entry in that list was deprecated or deleted.",
            "Sein Eintrag in dieser Liste ist veraltet oder gelöscht.",
        ),
        WarningId::UncheckedPart => t(
            "A part of it is of a kind that cannot be checked.",
            "Ein Teil von ihm ist von einer Art, die sich nicht prüfen lässt.",
        ),
        WarningId::ChangedTools => t(
            "What it tells the assistant differs from your last check.",
            "Was er dem Assistenten sagt, weicht von Ihrer letzten Prüfung ab.",
        ),
        WarningId::OtherRegistry => t(
            "It is installed from elsewhere than what was checked.",
            "Er wird von anderswo installiert als das Geprüfte.",
        ),
        WarningId::ToolsFromSource => t(
            "Its tools were read in its repository, not in what is installed.",
            "Seine Werkzeuge wurden im Repository gelesen, nicht im Installierten.",
        ),
        WarningId::ToolsPartlySeen => t(
            "Some of its tools could not be read.",
            "Einige seiner Werkzeuge ließen sich nicht lesen.",
        ),
        WarningId::InstructionsInPackage => t(
            "A file in it gives orders to an assistant.",
            "Eine Datei darin gibt einem Assistenten Befehle.",
        ),
        WarningId::UnpinnedVersion => t(
            "Your configuration runs whatever is newest.",
            "Ihre Konfiguration startet stets das Neueste.",
        ),
        WarningId::SecretInConfig => t(
            "Your configuration holds a key in plain text.",
            "Ihre Konfiguration enthält einen Schlüssel im Klartext.",
        ),
        WarningId::BroadAccess => t(
            "Your configuration hands it far more than a server needs.",
            "Ihre Konfiguration überlässt ihm weit mehr, als ein Server braucht.",
        ),
        WarningId::AutoApprove => t(
            "Its tools may be called without your say.",
            "Seine Werkzeuge lassen sich ohne Ihr Zutun aufrufen.",
        ),
        WarningId::SwitchedOff => t(
            "Your client has it, and does not start it.",
            "Ihr Client kennt ihn, startet ihn aber nicht.",
        ),
        WarningId::FindingSetAside => t(
            "Whoever runs this site has read a text and cleared it, for the reason that is shown.",
            "Wer diese Seite betreibt, hat einen Text gelesen und aus dem genannten Grund freigegeben.",
        ),
        WarningId::PluginHook => t(
            "Its plugin runs a command by itself.",
            "Sein Plugin führt von sich aus einen Befehl aus.",
        ),
        WarningId::ToolNameClash => t(
            "Two of your servers offer a tool of the same name.",
            "Zwei Ihrer Server bieten ein gleichnamiges Werkzeug an.",
        ),
    }
}
