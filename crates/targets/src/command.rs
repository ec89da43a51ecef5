//! Pasted command lines, clients' `mcp add` commands among them.

use mcp_vet_engine::Subject;
use mcp_vet_engine::{Message, say};
use serde_json::Value;

use crate::arguments::{Arguments, OptionsEnd};
use crate::launch::{self, Surroundings};
use crate::{config, endpoint, parse_json, setup, shell, word};

/// The flags of `claude mcp add` and its like that take no value.
const ADD_SWITCHES: &str = "-g -y -f --global --yes --force --trust --client-secret --disabled";

/// Unlike a configuration's command, a pasted line may be no command at all.
/// `surroundings` carries variables from one line to the next.
pub(crate) fn resolve_line(
    line: &str,
    surroundings: &mut Surroundings,
) -> Result<Vec<Subject>, Message> {
    let commands = shell::commands(line);
    if let [words] = commands.as_slice()
        && let [quoted] = words.as_slice()
        && quoted.len() < line.len()
        && quoted.contains(' ')
        && !shell::is_path(quoted)
    {
        return resolve_line(quoted, surroundings);
    }
    let mut subjects = Vec::new();
    for words in commands {
        let start = words
            .iter()
            .take_while(|word| shell::assignment(word).is_some())
            .count();
        let is_command = words.get(start).is_none_or(|first| {
            shell::is_path(first) || launch::is_known(first) || first.starts_with("$env:")
        });
        let mut found = match client_command(&words[start..], surroundings) {
            Some(added) => added?,
            None if is_command => surroundings.command(&words),
            None if subjects.is_empty() => return Err(say::input_unrecognised()),
            // The program that an earlier command installed.
            None => continue,
        };
        if found.is_empty() {
            surroundings.set(&words);
        }
        if found.iter().all(|server| server.setup.is_none()) {
            setup::attach(&mut found, &words, &[], &Value::Null);
        }
        subjects.extend(found);
    }
    Ok(subjects)
}

/// What a command to an MCP client adds, if it is one.
fn client_command(
    words: &[String],
    surroundings: &Surroundings,
) -> Option<Result<Vec<Subject>, Message>> {
    let (client, arguments) = words.split_first()?;
    match arguments
        .iter()
        .take(2)
        .map(String::as_str)
        .collect::<Vec<_>>()
        .as_slice()
    {
        ["--add-mcp", json] => Some(from_json(None, json)),
        ["mcp", "add-json"] => {
            let json = arguments.iter().position(|word| word.starts_with('{'))?;
            let options = Arguments::parse(
                &arguments[2..json],
                &[],
                ADD_SWITCHES,
                OptionsEnd::AtDoubleDash,
            )?;
            Some(from_json(options.operands.first(), &arguments[json]))
        }
        ["mcp", "add"] => added(&arguments[2..], surroundings.clone()),
        ["mcp", "list" | "get" | "remove" | "login" | "auth"] if !launch::is_known(client) => {
            Some(Ok(Vec::new()))
        }
        _ => None,
    }
}

fn from_json(name: Option<&String>, json: &str) -> Result<Vec<Subject>, Message> {
    // Windows shells want the inner quotes escaped as well.
    let entry = parse_json(json)
        .or_else(|error| parse_json(&json.replace("\\\"", "\"")).map_err(|_| error))?;
    Ok(config::entry(name.map(String::as_str), &entry))
}

/// `[OPTIONS] NAME [OPTIONS] [--] COMMAND…`, or a URL in place of the command.
fn added(
    words: &[String],
    mut surroundings: Surroundings,
) -> Option<Result<Vec<Subject>, Message>> {
    let mut url = None;
    let mut skip_options = |words: &[String]| {
        let mut rest = words.to_vec();
        loop {
            let arguments = Arguments::parse(&rest, &[], ADD_SWITCHES, OptionsEnd::AtFirstOperand)?;
            url = url.take().or(arguments.value("--url").map(str::to_owned));
            surroundings.set(
                &arguments
                    .values("-e --env")
                    .map(str::to_owned)
                    .collect::<Vec<_>>(),
            );
            rest = arguments.operands;
            // `--env` and `--header` take any number of values.
            let is_header = |word: &String| word.contains(": ") && !word.contains("://");
            let is_value = |word: &&String| shell::assignment(word).is_some() || is_header(word);
            match rest.iter().take_while(is_value).count() {
                0 => return Some(rest),
                values => surroundings.set(&rest.drain(..values).collect::<Vec<_>>()),
            }
        }
    };
    let from_name = skip_options(words)?;
    let (name, rest) = from_name.split_first()?;
    let mut command = skip_options(rest)?;
    // Some clients take the program before `--`, and its arguments after it.
    if command.get(1).is_some_and(|word| word == "--") {
        command.remove(1);
    }
    let url = url
        .as_ref()
        .or(command.first())
        .and_then(|url| endpoint::clean_private(url));
    let found = match (url, command.as_slice()) {
        (Some(url), _) => vec![Subject {
            endpoints: vec![url],
            ..Subject::default()
        }],
        (None, []) => {
            let server = word::resolve(name).filter(|_| name.contains("://"))?;
            return Some(server.map(|server| vec![server]));
        }
        (None, [program, arguments @ ..]) => {
            config::launched(&surroundings, program, arguments.to_vec())
        }
    };
    Some(Ok(config::named(Some(name), found)))
}
