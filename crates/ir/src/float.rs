//! What a module and its user allow an optimiser to do to floats.

use lapidary_grammar::{Decoration, ExecutionMode, FPFastMathMode, StorageClass};

use crate::types::operand_shape;
use crate::{Class, EntryPoint, Flags, Module, Value};

bitflags::bitflags! {
    /// A set of float widths.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Widths: u8 {
        /// 16 bits.
        const HALF = 16;
        /// 32 bits.
        const SINGLE = 32;
        /// 64 bits.
        const DOUBLE = 64;
    }
}

impl Widths {
    /// Whether floats of so many bits are among them.
    #[inline]
    pub fn has(self, bits: u8) -> bool {
        self.bits() & bits != 0
    }
}

/// Rounding and denormal modes. The default is IEEE 754's: to nearest even, with denormals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Controls {
    /// The widths at which correctly rounded operations round toward zero.
    pub toward_zero: Widths,
    /// The widths at which denormal operands and results become zero.
    pub flush: Widths,
}

/// The seven permissions of `SPV_KHR_float_controls2`.
pub const PERMISSIONS: Flags = SPECIAL_VALUES
    .union(Flags::RECIPROCAL)
    .union(Flags::CONTRACT)
    .union(Flags::REASSOCIATE)
    .union(Flags::TRANSFORM);

/// The permissions that `SignedZeroInfNanPreserve` takes away.
pub const SPECIAL_VALUES: Flags = Flags::NOT_NAN.union(Flags::NOT_INF).union(Flags::NO_SIGNED_ZERO);

/// The bit of an `FPFastMathMode` mask for each of the [`PERMISSIONS`].
pub const FAST_MATH_BITS: [(FPFastMathMode, Flags); 7] = [
    (FPFastMathMode::NotNaN, Flags::NOT_NAN),
    (FPFastMathMode::NotInf, Flags::NOT_INF),
    (FPFastMathMode::NSZ, Flags::NO_SIGNED_ZERO),
    (FPFastMathMode::AllowRecip, Flags::RECIPROCAL),
    (FPFastMathMode::AllowContract, Flags::CONTRACT),
    (FPFastMathMode::AllowReassoc, Flags::REASSOCIATE),
    (FPFastMathMode::AllowTransform, Flags::TRANSFORM),
];

/// How far floating-point results may change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    /// Not by one bit.
    Exact,
    /// As far as the module permits, short of what real shaders rely on.
    #[default]
    Default,
    /// As far as the module permits.
    Fast,
}

/// The float environment that holds for all of a module's entry points.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FloatEnv {
    mode: Mode,
    /// For floats of 16, 32 and 64 bits.
    defaults: [Flags; 3],
    /// What some entry point asks for.
    controls: Controls,
    /// The widths that some entry point does not round toward zero.
    to_nearest: Widths,
    /// The widths whose denormals some entry point keeps.
    keep_denormals: Widths,
}

impl FloatEnv {
    /// Reads the execution modes. A module with an `Invariant` output is exact throughout, since
    /// another shader must compute the same bits and nearly all of it feeds that output.
    pub fn new(module: &Module, mode: Mode) -> Self {
        let mut env = Self {
            mode: if has_invariant_output(module) { Mode::Exact } else { mode },
            defaults: [PERMISSIONS; 3],
            controls: Controls::default(),
            to_nearest: Widths::empty(),
            keep_denormals: Widths::empty(),
        };
        for entry in &module.entry_points {
            let declared = |kind| declared_widths(module, entry, kind);
            let toward_zero = declared(ExecutionMode::RoundingModeRTZ);
            env.controls.toward_zero |= toward_zero;
            env.to_nearest |= !toward_zero;
            env.controls.flush |= declared(ExecutionMode::DenormFlushToZero);
            env.keep_denormals |= declared(ExecutionMode::DenormPreserve);
            for (default, bits) in env.defaults.iter_mut().zip([16, 32, 64]) {
                *default &= default_permissions(module, entry, bits);
            }
        }
        env
    }

    /// The mode that was asked for, or [`Mode::Exact`] if the module needs it.
    #[inline]
    pub fn mode(&self) -> Mode {
        self.mode
    }

    /// The rounding and denormal modes that any entry point declares.
    #[inline]
    #[doc(hidden)]
    pub fn controls(&self) -> Controls {
        self.controls
    }

    /// Whether entry points disagree on how floats of this width are rounded.
    pub(crate) fn rounding_is_mixed(&self, bits: u8) -> bool {
        (self.controls.toward_zero & self.to_nearest).has(bits)
    }

    /// Whether denormals of this width must survive, and no entry point says otherwise.
    pub fn keeps_denormals(&self, bits: u8) -> bool {
        (self.keep_denormals - self.controls.flush).has(bits)
    }

    /// Which of the [`PERMISSIONS`] an instruction has. An exact one has none.
    #[inline]
    pub fn permissions(&self, module: &Module, inst: Value) -> Flags {
        let flags = module[inst].flags;
        if self.mode == Mode::Exact || flags.contains(Flags::EXACT) {
            return Flags::empty();
        }
        if flags.contains(Flags::FAST_MATH) {
            return flags & PERMISSIONS;
        }
        if self.defaults == [PERMISSIONS; 3] {
            return PERMISSIONS;
        }
        let values = module.operands(inst).iter().chain([&inst]);
        values
            .filter_map(|&value| operand_shape(&module.types, module[value].ty))
            .filter(|shape| shape.class == Class::Float)
            .fold(PERMISSIONS, |all, shape| all & self.defaults[usize::from(shape.bits / 32)])
    }

    /// Whether an instruction must be computed as written.
    #[inline]
    pub fn is_exact(&self, module: &Module, inst: Value) -> bool {
        !self.permissions(module, inst).contains(Flags::CONTRACT)
    }
}

fn declared_widths(module: &Module, entry: &EntryPoint, kind: ExecutionMode) -> Widths {
    let modes = entry.modes.iter().filter(|mode| mode.kind == kind);
    modes
        .filter_map(|mode| {
            Widths::from_bits(module.word(*mode.operands.first()?)?.try_into().ok()?)
        })
        .collect()
}

fn default_permissions(module: &Module, entry: &EntryPoint, bits: u8) -> Flags {
    let of_kind = |kind| entry.modes.iter().filter(move |mode| mode.kind == kind);
    // Once one type has a default, a type without one has no permissions.
    if of_kind(ExecutionMode::FPFastMathDefault).next().is_some() {
        let mask =
            of_kind(ExecutionMode::FPFastMathDefault).find_map(|mode| match mode.operands[..] {
                [ty, mask] if module.types.shape(module[ty].ty).bits == bits => module.bits(mask),
                _ => None,
            });
        return mask.map_or(Flags::empty(), |mask| permissions_of(FPFastMathMode(mask as u32)));
    }
    if of_kind(ExecutionMode::ContractionOff).next().is_some() {
        Flags::empty()
    } else if declared_widths(module, entry, ExecutionMode::SignedZeroInfNanPreserve).has(bits) {
        PERMISSIONS - SPECIAL_VALUES
    } else {
        PERMISSIONS
    }
}

fn permissions_of(mask: FPFastMathMode) -> Flags {
    FAST_MATH_BITS
        .into_iter()
        .filter_map(|(bit, flag)| (mask.0 & bit.0 != 0).then_some(flag))
        .collect()
}

fn has_invariant_output(module: &Module) -> bool {
    let variable = module.globals.iter().any(|&global| {
        module.has_decoration(global, Decoration::Invariant)
            && module.types.storage_class(module[global].ty) == Some(StorageClass::Output)
    });
    let members = module.types.structs().flat_map(|def| &def.members);
    let mut decorations = members.flat_map(|member| &member.decorations);
    variable || decorations.any(|decoration| decoration.kind == Decoration::Invariant)
}
