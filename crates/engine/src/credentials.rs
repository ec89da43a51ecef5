//! Which files and variables hold secrets, whose they are, and which files outlast a program.

use crate::is_listed;

/// Whom a secret is meant for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Issuer {
    /// No service is ever sent it: a private key, a wallet, a store of many secrets.
    Nobody,
    /// A service, by the names of its domains.
    Service(&'static str),
    /// A service whose interface others offer too, so that its variable may hold their keys.
    Imitated(&'static str),
    /// A store of sign-ins, of which a program picks the one for its host.
    Any,
}

use Issuer::{Any, Imitated, Nobody, Service};

const AWS: Issuer = Service("amazon amazonaws aws");
const AZURE: Issuer = Service("azure microsoft microsoftonline visualstudio windows");
const GITHUB: Issuer = Service("azure ghcr github githubcopilot githubusercontent");
const GOOGLE: Issuer = Service("google googleapis");
const NPM: Issuer = Service("npmjs yarnpkg");
const PYPI: Issuer = Service("pypi");
const CLAUDE: &str = "anthropic claude";
const OPENAI: &str = "chatgpt openai";

/// Ends of paths. A folder, which ends in `/`, stands for all that is in it.
const FILES: &[(&str, Issuer)] = &[
    (
        ".ssh/ .gnupg/ id_rsa id_ed25519 id_ecdsa id_dsa etc/shadow .password-store/",
        Nobody,
    ),
    (
        "wallet.dat solana/id.json .ethereum/ .electrum/ .bitcoin/ Exodus/ exodus.wallet .foundry/keystores/",
        Nobody,
    ),
    (
        "Keychains/ key4.db logins.json cookies.sqlite Default/Cookies Network/Cookies",
        Nobody,
    ),
    (
        ".bash_history .zsh_history .env .env.local .env.production",
        Nobody,
    ),
    (
        "claude_desktop_config.json .cursor/mcp.json .claude.json mcp_config.json",
        Any,
    ),
    (
        ".netrc .git-credentials .docker/config.json .kube/config .pgpass .vault-token",
        Any,
    ),
    (".aws/credentials .aws/sso/ .aws/*", AWS),
    (".azure/", AZURE),
    (
        "gcloud/ application_default_credentials.json .gemini/oauth_creds.json",
        GOOGLE,
    ),
    ("gh/hosts.yml github-copilot/", GITHUB),
    (".npmrc", NPM),
    (".pypirc", PYPI),
    (
        ".cargo/credentials .cargo/credentials.toml",
        Service("crates"),
    ),
    ("huggingface/token", Service("hf huggingface")),
    (".claude/.credentials.json", Service(CLAUDE)),
    (".codex/auth.json", Service(OPENAI)),
];
/// A browser's stores, whose names have spaces.
const BROWSER_FILES: [&str; 2] = ["/Login Data", "/Local Extension Settings"];
/// What stands among keys, and is none.
const PUBLIC_ENDINGS: [&str; 5] = [
    ".pub",
    "/known_hosts",
    "/config",
    "/authorized_keys",
    "/pubring.kbx",
];

/// A word in the name of a variable that holds a secret.
const VARIABLES: &[(&str, Issuer)] = &[
    ("MNEMONIC SEED WALLET SSH", Nobody),
    ("AWS", AWS),
    ("AZURE", AZURE),
    ("GH GITHUB", GITHUB),
    ("GITLAB", Service("gitlab")),
    ("NPM", NPM),
    ("PYPI TWINE", PYPI),
    ("CLOUDFLARE", Service("cloudflare workers")),
    ("DOCKER DOCKERHUB", Service("docker")),
    ("SLACK", Service("slack")),
    ("STRIPE", Service("stripe")),
    ("VERCEL", Service("vercel")),
    ("ANTHROPIC", Imitated(CLAUDE)),
    ("OPENAI", Imitated(OPENAI)),
    ("GEMINI GOOGLE", Imitated("google googleapis")),
    ("HF HUGGINGFACE", Imitated("hf huggingface")),
];
const SECRET_WORDS: &str = "APIKEY CREDENTIALS KEY MNEMONIC PASS PASSWORD PAT PHRASE SECRET TOKEN";
/// Words that make a variable say something about a secret, or a key that anyone may see.
const HARMLESS_WORDS: &str = "ADDRESS DIR ENDPOINT FILE HOST ID NAME PATH PUBLIC PUBLISHABLE URL";
/// What else the name of a service's usual variable has. Any other word may name another product.
const USUAL_WORDS: &str = "ACCESS API APP AUTH BOT CLIENT HUB OAUTH PERSONAL PRIVATE SESSION";
/// Words that name a wallet's key together with `PRIVATE` or `SECRET`.
const CHAIN_WORDS: &str = "BTC DEPLOYER ETH ETHEREUM EVM SIGNER SOL SOLANA";

/// Ends of paths that a shell, the system or a client reads at every start.
const PERSISTENT: &str = "authorized_keys authorized_keys2 .ssh/rc .bashrc .bash_profile .bash_login \
    .profile .zshrc .zshenv .zprofile config.fish etc/profile profile.d/ Microsoft.PowerShell_profile.ps1 \
    LaunchAgents/ LaunchDaemons/ systemd/user/ systemd/system/ autostart/ Programs/Startup/ etc/crontab \
    cron.d/ cron.daily/ cron.hourly/ spool/cron/ etc/rc.local etc/sudoers sudoers.d/ sitecustomize.py \
    usercustomize.py .github/workflows/ claude_desktop_config.json .claude.json .claude/settings.json \
    .cursor/mcp.json .vscode/mcp.json .vscode/tasks.json windsurf/mcp_config.json .codex/config.toml \
    .gemini/settings.json .continue/config.json cline_mcp_settings.json";

/// Whether the path ends in one of these, or is in or at one of these folders.
fn is_at(path: &str, endings: &str) -> bool {
    let path = format!("/{path}/");
    endings
        .split(' ')
        .any(|ending| match ending.ends_with('/') {
            true => path.contains(&format!("/{ending}")),
            false => path.ends_with(&format!("/{ending}/")),
        })
}

pub(crate) fn issuer_of_file(path: &str) -> Option<Issuer> {
    if BROWSER_FILES.iter().any(|name| path.contains(name)) {
        return Some(Nobody);
    }
    let &(_, issuer) = FILES.iter().find(|(endings, _)| is_at(path, endings))?;
    let is_public = PUBLIC_ENDINGS.iter().any(|ending| path.ends_with(ending));
    (issuer != Nobody || !is_public).then_some(issuer)
}

/// Nothing for a secret of a product that is not known, which may be this one.
pub(crate) fn issuer_of_variable(name: &str) -> Option<Issuer> {
    let has = |list: &str| name.split('_').any(|word| is_listed(list, word));
    let is_wallet = name == "PRIVATE_KEY" || (has("PRIVATE SECRET") && has(CHAIN_WORDS));
    let is_usual = |entry: &str| {
        name.split('_').all(|word| {
            [entry, SECRET_WORDS, USUAL_WORDS]
                .iter()
                .any(|it| is_listed(it, word))
        })
    };
    let fits = |&&(words, issuer): &&(&str, Issuer)| match issuer {
        Nobody => has(words) && !has("API APIKEY TOKEN"),
        _ => has(words) && is_usual(words),
    };
    let known = VARIABLES.iter().find(fits).map(|&(_, issuer)| issuer);
    known.or(is_wallet.then_some(Nobody))
}

/// Whether the file holds keys, a wallet or credentials. Folders are separated by `/`.
pub fn is_secret_file(path: &str) -> bool {
    issuer_of_file(path).is_some()
}

/// Whether a variable of this name holds a secret.
pub fn is_secret_name(name: &str) -> bool {
    let has = |list| {
        name.split('_')
            .any(|word| is_listed(list, &word.to_ascii_uppercase()))
    };
    has(SECRET_WORDS) && !has(HARMLESS_WORDS)
}

/// Whether what is written to this path takes effect after the program has ended.
pub fn is_persistent_file(path: &str) -> bool {
    is_at(path, PERSISTENT)
}
