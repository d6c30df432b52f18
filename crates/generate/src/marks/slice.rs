//! Backward slices over floats: all that a stored number was computed from.

use lapidary_ir::{Class, Module, Op, Value};
use rustc_hash::{FxHashMap, FxHashSet};

pub struct Slicer<'a> {
    module: &'a Module,
    /// What a parameter may get, what is stored to a variable, and what a function returns.
    sources: FxHashMap<Value, Vec<Value>>,
}

fn root(module: &Module, pointer: Value) -> Value {
    match module[pointer].op {
        Op::Access | Op::Copy => root(module, module.operands(pointer)[0]),
        _ => pointer,
    }
}

impl<'a> Slicer<'a> {
    pub fn new(module: &'a Module) -> Self {
        let mut sources = FxHashMap::<_, Vec<_>>::default();
        for function in module.functions.values() {
            for &inst in &function.body {
                let (targets, values) = match (module[inst].op, module.operands(inst)) {
                    (Op::Store, [pointer, value]) => (vec![root(module, *pointer)], vec![*value]),
                    (Op::Return, results) => (vec![function.value], results.to_vec()),
                    (Op::Call, [_, args @ ..]) => {
                        let callee = &module.functions[module.callee(inst).expect("it is a call")];
                        (module.params(callee.entry).to_vec(), args.to_vec())
                    }
                    _ => match module.edge(inst) {
                        Some((label, args)) => (module.params(label).to_vec(), args.to_vec()),
                        None => continue,
                    },
                };
                for (target, value) in targets.into_iter().zip(values) {
                    sources.entry(target).or_default().push(value);
                }
            }
        }
        Self { module, sources }
    }

    /// All that the numbers in the chosen global variables come from. Conditions and indices do not count.
    pub fn feeding(&self, is_chosen: impl Fn(Value) -> bool) -> Vec<Value> {
        let module = self.module;
        let mut slice: Vec<_> =
            module.globals.iter().copied().filter(|&it| is_chosen(it)).collect();
        let (mut seen, mut next) = (FxHashSet::default(), 0);
        while let Some(&value) = slice.get(next) {
            let sources = self.sources.get(&value).into_iter().flatten();
            let carries_floats = |it: &&Value| {
                !matches!(module.types.shape(module[**it].ty).class, Class::Int | Class::Bool)
            };
            let more = module.operands(value).iter().chain(sources).filter(carries_floats);
            slice.extend(more.filter(|&&it| seen.insert(it)));
            next += 1;
        }
        slice
    }
}
