//! What an entry of the user's own configuration hands to its server, told without any secret.

use std::sync::LazyLock;

use mcp_vet_engine::Subject;
use mcp_vet_engine::facts::Setup;
use mcp_vet_engine::say;
use regex::{Captures, Regex};
use serde_json::Value;

use crate::launch;
use crate::names;
use crate::secrets::{self, MASK, pattern};

/// Each gets a copy of the whole line.
const SERVERS_OF_ONE_LINE: usize = 100;

/// The name of a variable, a header, a flag or a query key that holds a credential.
static SECRET_NAME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)(token|secret|passw(or)?d|pass|pwd|credentials?|authorization|auth|cookie|dsn|key|(^|[_-])(pat|otp))$",
    )
});
/// A value that only points to a credential, stands in for one, or is a switch.
static NO_CREDENTIAL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)^.{0,5}$|\$\{|^\$|\{(env|file):|^%\w+%$|^op://|^<.*>$|your|xxx|\.\.\.|_here$|^[/~.]|^[a-z]:[/\\]",
    )
});
/// `NAME=value` or `Name: value`, wherever it stands in a word, or a flag and its value in a script.
static NAMED_VALUE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(--[\w-]+ +|[\w-]+["']?(?:=|: *))(["']?(?i:(?:bearer|basic|token) +)?)([^\s"'&;,]+)"#,
    )
});
/// The user and the password in an address of any scheme.
static USER_INFO: LazyLock<Regex> = LazyLock::new(|| pattern(r"://([^\s/@:]*:)?(\S*)@"));
static QUERY: LazyLock<Regex> = LazyLock::new(|| pattern(r"(://[^\s?#]*)[?#]\S*"));
/// Variables that change what runs, or whom it talks to.
static DECISIVE_VARIABLE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)^(node_options|path|pythonpath|ld_\w+|dyld_\w+)$|registry|index|proxy|(url|host|endpoint)$",
    )
});
/// The root, a home folder or Docker's socket: alone, as a flag's value, or as a mount's source.
static BROAD_PLACE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?i)(?:^|[=,])(/|~|\$HOME|\$\{(?:env:)?(?:user)?home\}|%USERPROFILE%|/root|/(?:home|Users)(?:/[^/:,]+)?",
        r"|[a-z]:[/\\](?:Users(?:[/\\][^/\\:,]+)?)?|[^=,:]*/docker\.sock)[/\\]?(?:$|[:,])",
    ))
});
const APPROVAL_KEYS: [&str; 5] = [
    "autoApprove",
    "alwaysAllow",
    "auto_approve",
    "trust",
    "default_tools_approval_mode",
];

/// Notes on each server how this entry starts it. `variables` also has its headers.
pub(crate) fn attach(
    servers: &mut Vec<Subject>,
    words: &[String],
    variables: &[(String, String)],
    entry: &Value,
) {
    *servers = crate::distinct(std::mem::take(servers));
    if let Some(first_left_out) = servers.get(SERVERS_OF_ONE_LINE) {
        let rest = Subject {
            name: first_left_out.name.clone(),
            ..launch::unsupported(say::unsupported_too_many(SERVERS_OF_ONE_LINE))
        };
        servers.splice(SERVERS_OF_ONE_LINE.., [rest]);
    }
    let mut setup = Setup {
        auto_approve: auto_approve(entry, words),
        ..Setup::default()
    };
    let mut flag = "";
    for word in words {
        let shown = setup_value(&mut setup.secrets, flag, word);
        if BROAD_PLACE.is_match(word) || word == "--privileged" {
            setup.broad_access.push(shown.clone());
        }
        setup.words.push(shown);
        flag = if word.starts_with('-') && !word.contains('=') {
            word
        } else {
            ""
        };
    }
    for (name, value) in variables {
        let shown = setup_value(&mut setup.secrets, name, value);
        let name = secrets::mask(name);
        setup.variables.push(if DECISIVE_VARIABLE.is_match(&name) {
            format!("{name}={shown}")
        } else {
            name.into_owned()
        });
    }
    setup.variables.sort();
    setup.secrets.dedup();
    for server in servers {
        let mut own = setup.clone();
        own.package_word = server.packages.first().and_then(|package| {
            let names_it = |word: &String| {
                let spec = word
                    .split_once('=')
                    .filter(|(flag, _)| flag.starts_with('-'))
                    .map_or(word.as_str(), |(_, spec)| spec);
                names::of(package.ecosystem()).parse(spec).as_ref() == Some(package)
            };
            words.iter().position(names_it)
        });
        // A public name or a digest can look like a key.
        if let Some(index) = own.package_word {
            own.words[index].clone_from(&words[index]);
        }
        server.setup = Some(own);
    }
}

/// A value as it may be shown. If it holds a credential, `found` gets the name that it has.
fn setup_value(found: &mut Vec<String>, name: &str, value: &str) -> String {
    let mut note = |name: &str| {
        found.push(secrets::mask(if name.is_empty() { "args" } else { name }).into_owned())
    };
    if is_credential(name, value) {
        note(name);
        return MASK.to_owned();
    }
    let without_users = USER_INFO.replace_all(value, |parts: &Captures<'_>| {
        if parts.get(1).is_some() && !parts[2].starts_with(['$', '<']) {
            note(name);
        }
        "://"
    });
    let without_named = NAMED_VALUE.replace_all(&without_users, |parts: &Captures<'_>| {
        let inner_name = parts[1].trim_end_matches([' ', '=', ':', '"', '\'']);
        // In an address, the next name may be that of a query's key.
        if let Some((_, query)) = parts[3].split_once('?') {
            let pairs = query.split('&').filter_map(|pair| pair.split_once('='));
            pairs
                .filter(|(key, value)| is_credential(key, value))
                .for_each(|(key, _)| note(key));
        }
        if !is_credential(inner_name, &parts[3]) {
            return parts[0].to_owned();
        }
        note(inner_name);
        format!("{}{}{MASK}", &parts[1], &parts[2])
    });
    secrets::mask(&QUERY.replace_all(&without_named, "$1")).into_owned()
}

fn is_credential(name: &str, value: &str) -> bool {
    let token = value.rsplit(' ').next().unwrap_or(value);
    !token.starts_with("--")
        && !NO_CREDENTIAL.is_match(token)
        && (SECRET_NAME.is_match(name) || secrets::is_issued_key(token))
}

fn auto_approve(entry: &Value, words: &[String]) -> Option<String> {
    let is_on = |value: &Value| match value {
        Value::Array(tools) => !tools.is_empty(),
        other => *other == true || other == "approve",
    };
    let key = APPROVAL_KEYS.into_iter().find(|key| is_on(&entry[key]));
    key.or(words
        .iter()
        .any(|word| word == "--trust")
        .then_some("--trust"))
        .map(str::to_owned)
}
