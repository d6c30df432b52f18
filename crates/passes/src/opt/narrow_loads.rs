//! Loads one member in place of a whole of which nothing else is used.
//!
//! ```text
//! %s = load @block            %p = access @block, 2
//! %m = extract %s, 2    =>    %m = load %p
//! ```
//!
//! The load stays where it was. A vector or a matrix is narrowed only where that saves an instruction.

use lapidary_ir::{Builder, Flags, Module, Op, TypeKind, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::analysis::outline::Outline;
use crate::context::Context;
use crate::runner::{Pass, Run};

pub static PASS: Pass = Pass {
    name: "narrow-loads",
    summary: "Load one member in place of a whole struct, array or vector",
    run: Run::Alone(run),
};

fn run(module: &mut Module, cx: &mut Context) {
    let mut outline = None;
    for func in cx.functions(module) {
        let body = &module.functions[func].body;
        let of_load = |&inst: &Value| {
            let &whole =
                module.operands(inst).first().filter(|_| module[inst].op == Op::Extract)?;
            (module[whole].op == Op::Load && module.operands(whole).len() == 1)
                .then_some((whole, inst))
        };
        let mut extracts: Vec<_> = body.iter().filter_map(of_load).collect();
        if extracts.is_empty() {
            continue;
        }
        let outline = outline.get_or_insert_with(|| Outline::new(module));
        outline.add(module, body);
        extracts.retain(|&(load, extract)| {
            outline.uses(load) == 1
                && is_worth_it(module, outline, load)
                && !(module[load].flags | module[extract].flags).contains(Flags::DECORATED)
                && cx.is_ordinary(module, module[load].ty)
                && !cx.memory.accessed(module, load).is_watched()
                && cx.spend(&PASS, "member", module, load)
        });
        if !extracts.is_empty() {
            let body = std::mem::take(&mut module.functions[func].body);
            module.functions[func].body =
                rewrite(module, outline, &body, &FxHashMap::from_iter(extracts));
        }
    }
}

/// The access that serves this load alone, so that it can take more indices.
fn own_access(module: &Module, outline: &Outline, load: Value) -> Option<Value> {
    let pointer = module.operands(load)[0];
    (module[pointer].op == Op::Access && outline.uses(pointer) == 1).then_some(pointer)
}

fn is_worth_it(module: &Module, outline: &Outline, load: Value) -> bool {
    matches!(module.types[module[load].ty], TypeKind::Struct(_) | TypeKind::Array { .. })
        || own_access(module, outline, load).is_some()
}

fn rewrite(
    module: &mut Module,
    outline: &Outline,
    body: &[Value],
    extracts: &FxHashMap<Value, Value>,
) -> Vec<Value> {
    let mut out = Vec::with_capacity(body.len());
    for &inst in body {
        module.resolve(inst);
        if let Some(&extract) = (module[inst].op == Op::Load).then(|| extracts.get(&inst)).flatten()
        {
            let path: SmallVec<[u32; 4]> =
                module.operands(extract).iter().filter_map(|&it| module.word(it)).collect();
            let indices: SmallVec<[Value; 4]> =
                path.iter().map(|&index| module.int(index)).collect();
            let (pointer, own) = (module.operands(inst)[0], own_access(module, outline, inst));
            let mut member =
                Builder { module, body: &mut out, origin: Some(inst) }.access(pointer, &indices);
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
