//! The launch line that a client makes of a package in a `server.json`.

use mcp_vet_engine::{Ecosystem, PackageRef, Subject};
use serde_json::Value;

use crate::config::members;
use crate::launch::{Surroundings, is_known};

/// What its `runtimeArguments` and its variables bring along, or change.
pub(crate) fn beside(package: &PackageRef, declared: &Value) -> Subject {
    let list = |keys: [&str; 2]| keys.map(|key| &declared[key]).into_iter().flat_map(members);
    let usual: &[&str] = match package.ecosystem() {
        Ecosystem::Npm => &["npx"],
        Ecosystem::Pypi => &["uvx"],
        Ecosystem::Oci => &["docker", "run"],
        Ecosystem::Nuget => &["dnx"],
        _ => return Subject::default(),
    };
    let arguments = list(["runtimeArguments", "runtime_arguments"]);
    let arguments: Vec<_> = arguments.map(|(_, it)| it).collect();
    let later = arguments.iter().skip(1).map(Some).chain([None]);
    let arguments = arguments.iter().zip(later);
    let arguments: Vec<_> = arguments
        .filter_map(|(it, next)| word(it, next.copied()))
        .collect();
    // Many listings spell out the launcher, or a part of it.
    let spelled = arguments
        .iter()
        .take_while(|word| usual.contains(&word.as_str()));
    let launcher = usual.iter().map(|word| (*word).to_owned());
    let mut line: Vec<_> = launcher
        .chain(arguments.iter().skip(spelled.count()).cloned())
        .collect();
    if line
        .get(usual.len())
        .is_some_and(|first| is_known(first) && first != package.name())
    {
        line.drain(..usual.len());
    }
    line.push(package.name().to_owned());

    let mut surroundings = Surroundings::default();
    for (_, variable) in list(["environmentVariables", "environment_variables"]) {
        if let Some((name, value)) = variable["name"].as_str().zip(value_of(variable)) {
            surroundings.variables.set(name, value);
        }
    }
    surroundings.command(&line).beside(Some(package))
}

fn value_of(input: &Value) -> Option<&str> {
    input["value"].as_str().or(input["default"].as_str())
}

fn flag_of(argument: &Value) -> Option<String> {
    let name = argument["name"]
        .as_str()
        .filter(|_| argument["type"] != "positional")?;
    Some(if name.starts_with('-') {
        name.to_owned()
    } else {
        format!("--{name}")
    })
}

/// A flag without a value is a switch, or has its value in the next argument, or leaves that to
/// the user. One that the user need not give at all brings nothing.
fn word(argument: &Value, next: Option<&Value>) -> Option<String> {
    let has_next = next.is_some_and(|next| flag_of(next).is_none() && value_of(next).is_some());
    match (flag_of(argument), value_of(argument)) {
        (Some(flag), Some(value)) => Some(format!("{flag}={value}")),
        (Some(flag), None) if has_next => Some(flag),
        (Some(flag), None) => (argument["isRequired"] != false).then(|| format!("{flag}=")),
        (None, value) => value.or(argument.as_str()).map(str::to_owned),
    }
}
