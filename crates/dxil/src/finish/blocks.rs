//! Removes the blocks that only structure called for: empty arms, and the halves of straight code.
//!
//! A block that several edges lead to always stays, since that is where a wave comes together again.

use crate::llvm::{Block, Function, Kind, Module};

pub fn tidy(module: &mut Module) {
    let mut functions = std::mem::take(&mut module.functions);
    for function in &mut functions {
        let order = std::mem::take(&mut function.order);
        for &block in &order {
            if !function[block].code.is_empty() {
                while absorb_successor(module, function, block) {}
            }
        }
        order.iter().for_each(|&block| bypass(module, function, block));
        function.order = order.into_iter().filter(|&it| !function[it].code.is_empty()).collect();
    }
    module.functions = functions;
}

/// Appends the one block that follows, if nothing else leads there.
fn absorb_successor(module: &Module, function: &mut Function, block: Block) -> bool {
    let [next] = function[block].successors[..] else { return false };
    let has_phis = module[function[next].code[0]].kind == Kind::Phi;
    if function[next].predecessors.len() > 1 || has_phis {
        return false;
    }
    let absorbed = std::mem::take(&mut function[next]);
    absorbed.successors.iter().for_each(|&after| rename_predecessor(function, after, next, block));
    let own = &mut function[block];
    own.code.pop();
    own.code.extend(absorbed.code);
    own.successors = absorbed.successors;
    true
}

/// Leads the one edge into an empty block straight on, unless there is such an edge already.
fn bypass(module: &mut Module, function: &mut Function, block: Block) {
    let own = &function[block];
    let (&[jump], &[from], &[to]) = (&own.code[..], &own.predecessors[..], &own.successors[..])
    else {
        return;
    };
    let branch = *function[from].code.last().expect("a block ends in a terminator");
    let hints = [jump, branch].map(|it| module[it].attachment);
    if module[branch].kind != Kind::Branch
        || function[from].successors.contains(&to)
        || hints.iter().all(Option::is_some)
    {
        return;
    }
    module[branch].attachment = hints[0].or(hints[1]);
    function[from].successors.iter_mut().filter(|it| **it == block).for_each(|it| *it = to);
    rename_predecessor(function, to, block, from);
    function[block] = Default::default();
}

fn rename_predecessor(function: &mut Function, of: Block, old: Block, new: Block) {
    function[of].predecessors.iter_mut().filter(|it| **it == old).for_each(|it| *it = new);
}
