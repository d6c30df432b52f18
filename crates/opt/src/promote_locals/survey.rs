//! Which locals can become values, and which labels must then carry them.
//!
//! Liveness is one interval of positions for each variable. A load is live back to the last whole
//! store that dominates it, and on to the end of the outermost loop that starts after that store.

use std::ops::Range;

use lapidary_ir::{Control, Module, Op, Table, Type, Value};
use smallvec::SmallVec;

use lapidary_analysis::addresses::is_fixed_path;
use lapidary_analysis::memory::access_qualifiers;
use lapidary_analysis::scopes::{ScopeId, Scopes};
use lapidary_pass::Context;

/// How long an array may be and still be changed as a value, which copies it.
const MAX_INSERTED_ARRAY: u32 = 64;

/// How many arguments the edges may get, for each instruction. Many variables that are live across
/// many edges would take the product of both, so those stay in memory.
const ARGUMENTS_PER_INSTRUCTION: usize = 32;

pub type VarId = u32;

pub struct Variable {
    pub local: Value,
    /// The declared type of what it holds.
    pub ty: Type,
    pub is_promotable: bool,
    /// Whether a phi may choose it, and it may be undefined.
    is_selectable: bool,
    /// The whole stores that may still be in scope, after its declaration.
    stores: SmallVec<[(u32, ScopeId); 2]>,
    live: Range<u32>,
    /// The last loop that it is live all around.
    live_around: Option<usize>,
    /// The construct whose list it was last put on.
    listed_in: usize,
}

struct Construct {
    start: u32,
    end: u32,
}

/// The parts of a body that decide what labels carry.
enum Event {
    Open(usize),
    Store(VarId),
    /// A label of the innermost construct, at a position.
    Label(Value, u32),
    Close,
}

pub struct Survey {
    pub variables: Vec<Variable>,
    /// One more than the variable that a pointer points into, or than a label's index in `carried`.
    index: Table<u32>,
    carried: Vec<SmallVec<[VarId; 4]>>,
    /// How many exits lead to each label.
    exits: Table<u32>,
    scopes: Scopes,
    constructs: Vec<Construct>,
    /// The open constructs, and those of them that are loops.
    open: Vec<usize>,
    loops: Vec<usize>,
    events: Vec<Event>,
}

impl Survey {
    pub fn new(module: &Module) -> Self {
        Self {
            variables: Vec::new(),
            index: module.table(),
            carried: Vec::new(),
            exits: module.table(),
            scopes: Scopes::default(),
            constructs: Vec::new(),
            open: Vec::new(),
            loops: Vec::new(),
            events: Vec::new(),
        }
    }

    /// The variable that a pointer points into, if it is to be promoted.
    #[inline]
    pub fn promoted(&self, pointer: Value) -> Option<VarId> {
        self.index[pointer].checked_sub(1).filter(|&var| self.variables[var as usize].is_promotable)
    }

    /// False if no variable needs a parameter at a label.
    #[inline]
    pub fn carries_any(&self, label: Value) -> bool {
        self.index[label] != 0
    }

    /// The variables that need a parameter at a label.
    pub fn carried(&self, label: Value) -> impl Iterator<Item = VarId> {
        let list =
            self.index[label].checked_sub(1).map_or(&[][..], |at| &self.carried[at as usize]);
        list.iter().copied().filter(|&var| self.variables[var as usize].is_promotable)
    }

    pub fn function(&mut self, module: &Module, cx: &Context, body: &[Value]) {
        self.variables.clear();
        self.variables.reserve(body.len() / 8);
        self.events.reserve(body.len() / 3);
        self.constructs.clear();
        self.carried.clear();
        self.scopes.start_function();
        for (position, &inst) in (0..).zip(body) {
            let mut escaping = module.operands(inst);
            match (module[inst].op, escaping) {
                (Op::Load | Op::Store | Op::Access | Op::Copy, &[pointer, ref rest @ ..]) => {
                    if let Some(var) = self.index[pointer].checked_sub(1) {
                        self.variables[var as usize].is_promotable &=
                            self.access(module, inst, var, position);
                    }
                    escaping = rest;
                }
                (Op::Local, _) => self.declare(module, cx, inst, position),
                _ if let Some(control) = module.control(inst) => {
                    self.control(module, body, position, control)
                }
                _ => {}
            }
            for var in escaping.iter().filter_map(|&operand| self.index[operand].checked_sub(1)) {
                self.variables[var as usize].is_promotable = false;
            }
        }
        for variable in &mut self.variables {
            let around = variable.live_around.map_or(0, |at| self.constructs[at].end);
            variable.live.end = variable.live.end.max(around);
        }
        self.fill_labels(ARGUMENTS_PER_INSTRUCTION * body.len());
    }

    fn declare(&mut self, module: &Module, cx: &Context, local: Value, position: u32) {
        let ty = module.pointee(local);
        let is_selectable = ty.is_none_or(|ty| cx.is_selectable(module, ty));
        let is_set = is_selectable || !module.operands(local).is_empty();
        self.variables.push(Variable {
            local,
            ty: ty.unwrap_or(Type::VOID),
            is_promotable: ty.is_some(),
            is_selectable,
            stores: is_set.then(|| (position, self.scopes.here())).into_iter().collect(),
            live: Range { start: u32::MAX, end: 0 },
            live_around: None,
            listed_in: usize::MAX,
        });
        self.index[local] = self.variables.len() as u32;
        // A continuing part sees the variable, and needs its initial value as it would a store's.
        if !module.operands(local).is_empty() {
            self.events.push(Event::Store(self.index[local] - 1));
        }
    }

    /// Notes a load, a store, an access or a copy of a pointer into `var`, and gives whether it will do.
    fn access(&mut self, module: &Module, inst: Value, var: VarId, position: u32) -> bool {
        let (op, operands) = (module[inst].op, module.operands(inst));
        if matches!(op, Op::Access | Op::Copy) {
            self.index[inst] = var + 1;
            return is_fixed_path(module, operands[0], &operands[1..]);
        } else if !access_qualifiers(module, inst).is_empty() {
            return false;
        }
        let variable = &mut self.variables[var as usize];
        while variable.stores.last().is_some_and(|last| !self.scopes.is_open(last.1)) {
            variable.stores.pop();
        }
        if op == Op::Store {
            self.events.push(Event::Store(var));
            if module.pointee(operands[0]) == Some(variable.ty) {
                if variable.stores.last().is_some_and(|last| last.1 == self.scopes.here()) {
                    variable.stores.pop();
                }
                variable.stores.push((position, self.scopes.here()));
                return true;
            } else if module.member_count(variable.ty) > Some(MAX_INSERTED_ARRAY) {
                return false;
            }
        }
        let Some(&(stored, _)) = variable.stores.last() else { return false };
        variable.live = variable.live.start.min(stored)..position;
        let outermost = self.loops.partition_point(|&at| self.constructs[at].start < stored);
        if let Some(&at) = self.loops.get(outermost) {
            // One that is still open and starts earlier ends later.
            let holds_it =
                |earlier: &usize| *earlier < at && self.constructs[*earlier].end == u32::MAX;
            variable.live_around = variable.live_around.filter(holds_it).or(Some(at));
        }
        true
    }

    fn control(&mut self, module: &Module, body: &[Value], position: u32, control: Control) {
        self.scopes.pass(control);
        if module[body[position as usize]].op.opens() {
            self.open.push(self.constructs.len());
            self.events.push(Event::Open(self.constructs.len()));
            self.constructs.push(Construct { start: position, end: u32::MAX });
        }
        match control {
            Control::Loop { head, .. } => {
                self.loops.push(self.constructs.len() - 1);
                self.events.push(Event::Label(head, position));
            }
            Control::Continuing { label } => self.events.push(Event::Label(label, position)),
            // A case needs parameters only if another falls into it.
            Control::Exit { label } | Control::ExitIf { label, .. } => self.exits[label] += 1,
            Control::Case { label, .. } if self.exits[label] > 0 => {
                self.events.push(Event::Label(label, position));
            }
            Control::End { label } => {
                let at = self.open.pop().expect("the body verifies");
                self.constructs[at].end = position;
                self.loops.pop_if(|innermost| *innermost == at);
                self.events.extend([Event::Label(label, position), Event::Close]);
            }
            _ => {}
        }
    }

    /// Gathers what each construct stores, from the inside out.
    fn fill_labels(&mut self, mut budget: usize) {
        let (mut stored, mut labels) = (Vec::<VarId>::new(), Vec::new());
        let mut open = Vec::new();
        for event in self.events.drain(..) {
            match event {
                Event::Open(construct) => open.push((construct, stored.len(), labels.len())),
                Event::Store(var) if !open.is_empty() => stored.push(var),
                Event::Store(_) => {}
                Event::Label(label, position) => labels.push((label, position)),
                Event::Close => {
                    let (construct, first, first_label) = open.pop().expect("the body verifies");
                    let mut kept = first;
                    for at in first..stored.len() {
                        let variable = &mut self.variables[stored[at] as usize];
                        if variable.is_promotable
                            && std::mem::replace(&mut variable.listed_in, construct) != construct
                        {
                            stored[kept] = stored[at];
                            kept += 1;
                        }
                    }
                    stored.truncate(kept);
                    for (label, position) in labels.drain(first_label..) {
                        let mut list = SmallVec::new();
                        for &var in &stored[first..] {
                            let variable = &mut self.variables[var as usize];
                            if variable.live.start < position && position <= variable.live.end {
                                variable.is_promotable &= variable.is_selectable;
                                list.push(var);
                            }
                        }
                        let arguments = list.len() * self.exits[label] as usize;
                        if arguments > budget {
                            for var in stored.drain(first..) {
                                self.variables[var as usize].is_promotable = false;
                            }
                        } else if !list.is_empty() {
                            budget -= arguments;
                            self.carried.push(list);
                            self.index[label] = self.carried.len() as u32;
                        }
                    }
                    if open.is_empty() {
                        stored.clear();
                    }
                }
            }
        }
    }
}
