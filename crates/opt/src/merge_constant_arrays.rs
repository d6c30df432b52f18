//! Makes a local array that is only ever given constants into one variable that starts with them.
//!
//! ```text
//! var %a: array<u32, 2>
//! store %a[0], 5              =>    var %a: array<u32, 2> = {5, 7}
//! store %a[1], 7
//! ```
//!
//! Each element must always get the same constant. A load that came before its store read an
//! undefined value, so the order does not matter. Equal arrays of one function share a variable.

use lapidary_ir::{Flags, Module, Op, Traits, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use lapidary_analysis::addresses::root;
use lapidary_analysis::arrays::{Arrays, Uses};
use lapidary_analysis::size::MAX_MEMBERS;
use lapidary_pass::Context;
use lapidary_pass::{Body, Pass, Result};

pub static PASS: Pass = Pass {
    name: "merge-constant-arrays",
    summary: "Turn a local array that holds only constants into one constant",
    body: Body::Function(run),
    ..Pass::OPTIMISATION
};

fn run(module: &mut Module, cx: &mut Context) -> Result {
    for func in cx.functions(module) {
        let (mut locals, body) =
            (Arrays::locals(module, cx.outlines.of(module, func)), &module.functions[func].body);
        drop_variable(module, body, &mut locals);
        if locals.is_empty() {
            continue;
        }
        let arrays = Arrays::survey(module, body, locals);
        let (mut tables, mut by_contents) = (Vec::new(), FxHashMap::default());
        let mut has_changed = false;
        for &local in &arrays.locals {
            let uses = &arrays.uses[&local];
            let Some(contents) = contents(module, cx, local, uses) else { continue };
            let key = (contents, module.precision(local));
            let is_new = !uses.stores.is_empty() || by_contents.contains_key(&key);
            if is_new && !cx.spend(&PASS, "constant", module, local) {
                continue;
            }
            has_changed |= is_new;
            uses.stores.iter().for_each(|store| module.remove(store.0));
            let table = *by_contents.entry(key).or_insert(local);
            if table == local {
                module.set_operands(local, &[contents]);
                tables.push(local);
            } else {
                module.replace(local, table);
            }
        }
        if has_changed {
            let body = std::mem::take(&mut module.functions[func].body);
            let is_table = |inst| {
                let key = module.operands(inst).first().map(|&it| (it, module.precision(inst)));
                module[inst].op == Op::Local
                    && key.and_then(|it| by_contents.get(&it)) == Some(&inst)
            };
            tables.extend(
                body.iter().filter(|&&inst| module[inst].op != Op::Removed && !is_table(inst)),
            );
            tables.iter().for_each(|&inst| module.resolve(inst));
            module.functions[func].body = tables;
            cx.revisit(module, func);
        }
    }
    Ok(())
}

/// Drops the locals that are given anything but a constant, which is nearly all of them.
fn drop_variable(module: &Module, body: &[Value], locals: &mut Vec<Value>) {
    if locals.is_empty() {
        return;
    }
    let stores =
        body.iter().filter(|&&inst| module[inst].op == Op::Store).map(|&it| module.operands(it));
    let variable: FxHashSet<_> =
        stores.filter(|it| !module[it[1]].op.is_constant()).map(|it| root(module, it[0])).collect();
    locals.retain(|local| !variable.contains(local));
}

/// The constant that a local holds wherever it is defined.
fn contents(module: &mut Module, cx: &Context, local: Value, uses: &Uses) -> Option<Value> {
    let ty = module.pointee(local)?;
    let count = module.member_count(ty).filter(|&count| count <= MAX_MEMBERS)? as usize;
    if uses.escapes
        || module[local].flags.contains(Flags::DECORATED)
        || !cx.is_selectable(module, ty)
    {
        return None;
    }
    let (mut whole, mut elements) = (module.operands(local).first().copied(), FxHashMap::default());
    for &(store, _) in &uses.stores {
        let &[pointer, value] = module.operands(store) else { return None };
        let earlier = match *module.operands(pointer) {
            _ if pointer == local => whole.get_or_insert(value),
            [base, index] if base == local => elements.entry(module.bits(index)?).or_insert(value),
            _ => return None,
        };
        (*earlier == value && module[value].op.is_constant()).then_some(())?;
    }
    // GLSL ES 1.00 has no constant arrays.
    if whole.is_some() || elements.len() != count || cx.foreign.traits.contains(Traits::MODERN) {
        return whole.filter(|&it| {
            elements.is_empty() && matches!(module[it].op, Op::Composite | Op::Zero)
        });
    }
    let members =
        (0..count as u64).map(|index| elements.get(&index).copied()).collect::<Option<Vec<_>>>()?;
    Some(module.composite(ty, &members))
}
