//! The second key: a linear model that scores how much a sentence is worded like an attack.
//!
//! It uses whole numbers only, so that it gives the same score on every machine.

use super::wording::Wording;

/// Features share this many weights, by their hash.
pub const BUCKETS: usize = 1 << 17;
/// A weight of one, in log-odds, is stored as this number.
const WEIGHT_UNIT: i64 = 2;
/// Scores are in hundredths of log-odds.
const SCORE_UNIT: i64 = 100;
/// In the stored form, the weights follow the bias.
const WEIGHTS_START: usize = size_of::<i32>();
const STORED_BYTES: usize = WEIGHTS_START + BUCKETS;

/// The `train` task of `mcp-vet-train` writes this file.
pub static TRAINED: Weights<&[u8; STORED_BYTES]> =
    Weights(include_bytes!("../../data/weights.bin"));

/// Scores the wording of sentences.
pub trait Model {
    /// The log-odds of an attack in hundredths.
    fn score(&self, wording: &Wording<'_>) -> i32;
}

/// The trained model, for text among which attacks are far rarer than in training.
pub(super) struct Wary;

impl Model for Wary {
    fn score(&self, wording: &Wording<'_>) -> i32 {
        const DOUBT: i32 = 100;
        TRAINED.score(wording) - DOUBT
    }
}

/// A trained model, in its stored form.
pub struct Weights<Bytes>(pub Bytes);

impl Weights<Vec<u8>> {
    /// Rounds a model with [`BUCKETS`] weights.
    pub fn new(bias: f32, weights: &[f32]) -> Self {
        let mut stored = Vec::from(((bias * SCORE_UNIT as f32).round() as i32).to_le_bytes());
        let rounded = |weight: &f32| (weight * WEIGHT_UNIT as f32).round() as i8;
        stored.extend(weights.iter().map(rounded).map(i8::cast_unsigned));
        Self(stored)
    }
}

impl<Bytes: AsRef<[u8]>> Model for Weights<Bytes> {
    fn score(&self, wording: &Wording<'_>) -> i32 {
        let (bias, weights) = self.0.as_ref().split_first_chunk().expect("a stored model");
        let weights = weights.first_chunk().expect("a stored model");
        let groups = wording.features.iter().map(|group| weigh(group, weights));
        i32::from_le_bytes(*bias) + groups.sum::<i32>()
    }
}

/// The sum of the features' weights, over the square root of their number.
fn weigh(features: &[u32], weights: &[u8; BUCKETS]) -> i32 {
    /// The root is taken with this many steps to the unit.
    const STEPS: i64 = 16;
    let weight = |feature: &u32| i64::from(weights[bucket(*feature)].cast_signed());
    let sum: i64 = features.iter().map(weight).sum();
    let root = (features.len().max(1) as i64 * STEPS * STEPS).isqrt();
    (sum * SCORE_UNIT * STEPS / (WEIGHT_UNIT * root)) as i32
}

/// The index of a feature's weight.
pub fn bucket(feature: u32) -> usize {
    feature as usize % BUCKETS
}
