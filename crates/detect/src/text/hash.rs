//! The hashes that name the model's features. Changing them calls for training again.

/// FNV-1a, mixed so that the low bits are as good as the high ones.
#[inline]
pub(super) fn hash(bytes: &[u8]) -> u32 {
    let step = |hash: u32, byte: &u8| (hash ^ u32::from(*byte)).wrapping_mul(0x0100_0193);
    combine(0, bytes.iter().fold(0x811C_9DC5, step))
}

/// The hash of two things in this order.
#[inline]
pub(super) fn combine(first: u32, second: u32) -> u32 {
    let both = u64::from(first) << 32 | u64::from(second);
    let mixed = (both ^ both >> 29).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (mixed >> 32) as u32
}
