//! Tests of the back end that need no outside tool.

mod bindings;
mod files;
mod images;
mod refusals;
mod validator;

use lapidary_dxbc::{Error, Options, Output};
use lapidary_generate::Program;
use lapidary_ir::{Module, text};
use lapidary_passes::Settings;

/// Compiles with the verifier and the validator on.
fn compile_module(module: Module, options: &Options) -> Result<Output, Error> {
    let mut settings = Settings::default();
    settings.verify = true;
    lapidary_dxbc::compile(module, &settings, options)
}

fn compile(source: &str) -> Result<Output, Error> {
    compile_module(text::parse(source).unwrap(), &Options::default())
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
