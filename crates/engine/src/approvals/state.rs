//! A server as it is now, in the terms of an approval.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use mcp_vet_detect::{Severity, reveal};

use super::{Approval, values};
use crate::Sort;
use crate::Subject;
use crate::checks::texts::Texts;
use crate::checks::{Level, flaws_from};
use crate::facts::{Answer, Facts, InstallCode, InstallKind, Outage, Private, Probe, Setup};
use crate::full_texts::{self, FullText};
use crate::report::{CheckOrWarning, CheckResult, Report, Status, Verdict, WarningId};
use crate::rules::{CheckId, FRESH_FOR};
use crate::setup_warnings::{pin, without_version};
use crate::sha256;
use crate::snapshot::ToolsSeen;
use crate::{Message, PackageRef, Policy, say};

/// Stands for the server of an entry that names nothing public.
pub(super) const LOCAL_SERVER: &str = "local";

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
    /// Each text as it was sent, and in the settled form that `now` has.
    pub(super) texts: Vec<[FullText; 2]>,
    /// Whether its entry gives it nothing that an approval of the bare server would not cover.
    pub(super) is_plain: bool,
    /// Why it can never be approved as it is: known malware, a missing package, or the policy.
    pub(super) bars: Vec<Message>,
    /// The releases under 48 hours old.
    pub(super) fresh: Vec<String>,
    pub(super) is_verified: bool,
    pub(super) is_hosted: bool,
    pub(super) asks_for_sign_in: bool,
    pub(super) is_unpinned: bool,
    /// The word to put in the place of the one that names its package.
    pub(super) pin: Option<String>,
    pub(super) package_word: Option<usize>,
    pub(super) private: Private,
    values: OnceLock<Option<String>>,
    addresses: OnceLock<Option<String>>,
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

    /// The digest of its values, which is only worked out when it is needed. An approval of the
    /// bare server covers no value but its whole address.
    pub(super) fn values(&self, is_for_entry: bool) -> &Option<String> {
        match self.now.launch.as_ref().filter(|_| is_for_entry) {
            Some(launch) => self.values.get_or_init(|| {
                values::digest(
                    &self.private.values,
                    &format!("{} {launch}", self.now.server),
                )
            }),
            None => self.addresses.get_or_init(|| {
                let addresses = self
                    .private
                    .addresses
                    .iter()
                    .map(|(_, whole)| whole.clone());
                values::digest(&Vec::from_iter(addresses), &self.now.server)
            }),
        }
    }

    /// Its launch line at no version, or else the server.
    pub(super) fn shown(&self) -> &str {
        self.now.launch.as_ref().unwrap_or(&self.now.server)
    }

    /// For an entry that cannot be checked, such as a local program. Its launch line is all there is.
    pub fn unchecked(subject: &Subject, policy: &Policy) -> Self {
        let violations = policy.violations_of_unchecked(subject).into_iter();
        Self {
            bars: violations.map(|violation| violation.message).collect(),
            ..Self::as_named(subject)
        }
    }

    /// What is known of an entry before any check.
    pub fn as_named(subject: &Subject) -> Self {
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
                LOCAL_SERVER.to_owned()
            } else {
                parts.join(" ")
            },
            launch: subject.setup.as_ref().map(|_| reveal(&any_version.line())),
            variables: setup
                .variable_names
                .iter()
                .map(|variable| reveal(variable))
                .collect(),
            ..Approval::default()
        };
        let mut private = subject.private.clone();
        if subject.setup.is_none() {
            private.words.clone_from(&setup.launch);
        }
        let gives_more = !setup.secrets.is_empty()
            || !setup.access.is_empty()
            || setup.auto_approve.is_some()
            || !subject.extras.is_empty()
            || !subject.unchecked_code.is_empty()
            || !subject.unsupported.is_empty()
            || !subject.registries.is_empty();
        Self {
            now,
            is_plain: !gives_more,
            is_hosted: !subject.endpoints.is_empty() && subject.packages.is_empty(),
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
        let bare = Self::as_named(&facts.asked);
        let both_forms = [&texts, &beside].map(full_texts::in_both_forms).concat();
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
            other_digests: (facts.all_packages())
                .flat_map(|package| package.other_digests.clone())
                .collect(),
            commit: (facts.repository.as_ref())
                .and_then(|repository| Some(repository.installed_commit.found()?.name.clone())),
            hosts: (report.capabilities.iter())
                .flat_map(|capability| capability.hosts.iter().map(|host| reveal(host)))
                .collect(),
            install_code: install_code(facts),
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
            tools: both_forms
                .iter()
                .map(|[_, settled]| settled.clone())
                .collect(),
            ..bare.now.clone()
        };
        now.warnings.dedup();
        now.tools.order();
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
        let commit = facts.repository.as_ref().map(|it| &it.installed_commit);
        let is_published = !report.has_warning(WarningId::PackageNotFound);
        let commit_outage = commit.and_then(Answer::outage).filter(|_| is_published);
        let open_rules = report
            .policy_open
            .iter()
            .map(|rule| say::policy_open(rule.key()));
        let outages = outages
            .chain(commit_outage.map(Outage::reason))
            .chain(open_rules);
        let releases = facts.all_packages().filter_map(|it| it.release.found());
        let fresh = releases.filter(|it| it.is_younger_than(FRESH_FOR, facts.checked_at));
        Self {
            now,
            texts: both_forms,
            bars: bars(report),
            fresh: fresh.map(|release| release.package.label()).collect(),
            is_verified: report.verdict == Verdict::Verified,
            asks_for_sign_in: facts.endpoints.iter().any(|it| it.probe == Probe::SignIn),
            is_unpinned: report.has_warning(WarningId::UnpinnedVersion),
            pin: pin(facts).map(|(_, pinned)| pinned),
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
            ..bare
        }
    }
}

fn bars(report: &Report) -> Vec<Message> {
    let malware = report
        .check(CheckId::Advisories)
        .filter(|_| report.known_malware);
    let malware = malware.map(|check| say::gate_malware(&check.summary));
    let missing = report.has_warning(WarningId::PackageNotFound);
    let violations = report.policy_violations.iter().map(|it| it.message.clone());
    (malware
        .into_iter()
        .chain(missing.then(say::gate_not_published)))
    .chain(violations)
    .collect()
}

/// What runs when its packages are installed. A script's place is left out, since lines move.
fn install_code(facts: &Facts) -> Vec<String> {
    let named = |code: &InstallCode| match &code.kind {
        InstallKind::Script(name) | InstallKind::UrlDependency(name) => {
            reveal(&format!("{name}: {}", code.command))
        }
        _ => reveal(&code.command),
    };
    let mut found = BTreeSet::new();
    for package in facts.all_packages() {
        let read = package.reading().map_or(&[][..], |it| &it.install_code);
        found.extend(read.iter().map(named));
        // npm runs what its record lists, whatever the archive's own manifest says.
        let listed = package
            .release
            .found()
            .map_or(&[][..], |it| &it.install_scripts);
        let is_read = |name: &&String| {
            read.iter()
                .any(|code| code.kind == InstallKind::Script((*name).clone()))
        };
        found.extend(
            listed
                .iter()
                .filter(|name| !is_read(name))
                .map(|name| reveal(name)),
        );
    }
    found.into_iter().collect()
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
        CheckId::Advisories => flaws_from(Level::Critical, facts),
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
    found.order();
    found.dedup();
    found
}
