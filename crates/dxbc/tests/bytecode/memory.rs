//! Accesses to every kind of memory, valid in Vulkan or not, are lowered or kept, and compiled or refused.

const ENTRIES: [&str; 2] =
    ["Fragment @main uses @v [OriginUpperLeft]", "GLCompute @main uses @v [LocalSize(1, 1, 1)]"];

const CLASSES: [&str; 10] = [
    "Input",
    "Output",
    "Private",
    "Workgroup",
    "Uniform",
    "StorageBuffer",
    "PushConstant",
    "UniformConstant",
    "Image",
    "CrossWorkgroup",
];

const DECORATIONS: [&str; 3] =
    ["", "[DescriptorSet(0), Binding(0)]", "[Location(0), Flat, NonWritable]"];

const LEAVES: [&str; 9] =
    ["bool", "u32", "f32", "f32x3", "f64", "f64x3", "u64", "sampler", "$empty"];

/// A type around the leaf `T`, and the indices that lead to the leaf. `%n` is not constant.
const NESTS: [(&str, &str); 9] = [
    ("T", ""),
    ("array<T, 3>", ", %n"),
    ("array<T, 3, stride 32>", ", 7"),
    ("array<T, stride 32>", ", %n"),
    ("$plain", ", 0"),
    ("$block", ", 0"),
    ("$block", ", 1, %n"),
    ("$old", ", 0"),
    ("array<$old, 2>", ", %n, 0"),
];

/// `P` points to the leaf, and `@sink` keeps what is read alive.
const USES: [&str; 7] = [
    "%r = load P \n store @sink, %r",
    "%r = load @sink \n store P, %r",
    "copy_memory P, P",
    "%r = load @v \n store @v, %r",
    "%r = atomic_load P, Device, 0 \n store @sink, %r",
    "%r = load @sink \n %s = atomic_exchange P, Device, 0, %r \n store @sink, %s",
    "%r = array_length @v, 1 \n store @n, %r",
];

fn shader(variable: &str, leaf: &str, path: &str, code: &str, entry: &str) -> String {
    let (access, pointer) = if path.is_empty() {
        (String::new(), "@v")
    } else {
        (format!("%p = access @v{path}"), "%p")
    };
    format!(
        "struct $empty {{\n}}
        struct $plain {{\n {leaf} \n}}
        struct $block [Block] {{\n {leaf} [Offset(0)] \n array<{leaf}, stride 32> [Offset(32)] \n}}
        struct $old [BufferBlock] {{\n {leaf} [Offset(2)] \n}}
        var @sink: Private {leaf} [Volatile]
        var @n: Private u32 [Volatile]
        var @v: {variable}
        entry {entry}
        fn @main() {{\n %n = load @n \n {access} \n {} \n}}",
        code.replace('P', pointer)
    )
}

#[test]
fn no_access_gives_an_internal_error() {
    let mut compiled = 0;
    // The step is prime to every table's length, so the sample mixes them all.
    for case in (0..34_020).step_by(11) {
        let mut rest = case;
        let (class, leaf) = (pick(&CLASSES, &mut rest), pick(&LEAVES, &mut rest));
        let (nest, path) = pick(&NESTS, &mut rest);
        let variable =
            format!("{class} {} {}", nest.replace('T', leaf), pick(&DECORATIONS, &mut rest));
        let source =
            shader(&variable, leaf, path, pick(&USES, &mut rest), pick(&ENTRIES, &mut rest));
        // The verifier refuses some, such as an atomic of a bool.
        if lapidary_ir::text::parse(&source).is_ok() {
            compiled += u32::from(crate::is_accepted(&source));
        }
    }
    assert!(compiled > 500, "only {compiled} compile");
}

/// Takes one digit off a case's number.
fn pick<T: Copy>(table: &[T], case: &mut usize) -> T {
    let chosen = table[*case % table.len()];
    *case /= table.len();
    chosen
}
