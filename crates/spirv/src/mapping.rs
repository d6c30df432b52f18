//! Which instruction, decoration or image operand of SPIR-V is which of the IR's.

use lapidary_grammar::{Decoration, Dim, ImageOperands, Opcode};
use lapidary_ir::{Flags, ImageDepth, ImageUsage, Op, TexFlags, TexOperand};

/// The "less than" that means this "greater than" once its operands change places.
pub fn mirrored(opcode: Opcode) -> Option<Op> {
    Some(match opcode {
        Opcode::UGreaterThan => Op::ULt,
        Opcode::UGreaterThanEqual => Op::ULe,
        Opcode::SGreaterThan => Op::SLt,
        Opcode::SGreaterThanEqual => Op::SLe,
        Opcode::FOrdGreaterThan => Op::FLt,
        Opcode::FOrdGreaterThanEqual => Op::FLe,
        Opcode::FUnordGreaterThan => Op::FLtU,
        Opcode::FUnordGreaterThanEqual => Op::FLeU,
        _ => return None,
    })
}

/// The decorations without operands that are flags.
pub const FLAG_DECORATIONS: [(Decoration, Flags); 5] = [
    (Decoration::RelaxedPrecision, Flags::RELAXED),
    (Decoration::NonUniform, Flags::NON_UNIFORM),
    (Decoration::NoContraction, Flags::EXACT),
    (Decoration::NoSignedWrap, Flags::NO_SIGNED_WRAP),
    (Decoration::NoUnsignedWrap, Flags::NO_UNSIGNED_WRAP),
];

/// What SPIR-V says by the choice of a texture opcode.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct TextureForm {
    pub op: Op,
    pub compares: bool,
    pub projects: bool,
    pub sparse: bool,
}

/// Every texture opcode.
pub const TEXTURE_FORMS: [(Opcode, TextureForm); 26] = {
    const COMPARES: u8 = 1;
    const PROJECTS: u8 = 2;
    const SPARSE: u8 = 4;
    const fn form(op: Op, has: u8) -> TextureForm {
        let (compares, projects) = (has & COMPARES != 0, has & PROJECTS != 0);
        TextureForm { op, compares, projects, sparse: has & SPARSE != 0 }
    }
    use Op::{Fetch, Gather, ImageRead, ImageWrite, QueryLod, Sample, SampleLod};
    [
        (Opcode::ImageSampleImplicitLod, form(Sample, 0)),
        (Opcode::ImageSampleExplicitLod, form(SampleLod, 0)),
        (Opcode::ImageFetch, form(Fetch, 0)),
        (Opcode::ImageRead, form(ImageRead, 0)),
        (Opcode::ImageWrite, form(ImageWrite, 0)),
        (Opcode::ImageGather, form(Gather, 0)),
        (Opcode::ImageQueryLod, form(QueryLod, 0)),
        (Opcode::ImageSampleDrefImplicitLod, form(Sample, COMPARES)),
        (Opcode::ImageSampleDrefExplicitLod, form(SampleLod, COMPARES)),
        (Opcode::ImageDrefGather, form(Gather, COMPARES)),
        (Opcode::ImageSampleProjImplicitLod, form(Sample, PROJECTS)),
        (Opcode::ImageSampleProjExplicitLod, form(SampleLod, PROJECTS)),
        (Opcode::ImageSampleProjDrefImplicitLod, form(Sample, PROJECTS | COMPARES)),
        (Opcode::ImageSampleProjDrefExplicitLod, form(SampleLod, PROJECTS | COMPARES)),
        (Opcode::ImageSparseSampleImplicitLod, form(Sample, SPARSE)),
        (Opcode::ImageSparseSampleExplicitLod, form(SampleLod, SPARSE)),
        (Opcode::ImageSparseFetch, form(Fetch, SPARSE)),
        (Opcode::ImageSparseRead, form(ImageRead, SPARSE)),
        (Opcode::ImageSparseGather, form(Gather, SPARSE)),
        (Opcode::ImageSparseSampleDrefImplicitLod, form(Sample, SPARSE | COMPARES)),
        (Opcode::ImageSparseSampleDrefExplicitLod, form(SampleLod, SPARSE | COMPARES)),
        (Opcode::ImageSparseDrefGather, form(Gather, SPARSE | COMPARES)),
        (Opcode::ImageSparseSampleProjImplicitLod, form(Sample, SPARSE | PROJECTS)),
        (Opcode::ImageSparseSampleProjExplicitLod, form(SampleLod, SPARSE | PROJECTS)),
        (Opcode::ImageSparseSampleProjDrefImplicitLod, form(Sample, SPARSE | PROJECTS | COMPARES)),
        (
            Opcode::ImageSparseSampleProjDrefExplicitLod,
            form(SampleLod, SPARSE | PROJECTS | COMPARES),
        ),
    ]
};

/// The image operands that have ids, in the order of their bits. Two bits name each kind of offset:
/// the lower one is for a constant.
pub const IMAGE_OPERANDS: [(ImageOperands, TexOperand); 12] = [
    (ImageOperands::Bias, TexOperand::Bias),
    (ImageOperands::Lod, TexOperand::Lod),
    (ImageOperands::Grad, TexOperand::GradX),
    (ImageOperands::Grad, TexOperand::GradY),
    (ImageOperands::ConstOffset, TexOperand::Offset),
    (ImageOperands::Offset, TexOperand::Offset),
    (ImageOperands::ConstOffsets, TexOperand::Offsets),
    (ImageOperands::Sample, TexOperand::Sample),
    (ImageOperands::MinLod, TexOperand::MinLod),
    (ImageOperands::MakeTexelAvailable, TexOperand::Available),
    (ImageOperands::MakeTexelVisible, TexOperand::Visible),
    (ImageOperands::Offsets, TexOperand::Offsets),
];

/// The image operands that are only a bit.
pub const IMAGE_FLAGS: [(ImageOperands, TexFlags); 5] = [
    (ImageOperands::NonPrivateTexel, TexFlags::NON_PRIVATE),
    (ImageOperands::VolatileTexel, TexFlags::VOLATILE),
    (ImageOperands::SignExtend, TexFlags::SIGN_EXTEND),
    (ImageOperands::ZeroExtend, TexFlags::ZERO_EXTEND),
    (ImageOperands::Nontemporal, TexFlags::NONTEMPORAL),
];

/// What the words 0, 1 and 2 mean as the `Depth` of an image type.
pub const IMAGE_DEPTHS: [ImageDepth; 3] =
    [ImageDepth::Colour, ImageDepth::Depth, ImageDepth::Unknown];

/// What they mean as its `Sampled`.
pub const IMAGE_USAGES: [ImageUsage; 3] =
    [ImageUsage::Unknown, ImageUsage::Sampled, ImageUsage::Storage];

/// The word that stands for a value in one of those tables.
pub fn word_of<T: PartialEq>(table: [T; 3], value: T) -> u32 {
    table.iter().position(|it| *it == value).expect("the table has every value") as u32
}

/// The lane of a projective coordinate that holds the projector.
pub fn projector_lane(dim: Dim) -> u32 {
    match dim {
        Dim::Dim1D => 1,
        Dim::Dim3D => 3,
        _ => 2,
    }
}
