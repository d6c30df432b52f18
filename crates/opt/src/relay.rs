//! Takes a loop's breaks out of a block in two steps.
//!
//! ```text
//! block {                         %left: bool = block {
//!   break if %c             =>      leave true if %c
//!   ...                             ...
//! }                                 leave false
//!                                 }
//!                                 break if %left
//! ```
//!
//! SPIR-V can leave both at once, but no shading language can, and naga leaves only the block.

use lapidary_ir::{Builder, Control, Op, Type, Value};

/// Relays the exits to `end` from the block that has just been built, and starts at `start`.
pub fn relay_breaks(builder: &mut Builder, start: usize, end: Value) {
    let module = &mut *builder.module;
    let label = module.operands(builder.body[start])[0];
    // One that already comes from a switch cannot leave the block in one step.
    let (mut open, mut breaks, mut leaves) = (Vec::new(), Vec::new(), Vec::new());
    for &inst in &builder.body[start + 1..] {
        match (module[inst].op, module.edge(inst)) {
            (op, _) if op.opens() => open.push(op),
            (Op::End, _) => _ = open.pop(),
            (_, Some((to, _))) if to == label => leaves.push(inst),
            (_, Some((to, _))) if to == end && open.iter().all(|&op| op == Op::If) => {
                breaks.push(inst)
            }
            _ => {}
        }
    }
    if breaks.is_empty() {
        return;
    }
    let (own, relayed) = (module.params(label).to_vec(), module.params(end).to_vec());
    let [no_own, no_relayed] = [&own, &relayed]
        .map(|params| Vec::from_iter(params.iter().map(|&it| module.undef(module[it].ty))));
    let [no, yes] = [false, true].map(|truth| module.boolean(truth));
    for exit in leaves {
        module.extend_operands(exit, [no].into_iter().chain(no_relayed.iter().copied()));
    }
    for exit in breaks {
        let (operands, args) = (module.operands(exit), module.args(exit));
        let condition = &operands[..operands.len() - args.len() - 1];
        let operands = [condition, &[label], &no_own, &[yes], args].concat();
        module.set_operands(exit, &operands);
    }
    let condition = module.add_param(Type::BOOL);
    let args = Vec::from_iter(relayed.iter().map(|&param| module.duplicate(param)));
    module.extend_operands(label, [condition].into_iter().chain(args.iter().copied()));
    builder.control(Control::ExitIf { label: end, condition, when: true }, &args);
}
