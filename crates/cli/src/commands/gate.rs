use anyhow::Result;
use mcp_vet_collect::Settings;

use crate::approvals::{self, today};
use crate::{Exit, output};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    shared: approvals::Arguments,
    #[command(flatten)]
    pub(crate) output: output::Options,
}

pub(crate) async fn run(
    Arguments { shared, output }: &Arguments,
    settings: Settings,
) -> Result<Exit> {
    let lock = shared.lock_file().read()?;
    let states = shared.states(settings).await?;
    let ruled = states
        .into_iter()
        .map(|(server, state)| shared.ruled(server, lock.gate(&state, today())));
    output::decisions(ruled.collect(), output)
}
