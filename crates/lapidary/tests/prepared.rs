//! One prepared module, specialised from many threads.

use lapidary::{Optimizer, Options, Values};

#[test]
fn threads_share_a_prepared_module_and_each_gets_its_values() {
    let module = lapidary_ir::text::parse(
        "capability Shader
         @n: u32 = spec 1 [SpecId(7)]
         @unused: bool = spec true [SpecId(8)]
         var @out: Output u32 [Location(0)]
         entry Vertex @main uses @out
         fn @main() {
           %twice = iadd @n, @n
           store @out, %twice
         }",
    );
    let words = lapidary_spirv::write(&module.unwrap()).unwrap();
    let prepared = &Optimizer::new(Options::default()).prepare(&words).unwrap();
    std::thread::scope(|scope| {
        for n in 1..5 {
            scope.spawn(move || {
                let output =
                    prepared.specialize(&Values::default().spec("n", n).spec(8, false)).unwrap();
                let text =
                    lapidary_ir::text::print(&lapidary_spirv::read(&output.words).unwrap().module);
                assert!(
                    text.contains(&format!("store @out, {}", 2 * n)) && !text.contains("spec"),
                    "{text}"
                );
            });
        }
    });
    assert!(prepared.specialize(&Values::default().spec("m", 1)).is_err());
}
