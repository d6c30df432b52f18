//! Reads what HLSL compilers write before legalisation, and SPIR-V does not allow.

use lapidary_grammar::{Glsl, Opcode};
use lapidary_ir::{Op, Type, TypeKind, Value};

use super::ids::Operands;
use super::instruction::Outcome;
use super::words::Raw;
use super::{Reader, Step};

/// How many instructions one store of a mismatched struct may take.
const MAX_CONVERSION: usize = 1 << 16;

impl<'a> Reader<'a> {
    /// Appends what an ill-typed instruction is taken to mean, and gives whether it means anything.
    #[cold]
    pub(super) fn repair(
        &mut self,
        op: Op,
        raw: Raw<'a>,
        outcome: Outcome,
        operands: &[Value],
    ) -> Step<bool> {
        let (mut operands, mut ty) =
            (Operands::from(operands), outcome.map_or(Type::VOID, |it| it.0));
        match (op, &operands[..]) {
            // A derived pointer has the storage class of its base, whatever it claims.
            (Op::Access | Op::Copy, &[base, ..]) => {
                let types = &self.module.types;
                let (Some(class), Some(pointee)) =
                    (types.storage_class(self.module[base].ty), types.pointee(ty))
                else {
                    return Ok(false);
                };
                ty = self.module.types.pointer(class, pointee);
            }
            (Op::Call, &[callee, ..]) if let Some(func) = self.module.func(callee) => {
                let params = Operands::from(self.module.params(self.module.functions[func].entry));
                for (arg, param) in operands[1..].iter_mut().zip(params) {
                    *arg = self.converted(*arg, self.module[param].ty, self.body.len())?;
                }
            }
            (Op::Store, &[pointer, value, ..]) => {
                let Some(pointee) = self.module.pointee(pointer) else {
                    return Ok(false);
                };
                operands[1] = self.converted(value, pointee, self.body.len())?;
            }
            // These take a value in place of a pointer to an input.
            _ if raw.opcode == Opcode::ExtInst
                && (Glsl::InterpolateAtCentroid..=Glsl::InterpolateAtOffset)
                    .contains(&Glsl(raw.words.0[3])) =>
            {
                return self.opaque(Op::OpaqueRead, raw).map(|()| true);
            }
            _ => return Ok(false),
        }
        let inst = self.append_new(op, ty, &operands)?;
        outcome.map_or(Ok(()), |(_, id)| self.define(id, inst, ty)).map(|()| true)
    }

    /// A pointer in another storage class, which legalisation takes back, or a struct or array in
    /// another layout. Any other value is left for the check of its user.
    fn converted(&mut self, value: Value, ty: Type, start: usize) -> Step<Value> {
        let (from, module) = (self.module[value].ty, &mut self.module);
        let count = module.member_count(ty).filter(|&it| module.member_count(from) == Some(it));
        match (module.types[from], module.types[ty], count) {
            _ if from == module.types.signless(ty) => Ok(value),
            _ if self.body.len() - start > MAX_CONVERSION => {
                unsupported!("a vast mismatched store")
            }
            (TypeKind::Pointer { pointee: a, .. }, TypeKind::Pointer { pointee: b, .. }, _)
                if a == b =>
            {
                let copy = module.literal(Opcode::CopyObject.0);
                self.append_new(Op::OpaquePure, ty, &[copy, value])
            }
            (TypeKind::Struct(_), TypeKind::Struct(_), Some(count))
            | (TypeKind::Array { .. }, TypeKind::Array { .. }, Some(count)) => {
                let mut members = Operands::new();
                for index in 0..count {
                    let [from, to] = [from, ty]
                        .map(|ty| self.module.types.member(ty, index).expect("it is in range"));
                    let index = self.module.literal(index);
                    let member = self.append_new(Op::Extract, from, &[value, index])?;
                    members.push(self.converted(member, to, start)?);
                }
                self.append_new(Op::Construct, ty, &members)
            }
            _ => Ok(value),
        }
    }
}
