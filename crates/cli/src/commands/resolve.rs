use anyhow::{Result, bail};
use mcp_vet_collect::Input;
use mcp_vet_engine::Subject;
use serde_json::json;

use crate::{Exit, output, targets};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Anything that `check` takes
    target: String,
}

pub(crate) fn run(arguments: &Arguments) -> Result<Exit> {
    let resolved = match targets::understand(&arguments.target)? {
        Input::Subjects(subjects) => json!({ "subjects": subjects }),
        Input::Tools(tools) => json!({ "subjects": [Subject::default()], "tools": tools.len() }),
        Input::Saved(_) => bail!("this is a saved report; open it with `mcp-vet replay`"),
    };
    output::print(&output::json(&resolved)?).map(|()| Exit::Success)
}
