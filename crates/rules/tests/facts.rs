//! Whatever the analyses say of a random expression must be true of its value.

use fastrand::Rng;
use lapidary_ir::eval::{self, Controls, Format, Operand};
use lapidary_ir::float::{FloatEnv, Mode};
use lapidary_ir::{Class, Flags, Module, Op, Value, text, verify};
use lapidary_rules::{Facts, FloatFacts, IntFacts, Kind, edge_values};

fn leaf(module: &mut Module, kind: Kind, rng: &mut Rng) -> (Value, Kind, u64) {
    let lane = match (kind.class(), rng.u8(..4)) {
        (Class::Int, 0 | 1) => rng.u64(..u64::from(kind.bits())),
        (Class::Float, 0 | 1) => Format::ieee(kind.bits()).encode(rng.f64() * 8.0 - 4.0),
        (_, 2) => rng.u64(..) & eval::mask(kind.bits()),
        _ => rng.choice(edge_values(kind)).unwrap(),
    };
    let ty = kind.ty(&mut module.types, 1);
    (if rng.bool() { module.scalar(ty, lane) } else { module.add_param(ty) }, kind, lane)
}

fn int_holds(facts: IntFacts, lane: u64, bits: u8) -> bool {
    (lane & facts.zeros, lane & facts.ones) == (0, facts.ones)
        && (facts.unsigned.0..=facts.unsigned.1).contains(&lane)
        && (facts.signed.0..=facts.signed.1).contains(&eval::signed(lane, bits))
}

fn float_holds(facts: FloatFacts, x: f64) -> bool {
    if x.is_nan() {
        facts.nan
    } else {
        (facts.low..=facts.high).contains(&x) && (!facts.whole || x.trunc() == x)
    }
}

#[test]
fn facts_hold_on_random_expressions() {
    let ops: Vec<_> = Op::ALL.iter().copied().filter(|op| op.is_lanewise()).collect();
    let (mut rng, mut informative) = (Rng::with_seed(0), 0);
    for _ in 0..600 {
        let mut module = Module::default();
        let mut facts = Facts::new(FloatEnv::new(&module, Mode::Default));
        let kinds = [
            Kind::Bool,
            Kind::ALL[rng.usize(1..5)],
            Kind::ALL[rng.usize(1..5)],
            Kind::ALL[rng.usize(5..8)],
        ];
        let mut values: Vec<_> =
            (0..24).map(|i| leaf(&mut module, kinds[i % 4], &mut rng)).collect();
        for _ in 0..1500 {
            let (op, kind) = (ops[rng.usize(..ops.len())], kinds[rng.usize(1..4)]);
            let mut pick = || {
                let wanted = if rng.u8(..4) == 0 { kinds[rng.usize(..4)] } else { kind };
                *std::iter::repeat_with(|| &values[rng.usize(..values.len())])
                    .find(|value| value.1 == wanted)
                    .unwrap()
            };
            let args: Vec<_> = op.typing().1.iter().map(|_| pick()).collect();
            let ty = kind.ty(&mut module.types, 1);
            let inst = module.add(op, ty, &args.iter().map(|arg| arg.0).collect::<Vec<_>>());
            if verify::instruction(&module, inst).is_err() {
                continue;
            }
            let operands: Vec<_> = args
                .iter()
                .map(|arg| Operand { shape: arg.1.shape(1), lanes: std::slice::from_ref(&arg.2) })
                .collect();
            let Ok(result) =
                eval::evaluate(op, Flags::empty(), kind.shape(1), &operands, Controls::default())
            else {
                continue;
            };
            let (lane, bits) = (result[0], kind.bits());
            if kind.class() == Class::Int {
                let known = facts.int(&module, inst);
                assert!(
                    int_holds(known, lane, bits),
                    "{op:?} of {args:x?} is {lane:x}, not {known:x?}"
                );
                informative += usize::from(known != IntFacts::unknown(bits));
            } else {
                let (known, x) = (facts.float(&module, inst), Format::ieee(bits).decode(lane));
                assert!(float_holds(known, x), "{op:?} of {args:x?} is {x}, not {known:?}");
                informative += usize::from(known != FloatFacts::UNKNOWN);
            }
            values.push((inst, kind, lane));
        }
    }
    assert!(informative > 50_000, "{informative}");
}

/// The greatest value of the second lane of the local invocation's id.
fn greatest_y(declarations: &str) -> u64 {
    let module = text::parse(&format!(
        "var @id: Input u32x3 [BuiltIn(LocalInvocationId)]
         entry GLCompute @main uses @id [LocalSize(8, 4, 1)]
         {declarations}
         fn @main() {{
           %id = load @id
           %y = extract %id, 1
         }}"
    ))
    .unwrap();
    let y = module.functions.values().next().unwrap().body[1];
    Facts::new(FloatEnv::new(&module, Mode::Default)).int(&module, y).unsigned.1
}

#[test]
fn the_workgroup_bounds_the_invocation() {
    assert_eq!(greatest_y(""), 3);
    assert_eq!(greatest_y("entry GLCompute @main as \"wide\" uses @id [LocalSize(1, 16, 1)]"), 15);
    assert_eq!(greatest_y("declare <2, 32, 1> [BuiltIn(WorkgroupSize)]"), 31);
    let open = "@n = spec 4 [SpecId(0)]\n@size = construct 8, @n, 1 [BuiltIn(WorkgroupSize)]";
    assert_eq!(greatest_y(open), u32::MAX.into());
}
