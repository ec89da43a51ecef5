//! From the command line to a plan of checks.

pub(crate) mod clients;
pub(crate) mod installed;
mod local_script;
mod working_copy;

use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, anyhow, bail};
use mcp_vet_collect::Additions;
use mcp_vet_collect::{
    Check, CheckRequest, Collector, Given, Input, Material, Plan, Refusal, resolve,
};
use mcp_vet_engine::{Subject, UnfollowedKind, say};

use crate::{files, output};

/// Which servers a command is about.
#[derive(clap::Args, Clone, Default)]
#[group(id = "servers")]
pub(crate) struct Targets {
    /// A URL, owner/name, npm:NAME, pypi:NAME, an image, an MCP Registry name, a launch command, a
    /// file with any of these or with a client configuration, a folder, or - for standard input
    #[arg(value_name = "TARGET")]
    pub(crate) targets: Vec<String>,
    /// Take the servers of the MCP clients on this computer
    #[arg(long)]
    pub(crate) installed: bool,
    /// The server's repository
    #[arg(long, value_name = "R")]
    repo: Option<String>,
    /// A package of the server, as npm:NAME or pypi:NAME
    #[arg(long, value_name = "P")]
    package: Vec<String>,
    /// An endpoint of the server
    #[arg(long, value_name = "U")]
    endpoint: Vec<String>,
    /// The server's tools/list reply, or its package archive; may be repeated
    #[arg(long, value_name = "FILE")]
    tools: Vec<PathBuf>,
    /// The environment variable that holds a bearer token for the one endpoint named
    #[arg(long, value_name = "NAME")]
    pub(crate) token_env: Option<String>,
    /// Send the key in an endpoint's address to that endpoint. Without this, one with a key in its
    /// path is skipped
    #[arg(long)]
    send_key: bool,
    /// Whether a configuration whose last server was removed is no mistake.
    #[arg(skip)]
    pub(crate) may_be_empty: bool,
}

/// A check, and the file that named its server.
pub(crate) struct Job {
    pub(crate) check: Check,
    pub(crate) named_in: Option<PathBuf>,
}

impl Targets {
    pub(crate) fn only(target: &str) -> Self {
        Self {
            targets: vec![target.to_owned()],
            ..Self::default()
        }
    }

    pub(crate) async fn jobs(&self, collector: &Collector) -> Result<Vec<Job>> {
        let additions = Additions {
            repository: self.repo.clone(),
            packages: self.package.clone(),
            endpoints: self.endpoint.clone(),
        };
        let mut jobs = Vec::new();
        if !self.targets.is_empty() || !self.tools.is_empty() || !additions.is_empty() {
            let mut given = self
                .targets
                .iter()
                .map(|target| read(target))
                .collect::<Result<Vec<_>>>()?;
            for path in &self.tools {
                given.push(Given::ToolsFile(
                    path.display().to_string(),
                    files::read(path)?,
                ));
            }
            given.retain(|given| !(self.may_be_empty && is_emptied_config(given)));
            if given.is_empty() && additions.is_empty() && !self.installed {
                return Ok(jobs);
            }
            let paths: Vec<_> = given.iter().map(path_of).collect();
            let checks = plan(
                collector,
                CheckRequest {
                    given,
                    draft: None,
                    additions,
                },
            )
            .await
            .map_err(explain)?;
            jobs.extend(checks.into_iter().map(|check| Job {
                named_in: check.named_in.and_then(|index| paths[index].clone()),
                check,
            }));
        } else if !self.installed {
            bail!(
                "no target was given. Try: mcp-vet check --installed, or mcp-vet check \
                 https://github.com/owner/name"
            );
        }
        if self.installed {
            jobs.extend(installed::jobs()?);
        }
        for job in &mut jobs {
            if self.send_key {
                send_keys(&mut job.check.subject);
            }
            add_local_scripts(job, collector).await;
        }
        Ok(jobs)
    }
}

fn is_emptied_config(given: &Given) -> bool {
    let Given::File(_, bytes) = given else {
        return false;
    };
    let input = mcp_vet_collect::decode(bytes).and_then(|text| resolve(&text));
    input.is_err_and(|reason| reason == say::input_config_empty())
}

fn send_keys(subject: &mut Subject) {
    subject.private.sends_keys = true;
    subject
        .unchecked_code
        .retain(|part| part.kind != UnfollowedKind::Query);
}

pub(crate) async fn add_local_scripts(Job { check, named_in }: &mut Job, collector: &Collector) {
    let (files, is_whole) = local_script::read(&check.subject.private.scripts, named_in.as_deref());
    let contents = files.iter().map(|file| file.text.clone());
    check.subject.private.values.extend(contents);
    let reasons = &mut check.subject.unsupported;
    if !files.is_empty() {
        check
            .supplied
            .push(collector.read_own(Material::Source(files)).await);
    }
    reasons.extend((!is_whole).then(say::unread_imports));
}

async fn plan(collector: &Collector, request: CheckRequest) -> Result<Vec<Check>, Option<Refusal>> {
    match collector.plan(request).await? {
        Plan::Checks(checks) => Ok(checks),
        Plan::Replay(_) => Err(None),
    }
}

/// None stands for a saved report.
fn explain(refusal: Option<Refusal>) -> Error {
    match refusal {
        Some(Refusal {
            file: Some(file),
            reason,
        }) => Error::new(reason).context(file),
        Some(Refusal { file: None, reason }) => reason.into(),
        None => anyhow!("this is a saved report; open it with `mcp-vet replay`"),
    }
}

fn path_of(given: &Given) -> Option<PathBuf> {
    match given {
        Given::File(name, _) | Given::ToolsFile(name, _) if name != files::STANDARD_INPUT => {
            Some(name.into())
        }
        _ => None,
    }
}

/// A target is a file or a folder if there is one of its name.
fn read(target: &str) -> Result<Given> {
    let path = Path::new(target);
    if path.is_dir() {
        return working_copy::read(path);
    }
    if files::names_file(target) {
        let name = if target == "-" {
            files::STANDARD_INPUT
        } else {
            target
        };
        return Ok(Given::File(name.to_owned(), files::read(path)?));
    }
    resolve_text(target).map(|_| Given::Text(target.to_owned()))
}

/// Understands a target, a file that holds one, or standard input, without any network.
pub(crate) fn understand(target: &str) -> Result<Input> {
    match read(target)? {
        Given::Text(text) => resolve_text(&text),
        Given::File(name, bytes) | Given::ToolsFile(name, bytes) => mcp_vet_collect::decode(&bytes)
            .and_then(|text| resolve(&text))
            .context(name),
        Given::Folder { name, .. } => {
            bail!("{name} is a folder; `mcp-vet check` checks the server in it")
        }
    }
}

fn resolve_text(target: &str) -> Result<Input> {
    let looks_like_file = !target.contains([' ', ':', '\n'])
        && (target.starts_with(['.', '/', '~']) || Path::new(target).extension().is_some());
    match resolve(target) {
        Err(reason) if looks_like_file => Err(Error::new(reason).context(output::no_such_file())),
        result => Ok(result?),
    }
}
