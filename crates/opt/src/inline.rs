//! Copies the bodies of functions to their calls, where that is worth it.
//!
//! Drivers inline everything themselves, so a copy earns its place only by making the module smaller
//! or, at `-O`, by being small enough to fold into its surroundings. Callees are decided first, so
//! that the size of a function counts what will be inlined into it.

use lapidary_ir::{Func, Module, Op, Table};

use crate::callees::Callees;
use crate::inliner::Inliner;
use lapidary_analysis::size::{FUNCTION_WORDS, PARAM_WORDS, of_body};
use lapidary_options::{Inline, Level};
use lapidary_pass::Context;
use lapidary_pass::{Body, Mode, Pass, Result};

pub static PASS: Pass = Pass {
    name: "inline",
    summary: "Inline the functions that are small, within a budget for growth",
    body: Body::Function(|module, cx| run(module, cx, InlineBudget::of(cx.mode))),
    ..Pass::OPTIMISATION
};

/// The same with a budget of its own, for a trial.
pub static SMALL: Pass =
    Pass { body: Body::Function(|module, cx| run(module, cx, InlineBudget::SMALL)), ..PASS };
/// And with a large one.
pub static LARGE: Pass =
    Pass { body: Body::Function(|module, cx| run(module, cx, InlineBudget::LARGE)), ..PASS };

/// The words of a call, or of a return with its value.
const CALL_WORDS: u64 = 4;
/// What a constant argument, or a local that need no longer be in memory, is likely to save.
const FOLDED_WORDS: u64 = 6;
/// Not even `--inline=all` adds more words than this, which is a quarter of what ids allow.
const MAX_GROWTH: u64 = 4 << 20;

/// How much to inline beyond what plainly makes the module smaller.
#[derive(Clone, Copy)]
struct InlineBudget {
    /// A function of this many words is inlined,
    words: u64,
    /// until the module has grown by this share.
    percent: u64,
}

impl InlineBudget {
    const NONE: Self = Self { words: 0, percent: 0 };
    const SMALL: Self = Self { words: 100, percent: 15 };
    const LARGE: Self = Self { words: u64::MAX, percent: 300 };
    const ALL: Self = Self { words: u64::MAX, percent: u64::MAX };

    fn of(mode: Mode) -> Self {
        match (mode.inline, mode.level) {
            (Inline::All, _) => Self::ALL,
            (_, Level::Size) => Self::NONE,
            _ => Self::SMALL,
        }
    }
}

fn run(module: &mut Module, cx: &mut Context, limits: InlineBudget) -> Result {
    if cx.mode.inline == Inline::None || module.functions.len() < 2 {
        return Ok(());
    }
    let mut callees = Callees::survey(module, cx, |_| true);
    let (mut sizes, mut call_costs) = (Table::<u64, Func>::new(), Table::<u64, Func>::new());
    for (func, function) in &module.functions {
        sizes[func] = of_body(module, &function.body);
    }
    for (call, callee) in callees.graph.calls(module) {
        let args = &module.operands(call)[1..];
        let folds = |op: Op| op.is_constant() || op == Op::Local;
        let folded = args.iter().filter(|&&arg| folds(module[arg].op)).count() as u64;
        call_costs[callee] += CALL_WORDS + args.len() as u64 + folded * FOLDED_WORDS;
    }
    let mut budget =
        (sizes.values().sum::<u64>().saturating_mul(limits.percent) / 100).min(MAX_GROWTH);
    for position in 0..callees.order.len() {
        let func = callees.order[position];
        let function = &module.functions[func];
        let inlined = callees.graph.calls_in(module, func).map(|(_, callee)| callee);
        sizes[func] +=
            inlined.filter(|&it| callees.facts[it].is_wanted).map(|it| sizes[it]).sum::<u64>();

        let callee = &mut callees.facts[func];
        let params = module.params(function.entry).len() as u64;
        // The return goes with the call.
        let size = sizes[func].saturating_sub(CALL_WORDS);
        let freed = if callee.is_pinned { 0 } else { size + FUNCTION_WORDS + params * PARAM_WORDS };
        let growth = (size * u64::from(callee.calls)).saturating_sub(freed + call_costs[func]);
        let is_worth_it = growth == 0 || size <= limits.words;
        if callee.may_inline && is_worth_it && growth <= budget {
            callee.is_wanted = true;
            budget -= growth;
        }
    }
    Inliner::copying(&PASS, &callees).run(module, cx);
    Ok(())
}
