//! What an AI agent is told. Reports quote attacks, so none of a server's words may reach it: all
//! that is said here is ours, or the agent's own.

mod additions;
pub(crate) mod hook;
pub(crate) mod server;

use anyhow::Result;
use mcp_vet_collect::{Checked, Collector};
use mcp_vet_engine::Language::English;
use mcp_vet_engine::Subject;
use mcp_vet_engine::approvals::{Lock, Ruling, State};
use mcp_vet_engine::facts::CapabilityId;
use mcp_vet_engine::report::{Outcome, PolicyRule, Report, Status, WarningId};
use serde::Serialize;

use crate::approvals::today;
use crate::checker::{Checker, Finished};
use crate::targets::Job;

const NOT_CHECKED: &str = "not_checked";

/// One server's result, in fixed words.
#[derive(Default, Serialize)]
struct Brief {
    server: String,
    outcome: &'static str,
    /// The checks and the safeguards that decide the outcome.
    causes: Vec<&'static str>,
    warnings: Vec<WarningId>,
    capabilities: Vec<CapabilityId>,
    failed_sources: Vec<&'static str>,
    policy_violations: Vec<PolicyRule>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lock_file: Option<Ruling>,
    /// A serious finding, a safeguard or a broken policy.
    #[serde(skip)]
    is_barred: bool,
    #[serde(skip)]
    is_verified: bool,
}

impl Brief {
    fn of(report: &Report) -> Self {
        let is_serious = report.outcome == Outcome::Serious;
        let failed = report
            .checks
            .iter()
            .filter(|check| check.status == Status::Fail);
        let failed = failed.filter(|check| check.serious || !is_serious);
        let safeguards = report.withheld_by.iter().map(|id| id.title(English));
        let mut failed_sources = Vec::from_iter(report.outages.iter().map(|it| it.source.title()));
        failed_sources.dedup();
        let mut warnings = Vec::from_iter(report.warnings.iter().map(|warning| warning.id));
        warnings.dedup();
        Self {
            outcome: report.outcome.key(),
            causes: safeguards
                .chain(failed.map(|check| check.id.title(English)))
                .collect(),
            warnings,
            capabilities: report.capabilities.iter().map(|it| it.id).collect(),
            failed_sources,
            policy_violations: report.policy_violations.iter().map(|it| it.rule).collect(),
            is_barred: is_serious || !report.withheld_by.is_empty() || report.breaks_policy(),
            is_verified: report.outcome == Outcome::Verified && report.policy_open.is_empty(),
            ..Self::default()
        }
    }

    fn unchecked(subject: &Subject, collector: &Collector) -> Self {
        let violations = collector.policy().violations_of_unchecked(subject);
        Self {
            outcome: NOT_CHECKED,
            is_barred: !violations.is_empty(),
            policy_violations: violations.iter().map(|it| it.rule).collect(),
            ..Self::default()
        }
    }

    fn may_pass(&self) -> bool {
        self.is_verified
            && !self.is_barred
            && self.lock_file.is_none_or(|it| it == Ruling::Approved)
    }

    fn sentence(&self) -> String {
        let mut parts = vec![format!(
            "{}: {}",
            self.server,
            self.outcome.replace('_', " ")
        )];
        parts.extend(self.causes.iter().map(ToString::to_string));
        parts.extend(
            self.failed_sources
                .iter()
                .map(|source| format!("{source} failed")),
        );
        let rules = self.policy_violations.iter();
        parts.extend(rules.map(|rule| format!("the policy's rule {} forbids it", rule.key())));
        let is_unapproved = self.lock_file.is_some_and(|it| it != Ruling::Approved);
        parts.extend(is_unapproved.then(|| "the lock file does not approve it".to_owned()));
        parts.join("; ") + "."
    }
}

/// A name that the agent did not write may be a stranger's sentence, so a number stands for it.
fn name(subject: &Subject, asked: &str, number: usize) -> String {
    let mut names = (subject.packages.iter().map(|package| package.name()))
        .chain(
            subject
                .repository
                .iter()
                .map(|repository| repository.path()),
        )
        .chain(subject.endpoints.iter().map(String::as_str))
        .chain(subject.listing.as_deref());
    let written = names.find(|name| asked.contains(name));
    written.map_or_else(|| format!("server {number}"), str::to_owned)
}

/// `asked` is what the agent wrote.
async fn briefs(
    collector: &Collector,
    jobs: Vec<Job>,
    lock: Option<&Lock>,
    asked: &str,
) -> Result<Vec<Brief>> {
    let keep = |Checked { facts, report }| Brief {
        lock_file: lock.map(|lock| lock.gate(&State::of(&facts, &report), today()).ruling),
        ..Brief::of(&report)
    };
    let checker = Checker {
        collector,
        strict: false,
        keep: &keep,
    };
    let brief = |(
        number,
        Finished {
            subject, result, ..
        },
    )| Brief {
        server: name(&subject, asked, number),
        ..result.unwrap_or_else(|| Brief::unchecked(&subject, collector))
    };
    Ok((1..).zip(checker.run(jobs).await?).map(brief).collect())
}
