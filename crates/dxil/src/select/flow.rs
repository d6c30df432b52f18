//! Control flow: a basic block for each label, and a phi for each lane of its parameters.

use lapidary_analysis::regions::Regions;
use lapidary_direct3d::discards::Then;
use lapidary_direct3d::refusals;
use lapidary_direct3d::stage::Stage;
use lapidary_ir::control::HINT_POSITION;
use lapidary_ir::grammar::{LoopControl, SelectionControl};
use lapidary_ir::{Control, Op, Value};
use rustc_hash::FxHashMap;

use super::lanes::Lanes;
use super::{Result, Selector};
use crate::llvm::{Attachment, Block, Kind, Predicate, Ty, Val};
use crate::ops::Dx;

#[derive(Default)]
pub struct Flow {
    /// The labels that some edge leads to. A loop stands for its [latch](Selector::stay_in_loop).
    labels: FxHashMap<Value, Label>,
    open: Vec<Construct>,
    /// Made for the first switch.
    regions: Option<Regions>,
    returns: usize,
    /// The variable that says whether the pixel is discarded, if a loop asks.
    discarded: Option<Val>,
    /// See [`Selector::opaque_truth`].
    truth: Option<Val>,
}

struct Label {
    block: Block,
    /// The lanes that each edge passes, one edge after another.
    args: Vec<Val>,
}

struct Construct {
    opener: Value,
    /// The builder's scope around it.
    outer: u32,
    /// The depth of the innermost loop, which may be itself.
    innermost_loop: Option<usize>,
    /// The block of an `else` that has not begun.
    otherwise: Option<Block>,
    /// The phis at the head of a loop.
    phis: Lanes,
    /// How many returns came before it.
    returns: usize,
    /// Whether it has had a wave operation.
    has_waves: bool,
}

impl Flow {
    fn innermost_loop(&self) -> Option<&Construct> {
        self.open.last()?.innermost_loop.map(|it| &self.open[it])
    }
}

impl Selector<'_> {
    pub fn begin_flow(&mut self) {
        self.phase.flow.discarded =
            self.phase.discards.has_flag().then(|| self.b.alloca(Ty::I32, 1));
        self.set_discarded(0);
    }

    pub fn control(&mut self, inst: Value, control: Control) -> Result {
        let module = self.module;
        match control {
            Control::Block { .. }
            | Control::If { .. }
            | Control::Switch { .. }
            | Control::Loop { .. } => {
                self.open(inst, control)?;
            }
            Control::Else | Control::Case { .. } | Control::Continuing { .. } => {
                let construct = self.phase.flow.open.last_mut().expect("the body verifies");
                let otherwise = construct.otherwise.take();
                self.b.close_scope(construct.outer);
                self.b.open_scope();
                otherwise.into_iter().for_each(|it| self.b.enter(it));
                module.placed_label(inst).map_or(Ok(()), |label| self.place(label))?;
            }
            Control::End { label } => {
                let construct = self.phase.flow.open.pop().expect("the body verifies");
                self.b.close_scope(construct.outer);
                self.end_loop(&construct);
                self.place(label)?;
            }
            _ if !self.b.is_live() => {}
            Control::Exit { label } => self.exit(inst, label)?,
            Control::ExitIf { condition, when, .. } => {
                let (condition, target) = (self.scalar(condition)?, self.edge(inst)?);
                self.exit_if(condition, when, target);
            }
            Control::Leave => self.leave(inst)?,
        }
        Ok(())
    }

    fn open(&mut self, opener: Value, control: Control) -> Result {
        let (outer, returns) = (self.b.open_scope(), self.phase.flow.returns);
        let open = &self.phase.flow.open;
        let own = (self.module[opener].op == Op::Loop).then_some(open.len());
        let mut construct = Construct {
            innermost_loop: own.or(open.last().and_then(|it| it.innermost_loop)),
            opener,
            outer,
            otherwise: None,
            phis: Lanes::new(),
            returns,
            has_waves: false,
        };
        match control {
            _ if !self.b.is_live() => {}
            Control::If { condition, .. } => {
                let (condition, arms) =
                    (self.scalar(condition)?, [(); 2].map(|()| self.b.function().add_block()));
                let branch = self.b.terminate(Kind::Branch, &[condition], &arms);
                self.b[branch].attachment = self.hint(opener);
                self.b.enter(arms[0]);
                construct.otherwise = Some(arms[1]);
            }
            Control::Switch { selector, .. } => self.switch(opener, selector)?,
            Control::Loop { end, head, .. } => {
                construct.phis = self.begin_loop(opener, head, end)?
            }
            _ => {}
        }
        self.phase.flow.open.push(construct);
        Ok(())
    }

    fn switch(&mut self, opener: Value, selector: Value) -> Result {
        let (module, body) = (self.module, self.phase.body);
        let regions = self.phase.flow.regions.get_or_insert_with(|| {
            let mut regions = Regions::new(module);
            regions.add(module, body);
            regions
        });
        let markers = std::iter::successors(Some(opener), |&it| {
            Some(body[regions.next_marker(it)]).filter(|&it| module[it].op != Op::End)
        });
        let mut cases: Vec<_> = markers.skip(1).collect();
        lapidary_ir::sort_by_key(&mut cases, |&it| module[it].op != Op::Default);
        let (mut operands, mut targets) =
            (vec![self.scalar(selector)?], vec![self.edge(cases[0])?]);
        for &case in &cases[1..] {
            for &number in module.operands(module.operands(case)[0]) {
                operands.push(self.scalar(number)?);
                targets.push(self.edge(case)?);
            }
        }
        let switch = self.b.terminate(Kind::Switch, &operands, &targets);
        self.b[switch].attachment = self.hint(opener);
        Ok(())
    }

    /// Gives the phis at its head.
    fn begin_loop(&mut self, opener: Value, head: Value, end: Value) -> Result<Lanes> {
        let (block, first) = (self.edge(opener)?, self.joined(self.module.args(opener))?);
        self.b.terminate(Kind::Branch, &[], &[block]);
        self.b.enter(block);
        let phis: Lanes = first.iter().map(|&it| self.b.phi(it)).collect();
        self.define_params(head, &phis)?;
        if let Some(flag) = self.phase.flow.discarded.filter(|_| self.phase.discards.guards(opener))
        {
            let zero = self.b.int(0);
            let flag = self.b.load(flag, zero);
            let (is_set, target) =
                (self.b.compare(Predicate::Ne, flag, zero), self.idle_edge(end)?);
            self.exit_if(is_set, true, target);
        }
        self.fence(self.phase.fences.implied(opener));
        Ok(phis)
    }

    /// Places the latch, if there is one, and gives the phis at the head their operands.
    fn end_loop(&mut self, &Construct { opener, ref phis, .. }: &Construct) {
        let Some((head, _)) = self.module.edge(opener) else { return };
        if let Some(lanes) = self.merge(opener) {
            self.go_round(opener, head, &lanes);
        }
        let Some(Label { args, .. }) = self.phase.flow.labels.remove(&head) else { return };
        for (lane, &phi) in phis.iter().enumerate() {
            let incoming: Lanes = args.iter().copied().skip(lane).step_by(phis.len()).collect();
            self.b.set_operands(phi, &incoming);
        }
    }

    fn go_round(&mut self, opener: Value, head: Value, lanes: &[Val]) {
        let jump = self.jump(head, lanes);
        self.b[jump].attachment = self.hint(opener);
    }

    fn place(&mut self, label: Value) -> Result {
        self.merge(label).map_or(Ok(()), |lanes| self.define_params(label, &lanes))
    }

    /// Goes to the block of a label and gives the lanes of its parameters, if any edge leads there.
    fn merge(&mut self, label: Value) -> Option<Lanes> {
        let flow = &mut self.phase.flow;
        let Label { block, args } = flow.labels.remove(&label)?;
        self.b.enter(block);
        let is_outside = flow.open.is_empty() && self.module[label].op == Op::Label;
        self.b.function()[block].is_certain = is_outside && flow.returns == 0;
        let count = args.len() / self.b.function()[block].predecessors.len();
        let merge = |lane| {
            let incoming: Lanes = args.iter().copied().skip(lane).step_by(count).collect();
            if incoming.iter().all(|&it| it == incoming[0]) {
                return incoming[0];
            }
            let phi = self.b.phi(incoming[0]);
            self.b.set_operands(phi, &incoming);
            phi
        };
        Some((0..count).map(merge).collect())
    }

    fn define_params(&mut self, label: Value, mut lanes: &[Val]) -> Result {
        for &param in self.module.params(label) {
            let count = self.lane_count(self.module[param].ty)?;
            self.define(param, lanes.split_off(..count).expect("the body verifies"));
        }
        Ok(())
    }

    /// Notes the arguments of an edge, which must be the next that the builder makes to its block.
    fn edge(&mut self, inst: Value) -> Result<Block> {
        let (label, args) = self.module.edge(inst).expect("it is an edge");
        self.joined(args).map(|lanes| self.edge_with(label, &lanes))
    }

    /// An edge whose arguments do not matter.
    fn idle_edge(&mut self, label: Value) -> Result<Block> {
        let (module, mut lanes) = (self.module, Lanes::new());
        module.params(label).iter().try_for_each(|&it| self.zeros(module[it].ty, &mut lanes))?;
        Ok(self.edge_with(label, &lanes))
    }

    fn edge_with(&mut self, label: Value, lanes: &[Val]) -> Block {
        let new = || Label { block: self.b.function().add_block(), args: Vec::new() };
        let label = self.phase.flow.labels.entry(label).or_insert_with(new);
        label.args.extend_from_slice(lanes);
        label.block
    }

    fn exit_if(&mut self, condition: Val, when: bool, target: Block) {
        let rest = self.b.function().add_block();
        self.b.terminate(
            Kind::Branch,
            &[condition],
            &if when { [target, rest] } else { [rest, target] },
        );
        self.b.enter(rest);
    }

    fn exit(&mut self, inst: Value, label: Value) -> Result {
        let (lanes, flow) = (self.joined(self.module.args(inst))?, &self.phase.flow);
        let innermost = flow.innermost_loop().map(|it| (it, self.module.control(it.opener)));
        match innermost {
            Some((&Construct { opener, returns, .. }, Some(Control::Loop { end, head, .. })))
                if label == head =>
            {
                // The validator refuses a loop with no way out.
                if !flow.labels.contains_key(&end) && flow.returns == returns {
                    let (truth, out) = (self.opaque_truth(), self.idle_edge(end)?);
                    self.exit_if(truth, false, out);
                }
                match self.phase.flow.labels.contains_key(&opener) {
                    true => _ = self.jump(opener, &lanes),
                    false => self.go_round(opener, head, &lanes),
                }
                return Ok(());
            }
            Some((_, Some(Control::Loop { end, .. }))) if label == end => self.stay_in_loop(),
            _ => {}
        }
        self.jump(label, &lanes);
        Ok(())
    }

    fn jump(&mut self, label: Value, lanes: &[Val]) -> Val {
        let target = self.edge_with(label, lanes);
        self.b.terminate(Kind::Branch, &[], &[target])
    }

    /// What leads only out of a loop is no part of it, so a driver may run it after the loop, with
    /// other lanes. An edge that is never taken keeps it inside. That goes to a latch of its own,
    /// since a second edge to the head would look like a second loop.
    fn stay_in_loop(&mut self) {
        if let Some(own) = self.phase.flow.innermost_loop().filter(|it| it.has_waves) {
            let (opener, phis) = (own.opener, own.phis.clone());
            let (truth, latch) = (self.opaque_truth(), self.edge_with(opener, &phis));
            self.exit_if(truth, false, latch);
        }
    }

    /// Says that the code at hand depends on which lanes run it.
    pub fn note_wave(&mut self) {
        let open = self.phase.flow.open.iter_mut().rev();
        open.take_while(|it| !it.has_waves).for_each(|it| it.has_waves = true);
    }

    /// `true`, in the form that DXC uses to keep an edge, and that drivers know.
    fn opaque_truth(&mut self) -> Val {
        let known = self.phase.flow.truth;
        let truth = known.unwrap_or_else(|| {
            self.in_prologue(|Self { b, .. }| {
                let zero = b.int(0);
                let zeros = b.array(&[zero]);
                let variable = b.variable("dx.break.cond", zeros, true);
                let loaded = b.load(variable, zero);
                b.compare(Predicate::Eq, loaded, zero)
            })
        });
        *self.phase.flow.truth.insert(truth)
    }

    /// What the source asks of the driver for a construct.
    fn hint(&mut self, opener: Value) -> Option<Attachment> {
        let (module, b) = (self.module, &mut self.b);
        let hint = module.operands(opener)[HINT_POSITION];
        let (kind, parts) = if module[opener].op == Op::Loop {
            (module.word(module.operands(hint)[0])? & LoopControl::DontUnroll.0 != 0)
                .then_some(())?;
            let name = b.metadata.string("llvm.loop.unroll.disable");
            ("llvm.loop", vec![b.metadata.tuple([name])])
        } else {
            let (hints, word) =
                ([SelectionControl::DontFlatten, SelectionControl::Flatten], module.word(hint)?);
            let (kind, number) =
                ("dx.controlflow.hints", hints.iter().position(|it| word & it.0 != 0)?);
            (kind, vec![b.metadata.string(kind), b.md_int(number as u32 + 1)])
        };
        let node = b.metadata.distinct(&parts);
        Some(b.metadata.attachment(kind, node))
    }

    /// A terminator that leads to no label. The validator takes no `unreachable`, so that returns.
    fn leave(&mut self, inst: Value) -> Result {
        let then = match self.module[inst].op {
            Op::Return | Op::Discard | Op::Terminate => self.mark_discarded(inst)?,
            Op::Unreachable => Then::Return,
            _ => return Err(refusals::instruction(self.module, inst)),
        };
        match self.phase.flow.open.last().filter(|_| then != Then::Return) {
            Some(construct) => {
                let target = self.idle_edge(self.module.operands(construct.opener)[0])?;
                self.b.terminate(Kind::Branch, &[], &[target]);
            }
            None => self.return_(),
        }
        Ok(())
    }

    fn return_(&mut self) {
        self.stay_in_loop();
        self.phase.flow.returns += 1;
        self.b.terminate(Kind::Return, &[], &[]);
    }

    /// A discard in the middle of a region.
    pub fn discard(&mut self, inst: Value) -> Result {
        if self.mark_discarded(inst)? == Then::Return {
            self.return_();
        }
        Ok(())
    }

    /// Discards the pixel, unless the instruction is a return, and gives what it does next.
    fn mark_discarded(&mut self, inst: Value) -> Result<Then> {
        if self.module[inst].op != Op::Return {
            self.only_in(Stage::Pixel, "discards")?;
            let always = self.b.boolean(true);
            self.b.call(Dx::Discard, Ty::VOID, Ty::VOID, &[always]);
        }
        let then = self.phase.discards.then(self.module, inst);
        if then == Then::SetFlag {
            self.set_discarded(1);
        }
        Ok(then)
    }

    fn set_discarded(&mut self, bits: u32) {
        if let Some(flag) = self.phase.flow.discarded {
            let [zero, bits] = [0, bits].map(|it| self.b.int(it));
            self.b.store(flag, zero, bits);
        }
    }
}
