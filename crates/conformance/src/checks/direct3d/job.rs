//! Binds what an application would for a translated container, and goes by the compiler's map alone.

use anyhow::{Context, Result};
use ash::vk::{self, DescriptorType as Type};
use lapidary::dxbc::Origin;
use lapidary_direct3d::bindings::{self, Kind, Map, Parameter, REGISTER_CLASSES};
use lapidary_grammar::{Decoration, Opcode};
use lapidary_judges::{files, translator};
use lapidary_vulkan::{Binding, Element, Image, Resource, Trial, Work};

use super::model::ShaderModel;
use crate::device::edit::Editor;

/// The place of its letter in `btus`, by which the translators tell registers apart.
pub fn class(registers: &bindings::Binding) -> u32 {
    REGISTER_CLASSES.find(registers.kind.letter()).expect("it is a register's letter") as u32
}

/// Adds a set to each trial, with a binding for each entry of the map, and moves the translation's
/// resources there. The runner never multisamples.
pub fn bind(
    model: &dyn ShaderModel,
    module: &mut Editor,
    map: &Map,
    trials: Vec<&mut Trial>,
) -> Result<()> {
    let bindings = || trials.iter().flat_map(|trial| &trial.bindings);
    let set = (0..).find(|&set| bindings().all(|it| it.set != set)).expect("a job has few sets");
    let kinds = [Decoration::DescriptorSet, Decoration::Binding];
    let mut is_wide = vec![false; map.bindings.len()];
    for [pointer, variable] in Vec::from_iter(module.all(Opcode::Variable).map(|it| [it[0], it[1]]))
    {
        let [Some(old_set), Some(old)] = kinds.map(|it| module.word(variable, it)) else {
            continue;
        };
        let entry = map.bindings.iter().position(|it| model.descriptor(it) == [old_set, old]);
        let entry = entry.context("the translation has a register that the map lacks")?;
        is_wide[entry] |= has_wide_texels(module, pointer);
        module.decorate(variable, Decoration::DescriptorSet, &[set]);
        module.decorate(variable, Decoration::Binding, &[entry as u32]);
    }
    for trial in trials {
        if trial.constants.iter().all(|it| it.0 != translator::SAMPLE_COUNT) {
            trial.constants.push((translator::SAMPLE_COUNT, files::bytes(&[1])));
        }
        for ((binding, registers), &is_wide) in (0..).zip(&map.bindings).zip(&is_wide) {
            let elements = elements(trial, registers, map)?;
            let resources = elements.iter().filter_map(|it| it.resource);
            let views = resources.map(|it| view(registers.kind, is_wide, &mut trial.resources[it]));
            let kind = match (registers.kind, Vec::from_iter(views).first()) {
                (Kind::AccelerationStructure, _) => Type::ACCELERATION_STRUCTURE_KHR,
                (_, Some(&kind)) => kind,
                _ => Type::SAMPLER,
            };
            trial.bindings.push(Binding { set, binding, kind, elements });
        }
    }
    Ok(())
}

/// Whether a type leads to an image of 64-bit integers.
fn has_wide_texels(module: &Editor, ty: u32) -> bool {
    match module.ty(ty) {
        (Opcode::TypeImage, &[texel, ..]) => module.ty(texel).1.first() == Some(&64),
        (Opcode::TypePointer, &[_, inner])
        | (Opcode::TypeArray | Opcode::TypeRuntimeArray, &[inner, ..]) => {
            has_wide_texels(module, inner)
        }
        _ => false,
    }
}

/// The descriptors of a range of registers.
fn elements(trial: &mut Trial, registers: &bindings::Binding, map: &Map) -> Result<Vec<Element>> {
    let Origin::Descriptor { set, binding, element } = registers.origin else {
        let bytes = parameters(trial, map);
        let resource = Some(trial.add(Resource::Buffer, bytes));
        return Ok(vec![Element { resource, sampler: Default::default() }]);
    };
    let old = trial.bindings.iter().find(|it| (it.set, it.binding) == (set, binding));
    // The interpreter binds only so many of an array, and no trial reaches the rest.
    let old = &old.context("the map has a binding that the module lacks")?.elements;
    let count =
        if registers.count == 0 { old.len() } else { old.len().min(registers.count as usize) };
    Ok((element as usize..).take(count).map(|it| *old.get(it).unwrap_or(&old[0])).collect())
}

/// Fits a resource to a kind of register, and gives the type of its descriptor.
fn view(kind: Kind, is_wide: bool, (resource, bytes): &mut (Resource, Vec<u8>)) -> Type {
    // Direct3D has a pair of words for 64 bits. Only for atomics does dxil-spirv undo that.
    if let Resource::Image(Image { format, .. }) | Resource::TexelBuffer(format) = resource
        && matches!(*format, vk::Format::R64_UINT | vk::Format::R64_SINT)
        && !is_wide
    {
        *format = vk::Format::R32G32_UINT;
    }
    let mut pad = |size| bytes.resize(bytes.len().next_multiple_of(size), 0);
    let is_written = kind == Kind::RwTexture;
    match (kind, resource) {
        (Kind::Sampler | Kind::ComparisonSampler, _) => Type::SAMPLER,
        (Kind::ConstantBuffer, _) => {
            pad(16);
            Type::UNIFORM_BUFFER
        }
        (Kind::RawBuffer | Kind::RwRawBuffer, _) => {
            pad(4);
            Type::STORAGE_BUFFER
        }
        (_, Resource::Image(image)) => {
            let is_cube =
                matches!(image.view, vk::ImageViewType::CUBE | vk::ImageViewType::CUBE_ARRAY);
            if is_cube && image.usage.contains(vk::ImageUsageFlags::STORAGE) {
                image.view = vk::ImageViewType::TYPE_2D_ARRAY;
            }
            image.usage |= vk::ImageUsageFlags::SAMPLED;
            if is_written { Type::STORAGE_IMAGE } else { Type::SAMPLED_IMAGE }
        }
        _ if is_written => Type::STORAGE_TEXEL_BUFFER,
        _ => Type::UNIFORM_TEXEL_BUFFER,
    }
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
