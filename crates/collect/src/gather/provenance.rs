//! Finds a release's attestation, and has it verified.

use mcp_vet_engine::PackageRef;
use mcp_vet_engine::facts::{Answer, Attestation, Outage, Provenance};
use mcp_vet_targets::repository_url;

use super::Run;
use crate::kinds::{Attested, File, Published, kind};
use crate::sources::deps_dev;

#[derive(Default)]
pub(super) struct Searched {
    pub(super) provenance: Answer<Provenance>,
    /// An earlier version with provenance, where this one has none.
    pub(super) earlier: Option<String>,
}

pub(super) async fn search(run: &Run<'_>, published: &Published) -> Searched {
    let package = &published.release.package;
    let Some(file) = published.file.as_ref().filter(|file| file.may_be_attested) else {
        return Searched::default();
    };
    let attested = kind(package.ecosystem()).attestation(run.sources, package, file);
    let (provenance, earlier) = match attested.await {
        Ok(Attested {
            bundle: Some((url, bundle)),
            ..
        }) => (
            Answer::Found(verify(run, package, file, url, bundle).await),
            None,
        ),
        Ok(Attested { earlier, .. }) => (Answer::Absent, earlier),
        Err(outage) => (Answer::Failed(outage), None),
    };
    Searched {
        provenance,
        earlier,
    }
}

async fn verify(
    run: &Run<'_>,
    package: &PackageRef,
    file: &File,
    url: String,
    bundle: Result<Vec<u8>, Outage>,
) -> Provenance {
    let attestation = async {
        let digest = file.digest.clone().unwrap_or_default();
        let verified = run
            .inspector
            .verify_provenance(bundle?, file.subject.clone(), digest);
        let verified = verified.await.map(Some);
        verified.map_err(|cause| Outage::new(package.ecosystem().source(), cause))
    };
    let attestation: Answer<_> = attestation.await.into();
    let is_unread = matches!(
        attestation,
        Answer::Failed(_) | Answer::Found(Attestation::Unverifiable(_))
    );
    let vouched = match package.ecosystem().deps_dev_system() {
        Some(_) if is_unread => deps_dev::verified_build(run.sources, package).await.into(),
        _ => Answer::Absent,
    };
    let mut provenance = Provenance {
        url,
        attestation,
        vouched,
        source: None,
    };
    let address = provenance
        .build()
        .and_then(|build| build.repository.as_deref());
    provenance.source = address
        .and_then(repository_url::parse)
        .map(|(name, _)| name);
    provenance
}
