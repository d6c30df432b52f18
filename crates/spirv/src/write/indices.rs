//! Leaves the sign of a small constant index open, so that one constant serves for arithmetic too.
//!
//! An index may have either sign. It gets its id at once, and is declared when some other use
//! settles its sign, or else at the end.

use lapidary_ir::{Module, Type, Value};

use super::{Id, Writer};

/// Below this, the sign of a number changes nothing, not even at relaxed precision.
const SMALL: u64 = 1 << 7;

/// Whether a value is a number whose sign changes nothing.
#[inline]
pub fn is_small(module: &Module, value: Value) -> bool {
    module.bits(value).is_some_and(|bits| bits < SMALL)
}

/// By number, the ids of the indices that are yet to be declared, or 0.
pub struct OpenIndices([Id; SMALL as usize]);

impl Default for OpenIndices {
    fn default() -> Self {
        Self([0; _])
    }
}

impl OpenIndices {
    /// The id that a constant has been promised, now that it is being declared.
    #[inline]
    pub fn take(&mut self, module: &Module, constant: Value) -> Option<Id> {
        Some(std::mem::take(&mut self.0[number(module, constant)?])).filter(|&id| id != 0)
    }
}

#[inline]
fn number(module: &Module, value: Value) -> Option<usize> {
    let bits = module.bits(value).filter(|&bits| bits < SMALL && module[value].ty == Type::I32);
    bits.map(|bits| bits as usize)
}

impl Writer<'_> {
    /// The id of an index, if it is a small constant.
    #[inline]
    pub(super) fn small_index(&mut self, index: Value) -> Option<Id> {
        let number = number(self.module, index)?;
        if let Some(id) = self.values[index].ids.into_iter().find(|&id| id != 0) {
            return Some(id);
        } else if self.open_indices.0[number] == 0 {
            self.open_indices.0[number] = self.fresh();
        }
        Some(self.open_indices.0[number])
    }

    /// Declares the indices that are still open, with a type that is there already if there is one.
    pub(super) fn settle_indices(&mut self) {
        let [has_unsigned, has_signed] = self.types.word_ids().map(|id| id != 0);
        let signed = has_signed || (self.signs.usual() && !has_unsigned);
        for number in 0..SMALL {
            if self.open_indices.0[number as usize] != 0 {
                let index = self.module.find_scalar(Type::I32, number).expect("it was used");
                self.constant(index, signed);
            }
        }
    }
}
