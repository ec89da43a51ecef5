//! What someone about to install a server is told first: the outcome, what failed, advice, and the
//! cause.

use super::causes::{self, Reason};
use crate::facts::Outage;
use crate::report::{Outcome, Report, Status, Warning, WarningId};
use crate::rules::CheckId;
use crate::{Language, Message, say};

/// The first lines of every view of a report.
pub struct Headline {
    /// The outcome.
    pub outcome: Outcome,
    /// The outcome in a few words.
    pub title: &'static str,
    /// Which sources failed, what that leaves open, and how to try again.
    pub outage: Option<String>,
    /// One plain sentence on whether to install it.
    pub advice: String,
    /// What the outcome is due to, the weightiest first.
    pub causes: Vec<Reason>,
    /// The warnings that are not among the causes.
    pub warnings: Vec<Warning>,
    /// The first rule of the policy that it breaks.
    violation: Option<String>,
}

impl Headline {
    /// The headline of a report.
    pub fn of(report: &Report, language: Language) -> Self {
        let (title, advice) = answer(report, language);
        let (safeguards, warnings) = with_each_advice_once(&report.warnings)
            .partition(|warning| report.withheld_by.contains(&warning.id));
        Self {
            outcome: report.outcome,
            title,
            outage: outage(report, language),
            advice: advice.text(language),
            causes: causes::of(report, safeguards, language),
            warnings,
            violation: (report.policy_violations.first()).map(|it| it.message.text(language)),
        }
    }

    /// One sentence for a row of a table.
    pub fn main_finding(&self) -> &str {
        let cause = self.causes.first().map(|cause| cause.text.as_str());
        match self.outcome {
            Outcome::Serious => cause,
            _ if self.violation.is_some() => self.violation.as_deref(),
            Outcome::Weak => cause.or(self.outage.as_deref()),
            _ => self.outage.as_deref().or(cause),
        }
        .unwrap_or_default()
    }
}

/// One release can have several warnings that all end in the same advice.
fn with_each_advice_once(warnings: &[Warning]) -> impl Iterator<Item = Warning> {
    warnings.iter().enumerate().map(|(index, warning)| {
        let mut later = warnings[index + 1..].iter();
        let is_repeated =
            later.any(|other| other.id == warning.id && other.advice == warning.advice);
        Warning {
            advice: warning.advice.clone().filter(|_| !is_repeated),
            ..warning.clone()
        }
    })
}

fn outage(report: &Report, language: Language) -> Option<String> {
    if report.is_offline() {
        return Some(say::no_connection().text(language));
    }
    let is_open = |id: &CheckId| report.status(*id) == Some(Status::Unavailable);
    let checks = CheckId::ALL.into_iter().filter(is_open);
    let safeguards = report.unavailable_safeguards.iter();
    let open: Vec<_> = checks
        .map(|id| id.title(language))
        .chain(safeguards.map(|id| id.title(language)))
        .collect();
    let messages = (report.outages.iter().map(Outage::reason))
        .chain((!open.is_empty()).then(|| say::left_open(open.join(", "))))
        .chain(report.outages.iter().map(Outage::remedy));
    let mut sentences = Vec::new();
    for sentence in messages.map(|message| message.text(language)) {
        if !sentences.contains(&sentence) {
            sentences.push(sentence);
        }
    }
    (!sentences.is_empty()).then(|| sentences.join(" "))
}

/// The title and the advice.
fn answer(report: &Report, language: Language) -> (&'static str, Message) {
    let title = report.outcome.title(language);
    match report.outcome {
        Outcome::Serious if report.known_malware => (
            language.pick("Known malware", "Bekannte Schadsoftware"),
            say::advice_malware(),
        ),
        Outcome::Serious if report.withheld_by.contains(&WarningId::MaliciousCode) => (
            WarningId::MaliciousCode.title(language),
            say::advice_malware(),
        ),
        Outcome::Serious => (title, serious_advice(report)),
        _ if report.is_offline() => (
            language.pick("No connection", "Keine Verbindung"),
            say::advice_offline(),
        ),
        _ if !report.subject.is_checkable() && report.withheld_by.is_empty() => {
            answer_for_file(report, language)
        }
        Outcome::Weak | Outcome::TooLittleData => (title, shortfall_advice(report)),
        Outcome::Incomplete => (title, say::advice_incomplete()),
        Outcome::Verified if report.breaks_policy() => (title, say::advice_against_policy()),
        Outcome::Verified if report.has_strict_warning() => {
            (title, say::advice_verified_with_warnings())
        }
        Outcome::Verified => (title, say::advice_verified()),
    }
}

fn answer_for_file(report: &Report, language: Language) -> (&'static str, Message) {
    match report.status(CheckId::HiddenInstructions) {
        Some(Status::Unavailable) => (
            language.pick("File not read", "Datei nicht gelesen"),
            say::advice_file_unread(),
        ),
        Some(Status::Skipped) if !report.code_read => (
            language.pick("No server in this file", "Kein Server in dieser Datei"),
            say::advice_file_without_server(),
        ),
        _ => (
            language.pick(
                "Nothing serious in this file",
                "Nichts Schweres in dieser Datei",
            ),
            say::advice_file(),
        ),
    }
}

fn shortfall_advice(report: &Report) -> Message {
    let subject = &report.subject;
    let is_only_a_repository = subject.packages.is_empty() && subject.endpoints.is_empty();
    let is_only_hosted = subject.repository.is_none() && subject.packages.is_empty();
    if report.has_warning(WarningId::PackageNotFound) {
        let mut packages = subject.packages.iter();
        match packages.any(|package| package.version().is_some()) {
            true => say::advice_no_version(),
            false => say::advice_no_package(),
        }
    } else if let Some(advice) = safeguard_advice(report) {
        advice
    } else if is_only_a_repository && report.status(CheckId::SourceRepository) == Some(Status::Fail)
    {
        say::advice_no_repository()
    } else if is_only_hosted && report.has_warning(WarningId::EndpointNotRead) {
        say::advice_endpoint_unread()
    } else if report.outcome == Outcome::TooLittleData {
        say::advice_too_little()
    } else if report.outages.is_empty() {
        say::advice_weak()
    } else {
        say::advice_weak_and_open()
    }
}

/// That of the weightiest safeguard, if one decides the outcome. None of them accuses anybody.
fn safeguard_advice(report: &Report) -> Option<Message> {
    let advice = [
        (
            WarningId::InstructionsInPackage,
            say::advice_instructions as fn() -> Message,
        ),
        (WarningId::UnconfirmedRepository, say::advice_unconfirmed),
        (WarningId::BadProvenance, say::advice_bad_provenance),
        (WarningId::RiskyRelease, say::advice_wait),
        (WarningId::OtherRegistry, say::advice_unchecked),
        (WarningId::UncheckedCode, say::advice_unchecked),
    ];
    let decides =
        |id: &WarningId| report.withheld_by.contains(id) && id.withholds() == Some(report.outcome);
    let (_, advice) = advice.into_iter().find(|(id, _)| decides(id))?;
    Some(advice())
}

fn serious_advice(report: &Report) -> Message {
    let is_serious = |id| report.check(id).is_some_and(|check| check.serious);
    if is_serious(CheckId::HiddenInstructions) {
        say::advice_poisoned()
    } else if is_serious(CheckId::PackageName) {
        say::advice_look_alike()
    } else if is_serious(CheckId::Advisories) {
        say::advice_critical()
    } else {
        say::advice_plain_http()
    }
}
