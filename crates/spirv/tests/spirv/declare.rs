//! What a module that declares nothing is given.

use lapidary_generate::Program;
use lapidary_ir::{Module, text};
use lapidary_spirv::{check_declared, declare_needs, write};

/// The check of the written words shares no walk with what declares, so each tests the other.
fn declare(module: &mut Module) {
    declare_needs(module).unwrap();
    check_declared(&write(module).unwrap(), true).unwrap();
}

/// Checks what `source` gets other than `Shader` and `Linkage`.
#[track_caller]
fn assert_gets(expected: &str, source: &str) {
    let mut module = text::parse(source).unwrap_or_else(|error| panic!("{error}"));
    declare(&mut module);
    let capabilities = module.header.capabilities.iter().map(ToString::to_string);
    let own = capabilities.filter(|name| name != "Shader" && name != "Linkage");
    assert_eq!(Vec::from_iter(own.chain(module.header.extensions)).join(" "), expected);
}

#[test]
fn generated_programs_get_all_that_they_need() {
    for seed in 0..200 {
        let mut module = Program::new(seed).module;
        module.header.capabilities.clear();
        module.header.extensions.clear();
        declare(&mut module);
        let once = module.header.clone();
        declare(&mut module);
        assert_eq!(module.header, once);
    }
}

#[test]
fn a_type_that_nothing_uses_needs_nothing() {
    assert_gets("Int64", "type $Unused = f64 \n fn @f(%x: array<u64x2, 2>) {}");
}

#[test]
fn a_narrow_number_needs_more_to_be_computed_with_than_to_be_stored() {
    let shader = |code| {
        format!(
            "spirv 1.3
            struct $Data [Block] {{ f16 [Offset(0)] }}
            var @data: StorageBuffer $Data [DescriptorSet(0), Binding(0)]
            fn @f() {{ %p = access @data, 0 \n %x = load %p \n {code} }}"
        )
    };
    assert_gets("StorageBuffer16BitAccess", &shader("%y: f32 = fconvert %x"));
    assert_gets("StorageBuffer16BitAccess Float16", &shader("%y = fneg %x"));
    assert_gets("StorageBuffer16BitAccess Float16", &shader("store %p, 1.0f16"));
}

#[test]
fn an_extension_is_for_what_the_version_lacks() {
    let demote = "entry Fragment @main [OriginUpperLeft] \n fn @main() { demote }";
    assert_gets("DemoteToHelperInvocation SPV_EXT_demote_to_helper_invocation", demote);
    assert_gets("DemoteToHelperInvocation", &format!("spirv 1.6 \n {demote}"));
}

#[test]
fn what_only_a_later_version_has_is_refused() {
    let mut module = text::parse("fn @f() { %0 = subgroup_elect Subgroup }").unwrap();
    let error = declare_needs(&mut module).unwrap_err();
    assert_eq!(error.to_string(), "the Capability GroupNonUniform needs SPIR-V 1.3");
}

#[test]
fn an_extension_may_need_a_version_too() {
    let miss = "entry MissKHR @main \n fn @main() {}";
    let error = declare_needs(&mut text::parse(miss).unwrap()).unwrap_err();
    assert_eq!(error.to_string(), "the extension SPV_KHR_ray_tracing needs SPIR-V 1.4");
}

#[test]
fn the_stage_and_the_version_settle_a_choice() {
    let layer = |header, stage| {
        format!(
            "{header}
            var @layer: Output i32 [BuiltIn(Layer)]
            entry {stage} @main uses @layer
            fn @main() {{}}"
        )
    };
    assert_gets("Geometry", &layer("", "Geometry"));
    assert_gets("ShaderLayer", &layer("spirv 1.5", "Vertex"));
    assert_gets(
        "ShaderViewportIndexLayerEXT SPV_EXT_shader_viewport_index_layer",
        &layer("", "Vertex"),
    );
    assert_gets(
        "RayTracingKHR SPV_KHR_ray_tracing",
        "spirv 1.4 \n entry MissKHR @main \n fn @main() {}",
    );
}

#[test]
fn images_need_their_shapes_and_their_operands() {
    assert_gets(
        "ShaderNonUniform SampledImageArrayNonUniformIndexing MinLod ImageQuery SampledCubeArray",
        "spirv 1.5
        var @cubes: UniformConstant array<sampled<image<f32, Cube, arrayed>>, 4>
        fn @f(%i: u32, %at: f32x4) {
          %p = access @cubes, %i
          %cube = load %p [non_uniform]
          %0 = sample %cube, %at, min_lod: 1.0
          %1: f32x2 = query_lod %cube, %at
        }",
    );
}

#[test]
fn a_ray_query_is_enough_for_an_acceleration_structure() {
    let scene = "spirv 1.4 \n var @scene: UniformConstant opaque<TypeAccelerationStructureKHR>";
    assert_gets("RayQueryKHR SPV_KHR_ray_query", scene);
}

#[test]
fn a_physical_pointer_brings_its_addressing_model() {
    let mut module = text::parse("fn @f(%p: ptr<PhysicalStorageBuffer, u32>) {}").unwrap();
    declare(&mut module);
    assert!(text::print(&module).starts_with("addressing PhysicalStorageBuffer64\n"));
}
