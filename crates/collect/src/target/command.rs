//! Command lines: peels off shells and clients' `add` commands, down to the program that launches
//! the server.

use mcp_vet_engine::internal::Subject;
use mcp_vet_engine::{Message, say};

use super::launchers::{self, operands};
use super::{config, endpoint, parse_json, word};

const WRAPPERS_PEELED: usize = 8;
/// Lines of a set-up guide that launch nothing.
const HOUSEKEEPING: [&str; 7] = ["cd", "export", "set", "source", ".", "mkdir", "echo"];
/// The flags of `claude mcp add` and its like that take a value.
const ADD_FLAGS: [&str; 17] = [
    "-e",
    "--env",
    "-H",
    "--header",
    "-s",
    "--scope",
    "-t",
    "--transport",
    "--client-id",
    "--callback-port",
    "--timeout",
    "--description",
    "--include-tools",
    "--exclude-tools",
    "--bearer-token-env-var",
    "--url",
    "--type",
];

/// Splits as a shell does. Backslashes in a Windows path are no escapes.
pub(super) fn split(line: &str) -> Vec<String> {
    let line = if line.contains(":\\") || line.contains(".\\") {
        line.replace('\\', "/")
    } else {
        line.to_owned()
    };
    shell_words::split(&line)
        .unwrap_or_else(|_| line.split_whitespace().map(str::to_owned).collect())
}

/// A configuration's `command` is a program, whose path may have spaces, or else a whole line.
pub(super) fn split_program(command: &str) -> Vec<String> {
    let words = split(command);
    let starts_as_path = command.starts_with(['/', '~'])
        || command
            .get(1..3)
            .is_some_and(|drive| matches!(drive, ":\\" | ":/"));
    let is_line = words
        .first()
        .is_some_and(|first| launchers::is_known(&program(first)))
        || command.contains(" -")
        || command.contains('=');
    if starts_as_path && !is_line {
        vec![command.to_owned()]
    } else {
        words
    }
}

/// A program's name, without folder and Windows suffix.
fn program(word: &str) -> String {
    let name = word
        .rsplit(['/', '\\'])
        .next()
        .unwrap_or(word)
        .to_lowercase();
    [".exe", ".cmd", ".bat", ".ps1"]
        .iter()
        .find_map(|suffix| name.strip_suffix(suffix))
        .unwrap_or(&name)
        .to_owned()
}

/// A pasted line. Unlike a configuration's command, it may be no command at all.
pub(super) fn resolve_line(line: &str) -> Result<Vec<Subject>, Message> {
    let words = split(line);
    // A whole command in quotes.
    let words = if let [quoted] = words.as_slice() {
        split(quoted)
    } else {
        words
    };
    let commands = words.split(|word| matches!(word.as_str(), "&&" | "||" | ";" | "|"));
    let mut subjects = Vec::new();
    for command in commands.filter(|command| {
        command
            .first()
            .is_some_and(|first| !HOUSEKEEPING.contains(&first.as_str()))
    }) {
        let peeled = peel(command.to_vec());
        let Some(first) = peeled.first() else {
            continue;
        };
        let is_path = first.starts_with(['.', '/', '~']) || first.get(1..3) == Some(":/");
        match added_to_client(&peeled) {
            Some(subject) => subjects.push(subject?),
            None if is_path || launchers::is_known(&program(first)) => {
                subjects.push(launched(&peeled))
            }
            None if subjects.is_empty() => return Err(say::input_unrecognised()),
            None => {}
        }
    }
    Ok(subjects)
}

/// What a command runs. One that cannot be checked gives a subject that says why.
pub(super) fn launched(words: &[String]) -> Subject {
    let words = peel(words.to_vec());
    let Some((first, arguments)) = words.split_first() else {
        return launchers::unsupported(say::unsupported_entry());
    };
    launchers::launch(&program(first), arguments)
}

fn is_assignment(word: &str) -> bool {
    word.split_once('=').is_some_and(|(name, _)| {
        !name.is_empty() && name.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_')
    })
}

/// Takes off `VAR=value`, `env`, `sudo`, `cmd /c`, `sh -c` and the like.
fn peel(mut words: Vec<String>) -> Vec<String> {
    for _ in 0..WRAPPERS_PEELED {
        words.drain(..words.iter().take_while(|word| is_assignment(word)).count());
        let Some((first, rest)) = words.split_first() else {
            break;
        };
        let after = |is_flag: &dyn Fn(&str) -> bool| {
            rest.iter()
                .position(|word| is_flag(word))
                .map(|flag| &rest[flag + 1..])
        };
        let inner = match program(first).as_str() {
            "cmd" => {
                after(&|word| word.eq_ignore_ascii_case("/c") || word.eq_ignore_ascii_case("/k"))
            }
            "sh" | "bash" | "zsh" | "fish" => after(&|word| {
                word.starts_with('-') && !word.starts_with("--") && word.ends_with('c')
            }),
            "powershell" | "pwsh" => after(&|word| {
                word.eq_ignore_ascii_case("-command") || word.eq_ignore_ascii_case("-c")
            }),
            "env" | "sudo" | "exec" | "wsl" | "cross-env" | "nohup" => {
                Some(operands(rest, &["-u", "-d", "--distribution", "--user"]))
            }
            "op" | "doppler" | "infisical" | "dotenv" | "dotenvx" | "mise" | "fnm" => {
                after(&|word| word == "--")
            }
            _ => None,
        };
        let Some(inner) = inner else { break };
        let inner = if let [script] = inner {
            split(script)
        } else {
            inner.to_vec()
        };
        // A script sets things up first, and ends by starting the server.
        let is_end = |word: &String| word == "&&" || word == "&" || word.ends_with(';');
        words = inner
            .rsplit(is_end)
            .find(|command| !command.is_empty())
            .unwrap_or_default()
            .to_vec();
    }
    words
}

/// `claude mcp add`, `codex mcp add`, `gemini mcp add`, `claude mcp add-json` and `code --add-mcp`.
fn added_to_client(words: &[String]) -> Option<Result<Subject, Message>> {
    let from_json = |name: Option<&String>, json: &str| {
        parse_json(json).map(|entry| config::entry(name.map(String::as_str), &entry))
    };
    let arguments = match words
        .iter()
        .map(String::as_str)
        .collect::<Vec<_>>()
        .as_slice()
    {
        [_, "--add-mcp", json, ..] => return Some(from_json(None, json)),
        [_, "mcp", "add-json", ..] => {
            let json = words.iter().position(|word| word.starts_with('{'))?;
            return Some(from_json(
                operands(&words[3..json], &ADD_FLAGS).first(),
                &words[json],
            ));
        }
        [_, "mcp", "add", ..] => &words[3..],
        _ => return None,
    };
    // `--env` and `--header` take any number of values.
    fn skip_options(mut words: &[String]) -> &[String] {
        let is_value = |word: &String| {
            is_assignment(word)
                || (word.contains(':') && !word.contains("://") && word.contains(' '))
        };
        loop {
            words = operands(words, &ADD_FLAGS);
            match words.split_first() {
                Some((first, rest)) if is_value(first) => words = rest,
                _ => return words,
            }
        }
    }
    let (options, command) = match arguments.iter().position(|word| word == "--") {
        Some(dashes) => (&arguments[..dashes], Some(&arguments[dashes + 1..])),
        None => (arguments, None),
    };
    let (name, rest) = skip_options(options)
        .split_first()
        .map_or((None, &[][..]), |(name, rest)| {
            (Some(name), skip_options(rest))
        });
    let command = if rest.is_empty() {
        command.unwrap_or_default().to_vec()
    } else {
        [rest, command.unwrap_or_default()].concat()
    };
    let url = launchers::value_of(options, &["--url"])
        .or(command.first().map(String::as_str))
        .and_then(endpoint::clean_configured);
    let subject = match url {
        Some(url) => Subject {
            endpoints: vec![url],
            ..Subject::default()
        },
        None if command.is_empty() => {
            return name.and_then(|name| word::resolve(name).filter(|_| name.contains("://")));
        }
        None => launched(&command),
    };
    Some(Ok(Subject {
        name: name.cloned(),
        ..subject
    }))
}
