//! The heavy work on files, which the CLI does in child processes and the page in workers.

use mcp_vet_engine::Ecosystem;
use mcp_vet_engine::facts::{Attestation, Cause, Document, Reading};
use mcp_vet_engine::language_of;

use crate::transport::{Shareable, Task};

/// Files to read.
pub enum Material {
    /// A package's archive, or a bundle.
    Archive {
        /// None for a file that the user gave.
        ecosystem: Option<Ecosystem>,
        /// The archive itself.
        bytes: Vec<u8>,
        /// What the bytes must hash to.
        digest: Option<String>,
    },
    /// Files of a repository or a folder.
    Source(Vec<Document>),
}

/// Parsers that are used together. The page loads each set only when it is needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Parsers {
    /// JavaScript and TypeScript.
    JavaScript,
    /// Python.
    Python,
    /// Go, Rust, C# and Java.
    Polyglot,
}

impl Parsers {
    /// Those for packages of this kind, where all are written in one language.
    pub fn of_kind(ecosystem: Ecosystem) -> Option<Self> {
        crate::kinds::kind(ecosystem)
            .language()
            .map(Self::of_language)
    }

    fn of_language(language: &str) -> Self {
        match language {
            "javascript" => Self::JavaScript,
            "python" => Self::Python,
            _ => Self::Polyglot,
        }
    }
}

impl Material {
    /// Reads it in its main language, and in those of the files that this starts. An archive's others are
    /// read only if no tool was found: beside tools, they are a build script or a web page, and
    /// without any, they may be the server.
    ///
    /// `languages_in` lists those of an archive, the most used first.
    pub async fn read_with<Problem>(
        &self,
        languages_in: impl AsyncFn(&[u8]) -> Result<Vec<String>, Problem>,
        read: impl AsyncFn(Parsers) -> Result<Reading, Problem>,
    ) -> Result<Reading, Problem> {
        let of_kind = match self {
            Self::Archive { ecosystem, .. } => ecosystem.and_then(Parsers::of_kind),
            Self::Source(_) => None,
        };
        let mut needed = Vec::new();
        if of_kind.is_none() {
            needed = self.parsers_needed(&languages_in).await?;
        }
        // Files without code still have manifests and text, which any set reads.
        let main = of_kind
            .or(needed.first().copied())
            .unwrap_or(Parsers::JavaScript);
        let mut reading = read(main).await?;
        let mut done = vec![main];
        for started in reading.started.clone() {
            let parsers = Parsers::of_language(&started.language);
            if parsers != Parsers::Polyglot && !done.contains(&parsers) {
                done.push(parsers);
                reading = reading.joined(read(parsers).await?);
            }
        }
        // A repository's files were chosen one by one, and each may be the server.
        let is_source = matches!(self, Self::Source(_));
        if reading.tools.is_empty() || is_source {
            if of_kind.is_some() {
                needed = self.parsers_needed(&languages_in).await?;
            }
            for &parsers in needed.iter().filter(|parsers| !done.contains(parsers)) {
                let other = read(parsers).await?;
                if !other.tools.is_empty() {
                    reading = reading.joined(other);
                    if !is_source {
                        break;
                    }
                }
            }
        }
        Ok(reading)
    }

    async fn parsers_needed<Problem>(
        &self,
        languages_in: &impl AsyncFn(&[u8]) -> Result<Vec<String>, Problem>,
    ) -> Result<Vec<Parsers>, Problem> {
        let languages = match self {
            Self::Archive { bytes, .. } => languages_in(bytes).await?,
            Self::Source(files) => files
                .iter()
                .filter_map(|file| language_of(&file.path).map(str::to_owned))
                .collect(),
        };
        let mut needed = Vec::new();
        for parsers in languages.iter().map(|it| Parsers::of_language(it)) {
            if !needed.contains(&parsers) {
                needed.push(parsers);
            }
        }
        Ok(needed)
    }
}

/// Reads files and verifies attestations, away from the code that waits for the network.
pub trait Inspector: Shareable {
    /// Finds what the files define and can do.
    fn read(&self, material: Material) -> Task<'_, Result<Reading, Cause>>;

    /// Verifies a registry's attestation reply against the name and digest of a package's file.
    /// Without a name, the reply is one bare Sigstore bundle.
    fn verify_provenance(
        &self,
        reply: Vec<u8>,
        subject: Option<String>,
        digest: String,
    ) -> Task<'_, Result<Attestation, Cause>>;

    /// Called before an archive's download. A reading remembered from earlier spares the download.
    fn prepare(&self, ecosystem: Ecosystem, digest: &str) -> Option<Reading>;
}
