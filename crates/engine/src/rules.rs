//! The rule set as data: the checks, their weights and the conditions. The method page is drawn
//! from here.

use jiff::SignedDuration;
use serde::{Deserialize, Serialize};

use strum::{EnumString, IntoStaticStr, VariantArray};

use crate::message::Wording;
use crate::{Language, say};

/// The least score for Verified.
pub const SCORE_NEEDED: u32 = 80;
/// The least weight that must have been checked.
pub const CHECKED_NEEDED: u32 = 60;
/// A repository with no commit and no release for longer than this is not maintained.
pub const MAINTAINED_WITHIN: SignedDuration = SignedDuration::from_hours(365 * 24);

/// A release is fresh for this long. Most hijacked ones are found within it.
pub const FRESH_FOR: SignedDuration = SignedDuration::from_hours(48);
/// From this age on a release is seasoned, and needs no comparison with an earlier one.
pub const SEASONED_AFTER: SignedDuration = SignedDuration::from_hours(30 * 24);
/// A new dependency under this age makes a release risky, if it runs code at install.
pub const YOUNG_DEPENDENCY: SignedDuration = SignedDuration::from_hours(7 * 24);

/// One of the eleven checks.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    EnumString,
    IntoStaticStr,
    VariantArray,
)]
#[strum(serialize_all = "snake_case")]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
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

/// A check as data. Each stands in its check's file.
pub(crate) struct Rule {
    pub(crate) group: Group,
    pub(crate) weight: u32,
    pub(crate) title: Wording,
    pub(crate) fails_when: Wording,
    /// Whether the check counts as a serious failure while its source is down.
    pub(crate) outage_hides_serious: bool,
    /// Among equally short ways to Verified, the one of lesser efforts is suggested.
    pub(crate) effort_to_mend: u8,
}

impl CheckId {
    /// All of them, in the order of a report.
    pub const ALL: [Self; 11] = *Self::VARIANTS.as_array().expect("eleven checks");

    pub(crate) fn rule(self) -> &'static Rule {
        crate::checks::rule(self)
    }

    /// Its id in JSON.
    pub fn key(self) -> &'static str {
        self.into()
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
        self.rule().title.get(language)
    }

    /// When it fails.
    pub fn description(self, language: Language) -> &'static str {
        self.rule().fails_when.get(language)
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
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub enum ConditionId {
    Score,
    NoSeriousFinding,
    EnoughChecked,
    PublicSource,
}

impl ConditionId {
    /// What is the case when it does not hold, so that a mark beside it cannot be misread.
    pub fn shortfall(self, language: Language) -> String {
        match self {
            Self::Score => language.pick(
                format!("The score is below {SCORE_NEEDED}"),
                format!("Die Wertung liegt unter {SCORE_NEEDED}"),
            ),
            Self::NoSeriousFinding => language
                .pick(
                    "There is a serious finding",
                    "Es gibt einen schwerwiegenden Befund",
                )
                .to_owned(),
            Self::EnoughChecked => language.pick(
                format!("Fewer than {CHECKED_NEEDED} points could be checked"),
                format!("Weniger als {CHECKED_NEEDED} Punkte waren prüfbar"),
            ),
            Self::PublicSource => language
                .pick(
                    "No public source repository was found",
                    "Kein öffentliches Quell-Repository gefunden",
                )
                .to_owned(),
        }
    }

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
/// The most memory that reading one server's code may take.
pub const READER_MEGABYTES: u64 = 512;
/// How many dependencies of a thin wrapper are searched for its tools.
pub const DELEGATES_READ: usize = 10;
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
        say::limit_of_time(CHECK_SECONDS),
        say::limit_of_archives(ARCHIVE_MEGABYTES, UNPACKED_MEGABYTES, ARCHIVE_FILES),
        say::limit_of_endpoints(ENDPOINT_MEGABYTES, LIST_ENTRIES, LIST_PAGES),
    ]
    .map(|limit| limit.text(language))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_keys_are_those_of_json_and_the_weights_add_up_to_100() {
        for check in CheckId::ALL {
            assert_eq!(serde_json::to_value(check).unwrap(), check.key());
        }
        assert_eq!(CheckId::ALL.map(CheckId::weight).iter().sum::<u32>(), 100);
    }
}
