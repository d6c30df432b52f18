//! Takes offsets and strides off the types that no buffer holds.
//!
//! naga puts them on every array and struct, but Vulkan forbids them in workgroup memory
//! (VUID-StandaloneSpirv-None-10684). A type that a buffer holds too keeps them here, and gets a
//! twin in [`variables`](super::variables).

use std::collections::HashSet;

use lapidary_grammar::{Decoration, Opcode, StorageClass, instructions};

const LAID_OUT: [StorageClass; 4] = [
    StorageClass::Uniform,
    StorageClass::StorageBuffer,
    StorageClass::PushConstant,
    StorageClass::ShaderRecordBufferKHR,
];

const LAYOUT: [Decoration; 5] = [
    Decoration::ArrayStride,
    Decoration::Offset,
    Decoration::MatrixStride,
    Decoration::ColMajor,
    Decoration::RowMajor,
];

pub(super) fn strip_needless(words: &[u32]) -> Vec<u32> {
    let all: Vec<_> = instructions(words).collect();
    // Backwards, a type comes before its parts.
    let mut in_buffer = HashSet::new();
    for &(_, opcode, operands) in all.iter().rev() {
        match (opcode, operands) {
            (Opcode::TypePointer, &[_, class, ty]) if LAID_OUT.contains(&StorageClass(class)) => {
                in_buffer.insert(ty);
            }
            (
                Opcode::TypeStruct | Opcode::TypeArray | Opcode::TypeRuntimeArray,
                [ty, parts @ ..],
            ) if in_buffer.contains(ty) => {
                in_buffer.extend(parts);
            }
            _ => {}
        }
    }
    let mut kept = words[..all.first().map_or(words.len(), |first| first.0)].to_vec();
    for (offset, opcode, operands) in all {
        if let (Opcode::Decorate, &[ty, kind, ..]) | (Opcode::MemberDecorate, &[ty, _, kind, ..]) =
            (opcode, operands)
            && LAYOUT.contains(&Decoration(kind))
            && !in_buffer.contains(&ty)
        {
            continue;
        }
        kept.extend(&words[offset..=offset + operands.len()]);
    }
    kept
}
