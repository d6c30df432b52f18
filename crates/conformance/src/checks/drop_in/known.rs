//! The corpus modules on which an option is known to leave something else than spirv-opt's does.

/// The option, the end of the module's name, a part of the complaint, and why it is no fault.
const KNOWN: &[[&str; 4]] = &[
    [
        "--convert-to-sampled-image",
        "spv.tpipBlockMatchGatherSSD.frag",
        "tex2DArray_weights",
        "we convert an image that spirv-opt leaves alone",
    ],
    [
        "--descriptor-composite-scalar-replacement",
        "empty-ubo-block.noeliminate.asm.comp",
        "Primitive",
        EMPTY_BLOCK,
    ],
    [
        "--descriptor-scalar-replacement",
        "empty-ubo-block.noeliminate.asm.comp",
        "Primitive",
        EMPTY_BLOCK,
    ],
    [
        "--freeze-spec-const",
        "spv.computeShaderDerivativesSpec.comp",
        "whole quads",
        "we refuse to freeze a size that is not valid, where spirv-opt leaves it unfolded",
    ],
    [
        "--freeze-spec-const",
        "specialization-constant-evaluation.comp",
        "computed",
        "we also compute the lengths of arrays",
    ],
    [
        "--legalize-hlsl",
        "by_hand.spvasm",
        "pair.image",
        "we split a struct of descriptors, which Vulkan cannot bind",
    ],
    [
        "--legalize-hlsl",
        "interpolate_compat.wgsl",
        "Sample[]",
        "an unread `sample` input still makes the shader run for each sample",
    ],
    ["--legalize-hlsl", "op-image-sampled-image.asm.frag", "dummy_sampler", UNUSED],
    ["--legalize-hlsl", "spv.bfloat16.comp", "bsc10", UNUSED],
    ["--legalize-hlsl", "spv.sampledImageBlock.frag", "samp0", UNUSED],
    ["--legalize-hlsl", "spv.tpipBlockMatchGatherSSD.frag", "tex2DArray_weights", UNUSED],
    [
        "--relax-float-ops",
        "spv.longVectorBuiltinsSubgroup.comp",
        "RelaxedPrecision",
        "long vectors keep their precision",
    ],
    [
        "--set-spec-const-default-value",
        "spv.bfloat16.comp",
        "only its default",
        "we refuse to set a bfloat16",
    ],
    ["--trim-capabilities", "spv.floate5m2.const.comp", "Int8", UNUSED],
    [
        "--trim-capabilities",
        "spv.nv.dmm-allops.comp",
        "RayQueryKHR",
        "another of its capabilities allows acceleration structures, and it makes no query",
    ],
];

const EMPTY_BLOCK: &str = "we keep an empty block, which spirv-opt splits into nothing";
const UNUSED: &str = "we remove something unused that spirv-opt keeps";

/// A part of the complaint that is expected of an option on a module, if one is, and why.
pub fn difference(option: &str, module: &str) -> Option<[&'static str; 2]> {
    let fits = |&&[own, end, ..]: &&[&str; 4]| own == option && module.ends_with(end);
    KNOWN.iter().find(fits).map(|&[.., part, why]| [part, why])
}
