//! Finds the images and samplers that compare depths. A pipeline must know; declarations do not say.

use std::collections::{BTreeSet, HashMap, HashSet};

use lapidary_grammar::Decoration;
use lapidary_interp::Binding;
use lapidary_ir::{Module, Op, Tex, TexOperand, Value};

/// The first descriptor of each resource that reaches a texture operation with a comparator.
pub fn find(module: &Module) -> BTreeSet<Binding> {
    let (mut due, mut arguments) = (Vec::new(), HashMap::<Value, Vec<Value>>::new());
    for &inst in module.functions.values().flat_map(|function| &function.body) {
        if let Some(callee) = module.callee(inst) {
            let params = module.params(module.functions[callee].entry);
            for (&param, &argument) in params.iter().zip(&module.operands(inst)[1..]) {
                arguments.entry(param).or_default().push(argument);
            }
        }
        let compares = |tex: &Tex| tex[TexOperand::Comparator].is_some();
        due.extend(module.tex(inst).filter(compares).map(|tex| tex.image));
    }

    let (mut found, mut seen) = (BTreeSet::new(), HashSet::new());
    while let Some(value) = due.pop() {
        let word = |kind| module.annotation_word(module.decorations(value), kind).unwrap_or(0);
        match module[value].op {
            _ if !seen.insert(value) => {}
            Op::Global => {
                let (set, binding) = (word(Decoration::DescriptorSet), word(Decoration::Binding));
                found.insert(Binding { set, binding, element: 0 });
            }
            Op::Param => due.extend(arguments.get(&value).into_iter().flatten()),
            Op::Combine => due.extend(module.operands(value)),
            _ => due.extend(module.operands(value).first()),
        }
    }
    found
}
