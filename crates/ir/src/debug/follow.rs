//! Keeps marks in place across a pass, by comparing the bodies before and after it.
//!
//! The marks of an instruction that is gone, or was hoisted, move to the nearest one before it
//! that stayed. If that takes them out of their region, which may never have run, they say that
//! the variable is unknown.

use super::{DebugInfo, Event};
use crate::{Effect, Module, Op, Table, Value};

/// The bodies of a module before a pass.
#[derive(Debug)]
pub struct Snapshot {
    /// Each function, and then its instructions.
    bodies: Vec<Vec<Value>>,
    /// A pass overwrites the operation of what it removes.
    ops: Vec<Op>,
}

fn bodies(module: &Module) -> impl Iterator<Item = (Value, &[Value])> {
    module.functions.values().map(|function| (function.value, &function.body[..]))
}

impl Snapshot {
    /// Nothing, unless the module has debug info.
    #[inline]
    pub fn take(module: &Module) -> Option<Self> {
        module.debug.as_ref()?;
        let bodies: Vec<_> =
            bodies(module).map(|(start, body)| [&[start], body].concat()).collect();
        let ops = bodies.iter().flatten().map(|&inst| module[inst].op).collect();
        Some(Self { bodies, ops })
    }

    /// Moves the marks that the pass has left behind.
    pub fn follow(self, module: &mut Module) {
        let Some(mut debug) = module.debug.take() else { return };
        debug.copies.clear();
        debug.chains.clear();
        let before = self.bodies.iter().map(|body| (body[0], &body[1..]));
        if !before.eq(bodies(module)) {
            let mut positions: Table<u32> = module.table();
            let now = bodies(module)
                .flat_map(|(start, body)| std::iter::once(start).chain(body.iter().copied()));
            (1..).zip(now).for_each(|(position, inst)| positions[inst] = position);
            let mut ops = &self.ops[..];
            for body in &self.bodies {
                let ops = ops.split_off(..body.len()).expect("each instruction has one");
                follow(&mut debug, &positions, body, ops);
            }
        }
        module.debug = Some(debug);
    }
}

fn follow(debug: &mut DebugInfo, positions: &Table<u32>, body: &[Value], ops: &[Op]) {
    let (mut anchor, mut floor) = (body[0], 0);
    // How many constructs that are gone have opened since the anchor, and are still open.
    let mut lost = 0_u32;
    for (&inst, &op) in body.iter().zip(ops).skip(1) {
        let is_control = op.effect() == Effect::Control;
        if positions[inst] > if is_control { 0 } else { floor } {
            floor = if is_control { positions[inst] } else { floor };
            (anchor, lost) = (inst, 0);
            continue;
        }
        lost = match op {
            Op::End => lost.saturating_sub(1),
            Op::Else | Op::Case | Op::Default => lost.max(1),
            _ => lost + u32::from(op.opens()),
        };
        if lost > 0 && !debug.marks[inst].is_empty() {
            debug.marks[inst].retain(|mark| mark.event != Event::Read);
            debug.marks[inst].iter_mut().for_each(|mark| mark.value = None);
        }
        debug.move_marks(inst, anchor);
    }
}
