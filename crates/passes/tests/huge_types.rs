//! A few lines can declare a type with more parts than could ever be visited.

use lapidary_ir::text::{parse, print};
use lapidary_options::{Level, Options};
use lapidary_passes::link;

/// `$S0` has these members, and each of `$S1` to `$S{levels}` has two of the one before.
fn doubling(members: &str, levels: u32) -> String {
    let level = |i| format!("struct $S{} {{ $S{i}, $S{i} }}\n", i + 1);
    format!("struct $S0 {{ {members} }}\n{}", (0..levels).map(level).collect::<String>())
}

fn run(text: &str, choose: impl FnOnce(&mut Options)) -> String {
    let (mut module, mut options) = (parse(text).unwrap(), Options::default());
    (options.level, options.verify) = (Level::None, true);
    choose(&mut options);
    lapidary_passes::run(&mut module, &options).unwrap();
    print(&module)
}

#[test]
fn shared_memory_with_an_atomic_is_flattened() {
    let text = doubling("", 60)
        + "struct $T { $S60, u32 }
        var @s: Workgroup $T
        fn @f() {
          %p = access @s, 1
          %old = atomic_iadd %p, 2, 0, 1
        }";
    let after = run(&text, |options| options.lower.enable("explicit-offsets").unwrap());
    assert!(after.contains("var @s: Workgroup array<u32, 1>"), "{after}");
}

#[test]
fn the_bindings_before_a_descriptor_are_counted() {
    let text = doubling("sampler", 31)
        + "struct $T { $S31, last: sampler }
        var @t: UniformConstant $T [DescriptorSet(0), Binding(0)]
        fn @f() {
          %p = access @t, 1
          %s = load %p
        }";
    let after = run(&text, |options| options.passes = Some(vec!["split-descriptors=all".into()]));
    assert!(["Binding(2147483648)", "Binding(0x80000000)"].iter().any(|it| after.contains(it)));
}

/// Links two stages that pass `@v`, of which the second reads the part at `path`.
fn link_through(declarations: &str, ty_and_decorations: &str, path: &str) {
    let stage = |model, class, body: &str| {
        let text = format!(
            "{declarations}
            var @v: {class} {ty_and_decorations}
            entry {model} @main uses @v
            fn @main() {{\n%p = access @v{path}\n{body}\n}}"
        );
        parse(&text).unwrap()
    };
    let mut modules =
        [stage("Vertex", "Output", "store %p, 1.0"), stage("Fragment", "Input", "%x = load %p")];
    link(&mut modules, &Options::default(), true).unwrap();
}

#[test]
fn varyings_are_compared() {
    link_through(&doubling("f32", 60), "$S60 [Location(0)]", &", 0".repeat(61));
}

#[test]
fn varyings_with_no_location_are_passed_over() {
    link_through("", "array<array<array<f32, 4000>, 4000>, 4000>", ", 0, 0, 0");
}

#[test]
fn a_block_whose_locations_cannot_be_counted_stays_whole() {
    link_through("struct $B [Block] { array<f32, 5000>, f32 [Location(0)] }", "$B", ", 1");
    link_through("struct $B [Block] { f32, f32 }", "$B [Location(0xffffffff)]", ", 0");
}
