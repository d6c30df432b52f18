//! What the first words of a module may hold.

/// The first word of a module.
pub const MAGIC: u32 = 0x0723_0203;

/// SPIR-V's universal limit on the bound of ids.
pub const MAX_BOUND: u32 = 4_194_303;
