//! Compares the machine code that an AMD driver makes of each compute module, before and after.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use ash::vk::DescriptorType;
use lapidary::Optimizer;
use lapidary_grammar::{Decoration, Dim, ExecutionModel, StorageClass};
use lapidary_ir::{Module, Type, TypeKind};
use rayon::prelude::*;

use super::Input;
use super::report::mean_ratio;
use crate::files;
use crate::judges::Judges;
use crate::setting::Setting;
use crate::spirv_tools::{Recipe, SpirvTools};
use crate::vulkan::statistics::{self, FAMILY, Pipeline, Statistics};

const FORMS: [&str; 3] = ["unoptimised", "spirv-opt -O", "lapidary -O"];
/// How many descriptors an array of open length gets.
const OPEN_LENGTH: u32 = 64;

pub fn run(inputs: &[Input], judges: &Judges, tools: &SpirvTools) -> Result<()> {
    statistics::driver()?;
    let rows =
        inputs.par_iter().with_max_len(1).map(|input| Ok((input, measure(input, judges, tools)?)));
    let rows: Vec<_> = rows.collect::<Result<_>>()?;
    let rows: Vec<_> =
        rows.into_iter().filter_map(|(input, row)| Some((&input.name, row?))).collect();
    ensure!(!rows.is_empty(), "the driver accepts none of the modules");

    println!("RADV for {FAMILY}, on the {} compute modules that it accepts.", rows.len());
    println!("Ratios are geometric means against spirv-opt's.\n");
    println!(
        "| form | instructions | ratio | registers ratio | modules that spill | creation time |"
    );
    println!("| --- | --- | --- | --- | --- | --- |");
    for (form, name) in FORMS.iter().enumerate() {
        let each = || rows.iter().map(|(_, row)| (row[form], row[1]));
        let ratio = |of: fn(Statistics) -> u64| {
            mean_ratio(each().map(|(a, b)| [of(a), of(b)].map(|it| it as usize)))
        };
        println!(
            "| {name} | {} | {} | {} | {} | {:.1?} |",
            each().map(|it| it.0.instructions).sum::<u64>(),
            ratio(|it| it.instructions),
            ratio(|it| it.registers),
            each().filter(|it| it.0.spills > 0).count(),
            each().map(|it| it.0.time).sum::<Duration>(),
        );
    }
    let mut lines = String::new();
    for (name, row) in &rows {
        let spills = row.map(|it| it.spills);
        if spills[2] > spills[0].max(spills[1]) {
            println!("{name} gains spills: {spills:?}");
        }
        lines += &format!(
            "{name}\t{:?}\t{:?}\t{spills:?}\n",
            row.map(|it| it.instructions),
            row.map(|it| it.registers)
        );
    }
    files::write(&files::scratch("amd.tsv"), lines.as_bytes())
}

/// Nothing, unless the driver takes the module as it came and after spirv-opt.
fn measure(input: &Input, judges: &Judges, tools: &SpirvTools) -> Result<Option<[Statistics; 3]>> {
    let words = files::read_words(&input.path)?;
    let module = lapidary_spirv::read(&words)?.module;
    let Some(entry) = module.entry_points.iter().find(|it| it.model == ExecutionModel::GLCompute)
    else {
        return Ok(None);
    };
    let Some(bindings) = bindings(&module) else { return Ok(None) };
    let compile = |words| {
        statistics::compile(
            judges,
            &Pipeline { words, entry: entry.name.clone(), bindings: bindings.clone() },
        )
    };
    let theirs = || compile(tools.optimized(&words, &input.env, Recipe::Speed)?);
    let Ok((before, theirs)) = compile(words.clone()).and_then(|before| Ok((before, theirs()?)))
    else {
        return Ok(None);
    };
    let ours = Optimizer::new(Setting::O.options()).run(&words)?.words;
    Ok(Some([before, theirs, compile(ours).context(input.name.clone())?]))
}

fn bindings(module: &Module) -> Option<BTreeMap<[u32; 2], (i32, u32)>> {
    let mut bindings = BTreeMap::new();
    for &global in &module.globals {
        let word = |kind| module.annotation_word(module.decorations(global), kind);
        let (Some(set), Some(binding)) =
            (word(Decoration::DescriptorSet), word(Decoration::Binding))
        else {
            continue;
        };
        let (mut ty, mut count) = (module.types.pointee(module[global].ty)?, 1);
        while let TypeKind::Array { element, .. } = module.types[ty] {
            (ty, count) = (element, count * module.member_count(ty).unwrap_or(OPEN_LENGTH));
        }
        let kind = descriptor(module, ty, module.types.storage_class(module[global].ty)?)?;
        bindings.insert([set, binding], (kind.as_raw(), count));
    }
    Some(bindings)
}

fn descriptor(module: &Module, ty: Type, class: StorageClass) -> Option<DescriptorType> {
    use DescriptorType as D;
    Some(match module.types[ty] {
        TypeKind::Struct(id) => {
            let is_block =
                module.types[id].decorations.iter().any(|it| it.kind == Decoration::Block);
            if is_block && class == StorageClass::Uniform {
                D::UNIFORM_BUFFER
            } else {
                D::STORAGE_BUFFER
            }
        }
        TypeKind::Sampler => D::SAMPLER,
        kind => {
            match (module.types.image(ty).map(|it| (it.dim == Dim::Buffer, it.sampled == 2))?, kind)
            {
                ((true, true), _) => D::STORAGE_TEXEL_BUFFER,
                ((true, false), _) => D::UNIFORM_TEXEL_BUFFER,
                ((false, true), _) => D::STORAGE_IMAGE,
                (_, TypeKind::SampledImage(_)) => D::COMBINED_IMAGE_SAMPLER,
                _ => D::SAMPLED_IMAGE,
            }
        }
    })
}
