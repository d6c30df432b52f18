//! Structured control flow.
//!
//! A body is a tree of constructs, stored as one list in which markers open, divide and close them:
//!
//! ```text
//! block  REGION                                  end
//! if     REGION  else REGION                     end
//! switch         case REGION ... default REGION  end     (one default, anywhere among the cases)
//! loop   REGION  continuing REGION               end
//! ```
//!
//! A region is a run of instructions and constructs, and then one terminator. Control never falls
//! over a marker: an *edge* leads to a *label* and gives an argument for each of the label's
//! parameters. Every construct has a label at its end, each case has one, and a loop has one at its
//! head and one at its continuing part. The edges are the exits, the `loop` itself (to its head) and
//! each `case` and `default` (from the switch to that case).
//!
//! The exits are exactly those of SPIR-V, so that writing needs no structuriser. One may lead to:
//!
//! - the end of the innermost construct;
//! - the end of the innermost `switch` or `block`, if no loop lies between;
//! - the end or the continuing part of the innermost loop, from its first region;
//! - the next case, from the top level of a case.
//!
//! A continuing part is left only by its last instructions: perhaps a conditional exit to the loop's
//! end, then an exit to its head.
//!
//! Scope is lexical. A value is visible from its definition to the end of its region, and leaves
//! only as an argument, so a pass that adds an exit has no outside uses to find. There is one
//! addition: what a loop's first region defines at its top level, before any exit to the continuing
//! part, is visible in that part too.

use smallvec::SmallVec;

use crate::{Module, Op, Type, Value};

/// An instruction that opens, divides, closes or leaves a construct, with its operands named.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the module's documentation explains them together")]
pub enum Control {
    Block {
        end: Value,
    },
    If {
        end: Value,
        condition: Value,
    },
    Else,
    Switch {
        end: Value,
        selector: Value,
    },
    /// `selectors` is a list of constants, or nothing for the default.
    Case {
        label: Value,
        selectors: Option<Value>,
    },
    Loop {
        end: Value,
        continuing: Value,
        head: Value,
    },
    Continuing {
        label: Value,
    },
    End {
        label: Value,
    },
    Exit {
        label: Value,
    },
    /// Taken if `condition` equals `when`.
    ExitIf {
        label: Value,
        condition: Value,
        when: bool,
    },
    /// A terminator that leads to no label, such as `return`.
    Leave,
}

impl Op {
    /// Whether it opens a construct. Its first operand is then the label at the end.
    #[inline]
    pub fn opens(self) -> bool {
        matches!(self, Self::Block | Self::If | Self::Switch | Self::Loop)
    }

    /// Whether it starts a region of a construct that is already open.
    #[inline]
    pub fn divides(self) -> bool {
        matches!(self, Self::Else | Self::Case | Self::Default | Self::Continuing)
    }

    /// Which operand is the label, if it is an edge. The arguments follow.
    #[inline]
    pub fn label_position(self) -> Option<usize> {
        match self {
            Self::Exit | Self::Default => Some(0),
            Self::ExitIf | Self::ExitUnless | Self::Case => Some(1),
            Self::Loop => Some(3),
            _ => None,
        }
    }
}

impl Module {
    /// What `inst` does to control flow, if anything.
    #[inline(always)]
    pub fn control(&self, inst: Value) -> Option<Control> {
        // Every walk asks this of every instruction, so the usual answer must need no call.
        if self[inst].op.is_control() { self.decode(inst) } else { None }
    }

    #[inline]
    fn decode(&self, inst: Value) -> Option<Control> {
        let op = self[inst].op;
        Some(match (op, self.operands(inst)) {
            (Op::Block, &[end]) => Control::Block { end },
            (Op::If, &[end, condition, _]) => Control::If { end, condition },
            (Op::Else, _) => Control::Else,
            (Op::Switch, &[end, selector, _]) => Control::Switch { end, selector },
            (Op::Case, &[selectors, label, ..]) => {
                Control::Case { label, selectors: Some(selectors) }
            }
            (Op::Default, &[label, ..]) => Control::Case { label, selectors: None },
            (Op::Loop, &[end, continuing, _, head, ..]) => Control::Loop { end, continuing, head },
            (Op::Continuing, &[label]) => Control::Continuing { label },
            (Op::End, &[label]) => Control::End { label },
            (Op::Exit, &[label, ..]) => Control::Exit { label },
            (Op::ExitIf | Op::ExitUnless, &[condition, label, ..]) => {
                Control::ExitIf { label, condition, when: op == Op::ExitIf }
            }
            _ if op.leaves() => Control::Leave,
            _ => return None,
        })
    }

    /// Where an edge leads, and its arguments.
    #[inline]
    pub fn edge(&self, inst: Value) -> Option<(Value, &[Value])> {
        let position = self[inst].op.label_position()?;
        let (&label, args) = self.operands(inst).get(position..)?.split_first()?;
        Some((label, args))
    }

    /// The label whose parameters are defined just after `inst`, if it is such a marker.
    #[inline]
    pub fn placed_label(&self, inst: Value) -> Option<Value> {
        let position = match self[inst].op {
            Op::Continuing | Op::End => 0,
            op @ (Op::Loop | Op::Case | Op::Default) => op.label_position()?,
            _ => return None,
        };
        self.operands(inst).get(position).copied()
    }

    /// The arguments of an edge. Any other instruction has none.
    #[inline]
    pub fn args(&self, inst: Value) -> &[Value] {
        self.edge(inst).map_or(&[], |(_, args)| args)
    }

    /// The parameters of a label.
    #[inline]
    pub fn params(&self, label: Value) -> &[Value] {
        self.operands(label)
    }

    /// Makes a label with parameters of these types.
    pub fn add_label(&mut self, types: &[Type]) -> Value {
        let params: SmallVec<[Value; 8]> = types.iter().map(|&ty| self.add_param(ty)).collect();
        self.add(Op::Label, Type::VOID, &params)
    }

    /// Makes a parameter that no label has yet.
    pub fn add_param(&mut self, ty: Type) -> Value {
        self.add(Op::Param, self.types.signless(ty), &[])
    }

    /// Makes a control instruction with no hints. Only an edge takes `args`.
    ///
    /// # Panics
    /// On [`Control::Leave`], which stands for several operations.
    pub fn add_control(&mut self, control: Control, args: &[Value]) -> Value {
        let mut add = |op, operands: &[Value]| self.add(op, Type::VOID, operands);
        let inst = match control {
            Control::Block { end } => add(Op::Block, &[end]),
            Control::Else => add(Op::Else, &[]),
            Control::Case { label, selectors: Some(selectors) } => {
                add(Op::Case, &[selectors, label])
            }
            Control::Case { label, selectors: None } => add(Op::Default, &[label]),
            Control::Continuing { label } => add(Op::Continuing, &[label]),
            Control::End { label } => add(Op::End, &[label]),
            Control::Exit { label } => add(Op::Exit, &[label]),
            Control::ExitIf { label, condition, when: true } => {
                add(Op::ExitIf, &[condition, label])
            }
            Control::ExitIf { label, condition, when: false } => {
                add(Op::ExitUnless, &[condition, label])
            }
            Control::If { end, condition } => {
                let hint = self.literal(0);
                self.add(Op::If, Type::VOID, &[end, condition, hint])
            }
            Control::Switch { end, selector } => {
                let hint = self.literal(0);
                self.add(Op::Switch, Type::VOID, &[end, selector, hint])
            }
            Control::Loop { end, continuing, head } => {
                let hint = self.literal(0);
                let hints = self.list(&[hint]);
                self.add(Op::Loop, Type::VOID, &[end, continuing, hints, head])
            }
            Control::Leave => panic!("`Control::Leave` names no one operation"),
        };
        self.extend_operands(inst, args.iter().copied());
        inst
    }

    /// Keeps the arguments of an edge whose positions `keep` accepts.
    pub fn retain_args(&mut self, edge: Value, keep: impl Fn(usize) -> bool) {
        if let Some(label) = self[edge].op.label_position() {
            self.retain_operands(edge, |position| position <= label || keep(position - label - 1));
        }
    }
}

/// Where an `if`, `switch` or `loop` keeps its hints, such as `Flatten` or `Unroll`.
pub const HINT_POSITION: usize = 2;
