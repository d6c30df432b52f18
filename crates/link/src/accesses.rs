//! How a stage reads its inputs and writes its outputs.

use lapidary_ir::grammar::{ExecutionModel, StorageClass};
use lapidary_ir::{Effect, Module, Op, TypeKind, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use lapidary_analysis::addresses::{address, root};
use lapidary_analysis::lanes;

#[derive(Default)]
pub struct Reads {
    /// The lanes of each input that are read.
    pub lanes: FxHashMap<Value, lanes::Mask>,
    /// Those that are used otherwise than by loading a scalar or a vector.
    pub pinned: FxHashSet<Value>,
}

impl Reads {
    pub fn of(module: &Module) -> Self {
        let (mut reads, mut read) = (Self::default(), module.table());
        for &inst in module.functions.values().flat_map(|function| function.body.iter().rev()) {
            lanes::mark_read(module, &mut read, inst);
            let (op, count) = (module[inst].op, module.types.shape(module[inst].ty).lanes);
            for &pointer in module.operands(inst).iter().filter(|_| op != Op::Access) {
                if module.types.storage_class(module[pointer].ty) != Some(StorageClass::Input) {
                    continue;
                }
                let (variable, indices) = address(module, pointer);
                let whole = module.pointee(variable).map(|ty| module.types[ty]);
                let lane = indices.get(usize::from(matches!(whole, Some(TypeKind::Array { .. }))));
                *reads.lanes.entry(variable).or_default() |= match lane.map(|&it| module.bits(it)) {
                    Some(Some(lane @ ..4)) => 1 << lane,
                    None if count > 1 => read[inst],
                    _ => lanes::Mask::MAX,
                };
                reads.pinned.extend((op != Op::Load || count == 0).then_some(variable));
            }
        }
        reads
    }
}

pub struct Store {
    /// Its place in its function's body.
    pub position: usize,
    /// What it stores, if it is to the whole variable.
    pub whole: Option<Value>,
    /// Whether it stands at the top level of a stage that makes one vertex.
    pub always_runs: bool,
}

#[derive(Default)]
pub struct Writes {
    pub stores: FxHashMap<Value, Vec<Store>>,
    /// Those that must stay outputs: their pointers are passed on, or other invocations read them.
    pub pinned: FxHashSet<Value>,
    /// Whether every point at which the next stage takes the outputs is known.
    pub can_copy_out: bool,
}

impl Writes {
    pub fn of(module: &Module) -> Self {
        use ExecutionModel as M;
        let entry = &module.entry_points[0];
        let is_single = matches!(entry.model, M::Vertex | M::TessellationEvaluation);
        let mut writes =
            Self { can_copy_out: is_single || entry.model == M::Geometry, ..Self::default() };
        for function in module.functions.values() {
            let mut depth = 0;
            for (position, &inst) in function.body.iter().enumerate() {
                let (op, operands) = (module[inst].op, module.operands(inst));
                depth += i32::from(op.opens()) - i32::from(op == Op::End);
                // It may emit a vertex to a stream.
                writes.can_copy_out &=
                    is_single || !(op.is_opaque() && op.effect() == Effect::Write);
                for &pointer in operands.iter().filter(|&&it| {
                    module.types.storage_class(module[it].ty) == Some(StorageClass::Output)
                }) {
                    let variable = root(module, pointer);
                    match op {
                        Op::Access => {}
                        Op::Load if is_single || entry.model == M::Geometry => {}
                        Op::Store => writes.stores.entry(variable).or_default().push(Store {
                            position,
                            whole: (pointer == variable).then_some(operands[1]),
                            always_runs: is_single
                                && depth == 0
                                && function.value == entry.function,
                        }),
                        _ => _ = writes.pinned.insert(variable),
                    }
                }
            }
        }
        writes
    }
}
