//! What a geometry shader declares of the primitives that it takes and makes.

use lapidary_analysis::interface::Interface;
use lapidary_backend::Error;
use lapidary_ir::grammar::{ExecutionMode, Opcode, StorageClass};
use lapidary_ir::{Module, Op, Value};

use crate::numbered;

/// How many streams there are.
pub const STREAMS: u32 = 4;
/// How often the shader may run for one primitive.
pub const INSTANCES: u32 = 32;
/// How many words one run may emit.
pub const EMITTED_WORDS: u32 = 1024;
/// How many vertices all runs for one primitive may emit (section 22.3.7).
pub const EMITTED_VERTICES: u32 = 1024;

numbered! {
    /// What a geometry shader takes.
    Primitive {
        1 Point "point",
        2 Line "line",
        3 Triangle "triangle",
        6 LineWithAdjacency "lineadj",
        7 TriangleWithAdjacency "triangleadj",
    }
}

numbered! {
    /// What it makes.
    Topology { 1 Points "pointlist", 3 LineStrip "linestrip", 5 TriangleStrip "trianglestrip", }
}

impl Primitive {
    /// How many vertices it has.
    pub fn vertices(self) -> u32 {
        match self {
            Self::Point => 1,
            Self::Line => 2,
            Self::Triangle => 3,
            Self::LineWithAdjacency => 4,
            Self::TriangleWithAdjacency => 6,
        }
    }
}

/// The state of a geometry shader.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Geometry {
    /// What it takes.
    pub input: Primitive,
    /// What it makes.
    pub output: Topology,
    /// The most vertices that one run emits, and at least 1.
    pub max_vertices: u32,
    /// How often it runs for each primitive.
    pub instances: u32,
    /// The streams that it emits to, in order, or else the first.
    pub streams: Vec<u32>,
    /// Whether it may write to a buffer or an image after it has emitted a vertex.
    writes_after_emitting: bool,
}

impl Geometry {
    /// That of an entry point whose calls are inlined.
    pub fn of(module: &Module, interface: &Interface) -> Result<Self, Error> {
        use ExecutionMode as M;
        let modes = || interface.modes.iter().map(|it| it.kind);
        let input = modes().find_map(|mode| match mode {
            M::InputPoints => Some(Primitive::Point),
            M::InputLines => Some(Primitive::Line),
            M::Triangles => Some(Primitive::Triangle),
            M::InputLinesAdjacency => Some(Primitive::LineWithAdjacency),
            M::InputTrianglesAdjacency => Some(Primitive::TriangleWithAdjacency),
            _ => None,
        });
        let output = modes().find_map(|mode| match mode {
            M::OutputPoints => Some(Topology::Points),
            M::OutputLineStrip => Some(Topology::LineStrip),
            M::OutputTriangleStrip => Some(Topology::TriangleStrip),
            _ => None,
        });
        let number = |mode| module.annotation_word(&interface.modes, mode);
        let (Some(input), Some(output), Some(most)) = (input, output, number(M::OutputVertices))
        else {
            let needs = "a geometry shader must declare its primitives and its most vertices";
            return Err(Error::Entry(needs.into()));
        };
        let body = &module.functions[interface.function].body;
        let mut streams: Vec<_> =
            body.iter().filter_map(|&it| Some(Emission::of(module, it)?.stream)).collect();
        streams.sort_unstable();
        streams.dedup();
        streams.resize(streams.len().max(1), 0);

        let instances = number(M::Invocations).unwrap_or(1).max(1);
        if instances > INSTANCES {
            Err(Error::lacks(format!("more than {INSTANCES} invocations of a geometry shader")))
        } else if streams.iter().any(|&it| it >= STREAMS) {
            Err(Error::lacks(format!("more than {STREAMS} streams")))
        } else if streams.len() > 1 && output != Topology::Points {
            Err(Error::lacks("several streams of lines or triangles"))
        } else {
            let writes_after_emitting = writes_after_emitting(module, body);
            Ok(Self {
                input,
                output,
                max_vertices: most.max(1),
                instances,
                streams,
                writes_after_emitting,
            })
        }
    }

    /// A bit for each of its streams.
    pub fn stream_mask(&self) -> u32 {
        self.streams.iter().map(|it| 1 << it).sum()
    }

    /// Settles how many vertices are declared, and refuses too many, of so many words each.
    ///
    /// A run ends with the last vertex that it declares (section 22.3.5). If it may still have to
    /// write to memory then, it declares one that it never emits.
    pub fn settle_size(&mut self, words: u32) -> Result<(), Error> {
        let Self { max_vertices: most, instances, writes_after_emitting, .. } = *self;
        self.max_vertices = most.saturating_add(writes_after_emitting.into());
        let limit = if self.max_vertices.saturating_mul(words.max(1)) > EMITTED_WORDS {
            format!("of {words} words: a geometry shader emits at most {EMITTED_WORDS} words")
        } else if self.max_vertices * instances > EMITTED_VERTICES {
            format!(
                "in each of {instances} invocations: together they emit at most {EMITTED_VERTICES}"
            )
        } else {
            return Ok(());
        };
        let spare = match writes_after_emitting {
            true => ", and a write to memory after a vertex counts as one more",
            false => "",
        };
        Err(Error::lacks(format!("room for {most} vertices {limit}{spare}")))
    }
}

fn writes_after_emitting(module: &Module, body: &[Value]) -> bool {
    let (mut has_emitted, mut may_write, mut open) = (false, false, Vec::new());
    body.iter().any(|&inst| {
        let op = module[inst].op;
        let class = || module.types.storage_class(module[module.operands(inst)[0]].ty);
        let is_store = matches!(op, Op::Store | Op::CopyMemory)
            && matches!(class(), Some(StorageClass::StorageBuffer | StorageClass::Uniform));
        has_emitted |= Emission::of(module, inst).is_some_and(|it| !it.is_cut);
        // An earlier write may run again until its outermost loop ends.
        let is_in_loop = open.last() == Some(&true);
        may_write = is_store || op.is_atomic() || op == Op::ImageWrite || may_write && is_in_loop;
        match op {
            Op::End => _ = open.pop(),
            _ if op.opens() => open.push(is_in_loop || op == Op::Loop),
            _ => {}
        }
        has_emitted && may_write
    })
}

/// An instruction that emits a vertex or ends a strip.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Emission {
    /// Whether it ends a strip.
    pub is_cut: bool,
    /// Its stream. One that is no constant is out of range.
    pub stream: u32,
}

impl Emission {
    /// Describes an instruction, if it is one.
    pub fn of(module: &Module, inst: Value) -> Option<Self> {
        let (opcode, stream) = match (module[inst].op, module.operands(inst)) {
            (Op::EmitVertex, _) => (Opcode::EmitStreamVertex, 0),
            (Op::EndPrimitive, _) => (Opcode::EndStreamPrimitive, 0),
            (Op::Opaque, &[opcode, stream]) => {
                let stream = match module[stream].op {
                    Op::Signed => module.operands(stream)[0],
                    _ => stream,
                };
                (Opcode(module.word(opcode)?), module.bits(stream).map_or(STREAMS, |it| it as u32))
            }
            _ => return None,
        };
        let is_cut = opcode == Opcode::EndStreamPrimitive;
        (is_cut || opcode == Opcode::EmitStreamVertex).then_some(Self { is_cut, stream })
    }
}
