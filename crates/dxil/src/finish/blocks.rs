//! Removes the blocks that only structure called for: empty arms, and the halves of straight code.
//!
//! A block that several edges lead to always stays, since that is where a wave comes together again.

use crate::llvm::{Block, Function, Kind, Module};

/// For each block that is gone, the one that took over its edges. A block may have thousands of
/// predecessors, so those are renamed together.
type Heirs = [Option<Block>];

pub fn tidy(module: &mut Module) {
    let mut functions = std::mem::take(&mut module.functions);
    for function in &mut functions {
        let (order, mut heirs) = (std::mem::take(&mut function.order), function.table());
        for &block in &order {
            if !function[block].code.is_empty() {
                while absorb_successor(module, function, block, &mut heirs) {}
            }
        }
        for &block in &order {
            rename_predecessors(function, block, &heirs);
            bypass(module, function, block, &mut heirs);
        }
        // Edges back come from blocks that may have gone since.
        order.iter().for_each(|&block| rename_predecessors(function, block, &heirs));
        function.order = order.into_iter().filter(|&it| !function[it].code.is_empty()).collect();
    }
    module.functions = functions;
}

/// Appends the one block that follows, if nothing else leads there.
fn absorb_successor(
    module: &Module,
    function: &mut Function,
    block: Block,
    heirs: &mut Heirs,
) -> bool {
    let [next] = function[block].successors[..] else { return false };
    let has_phis = module[function[next].code[0]].kind == Kind::Phi;
    if function[next].predecessors.len() > 1 || has_phis {
        return false;
    }
    let absorbed = std::mem::take(&mut function[next]);
    heirs[next.index()] = Some(block);
    let own = &mut function[block];
    own.code.pop();
    own.code.extend(absorbed.code);
    own.successors = absorbed.successors;
    true
}

/// Leads the one edge into an empty block straight on, unless there is such an edge already.
fn bypass(module: &mut Module, function: &mut Function, block: Block, heirs: &mut Heirs) {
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
    heirs[block.index()] = Some(from);
    function[block] = Default::default();
}

fn rename_predecessors(function: &mut Function, block: Block, heirs: &Heirs) {
    for predecessor in &mut function[block].predecessors {
        while let Some(heir) = heirs[predecessor.index()] {
            *predecessor = heir;
        }
    }
}
