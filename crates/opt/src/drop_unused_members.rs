//! Removes the members of uniform and push-constant blocks that nothing reads.
//!
//! The others keep their offsets, so the same buffer serves. But reflection sees the difference, and
//! a translator may find no layout with such gaps, so no level runs this unasked. A struct that is
//! used whole, or in any other kind of memory, keeps all its members.

use lapidary_ir::grammar::StorageClass;
use lapidary_ir::{Module, Op, Table, Type, Value};
use rustc_hash::FxHashMap;

use lapidary_pass::Context;
use lapidary_pass::{Body, Pass, Result};

pub static PASS: Pass = Pass {
    name: "drop-unused-members",
    summary: "Remove the members of uniform blocks that nothing reads",
    body: Body::Function(run),
    ..Pass::OPTIMISATION
};

/// What a pointer into a uniform buffer or push constants points to.
fn uniform_pointee(module: &Module, ty: Type) -> Option<Type> {
    let class = module.types.storage_class(ty);
    module
        .types
        .pointee(ty)
        .filter(|_| matches!(class, Some(StorageClass::Uniform | StorageClass::PushConstant)))
}

fn run(module: &mut Module, cx: &mut Context) -> Result {
    // OpenGL's linker wants the stages to declare a block alike.
    if cx.is_for_opengl || cx.options().preserve_bindings {
        return Ok(());
    }
    let (mut is_uniform, mut is_whole) = (Table::new(), Table::new());
    for &global in &module.globals {
        match uniform_pointee(module, module[global].ty) {
            Some(block) if cx.memory.object(module, global).classes.is_empty() => {
                reach(module, &mut is_uniform, block)
            }
            _ => reach(module, &mut is_whole, module[global].ty),
        }
    }
    let mut used = FxHashMap::<Type, Vec<bool>>::default();
    for ty in (0..module.types.count()).map(Type::at).filter(|&ty| is_uniform[ty]) {
        used.extend(module.types.struct_def(ty).map(|def| (ty, vec![false; def.members.len()])));
    }
    let mut indices = Vec::new();
    for function in module.functions.values().filter(|_| !used.is_empty()) {
        reach(module, &mut is_whole, function.result);
        for &inst in [&function.entry].into_iter().chain(&function.body) {
            let is_access = module[inst].op == Op::Access;
            for &value in module.operands(inst)[is_access.into()..].iter().chain([&inst]) {
                if !(is_access && uniform_pointee(module, module[value].ty).is_some()) {
                    reach(module, &mut is_whole, module[value].ty);
                }
            }
            indices.extend(struct_indices(module, inst).filter(|it| used.contains_key(&it.0)));
        }
    }
    for &(ty, member, ..) in &indices {
        used.entry(ty).and_modify(|used| used[member] = true);
    }
    for ty in (0..module.types.count()).map(Type::at) {
        let Some(kept) = used.get_mut(&ty).filter(|kept| !kept.is_empty()) else { continue };
        // A block may not be empty.
        kept[0] |= !kept.contains(&true);
        let name = module.type_name(ty);
        if is_whole[ty] || !kept.contains(&false) || !cx.spend(&PASS, "unused", module, name) {
            kept.fill(true);
        }
        module.types.retain_members(ty, |member| kept[member]);
    }
    let rank = |kept: Vec<bool>| {
        kept.iter()
            .scan(0, |count, &it| Some(std::mem::replace(count, *count + u32::from(it))))
            .collect()
    };
    let ranks: FxHashMap<Type, Vec<u32>> =
        used.into_iter().map(|(ty, kept)| (ty, rank(kept))).collect();
    for (ty, member, access, position) in indices {
        module.operands_mut(access)[position] = module.int(ranks[&ty][member]);
    }
    Ok(())
}

/// Each struct that an access goes through, with the member, the access and the operand's position.
fn struct_indices(
    module: &Module,
    inst: Value,
) -> impl Iterator<Item = (Type, usize, Value, usize)> {
    let operands = if module[inst].op == Op::Access { module.operands(inst) } else { &[] };
    let mut ty = operands.first().and_then(|&base| module.pointee(base));
    operands.iter().enumerate().skip(1).filter_map(move |(position, &index)| {
        let (whole, member) = (ty?, module.bits(index).unwrap_or(0));
        ty = module.types.member(whole, member as u32);
        module.types.struct_def(whole).map(|_| (whole, member as usize, inst, position))
    })
}

/// Marks a type and all that it names.
fn reach(module: &Module, marks: &mut Table<bool, Type>, ty: Type) {
    let mut work = smallvec::SmallVec::<[Type; 8]>::from_slice(&[ty]);
    while let Some(ty) = work.pop() {
        if !std::mem::replace(&mut marks[ty], true) {
            module.types.parts(ty, |part| work.push(part), |_| {});
        }
    }
}
