//! Tests of the back end that need no outside tool.

mod bindings;
mod container;
mod files;
mod models;

use lapidary_backend::{Bind, Error};
use lapidary_direct3d::patches::Patches;
use lapidary_dxil::{Dxil, Output};
use lapidary_generate::Program;
use lapidary_ir::{Module, text};
use lapidary_options::Options;

fn compile_module(mut back_end: Dxil, module: Module, binds: &str) -> Result<Output, Error> {
    let mut options = Options::default();
    options.verify = true;
    let binds: Vec<Bind> = binds.split_terminator(',').map(|it| it.parse().unwrap()).collect();
    back_end.patches = Patches::of(&module, None, None, Default::default(), &options)?;
    let shader = lapidary_backend::legalise(&back_end, module, &options, Some("main"))?;
    lapidary_backend::emit(&back_end, &shader, &binds)
}

fn compile(source: &str) -> Result<Output, Error> {
    compile_module(Dxil::default(), text::parse(source).unwrap(), "")
}

/// A compute shader that stores `%y`, which `code` makes of the word `%x`.
fn compute(head: &str, code: &str) -> String {
    format!(
        "spirv 1.5
        struct $Data [Block] {{ words: array<u32, stride 4> [Offset(0)] }}
        var @data: StorageBuffer $Data [DescriptorSet(0), Binding(0)]
        {head}
        entry GLCompute @main [LocalSize(8, 1, 1)]
        fn @main() {{
          %p = access @data, 0, 0
          %x = load %p
          {code}
          store %p, %y
        }}"
    )
}

#[test]
fn every_generated_program_compiles() {
    for seed in 0..200 {
        match compile_module(Dxil::default(), Program::new(seed).module, "") {
            Err(Error::Lacks { feature, .. }) if feature.contains("doubles") => {}
            outcome => assert!(
                outcome
                    .unwrap_or_else(|error| panic!("seed {seed}: {error}"))
                    .listing()
                    .contains("ret void")
            ),
        }
    }
}
