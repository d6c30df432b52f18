//! Checks nesting, exits and scopes: the rules that [`crate::control`] states.

use rustc_hash::FxHashSet;

use super::{Check, Fault, blame, instruction, require};
use crate::{Control, Effect, Function, MAX_NESTING, Module, Op, Table, Type, Value};

/// An open construct, as far as exits are concerned.
#[derive(Clone, Copy, Debug)]
pub struct Construct {
    /// The operation that opened it.
    pub op: Op,
    /// The label at its end.
    pub end: Value,
    /// The label of a loop's continuing part.
    pub continuing: Option<Value>,
    /// Whether that part has begun.
    pub in_continuing: bool,
}

/// Whether an exit may lead to the end or the continuing part of one of these constructs, given
/// from the innermost outwards. It does not cover the next case, or the ways out of a continuing part.
pub fn may_exit_to(open: impl Iterator<Item = Construct>, label: Value) -> bool {
    let mut past_switch = false;
    for (depth, construct) in open.enumerate() {
        let ends = construct.end == label;
        match construct.op {
            Op::Loop => {
                return !construct.in_continuing && (ends || construct.continuing == Some(label));
            }
            Op::If if ends => return depth == 0,
            Op::If => {}
            _ if ends => return !past_switch,
            _ => past_switch = true,
        }
    }
    false
}

struct Frame {
    construct: Construct,
    opener: Value,
    /// How many values were visible outside it.
    outer: usize,
    /// How many a loop's continuing part sees, once there is an exit to it.
    at_first_continue: Option<usize>,
    /// The label that the next case must have, if this one falls through.
    falls_to: Option<Value>,
    /// The constants of a switch's cases so far.
    selectors: FxHashSet<Value>,
    regions: u32,
    defaults: u32,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    #[default]
    Undefined,
    Visible,
    Hidden,
}

pub(super) struct Scopes<'a> {
    module: &'a Module,
    states: Table<State>,
    visible: Vec<Value>,
    frames: Vec<Frame>,
    /// Whether an instruction may come next, rather than a marker.
    in_region: bool,
}

impl<'a> Scopes<'a> {
    pub fn new(module: &'a Module) -> Self {
        Self {
            module,
            states: module.table(),
            visible: Vec::new(),
            frames: Vec::new(),
            in_region: false,
        }
    }

    pub fn global(&mut self, value: Value) -> Check {
        let op = self.module[value].op;
        let computed = matches!(op.effect(), Effect::Pure | Effect::Partial) || op.is_opaque();
        require(
            computed || matches!(op, Op::Global | Op::Spec | Op::Declare),
            "it belongs in a function",
        )?;
        self.module.operands(value).iter().try_for_each(|&operand| self.use_value(operand))?;
        self.define(value)
    }

    pub fn function(&mut self, function: &Function) -> Result<(), Fault> {
        let (module, outer) = (self.module, self.visible.len());
        self.place(function.entry).map_err(blame(module, function.value))?;
        self.in_region = !function.body.is_empty();
        for (position, &inst) in function.body.iter().enumerate() {
            self.inst(function, inst, function.body.get(position + 1).copied())
                .map_err(blame(module, inst))?;
        }
        self.hide(outer);
        require(self.frames.is_empty() && !self.in_region, "the body is unfinished")
            .map_err(blame(module, function.value))
    }

    pub fn use_value(&self, value: Value) -> Check {
        let op = self.module[value].op;
        let everywhere =
            op.is_constant() || op.is_immediate() || matches!(op, Op::Function | Op::Import);
        require(everywhere || self.states[value] == State::Visible, "an operand is not in scope")
    }

    fn define(&mut self, value: Value) -> Check {
        require(self.states[value] == State::Undefined, "it is defined twice")?;
        self.states[value] = State::Visible;
        self.visible.push(value);
        Ok(())
    }

    /// Brings the parameters of a label into scope.
    fn place(&mut self, label: Value) -> Check {
        require(self.states[label] == State::Undefined, "a label is placed twice")?;
        self.states[label] = State::Hidden;
        self.module.params(label).iter().try_for_each(|&param| {
            require(self.module[param].op == Op::Param, "a label may hold only parameters")?;
            self.define(param)
        })
    }

    fn hide(&mut self, keep: usize) {
        for value in self.visible.drain(keep..) {
            self.states[value] = State::Hidden;
        }
    }

    fn inst(&mut self, function: &Function, inst: Value, next: Option<Value>) -> Check {
        let (module, op) = (self.module, self.module[inst].op);
        require(op.effect() != Effect::Detached, "it does not belong in a body")?;
        instruction(module, inst)?;
        if op.divides() || op == Op::End {
            self.close_region(op)?;
        } else {
            require(self.in_region, "it follows a terminator or a `switch`")?;
        }
        let control = module.control(inst);
        let is_label = |value: Value| control.is_some() && module[value].op == Op::Label;
        module
            .operands(inst)
            .iter()
            .filter(|&&value| !is_label(value))
            .try_for_each(|&value| self.use_value(value))?;
        self.in_region = !op.is_terminator() && op != Op::Switch;

        match control {
            None => self.define(inst),
            Some(
                Control::Block { end } | Control::If { end, .. } | Control::Switch { end, .. },
            ) => self.open(inst, end, None),
            Some(Control::Loop { end, continuing, head }) => {
                self.open(inst, end, Some(continuing))?;
                self.place(head)
            }
            Some(Control::Else) => Ok(()),
            Some(Control::Case { label, selectors }) => self.case(label, selectors),
            Some(Control::Continuing { label }) => {
                let construct = &mut self.innermost()?.construct;
                construct.in_continuing = true;
                require(construct.continuing == Some(label), "its label is not the loop's")?;
                self.place(label)
            }
            Some(Control::End { label }) => self.end(label),
            Some(Control::Exit { label }) => self.exit(label, None),
            Some(Control::ExitIf { label, .. }) => self.exit(label, next),
            Some(Control::Leave) => self.leave(function, inst),
        }
    }

    fn innermost(&mut self) -> Check<&mut Frame> {
        self.frames.last_mut().ok_or("no construct is open")
    }

    fn open(&mut self, opener: Value, end: Value, continuing: Option<Value>) -> Check {
        let op = self.module[opener].op;
        self.frames.push(Frame {
            construct: Construct { op, end, continuing, in_continuing: false },
            opener,
            outer: self.visible.len(),
            at_first_continue: None,
            falls_to: None,
            selectors: FxHashSet::default(),
            regions: 0,
            defaults: 0,
        });
        require(self.frames.len() <= MAX_NESTING, "constructs nest more than 1023 deep")
    }

    fn close_region(&mut self, marker: Op) -> Check {
        require(!self.in_region, "the region before it has no terminator")?;
        let visible = self.visible.len();
        let frame = self.innermost()?;
        frame.regions += 1;
        let fits = match (frame.construct.op, marker) {
            (Op::Block, Op::End) | (Op::If, Op::Else) | (Op::Loop, Op::Continuing) => {
                frame.regions == 1
            }
            (Op::If | Op::Loop, Op::End) => frame.regions == 2,
            (Op::Switch, Op::Case | Op::Default | Op::End) => true,
            _ => false,
        };
        require(fits, "the open construct has no place for it")?;
        let keep = if marker == Op::Continuing {
            frame.at_first_continue.unwrap_or(visible)
        } else {
            frame.outer
        };
        self.hide(keep);
        Ok(())
    }

    fn case(&mut self, label: Value, selectors: Option<Value>) -> Check {
        let module = self.module;
        let frame = self.innermost()?;
        require(
            frame.falls_to.take().is_none_or(|next| next == label),
            "the case before it has a stray exit",
        )?;
        frame.defaults += u32::from(selectors.is_none());
        if let Some(selectors) = selectors {
            let ty = module[module.operands(frame.opener)[1]].ty;
            let constants = module.operands(selectors);
            let fit = constants
                .iter()
                .all(|&value| module[value].op == Op::Scalar && module[value].ty == ty);
            require(fit && !constants.is_empty(), "a case needs constants of the selector's type")?;
            let fresh = constants.iter().all(|&constant| frame.selectors.insert(constant));
            require(fresh, "a switch has the same constant twice")?;
        }
        self.place(label)
    }

    fn end(&mut self, label: Value) -> Check {
        let frame = self.frames.pop().ok_or("no construct is open")?;
        require(frame.construct.end == label, "its label is not the construct's")?;
        require(frame.falls_to.is_none(), "the last case has a stray exit")?;
        require(
            frame.defaults == u32::from(frame.construct.op == Op::Switch),
            "a switch needs one default",
        )?;
        self.place(label)
    }

    /// `next` is the instruction after a conditional exit.
    fn exit(&mut self, label: Value, next: Option<Value>) -> Check {
        let (module, visible) = (self.module, self.visible.len());
        if may_exit_to(self.frames.iter().rev().map(|frame| frame.construct), label) {
            let mut top_level = visible;
            for frame in self.frames.iter_mut().rev() {
                if frame.construct.continuing == Some(label) {
                    frame.at_first_continue.get_or_insert(top_level);
                    break;
                }
                top_level = frame.outer;
            }
            return Ok(());
        }
        let frame = self.innermost()?;
        let allowed = match module.control(frame.opener) {
            Some(Control::Loop { end, head, .. }) if frame.construct.in_continuing => match next {
                Some(next) => label == end && module[next].op == Op::Exit,
                None => label == head,
            },
            Some(Control::Switch { .. }) => *frame.falls_to.get_or_insert(label) == label,
            _ => false,
        };
        require(allowed, "no exit may lead there from here")
    }

    fn leave(&self, function: &Function, inst: Value) -> Check {
        let module = self.module;
        let continuing = self.frames.iter().any(|frame| frame.construct.in_continuing);
        require(!continuing, "a continuing part must reach its end")?;
        if module[inst].op != Op::Return {
            return Ok(());
        }
        let result = module.types.signless(function.result);
        let fits = match *module.operands(inst) {
            [] => result == Type::VOID,
            [value] => module[value].ty == result && result != Type::VOID,
            _ => false,
        };
        require(fits, "it does not return the function's result type")
    }
}
