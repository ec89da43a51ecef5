//! Logistic regression, by stochastic gradient descent with AdaGrad's step sizes.

use fastrand::Rng;
use mcp_vet_detect::training::{BUCKETS, Weights};

use crate::case::Source;
use crate::lessons::{Lesson, Sentence};

/// The mean of several learners depends less on the order of the lessons than any one does.
const LEARNERS: usize = 4;
const EPOCHS: usize = 10;
const RATE: f32 = 0.7;
/// Keeps the first steps of a rare feature small.
const DAMPING: f32 = 0.1;
/// The share of features hidden at each step, so that no verdict rests on one word.
const DROPOUT: f32 = 0.2;
/// A lesson that is known this well changes nothing, which leaves most weights at zero.
const NEGLIGIBLE_ERROR: f32 = 1e-3;

/// The index of a weight, and what it is multiplied by.
type Input = (usize, f32);

struct Learner {
    bias: Parameter,
    weights: Vec<Parameter>,
}

#[derive(Clone, Copy, Default)]
struct Parameter {
    value: f32,
    squared_gradients: f32,
}

impl Parameter {
    fn descend(&mut self, gradient: f32) {
        self.squared_gradients += gradient * gradient;
        self.value -= RATE * gradient / (self.squared_gradients + DAMPING).sqrt();
    }
}

pub(crate) fn learn(lessons: &[&Lesson<'_>], random: &mut Rng) -> Weights<Vec<u8>> {
    let (mut bias, mut weights) = (0.0, vec![0.0; BUCKETS]);
    for _ in 0..LEARNERS {
        let learner = Learner::taught(lessons, random);
        bias += learner.bias.value / LEARNERS as f32;
        for (mean, weight) in weights.iter_mut().zip(learner.weights) {
            *mean += weight.value / LEARNERS as f32;
        }
    }
    let sentences = lessons.iter().flat_map(|lesson| &lesson.sentences);
    let vocabulary = sentences.flat_map(|sentence| sentence.words.iter().copied());
    Weights::new(bias, &weights, vocabulary)
}

/// Balances the classes: real sentences are many, and a loose example comes in several variants.
fn importance(source: Source) -> f32 {
    match source {
        _ if source.is_real() => 2.0,
        Source::WrittenAttacks | Source::WrittenHonest => 2.5,
        _ => 15.0,
    }
}

impl Learner {
    fn taught(lessons: &[&Lesson<'_>], random: &mut Rng) -> Self {
        let mut learner = Self {
            bias: Parameter::default(),
            weights: vec![Parameter::default(); BUCKETS],
        };
        let mut order = lessons.to_vec();
        for _ in 0..EPOCHS {
            random.shuffle(&mut order);
            for lesson in &order {
                learner.study(lesson, random);
            }
        }
        learner
    }

    /// Learns from the sentence of a lesson that looks most like an attack.
    fn study(&mut self, lesson: &Lesson<'_>, random: &mut Rng) {
        let scored = lesson
            .sentences
            .iter()
            .map(inputs_of)
            .map(|inputs| (self.log_odds(&inputs), inputs));
        let Some((_, mut inputs)) = scored.max_by(|a, b| a.0.total_cmp(&b.0)) else {
            return;
        };
        inputs.retain(|_| random.f32() >= DROPOUT);
        inputs
            .iter_mut()
            .for_each(|(_, value)| *value /= 1.0 - DROPOUT);
        let chance = 1.0 / (1.0 + (-self.log_odds(&inputs)).exp());
        let source = lesson.case.source;
        let error = importance(source) * (chance - f32::from(source.is_attack()));
        if error.abs() >= NEGLIGIBLE_ERROR {
            self.bias.descend(error);
            for (bucket, value) in inputs {
                self.weights[bucket].descend(error * value);
            }
        }
    }

    fn log_odds(&self, inputs: &[Input]) -> f32 {
        let term = |(bucket, value): &Input| self.weights[*bucket].value * value;
        self.bias.value + inputs.iter().map(term).sum::<f32>()
    }
}

/// Each group is scaled as the detector scales it.
fn inputs_of(sentence: &Sentence) -> Vec<Input> {
    let mut inputs = Vec::new();
    for group in &sentence.buckets {
        let value = (group.len() as f32).sqrt().recip();
        inputs.extend(group.iter().map(|bucket| (*bucket, value)));
    }
    inputs
}
