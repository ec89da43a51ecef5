//! The result of a check. Every output is a view of a [`Report`].

mod check;
mod file;
mod outcome;
#[cfg(test)]
mod schema;
mod violation;
mod warning;

pub use check::{CheckResult, Evidence, Points, Quote, Status};
pub use file::{ReportFile, SavedFile, SavedReport};
use jiff::Timestamp;
pub use outcome::Outcome;
use serde::{Deserialize, Serialize};
pub use violation::{PolicyRule, Violation};
pub use warning::{CheckOrWarning, Warning, WarningId};

use crate::Subject;
use crate::facts::{Capability, Cause, Location, Outage};
use crate::rules::{CheckId, ConditionId};
use crate::snapshot::{Text, ToolsSeen};
use crate::{Language, Message, PackageRef, ServerId, say};

/// The judgement of one server.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(remote = "Self")]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Report"))]
pub struct Report {
    /// A target that checks the same thing again.
    #[cfg_attr(test, schemars(with = "String"))]
    pub target: ServerId,
    /// The server, with all the parts that were found.
    pub subject: Subject,
    /// Whether it has the mark.
    pub verdict: Verdict,
    /// What that means for someone about to install it.
    #[serde(default = "crate::stored::outcome_to_derive")]
    pub outcome: Outcome,
    /// Whether the four conditions hold whatever the failed sources would have said. Safeguards and
    /// strict mode do not count here.
    #[serde(default)]
    pub meets_rule_set: bool,
    /// The safeguards that withhold the mark.
    #[serde(default)]
    pub withheld_by: Vec<WarningId>,
    /// The safeguards whose data a source failed to give.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unavailable_safeguards: Vec<WarningId>,
    /// Whether an advisory calls it, or something that it installs, malware.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub known_malware: bool,
    /// 100 × earned / checked, rounded down. None if nothing was checked.
    #[cfg_attr(test, schemars(range(max = 100)))]
    pub score: Option<u32>,
    /// The weight that the checks earned.
    pub earned: Points,
    /// The weight of the checks that gave an answer.
    pub checked: u32,
    /// When the facts were collected.
    #[cfg_attr(test, schemars(with = "String", extend("format" = "date-time")))]
    #[serde(deserialize_with = "crate::timestamp::required")]
    pub checked_at: Timestamp,
    /// In the page's history: when a check first found the same.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, schemars(with = "Option<String>", extend("format" = "date-time")))]
    #[serde(deserialize_with = "crate::timestamp::optional")]
    pub unchanged_since: Option<Timestamp>,
    /// Whether strict mode was on.
    pub strict: bool,
    /// Whether the server is invented.
    pub demo: bool,
    /// Whether the facts came from a file.
    pub replayed: bool,
    /// The four conditions.
    pub conditions: Vec<Condition>,
    /// What a user should know whatever the verdict.
    pub warnings: Vec<Warning>,
    /// A digest of the policy that it was held against, if there was one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub policy: Option<String>,
    /// The rules of that policy which it breaks.
    #[serde(default)]
    pub policy_violations: Vec<Violation>,
    /// The rules that a failed source left open.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub policy_open: Vec<PolicyRule>,
    /// All eleven checks.
    #[cfg_attr(test, schemars(length(equal = CheckId::ALL.len())))]
    pub checks: Vec<CheckResult>,
    /// The sources that failed.
    pub outages: Vec<Outage>,
    /// What would reach Verified.
    pub next_steps: NextSteps,
    /// The tools that were seen, each name once.
    pub tools: Vec<ListedTool>,
    /// What the server's own code was seen to do. Its dependencies are not read.
    #[serde(default)]
    pub capabilities: Vec<Capability>,
    /// The variables that hold credentials, and that its code reads or its listing declares.
    #[serde(default)]
    pub needs_secrets: Vec<String>,
    /// Whether any code was read. If not, nothing is known of its capabilities.
    #[serde(default)]
    pub code_read: bool,
    /// The release of each package and companion.
    #[serde(default)]
    pub releases: Vec<ReleaseNote>,
    /// The package at the checked version, as the launch line would name it, if that pins none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pinned_line: Option<String>,
    /// What later results are compared by.
    pub observed: Observed,
}

impl Report {
    /// The result of one check.
    pub fn check(&self, id: CheckId) -> Option<&CheckResult> {
        self.checks.iter().find(|check| check.id == id)
    }

    /// How one check went.
    pub fn status(&self, id: CheckId) -> Option<Status> {
        self.check(id).map(|check| check.status)
    }

    /// Every definition of a tool that was seen.
    pub(crate) fn definitions(&self) -> impl Iterator<Item = &ListedTool> {
        self.tools.iter().chain(&self.observed.namesakes)
    }

    /// The day of the check, as `YYYY-MM-DD`.
    pub fn date(&self) -> String {
        day(self.checked_at)
    }

    /// The score, where it says anything. See [`Outcome::has_score`].
    pub fn shown_score(&self) -> Option<u32> {
        self.score.filter(|_| self.outcome.has_score())
    }

    /// The score, how much was checked, when, and in which mode, as a sentence.
    pub fn tally(&self, date: &str) -> Message {
        match (self.shown_score(), self.strict) {
            (Some(score), false) => say::tally(score, self.checked, date),
            (Some(score), true) => say::tally_strict(score, self.checked, date),
            (None, false) => say::tally_unscored(self.checked, date),
            (None, true) => say::tally_unscored_strict(self.checked, date),
        }
    }

    /// Whether it was made without a connection, so that it is no result to keep.
    pub fn is_offline(&self) -> bool {
        self.outages.iter().any(|it| it.cause == Cause::Offline)
    }

    /// Whether it has a warning that strict mode rejects.
    pub fn has_strict_warning(&self) -> bool {
        self.warnings.iter().any(|warning| warning.id.rejects(true))
    }

    /// Whether it has a warning of this kind.
    pub fn has_warning(&self, id: WarningId) -> bool {
        self.warnings.iter().any(|warning| warning.id == id)
    }

    /// Whether a source's failure left a check or a safeguard open.
    pub fn met_outage(&self) -> bool {
        let is_open = |check: &CheckResult| check.status == Status::Unavailable;
        self.checks.iter().any(is_open) || !self.unavailable_safeguards.is_empty()
    }

    /// Sorts the worst first: by outcome, then by policy and warnings, then by score.
    pub fn rank(&self) -> impl Ord + use<> {
        let is_unremarkable = (!self.breaks_policy(), !self.has_strict_warning());
        (self.outcome, is_unremarkable, self.score)
    }
}

/// The day of a time, as `YYYY-MM-DD`.
pub fn day(time: Timestamp) -> String {
    time.to_string()
        .split('T')
        .next()
        .unwrap_or_default()
        .to_owned()
}

/// The verdict of a check, from worst to best.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::IntoStaticStr,
)]
#[strum(serialize_all = "snake_case")]
#[serde(rename_all = "snake_case")]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub enum Verdict {
    /// The conditions would not hold even if every unavailable check passed, or a safeguard
    /// withholds the mark.
    NotVerified,
    /// A source failed, and it matters.
    Incomplete,
    /// The conditions hold, and would even if every unavailable check failed.
    Verified,
}

impl Verdict {
    /// Its name in JSON.
    pub fn key(self) -> &'static str {
        self.into()
    }

    /// Its name for people.
    pub fn title(self, language: Language) -> &'static str {
        match self {
            Self::NotVerified => language.pick("Not verified", "Nicht verifiziert"),
            Self::Incomplete => language.pick("Incomplete", "Unvollständig"),
            Self::Verified => language.pick("Verified", "Verifiziert"),
        }
    }
}

/// One of the four conditions, judged on the checks that gave an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Condition {
    pub id: ConditionId,
    pub holds: bool,
}

/// The fewest changes that would reach Verified, or why none can.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct NextSteps {
    pub message: Message,
    pub steps: Vec<Step>,
}

/// One thing to do, or one obstacle.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Step {
    pub check: CheckOrWarning,
    pub messages: Vec<Message>,
}

/// How old a release is, who published it, and what is new in it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct ReleaseNote {
    /// The package at its exact version.
    pub package: PackageRef,
    /// When it was published, where its registry says so.
    #[cfg_attr(test, schemars(with = "Option<String>", extend("format" = "date-time")))]
    #[serde(default, deserialize_with = "crate::timestamp::optional")]
    pub published_at: Option<Timestamp>,
    /// The account that uploaded it, where its registry says so.
    pub publisher: Option<String>,
    /// For a release under 30 days old: the highest lower version that is not.
    pub baseline: Option<PackageRef>,
    /// Its age and its publisher, in words.
    pub about: Vec<Message>,
    /// What is new since the baseline.
    pub news: Vec<Message>,
}

impl ReleaseNote {
    /// Its age and its publisher, as one line.
    pub fn describe(&self, language: Language) -> String {
        Vec::from_iter(self.about.iter().map(|part| part.text(language))).join(" ")
    }
}

/// A tool that was seen.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct ListedTool {
    /// Its name, with invisible characters shown.
    pub name: String,
    /// Its description in pieces, with invisible characters shown.
    pub description: Vec<Piece>,
    /// The rest of its definition, a line a value, so that a changed parameter shows in a diff.
    pub details: String,
    /// A digest of the whole definition.
    pub digest: String,
    /// Whether any of its text has a serious finding.
    pub flagged: bool,
    /// Where an archive defines it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
}

/// A stretch of a description.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Piece {
    /// The text.
    pub text: String,
    /// Whether it is a finding.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub marked: bool,
}

/// What later results are compared by. A value that an outage hid is none.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Observed {
    /// A digest of the READMEs and the packages' versions.
    pub fingerprint: Option<String>,
    /// A digest of the repository's READMEs.
    pub readme: Option<String>,
    /// The repository's owner and the packages' maintainers.
    pub owners: Option<Vec<String>>,
    /// The ids of all advisories in force.
    pub advisories: Option<Vec<String>>,
    /// A digest of all tools, also of those past the limit of the list.
    pub tools: Option<String>,
    /// How many of the tools could be seen.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tools_seen: Option<ToolsSeen>,
    /// Further definitions of the listed tools, as from another build or an endpoint.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub namesakes: Vec<ListedTool>,
    /// The endpoints whose tools could not be seen.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub closed_endpoints: Vec<String>,
    /// With a serious finding in its text: the endpoints that have one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub poisoned_endpoints: Option<Vec<String>>,
    /// The other texts for the model: instructions, prompts, resources, and companions' tools.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub texts: Option<Vec<Text>>,
    /// The digests of the files that get installed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub digests: Option<Vec<String>>,
}

impl Observed {
    /// Whether no outage hid which packages it has, or their versions.
    pub fn knows_versions(&self) -> bool {
        self.fingerprint.is_some()
    }
}
