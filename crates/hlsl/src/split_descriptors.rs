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
use lapidary_pass::Context;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use lapidary_analysis::interface::{binding, describe, innermost, is_struct_with};
use lapidary_edit::{name_part, replace_globals, rewrite_bodies, set_decoration, set_pointee};
use lapidary_pass::{Body, Pass};
use lapidary_pass::{Result, argument::expected};

pub static PASS: Pass = Pass {
    name: "split-descriptors",
    summary: "=all|arrays|structs: give each descriptor in one a binding of its own",
    takes_argument: true,
    body: Body::Function(run),
    ..Pass::EFFECT
};

/// How many parts of one variable `--preserve-bindings` may ask for.
const MAX_PRESERVED: u32 = 1 << 16;

#[derive(Default)]
struct Splitter {
    arrays: bool,
    structs: bool,
    arrays_of_structs: bool,
    /// The variable of each part that has been wanted, by the variable around it and its index.
    parts: FxHashMap<Value, Vec<(u32, Value)>>,
    /// For each pointer to a variable that is split, or value loaded from one: that variable.
    split: FxHashMap<Value, Value>,
    widths: Widths,
}

fn run(module: &mut Module, cx: &mut Context) -> Result {
    let argument = cx.argument;
    let (arrays, structs) = match argument {
        "all" => (true, true),
        "arrays" => (true, false),
        "structs" => (false, true),
        _ => return Err(expected("all, arrays or structs", argument)),
    };
    split(module, cx, Splitter { arrays, structs, ..Splitter::default() })
}

/// Splits what Vulkan cannot bind whole: structs of descriptors, and the arrays around them.
pub fn split_structs_of_resources(module: &mut Module, cx: &mut Context) -> Result {
    split(module, cx, Splitter { structs: true, arrays_of_structs: true, ..Splitter::default() })
}

fn split(module: &mut Module, cx: &mut Context, mut splitter: Splitter) -> Result {
    let mut wholes = module.globals.clone();
    wholes.retain(|&global| binding(module, global).is_some() && splitter.admit(module, global));
    if wholes.is_empty() {
        return Ok(());
    } else if cx.options().preserve_bindings {
        wholes.into_iter().try_for_each(|whole| splitter.make_all_parts(module, whole))?;
    }
    rewrite_bodies(module, |builder, inst| splitter.rewrite(builder, inst))?;
    replace_globals(module, |global| Some(splitter.leaves(global)));
    Ok(())
}

/// Whether a type is an array or struct of descriptors, and not the contents of a buffer.
pub fn is_group(module: &Module, ty: Type) -> bool {
    match module.types[ty] {
        TypeKind::Array { .. } => module.member_count(ty).is_some(),
        TypeKind::Struct(id) => {
            module.types[id].members.iter().all(|member| member.offset.is_none())
                && !is_struct_with(module, ty, Decoration::Block)
                && !is_struct_with(module, ty, Decoration::BufferBlock)
        }
        _ => false,
    }
}

/// How many bindings the members of groups take. Members share types, so a walk that forgot the
/// structs could take exponential time.
#[derive(Default)]
struct Widths {
    /// For a struct, what its first 0, 1, 2... members take, for as long as that fits a word.
    sums: FxHashMap<Type, Vec<u32>>,
}

impl Widths {
    fn of_member(&mut self, module: &Module, ty: Type) -> Option<u32> {
        if is_group(module, ty) {
            self.of_first(module, ty, module.member_count(ty)?)
        } else {
            Some(1)
        }
    }

    /// That of the first `count` members of a group.
    fn of_first(&mut self, module: &Module, ty: Type, count: u32) -> Option<u32> {
        let Some(def) = module.types.struct_def(ty) else {
            return self.of_member(module, module.types.member(ty, 0)?)?.checked_mul(count);
        };
        if !self.sums.contains_key(&ty) {
            let sums = def.members.iter().scan(0, |sum, member| {
                *sum = self.of_member(module, member.ty)?.checked_add(*sum)?;
                Some(*sum)
            });
            let sums = std::iter::once(0).chain(sums).collect();
            self.sums.insert(ty, sums);
        }
        self.sums[&ty].get(count as usize).copied()
    }
}

impl Splitter {
    /// Notes a variable if it is to be split, and gives whether it is.
    fn admit(&mut self, module: &Module, variable: Value) -> bool {
        let splits = module.pointee(variable).is_some_and(|ty| {
            let is_struct = module.types.struct_def(ty).is_some();
            let has_structs = self.arrays_of_structs && is_group(module, innermost(module, ty));
            is_group(module, ty)
                && if is_struct { self.structs } else { self.arrays || has_structs }
        });
        if splits {
            self.split.insert(variable, variable);
            self.parts.insert(variable, Vec::new());
        }
        splits
    }

    fn make_all_parts(&mut self, module: &mut Module, variable: Value) -> Result {
        let (mut work, mut left) = (vec![variable], MAX_PRESERVED);
        while let Some(whole) = work.pop() {
            let count = module.pointee(whole).and_then(|ty| module.member_count(ty)).unwrap_or(0);
            left = left
                .checked_sub(count)
                .ok_or_else(|| format!("{} has too many parts", describe(module, variable)))?;
            for index in 0..count {
                let part = self.part(module, whole, index)?;
                work.extend(self.split.get(&part));
            }
        }
        Ok(())
    }

    fn part(&mut self, module: &mut Module, whole: Value, index: u32) -> Result<Value> {
        let at = match self.parts[&whole].binary_search_by_key(&index, |part| part.0) {
            Ok(at) => return Ok(self.parts[&whole][at].1),
            Err(at) => at,
        };
        let ty = module.pointee(whole).expect("it is a variable");
        let number = binding(module, whole)
            .and_then(|(_, first)| first.checked_add(self.widths.of_first(module, ty, index)?))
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

    fn rewrite(&mut self, builder: &mut Builder, inst: Value) -> Result {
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
                module.pointee(variable).and_then(|it| module.member_count(it)),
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
