//! Puts the body of a function in place of a call. The passes that use this choose the calls.
//!
//! Callers are expanded first, with a stack of the bodies being read, so each instruction of the
//! result is written once. A body with an early return is wrapped in a `block`. A return cannot
//! leave a loop or a switch in one step, so those yield a flag and the result to a conditional exit.

use lapidary_ir::{Control, Func, MAX_NESTING, Module, Op, Table, Type, Value};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::callees::{Callee, Callees};
use lapidary_pass::Context;
use lapidary_pass::Pass;

/// A body that is being read.
#[derive(Clone, Copy)]
struct Source {
    func: Func,
    position: usize,
    /// The call that it stands for, as the new body would have had it.
    call: Option<Value>,
    /// The label at the end of its block, if it has one.
    block: Option<Value>,
    /// How many constructs were open outside it and its block.
    outside: usize,
    /// Whether an `unreachable` must become a return.
    must_finish: bool,
}

struct Open {
    op: Op,
    end: Value,
    in_continuing: bool,
}

pub struct Inliner<'a> {
    pass: &'static Pass,
    callees: &'a Callees,
    /// What stands for each value of the bodies being copied. If bodies move, there is no need.
    copies: Option<Table<Option<Value>>>,
    sources: Vec<Source>,
    open: Vec<Open>,
    /// The labels that a return passes through, as the new body has them.
    relays: FxHashSet<Value>,
    /// The functions that still have a call.
    is_called: Table<bool, Func>,
    is_moved: Table<bool, Func>,
    out: Vec<Value>,
}

impl<'a> Inliner<'a> {
    /// For callees that have one call. They are removed.
    pub fn moving(pass: &'static Pass, callees: &'a Callees) -> Self {
        Self {
            pass,
            callees,
            copies: None,
            sources: Vec::new(),
            open: Vec::new(),
            relays: FxHashSet::default(),
            is_called: Table::new(),
            is_moved: Table::new(),
            out: Vec::new(),
        }
    }

    pub fn copying(pass: &'static Pass, callees: &'a Callees) -> Self {
        Self { copies: Some(Table::new()), ..Self::moving(pass, callees) }
    }

    pub fn run(mut self, module: &mut Module, cx: &mut Context) {
        if !self.callees.facts.values().any(|callee| callee.is_wanted) {
            return;
        }
        self.copies.iter_mut().for_each(|copies| *copies = module.table());
        for &func in self.callees.order.iter().rev() {
            let Callee { calls, is_pinned, .. } = self.callees.facts[func];
            if (is_pinned || calls == 0 || self.is_called[func]) && self.expand(module, cx, func) {
                cx.revisit(module, func);
            }
        }
        let mut keys = module.functions.keys();
        module.retain_functions(|_| keys.next().is_some_and(|func| !self.is_moved[func]));
    }

    /// Gives whether any call was inlined.
    fn expand(&mut self, module: &mut Module, cx: &mut Context, root: Func) -> bool {
        let Callees { graph, facts, .. } = self.callees;
        let callees = || graph.calls_in(module, root).map(|(_, callee)| callee);
        if !callees().any(|callee| facts[callee].is_wanted) {
            callees().for_each(|callee| self.is_called[callee] = true);
            return false;
        }
        self.out = Vec::with_capacity(module.functions[root].body.len() * 2);
        self.sources.push(Source {
            func: root,
            position: 0,
            call: None,
            block: None,
            outside: 0,
            must_finish: false,
        });
        while !self.sources.is_empty() {
            match self.take_run(module) {
                Some(inst) => self.put(module, cx, inst),
                None => self.leave(module),
            }
        }
        module.functions[root].body = std::mem::take(&mut self.out);
        true
    }

    /// Writes the source at hand up to its next call or control instruction, and gives that as the
    /// new body would have it.
    fn take_run(&mut self, module: &mut Module) -> Option<Value> {
        let Source { func, position, call, .. } = self.sources.last_mut()?;
        let mut copies = self.copies.as_mut().filter(|_| call.is_some());
        let noted_call = call.filter(|_| module.debug.is_some());
        let body = std::mem::take(&mut module.functions[*func].body);
        let mut rest = body[*position..].iter().copied();
        let stop = rest.find_map(|original| {
            let inst = copies.as_mut().map_or(original, |copies| copy(module, copies, original));
            noted_call.into_iter().for_each(|call| module.note_inlined(inst, call));
            module.resolve(inst);
            if module[inst].op.is_control() || module[inst].op == Op::Call {
                return Some(inst);
            }
            self.out.push(inst);
            None
        });
        *position = body.len() - rest.len();
        module.functions[*func].body = body;
        stop
    }

    fn put(&mut self, module: &mut Module, cx: &mut Context, inst: Value) {
        let (op, source) = (module[inst].op, self.sources[self.sources.len() - 1]);
        match op {
            Op::Call if self.enter(module, cx, inst) => return,
            Op::Return if source.call.is_some() => return self.put_return(module, inst),
            Op::Unreachable if source.must_finish => return self.put_return(module, inst),
            Op::Continuing => self.open.last_mut().expect("the body verifies").in_continuing = true,
            Op::Exit | Op::ExitIf | Op::ExitUnless
                if source.block.is_some()
                    && module.edge(inst).is_some_and(|(label, _)| self.relays.contains(&label)) =>
            {
                let args = self.relayed(module, false, None);
                module.extend_operands(inst, args);
            }
            _ if op.opens() => {
                let in_continuing = self.in_continuing();
                self.open.push(Open { op, end: module.operands(inst)[0], in_continuing });
            }
            _ => {}
        }
        self.out.push(inst);
        if op == Op::End {
            let label = self.open.pop().expect("the body verifies").end;
            if self.relays.remove(&label) {
                self.relay(module, label);
            }
        }
    }

    fn in_continuing(&self) -> bool {
        self.open.last().is_some_and(|open| open.in_continuing)
    }

    /// Starts to read the callee in place of a call, unless the call must stay.
    fn enter(&mut self, module: &mut Module, cx: &mut Context, call: Value) -> bool {
        let func = module.callee(call).expect("the body verifies");
        let (callee, in_continuing) = (self.callees.facts[func], self.in_continuing());
        if !callee.is_wanted
            || (callee.terminates && in_continuing)
            || self.open.len() + 1 + callee.depth > MAX_NESTING
            || !cx.spend(self.pass, "inline", module, call)
        {
            self.is_called[func] = true;
            return false;
        }
        self.is_moved[func] = self.copies.is_none();
        for position in 1..module.operands(call).len() {
            let (arg, param) = (
                module.operands(call)[position],
                module.params(module.functions[func].entry)[position - 1],
            );
            match &mut self.copies {
                None => module.replace(param, arg),
                Some(copies) => {
                    module.stand_for(param, arg);
                    copies[param] = Some(arg);
                }
            }
        }
        if module.debug.is_some() {
            module.note_entered(module.functions[func].value, call, self.last_written(module));
        }
        let must_finish = in_continuing && callee.has_unreachable;
        let mut source = Source {
            func,
            position: 0,
            call: Some(call),
            block: None,
            outside: self.open.len(),
            must_finish,
        };
        if must_finish || !callee.is_straight {
            let result = Some(module[call].ty).filter(|&ty| ty != Type::VOID);
            let end = module.add_label(result.as_slice());
            self.out.push(module.add_control(Control::Block { end }, &[]));
            self.open.push(Open { op: Op::Block, end, in_continuing });
            source.block = Some(end);
        }
        if self.copies.is_some() || source.block.is_some() {
            self.prepare_labels(module, &source);
        }
        self.sources.push(source);
        true
    }

    /// Copies the labels of a callee, and finds those that its returns must pass through.
    fn prepare_labels(&mut self, module: &mut Module, source: &Source) {
        let mut open = Vec::new();
        for position in 0..module.functions[source.func].body.len() {
            let inst = module.functions[source.func].body[position];
            let Some(control) = module.control(inst) else { continue };
            let op = module[inst].op;
            match control {
                Control::Block { end } | Control::If { end, .. } | Control::Switch { end, .. } => {
                    open.push((op, self.copy_label(module, end)));
                }
                Control::Loop { end, continuing, head } => {
                    open.push((op, self.copy_label(module, end)));
                    self.copy_label(module, continuing);
                    self.copy_label(module, head);
                }
                Control::Case { label, .. } => _ = self.copy_label(module, label),
                Control::End { .. } => _ = open.pop(),
                _ if op == Op::Return || (op == Op::Unreachable && source.must_finish) => {
                    let mut within = &open[..];
                    while let Some(at) = next_stop(within.iter().map(|it| it.0))
                        && self.relays.insert(within[at].1)
                    {
                        within = &within[..at];
                    }
                }
                _ => {}
            }
        }
    }

    fn copy_label(&mut self, module: &mut Module, label: Value) -> Value {
        let Some(copies) = &mut self.copies else { return label };
        let copy = module.duplicate(label);
        for position in 0..module.params(label).len() {
            let param = module.params(label)[position];
            module.operands_mut(copy)[position] = *copies[param].insert(module.duplicate(param));
        }
        *copies[label].insert(copy)
    }

    /// The further arguments of an edge to a relay: whether it returns, and what.
    fn relayed(
        &self,
        module: &mut Module,
        returns: bool,
        result: Option<Value>,
    ) -> SmallVec<[Value; 2]> {
        let flag = module.boolean(returns);
        [flag].into_iter().chain(self.result_or_undef(module, result)).collect()
    }

    fn result_or_undef(&self, module: &mut Module, result: Option<Value>) -> Option<Value> {
        let ty = module[self.sources.last()?.call?].ty;
        result.or_else(|| (ty != Type::VOID).then(|| module.undef(ty)))
    }

    /// The label and arguments of the first step of a return from here.
    fn return_edge(
        &self,
        module: &mut Module,
        result: Option<Value>,
    ) -> (Value, SmallVec<[Value; 8]>) {
        let open = &self.open[self.sources[self.sources.len() - 1].outside..];
        match next_stop(open[1..].iter().map(|it| it.op)) {
            None => (open[0].end, self.result_or_undef(module, result).into_iter().collect()),
            Some(at) => {
                let label = open[at + 1].end;
                let mut args = SmallVec::<[Value; 8]>::from(module.params(label));
                args.iter_mut().for_each(|arg| *arg = module.undef(module[*arg].ty));
                args.extend(self.relayed(module, true, result));
                (label, args)
            }
        }
    }

    fn put_return(&mut self, module: &mut Module, inst: Value) {
        let (result, source) =
            (module.operands(inst).first().copied(), &self.sources[self.sources.len() - 1]);
        if source.block.is_some() {
            let (label, args) = self.return_edge(module, result);
            let exit = module.add_control(Control::Exit { label }, &args);
            module.copy_line(inst, exit);
            self.out.push(exit);
        } else if let (Some(call), Some(result)) = (source.call, result) {
            module.replace(call, result);
        }
    }

    /// Gives a relay its further parameters, and passes the return on.
    fn relay(&mut self, module: &mut Module, relay: Value) {
        let condition = module.add_param(Type::BOOL);
        let result =
            self.result_or_undef(module, None).map(|undef| module.add_param(module[undef].ty));
        let call = self.sources[self.sources.len() - 1].call;
        call.zip(result).into_iter().for_each(|(call, result)| module.inherit(call, result));
        module.extend_operands(relay, [condition].into_iter().chain(result));
        let (label, args) = self.return_edge(module, result);
        self.out.push(module.add_control(Control::ExitIf { label, condition, when: true }, &args));
    }

    fn leave(&mut self, module: &mut Module) {
        let Some(Source { call: Some(call), block, .. }) = self.sources.pop() else { return };
        if let Some(label) = block {
            self.open.pop();
            self.out.push(module.add_control(Control::End { label }, &[]));
            if let Some(&result) = module.params(label).first() {
                module.inherit(call, result);
                module.replace(call, result);
            }
        }
        let last = self.last_written(module);
        module.debug.iter_mut().for_each(|debug| debug.move_marks(call, last));
    }

    /// The last instruction of the new body, or its function if it has none yet.
    fn last_written(&self, module: &Module) -> Value {
        self.out.last().copied().unwrap_or(module.functions[self.sources[0].func].value)
    }
}

/// Duplicates an instruction, with the copies of its operands.
fn copy(module: &mut Module, copies: &mut Table<Option<Value>>, original: Value) -> Value {
    let inst = module.duplicate(original);
    copies[original] = Some(inst);
    module.operands_mut(inst).iter_mut().for_each(|it| *it = copies[*it].unwrap_or(*it));
    inst
}

/// Which of these open constructs a return must leave first. SPIR-V could leave a loop from a switch
/// inside it, but naga would leave only the switch.
fn next_stop(mut open: impl ExactSizeIterator<Item = Op> + DoubleEndedIterator) -> Option<usize> {
    open.rposition(|op| op != Op::If)
}
