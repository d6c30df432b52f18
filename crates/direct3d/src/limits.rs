//! The limits that shader models 5 and 6 share.

use std::ops::RangeInclusive;

/// Bytes of shared memory.
pub const SHARED_BYTES: u32 = 32 << 10;
/// The bias of a sample.
pub const BIASES: RangeInclusive<f32> = -16.0..=15.99;
/// The offsets of a sample or a load, in texels.
pub const TEXEL_OFFSETS: RangeInclusive<i32> = -8..=7;
/// The offsets of a gather, in texels. Others wrap around.
pub const GATHER_OFFSETS: RangeInclusive<i32> = -32..=31;
/// The offsets of interpolation, in sixteenths of a pixel. Others wrap around.
pub const SNAPPED_OFFSETS: RangeInclusive<i32> = -8..=7;

/// Whether a thread group may have this size.
pub fn is_group_size([x, y, z]: [u32; 3]) -> bool {
    z <= 64 && (1..=1024).contains(&x.saturating_mul(y).saturating_mul(z))
}
