//! The shader that shares a pipeline with the one under test, which therefore runs as it is.
//!
//! A geometry shader records a vertex shader's outputs, and a vertex shader feeds a fragment shader.
//! Either keeps the numbers in one buffer: a record for each vertex, of [`STRIDE`] bytes for each port.

use std::collections::BTreeSet;

use anyhow::Result;
use ash::vk;
use lapidary_grammar::BuiltIn;
use lapidary_interp::{Interface, IoComponent, Kind, Place, Port, Scalar, Stage};
use lapidary_judges::{self as judges, Judges, files};
use lapidary_vulkan as vulkan;

/// How many bytes a number has in a record.
pub const STRIDE: usize = Place::STRIDE as usize;

/// The depth of the triangle that a fragment shader is drawn over.
pub const DEPTH: f32 = 0.25;

/// A companion, and the layout of its buffer.
pub struct Companion {
    pub stage: vulkan::Stage,
    /// Where the buffer is bound in set 0.
    pub binding: u32,
    /// What a record holds.
    pub ports: Vec<Port>,
}

impl Companion {
    /// The companion of a vertex or fragment shader.
    pub fn new(judges: &Judges, interface: &Interface) -> Result<Option<Self>> {
        let (kind, name, ports) = match interface.stage {
            Stage::Compute => return Ok(None),
            Stage::Vertex => (vk::ShaderStageFlags::GEOMETRY, "geom", &interface.outputs),
            Stage::Fragment => (vk::ShaderStageFlags::VERTEX, "vert", &interface.inputs),
        };
        let passes = |port: &&Port| match port.slot {
            IoComponent::Location { .. } => true,
            IoComponent::BuiltIn(built_in, _) => {
                interface.stage == Stage::Vertex && per_vertex(built_in).is_some()
            }
        };
        let mut ports: Vec<_> = ports.iter().filter(passes).cloned().collect();
        ports.sort_by_key(|port| port.slot);
        ports.dedup_by_key(|port| port.slot);

        let taken = |&binding: &u32| {
            interface
                .resources
                .iter()
                .any(|it| (it.binding.set, it.binding.binding) == (0, binding))
        };
        let binding = (0..).find(|it| !taken(it)).expect("a module has few bindings");
        let words = compile(judges, name, &source(interface.stage, &ports, binding))?;
        Ok(Some(Self {
            stage: vulkan::Stage { kind, words, entry: "main".into() },
            binding,
            ports,
        }))
    }
}

/// The member of `gl_PerVertex` for a built-in.
fn per_vertex(built_in: BuiltIn) -> Option<&'static str> {
    match built_in {
        BuiltIn::Position => Some("gl_Position"),
        BuiltIn::PointSize => Some("gl_PointSize"),
        BuiltIn::ClipDistance => Some("gl_ClipDistance"),
        BuiltIn::CullDistance => Some("gl_CullDistance"),
        _ => None,
    }
}

fn source(tested: Stage, ports: &[Port], binding: u32) -> String {
    let records = tested == Stage::Vertex;
    let (direction, access, array, vertex, mut head, mut body) = if records {
        let head = "layout(points) in;\nlayout(points, max_vertices = 1) out;\n";
        ("in", "writeonly", "[0]", "gl_PrimitiveIDIn", head.to_owned(), String::new())
    } else {
        let corner = "vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4 - 1";
        (
            "out",
            "readonly",
            "",
            "gl_VertexIndex",
            String::new(),
            format!("gl_Position = vec4({corner}, {DEPTH}, 1);\n"),
        )
    };
    let views: BTreeSet<_> =
        ports.iter().map(|port| (port.ty.to_string(), glsl(port.ty, 1))).collect();
    for (view, ty) in views {
        head += &format!(
            "layout(std430, binding = {binding}) {access} buffer B{view} {{ {ty} {view}[]; }};\n"
        );
    }

    let mut position = 0;
    for vector in ports.chunk_by(share_a_variable) {
        let (ty, lanes) = (vector[0].ty, vector.len());
        let variable = match vector[0].slot {
            IoComponent::Location { location, component, .. } => {
                let (ty, size) = (glsl(ty, lanes), if records { "[]" } else { "" });
                head += &format!(
                    "layout(location = {location}, component = {component}) {direction} {ty} v{position}{size};\n"
                );
                format!("v{position}{array}")
            }
            IoComponent::BuiltIn(built_in, _) => {
                format!("gl_in[0].{}", per_vertex(built_in).unwrap_or_default())
            }
        };
        let is_list = matches!(
            vector[0].slot,
            IoComponent::BuiltIn(BuiltIn::ClipDistance | BuiltIn::CullDistance, _)
        );
        for lane in 0..lanes {
            let number =
                if lanes > 1 || is_list { format!("{variable}[{lane}]") } else { variable.clone() };
            let scale = STRIDE as u64 / ty.size();
            let cell = format!("{ty}[({vertex} * {} + {position}) * {scale}]", ports.len());
            body += &if records {
                format!("{cell} = {number};\n")
            } else {
                format!("{number} = {cell};\n")
            };
            position += 1;
        }
    }
    let extension = "#extension GL_EXT_shader_explicit_arithmetic_types : require";
    format!("#version 460\n{extension}\n{head}void main() {{\n{body}}}\n")
}

fn share_a_variable(a: &Port, b: &Port) -> bool {
    match (a.slot, b.slot) {
        (IoComponent::BuiltIn(a, _), IoComponent::BuiltIn(b, _)) => a == b,
        (IoComponent::Location { location, component, index }, next) => {
            let component = component + u32::from(a.ty.bits).div_ceil(32);
            a.ty == b.ty && next == IoComponent::Location { location, component, index }
        }
        _ => false,
    }
}

fn glsl(ty: Scalar, lanes: usize) -> String {
    match (ty.kind, lanes) {
        (Kind::Float, 1) => format!("float{}_t", ty.bits),
        (Kind::Signed, 1) => format!("int{}_t", ty.bits),
        (_, 1) => format!("uint{}_t", ty.bits),
        _ => format!("{ty}vec{lanes}"),
    }
}

/// By the judges' glslc, so that a fault in our writer cannot hide itself.
fn compile(judges: &Judges, stage: &str, source: &str) -> Result<Vec<u32>> {
    let key = files::key((judges::PACKAGES, source));
    let path = files::cache()?.join(format!("companions/{key:016x}.{stage}"));
    let module = path.with_extension("spv");
    if !module.exists() {
        files::write(&path, source.as_bytes())?;
        let mut glslc = judges.command("glslc");
        glslc.args(["--target-env=vulkan1.2", "-o", "-"]).arg(&path);
        files::write(&module, &judges::output(&mut glslc)?)?;
    }
    files::read_words(&module)
}
