//! Drops the parameters that a function does not use or always gets alike, and a result that no
//! caller uses.
//!
//! ```text
//! fn @f(%a: u32, %b: u32, %c: u32) { call @g(%a, %b) }      fn @f(%a: u32) { call @g(%a, 7) }
//! call @f(%x, 7, %y)                                   =>   call @f(%x)
//! call @f(%y, 7, %z)                                        call @f(%y)
//! ```

use lapidary_ir::{Flags, Func, Module, Op, Table, Type, Value};

use lapidary_analysis::body::BodyInfo;
use lapidary_analysis::calls::CallGraph;
use lapidary_pass::Context;
use lapidary_pass::{Body, Pass, Result};

pub static PASS: Pass = Pass {
    name: "trim-signatures",
    summary: "Drop unused and constant parameters, and unused results",
    body: Body::Function(run),
    ..Pass::OPTIMISATION
};

fn run(module: &mut Module, cx: &mut Context) -> Result {
    if module.functions.len() < 2 {
        return Ok(());
    }
    let (graph, mut info) = (CallGraph::new(module, &mut cx.outlines), BodyInfo::new(module));
    let mut calls = Table::<Vec<(Func, Value)>, Func>::new();
    for (func, function) in &module.functions {
        info.add(module, &function.body);
        graph.calls_in(module, func).for_each(|(call, callee)| calls[callee].push((func, call)));
    }
    let (mut order, is_pinned) = (graph.callees_first(module), graph.pinned(module));
    order.retain(|&func| {
        !is_pinned[func] && !calls[func].is_empty() && !module.functions[func].body.is_empty()
    });
    // Constants travel down the calls, and the news that a value is unused travels up.
    for &func in order.iter().rev() {
        fix_constants(module, cx, &mut info, func, &calls[func]);
        drop_result(module, cx, &mut info, func, &calls[func]);
    }
    for &func in &order {
        drop_params(module, cx, &mut info, func, &calls[func]);
    }
    Ok(())
}

fn fix_constants(
    module: &mut Module,
    cx: &mut Context,
    info: &mut BodyInfo,
    func: Func,
    calls: &[(Func, Value)],
) {
    let (entry, mut has_changed) = (module.functions[func].entry, false);
    for at in 0..module.params(entry).len() {
        let (param, arg) = (module.params(entry)[at], module.operands(calls[0].1)[at + 1]);
        if (module[arg].op.is_constant() || matches!(module[arg].op, Op::Global | Op::Spec))
            && calls.iter().all(|call| module.operands(call.1)[at + 1] == arg)
            && info.uses(param) > 0
            && !module[param].flags.contains(Flags::DECORATED)
            && cx.spend(&PASS, "constant-parameter", module, param)
        {
            module.operands_mut(entry)[at] = module.duplicate(param);
            module.replace(param, arg);
            has_changed = true;
        }
    }
    if has_changed {
        module.functions[func].body.clone().into_iter().for_each(|inst| module.resolve(inst));
        cx.revisit(module, func);
    }
}

fn drop_result(
    module: &mut Module,
    cx: &mut Context,
    info: &mut BodyInfo,
    func: Func,
    calls: &[(Func, Value)],
) {
    let value = module.functions[func].value;
    let is_unused = |&(_, call): &(Func, Value)| {
        info.uses(call) == 0 && !module[call].flags.contains(Flags::DECORATED)
    };
    if module.functions[func].result == Type::VOID
        || !calls.iter().all(is_unused)
        || module[value].flags.contains(Flags::DECORATED)
        || !cx.spend(&PASS, "unused-result", module, value)
    {
        return;
    }
    for inst in module.functions[func].body.clone() {
        if let (Op::Return, &[result]) = (module[inst].op, module.operands(inst)) {
            info.add_uses(result, -1);
            module.set_operands(inst, &[]);
        }
    }
    for &(_, call) in calls {
        (module[call].ty, module[call].flags, module.names[call]) =
            (Type::VOID, Flags::empty(), None);
    }
    (module.functions[func].result, module[value].flags) = (Type::VOID, Flags::empty());
    cx.revisit(module, func);
}

fn drop_params(
    module: &mut Module,
    cx: &mut Context,
    info: &mut BodyInfo,
    func: Func,
    calls: &[(Func, Value)],
) {
    let entry = module.functions[func].entry;
    let stays = |&param: &Value| {
        info.uses(param) > 0 || !cx.spend(&PASS, "unused-parameter", module, param)
    };
    let kept: Vec<bool> = module.params(entry).iter().map(stays).collect();
    if !kept.contains(&false) {
        return;
    }
    module.retain_operands(entry, |at| kept[at]);
    for &(caller, call) in calls {
        for (&arg, _) in module.operands(call)[1..].iter().zip(&kept).filter(|it| !it.1) {
            info.add_uses(arg, -1);
            if info.uses(arg) == 0 && !module[arg].op.is_constant() {
                cx.revisit(module, caller);
            }
        }
        module.retain_operands(call, |at| at == 0 || kept[at - 1]);
    }
}
