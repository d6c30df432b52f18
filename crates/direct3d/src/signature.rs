//! Signatures, by which the runtime links a stage to its neighbours.
//!
//! Stages link by register, so whatever passes between two has a register that depends on nothing
//! else in either shader: see [`location_register`] and the constants here.

use std::ffi::CStr;

use lapidary_backend::Error;
use lapidary_ir::grammar::Decoration;
use lapidary_ir::{Class, Module, Type, Value};

use crate::container::{bytes_of, put_string};
use crate::numbered;
use crate::tessellation::Domain;

/// How many registers a stage has for its inputs, and one before the pixel shader for its outputs.
pub const VARYINGS: u32 = 32;
/// How many render targets a pixel shader has.
pub const TARGETS: u32 = 8;
/// How many clip and cull distances there are together.
pub const DISTANCES: u32 = 8;

/// The register of the position.
pub const POSITION_REGISTER: u32 = 0;
/// The register of the layer, and after it of [what is generated](SystemValue::pixel_lane) for a
/// pixel shader. No location has it.
pub const LAYER_REGISTER: u32 = 28;
/// The register of the viewport index.
pub const VIEWPORT_REGISTER: u32 = 29;
/// The first of the two registers of clip and cull distances.
pub const DISTANCES_REGISTER: u32 = 30;

/// The words in the record of an element, without its stream.
const ELEMENT_WORDS: usize = 6;

/// The register of a location that passes from one stage to the next.
pub fn location_register(location: u32) -> u32 {
    let register = location.saturating_add(1);
    register.saturating_add((register >= LAYER_REGISTER).into())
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
        11 QuadU0 "finalQuadUeq0EdgeTessFactor",
        12 QuadV0 "finalQuadVeq0EdgeTessFactor",
        13 QuadU1 "finalQuadUeq1EdgeTessFactor",
        14 QuadV1 "finalQuadVeq1EdgeTessFactor",
        15 QuadInsideU "finalQuadUInsideTessFactor",
        16 QuadInsideV "finalQuadVInsideTessFactor",
        17 TriangleU0 "finalTriUeq0EdgeTessFactor",
        18 TriangleV0 "finalTriVeq0EdgeTessFactor",
        19 TriangleW0 "finalTriWeq0EdgeTessFactor",
        20 TriangleInside "finalTriInsideTessFactor",
        21 LineDetail "finalLineDetailTessFactor",
        22 LineDensity "finalLineDensityTessFactor",
    }
}

impl Interpolation {
    /// That of an input whose lanes hold `component`. Only floats are interpolated.
    pub fn of(module: &Module, variable: Value, component: Component) -> Self {
        let has = |kind| module.has_decoration(variable, kind);
        match has(Decoration::Flat)
            || has(Decoration::PerVertexKHR)
            || component != Component::Float
        {
            true => Self::Constant,
            false => Self::smooth(
                has(Decoration::NoPerspective),
                has(Decoration::Sample),
                has(Decoration::Centroid),
            ),
        }
    }

    /// That of an input that is not flat.
    pub fn smooth(ignores_perspective: bool, at_sample: bool, at_centroid: bool) -> Self {
        match (ignores_perspective, at_sample, at_centroid) {
            (false, true, _) => Self::Sample,
            (false, _, true) => Self::Centroid,
            (false, ..) => Self::Linear,
            (true, true, _) => Self::NoPerspectiveSample,
            (true, _, true) => Self::NoPerspectiveCentroid,
            (true, ..) => Self::NoPerspective,
        }
    }
}

impl SystemValue {
    /// Its name in a signature.
    pub fn semantic(self) -> &'static str {
        match self {
            Self::Position => "SV_Position",
            Self::ClipDistance => "SV_ClipDistance",
            Self::CullDistance => "SV_CullDistance",
            Self::Layer => "SV_RenderTargetArrayIndex",
            Self::Viewport => "SV_ViewportArrayIndex",
            Self::VertexId => "SV_VertexID",
            Self::PrimitiveId => "SV_PrimitiveID",
            Self::InstanceId => "SV_InstanceID",
            Self::IsFrontFace => "SV_IsFrontFace",
            Self::SampleIndex => "SV_SampleIndex",
            Self::QuadInsideU | Self::QuadInsideV | Self::TriangleInside => "SV_InsideTessFactor",
            _ => "SV_TessFactor",
        }
    }

    /// The tessellation factors of a domain: the outer ones, and then the inner.
    pub fn factors(domain: Domain) -> &'static [Self] {
        use SystemValue::*;
        match domain {
            Domain::Isolines => &[LineDensity, LineDetail],
            Domain::Triangles => &[TriangleU0, TriangleV0, TriangleW0, TriangleInside],
            Domain::Quads => &[QuadU0, QuadV0, QuadU1, QuadV1, QuadInsideU, QuadInsideV],
        }
    }

    /// Whether it is a tessellation factor.
    pub fn is_factor(self) -> bool {
        self >= Self::QuadU0
    }

    /// Its `D3D_NAME`. Factors share those, and the semantic's index tells them apart.
    pub fn in_signature(self) -> (u32, Option<u32>) {
        use SystemValue::*;
        let nth = |first: Self| Some(self as u32 - first as u32);
        match self {
            QuadU0 | QuadV0 | QuadU1 | QuadV1 => (11, nth(QuadU0)),
            QuadInsideU | QuadInsideV => (12, nth(QuadInsideU)),
            TriangleU0 | TriangleV0 | TriangleW0 => (13, nth(TriangleU0)),
            TriangleInside => (14, None),
            LineDetail => (15, None),
            LineDensity => (16, None),
            _ => (self as u32, None),
        }
    }

    fn from_signature(name: u32, index: u32) -> Option<Self> {
        let is_it = |it: &Self| [(name, None), (name, Some(index))].contains(&it.in_signature());
        (1..).map_while(Self::from_number).find(is_it)
    }

    /// Whether the pipeline generates it, so that it links to no output of the stage before.
    pub fn is_generated(self) -> bool {
        use SystemValue::*;
        matches!(self, VertexId | InstanceId | PrimitiveId | IsFrontFace | SampleIndex)
    }

    /// Its lane of [`LAYER_REGISTER`], if it is generated for a pixel shader. It must not overlap any
    /// output of the stage before, read or not, but may follow one in its register (section 4.4.4).
    pub fn pixel_lane(self) -> Option<u8> {
        match self {
            Self::PrimitiveId => Some(1),
            Self::IsFrontFace => Some(2),
            Self::SampleIndex => Some(3),
            _ => None,
        }
    }
}

/// What the lanes of an element hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Component {
    /// Unsigned integers.
    Uint = 1,
    /// Signed integers.
    Sint = 2,
    /// Floats.
    Float = 3,
}

impl Component {
    /// That of a scalar or a vector. A narrow number passes as a word, and a double as two
    /// unsigned ones.
    pub fn of(module: &Module, ty: Type) -> Option<Self> {
        match module.types.shape(ty) {
            shape if shape.class == Class::Other => None,
            shape if shape.class == Class::Float && shape.bits <= 32 => Some(Self::Float),
            _ if module.types.is_signed(ty) => Some(Self::Sint),
            _ => Some(Self::Uint),
        }
    }
}

/// One input or output.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Element {
    /// Such as `TEXCOORD`.
    pub semantic: String,
    /// The number after that.
    pub index: u32,
    /// What the pipeline makes of it. A pixel shader's outputs have none: their names say it.
    pub system_value: Option<SystemValue>,
    /// What its lanes hold.
    pub component: Component,
    /// Its `v` or `o`, or [`Self::NO_REGISTER`].
    pub register: u32,
    /// Its lanes.
    pub mask: u8,
    /// Of an input, the lanes that are read. Of an output, those that are never written.
    pub usage: u8,
    /// The stream of a geometry shader's output. Any other has 0.
    pub stream: u32,
}

impl Element {
    /// The register of an element that has a file to itself, as depth has.
    pub const NO_REGISTER: u32 = u32::MAX;

    /// One that is no system value, and that nothing uses yet.
    pub fn new(
        (semantic, index): (&str, u32),
        component: Component,
        register: u32,
        mask: u8,
    ) -> Self {
        let semantic = semantic.into();
        Self { semantic, index, system_value: None, component, register, mask, usage: 0, stream: 0 }
    }

    /// Whether two have the same semantic and index.
    pub fn has_semantic_of(&self, other: &Self) -> bool {
        self.semantic.eq_ignore_ascii_case(&other.semantic) && self.index == other.index
    }
}

/// Refuses a signature whose elements overlap, or lie beyond the last register.
pub fn check_room(elements: &[Element]) -> Result<(), Error> {
    let numbered = || elements.iter().filter(|it| it.register != Element::NO_REGISTER);
    if numbered().any(|it| it.register >= VARYINGS) {
        return Err(Error::lacks(format!("more than {VARYINGS} inputs or outputs")));
    }
    for (position, second) in numbered().enumerate() {
        let collides = |it: &&Element| it.register == second.register && it.mask & second.mask != 0;
        if let Some(first) = numbered().take(position).find(collides) {
            let [a, b] = [first, second].map(|it| format!("{}{}", it.semantic, it.index));
            let register = first.register;
            return Err(Error::lacks(format!("room for both {a} and {b} in register {register}")));
        }
    }
    Ok(())
}

/// The words of an `ISGN`, `OSGN` or `PCSG` chunk, or with streams those of an `OSG5`.
pub fn encode(elements: &[Element], has_streams: bool) -> Vec<u32> {
    let (mut chunk, size) =
        (vec![elements.len() as u32, 8], ELEMENT_WORDS + usize::from(has_streams));
    chunk.resize(2 + size * elements.len(), 0);
    let mut names = Vec::new();
    for (position, it) in elements.iter().enumerate() {
        let first = elements[..position].iter().position(|first| first.semantic == it.semantic);
        let name = first.map_or_else(|| put_string(&mut chunk, &it.semantic), |first| names[first]);
        names.push(name);
        let masks = u32::from(it.mask) | u32::from(it.usage) << 8;
        let system_value = it.system_value.map_or(0, |it| it.in_signature().0);
        let record =
            [it.stream, name, it.index, system_value, it.component as u32, it.register, masks];
        chunk[2 + size * position..][..size].copy_from_slice(&record[record.len() - size..]);
    }
    chunk
}

/// Reads such a chunk, unless it is damaged.
pub fn decode(chunk: &[u32], has_streams: bool) -> Option<Vec<Element>> {
    let bytes = bytes_of(chunk);
    let element = |record: &[u32]| {
        let (stream, &[name, index, system_value, component, register, masks]) =
            record.split_last_chunk::<ELEMENT_WORDS>()?;
        let semantic = CStr::from_bytes_until_nul(bytes.get(name as usize..)?).ok()?;
        let components = [Component::Uint, Component::Sint, Component::Float];
        Some(Element {
            semantic: semantic.to_str().ok()?.into(),
            index,
            system_value: SystemValue::from_signature(system_value, index),
            component: components.into_iter().find(|&it| it as u32 == component)?,
            register,
            mask: masks as u8,
            usage: (masks >> 8) as u8,
            stream: stream.first().copied().unwrap_or(0),
        })
    };
    let &[count, 8, ref rest @ ..] = chunk else { return None };
    let mut records = rest.chunks_exact(ELEMENT_WORDS + usize::from(has_streams));
    (0..count).map(|_| element(records.next()?)).collect()
}
