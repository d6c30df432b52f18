//! The ways in which one correct implementation may differ from another.
//!
//! A bound on the error of each operation says little about a result, which may have passed through
//! a cancellation, a `floor` or a branch. So the interpreter makes such errors, at random, and the
//! spread of the results shows how sensitive each one is.

use lapidary_ir::eval::Format;
use lapidary_ir::float::{FloatEnv, Mode};
use lapidary_ir::{Family, Flags, Module, Op, Value};

use super::Machine;
use super::registers::Cell;
use crate::hash::mix;

/// How far floating-point results may differ.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Floats {
    /// Not by one bit.
    Exact,
    /// As far as the module permits, save that tests for NaN and infinity must work.
    #[default]
    Default,
    /// As far as the module permits.
    Fast,
    /// That, and by the errors that Vulkan allows a device in functions and texture filtering.
    Device,
}

/// One correct implementation among many. It also decides the order of atomic operations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Variation {
    /// How far it may stray.
    pub floats: Floats,
    /// Which one.
    pub seed: u64,
}

/// A [`Variation`] of one module.
#[derive(Clone, Copy, Debug)]
pub struct Noise {
    pub floats: Floats,
    pub seed: u64,
    env: FloatEnv,
}

/// Which numbers an error may touch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Perturbed {
    None,
    /// Those that use the lower half of their digits. Sums and products of the others, such as the
    /// counter of a loop, are exact in any order.
    Long,
    All,
}

/// What may happen to one instruction.
#[derive(Clone, Copy, Debug)]
pub struct Errors {
    /// Equal numbers get equal errors, so that what is uniform across invocations stays so.
    seed: u64,
    /// Whether equal numbers in different lanes of a vector get different errors all the same. They
    /// do in a cross product, where a fused multiply-add keeps equal products from cancelling.
    by_lane: bool,
    permissions: Flags,
    operands: Perturbed,
    result: Perturbed,
    /// The result's error, in units of the last place and then in absolute terms.
    ulps: u64,
    absolute: f64,
    env: FloatEnv,
}

impl Noise {
    pub fn new(module: &Module, Variation { floats, seed }: Variation) -> Self {
        Self { floats, seed: mix(seed, 0), env: FloatEnv::new(module, Mode::Default) }
    }

    /// A number from -1 to 1.
    pub fn draw(&self, key: u64) -> f64 {
        mix(self.seed, key) as i64 as f64 / i64::MAX as f64
    }

    /// What a device makes of an offset from a pixel's centre. Vulkan's least limits are sixteenths,
    /// within the pixel.
    pub fn interpolation_offset(&self, offset: f64) -> Option<f64> {
        let snap = [f64::trunc, f64::round, f64::floor, f64::ceil][(self.seed >> 1 & 3) as usize];
        (-0.5..0.5).contains(&offset).then(|| snap(16.0 * offset) / 16.0)
    }

    /// The errors of an arithmetic instruction.
    pub fn errors(&self, module: &Module, inst: Value) -> Option<Errors> {
        use Op::*;
        let (op, operands) = (module[inst].op, module.operands(inst));
        let is_test = op.family() == Family::FloatTest
            || (op.family() == Family::FloatCompare && operands[0] == operands[1]);
        let only_moves = matches!(op, Select | Bitcast | Transpose);
        if self.floats == Floats::Exact || only_moves || (is_test && self.floats < Floats::Fast) {
            return None;
        }
        let (permissions, device) =
            (self.env.permissions(module, inst), self.floats == Floats::Device);
        let (operands, result) = match op {
            FAdd | FSub | FMul | VectorTimesScalar | MatrixTimesScalar | OuterProduct => {
                match permissions.intersects(Flags::CONTRACT | Flags::REASSOCIATE) {
                    true => (Perturbed::Long, Perturbed::Long),
                    false => (Perturbed::None, Perturbed::None),
                }
            }
            // A tie may go either way, and so may a quotient that is nearly whole.
            Round => (Perturbed::All, Perturbed::None),
            FRem | FMod => (Perturbed::All, Perturbed::Long),
            FDiv | Length | Distance | Normalize | Refract | MatrixInverse => {
                (Perturbed::Long, Perturbed::All)
            }
            SmoothStep | Sqrt | InverseSqrt => (Perturbed::Long, Perturbed::All),
            _ if op.family() == Family::Transcendental => (Perturbed::Long, Perturbed::All),
            UnpackSnorm4x8 | UnpackUnorm4x8 | UnpackSnorm2x16 | UnpackUnorm2x16 => {
                (Perturbed::None, Perturbed::Long)
            }
            // A device adds the terms in any order, and a partial sum may round where the whole would not.
            Dot | VectorTimesMatrix | MatrixTimesVector | MatrixTimesMatrix if device => {
                (Perturbed::Long, Perturbed::All)
            }
            Fma | Mix => (Perturbed::Long, Perturbed::Long),
            _ if matches!(op.family(), Family::Geometric | Family::Matrix) => {
                (Perturbed::Long, Perturbed::Long)
            }
            UToF | SToF | FConvert if device => (Perturbed::None, Perturbed::Long),
            PackSnorm4x8 | PackUnorm4x8 | PackSnorm2x16 | PackUnorm2x16 if device => {
                (Perturbed::All, Perturbed::None)
            }
            _ => (Perturbed::None, Perturbed::None),
        };
        // Vulkan, "Precision and Operation of SPIR-V Instructions".
        let (ulps, absolute) = match op {
            // These are defined by formulas that cancel near 0, and a compiler may spell them out.
            Sinh | Tanh | Asinh | Atanh if !device => (2, 0.5f64.powi(21)),
            _ if !device => (2, 0.0),
            Sin | Cos | Tan => (2, 0.5f64.powi(11)),
            Asin | Acos | Atan | Atan2 => (4096, 0.0),
            Log | Log2 | Sinh | Tanh | Asinh | Acosh | Atanh => (8, 0.5f64.powi(21)),
            Pow | Exp | Exp2 | Cosh => (32, 0.0),
            _ => (3, 0.0),
        };
        let relaxed = device && module[inst].flags.contains(Flags::RELAXED);
        let ulps = if relaxed { 1 << 13 } else { ulps };
        let seed = mix(self.seed, inst.index() as u64);
        let by_lane = op == Cross;
        Some(Errors { seed, by_lane, permissions, operands, result, ulps, absolute, env: self.env })
    }
}

impl Machine<'_> {
    /// The noise of a variation that stands for a device.
    pub(super) fn device(&self) -> Option<Noise> {
        self.noise.filter(|noise| noise.floats == Floats::Device)
    }

    /// A number from -1 to 1 on a device, and otherwise 0.
    pub(super) fn device_error(&self, key: u64) -> f64 {
        self.device().map_or(0.0, |noise| noise.draw(key))
    }

    /// Whether derivatives that do not say are fine ones. A device chooses.
    pub(super) fn prefers_fine(&self) -> bool {
        self.device().is_none_or(|noise| noise.seed & 1 == 0)
    }
}

impl Errors {
    /// Disturbs a float of `width` bits that the instruction reads.
    pub fn operand(&self, position: usize, lane: usize, width: u8, cell: Cell) -> Cell {
        let place = position + if self.by_lane { 2 * lane } else { 0 };
        self.disturb(mix(self.seed ^ place as u64, cell.bits), self.operands, 1, width, cell)
    }

    /// Disturbs a float of `width` bits that the instruction gives.
    pub fn result(&self, width: u8, mut cell: Cell) -> Cell {
        let (format, random) = (Format::ieee(width), mix(!self.seed, cell.bits));
        if self.absolute > 0.0 {
            let error = self.absolute * (random as i32 as f64 / i32::MAX as f64);
            cell.bits = format.encode(format.decode(cell.bits) + error);
        }
        self.disturb(random, self.result, self.ulps, width, cell)
    }

    fn disturb(&self, random: u64, reach: Perturbed, ulps: u64, width: u8, cell: Cell) -> Cell {
        let (format, heads) = (Format::ieee(width), random >> 63 == 1);
        let (number, may) = (format.decode(cell.bits), |flag| self.permissions.contains(flag));
        let bits = if !number.is_finite() {
            let assumed_away = may(if number.is_nan() { Flags::NOT_NAN } else { Flags::NOT_INF });
            return Cell { defined: cell.defined && !assumed_away, ..cell };
        } else if number == 0.0 {
            cell.bits ^ if heads && may(Flags::NO_SIGNED_ZERO) { format.sign() } else { 0 }
        } else if format.is_denormal(cell.bits) && heads && !self.env.keeps_denormals(width) {
            cell.bits & format.sign()
        } else {
            let is_long = cell.bits.trailing_zeros() < u32::from(format.fraction_bits() / 2);
            let moves = reach == Perturbed::All || (reach == Perturbed::Long && is_long);
            let ulps = ulps.min(1 << (format.fraction_bits() - 8));
            let moved = (cell.bits.wrapping_add(random % (2 * ulps + 1))).wrapping_sub(ulps);
            let stays_alike =
                (moved ^ cell.bits) < format.sign() && format.decode(moved).is_finite();
            if moves && stays_alike { moved } else { cell.bits }
        };
        Cell { bits, ..cell }
    }
}
