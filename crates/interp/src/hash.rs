//! The hash from which all that is random in a check follows.

use fastrand::Rng;

/// A well-mixed hash of two words.
#[inline]
pub fn mix(a: u64, b: u64) -> u64 {
    Rng::with_seed(Rng::with_seed(a).u64(..) ^ b).u64(..)
}
