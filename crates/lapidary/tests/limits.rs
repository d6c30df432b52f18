//! Small modules that describe huge things, and modules at a limit, get an answer or a clear error.

use lapidary::lower::Lowerings;
use lapidary::{Error, Inline, Level, Optimizer, Options, source};

const HUGE: &str = "array<u32, 4000000000>";
const DEEPEST: usize = 1023;

/// A compute shader in whose body `%p` points into a buffer, and `%x` is what that holds.
fn shader(declarations: &str, uses: &str, body: &str) -> String {
    format!(
        "spirv 1.4
        capability Shader
        struct $B [Block] {{ array<u32, stride 4> [Offset(0)] }}
        var @b: StorageBuffer $B [DescriptorSet(0), Binding(0)]
        {declarations}
        entry GLCompute @main uses @b{uses} [LocalSize(1, 1, 1)]
        fn @main() {{
          %p = access @b, 0, 0
          %x = load %p
          {body}
        }}"
    )
}

fn each(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|i| line(i) + "\n").collect()
}

/// Runs every pipeline on a small stack. The optimiser must give a module, and the rest may refuse.
fn survives(text: String) {
    let work = move || {
        let words = source::compile(&text, "a.lir", &Default::default()).unwrap().words;
        let optimizer = |change: fn(&mut Options)| {
            let mut options = Options::default();
            (options.strict, options.verify) = (true, true);
            change(&mut options);
            Optimizer::new(options)
        };
        let lower_all = |options: &mut Options| {
            Lowerings::names().for_each(|name| options.lower.enable(name).unwrap());
            options.lower.source_mods = None;
        };
        for change in [|_: &mut Options| {}, |it: &mut Options| it.level = Level::Size, lower_all] {
            assert_eq!(optimizer(change).run(&words).unwrap().words[0], words[0]);
        }
        let outcomes = [
            optimizer(|it| it.inline = Inline::All).run(&words).err(),
            optimizer(|it| it.reflect = true).run(&words).err(),
            optimizer(|_| {}).dxbc(&words, &Default::default()).err(),
        ];
        for error in outcomes.into_iter().flatten() {
            assert!(matches!(error, Error::Lacks { .. } | Error::Unsupported(_)), "{error}");
        }
    };
    std::thread::Builder::new().stack_size(2 << 20).spawn(work).unwrap().join().unwrap();
}

#[test]
fn an_array_of_four_billion_elements() {
    let read = |array: &str| format!("\n%r = access {array}, %x\n%y = load %r\nstore %p, %y");
    let locals = format!(
        "var %a: {HUGE} = zero {HUGE}\nvar %c: {HUGE}
        %q = access %a, 5\nstore %q, %x\n%w = load %a\nstore %c, %w"
    );
    survives(shader("", "", &(locals + &read("%c"))));

    let copy = "%w = load @s\nstore @t, %w";
    let shared = format!("var @s: Workgroup {HUGE}\nvar @t: Workgroup {HUGE}");
    survives(shader(&shared, ", @s, @t", &(copy.to_owned() + &read("@t"))));
    let buffers = "struct $C [Block] { array<u32, 4000000000, stride 4> [Offset(0)] }
        var @s: StorageBuffer $C [DescriptorSet(0), Binding(1)]
        var @t: StorageBuffer $C [DescriptorSet(0), Binding(2)]";
    survives(shader(buffers, ", @s, @t", copy));
    let descriptors = "var @s: StorageBuffer array<$B, 4000000000> [DescriptorSet(0), Binding(1)]";
    survives(shader(descriptors, ", @s", "%q = access @s, %x, 0, 0\nstore %q, %x"));
}

#[test]
fn a_struct_that_doubles_at_each_level() {
    let levels = each(40, |i| format!("struct $S{} {{ $S{i} \n $S{i} }}", i + 1));
    let declarations = format!("struct $S0 {{ u32 }}\n{levels}var @s: Workgroup $S40");
    let body = format!(
        "var %a: $S40\n%w = load @s\nstore %a, %w
        %q = access %a{}\nstore %q, %x\n%v = load %a\nstore @s, %v",
        ", 0".repeat(41)
    );
    survives(shader(&declarations, ", @s", &body));
}

#[test]
fn a_struct_that_doubles_and_holds_nothing() {
    let levels = each(40, |i| format!("struct $S{} {{ $S{i} \n $S{i} }}", i + 1));
    let declarations = format!(
        "struct $S0 {{}}\n{levels}struct $T {{ $S40 \n array<u32, 8> }}\nvar @s: Workgroup $T"
    );
    let body = "var %a: $T\n%w = load @s\nstore %a, %w
        %q = access %a, 1, %x\nstore %q, %x\n%v = load %a\nstore @s, %v";
    survives(shader(&declarations, ", @s", body));
}

#[test]
fn a_block_that_doubles_and_holds_nothing() {
    let levels =
        each(40, |i| format!("struct $S{} {{ $S{i} [Offset(0)]\n$S{i} [Offset(0)] }}", i + 1));
    let block = format!(
        "struct $S0 {{}}\n{levels}struct $U [Block] {{ $S40 [Offset(0)]\nu32 [Offset(16)] }}
        var @u: Uniform $U [DescriptorSet(0), Binding(1)]"
    );
    survives(shader(&block, ", @u", "%q = access @u, 1\n%y = load %q\nstore %p, %y"));
}

#[test]
fn a_specialised_element_of_a_huge_constant() {
    let declarations =
        format!("@n = spec 1 [SpecId(0)]\n@a = insert @n, zero {HUGE}, 5\n@e = extract @a, 5");
    survives(shader(&declarations, "", "store %p, @e"));
}

#[test]
fn constructs_nested_to_the_limit() {
    let nest = |opening: fn(usize) -> String, closing: &str| {
        survives(shader("", "", &(each(DEEPEST, opening) + &closing.repeat(DEEPEST))));
    };
    nest(|i| format!("%c{i} = ine %x, {i}\nif %c{i} {{\nstore %p, {i}"), "}\n");
    nest(
        |i| {
            format!("loop {{\n%v{i} = load %p\n%c{i} = ieq %v{i}, 1\nbreak if %c{i}\nstore %p, {i}")
        },
        "}\n",
    );
    nest(
        |i| format!("%v{i} = load %p\nswitch %v{i} {{\ncase 1 {{\nstore %p, {i}\n}}\ndefault {{"),
        "}\n}\n",
    );
}

#[test]
fn types_nested_to_the_limit() {
    // The struct at the bottom and the pointer at the top are a level each.
    let pairs = (DEEPEST - 2) / 2;
    let path = ", 0".repeat(2 * pairs + 1);
    let level = |i| format!("struct $S{} {{ array<$S{i}, 1> }}", i + 1);
    let plain = format!("struct $S0 {{ u32 }}\n{}var @s: Workgroup $S{pairs}", each(pairs, level));
    let body = format!(
        "var %a: $S{pairs}\n%w = load @s\nstore %a, %w
        %q = access %a{path}\nstore %q, %x\n%v = load %a\nstore @s, %v"
    );
    survives(shader(&plain, ", @s", &body));

    let level = |i| {
        let block = if i + 1 == pairs { "[Block]" } else { "" };
        format!("struct $S{} {block} {{ array<$S{i}, 1, stride 16> [Offset(0)] }}", i + 1)
    };
    let laid_out = format!(
        "struct $S0 {{ u32 [Offset(0)] }}\n{}
        var @s: Uniform $S{pairs} [DescriptorSet(0), Binding(1)]
        var @t: StorageBuffer $S{pairs} [DescriptorSet(0), Binding(2)]",
        each(pairs, level)
    );
    let body = format!("%w = load @s\nstore @t, %w\n%y = extract %w{path}\nstore %p, %y");
    survives(shader(&laid_out, ", @s, @t", &body));
}

#[test]
fn a_long_chain_of_calls() {
    let call = |i| format!("fn @f{}(%x: u32) -> u32 {{\n%y = call @f{i}(%x)\nreturn %y\n}}", i + 1);
    let functions = "fn @f0(%x: u32) -> u32 { return %x }\n".to_owned() + &each(20_000, call);
    survives(shader(&functions, "", "%y = call @f20000(%x)\nstore %p, %y"));
}
