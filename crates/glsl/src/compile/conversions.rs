//! Implicit conversions, and which of several is the better.

use super::constants::Operand;
use super::types::{Scalar, Ty};
use super::{Compiler, Result, fail, type_names};
use crate::source::Location;

impl Compiler<'_, '_> {
    /// How far a conversion goes, if it may be implicit. Promotions come first, then conversions
    /// within a class, then those from integers to floats, and within each the narrower target.
    fn scalar_cost(&self, from: Scalar, to: Scalar) -> Option<u32> {
        use Scalar::*;
        let class = match (from, to) {
            _ if from == to => return Some(0),
            (Float(32), Float(64))
            | (Float(16), Float(32))
            | (Int(8 | 16) | Uint(8 | 16), Int(32)) => 1,
            (Float(a), Float(b)) | (Int(a) | Uint(a), Int(b)) | (Uint(a), Uint(b)) if a < b => 2,
            (Int(a), Uint(b)) if a <= b => 2,
            (Int(a) | Uint(a), Float(b)) if a <= b => 3,
            _ => return None,
        };
        let features = &self.s.features;
        let is_allowed = match (from, to) {
            (Int(32), Uint(32)) => {
                features.allows("400 ARB_gpu_shader5 EXT_shader_implicit_conversions")
            }
            (Int(32) | Uint(32), Float(32)) => {
                features.allows("110 EXT_shader_implicit_conversions")
            }
            _ => features.allows(type_names::condition(to)),
        };
        is_allowed.then(|| class * 32 + to.bytes() * 2 + u32::from(matches!(to, Uint(_))))
    }

    #[inline]
    pub fn conversion_cost(&self, from: Ty, to: Ty) -> Option<u32> {
        match (from, to) {
            _ if from == to => Some(0),
            (Ty::Numeric(a), Ty::Numeric(b)) if a.of(b.scalar) == to => {
                self.scalar_cost(a.scalar, b.scalar)
            }
            _ => None,
        }
    }

    /// The scalar that the operands of an arithmetic operator are both converted to.
    pub fn common_scalar(&self, a: Scalar, b: Scalar) -> Option<Scalar> {
        let takes_both =
            |&to: &Scalar| self.scalar_cost(a, to).and(self.scalar_cost(b, to)).is_some();
        let wider =
            [Scalar::FLOAT, Scalar::Float(64)].into_iter().filter(|_| a.is_float() != b.is_float());
        [a, b].into_iter().chain(wider).find(takes_both)
    }

    /// Converts each component of a scalar, a vector or a matrix, as a constructor does.
    #[inline]
    pub fn cast(&mut self, operand: Operand, scalar: Scalar) -> Operand {
        let Some(from) = operand.ty.numeric().filter(|it| it.scalar != scalar) else {
            return operand;
        };
        let [source, target] =
            [from.scalar, scalar].map(|it| self.ir_type(Ty::vector(it, from.rows)));
        self.compute(from.of(scalar), &[operand], |this| match from.is_matrix() {
            false => this.b.convert_number(operand.value, source, target),
            true => {
                let matrix = this.ir_type(from.of(scalar));
                this.b.map_members(matrix, |b, index| {
                    let column = b.member(operand.value, index);
                    b.convert_number(column, source, target)
                })
            }
        })
    }

    #[inline]
    pub fn convert(&mut self, operand: Operand, to: Ty, location: Location) -> Result<Operand> {
        match (self.conversion_cost(operand.ty, to), to) {
            (Some(0), _) => Ok(operand),
            (Some(_), Ty::Numeric(to)) => Ok(self.cast(operand, to.scalar)),
            _ => fail(
                location,
                format!(
                    "expected {}, and found {}",
                    self.type_name(to),
                    self.type_name(operand.ty)
                ),
            ),
        }
    }
}
