//! Runs programs with `shader_runner`, and remembers how each did.

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use lapidary_judges::{files, was_interrupted};
use rayon::prelude::*;

use super::install::Piglit;
use super::program::Program;

/// Tests to a process, which takes as long to start as several take to run.
const BATCH: usize = 50;

/// The processor time that a process may take, besides a second for each test.
const SECONDS: usize = 20;

/// A pass, or what the runner printed.
pub type Verdict = Result<(), String>;

/// Whether a failure is an ordinary result, to be remembered as a pass is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Failures {
    Expected,
    Unexpected,
}

pub struct Runner<'a> {
    piglit: &'a Piglit,
    /// A file for each verdict, named by the hash of its program. A pass is empty.
    folder: PathBuf,
}

impl<'a> Runner<'a> {
    pub fn new(piglit: &'a Piglit) -> Result<Self> {
        Ok(Self { piglit, folder: files::cache()?.join("piglit/verdicts") })
    }

    /// The verdict on each program. One that has run before does not run again.
    pub fn run(&self, programs: &[&Program], failures: Failures) -> Result<Vec<Verdict>> {
        let key = |program| format!("{:016x}", files::key((program, &self.piglit.versions)));
        let keys: Vec<_> = programs.iter().map(key).collect();
        let (mut verdicts, mut due) = (HashMap::new(), Vec::new());
        for (key, &program) in keys.iter().zip(programs) {
            match files::read_text(&self.folder.join(key)) {
                Ok(log) if log.is_empty() => _ = verdicts.insert(key, Ok(())),
                Ok(log) if failures == Failures::Expected => _ = verdicts.insert(key, Err(log)),
                _ => due.push((key, program)),
            }
        }
        if due.len() > BATCH {
            eprintln!("running {} piglit tests", due.len());
        }
        let batches = due.par_chunks(BATCH).with_max_len(1).map(|batch| {
            let programs: Vec<_> = batch.iter().map(|&(_, program)| program).collect();
            let verdicts = self.confirmed(&programs)?;
            for ((key, _), verdict) in batch.iter().zip(&verdicts) {
                let log = verdict.as_ref().err().map_or("", String::as_str);
                files::write(&self.folder.join(key), log.as_bytes())?;
            }
            Ok(verdicts)
        });
        let fresh = batches.collect::<Result<Vec<_>>>()?.into_iter().flatten();
        verdicts.extend(due.iter().map(|&(key, _)| key).zip(fresh));
        Ok(keys.iter().map(|key| verdicts[key].clone()).collect())
    }

    /// Runs a program in a process of its own, whatever is remembered.
    pub fn alone(&self, program: &Program) -> Result<Verdict> {
        Ok(self.together(&[program])?.remove(0))
    }

    /// One test's OpenGL state leaks into the next, so a failure counts only once it is seen alone.
    fn confirmed(&self, programs: &[&Program]) -> Result<Vec<Verdict>> {
        let mut verdicts = Vec::new();
        while verdicts.len() < programs.len() {
            let start = verdicts.len();
            for (index, verdict) in self.together(&programs[start..])?.into_iter().enumerate() {
                let is_sure = verdict.is_ok() || index == 0;
                verdicts.push(if is_sure { verdict } else { self.alone(programs[start + index])? });
            }
        }
        Ok(verdicts)
    }

    /// The verdicts on the first programs: all of them, unless one ends the process.
    fn together(&self, programs: &[&Program]) -> Result<Vec<Verdict>> {
        let work = tempfile::tempdir()?;
        let mut command = self.piglit.shader_runner(SECONDS + programs.len())?;
        for (index, program) in programs.iter().enumerate() {
            program.write(work.path(), &index.to_string())?;
            command.arg(format!("{index}.shader_test"));
        }
        command.current_dir(work.path()).args(["-auto", "-fbo", "-report-subtests"]);
        let output = command.output().context("cannot run shader_runner through prlimit")?;
        ensure!(!was_interrupted(output.status), "shader_runner was interrupted");
        let [stdout, stderr] =
            [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
        Ok(verdicts(&stdout, &stderr, &output.status.to_string()))
    }
}

/// Reads the output of a run.
fn verdicts(stdout: &str, stderr: &str, status: &str) -> Vec<Verdict> {
    let verdict =
        |(out, err): (&str, &str)| match out.lines().find(|line| line.starts_with("PIGLIT: ")) {
            Some(line) if line.contains("\"pass\"") => Ok(()),
            Some(_) => Err(format!("{out}{err}")),
            None => Err(format!("shader_runner ended with {status}\n{out}{err}")),
        };
    // A crash loses what standard output had buffered.
    let outs = by_test(stdout).into_iter().chain(std::iter::repeat(""));
    outs.zip(by_test(stderr)).map(verdict).collect()
}

/// Each test's part of a stream. A line marks where it starts, unless it runs alone.
fn by_test(log: &str) -> Vec<&str> {
    let marked = log.split("PIGLIT TEST:").skip(1);
    let parts: Vec<_> =
        marked.map(|part| part.split_once('\n').map_or("", |(_, rest)| rest)).collect();
    if parts.is_empty() { vec![log] } else { parts }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_reported_pass_is_one() {
        let start = |index| format!("PIGLIT TEST: {index} - {index}\n");
        let results = ["pass", "fail", "skip"].iter().enumerate();
        let stdout: String = results
            .map(|(index, result)| {
                start(index) + &format!("PIGLIT: {{\"subtest\": {{\"{index}\" : \"{result}\"}}}}\n")
            })
            .collect();
        let stderr: String = (0..4).map(start).collect();
        let found = verdicts(&stdout, &stderr, "signal 11");
        assert_eq!(
            found.iter().map(Result::is_ok).collect::<Vec<_>>(),
            [true, false, false, false]
        );
        assert!(found[3].as_ref().unwrap_err().contains("signal 11"));
        assert_eq!(verdicts("PIGLIT: {\"result\": \"pass\" }\n", "", "0"), [Ok(())]);
    }
}
