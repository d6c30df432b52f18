//! Walks the constructs of a function for the forward sweep, and keeps the edges of each label.
//!
//! A construct is written as it is met. Only at its end is all known about it, so that is where
//! passes may take it apart again, by editing the tail of the new body.

use lapidary_ir::{Control, Op, Type, Value};
use smallvec::SmallVec;

use super::Sweep;
use super::fold_branches;
use super::part::Parts;
use lapidary_analysis::addresses::root;
use lapidary_analysis::history::Event;

/// A construct that is open in the new body.
pub struct Frame {
    /// Where its opener, and the last marker that divided it, stand in the new body.
    pub start: usize,
    pub divider: usize,
    /// The marker of the old body that started the region at hand.
    pub marker: Value,
    pub end: Value,
    /// The other labels of a loop: its continuing part and its head.
    loop_labels: Option<[Value; 2]>,
    is_if: bool,
    /// The exits to its end.
    pub exits: Edges,
    /// Those to its continuing part, or to its next case.
    pub inner_exits: Edges,
    /// Whether a constant chose its one region, so that the others are skipped.
    pub is_decided: bool,
    /// Whether an exit leaves it from inside a `switch` or `block`, which only a loop allows.
    pub is_left_through_switch: bool,
    /// Whether this is, or lies in, a continuing part.
    pub in_continuing: bool,
}

pub type Edges = SmallVec<[Value; 4]>;

#[derive(Default)]
pub struct Flow {
    pub frames: Vec<Frame>,
    /// Whether code has been skipped, whose values a continuing part may have used.
    pub has_skipped: bool,
}

/// What has become of a construct that has ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    /// It needs its end marker.
    Kept,
    /// The region at hand goes on in the construct around it.
    Dissolved,
    /// So does what is now the last instruction, which is a terminator.
    Terminated,
}

impl Sweep<'_, '_> {
    pub(super) fn walk(&mut self, body: &[Value]) {
        let mut position = 0;
        while let Some(&inst) = body.get(position) {
            self.notice_constant_index(inst);
            self.module.resolve(inst);
            position = match self.module.control(inst) {
                None => {
                    self.emit(inst);
                    position + 1
                }
                Some(control) => self.control(body, position, control),
            };
        }
    }

    /// A local that was indexed by a variable may now be split.
    #[inline]
    fn notice_constant_index(&mut self, inst: Value) {
        let module = &*self.module;
        if module[inst].op == Op::Access
            && module.operands(inst).iter().any(|&index| {
                module[index].op == Op::Removed && module[module.resolved(index)].op == Op::Scalar
            })
            && module[root(module, inst)].op == Op::Local
        {
            self.revisit();
        }
    }

    /// Gives the position to go on from.
    fn control(&mut self, body: &[Value], position: usize, control: Control) -> usize {
        let inst = body[position];
        if self.parts.contains(Parts::FOLD_BRANCHES)
            && let Some(next) = self.fold_branch(body, position, control)
        {
            return next;
        }
        match control {
            Control::Block { .. } | Control::If { .. } | Control::Switch { .. } => {
                let start = self.opening(body, position);
                self.open(inst, inst, start);
            }
            Control::Loop { head, .. } => {
                let start = self.opening(body, position);
                self.open(inst, inst, start);
                self.history.note_wait(inst, self.extent_of_loop(body, position));
                self.define_params(head);
            }
            Control::Else | Control::Case { .. } | Control::Continuing { .. } => self.divide(inst),
            Control::End { .. } => return self.end(body, position),
            Control::Exit { .. } | Control::ExitIf { .. } => self.exit(inst),
            Control::Leave => {
                self.history.exit(inst, 0, false);
                self.out.push(inst);
            }
        }
        position + 1
    }

    pub fn frame(&mut self) -> &mut Frame {
        self.flow.frames.last_mut().expect("the body verifies")
    }

    pub fn in_continuing(&self) -> bool {
        self.flow.frames.last().is_some_and(|frame| frame.in_continuing)
    }

    fn put_control(&mut self, inst: Value) -> Control {
        let control = self.module.control(inst).expect("it is control");
        self.define(inst);
        self.scopes.pass(control);
        self.out.push(inst);
        control
    }

    /// Writes an opener. Its first region is the one that `marker` started in the old body.
    pub fn open(&mut self, opener: Value, marker: Value, start: Option<Event>) {
        self.history.open(start);
        let (start, control) = (self.out.len(), self.put_control(opener));
        self.flow.frames.push(Frame {
            start,
            divider: start,
            marker,
            end: self.module.operands(opener)[0],
            loop_labels: match control {
                Control::Loop { continuing, head, .. } => Some([continuing, head]),
                _ => None,
            },
            is_if: matches!(control, Control::If { .. }),
            exits: Edges::new(),
            inner_exits: Edges::new(),
            is_decided: false,
            is_left_through_switch: false,
            in_continuing: self.in_continuing(),
        });
        if let Control::If { condition, .. } = control {
            self.assume(condition, true);
        }
    }

    pub fn divide(&mut self, marker: Value) {
        let (divider, control) = (self.out.len(), self.put_control(marker));
        let frame = self.frame();
        (frame.marker, frame.divider) = (marker, divider);
        let (start, mut edges) = (frame.start, Edges::from_slice(&frame.inner_exits));
        self.history.divide();
        match control {
            Control::Continuing { label } => {
                self.frame().in_continuing = true;
                if edges[..] == [self.out[divider - 1]] {
                    self.history.follow(edges[0]);
                } else {
                    let merge = self.history.join();
                    self.history.place_label(merge, marker, self.scopes.here(), &edges);
                }
                self.place(label, &edges);
            }
            Control::Case { label, .. } => {
                self.frame().inner_exits.clear();
                edges.push(marker);
                if edges.len() > 1 {
                    self.history.exit(marker, self.flow.frames.len(), false);
                    let merge = self.history.join();
                    self.history.place_label(merge, marker, self.scopes.here(), &edges);
                }
                self.place(label, &edges);
            }
            _ => self.assume(self.module.operands(self.out[start])[1], false),
        }
    }

    /// Writes an exit, and files it under its construct.
    pub fn exit(&mut self, inst: Value) {
        let (label, _) = self.module.edge(inst).expect("it is an edge");
        let mut through_switch = false;
        let innermost = self.flow.frames.len() - 1;
        let target = self.flow.frames.iter().rposition(|frame| {
            let is_target =
                frame.end == label || frame.loop_labels.is_some_and(|it| it.contains(&label));
            through_switch |= !is_target && !frame.is_if;
            is_target
        });
        self.history.exit(inst, target.unwrap_or(innermost) + 1, self.module[inst].op != Op::Exit);
        let frame = &mut self.flow.frames[target.unwrap_or(innermost)];
        frame.is_left_through_switch |= through_switch && target.is_some();
        if frame.end == label {
            frame.exits.push(inst);
        } else if self.module[frame.marker].op != Op::Continuing {
            frame.inner_exits.push(inst);
        }
        if let Control::ExitIf { condition, when, .. } = self.put_control(inst) {
            self.assume(condition, !when);
        }
    }

    fn end(&mut self, body: &[Value], position: usize) -> usize {
        let mut frame = self.flow.frames.pop().expect("the body verifies");
        let mut ending = Ending::Kept;
        let merge = self.history.close();
        if self.parts.contains(Parts::FOLD_BRANCHES) {
            ending = self.dissolve(&mut frame);
        }
        if ending == Ending::Kept && self.parts.contains(Parts::SIMPLIFY_BRANCHES) {
            ending = self.simplify_construct(&mut frame, body[position]);
        }
        if let (Ending::Dissolved, &[only]) = (ending, &frame.exits[..]) {
            self.history.follow(only);
        }
        if ending == Ending::Kept {
            self.put_control(body[position]);
            self.history.place_label(merge, body[position], self.scopes.here(), &frame.exits);
            self.place(frame.end, &frame.exits);
            // A continuing part must lead to its back edge even where it never gets there.
            if !frame.exits.is_empty()
                || self.in_continuing()
                || !self.parts.contains(Parts::FOLD_BRANCHES)
                || self.module[body[position + 1]].op == Op::Unreachable
                || !self.spend(&fold_branches::PASS, "unreachable", body[position])
            {
                return position + 1;
            }
            let unreachable = self.module.add(Op::Unreachable, Type::VOID, &[]);
            self.out.push(unreachable);
        }
        if ending == Ending::Dissolved { position + 1 } else { self.skip_region(body) }
    }

    /// The position after the region at hand, whose terminator has been written.
    pub fn skip_region(&mut self, body: &[Value]) -> usize {
        self.flow.has_skipped = true;
        self.flow.frames.last().map_or(body.len(), |frame| self.info.next_marker(frame.marker))
    }

    /// Brings the parameters of a label into scope.
    pub fn place(&mut self, label: Value, edges: &[Value]) {
        if self.parts.contains(Parts::FOLD_BRANCHES) {
            self.drop_trivial_params(label, edges);
        }
        self.define_params(label);
    }

    fn define_params(&mut self, label: Value) {
        for position in 0..self.module.params(label).len() {
            self.define(self.module.params(label)[position]);
        }
    }

    /// Lets the arguments of an edge stand for the parameters of its label, which it alone reaches.
    pub fn forward_args(&mut self, edge: Value) {
        self.module.resolve(edge);
        let (label, args) = self.module.edge(edge).expect("it is an edge");
        let pairs = self.module.params(label).iter().copied().zip(args.iter().copied());
        for (param, arg) in pairs.collect::<SmallVec<[_; 8]>>() {
            self.info.add_uses(arg, -1);
            self.replace(param, arg);
        }
        self.module.set_operands(label, &[]);
    }
}
