//! Walks a function's blocks in the order of its constructs, and writes that tree down flat.
//!
//! A branch to the merge block, continue target or next case of an open construct is an exit. Any
//! other branch leads to a block that nothing else leads to, so the region just goes on there.
//! Blocks that cannot be reached are never read.

use lapidary_grammar::{EnumKind, Opcode};
use lapidary_ir::verify::{Construct, may_exit_to};
use lapidary_ir::{Control, Func, MAX_NESTING, Op, Type, Value};
use smallvec::SmallVec;

use super::blocks::{BlockId, PendingFunction};
use super::ids::Operands;
use super::loops::Loop;
use super::scopes::{JoinId, RegionId};
use super::switch::{Move, Switch};
use super::words::{Raw, known};
use super::{Parsed, Reader};

/// The block to read next, with a value for each of its phis.
pub struct Arrival {
    pub block: BlockId,
    pub values: Operands,
    /// Whether those are parameters that were made for the phis.
    pub own: bool,
}

/// Nothing, once the region has its terminator.
pub type Next = Parsed<Option<Arrival>>;

pub struct Frame {
    pub construct: Construct,
    pub end: JoinId,
    pub merge: BlockId,
    /// Where what is defined at its top level goes.
    pub region: RegionId,
    pub part: Part,
}

pub enum Part {
    Then { header: BlockId, otherwise: Option<BlockId> },
    Else,
    Switch(Box<Switch>),
    Loop(Loop),
}

#[derive(Default)]
pub struct Flow {
    pub frames: Vec<Frame>,
    pub moves: Vec<Move>,
    root: RegionId,
    /// The function at hand.
    pub func: Option<Func>,
    /// The signless type that it returns.
    result: Option<Type>,
    /// How many continuing parts are open.
    pub continuing: u32,
}

impl<'a> Reader<'a> {
    pub(super) fn function(&mut self, pending_function: &PendingFunction) -> Parsed {
        let function = &self.module.functions[pending_function.func];
        let (entry, result) = (function.entry, self.module.types.signless(function.result));
        self.debug.function = Some(function.value);
        self.offset = pending_function.offset;
        self.blocks.current = pending_function.blocks.clone();
        (self.flow.func, self.flow.result) = (Some(pending_function.func), Some(result));
        self.flow.root = self.scopes.open(None);
        for (position, &(ty, id)) in pending_function.params.iter().enumerate() {
            let param = self.module.params(entry)[position];
            self.scopes.place(param);
            self.define(id, param, ty)?;
        }

        let first = pending_function.blocks.clone().next();
        let mut next = first.map(|block| Arrival { block, values: Operands::new(), own: false });
        loop {
            next = match next {
                Some(arrival) => self.arrive(arrival)?,
                None if self.flow.frames.is_empty() => break,
                None => self.next_region()?,
            };
        }

        self.scopes.close(self.flow.root);
        self.scopes.enter(0);
        self.scopes.finish_function(&mut self.module);
        self.flow.moves.drain(..).for_each(|step| step.apply(&mut self.body));
        self.module.functions[pending_function.func].body = self.body.clone();
        self.body.clear();
        Ok(())
    }

    fn arrive(&mut self, Arrival { block, mut values, mut own }: Arrival) -> Next {
        let at = &mut self.blocks.all[block];
        let (start, phis, merge, terminator) = (at.start, at.phis.clone(), at.merge, at.terminator);
        if std::mem::replace(&mut at.visited, true) {
            unsupported!("control flow that joins at %{}, which is no merge block", at.id);
        } else if phis.len() != values.len() {
            invalid!("the first block of a function cannot have a phi");
        }
        (self.line, self.debug.site) = Default::default();
        let selection = merge.filter(|merge| merge.opcode == Opcode::SelectionMerge);
        if let (Some(merge), None) = (merge, selection) {
            (values, own) = (self.open_loop(block, merge, &values)?, true);
        }
        for (phi, &value) in phis.zip(&values) {
            let phi = &self.blocks.phis[phi];
            let (id, ty) = (phi.id, phi.ty);
            self.offset = phi.offset;
            if own { self.define(id, value, ty) } else { self.alias(id, value, ty) }?;
        }

        let mut offset = start;
        while offset < terminator.offset {
            let raw = self.raw(offset)?;
            offset = raw.end();
            match raw.opcode {
                Opcode::Phi | Opcode::SelectionMerge | Opcode::LoopMerge => {}
                Opcode::Variable if block != self.blocks.current.start => {
                    invalid!("a variable must be in the first block of its function")
                }
                Opcode::FunctionCall => self.call(raw)?,
                _ if let Some(made) = self.common(raw) => self.accept(made)?,
                _ => self.instruction(raw)?,
            }
        }
        self.offset = terminator.offset;
        self.catch_up(terminator);
        self.terminator(block, selection, terminator)
    }

    fn terminator(&mut self, block: BlockId, selection: Option<Raw>, raw: Raw<'a>) -> Next {
        let mut words = raw.words;
        match (raw.opcode, selection) {
            (Opcode::Branch, None) => {
                let [target] = words.exactly()?;
                self.follow(block, self.block(target)?)
            }
            // Branch weights, which may follow, are dropped.
            (Opcode::BranchConditional, _) => {
                let condition = self.value(words.next()?)?;
                let targets = [self.block(words.next()?)?, self.block(words.next()?)?];
                match selection {
                    Some(merge) => self.open_if(block, merge, condition, targets),
                    None => self.conditional_exit(block, condition, targets),
                }
            }
            (Opcode::Switch, Some(merge)) => self.open_switch(block, merge, words),
            (Opcode::Switch, None) => invalid!("a switch needs an OpSelectionMerge"),
            _ if self.blocks.all[block].merge.is_some() => {
                invalid!("Op{} cannot follow that merge instruction", raw.opcode)
            }
            _ if self.flow.continuing > 0 => {
                invalid!("Op{} stands in a continue construct", raw.opcode)
            }
            (Opcode::Return | Opcode::ReturnValue, _) => self.leave(raw).map(|()| None),
            (Opcode::AbortKHR, _) => self.abort(raw).map(|()| None),
            _ => {
                let op = Op::from_opcode(raw.opcode).expect("the IR has every terminator");
                self.operation(op, raw, None, words, false).map(|()| None)
            }
        }
    }

    fn abort(&mut self, raw: Raw) -> Parsed {
        let [ty, message] = raw.words.exactly()?;
        let (ty, message) = (self.ids.ty(ty)?, self.value(message)?);
        if self.module[message].ty != ty || self.module.types.struct_def(ty).is_none() {
            unsupported!("OpAbortKHR with a message that is no struct of the type that it names");
        }
        self.append_new(Op::Abort, Type::VOID, &[message]).map(drop)
    }

    fn leave(&mut self, raw: Raw) -> Parsed {
        let mut result = None;
        if raw.opcode == Opcode::ReturnValue {
            let [id] = raw.words.exactly()?;
            result = Some(self.value(id)?);
        }
        if Some(result.map_or(Type::VOID, |value| self.module[value].ty)) != self.flow.result {
            result = result.zip(self.flow.result).and_then(|(value, ty)| self.converted(value, ty));
            if result.is_none() {
                invalid!("Op{} does not return the function's result type", raw.opcode);
            }
        }
        self.append_new(Op::Return, Type::VOID, result.as_slice()).map(drop)
    }

    /// Goes along an edge that is taken whatever happens.
    pub(super) fn follow(&mut self, from: BlockId, to: BlockId) -> Next {
        let values = self.phi_arguments(from, to)?;
        let Some(join) = self.blocks.all[to].join else {
            return Ok(Some(Arrival { block: to, values, own: false }));
        };
        self.exit(to, Control::Exit { label: self.scopes.label(join) }, &values, None)?;
        Ok(None)
    }

    fn conditional_exit(&mut self, from: BlockId, condition: Value, targets: [BlockId; 2]) -> Next {
        if let Some(when) = self.tests_loop(targets) {
            return self.run_on(from, condition, when, targets);
        }
        let [yes, no] = targets.map(|target| self.blocks.all[target].join);
        // A back edge comes last.
        let is_back_edge = |join| matches!(self.flow.frames.last(), Some(Frame { part: Part::Loop(it), .. }) if it.head == join);
        let (join, when) = match (yes, no) {
            _ if targets[0] == targets[1] => return self.follow(from, targets[0]),
            (Some(yes), Some(no)) if is_back_edge(yes) => (no, false),
            (Some(yes), _) => (yes, true),
            (None, Some(no)) => (no, false),
            (None, None) => invalid!("a selection needs an OpSelectionMerge"),
        };
        let (taken, other) = if when { (targets[0], targets[1]) } else { (targets[1], targets[0]) };
        // Arguments may have to be computed, which cannot happen between a loop's last two exits.
        let (args, values) = (self.phi_arguments(from, taken)?, self.phi_arguments(from, other)?);
        let then = self.blocks.all[other].join;
        let label = self.scopes.label(join);
        self.exit(taken, Control::ExitIf { label, condition, when }, &args, then)?;
        let Some(then) = then else {
            return Ok(Some(Arrival { block: other, values, own: false }));
        };
        self.exit(other, Control::Exit { label: self.scopes.label(then) }, &values, None)?;
        Ok(None)
    }

    /// Appends an exit to a block that has a join. `then` is where the exit after it leads.
    pub(super) fn exit(
        &mut self,
        to: BlockId,
        control: Control,
        args: &[Value],
        then: Option<JoinId>,
    ) -> Parsed {
        let join = self.blocks.all[to].join.expect("the caller found the label there");
        let (label, frames) = (self.scopes.label(join), &mut self.flow.frames);
        let allowed = may_exit_to(frames.iter().rev().map(|frame| frame.construct), label)
            || frames.last_mut().is_some_and(|frame| match &mut frame.part {
                Part::Loop(it) if frame.construct.in_continuing => match control {
                    Control::Exit { .. } => join == it.head,
                    _ => join == frame.end && then == Some(it.head),
                },
                Part::Switch(switch) => switch.fall_to(join),
                _ => false,
            });
        if !allowed {
            invalid!("the branch to %{} is not a structured exit", self.blocks.all[to].id);
        }
        let first = !self.scopes.is_reached(join);
        let inst = self.module.add_control(control, args);
        self.scopes.add_edge(join, inst);
        match (control, args) {
            (Control::Exit { .. }, []) => self.append(inst),
            _ => self.append_checked(inst)?,
        };

        // What a loop defines after its first `continue` is hidden from the continuing part.
        let continues = |frame: &&mut Frame| frame.construct.continuing == Some(label);
        if first && let Some(frame) = self.flow.frames.iter_mut().rev().find(continues) {
            frame.region = self.scopes.add_region(Some(frame.end));
            self.enter_innermost();
        }
        Ok(())
    }

    fn enter_innermost(&mut self) {
        self.scopes.enter(self.flow.frames.last().map_or(self.flow.root, |frame| frame.region));
    }

    /// A label with a parameter for each phi of `block`.
    pub(super) fn label_for(&mut self, block: BlockId) -> Value {
        let phis = &self.blocks.phis[self.blocks.all[block].phis.clone()];
        self.module.add_label(&phis.iter().map(|phi| phi.ty).collect::<SmallVec<[Type; 8]>>())
    }

    /// Makes branches to `block` into exits.
    pub(super) fn claim(&mut self, block: BlockId, continuing: Option<JoinId>) -> Parsed<JoinId> {
        let at = &self.blocks.all[block];
        if at.join.is_some() || at.visited {
            invalid!("block %{} belongs to two constructs", at.id);
        }
        let label = self.label_for(block);
        let join = self.scopes.add_join(label, continuing);
        self.blocks.all[block].join = Some(join);
        Ok(join)
    }

    /// Appends the opener of a construct, and enters its first region.
    pub(super) fn open(
        &mut self,
        op: Op,
        operands: &[Value],
        merge: BlockId,
        part: Part,
    ) -> Parsed {
        if self.flow.frames.len() == MAX_NESTING {
            invalid!("constructs nest more than {MAX_NESTING} deep");
        }
        self.append_new(op, Type::VOID, operands)?;
        let end = self.blocks.all[merge].join.expect("the merge block was claimed");
        let (region, continuing) = match part {
            Part::Loop(it) => (it.early, Some(self.scopes.label(it.continuing))),
            _ => (self.scopes.add_region(Some(end)), None),
        };
        let construct = Construct { op, end: operands[0], continuing, in_continuing: false };
        self.flow.frames.push(Frame { construct, end, merge, region, part });
        self.scopes.enter(region);
        Ok(())
    }

    /// The merge block, the label there and the hint of an `OpSelectionMerge`.
    pub(super) fn selection(&mut self, merge: Raw) -> Parsed<(BlockId, Value, Value)> {
        let [block, hint] = merge.words.exactly()?;
        let (block, hint) = (self.block(block)?, known(EnumKind::SelectionControl, hint)?);
        let end = self.claim(block, None)?;
        Ok((block, self.scopes.label(end), self.module.literal(hint)))
    }

    fn open_if(
        &mut self,
        header: BlockId,
        merge: Raw,
        condition: Value,
        targets: [BlockId; 2],
    ) -> Next {
        let (merge, end, hint) = self.selection(merge)?;
        let [then, otherwise] = targets;
        if then == otherwise && then != merge && self.module[condition].ty == Type::BOOL {
            // An `if` with one arm that always runs must not capture `break`, as a `block` would.
            let always = self.module.boolean(true);
            self.open(Op::If, &[end, always, hint], merge, Part::Then { header, otherwise: None })?;
        } else {
            let part = Part::Then { header, otherwise: Some(otherwise) };
            self.open(Op::If, &[end, condition, hint], merge, part)?;
        }
        self.follow(header, then)
    }

    /// Closes the region at hand, and appends the marker that opens another of the same construct.
    pub(super) fn divide(&mut self, marker: Value) {
        let frame = self.flow.frames.last_mut().expect("a construct is open");
        if !matches!(frame.part, Part::Loop(it) if it.early == frame.region) {
            self.scopes.close(frame.region);
        }
        frame.region = self.scopes.open(Some(frame.end));
        self.append(marker);
    }

    /// Goes on after a region's terminator.
    fn next_region(&mut self) -> Next {
        (self.line, self.debug.site) = Default::default();
        let frame = self.flow.frames.last_mut().expect("a construct is open");
        match frame.part {
            Part::Then { header, otherwise } => {
                frame.part = Part::Else;
                let end = frame.end;
                let marker = self.module.add_control(Control::Else, &[]);
                self.divide(marker);
                self.offset = self.blocks.all[header].terminator.offset;
                match otherwise {
                    Some(otherwise) => self.follow(header, otherwise),
                    None => self.exit_with_undefined(end),
                }
            }
            Part::Loop(it) if !frame.construct.in_continuing => {
                frame.construct.in_continuing = true;
                self.continuing(it)
            }
            Part::Switch(ref switch) if !switch.is_done() => self.next_case(),
            _ => self.close(),
        }
    }

    /// Ends a region that never runs.
    fn exit_with_undefined(&mut self, end: JoinId) -> Next {
        let label = self.scopes.label(end);
        let params = Operands::from(self.module.params(label));
        let args: Operands =
            params.iter().map(|&param| self.module.undef(self.module[param].ty)).collect();
        let inst = self.module.add_control(Control::Exit { label }, &args);
        self.scopes.add_edge(end, inst);
        self.append(inst);
        Ok(None)
    }

    fn close(&mut self) -> Next {
        let Frame { end, merge, region, part, .. } =
            self.flow.frames.pop().expect("a construct is open");
        self.scopes.close(region);
        match part {
            Part::Loop(it) => {
                self.scopes.close(it.early);
                self.blocks.all[it.header].join = it.outer_join;
                self.flow.continuing -= 1;
            }
            Part::Switch(switch) => self.close_switch(&switch),
            Part::Then { .. } | Part::Else => {}
        }
        self.enter_innermost();
        let marker = self.module.add_control(Control::End { label: self.scopes.label(end) }, &[]);
        self.append(marker);
        let values = self.scopes.place_join(&self.module, end);
        self.blocks.all[merge].join = None;
        // A continuing part must lead to its back edge even where it never gets there.
        if self.scopes.is_reached(end) || self.flow.continuing > 0 {
            return Ok(Some(Arrival { block: merge, values, own: true }));
        }
        self.append_new(Op::Unreachable, Type::VOID, &[]).map(|_| None)
    }
}
