//! Checks that a module is well formed.

mod structure;
mod typing;

use crate::{Func, Module, Op, Table, Value};

pub use structure::{Construct, may_exit_to};
pub use typing::instruction;
pub(crate) use typing::logically_match;

/// A broken rule.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{}` {value:?}: {cause}", op.name())]
#[non_exhaustive]
pub struct Fault {
    /// The instruction that breaks it.
    pub value: Value,
    /// That instruction's operation.
    pub op: Op,
    /// The rule.
    pub cause: &'static str,
}

impl Fault {
    /// Blames an instruction.
    pub fn new(module: &Module, value: Value, cause: &'static str) -> Self {
        Self { value, op: module[value].op, cause }
    }
}

type Check<T = ()> = Result<T, &'static str>;

fn require(holds: bool, cause: &'static str) -> Check {
    if holds { Ok(()) } else { Err(cause) }
}

fn blame(module: &Module, value: Value) -> impl Fn(&'static str) -> Fault {
    move |cause| Fault::new(module, value, cause)
}

/// Checks types, scopes, nesting and calls.
pub fn module(module: &Module) -> Result<(), Fault> {
    let mut scopes = structure::Scopes::new(module);
    for &global in &module.globals {
        scopes
            .global(global)
            .and_then(|()| instruction(module, global))
            .map_err(blame(module, global))?;
    }
    for entry in &module.entry_points {
        let defined =
            module.func(entry.function).is_some_and(|func| !module.functions[func].body.is_empty());
        require(defined, "an entry point needs a function with a body")
            .map_err(blame(module, entry.function))?;
        for &value in
            entry.interface.iter().chain(entry.modes.iter().flat_map(|mode| &mode.operands))
        {
            scopes.use_value(value).map_err(blame(module, value))?;
        }
    }
    for function in module.functions.values() {
        scopes.function(function)?;
    }
    callees_first(module).map(drop)
}

/// Every function, each after all that it calls. It fails if there is recursion.
pub fn callees_first(module: &Module) -> Result<Vec<Func>, Fault> {
    callees_first_among(module, |func| &module.functions[func].body)
}

/// The same, for a caller that knows which instructions of each function may be calls.
#[doc(hidden)]
pub fn callees_first_among<'a>(
    module: &Module,
    sites: impl Fn(Func) -> &'a [Value],
) -> Result<Vec<Func>, Fault> {
    #[derive(Clone, Copy, Default, PartialEq)]
    enum State {
        #[default]
        Unseen,
        Open,
        Done,
    }

    let mut order = Vec::with_capacity(module.functions.len());
    let mut states: Table<State, Func> = Table::new();
    states.resize(module.functions.len());
    let mut path = Vec::new();
    for root in module.functions.keys() {
        let mut next = (states[root] == State::Unseen).then_some(root);
        loop {
            if let Some(func) = next.take() {
                states[func] = State::Open;
                path.push((func, sites(func).iter()));
            }
            let Some((func, rest)) = path.last_mut() else { break };
            match rest.find_map(|&inst| Some((inst, module.callee(inst)?))) {
                Some((call, callee)) => {
                    require(states[callee] != State::Open, "recursion is not allowed")
                        .map_err(blame(module, call))?;
                    next = (states[callee] == State::Unseen).then_some(callee);
                }
                None => {
                    states[*func] = State::Done;
                    order.push(*func);
                    path.pop();
                }
            }
        }
    }
    Ok(order)
}
