//! Removes the instructions that lead to no effect. Most are lanes of a vector that nothing reads.

use crate::llvm::{Kind, Module, Val};
use crate::ops::{Dx, Effect};

pub fn remove(module: &mut Module) {
    let mut is_live = vec![false; module.value_count()];
    let mut pending = Vec::new();
    for inst in module.functions.iter().flat_map(|it| it.instructions().rev()) {
        if !is_live[inst.index()] && has_effect(module, inst) {
            is_live[inst.index()] = true;
            pending.push(inst);
        }
        while let Some(user) = pending.pop() {
            let operands = module.operands(user).iter();
            pending
                .extend(operands.filter(|it| !std::mem::replace(&mut is_live[it.index()], true)));
        }
    }
    for function in &mut module.functions {
        for position in 0..function.order.len() {
            let block = function.order[position];
            function[block].code.retain(|it| is_live[it.index()]);
        }
    }
}

fn has_effect(module: &Module, inst: Val) -> bool {
    match module[inst].kind {
        Kind::Call => Dx::of(module, inst)
            .is_some_and(|it| matches!(it.0.effect(), Effect::Write | Effect::Barrier)),
        Kind::Store | Kind::Atomic(_) | Kind::CompareExchange => true,
        kind => matches!(kind, Kind::Return | Kind::Branch | Kind::Switch),
    }
}
