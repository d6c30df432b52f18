//! Shader model 5.0 programs: their instructions, and those as tokens and as text.

mod lanewise;
mod listing;
mod opcode;
mod operand;
mod tokens;

pub use lapidary_direct3d::geometry::{Primitive, Topology};
pub use lapidary_direct3d::signature::{Interpolation, SystemValue};
pub use lapidary_direct3d::stage::Stage;
pub use lapidary_direct3d::tessellation::{Domain, Spacing, Tessellated};
pub use lapidary_direct3d::views::{Channel, Dimension};
use smallvec::SmallVec;

pub(crate) use self::lanewise::Operation;
pub use self::opcode::{Opcode, Role, Traits};
pub use self::operand::{File, Lanes, Operand, Register, first_lanes, lanes_of};
pub use self::tokens::{decode, encode};

/// The bits of an opcode's token that qualify it. What they mean depends on the opcode.
pub mod control {
    /// Where a field starts: a dimension, a mode of interpolation or a set of flags.
    pub const SHIFT: u32 = 11;
    /// The result is clamped to 0 and 1.
    pub const SATURATE: u32 = 1 << 13;
    /// The test is for a set bit, and not for none.
    pub const NONZERO: u32 = 1 << 18;
    /// A bit for each lane, all set: the result is computed as written.
    pub const PRECISE: u32 = 0xf << 19;
    /// `resinfo` gives integers.
    pub const RESINFO_UINT: u32 = 2 << SHIFT;
    /// `sampleinfo` gives integers.
    pub const SAMPLEINFO_UINT: u32 = 1 << SHIFT;
    /// A constant buffer is indexed at run time.
    pub const DYNAMIC: u32 = 1 << SHIFT;
    /// A sampler compares.
    pub const COMPARISON: u32 = 1 << SHIFT;
    /// Other groups see what is written to a view.
    pub const COHERENT: u32 = 1 << 16;
    /// `sync` waits for the group.
    pub const SYNC_THREADS: u32 = 1 << 11;
    /// `sync` orders shared memory.
    pub const SYNC_SHARED: u32 = 1 << 12;
    /// `sync` orders views within the group.
    pub const SYNC_VIEWS_IN_GROUP: u32 = 1 << 13;
    /// `sync` orders views for the whole device.
    pub const SYNC_VIEWS: u32 = 1 << 14;
    /// A global flag: what is not precise may be reassociated and fused.
    pub const REFACTORING: u32 = 1 << 11;
    /// A global flag: the shader has doubles.
    pub const DOUBLES: u32 = 1 << 12;
    /// A global flag: depth and stencil are tested first.
    pub const EARLY_TESTS: u32 = 1 << 13;
    /// A global flag: the shader has the double instructions of Direct3D 11.1.
    pub const DOUBLES_11_1: u32 = 1 << 17;
}

/// What section 7 of the specification, and `d3d11.h`, allow one shader.
pub mod limits {
    pub use lapidary_direct3d::geometry::{EMITTED_VERTICES, EMITTED_WORDS, INSTANCES, STREAMS};
    pub use lapidary_direct3d::limits::*;
    pub use lapidary_direct3d::patches::CONTROL_POINT_WORDS;
    pub use lapidary_direct3d::signature::{DISTANCES, TARGETS, VARYINGS};
    pub use lapidary_direct3d::tessellation::CONTROL_POINTS;

    /// `r` and `x` together.
    pub const TEMPS: u32 = 4096;
    /// Elements of one constant buffer, or of the immediate one.
    pub const CONSTANTS: u32 = 4096;
    /// `b` slots.
    pub const CONSTANT_BUFFERS: u32 = 14;
    /// `t` slots.
    pub const TEXTURES: u32 = 128;
    /// `s` slots.
    pub const SAMPLERS: u32 = 16;
    /// `u` slots in Direct3D 11.0.
    pub const UAVS_11_0: u32 = 8;
    /// `u` slots in Direct3D 11.1.
    pub const UAVS: u32 = 64;
    /// Constructs within each other.
    pub const NESTING: usize = 64;
}

/// An instruction or a declaration.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Instruction {
    /// What it does.
    pub opcode: Opcode,
    /// See [`control`].
    pub control: u32,
    /// Added to a coordinate, in texels.
    pub offset: [i8; 3],
    /// The shape and channels of the view that it reads.
    pub view: Option<(Dimension, Channel)>,
    /// One for each of the opcode's [roles](Opcode::roles).
    pub operands: SmallVec<[Operand; 4]>,
    /// The plain words of a declaration.
    pub words: Vec<u32>,
}

impl Instruction {
    /// With no qualifier.
    pub fn new(opcode: Opcode, operands: &[Operand]) -> Self {
        let operands = SmallVec::from_slice(operands);
        Self { opcode, control: 0, offset: [0; 3], view: None, operands, words: Vec::new() }
    }

    /// Each operand with its role.
    pub fn parts(&self) -> impl Iterator<Item = (Role, &Operand)> {
        self.opcode.roles().iter().copied().zip(&self.operands)
    }

    /// The place of the first result that is kept.
    pub fn result_position(&self) -> Option<usize> {
        self.parts().position(|(role, it)| role.is_result() && it.register.file != File::Null)
    }

    /// The first result that is kept.
    pub fn result(&self) -> Option<&Operand> {
        self.result_position().map(|position| &self.operands[position])
    }

    /// Whether it is a move that changes no bit.
    pub fn is_copy(&self) -> bool {
        self.opcode == Opcode::Mov
            && self.control & control::SATURATE == 0
            && !(self.operands[1].neg || self.operands[1].abs)
    }

    /// The field of a declaration, such as its dimension, its mode of interpolation or its count.
    pub fn field(&self) -> u32 {
        let is_count = matches!(self.opcode, Opcode::DclInputPoints | Opcode::DclOutputPoints);
        self.control >> control::SHIFT & if is_count { 0x3f } else { 0x1f }
    }
}

/// Divides code where each phase of a hull shader starts. That of any other stage stays whole.
pub fn phases(code: &[Instruction]) -> impl Iterator<Item = &[Instruction]> {
    code.chunk_by(|_, next| !next.opcode.starts_phase())
}

/// A shader's declarations, and then its instructions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Program {
    /// Its stage.
    pub stage: Stage,
    /// In order.
    pub code: Vec<Instruction>,
}

impl Program {
    /// All but the declarations.
    pub fn instructions(&self) -> impl Iterator<Item = &Instruction> {
        self.code.iter().filter(|it| !it.opcode.has(Traits::DECLARES))
    }

    /// How many `r` registers it declares, in the phase that has most.
    pub fn temps(&self) -> u32 {
        let declarations = self.code.iter().filter(|it| it.opcode == Opcode::DclTemps);
        declarations.map(|it| it.words[0]).max().unwrap_or(0)
    }
}
