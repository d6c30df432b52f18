//! The types that stand for narrow ones, and which memory is redeclared with them.

use lapidary_analysis::calls::instructions;
use lapidary_analysis::interface::{is_marked, is_struct_with};
use lapidary_ir::grammar::{Decoration, StorageClass};
use lapidary_ir::{Holds, Module, Op, Table, Type, TypeKind, Value};

use super::integers::passes_on;
use crate::uses::target;

/// What stands for a half. An integer has 32 bits either way.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Half {
    /// Its bits, as values and variables hold it. A matrix becomes an array of columns.
    Bits,
    /// A float, as arithmetic, inputs and outputs need it.
    Float,
}

pub struct WideTypes {
    widths: Holds,
    /// The storage classes whose variables are widened.
    classes: Vec<(StorageClass, Half)>,
    known: Table<[Option<Type>; 2], Type>,
}

impl WideTypes {
    /// A pointer's type does not say which variable it points into, so a storage class is widened
    /// as a whole or not at all.
    pub fn new(module: &Module, widths: Holds) -> Self {
        use StorageClass as S;
        let types = &module.types;
        let own = [S::Function, S::Private, S::Workgroup].map(|class| (class, Half::Bits));
        let mut classes = [&own[..], &[(S::Input, Half::Float), (S::Output, Half::Float)]].concat();
        let mut pin = |pointer: Type| {
            if types.pointee(pointer).is_some_and(|it| types.holds(it).intersects(widths)) {
                classes.retain(|it| Some(it.0) != types.storage_class(pointer));
            }
        };
        (0..types.count()).for_each(|ty| types.parts(Type::at(ty), &mut pin, |_| {}));
        for &global in &module.globals {
            if module[global].op != Op::Global || keeps_its_type(module, global) {
                pin(module[global].ty);
            }
            module.operands(global).iter().for_each(|&operand| pin(module[operand].ty));
        }
        for inst in instructions(module) {
            let op = module[inst].op;
            if !(passes_on(op) || op.interpolates() || matches!(op, Op::Load | Op::Store)) {
                module.operands(inst).iter().chain([&inst]).for_each(|&it| pin(module[it].ty));
            }
        }
        Self { widths, classes, known: Table::new() }
    }

    /// How the memory that a pointer points into holds halves, if it is widened.
    pub fn of_memory(&self, module: &Module, pointer: Type) -> Option<Half> {
        let class = module.types.storage_class(pointer)?;
        self.classes.iter().find(|it| it.0 == class).map(|it| it.1)
    }

    /// Whether another type stands for this one.
    pub fn changes(&mut self, module: &mut Module, ty: Type) -> bool {
        self.of(module, ty, Half::Bits) != ty
    }

    /// The type that stands for `ty`. It has no layout.
    pub fn of(&mut self, module: &mut Module, ty: Type, half: Half) -> Type {
        if !module.types.holds(ty).intersects(self.widths | Holds::HANDLE) {
            return ty;
        } else if let Some(wide) = self.known[ty][half as usize] {
            return wide;
        }
        let wide = self.derive(module, ty, half).unwrap_or(ty);
        *self.known[ty][half as usize].insert(wide)
    }

    fn derive(&mut self, module: &mut Module, ty: Type, half: Half) -> Option<Type> {
        let memory = self.of_memory(module, ty);
        let mut part = |module: &mut Module, part, half| {
            Some(self.of(module, part, half)).filter(|&wide| wide != part)
        };
        let kind = match module.types[ty] {
            TypeKind::Int { signed, .. } => TypeKind::Int { bits: 32, signed },
            TypeKind::Float { .. } if half == Half::Bits => return Some(Type::I32),
            TypeKind::Float { .. } => TypeKind::Float { bits: 32 },
            TypeKind::Vector { lane, len } => {
                TypeKind::Vector { lane: part(module, lane, half)?, len }
            }
            TypeKind::Matrix { column, len } => match (part(module, column, half)?, half) {
                (column, Half::Float) => TypeKind::Matrix { column, len },
                (element, Half::Bits) => {
                    TypeKind::Array { element, len: Some(module.int(len.into())), stride: None }
                }
            },
            TypeKind::Array { element, len, .. } => {
                TypeKind::Array { element: part(module, element, half)?, len, stride: None }
            }
            TypeKind::Pointer { class, pointee, .. } => {
                TypeKind::Pointer { class, pointee: part(module, pointee, memory?)?, stride: None }
            }
            TypeKind::Struct(id) => {
                let (mut def, mut has_changed) = (module.types[id].clone(), false);
                for member in &mut def.members {
                    let wide = part(module, member.ty, half);
                    (member.ty, has_changed) =
                        (wide.unwrap_or(member.ty), has_changed || wide.is_some());
                }
                has_changed.then_some(())?;
                // An input or an output needs its locations.
                if half == Half::Bits {
                    def.decorations.clear();
                    for member in &mut def.members {
                        (member.offset, member.decorations) = (None, Vec::new());
                    }
                }
                let wide = module.types.declare_struct();
                module.types.define_struct(wide, def);
                module.type_names[wide] = module.type_names[ty];
                return Some(wide);
            }
            _ => return None,
        };
        Some(module.types.intern(kind))
    }
}

/// Whether a variable must keep its type: for another shared block, for transform feedback, or
/// because its initial value would need a conversion.
fn keeps_its_type(module: &Module, variable: Value) -> bool {
    let initial = module.operands(variable);
    initial.iter().any(|&it| !module[it].op.is_constant())
        || match target(module, variable) {
            (StorageClass::Workgroup, ty) => is_struct_with(module, ty, Decoration::Block),
            (StorageClass::Output, _) => {
                is_marked(module, variable, Decoration::Offset) || !initial.is_empty()
            }
            _ => false,
        }
}
