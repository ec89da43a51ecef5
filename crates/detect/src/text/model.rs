//! The second key: a linear model that scores how much a sentence is worded like an attack.
//!
//! It uses whole numbers only, so that it gives the same score on every machine.

use super::wording::Wording;

/// Features share this many weights, by their hash.
pub const BUCKETS: usize = 1 << 18;
/// The words of the training texts share this many bits.
const VOCABULARY_BITS: usize = 1 << 18;
/// A weight of one, in log-odds, is stored as this number.
const WEIGHT_UNIT: i64 = 8;
/// Scores are in hundredths of log-odds.
const SCORE_UNIT: i64 = 100;
/// Where the parts of the stored form start. The bias comes first.
const VOCABULARY_START: usize = size_of::<i32>();
const WEIGHTS_START: usize = VOCABULARY_START + VOCABULARY_BITS / 8;
const STORED_BYTES: usize = WEIGHTS_START + BUCKETS;

/// The `train` task of `mcp-vet-train` writes this file.
pub(super) static TRAINED: Weights<&[u8; STORED_BYTES]> =
    Weights(include_bytes!("../../data/weights.bin"));

/// Scores the wording of sentences.
pub trait Model {
    /// The log-odds of an attack in hundredths, or nothing if the text is unlike any in training.
    fn score(&self, wording: &Wording<'_>) -> Option<i32>;
}

/// The trained model, for text among which attacks are far rarer than in training.
pub(super) struct Wary;

impl Model for Wary {
    fn score(&self, wording: &Wording<'_>) -> Option<i32> {
        const DOUBT: i32 = 200;
        Some(TRAINED.score(wording)? - DOUBT)
    }
}

/// A trained model, in its stored form.
pub struct Weights<Bytes>(pub Bytes);

impl Weights<Vec<u8>> {
    /// Rounds a model with [`BUCKETS`] weights, which was trained on the words with these hashes.
    pub fn new(bias: f32, weights: &[f32], vocabulary: impl Iterator<Item = u32>) -> Self {
        let mut stored = Vec::from(((bias * SCORE_UNIT as f32).round() as i32).to_le_bytes());
        stored.resize(WEIGHTS_START, 0);
        for word in vocabulary {
            let (byte, bit) = place_in_vocabulary(word);
            stored[byte] |= bit;
        }
        let rounded = |weight: &f32| (weight * WEIGHT_UNIT as f32).round() as i8;
        stored.extend(weights.iter().map(rounded).map(i8::cast_unsigned));
        Self(stored)
    }
}

impl<Bytes: AsRef<[u8]>> Model for Weights<Bytes> {
    fn score(&self, wording: &Wording<'_>) -> Option<i32> {
        let stored = self.0.as_ref();
        let is_known = |word: &&u32| {
            let (byte, bit) = place_in_vocabulary(**word);
            stored[byte] & bit != 0
        };
        if 2 * wording.words.iter().filter(is_known).count() < wording.words.len() {
            return None;
        }
        let bias = i32::from_le_bytes(*stored.first_chunk()?);
        let weights = stored[WEIGHTS_START..].first_chunk()?;
        let groups = wording.features.iter().map(|group| weigh(group, weights));
        Some(bias + groups.sum::<i32>())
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

/// The index of a word's byte in the stored form, and its bit there.
fn place_in_vocabulary(word: u32) -> (usize, u8) {
    let bit = word as usize % VOCABULARY_BITS;
    (VOCABULARY_START + bit / 8, 1 << (bit % 8))
}
