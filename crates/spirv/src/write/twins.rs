//! Keeps the order of structs that differ only in layout, where the next tool depends on it.
//!
//! glslang declares a struct once for each kind of memory, and types are written as they are first
//! wanted. But naga takes `RowMajor` from the last of such twins, and SPIRV-Cross lets only the
//! first be what a physical pointer points to.

use lapidary_grammar::{Decoration, StorageClass};
use lapidary_ir::{StructDef, Type, TypeKind};
use rustc_hash::FxHashMap;

use super::Writer;

fn is_block(def: &StructDef) -> bool {
    def.decorations.iter().any(|it| matches!(it.kind, Decoration::Block | Decoration::BufferBlock))
}

impl Writer<'_> {
    /// If such twins have been written out of the module's order, the structs to write first next time.
    pub(super) fn misplaced_structs(&self) -> Option<Vec<Type>> {
        let module = self.module;
        if !self.has_addresses() && !module.types.structs().any(StructDef::has_row_major) {
            return None;
        }
        let (mut structs, mut latest, mut is_misplaced) = (Vec::new(), FxHashMap::default(), false);
        for &(ty, _) in &self.types.written {
            let Some(def) = module.types.struct_def(ty).filter(|def| !is_block(def)) else {
                continue;
            };
            let name = module.type_names[ty].and_then(|name| module.bytes(name));
            let (twin, has_row_major) =
                latest.entry((name, def.members.len())).or_insert((ty, false));
            *has_row_major |= def.has_row_major();
            is_misplaced |= *twin > ty && (*has_row_major || self.is_pointed_to(ty));
            *twin = ty.max(*twin);
            structs.push(ty);
        }
        structs.sort_unstable();
        is_misplaced.then_some(structs)
    }

    fn is_pointed_to(&self, pointee: Type) -> bool {
        let class = StorageClass::PhysicalStorageBuffer;
        let pointer = self.module.types.find(TypeKind::Pointer { class, pointee, stride: None });
        pointer.is_some_and(|pointer| self.types.id(self.module, pointer) != 0)
    }
}
