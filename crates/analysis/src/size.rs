//! Estimates how many words of SPIR-V some code will take.

use lapidary_ir::{Module, Op, Type, Value};

/// The words of a function's header, label and end, and a share of its type.
pub const FUNCTION_WORDS: u64 = 12;
/// The words that declare a parameter, or start a phi.
pub const PARAM_WORDS: u64 = 3;
/// As many as one `OpConstantComposite` can have.
pub const MAX_MEMBERS: u32 = 65_532;

pub fn words(module: &Module, inst: Value) -> u64 {
    let op = module[inst].op;
    let own = match op {
        Op::Block | Op::If | Op::Switch => 9,
        Op::Loop => 12,
        Op::ExitIf | Op::ExitUnless => 6,
        Op::Else | Op::Case | Op::Default | Op::Continuing | Op::End | Op::Exit => 2,
        _ if module[inst].ty == Type::VOID && op != Op::Call => {
            return module.operands(inst).len() as u64 + 1;
        }
        _ => return module.operands(inst).len() as u64 + 3,
    };
    let params = match op {
        Op::Loop | Op::Case | Op::Default => module.args(inst).len(),
        Op::Continuing | Op::End => module.params(module.operands(inst)[0]).len(),
        _ => 0,
    };
    own + 2 * module.args(inst).len() as u64 + PARAM_WORDS * params as u64
}

pub fn of_body(module: &Module, body: &[Value]) -> u64 {
    body.iter().map(|&inst| words(module, inst)).sum()
}

/// The words of all functions.
pub fn of_code(module: &Module) -> u64 {
    let size = |function: &lapidary_ir::Function| {
        let params = module.params(function.entry).len() as u64;
        FUNCTION_WORDS + params * PARAM_WORDS + of_body(module, &function.body)
    };
    module.functions.values().map(size).sum()
}
