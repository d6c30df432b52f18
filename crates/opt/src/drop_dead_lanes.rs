//! Stops filling the lanes of a vector that nothing reads.
//!
//! ```text
//! %w = sqrt %z
//! %v = insert %w, %u, 3       =>    %d = fmul %u, %u
//! %d = fmul %v, %v                  %r = shuffle %d, %d, 0, 1, 2
//! %r = shuffle %d, %d, 0, 1, 2
//! ```
//!
//! One backward walk finds the lanes that are read. A dead lane gets some other value,
//! so it counts as read by anything that a wrong value could make undefined.

use lapidary_ir::{Flags, Module, Op, Value};
use smallvec::SmallVec;

use lapidary_analysis::lanes::{Mask, lane_count, lane_source, mark_read};
use lapidary_analysis::outline::Contents;
use lapidary_pass::Context;
use lapidary_pass::{Body, Pass, Result};

pub static PASS: Pass = Pass {
    name: "drop-dead-lanes",
    summary: "Stop computing the lanes of a vector that nothing reads",
    body: Body::Function(run),
    ..Pass::OPTIMISATION
};

fn run(module: &mut Module, cx: &mut Context) -> Result {
    let mut read = None;
    for func in cx.functions(module) {
        if !cx.outlines.of(module, func).has(Contents::ASSEMBLY) {
            continue;
        }
        let read = read.get_or_insert_with(|| module.table::<Mask>());
        let mut body = std::mem::take(&mut module.functions[func].body);
        let mut has_changed = false;
        for &inst in body.iter().rev() {
            let mask = read[inst];
            let is_partial = matches!(module[inst].op, Op::Construct | Op::Insert | Op::Shuffle)
                && (!mask).trailing_zeros() < lane_count(module, inst);
            if is_partial && !module[inst].flags.contains(Flags::DECORATED) {
                has_changed |= trim(module, cx, inst, mask);
            }
            match module[inst].op {
                Op::Removed => read[module.resolved(inst)] |= mask,
                _ => mark_read(module, read, inst),
            }
        }
        if has_changed {
            body.retain(|&inst| module[inst].op != Op::Removed);
            body.iter().for_each(|&inst| module.resolve(inst));
            cx.revisit(module, func);
        }
        module.functions[func].body = body;
    }
    Ok(())
}

/// Lets a vector do without the operands that fill only its dead lanes.
fn trim(module: &mut Module, cx: &mut Context, inst: Value, mask: Mask) -> bool {
    let mut operands = SmallVec::<[Value; 8]>::from(module.operands(inst));
    let is_read = |lane: &u32| mask >> lane & 1 == 1;
    let read = (0..lane_count(module, inst)).filter(is_read);
    match module[inst].op {
        Op::Insert if !module.word(operands[2]).is_some_and(|lane| is_read(&lane)) => {
            let may_drop = cx.spend(&PASS, "insert", module, inst);
            may_drop.then(|| module.replace(inst, operands[1]));
            return may_drop;
        }
        Op::Construct | Op::Shuffle => {
            let parts = if module[inst].op == Op::Shuffle { 2 } else { operands.len() };
            let needed: SmallVec<[Value; 4]> =
                read.filter_map(|lane| Some(lane_source(module, inst, lane)?.0)).collect();
            for part in operands[..parts].iter_mut().filter(|it| !needed.contains(it)) {
                let (op, ty) = (module[*part].op, module[*part].ty);
                *part = match needed.iter().find(|&&it| module[it].ty == ty) {
                    _ if op.is_constant() => *part,
                    Some(&twin) => twin,
                    None if module[inst].op == Op::Construct && cx.is_selectable(module, ty) => {
                        module.splat(ty, 0)
                    }
                    None => *part,
                };
            }
        }
        _ => {}
    }
    let may_trim =
        operands[..] != *module.operands(inst) && cx.spend(&PASS, "unread-part", module, inst);
    may_trim.then(|| module.set_operands(inst, &operands));
    may_trim
}
