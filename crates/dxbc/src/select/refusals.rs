//! Names what the machine lacks, in the user's terms, and says where the shader uses it.

use lapidary_ir::grammar::{ExecutionModel, Opcode, StorageClass};
use lapidary_ir::{Class, Effect, Holds, Module, Op, Type, TypeKind, Value};

use super::Selector;
use crate::Error;
use crate::machine::{Stage, limits};

pub const CHOSEN_POINTERS: &str = "pointers and handles that are chosen at run time";
pub const SUBGROUPS: &str = "subgroup operations";
pub const HELPERS: &str = "a test for helper invocations";

impl Error {
    pub(crate) fn too_many_temps() -> Self {
        Self::lacks(format!("more than {} temporaries", limits::TEMPS))
    }
}

/// The stage of an execution model.
pub fn stage_of(model: ExecutionModel) -> Result<Stage, Error> {
    use ExecutionModel as M;
    match model {
        M::Vertex => Ok(Stage::Vertex),
        M::Fragment => Ok(Stage::Pixel),
        M::GLCompute => Ok(Stage::Compute),
        M::Geometry | M::TessellationControl | M::TessellationEvaluation => {
            Err(Error::Entry(format!(
                "the {model} stage is not supported: only vertex, fragment and compute shaders are"
            )))
        }
        _ => Err(Error::lacks(format!("the {model} stage"))),
    }
}

/// Whether the machine has nothing like an operation, whatever its operands.
pub fn is_absent(op: Op) -> bool {
    use Op::*;
    op.is_opaque()
        || op.effect() == Effect::Convergent
        || matches!(
            op,
            Call | PointerAccess
                | ArrayLength
                | PointerToInt
                | IntToPointer
                | IsHelper
                | TexelsResident
        )
        || matches!(op, AtomicFAdd | AtomicFMin | AtomicFMax | EmitVertex | EndPrimitive)
}

pub fn instruction(module: &Module, inst: Value) -> Error {
    let operands = module.operands(inst);
    Error::lacks(match module[inst].op {
        op if op.effect() == Effect::Convergent => SUBGROUPS,
        Op::IsHelper => HELPERS,
        Op::TexelsResident => "sparse residency",
        Op::AtomicFAdd | Op::AtomicFMin | Op::AtomicFMax => "atomic arithmetic on floats",
        Op::PointerToInt | Op::IntToPointer => "physical pointers",
        Op::PointerAccess | Op::ArrayLength => return pointer(module, operands[0]),
        Op::Call => "calls that cannot be inlined",
        op if !op.is_opaque() => return Error::lacks(format!("the operation `{}`", op.name())),
        _ if let TypeKind::Opaque { opcode: it, .. } = module.types[module[inst].ty] => {
            return opcode(it);
        }
        _ => match import(module, inst) {
            Some(set) => {
                return Error::lacks(format!(
                    "the instructions of {}",
                    String::from_utf8_lossy(set)
                ));
            }
            None => return opcode(Opcode(module.word(operands[0]).unwrap_or_default())),
        },
    })
}

/// An instruction or a type that the IR does not model.
fn opcode(opcode: Opcode) -> Error {
    const FAMILIES: [(&str, &str); 12] = [
        ("Untyped", "untyped pointers"),
        ("TypeVector", "vectors of more than four lanes"),
        ("Ptr", "arithmetic on pointers"),
        ("Cooperative", "cooperative matrices and vectors"),
        ("RayQuery", "ray queries"),
        ("AccelerationStructure", "ray queries"),
        ("Tensor", "tensors"),
        ("Subgroup", SUBGROUPS),
        ("Group", SUBGROUPS),
        ("Interlock", "fragment shader interlock"),
        ("Dot", "dot products of integers or of mixed types"),
        ("TypeFloat", "8- and 16-bit numbers"),
    ];
    let name = opcode.to_string();
    let family = FAMILIES.iter().find(|family| name.contains(family.0));
    Error::lacks(family.map_or(format!("Op{name}"), |family| family.1.into()))
}

pub fn ty(module: &Module, ty: Type) -> Error {
    let shape = module.types.shape(ty);
    Error::lacks(match module.types[module.types.lane(ty)] {
        _ if (shape.class, shape.bits) == (Class::Int, 64) => "64-bit integers",
        _ if shape.class != Class::Other => "8- and 16-bit numbers",
        TypeKind::Opaque { opcode: it, .. } => return opcode(it),
        TypeKind::Pointer { class: StorageClass::PhysicalStorageBuffer, .. } => "physical pointers",
        _ => CHOSEN_POINTERS,
    })
}

/// Memory that has not been lowered to anything that the machine has.
pub fn pointer(module: &Module, pointer: Value) -> Error {
    use StorageClass as S;
    Error::lacks(match module.types.storage_class(module[pointer].ty) {
        _ if module[pointer].op.is_opaque() => return instruction(module, pointer),
        Some(S::PhysicalStorageBuffer) => "physical pointers",
        Some(S::UniformConstant | S::AtomicCounter) => "uniforms outside blocks",
        Some(
            S::Function
            | S::Private
            | S::Workgroup
            | S::Uniform
            | S::StorageBuffer
            | S::PushConstant,
        )
        | None => CHOSEN_POINTERS,
        Some(class) => return Error::lacks(format!("the {class} storage class")),
    })
}

/// Whether a value is, or holds, a pointer, an image or a sampler.
pub fn is_handle(module: &Module, value: Value) -> bool {
    let holds = module.types.holds(module[value].ty);
    holds.contains(Holds::HANDLE) && !holds.contains(Holds::OPAQUE)
}

/// The name of the extended instruction set that an opaque instruction is from.
fn import(module: &Module, inst: Value) -> Option<&[u8]> {
    let &set = module.operands(inst).get(1).filter(|&&set| module[set].op == Op::Import)?;
    module.bytes(module.operands(set)[0])
}

fn opcode_of(module: &Module, inst: Value) -> Option<Opcode> {
    module[inst].op.is_opaque().then(|| module.word(module.operands(inst)[0]).map(Opcode))?
}

/// Whether it is for a debugger, or only a hint.
pub fn is_non_semantic(module: &Module, inst: Value) -> bool {
    opcode_of(module, inst).is_some_and(|opcode| {
        opcode == Opcode::AssumeTrueKHR
            || import(module, inst).is_some_and(|set| set.starts_with(b"NonSemantic."))
    })
}

/// The value that an `OpExpectKHR` passes on.
pub fn expected(module: &Module, inst: Value) -> Option<Value> {
    (opcode_of(module, inst)? == Opcode::ExpectKHR).then(|| module.operands(inst)[1])
}

/// Whether a call is the form that a discard takes in a continuing part.
pub fn only_discards(module: &Module, call: Value) -> bool {
    let body = module.callee(call).map(|callee| &module.functions[callee].body[..]);
    matches!(body, Some(&[only]) if matches!(module[only].op, Op::Discard | Op::Terminate))
}

impl Selector<'_> {
    /// Adds the line of the instruction at hand, or of the first that uses the variable at hand.
    pub fn locate(&self, error: Error) -> Error {
        let (module, Error::Lacks { feature, .. }) = (self.module, &error) else { return error };
        let users = self.body.iter().filter(|&&inst| module.operands(inst).contains(&self.origin));
        let line = [&self.origin].into_iter().chain(users).find_map(|&inst| module.lines[inst]);
        let file = |file| String::from_utf8_lossy(module.bytes(file).unwrap_or_default());
        let place = line.map(|line| format!("{}:{}", file(line.file), line.line));
        Error::Lacks { feature: feature.clone(), place }
    }
}
