//! Writes `NonSemantic.Shader.DebugInfo`.
//!
//! The first use of a constant chooses its sign, so the constants that debug info needs are
//! written after all the code, and their ids filled in then. The code is thus the same without it.

use lapidary_grammar::Opcode;
use lapidary_ir::debug::{DebugInfo, Event, Operand, Placed, Placer, RecordId, Site, kind};
use lapidary_ir::{Function, Holds, Op, Table, Type, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::{Id, Words, Writer};

pub struct State<'a> {
    info: &'a DebugInfo,
    placer: Placer<'a>,
    /// The marks of the function at hand that are still to come, last first.
    marks: Vec<Placed<'a>>,
    /// What has been said in the block at hand.
    site: Site,
    ids: Table<Id, RecordId>,
    /// The words of the code that await an id.
    gaps: Vec<(usize, Late)>,
    made: FxHashMap<Late, Id>,
}

/// An operand whose id may not be known until the code has been written.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Late {
    Id(Id),
    Number(u32),
    Value(Value),
    Undef(Type),
    /// `DebugInfoNone`
    Nothing,
}

impl<'a> State<'a> {
    pub fn new(module: &'a lapidary_ir::Module) -> Option<Box<Self>> {
        let info = module.debug.as_deref()?;
        Some(Box::new(Self {
            info,
            placer: Placer::new(module, info),
            marks: Vec::new(),
            site: Site::default(),
            ids: Table::new(),
            gaps: Vec::new(),
            made: FxHashMap::default(),
        }))
    }

    pub fn start_block(&mut self) {
        self.site = Site::default();
    }
}

impl<'a> Writer<'a> {
    fn state(&mut self) -> &mut State<'a> {
        self.debug.as_mut().expect("the caller has checked")
    }

    fn record_id(&mut self, record: RecordId) -> Id {
        if self.state().ids[record] == 0 {
            self.state().ids[record] = self.fresh();
        }
        self.state().ids[record]
    }

    fn extended_head(&mut self, id: Id, kind: u32) -> [u32; 4] {
        let set = self.state().info.set.as_bytes();
        [self.ty(Type::VOID), id, self.import(set), kind]
    }

    /// Writes an instruction of the set into the code.
    fn put_debug(&mut self, kind: u32, operands: &[Late]) {
        let id = self.fresh();
        let head = self.extended_head(id, kind);
        let mut words = Words::new();
        for (at, &operand) in (self.code.words.len() + 5..).zip(operands) {
            words.push(if let Late::Id(id) = operand { id } else { 0 });
            if !matches!(operand, Late::Id(_)) {
                self.state().gaps.push((at, operand));
            }
        }
        self.code.put_parts(Opcode::ExtInst, &head, &words);
    }

    /// Follows the variables at the start of a function.
    #[cold]
    pub(super) fn start_debug_function(&mut self, function: &Function) {
        let state = self.state();
        state.marks = state.placer.place(function);
        state.marks.reverse();
        if let Some(&record) = state.info.definitions.get(&function.value) {
            self.put_site(Site { scope: Some(record), ..Site::default() });
            let ids = [self.record_id(record), self.promise(function.value)];
            self.put_debug(kind::FUNCTION_DEFINITION, &ids.map(Late::Id));
        }
    }

    #[cold]
    pub(super) fn put_site_of(&mut self, inst: Value) {
        let site = self.state().info.sites[inst];
        self.put_site(site);
    }

    /// What a pass made out of nothing has no site, and so belongs to what came before it.
    fn put_site(&mut self, site: Site) {
        let State { site: said, info, .. } = *self.state();
        if site.scope.is_some() && (site.scope, site.inlined_at) != (said.scope, said.inlined_at) {
            let records = site.scope.into_iter().chain(site.inlined_at);
            let ids: SmallVec<[_; 2]> = records.map(|it| Late::Id(self.record_id(it))).collect();
            self.put_debug(kind::SCOPE, &ids);
            self.state().site = Site { span: said.span, ..site };
        }
        if let Some(span) = site.span.map(|span| info.spans[span])
            && said.span.is_none_or(|said| info.spans[said] != span)
        {
            let [a, b, c, d] = span.bounds.map(Late::Number);
            let source = Late::Id(self.record_id(span.source));
            self.put_debug(kind::LINE, &[source, a, b, c, d]);
            self.state().site.span = site.span;
        }
    }

    /// Writes the marks that stand before a position. Those of one that has no block are lost.
    #[cold]
    pub(super) fn put_marks(&mut self, body: &[Value], position: usize) {
        let op = self.module[body[position]].op;
        while let Some(placed) = self.state().marks.pop_if(|it| it.position as usize <= position) {
            if placed.position as usize == position && !op.divides() && op != Op::End {
                self.put_mark(placed);
            }
        }
    }

    fn put_mark(&mut self, Placed { mark, value, .. }: Placed) {
        let module = self.module;
        let value = value.map(|value| self.signs.source(module, value));
        let operand = match value.map(|value| (value, self.values[value])) {
            Some((value, written)) if written.is_global || module[value].op.is_constant() => {
                Late::Value(value)
            }
            Some((_, written)) if written.ids != [0; 2] && !written.per_block => {
                Late::Id(written.ids[usize::from(written.signed)])
            }
            _ => {
                let not_selectable = module.storage_only() | Holds::HANDLE | Holds::UNSIZED;
                let is_unfit = module.types.holds(mark.ty).intersects(not_selectable);
                if mark.ty == Type::VOID || is_unfit || self.lacks_a_constant(mark.ty) {
                    return;
                }
                Late::Undef(mark.ty)
            }
        };
        // A read may have been moved far from its line.
        self.put_site(Site {
            span: mark.site.span.filter(|_| mark.event != Event::Read),
            ..mark.site
        });
        let [variable, expression] =
            [mark.variable, mark.expression].map(|record| Late::Id(self.record_id(record)));
        let mut operands = SmallVec::<[Late; 8]>::from_slice(&[variable, operand, expression]);
        operands.extend(mark.path.iter().copied().map(Late::Number));
        let kind = if mark.event == Event::Declared { kind::DECLARE } else { kind::VALUE };
        self.put_debug(kind, &operands);
    }

    /// Whether a type is sized by a specialisation constant that is gone, as no code has that type.
    fn lacks_a_constant(&self, ty: Type) -> bool {
        let (module, mut seen) = (self.module, FxHashSet::default());
        let (mut types, mut values) = (vec![ty], Vec::new());
        while let Some(ty) = types.pop() {
            if seen.insert(ty) {
                module.types.parts(ty, |it| types.push(it), |it| values.extend_from_slice(it));
            }
            while let Some(value) = values.pop() {
                let op = module[value].op;
                if op.is_immediate() {
                    values.extend_from_slice(module.operands(value));
                    types.push(module[value].ty);
                } else if !op.is_constant() && !self.values[value].is_global {
                    return true;
                }
            }
        }
        false
    }

    /// Writes the records, and fills the gaps in the code.
    #[cold]
    pub(super) fn finish_debug_info(&mut self) {
        let records = &self.state().info.records;
        for (at, operand) in std::mem::take(&mut self.state().gaps) {
            self.code.words[at] = self.late(operand);
        }
        // A derived record names only earlier ones.
        for (id, record) in records.iter().rev().filter(|it| it.1.is_derived) {
            for &operand in &record.operands {
                if let (Operand::Record(named), 1..) = (operand, self.state().ids[id]) {
                    self.record_id(named);
                }
            }
        }
        for (id, record) in records {
            if record.is_derived && self.state().ids[id] == 0 {
                continue;
            }
            let (mut opcode, mut words) = (Opcode::ExtInst, Words::new());
            for &operand in &record.operands {
                let operand = match operand {
                    Operand::Record(named) => {
                        opcode =
                            if named < id { opcode } else { Opcode::ExtInstWithForwardRefsKHR };
                        Late::Id(self.record_id(named))
                    }
                    Operand::Number(number) => Late::Number(number),
                    Operand::Value(value) => self.surviving(record.kind, value),
                };
                words.push(self.late(operand));
            }
            self.refers_forward |= opcode != Opcode::ExtInst;
            let id = self.record_id(id);
            let head = self.extended_head(id, record.kind);
            self.declarations.put_parts(opcode, &head, &words);
        }
    }

    /// What stands for an operand of a record. One that is gone is a variable, or else a length.
    fn surviving(&self, kind: u32, value: Value) -> Late {
        let value = self.module.resolved(value);
        match self.module[value].op {
            op if op.is_constant() || self.values[value].is_global => Late::Value(value),
            Op::String | Op::TypeName => Late::Value(value),
            _ if kind == kind::GLOBAL_VARIABLE => Late::Nothing,
            _ => Late::Number(0),
        }
    }

    fn late(&mut self, operand: Late) -> Id {
        if let Late::Id(id) = operand {
            return id;
        } else if let Some(&id) = self.state().made.get(&operand) {
            return id;
        }
        let id = match operand {
            Late::Id(id) => id,
            Late::Value(value) => self.plain_operands(&[value])[0],
            Late::Number(number) => match self.module.find_scalar(Type::I32, number.into()) {
                Some(constant) => self.with_sign(constant, false),
                None => self.declare(Opcode::Constant, Type::I32, &[number]),
            },
            Late::Undef(ty) => self.declare(Opcode::Undef, ty, &[]),
            Late::Nothing => {
                let set = self.state().info.set.as_bytes();
                let set = self.import(set);
                self.declare(Opcode::ExtInst, Type::VOID, &[set, kind::NONE])
            }
        };
        self.state().made.insert(operand, id);
        id
    }

    fn declare(&mut self, opcode: Opcode, ty: Type, operands: &[u32]) -> Id {
        let head = [self.ty(ty), self.fresh()];
        self.declarations.put_parts(opcode, &head, operands);
        head[1]
    }
}
