//! Builds a job's pipeline and runs its trials.

use std::ffi::CString;

use anyhow::{Context, Result, ensure};
use ash::vk;

use super::descriptors::Descriptors;
use super::device::Device;
use super::resources::Allocated;
use super::{Contents, Job, Work};

pub fn run(device: &Device, job: &Job) -> Result<Vec<Contents>> {
    for name in &job.extensions {
        ensure!(device.extensions.contains(&name.as_str()), "the device lacks {name}");
    }
    let first = job.trials.first().context("the job has no trial")?;
    let resources =
        job.resources.iter().zip(first).map(|(it, bytes)| Allocated::new(device, it, bytes.len()));
    let mut resources = resources.collect::<Result<Vec<_>>>()?;
    let descriptors = Descriptors::new(device, &job.bindings, &resources)?;
    let pipeline =
        pipeline(device, job, descriptors.layout).context("the driver refuses the pipeline")?;

    let mut results = Vec::new();
    for contents in &job.trials {
        for (resource, bytes) in resources.iter_mut().zip(contents) {
            resource.bytes().copy_from_slice(bytes);
        }
        submit(device, |commands| {
            resources.iter().for_each(|resource| resource.upload(device, commands));
            barrier(device, commands);
            let (api, Descriptors { layout, sets }) = (&device.api, &descriptors);
            let point = vk::PipelineBindPoint::COMPUTE;
            let Work::Dispatch([x, y, z]) = job.work;
            // SAFETY: the sets are those of the pipeline's layout.
            unsafe {
                api.cmd_bind_pipeline(commands, point, pipeline);
                api.cmd_bind_descriptor_sets(commands, point, *layout, 0, sets, &[]);
                api.cmd_dispatch(commands, x, y, z);
            }
            barrier(device, commands);
            resources.iter().for_each(|resource| resource.download(device, commands));
            barrier(device, commands);
        })?;
        results.push(resources.iter_mut().map(|resource| resource.bytes().to_vec()).collect());
    }
    Ok(results)
}

fn pipeline(device: &Device, job: &Job, layout: vk::PipelineLayout) -> Result<vk::Pipeline> {
    let (mut entries, mut data) = (Vec::new(), Vec::new());
    for (id, bytes) in &job.constants {
        entries.push(vk::SpecializationMapEntry {
            constant_id: *id,
            offset: data.len() as u32,
            size: bytes.len(),
        });
        data.extend(bytes);
    }
    let constants = vk::SpecializationInfo::default().map_entries(&entries).data(&data);
    let names = job
        .stages
        .iter()
        .map(|stage| CString::new(&*stage.entry))
        .collect::<Result<Vec<_>, _>>()?;
    let mut stages = Vec::new();
    for (stage, name) in job.stages.iter().zip(&names) {
        let code = vk::ShaderModuleCreateInfo::default().code(&stage.words);
        // SAFETY: a bad module can only bring down this process, which exists for that.
        let module = unsafe { device.api.create_shader_module(&code, None) }?;
        let info = vk::PipelineShaderStageCreateInfo::default().stage(stage.kind).module(module);
        stages.push(info.name(name).specialization_info(&constants));
    }
    let info = vk::ComputePipelineCreateInfo::default().stage(stages[0]).layout(layout);
    // SAFETY: as above.
    let pipelines =
        unsafe { device.api.create_compute_pipelines(Default::default(), &[info], None) };
    Ok(pipelines.map_err(|(_, error)| error)?[0])
}

/// Records commands, runs them and waits.
fn submit(device: &Device, record: impl FnOnce(vk::CommandBuffer)) -> Result<()> {
    let api = &device.api;
    let pool = vk::CommandPoolCreateInfo::default().queue_family_index(device.queue_family);
    // SAFETY: the commands are recorded between a beginning and an end, and run to completion.
    unsafe {
        let pool = api.create_command_pool(&pool, None)?;
        let info =
            vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
        let buffers = api.allocate_command_buffers(&info)?;
        api.begin_command_buffer(buffers[0], &Default::default())?;
        record(buffers[0]);
        api.end_command_buffer(buffers[0])?;
        let queue = api.get_device_queue(device.queue_family, 0);
        api.queue_submit(
            queue,
            &[vk::SubmitInfo::default().command_buffers(&buffers)],
            vk::Fence::null(),
        )?;
        Ok(api.queue_wait_idle(queue)?)
    }
}

/// Orders all that came before ahead of all that follows, the host's reads included.
fn barrier(device: &Device, commands: vk::CommandBuffer) {
    let all = vk::PipelineStageFlags2::ALL_COMMANDS;
    let barrier = [vk::MemoryBarrier2::default()
        .src_stage_mask(all)
        .src_access_mask(vk::AccessFlags2::MEMORY_WRITE)
        .dst_stage_mask(all | vk::PipelineStageFlags2::HOST)
        .dst_access_mask(vk::AccessFlags2::MEMORY_READ | vk::AccessFlags2::MEMORY_WRITE)];
    let dependency = vk::DependencyInfo::default().memory_barriers(&barrier);
    // SAFETY: the buffer is recording.
    unsafe { device.api.cmd_pipeline_barrier2(commands, &dependency) };
}
