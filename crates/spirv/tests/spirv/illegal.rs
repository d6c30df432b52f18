//! What HLSL compilers write before legalisation, which only the reader that is asked to accepts.

use lapidary_ir::{text, verify};
use lapidary_spirv::{read, read_before_legalisation};

use crate::assembly::{PRELUDE, assemble};

const DECLARATIONS: &str = "
    %A = TypeStruct %u32 %f32; %B = TypeStruct %u32 %f32; %Other = TypeStruct %f32 %f32
    %to_A = TypePointer Private %A; %to_local_A = TypePointer Function %A; %a = Variable %to_A Private
    %b = ConstantNull %B; %other = ConstantNull %Other; %0 = Constant %u32 0
    %to_B = TypePointer Private %B; %twin = Variable %to_B Private
    %formatted = TypeImage %f32 2D 0 0 0 2 Rgba8; %unformatted = TypeImage %f32 2D 0 0 0 2 Unknown
    %to_image = TypePointer UniformConstant %formatted; %image = Variable %to_image UniformConstant
    %takes_A = TypeFunction %void %to_local_A; %plain = TypeFunction %void
    %g = Function %void None %takes_A; %p = FunctionParameter %to_local_A; %in_g: Return; FunctionEnd";

/// The IR of a body that the ordinary reader refuses.
fn repaired(body: &str) -> Option<String> {
    let function = format!("%f = Function %void None %plain; %in_f: {body}; Return; FunctionEnd");
    let words = assemble(&format!("{PRELUDE}; {DECLARATIONS}; {function}")).0;
    assert!(read(&words).is_err());
    let module = read_before_legalisation(&words).ok()?.module;
    verify::module(&module).unwrap();
    Some(text::print(&module))
}

#[test]
fn an_access_takes_the_storage_class_of_its_base() {
    let text = repaired("%at = AccessChain %ptr %a %0; Store %at %1").unwrap();
    assert!(text.contains("%0 = access @0, 0\n  store %0, 1"), "{text}");
}

#[test]
fn an_argument_of_another_storage_class_is_cast() {
    let text = repaired("%r = FunctionCall %void %g %a").unwrap();
    assert!(text.contains("ptr<Function, $0> = opaque_pure CopyObject(@0)"), "{text}");
}

#[test]
fn a_struct_of_another_layout_is_stored_member_by_member() {
    assert!(repaired("Store %a %b").unwrap().contains("$0 = construct %0, %1"));
}

#[test]
fn a_pointer_to_a_struct_of_another_layout_is_cast() {
    let text = repaired("%r = FunctionCall %void %g %twin").unwrap();
    assert!(text.contains("opaque_pure CopyObject(@1)"), "{text}");
}

#[test]
fn a_load_takes_the_format_of_its_image() {
    let text = repaired("%loaded = Load %unformatted %image").unwrap();
    assert!(text.contains("%0 = load @2"), "{text}");
}

#[test]
fn a_pointer_that_is_taken_for_its_value_is_loaded() {
    let text = repaired("%member = CompositeExtract %u32 %a 0").unwrap();
    assert!(text.contains("%0 = load @0\n  %1 = extract %0, 0"), "{text}");
}

#[test]
fn a_boolean_is_kept_as_an_integer() {
    let text = repaired("%at = AccessChain %ptr %a %0; %flag = Load %bool %at").unwrap();
    assert!(text.contains("= ine %1, 0"), "{text}");
}

#[test]
fn other_mismatches_are_still_refused() {
    assert_eq!(repaired("Store %a %other"), None);
    assert_eq!(repaired("%loaded = Load %A %image"), None);
    assert_eq!(repaired("%r = FunctionCall %void %g %1"), None);
    assert_eq!(repaired("%at = AccessChain %ptr %a %1"), None);
}
