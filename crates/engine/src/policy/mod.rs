//! An organisation's own rules. They change no verdict and no badge.

mod names;

use jiff::SignedDuration;
use serde::{Deserialize, Serialize};

use crate::checks::{Level, flaws_from, licenses_of, meets};
use crate::facts::{CapabilityId, Facts};
use crate::report::{PolicyRule, Report, Status, Violation, WarningId, day};
use crate::rules::CheckId;
use crate::{Message, Subject, say};

/// The key `policy` of the settings.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Policy {
    deny: Vec<String>,
    allow_owners: Option<Vec<String>>,
    licenses: Option<Vec<String>>,
    min_age_days: Option<u16>,
    forbid_capabilities: Vec<CapabilityId>,
    fail_on_severity: Option<Level>,
    strict: bool,
}

/// How a server stands with one rule.
enum Compliance {
    Kept,
    Broken(Message),
    /// A source's failure hides it.
    Open,
}

impl Compliance {
    /// `breach` is what was found, and `is_whole` whether all was seen.
    fn of(breach: Option<Message>, is_whole: bool) -> Self {
        match breach {
            Some(message) => Self::Broken(message),
            None if is_whole => Self::Kept,
            None => Self::Open,
        }
    }
}

fn joined<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> Option<String> {
    let items = Vec::from_iter(items.into_iter().map(|item| item.as_ref().to_owned()));
    (!items.is_empty()).then(|| items.join(", "))
}

impl Policy {
    /// Whether it has no rule.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Tells this policy from another. None if it has no rule.
    pub fn digest(&self) -> Option<String> {
        (!self.is_empty()).then(|| crate::inventory::digest(&serde_json::json!(self).to_string()))
    }

    /// The first of its licences that is no SPDX id, and so would never be met.
    pub fn unknown_license(&self) -> Option<&str> {
        let mut named = self.licenses.iter().flatten().map(String::as_str);
        named.find(|id| meets(id, |_| true) != Some(true))
    }

    /// Notes in a report which rules its server breaks.
    pub fn apply(&self, facts: &Facts, report: &mut Report) {
        let compliances = [
            (PolicyRule::Deny, self.by_name(facts, report)),
            (PolicyRule::AllowOwners, self.by_owner(facts, report)),
            (PolicyRule::Licenses, self.by_license(facts, report)),
            (PolicyRule::MinAgeDays, self.by_age(facts, report)),
            (
                PolicyRule::ForbidCapabilities,
                self.by_capability(facts, report),
            ),
            (PolicyRule::FailOnSeverity, self.by_severity(facts, report)),
            (PolicyRule::Strict, self.by_warning(report)),
        ];
        report.policy = self.digest();
        for (rule, compliance) in compliances {
            match compliance {
                Compliance::Kept => {}
                Compliance::Broken(message) => {
                    report.policy_violations.push(Violation { rule, message })
                }
                Compliance::Open => report.policy_open.push(rule),
            }
        }
    }

    /// For an entry that cannot be checked, such as a program on the user's computer.
    pub fn violations_of_unchecked(&self, subject: &Subject) -> Vec<Violation> {
        let violation = |rule, message| Violation { rule, message };
        let denied = self.denial(&[subject]);
        let is_foreign = (self.allow_owners.as_ref())
            .is_some_and(|owners| !owners.iter().any(|owner| owner == names::LOCAL));
        (denied
            .map(|message| violation(PolicyRule::Deny, message))
            .into_iter())
        .chain(is_foreign.then(|| violation(PolicyRule::AllowOwners, say::policy_no_owner())))
        .collect()
    }

    fn denial(&self, subjects: &[&Subject]) -> Option<Message> {
        let names = Vec::from_iter(subjects.iter().flat_map(|subject| names::of(subject)));
        let is_met = |pattern: &&String| names.iter().any(|name| names::matches(pattern, name));
        self.deny.iter().find(is_met).map(say::policy_denied)
    }

    fn by_name(&self, facts: &Facts, report: &Report) -> Compliance {
        let is_whole = self.deny.is_empty() || report.observed.owners.is_some();
        Compliance::of(self.denial(&[&facts.asked, &report.subject]), is_whole)
    }

    fn by_owner(&self, facts: &Facts, report: &Report) -> Compliance {
        let Some(owners) = &self.allow_owners else {
            return Compliance::Kept;
        };
        if !facts.asked.is_checkable() {
            let mut violations = self.violations_of_unchecked(&facts.asked).into_iter();
            let foreign = violations.find(|it| it.rule == PolicyRule::AllowOwners);
            return Compliance::of(foreign.map(|it| it.message), true);
        }
        // A hosted server can name any repository, so only its address tells whose it is.
        let endpoints = match runs_here(facts) {
            true => &facts.asked.endpoints,
            false => &report.subject.endpoints,
        };
        let is_foreign = |url: &&String| !owners.iter().any(|owner| names::hosts(owner, url));
        if let Some(endpoint) = endpoints.iter().find(is_foreign) {
            return Compliance::Broken(say::policy_owner(endpoint));
        }
        if !runs_here(facts) && !endpoints.is_empty() {
            return Compliance::of(None, facts.unknown.packages.is_none());
        }
        let is_confirmed = report.status(CheckId::SourceRepository) == Some(Status::Pass)
            && report.status(CheckId::PackageRepository) != Some(Status::Fail)
            && !report.has_warning(WarningId::UnconfirmedRepository);
        let is_open = |id| report.status(id) == Some(Status::Unavailable);
        match facts.repository.as_ref().map(|it| it.current_name()) {
            Some(name) if !owners.iter().any(|owner| names::owns(owner, name)) => {
                Compliance::Broken(say::policy_owner(name))
            }
            _ if is_open(CheckId::SourceRepository) || is_open(CheckId::PackageRepository) => {
                Compliance::Open
            }
            _ => Compliance::of((!is_confirmed).then(say::policy_no_owner), true),
        }
    }

    fn by_license(&self, facts: &Facts, report: &Report) -> Compliance {
        let Some(allowed) = self.licenses.as_ref().filter(|_| !is_only_hosted(facts)) else {
            return Compliance::Kept;
        };
        let is_allowed = |license: spdx::LicenseId| {
            (allowed.iter()).any(|id| meets(id, |named| named == license) == Some(true))
        };
        let found = licenses_of(facts);
        let is_open = report.status(CheckId::License) == Some(Status::Unavailable);
        let companions = facts.companions.iter();
        let of_companions = companions.filter_map(|it| it.release.found()?.license.as_deref());
        let mut all = found
            .iter()
            .copied()
            .chain(of_companions.filter(|it| meets(it, |_| true).is_some()));
        match all.find(|it| meets(it, is_allowed) != Some(true)) {
            Some(license) => Compliance::Broken(say::policy_license(license)),
            None if !found.is_empty() => Compliance::Kept,
            None if is_open => Compliance::Open,
            None => Compliance::Broken(say::policy_no_license()),
        }
    }

    fn by_age(&self, facts: &Facts, report: &Report) -> Compliance {
        let Some(days) = self.min_age_days.filter(|days| *days > 0) else {
            return Compliance::Kept;
        };
        let age = SignedDuration::from_hours(24 * i64::from(days));
        let mut releases = facts.all_packages().filter_map(|it| it.release.found());
        let breach = releases.find_map(|release| match release.published_at {
            None => Some(say::policy_undated(release.package.label())),
            Some(date) => release
                .is_younger_than(age, facts.checked_at)
                .then(|| say::policy_too_young(release.package.label(), day(date), days)),
        });
        Compliance::of(breach, report.observed.knows_versions())
    }

    fn by_capability(&self, facts: &Facts, report: &Report) -> Compliance {
        if self.forbid_capabilities.is_empty() || is_only_hosted(facts) {
            return Compliance::Kept;
        }
        let mut found = report.capabilities.iter().map(|capability| capability.id);
        let is_open = report.status(CheckId::HiddenInstructions) == Some(Status::Unavailable);
        match found.find(|id| self.forbid_capabilities.contains(id)) {
            Some(id) => Compliance::Broken(say::policy_capability(id.key())),
            None if is_open => Compliance::Open,
            None => Compliance::of((!report.code_read).then(say::policy_code_unread), true),
        }
    }

    fn by_severity(&self, facts: &Facts, report: &Report) -> Compliance {
        self.fail_on_severity.map_or(Compliance::Kept, |level| {
            let breach = joined(flaws_from(level, facts)).map(say::policy_advisories);
            Compliance::of(breach, report.observed.advisories.is_some())
        })
    }

    fn by_warning(&self, report: &Report) -> Compliance {
        let mut rejected = report.warnings.iter().map(|warning| warning.id);
        let rejected = rejected.find(|id| self.strict && id.is_strict());
        Compliance::of(rejected.map(|id| say::policy_strict(id.key())), true)
    }
}

/// Whether its code runs on the user's computer.
fn runs_here(facts: &Facts) -> bool {
    !facts.packages.is_empty() || facts.asked.repository.is_some() || !facts.supplied.is_empty()
}

fn is_only_hosted(facts: &Facts) -> bool {
    !runs_here(facts) && !facts.endpoints.is_empty()
}
