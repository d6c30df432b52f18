//! `cargo xtask damage`: optimises corpus modules that have one word changed.
//!
//! A module may be refused. One that is accepted must verify, before and after every pass.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::ValueEnum;
use cpu_time::ThreadTime;
use indicatif::ProgressBar;
use lapidary::Error;
use lapidary_conformance::corpus::{Corpus, Selection};
use lapidary_conformance::setting::Setting;
use lapidary_judges::{Judges, files};
use rayon::prelude::*;

/// Processor time that counts as a hang. The slowest module of the corpora takes a twentieth of it.
const PATIENCE: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    /// How many damaged modules to try.
    #[arg(long, default_value_t = 100_000)]
    count: u64,
    /// The seed of the first.
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

pub fn run(args: &Args) -> Result<()> {
    let shaders = args.selection.find(&Judges::install()?, &Corpus::USUAL)?.shaders;
    let modules =
        shaders.iter().map(|it| files::read_words(&it.path)).collect::<Result<Vec<_>>>()?;
    let (folder, bar) = (files::scratch("damage"), ProgressBar::new(args.count));
    files::clear(&folder)?;
    let damaged = |seed| damage(&modules[seed as usize % modules.len()], seed);
    let setting = |seed| Setting::value_variants()[1 + seed as usize / modules.len() % 5];
    let seeds = (args.seed..args.seed + args.count).into_par_iter().inspect(|_| bar.inc(1));
    let outcomes: Vec<_> =
        seeds.map(|seed| (seed, attempt(&damaged(seed), setting(seed)))).collect();
    bar.finish_and_clear();

    let accepted = outcomes.iter().filter(|it| it.1 == Ok(true)).count();
    let mut faults = BTreeMap::<_, Vec<_>>::new();
    for (seed, outcome) in outcomes {
        // Messages that differ only in their numbers are of one kind.
        if let Err(cause) = outcome {
            faults.entry(cause.replace(char::is_numeric, "")).or_default().push((seed, cause));
        }
    }
    for found in faults.values() {
        let (seed, cause) = found.iter().min_by_key(|it| damaged(it.0).len()).expect("it has one");
        let path = folder.join(format!("{seed}.spv"));
        files::write(&path, &files::bytes(&damaged(*seed)))?;
        println!("{} like {} at {}: {cause}", found.len(), path.display(), setting(*seed).name());
    }
    let failed: usize = faults.values().map(Vec::len).sum();
    println!("Of {} damaged modules, {accepted} are optimised and {failed} fail.", args.count);
    ensure!(failed == 0, "`--seed N --count 1` repeats one");
    Ok(())
}

/// Most random words are refused at once, so most changes are small, or come from nearby.
fn damage(words: &[u32], seed: u64) -> Vec<u32> {
    let (mut random, mut words) = (fastrand::Rng::with_seed(seed), words.to_vec());
    let (at, old) = random.choice(words.iter().copied().enumerate()).expect("a module has words");
    while words[at] == old {
        words[at] = match random.u8(..6) {
            0 => random.u32(..),
            1 => old ^ 1 << random.u32(..32),
            2 => old.wrapping_add_signed(random.i32(-4..=4)),
            3 => random.u32(..=words[3]),
            4 => words[random.usize(at.saturating_sub(40)..words.len().min(at + 40))],
            _ => [0, 1, 0x8000_0000, u32::MAX][random.usize(..4)],
        };
    }
    words
}

/// Whether the module is optimised.
fn attempt(words: &[u32], setting: Setting) -> Result<bool, String> {
    let start = ThreadTime::now();
    let outcome = setting.apply(words);
    match outcome.as_ref().map_err(|error| (error, error.downcast_ref())) {
        _ if start.elapsed() > PATIENCE => Err("it hangs".into()),
        Ok(output) => Ok(lapidary_conformance::setting::was_processed(output).is_ok()),
        Err((error, Some(Error::Internal(_)) | None)) => Err(error.to_string()),
        Err(_) => Ok(false),
    }
}
