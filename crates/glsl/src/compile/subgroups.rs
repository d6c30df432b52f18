//! The built-in functions on subgroups.

use lapidary_ir::Values;

use super::built_in_functions::Call;
use super::constants::{Operand, Phase};
use super::qualifiers::Precision;
use super::signatures::Passing;
use super::types::{Scalar, Ty};
use super::{Compiler, Result, fail};

impl Compiler<'_, '_> {
    /// Checks a function of `GL_KHR_shader_subgroup` or its kin, which `action` carries out.
    pub fn check_subgroup_call(&mut self, action: &str, call: &Call) -> Result {
        let (location, version) = (call.name.location, self.s.target.version);
        self.require_spirv((1, 3), location, "a subgroup operation")?;
        let condition = match call.scalar {
            Scalar::Int(8) | Scalar::Uint(8) => "EXT_shader_subgroup_extended_types_int8",
            Scalar::Int(16) | Scalar::Uint(16) => "EXT_shader_subgroup_extended_types_int16",
            Scalar::Int(64) | Scalar::Uint(64) => "EXT_shader_subgroup_extended_types_int64",
            Scalar::Float(16) => "EXT_shader_subgroup_extended_types_float16",
            _ => "",
        };
        self.require(condition, location, "a subgroup operation on this type")?;
        let [_, .., last] = call.operands[..] else { return Ok(()) };
        let at = call.operands.len() - 1;
        let location = call.arguments[at].location;
        if call.parameters[at].passing == Passing::Constant {
            if self.integer(last).is_some_and(|it| it.count_ones() != 1) {
                return fail(location, "the size of a cluster must be a power of two");
            }
        } else if version < (1, 5) && last.phase == Phase::Runtime && action.contains("broadcast") {
            return fail(location, "before SPIR-V 1.5, this argument must be a constant");
        }
        Ok(())
    }

    /// Carries out an action that takes only scalars on each lane of the first argument.
    pub fn each_lane(&mut self, action: &'static str, call: Call) -> Result<Operand> {
        let (whole, result) = (call.operands[0], Ty::vector(call.scalar, 1));
        let mut lanes = Values::new();
        for index in 0..self.b.lane_count(whole.value) {
            let mut operands = call.operands.clone();
            let value = self.b.member(whole.value, index.into());
            operands[0] = Operand::runtime(value, result, whole.precision);
            lanes.push(self.act(action, Call { result, operands, ..call })?.value);
        }
        Ok(Operand::runtime(self.b.vector(&lanes), call.result, whole.precision))
    }

    /// `ballotARB`, whose result is the first 64 bits of what `action` gives.
    pub fn wide_ballot(&mut self, action: &'static str, call: Call) -> Result<Operand> {
        let (result, ir) = (call.result, self.ir_type(call.result));
        let all = self.act(action, Call { result: Ty::vector(Scalar::UINT, 4), ..call })?;
        let first = self.b.swizzle(all.value, [0, 1]);
        let value = self.b.inst(lapidary_ir::Op::Bitcast, ir, &[first]);
        Ok(Operand::runtime(value, result, Precision::High))
    }
}
