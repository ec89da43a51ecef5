//! Since its baseline, a young release has changed in a way that hijacked ones do.
//!
//! Each sign has honest causes too, so this says "wait" and accuses nobody.

use super::Findings;
use crate::facts::{
    Answer, Baseline, Facts, InstallCode, InstallKind, NewDependency, Outage, PackageFacts,
    Provenance, Release, RepositoryCopy,
};
use crate::manifests::PackageJson;
use crate::release_notes::{gained_install_code, listed};
use crate::report::{Evidence, Warning, WarningId};
use crate::rules::YOUNG_DEPENDENCY;
use crate::{Message, say};

/// A sign with its evidence, or the outage that hides whether there is one.
type Sign<'a> = Result<Option<(Message, Vec<Evidence>)>, &'a Outage>;

struct Comparison<'a> {
    facts: &'a Facts,
    package: &'a PackageFacts,
    release: &'a Release,
    baseline: &'a Baseline,
}

pub(super) fn check(facts: &Facts, findings: &mut Findings) {
    let id = WarningId::RiskyRelease;
    for package in facts.all_packages() {
        findings
            .unavailable
            .extend(package.earlier.outage().map(|outage| (id, outage.clone())));
        let (Some(release), Some(baseline)) = (package.release.found(), package.baseline()) else {
            continue;
        };
        let comparison = Comparison {
            facts,
            package,
            release,
            baseline,
        };
        for sign in comparison.signs() {
            match sign {
                Ok(Some((message, evidence))) => findings.warnings.push(Warning {
                    id,
                    message,
                    evidence,
                    advice: Some(say::pin_baseline(baseline.release.package.pinned())),
                }),
                Ok(None) => {}
                Err(outage) => findings.unavailable.push((id, outage.clone())),
            }
        }
    }
}

impl<'a> Comparison<'a> {
    fn signs(&self) -> Vec<Sign<'a>> {
        let mut signs = vec![self.install_code(), Ok(self.publisher()), self.build()];
        match self.baseline.new_dependencies.known() {
            Ok(new) => signs.extend(new.into_iter().flatten().map(|new| self.dependency(new))),
            Err(outage) => signs.push(Err(outage)),
        }
        signs
    }

    fn labels(&self) -> (String, &'a str) {
        let baseline = self.baseline.release.package.version();
        (self.release.package.label(), baseline.unwrap_or_default())
    }

    /// It has gained install-time code that the repository lacks.
    fn install_code(&self) -> Sign<'a> {
        let mut gained = gained_install_code(self.package);
        if gained.is_empty() {
            return Ok(None);
        }
        let copy = self.baseline.in_repository.known()?;
        gained.retain(|code| !copy.is_some_and(|copy| is_in(copy, code)));
        if gained.is_empty() {
            return Ok(None);
        }
        self.baseline.reading.known()?;
        let compared = copy.map(
            |RepositoryCopy {
                 repository,
                 revision,
                 ..
             }| {
                let url = repository.revision_url(revision);
                Evidence::new(say::compared_with(repository.path(), revision), Some(&url))
            },
        );
        let (package, baseline) = self.labels();
        let message = say::risky_install_code(package, listed(gained), baseline);
        Ok(Some((message, Vec::from_iter(compared))))
    }

    /// A new dependency is days old, and runs code at install. The latest patch of one that has
    /// long done so is no sign.
    fn dependency(&self, dependency: &'a NewDependency) -> Sign<'a> {
        let (Some(release), Some(archive)) = (dependency.release.known()?, &dependency.archive)
        else {
            return Ok(None);
        };
        if dependency.has_long_run_scripts
            || !release.is_younger_than(YOUNG_DEPENDENCY, self.facts.checked_at)
        {
            return Ok(None);
        }
        let code = match archive.reading.known() {
            Ok(Some(reading)) if !reading.install_code.is_empty() => listed(&reading.install_code),
            _ if !release.install_scripts.is_empty() => release.install_scripts.join(", "),
            other => return other.map(|_| None),
        };
        let message = say::risky_dependency(self.labels().0, release.package.label(), code);
        let evidence = Evidence::new(message.clone(), Some(&release.url));
        Ok(Some((message, vec![evidence])))
    }

    /// It has lost provenance, and has a new publisher.
    fn publisher(&self) -> Option<(Message, Vec<Evidence>)> {
        let (now, before) = (
            self.release.publisher.as_ref()?,
            self.baseline.release.publisher.as_ref()?,
        );
        // A record names an earlier version with provenance only where it has none itself.
        let has_lost_provenance =
            self.baseline.is_attested && self.release.earlier_provenance.is_some();
        if now == before || !has_lost_provenance {
            return None;
        }
        let (package, baseline) = self.labels();
        let message = match now.name == before.name {
            true => say::risky_publisher_address(package, &now.name, baseline),
            false => say::risky_publisher(package, &now.name, baseline, &before.name),
        };
        Some((
            message.clone(),
            vec![Evidence::new(message, Some(&self.release.url))],
        ))
    }

    /// Its provenance is valid, but from another repository, or from a new branch along with new
    /// install-time code. Names can be taken over, so repositories are told apart by their ids.
    fn build(&self) -> Sign<'a> {
        let Some(provenance) = self.package.provenance.found() else {
            return Ok(None);
        };
        let (Some(now), Some(earlier)) = (provenance.build(), self.baseline.provenance.known()?)
        else {
            return Ok(None);
        };
        if let Provenance {
            attestation: Answer::Failed(outage),
            ..
        } = earlier
        {
            return Err(outage);
        }
        let Some(before) = earlier.build() else {
            return Ok(None);
        };
        let (package, baseline) = self.labels();
        let gained = gained_install_code(self.package);
        // Each release has a tag of its own, so only a branch can be new.
        let branch = now
            .branch
            .as_ref()
            .and_then(|name| name.strip_prefix("refs/heads/"));
        let is_new_branch = before.branch.is_some() && before.branch != now.branch;
        let message = match (&now.repository_id, &before.repository_id, branch) {
            (Some(id), Some(earlier_id), _) if id != earlier_id => say::risky_repository(
                package,
                now.repository.as_deref().unwrap_or_default(),
                baseline,
            ),
            (.., Some(branch)) if is_new_branch && !gained.is_empty() => {
                self.baseline.reading.known()?;
                say::risky_branch(package, branch, baseline, listed(gained))
            }
            _ => return Ok(None),
        };
        Ok(Some((
            message.clone(),
            vec![Evidence::new(message, Some(&provenance.url))],
        )))
    }
}

fn is_in(copy: &RepositoryCopy, code: &InstallCode) -> bool {
    let Some(file) = copy
        .files
        .iter()
        .find(|file| file.path == code.location.file)
    else {
        return false;
    };
    // A file's quoting and spacing need not survive in the command that is read out of it.
    let bare = |text: &str| text.replace(|c: char| c.is_whitespace() || "\"'\\,".contains(c), "");
    match &code.kind {
        InstallKind::Script(name) => {
            let manifest = serde_json::from_str(file.text.trim_start_matches('\u{feff}'));
            let manifest = manifest.unwrap_or_default();
            PackageJson(&manifest).script(name) == Some(&code.command)
        }
        InstallKind::SdistBuild if code.command == file.path => true,
        _ => bare(&file.text).contains(&bare(&code.command)),
    }
}
