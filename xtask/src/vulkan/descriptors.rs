//! A job's descriptor sets.

use anyhow::{Context, Result};
use ash::vk;

use super::Binding;
use super::device::Device;
use super::resources::{Allocated, LAYOUT};

pub struct Descriptors {
    pub layout: vk::PipelineLayout,
    pub sets: Vec<vk::DescriptorSet>,
}

impl Descriptors {
    pub fn new(device: &Device, bindings: &[Binding], resources: &[Allocated]) -> Result<Self> {
        let (mut layouts, mut sets) = (Vec::new(), Vec::new());
        for number in 0..bindings.iter().map(|binding| binding.set + 1).max().unwrap_or(1) {
            let members: Vec<_> = bindings.iter().filter(|binding| binding.set == number).collect();
            let (layout, set) = new_set(device, &members)?;
            members.iter().try_for_each(|binding| write(device, set, binding, resources))?;
            layouts.push(layout);
            sets.push(set);
        }
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&layouts);
        // SAFETY: the structure is filled in.
        Ok(Self { layout: unsafe { device.api.create_pipeline_layout(&info, None) }?, sets })
    }
}

fn new_set(
    device: &Device,
    members: &[&Binding],
) -> Result<(vk::DescriptorSetLayout, vk::DescriptorSet)> {
    let describe = |binding: &&Binding| {
        let count = binding.resources.len() as u32;
        let slot = vk::DescriptorSetLayoutBinding::default()
            .binding(binding.binding)
            .descriptor_type(binding.kind)
            .descriptor_count(count)
            .stage_flags(vk::ShaderStageFlags::ALL);
        (slot, vk::DescriptorPoolSize { ty: binding.kind, descriptor_count: count })
    };
    let (slots, sizes): (Vec<_>, Vec<_>) = members.iter().map(describe).unzip();
    let layout = vk::DescriptorSetLayoutCreateInfo::default().bindings(&slots);
    let pool = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
    // SAFETY: the pool has room for exactly this set.
    unsafe {
        let layouts = [device.api.create_descriptor_set_layout(&layout, None)?];
        let pool = device.api.create_descriptor_pool(&pool, None)?;
        let info =
            vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&layouts);
        Ok((layouts[0], device.api.allocate_descriptor_sets(&info)?[0]))
    }
}

fn write(
    device: &Device,
    set: vk::DescriptorSet,
    binding: &Binding,
    all: &[Allocated],
) -> Result<()> {
    type Kind = vk::DescriptorType;
    let resources = binding.resources.iter().map(|&index| &all[index]);
    let write = vk::WriteDescriptorSet::default()
        .dst_set(set)
        .dst_binding(binding.binding)
        .descriptor_type(binding.kind);
    // SAFETY: each write holds the kind of information that its descriptor type reads.
    let update = |write| unsafe { device.api.update_descriptor_sets(&[write], &[]) };
    match binding.kind {
        Kind::UNIFORM_BUFFER | Kind::STORAGE_BUFFER => {
            let whole = |it: &Allocated| vk::DescriptorBufferInfo {
                buffer: it.buffer,
                offset: 0,
                range: vk::WHOLE_SIZE,
            };
            update(write.buffer_info(&resources.map(whole).collect::<Vec<_>>()));
        }
        _ => {
            let sampler = sampler(device, binding.compares)?;
            let describe = |it: &Allocated| {
                let image_view = it.image.as_ref().context("a buffer is bound as an image")?.view;
                Ok(vk::DescriptorImageInfo { sampler, image_view, image_layout: LAYOUT })
            };
            update(write.image_info(&resources.map(describe).collect::<Result<Vec<_>>>()?));
        }
    }
    Ok(())
}

fn sampler(device: &Device, compares: bool) -> Result<vk::Sampler> {
    let clamp = vk::SamplerAddressMode::CLAMP_TO_EDGE;
    let info = vk::SamplerCreateInfo::default()
        .address_mode_u(clamp)
        .address_mode_v(clamp)
        .address_mode_w(clamp)
        .compare_enable(compares)
        .compare_op(vk::CompareOp::LESS_OR_EQUAL)
        .max_lod(vk::LOD_CLAMP_NONE);
    // SAFETY: the structure is filled in.
    Ok(unsafe { device.api.create_sampler(&info, None) }?)
}
