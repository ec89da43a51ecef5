//! Verifies attestations against Sigstore's trusted root, offline.

mod crypto;
mod reply;
#[cfg(test)]
mod test_authority;
#[cfg(test)]
mod tests;

use mcp_vet_engine::facts::{Attestation, AttestationFlaw, Build};
use serde_json::Value;
use sigstore_verify::crypto::{CertificateInfo, Error as CryptoError, install_default_provider};
use sigstore_verify::trust_root::{SIGSTORE_PRODUCTION_TRUSTED_ROOT, TrustedRoot};
use sigstore_verify::types::{ArtifactDigest, Bundle, HashAlgorithm};
use sigstore_verify::{
    CertificateError, Error, TransparencyLogError, VerificationPolicy, Verifier,
};

use crate::files::digest::{self, Algorithm, Digest};
use reply::{Kind, Statement};

/// Registries serve one or two. Each costs several signature checks.
const ATTESTATION_LIMIT: usize = 16;
const GITHUB_ISSUER: &str = "https://token.actions.githubusercontent.com";

/// Verifies the provenance in a reply of npm's attestations route or PyPI's integrity route.
///
/// `subject` is the name that the statement must give: a package URL for npm, the file name for
/// PyPI. `digest` is the registry's, as for [`read_archive`](crate::read_archive). The caller
/// compares the repository.
pub fn verify_provenance(reply: &[u8], subject: &str, digest: &str) -> Attestation {
    let artifact = Artifact::new(Some(subject), digest);
    verify(
        SIGSTORE_PRODUCTION_TRUSTED_ROOT,
        reply::bundles(reply),
        &artifact,
    )
}

/// Verifies one bare Sigstore bundle about an image or a release file, whose digest is
/// `sha256:HEX`.
///
/// Such a statement may list several subjects under any names, so the digest alone decides.
pub fn verify_image_provenance(bundle: &[u8], digest: &str) -> Attestation {
    let artifact = Artifact::new(None, digest);
    verify(
        SIGSTORE_PRODUCTION_TRUSTED_ROOT,
        reply::bare_bundle(bundle),
        &artifact,
    )
}

/// What an attestation must be about.
struct Artifact<'a> {
    /// If it is given, the statement must have this subject and no other.
    name: Option<&'a str>,
    digests: Vec<Digest>,
}

impl<'a> Artifact<'a> {
    fn new(name: Option<&'a str>, digest: &str) -> Self {
        let digests = digest::parse(digest);
        Self { name, digests }
    }

    fn has_name_in(&self, statement: &Statement) -> bool {
        self.name.is_none_or(
            |name| matches!(statement.subject.as_slice(), [only] if same_name(&only.name, name)),
        )
    }
}

fn verify(
    trusted_root: &str,
    bundles: Result<Vec<Value>, String>,
    artifact: &Artifact,
) -> Attestation {
    // An error only means that an earlier call installed it.
    let _ = install_default_provider(&crypto::RustCrypto);
    bundles
        .and_then(|bundles| verify_each(trusted_root, &bundles, artifact))
        .unwrap_or_else(Attestation::Unverifiable)
}

fn verify_each(
    trusted_root: &str,
    bundles: &[Value],
    artifact: &Artifact,
) -> Result<Attestation, String> {
    if bundles.len() > ATTESTATION_LIMIT {
        return Err(format!(
            "the reply holds more than {ATTESTATION_LIMIT} attestations"
        ));
    }
    let root = TrustedRoot::from_json(trusted_root).map_err(|error| error.to_string())?;
    let verifier = Verifier::new(&root).map_err(|error| error.to_string())?;
    let results = bundles.iter().map(|bundle| {
        verify_bundle(&verifier, bundle, artifact).unwrap_or_else(Attestation::Unverifiable)
    });
    Ok(results
        .min_by_key(precedence)
        .unwrap_or(Attestation::Absent))
}

/// A good attestation does not excuse a forged one beside it, and an unknown one does not spoil a
/// good one.
fn precedence(result: &Attestation) -> u8 {
    match result {
        Attestation::Invalid(_) => 0,
        Attestation::Verified(Build {
            repository: Some(_),
            ..
        }) => 1,
        Attestation::Verified(_) => 2,
        Attestation::Unverifiable(_) => 3,
        Attestation::Absent => 4,
    }
}

fn verify_bundle(
    verifier: &Verifier,
    json: &Value,
    artifact: &Artifact,
) -> Result<Attestation, String> {
    let statement = Statement::of(json).ok_or("the attestation holds no readable statement")?;
    match statement.kind() {
        Kind::Provenance => {}
        Kind::SaysNothingOfSource => return Ok(Attestation::Absent),
        Kind::Unknown(kind) => {
            return Err(format!("the attestation is of an unknown kind: {kind}"));
        }
    }
    let bundle = Bundle::from_json(&json.to_string())
        .map_err(|error| format!("the bundle cannot be read: {error}"))?;
    if bundle.signing_certificate().is_none() {
        return Err("the attestation is signed with a key, not a certificate".into());
    }
    let digest = comparable_digest(&statement, &artifact.digests)
        .ok_or("the registry's digest is of another algorithm")?;
    let verified = match verifier.verify(digest, &bundle, &VerificationPolicy::any_identity()) {
        Ok(verified) => verified,
        Err(error) => return Ok(classify(&error)),
    };
    if !artifact.has_name_in(&statement) {
        return Ok(Attestation::Invalid(AttestationFlaw::OtherSubject));
    }
    let certificate = verified
        .certificate()
        .ok_or("the attestation has no certificate")?;
    let index = &json["verificationMaterial"]["tlogEntries"][0]["logIndex"];
    let log_index = index.as_u64().or_else(|| index.as_str()?.parse().ok());
    Ok(Attestation::Verified(Build {
        log_index,
        ..build(certificate)
    }))
}

fn comparable_digest(statement: &Statement, digests: &[Digest]) -> Option<ArtifactDigest> {
    digests.iter().find_map(|digest| {
        let (name, algorithm) = match digest.algorithm {
            Algorithm::Sha256 => ("sha256", HashAlgorithm::Sha2256),
            Algorithm::Sha512 => ("sha512", HashAlgorithm::Sha2512),
            Algorithm::Sha1 | Algorithm::Sha384 => return None,
        };
        statement
            .subject
            .iter()
            .find(|subject| subject.digest.contains_key(name))?;
        ArtifactDigest::new(algorithm, digest.bytes.clone()).ok()
    })
}

/// Package URLs may or may not escape `@` and `+`, and PyPI compares file names in normal form.
fn same_name(stated: &str, expected: &str) -> bool {
    let normal = |name: &str| {
        if name.starts_with("pkg:") {
            name.replace("%40", "@").replace("%2B", "+")
        } else {
            name.to_lowercase().replace(['_', '.'], "-")
        }
    };
    normal(stated) == normal(expected)
}

/// Our trusted root can be older than the attestation, so what it does not know is no sign of
/// forgery.
fn classify(error: &Error) -> Attestation {
    let flaw = match error {
        Error::ArtifactMismatch { .. } => {
            return Attestation::Invalid(AttestationFlaw::OtherSubject);
        }
        Error::SignatureInvalid { source, .. } => {
            !matches!(source, CryptoError::UnsupportedAlgorithm(_))
        }
        Error::Certificate(CertificateError::ChainInvalid(why)) => {
            !why.contains("UnknownIssuer") && !why.contains("Unsupported")
        }
        Error::Certificate(why) => {
            matches!(
                why,
                CertificateError::NotYetValid { .. } | CertificateError::Expired { .. }
            )
        }
        Error::TransparencyLog(why) => matches!(
            why,
            TransparencyLogError::InclusionProof(_)
                | TransparencyLogError::CheckpointRootMismatch { .. }
                | TransparencyLogError::Checkpoint(_)
                | TransparencyLogError::InclusionPromise(_)
                | TransparencyLogError::EntryMismatch(_)
                | TransparencyLogError::IntegratedTimeOutsideCertificate { .. }
        ),
        _ => false,
    };
    if flaw {
        Attestation::Invalid(AttestationFlaw::Signature(error.to_string()))
    } else {
        Attestation::Unverifiable(error.to_string())
    }
}

/// The certificate is the authority: the build itself writes the predicate. Its SAN can name a
/// reusable workflow's repository, so it never stands in for the source.
fn build(certificate: &CertificateInfo) -> Build {
    let claims = &certificate.ci_claims;
    let early = &claims.deprecated_github;
    let early_repository = early
        .workflow_repository
        .as_ref()
        .filter(|_| certificate.issuer.as_deref() == Some(GITHUB_ISSUER))
        .map(|name| format!("https://github.com/{name}"));
    let signer = certificate
        .identity
        .as_ref()
        .map(|identity| identity.as_str().to_owned());
    Build {
        repository: claims.source_repository_uri.clone().or(early_repository),
        repository_id: claims.source_repository_identifier.clone(),
        commit: claims
            .source_repository_digest
            .clone()
            .or_else(|| early.workflow_sha.clone()),
        branch: claims.source_repository_ref.clone(),
        workflow: claims.build_config_uri.clone().or(signer),
        log_index: None,
    }
}
