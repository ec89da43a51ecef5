//! The sources and sinks of Rust. `Type::new(…)` is a call of the type.

use crate::languages::effects::{Effect::*, EffectTable};

pub(super) static EFFECTS: EffectTable = EffectTable::new(&[
    (Environment, r"std\.env\.vars(_os)?"),
    (Variable, r"std\.env\.var(_os)?"),
    (Arguments, r"std\.env\.args"),
    (
        ReadsFile,
        r"(std|tokio)\.fs\.(read(_to_string)?|File\.open)",
    ),
    (
        Carries,
        r"serde_json\.to_\w+|(base64|hex).*\.encode|String\.from_utf8\w*|.*\.format",
    ),
    (Decodes, r"(base64|hex).*\.decode"),
    (Converts, r"shellexpand\.tilde"),
    (
        JoinsPath,
        r"std\.path\.Path(Buf)?|(std\.(path|env)|dirs|home).*\.join",
    ),
    (
        Sends,
        r"(reqwest|ureq).*\.(get|post|put|body|json|form|query|header|send(_\w+)?)",
    ),
    (OpensSocket, r"(std|tokio)\.net\.TcpStream\.connect"),
    (
        Carries,
        r"std\.process\.Stdio(\.from_raw_fd)?|std\.os\..*OwnedFd",
    ),
    (
        Runs,
        r"(std|tokio)\.process\.Command(\(\).*\.(args?|stdin))?",
    ),
    (WritesFile, r"(std|tokio)\.fs\.write"),
    (
        OpensFile,
        r"(std|tokio)\.fs\.(File\.create|OpenOptions.*\.open)",
    ),
    (Pipes, r"(std|tokio)\.io\.copy"),
]);
