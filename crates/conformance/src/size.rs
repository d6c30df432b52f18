//! How large a module is without its debug info.

use lapidary_grammar::{Opcode, instructions};
use lapidary_judges::files;

/// The size of a module, without names, lines, source text and debug info.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    /// How many instructions it has.
    pub instructions: usize,
    /// How many bytes they take, with the header.
    pub bytes: usize,
}

impl Size {
    /// Measures a SPIR-V module.
    pub fn of(words: &[u32]) -> Self {
        const HEADER_BYTES: usize = 20;
        let mut size = Self { instructions: 0, bytes: HEADER_BYTES };
        let mut debug_sets = Vec::new();
        for (_, opcode, operands) in instructions(words) {
            let is_debug = match (opcode, operands) {
                (Opcode::ExtInstImport, [id, name @ ..]) => {
                    let is_debug = files::bytes(name).starts_with(b"NonSemantic.Shader.DebugInfo");
                    debug_sets.extend(is_debug.then_some(id));
                    is_debug
                }
                (Opcode::ExtInst | Opcode::ExtInstWithForwardRefsKHR, [_, _, set, ..]) => {
                    debug_sets.contains(&set)
                }
                _ => DEBUG.contains(&opcode),
            };
            if !is_debug {
                size.instructions += 1;
                size.bytes += 4 * (1 + operands.len());
            }
        }
        size
    }
}

const DEBUG: [Opcode; 9] = [
    Opcode::Source,
    Opcode::SourceContinued,
    Opcode::SourceExtension,
    Opcode::String,
    Opcode::Name,
    Opcode::MemberName,
    Opcode::ModuleProcessed,
    Opcode::Line,
    Opcode::NoLine,
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn debug_info_does_not_count() {
        let import = |id, name: &[u8]| [vec![id], files::words(name)].concat();
        let parts = [
            (Opcode::ExtInstImport, import(1, b"GLSL.std.450\0\0\0\0")),
            (Opcode::ExtInstImport, import(2, b"NonSemantic.Shader.DebugInfo.101\0\0\0\0")),
            (Opcode::Name, vec![3, 0]),
            (Opcode::ExtInst, vec![3, 4, 2, 1]),
            (Opcode::ExtInst, vec![3, 5, 1, 1, 6]),
        ];
        let mut words = vec![0; 5];
        for (opcode, operands) in parts {
            words.push((operands.len() as u32 + 1) << 16 | opcode.0);
            words.extend(operands);
        }
        assert_eq!(Size::of(&words), Size { instructions: 2, bytes: 20 + 24 + 24 });
    }
}
