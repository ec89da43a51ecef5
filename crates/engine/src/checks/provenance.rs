//! The published file was built from this repository.

use super::{Attempt, Judgement, is_same_repository, known_repository, short_commit};
use crate::facts::{
    Attestation, AttestationFlaw, Build, Cause, Facts, Outage, PackageFacts, Provenance, Release,
};
use crate::message::Wording;
use crate::report::{Evidence, WarningId};
use crate::rules::{Group, Rule};
use crate::{Message, say};

pub(super) const RULE: Rule = Rule {
    group: Group::Origin,
    weight: 10,
    title: Wording {
        english: "Provenance",
        german: "Herkunftsnachweis",
    },
    fails_when: Wording {
        english: "Fails when an attestation does not verify, or is for another file or repository.",
        german: "Scheitert, wenn ein Nachweis ungültig ist oder für eine andere Datei oder ein \
            anderes Repository gilt.",
    },
    outage_hides_serious: false,
    effort_to_mend: 9,
};

pub(super) fn check<'a>(
    facts: &'a Facts,
    package: &'a PackageFacts,
    release: &'a Release,
) -> Attempt<'a> {
    let label = release.package.label();
    let absent = || {
        Judgement::skipped(say::provenance_absent(&label), say::remedy_provenance())
            .seen_at(&release.url)
    };
    let Some(provenance) = package.provenance.known()? else {
        return Ok(absent());
    };
    let bad = |reason: Message| {
        Judgement::fail(reason, say::remedy_provenance())
            .seen_at(&provenance.url)
            .warning(WarningId::BadProvenance)
    };
    let unread = match provenance.attestation.known() {
        Ok(None | Some(Attestation::Absent)) => return Ok(absent()),
        Ok(Some(Attestation::Invalid(AttestationFlaw::Signature(detail)))) => {
            return Ok(bad(say::provenance_invalid(&label, detail)));
        }
        Ok(Some(Attestation::Invalid(AttestationFlaw::OtherSubject))) => {
            return Ok(bad(say::provenance_other_subject(&label)));
        }
        Ok(Some(Attestation::Verified(build))) => {
            let Some(source) = &build.repository else {
                let reason = say::provenance_without_source(&label);
                return Ok(
                    Judgement::skipped(reason, say::remedy_provenance()).seen_at(&provenance.url)
                );
            };
            let judgement = match is_own_build(facts, provenance, build)? {
                true => Judgement::pass(say::provenance_verified())
                    .see(say::attestation_of(&label), &provenance.url),
                false => bad(say::provenance_other_repository(&label, source)),
            };
            return Ok(judgement.with(build_evidence(provenance, build)));
        }
        Ok(Some(Attestation::Unverifiable(_))) => Outage::new(
            release.package.ecosystem().source(),
            Cause::UnknownAttestation,
        ),
        Err(outage) => outage.clone(),
    };
    match provenance.vouched.found() {
        Some(build) if facts.repository.is_some() && is_own_build(facts, provenance, build)? => {
            let page = release.package.page();
            Ok(Judgement::pass(say::provenance_vouched())
                .seen_at(&page)
                .with(build_evidence(provenance, build)))
        }
        _ => Ok(Judgement::unavailable(&unread)),
    }
}

fn is_own_build<'a>(
    facts: &'a Facts,
    provenance: &Provenance,
    build: &Build,
) -> Result<bool, &'a Outage> {
    let Some(repository) = known_repository(facts)? else {
        return Ok(true);
    };
    let Some(source) = &provenance.source else {
        return Ok(false);
    };
    let own_id = repository
        .record
        .found()
        .map(|record| record.id.to_string());
    let same_id = source.host() == repository.named.host()
        && own_id.is_some()
        && own_id == build.repository_id;
    Ok(same_id || is_same_repository(repository, source)?)
}

fn build_evidence(provenance: &Provenance, build: &Build) -> impl Iterator<Item = Evidence> {
    let commit = provenance
        .source
        .as_ref()
        .zip(build.commit.as_ref())
        .map(|(source, commit)| {
            Evidence::new(
                say::built_from(source.path(), short_commit(commit)),
                Some(&source.commit_url(commit)),
            )
        });
    let workflow = build
        .workflow
        .as_ref()
        .map(|workflow| Evidence::new(say::built_by(workflow), None));
    let entry = build.log_index.map(|index| {
        Evidence::new(
            say::logged_as(index),
            Some(&format!("https://search.sigstore.dev/?logIndex={index}")),
        )
    });
    [commit, workflow, entry].into_iter().flatten()
}
