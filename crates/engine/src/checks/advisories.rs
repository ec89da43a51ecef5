//! No critical advisory affects the package or what it installs.

use std::collections::BTreeMap;

use polycvss::Vector;
use serde::{Deserialize, Serialize};

use super::{Attempt, Judgement};
use crate::Sort;
use crate::ecosystem::Naming;
use crate::facts::{Advisories, Advisory, Answer, Basis, Cause, Facts, PackageFacts, Release};
use crate::message::Wording;
use crate::report::{Evidence, Status};
use crate::rules::{Group, Rule};
use crate::{Message, encode_component, say};

pub(super) const RULE: Rule = Rule {
    group: Group::SupplyChain,
    weight: 15,
    title: Wording {
        english: "Security advisories",
        german: "Sicherheitsmeldungen",
    },
    fails_when: Wording {
        english: "Serious when the package or a resolved dependency has a critical advisory.",
        german: "Schwerwiegend, wenn das Paket oder eine aufgelöste Abhängigkeit eine kritische \
            Meldung hat.",
    },
    outage_hides_serious: true,
    effort_to_mend: 8,
};

const CRITICAL_TENTHS: u32 = 90;
const HIGH_TENTHS: u32 = 70;
const MODERATE_TENTHS: u32 = 40;
/// The metrics of a base score in CVSS 3 and 4. Vectors may go on with threat and environment.
const BASE_METRICS: [&str; 16] = [
    "CVSS", "AV", "AC", "AT", "PR", "UI", "S", "C", "I", "A", "VC", "VI", "VA", "SC", "SI", "SA",
];

pub(super) fn check<'a>(
    _: &'a Facts,
    package: &'a PackageFacts,
    release: &'a Release,
) -> Attempt<'a> {
    let advisories = &package.advisories;
    let mut judgement = judge(&advisories.found);
    if advisories.outage.is_none() {
        let package = &release.package;
        let asked = say::advisories_asked(package.label(), advisories.dependencies);
        let is_image = package.ecosystem().conventions().naming == Naming::Image;
        let notes = describe(&advisories.basis)
            .into_iter()
            .chain(is_image.then(say::system_packages_not_judged));
        judgement = judgement
            .see(asked, &package.page())
            .with(notes.map(|note| Evidence::new(note, None)));
    }
    Ok(judgement.despite(&advisories.outage))
}

/// Registries remove malware, and OSV keeps its record.
pub(super) fn of_removed_package(package: &PackageFacts) -> Option<Judgement> {
    let Advisories { found, outage, .. } = &package.advisories;
    let is_missing = match &package.release {
        Answer::Found(_) => false,
        Answer::Absent => true,
        Answer::Failed(outage) => outage.cause == Cause::NotIndexed,
    };
    if !is_missing {
        return None;
    }
    Some(judge(found).despite(outage)).filter(|judgement| judgement.status != Status::Pass)
}

pub(super) fn of_last_seen(facts: &Facts) -> Option<Judgement> {
    let found = &facts.last_seen_malware;
    (!found.is_empty()).then(|| judge(found))
}

pub(super) fn of_supplied_files(advisories: &Advisories) -> Judgement {
    judge(&advisories.found).despite(&advisories.outage)
}

fn judge(advisories: &[Advisory]) -> Judgement {
    let mut flaws: Vec<_> = group(advisories)
        .into_iter()
        .map(|records| (rate(&records), records))
        .collect();
    flaws.order_by_key(|(rating, _)| rating.level);
    let count = |level| {
        flaws
            .iter()
            .filter(|(rating, _)| rating.level == level)
            .count()
    };
    let judgement = match (flaws.first(), count(Level::Critical), count(Level::High)) {
        (
            Some((
                Rating {
                    level: Level::Malware,
                    ..
                },
                records,
            )),
            ..,
        ) => {
            let affected = records[0].path.last().map_or("", String::as_str);
            Judgement::serious(say::advisories_malware(affected), say::remedy_advisories())
        }
        (_, 0, 0) => Judgement::pass(say::advisories_none_critical()),
        (_, 0, high) => Judgement::pass(say::advisories_only_high(high)),
        (_, critical, 0) => {
            Judgement::serious(say::advisories_critical(critical), say::remedy_advisories())
        }
        (_, critical, high) => Judgement::serious(
            say::advisories_critical_and_high(critical, high),
            say::remedy_advisories(),
        ),
    };
    judgement.with(
        flaws
            .iter()
            .map(|(rating, records)| evidence(rating, records)),
    )
}

/// The ids of the flaws of this level or a graver one.
pub(crate) fn flaws_from(level: Level, facts: &Facts) -> Vec<String> {
    let grave = flaws(facts).filter(|records| rate(records).level <= level);
    grave.map(|records| records[0].id.clone()).collect()
}

pub(crate) fn is_known_malware(facts: &Facts) -> bool {
    flaws(facts).any(|records| rate(&records).level == Level::Malware)
}

fn flaws(facts: &Facts) -> impl Iterator<Item = Vec<&Advisory>> {
    let searches = facts
        .all_packages()
        .map(|package| &package.advisories)
        .chain(&facts.supplied_advisories);
    let found = searches.map(|advisories| &advisories.found);
    found
        .chain([&facts.last_seen_malware])
        .flat_map(|found| group(found))
}

fn describe(basis: &Basis) -> Option<Message> {
    Some(match basis {
        Basis::Graph => return None,
        Basis::EarlierGraph(version) => say::basis_earlier_graph(version),
        Basis::Sbom => say::basis_sbom(),
        Basis::Bundle => say::basis_bundle(),
        Basis::LockFiles(files) => say::basis_lock_files(files.join(", ")),
        Basis::ProjectFiles(files) => say::basis_project_files(files.join(", ")),
    })
}

/// One flaw comes under several ids, and only some of its records have a label.
fn group(advisories: &[Advisory]) -> Vec<Vec<&Advisory>> {
    let mut in_force: Vec<_> = advisories
        .iter()
        .filter(|advisory| !advisory.withdrawn)
        .collect();
    in_force.order_by_key(|advisory| advisory.label.is_none());
    let mut flaws: Vec<Vec<&Advisory>> = Vec::new();
    let mut flaw_of = BTreeMap::new();
    for advisory in in_force {
        let keys = || {
            [&advisory.id]
                .into_iter()
                .chain(&advisory.aliases)
                .map(|id| (advisory.path.last(), id))
        };
        let flaw = keys()
            .find_map(|key| flaw_of.get(&key).copied())
            .unwrap_or(flaws.len());
        flaws.resize_with(flaws.len().max(flaw + 1), Vec::new);
        flaws[flaw].push(advisory);
        flaw_of.extend(keys().map(|key| (key, flaw)));
    }
    flaws
}

/// How grave a flaw is, the gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Level {
    #[serde(skip)]
    Malware,
    Critical,
    High,
    /// Or not rated.
    Moderate,
    Low,
}

struct Rating {
    level: Level,
    text: String,
}

fn rate(records: &[&Advisory]) -> Rating {
    let mut ids = records
        .iter()
        .flat_map(|record| [&record.id].into_iter().chain(&record.aliases));
    if ids.any(|id| id.starts_with("MAL-")) {
        return Rating {
            level: Level::Malware,
            text: "MALWARE".to_owned(),
        };
    }
    let labels = records
        .iter()
        .filter_map(|record| record.label.as_ref())
        .map(|label| label.to_ascii_uppercase());
    if let Some(label) = labels.min_by_key(|label| label != "CRITICAL") {
        return Rating {
            level: match label.as_str() {
                "CRITICAL" => Level::Critical,
                "HIGH" => Level::High,
                "LOW" => Level::Low,
                _ => Level::Moderate,
            },
            text: label,
        };
    }
    match records
        .iter()
        .flat_map(|record| &record.vectors)
        .filter_map(|vector| base_tenths(vector))
        .max()
    {
        Some(tenths) => Rating {
            level: match tenths {
                CRITICAL_TENTHS.. => Level::Critical,
                HIGH_TENTHS.. => Level::High,
                MODERATE_TENTHS.. => Level::Moderate,
                _ => Level::Low,
            },
            text: format!("CVSS {}.{}", tenths / 10, tenths % 10),
        },
        None => Rating {
            level: Level::Moderate,
            text: "CVSS ?".to_owned(),
        },
    }
}

fn base_tenths(vector: &str) -> Option<u32> {
    let is_v4 = vector.starts_with("CVSS:4.");
    if !is_v4 && !vector.starts_with("CVSS:3.") {
        return None;
    }
    // In CVSS 4, S is the supplemental metric Safety.
    let is_base = |name: &str| BASE_METRICS.contains(&name) && !(is_v4 && name == "S");
    let base: Vec<_> = vector
        .trim()
        .split('/')
        .filter(|metric| metric.split(':').next().is_some_and(is_base))
        .collect();
    let score = base.join("/").parse::<Vector>().ok()?.base_score();
    Some((f32::from(score) * 10.0).round() as u32)
}

fn evidence(rating: &Rating, records: &[&Advisory]) -> Evidence {
    let Advisory {
        id, title, path, ..
    } = records[0];
    let path = path.join(" → ");
    let message = match records.iter().find_map(|record| record.fixed.as_ref()) {
        Some(fixed) => say::advisory_fixed(id, &rating.text, path, fixed, title),
        None => say::advisory_unfixed(id, &rating.text, path, title),
    };
    Evidence::new(
        message,
        Some(&format!(
            "https://osv.dev/vulnerability/{}",
            encode_component(id)
        )),
    )
}

#[cfg(test)]
mod tests {
    use super::base_tenths;

    #[test]
    fn only_base_metrics_count() {
        let v3 = "CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H";
        let v4 = "CVSS:4.0/AV:N/AC:L/AT:N/PR:N/UI:N/VC:H/VI:H/VA:H/SC:N/SI:N/SA:N";
        assert_eq!(base_tenths(v3), Some(98));
        assert_eq!(base_tenths(&format!("{v3}/E:U/RL:O")), Some(98));
        assert_eq!(base_tenths(&v3.replace("3.1", "3.0")), Some(98));
        assert_eq!(base_tenths(v4), Some(93));
        assert_eq!(base_tenths(&format!("{v4}/E:U/S:P/U:Clear")), Some(93));
        assert_eq!(base_tenths("AV:N/AC:L/Au:N/C:C/I:C/A:C"), None);
        assert_eq!(base_tenths("CVSS:3.1/AV:N"), None);
    }
}
