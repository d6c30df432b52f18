//! Names what a shader model lacks, in the user's terms, and says where the shader uses it.

use lapidary_backend::{Error, Shader};
use lapidary_ir::grammar::{Capability, Opcode, StorageClass};
use lapidary_ir::{Class, Effect, Family, Module, Op, Type, TypeKind, Value};

const CHOSEN_POINTERS: &str = "pointers and handles that are chosen at run time";
const NARROW: &str = "8- and 16-bit numbers";
/// The name of a feature.
pub const SUBGROUPS: &str = "subgroup operations";
const RAY_QUERIES: &str = "ray queries";
/// The name of a feature.
pub const HELPERS: &str = "a test for helper invocations";

/// Gives a refusal the line of `origin`, unless it has one. Selection meets the pointers and the
/// narrow numbers that are left, but only the lowering knows why they are.
pub fn explain(mut error: Error, shader: &Shader, origin: Value) -> Error {
    let Error::Lacks { feature, place: None, .. } = &mut error else { return error };
    let kept = |lowering| shader.kept.iter().find(|it| it.lowering == lowering);
    if let Some(kept) = kept("explicit-offsets").filter(|_| feature == CHOSEN_POINTERS) {
        *feature = format!("a layout for {}: {}", kept.subject, kept.reason);
    } else if let Some(kept) = kept("narrow-types").filter(|_| feature == NARROW) {
        *feature = format!("{NARROW} in {}: {}", kept.subject, kept.reason);
    }
    error.at(shader.module(), origin)
}

/// An instruction that a back end cannot select.
pub fn instruction(module: &Module, inst: Value) -> Error {
    let operands = module.operands(inst);
    Error::lacks(match module[inst].op {
        op if op.effect() == Effect::Convergent => SUBGROUPS,
        op if op.family() == Family::RayQuery => RAY_QUERIES,
        op if op.family() == Family::IntDot => "dot products of integers",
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
    use {Capability as C, Opcode as O};
    let requirement = opcode.info().and_then(|info| info.requirement());
    let by_capability = |capability: &C| match *capability {
        C::UntypedPointersKHR => Some("untyped pointers"),
        C::CooperativeMatrixKHR | C::CooperativeMatrixNV | C::CooperativeVectorNV => {
            Some("cooperative matrices and vectors")
        }
        C::TensorsARM | C::TensorAddressingNV => Some("tensors"),
        C::FragmentShaderPixelInterlockEXT => Some("fragment shader interlock"),
        C::DotProductFloat16AccFloat32VALVE | C::DotProductFloat8AccFloat32VALVE => {
            Some("dot products of mixed types of float")
        }
        _ => None,
    };
    let feature = match opcode {
        O::TypeVector | O::TypeVectorIdEXT => Some("vectors of more than four lanes"),
        O::TypeFloat => Some("floats other than those of IEEE 754"),
        O::PtrEqual | O::PtrNotEqual | O::PtrDiff | O::PtrAccessChain => {
            Some("arithmetic on pointers")
        }
        O::TypeRayQueryKHR | O::TypeAccelerationStructureKHR => Some(RAY_QUERIES),
        _ => requirement.and_then(|it| it.capabilities.iter().find_map(by_capability)),
    };
    Error::lacks(feature.map_or(format!("Op{opcode}"), String::from))
}

/// A type that no register holds.
pub fn ty(module: &Module, ty: Type) -> Error {
    let shape = module.types.shape(ty);
    Error::lacks(match module.types[module.types.lane(ty)] {
        _ if (shape.class, shape.bits) == (Class::Int, 64) => "64-bit integers",
        _ if shape.class != Class::Other => NARROW,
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

/// The name of the extended instruction set that an opaque instruction is from.
fn import(module: &Module, inst: Value) -> Option<&[u8]> {
    let &set = module.operands(inst).get(1).filter(|&&set| module[set].op == Op::Import)?;
    module.bytes(module.operands(set)[0])
}

/// The opcode of an opaque instruction.
pub fn opcode_of(module: &Module, inst: Value) -> Option<Opcode> {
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
