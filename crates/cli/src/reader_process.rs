//! The child processes that read archives and source files.
//!
//! A crafted source file can overflow a parser's stack, which aborts the whole process, and a
//! thread cannot be stopped at a deadline. So this program runs itself. A request is a line of JSON
//! and then the bytes, and its reply is a line of JSON.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Result, anyhow};
use futures_util::FutureExt;
use mcp_vet_collect::{Material, Parsers};
use mcp_vet_engine::Ecosystem;
use mcp_vet_engine::facts::{ArchiveProblem, Cause, Reading};
use mcp_vet_inspect::{
    CSHARP, GO, JAVA, JAVASCRIPT, PYTHON, RUST, languages_in, read_archive, read_source,
};
use serde::{Deserialize, Serialize};
use tokio::sync::Semaphore;
use tokio::task::spawn_blocking;

use crate::Exit;

/// The parsers recurse as deep as the nesting limit allows.
const STACK_BYTES: usize = 32 << 20;
/// A reader ends after a larger input, which gives its memory back.
const SMALL_INPUT: usize = 64 << 10;

/// Bounds memory: an unpacked and parsed archive takes many times its size.
static TURNS: Semaphore = Semaphore::const_new(2);
/// Starting a reader takes longer than reading a small archive, so they are used again.
static IDLE: Mutex<Vec<(Process, Pipes)>> = Mutex::new(Vec::new());

type Reply = Result<Reading, ArchiveProblem>;

#[derive(Serialize, Deserialize)]
struct Request {
    length: usize,
    form: Form,
}

#[derive(Serialize, Deserialize)]
enum Form {
    Archive {
        ecosystem: Option<String>,
        digest: Option<String>,
    },
    /// A list of files, as JSON.
    Source,
}

/// Whether a further archive would have to wait.
pub(crate) fn is_busy() -> bool {
    TURNS.available_permits() == 0
}

/// If the future is dropped, the reader ends with it.
pub(crate) async fn read(material: Material) -> Result<Reading, Cause> {
    let _turn = TURNS.acquire().await;
    let reply = ask_a_reader(material).await.map_err(|_| Cause::Reader)?;
    reply.map_err(Cause::Archive)
}

async fn ask_a_reader(material: Material) -> Result<Reply> {
    let (form, bytes) = match material {
        Material::Archive {
            ecosystem,
            bytes,
            digest,
        } => {
            let ecosystem = ecosystem.map(|it| it.key().to_owned());
            (Form::Archive { ecosystem, digest }, bytes)
        }
        Material::Source(files) => (Form::Source, serde_json::to_vec(&files)?),
    };
    let is_small = bytes.len() <= SMALL_INPUT;
    let (process, mut pipes) = idle_reader().map_or_else(start_reader, Ok)?;
    let (reply, pipes) = spawn_blocking(move || (pipes.exchange(form, bytes), pipes)).await?;
    if is_small && matches!(reply, Ok(Ok(_))) {
        idle().push((process, pipes));
    }
    reply
}

fn idle() -> MutexGuard<'static, Vec<(Process, Pipes)>> {
    IDLE.lock().unwrap_or_else(PoisonError::into_inner)
}

fn idle_reader() -> Option<(Process, Pipes)> {
    let (mut process, pipes) = idle().pop()?;
    let is_running = matches!(process.0.try_wait(), Ok(None));
    is_running.then_some((process, pipes))
}

fn start_reader() -> Result<(Process, Pipes)> {
    // On Linux this name still works after an upgrade has replaced the file of a running server.
    let program = if cfg!(target_os = "linux") {
        "/proc/self/exe".into()
    } else {
        std::env::current_exe()?
    };
    // It reads a stranger's files, and needs none of the user's tokens.
    let child = Command::new(program)
        .arg("read-archive")
        .env_clear()
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()?;
    let mut process = Process(child);
    let ends = process.0.stdin.take().zip(process.0.stdout.take());
    let (requests, replies) = ends.ok_or_else(|| anyhow!("the reader has no pipes"))?;
    let replies = BufReader::new(replies);
    Ok((process, Pipes { requests, replies }))
}

struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

struct Pipes {
    requests: ChildStdin,
    replies: BufReader<ChildStdout>,
}

impl Pipes {
    fn exchange(&mut self, form: Form, bytes: Vec<u8>) -> Result<Reply> {
        let length = bytes.len();
        write_line(&mut self.requests, &Request { length, form })?;
        self.requests.write_all(&bytes)?;
        drop(bytes);
        let mut line = String::new();
        self.replies.read_line(&mut line)?;
        Ok(serde_json::from_str(&line)?)
    }
}

fn write_line(pipe: &mut impl Write, value: &impl Serialize) -> Result<()> {
    let mut line = serde_json::to_vec(value)?;
    line.push(b'\n');
    pipe.write_all(&line)?;
    Ok(pipe.flush()?)
}

/// The child's side. It ends when its parent does.
pub(crate) fn run() -> Result<Exit> {
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
    let outcome = thread.spawn(answer_requests)?.join();
    outcome.map_err(|_| anyhow!("the reader failed"))??;
    Ok(Exit::Success)
}

fn answer_requests() -> Result<()> {
    let (mut input, mut line) = (io::stdin().lock(), String::new());
    while input.read_line(&mut line)? > 0 {
        let Request { length, form } = serde_json::from_str(&line)?;
        line.clear();
        let mut bytes = vec![0; length];
        input.read_exact(&mut bytes)?;
        let material = match form {
            Form::Source => Material::Source(serde_json::from_slice(&bytes)?),
            Form::Archive { ecosystem, digest } => Material::Archive {
                ecosystem: ecosystem.as_deref().and_then(Ecosystem::from_key),
                bytes,
                digest,
            },
        };
        write_line(&mut io::stdout(), &read_here(&material))?;
    }
    Ok(())
}

fn read_here(material: &Material) -> Reply {
    let languages =
        async |bytes: &[u8]| Ok(languages_in(bytes).into_iter().map(str::to_owned).collect());
    let reading = material.read_with(languages, async |parsers| {
        let languages: &[_] = match parsers {
            Parsers::JavaScript => &[JAVASCRIPT],
            Parsers::Python => &[PYTHON],
            Parsers::Polyglot => &[GO, RUST, CSHARP, JAVA],
        };
        match material {
            Material::Archive { bytes, digest, .. } => {
                read_archive(bytes, digest.as_deref(), languages)
            }
            Material::Source(files) => read_source(files.clone(), languages),
        }
    });
    reading.now_or_never().expect("nothing here waits")
}
