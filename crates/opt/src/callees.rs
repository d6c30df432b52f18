//! Which functions can be inlined, and what the inliner must know of each.

use lapidary_analysis::addresses::root;
use lapidary_analysis::calls::CallGraph;
use lapidary_ir::grammar::{Decoration, FunctionControl};
use lapidary_ir::{Func, Function, Module, Op, Table, Value};
use lapidary_options::Inline;
use lapidary_pass::Context;

/// What decides whether a function is inlined.
#[derive(Clone, Copy, Default)]
pub struct Callee {
    pub calls: u32,
    /// Whether it stays even with no call left.
    pub is_pinned: bool,
    pub may_inline: bool,
    /// For the pass to set.
    pub is_wanted: bool,
    pub depth: usize,
    /// Whether its one terminator at the top level is a return, and it has no other return.
    pub is_straight: bool,
    pub has_unreachable: bool,
    /// Whether it can end the invocation, which nothing in a continuing part may do.
    pub terminates: bool,
    /// Whether a parameter says more of its memory than some argument does, which would be lost.
    says_more: bool,
}

pub struct Callees {
    pub graph: CallGraph,
    pub facts: Table<Callee, Func>,
    /// Each after all that it calls.
    pub order: Vec<Func>,
}

impl Callees {
    /// Only a function that is called, and that `is_candidate` accepts by its calls, may be inlined.
    pub fn survey(module: &Module, cx: &mut Context, is_candidate: fn(&Callee) -> bool) -> Self {
        let graph = CallGraph::new(module, &mut cx.outlines);
        let (is_pinned, mut facts) = (graph.pinned(module), Table::<Callee, Func>::new());
        facts.resize(module.functions.len());
        for (call, callee) in graph.calls(module) {
            facts[callee].calls += 1;
            facts[callee].says_more |= says_more(module, callee, call);
        }
        for (func, function) in &module.functions {
            let callee = &mut facts[func];
            callee.is_pinned = is_pinned[func];
            if callee.calls > 0 && !callee.says_more && is_candidate(callee) {
                callee.look_into(module, cx, function);
            }
        }
        Self { order: graph.callees_first(module), graph, facts }
    }
}

impl Callee {
    fn look_into(&mut self, module: &Module, cx: &Context, function: &Function) {
        let (mut depth, mut returns, mut all_ordinary) = (0, 0, true);
        for &inst in function.body.iter().filter(|&&inst| module[inst].op.is_control()) {
            match module[inst].op {
                op if op.opens() => depth += 1,
                Op::End => {
                    let params = module.params(module.operands(inst)[0]);
                    all_ordinary &=
                        params.iter().all(|&it| cx.is_selectable(module, module[it].ty));
                    (self.depth, depth) = (self.depth.max(depth), depth - 1);
                }
                Op::Return => returns += 1,
                Op::Unreachable => self.has_unreachable = true,
                op => self.terminates |= op.halts(),
            }
        }
        self.is_straight =
            returns == 1 && function.body.last().is_some_and(|&it| module[it].op == Op::Return);
        let may_wrap = all_ordinary && cx.is_selectable(module, function.result);
        self.terminates |= self.has_unreachable && !may_wrap;
        self.may_inline = !function.body.is_empty()
            && (self.is_straight || may_wrap)
            && (function.control.0 & FunctionControl::DontInline.0 == 0
                || cx.mode.inline == Inline::All);
    }
}

fn says_more(module: &Module, callee: Func, call: Value) -> bool {
    let params = module.params(module.functions[callee].entry);
    params.iter().zip(&module.operands(call)[1..]).any(|(&param, &arg)| {
        [Decoration::Volatile, Decoration::Coherent].into_iter().any(|kind| {
            module.has_decoration(param, kind) && !module.has_decoration(root(module, arg), kind)
        })
    })
}
