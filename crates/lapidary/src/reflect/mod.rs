//! What a module asks of a pipeline.
//!
//! Types are spelt as in GLSL, and all else by its name in SPIR-V or Vulkan. Sizes that depend on
//! specialisation constants are those of their defaults. A name that the module lacks is empty.

mod describe;

pub(crate) use describe::reflect;

/// A module's interface. [`Options::reflect`](crate::Options::reflect) asks for it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Reflection {
    /// Its entry points.
    pub entry_points: Vec<EntryPoint>,
    /// Its descriptors, by set and binding.
    pub bindings: Vec<Binding>,
    /// Its blocks of push constants.
    pub push_constants: Vec<PushConstants>,
    /// Its specialisation constants, by id.
    pub spec_constants: Vec<SpecConstant>,
}

#[cfg(feature = "serde")]
impl Reflection {
    /// What `lapidary reflect --json` writes: the same, after the version of that format.
    pub fn document(&self) -> impl serde::Serialize {
        #[derive(serde::Serialize)]
        struct Document<'a> {
            version: u32,
            #[serde(flatten)]
            reflection: &'a Reflection,
        }
        Document { version: 1, reflection: self }
    }
}

/// A function that a pipeline can start.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct EntryPoint {
    /// The name that a pipeline asks for.
    pub name: String,
    /// Its execution model, such as `Fragment` or `GLCompute`.
    pub stage: String,
    /// The size of a workgroup, if it has them.
    pub workgroup_size: Option<[u32; 3]>,
    /// The ids of the specialisation constants that give that size.
    pub workgroup_size_ids: [Option<u32>; 3],
    /// The shared memory that it uses, laid out by the rules of std430.
    pub shared_bytes: u64,
    /// What it takes from the stage before.
    pub inputs: Vec<Variable>,
    /// What it gives the stage after.
    pub outputs: Vec<Variable>,
}

/// An input or an output. A block has an entry for each member.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Variable {
    /// Its name, which for a member is `block.member`.
    pub name: String,
    /// Its type.
    #[cfg_attr(feature = "serde", serde(rename = "type"))]
    pub ty: String,
    /// Its first location, unless it is built in.
    pub location: Option<u32>,
    /// Its first component.
    pub component: u32,
    /// Which built-in it is.
    pub built_in: Option<String>,
}

/// A variable with a set and a binding.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Binding {
    /// The variable's name, or else its block's.
    pub name: String,
    /// Its set.
    pub set: u32,
    /// Its binding.
    pub binding: u32,
    /// Its `VkDescriptorType`, such as `storage_buffer` or `combined_image_sampler`.
    pub kind: String,
    /// The type of one descriptor.
    #[cfg_attr(feature = "serde", serde(rename = "type"))]
    pub ty: String,
    /// How many descriptors it is, unless that is open.
    pub count: Option<u32>,
    /// Whether the code of any entry point refers to it.
    pub used: bool,
    /// The layout of a buffer.
    pub block: Option<Block>,
}

/// A block of push constants.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct PushConstants {
    /// The variable's name, or else its block's.
    pub name: String,
    /// Whether the code of any entry point refers to it.
    pub used: bool,
    /// Its layout.
    pub block: Block,
}

/// The layout of a struct in a buffer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Block {
    /// Where its last member ends. An array of open length counts as empty.
    pub size: u64,
    /// Its members.
    pub members: Vec<Member>,
}

/// A member of a [`Block`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Member {
    /// Its name.
    pub name: String,
    /// Its type.
    #[cfg_attr(feature = "serde", serde(rename = "type"))]
    pub ty: String,
    /// Where it starts in its struct, in bytes.
    pub offset: u32,
    /// How many bytes it takes.
    pub size: u64,
    /// The stride of its outermost array.
    pub array_stride: Option<u32>,
    /// The bytes between the columns of a matrix, or its rows.
    pub matrix_stride: Option<u32>,
    /// Whether a matrix is stored by rows.
    pub row_major: bool,
    /// The members of a struct, or of an array's.
    pub members: Vec<Member>,
}

/// A constant that a pipeline can set.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct SpecConstant {
    /// Its id.
    pub id: u32,
    /// Its name.
    pub name: String,
    /// Its type.
    #[cfg_attr(feature = "serde", serde(rename = "type"))]
    pub ty: String,
    /// Its default, as [`Values::spec`](crate::Values::spec) would take it.
    pub default: String,
}
