//! What someone about to install a server is told first: the outcome, advice, and the cause.

use crate::facts::{Capability, CapabilityId};
use crate::report::{CheckResult, Evidence, Outcome, Report, Status, Warning, WarningId};
use crate::rules::CheckId;
use crate::{Language, Message, reveal, say};

/// More would push the advice off the first screen. The checks list them all.
const PASSAGES_QUOTED: usize = 2;
const HOSTS_NAMED: usize = 8;

/// The first lines of every view of a report.
pub struct Headline {
    /// The outcome.
    pub outcome: Outcome,
    /// The outcome in a few words.
    pub title: &'static str,
    /// One plain sentence on whether to install it.
    pub advice: String,
    /// What the outcome is due to, the weightiest first.
    pub causes: Vec<Reason>,
    /// The warnings that are not among the causes.
    pub warnings: Vec<Warning>,
}

/// One cause of an outcome.
pub struct Reason {
    /// A whole sentence.
    pub text: String,
    /// The quoted text, the place and the link behind it.
    pub evidence: Option<Evidence>,
    /// The safeguard that it stands for, with its own evidence and advice.
    pub safeguard: Option<Warning>,
}

impl Headline {
    /// The headline of a report.
    pub fn of(report: &Report, language: Language) -> Self {
        let outcome = report.outcome;
        let is_file = !report.subject.is_checkable();
        let withholds = |id| report.withheld_by.contains(&id);
        let (title, advice) = match outcome {
            Outcome::Serious if report.known_malware => (
                language.pick("Known malware", "Bekannte Schadsoftware"),
                say::advice_malware(),
            ),
            Outcome::Serious if withholds(WarningId::MaliciousCode) => (
                WarningId::MaliciousCode.title(language),
                say::advice_malware(),
            ),
            Outcome::Serious => (outcome.title(language), serious_advice(report)),
            _ if is_file && is_unread(report) => (
                language.pick("File not read", "Datei nicht gelesen"),
                say::advice_file_unread(),
            ),
            _ if is_file && report.withheld_by.is_empty() => (
                language.pick(
                    "Nothing serious in this file",
                    "Nichts Schweres in dieser Datei",
                ),
                say::advice_file(),
            ),
            Outcome::Weak if report.has_warning(WarningId::PackageNotFound) => {
                (outcome.title(language), say::advice_no_package())
            }
            Outcome::Weak | Outcome::TooLittleData
                if let Some(advice) = safeguard_advice(report) =>
            {
                (outcome.title(language), advice)
            }
            Outcome::Weak => (outcome.title(language), say::advice_weak()),
            Outcome::TooLittleData => (outcome.title(language), say::advice_too_little()),
            Outcome::Incomplete => (outcome.title(language), say::advice_incomplete()),
            Outcome::Verified if report.has_strict_warning() => (
                outcome.title(language),
                say::advice_verified_with_warnings(),
            ),
            Outcome::Verified => (outcome.title(language), say::advice_verified()),
        };
        let mut causes = Causes {
            report,
            language,
            found: Vec::new(),
        };
        let (mut safeguards, warnings): (Vec<_>, Vec<_>) =
            (report.warnings.iter().cloned()).partition(|warning| withholds(warning.id));
        safeguards.sort_by_key(|warning| warning.id.withholds());
        let (decisive, lesser): (Vec<_>, Vec<_>) =
            (safeguards.into_iter()).partition(|warning| warning.id.withholds() == Some(outcome));
        causes.add_safeguards(decisive);
        causes.gather(outcome);
        causes.add_safeguards(lesser);
        Self {
            outcome,
            title,
            advice: advice.text(language),
            causes: causes.found,
            warnings,
        }
    }

    /// One sentence for a row of a table.
    pub fn main_finding(&self) -> &str {
        self.causes.first().map_or("", |cause| &cause.text)
    }
}

fn is_unread(report: &Report) -> bool {
    let text = report.check(CheckId::HiddenInstructions);
    text.is_some_and(|check| check.status == Status::Unavailable)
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

struct Causes<'a> {
    report: &'a Report,
    language: Language,
    found: Vec<Reason>,
}

impl Causes<'_> {
    fn gather(&mut self, outcome: Outcome) {
        let checks = &self.report.checks;
        if outcome == Outcome::Serious {
            return checks
                .iter()
                .filter(|check| check.serious)
                .for_each(|check| self.add_failure(check));
        }
        let with_status = |status| checks.iter().filter(move |check| check.status == status);
        let is_file = !self.report.subject.is_checkable();
        if outcome == Outcome::Incomplete || is_file {
            for check in with_status(Status::Unavailable) {
                let remedy = check.remedy.iter().map(|remedy| remedy.text(self.language));
                let sentences: Vec<_> = [check.reason.text(self.language)]
                    .into_iter()
                    .chain(remedy)
                    .collect();
                self.add(sentences.join(" "), None);
            }
        }
        if outcome == Outcome::Incomplete && self.found.is_empty() {
            for outage in &self.report.outages {
                let [reason, remedy] =
                    [outage.reason(), outage.remedy()].map(|part| part.text(self.language));
                self.add(format!("{reason} {remedy}"), None);
            }
        }
        with_status(Status::Fail).for_each(|check| self.add_failure(check));
        match outcome {
            Outcome::Weak => {
                let rejected = self
                    .report
                    .warnings
                    .iter()
                    .filter(|warning| self.report.strict && warning.id.is_strict());
                for warning in rejected {
                    self.add_message(&say::cause_strict(warning.id.title(self.language)), None);
                }
                for check in with_status(Status::Partial).filter(|_| !self.report.meets_rule_set) {
                    self.add_message(
                        &say::cause_practices(
                            check.earned.percent_of(check.weight).unwrap_or_default(),
                        ),
                        None,
                    );
                }
            }
            Outcome::TooLittleData if !is_file && !self.report.meets_rule_set => {
                self.add_what_is_missing()
            }
            _ => {}
        }
    }

    fn add_safeguards(&mut self, safeguards: Vec<Warning>) {
        for warning in safeguards {
            let text = warning.message.text(self.language);
            self.found.retain(|earlier| earlier.text != text);
            self.found.push(Reason {
                text,
                evidence: None,
                safeguard: Some(warning),
            });
        }
    }

    fn add_failure(&mut self, check: &CheckResult) {
        let first = check.evidence.first();
        match check.id {
            CheckId::HiddenInstructions => {
                let is_serious = |evidence: &&Evidence| {
                    evidence.quote.as_ref().is_some_and(|quote| quote.serious)
                };
                for evidence in check
                    .evidence
                    .iter()
                    .filter(is_serious)
                    .take(PASSAGES_QUOTED)
                {
                    self.add_message(&evidence.message, Some(evidence));
                }
            }
            CheckId::Advisories => {
                if self.report.known_malware {
                    self.add_message(&check.reason, None);
                }
                self.add_message(first.map_or(&check.reason, |first| &first.message), first);
            }
            CheckId::DestructiveTools => {
                self.add_message(first.map_or(&check.reason, |first| &first.message), None);
            }
            _ => self.add_message(
                &check.reason,
                check
                    .evidence
                    .iter()
                    .find(|own| own.message == check.reason),
            ),
        }
    }

    fn add_what_is_missing(&mut self) {
        let Report {
            checks,
            subject,
            tools,
            ..
        } = self.report;
        let checked = checks.iter().filter(|check| check.status.counts());
        let titles: Vec<_> = checked.map(|check| check.id.title(self.language)).collect();
        let messages = [
            Some(match titles.as_slice() {
                [] => say::cause_nothing_checked(),
                _ => say::cause_only_checked(titles.join(", ")),
            }),
            subject.repository.is_none().then(say::add_repository),
            tools.is_empty().then(say::add_tools),
            (subject.repository.is_some() && subject.packages.is_empty()).then(say::add_package),
        ];
        messages
            .iter()
            .flatten()
            .for_each(|message| self.add_message(message, None));
    }

    fn add_message(&mut self, message: &Message, evidence: Option<&Evidence>) {
        self.add(message.text(self.language), evidence);
    }

    /// One cause, such as an outage, can be the reason of several checks.
    fn add(&mut self, text: String, evidence: Option<&Evidence>) {
        if self.found.iter().all(|earlier| earlier.text != text) {
            self.found.push(Reason {
                text,
                evidence: evidence.cloned(),
                safeguard: None,
            });
        }
    }
}

impl Capability {
    /// What it is, with the hosts that the code names.
    pub fn describe(&self, language: Language) -> String {
        let title = self.id.title(language);
        let named = self.hosts.iter().take(HOSTS_NAMED).map(|host| reveal(host));
        let more = (self.hosts.len() > HOSTS_NAMED).then(|| "…".to_owned());
        match named.chain(more).collect::<Vec<_>>().as_slice() {
            [] => title.to_owned(),
            hosts => format!("{title}: {}", hosts.join(", ")),
        }
    }
}

impl CapabilityId {
    /// Its id in JSON.
    pub fn key(self) -> &'static str {
        self.into()
    }

    /// Its name for people.
    pub fn title(self, language: Language) -> &'static str {
        match self {
            Self::RunsCommands => language.pick("Runs commands", "Führt Befehle aus"),
            Self::WritesFiles => language.pick("Writes files", "Schreibt Dateien"),
            Self::Network => language.pick("Uses the network", "Nutzt das Netz"),
        }
    }
}

/// What the list of capabilities does not tell.
pub fn capabilities_note(report: &Report) -> Message {
    match (report.code_read, report.capabilities.is_empty()) {
        (false, _) => say::capabilities_unknown(),
        (true, true) => say::capabilities_none_seen(),
        (true, false) => say::capabilities_limits(),
    }
}
