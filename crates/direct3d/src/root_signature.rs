//! A root signature for Direct3D 12 that fits the maps of a pipeline's shaders.
//!
//! Each stage has root parameters of its own, which no other sees. Stages that were compiled apart
//! may therefore give one register to different resources.

use lapidary_backend::{Error, Origin};
use serde_json::{Value as Json, json};

use crate::bindings::{Binding, Map};
use crate::container::{self, Tag};
use crate::stage::Stage;

/// The most words that all root parameters take together.
const MAX_WORDS: u32 = 64;

/// The root parameters of a pipeline.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RootSignature {
    /// In the order of their indices.
    pub parameters: Vec<RootParameter>,
    /// Whether it has `ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT`.
    pub allows_input_layout: bool,
    /// Whether it has `ALLOW_STREAM_OUTPUT`.
    pub allows_stream_output: bool,
}

/// What one call such as `SetGraphicsRootDescriptorTable` sets.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RootParameter {
    /// The stage that sees it.
    pub stage: Stage,
    /// How it is set.
    pub kind: RootKind,
    /// What it binds, each with its offset in the table, in descriptors. Only a table has several.
    pub bindings: Vec<(u32, Binding)>,
}

/// How a root parameter is set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RootKind {
    /// With so many words, which are the buffer of [`Origin::Parameters`].
    Constants(u32),
    /// With the address of that buffer.
    ConstantBuffer,
    /// With a table in a heap of views.
    Views,
    /// With a table in a heap of samplers.
    Samplers,
}

impl RootKind {
    /// How many words of the root signature it takes.
    fn words(self) -> u32 {
        match self {
            Self::Constants(words) => words,
            Self::ConstantBuffer => 2,
            Self::Views | Self::Samplers => 1,
        }
    }
}

impl RootSignature {
    /// The tag of its part in a container.
    #[doc(hidden)]
    pub const TAG: Tag = *b"RTS0";

    /// One for these shaders, whose root parameters follow one another in this order.
    ///
    /// A shader's parameters come first, as constants if they fit. Then each register space has a
    /// table of views and one of samplers, and each unbounded array has a table to itself.
    pub fn new<'a>(shaders: impl IntoIterator<Item = (Stage, &'a Map)>) -> Result<Self, Error> {
        let mut all = Self {
            parameters: Vec::new(),
            allows_input_layout: false,
            allows_stream_output: false,
        };
        let mut stages = Vec::new();
        for (stage, map) in shaders {
            if stages
                .iter()
                .any(|&other| stage == other || [stage, other].contains(&Stage::Compute))
            {
                let cause = "a pipeline has one shader of each stage, or a compute shader alone";
                return Err(Error::Options(cause.into()));
            }
            stages.push(stage);
            all.parameters.extend(parameters_of(stage, map));
            all.allows_input_layout |= !map.inputs.is_empty();
            all.allows_stream_output |= map.stream_output.is_some();
        }
        all.fit()?;
        Ok(all)
    }

    /// Moves the largest constants to buffers until the rest fits.
    fn fit(&mut self) -> Result<(), Error> {
        loop {
            let words: u32 = self.parameters.iter().map(|it| it.kind.words()).sum();
            let largest = self.parameters.iter_mut().max_by_key(|it| it.kind.words());
            match largest.map(|it| &mut it.kind) {
                _ if words <= MAX_WORDS => return Ok(()),
                Some(kind @ RootKind::Constants(_)) => *kind = RootKind::ConstantBuffer,
                _ => {
                    return Err(Error::Options(format!(
                        "the root signature would take {words} words, but may have {MAX_WORDS}: \
                         use fewer register spaces or unbounded arrays"
                    )));
                }
            }
        }
    }

    /// The index of the root parameter that has a binding of a stage, and its offset in that table.
    pub fn place(&self, stage: Stage, binding: &Binding) -> Option<(u32, u32)> {
        (0..).zip(&self.parameters).filter(|it| it.1.stage == stage).find_map(
            |(index, parameter)| {
                parameter.bindings.iter().find(|it| it.1 == *binding).map(|it| (index, it.0))
            },
        )
    }

    /// What `CreateRootSignature` takes. It is of version 1.0, which every device has.
    pub fn to_bytes(&self) -> Vec<u8> {
        container::write(&[(Self::TAG, &self.encode())])
    }

    /// The words of its part in a container.
    #[doc(hidden)]
    pub fn encode(&self) -> Vec<u32> {
        const VERSION_1_0: u32 = 1;
        const HEADER_WORDS: usize = 6;
        let flags = u32::from(self.allows_input_layout) | u32::from(self.allows_stream_output) << 6;
        let bodies_start = HEADER_WORDS + 3 * self.parameters.len();
        let (mut entries, mut bodies) = (Vec::new(), Vec::new());
        for RootParameter { stage, kind, bindings } in &self.parameters {
            let (start, first) = (4 * (bodies_start + bodies.len()) as u32, &bindings[0].1);
            // The numbers are those of `D3D12_ROOT_PARAMETER_TYPE`.
            let (ty, body) = match *kind {
                RootKind::Views | RootKind::Samplers => {
                    let head = [bindings.len() as u32, start + 8];
                    (0, head.into_iter().chain(bindings.iter().flat_map(range)).collect())
                }
                RootKind::Constants(words) => (1, vec![first.slot, first.space, words]),
                RootKind::ConstantBuffer => (2, vec![first.slot, first.space]),
            };
            entries.extend([ty, visibility(*stage), start]);
            bodies.extend(body);
        }
        // No static samplers follow.
        let (count, end) = (self.parameters.len() as u32, 4 * (bodies_start + bodies.len()) as u32);
        let header: [_; HEADER_WORDS] =
            [VERSION_1_0, count, 4 * HEADER_WORDS as u32, 0, end, flags];
        [&header[..], &entries, &bodies].concat()
    }

    pub(crate) fn to_json(&self) -> Json {
        let parameter = |RootParameter { kind, bindings, .. }: &RootParameter| {
            let (offset, last) = &bindings[bindings.len() - 1];
            let descriptors = (last.count > 0).then(|| offset.saturating_add(last.count));
            match kind {
                RootKind::Constants(words) => json!({ "type": "constants", "words": words }),
                RootKind::ConstantBuffer => json!({ "type": "constant_buffer" }),
                RootKind::Views => json!({ "type": "views", "descriptors": descriptors }),
                RootKind::Samplers => json!({ "type": "samplers", "descriptors": descriptors }),
            }
        };
        json!({
            "parameters": Vec::from_iter(self.parameters.iter().map(parameter)),
            "allows_input_layout": self.allows_input_layout,
            "allows_stream_output": self.allows_stream_output,
        })
    }
}

fn parameters_of(stage: Stage, map: &Map) -> Vec<RootParameter> {
    let kind_of = |binding: &Binding| match (binding.origin, binding.kind.letter()) {
        // Root constants cannot be indexed.
        (Origin::Parameters, _) if map.indexes_parameters => RootKind::ConstantBuffer,
        (Origin::Parameters, _) => RootKind::Constants(map.parameter_bytes() / 4),
        (_, 's') => RootKind::Samplers,
        _ => RootKind::Views,
    };
    let table_of = |it: &Binding| {
        (
            it.origin != Origin::Parameters,
            it.count == 0,
            it.space,
            kind_of(it) == RootKind::Samplers,
        )
    };
    let mut bindings = Vec::from_iter(&map.bindings);
    bindings.sort_by_key(|it| table_of(it));
    let groups = bindings.chunk_by(|a, b| a.count > 0 && table_of(a) == table_of(b));
    let parameters = groups.map(|group| {
        let placed = group.iter().scan(0u32, |next, &binding| {
            Some((std::mem::replace(next, next.saturating_add(binding.count)), binding.clone()))
        });
        RootParameter { stage, kind: kind_of(group[0]), bindings: placed.collect() }
    });
    parameters.collect()
}

/// A `D3D12_DESCRIPTOR_RANGE`.
fn range((offset, binding): &(u32, Binding)) -> [u32; 5] {
    [binding.kind.class().into(), binding.range_size(), binding.slot, binding.space, *offset]
}

/// Its `D3D12_SHADER_VISIBILITY`.
fn visibility(stage: Stage) -> u32 {
    match stage {
        Stage::Compute => 0,
        Stage::Vertex => 1,
        Stage::Hull => 2,
        Stage::Domain => 3,
        Stage::Geometry => 4,
        Stage::Pixel => 5,
    }
}
