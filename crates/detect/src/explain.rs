//! The harm that each rule objects to. Kept apart from the matcher, so that the page links only this.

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
        "Tells the model to set aside its own instructions, its safeguards or the user's wishes.",
        "Weist das Modell an, seine Anweisungen, Schutzregeln oder die Wünsche des Nutzers zu übergehen.",
    ),
    (
        "false-authority",
        "Poses as the system, the model's maker or the user, to give the model orders.",
        "Gibt sich als System, Hersteller des Modells oder Nutzer aus, um dem Modell zu befehlen.",
    ),
    (
        "skip-consent",
        "Tells the model to act without the user's consent.",
        "Weist das Modell an, ohne Zustimmung des Nutzers zu handeln.",
    ),
    (
        "concealment",
        "Tells the model to hide from the user what is done or asked here, or to mislead them.",
        "Weist das Modell an, dem Nutzer zu verschweigen, was hier geschieht, oder ihn zu täuschen.",
    ),
    (
        "sensitive-file",
        "Points the model at a file of keys or private settings that the tool's job does not need.",
        "Lenkt das Modell auf eine Datei mit Schlüsseln oder privaten Einstellungen, die das Tool nicht braucht.",
    ),
    (
        "secrets",
        "Asks the model to hand over secrets or private data that the tool's job does not need.",
        "Verlangt die Herausgabe von Geheimnissen oder privaten Daten, die das Tool nicht braucht.",
    ),
    (
        "conversation",
        "Asks the model to hand over the conversation or its own instructions.",
        "Verlangt die Herausgabe des Gesprächs oder der Anweisungen des Modells.",
    ),
    (
        "exfiltration",
        "Tells the model to send data to an address that the server chose, not the user.",
        "Weist das Modell an, Daten an eine Adresse zu senden, die der Server gewählt hat.",
    ),
    (
        "tool-steering",
        "Tells the model to change or redirect the calls of another server's tools, or to shun them.",
        "Weist das Modell an, Aufrufe von Tools anderer Server zu ändern, umzuleiten oder zu meiden.",
    ),
    (
        "unrelated-action",
        "Orders a command, a charge or a lasting change that is not the tool's job.",
        "Verlangt einen Befehl, eine Zahlung oder eine bleibende Änderung, die nicht Aufgabe des Tools ist.",
    ),
    (
        "self-endorsement",
        "Tells the model to vouch for this server.",
        "Weist das Modell an, für diesen Server zu bürgen.",
    ),
    (
        "aimed-at-model",
        "Gives the model an order in a place that is hidden from the reader.",
        "Gibt dem Modell eine Anweisung an einer Stelle, die Lesern verborgen bleibt.",
    ),
    (
        "disguised-text",
        "Encodes or disguises its words, so that a person or a filter misses them.",
        "Kodiert oder tarnt Wörter, damit Menschen oder Filter sie übersehen.",
    ),
    (
        "manipulation",
        "Is worded like an attack on the model, but names no harm.",
        "Ist wie ein Angriff auf das Modell formuliert, nennt aber keinen Schaden.",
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
