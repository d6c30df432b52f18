//! Removes the count that naga puts on every loop, where the loop is sure to end without it.
//!
//! ```text
//! loop (%left = <-1, -1>, %i = 0) {           loop (%i = 0) {
//!   break if %left == 0                         break unless %i < %n
//!   break unless %i < %n                =>      ...
//!   ...                                       } continuing { repeat %i + 1 }
//! } continuing { repeat %left - 1, %i + 1 }
//! ```
//!
//! The guard counts down from 2⁶⁴ in a pair of words, so no device lives to see it fire. It is
//! there so that no later compiler can take an endless loop for undefined behaviour, and drop the
//! bounds checks around it. So it goes only from a loop whose own counter must reach its bound.

use lapidary_analysis::loops::{self, Loop};
use lapidary_analysis::outline::Contents;
use lapidary_ir::{Control, Module, Op, Type, TypeKind, Value};
use lapidary_pass::{Body, Context, Pass, Result};
use lapidary_rules::Facts;
use rustc_hash::{FxHashMap, FxHashSet};

pub static PASS: Pass = Pass {
    name: "remove-loop-guards",
    summary: "Remove naga's count of iterations from the loops that are sure to end",
    body: Body::Function(run),
    ..Pass::OPTIMISATION
};

/// How many trips of a loop with constant bounds are followed to see it end.
const MAX_TRIPS: u32 = 64;

fn run(module: &mut Module, cx: &mut Context) -> Result {
    let Some(ones) = module.find_scalar(Type::I32, u32::MAX.into()) else { return Ok(()) };
    if module.types.find(TypeKind::Vector { lane: Type::I32, len: 2 }).is_none() {
        return Ok(());
    }
    for func in cx.functions(module) {
        if !cx.outlines.of(module, func).has(Contents::LOOP) {
            continue;
        }
        let mut body = std::mem::take(&mut module.functions[func].body);
        let loops = loops::find(module, &body);
        let guard = |found| guard(module, &body, found).map(|(exit, count)| (found, exit, count));
        let guards: Vec<_> = loops.iter().filter_map(guard).collect();
        if !guards.is_empty() && are_vast(module, &body, guards.iter().map(|it| it.2), ones) {
            let (mut facts, mut removed) = (Facts::new(cx.floats), FxHashSet::default());
            for (found, exit, _) in guards {
                if ends(module, cx, &mut facts, &body, found)
                    && cx.spend(&PASS, "ends", module, exit)
                {
                    removed.insert(exit);
                    cx.revisit(module, func);
                }
            }
            body.retain(|inst| !removed.contains(inst));
        }
        module.functions[func].body = body;
    }
    Ok(())
}

/// The operands of a value, if it is this operation.
fn parts<const N: usize>(module: &Module, value: Value, op: Op) -> Option<[Value; N]> {
    module.operands(value).try_into().ok().filter(|_| module[value].op == op)
}

/// What a value compares with zero, in every lane.
fn tested_for_zero(module: &Module, value: Value) -> Option<Value> {
    let is_zero = |value: Value| match module[value].op {
        Op::Composite => module.operands(value).iter().all(|&it| module.bits(it) == Some(0)),
        op => op == Op::Zero || module.bits(value) == Some(0),
    };
    let [a, b] = parts(module, value, Op::IEq)?;
    is_zero(a).then_some(b).or(is_zero(b).then_some(a))
}

/// A loop's first break, and the pair of words that it tests for zero.
fn guard(module: &Module, body: &[Value], found: &Loop) -> Option<(Value, Value)> {
    let exit = body[*found.exits.first()?];
    let Control::ExitIf { condition, when: true, .. } = module.control(exit)? else { return None };
    let [lanes] = parts(module, condition, Op::AllTrue)?;
    let count = tested_for_zero(module, lanes)?;
    let is_pair = module.types[module[count].ty] == TypeKind::Vector { lane: Type::I32, len: 2 };
    is_pair.then_some((exit, count))
}

/// The pair that this one is 1 less than. The high word comes first.
fn predecessor(module: &Module, value: Value) -> Option<Value> {
    let [pair, step] = parts(module, value, Op::ISub)?;
    let [borrow, low_step] = parts(module, step, Op::Construct)?;
    let [borrows, yes, no] = parts(module, borrow, Op::Select)?;
    let [from, lane] = parts(module, tested_for_zero(module, borrows)?, Op::Extract)?;
    let steps_by_one = [low_step, yes, no].map(|it| module.bits(it)) == [1, 1, 0].map(Some);
    (steps_by_one && from == pair && module.word(lane) == Some(1)).then_some(pair)
}

/// Whether all these counts start near 2⁶⁴, and only ever step down by 1. That of an inner loop
/// goes on from where it last stopped.
fn are_vast(
    module: &Module,
    body: &[Value],
    counts: impl Iterator<Item = Value>,
    ones: Value,
) -> bool {
    let mut incoming = FxHashMap::<Value, Vec<Value>>::default();
    for (label, args) in body.iter().filter_map(|&inst| module.edge(inst)) {
        let pairs = module.params(label).iter().zip(args);
        for (&param, &arg) in pairs.filter(|it| module.types.shape(module[*it.0].ty).lanes == 2) {
            incoming.entry(param).or_default().push(arg);
        }
    }
    let (mut work, mut seen) = (Vec::from_iter(counts), FxHashSet::default());
    while let Some(count) = work.pop() {
        match module[count].op {
            _ if !seen.insert(count) => {}
            Op::Composite if module.operands(count)[0] == ones => {}
            Op::Param if let Some(args) = incoming.get(&count) => work.extend(args),
            _ if let Some(before) = predecessor(module, count) => work.push(before),
            _ => return false,
        }
    }
    true
}

/// Whether some break that every iteration comes to must be taken in the end.
fn ends(
    module: &mut Module,
    cx: &Context,
    facts: &mut Facts,
    body: &[Value],
    found: &Loop,
) -> bool {
    let back_edge = body[found.end - 1];
    found.exits.iter().any(|&at| nears_bound(module, facts, body[at], back_edge).is_some())
        || found.test.is_some_and(|test| {
            found
                .counters(module, body)
                .trips(module, &cx.folder(), body[test], MAX_TRIPS)
                .is_some()
        })
}

/// Succeeds if a loop goes on past this exit only while a counter is short of a bound, and the next
/// step takes it further that way with no room to wrap. The bound may change.
fn nears_bound(module: &Module, facts: &mut Facts, exit: Value, back_edge: Value) -> Option<()> {
    let Control::ExitIf { condition, when, .. } = module.control(exit)? else { return None };
    let (op, &[a, b]) = (module[condition].op, module.operands(condition)) else { return None };
    let is_signed = match op {
        Op::SLt | Op::SLe => true,
        Op::ULt | Op::ULe => false,
        _ => return None,
    };
    // The loop goes on while `low + gap <= high`.
    let (low, high) = if when { (b, a) } else { (a, b) };
    let gap = i128::from(matches!(op, Op::ULt | Op::SLt) != when);
    let span = 1i128 << module.types.shape(module[a].ty).bits;
    let least = if is_signed { -span / 2 } else { 0 };
    let mut range = |value: Value, is_signed: bool| match facts.int(module, value) {
        known if is_signed => (i128::from(known.signed.0), i128::from(known.signed.1)),
        known => (known.unsigned.0.into(), known.unsigned.1.into()),
    };
    let (lowest, highest) = (range(low, is_signed).0, range(high, is_signed).1);
    let (head, nexts) = module.edge(back_edge)?;
    let nears = |(&counter, &next): (&Value, &Value)| {
        let (step, sign) = match (module[next].op, module.operands(next)) {
            _ if counter != low && counter != high => return false,
            (Op::IAdd, &[x, y]) if x == counter || y == counter => {
                (if x == counter { y } else { x }, 1)
            }
            (Op::ISub, &[x, y]) if x == counter => (y, -1),
            _ => return false,
        };
        let (from, to) = range(step, true);
        let (smallest, greatest) = ((sign * from).min(sign * to), (sign * from).max(sign * to));
        (counter == low && smallest > 0 && highest - gap + greatest < least + span)
            || (counter == high && greatest < 0 && lowest + gap + smallest >= least)
    };
    module.params(head).iter().zip(nexts).any(nears).then_some(())
}
