//! A job's descriptor sets.

use anyhow::{Result, ensure};
use ash::vk;

use super::device::Device;
use super::resources::{Allocated, LAYOUT};
use super::{Binding, Sampler};

pub struct Descriptors {
    pub layout: vk::PipelineLayout,
    pub sets: Vec<vk::DescriptorSet>,
}

impl Descriptors {
    pub fn new(device: &Device, bindings: &[Binding], resources: &[Allocated]) -> Result<Self> {
        let (mut layouts, mut sets) = (Vec::new(), Vec::new());
        for number in 0..bindings.iter().map(|binding| binding.set + 1).max().unwrap_or(1) {
            ensure!(
                number < device.limits.max_bound_descriptor_sets,
                "the device has too few sets"
            );
            let members: Vec<_> = bindings.iter().filter(|binding| binding.set == number).collect();
            let (layout, set) = new_set(device, &members)?;
            members.iter().try_for_each(|binding| write(device, set, binding, resources))?;
            layouts.push(layout);
            sets.push(set);
        }
        let size = device.limits.max_push_constants_size;
        let push =
            [vk::PushConstantRange { stage_flags: vk::ShaderStageFlags::ALL, offset: 0, size }];
        let info = vk::PipelineLayoutCreateInfo::default()
            .set_layouts(&layouts)
            .push_constant_ranges(&push);
        // SAFETY: the structure is filled in.
        Ok(Self { layout: unsafe { device.api.create_pipeline_layout(&info, None) }?, sets })
    }
}

fn new_set(
    device: &Device,
    members: &[&Binding],
) -> Result<(vk::DescriptorSetLayout, vk::DescriptorSet)> {
    let describe = |binding: &&Binding| {
        let count = binding.elements.len() as u32;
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
    for (index, element) in (0..).zip(&binding.elements) {
        let resource = element.resource.map(|index| &all[index]);
        let buffer = resource.map(|it| it.buffer).unwrap_or_default();
        let buffer = [vk::DescriptorBufferInfo { buffer, offset: 0, range: vk::WHOLE_SIZE }];
        let texels = [resource.map(|it| it.texels).unwrap_or_default()];
        let image_view = resource.and_then(|it| Some(it.image.as_ref()?.view)).unwrap_or_default();
        let image;
        let mut scene = vk::WriteDescriptorSetAccelerationStructureKHR::default()
            .acceleration_structures(const { &[vk::AccelerationStructureKHR::null()] });
        let write = vk::WriteDescriptorSet::default()
            .dst_set(set)
            .dst_binding(binding.binding)
            .dst_array_element(index)
            .descriptor_count(1)
            .descriptor_type(binding.kind);
        let write = match binding.kind {
            Kind::UNIFORM_BUFFER | Kind::STORAGE_BUFFER => write.buffer_info(&buffer),
            Kind::UNIFORM_TEXEL_BUFFER | Kind::STORAGE_TEXEL_BUFFER => {
                write.texel_buffer_view(&texels)
            }
            Kind::ACCELERATION_STRUCTURE_KHR => write.push_next(&mut scene),
            _ => {
                let sampler = sampler(device, element.sampler)?;
                image = [vk::DescriptorImageInfo { sampler, image_view, image_layout: LAYOUT }];
                write.image_info(&image)
            }
        };
        // SAFETY: the write holds the kind of information that its descriptor type reads.
        unsafe { device.api.update_descriptor_sets(&[write], &[]) };
    }
    Ok(())
}

fn sampler(device: &Device, sampler: Sampler) -> Result<vk::Sampler> {
    type Levels = vk::SamplerMipmapMode;
    let filter = if sampler.linear { vk::Filter::LINEAR } else { vk::Filter::NEAREST };
    let info = vk::SamplerCreateInfo::default()
        .mag_filter(filter)
        .min_filter(filter)
        .mipmap_mode(if sampler.linear_levels { Levels::LINEAR } else { Levels::NEAREST })
        .address_mode_u(sampler.address)
        .address_mode_v(sampler.address)
        .address_mode_w(sampler.address)
        .compare_enable(sampler.compare != vk::CompareOp::NEVER)
        .compare_op(sampler.compare)
        .max_lod(vk::LOD_CLAMP_NONE);
    // SAFETY: the structure is filled in.
    Ok(unsafe { device.api.create_sampler(&info, None) }?)
}
