//! Short ways for the few forms of instruction that make up most of a module.
//!
//! Each only accepts: if anything about an instruction is unusual or wrong, it changes nothing, and
//! the general way reads or refuses it. Debug builds have the verifier confirm what is accepted.

use lapidary_grammar::{Glsl, Opcode, StorageClass};
use lapidary_ir::{Class, Constraint, Op, Type, TypeKind, Value, verify};

use super::ids::Def;
use super::words::Raw;
use super::{Parsed, Reader};

/// The most operands that an access chain can have and still be common.
const MAX_CHAIN: usize = 6;

/// An instruction that has been made, with its id and whether it was declared signed.
pub struct Made(Value, Option<(u32, bool)>);

impl Reader<'_> {
    #[inline(always)]
    pub(super) fn common(&mut self, raw: Raw) -> Option<Made> {
        match (raw.opcode, raw.words.0) {
            (Opcode::Load, &[ty, id, pointer]) => self.load(ty, id, pointer),
            (Opcode::Store, &[pointer, value]) => self.store(pointer, value),
            (Opcode::Variable, &[ty, id, class]) => self.variable(ty, id, StorageClass(class)),
            (Opcode::AccessChain, &[ty, id, base, ref indices @ ..]) => {
                self.access(ty, id, base, indices)
            }
            (Opcode::CompositeExtract, &[ty, id, vector, lane]) => self.lane(ty, id, vector, lane),
            (Opcode::ExtInst, &[ty, id, set, number, ref operands @ ..]) => {
                let op =
                    Op::from_glsl(Glsl(number)).filter(|_| self.ids.get(set) == Def::GlslSet)?;
                self.arithmetic(op, ty, id, operands)
            }
            (opcode, &[ty, id, ref operands @ ..]) => {
                self.arithmetic(Op::from_opcode(opcode)?, ty, id, operands)
            }
            _ => None,
        }
    }

    /// Appends and defines it.
    #[inline(always)]
    pub(super) fn accept(&mut self, Made(inst, result): Made) -> Parsed {
        debug_assert_eq!(verify::instruction(&self.module, inst), Ok(()));
        self.append(inst);
        let Some((id, signed)) = result else { return Ok(()) };
        self.define_with_sign(id, inst, signed)
    }

    /// The signless type that an id names, and whether the id's own is signed.
    #[inline(always)]
    fn result_type(&self, id: u32) -> Option<(Type, bool)> {
        let Def::Type(declared) = self.ids.get(id) else { return None };
        let ty = self.module.types.signless(declared);
        Some((ty, ty != declared))
    }

    /// A value that is in scope, and its type.
    #[inline(always)]
    fn operand(&self, id: u32) -> Option<(Value, Type)> {
        let Def::Value { value, .. } = self.ids.get(id) else { return None };
        self.scopes.sees(value).then(|| (value, self.module[value].ty))
    }

    /// A pointer through which values of this type are loaded and stored.
    #[inline(always)]
    fn pointer_to(&self, ty: Type, id: u32) -> Option<Value> {
        let ((pointer, pointer_type), types) = (self.operand(id)?, &self.module.types);
        (types.signless(types.pointee(pointer_type)?) == ty).then_some(pointer)
    }

    #[inline(always)]
    fn load(&mut self, ty: u32, id: u32, pointer: u32) -> Option<Made> {
        let (ty, signed) = self.result_type(ty)?;
        let pointer = self.pointer_to(ty, pointer)?;
        Some(Made(self.module.add(Op::Load, ty, &[pointer]), Some((id, signed))))
    }

    #[inline(always)]
    fn store(&mut self, pointer: u32, value: u32) -> Option<Made> {
        let (value, ty) = self.operand(value).filter(|&(_, ty)| ty != Type::VOID)?;
        let pointer = self.pointer_to(ty, pointer)?;
        Some(Made(self.module.add(Op::Store, Type::VOID, &[pointer, value]), None))
    }

    /// One with no initialiser.
    #[inline(always)]
    pub(super) fn variable(&mut self, ty: u32, id: u32, class: StorageClass) -> Option<Made> {
        let ((ty, _), is_local) = (self.result_type(ty)?, self.scopes.in_function());
        let fits = self.module.types.storage_class(ty)? == class
            && is_local == (class == StorageClass::Function);
        let op = if is_local { Op::Local } else { Op::Global };
        fits.then(|| Made(self.module.add(op, ty, &[]), Some((id, false))))
    }

    #[inline(always)]
    fn access(&mut self, ty: u32, id: u32, base: u32, indices: &[u32]) -> Option<Made> {
        let ((ty, _), (base, base_type), types) =
            (self.result_type(ty)?, self.operand(base)?, &self.module.types);
        let mut operands = [base; MAX_CHAIN];
        let (operands, mut part) = (operands.get_mut(..=indices.len())?, types.pointee(base_type)?);
        for (operand, &index) in operands[1..].iter_mut().zip(indices) {
            let (index, _) = self.operand(index).filter(|&(_, ty)| ty == Type::I32)?;
            (*operand, part) = (index, self.module.selected_type(part, index)?);
        }
        let fits = !indices.is_empty()
            && types.pointee(ty)? == part
            && types.storage_class(ty) == types.storage_class(base_type);
        fits.then(|| Made(self.module.add(Op::Access, ty, operands), Some((id, false))))
    }

    #[inline(always)]
    fn lane(&mut self, ty: u32, id: u32, vector: u32, index: u32) -> Option<Made> {
        let ((ty, signed), (vector, vector_type)) = (self.result_type(ty)?, self.operand(vector)?);
        let TypeKind::Vector { lane, len } = self.module.types[vector_type] else { return None };
        let index = (lane == ty && index < len.into()).then(|| self.module.literal(index))?;
        Some(Made(self.module.add(Op::Extract, ty, &[vector, index]), Some((id, signed))))
    }

    /// An operation that works lane by lane, on operands of its result's type.
    #[inline]
    fn arithmetic(&mut self, op: Op, ty: u32, id: u32, operands: &[u32]) -> Option<Made> {
        use Constraint::{Bools, Floats, Ints, Same};
        let ((result, constraints), (ty, signed)) = (op.typing(), self.result_type(ty)?);
        let class = self.module.types.shape(ty).class;
        if !op.is_lanewise()
            || !matches!(
                (result, class),
                (Floats, Class::Float) | (Ints, Class::Int) | (Bools, Class::Bool)
            )
        {
            return None;
        }
        let same = |id| self.operand(id).filter(|it| it.1 == ty).map(|it| it.0);
        let inst = match (constraints, operands) {
            ([Same], &[a]) => self.module.add(op, ty, &[same(a)?]),
            ([Same, Same], &[a, b]) => self.module.add(op, ty, &[same(a)?, same(b)?]),
            ([Same, Same, Same], &[a, b, c]) => {
                self.module.add(op, ty, &[same(a)?, same(b)?, same(c)?])
            }
            _ => return None,
        };
        Some(Made(inst, Some((id, signed))))
    }
}
