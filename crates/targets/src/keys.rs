//! Tells a key from a name, in the few places where a word has to be used: an address, and where a
//! name belongs. Everywhere else, values are simply not repeated.
//!
//! Keys have no shape to look for, but words have: their letters follow each other in usual ways.
//! So each character is charged for how surprising it is, and a stretch that runs up too large a
//! bill is taken for a key.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

use crate::pattern;

/// What stands in the place of a key. In a URL it is an unfilled variable, so nothing is sent.
pub const MASK: &str = "{secret}";

/// The bits of surprise when a letter (the column, `a` to `z`, then the end of the word) follows
/// another (the row): -log2 of how often it does in the words of popular package names, up to 9.
const LETTER_PAIR_BITS: [&str; 27] = [
    "954596594963539493336777684", // a
    "365848994693773794574999593", // b
    "497837935944792694535989694", // c
    "357526693875764695565987692", // d
    "564466698895537673348685792", // e
    "387744992974773795555999493", // f
    "566726644794655683575799782", // g
    "398627994996683685745699692", // h
    "554555599974423595448697965", // i
    "397939994999795667195749994", // j
    "466526583795785797485997772", // k
    "377627893984793698455779583", // l
    "255638883884574478585999793", // m
    "474445484867865687436688693", // n
    "654597596864435493545656894", // o
    "377637754974774593546998393", // p
    "888588888882886586551866883", // q
    "385627694966564796445699593", // r
    "585837754976674568436889692", // s
    "485737843996793693456989592", // t
    "555545594994438493438896976", // u
    "396918782886685996876999893", // v
    "365737743996943794457999793", // w
    "575649774795497396737977792", // x
    "565556766795555395449768971", // y
    "486528664885584886585868443", // z
    "453455555675456384346657789", // the start of a word
];
const WORD_EDGE: usize = 26;
const DIGIT_BITS: i32 = 6;
/// For going from letters to digits, or back, within a word.
const SWITCH_BITS: i32 = 3;
/// For starting a word by a capital alone, as in camel case.
const HUMP_BITS: i32 = 2;
/// What a character of an ordinary name costs. Only the excess counts.
const USUAL_BITS: i32 = 4;
/// The excess that names with abbreviations and numbers reach, such as `s3-to-k8s-v2`.
const EXCESS_OF_NAMES: i32 = 20;
/// A run of this length without a separator is either words run together, or a key.
const LONG_RUN: usize = 16;
const EXCESS_OF_LONG_RUNS: i32 = 12;

/// A stretch that could be one key. Dots and slashes join names, so each side is judged alone.
static STRETCH: LazyLock<Regex> = LazyLock::new(|| pattern("[A-Za-z0-9_+=~%-]+"));
/// How issuers mark their keys, which makes them keys whatever follows.
static ISSUED_KEY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        "^(gh[pousr]_|github_pat_|glpat-|[spr]k_(live|test)_|sk-(ant|proj|ak)-|xox[a-z]-",
        "|pypi-Ag|AKIA|AIza|eyJ).{8}"
    ))
});

/// Letters and digits that take turns, as in a hash. `k8s` and `oauth2` do so less often.
static ALTERNATION: LazyLock<Regex> =
    LazyLock::new(|| pattern("(?i)[0-9][a-z]+[0-9]+[a-z]|[a-z][0-9]+[a-z]{1,2}[0-9]"));

/// A long number, or a word with a year as people choose passwords.
static NUMBER: LazyLock<Regex> = LazyLock::new(|| pattern("[0-9]{7}|[A-Z][a-z]+[0-9]{4}"));
/// The name of a password, a token or a key.
static SECRET_NAME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?i)(token|secret|passw(or)?d|passphrase|pass|pwd|credentials?|authorization|cookie|key",
        r"|(^|[_-])(pat|otp|pw|pin|sig|signature))$",
    ))
});
/// These may hold one too, or else say how to sign in.
static SIGN_IN_NAME: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)(auth|dsn|^code)$"));
/// A value that only points to a credential, stands in for one, or is a switch.
static NO_CREDENTIAL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?i)^.{0,5}$|^--|\$\{|^\$(?-i:[A-Z_][A-Z0-9_]*$|\()|\{(env|file):|^%\w+%$|^op://|^<.*>$",
        r"|your|xxx|\.\.\.|_here$|^[/~.]|^[a-z]:[/\\]",
    ))
});

/// What a README writes where the reader is to put a key.
static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"^([A-Z]+_)+(KEY|TOKEN|SECRET|PASSWORD)$|^\[.*\]$|^\{\{.*\}\}$|^\*+$",
        r"|(?i)^((my|api|access|auth|secret|the)[-_ ])+(key|token|secret)$|^(replace|change)[-_ ]?me$",
    ))
});

fn is_issued_key(value: &str) -> bool {
    ISSUED_KEY.is_match(value)
}

pub(crate) fn names_secret(name: &str) -> bool {
    SECRET_NAME.is_match(name)
}

pub(crate) fn names_credential(name: &str) -> bool {
    names_secret(name) || SIGN_IN_NAME.is_match(name)
}

/// Without a scheme such as `Bearer`.
fn token_in(value: &str) -> &str {
    let is_scheme = |word: &str| matches!(&*word.to_lowercase(), "bearer" | "basic" | "token");
    let parts = value.split_once(' ').filter(|(first, _)| is_scheme(first));
    parts.map_or(value, |(_, token)| token)
}

/// Whether it is the literal value of a password, a token or a key.
pub(crate) fn is_secret(name: &str, value: &str) -> bool {
    names_secret(name) && !NO_CREDENTIAL.is_match(token_in(value))
}

/// Whether it is, or may well be, the literal value of a credential.
pub(crate) fn is_credential(name: &str, value: &str) -> bool {
    let token = token_in(value);
    !NO_CREDENTIAL.is_match(token)
        && !PLACEHOLDER.is_match(token)
        && (names_credential(name) || is_issued_key(token))
}

pub(crate) fn holds_key(text: &str) -> bool {
    STRETCH.find_iter(text).any(|it| could_be_key(it.as_str()))
}

/// The text, with [`MASK`] for everything that could be a key.
pub(crate) fn without(text: &str) -> Cow<'_, str> {
    STRETCH.replace_all(text, |stretch: &Captures<'_>| match &stretch[0] {
        key if could_be_key(key) => MASK.to_owned(),
        plain => plain.to_owned(),
    })
}

/// Whether a word that stands where a public name belongs may be looked up and shown.
///
/// Without its name a server cannot be checked at all, and real names can be as odd as `x64dbg`.
/// So here a key must also be as long as keys are, and not call itself an MCP server.
pub(crate) fn may_be_public_name(name: &str) -> bool {
    let says_mcp = |stretch: &str| {
        let is_run_together = stretch.contains("mcp")
            && !stretch.contains(char::is_uppercase)
            && !is_issued_key(stretch);
        let mut words = stretch.split(['-', '_']);
        is_run_together || words.any(|word| word.eq_ignore_ascii_case("mcp"))
    };
    STRETCH
        .find_iter(name)
        .map(|stretch| stretch.as_str())
        .all(|stretch| stretch.len() < LONG_RUN || says_mcp(stretch) || !could_be_key(stretch))
}

fn could_be_key(stretch: &str) -> bool {
    let mut long_runs = stretch
        .split(['-', '_'])
        .filter(|run| run.len() >= LONG_RUN);
    is_issued_key(stretch)
        || NUMBER.is_match(stretch)
        || ALTERNATION.is_match(stretch)
        || greatest_excess(stretch) > EXCESS_OF_NAMES
        || long_runs.any(|run| greatest_excess(run) > EXCESS_OF_LONG_RUNS)
}

/// The largest sum over any part of the text, so that words around a key do not dilute it.
fn greatest_excess(text: &str) -> i32 {
    let (mut previous, mut excess, mut greatest) = (b'-', 0, 0);
    for next in text.bytes() {
        excess = (excess + surprise(previous, next) - USUAL_BITS).max(0);
        greatest = greatest.max(excess);
        previous = next;
    }
    greatest
}

fn surprise(previous: u8, next: u8) -> i32 {
    match (previous, next) {
        (b'a'..=b'z' | b'A'..=b'Z', b'0'..=b'9') => SWITCH_BITS + DIGIT_BITS,
        (_, b'0'..=b'9') => DIGIT_BITS,
        (b'0'..=b'9', b'a'..=b'z' | b'A'..=b'Z') => SWITCH_BITS + pair_bits(b'-', next),
        (b'a'..=b'z', b'A'..=b'Z') => pair_bits(previous, b'-') + HUMP_BITS + pair_bits(b'-', next),
        (b'A'..=b'Z', b'A'..=b'Z') => pair_bits(previous, next) + 1,
        _ if previous.is_ascii_alphabetic() || next.is_ascii_alphabetic() => {
            pair_bits(previous, next)
        }
        _ => USUAL_BITS,
    }
}

fn pair_bits(previous: u8, next: u8) -> i32 {
    let index = |byte: u8| match byte.to_ascii_lowercase() {
        letter @ b'a'..=b'z' => usize::from(letter - b'a'),
        _ => WORD_EDGE,
    };
    i32::from(LETTER_PAIR_BITS[index(previous)].as_bytes()[index(next)] - b'0')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_words_and_versions_are_plain() {
        let names = "mcp sse v1beta1 oauth2 2025-06-18 k8s-mcp n8n context7 streamable-http myGitHubServer \
            modelcontextprotocol sequentialthinking awslabs.dynamodb-mcp-server ${API_TOKEN} 天气";
        for name in names.split_whitespace() {
            assert_eq!(without(name), name);
        }
    }

    #[test]
    fn a_server_s_name_may_be_in_any_language_s_spelling() {
        for name in [
            "zhouyixiang-fastmcp",
            "xqzhkxmcpfileswin",
            "MCP-qzjxwvkhgfdpbnmt",
        ] {
            assert!(may_be_public_name(name), "{name}");
        }
        for key in [
            "qzjxwvkhgfdpbnmt",
            "Qm7vX2mcp9aRt4NwB",
            "sk_live_qzjxmcpwvkhg",
        ] {
            assert!(!may_be_public_name(key), "{key}");
        }
    }

    #[test]
    fn keys_of_any_alphabet_are_masked() {
        let keys = "Qm7vX2pL Qm7vX2pL-9aRt4NwB_3cYhTz8HsDe1Uf 9f86d081884c7d65 4111111111111111 8305517246 Summer2024 \
            qzjxwvkhgfdpbnmt sk_live_onlylowercase 123e4567-e89b-12d3-a456-426614174000";
        for key in keys.split_whitespace() {
            assert_eq!(
                without(&format!("/s/{key}/mcp")),
                "/s/{secret}/mcp",
                "{key}"
            );
        }
    }
}
