//! Changes one arithmetic operation of a module.

use fastrand::Rng;
use lapidary_ir::{Module, Op, Value};

/// What an operation may become. Each takes the same operands, and computes something else.
fn rivals(op: Op) -> &'static [Op] {
    use Op::*;
    match op {
        IAdd => &[ISub, IMul],
        ISub => &[IAdd, IMul],
        IMul => &[IAdd, ISub],
        UDiv => &[UMod, IMul],
        SDiv => &[SRem, IMul],
        UMod => &[UDiv],
        SRem | SMod => &[SDiv],
        INeg | SAbs => &[INot],
        Shl => &[UShr],
        UShr | SShr => &[Shl],
        IAnd => &[IOr],
        IOr | IXor => &[IAnd],
        UMin => &[UMax],
        UMax => &[UMin],
        SMin => &[SMax],
        SMax => &[SMin],
        FAdd => &[FSub, FMul],
        FSub => &[FAdd, FMul],
        FMul => &[FAdd, FDiv],
        FDiv => &[FMul, FSub],
        FRem | FMod => &[FDiv],
        FMin | NMin => &[FMax],
        FMax | NMax => &[FMin],
        Pow | Atan2 => &[FMul],
        Fma => &[Mix],
        Mix => &[Fma],
        Dot => &[Distance],
        Distance => &[Dot],
        Cross | Reflect => &[FMul],
        FNeg | Fract => &[Floor],
        Floor => &[Ceil],
        Ceil | Round | RoundEven | Trunc => &[Fract],
        FAbs | Normalize => &[FNeg],
        Sin | Tan => &[Cos],
        Cos => &[Sin],
        Exp | Log2 => &[Exp2],
        Exp2 | Log => &[Exp],
        Sqrt => &[InverseSqrt],
        InverseSqrt => &[Sqrt],
        _ => &[],
    }
}

/// A module with one operation changed.
pub struct Mutant {
    pub module: Module,
    pub inst: Value,
    /// What the operation was.
    pub was: Op,
}

impl Mutant {
    /// Draws the operation among all that have a rival, whether or not it can run or matter.
    pub fn draw(module: &Module, rng: &mut Rng) -> Option<Self> {
        let insts = module.functions.values().flat_map(|function| &function.body).copied();
        let sites: Vec<Value> = insts.filter(|&inst| !rivals(module[inst].op).is_empty()).collect();
        let (inst, mut module) = (*rng.choice(&sites)?, module.clone());
        let was = module[inst].op;
        module[inst].op = *rng.choice(rivals(was))?;
        Some(Self { module, inst, was })
    }
}
