//! Tests of the back end that need no outside tool.

mod bindings;
mod files;
mod images;
mod interface;
mod memory;
mod refusals;
mod validator;

use lapidary_dxbc::{Error, Options, Output};
use lapidary_generate::Program;
use lapidary_ir::{Module, text};
use lapidary_passes::Settings;
use lapidary_passes::lower::Lowerings;

/// Compiles with the verifier and the validator on.
fn compile_module(module: Module, options: &Options) -> Result<Output, Error> {
    let mut settings = Settings::default();
    settings.verify = true;
    lapidary_dxbc::compile(module, &settings, options)
}

fn compile(source: &str) -> Result<Output, Error> {
    compile_module(text::parse(source).unwrap(), &Options::default())
}

/// Whether the back end takes a module. It may refuse it, but neither it nor a lowering may fail.
fn is_accepted(source: &str) -> bool {
    let outcome = std::panic::catch_unwind(|| {
        let mut settings = Settings::default();
        settings.verify = true;
        Lowerings::names().for_each(|name| settings.lower.enable(name).unwrap());
        settings.lower.tex_offsets.get_or_insert_default().assume_one_level = true;
        lapidary_passes::run(&mut text::parse(source).unwrap(), &settings).unwrap();
        match compile(source) {
            Err(Error::Lacks { .. }) => false,
            outcome => outcome.map(|_| true).unwrap(),
        }
    });
    outcome.unwrap_or_else(|_| panic!("for:\n{source}"))
}

#[test]
fn generated_programs_are_valid_and_read_back() {
    let mut compiled = 0;
    for seed in 0..200 {
        let mut options = Options::default();
        (options.entry, options.source_modifiers) = (Some("main".into()), seed % 4 != 0);
        match compile_module(Program::new(seed).module, &options) {
            Err(Error::Lacks { .. }) => {}
            outcome => {
                let bytes = outcome.unwrap_or_else(|error| panic!("seed {seed}: {error}")).bytes;
                assert_eq!(
                    lapidary_dxbc::validate(&bytes).unwrap().to_bytes(),
                    bytes,
                    "seed {seed}"
                );
                compiled += 1;
            }
        }
    }
    assert!(compiled >= 50, "only {compiled} compile");
}
