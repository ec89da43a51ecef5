//! What an entry of the user's own configuration hands to its server, told by names alone.

use std::collections::HashMap;
use std::sync::LazyLock;

use mcp_vet_engine::Sort;
use mcp_vet_engine::Subject;
use mcp_vet_engine::facts::Setup;
use regex_lite::Regex;
use serde_json::Value;

use crate::launch::Started;
use crate::shown::{self, LEFT_OUT};
use crate::{keys, names, pattern, risks};

/// A flag's name, and any value that is joined to it.
static FLAG: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(--[a-z][a-zA-Z0-9_.-]*|-[a-zA-Z]|-[a-z]{2})(=(?s:.*))?$"));

/// One entry of a configuration, or one command line.
#[derive(Default)]
pub(crate) struct Entry<'e> {
    /// The command and its arguments, then any addresses.
    pub(crate) words: Vec<String>,
    /// Its variables and headers.
    pub(crate) variables: Vec<(String, String)>,
    /// Its other keys.
    pub(crate) keys: Vec<(&'e str, &'e Value)>,
}

impl Entry<'_> {
    /// The servers that it starts, each with a note of how.
    pub(crate) fn subjects(&self, started: &Started) -> Vec<Subject> {
        let words = self.shown_words(started);
        let mut variables: Vec<_> = self
            .variables
            .iter()
            .map(|(name, _)| shown::name(name))
            .collect();
        variables.order();
        let setup = Setup {
            launch: words,
            package_word: None,
            variable_names: variables,
            secrets: risks::secrets(self, &started.variables),
            access: risks::broad_access(self),
            auto_approve: risks::auto_approve(self),
            is_switched_off: self.keys.iter().any(|(key, value)| match *key {
                "disabled" => **value == true,
                "enabled" | "isActive" => **value == false,
                _ => false,
            }),
            is_in_pinned_plugin: false,
        };
        let bare = Entry {
            words: self.words.clone(),
            ..Entry::default()
        };
        let is_key = |(word, shown): (&String, &String)| word != shown && keys::holds_key(word);
        let has_key_in_words = !risks::secrets(&bare, &[]).is_empty()
            || self.words.iter().zip(&setup.launch).any(is_key);
        let mut subjects = started.subjects();
        for subject in &mut subjects {
            let spec = package_spec(subject, started);
            let package_word = spec.and_then(|spec| {
                let is_it = |word: &String| word == spec || flag_value(word) == Some(spec);
                self.words.iter().position(is_it)
            });
            subject.private.values = self.values(&setup.launch, spec);
            subject.private.words.clone_from(&self.words);
            subject.private.has_key_in_words = has_key_in_words;
            subject.private.variables.clone_from(&self.variables);
            subject.setup = Some(Setup {
                package_word,
                ..setup.clone()
            });
        }
        subjects
    }

    /// The launchers' own words and the names of flags. Every other word is left out.
    fn shown_words(&self, started: &Started) -> Vec<String> {
        let public: HashMap<_, _> = started
            .public
            .iter()
            .map(|(word, shown)| (&**word, shown))
            .collect();
        let show = |(before, word): (&str, &str)| match (public.get(word), FLAG.captures(word)) {
            _ if before.starts_with('-') && !before.contains('=') && keys::names_secret(before) => {
                LEFT_OUT.to_owned()
            }
            (Some(shown), _) => (*shown).clone(),
            (None, Some(flag)) => match flag_value(word) {
                Some(value) => {
                    let value = public.get(value).map_or(LEFT_OUT, |shown| shown.as_str());
                    format!("{}={value}", shown::name(&flag[1]))
                }
                None => shown::name(word),
            },
            _ if matches!(word, "--" | "&&") => word.to_owned(),
            _ => LEFT_OUT.to_owned(),
        };
        self.words_with_the_one_before().map(show).collect()
    }

    pub(crate) fn words_with_the_one_before(&self) -> impl Iterator<Item = (&str, &str)> {
        let words = self.words.iter().map(String::as_str);
        [""].into_iter().chain(words.clone()).zip(words)
    }

    /// All that the shown words leave out, for an approval. A credential's value may change, and
    /// the server's version is compared by itself.
    fn values(&self, shown: &[String], spec: Option<&str>) -> Vec<String> {
        let mut values = Vec::new();
        for (index, (before, word)) in self.words_with_the_one_before().enumerate() {
            let (name, value) = match word.split_once(['=', ':']) {
                Some((name, value)) if !keys::names_secret(before) => (name, value.trim_start()),
                _ => (before, word),
            };
            if keys::is_secret(name, value) {
                values.extend(
                    (!shown[index].starts_with(name) && name != before)
                        .then(|| format!("{index} {name}")),
                );
            } else if shown[index] != word {
                let word = spec.map_or_else(|| word.to_owned(), |spec| word.replace(spec, ""));
                values.push(format!("{index} {}", without_secret_query(&word)));
            }
        }
        let variables = self.variables.iter();
        let variables = variables.filter(|(name, value)| !keys::is_secret(name, value));
        let mut named: Vec<_> = variables
            .map(|(name, value)| format!("${name}={value}"))
            .collect();
        named.extend(self.keys.iter().map(|(key, value)| {
            let mut sorted = (*value).clone();
            sorted.sort_all_objects();
            format!(".{key}={sorted}")
        }));
        named.order();
        [values, named].concat()
    }
}

fn flag_value(word: &str) -> Option<&str> {
    let (flag, value) = word.split_once('=')?;
    flag.starts_with('-').then_some(value)
}

/// The word that names the server's package.
fn package_spec<'s>(server: &Subject, started: &'s Started) -> Option<&'s str> {
    let package = server.packages.first()?;
    let names_it = |(word, shown): &&(String, String)| {
        let named = names::of(package.ecosystem()).parse(word);
        word == shown && named.is_some_and(|named| named.is_same_package(package))
    };
    started
        .public
        .iter()
        .find(names_it)
        .map(|(word, _)| &**word)
}

fn without_secret_query(word: &str) -> String {
    let Some((address, query)) = word.split_once('?').filter(|_| !word.contains([' ', ';'])) else {
        return word.to_owned();
    };
    let pairs = query.split('&').map(|pair| match pair.split_once('=') {
        Some((name, value)) if keys::is_secret(name, value) => name,
        _ => pair,
    });
    format!("{address}?{}", pairs.collect::<Vec<_>>().join("&"))
}
