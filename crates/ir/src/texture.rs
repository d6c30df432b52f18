//! The named operands that all texture and image operations share.
//!
//! They are stored as a literal mask, the image, the coordinate, and those that the mask names.

use smallvec::{SmallVec, smallvec};

use crate::{Module, Value};

/// An operand that a texture operation may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TexOperand {
    /// Divides the coordinate and the comparator. The coordinate's spare lanes are ignored.
    Projector,
    /// The reference of a depth comparison.
    Comparator,
    /// The channel to gather.
    Component,
    /// What to write.
    Texel,
    /// Added to the implicit level of detail.
    Bias,
    /// The level of detail.
    Lod,
    /// The coordinate's gradient across.
    GradX,
    /// The coordinate's gradient down.
    GradY,
    /// Added to the coordinate, in texels.
    Offset,
    /// An array of four offsets, one for each texel gathered.
    Offsets,
    /// Which sample of the texel.
    Sample,
    /// The least level of detail.
    MinLod,
    /// The scope to which the write is made available.
    Available,
    /// The scope from which writes are made visible.
    Visible,
}

impl TexOperand {
    /// Every operand with its name in the text form, in the order in which they are stored.
    pub const ALL: [(Self, &str); 14] = [
        (Self::Projector, "projector"),
        (Self::Comparator, "comparator"),
        (Self::Component, "component"),
        (Self::Texel, "texel"),
        (Self::Bias, "bias"),
        (Self::Lod, "lod"),
        (Self::GradX, "grad_x"),
        (Self::GradY, "grad_y"),
        (Self::Offset, "offset"),
        (Self::Offsets, "offsets"),
        (Self::Sample, "sample"),
        (Self::MinLod, "min_lod"),
        (Self::Available, "available"),
        (Self::Visible, "visible"),
    ];
}

bitflags::bitflags! {
    /// What qualifies a texture operation.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct TexFlags: u32 {
        /// The result is a struct of a residency code and the texel.
        const SPARSE = 1 << 16;
        /// Takes part in the memory model's ordering between invocations.
        const NON_PRIVATE = 1 << 17;
        /// Never merged or removed.
        const VOLATILE = 1 << 18;
        /// Texels are signed integers.
        const SIGN_EXTEND = 1 << 19;
        /// Texels are unsigned integers.
        const ZERO_EXTEND = 1 << 20;
        /// Not worth caching.
        const NONTEMPORAL = 1 << 21;
    }
}

/// The operands of a texture operation. Index it with a [`TexOperand`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tex {
    /// An image, or a sampled image.
    pub image: Value,
    /// Where. It may have more lanes than the image needs.
    pub coordinate: Value,
    /// What qualifies the operation.
    pub flags: TexFlags,
    optional: [Option<Value>; TexOperand::ALL.len()],
}

impl Tex {
    /// With no optional operand.
    pub fn new(image: Value, coordinate: Value) -> Self {
        Self { image, coordinate, flags: TexFlags::empty(), optional: Default::default() }
    }

    /// The optional operands that it has.
    pub fn optional(&self) -> impl Iterator<Item = (TexOperand, Value)> {
        TexOperand::ALL
            .iter()
            .zip(self.optional)
            .filter_map(|(&(operand, _), value)| Some((operand, value?)))
    }

    /// The operands of an instruction that has these.
    pub fn encode(&self, module: &mut Module) -> SmallVec<[Value; 8]> {
        let mask = self
            .optional()
            .fold(self.flags.bits(), |mask, (operand, _)| mask | 1 << operand as u32);
        let mut operands = smallvec![module.literal(mask), self.image, self.coordinate];
        operands.extend(self.optional().map(|(_, value)| value));
        operands
    }
}

impl std::ops::Index<TexOperand> for Tex {
    type Output = Option<Value>;

    fn index(&self, operand: TexOperand) -> &Option<Value> {
        &self.optional[operand as usize]
    }
}

impl std::ops::IndexMut<TexOperand> for Tex {
    fn index_mut(&mut self, operand: TexOperand) -> &mut Option<Value> {
        &mut self.optional[operand as usize]
    }
}

impl Module {
    /// The operands of `inst`, if it is a well-formed texture operation.
    pub fn tex(&self, inst: Value) -> Option<Tex> {
        let (true, &[mask, image, coordinate, ref rest @ ..]) =
            (self[inst].op.is_texture(), self.operands(inst))
        else {
            return None;
        };
        let (mask, mut rest) = (self.word(mask)?, rest.iter());
        let mut tex =
            Tex { flags: TexFlags::from_bits_truncate(mask), ..Tex::new(image, coordinate) };
        for (bit, slot) in tex.optional.iter_mut().enumerate() {
            if mask >> bit & 1 != 0 {
                *slot = Some(*rest.next()?);
            }
        }
        rest.next().is_none().then_some(tex)
    }
}
