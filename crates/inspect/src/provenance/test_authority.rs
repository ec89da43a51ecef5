//! A whole Sigstore of our own, to sign test bundles: a certificate authority, a certificate
//! transparency log and a signature log, each with a fixed key.

use std::str::FromStr;
use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use p256::ecdsa::signature::Signer;
use p256::ecdsa::{Signature, SigningKey};
use p256::pkcs8::EncodePublicKey;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use x509_cert::der::asn1::{BitString, Ia5String, OctetString, UtcTime};
use x509_cert::der::oid::db::{rfc5280, rfc5912, rfc6962};
use x509_cert::der::oid::{AssociatedOid, ObjectIdentifier};
use x509_cert::der::{Decode, Encode, EncodePem, pem::LineEnding};
use x509_cert::ext::Extension;
use x509_cert::ext::pkix::name::GeneralName;
use x509_cert::ext::pkix::{
    BasicConstraints, ExtendedKeyUsage, KeyUsage, KeyUsages, SubjectAltName,
};
use x509_cert::name::Name;
use x509_cert::spki::{AlgorithmIdentifierOwned, SubjectPublicKeyInfoOwned};
use x509_cert::time::Validity;
use x509_cert::{Certificate, TbsCertificate, Version};

pub(super) const REPOSITORY: &str = "https://github.com/acme/tides";
pub(super) const COMMIT: &str = "0123456789abcdef0123456789abcdef01234567";
pub(super) const WORKFLOW: &str = "https://github.com/acme/tides/.github/workflows/a.yml@main";
pub(super) const LOG_INDEX: u64 = 1;
/// When the signing certificate is issued, in seconds since 1970.
pub(super) const ISSUED_AT: u64 = 1_700_000_000;
pub(super) const CERTIFICATE_SECONDS: u64 = 600;

const AUTHORITY_NAME: &str = "CN=Test authority";
const PAYLOAD_TYPE: &str = "application/vnd.in-toto+json";
/// The last number of each Fulcio extension that is used, and its value.
const CLAIMS: [(u32, &str); 6] = [
    (14, "refs/heads/main"),
    (8, super::GITHUB_ISSUER),
    (12, REPOSITORY),
    (13, COMMIT),
    (15, "42"),
    (18, WORKFLOW),
];

struct Key(SigningKey);

impl Key {
    fn new(seed: u8) -> Self {
        Self(SigningKey::from_slice(&[seed; 32]).unwrap())
    }

    fn public(&self) -> Vec<u8> {
        let key = p256::PublicKey::from(self.0.verifying_key());
        key.to_public_key_der().unwrap().into_vec()
    }

    fn id(&self) -> [u8; 32] {
        Sha256::digest(self.public()).into()
    }

    fn sign(&self, message: impl AsRef<[u8]>) -> Vec<u8> {
        let signature: Signature = self.0.sign(message.as_ref());
        signature.to_der().as_bytes().to_vec()
    }

    fn as_trusted_log(&self) -> Value {
        json!({
            "baseUrl": "https://log.example",
            "hashAlgorithm": "SHA2_256",
            "publicKey": {
                "rawBytes": STANDARD.encode(self.public()),
                "keyDetails": "PKIX_ECDSA_P256_SHA_256",
                "validFor": {"start": "2020-01-01T00:00:00Z"},
            },
            "logId": {"keyId": STANDARD.encode(self.id())},
        })
    }
}

pub(super) struct Authority {
    root: Key,
    certificate_log: Key,
    signature_log: Key,
    signer: Key,
}

impl Authority {
    pub(super) fn new() -> Self {
        Self {
            root: Key::new(1),
            certificate_log: Key::new(2),
            signature_log: Key::new(3),
            signer: Key::new(4),
        }
    }

    pub(super) fn trusted_root(&self) -> String {
        let extensions = vec![
            standard(BasicConstraints {
                ca: true,
                path_len_constraint: None,
            }),
            standard(KeyUsage(KeyUsages::KeyCertSign.into())),
        ];
        let root = self.issue(unsigned(&self.root, AUTHORITY_NAME, extensions));
        let root = json!({
            "mediaType": "application/vnd.dev.sigstore.trustedroot+json;version=0.1",
            "tlogs": [self.signature_log.as_trusted_log()],
            "ctlogs": [self.certificate_log.as_trusted_log()],
            "certificateAuthorities": [{
                "subject": {"organization": "Test", "commonName": "Test authority"},
                "uri": "https://authority.example",
                "certChain": {"certificates": [{"rawBytes": STANDARD.encode(der(&root))}]},
                "validFor": {"start": "2020-01-01T00:00:00Z"},
            }],
        });
        root.to_string()
    }

    /// Signs the statement, and logs it at that time.
    pub(super) fn bundle(&self, statement: &Value, logged_at: u64) -> Value {
        let payload = statement.to_string();
        let (type_length, length) = (PAYLOAD_TYPE.len(), payload.len());
        let signed = format!("DSSEv1 {type_length} {PAYLOAD_TYPE} {length} {payload}");
        let signature = STANDARD.encode(self.signer.sign(signed));
        let certificate = self.signing_certificate();
        let hash = json!({"algorithm": "sha256", "value": hex::encode(Sha256::digest(&payload))});
        let verifier = STANDARD.encode(certificate.to_pem(LineEnding::LF).unwrap());
        let body = json!({"apiVersion": "0.0.1", "kind": "dsse", "spec": {
            "envelopeHash": hash,
            "payloadHash": hash,
            "signatures": [{"signature": signature, "verifier": verifier}],
        }});
        json!({
            "mediaType": "application/vnd.dev.sigstore.bundle.v0.3+json",
            "verificationMaterial": {
                "certificate": {"rawBytes": STANDARD.encode(der(&certificate))},
                "tlogEntries": [self.log_entry(&body.to_string(), logged_at)],
            },
            "dsseEnvelope": {
                "payload": STANDARD.encode(payload),
                "payloadType": PAYLOAD_TYPE,
                "signatures": [{"sig": signature}],
            },
        })
    }

    /// The second entry of a log that has two.
    fn log_entry(&self, body: &str, logged_at: u64) -> Value {
        let log = &self.signature_log;
        let leaf = |entry: &str| Sha256::digest([b"\0", entry.as_bytes()].concat());
        let neighbour = leaf("an earlier entry");
        let root = Sha256::digest([&[1][..], &neighbour, &leaf(body)].concat());
        let root = STANDARD.encode(root);
        let note = format!("log.example\n2\n{root}\n");
        let note_signature = STANDARD.encode([&log.id()[..4], &log.sign(&note)].concat());
        let body = STANDARD.encode(body);
        // The keys are in the order of canonical JSON.
        let promise = json!({
            "body": body,
            "integratedTime": logged_at,
            "logID": hex::encode(log.id()),
            "logIndex": LOG_INDEX,
        });
        let promise = STANDARD.encode(log.sign(promise.to_string()));
        json!({
            "logIndex": LOG_INDEX.to_string(),
            "logId": {"keyId": STANDARD.encode(log.id())},
            "kindVersion": {"kind": "dsse", "version": "0.0.1"},
            "integratedTime": logged_at.to_string(),
            "inclusionPromise": {"signedEntryTimestamp": promise},
            "inclusionProof": {
                "logIndex": LOG_INDEX.to_string(),
                "rootHash": root,
                "treeSize": "2",
                "hashes": [STANDARD.encode(neighbour)],
                "checkpoint": {"envelope": format!("{note}\n— log.example {note_signature}\n")},
            },
            "canonicalizedBody": body,
        })
    }

    fn signing_certificate(&self) -> Certificate {
        let identity = GeneralName::UniformResourceIdentifier(Ia5String::new(WORKFLOW).unwrap());
        let mut extensions = vec![
            standard(KeyUsage(KeyUsages::DigitalSignature.into())),
            standard(ExtendedKeyUsage(vec![rfc5280::ID_KP_CODE_SIGNING])),
            standard(SubjectAltName(vec![identity])),
        ];
        extensions.extend(CLAIMS.map(|(number, value)| {
            let id = format!("1.3.6.1.4.1.57264.1.{number}");
            extension(id.parse().unwrap(), &value.to_owned())
        }));
        let precertificate = unsigned(&self.signer, "CN=Workflow", extensions.clone());
        extensions.push(self.certificate_timestamp(&precertificate));
        self.issue(unsigned(&self.signer, "CN=Workflow", extensions))
    }

    /// The certificate log's receipt, laid out as in RFC 6962, section 3.2.
    fn certificate_timestamp(&self, precertificate: &TbsCertificate) -> Extension {
        const VERSION_1: &[u8] = &[0];
        const OF_A_CERTIFICATE: &[u8] = &[0];
        const PRECERTIFICATE: &[u8] = &[0, 1];
        const NO_EXTENSIONS: &[u8] = &[0, 0];
        const ECDSA_WITH_SHA256: &[u8] = &[4, 3];
        let time = (ISSUED_AT * 1000).to_be_bytes();
        let signed = [
            VERSION_1,
            OF_A_CERTIFICATE,
            &time,
            PRECERTIFICATE,
            &self.root.id(),
            &with_length(3, &der(precertificate)),
            NO_EXTENSIONS,
        ];
        let receipt = [
            VERSION_1,
            &self.certificate_log.id(),
            &time,
            NO_EXTENSIONS,
            ECDSA_WITH_SHA256,
            &with_length(2, &self.certificate_log.sign(signed.concat())),
        ];
        let list = with_length(2, &with_length(2, &receipt.concat()));
        extension(rfc6962::CT_PRECERT_SCTS, &OctetString::new(list).unwrap())
    }

    fn issue(&self, tbs_certificate: TbsCertificate) -> Certificate {
        let signature = self.root.sign(der(&tbs_certificate));
        Certificate {
            signature_algorithm: tbs_certificate.signature.clone(),
            signature: BitString::from_bytes(&signature).unwrap(),
            tbs_certificate,
        }
    }
}

fn unsigned(key: &Key, subject: &str, extensions: Vec<Extension>) -> TbsCertificate {
    let time = |seconds| UtcTime::from_unix_duration(Duration::from_secs(seconds)).unwrap();
    TbsCertificate {
        version: Version::V3,
        serial_number: 1_u8.into(),
        signature: AlgorithmIdentifierOwned {
            oid: rfc5912::ECDSA_WITH_SHA_256,
            parameters: None,
        },
        issuer: Name::from_str(AUTHORITY_NAME).unwrap(),
        validity: Validity {
            not_before: time(ISSUED_AT).into(),
            not_after: time(ISSUED_AT + CERTIFICATE_SECONDS).into(),
        },
        subject: Name::from_str(subject).unwrap(),
        subject_public_key_info: SubjectPublicKeyInfoOwned::from_der(&key.public()).unwrap(),
        issuer_unique_id: None,
        subject_unique_id: None,
        extensions: Some(extensions),
    }
}

fn standard<T: AssociatedOid + Encode>(value: T) -> Extension {
    extension(T::OID, &value)
}

fn extension(extn_id: ObjectIdentifier, value: &impl Encode) -> Extension {
    Extension {
        extn_id,
        critical: false,
        extn_value: OctetString::new(der(value)).unwrap(),
    }
}

fn der(value: &impl Encode) -> Vec<u8> {
    value.to_der().unwrap()
}

fn with_length(length_bytes: usize, content: &[u8]) -> Vec<u8> {
    let length = (content.len() as u32).to_be_bytes();
    [&length[4 - length_bytes..], content].concat()
}
