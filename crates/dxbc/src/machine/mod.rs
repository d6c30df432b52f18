//! Shader model 5.0 programs: their instructions, and those as tokens and as text.

mod listing;
mod opcode;
mod operand;
mod tokens;

use smallvec::SmallVec;

pub use self::opcode::{Opcode, Role, Traits};
pub use self::operand::{File, Lanes, Operand, Register, first_lanes, lanes_of};
pub use self::tokens::{decode, encode};

/// Defines an enumeration whose variants have a number in the tokens and a name in a listing.
macro_rules! numbered {
    ($(#[$doc:meta])* $ty:ident { $($number:literal $variant:ident $name:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum $ty {
            $(#[doc = concat!("`", $name, "`")] $variant = $number,)*
        }

        impl $ty {
            /// The one of this number, if there is one.
            pub fn from_number(number: u32) -> Option<Self> {
                match number {
                    $($number => Some(Self::$variant),)*
                    _ => None,
                }
            }

            /// Its name in a listing.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }
        }
    };
}
use numbered;

numbered! {
    /// A stage of the pipeline.
    Stage { 0 Pixel "ps", 1 Vertex "vs", 5 Compute "cs", }
}

numbered! {
    /// The shape of a view.
    Dimension {
        1 Buffer "buffer",
        2 Texture1D "texture1d",
        3 Texture2D "texture2d",
        4 Texture2DMs "texture2dms",
        5 Texture3D "texture3d",
        6 Cube "texturecube",
        7 Texture1DArray "texture1darray",
        8 Texture2DArray "texture2darray",
        9 Texture2DMsArray "texture2dmsarray",
        10 CubeArray "texturecubearray",
        11 Raw "raw_buffer",
    }
}

numbered! {
    /// What a view's channels are read as.
    Channel {
        1 Unorm "unorm", 2 Snorm "snorm", 3 Sint "sint", 4 Uint "uint", 5 Float "float",
        6 Mixed "mixed",
    }
}

numbered! {
    /// How a pixel shader's input is interpolated.
    Interpolation {
        1 Constant "constant",
        2 Linear "linear",
        3 Centroid "linear centroid",
        4 NoPerspective "linear noperspective",
        5 NoPerspectiveCentroid "linear noperspective centroid",
        6 Sample "linear sample",
        7 NoPerspectiveSample "linear noperspective sample",
    }
}

numbered! {
    /// What the fixed parts of the pipeline make of an input or an output.
    SystemValue {
        1 Position "position",
        2 ClipDistance "clip_distance",
        3 CullDistance "cull_distance",
        4 Layer "rendertarget_array_index",
        5 Viewport "viewport_array_index",
        6 VertexId "vertex_id",
        7 PrimitiveId "primitive_id",
        8 InstanceId "instance_id",
        9 IsFrontFace "is_front_face",
        10 SampleIndex "sampleIndex",
    }
}

impl Dimension {
    /// How many lanes a coordinate has, with the layer.
    pub fn lanes(self) -> usize {
        self.axes() + usize::from(self.is_arrayed())
    }

    /// How many lanes a gradient has.
    pub fn axes(self) -> usize {
        match self {
            Self::Buffer | Self::Raw | Self::Texture1D | Self::Texture1DArray => 1,
            Self::Texture3D | Self::Cube | Self::CubeArray => 3,
            _ => 2,
        }
    }

    /// Whether it has layers.
    pub fn is_arrayed(self) -> bool {
        use Dimension::*;
        matches!(self, Texture1DArray | Texture2DArray | Texture2DMsArray | CubeArray)
    }

    /// Whether it has samples.
    pub fn is_multisampled(self) -> bool {
        matches!(self, Self::Texture2DMs | Self::Texture2DMsArray)
    }

    /// Whether it has faces.
    pub fn is_cube(self) -> bool {
        matches!(self, Self::Cube | Self::CubeArray)
    }

    /// Whether it is a buffer, typed or raw.
    pub fn is_buffer(self) -> bool {
        matches!(self, Self::Buffer | Self::Raw)
    }
}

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
    /// `v` registers, and a vertex shader's `o`.
    pub const VARYINGS: u32 = 32;
    /// A pixel shader's `o`.
    pub const TARGETS: u32 = 8;
    /// Clip and cull distances together.
    pub const DISTANCES: u32 = 8;
    /// Constructs within each other.
    pub const NESTING: usize = 64;
    /// Bytes of `g`.
    pub const SHARED_BYTES: u32 = 32 << 10;

    /// Whether a thread group may have this size.
    pub fn is_group_size([x, y, z]: [u32; 3]) -> bool {
        z <= 64 && (1..=1024).contains(&x.saturating_mul(y).saturating_mul(z))
    }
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

    /// The field of a declaration: its dimension or its mode of interpolation.
    pub fn field(&self) -> u32 {
        self.control >> control::SHIFT & 0x1f
    }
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

    /// How many `r` registers it declares.
    pub fn temps(&self) -> u32 {
        self.code.iter().find(|it| it.opcode == Opcode::DclTemps).map_or(0, |it| it.words[0])
    }
}
