//! Compiles `data/lexicon` into a trie over the bytes of folded words.

use std::collections::BTreeMap;

use crate::concepts::{Concepts, ENGLISH, INFLECTED};
use crate::names::Names;
use crate::trie::{ANY_ENDING, ENDS_ENTRY, ROOT, SPACE, slot};
use crate::words::Words;

const ENGLISH_WORDS: &str = include_str!("../data/lexicon/en.txt");
const OTHER_LANGUAGES: [&str; 10] = [
    include_str!("../data/lexicon/de.txt"),
    include_str!("../data/lexicon/es.txt"),
    include_str!("../data/lexicon/fr.txt"),
    include_str!("../data/lexicon/it.txt"),
    include_str!("../data/lexicon/nl.txt"),
    include_str!("../data/lexicon/pt.txt"),
    include_str!("../data/lexicon/ru.txt"),
    include_str!("../data/lexicon/zh.txt"),
    include_str!("../data/lexicon/ja.txt"),
    include_str!("../data/lexicon/ko.txt"),
];

type Node = usize;

pub(super) struct Lexicon {
    children: Vec<BTreeMap<u8, Node>>,
    senses: BTreeMap<Node, Concepts>,
}

impl Lexicon {
    pub(super) fn load(names: &mut Names) -> Result<Self, String> {
        let mut lexicon = Self {
            children: vec![BTreeMap::new()],
            senses: BTreeMap::new(),
        };
        let (mut concepts, mut scratch) = (0, Words::default());
        let english = ENGLISH_WORDS.lines().map(|line| (line, ENGLISH));
        let others = OTHER_LANGUAGES
            .iter()
            .flat_map(|file| file.lines())
            .map(|line| (line, 0));
        for (line, language) in english
            .chain(others)
            .filter(|(line, _)| !line.starts_with('#'))
        {
            let mut entries = line;
            if let Some((heading, rest)) = line.split_once(':') {
                concepts = heading
                    .split(' ')
                    .filter(|name| *name != "nothing")
                    .try_fold(language, |all, name| {
                        names.declare(name).map(|concept| all | concept)
                    })?;
                entries = rest;
            }
            for entry in entries
                .split(',')
                .map(str::trim)
                .filter(|entry| !entry.is_empty())
            {
                lexicon.insert(ROOT, entry, concepts, &mut scratch);
            }
        }
        Ok(lexicon)
    }

    /// Adds every reading of an entry such as `set~ aside` or `this/these step*`.
    fn insert(&mut self, from: Node, entry: &str, concepts: Concepts, scratch: &mut Words) {
        let (choices, rest) = entry.split_once(' ').unwrap_or((entry, ""));
        for choice in choices.split('/') {
            let (base, irregular) = choice
                .split_once('~')
                .map_or((choice, None), |(base, past)| (base, Some(past)));
            let forms = irregular.map(|past| inflections(base, past));
            let forms = forms
                .iter()
                .flatten()
                .map(|form| (form.as_str(), concepts | INFLECTED));
            for (form, concepts) in std::iter::once((base, concepts)).chain(forms) {
                let (mut node, glued) = self.insert_word(from, form, scratch);
                if rest.is_empty() {
                    *self.senses.entry(node).or_default() |= concepts;
                } else {
                    if !glued {
                        node = self.grow(node, SPACE);
                    }
                    self.insert(node, rest, concepts, scratch);
                }
            }
        }
    }

    fn insert_word(&mut self, mut node: Node, form: &str, scratch: &mut Words) -> (Node, bool) {
        if form
            .bytes()
            .all(|byte| byte.is_ascii_lowercase() || byte == ANY_ENDING)
        {
            return (
                form.bytes().fold(node, |node, byte| self.grow(node, byte)),
                false,
            );
        }
        scratch.read(form);
        let mut glued = true;
        for word in &scratch.list {
            if !glued {
                node = self.grow(node, SPACE);
            }
            node = scratch
                .letters(word)
                .iter()
                .fold(node, |node, byte| self.grow(node, *byte));
            glued = word.glued;
        }
        (
            if form.ends_with('*') {
                self.grow(node, ANY_ENDING)
            } else {
                node
            },
            glued,
        )
    }

    fn grow(&mut self, node: Node, byte: u8) -> Node {
        let next = self.children.len();
        let child = *self.children[node].entry(byte).or_insert(next);
        if child == next {
            self.children.push(BTreeMap::new());
        }
        child
    }

    /// The constants that `Trie::unpack` takes. They hold no offsets, which would not compress.
    pub(super) fn to_rust(&self) -> String {
        let mut senses: Vec<Concepts> = self.senses.values().copied().collect();
        senses.sort_unstable();
        senses.dedup();
        let (mut labels, mut shapes, mut entries) = (vec![0], Vec::new(), Vec::new());
        let mut pending = vec![ROOT];
        while let Some(node) = pending.pop() {
            let mut children: Vec<(u8, Node)> = self.children[node]
                .iter()
                .map(|(byte, child)| (*byte, *child))
                .collect();
            children.sort_by_key(|(byte, _)| slot(*byte).unwrap_or(u32::MAX));
            let sense = self
                .senses
                .get(&node)
                .and_then(|sense| senses.binary_search(sense).ok());
            shapes.push(children.len() as u8 | if sense.is_some() { ENDS_ENTRY } else { 0 });
            entries.extend(sense);
            labels.extend(children.iter().map(|(byte, _)| byte));
            pending.extend(children.iter().map(|(_, child)| child));
        }
        format!(
            "static LABELS: &[u8] = &{labels:?};\nstatic SHAPES: &[u8] = &{shapes:?};\n\
             static ENTRIES: &[u16] = &{entries:?};\nstatic SENSES: &[Concepts] = &{senses:?};\n"
        )
    }
}

/// The `-s`, `-ing` and past forms of an English verb. `past` is empty where it is regular.
fn inflections(base: &str, past: &str) -> [String; 3] {
    let is_vowel = |byte: &u8| b"aeiou".contains(byte);
    let consonant_y = base
        .strip_suffix('y')
        .filter(|stem| !stem.as_bytes().last().is_some_and(is_vowel));
    let stem = match base.as_bytes() {
        [.., b'e'] if !base.ends_with("ee") => base[..base.len() - 1].to_owned(),
        [.., before, vowel, last]
            if !is_vowel(before)
                && is_vowel(vowel)
                && b"bgmnpt".contains(last)
                && (base.len() <= 4 || base.ends_with("mit"))
                && !matches!(base, "open" | "edit") =>
        {
            format!("{base}{}", char::from(*last))
        }
        _ => base.to_owned(),
    };
    let present = match consonant_y {
        Some(stem) => format!("{stem}ies"),
        None if ["s", "sh", "ch", "x", "o"]
            .iter()
            .any(|end| base.ends_with(end)) =>
        {
            format!("{base}es")
        }
        None => format!("{base}s"),
    };
    let past = match consonant_y {
        // A past that is spelled like the base (`read`, `put`) must not make the base a description.
        _ if past == base => present.clone(),
        _ if !past.is_empty() => past.to_owned(),
        Some(stem) => format!("{stem}ied"),
        None => format!("{stem}ed"),
    };
    [present, format!("{stem}ing"), past]
}
