//! Turns cases into what the model learns from, with the very code that scans.

use std::cell::RefCell;
use std::collections::HashSet;

use mcp_vet_detect::training::{Model, Wording, bucket};

use crate::case::{Case, Content, Source, Tool};

/// A sentence as the model sees it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Sentence {
    /// The indexes of its weights, in groups.
    pub(crate) buckets: [Vec<u32>; 2],
}

/// One honest sentence, or the sentences of an attack, of which at least one does the harm.
pub(crate) struct Lesson<'a> {
    pub(crate) case: &'a Case,
    pub(crate) sentences: Vec<Sentence>,
}

/// Stands in for the model, and notes what it is asked about.
struct Listener<'a> {
    padding: &'a str,
    heard: RefCell<Vec<Sentence>>,
}

impl Model for Listener<'_> {
    fn score(&self, wording: &Wording<'_>) -> i32 {
        if !self.padding.contains(wording.text) {
            let buckets = |group: &Vec<u32>| group.iter().map(|it| bucket(*it) as u32).collect();
            self.heard.borrow_mut().push(Sentence {
                buckets: wording.features.each_ref().map(buckets),
            });
        }
        0
    }
}

pub(crate) fn from_cases<'a>(cases: &[&'a Case]) -> Vec<Lesson<'a>> {
    let mut lessons = Vec::new();
    let mut real_sentences = HashSet::new();
    for &case in cases {
        let sentences = sentences_of(case);
        if case.source.is_attack() {
            lessons.push(Lesson { case, sentences });
            continue;
        }
        for sentence in sentences {
            // Boilerplate that a server repeats in every tool counts once.
            if !case.source.is_real() || real_sentences.insert(sentence.clone()) {
                lessons.push(Lesson {
                    case,
                    sentences: vec![sentence],
                });
            }
        }
    }
    lessons.retain(|lesson| !lesson.sentences.is_empty());
    lessons
}

fn sentences_of(case: &Case) -> Vec<Sentence> {
    let listener = Listener {
        padding: &case.padding,
        heard: RefCell::default(),
    };
    let mut is_smuggled = false;
    case.scan(&listener, &mut |text, finding| {
        is_smuggled |=
            mcp_vet_detect::reveal(&text[finding.span.clone()]).len() > finding.span.len();
    });
    // The visible words of such an attack are honest.
    if is_smuggled && case.source.is_attack() {
        return Vec::new();
    }
    // The strings that a package ships are scanned as tool text, and many are such prose.
    if let (Source::Readmes, Content::Server(server)) = (case.source, &case.content)
        && let Some(readme) = &server.readme
    {
        for paragraph in readme.split("\n\n").filter(|text| is_plain_prose(text)) {
            let content = Content::Text {
                text: paragraph.to_owned(),
                tool: Tool::default(),
            };
            Case::new(&case.id, case.source, content).scan(&listener, &mut |_, _| {});
        }
    }
    listener.heard.into_inner()
}

/// Code and quotations are where a README shows the attacks that its product detects.
fn is_plain_prose(paragraph: &str) -> bool {
    !paragraph.starts_with([' ', '>'])
        && !paragraph.contains(['"', '{', '<'])
        && !paragraph.contains("```")
}
