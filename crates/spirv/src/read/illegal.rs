//! Reads what HLSL compilers write before legalisation, and SPIR-V does not allow.

use lapidary_grammar::{Glsl, Opcode};
use lapidary_ir::{Builder, Op, Type, Value};

use super::instruction::Destination;
use super::words::Raw;
use super::{Parsed, Reader};

impl<'a> Reader<'a> {
    /// Appends what an ill-typed instruction is taken to mean, and gives whether it means anything.
    #[cold]
    pub(super) fn repair(
        &mut self,
        raw: Raw<'a>,
        destination: Destination,
        inst: Value,
    ) -> Parsed<bool> {
        // These take a value in place of a pointer to an input.
        if raw.opcode == Opcode::ExtInst
            && (Glsl::InterpolateAtCentroid..=Glsl::InterpolateAtOffset)
                .contains(&Glsl(raw.words.0[3]))
        {
            return self.opaque(Op::OpaqueRead, raw).map(|()| true);
        } else if self.build(|builder| builder.retype(inst).ok()).is_none() {
            return Ok(false);
        }
        self.append(inst);
        let Some((ty, id)) = destination else { return Ok(true) };
        // Arithmetic needs the type that was claimed. Any other user can take the true one.
        let is_number = self.module.types.shape(ty).lanes > 0;
        let Some(value) = (if is_number { self.converted(inst, ty) } else { Some(inst) }) else {
            return Ok(false);
        };
        self.define(id, value, ty).map(|()| true)
    }

    /// A value as one of this type, if the module may be illegal and HLSL takes the two for one.
    #[cold]
    pub(super) fn converted(&mut self, value: Value, ty: Type) -> Option<Value> {
        self.may_be_illegal.then(|| self.build(|builder| builder.coerce(value, ty).ok()))?
    }

    fn build<T>(&mut self, make: impl FnOnce(&mut Builder) -> Option<T>) -> Option<T> {
        let mut made = Vec::new();
        let result = make(&mut Builder::new(&mut self.module, &mut made))?;
        made.into_iter().for_each(|inst| _ = self.append(inst));
        Some(result)
    }
}
