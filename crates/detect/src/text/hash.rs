//! The hashes that name the model's features. Changing them calls for training again.

/// FNV-1a, mixed so that the low bits are as good as the high ones.
#[derive(Clone, Copy)]
pub(super) struct Hasher(u32);

impl Hasher {
    pub(super) const START: Self = Self(0x811C_9DC5);

    #[inline]
    pub(super) fn and(self, bytes: &[u8]) -> Self {
        let step = |hash: u32, byte: &u8| (hash ^ u32::from(*byte)).wrapping_mul(0x0100_0193);
        Self(bytes.iter().fold(self.0, step))
    }

    #[inline]
    pub(super) fn finish(self) -> u32 {
        combine(0, self.0)
    }
}

/// The hash of two things in this order.
#[inline]
pub(super) fn combine(first: u32, second: u32) -> u32 {
    let both = u64::from(first) << 32 | u64::from(second);
    let mixed = (both ^ both >> 29).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (mixed >> 32) as u32
}
