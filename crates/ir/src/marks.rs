//! What becomes of an instruction's marks when another value comes to stand for it.
//!
//! | Mark | Says | So |
//! | --- | --- | --- |
//! | `NonUniform` | A value may differ between invocations | Whatever stands for it gets the mark. |
//! | `RelaxedPrecision` | An instruction may work in 16 bits | It is a part of what the instruction does. |
//! | Float permissions | An instruction may be rewritten | So are they. |
//! | `NoSignedWrap` and its twin | Overflow cannot happen | Merged instructions keep what both promised. |
//!
//! A value can stand for another in three ways. It may be the very value that the other passed on:
//! [`Module::replace`]. It may compute the same a second time: [`Module::merge`]. Or a pass may
//! have made it to do the other's work: [`Module::inherit`].

use lapidary_grammar::Decoration;

use crate::float::PERMISSIONS;
use crate::{Class, Effect, Flags, Module, Op, Value};

impl Flags {
    /// Those that give an instruction's precision. A relaxed integer is widened by its sign.
    pub const PRECISION: Self = Self::RELAXED.union(Self::SIGNED);
    /// Those that say how far an instruction's floats may change.
    pub const FLOAT_CONTROLS: Self = Self::EXACT.union(Self::FAST_MATH).union(PERMISSIONS);
    /// The promises that an integer does not overflow.
    pub const NO_WRAP: Self = Self::NO_SIGNED_WRAP.union(Self::NO_UNSIGNED_WRAP);
}

impl Module {
    /// Takes `old` out in favour of `new`. The caller must then [`resolve`](Self::resolve) every
    /// instruction that may use `old`: all of them come later in the body.
    #[inline]
    pub fn replace(&mut self, old: Value, new: Value) {
        debug_assert!(self[new].op != Op::Removed && old != new);
        self.stand_for(old, new);
        self.redirect(old, new);
    }

    /// Says that some uses of `old` get `new` in its place, as in a copy of a loop or a function.
    #[inline]
    pub fn stand_for(&mut self, old: Value, new: Value) {
        // Vulkan wants the mark on whatever ends up at the access, and more of it is harmless.
        if self.is_non_uniform(old) && self.may_be_non_uniform(new) {
            self[new].flags |= Flags::NON_UNIFORM;
        }
    }

    /// Whether a value is marked `NonUniform`.
    #[inline]
    pub fn is_non_uniform(&self, value: Value) -> bool {
        self[value].flags.contains(Flags::NON_UNIFORM)
    }

    fn may_be_non_uniform(&self, value: Value) -> bool {
        let op = self[value].op;
        op == Op::Param || (op.effect() != Effect::Detached && op != Op::Local)
    }

    /// Whether the marks of two instructions that do the same let one serve for both. At unlike
    /// precisions one would lose its 16 bits, or the other its 32.
    #[inline]
    pub fn may_merge(&self, a: Value, b: Value) -> bool {
        (self[a].flags ^ self[b].flags) - (Flags::NO_WRAP | Flags::NON_UNIFORM) == Flags::empty()
    }

    /// Makes `earlier` fit to serve for `later`, with which it [may merge](Self::may_merge).
    #[inline]
    pub fn merge(&mut self, later: Value, earlier: Value) {
        let broken = Flags::NO_WRAP - self[later].flags;
        self[earlier].flags -= broken;
        self.stand_for(later, earlier);
    }

    /// Marks `new`, which a pass has made to move or choose the data that `origin` stood for.
    #[inline]
    pub fn inherit(&mut self, origin: Value, new: Value) {
        let lane = self.types.lane(self[new].ty);
        if lane == self.types.lane(self[origin].ty) {
            let mut kept = self.precision(origin);
            // `NoContraction` is for arithmetic alone, but any instruction may have permissions.
            if self.types.shape(lane).class == Class::Float {
                kept |= self[origin].flags & (Flags::FLOAT_CONTROLS - Flags::EXACT);
            }
            self[new].flags |= kept;
        }
    }

    /// Whether a part of a vector may be had only by way of that vector. SPIRV-Cross declares nothing
    /// for the specialisation constants that make up the workgroup size.
    #[inline]
    #[doc(hidden)]
    pub fn hides(&self, vector: Value, part: Value) -> bool {
        self.has_decoration(vector, Decoration::BuiltIn) && !self[part].op.is_constant()
    }

    /// The flags that give a value its precision. At full precision there are none.
    #[inline]
    pub fn precision(&self, value: Value) -> Flags {
        let flags = self[value].flags;
        if flags.contains(Flags::RELAXED) { flags & Flags::PRECISION } else { Flags::empty() }
    }
}
