//! Finds how a module uses its images and samplers. A pipeline must know; declarations do not say.

use std::collections::{BTreeSet, HashMap, HashSet};

use lapidary_grammar::Decoration;
use lapidary_interp::Binding;
use lapidary_ir::{Class, Module, Op, Tex, TexOperand, Value};

/// The operands of `combine`.
const IMAGE: usize = 0;
const SAMPLER: usize = 1;

/// The resources that need more than their declarations say, each by its first descriptor.
pub struct Sampling {
    /// The images that are compared with a depth.
    pub depth_images: BTreeSet<Binding>,
    /// The samplers that compare.
    pub comparing: BTreeSet<Binding>,
    /// The samplers of integer images, which Vulkan forbids to blend.
    pub nearest: BTreeSet<Binding>,
}

impl Sampling {
    pub fn of(module: &Module) -> Self {
        let (mut textures, mut arguments) = (Vec::new(), HashMap::<Value, Vec<Value>>::new());
        for &inst in module.functions.values().flat_map(|function| &function.body) {
            if let Some(callee) = module.callee(inst) {
                let params = module.params(module.functions[callee].entry);
                for (&param, &argument) in params.iter().zip(&module.operands(inst)[1..]) {
                    arguments.entry(param).or_default().push(argument);
                }
            }
            textures.extend(module.tex(inst));
        }
        let find = |part, test: &dyn Fn(&&Tex) -> bool| {
            trace(
                module,
                &arguments,
                part,
                textures.iter().filter(test).map(|it| it.image).collect(),
            )
        };
        let compares = |tex: &&Tex| tex[TexOperand::Comparator].is_some();
        let is_integer = |tex: &&Tex| {
            let image = module.types.image(module[tex.image].ty);
            image.is_some_and(|image| module.types.shape(image.texel).class != Class::Float)
        };
        Self {
            depth_images: find(IMAGE, &compares),
            comparing: find(SAMPLER, &compares),
            nearest: find(SAMPLER, &is_integer),
        }
    }
}

/// The resources that give these handles their image, or their sampler.
fn trace(
    module: &Module,
    arguments: &HashMap<Value, Vec<Value>>,
    part: usize,
    mut due: Vec<Value>,
) -> BTreeSet<Binding> {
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
            Op::Combine => due.push(module.operands(value)[part]),
            _ => due.extend(module.operands(value).first()),
        }
    }
    found
}
