//! Gives WGSL's result where the instruction that naga chose is undefined or invalid.
//!
//! naga itself guards division, the range of a conversion, bit fields and integer `clamp`.

use lapidary_ir::eval::Format;
use lapidary_ir::{Builder, Module, Op, TexOperand, Type, Value};

/// `textureSampleBias` clamps its bias to this.
const BIAS: [f64; 2] = [-16.0, 15.99];

/// Appends an instruction, and all that it needs.
pub(super) fn define(builder: &mut Builder, inst: Value) {
    let module = &mut *builder.module;
    match (module[inst].op, module.operands(inst)) {
        // The count is taken modulo the width.
        (Op::Shl | Op::UShr | Op::SShr, &[_, count]) => {
            let most = u64::from(module.types.shape(module[inst].ty).bits) - 1;
            if !lanes(module, count).is_some_and(|all| all.iter().all(|&it| it <= most)) {
                let mask = module.splat(module[count].ty, most);
                builder.module.operands_mut(inst)[1] = builder.same(Op::IAnd, &[count, mask]);
            }
        }
        (Op::FClamp, &[x, low, high]) if !ascends(module, low, high) => {
            let raised = builder.same(Op::FMax, &[x, low]);
            builder.module[inst].op = Op::FMin;
            builder.module.set_operands(inst, &[raised, high]);
        }
        // The edges may descend.
        (Op::SmoothStep, &[low, high, x]) if !ascends(module, low, high) => {
            let [zero, one] = [0.0, 1.0].map(|it| float(module, module[inst].ty, it));
            let [part, whole] = [x, high].map(|it| builder.same(Op::FSub, &[it, low]));
            let share = builder.same(Op::FDiv, &[part, whole]);
            builder.module.set_operands(inst, &[zero, one, share]);
        }
        // A NaN converts to some integer, and must not reach an instruction that has no room for it.
        (Op::FToS | Op::FToU, &[clamped]) if module[clamped].op == Op::FClamp => {
            module[clamped].op = Op::NClamp;
        }
        // naga asks a storage texture for its layers at a level, which it does not have.
        (Op::QuerySizeLod, &[image, _])
            if module.types.image(module[image].ty).is_some_and(|it| it.is_storage()) =>
        {
            module[inst].op = Op::QuerySize;
            module.set_operands(inst, &[image]);
        }
        (Op::Frexp, &[x]) if module.types.shape(module[x].ty).bits != 32 => {
            widen_exponent(builder, inst, x)
        }
        (Op::Sample, _) => clamp_bias(builder, inst),
        _ => {}
    }
    builder.body.push(inst);
}

/// naga gives the exponent the width of the float, and SPIR-V gives it 32 bits.
fn widen_exponent(builder: &mut Builder, frexp: Value, x: Value) {
    let module = &mut *builder.module;
    let (float, wanted) = (module[x].ty, module.types.member(module[frexp].ty, 1));
    let int = match module.types.shape(float).lanes {
        1 => Type::I32,
        lanes => module.types.vector(Type::I32, lanes),
    };
    let int = module.types.signed(int);
    let pair = module.types.tuple(&[float, int]);
    let parts = builder.inst(Op::Frexp, pair, &[x]);
    let [fraction, exponent] = [0, 1].map(|index| builder.extract(parts, &[index]));
    let exponent = builder.inst(Op::SConvert, wanted.expect("it gives a pair"), &[exponent]);
    builder.module[frexp].op = Op::Construct;
    builder.module.set_operands(frexp, &[fraction, exponent]);
}

fn clamp_bias(builder: &mut Builder, sample: Value) {
    let module = &mut *builder.module;
    let mut tex = module.tex(sample).expect("it is a texture operation");
    let Some(bias) = tex[TexOperand::Bias] else { return };
    let [low, high] = BIAS.map(|it| float(module, module[bias].ty, it));
    tex[TexOperand::Bias] = Some(builder.same(Op::FClamp, &[bias, low, high]));
    let operands = tex.encode(builder.module);
    builder.module.set_operands(sample, &operands);
}

fn float(module: &mut Module, ty: Type, number: f64) -> Value {
    module.splat(ty, Format::ieee(module.types.shape(ty).bits).encode(number))
}

/// The bits of each lane of a constant.
fn lanes(module: &Module, value: Value) -> Option<Vec<u64>> {
    match module[value].op {
        Op::Composite => module.operands(value).iter().map(|&lane| module.bits(lane)).collect(),
        _ => module.bits(value).map(|bits| vec![bits]),
    }
}

/// Whether both are constants, and each lane of the first is the less.
fn ascends(module: &Module, low: Value, high: Value) -> bool {
    let format = Format::ieee(module.types.shape(module[low].ty).bits);
    lanes(module, low).zip(lanes(module, high)).is_some_and(|(low, high)| {
        low.into_iter().zip(high).all(|(low, high)| format.decode(low) < format.decode(high))
    })
}
