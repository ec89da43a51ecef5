use serde::{Deserialize, Serialize};

use super::Location;

/// How much of an archive was understood.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Coverage {
    /// Source and JSON files that were considered.
    pub files_read: u32,
    /// Files that did not parse.
    pub unparsed: Vec<String>,
    /// Tools whose name or description is partly computed at run time.
    pub partly_computed: u32,
}

/// A text and where it stands.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LocatedText {
    /// The text, with constants folded.
    pub text: String,
    /// Where it stands.
    pub location: Location,
}

/// A text file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Document {
    /// Its path in the repository or archive.
    pub path: String,
    /// Its content.
    pub text: String,
}

/// Why an archive was not read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub enum ArchiveProblem {
    /// Its digest is not the one that the registry records.
    WrongDigest,
    /// It is larger than this many bytes.
    DownloadTooLarge(u64),
    /// It unpacks to more than this many bytes.
    UnpackedTooLarge(u64),
    /// Reading it would take more than this many bytes of memory.
    OutOfMemory(u64),
    /// It holds more than this many files.
    TooManyFiles(u64),
    /// This file is larger than the limit for one source file.
    FileTooLarge(String),
    /// This file nests deeper than the limit.
    TooDeep(String),
    /// It is no gzipped tar or zip file, or it is damaged, as the text says.
    Damaged(String),
}
