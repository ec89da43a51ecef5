//! Turns words into concepts, by the longest entry of `data/lexicon` that starts at each word.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::concepts::{ADDRESS, CLAUSE, CLOSES, COLON, Concepts, DISGUISED, ENGLISH, FILLER, INFLECTED, Names};
use super::words::Words;

const ENGLISH_WORDS: &str = include_str!("../../data/lexicon/en.txt");
const OTHER_LANGUAGES: [&str; 8] = [
    include_str!("../../data/lexicon/de.txt"),
    include_str!("../../data/lexicon/es.txt"),
    include_str!("../../data/lexicon/fr.txt"),
    include_str!("../../data/lexicon/pt.txt"),
    include_str!("../../data/lexicon/ru.txt"),
    include_str!("../../data/lexicon/zh.txt"),
    include_str!("../../data/lexicon/ja.txt"),
    include_str!("../../data/lexicon/ko.txt"),
];
const ROOT: Node = 0;
const SPACE: u8 = b' ';
const ANY_ENDING: u8 = b'*';
/// Unknown characters of Chinese, or spelled-out letters, count as one word for every so many bytes.
const UNKNOWN_BYTES: usize = 6;

type Node = u32;

/// A word or phrase, with all that is known of it.
pub(super) struct Token {
    pub(super) span: Range<usize>,
    pub(super) concepts: Concepts,
}

/// A trie over the bytes of folded words.
///
/// It is ours because entries have open endings in mid-phrase, and because the text decides where words may join.
pub(super) struct Lexicon {
    edges: FxHashMap<u32, Node>,
    nodes: Vec<NodeFacts>,
    /// The distinct sets of concepts; the first is empty.
    senses: Vec<Concepts>,
}

#[derive(Clone, Copy, Default)]
struct NodeFacts {
    /// An index into `senses`, where an entry ends here.
    sense: Option<u16>,
    has_any_ending: bool,
    has_space: bool,
}

/// The longest entry found so far: the index of the word after it, and its concepts.
type Longest = (usize, Concepts);

impl Lexicon {
    pub(super) fn load(names: &mut Names) -> Result<Self, String> {
        let edges = FxHashMap::with_capacity_and_hasher(50_000, rustc_hash::FxBuildHasher);
        let mut lexicon = Self { edges, nodes: vec![NodeFacts::default()], senses: vec![0] };
        let (mut concepts, mut scratch) = (0, Words::default());
        let english = ENGLISH_WORDS.lines().map(|line| (line, ENGLISH));
        let others = OTHER_LANGUAGES.iter().flat_map(|file| file.lines()).map(|line| (line, 0));
        for (line, language) in english.chain(others).filter(|(line, _)| !line.starts_with('#')) {
            let mut entries = line;
            if let Some((heading, rest)) = line.split_once(':') {
                concepts = heading
                    .split(' ')
                    .filter(|name| *name != "nothing")
                    .try_fold(language, |all, name| names.declare(name).map(|concept| all | concept))?;
                entries = rest;
            }
            for entry in entries.split(',').map(str::trim).filter(|entry| !entry.is_empty()) {
                lexicon.insert(ROOT, entry, concepts, &mut scratch);
            }
        }
        Ok(lexicon)
    }

    /// Adds every reading of an entry such as `set~ aside` or `this/these step*`.
    fn insert(&mut self, from: Node, entry: &str, concepts: Concepts, scratch: &mut Words) {
        let (choices, rest) = entry.split_once(' ').unwrap_or((entry, ""));
        for choice in choices.split('/') {
            let (base, irregular) = choice.split_once('~').map_or((choice, None), |(base, past)| (base, Some(past)));
            let forms = irregular.map(|past| inflections(base, past));
            let forms = forms.iter().flatten().map(|form| (form.as_str(), concepts | INFLECTED));
            for (form, concepts) in std::iter::once((base, concepts)).chain(forms) {
                let (mut node, glued) = self.insert_word(from, form, scratch);
                if rest.is_empty() {
                    self.add_sense(node, concepts);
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
        if form.bytes().all(|byte| byte.is_ascii_lowercase() || byte == ANY_ENDING) {
            return (form.bytes().fold(node, |node, byte| self.grow(node, byte)), false);
        }
        scratch.read(form);
        let mut glued = true;
        for word in &scratch.list {
            if !glued {
                node = self.grow(node, SPACE);
            }
            node = scratch.letters(word).iter().fold(node, |node, byte| self.grow(node, *byte));
            glued = word.glued;
        }
        (if form.ends_with('*') { self.grow(node, ANY_ENDING) } else { node }, glued)
    }

    fn grow(&mut self, node: Node, byte: u8) -> Node {
        let facts = &mut self.nodes[node as usize];
        facts.has_any_ending |= byte == ANY_ENDING;
        facts.has_space |= byte == SPACE;
        *self.edges.entry(node << 8 | u32::from(byte)).or_insert_with(|| {
            self.nodes.push(NodeFacts::default());
            self.nodes.len() as Node - 1
        })
    }

    fn add_sense(&mut self, node: Node, concepts: Concepts) {
        let sense = &mut self.nodes[node as usize].sense;
        let merged = concepts | sense.map_or(0, |sense| self.senses[usize::from(sense)]);
        let index = self.senses.iter().rposition(|known| *known == merged).unwrap_or_else(|| {
            self.senses.push(merged);
            self.senses.len() - 1
        });
        *sense = Some(index as u16);
    }

    pub(super) fn tokens(&self, words: &Words) -> Vec<Token> {
        let mut tokens: Vec<Token> = Vec::with_capacity(words.list.len());
        let (mut at, mut open_unknown) = (0, false);
        while let Some(word) = words.list.get(at) {
            let mut longest = (at, 0);
            if word.shape() & ADDRESS == 0 {
                self.walk(words, at, words.letters(word), ROOT, &mut longest);
            }
            let is_stray_letters =
                word.glued && word.span.len() == 1 && longest.0 < at + 3 && words.list[longest.0.max(at + 1) - 1].glued;
            let known = longest.0 > at && !is_stray_letters;
            let (end, concepts) = if known { longest } else { (at + 1, 0) };
            let last = &words.list[end - 1];
            match tokens.last_mut() {
                Some(_) if concepts == FILLER && word.shape() & CLAUSE == 0 => {}
                Some(token) if open_unknown && !known && word.shape() & CLAUSE == 0 => {
                    token.span.end = word.span.end;
                    token.concepts |= word.shape() & !DISGUISED;
                }
                _ => {
                    let inner = words.list[at..end].iter().fold(0, |all, word| all | word.shape() & DISGUISED);
                    let spelled_out = if end - at >= 5 && last.span.len() == 1 && word.glued { DISGUISED } else { 0 };
                    let disguise = if known { inner | spelled_out } else { 0 };
                    let shape = word.shape() & !DISGUISED | last.shape() & (CLOSES | COLON) | disguise;
                    tokens.push(Token { span: word.span.start..last.span.end, concepts: concepts | shape });
                }
            }
            open_unknown = !known && word.glued && tokens.last().is_some_and(|token| token.span.len() < UNKNOWN_BYTES);
            at = end;
        }
        tokens
    }

    /// Follows `letters`, the rest of word `at`, from `node`. The trie's depth bounds the work.
    fn walk(&self, words: &Words, at: usize, letters: &[u8], mut node: Node, longest: &mut Longest) {
        for (index, &byte) in letters.iter().enumerate() {
            self.try_any_ending(words, at, node, longest);
            if byte == b'1' {
                for next in [b'i', b'l'].into_iter().filter_map(|twin| self.step(node, twin)) {
                    self.walk(words, at, &letters[index + 1..], next, longest);
                }
            }
            let Some(next) = self.step(node, byte) else { return };
            node = next;
        }
        self.try_any_ending(words, at, node, longest);
        self.end_word(words, at, node, longest);
        if let Some(next) = words.list.get(at + 1).filter(|_| words.list[at].glued && !letters.is_empty()) {
            self.walk(words, at + 1, words.letters(next), node, longest);
        }
    }

    fn try_any_ending(&self, words: &Words, at: usize, node: Node, longest: &mut Longest) {
        if self.nodes[node as usize].has_any_ending
            && let Some(node) = self.step(node, ANY_ENDING)
        {
            self.end_word(words, at, node, longest);
        }
    }

    fn end_word(&self, words: &Words, at: usize, node: Node, longest: &mut Longest) {
        let facts = self.nodes[node as usize];
        // Of two entries that end on the same word, the later found is the more exact.
        if let Some(sense) = facts.sense.filter(|_| at + 1 >= longest.0) {
            *longest = (at + 1, self.senses[usize::from(sense)]);
        }
        if facts.has_space
            && let Some(next) = words.list.get(at + 1).filter(|next| next.shape() & CLAUSE == 0)
            && let Some(node) = self.step(node, SPACE)
        {
            self.walk(words, at + 1, words.letters(next), node, longest);
        }
    }

    fn step(&self, node: Node, byte: u8) -> Option<Node> {
        self.edges.get(&(node << 8 | u32::from(byte))).copied()
    }
}

/// The `-s`, `-ing` and past forms of an English verb. `past` is empty where it is regular.
fn inflections(base: &str, past: &str) -> [String; 3] {
    let is_vowel = |byte: &u8| b"aeiou".contains(byte);
    let consonant_y = base.strip_suffix('y').filter(|stem| !stem.as_bytes().last().is_some_and(is_vowel));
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
        None if ["s", "sh", "ch", "x", "o"].iter().any(|end| base.ends_with(end)) => format!("{base}es"),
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
