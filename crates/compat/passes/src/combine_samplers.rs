//! Makes the image at each of the given bindings a combined image sampler.
//!
//! Where it was combined with the sampler of the same binding, it is now used as it is. That
//! sampler may have no other use, and stays declared until dead globals are removed.

use lapidary_ir::{Builder, Module, Op, TypeKind, Value};
use lapidary_pass::Context;
use rustc_hash::FxHashMap;

use lapidary_analysis::interface::{binding, describe};
use lapidary_edit::{rewrite_bodies, set_pointee};
use lapidary_pass::Result;
use lapidary_pass::argument::number_pairs;
use lapidary_pass::{Body, Pass};

pub static PASS: Pass = Pass {
    name: "combine-samplers",
    summary: "=SET:BINDING ...: make the images there combined image samplers",
    takes_argument: true,
    body: Body::Function(run),
    ..Pass::EFFECT
};

/// For each of the images, and each of their samplers, the image.
type Images = FxHashMap<Value, Value>;

fn run(module: &mut Module, cx: &mut Context) -> Result {
    let argument = cx.argument;
    let (mut images, mut bound) = (Images::default(), FxHashMap::<_, Vec<Value>>::default());
    for &global in &module.globals {
        binding(module, global)
            .into_iter()
            .for_each(|it| bound.entry(it).or_default().push(global));
    }
    for place in number_pairs(argument, "SET:BINDING ...")? {
        let holding = |wanted: fn(TypeKind) -> bool| -> Vec<Value> {
            let there = bound.get(&place).into_iter().flatten();
            there
                .copied()
                .filter(|&it| module.pointee(it).is_some_and(|ty| wanted(module.types[ty])))
                .collect()
        };
        let samplers = holding(|kind| kind == TypeKind::Sampler);
        match (&holding(|kind| matches!(kind, TypeKind::Image(_)))[..], &samplers[..]) {
            ([], []) => {}
            ([], &[sampler, ..]) if images.contains_key(&sampler) => {}
            (&[image], [] | [_]) => {
                images.extend(samplers.iter().chain([&image]).map(|&it| (it, image)));
                retype(module, image)?;
            }
            _ => {
                return Err(format!(
                    "{}:{} must be one image and at most one sampler",
                    place.0, place.1
                ));
            }
        }
    }
    // The loads of the samplers, which go.
    let mut samplers = FxHashMap::default();
    rewrite_bodies(module, |builder, inst| rewrite(builder, &images, &mut samplers, inst))
}

fn retype(module: &mut Module, variable: Value) -> Result {
    let image = module.pointee(variable).expect("it holds an image");
    if module.types.image(image).is_some_and(|image| image.is_storage()) {
        return Err(format!("{} is a storage image", describe(module, variable)));
    }
    let combined = module.types.intern(TypeKind::SampledImage(image));
    set_pointee(module, variable, combined);
    Ok(())
}

fn rewrite(
    builder: &mut Builder,
    images: &Images,
    samplers: &mut FxHashMap<Value, Value>,
    inst: Value,
) -> Result {
    let module = &mut *builder.module;
    let first = |value: Value, op| {
        module.operands(value).first().copied().filter(|_| module[value].op == op)
    };
    match (module[inst].op, module.operands(inst)) {
        (Op::Load, &[variable, ..]) if images.get(&variable) == Some(&variable) => {
            let both = module.duplicate(inst);
            module[both].ty = module.pointee(variable).expect("it is a variable");
            module[inst].op = Op::ImageOf;
            module.set_operands(inst, &[both]);
            builder.body.extend([both, inst]);
        }
        (Op::Load, &[variable, ..]) if images.contains_key(&variable) => {
            _ = samplers.insert(inst, variable)
        }
        (Op::Combine, &[image, sampler])
            if let (Some(both), Some(sampler)) =
                (first(image, Op::ImageOf), samplers.get(&sampler))
                && first(both, Op::Load) == Some(images[sampler]) =>
        {
            module.replace(inst, both);
        }
        (_, operands) => {
            let mut variables = operands.iter().map(|it| samplers.get(it).unwrap_or(it));
            if let Some(&variable) = variables.find(|it| images.contains_key(it)) {
                return Err(format!(
                    "{} is used apart from its binding's other half",
                    describe(module, variable)
                ));
            }
            builder.body.push(inst);
        }
    }
    Ok(())
}
