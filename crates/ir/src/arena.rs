//! The records of a module's values.

use std::ops::{Index, IndexMut};

use crate::{Flags, Inst, Op, Type, Value};

/// Handles count from 1, so the first record is no value's. That spares every access a subtraction.
#[derive(Clone, Debug)]
pub(crate) struct Arena(Vec<Inst>);

impl Default for Arena {
    fn default() -> Self {
        Self(vec![Inst { op: Op::Removed, flags: Flags::empty(), ty: Type::VOID, data: 0, len: 0 }])
    }
}

impl Index<Value> for Arena {
    type Output = Inst;

    #[inline]
    fn index(&self, value: Value) -> &Inst {
        &self.0[value.number()]
    }
}

impl IndexMut<Value> for Arena {
    #[inline]
    fn index_mut(&mut self, value: Value) -> &mut Inst {
        &mut self.0[value.number()]
    }
}

impl Arena {
    pub fn reserve(&mut self, values: usize) {
        self.0.reserve(values);
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.0.len() - 1
    }

    #[inline]
    pub fn push(&mut self, inst: Inst) -> Value {
        let value = Value::at(self.len());
        self.0.push(inst);
        value
    }

    /// Follows the chain of a value's replacements to its end.
    #[inline]
    pub fn resolved(&self, mut value: Value) -> Value {
        while self[value].op == Op::Removed && self[value].data as usize != value.index() {
            value = Value::at(self[value].data as usize);
        }
        value
    }
}
