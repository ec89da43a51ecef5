//! Whether a server has changed since its check, found out for far less than a check costs.
//!
//! A look has two halves. Advisories are asked for many servers at once, and the rest for each.

use std::collections::{BTreeMap, HashMap, HashSet};

use mcp_vet_engine::PackageRef;
use mcp_vet_engine::Subject;
use mcp_vet_engine::facts::{Advisory, Outage, RepositoryFacts};
use mcp_vet_engine::history::Fingerprint;
use mcp_vet_engine::report::Report;
use serde::{Deserialize, Serialize};

use super::{Collected, Collector, Depth, advisories};
use crate::sources::osv::{self, Hit};
use crate::sources::{Sources, forge};
use crate::together::join_all;

/// What a look showed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Look {
    /// The server is due for a check.
    Changed,
    /// Every source answered as it did before.
    Unchanged,
    /// These sources failed, and the others showed no change.
    Failed(Vec<Outage>),
}

impl Look {
    /// Both halves together. A change is news whatever else failed.
    pub(crate) fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Changed, _) | (_, Self::Changed) => Self::Changed,
            (Self::Unchanged, other) | (other, Self::Unchanged) => other,
            (Self::Failed(mut outages), Self::Failed(mut more)) => {
                more.retain(|outage| !outages.contains(outage));
                outages.append(&mut more);
                Self::Failed(outages)
            }
        }
    }

    /// The sources that failed, where that leaves the answer open.
    pub fn outages(&self) -> &[Outage] {
        match self {
            Self::Failed(outages) => outages,
            Self::Changed | Self::Unchanged => &[],
        }
    }

    fn of(is_same: Result<bool, Outage>) -> Self {
        match is_same {
            Ok(true) => Self::Unchanged,
            Ok(false) => Self::Changed,
            Err(outage) => Self::Failed(vec![outage]),
        }
    }
}

/// What OSV lists for each version that any of the servers has.
struct Listed<'a> {
    hits: HashMap<&'a str, (PackageRef, Vec<Hit>)>,
    outage: Option<Outage>,
}

impl Collector {
    /// A look for each of the servers, out of one query for each thousand distinct versions.
    pub async fn look_at_advisories(&self, servers: &[&Fingerprint]) -> Vec<Look> {
        let distinct: HashSet<_> = servers
            .iter()
            .flat_map(|fingerprint| fingerprint.asked())
            .collect();
        let (urls, packages): (Vec<_>, Vec<_>) = distinct
            .into_iter()
            .filter_map(|url| Some((url, PackageRef::try_from(url.to_owned()).ok()?)))
            .unzip();
        let (hits, outage) = osv::affecting_now(&self.sources, &packages).await;
        let listed = Listed {
            hits: urls
                .into_iter()
                .zip(packages.into_iter().zip(hits))
                .collect(),
            outage,
        };
        let mut comparisons = Vec::new();
        for fingerprint in servers {
            comparisons.push(listed.is_as_before(&self.sources, fingerprint));
        }
        let answers = join_all(comparisons).await;
        answers.into_iter().map(Look::of).collect()
    }

    /// The malware advisories about each exact version that a report names.
    pub(crate) async fn malware_in(
        &self,
        report: Option<&Report>,
    ) -> Vec<(PackageRef, Vec<Advisory>)> {
        let mut asked = Vec::new();
        let subject = report.map(|report| &report.subject);
        let packages = subject
            .iter()
            .flat_map(|it| it.packages.iter().chain(&it.companions));
        // A package that was not reached keeps the range that it was named with.
        for package in packages.filter(|it| it.version().is_some()).cloned() {
            asked.push(async move {
                let found = advisories::of_removed(&self.sources, &package).await.found;
                (package, found)
            });
        }
        join_all(asked).await
    }

    /// Looks at a server's listing, repository, packages and endpoints. It downloads no archive,
    /// and calls GitHub's API only about a repository without any file.
    pub(crate) async fn look_at_parts(&self, subject: &Subject, earlier: &Fingerprint) -> Look {
        let run = self.run(subject, Vec::new(), None, Depth::Look(earlier));
        let Collected::Server(facts) = run.await else {
            return Look::Changed;
        };
        let look = earlier
            .matches(&facts)
            .into_iter()
            .map(Look::of)
            .fold(Look::Unchanged, Look::and);
        let Some(repository) = &facts.repository else {
            return look;
        };
        // The check that follows must not go by what the forge said before. A repository can vanish
        // in the middle of a look, so one missing file is enough.
        if repository.landmarks != earlier.landmarks && look == Look::Changed {
            forge::forget_record(&self.sources, &repository.named);
        }
        look.and(self.look_at_record(repository, earlier).await)
    }

    /// No file tells an empty repository from a deleted one.
    async fn look_at_record(&self, repository: &RepositoryFacts, earlier: &Fingerprint) -> Look {
        if !earlier.repository_exists || !earlier.landmarks.is_empty() {
            return Look::Unchanged;
        }
        forge::forget_record(&self.sources, &repository.named);
        let record = forge::record(&self.sources, &repository.named).await;
        Look::of(record.map(|record| record.is_some()))
    }
}

impl Listed<'_> {
    async fn is_as_before(&self, sources: &Sources, earlier: &Fingerprint) -> Result<bool, Outage> {
        let mut present = BTreeMap::new();
        for url in earlier.asked() {
            let Some((package, hits)) = self.hits.get(url) else {
                continue;
            };
            for hit in hits {
                present.entry(hit.id.as_str()).or_insert((hit, package));
            }
        }
        if let Some(outage) = &self.outage
            && earlier.asked().next().is_some()
        {
            return Err(outage.clone());
        }
        let Some(known) = &earlier.advisories else {
            return Ok(false);
        };
        if !known.keys().eq(present.keys()) {
            return Ok(false);
        }
        // An advisory may be rated anew, but most edits leave its rating as it was.
        for (id, known) in known {
            let (hit, package) = present[id.as_str()];
            if known.rating.is_some() && hit.modified != known.modified {
                let record = osv::record(sources, hit).await?;
                if !known.is_rated_like(&record.about(package, Vec::new())) {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }
}
