//! Compiles `data/lexicon` into a trie over the bytes of folded words.

use std::collections::BTreeMap;

use crate::concepts::{Concepts, ENGLISH};
use crate::inflections::forms;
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
        lexicon.read(ENGLISH_WORDS, ENGLISH, names)?;
        for file in OTHER_LANGUAGES {
            lexicon.read(file, Concepts::NONE, names)?;
        }
        Ok(lexicon)
    }

    fn read(
        &mut self,
        file: &'static str,
        language: Concepts,
        names: &mut Names,
    ) -> Result<(), String> {
        let mut concepts = language;
        for mut line in file.lines().filter(|line| !line.starts_with('#')) {
            if let Some((heading, entries)) = line.split_once(':') {
                concepts = language;
                for name in heading.split(' ').filter(|name| *name != "nothing") {
                    concepts |= names.declare(name)?;
                }
                line = entries;
            }
            let entries = line.split(',').map(str::trim);
            for entry in entries.filter(|entry| !entry.is_empty()) {
                self.insert(ROOT, entry, concepts);
            }
        }
        Ok(())
    }

    /// Adds every reading of an entry such as `set~ aside` or `this/these step*`.
    fn insert(&mut self, from: Node, entry: &str, concepts: Concepts) {
        let (choices, rest) = entry.split_once(' ').unwrap_or((entry, ""));
        for (form, inflected) in choices.split('/').flat_map(forms) {
            let (mut node, glued) = self.insert_word(from, &form);
            if rest.is_empty() {
                *self.senses.entry(node).or_default() |= concepts | inflected;
            } else {
                if !glued {
                    node = self.grow(node, SPACE);
                }
                self.insert(node, rest, concepts | inflected);
            }
        }
    }

    /// Returns the last node, and whether the next word follows without a space.
    fn insert_word(&mut self, mut node: Node, form: &str) -> (Node, bool) {
        let words = Words::of(form);
        let mut glued = true;
        for word in &words.list {
            if !glued {
                node = self.grow(node, SPACE);
            }
            for byte in words.letters(word) {
                node = self.grow(node, *byte);
            }
            glued = word.glued;
        }
        if form.ends_with('*') {
            node = self.grow(node, ANY_ENDING);
        }
        (node, glued)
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
            let mut children = Vec::from_iter(self.children[node].clone());
            children.sort_by_key(|(byte, _)| slot(*byte).unwrap_or(u8::MAX));
            let sense = self.senses.get(&node);
            let sense = sense.and_then(|sense| senses.binary_search(sense).ok());
            shapes.push(children.len() as u8 | if sense.is_some() { ENDS_ENTRY } else { 0 });
            entries.extend(sense);
            labels.extend(children.iter().map(|(byte, _)| byte));
            pending.extend(children.iter().map(|(_, child)| child));
        }
        format!(
            "static LABELS: &[u8] = &{labels:?};\nstatic SHAPES: &[u8] = &{shapes:?};\n\
             static ENTRIES: &[u16] = &{entries:?};\n\
             static SENSES: &[Concepts] = &{senses:?};\n"
        )
    }
}
