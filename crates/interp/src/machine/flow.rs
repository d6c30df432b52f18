//! Structured control flow for a batch.
//!
//! A lane that takes an exit waits at its label, and all that wait there go on together when the
//! label comes. That is maximal reconvergence.

use lapidary_ir::{Control, Op, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Machine;
use super::registers::{Cause, Cell, Lane};
use crate::Stop;

const UNDEFINED_BRANCH: Cause = "a branch on an undefined value";
/// What an instruction costs in steps before any lane has run it.
const DISPATCH_STEPS: u64 = 2;

/// A function that is running.
struct Frame<'m> {
    body: &'m [Value],
    /// The position of the next instruction.
    next: usize,
    /// The call that made it.
    call: Option<Value>,
    returned: Vec<Lane>,
}

/// What an open construct has still to do.
enum Open {
    /// The lanes that take the second arm.
    If(Vec<Lane>),
    /// The label of the head, and the position of the loop.
    Loop(Value, usize),
    Other,
}

#[derive(Default)]
struct Flow {
    open: Vec<Open>,
    waiting: FxHashMap<Value, Vec<Lane>>,
}

impl Flow {
    /// Makes the lanes that wait at a label the active ones. None are active before.
    fn resume(&mut self, label: Value, active: &mut Vec<Lane>) {
        if let Some(waiting) = self.waiting.get_mut(&label) {
            active.append(waiting);
            active.sort_unstable();
        }
    }
}

impl Machine<'_> {
    /// Runs the entry point for the active lanes, and leaves active those that return from it.
    pub(super) fn run_batch(&mut self) -> Result<(), Stop> {
        let (program, module) = (self.program, self.program.module);
        let frame = |func, call| Frame {
            body: &module.functions[func].body,
            next: 0,
            call,
            returned: Vec::new(),
        };
        let (mut frames, mut flow) = (vec![frame(program.functions[0], None)], Flow::default());
        while let Some(current) = frames.last_mut() {
            let Some(&inst) = current.body.get(current.next) else {
                self.batch.active.append(&mut current.returned);
                self.batch.active.sort_unstable();
                let call = current.call;
                frames.pop();
                if let (Some(call), Some(caller)) = (call, frames.last_mut()) {
                    self.advance(caller, call);
                }
                continue;
            };
            self.steps += DISPATCH_STEPS + self.batch.active.len() as u64;
            if self.steps > self.limit {
                return Err(Stop::StepLimit);
            }
            self.ran[inst] = true;
            if module[inst].op.is_control() || module[inst].op == Op::Call {
                self.charge_values(module.operands(inst));
            }
            if let Some(control) = module.control(inst) {
                let inst = self.control(&mut flow, current, inst, control)?;
                self.advance(current, inst);
            } else if let Some(callee) = module.callee(inst) {
                if frames.len() > program.functions.len() {
                    return Err(Stop::Unmodelled("recursion".into()));
                }
                let params = module.params(module.functions[callee].entry);
                for (&arg, &param) in module.operands(inst)[1..].iter().zip(params) {
                    self.batch.copy(program.regs[arg], program.regs[param]);
                }
                frames.push(frame(callee, Some(inst)));
            } else {
                self.execute(inst)?;
                self.advance(current, inst);
            }
        }
        Ok(())
    }

    /// Goes on after `inst`, or to the end of the region if no lane is left in it.
    fn advance(&self, frame: &mut Frame, inst: Value) {
        frame.next = match self.batch.active.is_empty() {
            true => self.program.region_ends[inst] as usize,
            false => frame.next + 1,
        };
    }

    /// Gives the instruction after which the frame goes on.
    fn control(
        &mut self,
        flow: &mut Flow,
        frame: &mut Frame,
        inst: Value,
        control: Control,
    ) -> Result<Value, Stop> {
        match control {
            Control::Block { .. } => flow.open.push(Open::Other),
            Control::If { condition, .. } => {
                flow.open.push(Open::If(self.split(inst, condition, false)))
            }
            Control::Else => {
                if let Some(Open::If(lanes)) = flow.open.last_mut() {
                    self.batch.active.append(lanes);
                }
            }
            Control::Switch { selector, .. } => {
                flow.open.push(Open::Other);
                self.switch(flow, frame, inst, selector);
            }
            Control::Loop { head, .. } => {
                flow.open.push(Open::Loop(head, frame.next));
                self.leave(flow, inst, None);
                flow.resume(head, &mut self.batch.active);
            }
            Control::Case { label, .. } | Control::Continuing { label } => {
                flow.resume(label, &mut self.batch.active);
            }
            Control::End { label } => {
                if let Some(&Open::Loop(head, position)) = flow.open.last() {
                    flow.resume(head, &mut self.batch.active);
                    if !self.batch.active.is_empty() {
                        frame.next = position;
                        return Ok(frame.body[position]);
                    }
                }
                flow.open.pop();
                flow.resume(label, &mut self.batch.active);
            }
            Control::Exit { .. } => self.leave(flow, inst, None),
            Control::ExitIf { condition, when, .. } => {
                let lanes = self.split(inst, condition, when);
                self.leave(flow, inst, Some(&lanes));
            }
            Control::Leave => self.terminate(frame, inst)?,
        }
        Ok(inst)
    }

    fn terminate(&mut self, frame: &mut Frame, inst: Value) -> Result<(), Stop> {
        let (module, regs) = (self.program.module, &self.program.regs);
        match module[inst].op {
            Op::Return => {
                if let (&[result], Some(call)) = (module.operands(inst), frame.call) {
                    self.batch.copy(regs[result], regs[call]);
                }
                frame.returned.append(&mut self.batch.active);
            }
            Op::Discard | Op::Terminate => {
                self.batch.active.drain(..).for_each(|lane| self.helpers[lane] = true);
            }
            Op::Unreachable => self.batch.each(inst, |_, _| Err("reaching `unreachable`")),
            _ => return Err(self.program.unmodelled(inst)),
        }
        Ok(())
    }

    /// Takes from the active lanes those for which `condition` is `when`.
    fn split(&mut self, inst: Value, condition: Value, when: bool) -> Vec<Lane> {
        let (reg, batch) = (self.program.regs[condition], &mut self.batch);
        batch.each(inst, |cells, lane| cells[reg.at(lane)].get().map(drop).ok_or(UNDEFINED_BRANCH));
        let takes = |lane: &mut Lane| (batch.cells[reg.at(*lane)].bits != 0) == when;
        batch.active.extract_if(.., takes).collect()
    }

    /// Sends these lanes, or else all the active ones, along an edge.
    fn leave(&mut self, flow: &mut Flow, edge: Value, lanes: Option<&[Lane]>) {
        let (module, regs) = (self.program.module, &self.program.regs);
        let Some((label, args)) = module.edge(edge) else { return };
        let (leaving, cells) = (lanes.unwrap_or(&self.batch.active), &mut self.batch.cells);
        // The arguments of a back edge may be the parameters that it sets.
        let mut passed = SmallVec::<[Cell; 16]>::new();
        for &lane in if args.is_empty() { &[] } else { leaving } {
            args.iter().for_each(|&arg| passed.extend_from_slice(&cells[regs[arg].span(lane)]));
            let targets = module.params(label).iter().flat_map(|&param| regs[param].span(lane));
            targets.zip(passed.drain(..)).for_each(|(target, cell)| cells[target] = cell);
        }
        flow.waiting.entry(label).or_default().extend(leaving);
        if lanes.is_none() {
            self.batch.active.clear();
        }
    }

    fn switch(&mut self, flow: &mut Flow, frame: &Frame, inst: Value, selector: Value) {
        let (program, module) = (self.program, self.program.module);
        let (reg, mut marker, mut default) = (program.regs[selector], inst, None);
        self.batch
            .each(inst, |cells, lane| cells[reg.at(lane)].get().map(drop).ok_or(UNDEFINED_BRANCH));
        loop {
            marker = frame.body[program.region_ends[marker] as usize];
            match module.control(marker) {
                Some(Control::Case { selectors: Some(selectors), .. }) => {
                    let matches = |lane: &mut Lane| {
                        let bits = Some(self.batch.cells[reg.at(*lane)].bits);
                        module.operands(selectors).iter().any(|&it| module.bits(it) == bits)
                    };
                    let lanes: Vec<_> = self.batch.active.extract_if(.., matches).collect();
                    self.leave(flow, marker, Some(&lanes));
                }
                Some(Control::Case { selectors: None, .. }) => default = Some(marker),
                _ => break,
            }
        }
        if let Some(default) = default {
            self.leave(flow, default, None);
        }
    }
}
