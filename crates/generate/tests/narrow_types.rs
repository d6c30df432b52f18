//! The lowering of narrow types, against the interpreter.

use std::fmt::Write;

use fastrand::Rng;
use lapidary_generate::{Harness, Program};
use lapidary_interp::{Binding, Inputs, Place, Scalar, Shader};
use lapidary_ir::{Holds, Module, Op, text};
use lapidary_options::{Level, Options};

const NARROW: Holds = Holds::INT8.union(Holds::INT16).union(Holds::FLOAT16);

fn holds(module: &Module) -> Holds {
    let instructions = module.functions.values().flat_map(|function| &function.body);
    instructions.map(|&inst| module.types.holds(module[inst].ty) & NARROW).collect()
}

/// Few programs have a narrow type, and few of those draw the lowering by themselves.
#[test]
fn generated_programs_compute_the_same_in_words() {
    let harness = Harness {
        optimise: |module, options| {
            let mut options = options.clone();
            options.lower.narrow_types.get_or_insert_default().accesses = false;
            let report = lapidary_passes::run(module, &options).map_err(|it| it.to_string())?;
            Ok(report.rewrites)
        },
        validator: None,
    };
    for seed in (0..).filter(|&seed| !holds(&Program::new(seed).module).is_empty()).take(60) {
        if let Err(failure) = harness.check(seed) {
            panic!("\n{failure}");
        }
    }
}

const INVOCATIONS: u32 = 5;
const BYTES: u64 = 256;

/// Each invocation copies members from its record of a buffer to its record of shared memory, and
/// then from its neighbour's to its record of another buffer. Members share words, and
/// so may records.
fn copying_program(rng: &mut Rng, least_alignment: u32) -> String {
    let (mut members, mut end, mut alignment) = (Vec::new(), 0u32, least_alignment);
    for _ in 0..rng.u32(1..6) {
        let (lane, size) = rng.choice([("u8", 1), ("i8", 1), ("u16", 2), ("f16", 2)]).unwrap();
        let (count, offset) = (rng.u32(1..=4), end.next_multiple_of(size));
        let is_array = rng.bool();
        let ty = match (is_array, count) {
            (true, _) => format!("array<{lane}, {count}, stride {size}>"),
            (_, 1) => lane.into(),
            _ => format!("{lane}x{count}"),
        };
        members.push((format!("{ty} [Offset({offset})]"), is_array.then_some(count)));
        (end, alignment) = (offset + count * size, alignment.max(size));
    }
    let stride = end.next_multiple_of(alignment.max(1 << rng.u32(0..3)));
    let records = format!("array<$Record, {INVOCATIONS}, stride {stride}>");
    let declared = Vec::from_iter(members.iter().map(|it| it.0.as_str())).join(", ");
    let class = rng.choice(["StorageBuffer", "Uniform"]).unwrap();
    let mut text = format!(
        "spirv 1.3
        capability Shader, Int8, Int16, Float16
        struct $Record {{ {declared} }}
        struct $Data [Block] {{ {records} [Offset(0)] }}
        var @in: {class} $Data [DescriptorSet(0), Binding(0)]
        var @out: StorageBuffer $Data [DescriptorSet(0), Binding(1)]
        var @shared: Workgroup {records} = zero {records}
        var @index: Input u32 [BuiltIn(LocalInvocationIndex)]
        entry GLCompute @main uses @index [LocalSize({INVOCATIONS}, 1, 1)]
        fn @main() {{
          %i = load @index
          %even = iand %i, -2
          %next = iadd %i, 1
          %neighbour = umod %next, {INVOCATIONS}\n"
    );
    let first = format!("@in, 0, {}", rng.choice(["%i", "%even", "3"]).unwrap());
    for (step, from, to) in [(0, &*first, "@shared, %i"), (1, "@shared, %neighbour", "@out, 0, %i")]
    {
        let mut paths = Vec::new();
        for (index, (_, count)) in members.iter().enumerate() {
            match count {
                Some(count) => paths.extend((0..*count).map(|at| format!("{index}, {at}"))),
                None => paths.push(index.to_string()),
            }
        }
        paths.retain(|_| rng.u32(0..6) > 0);
        rng.shuffle(&mut paths);
        for (n, path) in paths.iter().enumerate() {
            _ = writeln!(
                text,
                "%p{step}_{n} = access {from}, {path}\n%x{step}_{n} = load %p{step}_{n}"
            );
        }
        for (n, path) in paths.iter().enumerate() {
            _ = writeln!(
                text,
                "%q{step}_{n} = access {to}, {path}\nstore %q{step}_{n}, %x{step}_{n}"
            );
        }
        text += "control_barrier Workgroup, Workgroup, AcquireRelease|WorkgroupMemory\n";
    }
    text + "}"
}

/// Every byte of the second buffer, those that nothing should write included.
fn bytes_written(module: &Module, inputs: &Inputs, out: Binding) -> Vec<Option<u64>> {
    let outputs = Shader::new(module, &module.entry_points[0]).run(inputs, 1_000_000).unwrap();
    assert_eq!(outputs.faults, [], "{}", text::print(module));
    (0..BYTES).map(|at| outputs.read(inputs, Place::Buffer(out), at, Scalar::BYTE)).collect()
}

#[test]
fn accesses_by_words_move_the_same_bytes_and_touch_no_others() {
    let mut atomics = 0;
    for seed in 0..200 {
        let rng = &mut Rng::with_seed(seed);
        // To the interpreter, a store of 16 bits that stays races with an atomic on its word.
        let lowers_all = rng.bool();
        let source = copying_program(rng, if lowers_all { 1 } else { 4 });
        let original = text::parse(&source).unwrap_or_else(|error| panic!("{error}\n{source}"));
        let bindings = [0, 1].map(|binding| Binding { set: 0, binding, element: 0 });
        let mut inputs = Inputs::default();
        for binding in bindings {
            inputs.buffers.insert(binding, Vec::from_iter((0..BYTES).map(|_| rng.u8(..))).into());
        }

        let (mut module, mut options) = (original.clone(), Options::default());
        (options.verify, options.level) = (true, rng.choice([Level::None, Level::Speed]).unwrap());
        options.lower.enable("narrow-types").unwrap();
        let narrow = options.lower.narrow_types.get_or_insert_default();
        (narrow.int16, narrow.float16) = (lowers_all || rng.bool(), lowers_all);
        let widths = narrow.widths();
        options.lower.buffer_views = rng.bool();
        let kept = lapidary_passes::run(&mut module, &options).unwrap().kept;

        let context = || format!("seed {seed}:\n{source}\n{}", text::print(&module));
        assert!(kept.is_empty(), "{kept:?}, {}", context());
        // A view casts between the types of 16 bits.
        assert!(options.lower.buffer_views || !holds(&module).intersects(widths), "{}", context());
        let [expected, found] =
            [&original, &module].map(|it| bytes_written(it, &inputs, bindings[1]));
        assert!(expected.iter().all(Option::is_some) && expected == found, "{}", context());
        let body = &module.functions.values().next().unwrap().body;
        atomics += body.iter().filter(|&&inst| module[inst].op == Op::AtomicAnd).count();
    }
    assert!(atomics > 200, "only {atomics} stores were of parts of words");
}

/// With no rounding left to `pack_half2x16`, it cannot matter how a machine does that.
#[test]
fn floats_are_rounded_to_the_nearest_half_before_they_are_packed() {
    let source = "spirv 1.3
        capability Shader, Float16
        struct $Data [Block] { array<f32, stride 4> [Offset(0)] }
        var @data: StorageBuffer $Data [DescriptorSet(0), Binding(0)]
        var @index: Input u32 [BuiltIn(LocalInvocationIndex)]
        entry GLCompute @main uses @index [LocalSize(512, 1, 1)]
        fn @main() {
          %i = load @index
          %p = access @data, 0, %i
          %x = load %p
          %h: f16 = fconvert %x
          %y: f32 = fconvert %h
          store %p, %y
        }";
    let original = text::parse(source).unwrap();
    let (mut module, mut options) = (original.clone(), Options::default());
    options.lower.narrow_types.get_or_insert_default().packing_truncates = true;
    lapidary_passes::run(&mut module, &options).unwrap();
    // Store the float that would be packed.
    let lowered = text::print(&module);
    let packed =
        lowered.lines().find_map(|line| line.split_once("= construct ")?.1.split_once(','));
    let (store, _) = lowered.rsplit_once("store %p,").unwrap();
    let module = text::parse(&format!("{store}store %p, {}\n}}", packed.unwrap().0)).unwrap();

    let rng = &mut Rng::with_seed(0);
    let edges = [0.0, 2.9802322e-8, 65504.0, 65519.996, 65520.0, 1e38, f32::MAX, f32::INFINITY];
    let near_halves = std::iter::repeat_with(|| {
        let tail = rng.choice([0, 1, 0xfff, 0x1000, 0x1001, 0x1fff]).unwrap();
        rng.u32(99 << 10..145 << 10) << 13 | tail
    });
    let floats = edges.map(f32::to_bits).into_iter().chain(near_halves).take(256);
    let bytes = floats.flat_map(|bits| [bits, bits | 1 << 31]).flat_map(u32::to_le_bytes);
    let mut inputs = Inputs::default();
    inputs.buffers.insert(Binding { set: 0, binding: 0, element: 0 }, Vec::from_iter(bytes).into());
    let [expected, found] = [&original, &module].map(|module| {
        let outputs = Shader::new(module, &module.entry_points[0]).run(&inputs, 1_000_000);
        Vec::from_iter(outputs.unwrap().numbers())
    });
    assert_eq!(expected.len(), 512);
    assert_eq!(expected, found);
}
