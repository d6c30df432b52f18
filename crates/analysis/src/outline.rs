//! The few instructions of a function that most passes look for, kept from one pass to the next.
//!
//! A pass that asks here need not walk a body to learn that it has no loop, local or call. An outline
//! remembers its body, and is made again once that differs, so no pass has to say what it changed.

use lapidary_ir::{Func, Module, Op, TypeKind, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

#[derive(Default)]
pub struct Outline {
    body: Vec<Value>,
    /// The instructions that may [name a function](crate::calls::named_by).
    pub calls: SmallVec<[Value; 4]>,
    pub locals: Vec<Value>,
    /// The accesses that start at a local.
    accesses: Vec<Value>,
    pub has_loop: bool,
    pub has_copy: bool,
}

impl Outline {
    fn make(&mut self, module: &Module, body: &[Value]) {
        body.clone_into(&mut self.body);
        self.calls.clear();
        self.locals.clear();
        self.accesses.clear();
        (self.has_loop, self.has_copy) = (false, false);
        for &inst in body.iter().filter(|&&inst| IS_NOTED[module[inst].op as usize]) {
            match module[inst].op {
                Op::Local => self.locals.push(inst),
                Op::Access if module[module.operands(inst)[0]].op != Op::Local => {}
                Op::Access => self.accesses.push(inst),
                Op::Loop => self.has_loop = true,
                Op::CopyMemory => self.has_copy = true,
                _ => self.calls.push(inst),
            }
        }
    }

    /// Whether `is_wanted` accepts a local that might leave memory: one whose members are not
    /// chosen by a variable.
    pub fn has_free_local(&self, module: &Module, is_wanted: impl Fn(Value) -> bool) -> bool {
        let mut wanted = self.locals.iter().filter(|&&local| is_wanted(local)).peekable();
        if wanted.peek().is_none() {
            return false;
        }
        let bound_by = |&access: &Value| match *module.operands(access) {
            [base, index, ..] if module[index].op != Op::Scalar => {
                matches!(module.types[module.pointee(base)?], TypeKind::Array { .. })
                    .then_some(base)
            }
            _ => None,
        };
        let mut bound: SmallVec<[Value; 32]> = self.accesses.iter().filter_map(bound_by).collect();
        bound.sort_unstable();
        wanted.any(|local| bound.binary_search(local).is_err())
    }
}

/// One test of a table lets the other instructions by.
const IS_NOTED: &[bool; Op::ALL.len()] = &{
    let (mut table, mut row) = ([false; Op::ALL.len()], 0);
    while row < table.len() {
        let op = Op::ALL[row];
        table[row] = op.is_opaque()
            || matches!(op, Op::Local | Op::Access | Op::Loop | Op::CopyMemory | Op::Call);
        row += 1;
    }
    table
};

/// Those of one module. They hold for as long as no instruction is turned, where it stands, into
/// one that they list. No optimisation does that.
#[derive(Default)]
pub struct Outlines(FxHashMap<Value, Outline>);

impl Outlines {
    pub fn of(&mut self, module: &Module, func: Func) -> &Outline {
        let function = &module.functions[func];
        let outline = self.0.entry(function.value).or_default();
        if !is_same(&outline.body, &function.body) {
            outline.make(module, &function.body);
        }
        outline
    }
}

/// With no early exit, so that it compares several at once.
fn is_same(a: &[Value], b: &[Value]) -> bool {
    a.len() == b.len() && a.iter().zip(b).fold(true, |is_same, (a, b)| is_same & (a == b))
}
