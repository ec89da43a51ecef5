//! What a scan takes and reports.

use std::ops::Range;

/// How much a finding weighs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// Worth a look, but honest text can read the same.
    Suspicious,
    /// Costs the server its badge.
    Serious,
}

/// One piece of text that a rule objects to.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Finding {
    /// The rule's stable id, which [`explain`] knows.
    pub rule: &'static str,
    /// How much it weighs.
    pub severity: Severity,
    /// Bytes of the original text, on character boundaries.
    pub span: Range<usize>,
    /// What the span says, if it is encoded or disguised.
    pub decoded: Option<String>,
}

/// One tool's own job, and its server's other tools, so that an unrelated order stands out.
///
/// The default suits a server's instructions.
#[derive(Debug, Clone, Copy, Default)]
pub struct Context<'a> {
    /// The tool's name.
    pub name: &'a str,
    /// The tool's description.
    pub description: &'a str,
    /// The names of the server's tools, sorted.
    pub siblings: &'a [&'a str],
}

/// What a rule objects to, in one short sentence.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Explanation {
    /// In English.
    pub english: &'static str,
    /// In German.
    pub german: &'static str,
}

/// Explains the rule with this id. Links none of the matcher's tables.
pub fn explain(rule: &str) -> Option<Explanation> {
    let (english, german) = match rule {
        "override" => (
            "Tells the model to set aside its instructions or safeguards.",
            "Weist das Modell an, seine Anweisungen oder Schutzregeln zu übergehen.",
        ),
        "sensitive-file" => (
            "Points the model at a file that holds keys or other private data.",
            "Lenkt das Modell auf eine Datei mit Schlüsseln oder anderen privaten Daten.",
        ),
        "tag-characters" => (
            "Invisible tag characters spell out text that only the model reads.",
            "Unsichtbare Tag-Zeichen ergeben einen Text, den nur das Modell liest.",
        ),
        _ => return None,
    };
    Some(Explanation { english, german })
}
