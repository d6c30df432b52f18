//! Instructions that the IR carries without modelling them.
//!
//! Extensions let ordinary operations take types such as a cooperative matrix. The walk builds those
//! as it would any other, and they become opaque once the shader has ended.

use lapidary_ir::grammar::{GLSL_SET, Opcode};
use lapidary_ir::{Encoding, Flags, Holds, Op, Type, Value, Values, verify};

use super::Compiler;
use super::constants::Operand;
use super::qualifiers::Precision;
use super::types::Ty;

impl Compiler<'_, '_> {
    /// Any instruction of SPIR-V. An integer operand is unsigned, unless [`Self::with_sign`] gave it.
    pub fn opaque(&mut self, opcode: Opcode, ty: Ty, operands: &[Value]) -> Operand {
        let ir = self.ir_type(ty);
        Operand::runtime(self.opaque_value(opcode, ir, operands), ty, Precision::None)
    }

    pub fn opaque_value(&mut self, opcode: Opcode, ty: Type, operands: &[Value]) -> Value {
        let mut all = Values::from_slice(&[self.b.module.literal(opcode.0)]);
        all.extend_from_slice(operands);
        let (inst, is_signed) =
            (self.b.inst(Op::carrying(opcode), ty, &all), self.b.module.types.is_signed(ty));
        self.b.module[inst].flags.set(Flags::SIGNED, is_signed);
        inst
    }

    /// Declares an extension, which settles the choice where several would do.
    pub fn prefer_extension(&mut self, name: &str) {
        let all = &mut self.b.module.header.extensions;
        all.extend(all.iter().all(|it| it != name).then(|| name.into()));
    }

    /// Makes opaque each operation that does not take the types that it was given.
    pub fn carry_unmodelled(&mut self) {
        if !self.s.has_unmodelled_types {
            return;
        }
        let module = &*self.b.module;
        let is_opaque = |&it: &Value| {
            module.types.holds(module.pointee(it).unwrap_or(module[it].ty)).contains(Holds::OPAQUE)
        };
        let code = module.functions.values().flat_map(|it| &it.body).copied();
        let misfits = Vec::from_iter(code.filter_map(|inst| {
            let is_affected = is_opaque(&inst) || module.operands(inst).iter().any(is_opaque);
            let encoding = module[inst].op.encoding().filter(|_| is_affected)?;
            verify::instruction(module, inst).is_err().then_some((inst, encoding))
        }));
        for (inst, encoding) in misfits {
            let mut operands = match encoding {
                Encoding::Core(opcode) => Values::from_slice(&[self.b.module.literal(opcode.0)]),
                Encoding::Glsl(number) => self.extended_instruction(GLSL_SET.as_bytes(), number.0),
            };
            let module = &mut *self.b.module;
            operands.extend_from_slice(module.operands(inst));
            module[inst].op = module[inst].op.made_opaque();
            module.set_operands(inst, &operands);
        }
    }
}
