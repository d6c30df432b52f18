//! Makes `discard` demote to a helper invocation, where naga would end the invocation.
//!
//! Only the invocation's neighbours can tell the two apart, by a derivative or a subgroup operation
//! that comes later. A module with none keeps `OpKill`, which needs no feature of the device.

use lapidary_grammar::Capability;
use lapidary_ir::Op;
use naga::{Barrier, Block, Expression, Function, SampleLevel, Statement};

/// What some code may do.
#[derive(Clone, Copy, Default)]
struct Summary {
    discards: bool,
    reads_neighbours: bool,
    must_demote: bool,
}

impl Summary {
    fn then(self, next: Self) -> Self {
        Self {
            discards: self.discards || next.discards,
            reads_neighbours: self.reads_neighbours || next.reads_neighbours,
            must_demote: self.must_demote
                || next.must_demote
                || self.discards && next.reads_neighbours,
        }
    }

    fn of(block: &Block, function: &Function, callees: &[Self]) -> Self {
        let of = |block| Self::of(block, function, callees);
        let reading = |reads_neighbours| Self { reads_neighbours, ..Self::default() };
        let each = block.iter().map(|statement| match statement {
            Statement::Kill => Self { discards: true, ..Self::default() },
            Statement::Emit(range) => {
                reading(range.clone().any(|it| takes_derivative(&function.expressions[it])))
            }
            Statement::SubgroupBallot { .. }
            | Statement::SubgroupGather { .. }
            | Statement::SubgroupCollectiveOperation { .. } => reading(true),
            Statement::Call { function, .. } => callees[function.index()],
            Statement::Block(block) => of(block),
            Statement::If { accept, reject, .. } => of(accept).then(of(reject)),
            Statement::Switch { cases, .. } => {
                cases.iter().map(|case| of(&case.body)).fold(Self::default(), Self::then)
            }
            Statement::Loop { body, continuing, .. } => {
                let mut continuing = of(continuing);
                // SPIR-V allows no `OpKill` there.
                continuing.must_demote |= continuing.discards;
                let once = of(body).then(continuing);
                once.then(once)
            }
            _ => Self::default(),
        });
        each.fold(Self::default(), Self::then)
    }
}

fn takes_derivative(expression: &Expression) -> bool {
    matches!(
        expression,
        Expression::Derivative { .. }
            | Expression::ImageSample { level: SampleLevel::Auto | SampleLevel::Bias(_), .. }
    )
}

/// If they must demote, puts a memory barrier in place of each `discard`. WGSL has no other source
/// of one, and naga goes on writing the code after it. The module must have been validated.
pub(super) fn mark(module: &mut naga::Module) {
    let mut callees = Vec::new();
    // naga keeps callees first.
    for (_, function) in module.functions.iter() {
        callees.push(Summary::of(&function.body, function, &callees));
    }
    let mut entries = module.entry_points.iter().map(|entry| &entry.function);
    let is_needed = entries.any(|it| Summary::of(&it.body, it, &callees).must_demote)
        || callees.iter().any(|it| it.must_demote);
    if is_needed {
        module.functions.iter_mut().for_each(|(_, function)| mark_block(&mut function.body));
        module.entry_points.iter_mut().for_each(|entry| mark_block(&mut entry.function.body));
    }
}

fn mark_block(block: &mut Block) {
    for statement in block.iter_mut() {
        match statement {
            Statement::Kill => *statement = Statement::MemoryBarrier(Barrier::empty()),
            Statement::Block(block) => mark_block(block),
            Statement::If { accept: a, reject: b, .. }
            | Statement::Loop { body: a, continuing: b, .. } => {
                [a, b].into_iter().for_each(mark_block);
            }
            Statement::Switch { cases, .. } => {
                cases.iter_mut().for_each(|case| mark_block(&mut case.body));
            }
            _ => {}
        }
    }
}

/// Makes each mark into `OpDemoteToHelperInvocation`.
pub(super) fn demote(module: &mut lapidary_ir::Module) {
    let all = module.functions.values().flat_map(|function| &function.body).copied();
    let marks: Vec<_> = all.filter(|&inst| module[inst].op == Op::MemoryBarrier).collect();
    if !marks.is_empty() {
        module.header.capabilities.push(Capability::DemoteToHelperInvocation);
        module.header.extensions.push("SPV_EXT_demote_to_helper_invocation".into());
    }
    for mark in marks {
        module[mark].op = Op::Demote;
        module.set_operands(mark, &[]);
    }
}
