//! Warnings as data: each one's id, its name, and whether strict mode rejects it.

use serde::{Deserialize, Serialize};
use strum::{EnumString, IntoStaticStr, VariantArray};

use crate::message::Wording;
use crate::rules::CheckId;
use crate::{Language, Message};

/// Something that changes neither score nor verdict, outside strict mode.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Warning {
    pub id: WarningId,
    pub message: Message,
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
#[non_exhaustive]
pub enum WarningId {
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
}

struct Rule {
    title: Wording,
    /// If strict mode rejects it: the check whose mending removes it.
    strict_check: Option<CheckId>,
}

fn notice(english: &'static str, german: &'static str) -> Rule {
    Rule {
        title: Wording { english, german },
        strict_check: None,
    }
}

fn strict(mended_by: CheckId, english: &'static str, german: &'static str) -> Rule {
    Rule {
        strict_check: Some(mended_by),
        ..notice(english, german)
    }
}

impl WarningId {
    fn rule(self) -> Rule {
        match self {
            Self::UnconfirmedRepository => strict(
                CheckId::PackageRepository,
                "Unconfirmed repository",
                "Unbestätigtes Repository",
            ),
            Self::BadProvenance => strict(
                CheckId::Provenance,
                "Bad provenance",
                "Ungültiger Herkunftsnachweis",
            ),
            Self::ToolsNotSeen => strict(
                CheckId::DestructiveTools,
                "Tools not seen",
                "Werkzeuge nicht einsehbar",
            ),
            Self::OtherRegistry => strict(
                CheckId::PackageRepository,
                "Another registry",
                "Andere Registry",
            ),
            Self::ToolsPartlySeen => strict(
                CheckId::HiddenInstructions,
                "Tools partly seen",
                "Werkzeuge nur teilweise einsehbar",
            ),
            Self::InstructionsInPackage => strict(
                CheckId::HiddenInstructions,
                "Instructions in the package",
                "Anweisungen im Paket",
            ),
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
            Self::UncheckedPart => notice("Unchecked part", "Ungeprüfter Teil"),
            Self::ChangedTools => notice("Changed tools", "Geänderte Werkzeuge"),
        }
    }

    /// Its id in JSON.
    pub fn key(self) -> String {
        <&str>::from(self).to_owned()
    }

    /// Its name for people.
    pub fn title(self, language: Language) -> &'static str {
        self.rule().title.get(language)
    }

    /// Whether strict mode rejects it.
    pub fn is_strict(self) -> bool {
        self.strict_check().is_some()
    }

    /// Every warning.
    pub const ALL: &[Self] = Self::VARIANTS;

    /// If strict mode rejects it: the check whose mending removes it.
    pub(crate) fn strict_check(self) -> Option<CheckId> {
        self.rule().strict_check
    }
}
