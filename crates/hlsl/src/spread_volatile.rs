//! Makes the built-ins volatile that can change while an invocation runs, as Vulkan requires
//! (VUID-StandaloneSpirv-VulkanMemoryModel-04678 and 04679).
//!
//! A ray tracing shader may move to another subgroup at any call, and a fragment may become a
//! helper. Vulkan's memory model has no `Volatile` decoration, so there each load is marked.

use lapidary_ir::grammar::{BuiltIn, Decoration, ExecutionModel, MemoryModel};
use lapidary_ir::{AccessFlags, Annotation, Module, Op, Value};
use lapidary_pass::Context;
use rustc_hash::FxHashSet;

use lapidary_analysis::addresses::root;
use lapidary_analysis::calls::functions_of;
use lapidary_analysis::memory::changes_with_subgroup;
use lapidary_pass::Result;
use lapidary_pass::{Body, Pass};

pub static PASS: Pass = Pass {
    name: "spread-volatile",
    summary: "Make the built-ins volatile that can change during an invocation",
    body: Body::Function(run),
    ..Pass::EFFECT
};

pub fn run(module: &mut Module, _: &mut Context) -> Result {
    for entry in module.entry_points.clone() {
        let listed = entry.interface.iter().copied();
        let variables: FxHashSet<_> =
            listed.filter(|&it| changes(module, entry.model, it)).collect();
        if module.header.memory_model != MemoryModel::Vulkan {
            for variable in variables {
                let kind = Decoration::Volatile;
                if !module.has_decoration(variable, kind) {
                    module.decorate(variable, Annotation { kind, operands: Default::default() });
                }
            }
        } else if !variables.is_empty() {
            for func in functions_of(module, &entry) {
                for inst in module.functions[func].body.clone() {
                    if module[inst].op == Op::Load
                        && variables.contains(&root(module, module.operands(inst)[0]))
                    {
                        let mut memory = module.memory_operands(inst).unwrap_or_default();
                        memory.flags |= AccessFlags::VOLATILE;
                        module.set_memory_operands(inst, &memory);
                    }
                }
            }
        }
    }
    Ok(())
}

fn changes(module: &Module, stage: ExecutionModel, variable: Value) -> bool {
    use ExecutionModel as M;
    let built_in = module.annotation_word(module.decorations(variable), Decoration::BuiltIn);
    built_in.map(BuiltIn).is_some_and(|built_in| match stage {
        M::Fragment => built_in == BuiltIn::HelperInvocation && module.header.version >= (1, 6),
        M::IntersectionKHR => built_in == BuiltIn::RayTmaxKHR || changes_with_subgroup(built_in),
        M::RayGenerationKHR | M::ClosestHitKHR | M::MissKHR | M::CallableKHR => {
            changes_with_subgroup(built_in)
        }
        _ => false,
    })
}
