//! Every rule of verification, on bundles that the test authority signs.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::json;

use super::test_authority::{self as authority, Authority, ISSUED_AT};
use super::*;

const PACKAGE: &str = "pkg:npm/%40acme/tides@1.2.0";
const WHEEL: &str = "acme_tides-1.2.0-py3-none-any.whl";
const SLSA: &str = "https://slsa.dev/provenance/v1";
const OTHER_SUBJECT: Attestation = Attestation::Invalid(AttestationFlaw::OtherSubject);

fn digest(byte: u8) -> String {
    format!("sha256:{}", hex::encode([byte; 32]))
}

/// Its subjects have the digests of 1, 2 and so on.
fn statement(kind: &str, names: &[&str]) -> Value {
    let subject =
        |(name, byte)| json!({"name": name, "digest": {"sha256": hex::encode([byte; 32])}});
    json!({
        "_type": "https://in-toto.io/Statement/v1",
        "subject": names.iter().zip(1_u8..).map(subject).collect::<Vec<_>>(),
        "predicateType": kind,
        "predicate": {"repository": "https://github.com/someone/else"},
    })
}

fn bundle(names: &[&str]) -> Value {
    Authority::new().bundle(&statement(SLSA, names), ISSUED_AT + 1)
}

fn npm_reply(bundles: &[&Value]) -> Value {
    let attestations: Vec<_> = bundles.iter().map(|it| json!({"bundle": it})).collect();
    json!({"attestations": attestations})
}

fn verify_reply(reply: &Value, name: &str, digest: &str) -> Attestation {
    let bundles = reply::bundles(reply.to_string().as_bytes());
    let artifact = Artifact::new(Some(name), digest);
    verify(&Authority::new().trusted_root(), bundles, &artifact)
}

fn verify_package(bundles: &[&Value]) -> Attestation {
    verify_reply(&npm_reply(bundles), PACKAGE, &digest(1))
}

fn verify_image(bundle: &Value, digest: &str) -> Attestation {
    let bundles = reply::bare_bundle(bundle.to_string().as_bytes());
    let artifact = Artifact::new(None, digest);
    verify(&Authority::new().trusted_root(), bundles, &artifact)
}

fn verified() -> Attestation {
    Attestation::Verified(Build {
        repository: Some(authority::REPOSITORY.into()),
        repository_id: Some("42".into()),
        commit: Some(authority::COMMIT.into()),
        branch: Some("refs/heads/main".into()),
        workflow: Some(authority::WORKFLOW.into()),
        log_index: Some(authority::LOG_INDEX),
    })
}

fn with_last_bit_flipped(pointer: &str) -> Value {
    let mut bundle = bundle(&[PACKAGE]);
    let field = bundle.pointer_mut(pointer).unwrap();
    let mut bytes = STANDARD.decode(field.as_str().unwrap()).unwrap();
    *bytes.last_mut().unwrap() ^= 1;
    *field = STANDARD.encode(bytes).into();
    bundle
}

#[track_caller]
fn assert_forged(result: &Attestation) {
    let is_forged = matches!(result, Attestation::Invalid(AttestationFlaw::Signature(_)));
    assert!(is_forged, "{result:?}");
}

#[track_caller]
fn assert_unverifiable(result: &Attestation) {
    assert!(matches!(result, Attestation::Unverifiable(_)), "{result:?}");
}

#[test]
fn the_certificate_names_the_source_whatever_the_predicate_says() {
    assert_eq!(verify_package(&[&bundle(&[PACKAGE])]), verified());
}

#[test]
fn pypi_s_form_is_verified_and_its_file_names_are_normalised() {
    let bundle = bundle(&[WHEEL]);
    let (material, envelope) = (&bundle["verificationMaterial"], &bundle["dsseEnvelope"]);
    let attestation = json!({
        "version": 1,
        "verification_material": {
            "certificate": material["certificate"]["rawBytes"],
            "transparency_entries": material["tlogEntries"],
        },
        "envelope": {
            "statement": envelope["payload"],
            "signature": envelope["signatures"][0]["sig"],
        },
    });
    let reply = json!({"attestation_bundles": [{"attestations": [attestation]}]});
    let respelled = WHEEL.replace("acme_", "Acme.");
    assert_eq!(verify_reply(&reply, &respelled, &digest(1)), verified());
}

#[test]
fn another_name_another_digest_or_a_second_subject_is_invalid() {
    let reply = npm_reply(&[&bundle(&[PACKAGE])]);
    assert_eq!(verify_reply(&reply, WHEEL, &digest(1)), OTHER_SUBJECT);
    assert_eq!(verify_reply(&reply, PACKAGE, &digest(9)), OTHER_SUBJECT);
    assert_eq!(verify_package(&[&bundle(&[PACKAGE, WHEEL])]), OTHER_SUBJECT);
}

#[test]
fn an_image_is_any_one_of_the_subjects() {
    let bundle = bundle(&["images.example/a", "images.example/b"]);
    assert_eq!(verify_image(&bundle, &digest(2)), verified());
    assert_eq!(verify_image(&bundle, &digest(9)), OTHER_SUBJECT);
}

#[test]
fn a_bare_signature_or_a_bill_of_materials_is_no_provenance() {
    for kind in [
        "https://sigstore.dev/cosign/sign/v1",
        "https://spdx.dev/Document/v2.3",
    ] {
        let bundle = Authority::new().bundle(&statement(kind, &["a"]), ISSUED_AT);
        assert_eq!(verify_image(&bundle, &digest(1)), Attestation::Absent);
    }
}

#[test]
fn tampering_is_invalid() {
    for pointer in [
        "/dsseEnvelope/signatures/0/sig",
        "/verificationMaterial/certificate/rawBytes",
        "/verificationMaterial/tlogEntries/0/inclusionPromise/signedEntryTimestamp",
        "/verificationMaterial/tlogEntries/0/inclusionProof/hashes/0",
    ] {
        assert_forged(&verify_package(&[&with_last_bit_flipped(pointer)]));
    }
}

#[test]
fn signing_after_the_certificate_expired_is_invalid() {
    let too_late = ISSUED_AT + authority::CERTIFICATE_SECONDS + 1;
    let bundle = Authority::new().bundle(&statement(SLSA, &[PACKAGE]), too_late);
    assert_forged(&verify_package(&[&bundle]));
}

#[test]
fn an_unknown_log_or_authority_is_no_forgery_and_no_pass() {
    let unknown_log = with_last_bit_flipped("/verificationMaterial/tlogEntries/0/logId/keyId");
    assert_unverifiable(&verify_package(&[&unknown_log]));

    let ours = bundle(&[PACKAGE]);
    let (reply, bare) = (npm_reply(&[&ours]).to_string(), ours.to_string());
    assert_unverifiable(&verify_provenance(reply.as_bytes(), PACKAGE, &digest(1)));
    assert_unverifiable(&verify_image_provenance(bare.as_bytes(), &digest(1)));
}

#[test]
fn a_forged_attestation_decides_and_an_unreadable_one_does_not() {
    let good = bundle(&[PACKAGE]);
    let forged = with_last_bit_flipped("/dsseEnvelope/signatures/0/sig");
    assert_forged(&verify_package(&[&good, &forged]));
    assert_eq!(verify_package(&[&json!({}), &good]), verified());
}
