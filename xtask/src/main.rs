//! The project's chores. `docs/testing.md` describes them.

mod files;
mod grammar;
mod judges;

use anyhow::Result;
use clap::Parser;

use crate::judges::Judges;

/// The project's chores.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Regenerate the tables of crates/grammar from Khronos's JSON.
    Grammar,
    /// Install the judges, and print where they lie.
    Judges,
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Grammar => grammar::run(),
        Task::Judges => {
            let judges = Judges::install()?;
            let version = judges::output(judges.command("spirv-val").arg("--version"))?;
            print!("{}\n{}", judges.path("bin").display(), String::from_utf8_lossy(&version));
            Ok(())
        }
    }
}
