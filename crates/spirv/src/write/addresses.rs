//! What modules with physical pointers need, for SPIRV-Cross to translate them.

use lapidary_grammar::{AddressingModel, Decoration, Opcode, StorageClass};
use lapidary_ir::{Function, Holds, Op, Type, TypeKind, Value};

use super::Writer;

const PHYSICAL: Option<StorageClass> = Some(StorageClass::PhysicalStorageBuffer);

impl Writer<'_> {
    pub(super) fn has_addresses(&self) -> bool {
        self.module.header.addressing != AddressingModel::Logical
    }

    /// Takes each undefined physical pointer of a function from an unwritten variable, as a front
    /// end would. SPIRV-Cross puts an `OpUndef` before the declaration of its type. Gives those
    /// pointers, whose ids hold only in this function.
    pub(super) fn undefined_addresses(&mut self, function: &Function) -> Vec<Value> {
        let module = self.module;
        let operands = function.body.iter().flat_map(|&inst| module.operands(inst)).copied();
        let is_undefined = |&it: &Value| {
            module[it].op == Op::Undef && module.types.storage_class(module[it].ty) == PHYSICAL
        };
        // A constant that has one as a member stands outside the function, so it needs the real thing.
        for constant in operands.clone().filter(|&it| module[it].op == Op::Composite) {
            if module.types.holds(module[constant].ty).contains(Holds::ADDRESS) {
                self.with_sign(constant, false);
            }
        }
        let mut values: Vec<_> = operands.filter(is_undefined).collect();
        values.sort_unstable();
        values.dedup();
        let variables: Vec<_> = values.iter().map(|&it| self.variable_of(module[it].ty)).collect();
        for (&value, variable) in values.iter().zip(variables) {
            self.put_result(value, false, Opcode::Load, &[variable]);
        }
        values
    }

    fn variable_of(&mut self, pointee: Type) -> u32 {
        let class = StorageClass::Function;
        let ty = match self.module.types.find(TypeKind::Pointer { class, pointee, stride: None }) {
            Some(ty) => self.ty(ty),
            None => {
                let (pointee, id) = (self.ty(pointee), self.fresh());
                self.declarations.put(Opcode::TypePointer, &[id, class.0, pointee]);
                id
            }
        };
        let id = self.fresh();
        self.code.put(Opcode::Variable, &[ty, id, class.0]);
        self.decorations.put(Opcode::Decorate, &[id, Decoration::AliasedPointer.0]);
        id
    }
}
