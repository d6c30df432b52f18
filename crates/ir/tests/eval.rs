//! The constant evaluator, against values worked out from the specifications.

use lapidary_ir::eval::{Controls, Format, Lanes, Operand, Refusal, Widths, evaluate, fold, mask};
use lapidary_ir::float::{FloatEnv, Mode, PERMISSIONS};
use lapidary_ir::grammar::{Decoration, ExecutionMode, ExecutionModel, StorageClass};
use lapidary_ir::{Annotation, Class, EntryPoint, Flags, Module, Op, Shape, Type, TypeKind, Value};

#[derive(Clone)]
struct Data(Shape, Vec<u64>);

fn int(bits: u8, lanes: &[i64]) -> Data {
    let shape = Shape { class: Class::Int, bits, lanes: lanes.len() as u8 };
    Data(shape, lanes.iter().map(|&lane| lane as u64 & mask(bits)).collect())
}

fn raw(bits: u8, lanes: &[u64]) -> Data {
    Data(Shape { class: Class::Float, bits, lanes: lanes.len() as u8 }, lanes.to_vec())
}

fn float(bits: u8, lanes: &[f64]) -> Data {
    raw(bits, &lanes.iter().map(|&lane| Format::ieee(bits).encode(lane)).collect::<Vec<_>>())
}

fn single(lanes: &[f32]) -> Data {
    raw(32, &lanes.iter().map(|lane| lane.to_bits().into()).collect::<Vec<_>>())
}

fn matrix(rows: u8, lanes: &[f32]) -> Data {
    let Data(shape, lanes) = single(lanes);
    Data(Shape { lanes: rows, ..shape }, lanes)
}

fn bools(lanes: &[i64]) -> Data {
    let Data(shape, lanes) = int(1, lanes);
    Data(Shape { class: Class::Bool, ..shape }, lanes)
}

fn run(
    op: Op,
    flags: Flags,
    to: Shape,
    data: &[Data],
    controls: Controls,
) -> Result<Lanes, Refusal> {
    let operands: Vec<_> =
        data.iter().map(|Data(shape, lanes)| Operand { shape: *shape, lanes }).collect();
    evaluate(op, flags, to, &operands, controls)
}

#[track_caller]
fn check_under(controls: Controls, op: Op, operands: &[Data], expected: Data) {
    let result = run(op, Flags::empty(), expected.0, operands, controls).unwrap();
    assert_eq!((&result[..], result.undefined), (&expected.1[..], 0));
}

#[track_caller]
fn check(op: Op, operands: &[Data], expected: Data) {
    check_under(Controls::default(), op, operands, expected);
}

fn undefined(op: Op, operands: &[Data]) -> u16 {
    run(op, Flags::empty(), operands[0].0, operands, Controls::default()).unwrap().undefined
}

fn traps(op: Op, flags: Flags, operands: &[Data]) -> bool {
    let result = run(op, flags, operands[0].0, operands, Controls::default());
    matches!(result, Err(Refusal::UndefinedBehaviour(_)))
}

#[test]
fn integers_wrap_and_divide_at_every_width() {
    for bits in [8, 16, 32, 64] {
        let (n, least) = (|lanes: &[i64]| int(bits, lanes), -1 << (bits - 1));
        check(Op::IAdd, &[n(&[!least, -1]), n(&[1, 1])], n(&[least, 0]));
        check(Op::SAbs, &[n(&[least, -5])], n(&[least, 5]));
        let operands = [n(&[7, -7, 7, -7]), n(&[3, 3, -3, -3])];
        check(Op::SDiv, &operands, n(&[2, -2, -2, 2]));
        check(Op::SRem, &operands, n(&[1, -1, 1, -1]));
        check(Op::SMod, &operands, n(&[1, 2, -2, -1]));
        check(Op::ULt, &operands, bools(&[0, 0, 1, 1]));
        check(Op::SLt, &operands, bools(&[0, 1, 0, 1]));
        check(Op::SShr, &[n(&[least]), int(32, &[i64::from(bits) - 1])], n(&[-1]));
        check(Op::BitReverse, &[n(&[1])], n(&[least]));
        check(Op::IAddCarry, &[n(&[-1, 1]), n(&[2, 2])], n(&[1, 3, 1, 0]));
        check(Op::ISubBorrow, &[n(&[1]), n(&[2])], n(&[-1, 1]));
        check(Op::UMulExtended, &[n(&[-1]), n(&[-1])], n(&[1, -2]));
        check(Op::SMulExtended, &[n(&[-1]), n(&[2])], n(&[-2, -1]));
        assert_eq!(undefined(Op::Shl, &[n(&[1, 1]), int(8, &[i64::from(bits), 7])]), 0b01);

        assert!(traps(Op::UMod, Flags::empty(), &[n(&[1]), n(&[0])]));
        assert!(traps(Op::SRem, Flags::empty(), &[n(&[least]), n(&[-1])]));
        assert!(!traps(Op::UDiv, Flags::empty(), &[n(&[least]), n(&[-1])]));
        assert!(traps(Op::IAdd, Flags::NO_SIGNED_WRAP, &[n(&[!least]), n(&[1])]));
        assert!(!traps(Op::IAdd, Flags::NO_UNSIGNED_WRAP, &[n(&[!least]), n(&[1])]));
        assert!(traps(Op::IMul, Flags::NO_UNSIGNED_WRAP, &[n(&[-1]), n(&[-1])]));
        assert!(!traps(Op::IMul, Flags::NO_SIGNED_WRAP, &[n(&[-1]), n(&[-1])]));
    }
}

#[test]
fn bit_fields_and_searches() {
    let n = |lanes: &[i64]| int(32, lanes);
    check(Op::BitFieldSExtract, &[n(&[0xf0, 0x70]), n(&[4]), n(&[4])], n(&[-1, 7]));
    check(Op::BitFieldSExtract, &[n(&[-1]), n(&[32]), n(&[0])], n(&[0]));
    check(Op::BitFieldUExtract, &[n(&[-2]), n(&[0]), n(&[32])], n(&[-2]));
    check(Op::BitFieldInsert, &[n(&[0x1234]), n(&[0xfab]), n(&[4]), n(&[8])], n(&[0x1ab4]));
    assert_eq!(undefined(Op::BitFieldUExtract, &[n(&[1]), n(&[30]), n(&[3])]), 1);
    check(Op::FindLsb, &[n(&[0, 12])], n(&[-1, 2]));
    check(Op::FindUMsb, &[n(&[0, -1])], n(&[-1, 31]));
    check(Op::FindSMsb, &[n(&[0, -1, -5, 5])], n(&[-1, -1, 2, 2]));
    check(Op::BitCount, &[int(64, &[-1])], n(&[64]));
}

#[test]
fn conversions_round_once() {
    // Each lies just above a tie, which a first rounding would land on.
    check(
        Op::FConvert,
        &[float(64, &[1.0 + 0.5f64.powi(11) + 0.5f64.powi(40)])],
        raw(16, &[0x3c01]),
    );
    check(Op::UToF, &[int(64, &[(1 << 60) + (1 << 36) + 1])], raw(32, &[0x5d80_0001]));
    check(Op::FConvert, &[single(&[65519.0, 65520.0, 6e-8])], raw(16, &[0x7bff, 0x7c00, 1]));
    check(Op::QuantizeToF16, &[single(&[-1e-5, 1e6])], single(&[-0.0, f32::INFINITY]));
    check(Op::FToS, &[single(&[-1.9, -2147483648.0])], int(32, &[-1, -1 << 31]));
    assert_eq!(undefined(Op::FToS, &[single(&[2147483648.0, f32::NAN, 0.0])]), 0b011);
    assert_eq!(undefined(Op::FToU, &[single(&[-0.9, -1.0, 4294967296.0])]), 0b110);
    check(Op::SConvert, &[int(8, &[-3])], int(64, &[-3]));
    check(Op::UConvert, &[int(8, &[-3])], int(16, &[253]));
}

#[test]
fn the_first_lane_takes_the_lowest_bits() {
    check(Op::Bitcast, &[int(8, &[1, 2, 3, 4])], int(16, &[0x0201, 0x0403]));
    check(Op::UnpackDouble2x32, &[float(64, &[1.0])], int(32, &[0, 0x3ff0_0000]));
    check(Op::PackUnorm4x8, &[single(&[-1.0, 0.2, 1.0, 9.0])], int(32, &[0xffff_3300]));
    check(Op::PackSnorm2x16, &[single(&[-2.0, 1.0])], int(32, &[0x7fff_8001]));
    check(Op::UnpackSnorm4x8, &[int(32, &[0x007f_8180])], single(&[-1.0, -1.0, 1.0, 0.0]));
    check(Op::PackHalf2x16, &[single(&[1.0, -2.0])], int(32, &[0xc000_3c00]));
    check(Op::UnpackHalf2x16, &[int(32, &[0xc000_3c00])], single(&[1.0, -2.0]));
}

#[test]
fn special_values() {
    for (bits, nan) in [(16, 0x7e00), (32, 0x7fc0_0000), (64, 0x7ff8 << 48)] {
        let x = |lanes: &[f64]| float(bits, lanes);
        check(Op::FMul, &[x(&[f64::INFINITY]), x(&[-0.0])], raw(bits, &[nan]));
        check(Op::FAdd, &[raw(bits, &[nan + 5]), x(&[1.0])], raw(bits, &[nan]));
        check(Op::FAdd, &[x(&[-0.0, -0.0]), x(&[0.0, -0.0])], x(&[0.0, -0.0]));
        let operands = [x(&[f64::NAN, 0.0, 1.0]), x(&[1.0, -0.0, 2.0])];
        check(Op::FNe, &operands, bools(&[0, 0, 1]));
        check(Op::FEqU, &operands, bools(&[1, 1, 0]));
        check(Op::NMin, &operands, x(&[1.0, -0.0, 1.0]));
        assert_eq!(undefined(Op::FMin, &operands), 0b001);
        assert_eq!(undefined(Op::Pow, &[x(&[-1.0, 0.0, 0.0]), x(&[2.0, 0.0, 1.0])]), 0b011);
        assert_eq!(undefined(Op::FClamp, &[x(&[0.0]), x(&[2.0]), x(&[1.0])]), 1);
    }
}

#[test]
fn functions() {
    for bits in [16, 32, 64] {
        let x = |lanes: &[f64]| float(bits, lanes);
        check(Op::FMod, &[x(&[-5.5, 5.5]), x(&[2.0, -2.0])], x(&[0.5, -0.5]));
        check(Op::FRem, &[x(&[-5.5, 5.5]), x(&[2.0, -2.0])], x(&[-1.5, 1.5]));
        check(Op::RoundEven, &[x(&[2.5, 3.5, -0.25])], x(&[2.0, 4.0, -0.0]));
        check(Op::Fract, &[x(&[-0.25])], x(&[0.75]));
        check(Op::Step, &[x(&[1.0, 1.0]), x(&[0.5, 1.0])], x(&[0.0, 1.0]));
        check(Op::Mix, &[x(&[2.0]), x(&[10.0]), x(&[0.25])], x(&[4.0]));
        check(Op::SmoothStep, &[x(&[1.0]), x(&[5.0]), x(&[2.0])], x(&[0.15625]));
        check(Op::Atan2, &[x(&[1.0]), x(&[0.0])], x(&[std::f64::consts::FRAC_PI_2]));
        check(Op::InverseSqrt, &[x(&[16.0])], x(&[0.25]));
        check(Op::Modf, &[x(&[-2.75])], x(&[-0.75, -2.0]));
        check(Op::Ldexp, &[x(&[3.0]), int(32, &[-2])], x(&[0.75]));
    }
    check(Op::Frexp, &[single(&[0.125])], int(32, &[0x3f00_0000, -2]));
    let (x, square) = (raw(32, &[0x3f80_0400]), raw(32, &[0xbf80_0800]));
    check(Op::Fma, &[x.clone(), x, square], single(&[0.5f32.powi(26)]));
}

#[test]
fn vectors_and_matrices() {
    let (v, m) = (single, || matrix(2, &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0]));
    check(Op::Cross, &[v(&[1.0, 2.0, 3.0]), v(&[4.0, 5.0, 6.0])], v(&[-3.0, 6.0, -3.0]));
    check(Op::Distance, &[v(&[4.0, 5.0]), v(&[1.0, 1.0])], v(&[5.0]));
    check(Op::Normalize, &[v(&[3.0, -4.0])], v(&[0.6, -0.8]));
    check(Op::Reflect, &[v(&[1.0, -1.0]), v(&[0.0, 1.0])], v(&[1.0, 1.0]));
    check(Op::Refract, &[v(&[0.8, -0.6]), v(&[0.0, 1.0]), v(&[2.0])], v(&[0.0, 0.0]));
    check(Op::Refract, &[v(&[0.0, -1.0]), v(&[0.0, 1.0]), v(&[0.5])], v(&[0.0, -1.0]));
    check(Op::FaceForward, &[v(&[2.0]), v(&[1.0]), v(&[1.0])], v(&[-2.0]));
    check(Op::MatrixTimesVector, &[m(), v(&[1.0, 10.0, 100.0])], v(&[531.0, 642.0]));
    check(Op::VectorTimesMatrix, &[v(&[1.0, 10.0]), m()], v(&[21.0, 43.0, 65.0]));
    let transposed = matrix(3, &[1.0, 3.0, 5.0, 2.0, 4.0, 6.0]);
    check(Op::Transpose, &[m()], transposed.clone());
    check(Op::MatrixTimesMatrix, &[m(), transposed], matrix(2, &[35.0, 44.0, 44.0, 56.0]));
    let outer = matrix(2, &[3.0, 6.0, 4.0, 8.0, 5.0, 10.0]);
    check(Op::OuterProduct, &[v(&[1.0, 2.0]), v(&[3.0, 4.0, 5.0])], outer);
    let square = || matrix(3, &[1.0, 2.0, 3.0, 0.0, 1.0, 4.0, 5.0, 6.0, 0.0]);
    check(Op::Determinant, &[square()], v(&[1.0]));
    let inverse = matrix(3, &[-24.0, 18.0, 5.0, 20.0, -15.0, -4.0, -5.0, 4.0, 1.0]);
    check(Op::MatrixInverse, &[square()], inverse);
    assert_eq!(undefined(Op::MatrixInverse, &[matrix(2, &[1.0, 2.0, 2.0, 4.0])]), 0b1111);
}

#[test]
fn declared_modes_direct_rounding_and_flushing() {
    let toward_zero = Controls { toward_zero: Widths::all(), ..Controls::default() };
    let flush = Controls { flush: Widths::all(), ..Controls::default() };
    for bits in [16, 32, 64] {
        let [one, infinity] = [1.0, f64::INFINITY].map(|x| Format::ieee(bits).encode(x));
        let (x, most) = (|lanes: &[u64]| raw(bits, lanes), infinity - 1);
        check_under(toward_zero, Op::FSub, &[x(&[one, one]), x(&[1, one])], x(&[one - 1, 0]));
        let large = [x(&[most, infinity]), x(&[most, most])];
        check_under(toward_zero, Op::FAdd, &large, x(&[most, infinity]));
        check_under(toward_zero, Op::FMul, &large, x(&[most, infinity]));
        check_under(toward_zero, Op::FMul, &[x(&[1]), x(&[one - 1])], x(&[0]));
        check_under(flush, Op::FMul, &[x(&[1]), x(&[one])], x(&[0]));
    }
    check_under(toward_zero, Op::UToF, &[int(32, &[-1])], raw(32, &[0x4f7f_ffff]));
}

/// A module with one entry point for each list of modes, all for floats of 32 bits.
fn module_with(entries: &[&[ExecutionMode]]) -> (Module, Type) {
    let mut module = Module::default();
    let func = module.add_function(&[], Type::VOID);
    let (function, width) = (module.functions[func].value, module.literal(32));
    module.entry_points.extend(entries.iter().map(|kinds| EntryPoint {
        model: ExecutionModel::Vertex,
        name: "main".into(),
        function,
        interface: Vec::new(),
        modes:
            kinds.iter().map(|&kind| Annotation { kind, operands: vec![width].into() }).collect(),
    }));
    let ty = module.types.intern(TypeKind::Float { bits: 32 });
    (module, ty)
}

fn folded(entries: &[&[ExecutionMode]], mode: Mode, op: Op, operands: &[f32]) -> Option<f32> {
    let (mut module, ty) = module_with(entries);
    let operands: Vec<Value> =
        operands.iter().map(|x| module.scalar(ty, x.to_bits().into())).collect();
    let (inst, env) = (module.add(op, ty, &operands), FloatEnv::new(&module, mode));
    fold(&mut module, inst, &env).map(|value| f32::from_bits(module.bits(value).unwrap() as u32))
}

#[test]
fn folding_leaves_what_the_device_decides() {
    let plain = |mode, op, operands: &[f32]| folded(&[&[]], mode, op, operands);
    assert_eq!(plain(Mode::Default, Op::FDiv, &[1.0, 4.0]), Some(0.25));
    assert_eq!(plain(Mode::Exact, Op::FDiv, &[1.0, 3.0]), None);
    assert_eq!(plain(Mode::Exact, Op::FAdd, &[1.0, 4.0]), Some(5.0));
    assert_eq!(plain(Mode::Fast, Op::Pow, &[-2.0, 2.0]), None);
    assert_eq!(plain(Mode::Fast, Op::FDiv, &[0.0, 0.0]), None);
    assert_eq!(plain(Mode::Fast, Op::Round, &[2.5]), None);
    assert_eq!(plain(Mode::Fast, Op::FMul, &[1e-40, 1.0]), None);

    let under = |entries, operands: &[f32]| folded(entries, Mode::Default, Op::FSub, operands);
    assert_eq!(under(&[&[ExecutionMode::DenormPreserve]], &[1e-40, 0.0]), Some(1e-40));
    assert_eq!(under(&[&[ExecutionMode::RoundingModeRTZ]], &[1.0, 1e-20]), Some(1f32.next_down()));
    assert_eq!(under(&[&[ExecutionMode::RoundingModeRTZ], &[]], &[1.0, 1e-20]), None);
}

#[test]
fn folding_builds_pairs_and_reads_null_matrices() {
    let (mut module, ty) = module_with(&[]);
    let env = FloatEnv::new(&module, Mode::Default);
    let (pair, most) = (module.types.tuple(&[Type::I32; 2]), module.int(u32::MAX));
    let (sum, members) =
        (module.add(Op::IAddCarry, pair, &[most, most]), [!1, 1].map(|n| module.int(n)));
    assert_eq!(fold(&mut module, sum, &env), Some(module.composite(pair, &members)));

    let column = module.types.vector(ty, 3);
    let matrix = module.types.intern(TypeKind::Matrix { column, len: 3 });
    let operands = [module.zero(matrix), module.splat(column, 1f32.to_bits().into())];
    let product = module.add(Op::MatrixTimesVector, column, &operands);
    assert_eq!(fold(&mut module, product, &env), Some(module.zero(column)));
}

#[test]
fn permissions_follow_modes_and_decorations() {
    let (mut module, ty) = module_with(&[&[], &[ExecutionMode::SignedZeroInfNanPreserve]]);
    let double = module.types.intern(TypeKind::Float { bits: 64 });
    let [narrow, wide] = [ty, double].map(|ty| {
        let x = module.undef(ty);
        module.add(Op::IsNan, Type::BOOL, &[x])
    });
    let of = |module: &Module, inst| FloatEnv::new(module, Mode::Fast).permissions(module, inst);
    assert_eq!(
        of(&module, narrow),
        PERMISSIONS - Flags::NOT_NAN - Flags::NOT_INF - Flags::NO_SIGNED_ZERO
    );
    assert_eq!(of(&module, wide), PERMISSIONS);

    let operands = vec![module.type_name(double), module.int(0x1_0004)].into();
    module.entry_points[0]
        .modes
        .push(Annotation { kind: ExecutionMode::FPFastMathDefault, operands });
    assert_eq!(of(&module, wide), Flags::CONTRACT | Flags::NO_SIGNED_ZERO);
    assert_eq!(of(&module, narrow), Flags::empty());
    module[narrow].flags = Flags::FAST_MATH | Flags::NOT_NAN;
    assert_eq!(of(&module, narrow), Flags::NOT_NAN);

    let pointer = module.types.pointer(StorageClass::Output, ty);
    let output = module.add(Op::Global, pointer, &[]);
    module.globals.push(output);
    module
        .decorate(output, Annotation { kind: Decoration::Invariant, operands: Default::default() });
    assert_eq!(of(&module, narrow), Flags::empty());
}
