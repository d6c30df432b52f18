//! What an entry point needs from a pipeline, and what it gives back.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use lapidary_ir::grammar::BuiltIn;

use crate::{Layout, Scalar};

/// The stages that the interpreter runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stage {
    /// Workgroups.
    #[default]
    Compute,
    /// A list of vertices.
    Vertex,
    /// A rectangle of fragments.
    Fragment,
}

/// What an entry point needs and gives, under one specialisation.
#[derive(Clone, Debug, Default)]
pub struct Interface {
    /// Its stage.
    pub stage: Stage,
    /// The size of a workgroup. It is all ones outside compute shaders.
    pub workgroup: [u32; 3],
    /// Its buffers, images and samplers, in the order of set and binding.
    pub resources: Vec<Resource>,
    /// Its push constants.
    pub push_constants: Option<View>,
    /// Whether it can reach memory through physical pointers.
    pub physical: bool,
    /// Its specialisation constants, by their ids. Several may have one id.
    pub specialisation: BTreeMap<u32, Vec<SpecConstant>>,
    /// Each number that it takes from the stage before, built-ins included.
    pub inputs: Vec<Port>,
    /// Each number that it gives the stage after, built-ins included.
    pub outputs: Vec<Port>,
}

/// One descriptor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Binding {
    /// Its set.
    pub set: u32,
    /// Its binding.
    pub binding: u32,
    /// Its place in an array of descriptors, or 0.
    pub element: u32,
}

/// All the variables that have one set and binding.
#[derive(Clone, Debug)]
pub struct Resource {
    /// Its first descriptor.
    pub binding: Binding,
    /// The name of one of the variables.
    pub name: String,
    /// How many descriptors it declares: 1 for no array, and nothing for a run-time array.
    pub count: Option<u32>,
    /// What each of them is.
    pub descriptor: Descriptor,
    /// Whether the entry point, or a function that it calls, refers to it.
    pub used: bool,
    /// Whether its declaration lets the shader write to it.
    pub writable: bool,
    /// Whether a declaration promises, by `Restrict`, that nothing else reaches its memory.
    pub restricted: bool,
    /// Whether every declaration warns, by `Aliased`, that something else may.
    pub aliased: bool,
}

impl Resource {
    /// The most descriptors of one array that the interpreter binds.
    pub(crate) const MAX_ELEMENTS: u32 = 64;

    /// The descriptors that the interpreter binds: at most 64. An index beyond them is out of range.
    pub fn bindings(&self) -> impl ExactSizeIterator<Item = Binding> + use<> {
        let (first, count) = (self.binding, self.count.unwrap_or(u32::MAX));
        (0..count.min(Self::MAX_ELEMENTS)).map(move |element| Binding { element, ..first })
    }
}

/// What a [`Resource`] is.
#[derive(Clone, Debug)]
pub enum Descriptor {
    /// A uniform or storage buffer.
    Buffer {
        /// Whether it is a storage buffer.
        storage: bool,
        /// How each variable sees it.
        views: Vec<View>,
    },
    /// A texture, a storage image, a texel buffer or an input attachment.
    Image {
        /// Its declared type.
        ty: lapidary_ir::Image,
        /// What its channels are read as.
        texel: Scalar,
        /// Whether a sampler comes with it.
        combined: bool,
    },
    /// A sampler.
    Sampler,
    /// Something that the interpreter does not model, such as an acceleration structure.
    Other,
}

/// A variable that lies in a buffer.
#[derive(Clone, Debug)]
pub struct View {
    /// Its name, or else its block's.
    pub name: String,
    /// Where its numbers lie, in bytes.
    pub layout: Arc<Layout>,
}

/// A specialisation constant.
#[derive(Clone, Debug)]
pub struct SpecConstant {
    /// Its name, if it has one.
    pub name: Option<String>,
    /// Its type.
    pub ty: Scalar,
    /// The bits that it has unless others are given.
    pub default: u64,
}

/// Where one number passes between stages: a component of a location, or of a built-in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum IoComponent {
    /// A variable of the shader's own.
    Location {
        /// Its location.
        location: u32,
        /// Its component, from 0 to 3. A number of 64 bits takes two.
        component: u32,
        /// 1 for the second source of a blend, and otherwise 0.
        index: u32,
    },
    /// A built-in, and which of its numbers.
    BuiltIn(BuiltIn, u32),
}

/// One number that passes between stages.
#[derive(Clone, Debug)]
pub struct Port {
    /// Where it passes.
    pub slot: IoComponent,
    /// Its type.
    pub ty: Scalar,
    /// Its path from its variable, such as `colour[2]`.
    pub name: String,
    /// Whether it is declared not to be interpolated.
    pub flat: bool,
}

impl Interface {
    /// How many invocations a run of this [size](crate::Inputs::size) has, if they can be numbered.
    pub(crate) fn invocations(&self, size: [u32; 3]) -> Option<u32> {
        let factors = match self.stage {
            Stage::Compute => [size, self.workgroup].concat(),
            Stage::Vertex => vec![size[0]],
            Stage::Fragment => vec![size[0].div_ceil(2), size[1].div_ceil(2), 4],
        };
        factors.into_iter().try_fold(1, u32::checked_mul).filter(|&count| count <= 1 << 30)
    }

    /// The resource that has this descriptor.
    pub fn resource(&self, binding: Binding) -> Option<&Resource> {
        let first = Binding { element: 0, ..binding };
        self.resources.iter().find(|resource| resource.binding == first)
    }
}

impl fmt::Display for Binding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.set, self.binding)?;
        if self.element > 0 { write!(f, "[{}]", self.element) } else { Ok(()) }
    }
}

impl fmt::Display for IoComponent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Location { location, component, .. } => {
                write!(f, "location{location}[{component}]")
            }
            Self::BuiltIn(built_in, index) => write!(f, "{built_in}[{index}]"),
        }
    }
}
