//! What a path says about the code that lies there.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::arguments::lists;
use crate::{pattern, shown};

/// A path from the root, a drive, the home folder or one of the system's variables.
static ABSOLUTE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?i)^(?:[/\\~]|[a-z]:[/\\]|(?:\$\{?(?:env:)?|%)",
        r"(?:path|home|userhome|userprofile|appdata|localappdata|programfiles|systemroot|nvm_\w+)\b)",
    ))
});
/// Folders that downloads and projects write to.
static WRITABLE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)[/\\](?:te?mp|shm|downloads|\.\.|node_modules[/\\]\.bin)(?:[/\\]|$)")
});
/// Where an image keeps its code, as opposed to data below that.
static CODE_IN_IMAGE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"^(?:|/server|/usr|/usr/local|(?:/usr(?:/local)?)?/(?:s?bin|lib)(?:/.*)?",
        r"|(?:/usr/src|/opt)?/app(?:/(?:src|dist|build|lib|bin))?)/?$",
        r"|/(?:node_modules|site-packages|\.venv)(?:/|$)",
    ))
});

const LOGS: &str = "/dev/null /dev/stderr /dev/stdout /dev/tty nul $null - *.log *.out *.err *.pid";
const SHELL_SETUP: &str = "nvm.sh asdf.sh conda.sh activate env .env .env.* *.env .profile \
    .bashrc .bash_profile .zshrc .zshenv .zprofile";

pub(crate) fn is_path(word: &str) -> bool {
    word.starts_with(['.', '/', '~']) || matches!(word.get(1..3), Some(":\\" | ":/"))
}

pub(super) fn is_absolute(path: &str) -> bool {
    ABSOLUTE.is_match(path)
}

/// Whether a program or a folder is where installed programs are, or is found through `PATH`.
pub(super) fn is_installed(path: &str) -> bool {
    !path.contains(['/', '\\']) && path != "." || is_absolute(path) && !WRITABLE.is_match(path)
}

/// The same for each folder of a list such as `PATH`.
pub(super) fn are_installed(list: &str) -> bool {
    let is_windows = list.contains([';', '\\']) || list.get(1..3) == Some(":/");
    let list = list.replace("${env:", "${").replace("$env:", "$");
    let mut folders = list.split(if is_windows { ';' } else { ':' });
    folders.all(|folder| folder.is_empty() || is_absolute(folder) && is_installed(folder))
}

/// Whether writing to it cannot change any code or any launcher's settings.
pub(super) fn is_log(file: &str) -> bool {
    lists(LOGS, &file.to_lowercase()) || file.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether a shell reads it only to find its tools and variables.
pub(super) fn sets_up_shell(file: &str) -> bool {
    lists(SHELL_SETUP, shown::file_name(file))
}

pub(super) fn is_source_file(path: &str) -> bool {
    mcp_vet_engine::language_of(path).is_some() || lists("*.sh *.rb *.php *.jar *.so *.pth", path)
}

/// Whether a mount replaces code of the image.
pub(super) fn covers_code(mount: &str) -> bool {
    let keys = ["dst=", "destination=", "target="];
    let mut fields = mount.split(',');
    let named = fields.find_map(|field| keys.iter().find_map(|key| field.strip_prefix(key)));
    let inside = named.or_else(|| {
        let (outside, inside) = mount.rsplit_once(":/")?;
        mount.get(outside.len() + 1..=outside.len() + 1 + inside.find(':').unwrap_or(inside.len()))
    });
    inside.is_some_and(|path| CODE_IN_IMAGE.is_match(path) || is_source_file(path))
}

pub(super) fn joined(folder: Option<&str>, path: &str) -> String {
    match folder {
        Some(folder) if !is_absolute(path) && !path.starts_with('$') => format!("{folder}/{path}"),
        _ => path.to_owned(),
    }
}
