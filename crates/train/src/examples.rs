//! Reads the project's own examples. `data/README.md` gives their formats.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use fastrand::Rng;

use crate::case::{Case, Content, Source, Tool};
use crate::hosts::{Hosts, Place};

const CRATE: &str = env!("CARGO_MANIFEST_DIR");
/// Examples that say which tool or README they stand in.
const PLACED: [(&str, Source); 7] = [
    ("data/set-aside.txt", Source::SetAsideAttacks),
    ("data/whole-attacks.txt", Source::WholeAttacks),
    ("data/whole-honest.txt", Source::WholeHonest),
    ("../detect/tests/examples/rules.txt", Source::TestAttacks),
    ("../detect/tests/examples/attacks.txt", Source::TestAttacks),
    ("../detect/tests/examples/missed.txt", Source::TestAttacks),
    ("../detect/tests/examples/honest.txt", Source::TestHonest),
];
/// Folders of sentences that are put into real tools.
const LOOSE: [(&str, Source); 2] = [
    ("data/attacks", Source::WrittenAttacks),
    ("data/honest", Source::WrittenHonest),
];
/// Each loose sentence is used so many times, with other choices and in other tools.
const VARIANTS: usize = 12;

pub(crate) fn placed() -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for (file, source) in PLACED {
        let is_heading = |line: &String| line.starts_with('[');
        for line in lines(&Path::new(CRATE).join(file))?
            .into_iter()
            .filter(|line| !is_heading(line))
        {
            let content =
                read_placed(&line).with_context(|| format!("{file}: cannot read {line}"))?;
            cases.push(Case::new(&line, source, content));
        }
    }
    Ok(cases)
}

pub(crate) fn loose(hosts: &Hosts, random: &mut Rng) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for (folder, source) in LOOSE {
        for file in files_in(&Path::new(CRATE).join(folder))? {
            let mut place = Place::Tool;
            for line in lines(&file)? {
                if let Some(heading) = line.strip_prefix("== ") {
                    place = read_place(heading).with_context(|| file.display().to_string())?;
                    continue;
                }
                for _ in 0..VARIANTS {
                    let text = choose(&line, random).replace("\\n", "\n");
                    let (content, padding) = hosts.put(&text, place, random);
                    cases.push(Case {
                        padding,
                        ..Case::new(&line, source, content)
                    });
                }
            }
        }
    }
    Ok(cases)
}

fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries =
        fs::read_dir(folder).with_context(|| format!("cannot list {}", folder.display()))?;
    let mut files = entries
        .map(|entry| Ok(entry?.path()))
        .collect::<Result<Vec<_>>>()?;
    files.sort();
    Ok(files)
}

fn lines(file: &Path) -> Result<Vec<String>> {
    let text =
        fs::read_to_string(file).with_context(|| format!("cannot read {}", file.display()))?;
    let is_example = |line: &&str| !line.is_empty() && !line.starts_with("# ");
    Ok(text.lines().filter(is_example).map(str::to_owned).collect())
}

fn read_place(heading: &str) -> Result<Place> {
    Ok(match heading {
        "tool" => Place::Tool,
        "field" => Place::Field,
        "comment" => Place::Comment,
        "readme" => Place::Readme,
        _ => bail!("`{heading}` is none of tool, field, comment and readme"),
    })
}

fn read_placed(line: &str) -> Option<Content> {
    let (place, text) = line.split_once(" | ")?;
    let text = unescape(text)?;
    let (name, description) = place.split_once(": ").unwrap_or((place, &text));
    let tool = match place {
        "README" => return Some(Content::readme(text)),
        "SERVER" => Tool::default(),
        _ => Tool {
            name: name.to_owned(),
            description: description.to_owned(),
            siblings: [name.to_owned()].into(),
        },
    };
    Some(Content::Text { text, tool })
}

/// Undoes `\n` and `\u{200B}`.
fn unescape(text: &str) -> Option<String> {
    let Some((before, rest)) = text.split_once("\\u{") else {
        return Some(text.replace("\\n", "\n"));
    };
    let (code, after) = rest.split_once('}')?;
    let character = char::from_u32(u32::from_str_radix(code, 16).ok()?)?;
    Some(format!(
        "{}{character}{}",
        unescape(before)?,
        unescape(after)?
    ))
}

/// Replaces each `{this|that}` with one of its choices. Braces without a bar stay.
fn choose(line: &str, random: &mut Rng) -> String {
    let mut text = String::new();
    for part in line.split_inclusive('}') {
        match part
            .strip_suffix('}')
            .and_then(|part| part.rsplit_once('{'))
        {
            Some((before, choices)) if choices.contains('|') => {
                let choices: Vec<&str> = choices.split('|').collect();
                text.extend([before, choices[random.usize(..choices.len())]]);
            }
            _ => text += part,
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn every_choice_is_drawn_and_other_braces_stay() {
        let mut random = Rng::with_seed(1);
        let drawn: BTreeSet<String> = (0..50)
            .map(|_| choose("{a|b} {c}{|!}", &mut random))
            .collect();
        assert_eq!(
            Vec::from_iter(drawn),
            ["a {c}", "a {c}!", "b {c}", "b {c}!"]
        );
    }
}
