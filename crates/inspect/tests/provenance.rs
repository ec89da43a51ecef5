//! Replies that hold no signature, and real ones.
//!
//! Real attestations are other people's data. Their tests read the folder that `MCP_VET_CAPTURES`
//! names. The same rules are tested on bundles of our own in `src/provenance/tests.rs`.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use mcp_vet_engine::facts::{Attestation, AttestationFlaw};
use mcp_vet_inspect::verify_provenance;
use serde_json::{Value, json};

const PLAYWRIGHT: [&str; 3] = [
    "npm-attestations/playwright-cli-0.1.1",
    "pkg:npm/%40playwright/cli@0.1.1",
    "sha512-9k11ZfDwAfMVDDIuEVW1Wvs8SoDNXIY1dNQ+9C9/SS8ZmElkcxesu5eoL7vNa96ntibUGaq1TM2qQoqvdl/I9g==",
];
const VISOR: [&str; 3] = [
    "npm-attestations/gundam-visor-1.0.1",
    "pkg:npm/gundam-visor@1.0.1",
    "sha512-jZ15cvZ2UWx1AUqgdOEa5gTZjwtk7Gclph4oOP89qxYhGPpxQz+zHhVQ0wvQ3snQhs4DK5RFe1g5AMUHrPOcQA==",
];
const WHEEL: [&str; 3] = [
    "pypi-integrity/abi3info-wheel",
    "abi3info-2024.10.8-py3-none-any.whl",
    "sha256:b0236c6707783f93971274101e119055192cef0925f5b7cebdad03c69dc5a499",
];
const SDIST: [&str; 3] = [
    "pypi-integrity/pypi-attestations-sdist",
    "pypi_attestations-0.0.19.tar.gz",
    "sha256:9bb1add04b1b4e182be6b0b80931593f7a291eb49d69b4fd728a5d4cbcdc4bd3",
];

fn capture(name: &str) -> Value {
    let folder = std::env::var("MCP_VET_CAPTURES").expect("MCP_VET_CAPTURES names a folder");
    let bytes = std::fs::read(format!("{folder}/{name}.json")).expect("the capture");
    let json: Value = serde_json::from_slice(&bytes).expect("JSON");
    if json.get("envelope").is_some() {
        json!({"attestation_bundles": [{"attestations": [json]}]})
    } else {
        json
    }
}

fn verify(reply: &Value, subject: &str, digest: &str) -> Attestation {
    verify_provenance(reply.to_string().as_bytes(), subject, digest)
}

fn unsigned(predicate_type: &str) -> Value {
    let subject = json!({"name": "a", "digest": {"sha512": "00"}});
    let statement = json!({"predicateType": predicate_type, "subject": [subject]});
    let envelope = json!({"payload": STANDARD.encode(statement.to_string())});
    json!({"attestations": [{"bundle": {"dsseEnvelope": envelope}}]})
}

#[test]
fn what_cannot_be_read_is_no_forgery() {
    assert!(matches!(
        verify_provenance(b"<html>", "a", VISOR[2]),
        Attestation::Unverifiable(_)
    ));
    let replies = [
        json!({}),
        json!({"attestations": [1]}),
        unsigned("https://slsa.dev/provenance/v9"),
        unsigned("https://slsa.dev/provenance/v1"),
    ];
    for reply in replies {
        assert!(
            matches!(verify(&reply, "a", VISOR[2]), Attestation::Unverifiable(_)),
            "{reply}"
        );
    }
}

#[test]
fn a_receipt_is_no_provenance() {
    let receipt = unsigned("https://github.com/npm/attestation/tree/main/specs/publish/v0.1");
    for reply in [
        receipt,
        json!({"attestations": []}),
        json!({"attestation_bundles": []}),
    ] {
        assert_eq!(verify(&reply, "a", VISOR[2]), Attestation::Absent);
    }
}

#[test]
#[ignore = "needs MCP_VET_CAPTURES"]
fn real_attestations_name_their_source() {
    let cases = [
        (
            PLAYWRIGHT,
            "github.com/microsoft/playwright-cli",
            "d1c6d111",
        ),
        (VISOR, "github.com/ramonpetgrave64/gundam-visor", "59950082"),
        (
            [
                "npm-attestations/reusable-workflow-1.0.5",
                "pkg:npm/%40laurentsimon/provenance-npm-test@1.0.5",
                "sha512-VjvG2Ix8xgkXsTz0g4Rz7upux+oEMPJnKxb0PCpcgsI5lJx8rn/hO747MNBXHD5W3mJKox6kPJjBLx8ZC4p8oA==",
            ],
            "github.com/laurentsimon/provenance-npm-test",
            "",
        ),
        (
            [
                "npm-attestations/sigstore-1.0.0",
                "pkg:npm/sigstore@1.0.0",
                "sha512-e+qfbn/zf1+rCza/BhIA//Awmf0v1pa5HQS8Xk8iXrn9bgytytVLqYD0P7NSqZ6IELTgq+tcDvLPkQjNHyWLNg==",
            ],
            "github.com/sigstore/sigstore-js",
            "",
        ),
        (WHEEL, "github.com/woodruffw/abi3info", "c1b8afd3"),
        (
            [
                "pypi-integrity/abi3info-sdist",
                "abi3info-2024.10.8.tar.gz",
                "sha256:f81f9513cba039a5231d6523ca58b071d1d96afe430cd576bfda3e73c8b4e55f",
            ],
            "github.com/woodruffw/abi3info",
            "",
        ),
        (
            SDIST,
            "github.com/trailofbits/pypi-attestations",
            "08802efe",
        ),
        (
            ["pypi-integrity/single-attestation-slsa", SDIST[1], SDIST[2]],
            "github.com/trailofbits/pypi-attestations",
            "08802efe",
        ),
        (
            [
                "pypi-integrity/single-attestation-gitlab",
                "gitlab_oidc_project-0.0.3.tar.gz",
                "sha256:c1ca9b0d85df1606451098233018534497bf584362e10e4a8c21dfaea92c02a8",
            ],
            "gitlab.com/facutuesca/gitlab-oidc-project",
            "",
        ),
    ];
    for ([name, subject, digest], repository, commit) in cases {
        let reply = capture(name);
        let result = verify(&reply, subject, digest);
        let Attestation::Verified(build) = result else {
            panic!("{name}: {result:?}")
        };
        assert_eq!(build.repository, Some(format!("https://{repository}")));
        assert!(
            build.commit.unwrap().starts_with(commit)
                && build.workflow.is_some()
                && build.log_index.is_some(),
            "{name}"
        );
    }
}

#[test]
#[ignore = "needs MCP_VET_CAPTURES"]
fn another_subject_is_invalid() {
    let cases = [
        [PLAYWRIGHT[0], PLAYWRIGHT[1], VISOR[2]],
        [PLAYWRIGHT[0], VISOR[1], PLAYWRIGHT[2]],
        ["pypi-integrity/abi3info-sdist", WHEEL[1], WHEEL[2]],
    ];
    for [name, subject, digest] in cases {
        let reply = capture(name);
        assert_eq!(
            verify(&reply, subject, digest),
            Attestation::Invalid(AttestationFlaw::OtherSubject)
        );
    }
}

#[test]
#[ignore = "needs MCP_VET_CAPTURES"]
fn tampering_is_invalid_and_an_unknown_log_is_not() {
    let altered = capture("npm-attestations/gundam-visor-1.0.1-bad-signature");
    let reply = capture(WHEEL[0]);
    let is_forged = |result: &Attestation| {
        matches!(result, Attestation::Invalid(AttestationFlaw::Signature(_)))
    };
    assert!(is_forged(&verify(&altered, VISOR[1], VISOR[2])));

    let with_last_bit_flipped = |path: &str| {
        let mut reply = reply.clone();
        let field = reply
            .pointer_mut(&format!("/attestation_bundles/0/attestations/0/{path}"))
            .unwrap();
        let mut bytes = STANDARD.decode(field.as_str().unwrap()).unwrap();
        *bytes.last_mut().unwrap() ^= 1;
        *field = STANDARD.encode(bytes).into();
        verify(&reply, WHEEL[1], WHEEL[2])
    };
    let entry = "verification_material/transparency_entries/0";
    for path in [
        "envelope/signature",
        "verification_material/certificate",
        &format!("{entry}/inclusionPromise/signedEntryTimestamp"),
        &format!("{entry}/inclusionProof/hashes/0"),
    ] {
        let result = with_last_bit_flipped(path);
        assert!(is_forged(&result), "{path}: {result:?}");
    }
    assert!(matches!(
        with_last_bit_flipped(&format!("{entry}/logId/keyId")),
        Attestation::Unverifiable(_)
    ));
}
