//! `dynamic-indexing`: what lies in registers is indexed by constants alone.
//!
//! ```text
//! %p = access %pair, %i          %a = load %first
//! %x = load %p             =>    %b = load %second
//!                                %c = ieq %i, 1
//!                                %x = select %c, %b, %a
//! ```
//!
//! Lanes, small variables, inputs and outputs get selects, and the optimiser then promotes the
//! variables. Larger ones become scratch memory: flat arrays of words, with one index. A table that
//! is never written stays as it is, for the back end to place among its constants.

use lapidary_ir::Module;
use lapidary_ir::grammar::StorageClass;

use super::buffer_views;
use super::emit::{Job, leaf_count, rewrite};
use super::explicit_offsets::{self, Plan};
use super::layout::{Layouts, Packing};
use super::selects::{Selects, lanes_of_values, select};
use super::uses::{Uses, is_own, target};

/// What becomes of the variables that are too large for selects.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scratch {
    /// They keep their types. Only the lanes of their vectors are selected.
    Typed,
    /// Arrays of `u32`, tightly packed.
    #[default]
    Words,
    /// Arrays of `u32x4`, in which each element of an array starts a register.
    Registers,
}

/// The options of `dynamic-indexing`.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct DynamicIndexing {
    /// A local or private variable of up to so many scalars and vectors gets selects. The default is 4.
    pub max_selects: u32,
    /// What becomes of larger ones.
    pub scratch: Scratch,
    /// Whether inputs and outputs get selects too. They do by default.
    pub interface: bool,
}

impl Default for DynamicIndexing {
    fn default() -> Self {
        Self { max_selects: 4, scratch: Scratch::Words, interface: true }
    }
}

pub fn run(module: &mut Module, options: &DynamicIndexing, job: &mut Job) {
    rewrite(module, job, lanes_of_values);
    let is_interface = |class| matches!(class, StorageClass::Input | StorageClass::Output);
    let uses =
        Uses::new(module, job, |class| is_own(class) || (options.interface && is_interface(class)));
    select(module, job, &uses, |module, usage| match target(module, usage.variable) {
        (class, _) if is_interface(class) => Selects::of_interface(module, usage),
        (_, ty) if leaf_count(module, ty, options.max_selects).is_some() => Ok(Selects::ALL),
        _ => Ok(Selects::LANES),
    });
    let (packing, words) = match options.scratch {
        Scratch::Typed => return,
        Scratch::Words => (Packing::Scalar, 1),
        Scratch::Registers => (Packing::Std140, 4),
    };
    let (uses, mut layouts) = (Uses::new(module, job, is_own), Layouts::new(packing));
    let plans = uses.variables.iter().map(|usage| {
        (usage.has_dynamic_index && usage.is_written && usage.obstacle.is_none()).then_some(())?;
        // `select` has said that it stays.
        usage.atomics.is_empty().then_some(())?;
        let plan = Plan::flat(module, usage, &mut layouts, words);
        plan.map_err(|why| job.keep(module, usage.variable, why)).ok()
    });
    let plans: Vec<_> = plans.collect();
    explicit_offsets::apply(module, job, &uses, &plans);
    if plans.iter().any(Option::is_some) {
        buffer_views::lower(module, job, is_own);
    }
}
