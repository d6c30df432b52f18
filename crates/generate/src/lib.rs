//! Generated programs, and the property that the optimiser must have on each of them.
//!
//! A seed gives a well-defined [`Program`] with its inputs. [`Harness::check`] optimises it in
//! several ways, writes and reads back each result, and has the interpreter compare them all with
//! the original. A program that fails is shrunk before it is reported.

mod build;
mod dice;
mod harness;
pub mod marks;
mod oracle;
mod way;

use std::collections::BTreeSet;

use lapidary_interp::Inputs;
use lapidary_ir::Module;

pub use harness::{Failure, Harness, Optimiser, Tally, Validator};
pub use way::source_mods;

/// A module with no undefined behaviour, no race and no undefined result on its inputs.
#[derive(Clone, Debug)]
pub struct Program {
    /// Its code: a compute or a fragment shader.
    pub module: Module,
    /// What to run it on.
    pub inputs: Inputs,
    /// What could be left out of it, larger parts before those inside them.
    parts: Vec<u64>,
}

impl Program {
    /// The program of this seed.
    pub fn new(seed: u64) -> Self {
        build::program(seed, &BTreeSet::new())
    }

    /// The program of this seed, with no part left whose loss would keep `fails` true.
    fn shrunk(seed: u64, mut fails: impl FnMut(&Self) -> bool) -> Self {
        let (mut omitted, mut smallest) = (BTreeSet::new(), Self::new(seed));
        loop {
            let before = omitted.len();
            for part in smallest.parts.clone() {
                if smallest.parts.contains(&part) {
                    omitted.insert(part);
                    match build::program(seed, &omitted) {
                        smaller if fails(&smaller) => smallest = smaller,
                        _ => _ = omitted.remove(&part),
                    }
                }
            }
            if omitted.len() == before {
                return smallest;
            }
        }
    }
}
