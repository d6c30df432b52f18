//! What the check accepts, and what it must not.

use lapidary_interp::{Difference, Doubt, Floats, Options, Stop, Verdict, compare};
use lapidary_ir::Module;

/// A vertex shader with the inputs `%x`, `%y` and `%n`, whose body gives the float `%r`.
fn shader(body: &str) -> Module {
    let text = format!(
        "var @x: Input f32 [Location(0)]
         var @y: Input f32 [Location(1)]
         var @n: Input u32 [Location(2)]
         var @r: Output f32 [Location(0)]
         entry Vertex @main uses @x, @y, @n, @r
         fn @main() {{
           %x = load @x
           %y = load @y
           %n = load @n
           {}
           store @r, %r
         }}",
        body.replace(';', "\n")
    );
    lapidary_ir::text::parse(&text).unwrap()
}

fn verdict(floats: Floats, a: &str, b: &str) -> Verdict {
    compare(&shader(a), &shader(b), &Options { floats, ..Options::default() })
}

#[track_caller]
fn same(a: &str, b: &str) {
    let verdict = verdict(Floats::Default, a, b);
    assert!(matches!(verdict, Verdict::Same(_)), "{verdict:?}");
}

#[track_caller]
fn difference(floats: Floats, a: &str, b: &str) -> Difference {
    match verdict(floats, a, b) {
        Verdict::Differ(counterexample) => counterexample.difference,
        verdict => panic!("{verdict:?}"),
    }
}

#[track_caller]
fn doubt(a: &str, b: &str) -> Doubt {
    match verdict(Floats::Default, a, b) {
        Verdict::Inconclusive(doubt) => doubt,
        verdict => panic!("{verdict:?}"),
    }
}

const DIVIDE: &str = "%q = fdiv %x, 3.0";
const MULTIPLY: &str = "%q = fmul %x, 0.33333334";

#[test]
fn rounding_is_allowed_for_unless_exact() {
    let [a, b] = [DIVIDE, MULTIPLY].map(|start| format!("{start}; %r = copy %q"));
    same(&a, &b);
    difference(Floats::Exact, &a, &b);
}

#[test]
fn the_tolerance_follows_the_sensitivity() {
    for rest in ["%r = floor %q", "%r = fsub %q, %y", "%s = fmul %q, 43758.5; %r = fract %s"] {
        same(&format!("{DIVIDE}; {rest}"), &format!("{MULTIPLY}; {rest}"));
    }
    difference(Floats::Default, "%r = fdiv %x, 3.0", "%r = fmul %x, 0.33334");
}

#[test]
fn an_exact_instruction_may_not_be_fused() {
    same("%p = fmul %x, %x; %r = fadd %p, %y", "%r = fma %x, %x, %y");
    difference(
        Floats::Default,
        "%p = fmul %x, %x [exact]; %r = fadd %p, %y [exact]",
        "%r = fma %x, %x, %y",
    );
}

#[test]
fn equal_products_of_a_cross_product_need_not_cancel() {
    // Where `%n` is 0, the result depends on the inputs.
    let guarded = |body: &str| format!("{body}; %c = ieq %n, 0; %r = select %c, %x, %z");
    let cross = guarded(
        "%a = construct %x, %x, %x; %b = construct %y, %y, %y; %v = cross %a, %b; %z = extract %v, 0",
    );
    let fused = guarded("%p = fmul %x, %y; %m = fneg %p; %z = fma %x, %y, %m");
    same(&cross, &fused);
    difference(Floats::Exact, &cross, &fused);
    difference(Floats::Default, &cross, &guarded("%p = fmul %x, %y; %z = fmul %p, 0.00001"));
}

#[test]
fn a_test_for_nan_must_work_unless_fast() {
    let (a, b) = ("%c = is_nan %x; %r = select %c, 2.0, %y", "%r = copy %y");
    difference(Floats::Default, a, b);
    assert!(matches!(verdict(Floats::Fast, a, b), Verdict::Same(_)));
}

#[test]
fn an_undefined_value_may_go_but_not_come() {
    let (open, closed) = (
        "%s = shl 1, %n; %r: f32 = utof %s",
        "%m = iand %n, 31; %s = shl 1, %m; %r: f32 = utof %s",
    );
    same(open, closed);
    assert!(
        matches!(difference(Floats::Default, closed, open), Difference::Output(it) if it.found.is_none())
    );
}

#[test]
fn undefined_behaviour_may_go_but_not_come() {
    let guarded = "%c = ine %n, 0; %q: u32 = if %c { %d = udiv 99, %n; yield %d } else { yield 0 }; %r: f32 = utof %q";
    let hoisted = "%c = ine %n, 0; %d = udiv 99, %n; %q = select %c, %d, 0; %r: f32 = utof %q";
    same(hoisted, guarded);
    assert!(matches!(difference(Floats::Default, guarded, hoisted), Difference::Fault(_)));
}

#[test]
fn inputs_meet_the_constants_that_guard_code() {
    difference(Floats::Default, "%c = ieq %n, 0x12345678; %r = select %c, %y, %x", "%r = copy %x");
}

#[test]
fn a_constant_result_is_no_evidence() {
    assert_eq!(doubt("%r = copy 1.0", "%r = copy 1.0"), Doubt::NothingDepends);
    difference(Floats::Default, "%r = copy 1.0", "%r = copy 2.0");
}

#[test]
fn what_is_not_modelled_is_never_the_same() {
    let (plain, clock) = (
        "%r = copy %x",
        "%c = ieq %n, 2; if %c { %t: u64 = opaque ReadClockKHR(3u32) }; %r = copy %x",
    );
    let stop = Stop::Unmodelled("OpReadClockKHR".into());
    assert_eq!(doubt(clock, plain), Doubt::Original(stop.clone()));
    assert_eq!(doubt(plain, clock), Doubt::Other(stop));
}

#[test]
fn a_large_copy_between_buffers_counts_against_the_limit_on_steps() {
    let text = "struct $B [BufferBlock] { array<u32, 1000, stride 4> [Offset(0)] }
        var @b: Uniform $B [DescriptorSet(0), Binding(0)]
        entry GLCompute @main [LocalSize(1, 1, 1)]
        fn @main() { %all = load @b \n store @b, %all }";
    let module = lapidary_ir::text::parse(text).unwrap();
    let mut inputs = lapidary_interp::Inputs::default();
    inputs.buffers.insert(Default::default(), vec![0; 4000].into());
    let mut shader = lapidary_interp::Shader::new(&module, &module.entry_points[0]);
    assert_eq!(shader.run(&inputs, 7000).err(), Some(Stop::StepLimit));
    assert!(shader.run(&inputs, 9000).is_ok());
}
