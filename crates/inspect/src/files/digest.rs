//! The digests that registries record for a file.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use sha2::Digest as _;

/// Ordered from weakest to strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Algorithm {
    Sha1,
    Sha256,
    Sha384,
    Sha512,
}

pub(crate) struct Digest {
    pub(crate) algorithm: Algorithm,
    pub(crate) bytes: Vec<u8>,
}

/// Reads `sha512-BASE64` and `sha256:HEX` forms separated by spaces, and leaves out what it cannot
/// read.
pub(crate) fn parse(text: &str) -> Vec<Digest> {
    text.split_whitespace().filter_map(parse_one).collect()
}

fn parse_one(text: &str) -> Option<Digest> {
    let (name, bytes) = match text.split_once(':') {
        Some((name, value)) => (name, hex::decode(value).ok()?),
        None => {
            let (name, value) = text.split('?').next()?.split_once('-')?;
            (name, STANDARD.decode(value).ok()?)
        }
    };
    let algorithm = match name {
        "sha1" => Algorithm::Sha1,
        "sha256" => Algorithm::Sha256,
        "sha384" => Algorithm::Sha384,
        "sha512" => Algorithm::Sha512,
        _ => return None,
    };
    Some(Digest { algorithm, bytes })
}

/// As in Subresource Integrity, only the strongest algorithm given counts.
pub(crate) fn matches(content: &[u8], recorded: &str) -> bool {
    let digests = parse(recorded);
    let Some(strongest) = digests.iter().map(|digest| digest.algorithm).max() else {
        return false;
    };
    let actual = match strongest {
        Algorithm::Sha1 => sha1::Sha1::digest(content).to_vec(),
        Algorithm::Sha256 => sha2::Sha256::digest(content).to_vec(),
        Algorithm::Sha384 => sha2::Sha384::digest(content).to_vec(),
        Algorithm::Sha512 => sha2::Sha512::digest(content).to_vec(),
    };
    digests
        .iter()
        .any(|digest| digest.algorithm == strongest && digest.bytes == actual)
}
