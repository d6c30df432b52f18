//! Which capabilities and extensions are trimmed, and which a module is refused for lacking.

use lapidary_spirv::check_declared;

use crate::assembly::assemble;
use crate::{read, write};

/// Checks what is left of the declarations of `source`, other than `Shader` and `Linkage`.
#[track_caller]
fn assert_keeps(expected: &str, source: &str) {
    let words = write(&format!("trim_capabilities\n{}{source}", crate::LINKAGE));
    let header = read(&words).header;
    let capabilities = header.capabilities.iter().skip(2).map(ToString::to_string);
    let left: Vec<_> = capabilities.chain(header.extensions).collect();
    assert_eq!(left.join(" "), expected);
    check_declared(&words, true).unwrap();
}

#[test]
fn all_that_dxc_declares_in_case_goes() {
    assert_keeps(
        "",
        r#"capability MinLod, RayQueryKHR, VulkanMemoryModelDeviceScope, GroupNonUniformPartitionedNV,
            ComputeDerivativeGroupQuadsNV, ComputeDerivativeGroupLinearNV, QuadControlKHR,
            FragmentShaderSampleInterlockEXT, FragmentShaderPixelInterlockEXT,
            FragmentShaderShadingRateInterlockEXT, InterpolationFunction, Geometry,
            StorageImageReadWithoutFormat, StorageImageWriteWithoutFormat
        extension "SPV_KHR_ray_query", "SPV_KHR_vulkan_memory_model", "SPV_KHR_quad_control",
            "SPV_NV_shader_subgroup_partitioned", "SPV_NV_compute_shader_derivatives",
            "SPV_EXT_fragment_shader_interlock"
        fn @f() {}"#,
    );
}

#[test]
fn what_is_used_or_not_judged_stays() {
    assert_keeps(
        "Int64 SampledImageArrayDynamicIndexing SPV_GOOGLE_user_type",
        r#"capability Float64, Int64, SampledImageArrayDynamicIndexing
        extension "SPV_GOOGLE_user_type"
        fn @f(%x: u64) {}"#,
    );
}

#[test]
fn a_mode_keeps_its_capability_and_its_type() {
    assert_keeps(
        "Float16 FloatControls2 ComputeDerivativeGroupQuadsKHR SPV_KHR_float_controls2 \
         SPV_NV_compute_shader_derivatives",
        r#"spirv 1.2
        capability Float16, FloatControls2, ComputeDerivativeGroupQuadsKHR, ComputeDerivativeGroupLinearKHR
        extension "SPV_KHR_float_controls2", "SPV_NV_compute_shader_derivatives"
        entry GLCompute @main [FPFastMathDefault(type f16, 0u32), DerivativeGroupQuadsKHR]
        fn @main() {}"#,
    );
}

#[test]
fn a_capability_stays_for_one_that_it_implies() {
    let elect = "fn @f() { %0: bool = subgroup_elect 3 }";
    assert_keeps(
        "GroupNonUniformVote",
        &format!("spirv 1.3\ncapability GroupNonUniformVote\n{elect}"),
    );
    assert_keeps(
        "GroupNonUniform",
        &format!("spirv 1.3\ncapability GroupNonUniformVote, GroupNonUniform\n{elect}"),
    );
}

#[test]
fn a_reduction_keeps_only_the_capability_of_its_kind() {
    let module = |operation| {
        format!(
            r#"spirv 1.3
            capability GroupNonUniformArithmetic, GroupNonUniformClustered, GroupNonUniformPartitionedEXT
            extension "SPV_NV_shader_subgroup_partitioned"
            fn @f(%x: u32) {{ %0 = subgroup_iadd Subgroup, {operation} }}"#
        )
    };
    assert_keeps("GroupNonUniformArithmetic", &module("Reduce, %x"));
    assert_keeps("GroupNonUniformClustered", &module("ClusteredReduce, %x, 4"));
    assert_keeps(
        "GroupNonUniformPartitionedEXT SPV_NV_shader_subgroup_partitioned",
        &module("PartitionedReduceEXT, %x, <1, 0, 0, 0>"),
    );
}

#[test]
fn sixteen_bits_keep_the_capability_of_their_memory() {
    let module = |version, block| {
        format!(
            r#"spirv {version}
            capability StorageBuffer16BitAccess, UniformAndStorageBuffer16BitAccess, StorageInputOutput16
            extension "SPV_KHR_16bit_storage"
            struct $B [{block}] {{ f16 [Offset(0)] }}
            var @b: Uniform array<$B, 2>"#
        )
    };
    assert_keeps("StorageBuffer16BitAccess SPV_KHR_16bit_storage", &module("1.0", "BufferBlock"));
    assert_keeps("UniformAndStorageBuffer16BitAccess", &module("1.3", "Block"));
}

#[test]
fn device_scope_needs_its_capability_in_vulkans_memory_model() {
    let module = |scope| {
        format!(
            "spirv 1.5\nmemory_model Vulkan\ncapability VulkanMemoryModel, VulkanMemoryModelDeviceScope
            fn @f() {{ memory_barrier {scope}, 72 }}"
        )
    };
    assert_keeps("VulkanMemoryModel VulkanMemoryModelDeviceScope", &module("Device"));
    assert_keeps("VulkanMemoryModel", &module("QueueFamily"));
}

#[test]
fn an_image_needs_a_capability_only_if_it_has_no_format() {
    let module = |format| {
        format!(
            "capability StorageImageReadWithoutFormat, StorageImageWriteWithoutFormat
            fn @f(%i: image<f32, 2D, storage{format}>) {{ %0: f32x4 = image_read %i, <0, 0> }}"
        )
    };
    assert_keeps("StorageImageReadWithoutFormat", &module(""));
    assert_keeps("", &module(", Rgba8"));
}

#[test]
fn ray_tracing_needs_no_ray_queries_whatever_its_flags() {
    let module = |flags| {
        format!(
            r#"spirv 1.4
            capability RayTracingKHR, RayQueryKHR, RayTraversalPrimitiveCullingKHR
            extension "SPV_KHR_ray_tracing"
            var @p: RayPayloadKHR f32
            fn @f(%a: opaque<TypeAccelerationStructureKHR>, %x: u32, %v: f32x3) {{
              opaque TraceRayKHR(%a, {flags}, %x, %x, %x, %x, %v, 0.0, %v, 1.0, @p)
            }}"#
        )
    };
    for flags in ["1", "256", "%x"] {
        assert_keeps("RayTracingKHR SPV_KHR_ray_tracing", &module(flags));
    }
}

/// Each row is what a module lacks, what to declare to mend that, and the rest of the module.
#[rustfmt::skip]
const LACKING: &[[&str; 3]] = &[
    ["a float of 64 bits needs the capability Float64", "Capability Float64", "!%f = TypeFloat 64"],
    ["OpDPdxFine needs the capability DerivativeControl", "Capability DerivativeControl", "!%d = DPdxFine %f %x"],
    ["the Dim 1D needs the capability Sampled1D", "Capability Image1D", "!%i = TypeImage %f 1D 0 0 0 1 0"],
    ["the BuiltIn SampleId needs", "Capability SampleRateShading", "!Decorate %v BuiltIn 18"],
    ["the Capability ShaderClockKHR needs the extension SPV_KHR_shader_clock",
        "Extension \"SPV_KHR_shader_clock\"", "!Capability ShaderClockKHR"],
    ["OpTerminateInvocation needs the extension", "Extension \"SPV_KHR_terminate_invocation\"", "!TerminateInvocation"],
    ["SPV_KHR_non_semantic_info", "Extension \"SPV_KHR_non_semantic_info\"", "!%s = ExtInstImport \"NonSemantic.X\""],
    ["OpAtomicIAdd needs the capability Int64Atomics", "Capability Int64Atomics",
        "Capability Int64; %l = TypeInt 64 0; !%a = AtomicIAdd %l %p %s %s %x"],
    ["needs the capability VariablePointersStorageBuffer", "Capability VariablePointers",
        "MemoryModel Logical GLSL450; %p = TypePointer StorageBuffer %f; !%s = Select %p %c %a %b"],
    ["needs the capability LongVectorEXT", "Capability LongVectorEXT; Extension \"SPV_EXT_long_vector\"", "!%v = TypeVector %f 5"],
    ["a value of 8 or 16 bits needs the capability Float16", "Capability Float16",
        "Capability StorageBuffer16BitAccess; %h = TypeFloat 16; %x = Load %h %p; !%y = FAdd %h %x %x"],
    ["needs the capability StoragePushConstant16", "Capability StoragePushConstant16",
        "Capability StorageBuffer16BitAccess; %h = TypeFloat 16; %s = TypeStruct %h
        %p = TypePointer PushConstant %s; !%v = Variable %p PushConstant"],
];

#[test]
fn a_module_is_refused_for_what_it_lacks() {
    for [cause, cure, rest] in LACKING {
        let (words, offset) = assemble(&format!("Capability Shader; {rest}"));
        let error = check_declared(&words, false).unwrap_err().to_string();
        let place = format!("word {}: ", offset.unwrap());
        assert!(error.starts_with(&place) && error.contains(cause), "{error}");
        check_declared(&assemble(&format!("Capability Shader; {cure}; {rest}")).0, true).unwrap();
    }
}

#[test]
fn what_may_be_valid_is_not_refused() {
    for source in [
        // A block of built-ins may mention ClipDistance.
        "Decorate %v BuiltIn 3",
        // Nothing is known of what these enable.
        "Capability 9999; %f = TypeFloat 64",
        "Capability ShaderClockKHR; Extension \"SPV_KHR_newer_clock\"",
        "Extension \"SPV_AMD_gpu_shader_half_float\"; %h = TypeFloat 16",
    ] {
        check_declared(&assemble(&format!("Capability Shader; {source}")).0, true).unwrap();
    }
}

#[test]
fn some_needs_are_vulkans_alone() {
    let (words, _) = assemble(
        "Capability Shader; %s = TypeSampler; %a = TypeRuntimeArray %s
        %p = TypePointer UniformConstant %a; %v = Variable %p UniformConstant",
    );
    assert!(check_declared(&words, false).is_ok());
    assert!(
        check_declared(&words, true).unwrap_err().to_string().contains("RuntimeDescriptorArray")
    );
}
