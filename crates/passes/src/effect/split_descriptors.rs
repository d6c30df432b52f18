//! Gives each used element of an array of descriptors, or member of a struct of them, a variable
//! and a binding of its own.
//!
//! ```text
//! var @t: array<image, 4> [Binding(2)]    =>    var @"t[3]": image [Binding(5)]
//! %p = access @t, 3
//! ```
//!
//! A part takes as many bindings as it has descriptors. Each index must be a constant.

use lapidary_ir::grammar::{Decoration, StorageClass};
use lapidary_ir::{Builder, Module, Op, Type, TypeKind, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::variables::{
    binding, describe, name_part, pointee, replace_globals, rewrite_bodies, set_decoration,
    set_pointee,
};
use super::{Outcome, expected};
use crate::Settings;
use crate::runner::{Pass, Run};

pub static PASS: Pass = Pass {
    name: "split-descriptors",
    summary: "=all|arrays|structs: give each descriptor in one a binding of its own",
    run: Run::EffectOf(run),
};

/// How many descriptors `--preserve-bindings` may ask for.
const MAX_PRESERVED: usize = 1 << 16;

struct Splitter {
    arrays: bool,
    structs: bool,
    /// The variable of each part that has been wanted, by the variable around it and its index.
    parts: FxHashMap<Value, Vec<(u32, Value)>>,
    /// For each pointer to a variable that is split, or value loaded from one: that variable.
    split: FxHashMap<Value, Value>,
}

fn run(module: &mut Module, settings: &Settings, argument: &str) -> Outcome {
    let (arrays, structs) = match argument {
        "all" => (true, true),
        "arrays" => (true, false),
        "structs" => (false, true),
        _ => return Err(expected("all, arrays or structs", argument)),
    };
    let mut splitter =
        Splitter { arrays, structs, parts: Default::default(), split: Default::default() };
    let mut work = module.globals.clone();
    work.retain(|&global| binding(module, global).is_some() && splitter.admit(module, global));
    while let Some(whole) = work.pop().filter(|_| settings.preserve_bindings) {
        for index in 0..pointee(module, whole).and_then(|ty| module.member_count(ty)).unwrap_or(0) {
            let part = splitter.part(module, whole, index)?;
            work.extend(splitter.split.get(&part));
            if splitter.parts[&whole].len() + splitter.parts.len() > MAX_PRESERVED {
                return Err(format!("{} has too many parts", describe(module, whole)));
            }
        }
    }
    rewrite_bodies(module, |builder, inst| splitter.rewrite(builder, inst))?;
    replace_globals(module, |global| Some(splitter.leaves(global)));
    Ok(())
}

/// Whether a type is an array or struct of descriptors, and not the contents of a buffer.
fn is_group(module: &Module, ty: Type) -> bool {
    match module.types[ty] {
        TypeKind::Array { .. } => module.member_count(ty).is_some(),
        TypeKind::Struct(id) => {
            let def = &module.types[id];
            def.members.iter().all(|member| member.offset.is_none())
                && !def
                    .decorations
                    .iter()
                    .any(|it| matches!(it.kind, Decoration::Block | Decoration::BufferBlock))
        }
        _ => false,
    }
}

/// How many bindings the first `count` members of a group take.
fn width(module: &Module, ty: Type, count: u32) -> Option<u32> {
    let of_member = |index| match module.types.member(ty, index)? {
        member if is_group(module, member) => width(module, member, module.member_count(member)?),
        _ => Some(1),
    };
    match module.types[ty] {
        TypeKind::Array { .. } => of_member(0)?.checked_mul(count),
        _ => (0..count).try_fold(0, |sum, index| of_member(index)?.checked_add(sum)),
    }
}

impl Splitter {
    /// Notes a variable if it is to be split, and gives whether it is.
    fn admit(&mut self, module: &Module, variable: Value) -> bool {
        let splits = pointee(module, variable).is_some_and(|ty| {
            let is_struct = module.types.struct_def(ty).is_some();
            is_group(module, ty) && if is_struct { self.structs } else { self.arrays }
        });
        if splits {
            self.split.insert(variable, variable);
            self.parts.insert(variable, Vec::new());
        }
        splits
    }

    fn part(&mut self, module: &mut Module, whole: Value, index: u32) -> Outcome<Value> {
        let at = match self.parts[&whole].binary_search_by_key(&index, |part| part.0) {
            Ok(at) => return Ok(self.parts[&whole][at].1),
            Err(at) => at,
        };
        let ty = pointee(module, whole).expect("it is a variable");
        let number = binding(module, whole)
            .and_then(|(_, first)| first.checked_add(width(module, ty, index)?))
            .ok_or_else(|| format!("no bindings are left for {}", describe(module, whole)))?;
        let part = module.duplicate(whole);
        set_pointee(module, part, module.types.member(ty, index).expect("it is in range"));
        set_decoration(module, part, Decoration::Binding, number);
        let suffix =
            match module.types.struct_def(ty).map(|def| def.members[index as usize].clone()) {
                Some(member) => {
                    member.decorations.into_iter().for_each(|it| module.decorate(part, it));
                    let name = member.name.and_then(|name| module.bytes(name));
                    format!(".{}", name.map_or(index.to_string().into(), String::from_utf8_lossy))
                }
                None => format!("[{index}]"),
            };
        name_part(module, part, whole, &suffix);
        self.parts.entry(whole).or_default().insert(at, (index, part));
        self.admit(module, part);
        Ok(part)
    }

    fn leaves(&self, variable: Value) -> Vec<Value> {
        match self.parts.get(&variable) {
            Some(parts) => parts.iter().flat_map(|part| self.leaves(part.1)).collect(),
            None => vec![variable],
        }
    }

    fn rewrite(&mut self, builder: &mut Builder, inst: Value) -> Outcome {
        let module = &mut *builder.module;
        let (op, mut operands) =
            (module[inst].op, SmallVec::<[Value; 8]>::from(module.operands(inst)));
        let Some(mut variable) = operands.iter().find_map(|it| self.split.get(it)).copied() else {
            builder.body.push(inst);
            return Ok(());
        };
        // A load is put off until a part is wanted, so nothing may change what it reads.
        let is_constant =
            module.types.storage_class(module[variable].ty) == Some(StorageClass::UniformConstant);
        match op {
            Op::Access | Op::Copy | Op::Extract => {}
            Op::Load if is_constant => operands.truncate(1),
            _ => return Err(format!("{} is used whole", describe(module, variable))),
        }
        while self.parts.contains_key(&variable) && operands.len() > 1 {
            let (index, count) = (
                operands.remove(1),
                pointee(module, variable).and_then(|it| module.member_count(it)),
            );
            let index = module.word(index).or_else(|| module.bits(index)?.try_into().ok());
            let index = index.filter(|&index| Some(index) < count).ok_or_else(|| {
                format!("{} has an index that is no constant in range", describe(module, variable))
            })?;
            variable = self.part(module, variable, index)?;
        }
        if self.parts.contains_key(&variable) {
            self.split.insert(inst, variable);
            return Ok(());
        }
        operands[0] = if op == Op::Extract { builder.load(variable) } else { variable };
        if let [part] = operands[..] {
            builder.module.replace(inst, part);
        } else {
            builder.module.set_operands(inst, &operands);
            builder.body.push(inst);
        }
        Ok(())
    }
}
