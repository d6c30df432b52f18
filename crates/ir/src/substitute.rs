//! Carries the replacement of a global to all that can mention one, types included.

use smallvec::SmallVec;

use crate::{Annotation, Module, Op, Table, Type, TypeKind, Value};

/// Types and constants share their parts, so a walk that forgot these could take exponential time.
#[derive(Default)]
struct Done {
    /// What each type has become, once that is known.
    types: Table<Option<Type>, Type>,
    /// The interned values that are up to date.
    values: Table<bool>,
}

impl Module {
    /// Brings the whole module up to date after globals have been [replaced](Self::replace).
    ///
    /// An array's length is a value, so types may change too, and with them the constants of those
    /// types. Two types that come out equal become one.
    #[doc(hidden)]
    pub fn resolve_globals(&mut self) {
        let mut done = Done::default();
        for value in (0..self.value_count()).map(Value::at) {
            self.refresh(value, &mut done);
        }
        for ty in (0..self.types.count()).map(Type::at) {
            let new = self.retype(ty, &mut done);
            self.type_names[new] = self.type_names[new].or(self.type_names[ty]);
            let Some(mut def) = self.types.struct_def(ty).cloned() else { continue };
            self.resolve_annotations(&mut def.decorations);
            for member in &mut def.members {
                member.ty = self.retype(member.ty, &mut done);
                self.resolve_annotations(&mut member.decorations);
            }
            self.types.define_struct(ty, def);
        }
        for func in self.functions.keys() {
            self.functions[func].result = self.retype(self.functions[func].result, &mut done);
        }
        let mut entry_points = std::mem::take(&mut self.entry_points);
        entry_points.iter_mut().for_each(|entry| self.resolve_annotations(&mut entry.modes));
        self.entry_points = entry_points;
        let mut decorations = std::mem::take(&mut self.decorations);
        decorations.values_mut().for_each(|list| self.resolve_annotations(list));
        self.decorations = decorations;
        // An operand may be a constant that was interned anew after its user had been seen.
        (0..self.value_count()).map(Value::at).for_each(|value| self.resolve(value));
    }

    fn resolve_annotations<K>(&self, annotations: &mut [Annotation<K>]) {
        for operand in annotations.iter_mut().flat_map(|it| &mut it.operands) {
            *operand = self.resolved(*operand);
        }
    }

    /// What stands for a value, with its type up to date.
    fn refresh(&mut self, value: Value, done: &mut Done) -> Value {
        let value = self.resolved(value);
        if done.values[value] {
            return value;
        }
        let (op, ty) = (self[value].op, self.retype(self[value].ty, done));
        if !matches!(op, Op::Composite | Op::Zero | Op::Undef | Op::TypeName | Op::List) {
            self[value].ty = ty;
            return value;
        }
        let mut operands = SmallVec::<[Value; 8]>::from_slice(self.operands(value));
        operands.iter_mut().for_each(|operand| *operand = self.refresh(*operand, done));
        let new = self.intern(op, ty, &operands);
        if new != value {
            self.replace(value, new);
        }
        done.values[new] = true;
        new
    }

    /// A struct is the same type whatever its members become, which also ends every cycle.
    fn retype(&mut self, ty: Type, done: &mut Done) -> Type {
        if let Some(new) = done.types[ty] {
            return new;
        }
        let mut kind = self.types[ty];
        match &mut kind {
            TypeKind::Array { element, len, stride } => {
                *element = self.retype(*element, done);
                *len = len.map(|len| self.resolved(len));
                // Real shaders size an array that they do not need as 0, which no constant may do.
                if stride.is_none() && len.and_then(|len| self.bits(len)) == Some(0) {
                    *len = Some(self.int(1));
                }
            }
            TypeKind::Pointer { pointee, .. } => *pointee = self.retype(*pointee, done),
            TypeKind::Opaque { operands, .. } => *operands = self.refresh(*operands, done),
            _ => {}
        }
        *done.types[ty].insert(self.intern_type(kind))
    }
}
