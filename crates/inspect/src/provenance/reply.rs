//! Turns npm's and PyPI's replies into Sigstore bundles.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::Deserialize;
use serde_json::{Map, Value, json};

/// The signed claim inside a bundle.
#[derive(Deserialize)]
pub(super) struct Statement {
    #[serde(rename = "predicateType")]
    predicate_type: String,
    pub(super) subject: Vec<Subject>,
}

#[derive(Deserialize)]
pub(super) struct Subject {
    #[serde(default)]
    pub(super) name: String,
    pub(super) digest: Map<String, Value>,
}

pub(super) enum Kind {
    Provenance,
    /// npm's receipt for an upload, a bare signature of cosign, or a bill of materials.
    SaysNothingOfSource,
    Unknown(String),
}

impl Statement {
    pub(super) fn of(bundle: &Value) -> Option<Self> {
        let payload = STANDARD
            .decode(bundle["dsseEnvelope"]["payload"].as_str()?)
            .ok()?;
        serde_json::from_slice(&payload).ok()
    }

    pub(super) fn kind(&self) -> Kind {
        let address = self
            .predicate_type
            .strip_prefix("https://")
            .unwrap_or_default();
        match address.split_once('/') {
            Some(
                ("slsa.dev", "provenance/v1" | "provenance/v0.2") | (_, "attestations/publish/v1"),
            ) => Kind::Provenance,
            Some(("github.com", path))
                if path.starts_with("npm/attestation/tree/main/specs/publish/") =>
            {
                Kind::SaysNothingOfSource
            }
            Some(("sigstore.dev", "cosign/sign/v1") | ("spdx.dev" | "cyclonedx.org", _)) => {
                Kind::SaysNothingOfSource
            }
            _ => Kind::Unknown(self.predicate_type.clone()),
        }
    }
}

/// Every bundle in the reply. The labels around them are unsigned, and so ignored.
pub(super) fn bundles(reply: &[u8]) -> Result<Vec<Value>, String> {
    let reply: Value =
        serde_json::from_slice(reply).map_err(|error| format!("the reply is not JSON: {error}"))?;
    if let Some(attestations) = reply["attestations"].as_array() {
        return Ok(attestations
            .iter()
            .map(|attestation| attestation["bundle"].clone())
            .collect());
    }
    let publishers = reply["attestation_bundles"]
        .as_array()
        .ok_or("the reply has no list of attestations")?;
    Ok(publishers
        .iter()
        .filter_map(|publisher| publisher["attestations"].as_array())
        .flatten()
        .map(from_pep740)
        .collect())
}

pub(super) fn bare_bundle(bundle: &[u8]) -> Result<Vec<Value>, String> {
    let bundle = serde_json::from_slice(bundle);
    Ok(vec![bundle.map_err(|error| {
        format!("the bundle is not JSON: {error}")
    })?])
}

fn from_pep740(attestation: &Value) -> Value {
    if attestation["version"] != 1 {
        return Value::Null;
    }
    let (material, envelope) = (
        &attestation["verification_material"],
        &attestation["envelope"],
    );
    json!({
        "mediaType": "application/vnd.dev.sigstore.bundle.v0.3+json",
        "verificationMaterial": {
            "certificate": {"rawBytes": material["certificate"]},
            "tlogEntries": material["transparency_entries"],
        },
        "dsseEnvelope": {
            "payload": envelope["statement"],
            "payloadType": "application/vnd.in-toto+json",
            "signatures": [{"sig": envelope["signature"]}],
        },
    })
}
