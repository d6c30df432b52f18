//! Gives a replacement the marks of what it replaces, or refuses it if it cannot have them.
//!
//! New instructions make no promise about wrapping, and take no liberty with floats that an old one
//! did not. They are relaxed if all the old ones were. A rule that would have to widen relaxed
//! arithmetic, or to narrow any other, does not apply.

use lapidary_ir::eval::{self, Format};
use lapidary_ir::{Class, Flags, Module, Op, Value};

use super::{MatchState, Matcher};

bitflags::bitflags! {
    /// The precisions at which some instructions give numbers.
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub(super) struct Precisions: u8 {
        const FULL = 1 << 0;
        const RELAXED_FLOAT = 1 << 1;
        const RELAXED_SIGNED = 1 << 2;
        const RELAXED_UNSIGNED = 1 << 3;
    }
}

impl Precisions {
    /// A comparison has none, since front ends mark it or not as they please.
    #[inline]
    pub fn of(module: &Module, inst: Value) -> Self {
        let flags = module[inst].flags;
        match class(module, inst) {
            Class::Bool => Self::empty(),
            _ if !flags.contains(Flags::RELAXED) => Self::FULL,
            Class::Int if flags.contains(Flags::SIGNED) => Self::RELAXED_SIGNED,
            Class::Int => Self::RELAXED_UNSIGNED,
            _ => Self::RELAXED_FLOAT,
        }
    }
}

fn class(module: &Module, value: Value) -> Class {
    module.types.shape(module[value].ty).class
}

impl Matcher<'_> {
    /// Marks the new instructions, of which `result` is the last if there are any. Gives whether
    /// they may replace the old ones.
    pub(super) fn mark(&mut self, result: Value, state: &MatchState) -> bool {
        if self.insts.is_empty() {
            return !self.loses_exactness(result, state);
        }
        let for_floats = match state.on_any {
            any if any.contains(Flags::EXACT) => Flags::EXACT,
            any if any.contains(Flags::FAST_MATH) => Flags::FAST_MATH | state.permissions,
            _ => Flags::empty(),
        };
        for &inst in &self.insts {
            let module = &*self.module;
            let is_float = |&value: &Value| class(module, value) == Class::Float;
            let computes_floats = module[inst].op.is_arithmetic()
                && (is_float(&inst) || module.operands(inst).iter().any(is_float));
            self.module[inst].flags.set(for_floats, computes_floats);
            self.module.stand_for(self.root, inst);
        }
        !state.on_any.contains(Flags::RELAXED) || self.relax(state.precisions)
    }

    /// Whether an exact float would give way to an older one that a driver may fuse with its user.
    fn loses_exactness(&self, result: Value, state: &MatchState) -> bool {
        let (module, floats) = (&*self.module, &self.env.floats);
        !state.permissions.contains(Flags::CONTRACT)
            && module[result].op.is_arithmetic()
            && class(module, result) == Class::Float
            && !floats.is_exact(module, result)
    }

    /// Relaxes the new instructions if they can all be. Gives whether the rule may apply.
    fn relax(&mut self, old: Precisions) -> bool {
        let module = &*self.module;
        let gives_number = |&inst: &Value| class(module, inst) != Class::Bool;
        let computes = |inst: &Value| gives_number(inst) && !module[*inst].op.moves();
        if !self.insts.iter().all(|&inst| self.may_relax(inst, old)) {
            // A comparison is made at the precision of its operands, however it is marked.
            return !self.env.keeps_relaxed
                || old == Precisions::FULL
                || !self.insts.iter().any(computes);
        }
        let sign =
            if old.contains(Precisions::RELAXED_SIGNED) { Flags::SIGNED } else { Flags::empty() };
        // A relaxed comparison narrows its operands, which arithmetic at full precision did not.
        let is_root_relaxed =
            module[self.root].flags.contains(Flags::RELAXED) && !old.contains(Precisions::FULL);
        for &inst in &self.insts {
            let flags = match class(self.module, inst) {
                Class::Int => Flags::RELAXED | sign,
                Class::Bool if !is_root_relaxed || !self.is_like_root(inst) => Flags::empty(),
                _ => Flags::RELAXED,
            };
            self.module[inst].flags |= flags;
        }
        true
    }

    fn is_like_root(&self, inst: Value) -> bool {
        self.module[inst].op == self.module[self.root].op && has_small_constants(self.module, inst)
    }

    /// Whether every number that an instruction takes or gives had to fit 16 bits already.
    fn may_relax(&self, inst: Value, old: Precisions) -> bool {
        let (module, op) = (&*self.module, self.module[inst].op);
        let is_like_old = match class(module, inst) {
            Class::Bool => return true,
            Class::Int => match old - Precisions::RELAXED_FLOAT {
                Precisions::RELAXED_SIGNED => op.is_signed() != Some(false),
                Precisions::RELAXED_UNSIGNED => op.is_signed() != Some(true),
                _ => false,
            },
            _ => old.contains(Precisions::RELAXED_FLOAT) && !old.contains(Precisions::FULL),
        };
        // The last gives what the root gave. Any other may give a number that there was not before.
        let stays_in_range = self.insts.last() == Some(&inst)
            || op.moves()
            || matches!(op, Op::FNeg | Op::FAbs | Op::FMin | Op::FMax | Op::FClamp);
        is_like_old
            && stays_in_range
            && has_small_constants(module, inst)
            && self.were_narrowed(inst)
    }

    /// Whether the old values that an instruction takes were all operands of relaxed ones. Only a
    /// comparison can have seen more of one.
    fn were_narrowed(&self, inst: Value) -> bool {
        let module = &*self.module;
        let is_narrow = |&operand: &Value| {
            module[operand].op.is_constant()
                || module[operand].op.is_immediate()
                || class(module, operand) == Class::Bool
                || module[operand].flags.contains(Flags::RELAXED)
                || self.insts.contains(&operand)
        };
        class(module, self.root) != Class::Bool || module.operands(inst).iter().all(is_narrow)
    }
}

/// Whether the constants among an instruction's operands are in the range of relaxed numbers.
fn has_small_constants(module: &Module, inst: Value) -> bool {
    let is_small = |&value: &Value| {
        let (Some(bits), shape) = (module.bits(value), module.types.shape(module[value].ty)) else {
            return true;
        };
        match shape.class {
            Class::Float => {
                let size = Format::ieee(shape.bits).decode(bits).abs();
                size == 0.0 || (1.0 / 16384.0..16384.0).contains(&size)
            }
            _ => i16::try_from(eval::signed(bits, shape.bits)).is_ok(),
        }
    };
    module.operands(inst).iter().all(|operand| match module[*operand].op {
        Op::Composite => module.operands(*operand).iter().all(is_small),
        _ => is_small(operand),
    })
}
