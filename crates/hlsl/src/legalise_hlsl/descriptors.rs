//! Finds the descriptors behind copies of them: an image that is used for an atomic, and an array
//! that is indexed at run time.
//!
//! ```text
//! %all = load @textures
//! store %copy, %all           =>    %p = access @textures, %i
//! %p = access %copy, %i
//! ```
//!
//! Either use needs a pointer, which keeps the variable from being promoted. So the variable is loaded
//! whole, and the use is put in terms of the value: a cast to its address, or an *element* of it.
//! Promotion then shows where the value came from.

use lapidary_ir::grammar::{Opcode, StorageClass};
use lapidary_ir::{Builder, Flags, Module, Op, TypeKind, Value};

use super::leftovers::{is_holder, is_resource};
use lapidary_analysis::addresses::{address, fixed_member};
use lapidary_analysis::calls::instructions;
use lapidary_edit::rewrite_bodies;
use lapidary_pass::Result;

/// SPIR-V's limit on the cases of a `switch`.
const MAX_CASES: u32 = 16_383;

/// Takes each image atomic's pointer to a variable by way of the image in it.
pub fn load_texel_images(module: &mut Module) -> Result {
    let is_wanted = |module: &Module, inst: Value| {
        module[inst].op == Op::TexelPointer
            && is_holder(module, module[module.operands(inst)[0]].ty)
    };
    let rewrite = |builder: &mut Builder, inst| {
        let image = builder.load(builder.module.operands(inst)[0]);
        let ty =
            builder.module.types.pointer(StorageClass::UniformConstant, builder.module[image].ty);
        let (pointer, copy) = (builder.coerce(image, ty)?, builder.module.duplicate(inst));
        builder.module.operands_mut(copy)[0] = pointer;
        builder.body.push(copy);
        Ok(copy)
    };
    replace_each(module, is_wanted, rewrite).map(drop)
}

/// Turns each load from a local array of resources by a run-time index into an element of its value.
pub fn index_values(module: &mut Module) -> Result<bool> {
    let is_wanted = |module: &Module, inst| indexed_local(module, inst).is_some();
    replace_each(module, is_wanted, |builder, inst| {
        let fixed = indexed_local(builder.module, inst).expect("it was wanted");
        let pointer = builder.module.operands(inst)[0];
        let (local, path) = address(builder.module, pointer);
        let flags = builder.module[pointer].flags & Flags::NON_UNIFORM;
        let array = if fixed == 0 { local } else { builder.access(local, &path[..fixed]) };
        let whole = builder.load(array);
        Ok(path[fixed..].iter().fold(whole, |whole, &index| {
            let element = element(builder, whole, index);
            builder.module[element].flags |= flags;
            element
        }))
    })
}

/// For such a load, how many constant indices lead to the array.
fn indexed_local(module: &Module, inst: Value) -> Option<usize> {
    let pointer = module.operands(inst).first().filter(|_| module[inst].op == Op::Load)?;
    let (local, path) = address(module, *pointer);
    let mut ty = module.pointee(local).filter(|_| module[local].op == Op::Local)?;
    for (count, &index) in path.iter().enumerate() {
        match fixed_member(module, ty, index) {
            Some((_, member)) => ty = member,
            None => return is_resource(module, ty).then_some(count),
        }
    }
    None
}

/// A member of a value. One at a run-time index is carried as an opaque `VectorExtractDynamic`.
fn element(builder: &mut Builder, whole: Value, index: Value) -> Value {
    let (ty, module) = (builder.module[whole].ty, &mut *builder.module);
    if let Some((index, _)) = fixed_member(module, ty, index) {
        return builder.extract(whole, &[index]);
    }
    let member = module.types.member(ty, 0).expect("the access verified");
    if module.types.shape(ty).lanes > 1 {
        return builder.inst(Op::ExtractDynamic, member, &[whole, index]);
    }
    let opcode = module.literal(Opcode::VectorExtractDynamic.0);
    builder.inst(Op::OpaquePure, member, &[opcode, whole, index])
}

/// The array and the index of an element at a run-time index.
pub fn as_element(module: &Module, inst: Value) -> Option<(Value, Value)> {
    let (Op::OpaquePure, &[opcode, whole, index]) = (module[inst].op, module.operands(inst)) else {
        return None;
    };
    let is_modelled = module.types.member(module[whole].ty, 0).is_some()
        && !matches!(module.types[module[whole].ty], TypeKind::Vector { .. });
    (is_modelled && module.word(opcode) == Some(Opcode::VectorExtractDynamic.0))
        .then_some((whole, index))
}

/// The pointer that a value was loaded through, if that leads to descriptors.
fn loaded_from(module: &Module, value: Value) -> Option<Value> {
    let &pointer = module.operands(value).first().filter(|_| module[value].op == Op::Load)?;
    (module.types.storage_class(module[pointer].ty) == Some(StorageClass::UniformConstant))
        .then_some(pointer)
}

/// The same for a whole array, which DXC copies element by element.
fn array_loaded_from(module: &Module, value: Value) -> Option<Value> {
    if module[value].op != Op::Construct {
        return loaded_from(module, value);
    }
    let mut arrays = (0..).zip(module.operands(value)).map(|(at, &element)| {
        let pointer = loaded_from(module, element)?;
        match (module[pointer].op, module.operands(pointer)) {
            (Op::Access, &[array, index]) if module.bits(index) == Some(at) => Some(array),
            _ => None,
        }
    });
    let first = arrays.next()??;
    arrays.all(|array| array == Some(first)).then_some(first)
}

/// Loads each member of a group of descriptors on its own, and extracts each element whose index has
/// become a constant. Gives whether anything changed.
pub fn resolve(module: &mut Module) -> Result<bool> {
    let is_wanted = |module: &Module, inst: Value| match as_element(module, inst) {
        Some((whole, index)) => {
            array_loaded_from(module, whole).is_some()
                || fixed_member(module, module[whole].ty, index).is_some()
        }
        None => {
            module[inst].op == Op::Extract
                && loaded_from(module, module.operands(inst)[0]).is_some()
        }
    };
    replace_each(module, is_wanted, |builder, inst| {
        let module = &mut *builder.module;
        let (whole, path) = match as_element(module, inst) {
            Some((whole, index)) => (whole, vec![index]),
            None => {
                let operands = module.operands(inst).to_vec();
                let words: Vec<_> = operands.iter().filter_map(|&it| module.word(it)).collect();
                (operands[0], words.into_iter().map(|word| module.int(word)).collect())
            }
        };
        let Some(pointer) = array_loaded_from(module, whole) else {
            return Ok(element(builder, whole, path[0]));
        };
        let flags = [inst, whole, path[0]].map(|it| module[it].flags & Flags::NON_UNIFORM);
        let member = builder.access(pointer, &path);
        let value = builder.load(member);
        [member, value]
            .into_iter()
            .for_each(|it| builder.module[it].flags = flags.into_iter().collect());
        Ok(value)
    })
}

/// Turns each element that is left into a `switch`, whose cases may still agree on the descriptor.
pub fn branch_on_indices(module: &mut Module) -> Result<bool> {
    let is_wanted = |module: &Module, inst| {
        as_element(module, inst).is_some_and(|(whole, _)| {
            module.member_count(module[whole].ty).is_some_and(|count| count <= MAX_CASES)
        })
    };
    replace_each(module, is_wanted, |builder, inst| {
        let module = &mut *builder.module;
        let (whole, selector) = as_element(module, inst).expect("it was wanted");
        let count = module.member_count(module[whole].ty).expect("it was wanted");
        builder.begin_switch(selector);
        for index in 0..count {
            if index + 1 < count {
                builder.case(index.into())
            } else {
                builder.default_case()
            }
            let member = builder.extract(whole, &[index]);
            builder.yield_values(&[member]);
        }
        Ok(builder.end()[0])
    })
}

/// Puts what `make` builds in place of each instruction that is wanted, and gives whether any was.
fn replace_each(
    module: &mut Module,
    is_wanted: impl Fn(&Module, Value) -> bool,
    make: impl Fn(&mut Builder, Value) -> Result<Value>,
) -> Result<bool> {
    if !instructions(module).any(|inst| is_wanted(module, inst)) {
        return Ok(false);
    }
    rewrite_bodies(module, |builder, inst| {
        if is_wanted(builder.module, inst) {
            let value = make(builder, inst)?;
            builder.module.replace(inst, value);
        } else {
            builder.body.push(inst);
        }
        Ok(())
    })?;
    Ok(true)
}
