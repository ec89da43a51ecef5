//! `claude mcp add` and its like.

use mcp_vet_engine::{Message, Subject};

use crate::launch::arguments::{Arguments, Flags, OptionsEnd, Role};
use crate::launch::{self, Surroundings, shell};
use crate::setup::Entry;
use crate::{endpoint, entry, parse_json, word};

/// The client's own flags, none of which changes the command that it stores.
const FLAGS: Flags = &[
    (
        Role::Switch,
        "-g -y -f --global --yes --force --trust --client-secret --disabled",
    ),
    (Role::Variable, "-e --env"),
    (Role::Endpoint, "--url"),
    (Role::Setting, "*"),
];

/// What a command to an MCP client adds, if it is one.
pub(crate) fn servers(
    words: &[String],
    surroundings: &Surroundings,
) -> Option<Result<Vec<Subject>, Message>> {
    let (client, arguments) = words.split_first()?;
    let start: Vec<_> = arguments.iter().take(2).map(String::as_str).collect();
    match start.as_slice() {
        ["--add-mcp", json] => Some(from_json(None, json)),
        ["mcp", "add-json"] => {
            let json = arguments.iter().position(|word| word.starts_with('{'))?;
            let end = OptionsEnd::AtDoubleDash;
            let options = Arguments::parse(&arguments[2..json], &[], FLAGS, end)?;
            Some(from_json(options.operands.first(), &arguments[json]))
        }
        ["mcp", "add"] => added(words, surroundings.clone()),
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
    Ok(entry::subjects(name.map(String::as_str), &entry))
}

/// `CLIENT mcp add [OPTIONS] NAME [OPTIONS] [--] COMMAND…`, or a URL in place of the command.
fn added(line: &[String], mut surroundings: Surroundings) -> Option<Result<Vec<Subject>, Message>> {
    let mut url = None;
    let mut skip_options = |words: &[String]| {
        let mut rest = words.to_vec();
        loop {
            let arguments = Arguments::parse(&rest, &[], FLAGS, OptionsEnd::AtFirstOperand)?;
            url = url
                .take()
                .or(arguments.value(Role::Endpoint).map(str::to_owned));
            surroundings
                .variables
                .assign(arguments.values(Role::Variable));
            rest = arguments.operands;
            // `--env` and `--header` take any number of values.
            let is_header = |word: &String| word.contains(": ") && !word.contains("://");
            let is_value = |word: &&String| shell::assignment(word).is_some() || is_header(word);
            let values = rest.iter().take_while(is_value).count();
            if values == 0 {
                return Some(rest);
            }
            surroundings
                .variables
                .assign(rest[..values].iter().map(String::as_str));
            rest.drain(..values);
        }
    };
    let from_name = skip_options(&line[3..])?;
    let (name, rest) = from_name.split_first()?;
    let mut command = skip_options(rest)?;
    // Some clients take the program before `--`, and its arguments after it.
    if command.get(1).is_some_and(|word| word == "--") {
        command.remove(1);
    }
    let url = url.as_ref().or(command.first());
    let started = match url.filter(|url| endpoint::subject(url).is_some()) {
        Some(url) => entry::connected(url),
        None if command.is_empty() => {
            let server = word::resolve(name).filter(|_| name.contains("://"))?;
            return Some(server.map(|server| vec![server]));
        }
        None => entry::launched(&surroundings, &command),
    };
    let own_words = line[..3].iter().chain([name]);
    let started = own_words.fold(started, |started, word| {
        started.showing(word, &crate::shown::title(word))
    });
    let entry = Entry {
        words: line.to_vec(),
        ..Entry::default()
    };
    let found = entry.subjects(&entry::with_a_result(started));
    Some(Ok(entry::named(Some(name), found)))
}
