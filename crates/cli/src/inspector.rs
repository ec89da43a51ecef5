//! Reads archives in child processes, and verifies attestations on threads.
//!
//! A crafted source file can overflow a parser's stack, which aborts the whole process, and a
//! thread cannot be stopped at a deadline. So this program runs itself for each archive: bytes in,
//! JSON out.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use anyhow::{Result, anyhow};
use futures_util::FutureExt;
use mcp_vet_collect::internal::{Inspector, Material, Parsers};
use mcp_vet_collect::transport::Task;
use mcp_vet_engine::internal::Ecosystem;
use mcp_vet_engine::internal::facts::{ArchiveProblem, Attestation, Cause, Reading};
use mcp_vet_inspect::{
    CSHARP, GO, JAVA, JAVASCRIPT, PYTHON, RUST, languages_in, read_packed, read_source,
    verify_image_provenance, verify_provenance,
};
use sha2::{Digest, Sha256};
use tokio::sync::Semaphore;
use tokio::task::spawn_blocking;

use crate::{Exit, files};

/// The parsers recurse as deep as the nesting limit allows.
const STACK_BYTES: usize = 32 << 20;
/// Bounds memory: an unpacked and parsed archive takes many times its size.
static TURNS: Semaphore = Semaphore::const_new(2);

/// Whether a further archive would have to wait.
pub(crate) fn is_busy() -> bool {
    TURNS.available_permits() == 0
}

pub(crate) struct Readers {
    /// A folder for each release, since a later one may read more out of the same archive.
    cache: Option<PathBuf>,
}

impl Readers {
    pub(crate) fn new(cache_dir: Option<&str>) -> Self {
        Self {
            cache: cache_dir.map(|folder| {
                Path::new(folder).join(concat!("archives-", env!("CARGO_PKG_VERSION")))
            }),
        }
    }

    fn cache_file(&self, digest: &str) -> Option<PathBuf> {
        Some(
            self.cache
                .as_ref()?
                .join(format!("{:x}.json", Sha256::digest(digest))),
        )
    }
}

/// What the child process is told.
#[derive(clap::Args, Default)]
pub(crate) struct Arguments {
    #[arg(long)]
    digest: Option<String>,
    #[arg(long)]
    ecosystem: Option<String>,
    /// The input is a list of source files as JSON, and no archive.
    #[arg(long)]
    source: bool,
}

fn read(material: &Material) -> Result<Reading, ArchiveProblem> {
    let reading = material.read_with(languages_in, async |parsers| {
        let languages: &[_] = match parsers {
            Parsers::JavaScript => &[JAVASCRIPT],
            Parsers::Python => &[PYTHON],
            Parsers::Polyglot => &[GO, RUST, CSHARP, JAVA],
        };
        match material {
            Material::Archive { bytes, digest, .. } => {
                read_packed(bytes, digest.as_deref(), languages)
            }
            Material::Source(files) => read_source(files.clone(), languages),
        }
    });
    reading.now_or_never().expect("nothing here waits")
}

/// The child's side.
pub(crate) fn run(
    Arguments {
        digest,
        ecosystem,
        source,
    }: Arguments,
) -> Result<Exit> {
    let bytes = files::read(Path::new("-"))?;
    let material = match source {
        true => Material::Source(serde_json::from_slice(&bytes)?),
        false => Material::Archive {
            ecosystem: ecosystem.as_deref().and_then(Ecosystem::from_key),
            bytes,
            digest,
        },
    };
    let read = move || serde_json::to_vec(&read(&material));
    let json = std::thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(read)?
        .join();
    io::stdout().write_all(&json.map_err(|_| anyhow!("the reader failed"))??)?;
    io::stdout().flush()?;
    Ok(Exit::Success)
}

/// Ends with the check that waits for it.
struct Reader(Child);

impl Reader {
    fn start(
        Arguments {
            digest,
            ecosystem,
            source,
        }: Arguments,
    ) -> io::Result<Self> {
        // On Linux this name still works after an upgrade has replaced the file of a running
        // server.
        let program = if cfg!(target_os = "linux") {
            "/proc/self/exe".into()
        } else {
            std::env::current_exe()?
        };
        let mut command = Command::new(program);
        // It reads a stranger's files, and needs none of the user's tokens.
        command
            .arg("read-archive")
            .env_clear()
            .args(source.then_some("--source"));
        command.args(digest.map(|digest| format!("--digest={digest}")));
        command.args(ecosystem.map(|key| format!("--ecosystem={key}")));
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .map(Self)
    }
}

impl Drop for Reader {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

async fn read_in_child(bytes: Vec<u8>, arguments: Arguments) -> Result<Reading, Cause> {
    let _turn = TURNS.acquire().await;
    let mut reader = Reader::start(arguments).map_err(|_| Cause::Reader)?;
    let (mut input, mut output) = reader
        .0
        .stdin
        .take()
        .zip(reader.0.stdout.take())
        .ok_or(Cause::Reader)?;
    let exchange = move || -> io::Result<Result<Reading, ArchiveProblem>> {
        input.write_all(&bytes)?;
        drop((input, bytes));
        let mut json = Vec::new();
        output.read_to_end(&mut json)?;
        Ok(serde_json::from_slice(&json)?)
    };
    spawn_blocking(exchange)
        .await
        .ok()
        .and_then(Result::ok)
        .ok_or(Cause::Reader)?
        .map_err(Cause::Archive)
}

impl Inspector for Readers {
    fn read(&self, material: Material) -> Task<'_, Result<Reading, Cause>> {
        Box::pin(async move {
            let (bytes, arguments) = match material {
                Material::Archive {
                    ecosystem,
                    bytes,
                    digest,
                } => {
                    let ecosystem = ecosystem.map(|own| own.key().to_owned());
                    (
                        bytes,
                        Arguments {
                            digest,
                            ecosystem,
                            source: false,
                        },
                    )
                }
                Material::Source(files) => {
                    let json = serde_json::to_vec(&files).map_err(|_| Cause::Reader)?;
                    (
                        json,
                        Arguments {
                            source: true,
                            ..Arguments::default()
                        },
                    )
                }
            };
            let cache_file = arguments
                .digest
                .as_ref()
                .and_then(|digest| self.cache_file(digest));
            let reading = read_in_child(bytes, arguments).await?;
            // A cache that cannot be written only costs time.
            if let Some(file) = cache_file
                && let Ok(json) = serde_json::to_vec(&reading)
            {
                let _ = spawn_blocking(move || files::write_atomically(&file, &json)).await;
            }
            Ok(reading)
        })
    }

    fn verify_provenance(
        &self,
        reply: Vec<u8>,
        subject: Option<String>,
        digest: String,
    ) -> Task<'_, Result<Attestation, Cause>> {
        let verify = move || match subject {
            Some(subject) => verify_provenance(&reply, &subject, &digest),
            None => verify_image_provenance(&reply, &digest),
        };
        Box::pin(async { spawn_blocking(verify).await.map_err(|_| Cause::Reader) })
    }

    fn prepare(&self, _: Ecosystem, digest: &str) -> Option<Reading> {
        serde_json::from_slice(&std::fs::read(self.cache_file(digest)?).ok()?).ok()
    }
}
