//! What an outcome is due to.

use crate::Sort;
use crate::report::{CheckResult, Evidence, Outcome, Report, Status, Warning};
use crate::rules::CheckId;
use crate::snapshot::ToolsSeen;
use crate::{Language, Message, say};

/// More would push the advice off the first screen. The checks list them all.
const PASSAGES_QUOTED: usize = 2;

/// One cause of an outcome.
pub struct Reason {
    /// A whole sentence.
    pub text: String,
    /// The quoted text, the place and the link behind it.
    pub evidence: Option<Evidence>,
    /// The safeguard that it stands for, with its own evidence and advice.
    pub safeguard: Option<Warning>,
}

/// The weightiest first. `safeguards` are the warnings that withhold the mark.
pub(super) fn of(report: &Report, mut safeguards: Vec<Warning>, language: Language) -> Vec<Reason> {
    let mut causes = Causes {
        report,
        language,
        found: Vec::new(),
    };
    safeguards.order_by_key(|warning| warning.id.withholds());
    let (decisive, lesser) = (safeguards.into_iter())
        .partition(|warning| warning.id.withholds() == Some(report.outcome));
    causes.add_safeguards(decisive);
    causes.gather(report.outcome);
    causes.add_safeguards(lesser);
    causes.found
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
            Outcome::TooLittleData
                if !is_file && !self.report.meets_rule_set && !self.report.is_offline() =>
            {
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
                    .find(|evidence| evidence.message == check.reason),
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
        let asks_for_sign_in = self.report.status(CheckId::Handshake) == Some(Status::Pass)
            && self.report.tools_seen() == ToolsSeen::InFiles
            && tools.is_empty();
        let messages = [
            Some(match titles.as_slice() {
                [] => say::cause_nothing_checked(),
                _ => say::cause_only_checked(titles.join(", ")),
            }),
            asks_for_sign_in.then(say::add_token),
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

    /// One cause, such as a missing package, can be the reason of several checks.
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
