//! The call graph: which functions an entry point reaches, and which must stay.

use lapidary_ir::grammar::Decoration;
use lapidary_ir::{EntryPoint, Func, Module, Op, Table, Value, verify};
use rustc_hash::FxHashSet;

use crate::outline::Outlines;

/// An entry point's function, and all that it calls.
pub fn functions_of(module: &Module, entry: &EntryPoint) -> Vec<Func> {
    let (mut functions, mut next) = (Vec::from_iter(module.func(entry.function)), 0);
    let mut seen = FxHashSet::default();
    while let Some(&func) = functions.get(next) {
        let callees = module.functions[func].body.iter().filter_map(|&inst| module.callee(inst));
        functions.extend(callees.filter(|&callee| seen.insert(callee)));
        next += 1;
    }
    functions
}

/// The global variables that an entry point, or anything that it calls, mentions.
pub fn used_by(module: &Module, entry: &EntryPoint) -> FxHashSet<Value> {
    let (mut seen, mut work) = (FxHashSet::default(), vec![entry.function]);
    while let Some(value) = work.pop() {
        let itself = [value];
        let users = module.func(value).map_or(&itself[..], |it| &module.functions[it].body);
        for &operand in users.iter().flat_map(|&inst| module.operands(inst)) {
            let is_global = module[operand].op == Op::Function || module.is_variable(operand);
            work.extend((is_global && seen.insert(operand)).then_some(operand));
        }
    }
    seen.retain(|&value| module.is_variable(value));
    seen
}

/// Every instruction of every function.
pub fn instructions(module: &Module) -> impl Iterator<Item = Value> {
    module.functions.values().flat_map(|function| &function.body).copied()
}

/// The functions that something outside all bodies names.
pub fn roots(module: &Module) -> impl Iterator<Item = Func> {
    let is_linked = |value: &Value| module.has_decoration(*value, Decoration::LinkageAttributes);
    let linked = module.functions.values().map(|function| function.value).filter(is_linked);
    let named = module.globals.iter().flat_map(|&global| module.operands(global)).copied();
    let entries = module.entry_points.iter().map(|entry| entry.function);
    entries.chain(linked).chain(named).filter_map(|value| module.func(value))
}

/// The functions that an instruction names: a callee, or an opaque instruction's callbacks.
#[inline]
pub fn named_by(module: &Module, inst: Value) -> impl Iterator<Item = Func> {
    let op = module[inst].op;
    let operands = if op == Op::Call || op.is_opaque() { module.operands(inst) } else { &[] };
    operands.iter().filter_map(|&operand| module.func(operand))
}

/// Who names whom, as the module stood when it was made.
pub struct CallGraph {
    /// The instructions that name a function, by the function that they stand in.
    sites: Vec<Value>,
    /// Where those of each function start, and then where the last end.
    starts: Vec<u32>,
}

impl CallGraph {
    pub fn new(module: &Module, outlines: &mut Outlines) -> Self {
        let count = module.functions.len();
        let (mut sites, mut starts) =
            (Vec::with_capacity(4 * count), Vec::with_capacity(count + 1));
        starts.push(0);
        for func in module.functions.keys() {
            sites.extend_from_slice(&outlines.of(module, func).calls);
            starts.push(sites.len() as u32);
        }
        Self { sites, starts }
    }

    /// The instructions of a function that may [name another](named_by).
    pub fn sites(&self, func: Func) -> &[Value] {
        &self.sites[self.starts[func.index()] as usize..self.starts[func.index() + 1] as usize]
    }

    /// Each call in a function, with its callee.
    pub fn calls_in(&self, module: &Module, func: Func) -> impl Iterator<Item = (Value, Func)> {
        self.sites(func).iter().filter_map(|&site| Some((site, module.callee(site)?)))
    }

    /// Each call in the module, with its callee.
    pub fn calls(&self, module: &Module) -> impl Iterator<Item = (Value, Func)> {
        self.sites.iter().filter_map(|&site| Some((site, module.callee(site)?)))
    }

    /// The functions that stay, with their signatures, whatever becomes of their calls: the
    /// [`roots`], and the callbacks of opaque instructions.
    pub fn pinned(&self, module: &Module) -> Table<bool, Func> {
        let mut is_pinned = Table::new();
        is_pinned.resize(module.functions.len());
        let opaque = self.sites.iter().filter(|&&site| module[site].op != Op::Call);
        let callbacks = opaque.flat_map(|&site| named_by(module, site));
        roots(module).chain(callbacks).for_each(|func| is_pinned[func] = true);
        is_pinned
    }

    /// Marks these functions, and all that they name. It does not look into one that is marked already.
    pub fn mark_reachable(
        &self,
        module: &Module,
        is_marked: &mut Table<bool, Func>,
        mut work: Vec<Func>,
    ) {
        while let Some(func) = work.pop() {
            if !std::mem::replace(&mut is_marked[func], true) {
                work.extend(self.sites(func).iter().flat_map(|&site| named_by(module, site)));
            }
        }
    }

    /// Every function, each after all that it calls.
    pub fn callees_first(&self, module: &Module) -> Vec<Func> {
        verify::callees_first_among(module, |func| self.sites(func)).expect("the module verifies")
    }
}
