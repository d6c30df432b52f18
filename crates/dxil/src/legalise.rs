//! The pipeline that makes a module legal for shader model 6.

use lapidary_backend::Error;
use lapidary_direct3d::lowering;
use lapidary_ir::Op;
use lapidary_options::Options;

use crate::model::ShaderModel;

/// Those of the operations that can be written out which DXIL has.
#[rustfmt::skip]
const NATIVE: &[Op] = {
    use Op::*;
    &[
        SDiv, UMod, SRem, FNe, FEqU, FLtU, FLeU, IsNan, IsInf, Fma, Round, Ceil, Fract, FClamp, NClamp,
        Tan, Asin, Acos, Atan, Sinh, Cosh, Pow, Dot,
    ]
};

/// `cap` is the highest shader model that may be used.
pub fn pipeline(asked: &Options, cap: ShaderModel) -> Result<Options, Error> {
    let mut options = lowering::pipeline(asked, "DXIL", NATIVE)?;
    let narrow = options.lower.narrow_types.get_or_insert_default();
    (narrow.int16, narrow.float16) = (cap < ShaderModel::NARROW, cap < ShaderModel::NARROW);
    Ok(options)
}
