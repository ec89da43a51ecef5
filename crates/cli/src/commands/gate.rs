use anyhow::Result;
use mcp_vet_collect::Settings;

use crate::lock_file::{Arguments, today};
use crate::{Exit, output};

pub(crate) async fn run(arguments: &Arguments, settings: Settings) -> Result<Exit> {
    let lock = arguments.read()?;
    let states = arguments.states(settings).await?;
    let ruled = states
        .into_iter()
        .map(|(server, state)| arguments.ruled(server, lock.gate(&state, today())));
    output::decisions(ruled.collect(), &arguments.output)
}
