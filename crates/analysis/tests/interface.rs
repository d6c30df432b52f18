//! The interface of an entry point, and the analyses that it is made from.

use lapidary_analysis::descriptors::{self, Descriptor};
use lapidary_analysis::interface::{Interface, ResourceKind, Usage, name, resources};
use lapidary_analysis::layout::{Layouts, Packing};
use lapidary_ir::grammar::BuiltIn;
use lapidary_ir::{Module, Op, Value, text};

const COMPUTE: &str = "capability Shader
    struct $Data [BufferBlock] { x: u32 [Offset(0)] }
    struct $Pushed [Block] { i: u32 [Offset(0)] }
    var @source: Uniform $Data [DescriptorSet(1), Binding(2)]
    var @alias: Uniform $Data [DescriptorSet(1), Binding(2)]
    var @images: UniformConstant array<array<image<u32, 2D, storage, R32ui>, 3>, 2> [Binding(0), Coherent]
    var @unused: UniformConstant sampler [DescriptorSet(0), Binding(7)]
    var @pushed: PushConstant $Pushed
    var @flag: Workgroup u32
    var @tile: Workgroup array<f32x3, 4>
    entry GLCompute @main [LocalSize(8, 4, 1)]
    fn @write(%x: u32) {
      %p = access @alias, 0
      store %p, %x
      store @flag, %x
      %q = access @tile, 0, 0
      store %q, 1.0
    }
    fn @main() {
      %p = access @source, 0
      %x = load %p
      call @write(%x)
      %q = access @pushed, 0
      %i = load %q
      %at = access @images, 1, %i
      %image = load %at
      %texel: u32x4 = image_read %image, <0, 0>
    }";

fn global(module: &Module, wanted: &str) -> Value {
    *module.globals.iter().find(|&&it| name(module, it).as_deref() == Some(wanted)).unwrap()
}

#[test]
fn it_lists_the_resources_that_any_callee_uses() {
    let module = text::parse(COMPUTE).unwrap();
    let interface = &Interface::all(&module)[0];
    let listed: Vec<_> =
        interface.resources.iter().map(|it| (it.kind, it.binding, it.count)).collect();
    let expected = [
        (ResourceKind::StorageBuffer, Some((1, 2)), Some(1)),
        (ResourceKind::StorageBuffer, Some((1, 2)), Some(1)),
        (ResourceKind::StorageImage, Some((0, 0)), Some(6)),
        (ResourceKind::PushConstants, None, Some(1)),
    ];
    assert_eq!(listed, expected);
    assert_eq!(resources(&module).count(), 5);
    assert_eq!(interface.workgroup_size, Some([8, 4, 1]));
    assert_eq!(interface.shared_bytes(&module), 16 + 4 * 16);
}

#[test]
fn variables_of_one_binding_are_one_memory() {
    let module = text::parse(COMPUTE).unwrap();
    let (interface, source) = (&Interface::all(&module)[0], global(&module, "source"));
    assert_eq!(interface.usage(source), Usage::READ);
    let resource = interface.resource(source).unwrap();
    assert_eq!(interface.usage_of_binding(resource), Usage::READ | Usage::WRITTEN);
    assert_eq!(interface.usage(global(&module, "images")), Usage::READ | Usage::COHERENT);
}

#[test]
fn an_image_is_traced_through_a_dynamic_index() {
    let module = text::parse(COMPUTE).unwrap();
    let body = &module.functions[Interface::all(&module)[0].function].body;
    let &read = body.iter().find(|&&it| module[it].op == Op::ImageRead).unwrap();
    let (index, array) = descriptors::dynamic_index(&module, read, |_| false).unwrap();
    assert_eq!(module.member_count(array), Some(3));
    assert_eq!(descriptors::dynamic_index(&module, read, |it| it == index), None);

    let descriptor = Descriptor::of_image(&module, module.tex(read).unwrap().image).unwrap();
    let constant = |it| module.bits(it).map(|bits| bits as u32);
    assert_eq!(descriptor.variable, global(&module, "images"));
    assert_eq!(descriptor.element(&module, constant), None);
    assert_eq!(descriptor.element(&module, |it| constant(it).or(Some(2))), Some(5));
}

#[test]
fn a_geometry_shader_sees_a_block_for_each_vertex() {
    let module = text::parse(
        "capability Geometry
        struct $Vertex [Block] { m: f32x2x2, colour: f32x4, far: f32 [Location(9)] }
        var @in: Input array<$Vertex, 3> [Location(2)]
        var @layer: Output u32 [BuiltIn(Layer)]
        entry Geometry @main uses @in, @layer [Triangles]
        fn @main() { store @layer, 0 }",
    );
    let module = module.unwrap();
    let interface = &Interface::all(&module)[0];
    let ([input], [output]) = (&interface.inputs[..], &interface.outputs[..]) else { panic!() };
    assert!(input.is_arrayed && !output.is_arrayed);
    let locations: Vec<_> = input.fields(&module).iter().map(|it| it.location).collect();
    assert_eq!(locations, [Some(2), Some(4), Some(9)]);
    assert_eq!(input.components(&module).numbers, [8, 9, 12, 13, 16, 17, 18, 19, 36]);
    assert_eq!(output.fields(&module)[0].built_in, Some(BuiltIn::Layer));
}

#[test]
fn a_type_too_large_to_address_still_has_an_extent() {
    let module =
        text::parse("capability Shader \n var @huge: Private array<f32x3, 4000000000>").unwrap();
    let (ty, mut layouts) =
        (module.pointee(module.globals[0]).unwrap(), Layouts::new(Packing::Std430));
    assert!(layouts.of(&module, ty).unwrap_err().to_string().contains("4 GiB"));
    assert_eq!(layouts.extent(&module, ty), 64_000_000_000);
}
