//! The few instructions of a function that most passes look for, kept from one pass to the next.
//!
//! A pass that asks here need not walk a body to learn that it has no loop, local or call. An outline
//! remembers its body, and is made again once that differs, so no pass has to say what it changed.

use lapidary_ir::{Func, Module, Op, TypeKind, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

bitflags::bitflags! {
    /// The kinds of instruction that a function has.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Contents: u8 {
        /// A call, or anything else that may [name a function](crate::calls::named_by).
        const CALL = 1 << 0;
        const LOCAL = 1 << 1;
        const COPY_MEMORY = 1 << 2;
        const LOOP = 1 << 3;
        /// A `construct`, an `insert` or a `shuffle`.
        const ASSEMBLY = 1 << 4;
        const EXTRACT = 1 << 5;
    }
}

impl Contents {
    /// By operation, so that one test lets most instructions by.
    const OF: &[Self; Op::ALL.len()] = &{
        let (mut table, mut row) = ([Self::empty(); Op::ALL.len()], 0);
        while row < table.len() {
            table[row] = match Op::ALL[row] {
                Op::Local => Self::LOCAL,
                Op::CopyMemory => Self::COPY_MEMORY,
                Op::Loop => Self::LOOP,
                Op::Construct | Op::Insert | Op::Shuffle => Self::ASSEMBLY,
                Op::Extract => Self::EXTRACT,
                op if op.is_opaque() || matches!(op, Op::Call) => Self::CALL,
                _ => Self::empty(),
            };
            row += 1;
        }
        table
    };
}

#[derive(Default)]
pub struct Outline {
    body: Vec<Value>,
    contents: Contents,
    pub calls: SmallVec<[Value; 4]>,
    pub locals: Vec<Value>,
}

impl Outline {
    fn make(&mut self, module: &Module, body: &[Value]) {
        body.clone_into(&mut self.body);
        self.calls.clear();
        self.locals.clear();
        let mut contents = Contents::empty();
        for &inst in body {
            let own = Contents::OF[module[inst].op as usize];
            contents |= own;
            match own {
                _ if !own.intersects(Contents::CALL | Contents::LOCAL) => {}
                Contents::CALL => self.calls.push(inst),
                _ => self.locals.push(inst),
            }
        }
        self.contents = contents;
    }

    /// Whether the function has any of these.
    pub fn has(&self, contents: Contents) -> bool {
        self.contents.intersects(contents)
    }

    /// Whether `is_wanted` accepts a local that might leave memory: one whose members are not
    /// chosen by a variable.
    pub fn has_free_local(&self, module: &Module, is_wanted: impl Fn(Value) -> bool) -> bool {
        let is_array = |local| {
            module
                .pointee(local)
                .is_some_and(|ty| matches!(module.types[ty], TypeKind::Array { .. }))
        };
        let mut arrays = SmallVec::<[Value; 16]>::new();
        for local in self.locals.iter().copied().filter(|&local| is_wanted(local)) {
            if !is_array(local) {
                return true;
            }
            arrays.push(local);
        }
        let bound_by = |&inst: &Value| match *module.operands(inst) {
            [base, index, ..] if module[base].op == Op::Local && module[index].op != Op::Scalar => {
                Some(base)
            }
            _ => None,
        };
        !arrays.is_empty() && {
            let bound: FxHashSet<_> = self
                .body
                .iter()
                .filter(|&&it| module[it].op == Op::Access)
                .filter_map(bound_by)
                .collect();
            arrays.iter().any(|array| !bound.contains(array))
        }
    }
}

/// Those of one module. An outline misses an instruction that is turned into another where it stands.
/// That may cost a rewrite, but no optimisation makes a call in that way.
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
