//! The tables of [debug info](crate::debug) that a module holds, and how copies inherit from them.

use cranelift_entity::PrimaryMap;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use crate::entity::{RecordId, SpanId};
use crate::{Module, Table, Type, Value};

/// The numbers of the set's instructions that mean something to the optimiser.
#[expect(missing_docs, reason = "the set's specification names and documents these")]
pub mod kind {
    pub const NONE: u32 = 0;
    pub const GLOBAL_VARIABLE: u32 = 18;
    pub const SCOPE: u32 = 23;
    pub const NO_SCOPE: u32 = 24;
    pub const INLINED_AT: u32 = 25;
    pub const LOCAL_VARIABLE: u32 = 26;
    pub const DECLARE: u32 = 28;
    pub const VALUE: u32 = 29;
    pub const EXPRESSION: u32 = 31;
    pub const FUNCTION_DEFINITION: u32 = 101;
    pub const LINE: u32 = 103;
    pub const NO_LINE: u32 = 104;
}

/// A module's debug info.
#[derive(Clone, Debug, Default)]
pub struct DebugInfo {
    /// The name of the instruction set, which holds its version.
    pub set: String,
    /// What describes the source.
    pub records: PrimaryMap<RecordId, Record>,
    /// The stretches of source that sites name.
    pub spans: PrimaryMap<SpanId, Span>,
    /// Where each instruction came from.
    pub sites: Table<Site>,
    /// What holds after an instruction, or at the start of a function.
    pub marks: Table<Vec<Mark>>,
    /// The record of a function.
    pub definitions: FxHashMap<Value, RecordId>,
    /// The latest copy that the pass at hand has made of a value.
    pub(crate) copies: FxHashMap<Value, Value>,
    /// By a call, and a chain of calls in its callee: that chain once the call is inlined.
    pub(crate) chains: FxHashMap<(Value, Option<RecordId>), RecordId>,
}

/// The extension with which a [`Record`] may name a later one.
pub const FORWARD_REFERENCES: &str = "SPV_KHR_relaxed_extended_instruction";

/// An instruction of the set that stands outside functions.
#[derive(Clone, Debug)]
pub struct Record {
    /// Its number in the set.
    pub kind: u32,
    /// Its operands.
    pub operands: SmallVec<[Operand; 8]>,
    /// Whether the optimiser made it, so that it is written only if something names it.
    pub is_derived: bool,
}

/// An operand of a [`Record`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    /// Another record.
    Record(RecordId),
    /// An integer constant.
    Number(u32),
    /// A string, a type, another constant, or a global that may since have been removed.
    Value(Value),
}

/// A stretch of source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    /// The record of its file.
    pub source: RecordId,
    /// Its first and last line, then its first and last column.
    pub bounds: [u32; 4],
}

/// Where an instruction came from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Site {
    /// Its function or block in the source.
    pub scope: Option<RecordId>,
    /// The chain of calls that were inlined to bring it here.
    pub inlined_at: Option<RecordId>,
    /// Its text.
    pub span: Option<SpanId>,
}

/// What a [`Mark`] says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// The variable lives where its `home` points.
    Declared,
    /// The variable gets the value.
    Assigned,
    /// The variable turns out to hold the value.
    Read,
}

/// A fact about a variable of the source, at one point of the code.
#[derive(Clone, Debug)]
pub struct Mark {
    /// What it says.
    pub event: Event,
    /// The variable's record.
    pub variable: RecordId,
    /// The record of the expression that a debugger applies.
    pub expression: RecordId,
    /// The indices of the part of the variable that is meant.
    pub path: SmallVec<[u32; 4]>,
    /// The variable's memory. While that exists, a debugger needs no values.
    pub home: Option<Value>,
    /// The value, unless it is unknown.
    pub value: Option<Value>,
    /// The value's signless type.
    pub ty: Type,
    /// Where in the source this happens.
    pub site: Site,
}

impl DebugInfo {
    pub(crate) fn derive(&mut self, kind: u32, operands: SmallVec<[Operand; 8]>) -> RecordId {
        self.records.push(Record { kind, operands, is_derived: true })
    }

    /// The values that records have as operands.
    pub fn mentioned_values(&self) -> impl Iterator<Item = Value> {
        self.records.values().flat_map(|it| &it.operands).filter_map(|&operand| match operand {
            Operand::Value(value) => Some(value),
            _ => None,
        })
    }

    /// Visits those values, and may renumber them. No pass may be under way.
    pub(crate) fn visit_record_values(&mut self, visit: &mut impl FnMut(&mut Value)) {
        self.copies.clear();
        self.chains.clear();
        for operand in self.records.values_mut().flat_map(|it| &mut it.operands) {
            if let Operand::Value(value) = operand {
                visit(value);
            }
        }
    }

    /// Hangs the marks of `from` on `to`, after its own.
    pub fn move_marks(&mut self, from: Value, to: Value) {
        if !self.marks[from].is_empty() {
            let marks = std::mem::take(&mut self.marks[from]);
            self.marks[to].extend(marks);
        }
    }

    /// The site of an instruction of a callee, once `call` is inlined.
    fn inlined(&mut self, mut site: Site, call: Value) -> Site {
        let at = self.sites[call];
        let (Some(_), Some(caller)) = (site.scope, at.scope) else { return site };
        // The links that have no twin for this call yet, innermost first. The last is the call.
        let (mut links, mut outer) = (SmallVec::<[Option<RecordId>; 4]>::new(), at.inlined_at);
        let mut next = Some(site.inlined_at);
        while let Some(link) = next {
            if let Some(&twin) = self.chains.get(&(call, link)) {
                outer = Some(twin);
                break;
            }
            links.push(link);
            next = link.map(|link| match self.records[link].operands.get(2) {
                Some(&Operand::Record(outer)) if outer < link => Some(outer),
                _ => None,
            });
        }
        for link in links.into_iter().rev() {
            let line = at.span.map_or(0, |span| self.spans[span].bounds[0]);
            let mut operands = match link {
                Some(link) => self.records[link].operands.iter().copied().take(2).collect(),
                None => smallvec![Operand::Number(line), Operand::Record(caller)],
            };
            SmallVec::extend(&mut operands, outer.map(Operand::Record));
            let twin = self.derive(kind::INLINED_AT, operands);
            self.chains.insert((call, link), twin);
            outer = Some(twin);
        }
        site.inlined_at = outer;
        site
    }
}

#[doc(hidden)]
impl Module {
    /// The marks of `original`, in terms of the latest copies of their values.
    fn copied_marks(&self, debug: &DebugInfo, original: Value) -> Vec<Mark> {
        let copy = |value| {
            let value = self.resolved(value);
            debug.copies.get(&value).copied().unwrap_or(value)
        };
        let copied = |mark: &Mark| Mark {
            home: mark.home.map(copy),
            value: mark.value.map(copy),
            ..mark.clone()
        };
        debug.marks[original].iter().map(copied).collect()
    }

    #[cold]
    pub(crate) fn duplicate_marks(&mut self, original: Value, copy: Value) {
        let Some(mut debug) = self.debug.take() else { return };
        debug.copies.insert(original, copy);
        debug.marks[copy] = self.copied_marks(&debug, original);
        self.debug = Some(debug);
    }

    /// Says that `inst`, of a callee's body or a copy of it, now stands in place of `call`.
    #[cold]
    pub fn note_inlined(&mut self, inst: Value, call: Value) {
        let Some(debug) = &mut self.debug else { return };
        debug.sites[inst] = debug.inlined(debug.sites[inst], call);
        for at in 0..debug.marks[inst].len() {
            debug.marks[inst][at].site = debug.inlined(debug.marks[inst][at].site, call);
        }
    }

    /// Says that the body of `function` starts after `anchor`, in place of `call`.
    #[cold]
    pub fn note_entered(&mut self, function: Value, call: Value, anchor: Value) {
        let Some(mut debug) = self.debug.take() else { return };
        for mut mark in self.copied_marks(&debug, function) {
            mark.site = debug.inlined(mark.site, call);
            debug.marks[anchor].push(mark);
        }
        self.debug = Some(debug);
    }
}
