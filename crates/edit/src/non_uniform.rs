//! Puts `NonUniform` where Vulkan wants it, for front ends that mark only some of the way there.

use lapidary_analysis::descriptors::non_uniform_capability;
use lapidary_ir::grammar::Capability;
use lapidary_ir::{Holds, Module, Op, Value};

use lapidary_analysis::calls::instructions;
use lapidary_analysis::places::descriptor_levels;

/// Carries the mark from an index of descriptors to the pointer, image or sampled image that an
/// access takes (VUID-RuntimeSpirv-NonUniform-06274).
pub fn spread_to_resources(module: &mut Module) {
    for inst in instructions(module).collect::<Vec<_>>() {
        let operands = module.operands(inst);
        let sources = match module[inst].op {
            Op::Access => 1 + usize::from(descriptor_levels(module, operands[0])),
            Op::Load if module.types.holds(module[inst].ty).contains(Holds::HANDLE) => 1,
            Op::ImageOf | Op::TexelPointer => 1,
            Op::Combine => 2,
            _ => 0,
        };
        if let Some(&marked) = operands.iter().take(sources).find(|&&it| module.is_non_uniform(it))
        {
            module.stand_for(marked, inst);
        }
    }
}

/// Declares what it takes for invocations to choose different descriptors of this array.
pub fn allow_divergent_indices(module: &mut Module, array: Value) {
    let capability = non_uniform_capability(module, array).copied();
    for capability in [Capability::ShaderNonUniform].into_iter().chain(capability) {
        require_descriptor_indexing(module, capability);
    }
}

/// Declares a capability of `SPV_EXT_descriptor_indexing`.
pub fn require_descriptor_indexing(module: &mut Module, capability: Capability) {
    let (header, extension) = (&mut module.header, "SPV_EXT_descriptor_indexing");
    if !header.capabilities.contains(&capability) {
        header.capabilities.push(capability);
    }
    if header.version < (1, 5) && !header.extensions.iter().any(|it| it == extension) {
        header.extensions.push(extension.into());
    }
}
