use std::num::NonZeroU32;

/// Who may use the proxy, and how much.
#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Limits")]
#[non_exhaustive]
pub struct Policy {
    /// Let pages of this origin use the proxy, besides its own; `*` for all
    #[arg(long = "allow-origin", value_name = "ORIGIN")]
    pub allowed_origins: Vec<String>,
    /// How many reverse proxies stand in front, each adding to X-Forwarded-For
    #[arg(long, value_name = "COUNT", default_value_t = 0)]
    pub trusted_proxies: usize,
    /// Requests a minute from one client
    #[arg(long, value_name = "COUNT", default_value = "600")]
    pub client_limit: NonZeroU32,
    /// Probes or checks a minute of one host or server
    #[arg(long, value_name = "COUNT", default_value = "60")]
    pub target_limit: NonZeroU32,
    /// Relayed requests a minute to one source, from all clients
    #[arg(long, value_name = "COUNT", default_value = "3000")]
    pub source_limit: NonZeroU32,
    /// Requests of one client that are worked on at the same time
    #[arg(long, value_name = "COUNT", default_value = "64")]
    pub client_concurrency: NonZeroU32,
    /// Requests that are worked on at the same time
    #[arg(long, value_name = "COUNT", default_value = "256")]
    pub concurrency: NonZeroU32,
}
