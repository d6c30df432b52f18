//! Gives specialisation constants other defaults, and leaves them open.
//!
//! One list may serve many modules, so an id that this one lacks is no error.

use lapidary_ir::{Class, Flags, Module};
use lapidary_pass::Context;

use lapidary_pass::Result;
use lapidary_pass::argument::pairs;
use lapidary_pass::{Body, Pass};
use lapidary_specialise::constants;

pub static PASS: Pass = Pass {
    name: "set-spec-defaults",
    summary: "=ID:VALUE ...: give specialisation constants other defaults",
    takes_argument: true,
    body: Body::Function(run),
    ..Pass::EFFECT
};

fn run(module: &mut Module, cx: &mut Context) -> Result {
    let (argument, keys) = (cx.argument, constants::Keys::of(module));
    for (id, text) in pairs(argument, "ID:VALUE ...")? {
        for &constant in keys.with_id(id) {
            let (ty, is_signed) =
                (module[constant].ty, module[constant].flags.contains(Flags::SIGNED));
            let shape = module.types.shape(ty);
            let decimal = c_integer(text).filter(|_| shape.class == Class::Int);
            let bits = constants::parse(decimal.as_deref().unwrap_or(text), shape, is_signed)
                .map_err(|wanted| format!("constant {id} takes {wanted}, not `{text}`"))?;
            module.operands_mut(constant)[0] = module.scalar(ty, bits);
        }
    }
    Ok(())
}

/// spirv-opt reads integers as C does. This gives octal and negative hexadecimal ones in decimal.
fn c_integer(text: &str) -> Option<String> {
    let (sign, digits) = text.strip_prefix('-').map_or(("", text), |digits| ("-", digits));
    let number = match digits.strip_prefix("0x") {
        Some(digits) if sign == "-" => u64::from_str_radix(digits, 16),
        _ => u64::from_str_radix(digits.strip_prefix('0')?, 8),
    };
    Some(format!("{sign}{}", number.ok()?))
}
