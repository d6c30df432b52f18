//! Loads one member in place of a whole of which nothing else is used.
//!
//! ```text
//! %s = load @block            %p = access @block, 2
//! %m = extract %s, 2    =>    %m = load %p
//! ```
//!
//! The load stays where it was. A vector or a matrix is narrowed only where that saves an instruction.
//!
//! A whole that holds a row-major matrix is loaded member by member, however many are used. naga
//! transposes such a matrix only if it is loaded by itself.

use std::convert::Infallible;

use lapidary_edit::rewrite_body;
use lapidary_ir::{Builder, Flags, Func, Module, Op, StructDef, Table, Type, TypeKind, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use lapidary_analysis::arrays::is_struct_or_array;
use lapidary_analysis::body::BodyInfo;
use lapidary_analysis::outline::Contents;
use lapidary_pass::Context;
use lapidary_pass::{Body, Pass, Result};

pub static PASS: Pass = Pass {
    name: "narrow-loads",
    summary: "Load one member in place of a whole struct, array or vector",
    body: Body::Function(run),
    ..Pass::OPTIMISATION
};

fn run(module: &mut Module, cx: &mut Context) -> Result {
    let has_row_major = module.types.structs().any(StructDef::has_row_major);
    let mut info = None;
    for func in cx.functions(module) {
        if !cx.outlines.of(module, func).has(Contents::EXTRACT) {
            continue;
        }
        // Each round takes one level of members apart.
        while has_row_major && split_row_major(module, cx, func) {}
        let body = &module.functions[func].body;
        let mut extracts: Vec<_> = body.iter().filter_map(|&inst| of_load(module, inst)).collect();
        if extracts.is_empty() {
            continue;
        }
        let info = info.get_or_insert_with(|| BodyInfo::new(module));
        info.add(module, body);
        extracts.retain(|&(load, extract)| {
            info.uses(load) == 1
                && is_worth_it(module, info, load)
                && may_narrow(module, cx, load, extract)
                && cx.spend(&PASS, "member", module, load)
        });
        if !extracts.is_empty() {
            let body = std::mem::take(&mut module.functions[func].body);
            module.functions[func].body =
                rewrite(module, info, &body, &FxHashMap::from_iter(extracts));
        }
    }
    Ok(())
}

/// The plain load that an instruction extracts from, and that instruction.
fn of_load(module: &Module, inst: Value) -> Option<(Value, Value)> {
    let whole = (module[inst].op == Op::Extract).then(|| module.operands(inst)[0])?;
    (module[whole].op == Op::Load && module.operands(whole).len() == 1).then_some((whole, inst))
}

fn may_narrow(module: &Module, cx: &mut Context, load: Value, extract: Value) -> bool {
    !(module[load].flags | module[extract].flags).contains(Flags::DECORATED)
        && cx.is_selectable(module, module[load].ty)
        && !cx.memory.accessed(module, load).is_observable()
}

/// The path of an extract, as the indices of an access.
fn indices(module: &mut Module, extract: Value) -> SmallVec<[Value; 4]> {
    let path: SmallVec<[u32; 4]> =
        module.operands(extract).iter().filter_map(|&it| module.word(it)).collect();
    path.iter().map(|&index| module.int(index)).collect()
}

/// Which types are or hold a struct with a row-major matrix. A type comes after its parts.
fn row_major_types(module: &Module) -> Table<bool, Type> {
    let mut holds = Table::<bool, Type>::new();
    for ty in (0..module.types.count()).map(Type::at) {
        holds[ty] = match (module.types[ty], module.types.struct_def(ty)) {
            (TypeKind::Array { element, .. }, _) => holds[element],
            (_, Some(def)) => def.has_row_major() || def.members.iter().any(|it| holds[it.ty]),
            _ => false,
        };
    }
    holds
}

/// Gives each extract from a whole with a row-major matrix a load of its own, if there is any.
fn split_row_major(module: &mut Module, cx: &mut Context, func: Func) -> bool {
    let body = &module.functions[func].body;
    let is_struct_or_array =
        |&(load, _): &(Value, Value)| is_struct_or_array(module, module[load].ty);
    let candidates =
        body.iter().filter_map(|&inst| of_load(module, inst)).filter(is_struct_or_array);
    let (mut holds, mut extracts) = (None, FxHashMap::<_, SmallVec<[Value; 4]>>::default());
    for (load, extract) in candidates {
        if holds.get_or_insert_with(|| row_major_types(module))[module[load].ty]
            && may_narrow(module, cx, load, extract)
            && cx.spend(&PASS, "row-major", module, extract)
        {
            extracts.entry(load).or_default().push(extract);
        }
    }
    if extracts.is_empty() {
        return false;
    }
    let Ok(_) = rewrite_body::<Infallible>(module, func, |b, inst| {
        for &extract in extracts.get(&inst).into_iter().flatten() {
            let (pointer, indices) = (b.module.operands(inst)[0], indices(b.module, extract));
            let member = b.access(pointer, &indices);
            let load = b.load(member);
            b.module.stand_for(pointer, member);
            b.module.inherit(extract, load);
            b.module.replace(extract, load);
        }
        b.body.push(inst);
        Ok(())
    });
    let mut out = std::mem::take(&mut module.functions[func].body);
    let used: FxHashSet<_> = out.iter().flat_map(|&inst| module.operands(inst)).copied().collect();
    out.retain(|inst| {
        module[*inst].op != Op::Removed && (used.contains(inst) || !extracts.contains_key(inst))
    });
    module.functions[func].body = out;
    true
}

/// The access that serves this load alone, so that it can take more indices.
fn own_access(module: &Module, info: &BodyInfo, load: Value) -> Option<Value> {
    let pointer = module.operands(load)[0];
    (module[pointer].op == Op::Access && info.uses(pointer) == 1).then_some(pointer)
}

fn is_worth_it(module: &Module, info: &BodyInfo, load: Value) -> bool {
    is_struct_or_array(module, module[load].ty) || own_access(module, info, load).is_some()
}

fn rewrite(
    module: &mut Module,
    info: &BodyInfo,
    body: &[Value],
    extracts: &FxHashMap<Value, Value>,
) -> Vec<Value> {
    let mut out = Vec::with_capacity(body.len());
    for &inst in body {
        module.resolve(inst);
        if let Some(&extract) = (module[inst].op == Op::Load).then(|| extracts.get(&inst)).flatten()
        {
            let indices = indices(module, extract);
            let (pointer, own) = (module.operands(inst)[0], own_access(module, info, inst));
            let mut member = Builder::with_origin(module, &mut out, inst).access(pointer, &indices);
            module.stand_for(pointer, member);
            if let Some(own) = own {
                module[own].ty = module[member].ty;
                module.extend_operands(own, indices);
                (member, _) = (own, out.pop());
            }
            module.set_operands(inst, &[member]);
            module[inst].ty = module[extract].ty;
            module[inst].flags -= Flags::FLOAT_CONTROLS;
            module.inherit(extract, inst);
            module.replace(extract, inst);
        }
        if module[inst].op != Op::Removed {
            out.push(inst);
        }
    }
    out
}
