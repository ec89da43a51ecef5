//! An agent's `PreToolUse` hook. The agent lets a call through if a hook fails or is late, so
//! whatever goes wrong ends in `ask`.

use std::io::Write;
use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use mcp_vet_collect::Settings;
use serde_json::json;

use super::additions::{Additions, Event};
use super::{Brief, briefs};
use crate::approvals::USUAL_NAME;
use crate::lock_file::LockFile;
use crate::targets::{Job, add_local_scripts, clients};
use crate::{Exit, files, output, setup};

/// Longer than a check takes, and shorter than the 60 seconds that the plugin's hook is given.
const PATIENCE: Duration = Duration::from_secs(40);
const NOT_CHECKED: &str = "This may add an MCP server or a plugin, and mcp-vet could not check it.";

enum Answer {
    Silence,
    Ask(String),
    Block(String),
}

pub(crate) async fn run(settings: impl FnOnce() -> Result<Settings>) -> Exit {
    std::panic::set_hook(Box::new(|_| ask_and_exit(NOT_CHECKED)));
    std::thread::spawn(|| {
        std::thread::sleep(PATIENCE);
        ask_and_exit(NOT_CHECKED)
    });
    // An error may quote a server, so it is not passed on.
    match answer(settings).await {
        Ok(Answer::Silence) => Exit::Success,
        Ok(Answer::Ask(reason)) => ask_and_exit(&reason),
        Ok(Answer::Block(reason)) => {
            output::note(&reason);
            Exit::Unusable
        }
        Err(_) => ask_and_exit(NOT_CHECKED),
    }
}

fn ask_and_exit(reason: &str) -> ! {
    let answer = json!({ "hookSpecificOutput": {
        "hookEventName": "PreToolUse",
        "permissionDecision": "ask",
        "permissionDecisionReason": reason,
    }});
    // The lock is kept, so that no second answer follows.
    let mut out = std::io::stdout().lock();
    let _ = writeln!(out, "{answer}");
    std::process::exit(0)
}

async fn answer(settings: impl FnOnce() -> Result<Settings>) -> Result<Answer> {
    let written = files::read_text(Path::new("-"))?;
    let event: Event = serde_json::from_str(&written)?;
    let Additions { servers, file } = event.additions()?;
    if servers.is_empty() {
        return Ok(Answer::Silence);
    }
    let mut settings = settings()?;
    settings.cache_dir = settings.cache_dir.or_else(setup::usual_cache_dir);
    let collector = setup::collector(settings);
    let folders = clients::project_folders(&event.cwd).into_iter();
    let lock = folders
        .map(|folder| folder.join(USUAL_NAME))
        .find(|path| path.exists());
    let lock = lock.map(|path| LockFile::at(&path).read()).transpose();
    let mut jobs = Vec::new();
    for server in servers {
        let (check, named_in) = (server.into(), file.clone());
        add_local_scripts(jobs.push_mut(Job { check, named_in }), &collector).await;
    }
    // A damaged lock file must not turn a block into a question.
    let readable = lock.as_ref().ok().and_then(Option::as_ref);
    let briefs = briefs(&collector, jobs, readable, &written).await?;
    let told = |is_meant: fn(&Brief) -> bool| {
        let sentences =
            Vec::from_iter(briefs.iter().filter(|it| is_meant(it)).map(Brief::sentence));
        (!sentences.is_empty()).then(|| sentences.join(" "))
    };
    Ok(match (told(|it| it.is_barred), told(|it| !it.may_pass())) {
        (Some(causes), _) => Answer::Block(format!(
            "mcp-vet stopped this. {causes} Do not add it in another way. Tell the user, who can \
             read the evidence with `mcp-vet check`."
        )),
        (None, Some(causes)) => Answer::Ask(format!("mcp-vet cannot vouch for this. {causes}")),
        (None, None) => lock.map(|_| Answer::Silence)?,
    })
}
