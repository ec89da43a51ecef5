//! How old each release is, who published it, and what is new in a young one.

use crate::facts::{
    Answer, Baseline, Facts, InstallCode, InstallKind, PackageFacts, Reading, Release,
};
use crate::report::{ReleaseNote, Warning, WarningId, day};
use crate::rules::FRESH_FOR;
use crate::{Message, say};

/// A message is one line.
const CODE_LISTED: usize = 3;
const COMMAND_CHARS: usize = 60;

pub(crate) fn of(facts: &Facts) -> Vec<ReleaseNote> {
    let note = |package: &PackageFacts| {
        let release = package.release.found()?;
        let publisher = release
            .publisher
            .as_ref()
            .map(|publisher| publisher.name.clone());
        let by = match &publisher {
            Some(name) => Some(say::released_by(name)),
            None if release.owners.is_empty() => None,
            None => Some(say::released_by_one_of(release.owners.join(", "))),
        };
        Some(ReleaseNote {
            package: release.package.clone(),
            published_at: release.published_at,
            publisher: publisher.as_deref().map(crate::message::one_line),
            baseline: package
                .baseline()
                .map(|baseline| baseline.release.package.clone()),
            about: [age(facts, release)].into_iter().chain(by).collect(),
            news: news(package, release),
        })
    };
    facts.all_packages().filter_map(note).collect()
}

pub(crate) fn warn_of_fresh(facts: &Facts) -> impl Iterator<Item = Warning> {
    facts.all_packages().filter_map(|package| {
        let release = package.release.found()?;
        let settled = package
            .earlier
            .found()
            .and_then(|earlier| earlier.settled.as_ref());
        release
            .is_younger_than(FRESH_FOR, facts.checked_at)
            .then(|| Warning {
                advice: settled.map(|version| say::pin_meanwhile(version.pinned())),
                ..Warning::new(
                    WarningId::FreshRelease,
                    say::release_fresh(release.package.label()),
                )
            })
    })
}

fn age(facts: &Facts, release: &Release) -> Message {
    let package = release.package.label();
    let Some(date) = release.published_at else {
        return say::release_undated(package);
    };
    match facts.checked_at.duration_since(date).as_hours().max(0) {
        hours @ ..48 => say::released_hours_ago(package, hours, day(date)),
        hours => say::released_days_ago(package, hours / 24, day(date)),
    }
}

fn news(package: &PackageFacts, release: &Release) -> Vec<Message> {
    match (&package.earlier, package.baseline()) {
        (_, Some(baseline)) => since(baseline, package, release),
        (Answer::Failed(_), _) => vec![say::release_not_compared()],
        // Other kinds of package have no archive to compare.
        (Answer::Found(_), _) if !package.archives.is_empty() => {
            vec![say::release_without_baseline()]
        }
        _ => Vec::new(),
    }
}

fn since(baseline: &Baseline, package: &PackageFacts, release: &Release) -> Vec<Message> {
    let version = baseline.release.package.version().unwrap_or_default();
    let mut news = Vec::new();
    let readings = package.reading().zip(baseline.reading.found());
    if let Some((now, before)) = readings {
        let gained = gained_install_code(package);
        news.extend((!gained.is_empty()).then(|| say::new_install_code(version, listed(gained))));
        news.extend(new_capabilities(now, before, version));
    }
    let dependencies = baseline.new_dependencies.found();
    if let Some(new) = dependencies.filter(|new| !new.is_empty()) {
        let names = Vec::from_iter(new.iter().map(|dependency| dependency.named.name()));
        news.push(say::new_dependencies(version, names.join(", ")));
    }
    match (&release.publisher, &baseline.release.publisher) {
        (Some(now), Some(before)) if now.name != before.name => {
            news.push(say::new_publisher(version, &before.name));
        }
        (Some(now), Some(before)) if now != before => {
            news.push(say::new_publisher_address(version))
        }
        _ => {}
    }
    if readings.is_none() || dependencies.is_none() {
        news.push(say::release_not_compared());
    } else if news.is_empty() {
        news.push(say::release_like_baseline(version));
    }
    news
}

fn new_capabilities(now: &Reading, before: &Reading, version: &str) -> Vec<Message> {
    let mut news = Vec::new();
    for capability in &now.capabilities {
        let known = before
            .capabilities
            .iter()
            .find(|known| known.id == capability.id);
        news.extend(
            known
                .is_none()
                .then(|| say::new_capability(version, capability.id.key())),
        );
        let mut hosts = capability.hosts.clone();
        hosts.retain(|host| !known.is_some_and(|known| known.hosts.contains(host)));
        news.extend((!hosts.is_empty()).then(|| say::new_hosts(version, hosts.join(", "))));
    }
    news
}

/// What the baseline is not known to have.
pub(crate) fn gained_install_code(package: &PackageFacts) -> Vec<&InstallCode> {
    let (Some(reading), Some(baseline)) = (package.reading(), package.baseline()) else {
        return Vec::new();
    };
    reading
        .install_code_since(baseline.reading.found())
        .collect()
}

/// Such as `postinstall “node setup.js” (package.json:7)`.
pub(crate) fn listed<'a>(code: impl IntoIterator<Item = &'a InstallCode>) -> String {
    let one = |code: &InstallCode| {
        let mut command = String::from_iter(code.command.chars().take(COMMAND_CHARS));
        command.extend((command.len() < code.command.len()).then_some('…'));
        match &code.kind {
            InstallKind::Script(name) | InstallKind::UrlDependency(name) => {
                format!("{name} “{command}” ({})", code.location)
            }
            _ => format!("“{command}” ({})", code.location),
        }
    };
    let mut code = code.into_iter();
    let mut named = Vec::from_iter(code.by_ref().take(CODE_LISTED).map(one));
    named.extend(code.next().map(|_| "…".to_owned()));
    named.join(", ")
}
