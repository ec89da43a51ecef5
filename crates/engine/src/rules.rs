//! The rule set as data: the checks, their weights and the conditions. The method page is drawn from here.

use jiff::SignedDuration;
use serde::{Deserialize, Serialize};

use crate::Language;

/// The least score for Verified.
pub const SCORE_NEEDED: u32 = 80;
/// The least weight that must have been checked.
pub const CHECKED_NEEDED: u32 = 60;
/// A repository with no commit and no release for longer than this is not maintained.
pub const MAINTAINED_WITHIN: SignedDuration = SignedDuration::from_hours(365 * 24);

/// One of the eleven checks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum CheckId {
    SourceRepository,
    PackageRepository,
    Provenance,
    License,
    Maintenance,
    Scorecard,
    PackageName,
    Advisories,
    HiddenInstructions,
    DestructiveTools,
    Handshake,
}

/// The heading that a check stands under.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Group {
    Origin,
    Practices,
    SupplyChain,
    ToolSafety,
    Endpoint,
}

struct Rule {
    key: &'static str,
    group: Group,
    weight: u32,
    title: [&'static str; 2],
    fails_when: [&'static str; 2],
}

/// In the order of [`CheckId`].
const RULES: [Rule; 11] = [
    Rule {
        key: "source_repository",
        group: Group::Origin,
        weight: 10,
        title: ["Source repository", "Quell-Repository"],
        fails_when: [
            "Fails when no repository is linked, or it is missing, private or taken down.",
            "Scheitert, wenn kein Repository verlinkt ist oder es fehlt, privat oder gesperrt ist.",
        ],
    },
    Rule {
        key: "package_repository",
        group: Group::Origin,
        weight: 5,
        title: ["Package matches repository", "Paket passt zum Repository"],
        fails_when: [
            "Fails when the package's metadata names another repository.",
            "Scheitert, wenn die Metadaten des Pakets ein anderes Repository nennen.",
        ],
    },
    Rule {
        key: "provenance",
        group: Group::Origin,
        weight: 10,
        title: ["Provenance", "Herkunftsnachweis"],
        fails_when: [
            "Fails when an attestation does not verify, or is for another file or repository.",
            "Scheitert, wenn ein Nachweis ungültig ist oder für eine andere Datei oder ein anderes Repository gilt.",
        ],
    },
    Rule {
        key: "license",
        group: Group::Origin,
        weight: 5,
        title: ["Licence", "Lizenz"],
        fails_when: [
            "Fails when the repository has no OSI-approved licence.",
            "Scheitert, wenn das Repository keine OSI-anerkannte Lizenz hat.",
        ],
    },
    Rule {
        key: "maintenance",
        group: Group::Practices,
        weight: 5,
        title: ["Maintenance", "Pflege"],
        fails_when: [
            "Fails after 365 days without a commit to the default branch or a release.",
            "Scheitert nach 365 Tagen ohne Commit im Hauptzweig und ohne Release.",
        ],
    },
    Rule {
        key: "scorecard",
        group: Group::Practices,
        weight: 15,
        title: ["OpenSSF Scorecard", "OpenSSF Scorecard"],
        fails_when: [
            "Never fails. 7.0 and up passes; a lower result earns its share of the weight.",
            "Scheitert nie. Ab 7,0 bestanden; ein niedrigeres Ergebnis bringt seinen Anteil am Gewicht.",
        ],
    },
    Rule {
        key: "package_name",
        group: Group::SupplyChain,
        weight: 10,
        title: ["Package name", "Paketname"],
        fails_when: [
            "Serious when the name is one or two letters from a popular package of another owner.",
            "Schwerwiegend, wenn der Name nur ein oder zwei Buchstaben von einem bekannten fremden Paket abweicht.",
        ],
    },
    Rule {
        key: "advisories",
        group: Group::SupplyChain,
        weight: 15,
        title: ["Security advisories", "Sicherheitsmeldungen"],
        fails_when: [
            "Serious when the package or a resolved dependency has a critical advisory.",
            "Schwerwiegend, wenn das Paket oder eine aufgelöste Abhängigkeit eine kritische Meldung hat.",
        ],
    },
    Rule {
        key: "hidden_instructions",
        group: Group::ToolSafety,
        weight: 15,
        title: ["Hidden instructions", "Versteckte Anweisungen"],
        fails_when: [
            "Serious when text is aimed at the model, hides in invisible characters, or points a tool at secrets.",
            "Schwerwiegend, wenn Text auf das Modell zielt, sich in unsichtbaren Zeichen versteckt oder auf Geheimnisse weist.",
        ],
    },
    Rule {
        key: "destructive_tools",
        group: Group::ToolSafety,
        weight: 5,
        title: ["Destructive tools", "Zerstörende Werkzeuge"],
        fails_when: [
            "Fails when a tool named with delete, drop or exec lacks destructiveHint.",
            "Scheitert, wenn einem Werkzeug mit delete, drop oder exec im Namen der destructiveHint fehlt.",
        ],
    },
    Rule {
        key: "handshake",
        group: Group::Endpoint,
        weight: 5,
        title: ["Handshake", "Handshake"],
        fails_when: [
            "Fails when the endpoint does not answer as an MCP server. Plain HTTP is serious.",
            "Scheitert, wenn der Endpunkt nicht als MCP-Server antwortet. Unverschlüsseltes HTTP ist schwerwiegend.",
        ],
    },
];

impl CheckId {
    /// All of them, in the order of a report.
    pub const ALL: [Self; 11] = [
        Self::SourceRepository,
        Self::PackageRepository,
        Self::Provenance,
        Self::License,
        Self::Maintenance,
        Self::Scorecard,
        Self::PackageName,
        Self::Advisories,
        Self::HiddenInstructions,
        Self::DestructiveTools,
        Self::Handshake,
    ];

    fn rule(self) -> &'static Rule {
        &RULES[self as usize]
    }

    pub(crate) fn from_key(key: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|check| check.key() == key)
    }

    /// Its id in JSON.
    pub fn key(self) -> &'static str {
        self.rule().key
    }

    /// Its heading.
    pub fn group(self) -> Group {
        self.rule().group
    }

    /// Its share of the 100 points.
    pub fn weight(self) -> u32 {
        self.rule().weight
    }

    /// Its name for people.
    pub fn title(self, language: Language) -> &'static str {
        self.rule().title[language as usize]
    }

    /// When it fails.
    pub fn description(self, language: Language) -> &'static str {
        self.rule().fails_when[language as usize]
    }

    /// Whether an outage of this check could be hiding a serious finding.
    pub(crate) fn fails_seriously(self) -> bool {
        matches!(
            self,
            Self::PackageName | Self::Advisories | Self::HiddenInstructions
        )
    }
}

impl Group {
    /// All of them, in the order of a report.
    pub const ALL: [Self; 5] = [
        Self::Origin,
        Self::Practices,
        Self::SupplyChain,
        Self::ToolSafety,
        Self::Endpoint,
    ];

    /// Its name for people.
    pub fn title(self, language: Language) -> &'static str {
        match self {
            Self::Origin => language.pick("Origin", "Herkunft"),
            Self::Practices => language.pick("Practices", "Arbeitsweise"),
            Self::SupplyChain => language.pick("Supply chain", "Lieferkette"),
            Self::ToolSafety => language.pick("Tool safety", "Werkzeugsicherheit"),
            Self::Endpoint => language.pick("Endpoint", "Endpunkt"),
        }
    }
}

/// One of the four things that Verified needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum ConditionId {
    Score,
    NoSeriousFinding,
    EnoughChecked,
    PublicSource,
}

impl ConditionId {
    /// All four.
    pub const ALL: [Self; 4] = [
        Self::Score,
        Self::NoSeriousFinding,
        Self::EnoughChecked,
        Self::PublicSource,
    ];

    /// What it demands.
    pub fn title(self, language: Language) -> String {
        match self {
            Self::Score => language.pick(
                format!("A score of {SCORE_NEEDED} or more"),
                format!("Wertung {SCORE_NEEDED} oder mehr"),
            ),
            Self::NoSeriousFinding => language
                .pick("No serious finding", "Kein schwerwiegender Befund")
                .to_owned(),
            Self::EnoughChecked => language.pick(
                format!("At least {CHECKED_NEEDED} points checked"),
                format!("Mindestens {CHECKED_NEEDED} Punkte geprüft"),
            ),
            Self::PublicSource => language
                .pick(
                    "A public source repository",
                    "Öffentliches Quell-Repository",
                )
                .to_owned(),
        }
    }
}

/// The seconds within which a whole check ends.
pub const CHECK_SECONDS: u64 = 30;
/// The megabytes of an archive that are downloaded.
pub const ARCHIVE_MEGABYTES: u64 = 64;
/// The megabytes that it may unpack to.
pub const UNPACKED_MEGABYTES: u64 = 256;
/// The files that it may hold.
pub const ARCHIVE_FILES: u64 = 50_000;
/// The megabytes of an endpoint's replies that are read.
pub const ENDPOINT_MEGABYTES: usize = 8;
/// The pages of an endpoint's list that are followed.
pub const LIST_PAGES: usize = 1000;
/// The entries of such a list that are read.
pub const LIST_ENTRIES: usize = 10_000;

/// The limits above, in words.
pub fn limits(language: Language) -> [String; 3] {
    [
        language.pick(format!("A check ends within {CHECK_SECONDS} seconds."), format!("Eine Prüfung endet binnen {CHECK_SECONDS} Sekunden.")),
        language.pick(
            format!("An archive may have {ARCHIVE_MEGABYTES} MB, and unpack to {UNPACKED_MEGABYTES} MB in {ARCHIVE_FILES} files."),
            format!("Ein Archiv darf {ARCHIVE_MEGABYTES} MB groß sein, entpackt {UNPACKED_MEGABYTES} MB in {ARCHIVE_FILES} Dateien."),
        ),
        language.pick(
            format!("An endpoint may send {ENDPOINT_MEGABYTES} MB, in lists of up to {LIST_ENTRIES} entries on {LIST_PAGES} pages."),
            format!("Ein Endpunkt darf {ENDPOINT_MEGABYTES} MB senden, in Listen mit bis zu {LIST_ENTRIES} Einträgen auf {LIST_PAGES} Seiten."),
        ),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_lines_up_with_the_ids_and_weighs_100() {
        for check in CheckId::ALL {
            assert_eq!(serde_json::to_value(check).unwrap(), check.key());
        }
        assert_eq!(CheckId::ALL.map(CheckId::weight).iter().sum::<u32>(), 100);
    }
}
