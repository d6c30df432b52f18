//! Copies the bodies of functions to their calls, where that is worth it.
//!
//! Drivers inline everything themselves, so a copy earns its place only by making the module smaller
//! or, at `-O`, by being small enough to fold into its surroundings. Callees are decided first, so
//! that the size of a function counts what will be inlined into it.

use lapidary_ir::{Func, Module, Op, Table};

use crate::context::Context;
use crate::inliner::{Callees, Inliner};
use crate::runner::{Pass, Run};
use crate::{Inline, Level};

pub static PASS: Pass = Pass {
    name: "inline",
    summary: "Inline the functions that are small, within a budget for growth",
    run: Run::Alone(run),
};

/// The words of a function's header, label, return and end, and a share of its type and name.
const FUNCTION_WORDS: u64 = 16;
/// The words of a call, and of a parameter's declaration.
const CALL_WORDS: u64 = 4;
const PARAM_WORDS: u64 = 3;
/// What a constant argument, or a local that need no longer be in memory, is likely to save.
const FOLDED_WORDS: u64 = 6;

/// At `-O`, a function of this many words is inlined even if the module grows,
const SMALL_WORDS: u64 = 100;
/// until it has grown by this share.
const GROWTH_PERCENT: u64 = 15;
/// Not even `--inline=all` adds more words than this, which is a quarter of what ids allow.
const MAX_GROWTH: u64 = 4 << 20;

fn run(module: &mut Module, cx: &mut Context) {
    if cx.settings.inline == Inline::None || module.functions.len() < 2 {
        return;
    }
    let mut callees = Callees::survey(module, cx);
    let (mut sizes, mut call_costs) = (Table::<u64, Func>::new(), Table::<u64, Func>::new());
    for (func, function) in &module.functions {
        for &inst in &function.body {
            let operands = module.operands(inst);
            sizes[func] += operands.len() as u64 + 3;
            if let Some(callee) = module.callee(inst) {
                let folds = |op: Op| op.is_constant() || op == Op::Local;
                let folded = operands.iter().filter(|&&arg| folds(module[arg].op)).count() as u64;
                call_costs[callee] +=
                    CALL_WORDS + operands.len() as u64 - 1 + folded * FOLDED_WORDS;
            }
        }
    }
    let mut budget = match (cx.settings.inline, cx.settings.level) {
        (Inline::All, _) => MAX_GROWTH,
        (_, Level::Size) => 0,
        _ => sizes.values().sum::<u64>() * GROWTH_PERCENT / 100,
    };
    for position in 0..callees.order.len() {
        let func = callees.order[position];
        let function = &module.functions[func];
        let inlined = function.body.iter().filter_map(|&inst| module.callee(inst));
        sizes[func] +=
            inlined.filter(|&it| callees.facts[it].is_wanted).map(|it| sizes[it]).sum::<u64>();

        let callee = &mut callees.facts[func];
        let params = module.params(function.entry).len() as u64;
        // The return goes with the call.
        let size = sizes[func].saturating_sub(CALL_WORDS);
        let freed = if callee.is_pinned { 0 } else { size + FUNCTION_WORDS + params * PARAM_WORDS };
        let growth = (size * u64::from(callee.calls)).saturating_sub(freed + call_costs[func]);
        let is_worth_it = growth == 0 || size <= SMALL_WORDS || cx.settings.inline == Inline::All;
        if callee.may_inline && is_worth_it && growth <= budget {
            callee.is_wanted = true;
            budget -= growth;
        }
    }
    Inliner::copying(&PASS, &callees).run(module, cx);
}
