//! Takes the `DontInline` hint off every function.

use lapidary_ir::grammar::FunctionControl;

use lapidary_pass::{Body, Pass};

pub static PASS: Pass = Pass {
    name: "remove-dont-inline",
    summary: "Take the DontInline hint off every function",
    body: Body::Function(|module, _| {
        module.functions.values_mut().for_each(|it| it.control.0 &= !FunctionControl::DontInline.0);
        Ok(())
    }),
    ..Pass::EFFECT
};
