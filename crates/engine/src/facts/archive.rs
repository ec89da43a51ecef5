use serde::{Deserialize, Serialize};

use super::{Location, Tool};

/// What reading a published archive found, without running any of it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ArchiveReading {
    /// The tools that the code defines. A running server may offer more, or fewer.
    pub tools: Vec<Tool>,
    /// Other text for the model: server instructions, and the descriptions of prompts and
    /// resources.
    pub instructions: Vec<LocatedText>,
    /// The package's own README.
    pub readme: Option<Document>,
    /// When it defines no tools: the direct dependencies that its code hands over to, likeliest
    /// first.
    pub delegates: Vec<String>,
    /// How complete the reading is.
    pub coverage: Coverage,
}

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
    /// It holds more than this many files.
    TooManyFiles(u64),
    /// This file is larger than the limit for one source file.
    FileTooLarge(String),
    /// This file nests deeper than the limit.
    TooDeep(String),
    /// It is no gzipped tar or zip file, or it is damaged, as the text says.
    Damaged(String),
}
