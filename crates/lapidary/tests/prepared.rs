//! One prepared module, specialised from many threads.

use lapidary::{Inline, Level, Optimizer, Options, Values};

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

#[test]
fn a_loop_whose_count_is_given_is_unrolled() {
    let text = "capability Shader
        @n: u32 = spec 9 [SpecId(0)]
        var @in: Input u32 [Location(0)]
        var @out: Output u32 [Location(0)]
        entry Vertex @main uses @in, @out
        fn @main() {
          %x = load @in
          %r: u32 = loop (%i = 0, %y = %x) {
            %more = ult %i, @n
            break %y unless %more
            %z = imul %y, %y
          } continuing {
            %j = iadd %i, 1
            repeat %j, %z
          }
          store @out, %r
        }";
    let words = lapidary::source::compile(text, "a.lir", &Default::default()).unwrap().words;
    let prepared = Optimizer::new(Options::default()).prepare(&words).unwrap();
    let output = prepared.specialize(&Values::default().spec("n", 2)).unwrap();
    let text = lapidary_ir::text::print(&lapidary_spirv::read(&output.words).unwrap().module);
    assert!(!text.contains("loop") && text.matches("imul").count() == 2, "{text}");
}

#[test]
fn compaction_frees_values_and_changes_no_later_result() {
    let mut options = Options::default();
    options.verify = true;
    for seed in 0..20 {
        let mut module = lapidary_generate::Program::new(seed).module;
        options.level = Level::Size;
        lapidary_passes::run(&mut module, &options).unwrap();
        let mut compact = module.clone();
        compact.compact();
        assert!(compact.value_count() < module.value_count(), "seed {seed}");
        (options.level, options.inline) = (Level::Speed, Inline::All);
        let [words, same] = [module, compact].map(|mut module| {
            lapidary_passes::run(&mut module, &options).unwrap();
            lapidary_spirv::write(&module).unwrap()
        });
        assert!(words == same, "seed {seed}");
        options.inline = Inline::Auto;
    }
}
