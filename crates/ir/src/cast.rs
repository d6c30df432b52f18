//! Casts between types that HLSL takes for one, and SPIR-V does not.
//!
//! HLSL compilers disregard a pointer's storage class, a struct's layout, an image's format and that
//! a buffer keeps booleans as integers, and they confuse a buffer with the pointer to it. A *cast* is
//! an opaque `CopyObject` whose type is not its operand's. With casts such code verifies, but it is
//! not SPIR-V until legalisation has removed them.

use lapidary_grammar::{ImageFormat, Opcode};
use smallvec::SmallVec;

use crate::{Builder, Class, Holds, Image, ImageDepth, Module, Op, Type, TypeKind, Value, verify};

/// How many members one conversion of a struct or an array may move.
const MAX_MEMBERS: u32 = 1 << 16;

type Coerced<T = ()> = Result<T, &'static str>;

impl Module {
    /// The operand of a [cast](self).
    pub fn cast_source(&self, value: Value) -> Option<Value> {
        let (Op::OpaquePure, &[opcode, source]) = (self[value].op, self.operands(value)) else {
            return None;
        };
        let is_copy = self.word(opcode) == Some(Opcode::CopyObject.0);
        (is_copy
            && self[source].ty != self[value].ty
            && self.are_confused(self[source].ty, self[value].ty))
        .then_some(source)
    }

    /// A value without the casts around it.
    pub fn uncast(&self, value: Value) -> Value {
        std::iter::successors(Some(value), |&it| self.cast_source(it)).last().unwrap_or(value)
    }

    /// Whether HLSL may take one type for the other. Members are compared only when they are converted.
    pub fn are_confused(&self, a: Type, b: Type) -> bool {
        let bare =
            |image| Image { format: ImageFormat::Unknown, depth: ImageDepth::Colour, ..image };
        match (self.types[a], self.types[b]) {
            _ if a == b => true,
            (TypeKind::Pointer { pointee: a, .. }, TypeKind::Pointer { pointee: b, .. })
            | (TypeKind::SampledImage(a), TypeKind::SampledImage(b)) => self.are_confused(a, b),
            (TypeKind::Pointer { pointee, .. }, _) => {
                self.is_confusable(b) && self.are_confused(pointee, b)
            }
            (_, TypeKind::Pointer { .. }) => self.are_confused(b, a),
            (TypeKind::Image(a), TypeKind::Image(b)) => bare(a) == bare(b),
            // Direct3D's layout makes an array of a matrix with one row.
            (TypeKind::Struct(_), TypeKind::Struct(_))
            | (TypeKind::Array { .. }, TypeKind::Array { .. } | TypeKind::Vector { .. })
            | (TypeKind::Vector { .. }, TypeKind::Array { .. }) => {
                self.member_count(a) == self.member_count(b)
            }
            _ => {
                let (a, b) = (self.types.shape(a), self.types.shape(b));
                a.lanes == b.lanes
                    && matches!(
                        (a.class, b.class),
                        (Class::Bool, Class::Int) | (Class::Int, Class::Bool)
                    )
            }
        }
    }

    /// Whether HLSL may take a pointer for a value of this type.
    fn is_confusable(&self, ty: Type) -> bool {
        matches!(self.types[ty], TypeKind::Struct(_) | TypeKind::Array { .. } | TypeKind::Image(_))
    }
}

impl Builder<'_> {
    /// A value as one of a type that HLSL takes for the same: member by member, or else by a [cast](self).
    pub fn coerce(&mut self, value: Value, ty: Type) -> Coerced<Value> {
        self.coerce_within(value, ty, &mut { MAX_MEMBERS })
    }

    fn coerce_within(&mut self, value: Value, ty: Type, budget: &mut u32) -> Coerced<Value> {
        let module = &mut *self.module;
        let ty = module.types.signless(ty);
        if module[value].ty == ty {
            return Ok(value);
        }
        let value = module.uncast(value);
        let from = module[value].ty;
        if from == ty {
            return Ok(value);
        } else if !module.are_confused(from, ty) {
            return Err("an operand has the wrong type");
        }
        match (module.types.shape(from).class, module.types.shape(ty).class) {
            (Class::Int, Class::Bool) => {
                let zero = module.zero(from);
                return Ok(self.inst(Op::INe, ty, &[value, zero]));
            }
            (Class::Bool, Class::Int) => {
                let [one, zero] = [1, 0].map(|bits| module.splat(ty, bits));
                return Ok(self.inst(Op::Select, ty, &[value, one, zero]));
            }
            _ => {}
        }
        let is_sized = |ty| !module.types.holds(ty).contains(Holds::UNSIZED);
        match (module.types.pointee(from), module.types.pointee(ty), module.member_count(ty)) {
            (Some(pointee), None, _) if is_sized(pointee) => {
                let loaded = self.load(value);
                self.coerce_within(loaded, ty, budget)
            }
            (None, None, Some(_)) if is_sized(ty) && may_copy_logically(module, from, ty) => {
                Ok(self.inst(Op::CopyLogical, ty, &[value]))
            }
            (None, None, Some(count)) if is_sized(ty) => {
                *budget = budget
                    .checked_sub(count)
                    .ok_or("it converts too large a value to another layout")?;
                let mut members = SmallVec::<[Value; 8]>::new();
                for index in 0..count {
                    let member = self.extract(value, &[index]);
                    let wanted = self.module.types.member(ty, index).expect("it is in range");
                    members.push(self.coerce_within(member, wanted, budget)?);
                }
                Ok(self.inst(Op::Construct, ty, &members))
            }
            _ => {
                let copy = module.literal(Opcode::CopyObject.0);
                Ok(self.inst(Op::OpaquePure, ty, &[copy, value]))
            }
        }
    }

    /// Makes an instruction that moves values verify. It takes the type that its operands give it,
    /// and each operand that must have a type is [converted](Self::convert). The caller appends it.
    pub fn retype(&mut self, inst: Value) -> Coerced {
        let (op, claimed) = (self.module[inst].op, self.module[inst].ty);
        let mut operands = SmallVec::<[Value; 8]>::from(self.module.operands(inst));
        if let (Op::Extract, Some(whole)) = (op, operands.first_mut())
            && self.module.pointee(*whole).is_some()
        {
            *whole = self.load(*whole);
        }
        let ty = derived_type(self.module, op, &operands).unwrap_or(claimed);
        let ty = self.module.types.signless(ty);
        if !self.module.are_confused(ty, claimed) {
            return Err("the result type does not fit the operation");
        }
        for position in 0..operands.len() {
            if let Some(wanted) = wanted_type(self.module, op, ty, &operands, position) {
                operands[position] = self.coerce(operands[position], wanted)?;
            }
        }
        self.module[inst].ty = ty;
        self.module.set_operands(inst, &operands);
        verify::instruction(self.module, inst)
    }
}

/// A resource must be in view of the passes that follow it, so it goes member by member.
fn may_copy_logically(module: &Module, from: Type, to: Type) -> bool {
    module.header.version >= (1, 4)
        && !module.types.holds(to).contains(Holds::HANDLE)
        && verify::logically_match(&module.types, from, to)
}

/// The type of a result, where the operands decide it.
fn derived_type(module: &mut Module, op: Op, operands: &[Value]) -> Option<Type> {
    let (&first, rest) = operands.split_first()?;
    let ty = module[first].ty;
    match op {
        Op::Access => {
            let (class, pointee) =
                (module.types.storage_class(ty)?, module.accessed_type(first, rest)?);
            Some(module.types.pointer(class, pointee))
        }
        Op::Copy => Some(ty),
        Op::Load => module.pointee(first),
        Op::Extract => module.extracted_type(first, rest),
        Op::Call => Some(module.functions[module.func(first)?].result),
        Op::Combine if matches!(module.types[ty], TypeKind::Image(_)) => {
            Some(module.types.intern(TypeKind::SampledImage(ty)))
        }
        Op::ImageOf if let TypeKind::SampledImage(image) = module.types[ty] => Some(image),
        _ => None,
    }
}

/// The type that an operand must have, where the instruction puts it somewhere.
fn wanted_type(
    module: &Module,
    op: Op,
    ty: Type,
    operands: &[Value],
    position: usize,
) -> Option<Type> {
    match (op, position) {
        (Op::Store, 1) => module.pointee(operands[0]),
        (Op::Call, 1..) => {
            let params = module.params(module.functions[module.func(operands[0])?].entry);
            Some(module[*params.get(position - 1)?].ty)
        }
        (Op::Construct, _) if module.types.shape(ty).lanes == 0 => {
            module.types.member(ty, position as u32)
        }
        (Op::Insert, 0) => operands
            .iter()
            .skip(2)
            .try_fold(ty, |ty, &at| module.types.member(ty, module.word(at)?)),
        (Op::Insert, 1) | (Op::Select, 1 | 2) => Some(ty),
        _ => None,
    }
}
