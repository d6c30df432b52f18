//! Declares each buffer's counter before the buffer.
//!
//! With `-fspv-reflect`, DXC decorates a buffer with its counter, and declares the counter second.
//! `OpDecorateId` may name only what comes before its target.

use lapidary_ir::Module;
use lapidary_ir::grammar::Decoration;
use rustc_hash::FxHashSet;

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
