//! The parts of the lowering toolkit that file tests cannot reach: options and analyses.

use lapidary_analysis::divergence::Divergence;
use lapidary_analysis::layout::{Layouts, Packing};
use lapidary_analysis::liveness::Liveness;
use lapidary_analysis::variables::{Variables, sequence};
use lapidary_ir::grammar::Dim;
use lapidary_ir::text::{parse, print};
use lapidary_ir::{Class, Func, Module, Op, Value};
use lapidary_lower::Folded;
use lapidary_options::lower::{LateRules, Lowerings, Modifiers, SourceMods};
use lapidary_options::{Level, Options};

fn lowered(text: &str, choose: impl FnOnce(&mut Lowerings)) -> String {
    let (mut module, mut options) = (parse(text).unwrap(), Options::default());
    (options.level, options.verify) = (Level::None, true);
    choose(&mut options.lower);
    lapidary_passes::run(&mut module, &options).unwrap();
    print(&module)
}

fn named(module: &Module, name: &str) -> Value {
    let has_name = |&value: &Value| {
        module.names[value].and_then(|it| module.bytes(it)) == Some(name.as_bytes())
    };
    (0..module.value_count()).map(Value::at).find(has_name).unwrap()
}

#[test]
fn the_three_packings_place_members_by_their_rules() {
    let module =
        parse("struct $S { f32, f32x3, array<f32, 2>, f32x2x2, f16 }\nvar @s: Private $S").unwrap();
    let ty = module.types.pointee(module[module.globals[0]].ty).unwrap();
    let offsets = |packing| {
        let layout = Layouts::new(packing).of(&module, ty).unwrap();
        [1, 2, 3, 4].map(|member| layout.part(member).unwrap().0)
    };
    assert_eq!(offsets(Packing::Std140), [16, 32, 64, 96]);
    assert_eq!(offsets(Packing::Std430), [16, 28, 40, 56]);
    assert_eq!(offsets(Packing::Scalar), [4, 16, 24, 40]);
}

#[test]
fn the_caller_chooses_dimensions_and_division() {
    let text =
        "fn @f(%a: sampled<image<f32, 2D>>, %b: sampled<image<f32, 1D>>, %p: f32x3, %q: f32) {
        %x = sample %a, %p, projector: %q
        %y = sample %b, %p, projector: %q
    }";
    let after = lowered(text, |lower| {
        let options = lower.tex_projector.get_or_insert_default();
        (options.dimensions, options.divide) = (|dim| dim == Dim::Dim1D, true);
    });
    assert!(after.contains("%x = sample %a, %p, projector: %q"), "{after}");
    assert!(after.contains("%1 = fdiv %0, %q\n  %y = sample %b, %1\n"), "{after}");
}

#[test]
fn scalarize_obeys_its_width_and_filter() {
    let text = "fn @f(%v: f32x3) {\n %a = fadd %v, %v\n %b = fmul %v, %v\n}";
    let after = lowered(text, |lower| {
        let options = lower.scalarize.get_or_insert_default();
        options.max_width = 2;
        options.filter = |module, inst| module[inst].op == Op::FAdd;
    });
    assert_eq!(
        [" fadd ", "%b = fmul %v, %v"].map(|it| after.matches(it).count()),
        [2, 1],
        "{after}"
    );
}

#[test]
fn each_option_of_source_mods_holds_its_modifier_back() {
    let text = "fn @f(%x: f32, %d: f64, %i: u32) -> f32 {
        %n = fneg %x\n %a = fabs %x\n %t = fma %n, %a, %x\n %u = fadd %t, %a
        %w = fneg %d\n %v: f32 = fconvert %w\n %j = ineg %i\n %k: f32 = stof %j
        %m = mix %u, %v, %k\n %s = fclamp %m, 0.0, 1.0\n return %s
    }";
    let left = |change: fn(&mut SourceMods)| {
        let mut options = SourceMods::default();
        change(&mut options);
        let folded = Folded::new(parse(text).unwrap(), &options);
        folded.verify().unwrap();
        let ops =
            folded.module().functions[Func::at(0)].body.iter().map(|&it| folded.module()[it].op);
        ops.filter(|op| matches!(op, Op::FNeg | Op::FAbs | Op::INeg | Op::FClamp | Op::Copy))
            .collect::<Vec<_>>()
    };
    assert_eq!(left(|_| {}), []);
    assert_eq!(left(|it| it.modifiers -= Modifiers::FLOAT_NEGATE), [Op::FNeg, Op::FNeg]);
    assert_eq!(left(|it| it.modifiers -= Modifiers::FLOAT_ABS), [Op::FAbs]);
    assert_eq!(left(|it| it.modifiers -= Modifiers::INT_NEGATE), [Op::INeg]);
    assert_eq!(left(|it| it.modifiers -= Modifiers::SATURATE), [Op::FClamp]);
    assert_eq!(left(|it| it.abs_on_three_sources = false), [Op::FAbs]);
    assert_eq!(left(|it| it.wide = false), [Op::FNeg]);
    assert_eq!(
        left(|it| it.takes = |op| if op == Op::Mix { Modifiers::empty() } else { Modifiers::all() }),
        [Op::Copy]
    );
}

#[test]
fn a_value_that_leaves_a_loop_at_different_times_diverges() {
    let module = parse(
        "var @index: Input u32 [BuiltIn(LocalInvocationIndex)]
        var @shared: Workgroup u32
        fn @f() {
          %id = load @index
          %n = load @shared
          %first = subgroup_broadcast_first Subgroup, %id
          %left: u32 = loop (%i = 0, %late = 0) {
            %done = ult %id, %i
            break %i if %done
          } continuing {
            %j = iadd %i, %n
            repeat %j, %id
          }
          %same = ult %n, %first
          %chosen: u32 = if %same { yield 1 } else { yield 2 }
          %odd = ult %n, %id
          %mixed: u32 = if %odd { yield 1 } else { yield 2 }
        }",
    )
    .unwrap();
    let divergence = Divergence::new(&module);
    let names = ["id", "n", "first", "i", "j", "late", "left", "chosen", "mixed"];
    let divergent = names.into_iter().filter(|name| divergence.is_divergent(named(&module, name)));
    assert_eq!(divergent.collect::<Vec<_>>(), ["id", "late", "left", "mixed"]);
}

#[test]
fn divergence_goes_round_inner_and_outer_loops() {
    let module = parse(
        "fn @f(%id: u32) {
          loop (%a = 0, %b = 0, %count = 0) {
            %inner: u32 = loop (%x = 0, %y = 0) {
              %done = ult 3, %count
              break %x if %done
            } continuing {
              repeat %y, %a
            }
            %next = iadd %count, 1
            %last = ult 9, %next
            break if %last
          } continuing {
            repeat %b, %id, %next
          }
        }",
    )
    .unwrap();
    let divergence = Divergence::new(&module);
    let names = ["a", "b", "count", "x", "y", "inner"];
    let uniform = names.into_iter().filter(|name| !divergence.is_divergent(named(&module, name)));
    assert_eq!(uniform.collect::<Vec<_>>(), ["count"]);
}

#[test]
fn a_value_is_not_live_in_the_arm_that_does_not_need_it() {
    let module = parse(
        "fn @f(%x: u32, %k: u32, %c: bool) -> u32 {
          %r: u32 = if %c {
            %y = iadd %k, 1
            yield %y
          } else {
            yield %x
          }
          %s: u32 = loop (%i = %r) {
            %j = iadd %i, %k
            break %i if %c
          } continuing {
            repeat %j
          }
          return %s
        }",
    )
    .unwrap();
    let liveness = Liveness::new(&module, Func::at(0));
    let variables = Variables::new(&module, Func::at(0), &liveness);
    let [x, y, r, i, j, k] = ["x", "y", "r", "i", "j", "k"].map(|name| named(&module, name));
    assert_eq!(
        [(x, y), (i, j), (j, k)].map(|(a, b)| liveness.interfere(a, b)),
        [false, true, true]
    );
    assert_eq!([x, y].map(|it| variables.of(it)), [variables.of(r); 2]);
    assert_ne!(variables.of(i), variables.of(j));
    let only_k = variables.all().find(|&it| Some(it) == variables.of(k)).unwrap();
    assert_eq!(
        (variables.ty(only_k), variables.ranges(only_k)),
        (module[k].ty, liveness.ranges(k))
    );
}

#[test]
fn every_parallel_copy_of_five_places_is_sequenced_right() {
    for code in 0..5usize.pow(5) {
        let sources: [usize; 5] = std::array::from_fn(|place| code / 5usize.pow(place as u32) % 5);
        let mut places = [0, 1, 2, 3, 4, 99];
        for (to, from) in sequence(&Vec::from_iter(sources.into_iter().enumerate()), |_| 5) {
            places[to] = places[from];
        }
        assert_eq!(places[..5], sources);
    }
}

/// Operands of both signs for each operation that has a definition, and the type of its result.
fn example(op: Op) -> (&'static str, &'static str) {
    use Op::*;
    match op {
        SDiv | UMod | SRem | SMod => ("u32x4", "<7, -7, 8, -7>, <2, 2, -2, -3>"),
        SAbs | SSign => ("u32x3", "<7, -7, 0>"),
        UClamp | SClamp => ("u32x3", "<1, 4, -9>, <2, 2, 2>, <5, 5, 5>"),
        IAddCarry | ISubBorrow => ("$Ints", "<1, -1, 3>, <2, 2, 3>"),
        UMulExtended | SMulExtended => {
            ("$Ints", "<-1, -70001, 0x89abcdef>, <-1, 90001, 0x7654321f>")
        }
        Xnor => ("boolx2", "<true, false>, <true, true>"),
        AnyTrue | AllTrue => ("bool", "<true, false>"),
        FNe | FEqU | FLtU | FLeU => ("boolx4", "<1.0, 2.0, 3.0, nan>, <2.0, 2.0, 2.0, 2.0>"),
        IsNan => ("boolx3", "<1.0, -inf, nan>"),
        IsInf => ("boolx3", "<1.0, -inf, inf>"),
        Modf => ("$Floats", "<2.75, -2.75, 0.5>"),
        Acosh | Log => ("f32x3", "<1.5, 3.0, 40.0>"),
        Pow => ("f32x3", "<1.5, 3.0, 0.25>, <2.5, -1.5, 3.0>"),
        FRem | FMod | Atan2 | Step => ("f32x4", "<7.5, -7.5, 0.5, -0.5>, <2.0, 2.0, -2.0, -2.0>"),
        Fma | Mix | FClamp | NClamp | SmoothStep | FaceForward => {
            ("f32x3", "<-3.0, 0.5, 0.125>, <-1.0, 0.75, 0.25>, <2.0, 0.875, 0.375>")
        }
        PackSnorm4x8 | PackUnorm4x8 => ("u32", "<-0.3, 0.7, 2.0, -2.0>"),
        PackSnorm2x16 | PackUnorm2x16 => ("u32", "<-0.3, 0.7>"),
        UnpackSnorm4x8 | UnpackUnorm4x8 => ("f32x4", "0x807f40c1"),
        UnpackSnorm2x16 | UnpackUnorm2x16 => ("f32x2", "0x800040c1"),
        Length => ("f32", "<3.0, -4.0, 1.0>"),
        Dot | Distance => ("f32", "<3.0, -4.0, 1.0>, <0.5, 2.0, 7.0>"),
        Cross | Reflect => ("f32x3", "<3.0, -4.0, 1.0>, <0.5, 2.0, 7.0>"),
        Refract => ("f32x2", "<0.6, -0.8>, <0.0, 1.0>, 0.75"),
        VectorTimesScalar => ("f32x2", "<0.6, -0.8>, 0.75"),
        _ => ("f32x4", "<0.3, -0.3, 0.9, -0.9>"),
    }
}

/// The numbers of the constant that a function returns, once it is optimised.
fn returned(text: &str) -> Vec<f64> {
    fn numbers(module: &Module, value: Value) -> Vec<f64> {
        assert!(matches!(module[value].op, Op::Scalar | Op::Composite), "{}", print(module));
        match (module.bits(value), module.types.shape(module[value].ty).class) {
            (Some(bits), Class::Float) => vec![f32::from_bits(bits as u32).into()],
            // In bytes, so that integers must be equal.
            (Some(bits), _) => bits.to_le_bytes().map(f64::from).into(),
            _ => module.operands(value).iter().flat_map(|&it| numbers(module, it)).collect(),
        }
    }
    let (mut module, mut options) = (parse(text).unwrap(), Options::default());
    options.passes = Some(
        ["fold-constants", "forward-composites", "rebuild-vectors"]
            .repeat(3)
            .into_iter()
            .map(String::from)
            .collect(),
    );
    lapidary_passes::run(&mut module, &options).unwrap();
    let last = *module.functions[Func::at(0)].body.last().unwrap();
    numbers(&module, module.operands(last)[0])
}

#[test]
fn definitions_agree_with_the_constant_evaluator() {
    let mut wrong = Vec::new();
    // Derivatives need the interpreter, and get it in `cargo xtask lower`.
    for &op in LateRules::definable().iter().filter(|op| op.is_arithmetic()) {
        let ((ty, operands), name) = (example(op), op.name());
        let text = format!(
            "struct $Ints {{ u32x3, u32x3 }}\nstruct $Floats {{ f32x3, f32x3 }}
            fn @f() -> {ty} {{\n %r: {ty} = {name} {operands}\n return %r\n}}"
        );
        let after =
            lowered(&text, |lower| lower.late_rules.get_or_insert_default().lacks = vec![op]);
        assert!(!after.contains(&format!("= {name} ")), "{after}");
        let (expected, found) = (returned(&text), returned(&after));
        if expected.iter().zip(&found).any(|(a, b)| (a - b).abs() > 1e-5 * a.abs().max(1.0)) {
            wrong.push(format!("{name}: {found:?}, not {expected:?}"));
        }
    }
    assert_eq!(wrong, [""; 0]);
}
