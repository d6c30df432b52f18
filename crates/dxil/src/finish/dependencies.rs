//! Finds which outputs depend on each input, and on the view.
//!
//! With several views, the runtime and the driver keep a copy for each view of just those outputs,
//! and follow them through the later stages. So the sets may be too large, and never too small.

use std::collections::BinaryHeap;

use lapidary_direct3d::ports::Side;
use lapidary_direct3d::stage::Stage;

use super::survey::{number, side_of};
use crate::container::{Dependencies, Reach, Signature, WordSet};
use crate::llvm::{Function, Kind, Module, Val};
use crate::ops::{Dx, Effect};

/// Ports must still have their provisional numbers.
pub fn of(module: &Module, stage: Stage, signatures: &[Signature; 3]) -> Dependencies {
    let mut all = Dependencies::default();
    if stage == Stage::Compute {
        return all;
    }
    let (main, itself) = (&module.functions[0], |word: usize| WordSet::from(true) << word);
    all.outputs = reach(module, main, signatures, itself);
    if let Some(patch) = module.functions.get(1) {
        // The patch phase also sees the inputs by way of the control points that are made.
        let direct = reach(module, patch, signatures, itself);
        all.patch =
            reach(module, main, signatures, |word| direct.words[Side::Output as usize][word]);
        all.patch.include(&direct);
    }
    all
}

/// What each word that a function reads leads to. `seed` gives what each word that it writes counts as.
fn reach(
    module: &Module,
    function: &Function,
    signatures: &[Signature; 3],
    seed: impl Fn(usize) -> WordSet,
) -> Reach {
    let word = |op, arguments: &[Val]| {
        let side = side_of(op)?;
        Some((
            side,
            signatures[side as usize]
                .word(number(module, arguments[0]), number(module, arguments[2]) as u8)?,
        ))
    };
    let sets =
        flow_back(module, function, |op, arguments| word(op, arguments).map_or(0, |it| seed(it.1)));
    let mut reach = Reach::default();
    for inst in function.instructions() {
        match Dx::of(module, inst) {
            Some((Dx::ViewId, _)) => reach.view |= sets[inst.index()],
            Some((op, arguments)) if let Some((side, word)) = word(op, arguments) => {
                reach.words[side as usize][word] |= sets[inst.index()];
            }
            _ => {}
        }
    }
    reach
}

/// The words that each value leads to. `stored` gives those of a store to an output.
///
/// Each instruction passes its set to its operands. An array or a ray query passes its own to what
/// changes it, and one more set stands for all that any branch may decide.
fn flow_back(
    module: &Module,
    function: &Function,
    stored: impl Fn(Dx, &[Val]) -> WordSet,
) -> Vec<WordSet> {
    let (decided, mut sets) = (module.value_count(), vec![0; module.value_count() + 1]);
    // Each leads from a set to one that must include it.
    let mut edges = Vec::new();
    for block in function.order.iter().map(|&it| &function[it]) {
        for &inst in &block.code {
            let (own, kind, operands) = (inst.index(), module[inst].kind, module.operands(inst));
            let call = Dx::of(module, inst);
            match (kind, call) {
                (Kind::Load, _) => edges.push((own, module.array_of(inst).index())),
                (Kind::Store, _) => edges.push((module.array_of(inst).index(), own)),
                (Kind::Branch | Kind::Switch, _) => edges.push((decided, own)),
                (_, Some((op @ (Dx::StoreOutput | Dx::StorePatchConstant), arguments))) => {
                    sets[own] = stored(op, arguments);
                }
                (_, Some((op, arguments))) if op.changes_query() => {
                    edges.push((arguments[0].index(), own))
                }
                _ => {}
            }
            let is_change =
                kind == Kind::Store || call.is_some_and(|it| it.0.effect() == Effect::Write);
            if kind == Kind::Phi || is_change && !block.is_certain {
                edges.push((own, decided));
            }
            let variables = operands
                .iter()
                .filter(|&&it| !module[it].kind.is_constant() && !module[it].kind.is_global());
            edges.extend(variables.map(|it| (own, it.index())));
        }
    }
    spread(&mut sets, &edges);
    sets
}

/// Grows the sets until each includes those whose edges lead to it.
fn spread(sets: &mut [WordSet], edges: &[(usize, usize)]) {
    // The edges that leave a set form a list.
    let mut first = vec![None; sets.len()];
    let next: Vec<_> = (0u32..).zip(edges).map(|(edge, it)| first[it.0].replace(edge)).collect();
    // Most edges lead backwards, so the last set goes first.
    let mut pending: BinaryHeap<_> = (0..sets.len()).filter(|&it| sets[it] != 0).collect();
    while let Some(from) = pending.pop() {
        for edge in std::iter::successors(first[from], |&it| next[it as usize]) {
            let to = edges[edge as usize].1;
            if sets[from] & !sets[to] != 0 {
                sets[to] |= sets[from];
                pending.push(to);
            }
        }
    }
}
