//! Tests of the back end that need no outside tool.

mod bindings;
mod files;
mod hazards;
mod images;
mod interface;
mod memory;
mod refusals;
mod stages;
mod validator;

use lapidary_backend::{Bind, Error};
use lapidary_direct3d::patches::Patches;
use lapidary_dxbc::{Dxbc, Output};
use lapidary_generate::Program;
use lapidary_ir::{Module, text};
use lapidary_options::Options;
use lapidary_options::lower::Lowerings;

/// With the verifier and the validator on.
fn verified() -> Options {
    let mut options = Options::default();
    options.verify = true;
    options
}

fn compile_module(
    mut back_end: Dxbc,
    module: Module,
    entry: Option<&str>,
    binds: &[Bind],
) -> Result<Output, Error> {
    back_end.patches = Patches::of(&module, entry, None, Default::default(), &verified())?;
    lapidary_backend::emit(
        &back_end,
        &lapidary_backend::legalise(&back_end, module, &verified(), entry)?,
        binds,
    )
}

fn compile(source: &str) -> Result<Output, Error> {
    compile_module(Dxbc::default(), text::parse(source).unwrap(), None, &[])
}

/// Whether the back end takes a module. It may refuse it, but neither it nor a lowering may fail.
fn is_accepted(source: &str) -> bool {
    let outcome = std::panic::catch_unwind(|| {
        let mut options = verified();
        Lowerings::names().for_each(|name| options.lower.enable(name).unwrap());
        options.lower.tex_offsets.get_or_insert_default().assume_one_level = true;
        lapidary_passes::run(&mut text::parse(source).unwrap(), &options).unwrap();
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
        match compile_module(Dxbc::default(), Program::new(seed).module, Some("main"), &[]) {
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
