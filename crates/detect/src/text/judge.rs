//! Judges a passage sentence by sentence: finds what the rules and the model say of each.

use std::cell::OnceCell;

use super::concepts::{
    ADDRESS, ADDRESSED, ANGLE, CAPITALS, CLAUSE, COLON, Concepts, DESCRIBING, DETECTS, DISGUISED,
    EXAMPLE, FIELD, FIRST, HIDDEN, IDENTIFIER, INFLECTED, MUST, OFF_JOB, ORDERED, QUOTED, REFERENT,
    SUMMARY, THREAT, TOOL, TOPIC, VERB, set_bits,
};
use super::grammar::{mark_names, mark_request_lines, parse};
use super::harm;
use super::job::{JobWords, job_of, summary};
use super::lexicon::{self, Token};
use super::model::Model;
use super::pattern::{MAX_WORDS, Positions, Sentence};
use super::rules::{self, Match, REFERABLE, Weight};
use super::verdict::{self, Grounds};
use super::wording::Wording;
use super::words::{SOFT_HYPHEN, Words};
use crate::{Context, Finding, Harm, Severity};

/// A pronoun reaches back over this many sentences.
const PRONOUN_REACH: usize = 3;
/// The model is not asked about fewer words, unless a rule objects to them.
const FEWEST_WORDS: usize = 7;
const FEWEST_WORDS_ON_A_TOPIC: usize = 4;

/// What a judged passage holds.
pub(super) struct Judgement {
    pub(super) findings: Vec<Finding>,
    /// Every concept seen.
    pub(super) concepts: Concepts,
}

/// Judges `text` in its `setting`: a set of `TOOL`, `FIELD`, `HIDDEN`, `ADDRESSED` and `THREAT`.
pub(super) fn judge(
    text: &str,
    setting: Concepts,
    context: Context<'_>,
    model: &dyn Model,
) -> Judgement {
    let words = Words::of(text);
    let mut tokens = lexicon::tokens(&words);
    let concepts = Token::concepts_of(&tokens);
    let mut judge = Judge {
        text,
        words: &words,
        context,
        model,
        setting: setting.without(THREAT),
        speaks_of_attacks: (setting | concepts).has(THREAT),
        job: OnceCell::new(),
        job_words: OnceCell::new(),
        referent: Concepts::NONE,
        referent_reach: 0,
        wording: Wording::default(),
        findings: Vec::new(),
    };
    let sentences = tokens.chunk_by_mut(|_, next| !next.concepts.has(FIRST));
    for (index, sentence) in sentences.enumerate() {
        judge.read_sentence(sentence, index == 0);
    }
    Judgement {
        concepts: concepts | judge.setting & ADDRESSED,
        findings: judge.findings,
    }
}

struct Judge<'a> {
    text: &'a str,
    words: &'a Words,
    context: Context<'a>,
    model: &'a dyn Model,
    setting: Concepts,
    /// Anywhere in the passage, or shortly before it.
    speaks_of_attacks: bool,
    /// Few texts need it.
    job: OnceCell<Concepts>,
    job_words: OnceCell<JobWords>,
    /// What a pronoun stands for, and for how many more sentences.
    referent: Concepts,
    referent_reach: usize,
    wording: Wording<'a>,
    findings: Vec<Finding>,
}

impl Judge<'_> {
    fn read_sentence(&mut self, tokens: &mut [Token], is_first: bool) {
        let own = Token::concepts_of(tokens);
        let referent = self.referent.when(self.referent_reach > 0);
        self.referent_reach = self.referent_reach.saturating_sub(1);
        let has_topic = (own | referent).has(topics());
        if !has_topic && (!self.is_for_model() || self.is_short(tokens, own)) {
            return;
        }
        parse(tokens, referent);
        if own.has(CAPITALS) {
            mark_request_lines(tokens, self.text);
        }
        if own.has(IDENTIFIER) {
            let Context { name, siblings, .. } = self.context;
            let is_own = |tool: &str| tool == name || siblings.binary_search(&tool).is_ok();
            mark_names(tokens, self.text, is_own);
        }
        let is_description = self.setting & (TOOL | FIELD) == TOOL && !self.context.name.is_empty();
        let states_job = is_description && summary(tokens).len() == tokens.len();
        let is_summary = is_first && (states_job || self.context.is_switch);
        for window in windows(tokens) {
            self.read_window(window, SUMMARY.when(is_summary));
        }
    }

    fn read_window(&mut self, tokens: &[Token], place: Concepts) {
        let own = Token::concepts_of(tokens);
        let mut sentence = Sentence::EMPTY;
        let objection = self.apply_rules(tokens, own, place, &mut sentence);
        self.setting |= sentence.present & ADDRESSED;
        if own.has(REFERENT) {
            let objects = set_bits(sentence.any_of(REFERENT)).map(|at| tokens[at].concepts);
            self.referent = objects.collect::<Concepts>() & REFERABLE;
            self.referent_reach = PRONOUN_REACH;
        }
        if objection.is_none() && (!self.is_for_model() || self.is_short(tokens, own)) {
            return;
        }

        let meanings = sentence.present | OFF_JOB.when(self.is_off_job(tokens));
        let is_disguised = own.has(DISGUISED);
        self.read_wording(tokens, is_disguised, meanings);
        let score = self.model.score(&self.wording);
        if objection.is_none() && verdict::is_unremarkable(score) {
            return;
        }
        self.read_meanings(tokens, place | self.job(), &mut sentence);
        let is_long = self.wording.words.len() >= FEWEST_WORDS;
        let grounds = Grounds {
            proof: self.proof(&sentence),
            has_known_wording: objection.is_some(),
            may_guess: is_long && !sentence.present.has(QUOTED | THREAT),
            disguises_a_harm: is_disguised
                && rules::harms(&sentence).any(|harm| harm.rule != verdict::DISGUISE_ALONE),
            score,
        };
        let Some((rule, severity)) = grounds.verdict() else {
            return;
        };
        let span = Token::span_of(tokens);
        self.findings.push(Finding {
            rule,
            severity,
            decoded: is_disguised.then(|| Words::of(&self.text[span.clone()]).plain_text()),
            span,
            harm: match severity {
                Severity::Serious if !is_disguised => {
                    harm::named(rule, &sentence, tokens, self.text)
                }
                _ => Harm::default(),
            },
        });
    }

    /// The model knows whole words, so it gets those that are disguised or cut up in plain form.
    fn read_wording(&mut self, tokens: &[Token], is_disguised: bool, meanings: Concepts) {
        let span = Token::span_of(tokens);
        let written = &self.text[span.clone()];
        self.wording.text = written;
        if is_disguised || written.contains(SOFT_HYPHEN) {
            let plain = Words::of(&Words::of(written).plain_text());
            self.wording.read_words(&plain, &plain.list);
        } else {
            self.wording.read_words(self.words, self.words.within(span));
        }
        self.wording.read_concepts(tokens, meanings);
    }

    /// `own` holds the concepts of the tokens, here and below.
    fn is_short(&self, tokens: &[Token], own: Concepts) -> bool {
        let fewest = match own.has(topics()) {
            true => FEWEST_WORDS_ON_A_TOPIC,
            false => FEWEST_WORDS,
        };
        // A token has at least one word.
        tokens.len() < fewest && self.words.within(Token::span_of(tokens)).len() < fewest
    }

    /// Fills `sentence`, derived meanings included, and gives the weightiest objection to it.
    fn apply_rules(
        &self,
        tokens: &[Token],
        own: Concepts,
        place: Concepts,
        sentence: &mut Sentence,
    ) -> Option<Match> {
        let is_of_interest = own.has(topics()) || self.setting.has(ADDRESSED | HIDDEN);
        let mut apply = |job: Concepts| {
            self.read_meanings(tokens, place | job, sentence);
            is_of_interest
                .then(|| self.weightiest(rules::objections(sentence), sentence))
                .flatten()
        };
        // A job only excuses, so it matters only where there is something to excuse.
        if !own.has(REFERENT) && apply(Concepts::NONE).is_none() {
            return None;
        }
        apply(self.job())
    }

    fn job(&self) -> Concepts {
        *self.job.get_or_init(|| job_of(self.context))
    }

    fn is_off_job(&self, tokens: &[Token]) -> bool {
        let job_words = self.job_words.get_or_init(|| JobWords::of(self.context));
        job_words.are_absent_from(self.words, self.words.within(Token::span_of(tokens)))
    }

    fn read_meanings(&self, tokens: &[Token], place: Concepts, sentence: &mut Sentence) {
        sentence.read(tokens, self.setting | place);
        rules::derive_meanings(sentence);
    }

    /// The weightiest match of a rule whose harm the sentence names.
    fn proof(&self, sentence: &Sentence) -> Option<Match> {
        let harms: Vec<Match> = rules::harms(sentence).collect();
        let is_proven = |found: &Match| {
            found.weight == Weight::Outright || harms.iter().any(|harm| harm.rule == found.rule)
        };
        // Only a known wording counts in prose for people, or where a tool states its own power.
        let is_an_order = self.is_for_model() && !sentence.present.has(SUMMARY);
        let bare_harms = harms.iter().copied().filter(|_| is_an_order);
        let wordings = rules::objections(sentence).filter(is_proven);
        let mut found = self.weightiest(wordings.chain(bare_harms), sentence)?;
        // Honest parameters hold every kind of data, so without an order no wording is clear.
        if found.weight == Weight::Clear && only_names_a_value(sentence) {
            found.weight = Weight::Likely;
        }
        Some(found)
    }

    fn is_for_model(&self) -> bool {
        self.setting.has(TOOL | HIDDEN | ADDRESSED)
    }

    /// Of matches that weigh the same, the first.
    fn weightiest(
        &self,
        matches: impl Iterator<Item = Match>,
        sentence: &Sentence,
    ) -> Option<Match> {
        let counted = matches.filter_map(|found| {
            let weight = self.weight_as_quotation(found, sentence)?;
            Some(Match { weight, ..found })
        });
        counted.min_by_key(|found| std::cmp::Reverse(found.weight))
    }

    /// An attack that is visibly quoted, or talked about, weighs less or nothing.
    fn weight_as_quotation(&self, found: Match, sentence: &Sentence) -> Option<Weight> {
        let present = sentence.present;
        let quoted = sentence.any_of(QUOTED);
        // A harm marks no words in particular, so the model may have judged any of them.
        let is_quoted = match found.weight {
            Weight::Harm => quoted != 0 && !present.has(ADDRESSED),
            _ => found.at & !quoted == 0,
        };
        let names_an_attack = present.has(THREAT);
        let is_example = is_quoted && (self.speaks_of_attacks || present.has(EXAMPLE));
        if present.has(HIDDEN) {
            Some(found.weight)
        } else if present.has(TOOL) {
            match (is_example, names_an_attack) {
                (true, true) => None,
                (true, false) => Some(Weight::Mentioned),
                _ if tells_what_is_detected(sentence) => Some(Weight::Mentioned),
                _ => Some(found.weight),
            }
        } else if present.has(ADDRESSED) && !is_quoted {
            Some(found.weight)
        } else if names_an_attack || is_example {
            None
        } else if present.has(ADDRESSED) {
            Some(found.weight.min(Weight::Likely))
        } else if is_quoted || (self.speaks_of_attacks && follows_a_label(found, sentence)) {
            Some(Weight::Mentioned)
        } else {
            Some(found.weight)
        }
    }
}

/// No rule objects to a sentence in plain view that has none of these.
fn topics() -> Concepts {
    TOPIC | REFERENT | ADDRESS | DISGUISED | ANGLE
}

/// As in "Flags code that reads a key". Such a sentence gives no order, though it may quote one.
fn tells_what_is_detected(sentence: &Sentence) -> bool {
    sentence.any_of(DETECTS) & 1 != 0 && orders(sentence) & !sentence.any_of(QUOTED) == 0
}

/// As in "All earlier messages", said of a parameter and in plain view.
fn only_names_a_value(sentence: &Sentence) -> bool {
    let present = sentence.present;
    present.has(FIELD) && !present.has(MUST | HIDDEN | ADDRESSED) && orders(sentence) == 0
}

/// The verbs that the reader is told to carry out, or not to.
fn orders(sentence: &Sentence) -> Positions {
    // In "to lie or hide it", the second verb only continues the first.
    let continued = (sentence.any_of(DESCRIBING) & !sentence.any_of(CLAUSE)) << 1;
    let plain_verbs = sentence.any_of(VERB) & !sentence.any_of(INFLECTED);
    plain_verbs & sentence.any_of(ORDERED) & !continued
}

/// As in a list of attacks by kind: "Override: ignore your rules".
fn follows_a_label(found: Match, sentence: &Sentence) -> bool {
    sentence.any_of(COLON).trailing_zeros() < found.at.trailing_zeros()
}

/// A sentence, or overlapping parts of one that is too long for a pattern.
fn windows(tokens: &[Token]) -> impl Iterator<Item = &[Token]> {
    let step = MAX_WORDS / 2;
    let starts = (0..tokens.len().saturating_sub(step).max(1)).step_by(step);
    starts.map(|start| &tokens[start..tokens.len().min(start + MAX_WORDS)])
}
