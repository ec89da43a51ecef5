//! A server as it is now, in the terms of an approval.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use mcp_vet_detect::{Severity, reveal};

use super::{Approval, values};
use crate::Subject;
use crate::checks::texts::Texts;
use crate::facts::{Facts, Private, Setup};
use crate::full_texts::{self, sha256};
use crate::report::{CheckOrWarning, CheckResult, Report, Status, Verdict, WarningId};
use crate::rules::CheckId;
use crate::setup_warnings::without_version;
use crate::snapshot::ToolsSeen;
use crate::{Message, PackageRef};

/// A failed check, or a safeguard that withholds the mark.
pub(super) struct Failure {
    pub(super) of: CheckOrWarning,
    pub(super) needs_waiver: bool,
    /// The reason in English.
    pub(super) summary: String,
    /// Names for what was found, which stay the same from day to day.
    pub(super) findings: Vec<String>,
}

/// What a check has found about one entry.
#[derive(Default)]
pub struct State {
    pub(super) now: Approval,
    /// The launch line as it would stand in an approval of any version.
    pub(super) launch_of_any_version: String,
    pub(super) package_word: Option<usize>,
    pub(super) private: Private,
    values: OnceLock<Option<String>>,
    pub(super) failures: Vec<Failure>,
    pub(super) knows_versions: bool,
    pub(super) tools_seen: ToolsSeen,
    /// Why something that matters is not known.
    pub(super) outages: Vec<Message>,
}

impl State {
    /// The entry's name, or else the server's.
    pub fn name(&self) -> &str {
        &self.now.name
    }

    /// The digest of its values, which is only worked out when it is needed.
    pub(super) fn values(&self) -> &Option<String> {
        let salt = format!("{} {}", self.now.server, self.launch_of_any_version);
        self.values
            .get_or_init(|| values::digest(&self.private.values, &salt))
    }

    /// For an entry that cannot be checked, such as a local program. Its launch line is all there is.
    pub fn unchecked(subject: &Subject) -> Self {
        let setup = subject.setup.clone().unwrap_or(Setup {
            launch: subject.parts(),
            ..Setup::default()
        });
        let mut any_version = setup.clone();
        let package_word = setup.package_word.or(subject
            .setup
            .is_none()
            .then_some(0)
            .filter(|_| subject.repository.is_none() && !subject.packages.is_empty()));
        if let Some(word) = package_word.and_then(|index| any_version.launch.get_mut(index)) {
            *word = without_version(word).to_owned();
        }
        let packages = subject
            .packages
            .iter()
            .map(|package| package.at(None))
            .collect();
        let parts = Subject {
            packages,
            ..subject.clone()
        }
        .parts();
        let name = Some(subject.title())
            .filter(|title| !title.is_empty())
            .unwrap_or_else(|| setup.line());
        let now = Approval {
            name: reveal(&name),
            server: if parts.is_empty() {
                "local".to_owned()
            } else {
                parts.join(" ")
            },
            launch: reveal(&setup.line()),
            variables: setup
                .variable_names
                .iter()
                .map(|variable| reveal(variable))
                .collect(),
            ..Approval::default()
        };
        let mut private = subject.private.clone();
        if subject.setup.is_none() {
            private.words = setup.launch;
            private
                .values
                .extend(private.addresses.iter().map(|(_, whole)| whole.clone()));
        }
        Self {
            now,
            launch_of_any_version: reveal(&any_version.line()),
            package_word,
            private,
            knows_versions: true,
            tools_seen: ToolsSeen::All,
            ..Self::default()
        }
    }

    /// For a server that was checked.
    pub fn of(facts: &Facts, report: &Report) -> Self {
        let texts = Texts::gather(facts);
        let beside = Texts::of_companions(facts);
        let bare = Self::unchecked(&facts.asked);
        let failed = || {
            report
                .checks
                .iter()
                .filter(|check| check.status == Status::Fail)
        };
        let strict = report
            .warnings
            .iter()
            .map(|warning| warning.id)
            .filter(|id| matches!(id, WarningId::ToolsNotSeen | WarningId::ToolsPartlySeen));
        let mut now = Approval {
            versions: versions(facts),
            digests: facts
                .all_packages()
                .filter_map(|package| package.digest.clone())
                .collect(),
            owners: report
                .observed
                .owners
                .iter()
                .flatten()
                .map(|owner| reveal(owner))
                .collect(),
            capabilities: report
                .capabilities
                .iter()
                .map(|capability| capability.id)
                .collect(),
            failed_checks: failed().map(|check| check.id).collect(),
            warnings: strict.collect(),
            tools: [&texts, &beside]
                .into_iter()
                .flat_map(|texts| [full_texts::of_tools(texts), full_texts::beside_tools(texts)])
                .flatten()
                .collect(),
            ..bare.now
        };
        now.warnings.dedup();
        now.tools.sort();
        now.tools.dedup();

        let observed = &report.observed;
        let is_whole = report.verdict != Verdict::Incomplete
            && observed.owners.is_some()
            && observed.advisories.is_some()
            && texts.outages().chain(beside.outages()).next().is_none();
        let outages = report
            .outages
            .iter()
            .filter(|_| !is_whole)
            .map(|outage| outage.reason());
        Self {
            now,
            launch_of_any_version: bare.launch_of_any_version,
            package_word: bare.package_word,
            private: bare.private,
            values: bare.values,
            failures: failed()
                .map(|check| Failure {
                    of: CheckOrWarning::Check(check.id),
                    needs_waiver: check.serious,
                    summary: check.summary.clone(),
                    findings: findings(check, facts, [&texts, &beside]),
                })
                .chain(report.withheld_by.iter().map(|id| withheld(*id, report)))
                .collect(),
            knows_versions: observed.knows_versions(),
            tools_seen: report.tools_seen(),
            outages: outages.collect(),
        }
    }
}

fn withheld(id: WarningId, report: &Report) -> Failure {
    let warnings = || report.warnings.iter().filter(|warning| warning.id == id);
    let messages = Vec::from_iter(warnings().map(|warning| warning.message.to_string()));
    // The warning about stray text only names places, so the text itself counts too.
    let evidence = report.checks.iter().flat_map(|check| &check.evidence);
    let quotes = evidence
        .filter(|_| id == WarningId::InstructionsInPackage)
        .chain(warnings().flat_map(|warning| &warning.evidence))
        .filter_map(|evidence| evidence.quote.as_ref())
        .map(|quote| format!("{} sha256:{}", quote.rule, sha256(&quote.text)));
    Failure {
        of: CheckOrWarning::Warning(id),
        needs_waiver: true,
        summary: messages.join(" "),
        findings: Vec::from_iter(BTreeSet::from_iter(messages.iter().cloned().chain(quotes))),
    }
}

/// A repository that is itself what runs has its newest commit for a version.
fn versions(facts: &Facts) -> Vec<String> {
    let packages = facts.all_packages().map(|package| package.resolved());
    let commit = facts
        .repository
        .as_ref()
        .and_then(|repository| repository.last_commit.found());
    let revision = match facts.asked.revision.as_deref() {
        Some("HEAD") => commit.map(|commit| commit.name.clone()),
        named => named.map(str::to_owned),
    };
    packages.map(PackageRef::label).chain(revision).collect()
}

fn findings(check: &CheckResult, facts: &Facts, texts: [&Texts<'_>; 2]) -> Vec<String> {
    let mut found: Vec<_> = match check.id {
        CheckId::Advisories => crate::checks::critical_ids(facts),
        CheckId::HiddenInstructions => {
            let passages = texts.iter().flat_map(|texts| texts.passages());
            let serious = passages.filter(|passage| passage.finding.severity == Severity::Serious);
            serious
                .map(|passage| {
                    format!(
                        "{} sha256:{}",
                        passage.finding.rule,
                        sha256(passage.quoted())
                    )
                })
                .collect()
        }
        _ => vec![check.summary.clone()],
    };
    found.sort();
    found.dedup();
    found
}
