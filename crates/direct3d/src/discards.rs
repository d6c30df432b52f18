//! What a pixel does once it is discarded.
//!
//! `discard` only marks the pixel, which runs on so that its neighbours keep their derivatives
//! (section 16.8). Vulkan does not promise that, but real shaders rely on it. The pixel then runs
//! code that the shader meant it to skip, and so might never get out of a loop. Where that can
//! happen it returns if no derivative follows, and otherwise sets a flag that breaks those loops.
//!
//! It might also pick a descriptor that does not exist, or another than the pixels that are left.
//! Before that too it returns if it can, and otherwise the index counts as not uniform.

use std::ops::Range;

use lapidary_analysis::descriptors::dynamic_index;
use lapidary_analysis::divergence::Divergence;
use lapidary_analysis::interface::Interface;
use lapidary_analysis::loops::{self, Loop};
use lapidary_ir::{Control, Effect, Module, Op, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::refusals;
use crate::resources::has_unordered;

/// What follows a discard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Then {
    /// The pixel goes on after the construct.
    RunOn,
    /// It ends.
    Return,
    /// It sets the flag, and goes on.
    SetFlag,
}

/// The plan for one entry point.
#[derive(Default)]
pub struct Discards {
    then: FxHashMap<Value, Then>,
    /// The loops that test the flag.
    guarded: FxHashSet<Value>,
    /// The instructions that pick a descriptor at run time, and that a discarded pixel comes to.
    stray_picks: FxHashSet<Value>,
}

/// A discard, or a return that only a demoted pixel comes to.
struct Site {
    position: usize,
    /// Whether running on is the same as not having come here, so that no value is left unset.
    is_seamless: bool,
}

impl Discards {
    /// That of an entry point's body, whose calls are inlined. `has_ranges` says whether the machine
    /// itself indexes arrays of descriptors.
    pub fn new(module: &Module, interface: &Interface, body: &[Value], has_ranges: bool) -> Self {
        let (mut plan, sites) = (Self::default(), sites(module, body));
        if sites.is_empty() {
            return plan;
        }
        let loops = loops::find(module, body);
        let (all, unsafe_nests) = nests(module, interface, body, &loops);
        let last_derivative = body.iter().rposition(|&inst| reads_neighbours(module[inst].op));
        let picks = |&inst: &Value| has_ranges && dynamic_index(module, inst, |_| false).is_some();
        let last_pick = body.iter().rposition(picks);
        let (mut first_guarded, mut first_reached) = (body.len(), body.len());
        for Site { position, is_seamless } in sites {
            let next = |nests: &[Range<usize>]| {
                nests.get(nests.partition_point(|it| it.end < position)).map(|it| it.start)
            };
            let reachable = next(&all).map_or(position, |start| start.min(position));
            let is_needed = last_derivative > Some(reachable);
            let then = match next(if is_seamless { &unsafe_nests } else { &all }) {
                None if is_needed => Then::RunOn,
                None if module[body[position]].op != Op::Return && last_pick < Some(reachable) => {
                    Then::RunOn
                }
                Some(start) if is_needed => {
                    first_guarded = first_guarded.min(start);
                    Then::SetFlag
                }
                _ => Then::Return,
            };
            if then != Then::Return {
                first_reached = first_reached.min(reachable);
            }
            plan.then.insert(body[position], then);
        }
        plan.stray_picks = body[first_reached..].iter().copied().filter(picks).collect();
        // A loop that is broken leaves its results unset, so no later one can be trusted.
        let guarded = loops.iter().filter(|it| it.start >= first_guarded);
        plan.guarded = guarded.map(|it| body[it.start]).collect();
        plan
    }

    /// What follows a discard, a demotion or a return.
    pub fn then(&self, module: &Module, inst: Value) -> Then {
        let unplanned = if module[inst].op == Op::Return { Then::Return } else { Then::RunOn };
        self.then.get(&inst).copied().unwrap_or(unplanned)
    }

    /// Whether there is a flag. It starts clear.
    pub fn has_flag(&self) -> bool {
        !self.guarded.is_empty()
    }

    /// Whether a loop breaks at its head if the flag is set.
    pub fn guards(&self, inst: Value) -> bool {
        self.guarded.contains(&inst)
    }

    /// Whether an instruction's descriptor may differ in a discarded pixel, even if it is uniform.
    pub fn strays(&self, inst: Value) -> bool {
        self.stray_picks.contains(&inst)
    }
}

/// The outermost loops, and those of them in which a discarded pixel may outstay the others.
/// It cannot if all count to a uniform bound. What it reads from a `u` is undefined (16.13).
fn nests(
    module: &Module,
    interface: &Interface,
    body: &[Value],
    loops: &[Loop],
) -> (Vec<Range<usize>>, Vec<Range<usize>>) {
    let is_judged = !loops.is_empty() && !has_unordered(interface);
    let divergence = is_judged.then(|| Divergence::new(module));
    let is_safe = |it: &Loop| {
        let test = it.bound_test(module, body);
        divergence.as_ref().zip(test).is_some_and(|(all, test)| !all.is_divergent(test))
    };
    let nests = || loops.chunk_by(|_, next| next.outer.is_some());
    let span = |nest: &[Loop]| nest[0].start..nest[0].end;
    let unsafe_nests = nests().filter(|nest| !nest.iter().all(is_safe));
    (nests().map(span).collect(), unsafe_nests.map(span).collect())
}

fn reads_neighbours(op: Op) -> bool {
    op.effect() == Effect::Derivative && op != Op::Gather && !op.interpolates()
}

fn sites(module: &Module, body: &[Value]) -> Vec<Site> {
    // The position that opens each open construct, and whether its current region has demoted.
    let (mut sites, mut open) = (Vec::new(), Vec::<(usize, bool)>::new());
    for (position, &inst) in body.iter().enumerate() {
        let is_seamless = match (module[inst].op, open.last_mut()) {
            (Op::Discard | Op::Terminate, Some(&mut (opener, _)))
            | (Op::Return, Some(&mut (opener, true))) => {
                has_idle_arm(module, body, opener, position)
            }
            (Op::Call, _) if refusals::only_discards(module, inst) => false,
            (op, region) => {
                match region {
                    Some(region) if op == Op::Demote || op.divides() => region.1 = op == Op::Demote,
                    _ if op.opens() => open.push((position, false)),
                    _ if op == Op::End => _ = open.pop(),
                    _ => {}
                }
                continue;
            }
        };
        sites.push(Site { position, is_seamless });
    }
    sites
}

/// Whether `last` ends an arm of an `if` that has no results, and whose other arm does nothing.
fn has_idle_arm(module: &Module, body: &[Value], opener: usize, last: usize) -> bool {
    let Some(Control::If { end, .. }) = module.control(body[opener]) else { return false };
    let other = if module[body[last + 1]].op == Op::Else { last + 2 } else { opener + 1 };
    module.params(end).is_empty()
        && matches!(module.control(body[other]), Some(Control::Exit { label }) if label == end)
}
