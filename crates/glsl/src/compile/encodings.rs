//! The floats that are not IEEE 754's, such as `bfloat16_t`. They can be moved and converted, and no more.
//!
//! The IR does not model them, so a constant of one is a global instruction, as a specialisation
//! constant is.

use lapidary_ir::grammar::{Decoration, FPEncoding, Opcode};
use lapidary_ir::{Op, Value, Values};

use super::calls::Argument;
use super::constants::{Operand, Phase};
use super::qualifiers::Precision;
use super::types::{Encoding, Scalar, Ty};
use super::{Compiler, Result, fail, type_names};
use crate::ast::Name;
use crate::source::Location;

/// A float with a sign, an exponent and a fraction.
struct Fields {
    exponent: u32,
    fraction: u32,
    /// The code of infinity, or else of the largest number.
    largest: u32,
}

impl Fields {
    fn bias(&self) -> i32 {
        (1 << (self.exponent - 1)) - 1
    }

    fn sign(&self) -> u32 {
        1 << (self.exponent + self.fraction)
    }

    fn has_infinity(&self) -> bool {
        self.largest == self.sign() - (1 << self.fraction)
    }
}

impl Encoding {
    pub fn in_spirv(self) -> FPEncoding {
        match self {
            Self::BFloat16 => FPEncoding::BFloat16KHR,
            Self::E5M2 => FPEncoding::Float8E5M2EXT,
            Self::E4M3 => FPEncoding::Float8E4M3EXT,
            Self::E3M2 => FPEncoding::Float6E3M2EXT,
            Self::E2M3 => FPEncoding::Float6E2M3EXT,
            Self::E2M1 => FPEncoding::Float4E2M1EXT,
            Self::UE8M0 => FPEncoding::Float8UnsignedE8M0EXT,
            Self::MxInt8 => FPEncoding::MXInt8EXT,
        }
    }

    /// Whether it is one of the microscaling formats, which only a constant can be converted to, and
    /// which convert only to other floats.
    pub fn is_microscaling(self) -> bool {
        !matches!(self, Self::BFloat16 | Self::E5M2 | Self::E4M3)
    }

    /// Whether it converts to a scalar implicitly.
    pub fn widens_to(self, to: Scalar) -> bool {
        match (self, to) {
            (Self::UE8M0, _) => false,
            (_, Scalar::Float(bits)) => bits > self.bits(),
            (_, Scalar::Encoded(Self::BFloat16)) => self != Self::BFloat16,
            (_, Scalar::Encoded(Self::E5M2 | Self::E4M3)) => self == Self::E2M1,
            _ => false,
        }
    }

    fn fields(self) -> Option<Fields> {
        let (exponent, fraction, largest) = match self {
            Self::BFloat16 => (8, 7, 0x7f80),
            Self::E5M2 => (5, 2, 0x7c),
            Self::E4M3 => (4, 3, 0x7e),
            Self::E3M2 => (3, 2, 0x1f),
            Self::E2M3 => (2, 3, 0x1f),
            Self::E2M1 => (2, 1, 0x7),
            Self::UE8M0 | Self::MxInt8 => return None,
        };
        Some(Fields { exponent, fraction, largest })
    }

    /// The code of a number, rounded as glslang does: mostly towards zero. Without an infinity, what is too large saturates.
    fn encode(self, number: f64) -> u32 {
        let exponent = (number.abs().to_bits() >> 52) as i32 - 1023;
        let Some(fields) = self.fields() else {
            return match self {
                Self::MxInt8 => u32::from((number * 64.0).round_ties_even() as i8 as u8),
                _ if number <= 0.0 => 0,
                _ if number.is_finite() => (exponent + 127).clamp(0, 254) as u32,
                _ => 255,
            };
        };
        if number.is_nan() {
            return fields.sign() - 1;
        }
        let exponent = exponent.clamp(1 - fields.bias(), 256);
        let steps = (number.abs() * 2f64.powi(fields.fraction as i32 - exponent)).floor();
        // The steps include the leading one, which adds one to the exponent.
        let below = ((exponent + fields.bias() - 1) as u32) << fields.fraction;
        let sign = if number.is_sign_negative() { fields.sign() } else { 0 };
        below.saturating_add(steps as u32).min(fields.largest) | sign
    }

    fn decode(self, code: u32) -> f64 {
        let Some(fields) = self.fields() else {
            return match self {
                Self::MxInt8 => f64::from(code as i8) / 64.0,
                _ if code == 255 => f64::NAN,
                _ => 2f64.powi(code as i32 - 127),
            };
        };
        let magnitude = code & (fields.sign() - 1);
        let exponent = (magnitude >> fields.fraction).max(1);
        let steps = magnitude - ((exponent - 1) << fields.fraction);
        let number = match magnitude {
            _ if magnitude > fields.largest => f64::NAN,
            _ if magnitude == fields.largest && fields.has_infinity() => f64::INFINITY,
            _ => {
                let unit = exponent as i32 - fields.bias() - fields.fraction as i32;
                f64::from(steps) * 2f64.powi(unit)
            }
        };
        if magnitude == code { number } else { -number }
    }
}

impl Compiler<'_, '_> {
    pub fn encoded_constant(&mut self, encoding: Encoding, number: f64) -> Operand {
        let ty = Ty::vector(Scalar::Encoded(encoding), 1);
        let words = [Opcode::Constant.0, encoding.encode(number)];
        let (ir, operands) = (self.ir_type(ty), words.map(|it| self.b.module.literal(it)));
        let value = self.specialised(Op::OpaquePure, ir, &operands);
        Operand { phase: Phase::Specialised, ..Operand::constant(value, ty) }
    }

    /// The code of a value that [`Self::encoded_constant`] gave.
    pub fn encoded_bits(&self, value: Value) -> Option<u32> {
        let module = &*self.b.module;
        match (module[value].op, module.operands(value)) {
            (Op::OpaquePure, &[opcode, bits]) if module.word(opcode)? == Opcode::Constant.0 => {
                module.word(bits)
            }
            _ => None,
        }
    }

    /// The number in each lane of a scalar or a vector, if those are constants.
    fn constant_lanes(&mut self, operand: Operand) -> Option<Vec<f64>> {
        let shape = operand.ty.numeric()?;
        let Scalar::Encoded(encoding) = shape.scalar else {
            let doubles = (operand.phase == Phase::Constant)
                .then(|| self.cast(operand, Scalar::Float(64)).value)?;
            let lanes = self.b.members(doubles);
            return lanes.iter().map(|&it| self.b.module.bits(it).map(f64::from_bits)).collect();
        };
        let lanes = match self.b.module[operand.value].op {
            Op::Construct => self.b.module.operands(operand.value),
            _ => std::slice::from_ref(&operand.value),
        };
        lanes.iter().map(|&it| Some(encoding.decode(self.encoded_bits(it)?))).collect()
    }

    /// Converts a scalar or a vector from or to one of these floats, or a constant to halves.
    pub fn cast_encoded(&mut self, operand: Operand, ty: Ty) -> Operand {
        let to = self.s.types.component(ty).expect("it has numbers");
        let Some(numbers) = self.constant_lanes(operand) else {
            return self.convert_components(operand, ty);
        };
        let lanes = Vec::from_iter(numbers.into_iter().map(|number| match to {
            Scalar::Encoded(encoding) => self.encoded_constant(encoding, number),
            Scalar::Float(bits) => self.float(bits, number),
            _ => {
                let double = self.float(64, number);
                self.cast(double, to)
            }
        }));
        self.compute(ty, &lanes, |this| {
            this.b.vector(&Values::from_iter(lanes.iter().map(|it| it.value)))
        })
    }

    /// Fails if no constructor converts an operand's components to a scalar.
    pub fn check_cast(&mut self, operand: Operand, to: Scalar, location: Location) -> Result {
        let from = self.s.types.component(operand.ty).expect("it has components");
        let is_allowed = match (from, to) {
            _ if from == to => true,
            (Scalar::Bool, Scalar::Encoded(_)) | (Scalar::Encoded(_), Scalar::Bool) => false,
            (_, Scalar::Encoded(it)) if it.is_microscaling() => {
                self.constant_lanes(operand).is_some()
            }
            (Scalar::Encoded(it), _) => !(it.is_microscaling() && to.is_integer()),
            _ => true,
        };
        let [from, to] = [from, to].map(|it| Ty::vector(it, 1));
        match is_allowed {
            true => Ok(()),
            false => fail(
                location,
                format!("{} cannot be converted to {}", self.type_name(from), self.type_name(to)),
            ),
        }
    }

    /// `saturatedConvertEXT(out result, value)`
    pub fn saturated_convert(&mut self, arguments: &[Argument], name: Name) -> Result<Operand> {
        use {Encoding::*, Scalar::Encoded};
        let [target, source] = arguments else { return self.wrong_arguments(name) };
        let (ty, source) = (target.term.ty(), self.read_argument(source)?);
        let (Some(from), Some(to @ Encoded(E5M2 | E4M3))) =
            (self.s.types.component(source.ty), self.s.types.component(ty))
        else {
            return self.wrong_arguments(name);
        };
        let fits = self.s.types.with_component(source.ty, to) == ty
            || self.changes_use(source.ty, ty, name.location)?;
        if !fits || from == to {
            return self.wrong_arguments(name);
        }
        self.check_cast(source, to, name.location)?;
        let result = self.convert_components(source, ty);
        self.decorate(result.value, Decoration::SaturatedToLargestFloat8NormalConversionEXT, &[]);
        self.write_argument(target, result).map(|()| Operand::void(result.value))
    }

    /// A bitcast between the two types that `types` names. `NAME*8` is a long vector.
    pub fn repack(&mut self, types: &str, arguments: &[Argument], name: Name) -> Result<Operand> {
        let ([source], Some(types)) = (arguments, types.split_once(' ')) else {
            return self.wrong_arguments(name);
        };
        let [from, to] = [types.0, types.1].map(|text| {
            let (name, lanes) = text.split_once('*').unwrap_or((text, ""));
            let ty = type_names::parse(name).expect("a test checks the table").0;
            let long = lanes.parse().ok().zip(ty.as_scalar());
            long.map_or(ty, |(lanes, scalar)| self.s.types.long_vector(scalar, lanes))
        });
        let (value, ir) = (self.read_as(source, from)?.value, self.ir_type(to));
        Ok(Operand::runtime(self.b.inst(Op::Bitcast, ir, &[value]), to, Precision::None))
    }
}

#[cfg(test)]
mod tests {
    use super::Encoding::*;

    #[test]
    fn every_code_but_a_nan_comes_back() {
        for encoding in [BFloat16, E5M2, E4M3, E3M2, E2M3, E2M1, UE8M0, MxInt8] {
            for code in (0..1 << encoding.bits()).filter(|&it| !encoding.decode(it).is_nan()) {
                assert_eq!(encoding.encode(encoding.decode(code)), code, "{encoding:?}");
            }
        }
    }

    #[test]
    fn numbers_round_towards_zero_and_saturate() {
        let rounded = |encoding: super::Encoding, number| encoding.decode(encoding.encode(number));
        assert_eq!(
            [0.25, 0.75, 2.5, 5.0, -9.0].map(|it| rounded(E2M1, it)),
            [0.0, 0.5, 2.0, 4.0, -6.0]
        );
        assert_eq!(
            [E4M3, E3M2, E2M3, E5M2].map(|it| rounded(it, 1e9)),
            [448.0, 28.0, 7.5, f64::INFINITY]
        );
        assert_eq!(BFloat16.encode(-1.5), (-1.5f32).to_bits() >> 16);
    }
}
