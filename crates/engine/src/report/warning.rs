//! Warnings as data: each one's id, its name, and what it does to the verdict.

use serde::{Deserialize, Serialize};
use strum::{EnumString, IntoStaticStr, VariantArray};

use super::{Evidence, Outcome};
use crate::message::Wording;
use crate::rules::CheckId;
use crate::{Language, Message};

/// Something that earns and costs no points. One that is a safeguard withholds the mark.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Warning {
    /// Its kind.
    pub id: WarningId,
    /// What was found.
    pub message: Message,
    /// What that rests on, such as each step of a flow.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub evidence: Vec<Evidence>,
    /// What the person installing can do about it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub advice: Option<Message>,
}

impl Warning {
    /// One without evidence or advice.
    pub fn new(id: WarningId, message: Message) -> Self {
        Self {
            id,
            message,
            evidence: Vec::new(),
            advice: None,
        }
    }
}

/// The kind of a warning. Later releases may add more.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    EnumString,
    IntoStaticStr,
    VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[allow(missing_docs)]
pub enum WarningId {
    MaliciousCode,
    RiskyRelease,
    UncheckedCode,
    FreshRelease,
    EndpointNotRead,
    UnconfirmedRepository,
    BadProvenance,
    ToolsNotSeen,
    PackageNotFound,
    SuspiciousText,
    SimilarName,
    LostProvenance,
    ArchivedRepository,
    SubfolderNotFound,
    DeprecatedVersion,
    YankedVersion,
    InstallScripts,
    ListingNotFound,
    RetiredListing,
    UncheckedPart,
    ChangedTools,
    OtherRegistry,
    ToolsFromSource,
    ToolsPartlySeen,
    InstructionsInPackage,
    UnpinnedVersion,
    SecretInConfig,
    BroadAccess,
    AutoApprove,
    ToolNameClash,
    SwitchedOff,
    PluginHook,
    FindingSetAside,
}

/// What a warning does to the verdict.
#[derive(Clone, Copy, PartialEq)]
enum Effect {
    None,
    RejectedInStrictMode,
    /// It is a safeguard, and the outcome is this one at best.
    Withholds(Outcome),
}

struct Rule {
    title: Wording,
    effect: Effect,
    /// The check whose mending removes it.
    mended_by: Option<CheckId>,
}

fn notice(english: &'static str, german: &'static str) -> Rule {
    Rule {
        title: Wording { english, german },
        effect: Effect::None,
        mended_by: None,
    }
}

fn strict(english: &'static str, german: &'static str) -> Rule {
    Rule {
        effect: Effect::RejectedInStrictMode,
        ..notice(english, german)
    }
}

fn safeguard(outcome: Outcome, english: &'static str, german: &'static str) -> Rule {
    Rule {
        effect: Effect::Withholds(outcome),
        ..notice(english, german)
    }
}

impl Rule {
    fn mended_by(self, check: CheckId) -> Self {
        Self {
            mended_by: Some(check),
            ..self
        }
    }
}

impl WarningId {
    fn rule(self) -> Rule {
        use Outcome::{Serious, TooLittleData, Weak};
        match self {
            Self::MaliciousCode => safeguard(Serious, "Malicious code", "Schadcode"),
            Self::RiskyRelease => safeguard(Weak, "Risky release", "Riskante Version"),
            Self::UnconfirmedRepository => {
                safeguard(Weak, "Unconfirmed repository", "Unbestätigtes Repository")
                    .mended_by(CheckId::PackageRepository)
            }
            Self::BadProvenance => {
                safeguard(Weak, "Bad provenance", "Ungültiger Herkunftsnachweis")
                    .mended_by(CheckId::Provenance)
            }
            Self::InstructionsInPackage => {
                safeguard(Weak, "Instructions in the package", "Anweisungen im Paket")
            }
            Self::OtherRegistry => safeguard(TooLittleData, "Another registry", "Andere Registry"),
            Self::UncheckedCode => safeguard(TooLittleData, "Unchecked code", "Ungeprüfter Code"),
            Self::FreshRelease => strict("Fresh release", "Frische Version"),
            Self::ToolsNotSeen => strict("Tools not seen", "Werkzeuge nicht einsehbar")
                .mended_by(CheckId::DestructiveTools),
            Self::ToolsPartlySeen => {
                strict("Tools partly seen", "Werkzeuge nur teilweise einsehbar")
            }
            Self::UncheckedPart => strict("Unchecked part", "Ungeprüfter Teil"),
            Self::EndpointNotRead => strict("Endpoint not read", "Endpunkt nicht gelesen"),
            Self::ToolsFromSource => {
                notice("Tools read from source", "Werkzeuge aus dem Quellcode")
            }
            Self::UnpinnedVersion => notice("Unpinned version", "Version nicht festgelegt"),
            Self::SecretInConfig => notice(
                "Secret in the configuration",
                "Geheimnis in der Konfiguration",
            ),
            Self::BroadAccess => notice("Broad access", "Weitreichender Zugriff"),
            Self::AutoApprove => notice(
                "Tools run without asking",
                "Werkzeuge laufen ohne Nachfrage",
            ),
            Self::ToolNameClash => notice("Tool names clash", "Gleichnamige Werkzeuge"),
            Self::SwitchedOff => notice("Switched off", "Ausgeschaltet"),
            Self::FindingSetAside => notice("Finding set aside", "Verworfener Befund"),
            Self::PluginHook => notice("Hook of a plugin", "Hook eines Plugins"),
            Self::PackageNotFound => notice("No such package", "Paket nicht gefunden"),
            Self::SuspiciousText => notice("Suspicious text", "Verdächtiger Text"),
            Self::SimilarName => notice("Similar name", "Ähnlicher Name"),
            Self::LostProvenance => notice("Provenance was dropped", "Herkunftsnachweis entfallen"),
            Self::ArchivedRepository => notice("Archived repository", "Archiviertes Repository"),
            Self::SubfolderNotFound => notice("No such folder", "Ordner nicht gefunden"),
            Self::DeprecatedVersion => notice("Deprecated version", "Veraltete Version"),
            Self::YankedVersion => notice("Yanked version", "Zurückgezogene Version"),
            Self::InstallScripts => notice("Install scripts", "Installationsskripte"),
            Self::ListingNotFound => notice("Not in the MCP Registry", "Nicht in der MCP Registry"),
            Self::RetiredListing => notice("Retired listing", "Zurückgezogener Eintrag"),
            Self::ChangedTools => notice("Changed tools", "Geänderte Werkzeuge"),
        }
    }

    /// Its id in JSON.
    pub fn key(self) -> &'static str {
        self.into()
    }

    /// Its name for people.
    pub fn title(self, language: Language) -> &'static str {
        self.rule().title.get(language)
    }

    /// Whether it is one that only strict mode rejects.
    pub fn is_strict(self) -> bool {
        self.rule().effect == Effect::RejectedInStrictMode
    }

    /// For a safeguard: the best outcome that it leaves.
    pub fn withholds(self) -> Option<Outcome> {
        match self.rule().effect {
            Effect::Withholds(outcome) => Some(outcome),
            Effect::None | Effect::RejectedInStrictMode => None,
        }
    }

    /// Whether it withholds the mark in either mode.
    pub fn is_safeguard(self) -> bool {
        self.withholds().is_some()
    }

    /// Whether it keeps a server from Verified in this mode.
    pub fn rejects(self, strict: bool) -> bool {
        self.is_safeguard() || (strict && self.is_strict())
    }

    /// Every warning.
    pub const ALL: &[Self] = Self::VARIANTS;

    pub(crate) fn mended_by(self) -> Option<CheckId> {
        self.rule().mended_by
    }
}

/// What a step to Verified or a waiver is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
#[allow(missing_docs)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub enum CheckOrWarning {
    Check(CheckId),
    Warning(WarningId),
}

impl CheckOrWarning {
    /// The one with this id.
    pub fn from_key(key: &str) -> Option<Self> {
        let check = key.parse().map(Self::Check);
        check.or_else(|_| key.parse().map(Self::Warning)).ok()
    }

    /// Its id in JSON.
    pub fn key(self) -> &'static str {
        match self {
            Self::Check(id) => id.key(),
            Self::Warning(id) => id.key(),
        }
    }

    /// Its name for people.
    pub fn title(self, language: Language) -> &'static str {
        match self {
            Self::Check(id) => id.title(language),
            Self::Warning(id) => id.title(language),
        }
    }
}
