//! The ways in which the tasks call the optimiser.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use anyhow::{Result, anyhow};
use lapidary::lower::{Bounds, Lowerings};
use lapidary::{Inline, Level, Optimizer, Options, Output, Warning};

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
    /// Those that conformance checks unless it is given others.
    pub const USUAL: &[Self] = &[Self::O0, Self::O, Self::Os, Self::InlineAll, Self::Lowered];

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
}

/// Fails if the optimiser handed its input back.
pub fn was_processed(output: &Output) -> Result<()> {
    match output
        .warnings
        .iter()
        .find(|warning| !matches!(warning, Warning::Dropped(_) | Warning::NotLowered(_)))
    {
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
    PANIC.set(Some(String::new()));
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    match (result, PANIC.take().unwrap_or_default()) {
        (Ok(result), message) if message.is_empty() => result,
        (_, message) => Err(anyhow!(message)),
    }
}
