//! Puts a run's log into words.

use std::collections::{BTreeMap, HashMap, HashSet};

use lapidary_ir::grammar::FunctionControl;
use lapidary_ir::{Module, Op, Value};
use lapidary_opt::sweep::{
    apply_rules, combine_loads, combine_stores, fold_branches, fold_constants, forward_stores,
    number_values, remove_dead_stores, simplify_branches, vectorise,
};
use lapidary_opt::{
    evaluate_calls, fold_constant_globals, hoist_duplicates, hoist_invariants, inline,
    inline_single_calls, remove_dead_code, remove_loop_guards, remove_unread_variables,
    unroll_loops,
};
use lapidary_pass::Pass;
use lapidary_passes::{KeptLoad, Obstacle, Report, Rewrite, Role, Rolled};
use serde::Serialize;

use super::sources::{SourceLine, Sources};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Missed,
    Calls,
    Memory,
    Loops,
    Rules,
    Other,
}

#[derive(Serialize)]
pub struct Remark {
    pub place: Option<SourceLine>,
    pub kind: Kind,
    pub text: String,
    pub count: u32,
}

/// By file and line, and those with no line last.
pub fn gather(module: &Module, report: &Report, sources: &Sources) -> Vec<Remark> {
    let mut counts = BTreeMap::new();
    let mut add = |inst: Option<Value>, (kind, text)| {
        let place = inst.and_then(|inst| sources.place(module, inst));
        *counts.entry((place.is_none(), place, kind, text)).or_insert(0) += 1;
    };
    let rules: HashMap<_, _> =
        lapidary_algebra::rules().map(|(set, rule)| (set.name(rule), set.text(rule))).collect();
    for rewrite in &report.log {
        if let Some(remark) = done(module, rewrite, &rules) {
            add(rewrite.inst, remark);
        }
    }
    report.kept.iter().for_each(|kept| add(None, (Kind::Missed, kept.to_string())));
    let mut left: HashSet<_> =
        module.functions.values().flat_map(|it| it.body.iter().copied()).collect();
    for &inst in &left {
        if let Some(callee) = module.callee(inst).map(|func| &module.functions[func]) {
            let why = match callee.control.0 & FunctionControl::DontInline.0 != 0 {
                true => "it is marked `DontInline`".into(),
                false => format!(
                    "a copy of its {} instructions would not pay; `--inline=all` copies it anyway",
                    callee.body.len()
                ),
            };
            add(
                Some(inst),
                (
                    Kind::Missed,
                    format!("the call to {} was kept: {why}", function(module, callee.value)),
                ),
            );
        }
    }
    // The last word on each load counts.
    for kept in report.kept_loads.iter().rev().filter(|kept| left.remove(&kept.load)) {
        add(
            Some(kept.load),
            (Kind::Missed, format!("this load was kept: {}", why_kept(module, kept, sources))),
        );
    }
    for kept in &report.kept_loops {
        let text = format!("this loop was not unrolled: {}", why_rolled(kept.reason));
        add(Some(kept.opener), (Kind::Missed, text));
    }
    counts
        .into_iter()
        .map(|((_, place, kind, text), count)| Remark { place, kind, text, count })
        .collect()
}

fn function(module: &Module, value: Value) -> String {
    // glslang adds the types of the parameters.
    let name = module.names[value].and_then(|it| module.bytes(it)).map(String::from_utf8_lossy);
    name.map_or("a function".into(), |name| {
        format!("`{}`", name.split('(').next().unwrap_or_default())
    })
}

/// Housekeeping, such as promoting a local, goes without saying.
fn done(module: &Module, rewrite: &Rewrite, rules: &HashMap<&str, &str>) -> Option<(Kind, String)> {
    let (Rewrite { name, .. }, is) = (*rewrite, |pass: &Pass| pass.name == rewrite.pass);
    let Some(op) = rewrite.op else {
        let pass = lapidary_passes::named(rewrite.pass).ok()?;
        let role = if pass.role == Role::Lowering { "lowering" } else { "effect" };
        return Some((Kind::Other, format!("{role} `{}`: {}", pass.name, pass.summary)));
    };
    if is(&inline::PASS) || is(&inline_single_calls::PASS) {
        return Some((Kind::Calls, format!("inlined {}", function(module, rewrite.callee?))));
    }
    if is(&apply_rules::PASS) || is(&apply_rules::late::PASS) {
        let text = rules.get(name).and_then(|it| it.split(" if ").next()?.split(" needs ").next());
        let text = text.map(|it| format!(": {it}")).unwrap_or_default();
        return Some((Kind::Rules, format!("rule `{name}`{text}")));
    }
    let is_load = op == Op::Load;
    let decides = matches!(name, "if" | "switch" | "exit");
    #[rustfmt::skip]
    let remarks = [
        (&combine_loads::PASS, true, Kind::Memory, "combined this load with an earlier one"),
        (&number_values::PASS, is_load, Kind::Memory, "combined this load with an earlier one"),
        (&forward_stores::PASS, true, Kind::Memory, "gave this load the value of an earlier store"),
        (&combine_stores::PASS, true, Kind::Memory, "stored the whole vector in place of its lanes"),
        (&remove_dead_stores::PASS, name == "write-back", Kind::Memory, "removed a store of what was already there"),
        (&remove_dead_stores::PASS, true, Kind::Memory, "removed a store that is overwritten unseen"),
        (&remove_unread_variables::PASS, true, Kind::Memory, "removed a store that nothing reads"),
        (&fold_constant_globals::PASS, true, Kind::Memory, "folded a global that only ever holds one constant"),
        (&evaluate_calls::PASS, true, Kind::Calls, "worked out this call, whose arguments are constants"),
        (&remove_loop_guards::PASS, true, Kind::Loops, "removed the guard of a loop that is sure to end"),
        (&hoist_duplicates::PASS, op != Op::Access, Kind::Other, "shared this work with an earlier branch"),
        (&unroll_loops::PASS, true, Kind::Loops, "unrolled this loop"),
        (&hoist_invariants::PASS, op != Op::Access, Kind::Loops, "moved invariant work out of the loop"),
        (&fold_branches::PASS, name == "loop-runs-once", Kind::Loops, "removed a loop that runs once"),
        (&remove_dead_code::PASS, op == Op::Loop, Kind::Loops, "removed a loop with no effect"),
        (&fold_branches::PASS, decides, Kind::Other, "took the branch, whose condition is known"),
        (&simplify_branches::PASS, name == "select", Kind::Other, "removed the branch, and selects its results"),
        (&fold_constants::PASS, op.is_arithmetic(), Kind::Other, "folded constants"),
        (&number_values::PASS, op.is_arithmetic() || op.is_texture(), Kind::Other, "reused an earlier result"),
        (&vectorise::PASS, true, Kind::Other, "made one vector operation of its lanes"),
    ];
    let (.., kind, text) = remarks.into_iter().find(|&(pass, applies, ..)| is(pass) && applies)?;
    Some((kind, text.into()))
}

fn why_rolled(reason: Rolled) -> String {
    let why = match reason {
        Rolled::Uncounted => "its start, step or bound is not a plain constant".into(),
        Rolled::Exits => "its copies could not `break` or `continue` as it does".into(),
        Rolled::TooManyTrips { limit } => format!("it is not known to end within {limit} trips"),
        Rolled::TooLarge { words, copies } => format!(
            "each trip would take about {} bytes, and the budget for growth has room for {copies}",
            4 * words
        ),
    };
    why + "; the driver still gets the hint"
}

fn why_kept(module: &Module, kept: &KeptLoad, sources: &Sources) -> String {
    let own = sources.place(module, kept.load).map(|it| it.0);
    let the = |what| match kept.blocker.and_then(|it| sources.place(module, it)) {
        Some((file, line)) if Some(file) == own => format!("the {what} on line {line}"),
        Some((file, line)) => format!("the {what} at {}:{line}", sources.files[file].name),
        None => format!("an earlier {what}"),
    };
    match kept.obstacle {
        Obstacle::Watched => "its memory is volatile or coherent".into(),
        Obstacle::OtherBinding => {
            format!("{} may alias it; declare one of the buffers `restrict`", the("store"))
        }
        Obstacle::Store => format!("{} may be to the same element", the("store")),
        Obstacle::NotForwarded => format!(
            "it may not see what {} wrote, as in a helper invocation or through a format that converts",
            the("store")
        ),
        Obstacle::Barrier => format!("{} lets it see what other invocations wrote", the("barrier")),
        Obstacle::Call => format!("{} may write it", the("call")),
        _ => format!("{} may write it", the("instruction")),
    }
}
