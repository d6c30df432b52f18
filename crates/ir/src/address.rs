//! The operands of [`Op::Offset`], which names memory by the byte.

use smallvec::{SmallVec, smallvec};

use crate::{Module, Op, Value};

/// Where a scalar or vector lies: `index * scale + constant` bytes into `buffer`, modulo 2³².
///
/// A machine that addresses larger units may compute `index * (scale / unit) + constant / unit`,
/// modulo 2³², if `unit` divides `scale`. That holds for units of up to 16 bytes in uniform buffers
/// and push constants, and of up to 4 elsewhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct ByteAddress {
    /// A variable, or an [`Op::Access`] that picks one of an array of buffers.
    pub buffer: Value,
    /// The dynamic part, an integer of 32 bits.
    pub index: Option<Value>,
    /// A power of two, up to [`Self::MAX_SCALE`].
    pub scale: u32,
    /// The constant part.
    pub constant: u32,
    /// The lanes that a store writes, if it leaves some out. Lane 0 is the lowest bit.
    pub mask: Option<u8>,
}

impl ByteAddress {
    /// The largest scale, and so the largest alignment that is tracked.
    pub const MAX_SCALE: u32 = 16;

    /// The first byte of a buffer.
    pub fn new(buffer: Value) -> Self {
        Self { buffer, index: None, scale: Self::MAX_SCALE, constant: 0, mask: None }
    }

    /// So many bytes further on.
    #[must_use]
    pub fn plus(self, bytes: u32) -> Self {
        Self { constant: self.constant.wrapping_add(bytes), ..self }
    }

    /// The largest power of two that is known to divide the offset.
    pub fn alignment(&self) -> u32 {
        1 << (self.scale | self.constant).trailing_zeros()
    }

    /// The operands of an instruction that has these.
    pub fn encode(&self, module: &mut Module) -> SmallVec<[Value; 5]> {
        let index = self.index.unwrap_or_else(|| module.int(0));
        let [scale, constant] = [self.scale, self.constant].map(|word| module.literal(word));
        let mut operands = smallvec![self.buffer, index, scale, constant];
        operands.extend(self.mask.map(|mask| module.literal(mask.into())));
        operands
    }
}

impl Module {
    /// Where a pointer points, if it is a well-formed [`Op::Offset`]. An index that has become
    /// constant is added to the constant part.
    pub fn byte_address(&self, pointer: Value) -> Option<ByteAddress> {
        let (Op::Offset, &[buffer, index, scale, constant, ref mask @ ..]) =
            (self[pointer].op, self.operands(pointer))
        else {
            return None;
        };
        let mask = match *mask {
            [] => None,
            [mask] => Some(self.word(mask)?.try_into().ok()?),
            _ => return None,
        };
        let (index, scale) = (self.resolved(index), self.word(scale)?);
        let start = ByteAddress { mask, ..ByteAddress::new(self.resolved(buffer)) };
        let start = start.plus(self.word(constant)?);
        (scale.is_power_of_two() && scale <= ByteAddress::MAX_SCALE).then(|| {
            match self.bits(index) {
                Some(index) => start.plus((index as u32).wrapping_mul(scale)),
                None => ByteAddress { index: Some(index), scale, ..start },
            }
        })
    }
}
