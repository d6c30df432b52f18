//! The pipeline that makes a module legal for shader model 5.

use lapidary_backend::Error;
use lapidary_direct3d::lowering;
use lapidary_ir::Op;
use lapidary_options::Options;
use lapidary_options::lower::{Modifiers, SourceMods};

pub fn pipeline(asked: &Options) -> Result<Options, Error> {
    use Op::*;
    // `udiv` gives a remainder too, but of constants dxbc-spirv, DXVK's reader, makes the quotient.
    // It also aborts on the upper half of a product, which FXC never asks `umul` and `imul` for.
    let native = [Fma, Round, Ceil, Fract, FClamp, NClamp, Pow, Dot];
    let mut options = lowering::pipeline(asked, "bytecode", &native)?;
    let late = options.lower.late_rules.get_or_insert_default();
    (late.no_subtract, late.slow_divide) = (true, true);
    let mut modifiers = SourceMods::default();
    (modifiers.takes, modifiers.wide) = (takes, false);
    options.lower.source_mods = Some(modifiers);
    Ok(options)
}

/// The modifiers of the instructions that an operation becomes. Selection follows lanes by itself,
/// so only what can take more than a swizzle is given one.
fn takes(op: Op) -> Modifiers {
    use Op::*;
    let sources = Modifiers::SWIZZLE | Modifiers::FLOAT_NEGATE | Modifiers::FLOAT_ABS;
    match op {
        Copy | Select | FNeg | FAbs | FAdd | FSub | FMul | FDiv | Fma | Dot | Pow | Sin | Cos
        | Exp2 | Log2 | Sqrt | InverseSqrt | Round | RoundEven | Trunc | Floor | Ceil | Fract
        | FMin | FMax | FClamp | NMin | NMax | NClamp | Ddx | Ddy | DdxFine | DdyFine
        | DdxCoarse | DdyCoarse => sources | Modifiers::SATURATE,
        FEq | FNeU | FLt | FLe | FToS | FToU => sources,
        IAdd | ISub | IMul | SMin | SMax | SToF => Modifiers::SWIZZLE | Modifiers::INT_NEGATE,
        _ => Modifiers::empty(),
    }
}
