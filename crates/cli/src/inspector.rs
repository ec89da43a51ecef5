//! Reads archives in child processes, and verifies attestations on threads.
//!
//! A crafted source file can overflow a parser's stack, which aborts the whole process, and a
//! thread cannot be stopped at a deadline. So this program runs itself for each archive: bytes in,
//! JSON out.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use anyhow::{Result, anyhow};
use mcp_vet_collect::internal::Inspector;
use mcp_vet_collect::transport::Task;
use mcp_vet_engine::internal::Ecosystem;
use mcp_vet_engine::internal::facts::{ArchiveProblem, ArchiveReading, Attestation, Cause};
use mcp_vet_inspect::{JAVASCRIPT, PYTHON, read_archive, verify_provenance};
use sha2::{Digest, Sha256};
use tokio::sync::Semaphore;
use tokio::task::spawn_blocking;

use crate::{Exit, files};

/// The parsers recurse as deep as the nesting limit allows.
const STACK_BYTES: usize = 32 << 20;
/// Bounds memory: an unpacked and parsed archive takes many times its size.
static TURNS: Semaphore = Semaphore::const_new(2);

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
    registry: Option<String>,
}

/// The child's side.
pub(crate) fn run(Arguments { digest, registry }: Arguments) -> Result<Exit> {
    let bytes = files::read(Path::new("-"))?;
    let languages = [(Ecosystem::Npm, JAVASCRIPT), (Ecosystem::Pypi, PYTHON)].into_iter();
    let languages =
        languages.filter(|(own, _)| registry.as_deref().is_none_or(|key| key == own.key()));
    let languages: Vec<_> = languages.map(|(_, language)| language).collect();
    let read = move || serde_json::to_vec(&read_archive(&bytes, digest.as_deref(), &languages));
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
    fn start(Arguments { digest, registry }: Arguments) -> io::Result<Self> {
        // On Linux this name still works after an upgrade has replaced the file of a running
        // server.
        let program = if cfg!(target_os = "linux") {
            "/proc/self/exe".into()
        } else {
            std::env::current_exe()?
        };
        let mut command = Command::new(program);
        command
            .arg("read-archive")
            .env_remove("GITHUB_TOKEN")
            .env_remove("GH_TOKEN");
        command.args(digest.map(|digest| format!("--digest={digest}")));
        command.args(registry.map(|registry| format!("--registry={registry}")));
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

async fn read_in_child(bytes: Vec<u8>, arguments: Arguments) -> Result<ArchiveReading, Cause> {
    let _turn = TURNS.acquire().await;
    let mut reader = Reader::start(arguments).map_err(|_| Cause::Reader)?;
    let (mut input, mut output) = reader
        .0
        .stdin
        .take()
        .zip(reader.0.stdout.take())
        .ok_or(Cause::Reader)?;
    let exchange = move || -> io::Result<Result<ArchiveReading, ArchiveProblem>> {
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

/// Reads an archive that the user gave, which has no digest to be checked against.
pub(crate) async fn read_own_archive(bytes: Vec<u8>) -> Result<ArchiveReading, Cause> {
    read_in_child(bytes, Arguments::default()).await
}

impl Inspector for Readers {
    fn read_archive(
        &self,
        registry: Ecosystem,
        bytes: Vec<u8>,
        digest: String,
    ) -> Task<'_, Result<ArchiveReading, Cause>> {
        Box::pin(async move {
            let cache_file = self.cache_file(&digest);
            let arguments = Arguments {
                digest: Some(digest),
                registry: Some(registry.key().to_owned()),
            };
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
        subject: String,
        digest: String,
    ) -> Task<'_, Result<Attestation, Cause>> {
        let verify = move || verify_provenance(&reply, &subject, &digest);
        Box::pin(async { spawn_blocking(verify).await.map_err(|_| Cause::Reader) })
    }

    fn prepare(&self, _: Ecosystem, digest: &str) -> Option<ArchiveReading> {
        serde_json::from_slice(&std::fs::read(self.cache_file(digest)?).ok()?).ok()
    }
}
