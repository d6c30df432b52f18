//! Removes the instructions that lead to no effect. Most are lanes of a vector that nothing reads.
//!
//! A store counts only once something that counts reads its array, so unread columns go too.

use rustc_hash::FxHashMap;

use crate::llvm::{Kind, Module, Val};
use crate::ops::{Dx, Effect};

pub fn remove(module: &mut Module) {
    let (mut pending, mut stores) = (Vec::new(), FxHashMap::<Val, Vec<Val>>::default());
    for inst in module.instructions() {
        match module[inst].kind {
            Kind::Store => stores.entry(module.array_of(inst)).or_default().push(inst),
            _ if has_effect(module, inst) => pending.push(inst),
            _ => {}
        }
    }
    let mut is_live = vec![false; module.value_count()];
    pending.iter().for_each(|it| is_live[it.index()] = true);
    while let Some(inst) = pending.pop() {
        let reads =
            matches!(module[inst].kind, Kind::Load | Kind::Atomic(_) | Kind::CompareExchange);
        let stores = reads.then(|| stores.remove(&module.array_of(inst))).flatten();
        let needed = module.operands(inst).iter().chain(stores.iter().flatten());
        pending.extend(needed.filter(|it| !std::mem::replace(&mut is_live[it.index()], true)));
    }
    for function in &mut module.functions {
        for block in function.order.clone() {
            function[block].code.retain(|it| is_live[it.index()]);
        }
    }
}

fn has_effect(module: &Module, inst: Val) -> bool {
    match module[inst].kind {
        Kind::Call => Dx::of(module, inst)
            .is_some_and(|it| matches!(it.0.effect(), Effect::Write | Effect::Barrier)),
        Kind::Atomic(_) | Kind::CompareExchange | Kind::Return | Kind::Branch | Kind::Switch => {
            true
        }
        _ => false,
    }
}
