//! Mends the declarations of buffers' counters.

use lapidary_ir::grammar::Decoration;
use lapidary_ir::{Module, TypeKind};
use rustc_hash::FxHashSet;

use lapidary_analysis::places::descriptor_levels;
use lapidary_edit::set_pointee;

/// DXC gives an array of counters a stride, which no array of blocks may have.
pub fn drop_strides(module: &mut Module) {
    for global in module.globals.clone() {
        if let Some(TypeKind::Array { element, len, stride: Some(_) }) =
            module.pointee(global).map(|ty| module.types[ty])
            && descriptor_levels(module, global) > 0
        {
            let array = module.types.intern(TypeKind::Array { element, len, stride: None });
            set_pointee(module, global, array);
        }
    }
}

/// With `-fspv-reflect`, DXC decorates a buffer with its counter, and declares the counter second.
/// `OpDecorateId` may name only what comes before its target.
pub fn declare_first(module: &mut Module) {
    let mut waiting: FxHashSet<_> = module.globals.iter().copied().collect();
    let counters_first = module.globals.iter().flat_map(|global| {
        let counters =
            module.decorations(*global).iter().filter(|it| it.kind == Decoration::CounterBuffer);
        // A variable with no initial value uses no other global.
        let counters =
            counters.flat_map(|it| &it.operands).filter(|&&it| module.operands(it).is_empty());
        counters.chain([global])
    });
    module.globals = counters_first.copied().filter(|global| waiting.remove(global)).collect();
}
