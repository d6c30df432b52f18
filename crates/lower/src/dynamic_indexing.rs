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

use lapidary_ir::grammar::StorageClass;
use lapidary_ir::{Module, Op};
use lapidary_options::lower::{DynamicIndexing, Scratch};

use super::buffer_views;
use super::emit::{Job, leaf_count, rewrite_where};
use super::explicit_offsets::{self, Plan};
use super::selects::{Selects, lanes_of_values, select};
use super::uses::{Uses, is_own, target};
use lapidary_analysis::layout::{Layouts, Packing};
use lapidary_pass::{Body, Form, Pass};

pub static PASS: Pass = Pass {
    name: "dynamic-indexing",
    summary: "Replace run-time indices with selects, or with indices into words",
    establishes: Form::STATIC_LANES,
    is_wanted: |options| options.lower.dynamic_indexing.is_some(),
    body: Body::Function(|module, cx| {
        Job::run(module, cx, &PASS, &cx.options().lower.dynamic_indexing, run)
    }),
    ..Pass::LOWERING
};

fn run(module: &mut Module, options: &DynamicIndexing, job: &mut Job) {
    let picks_lane =
        |module: &Module, inst| matches!(module[inst].op, Op::ExtractDynamic | Op::InsertDynamic);
    rewrite_where(module, job, picks_lane, lanes_of_values);
    let is_interface = |class| matches!(class, StorageClass::Input | StorageClass::Output);
    let uses =
        Uses::new(module, job, |class| is_own(class) || (options.interface && is_interface(class)));
    select(module, job, &uses, |module, usage| match target(module, usage.variable) {
        (class, _) if is_interface(class) => Selects::of_interface(module, usage),
        (_, ty) if leaf_count(module, ty, options.max_selects).is_some() => Ok(Selects::ALL),
        _ => Ok(Selects::LANES),
    });
    let (packing, words) = match options.scratch {
        Scratch::Words => (Packing::Scalar, 1),
        Scratch::Registers => (Packing::Std140, 4),
        _ => return,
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
