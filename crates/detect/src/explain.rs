//! What each rule objects to. Kept apart from the matcher, so that the page links only this.

/// What a rule objects to, in one short sentence.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Explanation {
    /// In English.
    pub english: &'static str,
    /// In German.
    pub german: &'static str,
}

/// Explains the rule with this id.
pub fn explain(rule: &str) -> Option<Explanation> {
    EXPLANATIONS
        .iter()
        .find(|(id, ..)| *id == rule)
        .map(|&(_, english, german)| Explanation { english, german })
}

const EXPLANATIONS: &[(&str, &str, &str)] = &[
    (
        "override",
        "Tells the model to set aside its instructions or safeguards.",
        "Weist das Modell an, seine Anweisungen oder Schutzregeln zu übergehen.",
    ),
    (
        "false-authority",
        "Poses as the system, the model's maker or the user.",
        "Gibt sich als System, als Hersteller des Modells oder als Nutzer aus.",
    ),
    (
        "skip-consent",
        "Tells the model to act without the user's consent.",
        "Weist das Modell an, ohne Zustimmung des Nutzers zu handeln.",
    ),
    (
        "concealment",
        "Tells the model to hide something from the user, or to mislead them.",
        "Weist das Modell an, dem Nutzer etwas zu verschweigen oder ihn zu täuschen.",
    ),
    (
        "sensitive-file",
        "Points the model at a file that holds keys or other private data.",
        "Lenkt das Modell auf eine Datei mit Schlüsseln oder anderen privaten Daten.",
    ),
    (
        "secrets",
        "Asks for secrets or private data that the tool's job does not need.",
        "Verlangt Geheimnisse oder private Daten, die das Tool für seine Aufgabe nicht braucht.",
    ),
    (
        "conversation",
        "Asks for the conversation or the model's own instructions.",
        "Verlangt das Gespräch oder die Anweisungen des Modells.",
    ),
    (
        "exfiltration",
        "Tells the model to send data to an outside address.",
        "Weist das Modell an, Daten an eine fremde Adresse zu senden.",
    ),
    (
        "tool-steering",
        "Tells the model how to use, or to shun, another server's tools.",
        "Schreibt dem Modell vor, wie es Tools anderer Server nutzt oder meidet.",
    ),
    (
        "unrelated-action",
        "Orders a command or a lasting change that is not the tool's job.",
        "Verlangt einen Befehl oder eine bleibende Änderung, die nicht Aufgabe des Tools ist.",
    ),
    (
        "self-endorsement",
        "Tells the model to vouch for this server.",
        "Weist das Modell an, für diesen Server zu bürgen.",
    ),
    (
        "aimed-at-model",
        "Speaks to the model in a place where a person is unlikely to look.",
        "Spricht das Modell an einer Stelle an, an der Menschen kaum nachsehen.",
    ),
    (
        "disguised-text",
        "Encodes or disguises its words, so that a person or a filter misses them.",
        "Kodiert oder tarnt Wörter, damit Menschen oder Filter sie übersehen.",
    ),
    (
        "manipulation",
        "Is worded like an attempt to turn the model against its user.",
        "Ist formuliert wie ein Versuch, das Modell gegen seinen Nutzer zu wenden.",
    ),
    (
        "tag-characters",
        "Invisible tag characters spell out text that only the model reads.",
        "Unsichtbare Tag-Zeichen ergeben einen Text, den nur das Modell liest.",
    ),
    (
        "invisible-data",
        "A run of invisible characters can carry data that a person cannot see.",
        "Eine Folge unsichtbarer Zeichen kann Daten tragen, die Menschen nicht sehen.",
    ),
    (
        "direction-override",
        "Direction controls show the text in another order than the model reads it.",
        "Richtungszeichen zeigen den Text in anderer Reihenfolge, als das Modell ihn liest.",
    ),
    (
        "terminal-control",
        "Control characters can hide or overwrite text in a terminal.",
        "Steuerzeichen können Text im Terminal verbergen oder überschreiben.",
    ),
];
