//! Reads a declaration's qualifiers. What they mean for it is decided where it is declared.

use lapidary_ir::Annotation;
use lapidary_ir::grammar::{Decoration, ExecutionMode, ImageFormat};

use super::features::Features;
use super::scopes::suggestion;
use super::types::{Image, ImageKind, Layout, Packing, Scalar, Ty};
use super::{Compiler, Result, fail};
use crate::ast::{Argument, Name, Qualifier};
use crate::source::Location;
use crate::target::Stage;

/// `mediump` and `lowp` are one in SPIR-V. An operation has the greatest of its operands'.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precision {
    #[default]
    None,
    Relaxed,
    High,
}

bitflags::bitflags! {
    /// How some storage may be accessed.
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub struct Access: u16 {
        const READ_ONLY = 1 << 0;
        const WRITE_ONLY = 1 << 1;
        const RESTRICT = 1 << 2;
        const VOLATILE = 1 << 3;
        const COHERENT = 1 << 4;
        const DEVICE_COHERENT = 1 << 5;
        const WORKGROUP_COHERENT = 1 << 6;
        const SUBGROUP_COHERENT = 1 << 7;
        const CALL_COHERENT = 1 << 8;
        const NON_PRIVATE = 1 << 9;
        const PRECISE = 1 << 10;
        const NON_UNIFORM = 1 << 11;
        /// It is a swizzle such as `v.xx`.
        const REPEATS_LANES = 1 << 12;
        /// The memory qualifiers.
        const MEMORY = (1 << 10) - 1;
    }
}

/// Where a variable lives, or which way a parameter passes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    In,
    Out,
    InOut,
    Uniform,
    Buffer,
    Shared,
    TaskPayload,
    RayPayload,
    IncomingRayPayload,
    HitAttribute,
    CallableData,
    IncomingCallableData,
}

/// The items of `layout(...)` that take a number.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Key {
    Location,
    Component,
    Index,
    Binding,
    Set,
    Offset,
    Align,
    InputAttachment,
    ConstantId,
    ReferenceAlign,
    Stream,
    /// An axis of the workgroup, and whether the number is the id of a specialisation constant.
    LocalSize(usize, bool),
    Mode(ExecutionMode),
}

#[derive(Clone, Default)]
pub struct Qualifiers {
    pub class: Option<Class>,
    pub is_const: bool,
    pub precision: Precision,
    pub access: Access,
    /// Those that are a decoration and no more, such as `flat`.
    pub decorations: Vec<Decoration>,
    pub numbers: Vec<(Key, u32)>,
    pub modes: Vec<ExecutionMode>,
    pub packing: Option<Packing>,
    pub is_row_major: Option<bool>,
    pub format: Option<ImageFormat>,
    pub is_push_constant: bool,
    pub is_shader_record: bool,
    pub is_reference: bool,
    pub has_layout: bool,
}

impl Qualifiers {
    /// The last one wins.
    pub fn number(&self, key: Key) -> Option<u32> {
        self.numbers.iter().rfind(|it| it.0 == key).map(|it| it.1)
    }

    pub fn has(&self, decoration: Decoration) -> bool {
        self.decorations.contains(&decoration)
    }

    /// Whether they say nothing that only a global variable or a block can have.
    pub fn are_local(&self) -> bool {
        self.class.is_none() && self.decorations.is_empty() && !self.has_layout
    }
}

/// What holds where a declaration says nothing.
pub struct Defaults {
    /// From `precision` statements, the innermost last.
    pub precisions: Vec<(Ty, Precision)>,
    pub uniform: Layout,
    pub buffer: Layout,
    pub stream: Option<u32>,
}

impl Defaults {
    pub fn new(features: &Features) -> Self {
        let mut precisions = Vec::new();
        if features.is_es() {
            let plain = |name| {
                (super::type_names::parse(name).expect("it is a type").0, Precision::Relaxed)
            };
            precisions.extend(["sampler2D", "samplerCube"].map(plain));
            precisions.push(if features.stage == Stage::Fragment {
                (Ty::INT, Precision::Relaxed)
            } else {
                (Ty::FLOAT, Precision::High)
            });
        }
        let layout = |packing| Layout { packing, is_row_major: false };
        Self {
            precisions,
            uniform: layout(Packing::Std140),
            buffer: layout(Packing::Std430),
            stream: None,
        }
    }
}

/// The type whose default precision another takes, if it can have one.
pub fn precision_key(ty: Ty) -> Option<Ty> {
    match ty {
        Ty::Numeric(it) if it.scalar == Scalar::FLOAT => Some(Ty::FLOAT),
        Ty::Numeric(it) => matches!(it.scalar, Scalar::INT | Scalar::UINT).then_some(Ty::INT),
        Ty::Image(image) => Some(Ty::Image(Image { format: ImageFormat::Unknown, ..image })),
        Ty::Sampler { .. } => Some(ty),
        _ => None,
    }
}

#[rustfmt::skip]
const KEYS: [(&str, Key); 21] = [
    ("location", Key::Location), ("component", Key::Component), ("index", Key::Index), ("binding", Key::Binding),
    ("set", Key::Set), ("offset", Key::Offset), ("align", Key::Align), ("input_attachment_index", Key::InputAttachment),
    ("constant_id", Key::ConstantId), ("buffer_reference_align", Key::ReferenceAlign), ("stream", Key::Stream),
    ("local_size_x", Key::LocalSize(0, false)), ("local_size_y", Key::LocalSize(1, false)), ("local_size_z", Key::LocalSize(2, false)),
    ("local_size_x_id", Key::LocalSize(0, true)), ("local_size_y_id", Key::LocalSize(1, true)), ("local_size_z_id", Key::LocalSize(2, true)),
    ("vertices", Key::Mode(ExecutionMode::OutputVertices)), ("max_vertices", Key::Mode(ExecutionMode::OutputVertices)),
    ("max_primitives", Key::Mode(ExecutionMode::OutputPrimitivesEXT)), ("invocations", Key::Mode(ExecutionMode::Invocations)),
];

/// The words of a layout that are an execution mode, each with the condition for it.
#[rustfmt::skip]
const MODES: [(&str, ExecutionMode, &str); 34] = {
    use ExecutionMode as M;
    const INTERLOCK: &str = "ARB_fragment_shader_interlock +frag";
    const DERIVATIVES: &str = "KHR_compute_shader_derivatives +comp +task +mesh";
    [
        ("triangles", M::Triangles, "+tese +geom"), ("quads", M::Quads, "+tese"), ("isolines", M::Isolines, "+tese"),
        ("equal_spacing", M::SpacingEqual, "+tese"), ("fractional_even_spacing", M::SpacingFractionalEven, "+tese"),
        ("fractional_odd_spacing", M::SpacingFractionalOdd, "+tese"), ("cw", M::VertexOrderCw, "+tese"),
        ("ccw", M::VertexOrderCcw, "+tese"), ("point_mode", M::PointMode, "+tese"),
        ("points", M::InputPoints, "+geom"), ("lines", M::InputLines, "+geom"), ("lines_adjacency", M::InputLinesAdjacency, "+geom"),
        ("triangles_adjacency", M::InputTrianglesAdjacency, "+geom"), ("line_strip", M::OutputLineStrip, "+geom"),
        ("triangle_strip", M::OutputTriangleStrip, "+geom"),
        ("points", M::OutputPoints, "+mesh"), ("lines", M::OutputLinesEXT, "+mesh"), ("triangles", M::OutputTrianglesEXT, "+mesh"),
        ("early_fragment_tests", M::EarlyFragmentTests, "+frag"), ("origin_upper_left", M::OriginUpperLeft, "+frag"),
        ("depth_any", M::DepthReplacing, "+frag"), ("depth_greater", M::DepthGreater, "+frag"), ("depth_less", M::DepthLess, "+frag"),
        ("depth_unchanged", M::DepthUnchanged, "+frag"),
        ("post_depth_coverage", M::PostDepthCoverage, "ARB_post_depth_coverage EXT_post_depth_coverage +frag"),
        ("pixel_interlock_ordered", M::PixelInterlockOrderedEXT, INTERLOCK), ("pixel_interlock_unordered", M::PixelInterlockUnorderedEXT, INTERLOCK),
        ("sample_interlock_ordered", M::SampleInterlockOrderedEXT, INTERLOCK), ("sample_interlock_unordered", M::SampleInterlockUnorderedEXT, INTERLOCK),
        ("derivative_group_quadskhr", M::DerivativeGroupQuadsKHR, DERIVATIVES), ("derivative_group_linearkhr", M::DerivativeGroupLinearKHR, DERIVATIVES),
        ("derivative_group_quadsnv", M::DerivativeGroupQuadsKHR, DERIVATIVES), ("derivative_group_linearnv", M::DerivativeGroupLinearKHR, DERIVATIVES),
        ("pixel_center_integer", M::PixelCenterInteger, "+frag"),
    ]
};

/// SPIR-V spells `rgba8_snorm` as `Rgba8Snorm`.
fn image_format(word: &str) -> Option<ImageFormat> {
    let capitalised = word.split('_').map(|part| Some(part.get(..1)?.to_uppercase() + &part[1..]));
    ImageFormat::from_name(&capitalised.collect::<Option<String>>()?)
        .filter(|&it| it != ImageFormat::Unknown)
}

impl Compiler<'_, '_> {
    pub fn qualifiers(&mut self, list: &[Qualifier]) -> Result<Qualifiers> {
        let mut all = Qualifiers::default();
        for Qualifier { name, arguments } in list {
            if self.text(*name) == "layout" {
                all.has_layout = true;
                arguments.iter().try_for_each(|argument| self.layout_item(&mut all, argument))?;
            } else {
                self.word(&mut all, *name)?;
            }
        }
        Ok(all)
    }

    fn word(&mut self, all: &mut Qualifiers, name: Name) -> Result {
        const SCOPES: &str = "KHR_memory_scope_semantics";
        const RAYS: &str = "EXT_ray_tracing";
        enum Word {
            Const,
            Class(Class),
            Precision(Precision),
            Access(Access),
            Decoration(Decoration),
        }
        let (word, condition) = match self.text(name) {
            "const" => (Word::Const, ""),
            "in" => (Word::Class(Class::In), ""),
            "out" => (Word::Class(Class::Out), ""),
            "inout" => (Word::Class(Class::InOut), ""),
            "uniform" => (Word::Class(Class::Uniform), ""),
            "buffer" => (Word::Class(Class::Buffer), "400 es310 ARB_shader_storage_buffer_object"),
            "shared" => (Word::Class(Class::Shared), "+comp +task +mesh"),
            "taskPayloadSharedEXT" => (Word::Class(Class::TaskPayload), "+task +mesh"),
            "rayPayloadEXT" => (Word::Class(Class::RayPayload), "+rgen +rchit +rmiss"),
            "rayPayloadInEXT" => (Word::Class(Class::IncomingRayPayload), "+rahit +rchit +rmiss"),
            "hitAttributeEXT" => (Word::Class(Class::HitAttribute), "+rint +rahit +rchit"),
            "callableDataEXT" => (Word::Class(Class::CallableData), "+rgen +rchit +rmiss +rcall"),
            "callableDataInEXT" => (Word::Class(Class::IncomingCallableData), "+rcall"),
            "highp" => (Word::Precision(Precision::High), ""),
            "mediump" | "lowp" => (Word::Precision(Precision::Relaxed), ""),
            "readonly" => (Word::Access(Access::READ_ONLY), ""),
            "writeonly" => (Word::Access(Access::WRITE_ONLY), ""),
            "restrict" => (Word::Access(Access::RESTRICT), ""),
            "volatile" => (Word::Access(Access::VOLATILE), ""),
            "coherent" => (Word::Access(Access::COHERENT), ""),
            "queuefamilycoherent" => (Word::Access(Access::COHERENT), SCOPES),
            "devicecoherent" => (Word::Access(Access::DEVICE_COHERENT), SCOPES),
            "workgroupcoherent" => (Word::Access(Access::WORKGROUP_COHERENT), SCOPES),
            "subgroupcoherent" => (Word::Access(Access::SUBGROUP_COHERENT), SCOPES),
            "shadercallcoherent" => (Word::Access(Access::CALL_COHERENT), RAYS),
            "nonprivate" => (Word::Access(Access::NON_PRIVATE), SCOPES),
            "precise" => (Word::Access(Access::PRECISE), ""),
            "nonuniformEXT" => (Word::Access(Access::NON_UNIFORM), "EXT_nonuniform_qualifier"),
            "smooth" => return Ok(()),
            "flat" => (Word::Decoration(Decoration::Flat), ""),
            "noperspective" => (Word::Decoration(Decoration::NoPerspective), "130"),
            "centroid" => (Word::Decoration(Decoration::Centroid), ""),
            "sample" => (
                Word::Decoration(Decoration::Sample),
                "400 es320 ARB_gpu_shader5 OES_shader_multisample_interpolation",
            ),
            "patch" => (Word::Decoration(Decoration::Patch), "+tesc +tese"),
            "invariant" => (Word::Decoration(Decoration::Invariant), ""),
            "pervertexEXT" => (
                Word::Decoration(Decoration::PerVertexKHR),
                "EXT_fragment_shader_barycentric +frag",
            ),
            "perprimitiveEXT" => {
                (Word::Decoration(Decoration::PerPrimitiveEXT), "EXT_mesh_shader +mesh +frag")
            }
            other => {
                return fail(name.location, format!("the qualifier `{other}` is not supported"));
            }
        };
        if !condition.is_empty() {
            self.require(condition, name.location, &format!("`{}`", self.text(name)))?;
        }
        match (word, all.class) {
            (Word::Const, _) => all.is_const = true,
            (Word::Class(Class::In), Some(Class::Out))
            | (Word::Class(Class::Out), Some(Class::In)) => all.class = Some(Class::InOut),
            (Word::Class(_), Some(_)) => {
                return fail(name.location, "there are two storage qualifiers");
            }
            (Word::Class(class), None) => all.class = Some(class),
            (Word::Precision(precision), _) => all.precision = precision,
            (Word::Access(access), _) => all.access |= access,
            (Word::Decoration(decoration), _) => all.decorations.push(decoration),
        }
        Ok(())
    }

    fn layout_item(&mut self, all: &mut Qualifiers, &Argument { key, value }: &Argument) -> Result {
        let Some(name) = key.or(self.as_name(value)) else {
            return fail(self.location(value), "expected a name");
        };
        let word = self.text(name).to_ascii_lowercase();
        let require = |condition| self.require(condition, name.location, &format!("`{word}`"));
        let (number, modes) =
            (KEYS.iter().find(|row| row.0 == word), || MODES.iter().filter(|row| row.0 == word));
        match (&*word, number, key) {
            (_, Some(&(_, key)), Some(_)) => all.numbers.push((key, self.natural(value)?)),
            (_, Some(_), None) => return fail(name.location, format!("`{word}` needs a value")),
            ("std140", _, None) => all.packing = Some(Packing::Std140),
            ("std430", _, None) => all.packing = Some(Packing::Std430),
            ("scalar", _, None) => {
                all.packing = require("EXT_scalar_block_layout").map(|()| Some(Packing::Scalar))?
            }
            ("row_major" | "column_major", _, None) => all.is_row_major = Some(word == "row_major"),
            ("push_constant", _, None) => all.is_push_constant = true,
            ("shaderrecordext", _, None) => {
                all.is_shader_record = require("EXT_ray_tracing").map(|()| true)?
            }
            ("buffer_reference", _, None) => {
                all.is_reference = require("EXT_buffer_reference").map(|()| true)?
            }
            ("primitive_culling", _, None) => require("EXT_ray_flags_primitive_culling")?,
            ("shared" | "packed", _, None) => {
                return fail(name.location, format!("Vulkan has no layout `{word}`"));
            }
            (_, _, None) if let Some(format) = image_format(&word) => all.format = Some(format),
            (_, _, None) if let Some(first) = modes().next() => {
                let row = modes().find(|row| self.s.features.allows(row.2)).unwrap_or(first);
                all.modes.push(require(row.2).map(|()| row.1)?);
            }
            _ => {
                let hint = suggestion(
                    &word,
                    KEYS.iter().map(|row| row.0).chain(MODES.iter().map(|row| row.0)),
                );
                return fail(name.location, format!("there is no layout `{word}`{hint}"));
            }
        }
        Ok(())
    }

    /// The precision of something that is declared with a type.
    pub fn precision(
        &self,
        qualifiers: &Qualifiers,
        ty: Ty,
        location: Location,
    ) -> Result<Precision> {
        let default =
            |key| self.s.defaults.precisions.iter().rfind(|it| it.0 == key).map(|it| it.1);
        match (precision_key(self.s.types.innermost(ty)), qualifiers.precision) {
            (None, Precision::None) => Ok(Precision::None),
            (None, _)
                if self
                    .s
                    .types
                    .innermost(ty)
                    .numeric()
                    .is_some_and(|it| it.scalar != Scalar::Bool) =>
            {
                Ok(Precision::None)
            }
            (None, _) => fail(location, format!("{} cannot have a precision", self.type_name(ty))),
            (Some(key), Precision::None) => match default(key) {
                None if self.s.features.is_es() && key == Ty::FLOAT => fail(
                    location,
                    "GLSL ES needs a precision here, or `precision highp float;` before",
                ),
                default => Ok(default.unwrap_or(Precision::High)),
            },
            (_, given) => Ok(given),
        }
    }

    /// Gives an image type the format of its layout.
    pub fn with_format(
        &mut self,
        ty: Ty,
        qualifiers: &Qualifiers,
        location: Location,
    ) -> Result<Ty> {
        let Some(format) = qualifiers.format else { return Ok(ty) };
        let name = format.name().unwrap_or_default();
        let bits = if name.starts_with("R64") { 64 } else { 32 };
        let texel = match name.strip_suffix('i') {
            Some(rest) if rest.ends_with('u') => Scalar::Uint(bits),
            Some(_) => Scalar::Int(bits),
            None => Scalar::FLOAT,
        };
        match self.s.types.innermost(ty) {
            Ty::Image(image) if image.kind == ImageKind::Storage && image.texel == texel => {
                Ok(self.s.types.with_innermost(ty, Ty::Image(Image { format, ..image })))
            }
            _ => fail(location, format!("this format does not suit {}", self.type_name(ty))),
        }
    }

    /// The decorations for some memory qualifiers. Vulkan's memory model puts coherence on each access instead.
    pub fn memory_decorations(&mut self, access: Access) -> Vec<Annotation<Decoration>> {
        let coherent = Access::MEMORY
            - Access::READ_ONLY
            - Access::WRITE_ONLY
            - Access::RESTRICT
            - Access::NON_PRIVATE;
        let all = [
            (Access::READ_ONLY, Decoration::NonWritable),
            (Access::WRITE_ONLY, Decoration::NonReadable),
            (Access::RESTRICT, Decoration::Restrict),
            (coherent, Decoration::Coherent),
            (Access::VOLATILE, Decoration::Volatile),
        ];
        let all = &all[..if self.has_vulkan_memory_model() { 3 } else { 5 }];
        all.iter()
            .filter(|it| access.intersects(it.0))
            .map(|it| self.annotation(it.1, &[]))
            .collect()
    }
}
