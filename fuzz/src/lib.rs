//! What the fuzz targets share. `docs/testing.md` says how to run them.
//!
//! A target may refuse its input. A panic or an internal error is a find.

mod mutate;
mod tokens;

use lapidary::lower::Lowerings;
use lapidary::{Error, Floats, Inline, Level, Optimizer, Options};
pub use mutate::mutate;
pub use tokens::mutate_tokens;

/// The whole words of some bytes.
pub fn words(bytes: &[u8]) -> Vec<u32> {
    bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
}

/// Options under which every pass is verified, and a failure is not hidden.
pub fn strict() -> Options {
    let mut options = Options::default();
    (options.verify, options.strict) = (true, true);
    options
}

/// Runs one of the pipelines, which `choice` picks.
pub fn compile(words: &[u32], choice: u32) {
    let mut options = strict();
    match choice % 8 {
        1 => options.level = Level::Size,
        2 => (options.inline, options.floats) = (Inline::All, Floats::Fast),
        3 => options.reflect = true,
        4 => options.lower.explicit_offsets = Some(Default::default()),
        5 => {
            Lowerings::names().for_each(|name| options.lower.enable(name).expect("it is listed"));
            return judge(Optimizer::new(options).print(words));
        }
        6 => {
            let optimizer = Optimizer::new(options);
            judge(optimizer.dxbc(words, &Default::default()));
            return judge(optimizer.dxil(words, &Default::default()));
        }
        7 => options.passes = Some(vec!["canonicalise-ids".into()]),
        _ => {}
    }
    judge(Optimizer::new(options).run(words));
}

/// Panics on an internal error.
pub fn judge<T>(outcome: Result<T, Error>) {
    if let Err(error @ Error::Internal(_)) = outcome {
        panic!("{error}");
    }
}
