//! Gives each combined image sampler, or array of them, an image and a sampler in its place.
//!
//! ```text
//! var @t: sampled<image>                var @t_image: image
//! %0 = load @t                   =>     var @t_sampler: sampler
//!                                       %0 = combine (load @t_image), (load @t_sampler)
//! ```
//!
//! Both have its binding: `resolve-binding-conflicts` sets them apart. Parameters are split too.

use lapidary_ir::grammar::StorageClass;
use lapidary_ir::{Builder, Module, Op, Type, TypeKind, Value};
use lapidary_pass::Context;
use rustc_hash::FxHashMap;

use lapidary_analysis::addresses::root;
use lapidary_analysis::interface::describe;
use lapidary_edit::{name_part, replace_globals, rewrite_bodies};
use lapidary_pass::Result;
use lapidary_pass::{Body, Pass};

pub static PASS: Pass = Pass {
    name: "split-combined-samplers",
    summary: "Replace each combined image sampler with an image and a sampler",
    body: Body::Function(run),
    ..Pass::EFFECT
};

/// The image and the sampler that stand for a value.
type Halves = FxHashMap<Value, [Value; 2]>;

fn run(module: &mut Module, _: &mut Context) -> Result {
    let mut halves = Halves::default();
    for global in module.globals.clone() {
        if module[global].op == Op::Global {
            halves.extend(split(module, global).map(|both| (global, both)));
        }
    }
    replace_globals(module, |global| halves.get(&global).map(|both| both.to_vec()));
    for func in module.functions.keys() {
        let (entry, mut params) = (module.functions[func].entry, Vec::new());
        for param in module.params(entry).to_vec() {
            let Some(both) = split(module, param) else {
                params.push(param);
                continue;
            };
            params.extend(both);
            halves.insert(param, both);
            if is_combined(module, param) && !module.functions[func].body.is_empty() {
                make_combine(module, param, both);
                module.functions[func].body.insert(0, param);
            }
        }
        module.set_operands(entry, &params);
    }
    rewrite_bodies(module, |builder, inst| rewrite(builder, &mut halves, inst))
}

fn is_combined(module: &Module, value: Value) -> bool {
    matches!(module.types[module[value].ty], TypeKind::SampledImage(_))
}

fn make_combine(module: &mut Module, value: Value, both: [Value; 2]) {
    module[value].op = Op::Combine;
    module.set_operands(value, &both);
}

fn split_type(module: &mut Module, ty: Type) -> Option<[Type; 2]> {
    Some(match module.types[ty] {
        TypeKind::SampledImage(image) => [image, module.types.intern(TypeKind::Sampler)],
        TypeKind::Array { element, len, stride } => split_type(module, element)?
            .map(|element| module.types.intern(TypeKind::Array { element, len, stride })),
        TypeKind::Pointer { class: class @ StorageClass::UniformConstant, pointee, .. } => {
            split_type(module, pointee)?.map(|pointee| module.types.pointer(class, pointee))
        }
        _ => return None,
    })
}

/// Two copies of a value, one for the image and one for the sampler, if its type has both.
fn split(module: &mut Module, value: Value) -> Option<[Value; 2]> {
    let [image, sampler] = split_type(module, module[value].ty)?;
    Some([(image, "_image"), (sampler, "_sampler")].map(|(ty, suffix)| {
        let half = module.duplicate(value);
        module[half].ty = ty;
        name_part(module, half, value, suffix);
        half
    }))
}

fn rewrite(builder: &mut Builder, halves: &mut Halves, inst: Value) -> Result {
    let module = &mut *builder.module;
    let operands = module.operands(inst).to_vec();
    match (module[inst].op, operands.first().and_then(|first| halves.get(first).copied())) {
        (Op::Combine, _) => _ = halves.insert(inst, [operands[0], operands[1]]),
        (Op::ImageOf, Some([image, _])) if module[image].ty == module[inst].ty => {
            module.replace(inst, image);
            return Ok(());
        }
        (Op::Access | Op::Copy | Op::Load | Op::Extract, Some(sources)) => {
            let both = split(module, inst).expect("it is a part of what has both");
            (0..2).for_each(|half| module.operands_mut(both[half])[0] = sources[half]);
            builder.body.extend(both);
            halves.insert(inst, both);
            if !is_combined(module, inst) {
                return Ok(());
            }
            make_combine(module, inst, both);
        }
        (Op::Call, _) => {
            let mut args = Vec::new();
            for operand in operands {
                match (halves.get(&operand), split_type(module, module[operand].ty)) {
                    (Some(both), _) => args.extend(both),
                    (None, None) => args.push(operand),
                    (None, Some(_)) => return Err(unsplit(module, operand)),
                }
            }
            module.set_operands(inst, &args);
        }
        _ => {
            let is_gone = |&&it: &&Value| halves.contains_key(&it) && !is_combined(module, it);
            if let Some(&operand) = operands.iter().find(is_gone) {
                return Err(unsplit(module, operand));
            }
        }
    }
    builder.body.push(inst);
    Ok(())
}

fn unsplit(module: &Module, value: Value) -> String {
    format!("{} is used in a way that cannot be split", describe(module, root(module, value)))
}
