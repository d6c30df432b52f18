//! Runs shaders on a Vulkan device.
//!
//! Each [`Job`] gets a process of its own, so a driver may crash, hang or corrupt its memory without
//! harm to the next. The process's end frees all that the job made, so nothing here is destroyed.

#![allow(unsafe_code, reason = "Vulkan is a C interface")]

mod descriptors;
mod device;
mod execute;
mod format;
mod job;
mod pipeline;
mod resources;

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use wait_timeout::ChildExt;

use self::device::Device;
pub use self::format::{format_named, image_format};
pub use self::job::*;
use crate::files;
use crate::judges::{self, Judges};

/// How to start the processes that use one device.
pub struct Runner {
    /// The device's name and its driver's version.
    pub name: String,
    /// How many invocations its subgroups have.
    pub subgroup_size: u32,
    judges: Judges,
    device: Option<String>,
}

impl Runner {
    /// The judges' lavapipe, or else the installed device whose name contains `device`.
    pub fn new(judges: &Judges, device: Option<String>) -> Result<Self> {
        let mut runner =
            Self { name: String::new(), subgroup_size: 0, judges: judges.clone(), device };
        let description = String::from_utf8(judges::output(&mut runner.command()?)?)?;
        let (size, name) = description.split_once(' ').context("the device has no name")?;
        (runner.subgroup_size, runner.name) = (size.parse()?, name.into());
        Ok(runner)
    }

    fn command(&self) -> Result<Command> {
        let mut command = Command::new("/proc/self/exe");
        command.arg("vulkan").arg(self.judges.path("lib/libvulkan.so.1"));
        if let Some(device) = &self.device {
            command.args(["--device", device]);
        } else {
            let manifest = format!("share/vulkan/icd.d/lvp_icd.{}.json", env::consts::ARCH);
            command.env("VK_DRIVER_FILES", self.judges.path(&manifest));
            // One thread makes workgroups run in order. Compiling takes longer than running.
            command.envs([("LP_NUM_THREADS", "0"), ("GALLIVM_PERF", "nopt")]);
            command.env("MESA_SHADER_CACHE_DISABLE", "true");
        }
        Ok(command)
    }

    /// What the resources hold after each of the job's trials.
    pub fn run(&self, job: &Job, limit: Duration) -> Result<Vec<Changes>> {
        let folder = tempfile::tempdir()?;
        let (exchange, log) = (folder.path().join("job"), folder.path().join("log"));
        fs::write(&exchange, postcard::to_stdvec(job)?)?;
        let mut command = self.command()?;
        command.arg("--job").arg(&exchange).stdout(Stdio::null()).stderr(fs::File::create(&log)?);
        let mut child = command.spawn()?;
        let Some(status) = child.wait_timeout(limit)? else {
            child.kill()?;
            child.wait()?;
            bail!("the driver timed out");
        };
        let log = String::from_utf8_lossy(&files::read(&log)?).into_owned();
        let last = log.lines().last().unwrap_or_default().trim_start_matches("error: ");
        ensure!(status.code().is_some(), "the driver crashed ({status}) {last}");
        ensure!(status.success(), "{last}");
        Ok(postcard::from_bytes(&files::read(&exchange)?)?)
    }
}

/// The arguments of a [`Runner`]'s child.
#[derive(clap::Args)]
pub struct ChildArgs {
    loader: PathBuf,
    #[arg(long)]
    device: Option<String>,
    /// A file that holds a job, and is overwritten with its results.
    #[arg(long)]
    job: Option<PathBuf>,
}

/// Runs a job, or without one describes the device.
pub fn child(args: &ChildArgs) -> Result<()> {
    let device = Device::open(&args.loader, args.device.as_deref().unwrap_or_default())?;
    match &args.job {
        Some(path) => {
            let results = execute::run(&device, &postcard::from_bytes(&files::read(path)?)?)?;
            fs::write(path, postcard::to_stdvec(&results)?)?;
        }
        None => print!("{} {}", device.subgroup_size, device.name),
    }
    // Unloading the driver under its live threads would crash.
    std::mem::forget(device);
    Ok(())
}
