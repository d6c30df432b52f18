//! Which values may differ between the invocations of a subgroup that run an instruction together.
//!
//! A value differs if an operand does, or if it comes from something that each invocation has for
//! itself. A label's parameter also differs if invocations may come to the label by different edges,
//! or in different iterations. Values leave a construct only as parameters, so that covers loops.

use lapidary_ir::grammar::{BuiltIn, Decoration, Dim, GroupOperation, StorageClass};
use lapidary_ir::{Control, Effect, Family, Module, Op, Table, Value};
use rustc_hash::FxHashMap;

use crate::addresses::root;

/// The divergence of every value and branch of a module. It errs towards divergent.
#[derive(Clone, Debug)]
pub struct Divergence {
    differs: Table<bool>,
}

/// A construct that is open.
struct Open {
    /// The position of its first instruction.
    start: usize,
    end: Value,
    /// The continuing part of a loop.
    continuing: Option<Value>,
    /// Whether some of the invocations that began it, or this iteration of it, are elsewhere in it.
    is_split: bool,
}

impl Divergence {
    /// Analyses a module that verifies, or that of a `Folded` view.
    pub fn new(module: &Module) -> Self {
        let mut this = Self { differs: module.table() };
        for function in module.functions.values() {
            module.params(function.entry).iter().for_each(|&param| this.differs[param] = true);
            this.walk(module, &function.body);
        }
        this
    }

    /// Whether a value may differ. For an `if`, a `switch` or a conditional exit: whether
    /// invocations may go different ways. For a pointer: whether they may point to different parts.
    pub fn is_divergent(&self, value: Value) -> bool {
        self.differs[value]
    }

    /// Walks a loop again whenever another parameter of its head is found to differ.
    fn walk(&mut self, module: &Module, body: &[Value]) {
        let (mut open, mut again) = (Vec::<Open>::new(), false);
        let (mut depths, mut next) = (FxHashMap::default(), 0);
        while let Some(&inst) = body.get(next) {
            let start = next;
            next += 1;
            let Some(control) = module.control(inst) else {
                self.differs[inst] = self.instruction(module, inst);
                continue;
            };
            let (mut is_apart, depth) = (false, open.len());
            match control {
                Control::If { end, condition: value }
                | Control::Switch { end, selector: value } => {
                    self.differs[inst] = self.differs[value];
                    open.push(Open { start, end, continuing: None, is_split: self.differs[value] });
                    depths.insert(end, depth);
                }
                Control::Block { end } => {
                    open.push(Open { start, end, continuing: None, is_split: false });
                    depths.insert(end, depth);
                }
                Control::Loop { end, continuing, .. } => {
                    open.push(Open { start, end, continuing: Some(continuing), is_split: false });
                    depths.extend([(end, depth), (continuing, depth)]);
                }
                Control::Case { .. } => is_apart = open[depth - 1].is_split,
                Control::Continuing { .. } => open[depth - 1].is_split = false,
                Control::End { .. } => {
                    let ended = open.pop().expect("the body verifies");
                    if std::mem::take(&mut again) {
                        next = ended.start;
                    }
                }
                Control::Exit { label } | Control::ExitIf { label, .. } => {
                    if let Control::ExitIf { condition, .. } = control {
                        self.differs[inst] = self.differs[condition];
                    }
                    // A loop's head and the next case belong to the innermost construct.
                    let target = depths.get(&label).copied().unwrap_or(depth - 1);
                    is_apart = self.differs[inst] || open[target..].iter().any(|it| it.is_split);
                    let target = &mut open[target];
                    // Those that break are gone, and leave the rest of the loop together.
                    target.is_split |=
                        is_apart && !(target.continuing.is_some() && label == target.end);
                }
                Control::Else | Control::Leave => {}
            }
            if let Some((label, args)) = module.edge(inst) {
                let is_repeat = matches!(control, Control::Exit { .. })
                    && open[depth - 1].continuing.is_some()
                    && !depths.contains_key(&label);
                for (&param, &arg) in module.params(label).iter().zip(args) {
                    let is_new = (is_apart || self.differs[arg]) && !self.differs[param];
                    self.differs[param] |= is_new;
                    again |= is_new && is_repeat;
                }
            }
        }
    }

    fn instruction(&self, module: &Module, inst: Value) -> bool {
        let (op, operands) = (module[inst].op, module.operands(inst));
        let by_operands = operands.iter().any(|&operand| self.differs[operand]);
        match op {
            Op::Load => by_operands || is_per_invocation(module, operands[0]),
            Op::Local => false,
            Op::SubgroupAll | Op::SubgroupAny | Op::SubgroupAllEqual | Op::SubgroupBallot => false,
            Op::SubgroupBroadcastFirst => false,
            Op::SubgroupBroadcast | Op::SubgroupShuffle => {
                operands[1..].iter().all(|&it| self.differs[it])
            }
            Op::SubgroupBallotBitExtract
            | Op::SubgroupBallotFindLsb
            | Op::SubgroupBallotFindMsb => by_operands,
            _ if op.family() == Family::Reduce || op == Op::SubgroupBallotBitCount => {
                module.word(operands[1]) != Some(GroupOperation::Reduce.0)
                    || (by_operands && op == Op::SubgroupBallotBitCount)
            }
            Op::ImageRead => {
                let image = module.types.image(module[operands[1]].ty);
                by_operands || image.is_none_or(|image| image.dim == Dim::SubpassData)
            }
            Op::IsHelper => true,
            _ if op.is_opaque() || op.is_untracked() || op.interpolates() => true,
            _ => by_operands || matches!(op.effect(), Effect::Convergent | Effect::Write),
        }
    }
}

/// Whether each invocation may find something else behind the same pointer.
fn is_per_invocation(module: &Module, pointer: Value) -> bool {
    use {BuiltIn as B, StorageClass as S};
    match module.types.storage_class(module[pointer].ty) {
        Some(S::Uniform | S::UniformConstant | S::PushConstant | S::StorageBuffer) => false,
        Some(S::PhysicalStorageBuffer | S::Workgroup) => false,
        Some(S::Input) => {
            let decorations = module.decorations(root(module, pointer));
            !matches!(
                module.annotation_word(decorations, Decoration::BuiltIn).map(BuiltIn),
                Some(
                    B::WorkgroupId
                        | B::NumWorkgroups
                        | B::SubgroupId
                        | B::NumSubgroups
                        | B::SubgroupSize
                )
            )
        }
        _ => true,
    }
}
