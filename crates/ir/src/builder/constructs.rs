//! Structured control flow, and the variables that it carries.

use lapidary_grammar::{LoopControl, SelectionControl, StorageClass};
use smallvec::SmallVec;

use super::ssa::{JoinId, Point, Ssa, Variable};
use super::{Builder, Values};
use crate::control::HINT_POSITION;
use crate::{Control, Flags, Func, Op, Type, Value};

/// What a builder keeps once it has opened a construct or declared a variable.
#[derive(Debug, Default)]
pub struct Flow {
    /// How long the body was then.
    start: usize,
    frames: Vec<Frame>,
    locals: Vec<Value>,
    ssa: Ssa,
}

/// An open construct.
#[derive(Debug)]
struct Frame {
    opener: Value,
    opened: Point,
    /// Whether control reaches the construct. If not, none of it is kept.
    is_live: bool,
    end: JoinId,
    part: Part,
}

/// The region of a construct that is being built.
#[derive(Debug)]
enum Part {
    Then,
    Else,
    Body { head: JoinId, continuing: JoinId, start: Point },
    Continuing { head: JoinId },
    Switch { case: Option<Case>, has_default: bool },
}

/// A case, which may gain selectors until it has code. Its marker is `default` until it closes.
#[derive(Debug)]
struct Case {
    marker: Value,
    start: Point,
    selectors: Values,
    is_default: bool,
}

/// Constructs. Each `begin_if`, `begin_loop` and `begin_switch` needs an [`end`](Self::end). A region
/// that control runs off takes the exit that C would. A call that fits no open construct panics.
impl Builder<'_> {
    /// Opens an `if`.
    pub fn begin_if(&mut self, condition: Value) {
        let (opened, end) = (self.ssa().here(), self.join());
        let label = self.ssa().label(end);
        let opener = self.control(Control::If { end: label, condition }, &[]);
        self.ssa().enter(opened, None);
        self.open(opener, opened, end, Part::Then);
    }

    /// Starts the second arm of the `if` at hand.
    pub fn begin_else(&mut self) {
        let &mut Frame { opened, end, part: Part::Then, .. } = self.frame() else {
            panic!("`begin_else` needs the first arm of an `if`")
        };
        self.jump(end, &[]);
        self.marker(Control::Else);
        self.ssa().enter(opened, None);
        self.frame().part = Part::Else;
    }

    /// Opens a loop, which runs until something leaves it.
    pub fn begin_loop(&mut self) {
        let opened = self.ssa().here();
        let [end, continuing, head] = [(); 3].map(|()| self.join());
        let labels = [end, continuing, head].map(|join| self.ssa().label(join));
        let control = Control::Loop { end: labels[0], continuing: labels[1], head: labels[2] };
        let opener = self.control(control, &[]);
        let ssa = self.ssa();
        ssa.add_edge(head, opener, Some(opened));
        ssa.enter(opened, Some(head));
        let start = ssa.here();
        self.open(opener, opened, end, Part::Body { head, continuing, start });
    }

    /// Starts the part of the loop at hand that `continue` leads to: the step of a `for`, or the
    /// condition of a `do`. Only a [`break_unless`](Self::break_unless) at its very end may leave it.
    pub fn begin_continuing(&mut self) {
        let Part::Body { head, continuing, start } = self.frame().part else {
            panic!("`begin_continuing` needs the body of a loop")
        };
        self.jump(continuing, &[]);
        let label = self.ssa().label(continuing);
        self.marker(Control::Continuing { label });
        self.is_reachable = self.ssa().has_edges(continuing);
        self.ssa().seal(continuing);
        self.ssa().enter(start, Some(continuing));
        self.frame().part = Part::Continuing { head };
    }

    /// Opens a `switch`. Nothing is reachable until its first case.
    pub fn begin_switch(&mut self, selector: Value) {
        let (opened, end) = (self.ssa().here(), self.join());
        let label = self.ssa().label(end);
        let opener = self.control(Control::Switch { end: label, selector }, &[]);
        self.open(opener, opened, end, Part::Switch { case: None, has_default: false });
        self.is_reachable = false;
    }

    /// Starts the case of the `switch` at hand for this value. The case before falls through to it.
    pub fn case(&mut self, value: u64) {
        self.begin_case();
        let opener = self.frame().opener;
        let selector = self.module.scalar(self.ty(self.module.operands(opener)[1]), value);
        self.switch().0.as_mut().expect("it has begun").selectors.push(selector);
    }

    /// Starts the default of the `switch` at hand, which may come anywhere among the cases.
    pub fn default_case(&mut self) {
        self.begin_case();
        let (case, has_default) = self.switch();
        (case.as_mut().expect("it has begun").is_default, *has_default) = (true, true);
    }

    /// Closes the innermost construct, and gives its [results](Self::yield_values).
    pub fn end(&mut self) -> Values {
        let end = self.frame().end;
        match self.frame().part {
            Part::Then => self.begin_else(),
            Part::Body { .. } => self.begin_continuing(),
            Part::Switch { has_default: false, .. } => {
                self.jump(end, &[]);
                self.default_case();
            }
            _ => {}
        }
        match self.frame().part {
            Part::Continuing { head } => self.repeat(head),
            Part::Switch { .. } => self.close_case(),
            _ => {}
        }
        self.jump(end, &[]);
        let label = self.ssa().label(end);
        self.marker(Control::End { label });

        let flow = self.flow();
        let frame = flow.frames.pop().expect("a construct is open");
        flow.ssa.leave(frame.opened, end);
        // A continuing part may have no `unreachable`, so there the code after it stays.
        if !flow.ssa.has_edges(end) && !self.is_continuing() {
            self.terminate(Op::Unreachable, &[]);
        }
        self.module.params(label).into()
    }

    /// Leaves the innermost construct with these results, as every way out of it then must.
    pub fn yield_values(&mut self, results: &[Value]) {
        let end = self.frame().end;
        let label = self.ssa().label(end);
        if self.module.params(label).is_empty() {
            let params: Values =
                results.iter().map(|&it| self.module.add_param(self.ty(it))).collect();
            self.module.set_operands(label, &params);
        }
        self.jump(end, results);
    }

    /// Leaves the innermost loop or `switch`.
    pub fn break_(&mut self) {
        let end = self.break_target().expect("`break` needs a loop or a `switch`");
        self.jump(end, &[]);
    }

    /// Leaves the innermost loop or `switch` if the condition is false.
    pub fn break_unless(&mut self, condition: Value) {
        let end = self.break_target().expect("`break` needs a loop or a `switch`");
        let label = self.ssa().label(end);
        self.edge(end, Control::ExitIf { label, condition, when: false }, &[]);
    }

    /// Goes on to the continuing part of the innermost loop.
    pub fn continue_(&mut self) {
        let continuing = self.continue_target().expect("`continue` needs the body of a loop");
        self.jump(continuing, &[]);
    }

    /// Whether a loop or a `switch` is open.
    pub fn may_break(&self) -> bool {
        self.break_target().is_some()
    }

    /// Whether the body of a loop is being built.
    pub fn may_continue(&self) -> bool {
        self.continue_target().is_some()
    }

    /// Whether this lies in the continuing part of a loop, which no terminator may.
    pub fn is_continuing(&self) -> bool {
        self.frames().iter().any(|frame| matches!(frame.part, Part::Continuing { .. }))
    }

    /// How many constructs are open. The verifier allows [`MAX_NESTING`](crate::MAX_NESTING).
    pub fn depth(&self) -> usize {
        self.frames().len()
    }

    /// Whether control can reach the next instruction. If not, the builder makes it but drops it.
    pub fn is_reachable(&self) -> bool {
        self.is_reachable
    }

    /// Returns from the function.
    pub fn return_(&mut self, result: Option<Value>) {
        self.terminate(Op::Return, result.as_slice());
    }

    /// Any terminator that leads to no label, such as [`Op::Discard`].
    pub fn terminate(&mut self, op: Op, operands: &[Value]) {
        debug_assert!(op.leaves());
        // Locals go where the flow starts, which must be before this.
        self.flow();
        self.inst(op, Type::VOID, operands);
        self.is_reachable = false;
    }

    /// Starts `left && right`. What is built until [`end_and`](Self::end_and) runs only if `left` holds.
    pub fn begin_and(&mut self, left: Value) {
        self.begin_if(left);
    }

    /// Gives `left && right`.
    pub fn end_and(&mut self, right: Value) -> Value {
        self.yield_values(&[right]);
        self.begin_else();
        let no = self.module.boolean(false);
        self.yield_values(&[no]);
        self.end()[0]
    }

    /// Starts `left || right`. What is built until [`end_or`](Self::end_or) runs only if `left` fails.
    pub fn begin_or(&mut self, left: Value) {
        self.begin_if(left);
        let yes = self.module.boolean(true);
        self.yield_values(&[yes]);
        self.begin_else();
    }

    /// Gives `left || right`.
    pub fn end_or(&mut self, right: Value) -> Value {
        self.yield_values(&[right]);
        self.end()[0]
    }

    /// Gives the `if` or `switch` at hand a hint, such as `Flatten`.
    pub fn hint_selection(&mut self, hint: SelectionControl) {
        let (opener, hint) = (self.frame().opener, self.module.literal(hint.0));
        self.module.operands_mut(opener)[HINT_POSITION] = hint;
    }

    /// Gives the loop at hand hints, such as `Unroll`, with the numbers that they take.
    pub fn hint_loop(&mut self, hints: LoopControl, parameters: &[u32]) {
        let words = [hints.0].into_iter().chain(parameters.iter().copied());
        let words: Values = words.map(|word| self.module.literal(word)).collect();
        let (opener, hints) = (self.frame().opener, self.module.list(&words));
        self.module.operands_mut(opener)[HINT_POSITION] = hints;
    }
}

/// Variables. Whoever declares one must [`finish`](Self::finish).
impl Builder<'_> {
    /// A variable that takes no memory. It is undefined from here until its first definition. No
    /// phi may choose an image, a sampler or a logical pointer, so it must hold none.
    pub fn declare_var(&mut self, ty: Type) -> Variable {
        self.declare_var_with(ty, Flags::empty())
    }

    /// A variable whose phis get these flags, such as [`Flags::RELAXED`].
    pub fn declare_var_with(&mut self, ty: Type, flags: Flags) -> Variable {
        let (variable, undef) = (self.ssa().declare(ty, flags), self.module.undef(ty));
        self.def_var(variable, undef);
        variable
    }

    /// The type that a variable was declared with.
    pub fn var_type(&self, variable: Variable) -> Type {
        self.flow.as_ref().expect("the variable is this builder's").ssa.type_of(variable)
    }

    /// Assigns to a variable.
    pub fn def_var(&mut self, variable: Variable, value: Value) {
        debug_assert_eq!(self.module.types.signless(self.var_type(variable)), self.ty(value));
        if self.is_reachable {
            self.ssa().define(variable, value);
        }
    }

    /// The value that a variable has here.
    pub fn use_var(&mut self, variable: Variable) -> Value {
        let ssa = &mut self.flow.as_mut().expect("the variable is this builder's").ssa;
        match self.is_reachable {
            true => ssa.value_at(self.module, variable, ssa.here()),
            false => self.module.undef(ssa.type_of(variable)),
        }
    }

    /// A variable in memory that outlives every open construct, as a name that one case of a
    /// `switch` declares must. Gives the pointer to it.
    pub fn declare_local(&mut self, pointee: Type) -> Value {
        let ty = self.module.types.pointer(StorageClass::Function, pointee);
        let local = self.module.add(Op::Local, ty, &[]);
        self.flow().locals.push(local);
        local
    }

    /// Completes the SSA form. A value from [`use_var`](Self::use_var) may be replaced by this, so
    /// keep none past it.
    ///
    /// # Panics
    /// If a construct is open.
    pub fn finish(self) {
        let Some(flow) = self.flow else { return };
        assert!(flow.frames.is_empty(), "a construct has no `end`");
        flow.ssa.finish(self.module, &self.body[flow.start..]);
        self.body.splice(flow.start..flow.start, flow.locals);
    }

    /// [Finishes](Self::finish), and makes what was built the body of `func`. Where control runs off
    /// the end it returns, with an undefined result if the function has one.
    pub fn finish_function(mut self, func: Func) {
        let ty = self.module.functions[func].result;
        let result = (ty != Type::VOID).then(|| self.module.undef(ty));
        self.return_(result);
        let Builder { module, body, flow, .. } = self;
        Builder { flow, ..Builder::new(module, body) }.finish();
        module.functions[func].body = std::mem::take(body);
    }
}

impl Builder<'_> {
    fn flow(&mut self) -> &mut Flow {
        let start = self.body.len();
        self.flow.get_or_insert_with(|| Box::new(Flow { start, ..Flow::default() }))
    }

    fn ssa(&mut self) -> &mut Ssa {
        &mut self.flow().ssa
    }

    fn frames(&self) -> &[Frame] {
        self.flow.as_ref().map_or(&[], |flow| &flow.frames)
    }

    fn frame(&mut self) -> &mut Frame {
        self.flow().frames.last_mut().expect("a construct is open")
    }

    fn join(&mut self) -> JoinId {
        let label = self.module.add_label(&[]);
        self.ssa().add_join(label)
    }

    fn open(&mut self, opener: Value, opened: Point, end: JoinId, part: Part) {
        let is_live = self.is_reachable;
        self.flow().frames.push(Frame { opener, opened, is_live, end, part });
    }

    /// A marker of the innermost construct, after which control flows again.
    fn marker(&mut self, control: Control) -> Value {
        self.is_reachable = self.frame().is_live;
        self.control(control, &[])
    }

    fn edge(&mut self, join: JoinId, control: Control, args: &[Value]) {
        if self.is_reachable {
            let (inst, here) = (self.control(control, args), self.ssa().here());
            self.ssa().add_edge(join, inst, Some(here));
        }
    }

    fn jump(&mut self, join: JoinId, args: &[Value]) {
        let label = self.ssa().label(join);
        self.edge(join, Control::Exit { label }, args);
        self.is_reachable = false;
    }

    /// Every loop has its back edge, even if nothing reaches that.
    fn repeat(&mut self, head: JoinId) {
        let from = self.is_reachable.then_some(self.ssa().here());
        let label = self.ssa().label(head);
        let inst = self.marker(Control::Exit { label });
        self.ssa().add_edge(head, inst, from);
        self.ssa().seal(head);
        self.is_reachable = false;
    }

    fn break_target(&self) -> Option<JoinId> {
        let mut frames = self.frames().iter().rev();
        frames.find(|frame| !matches!(frame.part, Part::Then | Part::Else)).map(|frame| frame.end)
    }

    fn continue_target(&self) -> Option<JoinId> {
        self.frames().iter().rev().find_map(|frame| match frame.part {
            Part::Body { continuing, .. } => Some(Some(continuing)),
            Part::Continuing { .. } => Some(None),
            _ => None,
        })?
    }

    fn switch(&mut self) -> (&mut Option<Case>, &mut bool) {
        match &mut self.frame().part {
            Part::Switch { case, has_default } => (case, has_default),
            _ => panic!("a case needs the top level of a `switch`"),
        }
    }

    /// Starts a case, unless the one at hand is still empty and can be shared.
    fn begin_case(&mut self) {
        let (last, here) = (self.body.last().copied(), self.ssa().here());
        if self.switch().0.as_ref().is_some_and(|it| Some(it.marker) == last && it.start == here) {
            return;
        }
        self.close_case();
        let (falls_through, join, opened) = (self.is_reachable, self.join(), self.frame().opened);
        self.jump(join, &[]);
        let label = self.ssa().label(join);
        let marker = self.marker(Control::Case { label, selectors: None });
        let ssa = self.ssa();
        ssa.add_edge(join, marker, Some(opened));
        ssa.seal(join);
        ssa.enter(opened, falls_through.then_some(join));
        let start = ssa.here();
        *self.switch().0 =
            Some(Case { marker, start, selectors: SmallVec::new(), is_default: false });
    }

    /// A case that is also the default needs no selectors.
    fn close_case(&mut self) {
        if let Some(Case { marker, selectors, is_default: false, .. }) = self.switch().0.take() {
            let operands = [self.module.list(&selectors), self.module.operands(marker)[0]];
            self.module[marker].op = Op::Case;
            self.module.set_operands(marker, &operands);
        }
    }
}
