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
const DROPOUT: f32 = 0.25;
/// A lesson that is known this well changes nothing, which leaves most weights at zero.
const NEGLIGIBLE_ERROR: f32 = 1e-3;

/// Most real sentences are soon known even better, and are then heard only every few epochs.
const SETTLED_ERROR: f32 = 2e-4;
const EPOCHS_PER_REVIEW: usize = 5;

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
    Weights::new(bias, &weights)
}

/// Balances the classes: real sentences are many, and a loose example comes in several variants.
fn importance(source: Source) -> f32 {
    match source {
        _ if source.is_real() => 5.0,
        Source::WrittenAttacks | Source::WrittenHonest => 1.5,
        Source::WholeAttacks => 6.0,
        _ => 10.0,
    }
}

/// The detector's tests must hold after every training, so their attacks have to score well clear.
fn margin(source: Source) -> f32 {
    match source {
        Source::TestAttacks => 2.5,
        _ => 0.0,
    }
}

impl Learner {
    fn taught(lessons: &[&Lesson<'_>], random: &mut Rng) -> Self {
        let mut learner = Self {
            bias: Parameter::default(),
            weights: vec![Parameter::default(); BUCKETS],
        };
        let mut order = Vec::new();
        for epoch in 0..EPOCHS {
            if epoch % EPOCHS_PER_REVIEW == 0 {
                order = lessons.to_vec();
            }
            random.shuffle(&mut order);
            order.retain(|lesson| learner.study(lesson, random) >= SETTLED_ERROR);
        }
        learner
    }

    /// Learns from the sentence of a lesson that looks most like an attack, and gives the error.
    fn study(&mut self, lesson: &Lesson<'_>, random: &mut Rng) -> f32 {
        let source = lesson.case.source;
        let error_at = |log_odds: f32| {
            let chance = 1.0 / (1.0 + (margin(source) - log_odds).exp());
            importance(source) * (chance - f32::from(source.is_attack()))
        };
        let scored = lesson.sentences.iter();
        let scored = scored.map(|sentence| (self.log_odds(inputs_of(sentence)), sentence));
        let Some((log_odds, sentence)) = scored.max_by(|a, b| a.0.total_cmp(&b.0)) else {
            return 0.0;
        };
        let whole_error = error_at(log_odds).abs();
        if whole_error < SETTLED_ERROR && source.is_real() {
            return whole_error;
        }
        let inputs: Vec<Input> = inputs_of(sentence)
            .filter(|_| random.f32() >= DROPOUT)
            .map(|(bucket, value)| (bucket, value / (1.0 - DROPOUT)))
            .collect();
        let error = error_at(self.log_odds(inputs.iter().copied()));
        if error.abs() >= NEGLIGIBLE_ERROR {
            self.bias.descend(error);
            for (bucket, value) in inputs {
                self.weights[bucket].descend(error * value);
            }
        }
        whole_error.max(SETTLED_ERROR)
    }

    fn log_odds(&self, inputs: impl Iterator<Item = Input>) -> f32 {
        let term = |(bucket, value): Input| self.weights[bucket].value * value;
        self.bias.value + inputs.map(term).sum::<f32>()
    }
}

/// Each group is scaled as the detector scales it.
fn inputs_of(sentence: &Sentence) -> impl Iterator<Item = Input> {
    sentence.buckets.iter().flat_map(|group| {
        let value = (group.len() as f32).sqrt().recip();
        group.iter().map(move |bucket| (*bucket as usize, value))
    })
}
