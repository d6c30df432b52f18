//! `cargo xtask bench --program`: the program as a whole process, on one module and on a batch.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use lapidary_judges::{self as judges, Judges, files};
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use wait_timeout::ChildExt;

use super::tables::median;
use super::{Input, peak_size};

const STARTS: usize = 200;
const BATCH_FILES: usize = 20_000;
const BATCH_ROUNDS: usize = 2;

pub fn run(inputs: &[Input], judges: &Judges, program: &Path) -> Result<()> {
    let folder = tempfile::tempdir()?;
    one_module(inputs, judges, program, &folder.path().join("out.spv"))?;
    batch(inputs, program, folder.path())
}

/// Runs a command. Gives the processor time that it and its children took, the kernel's included.
pub fn process_time(command: &mut Command) -> Result<Duration> {
    let spent = || -> Result<Duration> {
        let usage = getrusage(UsageWho::RUSAGE_CHILDREN)?;
        let micros = (usage.user_time() + usage.system_time()).num_microseconds();
        Ok(Duration::from_micros(micros.try_into()?))
    };
    let before = spent()?;
    judges::output(command)?;
    Ok(spent()? - before)
}

/// Takes the median of the modules under 10 KB.
fn one_module(inputs: &[Input], judges: &Judges, program: &Path, output: &Path) -> Result<()> {
    let sizes = inputs.iter().map(|input| Ok((input.path.metadata()?.len(), input)));
    let mut small = sizes.collect::<Result<Vec<_>>>()?;
    small.retain(|&(bytes, _)| bytes < 10_000);
    small.sort_by_key(|&(bytes, _)| bytes);
    ensure!(!small.is_empty(), "no module is under 10 KB");
    let (bytes, input) = small[small.len() / 2];

    let (mut ours, mut theirs) = (Command::new(program), judges.command("spirv-opt"));
    ours.arg("spirv-opt");
    for command in [&mut ours, &mut theirs] {
        command.args(["-O", "--skip-validation"]).arg(&input.path).arg("-o").arg(output);
    }
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..STARTS {
        for (command, times) in [&mut ours, &mut theirs].into_iter().zip(&mut times) {
            times.push(process_time(command)?.as_secs_f64() * 1e3);
        }
    }
    let [ours, theirs] = times.map(median);
    println!(
        "{}, {bytes} bytes: {ours:.2} ms, which is {:.2} of spirv-opt's {theirs:.2} ms",
        input.name,
        ours / theirs
    );
    Ok(())
}

fn batch(inputs: &[Input], program: &Path, folder: &Path) -> Result<()> {
    let (from, to) = (folder.join("in"), folder.join("out"));
    std::fs::create_dir(&from)?;
    for (number, input) in inputs.iter().cycle().take(BATCH_FILES).enumerate() {
        let link = from.join(format!("{number}.spv"));
        std::os::unix::fs::symlink(std::path::absolute(&input.path)?, link)?;
    }
    let (mut times, mut peaks) = ([Duration::MAX; 2], [0; 2]);
    for at in [0, 1].repeat(BATCH_ROUNDS) {
        files::clear(&to)?;
        let mut command = Command::new(program);
        command.args(["opt", "-j", &(at + 1).to_string()]).arg(&from).arg("--out-dir").arg(&to);
        let (start, mut child) = (Instant::now(), command.stderr(Stdio::null()).spawn()?);
        while child.wait_timeout(Duration::from_millis(100))?.is_none() {
            peaks[at] = peaks[at].max(peak_size(&child.id().to_string()).unwrap_or(0));
        }
        ensure!(child.wait()?.success(), "the batch failed");
        times[at] = times[at].min(start.elapsed());
    }
    for (at, (time, peak)) in times.iter().zip(peaks).enumerate() {
        println!("{BATCH_FILES} files at -j {}: {time:.1?} and {} MB", at + 1, peak / 1_000_000);
    }
    println!("Two threads are {:.2} times as fast as one.", times[0].div_duration_f64(times[1]));
    Ok(())
}
