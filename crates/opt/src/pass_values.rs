//! Gives a function values in place of pointers to its caller's locals.
//!
//! ```text
//! fn @f(%p: ptr<Function, f32>) {       fn @f(%x: f32) -> f32 {
//!   %x = load %p                  =>      %y = fmul %x, %x
//!   %y = fmul %x, %x                      return %y
//!   store %p, %y                        }
//! }
//! ```
//!
//! The caller loads each before the call, and stores what was written after it, so both sides can
//! promote their variables. Several results travel as a struct. Copying in and out is the same as
//! sharing only if no two arguments overlap, which matters once one is written.

use lapidary_ir::grammar::StorageClass;
use lapidary_ir::{Builder, Flags, Func, Holds, Module, Op, Table, Type, Value, Values};
use smallvec::SmallVec;

use lapidary_analysis::addresses::{is_fixed_path, possible_pointers, root};
use lapidary_analysis::calls::CallGraph;
use lapidary_analysis::memory::access_qualifiers;
use lapidary_options::Inline;
use lapidary_pass::Context;
use lapidary_pass::{Body, Form, Pass, Result};

pub static PASS: Pass = Pass {
    name: "pass-values",
    summary: "Pass values to a function in place of pointers to locals",
    requires: Form::TRUE_STORAGE_CLASSES,
    body: Body::Function(run),
    ..Pass::OPTIMISATION
};

const MAX_MEMBERS: u32 = 32;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Passing {
    In,
    InOut,
    /// As it was.
    Unchanged,
}

#[derive(Clone, Default)]
struct Signature {
    /// Empty if none changes.
    params: Vec<Passing>,
    /// Whether two arguments of some call may overlap.
    may_alias: bool,
}

fn local_pointee(module: &Module, value: Value) -> Option<Type> {
    let ty = module[value].ty;
    module
        .types
        .pointee(ty)
        .filter(|_| module.types.storage_class(ty) == Some(StorageClass::Function))
}

fn run(module: &mut Module, cx: &mut Context) -> Result {
    let takes_pointer = |it: &lapidary_ir::Function| {
        module.params(it.entry).iter().any(|&it| local_pointee(module, it).is_some())
    };
    if cx.mode.inline == Inline::All || !module.functions.values().any(takes_pointer) {
        return Ok(());
    }
    let graph = CallGraph::new(module, &mut cx.outlines);
    let (is_pinned, mut signatures) = (graph.pinned(module), Table::<Signature, Func>::new());
    for (call, callee) in graph.calls(module) {
        signatures[callee].may_alias |= may_alias(module, &module.operands(call)[1..]);
    }
    for func in graph.callees_first(module) {
        let mut body = std::mem::take(&mut module.functions[func].body);
        if graph.calls_in(module, func).any(|(_, callee)| !signatures[callee].params.is_empty()) {
            body = rewrite_calls(module, &signatures, &body);
            cx.revisit(module, func);
        }
        if !is_pinned[func]
            && !body.is_empty()
            && let Some(params) = choose(module, cx, func, &body, signatures[func].may_alias)
            && cx.spend(&PASS, "by-value", module, module.functions[func].value)
        {
            body = rewrite_callee(module, func, &params, &body);
            signatures[func].params = params;
            cx.revisit(module, func);
        }
        module.functions[func].body = body;
    }
    Ok(())
}

/// A parameter may be any other parameter, and memory that holds a pointer may lead anywhere.
fn may_alias(module: &Module, args: &[Value]) -> bool {
    let pointers = args.iter().filter(|&&arg| local_pointee(module, arg).is_some());
    let mut roots: SmallVec<[_; 8]> = pointers
        .map(|&arg| Some(root(module, arg)).filter(|&it| module[it].op != Op::Param))
        .collect();
    roots.sort_unstable();
    let holds_pointer = |&arg: &Value| {
        let ty = module.pointee(arg).unwrap_or(module[arg].ty);
        module.types.holds(ty).contains(Holds::HANDLE)
            && (module.types.pointee(ty).is_some() || module.types.struct_def(ty).is_some())
    };
    roots.windows(2).any(|pair| pair[0] == pair[1])
        || roots.iter().flatten().any(|&root| module[root].op != Op::Local)
        || args.iter().any(holds_pointer)
}

/// How to pass each parameter, if any is to change.
fn choose(
    module: &Module,
    cx: &Context,
    func: Func,
    body: &[Value],
    may_alias: bool,
) -> Option<Vec<Passing>> {
    let function = &module.functions[func];
    let params = module.params(function.entry);
    let fits = |param| {
        local_pointee(module, param).is_some_and(|ty| {
            cx.is_selectable(module, ty) && module.member_count(ty) <= Some(MAX_MEMBERS)
        }) && !module[param].flags.contains(Flags::DECORATED)
    };
    let mut passing: Vec<_> =
        params.iter().map(|&it| if fits(it) { Passing::In } else { Passing::Unchanged }).collect();
    if !passing.contains(&Passing::In) {
        return None;
    }
    let mut may_write = false;
    for &inst in body {
        let (op, operands) = (module[inst].op, possible_pointers(module, inst));
        let may_lead_to_param =
            |value: Value| module[value].op != Op::Local && local_pointee(module, value).is_some();
        for (slot, &operand) in operands.iter().enumerate().filter(|it| may_lead_to_param(*it.1)) {
            let root = root(module, operand);
            let Some(at) = params.iter().position(|&it| it == root) else { continue };
            may_write |= !matches!(op, Op::Access | Op::Copy | Op::Load);
            passing[at] = passing[at].max(match op {
                Op::Access | Op::Copy if is_fixed_path(module, operand, &operands[1..]) => {
                    Passing::In
                }
                Op::Load if access_qualifiers(module, inst).is_empty() => Passing::In,
                Op::Store if slot == 0 && access_qualifiers(module, inst).is_empty() => {
                    Passing::InOut
                }
                _ => Passing::Unchanged,
            });
        }
    }
    if !cx.is_selectable(module, function.result)
        || module[function.value].flags.contains(Flags::DECORATED)
    {
        passing
            .iter_mut()
            .filter(|it| **it == Passing::InOut)
            .for_each(|it| *it = Passing::Unchanged);
    }
    (passing.iter().any(|&it| it != Passing::Unchanged) && !(may_alias && may_write))
        .then_some(passing)
}

fn rewrite_callee(
    module: &mut Module,
    func: Func,
    passing: &[Passing],
    body: &[Value],
) -> Vec<Value> {
    let (entry, own_result) = (module.functions[func].entry, module.functions[func].result);
    let mut results: Vec<_> = Some(own_result).filter(|&ty| ty != Type::VOID).into_iter().collect();
    let (mut out, mut written) = (Vec::with_capacity(body.len() + 3 * passing.len()), Vec::new());
    let mut builder = Builder::new(module, &mut out);
    for (at, &passing) in passing.iter().enumerate().filter(|it| *it.1 != Passing::Unchanged) {
        let old = builder.module.params(entry)[at];
        let ty = local_pointee(builder.module, old).expect("it was chosen");
        let (local, module) = (builder.local(ty, None), &mut *builder.module);
        let (param, is_signed) = (module.add_param(ty), module.types.is_signed(ty));
        module[local].flags = module[old].flags & Flags::RELAXED;
        module[param].flags = module[local].flags;
        module[param].flags.set(Flags::SIGNED, is_signed);
        module.names[param] = module.names[old];
        module.operands_mut(entry)[at] = param;
        module.replace(old, local);
        builder.store(local, param);
        if passing == Passing::InOut {
            results.push(ty);
            written.push(local);
        }
    }
    let result = match results[..] {
        [] => Type::VOID,
        [only] => only,
        _ => builder.module.types.tuple(&results),
    };
    for &inst in body {
        builder.module.resolve(inst);
        if builder.module[inst].op == Op::Return && !written.is_empty() {
            builder.origin = Some(inst);
            let mut values = builder.module.operands(inst).to_vec();
            values.extend(written.iter().map(|&local| builder.load(local)));
            let value = if let [only] = values[..] {
                only
            } else {
                builder.inst(Op::Construct, result, &values)
            };
            builder.module.set_operands(inst, &[value]);
        }
        builder.body.push(inst);
    }
    if result != own_result {
        let value = module.functions[func].value;
        module[value].flags -= Flags::RELAXED;
        module.functions[func].result = result;
    }
    out
}

fn rewrite_calls(
    module: &mut Module,
    signatures: &Table<Signature, Func>,
    body: &[Value],
) -> Vec<Value> {
    let mut out = Vec::with_capacity(body.len() * 2);
    for &inst in body {
        module.resolve(inst);
        let Some(callee) = module.callee(inst).filter(|&it| !signatures[it].params.is_empty())
        else {
            out.push(inst);
            continue;
        };
        let (mut operands, result) =
            (Values::from(module.operands(inst)), module.functions[callee].result);
        let (mut builder, mut targets) =
            (Builder::with_origin(module, &mut out, inst), Values::new());
        for (arg, &passing) in operands[1..].iter_mut().zip(&signatures[callee].params) {
            targets.extend((passing == Passing::InOut).then_some(*arg));
            *arg = if passing == Passing::Unchanged { *arg } else { builder.load(*arg) };
        }
        let call = builder.inst(Op::Call, result, &operands);
        let own = usize::from(builder.module[inst].ty != Type::VOID);
        let count = (own + targets.len()) as u32;
        let results: Values = (0..count)
            .map(|at| if count == 1 { call } else { builder.extract(call, &[at]) })
            .collect();
        targets
            .iter()
            .zip(&results[own..])
            .for_each(|(&target, &value)| _ = builder.store(target, value));
        if own == 1 {
            module.inherit(inst, results[0]);
            module.replace(inst, results[0]);
        }
    }
    out
}
