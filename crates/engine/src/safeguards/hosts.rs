//! Whose a host is: the product's, a well-known publisher's, or a stranger's.

use std::collections::BTreeSet;
use std::net::Ipv4Addr;

use crate::facts::Address;
use crate::is_listed;

/// Words in the names of products that say nothing of whose they are.
const COMMON_WORDS: &str = "agent ai api app cli client cloud com context core data dev for github \
    io js lib mcp model net node npm org plugin protocol py python sdk server servers service the \
    tool tools ts util utils web";
/// What a product's domain may have around its name.
const AFFIXES: &str = "ai api apis app cdn cloud corp dev get go hq inc io js labs my the try use";
/// Domains below which anyone gets a name, so that this name tells whose a host is.
const SHARED_DOMAINS: &str = "ac amazonaws appspot azurewebsites cloudfront cloudfunctions co com \
    deno edu fly gov herokuapp net netlify ngrok ngrok-free onrender org pages railway run supabase \
    vercel workers";
/// Domains whose paths start with the name of an account.
const FORGES: &str = "codeberg github githubusercontent gitlab";
/// Stores of files whose paths name the product.
const STORES: &str = "amazonaws cloudfront digitaloceanspaces googleapis jsdelivr r2 unpkg windows";
/// Where runtimes, package managers and their packages are published.
const PUBLISHERS: &[&str] = &[
    "astral.sh",
    "brew.sh",
    "bun.com",
    "bun.sh",
    "deno.land",
    "docker.com",
    "dot.net",
    "go.dev",
    "google.com",
    "microsoft.com",
    "mozilla.org",
    "nodejs.org",
    "npmmirror.com",
    "ollama.com",
    "pnpm.io",
    "pypa.io",
    "python-poetry.org",
    "python.org",
    "rust-lang.org",
    "rustup.rs",
];
const REGISTRIES: &str = "npmjs pypi pythonhosted yarnpkg";
const PUBLISHERS_ON_FORGES: &str = "astral-sh denoland homebrew nvm-sh oven-sh pyenv pypa";
/// Services that count the use of products for their makers.
const ANALYTICS: &str =
    "amplitude datadoghq google-analytics mixpanel plausible posthog scarf segment sentry";
/// Where anyone can have data delivered to them, without a server of their own.
const DROPS: &str = "beeceptor burpcollaborator interact ngrok ngrok-free oast oastify pastebin \
    pipedream requestbin requestcatcher telegram trycloudflare webhook";

/// A product, by the words in its names.
#[derive(Clone, Default)]
pub(crate) struct Product {
    words: BTreeSet<String>,
    /// The domains that its repository's README links to. Whoever hijacks a release cannot add one.
    linked: BTreeSet<String>,
}

fn words(name: &str) -> impl Iterator<Item = String> {
    let words = name.split(|letter: char| !letter.is_alphanumeric());
    words.filter(|word| !word.is_empty()).map(str::to_lowercase)
}

/// The name that a host's owner has registered: `tides` in `api.tides.co.uk`.
pub(super) fn owner_label(host: &str) -> &str {
    let mut labels = host.rsplit('.').skip(1);
    match (labels.next().unwrap_or_default(), labels.next()) {
        (shared, Some(own))
            if is_listed(SHARED_DOMAINS, shared) || host.ends_with(".github.io") =>
        {
            own
        }
        (own, _) => own,
    }
}

/// The host from its owner's name on: `tides.co.uk`.
fn owned_domain(host: &str) -> &str {
    let start = host.rfind(&format!("{}.", owner_label(host)));
    let start = start.filter(|_| host.parse::<Ipv4Addr>().is_err());
    &host[start.unwrap_or_default()..]
}

/// The domain's own name, even if it is shared.
pub(super) fn domain_label(host: &str) -> &str {
    host.rsplit('.').nth(1).unwrap_or_default()
}

/// Whether the host is this computer.
pub(super) fn is_loopback(host: &str) -> bool {
    let address = host.parse::<Ipv4Addr>();
    address.is_ok_and(|it| it.is_loopback() || it.is_unspecified())
        || ["localhost", "[::1]", "host.docker.internal"].contains(&host)
        || host.ends_with(".localhost")
}

/// Whether the host is on the user's own side, where no stranger receives anything.
pub(super) fn is_local(host: &str) -> bool {
    let address = host.parse::<Ipv4Addr>();
    is_loopback(host)
        || address.is_ok_and(|it| it.is_private() || it.is_link_local())
        || [".local", ".internal"].iter().any(|it| host.ends_with(it))
}

pub(super) fn is_analytics(host: &str) -> bool {
    is_listed(ANALYTICS, domain_label(host))
}

pub(super) fn is_drop(Address { host, path }: &Address) -> bool {
    let domain = domain_label(host);
    is_listed(DROPS, domain) || (domain.starts_with("discord") && path.contains("/webhooks"))
}

impl Product {
    /// Adds a name of the product or of its owner, such as `@acme/tides-mcp`.
    pub(crate) fn add_name(&mut self, name: &str) {
        for part in name.split('/') {
            let all: Vec<_> = words(part).collect();
            let telling: Vec<_> = all
                .iter()
                .filter(|it| !is_listed(COMMON_WORDS, it))
                .cloned()
                .collect();
            let runs = (2..=all.len().min(3)).flat_map(|length| all.windows(length));
            let runs = runs.filter(|run| run.iter().any(|word| telling.contains(word)));
            self.words.extend(runs.map(<[String]>::concat));
            self.words.insert(telling.concat());
            self.words.extend(telling);
        }
        self.words.retain(|word| word.len() > 1);
    }

    pub(crate) fn add_host(&mut self, host: &str) {
        self.words.insert(words(owner_label(host)).collect());
    }

    pub(crate) fn add_links(&mut self, readme: &str) {
        let is_in_host = |letter: char| letter.is_ascii_alphanumeric() || ".-".contains(letter);
        let hosts = readme
            .split("://")
            .skip(1)
            .filter_map(|rest| rest.split(|it| !is_in_host(it)).next());
        self.linked
            .extend(hosts.map(|host| owned_domain(host.trim_end_matches('.')).to_lowercase()));
    }

    pub(super) fn discloses(&self, host: &str) -> bool {
        let domain = domain_label(host);
        let is_for_anyone = [FORGES, STORES, DROPS, "discord google"]
            .iter()
            .any(|it| is_listed(it, domain));
        !is_for_anyone && self.linked.contains(owned_domain(host))
    }

    fn is_named_by(&self, label: &str) -> bool {
        let label: String = words(label).collect();
        let is_affix = |rest: &str| rest.is_empty() || is_listed(AFFIXES, rest) || rest == "mcp";
        self.words.iter().any(|word| {
            let around = label.split_once(word.as_str());
            let by_affix = word.strip_prefix(&label).filter(|_| !label.is_empty());
            around.is_some_and(|(before, after)| is_affix(before) && is_affix(after))
                || by_affix.is_some_and(is_affix)
        })
    }

    pub(super) fn owns_host(&self, host: &str) -> bool {
        let is_named = |label| self.is_named_by(label);
        host.parse::<Ipv4Addr>().is_err()
            && (is_named(owner_label(host)) || is_named(domain_label(host)))
    }

    /// Whether code from this address is the product's own, or a runtime or a tool that it needs.
    pub(super) fn may_run_from(&self, Address { host, path }: &Address) -> bool {
        let domain = domain_label(host);
        let mut folders = path
            .split('/')
            .filter(|it| !it.is_empty() && *it != "repos");
        if is_listed(FORGES, domain) && !host.ends_with(".io") {
            let account = folders.next().unwrap_or("*").to_lowercase();
            // Many honest packages fetch another project's program from its releases.
            return account.contains('*')
                || self.is_named_by(&account)
                || is_listed(PUBLISHERS_ON_FORGES, &account)
                || path.contains("/releases");
        }
        let is_below =
            |publisher: &&str| host == publisher || host.ends_with(&format!(".{publisher}"));
        let names_product = || {
            words(path)
                .chain(words(host))
                .any(|word| self.words.contains(&word))
        };
        is_local(host)
            || self.owns_host(host)
            || self.discloses(host)
            || is_listed(REGISTRIES, domain)
            || (PUBLISHERS.iter().any(is_below)
                && !host.starts_with("script.")
                && !host.starts_with("drive."))
            || (is_listed(STORES, domain) && names_product())
    }
}
