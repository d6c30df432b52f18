//! Turns a job for a Vulkan shader into one for its bytecode, as dxbc-spirv has translated it.
//!
//! It binds what an application would, and goes by the compiler's map alone.

use anyhow::{Context, Result};
use ash::vk::{self, DescriptorType as Type};
use lapidary::dxbc::{Kind, Map, Origin, Output, Parameter};
use lapidary_grammar::{Decoration, Opcode};
use lapidary_judges::{files, translator};
use lapidary_vulkan::{Binding, Element, Job, Resource, Trial, Work};

use super::varyings;
use crate::device::edit::Editor;

/// Puts the translated `words` in the place of the job's first stage.
pub fn rebind(job: &mut Job, words: &[u32], output: &Output) -> Result<()> {
    let bindings = || job.trials.iter().flat_map(|trial| &trial.bindings);
    let set = (0..).find(|&set| bindings().all(|it| it.set != set)).expect("a job has few sets");
    let mut module = Editor::new(words, "main")?;
    for (opcode, operands) in &mut module.instructions {
        if let (Opcode::Decorate, [_, kind, old]) = (*opcode, &mut operands[..])
            && Decoration(*kind) == Decoration::DescriptorSet
        {
            *old = set;
        }
    }
    varyings::restore(&mut module, &lapidary_dxbc::validate(&output.bytes)?)?;
    (job.stages[0].words, job.stages[0].entry) = (module.finish(), "main".into());
    job.trials.iter_mut().try_for_each(|trial| bind(trial, set, &output.map))
}

/// Adds a descriptor for each register of the map. The runner never multisamples.
pub fn bind(trial: &mut Trial, set: u32, map: &Map) -> Result<()> {
    trial.constants.push((translator::SAMPLE_COUNT, files::bytes(&[1])));
    for register in &map.bindings {
        let element = match register.origin {
            Origin::Descriptor { set, binding, element } => {
                let old = trial.bindings.iter().find(|it| (it.set, it.binding) == (set, binding));
                // The interpreter binds only so many of an array, and no trial reaches the rest.
                let old = &old.context("the map has a binding that the module lacks")?.elements;
                *old.get(element as usize).unwrap_or(&old[0])
            }
            _ => {
                let bytes = parameters(trial, map);
                Element {
                    resource: Some(trial.add(Resource::Buffer, bytes)),
                    sampler: Default::default(),
                }
            }
        };
        let (kind, resource) = (register.kind, element.resource.map(|it| &mut trial.resources[it]));
        let is_written = kind == Kind::RwTexture;
        let kind = match (kind, resource) {
            (Kind::Sampler | Kind::ComparisonSampler, _) | (_, None) => Type::SAMPLER,
            (Kind::ConstantBuffer, Some((_, bytes))) => {
                bytes.resize(bytes.len().next_multiple_of(16), 0);
                Type::UNIFORM_BUFFER
            }
            (_, Some((Resource::Image(image), _))) => {
                let is_cube =
                    matches!(image.view, vk::ImageViewType::CUBE | vk::ImageViewType::CUBE_ARRAY);
                if is_cube && image.usage.contains(vk::ImageUsageFlags::STORAGE) {
                    image.view = vk::ImageViewType::TYPE_2D_ARRAY;
                }
                image.usage |= vk::ImageUsageFlags::SAMPLED;
                if is_written { Type::STORAGE_IMAGE } else { Type::SAMPLED_IMAGE }
            }
            (Kind::RawBuffer | Kind::RwRawBuffer, _) => Type::STORAGE_BUFFER,
            _ if is_written => Type::STORAGE_TEXEL_BUFFER,
            _ => Type::UNIFORM_TEXEL_BUFFER,
        };
        let binding = 128 * "btus".find(register.kind.letter()).unwrap_or(0) as u32 + register.slot;
        trial.bindings.push(Binding { set, binding, kind, elements: vec![element] });
    }
    Ok(())
}

/// The contents of the buffer of parameters.
fn parameters(trial: &Trial, map: &Map) -> Vec<u8> {
    let pushed = trial.resources.iter().find(|it| matches!(it.0, Resource::PushConstants));
    let mut buffer = Vec::new();
    for (parameter, range) in &map.parameters {
        buffer.resize(range.start as usize, 0);
        buffer.extend(match (parameter, &trial.work) {
            (Parameter::PushConstants, _) => pushed.map(|it| it.1.clone()).unwrap_or_default(),
            (Parameter::BaseInstance, &Work::Points { instance, .. }) => files::bytes(&[instance]),
            (Parameter::WorkgroupCount, Work::Dispatch(count)) => files::bytes(count),
            _ => Vec::new(),
        });
        buffer.resize(range.end as usize, 0);
    }
    buffer
}
