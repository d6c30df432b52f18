//! Asks Mesa's RADV, with no GPU present, what it compiles a compute shader to.

use std::collections::BTreeMap;
use std::env;
use std::ffi::CString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use ash::khr::pipeline_executable_properties as executables;
use ash::vk;
use cpu_time::ProcessTime;
use lapidary_judges::{self as judges, Judges, files};
use serde::{Deserialize, Serialize};

/// The GPU that the driver pretends to have.
pub const FAMILY: &str = "navi21";

/// A compute pipeline. Specialisation constants keep their defaults.
#[derive(Serialize, Deserialize, Hash)]
pub struct Pipeline {
    /// The module.
    pub words: Vec<u32>,
    /// The name of its entry point.
    pub entry: String,
    /// The `VkDescriptorType` and count of each set and binding.
    pub bindings: BTreeMap<[u32; 2], (i32, u32)>,
}

/// What the driver made of a pipeline.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Statistics {
    /// Machine instructions.
    pub instructions: u64,
    /// Vector registers.
    pub registers: u64,
    /// Registers of either kind that were spilled.
    pub spills: u64,
    /// The processor time to create the pipeline.
    pub time: Duration,
}

/// The system's RADV.
pub fn driver() -> Result<PathBuf> {
    let path =
        PathBuf::from(format!("/usr/share/vulkan/icd.d/radeon_icd.{}.json", env::consts::ARCH));
    ensure!(path.exists(), "RADV is not installed; Debian has it in mesa-vulkan-drivers");
    Ok(path)
}

/// Compiles in a child process, since the driver crashes on what it does not know. Some modules
/// take it many seconds, so the cache keeps each answer.
pub fn compile(judges: &Judges, pipeline: &Pipeline) -> Result<Statistics> {
    let key = files::key((files::read(&driver()?)?, FAMILY, pipeline));
    let answer = files::cached(&format!("radv/{key:016x}"), || ask(judges, pipeline))?;
    Ok(postcard::from_bytes(&answer)?)
}

fn ask(judges: &Judges, pipeline: &Pipeline) -> Result<Vec<u8>> {
    let job = tempfile::NamedTempFile::new()?;
    std::fs::write(&job, postcard::to_stdvec(pipeline)?)?;
    let mut child = Command::new("/proc/self/exe");
    child.arg("amd").arg(judges.path("lib/libvulkan.so.1")).arg(job.path());
    child.env("VK_DRIVER_FILES", driver()?);
    child.envs([("RADV_FORCE_FAMILY", FAMILY), ("MESA_SHADER_CACHE_DISABLE", "true")]);
    judges::output(&mut child)
}

/// The child of [`compile`].
pub fn child(loader: &Path, job: &Path) -> Result<()> {
    let pipeline: Pipeline = postcard::from_bytes(&files::read(job)?)?;
    let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
    // SAFETY: each call gets live, filled-in structures. A bad module can only end this process.
    let statistics = unsafe {
        let loader = ash::Entry::load_from(loader)?;
        let instance = loader.create_instance(
            &vk::InstanceCreateInfo::default().application_info(&application),
            None,
        )?;
        let physical = *instance.enumerate_physical_devices()?.first().context("no device")?;
        let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
        let (extensions, mut features) = (
            [executables::NAME.as_ptr()],
            vk::PhysicalDevicePipelineExecutablePropertiesFeaturesKHR::default()
                .pipeline_executable_info(true),
        );
        let info = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_extension_names(&extensions);
        let device = instance.create_device(physical, &info.push_next(&mut features), None)?;

        let (layout, name) = (layout(&device, &pipeline)?, CString::new(&*pipeline.entry)?);
        let start = ProcessTime::now();
        let module = device.create_shader_module(
            &vk::ShaderModuleCreateInfo::default().code(&pipeline.words),
            None,
        )?;
        let stage = vk::PipelineShaderStageCreateInfo::default()
            .stage(vk::ShaderStageFlags::COMPUTE)
            .module(module)
            .name(&name);
        let info = vk::ComputePipelineCreateInfo::default()
            .stage(stage)
            .layout(layout)
            .flags(vk::PipelineCreateFlags::CAPTURE_STATISTICS_KHR);
        let made = device
            .create_compute_pipelines(Default::default(), &[info], None)
            .map_err(|it| it.1)?[0];
        let time = start.elapsed();

        let executables = executables::Device::new(&instance, &device);
        let all = executables.get_pipeline_executable_statistics(
            &vk::PipelineExecutableInfoKHR::default().pipeline(made),
        )?;
        let get = |name: &std::ffi::CStr| {
            let found = all.iter().find(|it| it.name_as_c_str() == Ok(name));
            found
                .map(|it| it.value.u64)
                .with_context(|| format!("the driver does not report {name:?}"))
        };
        let spills = get(c"Spilled SGPRs")? + get(c"Spilled VGPRs")?;
        let statistics = Statistics {
            instructions: get(c"Instructions")?,
            registers: get(c"VGPRs")?,
            spills,
            time,
        };
        // Unloading the driver under its live threads would crash.
        std::mem::forget(loader);
        statistics
    };
    Ok(std::io::Write::write_all(&mut std::io::stdout(), &postcard::to_stdvec(&statistics)?)?)
}

fn layout(device: &ash::Device, pipeline: &Pipeline) -> Result<vk::PipelineLayout> {
    let stage = vk::ShaderStageFlags::COMPUTE;
    let mut sets = Vec::new();
    for set in 0..pipeline.bindings.keys().last().map_or(0, |[set, _]| set + 1) {
        let bindings = pipeline.bindings.range([set, 0]..[set + 1, 0]).map(
            |(&[_, binding], &(kind, count))| {
                let kind = vk::DescriptorType::from_raw(kind);
                vk::DescriptorSetLayoutBinding::default()
                    .binding(binding)
                    .descriptor_type(kind)
                    .descriptor_count(count)
                    .stage_flags(stage)
            },
        );
        let bindings: Vec<_> = bindings.collect();
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
        // SAFETY: the structure is filled in.
        sets.push(unsafe { device.create_descriptor_set_layout(&info, None) }?);
    }
    let constants = [vk::PushConstantRange { stage_flags: stage, offset: 0, size: 256 }];
    let info =
        vk::PipelineLayoutCreateInfo::default().set_layouts(&sets).push_constant_ranges(&constants);
    // SAFETY: as above.
    Ok(unsafe { device.create_pipeline_layout(&info, None) }?)
}
