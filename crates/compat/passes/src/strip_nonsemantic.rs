//! Removes what only tools read: non-semantic instructions, such as debug info and `debugPrintf`,
//! and the decorations that HLSL compilers add for reflection. Names and lines stay.

use lapidary_ir::grammar::{Decoration, Opcode};
use lapidary_ir::{Module, Op, Value};
use lapidary_pass::Context;

use lapidary_pass::Result;
use lapidary_pass::{Body, Pass};

pub static PASS: Pass = Pass {
    name: "strip-nonsemantic",
    summary: "Remove non-semantic instructions and HLSL's decorations for reflection",
    body: Body::Function(run),
    ..Pass::EFFECT
};

const DECORATIONS: [Decoration; 3] =
    [Decoration::UserSemantic, Decoration::UserTypeGOOGLE, Decoration::CounterBuffer];

const EXTENSIONS: [&str; 5] = [
    "SPV_KHR_non_semantic_info",
    "SPV_KHR_relaxed_extended_instruction",
    "SPV_GOOGLE_hlsl_functionality1",
    "SPV_GOOGLE_user_type",
    "SPV_GOOGLE_decorate_string",
];

fn run(module: &mut Module, _: &mut Context) -> Result {
    module.debug = None;
    module.types.retain_decorations(|kind| !DECORATIONS.contains(&kind));
    for value in (0..module.value_count()).map(Value::at) {
        module.retain_decorations(value, |kind| !DECORATIONS.contains(&kind));
    }
    // Nothing but another of these may use the result of one.
    module.globals = semantic(module, &module.globals);
    for func in module.functions.keys() {
        module.functions[func].body = semantic(module, &module.functions[func].body);
    }
    module.header.extensions.retain(|name| !EXTENSIONS.contains(&name.as_str()));
    Ok(())
}

fn semantic(module: &Module, list: &[Value]) -> Vec<Value> {
    let set = |inst: Value| match *module.operands(inst) {
        [opcode, set, ..] if module[inst].op.is_opaque() && module[set].op == Op::Import => module
            .bytes(module.operands(set)[0])
            .filter(|_| module.word(opcode) == Some(Opcode::ExtInst.0)),
        _ => None,
    };
    let is_semantic =
        |&inst: &Value| !set(inst).is_some_and(|name| name.starts_with(b"NonSemantic."));
    list.iter().copied().filter(is_semantic).collect()
}
