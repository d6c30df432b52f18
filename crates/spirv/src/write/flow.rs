//! Lays out a function's constructs as blocks, with no more of them than SPIR-V needs.

use lapidary_grammar::Opcode;
use lapidary_ir::control::HINT_POSITION;
use lapidary_ir::{Control, Function, Op, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::section::push_number;
use super::{Id, Words, Writer, Written};
use lapidary_analysis::signs::Incoming;

#[derive(Default)]
pub struct Flow {
    /// The block at hand.
    pub block: Id,
    /// Whether that block is neither the first, a header nor the target of an exit.
    is_plain: bool,
    /// The loop whose header that block is.
    header_of: Option<Value>,
    frames: Vec<Frame>,
    /// For each label with phis, edge by edge: a value for each phi, then the edge's block.
    incoming: FxHashMap<Value, Words>,
}

struct Frame {
    casts: usize,
    /// The label of the innermost loop's continuing part.
    continuing: Option<Value>,
    /// The block that each region still to come starts with, last first. A region that is only an
    /// exit has none, because the header branches straight there.
    regions: SmallVec<[Option<Id>; 2]>,
    /// Where a loop's first phi, and its `OpLoopMerge`, are in the code.
    phis: usize,
    merge: usize,
}

impl Writer<'_> {
    pub(super) fn function(&mut self, function: &Function) {
        let (module, body) = (self.module, &function.body[..]);
        self.analyse(function);
        self.header(function);
        let undefined =
            if self.has_addresses() { self.undefined_addresses(function) } else { Vec::new() };
        let (mut position, has_debug_info) = (0, self.debug.is_some() && !body.is_empty());
        if has_debug_info {
            self.start_debug_function(function);
        }
        while let Some(&inst) = body.get(position) {
            if has_debug_info {
                self.put_marks(body, position);
            }
            position = match module.control(inst) {
                None if module[inst].op == Op::Local => self.initialise(inst, position),
                None => {
                    self.instruction(inst);
                    position + 1
                }
                Some(control) => self.control(function, position, control),
            };
        }
        self.forget_casts(0);
        undefined.into_iter().for_each(|value| self.values[value] = Written::default());
        self.code.put(Opcode::FunctionEnd, &[]);
    }

    fn analyse(&mut self, function: &Function) {
        let module = self.module;
        self.signs.add(module, function);
        self.locals.clear();
        for (&inst, position) in function.body.iter().zip(0..) {
            self.regions.pass(module, inst, position);
            if module[inst].op == Op::Local {
                self.locals.push((inst, self.regions.is_top_level()));
            }
        }
    }

    /// Writes all that comes before a function's first statement.
    fn header(&mut self, function: &Function) {
        let (module, params) = (self.module, self.module.params(function.entry));
        let mut types = Words::from_slice(&[self.ty(function.result)]);
        for &param in params {
            let signed = self.sign_of(param);
            types.push(self.type_with_sign(module[param].ty, signed));
        }
        let (result, id) = (types[0], self.promise(function.value));
        let signature = self.signature(types);
        self.line = None;
        self.set_line(function.value);
        self.code.put(Opcode::Function, &[result, id, function.control.0, signature]);
        self.annotate(function.value, id, false);
        for &param in params {
            let signed = self.sign_of(param);
            self.put_result(param, signed, Opcode::FunctionParameter, &[]);
        }
        if function.body.is_empty() {
            return;
        }
        let first = self.fresh();
        self.start_block(first, false);
        for index in 0..self.locals.len() {
            match self.locals[index] {
                (local, true) if self.has_constant_initialiser(local) => self.put(local),
                (local, _) => {
                    self.set_line(local);
                    let class = lapidary_grammar::StorageClass::Function;
                    self.put_result(local, false, Opcode::Variable, &[class.0])
                }
            };
        }
    }

    fn has_constant_initialiser(&self, local: Value) -> bool {
        self.module.operands(local).iter().any(|&initial| {
            let op = self.module[initial].op;
            (op.is_constant() && op != Op::Undef) || self.values[initial].is_global
        })
    }

    /// A variable is declared in the first block, but gets its value where it stands.
    fn initialise(&mut self, local: Value, position: usize) -> usize {
        let module = self.module;
        let done = self.flow.frames.is_empty() && self.has_constant_initialiser(local);
        if let (false, &[initial]) = (done, module.operands(local)) {
            let pointee = module.pointee(local);
            let signed = pointee.is_some_and(|ty| module.types.is_signed(ty));
            let words = [self.values[local].ids[0], self.with_sign(initial, signed)];
            self.code.put(Opcode::Store, &words);
        }
        position + 1
    }

    /// Writes the control instruction at `position`, and gives the position to go on from.
    fn control(&mut self, function: &Function, position: usize, control: Control) -> usize {
        let (module, body) = (self.module, &function.body[..]);
        let inst = body[position];
        match control {
            Control::If { end, condition } => {
                self.open_if(body, position, end, condition);
                return self.enter_region(inst, position);
            }
            Control::Switch { end, selector } => self.open_switch(body, position, end, selector),
            Control::Block { end } => self.open_block(inst, end),
            Control::Loop { head, continuing, .. } => self.open_loop(inst, head, continuing),
            Control::Else | Control::Case { .. } => return self.enter_region(inst, position),
            Control::Continuing { label } => {
                self.forget_casts(self.frame().casts);
                self.place(label);
            }
            Control::End { label } => {
                let frame = self.flow.frames.pop().expect("the body verifies");
                self.forget_casts(frame.casts);
                self.place(label);
            }
            Control::Exit { label } if self.continues_in_place(body, position, label) => {
                let at = self.frame().merge + 2;
                self.code.words[at] = self.flow.block;
                return position + 2;
            }
            Control::Exit { .. } => {
                let target = self.edge(inst);
                self.branch(inst, Opcode::Branch, &[target]);
            }
            Control::ExitIf { label, condition, when } => {
                let (condition, taken) = (self.either_sign(condition, false), self.edge(inst));
                let next = body[position + 1];
                let fused = self.bare_exit(next).is_some_and(|other| other != label);
                let other = if fused { self.edge(next) } else { self.fresh() };
                let [yes, no] = if when { [taken, other] } else { [other, taken] };
                self.branch(inst, Opcode::BranchConditional, &[condition, yes, no]);
                if fused {
                    return position + 2;
                }
                self.start_block(other, true);
            }
            Control::Leave => {
                self.leave_header();
                match *module.operands(inst) {
                    _ if module[inst].op != Op::Return => _ = self.put(inst),
                    [result] => {
                        let id = self.with_sign(result, module.types.is_signed(function.result));
                        self.branch(inst, Opcode::ReturnValue, &[id]);
                    }
                    _ => self.branch(inst, Opcode::Return, &[]),
                }
            }
        }
        position + 1
    }

    fn frame(&self) -> &Frame {
        self.flow.frames.last().expect("the body verifies")
    }

    fn continuing(&self) -> Option<Value> {
        self.flow.frames.last()?.continuing
    }

    fn open(&mut self, regions: SmallVec<[Option<Id>; 2]>) {
        let (casts, continuing) = (self.casts.len(), self.continuing());
        self.flow.frames.push(Frame { casts, continuing, regions, phis: 0, merge: 0 });
    }

    fn start_block(&mut self, id: Id, is_plain: bool) {
        self.code.put(Opcode::Label, &[id]);
        (self.flow.block, self.flow.is_plain, self.line) = (id, is_plain, None);
        self.debug.iter_mut().for_each(|debug| debug.start_block());
    }

    /// Ends the block at hand, which may be a loop's header.
    fn branch(&mut self, origin: Value, opcode: Opcode, operands: &[u32]) {
        self.line_of_branch(origin);
        if let Some(opener) = self.flow.header_of.take() {
            let &[end, continuing, hints, ..] = self.module.operands(opener) else { return };
            let labels = [self.promise(end), self.promise(continuing)];
            let hints = self.plain_operands(self.module.operands(hints));
            self.flow.frames.last_mut().expect("the loop is open").merge = self.code.words.len();
            self.code.put_parts(Opcode::LoopMerge, &labels, &hints);
        }
        self.code.put(opcode, operands);
    }

    /// A branch that a pass made is not worth an `OpNoLine`.
    fn line_of_branch(&mut self, origin: Value) {
        if self.module.lines[origin].is_some() {
            self.set_line(origin);
        }
        if self.debug.is_some() {
            self.put_site_of(origin);
        }
    }

    /// A loop's header can end in nothing but an exit or a plain branch.
    fn leave_header(&mut self) {
        if let Some(opener) = self.flow.header_of {
            let next = self.fresh();
            self.branch(opener, Opcode::Branch, &[next]);
            self.start_block(next, true);
        }
    }

    /// The label of `inst`, if it is an exit with no condition.
    fn bare_exit(&self, inst: Value) -> Option<Value> {
        (self.module[inst].op == Op::Exit).then(|| self.module.operands(inst)[0])
    }

    /// Whether the block that this exit ends can itself be the loop's continue target.
    fn continues_in_place(&self, body: &[Value], position: usize, label: Value) -> bool {
        self.flow.is_plain
            && self.regions.edge_count(label) == 1
            && self.module.control(body[position + 1]) == Some(Control::Continuing { label })
    }

    /// Notes that the block at hand takes an edge, and gives the block that it leads to.
    fn edge(&mut self, inst: Value) -> Id {
        let module = self.module;
        let (label, args) = module.edge(inst).expect("it is an edge");
        let mut ids = Words::new();
        for (&param, &arg) in module.params(label).iter().zip(args) {
            if self.signs.incoming(param) == Incoming::Phi {
                let signed = self.sign_of(param);
                ids.push(self.with_sign(arg, signed));
            }
        }
        let is_back_edge = self.values[label].ids[1] != 0;
        if is_back_edge {
            // Each phi of a header has seven words, and ends with the pair for this edge.
            let phis = self.frame().phis;
            for (phi, id) in self.code.words[phis..].as_chunks_mut::<7>().0.iter_mut().zip(ids) {
                [phi[5], phi[6]] = [id, self.flow.block];
            }
        } else if !ids.is_empty() {
            ids.push(self.flow.block);
            self.flow.incoming.entry(label).or_default().extend(ids);
        }
        self.promise(label)
    }

    /// Starts the block of a label, with its phis.
    fn place(&mut self, label: Value) {
        let (module, id) = (self.module, self.promise(label));
        self.start_block(id, false);
        if module.params(label).is_empty() {
            return;
        }
        let Some(incoming) = self.flow.incoming.remove(&label) else { return };
        let is_phi = |param: &Value| self.signs.incoming(*param) == Incoming::Phi;
        let phis: SmallVec<[Value; 8]> =
            module.params(label).iter().copied().filter(is_phi).collect();
        for (index, &param) in phis.iter().enumerate() {
            let edges = incoming.chunks(phis.len() + 1);
            let pairs: Words = edges.flat_map(|edge| [edge[index], edge[phis.len()]]).collect();
            let signed = self.sign_of(param);
            self.put_result(param, signed, Opcode::Phi, &pairs);
        }
    }

    /// Starts the region after a marker, or skips it if the header has taken its exit.
    fn enter_region(&mut self, marker: Value, position: usize) -> usize {
        self.forget_casts(self.frame().casts);
        let frame = self.flow.frames.last_mut().expect("the body verifies");
        match (frame.regions.pop().flatten(), self.module.edge(marker)) {
            (None, _) => return position + 2,
            (Some(_), Some((label, _))) => self.place(label),
            (Some(block), None) => self.start_block(block, false),
        }
        position + 1
    }

    fn select(&mut self, opener: Value, end: Value, opcode: Opcode, operands: &[u32]) {
        let hint = self.module.operands(opener).get(HINT_POSITION);
        let hint = hint.and_then(|&hint| self.module.word(hint)).unwrap_or(0);
        let end = self.promise(end);
        self.line_of_branch(opener);
        self.code.put(Opcode::SelectionMerge, &[end, hint]);
        self.code.put(opcode, operands);
    }

    fn open_if(&mut self, body: &[Value], position: usize, end: Value, condition: Value) {
        self.leave_header();
        let (opener, condition) = (body[position], self.either_sign(condition, false));
        let firsts = [body[position + 1], body[self.regions.next_marker(opener) + 1]];
        // SPIRV-Cross drops a `continue` that comes straight from the header of a selection.
        let continuing = self.continuing();
        let mut exits = firsts.map(|it| self.bare_exit(it).filter(|&it| Some(it) != continuing));
        // A phi could not tell two edges from one block apart.
        if exits[0] == exits[1] {
            exits[0] = None;
        }
        let [yes, no] = [0, 1].map(|arm| match exits[arm] {
            Some(_) => (self.edge(firsts[arm]), None),
            None => (self.bound, Some(self.fresh())),
        });
        self.select(opener, end, Opcode::BranchConditional, &[condition, yes.0, no.0]);
        self.open([no.1, yes.1].into());
    }

    fn open_switch(&mut self, body: &[Value], position: usize, end: Value, selector: Value) {
        self.leave_header();
        let (module, opener) = (self.module, body[position]);
        let source = self.signs.source(module, selector);
        let is_free = self.signs.is_free(source);
        let signed = if is_free { self.signs.usual() } else { self.values[source].signed };
        let bits = module.types.shape(module[selector].ty).bits;
        let mut words = Words::from_slice(&[self.with_sign(selector, signed), 0]);
        // SPIRV-Cross 1.3 cannot tell the width of any other value from outside the function.
        let op = module[source].op;
        if op == Op::Undef || (self.values[source].is_global && op != Op::Spec) {
            let ty = self.type_with_sign(module[source].ty, signed);
            words[0] = self.put_unary(Opcode::CopyObject, ty, words[0]);
        }
        let (mut regions, mut direct) = (SmallVec::new(), None);
        let mut at = self.regions.next_marker(opener);
        while let Some(Control::Case { label, selectors }) = module.control(body[at]) {
            let first = body[at + 1];
            let is_direct = self.bare_exit(first) == Some(end)
                && self.regions.edge_count(label) == 1
                && direct.is_none_or(|earlier| module.args(earlier) == module.args(first));
            let target = match (is_direct, direct) {
                (true, Some(_)) => self.promise(end),
                (true, None) => self.edge(*direct.insert(first)),
                (false, _) => self.edge(body[at]),
            };
            regions.push((!is_direct).then_some(target));
            for &constant in selectors.map_or(&[][..], |list| module.operands(list)) {
                push_number(&mut words, module.bits(constant).unwrap_or_default(), bits, signed);
                words.push(target);
            }
            if selectors.is_none() {
                words[1] = target;
            }
            at = self.regions.next_marker(body[at]);
        }
        self.select(opener, end, Opcode::Switch, &words);
        regions.reverse();
        self.open(regions);
    }

    /// A construct that runs once is a switch with nothing but a default.
    fn open_block(&mut self, opener: Value, end: Value) {
        self.leave_header();
        let (zero, first) = (self.zero(), self.fresh());
        self.select(opener, end, Opcode::Switch, &[zero, first]);
        self.open(SmallVec::new());
        self.start_block(first, false);
    }

    fn open_loop(&mut self, opener: Value, head: Value, continuing: Value) {
        let (module, target) = (self.module, self.edge(opener));
        self.branch(opener, Opcode::Branch, &[target]);
        self.open(SmallVec::new());
        self.start_block(target, false);
        let frame = self.flow.frames.last_mut().expect("it was just opened");
        (frame.phis, frame.continuing) = (self.code.words.len(), Some(continuing));
        self.flow.header_of = Some(opener);
        self.values[head].ids[1] = target;
        let entry = self.flow.incoming.remove(&head).unwrap_or_default();
        for (&param, &initial) in module.params(head).iter().zip(&entry) {
            let signed = self.sign_of(param);
            self.put_result(param, signed, Opcode::Phi, &[initial, entry[entry.len() - 1], 0, 0]);
        }
    }
}
