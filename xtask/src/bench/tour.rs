//! How tools are timed: each goes once through all the modules, in a shuffled order.
//!
//! A build meets each shader once. Timing one module several times running would train the caches and
//! the branch predictor on it, which flatters a fast tool most.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use cpu_time::ThreadTime;
use indicatif::ProgressIterator;
use lapidary_judges::c_api::{OptimizerApi, Recipe};
use lapidary_judges::spirv_tools::SpirvTools;
use lapidary_judges::{self as judges, files};

use super::{Input, peak_size};

const TOURS: u64 = 3;

/// One tool's tour. It gives each item's time, or none where the tool fails.
pub type Tour<'a, T> = &'a dyn Fn(&[&T]) -> Result<Vec<Option<Duration>>>;

/// Each item's best time with each tool. An item that any tool fails on has none, and is not tried again.
///
/// The tools take turns, so that all meet the same noise.
pub fn best<T, const N: usize>(
    items: &[T],
    tours: [Tour<T>; N],
) -> Result<Vec<Option<[Duration; N]>>> {
    let mut best = vec![Some([Duration::MAX; N]); items.len()];
    let mut order = Vec::from_iter(0..items.len());
    for seed in 0..TOURS {
        fastrand::Rng::with_seed(seed).shuffle(&mut order);
        for (tool, tour) in tours.iter().enumerate() {
            order.retain(|&at| best[at].is_some());
            let times = tour(&Vec::from_iter(order.iter().map(|&at| &items[at])))?;
            ensure!(times.len() == order.len(), "a tour ended early");
            for (&at, time) in order.iter().zip(times) {
                best[at] = best[at].zip(time).map(|(mut best, time)| {
                    best[tool] = best[tool].min(time);
                    best
                });
            }
        }
    }
    Ok(best)
}

/// The tour that times one item after another from this process.
pub fn each<T>(
    time: impl Fn(&T) -> Result<Duration>,
) -> impl Fn(&[&T]) -> Result<Vec<Option<Duration>>> {
    move |items| Ok(items.iter().progress().map(|item| time(item).ok()).collect())
}

/// The thread's processor time for some work.
pub fn time<T>(work: impl FnOnce() -> Result<T>) -> Result<Duration> {
    let start = ThreadTime::now();
    work().map(|_| start.elapsed())
}

/// A library with the `spvOptimizer` functions, which runs `-O` in a process of its own.
#[derive(Clone, Copy)]
pub struct Library<'a> {
    pub path: &'a Path,
    /// For the numbers of the environments.
    pub tools: &'a SpirvTools,
}

/// What such a process reports.
pub struct Log {
    pub times: Vec<Option<Duration>>,
    /// Its largest resident size, in bytes.
    pub peak: u64,
}

impl Library<'_> {
    pub(super) fn tour(self, inputs: &[&Input]) -> Result<Log> {
        self.tour_by(Command::new(std::env::current_exe()?), inputs)
    }

    /// `command` runs this program, perhaps under another.
    pub(super) fn tour_by(self, mut command: Command, inputs: &[&Input]) -> Result<Log> {
        command.arg("tour").arg(self.path);
        for input in inputs {
            command.arg(format!("--env={}", self.tools.env(&input.env)?)).arg(&input.path);
        }
        let printed = String::from_utf8(judges::output(&mut command)?)?;
        let mut figures = printed.lines().map(|line| line.parse().ok());
        let peak = figures.next_back().flatten().context("a tour gives no peak size")?;
        Ok(Log { times: figures.map(|it| it.map(Duration::from_nanos)).collect(), peak })
    }
}

/// The arguments of the process.
#[derive(clap::Args)]
pub struct ChildArgs {
    library: PathBuf,
    modules: Vec<PathBuf>,
    /// One for each module.
    #[arg(long)]
    env: Vec<i32>,
}

/// Prints each module's nanoseconds, and then the peak size.
pub fn child(args: &ChildArgs) -> Result<()> {
    let (library, mut log) = (OptimizerApi::open(&args.library)?, String::new());
    for (path, &env) in args.modules.iter().zip(&args.env) {
        log += &match library.optimize(&files::read_words(path)?, env, Recipe::Speed) {
            Ok((_, time)) => format!("{}\n", time.as_nanos()),
            Err(_) => "failed\n".into(),
        };
    }
    println!("{log}{}", peak_size("self")?);
    Ok(())
}

#[test]
fn tours_are_shuffled_and_keep_the_best_of_what_all_tools_take() {
    let seen = std::cell::RefCell::new(Vec::new());
    let slowing = each(|&item: &u64| {
        seen.borrow_mut().push(item);
        Ok(Duration::from_secs(item + 100 * (seen.borrow().len() as u64 / 11)))
    });
    let choosy = each(|&item: &u64| Some(Duration::ZERO).filter(|_| item != 4).context("no"));
    let best = best(&Vec::from_iter(0..10), [&slowing, &choosy]).unwrap();
    let expected = (0..10).map(|it| (it != 4).then_some([it, 0].map(Duration::from_secs)));
    assert_eq!(best, Vec::from_iter(expected));
    let seen = seen.borrow();
    assert!(seen.len() == 28 && seen[10..19] != seen[19..]);
}
