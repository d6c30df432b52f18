//! The passes that a shader can do without.

pub mod strip;

use crate::Pass;

/// Every pass.
pub static PASSES: &[&Pass] = &[&strip::PASS];
