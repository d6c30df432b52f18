//! The ways in which the tasks call the optimiser.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;
use std::time::Duration;

use anyhow::{Result, anyhow};
use cpu_time::ThreadTime;
use lapidary::lower::{Bounds, Lowerings};
use lapidary::{Error, Inline, Level, Optimizer, Options, Output, Warning};

/// A set of the program's flags.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, clap::ValueEnum)]
pub enum Setting {
    /// -O0
    #[value(name = "O0")]
    O0,
    /// -O
    #[value(name = "O")]
    O,
    /// -Os
    #[value(name = "Os")]
    Os,
    /// -O --inline=all
    InlineAll,
    /// -O --lower explicit-offsets,tex-projector
    Lowered,
    /// -O with every lowering that SPIR-V can express
    AllLowered,
}

impl Setting {
    /// Its name for `--level`.
    pub fn name(self) -> &'static str {
        ["O0", "O", "Os", "inline-all", "lowered", "all-lowered"][self as usize]
    }

    /// Its options, under which a failure of the optimiser is an error.
    pub fn options(self) -> Options {
        let mut options = Options::default();
        options.strict = true;
        match self {
            Self::O0 => options.level = Level::None,
            Self::O => {}
            Self::Os => options.level = Level::Size,
            Self::InlineAll => options.inline = Inline::All,
            Self::Lowered => {
                options.lower.explicit_offsets.get_or_insert_default();
                options.lower.tex_projector.get_or_insert_default();
            }
            Self::AllLowered => {
                Lowerings::names()
                    .for_each(|name| options.lower.enable(name).expect("it is listed"));
                options.lower.source_mods = None;
                // To Vulkan, loading a word races with whoever writes any of its bytes.
                options.lower.narrow_types.get_or_insert_default().accesses = false;
                options.lower.vectorize_access.get_or_insert_default().bounds = Bounds::EachWord;
            }
        }
        options
    }

    /// Optimises a module with a new optimiser, verifying after each pass.
    pub fn apply(self, words: &[u32]) -> Result<Output> {
        let mut options = self.options();
        options.verify = true;
        guarded(|| Ok(Optimizer::new(options).run(words)?))
    }

    /// The words that [`Self::apply`] gives. The inner error says why the optimiser left the module alone.
    pub fn process(self, words: &[u32]) -> Result<Result<Vec<u32>>> {
        match self.apply(words) {
            Ok(output) => Ok(was_processed(&output).map(|()| output.words)),
            // What would come back unchanged is refused once a lowering is asked for.
            Err(error) if matches!(error.downcast_ref(), Some(Error::Unsupported(_))) => {
                Ok(Err(error))
            }
            Err(error) => Err(error),
        }
    }

    /// The thread's processor time from words to words: the fastest of three runs.
    pub fn time(self, words: &[u32]) -> Result<Duration> {
        let optimizer = Optimizer::new(self.options());
        (0..3).try_fold(Duration::MAX, |best, _| {
            let start = ThreadTime::now();
            optimizer.run(words)?;
            Ok(best.min(start.elapsed()))
        })
    }
}

/// Fails if the optimiser handed its input back.
pub fn was_processed(output: &Output) -> Result<()> {
    match output.warnings.iter().find(|warning| {
        !matches!(warning, Warning::Dropped(_) | Warning::NotLowered(_) | Warning::NotInlined(_))
    }) {
        Some(warning) => Err(anyhow!("{warning}")),
        None => Ok(()),
    }
}

/// Runs the code under test. A panic in it, caught there or not, becomes an error that says where.
pub fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    thread_local! {
        /// `Some` while this thread is guarded; holds the panic, if there was one.
        static PANIC: Cell<Option<String>> = const { Cell::new(None) };
    }
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |info| match PANIC.take() {
            Some(_) => PANIC.set(Some(info.to_string().replacen('\n', " ", 1))),
            None => usual(info),
        }));
    });
    let outer = PANIC.replace(Some(String::new()));
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    match (result, PANIC.replace(outer).unwrap_or_default()) {
        (Ok(result), message) if message.is_empty() => result,
        (_, message) => Err(anyhow!(message)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_guard_outlasts_one_within_it() {
        let outcome = guarded(|| {
            guarded(|| Ok(()))?;
            _ = panic::catch_unwind(|| panic!("planted"));
            Ok(())
        });
        assert!(outcome.unwrap_err().to_string().contains("planted"));
    }
}
