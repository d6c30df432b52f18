//! Makes one critical section of those that DXC puts around each access to a rasteriser-ordered view.
//!
//! A fragment must begin and end its interlock exactly once (`SPV_EXT_fragment_shader_interlock`). So
//! the section begins at the last point before the first access that every fragment passes once, and
//! ends at the first such point after the last access, or at a return that comes sooner.

use lapidary_ir::grammar::Opcode;
use lapidary_ir::{Control, Module, Op, Value};
use rustc_hash::FxHashSet;

pub fn place(module: &mut Module) {
    for func in module.functions.keys() {
        let body = &module.functions[func].body;
        let find = |opcode| body.iter().copied().find(|&inst| is(module, inst, opcode));
        if let Some((begin, end)) =
            find(Opcode::BeginInvocationInterlockEXT).zip(find(Opcode::EndInvocationInterlockEXT))
        {
            let body = std::mem::take(&mut module.functions[func].body);
            module.functions[func].body = merge(module, &body, begin, end);
        }
    }
}

fn is(module: &Module, inst: Value, opcode: Opcode) -> bool {
    module[inst].op == Op::Opaque && module.word(module.operands(inst)[0]) == Some(opcode.0)
}

fn merge(module: &mut Module, body: &[Value], begin: Value, end: Value) -> Vec<Value> {
    let is_bound = |module: &Module, inst| {
        is(module, inst, Opcode::BeginInvocationInterlockEXT)
            || is(module, inst, Opcode::EndInvocationInterlockEXT)
    };
    let first = body.iter().position(|&it| is_bound(module, it)).expect("it has bounds");
    let last = body.iter().rposition(|&it| is_bound(module, it)).expect("it has bounds");
    let passed = passed_once(module, body);
    let from = passed[passed.partition_point(|&at| at <= first) - 1];
    let to = passed.iter().copied().find(|&at| at >= last).unwrap_or(body.len());

    let mut out = Vec::with_capacity(body.len());
    for (position, &inst) in body.iter().enumerate() {
        if position == from {
            out.push(begin);
        }
        if position == to || ((from..to).contains(&position) && module[inst].op == Op::Return) {
            out.push(module.duplicate(end));
        }
        if !is_bound(module, inst) {
            out.push(inst);
        }
    }
    out
}

/// The positions that no loop, branch or early exit from a construct repeats or skips.
fn passed_once(module: &Module, body: &[Value]) -> Vec<usize> {
    // Inlining leaves blocks, which are passed up to their first exit.
    let (mut passed, mut blocks, mut doubts) =
        (Vec::new(), FxHashSet::default(), FxHashSet::default());
    for (position, &inst) in body.iter().enumerate() {
        if doubts.is_empty() {
            passed.push(position);
        }
        match module.control(inst) {
            Some(Control::Block { end }) => _ = blocks.insert(end),
            Some(
                Control::If { end, .. } | Control::Switch { end, .. } | Control::Loop { end, .. },
            ) => _ = doubts.insert(end),
            Some(Control::Exit { label } | Control::ExitIf { label, .. }) => {
                doubts.extend(blocks.get(&label))
            }
            Some(Control::End { label }) => _ = doubts.remove(&label),
            _ => {}
        }
    }
    passed
}
