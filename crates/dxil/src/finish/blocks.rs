//! Removes the blocks that only structure called for: empty arms, and the halves of straight code.
//!
//! A block that several edges lead to always stays, since that is where a wave comes together again.
//!
//! Drivers have mostly seen DXC's output, where a function has one return and a loop leaves to blocks
//! of its own. Without those, dxil-spirv crashes on some nests of loops or makes invalid code of them.

use std::ops::RangeInclusive;

use crate::llvm::{Block, Function, Kind, Module, Ty};

/// For each block that is gone, the one that took over its edges. A block may have thousands of
/// predecessors, so those are renamed together.
type Heirs = [Option<Block>];

pub fn tidy(module: &mut Module) {
    let mut functions = std::mem::take(&mut module.functions);
    for function in &mut functions {
        merge_returns(module, function);
        let (order, mut heirs) = (std::mem::take(&mut function.order), function.table());
        for &block in &order {
            if !function[block].code.is_empty() {
                while absorb_successor(module, function, block, &mut heirs) {}
            }
        }
        order.iter().for_each(|&block| rename_predecessors(function, block, &heirs));
        let is_exit = dedicated_exits(function, &order);
        for &block in order.iter().filter(|it| !is_exit[it.index()]) {
            rename_predecessors(function, block, &heirs);
            bypass(module, function, block, &mut heirs);
        }
        // Edges back come from blocks that may have gone since.
        order.iter().for_each(|&block| rename_predecessors(function, block, &heirs));
        function.order = order.into_iter().filter(|&it| !function[it].code.is_empty()).collect();
    }
    module.functions = functions;
}

fn merge_returns(module: &mut Module, function: &mut Function) {
    let last = |&block: &Block| Some((block, *function[block].code.last()?));
    let terminators = function.order.iter().filter_map(last);
    let returns = Vec::from_iter(terminators.filter(|it| module[it.1].kind == Kind::Return));
    if returns.len() > 1 {
        let end = function.add_block();
        function.order.push(end);
        function[end].code.push(module.add(Kind::Return, Ty::VOID, &[]));
        for (block, terminator) in returns {
            module[terminator].kind = Kind::Branch;
            function.add_edge(block, end);
        }
    }
}

/// The blocks that keep an edge out of a loop from going straight to where other edges go too.
/// In `order`, a loop reaches from its head to the last edge back.
fn dedicated_exits(function: &Function, order: &[Block]) -> Vec<bool> {
    let mut positions = function.table();
    order.iter().enumerate().for_each(|(position, it)| positions[it.index()] = position);
    // For each block, the span of its predecessors, and its innermost loop.
    let mut sources = function.table::<Option<[usize; 2]>>();
    let (mut loops, mut open) = (function.table(), Vec::<RangeInclusive<usize>>::new());
    for (position, &block) in order.iter().enumerate() {
        let own = function[block].predecessors.iter().map(|it| positions[it.index()]);
        let span = own.clone().min().zip(own.max());
        while open.pop_if(|it| *it.end() < position).is_some() {}
        open.extend(span.map(|it| position..=it.1).filter(|it| !it.is_empty()));
        (sources[block.index()], loops[block.index()]) =
            (span.map(Into::into), open.last().cloned());
    }
    let mut is_exit = function.table();
    for &block in order {
        let own = &function[block];
        if let (&[from], &[to]) = (&own.predecessors[..], &own.successors[..])
            && let Some(within) = &loops[from.index()]
        {
            is_exit[block.index()] = !within.contains(&positions[to.index()])
                && sources[to.index()].iter().flatten().any(|it| !within.contains(it));
        }
    }
    is_exit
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
