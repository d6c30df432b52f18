//! Keeps the order of structs that differ only in layout, where the next tool depends on it.
//!
//! glslang declares a struct once for each kind of memory, and types are written as they are first
//! wanted. But naga takes `RowMajor` from the last of such twins, and SPIRV-Cross lets only the
//! first be what a physical pointer points to.

use lapidary_grammar::Decoration;
use lapidary_ir::{StructDef, Type};
use rustc_hash::FxHashMap;

use super::Writer;

impl Writer<'_> {
    /// If twins have been written out of the module's order, the structs to write first next time.
    pub(super) fn misplaced_structs(&self) -> Option<Vec<Type>> {
        let module = self.module;
        if !self.has_addresses() && !module.types.structs().any(StructDef::has_row_major) {
            return None;
        }
        let is_block = |def: &StructDef| {
            def.decorations
                .iter()
                .any(|it| matches!(it.kind, Decoration::Block | Decoration::BufferBlock))
        };
        let (mut structs, mut last, mut is_misplaced) = (Vec::new(), FxHashMap::default(), false);
        for &(ty, _) in &self.types.written {
            let Some(def) = module.types.struct_def(ty).filter(|def| !is_block(def)) else {
                continue;
            };
            let name = module.type_names[ty].and_then(|name| module.bytes(name));
            is_misplaced |= last.insert((name, def.members.len()), ty) > Some(ty);
            structs.push(ty);
        }
        structs.sort_unstable();
        is_misplaced.then_some(structs)
    }
}
