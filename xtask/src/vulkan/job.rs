//! What the parent asks of a device, and what it gets back.

use ash::vk;
use serde::{Deserialize, Serialize};

/// Shaders, and the runs to make of them.
#[derive(Clone, Hash, Serialize, Deserialize)]
pub struct Job {
    /// Device extensions without which it must not run. All that the device has are enabled.
    pub extensions: Vec<String>,
    /// A compute shader, or the stages of a draw.
    pub stages: Vec<Stage>,
    /// Those with equal constants share a pipeline, so they must have equal kinds of descriptors,
    /// attributes and attachments.
    pub trials: Vec<Trial>,
}

/// One run, and the state that it starts in.
#[derive(Clone, Hash, Serialize, Deserialize)]
pub struct Trial {
    /// The id and bytes of each specialisation constant that is set.
    pub constants: Vec<(u32, Vec<u8>)>,
    /// What to start.
    pub work: Work,
    /// Its buffers and images, with their bytes. Texels are packed, by level and then by layer.
    pub resources: Vec<(Resource, Vec<u8>)>,
    /// Its descriptors.
    pub bindings: Vec<Binding>,
    /// Where the resources hold addresses.
    pub pointers: Vec<Pointer>,
}

impl Default for Trial {
    fn default() -> Self {
        Self {
            constants: Vec::new(),
            work: Work::Dispatch([1; 3]),
            resources: Vec::new(),
            bindings: Vec::new(),
            pointers: Vec::new(),
        }
    }
}

impl Trial {
    /// Adds a resource, and gives its number.
    pub fn add(&mut self, resource: Resource, bytes: Vec<u8>) -> usize {
        self.resources.push((resource, bytes));
        self.resources.len() - 1
    }

    /// What a resource holds after a run that made these changes.
    pub fn after(&self, changes: &Changes, resource: usize) -> Vec<u8> {
        let mut bytes = self.resources[resource].1.clone();
        for (start, new) in &changes[resource] {
            bytes[*start..][..new.len()].copy_from_slice(new);
        }
        bytes
    }
}

/// How far a job got.
#[derive(Default, Serialize, Deserialize)]
pub struct Outcome {
    /// What the first so many trials did.
    pub finished: Vec<Changes>,
    /// Why the rest did not finish, if there are any.
    pub failure: Option<String>,
}

/// Eight bytes that hold an offset into `target`, and its address while the shader runs.
#[derive(Clone, Copy, Hash, Serialize, Deserialize)]
pub struct Pointer {
    pub resource: usize,
    pub offset: usize,
    pub target: usize,
}

/// For each resource, the start and the new bytes of each stretch that a run changed.
pub type Changes = Vec<Vec<(usize, Vec<u8>)>>;

#[derive(Clone, Hash, Serialize, Deserialize)]
pub struct Stage {
    #[serde(with = "raw")]
    pub kind: vk::ShaderStageFlags,
    pub words: Vec<u32>,
    pub entry: String,
}

#[derive(Clone, Hash, Serialize, Deserialize)]
pub enum Work {
    /// So many workgroups.
    Dispatch([u32; 3]),
    /// So many points, which are not rasterised: a geometry shader must record them.
    Points { count: u32, instance: u32, attributes: Vec<Attribute> },
    /// One triangle. The resources are its attachments; depth always passes and is written.
    Triangle { size: [u32; 2], colours: Vec<Option<usize>>, depth: usize },
}

/// An input of a vertex shader.
#[derive(Clone, Hash, Serialize, Deserialize)]
pub struct Attribute {
    pub location: u32,
    #[serde(with = "raw")]
    pub format: vk::Format,
    pub resource: usize,
    pub stride: u32,
}

#[derive(Clone, Hash, Serialize, Deserialize)]
pub enum Resource {
    Buffer,
    PushConstants,
    TexelBuffer(#[serde(with = "raw")] vk::Format),
    Image(Image),
}

#[derive(Clone, Hash, Serialize, Deserialize)]
pub struct Image {
    #[serde(with = "raw")]
    pub view: vk::ImageViewType,
    #[serde(with = "raw")]
    pub format: vk::Format,
    #[serde(with = "raw")]
    pub usage: vk::ImageUsageFlags,
    pub texel_bytes: u32,
    pub size: [u32; 3],
    pub layers: u32,
    pub levels: u32,
}

#[derive(Clone, Hash, Serialize, Deserialize)]
pub struct Binding {
    pub set: u32,
    pub binding: u32,
    #[serde(with = "raw")]
    pub kind: vk::DescriptorType,
    /// The elements of the descriptor array.
    pub elements: Vec<Element>,
}

/// One descriptor. Each kind takes from it what it needs.
#[derive(Clone, Copy, Hash, Serialize, Deserialize)]
pub struct Element {
    /// Without one the descriptor is null, and reads as zero.
    pub resource: Option<usize>,
    pub sampler: Sampler,
}

#[derive(Clone, Copy, Default, Hash, Serialize, Deserialize)]
pub struct Sampler {
    pub linear: bool,
    pub linear_levels: bool,
    #[serde(with = "raw")]
    pub address: vk::SamplerAddressMode,
    /// The comparison of a depth reference, if the shader makes one.
    #[serde(with = "raw")]
    pub compare: vk::CompareOp,
}

/// Serialises ash's enumerations and masks as their numbers.
mod raw {
    use ash::vk;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub trait Raw: Copy {
        fn number(self) -> i64;
        fn from_number(number: i64) -> Self;
    }

    macro_rules! raw {
        ($($name:ident)*) => {$(
            impl Raw for vk::$name {
                fn number(self) -> i64 {
                    self.as_raw().into()
                }
                fn from_number(number: i64) -> Self {
                    Self::from_raw(number as _)
                }
            }
        )*};
    }
    raw!(CompareOp DescriptorType Format ImageUsageFlags ImageViewType SamplerAddressMode ShaderStageFlags);

    pub fn serialize<S: Serializer>(value: &impl Raw, serializer: S) -> Result<S::Ok, S::Error> {
        value.number().serialize(serializer)
    }

    pub fn deserialize<'a, T: Raw, D: Deserializer<'a>>(deserializer: D) -> Result<T, D::Error> {
        i64::deserialize(deserializer).map(T::from_number)
    }
}
