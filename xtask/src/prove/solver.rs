//! Runs Z3.

use std::io::Write;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, bail};
use lapidary_judges as judges;
use lapidary_rules::Kind;

use super::claim::Claim;

const PACKAGES: &[&str] = &["z3-solver=5.1.0.0"];

/// What came of a claim.
pub enum Answer {
    Proved,
    Unknown,
    /// With a counterexample.
    Refuted(String),
}

pub struct Solver {
    program: PathBuf,
    /// In millions of Z3's steps, which unlike seconds give one verdict on every machine.
    effort: u32,
}

impl Solver {
    pub fn install(effort: u32) -> Result<Self> {
        Ok(Self { program: judges::install("solver", PACKAGES)?.join("bin/z3"), effort })
    }

    /// What a script prints.
    pub fn run(&self, script: &str) -> Result<String> {
        let mut file = tempfile::NamedTempFile::new()?;
        file.write_all(script.as_bytes())?;
        let limit = format!("rlimit={}", u64::from(self.effort) * 1_000_000);
        let mut command = Command::new(&self.program);
        let output =
            command.args(["-smt2", "pp.decimal=true", &limit]).arg(file.path()).output()?;
        Ok(String::from_utf8(output.stdout)?)
    }

    pub fn decide(&self, claim: &Claim) -> Result<Answer> {
        let lanes = claim.shown.iter().flat_map(|(_, shown)| &shown.lanes);
        let terms = lanes.flat_map(|lane| [&lane.value, &lane.defined]);
        let questions: String =
            terms.map(|term| format!("(eval {term} :completion true)\n")).collect();
        let output = self.run(&format!("{}(check-sat)\n{questions}", claim.script))?;
        let mut lines = output.lines();
        match lines.next() {
            Some("unsat") => return Ok(Answer::Proved),
            Some("unknown") => return Ok(Answer::Unknown),
            Some("sat") => {}
            _ => bail!("the solver said: {output}"),
        }
        let mut lane = |kind| {
            let value = show(kind, lines.next().unwrap_or_default());
            value + if lines.next() == Some("false") { " (undefined)" } else { "" }
        };
        let values = claim.shown.iter().map(|(label, shown)| {
            let lanes: Vec<_> = shown.lanes.iter().map(|_| lane(shown.kind)).collect();
            format!("\n  {label}: {} = {}", shown.kind.name(), lanes.join(", "))
        });
        Ok(Answer::Refuted(values.collect()))
    }
}

fn show(kind: Kind, value: &str) -> String {
    let lane = value.strip_prefix("#x").and_then(|digits| u64::from_str_radix(digits, 16).ok());
    lane.map_or(value.into(), |lane| kind.show(lane))
}
