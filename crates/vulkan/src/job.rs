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

    /// What a resource holds after a run that made these changes. The run may have had it padded.
    pub fn after(&self, changes: &Changes, resource: usize) -> Vec<u8> {
        let mut bytes = self.resources[resource].1.clone();
        for (start, new) in &changes[resource] {
            bytes.iter_mut().skip(*start).zip(new).for_each(|(old, new)| *old = *new);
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

pub(crate) const CRASHED: &str = "the driver crashed";
pub(crate) const TIMED_OUT: &str = "the driver timed out";

impl Outcome {
    /// Whether the job ended as undefined behaviour in a shader may end it, and not with an error.
    pub fn crashed_or_hung(&self) -> bool {
        self.failure.as_ref().is_some_and(|it| it.starts_with(CRASHED) || it == TIMED_OUT)
    }
}

/// Eight bytes that hold an offset into `target`, and its address while the shader runs.
#[derive(Clone, Copy, Hash, Serialize, Deserialize)]
pub struct Pointer {
    /// The buffer that holds them.
    pub resource: usize,
    /// Where they lie in it.
    pub offset: usize,
    /// The buffer that they point into.
    pub target: usize,
}

/// For each resource, the start and the new bytes of each stretch that a run changed.
pub type Changes = Vec<Vec<(usize, Vec<u8>)>>;

/// One shader of a pipeline.
#[derive(Clone, Hash, Serialize, Deserialize)]
pub struct Stage {
    /// Its stage.
    #[serde(with = "raw")]
    pub kind: vk::ShaderStageFlags,
    /// Its module.
    pub words: Vec<u32>,
    /// The name of its entry point.
    pub entry: String,
}

/// The dispatch or draw of a trial.
#[derive(Clone, Hash, Serialize, Deserialize)]
pub enum Work {
    /// So many workgroups.
    Dispatch([u32; 3]),
    /// So many points, which are not rasterised: a geometry shader must record them.
    Points {
        /// How many vertices.
        count: u32,
        /// The first and only instance.
        instance: u32,
        /// Their inputs.
        attributes: Vec<Attribute>,
    },
    /// A list of primitives with no attributes, which are not rasterised. They are patches if the job
    /// has tessellation shaders, and otherwise of the one kind that has so many vertices.
    Primitives {
        /// How many primitives.
        count: u32,
        /// How many vertices each has.
        vertices: u32,
        /// Where transform feedback goes, for each stream in turn.
        feedback: Vec<Feedback>,
    },
    /// One triangle. The resources are its attachments; depth always passes and is written.
    Triangle {
        /// The width and height of the attachments.
        size: [u32; 2],
        /// The colour attachment at each location.
        colours: Vec<Option<usize>>,
        /// The depth attachment.
        depth: usize,
    },
}

/// The buffers that record one stream of vertices.
#[derive(Clone, Copy, Hash, Serialize, Deserialize)]
pub struct Feedback {
    /// The transform feedback buffer that has the stream's number.
    pub vertices: usize,
    /// Takes two words: how many primitives had room in that buffer, and how many there were.
    pub counts: usize,
}

/// An input of a vertex shader.
#[derive(Clone, Hash, Serialize, Deserialize)]
pub struct Attribute {
    /// Its location.
    pub location: u32,
    /// How each value is stored.
    #[serde(with = "raw")]
    pub format: vk::Format,
    /// The vertex buffer.
    pub resource: usize,
    /// The bytes from one vertex to the next.
    pub stride: u32,
}

/// What some bytes of a trial are.
#[derive(Clone, Hash, Serialize, Deserialize)]
pub enum Resource {
    /// A uniform, storage or vertex buffer.
    Buffer,
    /// The push constants.
    PushConstants,
    /// A buffer with a view of this format.
    TexelBuffer(#[serde(with = "raw")] vk::Format),
    /// The texels of an image, with no padding.
    Image(Image),
}

/// The shape of an image.
#[derive(Clone, Hash, Serialize, Deserialize)]
pub struct Image {
    /// The type of its view.
    #[serde(with = "raw")]
    pub view: vk::ImageViewType,
    /// Its format.
    #[serde(with = "raw")]
    pub format: vk::Format,
    /// How the pipeline uses it.
    #[serde(with = "raw")]
    pub usage: vk::ImageUsageFlags,
    /// The size of a texel.
    pub texel_bytes: u32,
    /// The width, height and depth of its first level.
    pub size: [u32; 3],
    /// How many layers it has.
    pub layers: u32,
    /// How many levels of detail it has.
    pub levels: u32,
}

/// One binding of a descriptor set.
#[derive(Clone, Hash, Serialize, Deserialize)]
pub struct Binding {
    /// The number of its set.
    pub set: u32,
    /// Its number in that set.
    pub binding: u32,
    /// The type of its descriptors.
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
    /// The sampler, for the kinds that have one.
    pub sampler: Sampler,
}

/// The state of a sampler.
#[derive(Clone, Copy, Default, Hash, Serialize, Deserialize)]
pub struct Sampler {
    /// Whether it blends neighbouring texels.
    pub linear: bool,
    /// Whether it blends neighbouring levels.
    pub linear_levels: bool,
    /// What lies outside the image, in every direction.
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
