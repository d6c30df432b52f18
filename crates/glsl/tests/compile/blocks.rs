//! Blocks: their names, their storage, and the offsets of their members.

use super::interface::{automatic, lacks, only, warns};
use super::*;

fn blocks(text: &str) -> Source {
    automatic(only("comp", text))
}

#[track_caller]
fn offsets(declarations: &str) -> Vec<u32> {
    let module =
        valid(blocks(&format!("#extension GL_EXT_scalar_block_layout : require\n{declarations}")));
    let block = module.pointee(module.globals[0]).unwrap();
    module.types.struct_def(block).unwrap().members.iter().map(|it| it.offset.unwrap()).collect()
}

#[test]
fn each_packing_has_its_offsets() {
    let members =
        "B { float a; vec3 b; float c[2]; mat2 d; layout(row_major) mat2x3 e; float f; };";
    assert_eq!(offsets(&format!("uniform {members}")), [0, 16, 32, 64, 96, 144]);
    assert_eq!(offsets(&format!("buffer {members}")), [0, 16, 28, 40, 56, 80]);
    assert_eq!(
        offsets(&format!("layout(push_constant) uniform {members}")),
        [0, 16, 28, 40, 56, 80]
    );
    assert_eq!(
        offsets(&format!("layout(scalar) buffer; buffer {members}")),
        [0, 4, 16, 24, 40, 64]
    );
    refused(blocks(&format!("layout(std430) uniform {members}")), "GL_EXT_scalar_block_layout");
    refused(blocks(&format!("layout(packed) uniform {members}")), "use `std140`");
}

#[test]
fn offsets_may_be_given_in_any_order() {
    assert_eq!(
        offsets("buffer B { layout(offset = 16) int a; layout(offset = 4) int b; int c; };"),
        [16, 4, 8]
    );
    refused(blocks("buffer B { vec4 a; layout(offset = 8) int b; };"), "before another one ends");
    refused(
        blocks("buffer B { layout(offset = 64) int a; layout(offset = 0) int b[]; };"),
        "before another",
    );
    refused(blocks("buffer B { vec4 a[1 << 28]; int b; };"), "4 GiB");
}

#[test]
fn alignment_is_strict_only_where_the_block_names_its_packing() {
    let (aligned, odd) = (
        "buffer B { int a; layout(align = 32) int b; };",
        "buffer B { layout(offset = 4) vec2 a; };",
    );
    assert_eq!(offsets(&format!("layout(std430) {aligned}")), [0, 32]);
    assert_eq!(offsets(aligned), [0, 4]);
    warns(blocks(aligned), "`align` is ignored");
    refused(blocks(&format!("layout(std430) {odd}")), "multiple of 8");
    assert_eq!(offsets(odd), [8]);
    warns(blocks(odd), "rounded up");
    refused(blocks("layout(align = 3) buffer B { int a; };"), "power of two");
}

#[test]
fn memory_qualifiers_go_on_the_block_and_its_members() {
    gives(
        blocks("restrict buffer B { readonly int a; coherent int b; } b;"),
        &[
            "[Offset(0), NonWritable, Restrict]",
            "[Offset(4), Restrict, Coherent]",
            "$B [Restrict, ",
        ],
    );
    lacks(blocks("#pragma use_vulkan_memory_model\ncoherent buffer B { int a; };"), "Coherent");
    lacks(blocks("layout(push_constant) readonly uniform B { int a; };"), "NonWritable");
    let store = |qualifier| {
        format!(
            "#extension GL_EXT_nontemporal_keyword : require
        layout(binding = 0) {qualifier} buffer B {{ int a; }}; void main() {{ a = 1; }}"
        )
    };
    gives(store("nontemporal"), &["Nontemporal"]);
    lacks(store(""), "Nontemporal");
}

#[test]
fn buffers_are_in_storage_buffer_from_spirv_1_3_or_beside_references() {
    let old = |text: &str| Source { version: (1, 0), ..blocks(text) };
    let buffer = "#extension GL_EXT_buffer_reference : require\nbuffer B { int a; } b;";
    gives(old(buffer), &["[BufferBlock]", "@b: Uniform"]);
    gives(
        old(&format!("{buffer} layout(buffer_reference) buffer R {{ int r; }};")),
        &["@b: StorageBuffer"],
    );
    gives(blocks(buffer), &["@b: StorageBuffer"]);
}

#[test]
fn a_reference_may_be_declared_before_its_members_and_have_an_instance() {
    let head = "#extension GL_EXT_buffer_reference : require\nlayout(buffer_reference) buffer";
    valid(blocks(&format!("{head} R; buffer B {{ R r; }};")));
    gives(blocks(&format!("{head} R {{ R next; }} first;")), &["@first: StorageBuffer"]);
    refused(blocks(&format!("{head} R {{ int a; }};\n{head} R {{ int b; }};")), "declared twice");
}

#[test]
fn only_the_last_member_of_a_buffer_stays_open() {
    let uses = |declaration: &str, index: &str| {
        automatic(format!("{declaration} void main() {{ float x = a[{index}]; }}").into())
    };
    gives(uses("buffer B { float a[]; };", "2"), &["array<f32, stride 4>"]);
    gives(uses("buffer B { float a[]; int b; };", "2"), &["b: i32 [Offset(12)]"]);
    let (uniform, index) = ("uniform B { float a[]; };", "gl_LocalInvocationIndex");
    refused(uses(uniform, index), "give this array a length");
    let unsized_ = format!("#extension GL_EXT_uniform_buffer_unsized_array : require\n{uniform}");
    gives(uses(&unsized_, index), &["array<f32, stride 16>"]);
}

#[test]
fn blocks_of_shared_memory_alias_each_other() {
    let shared = |text: &str| {
        blocks(&format!(
            "#extension GL_EXT_shared_memory_block : require\nshared A {{ int a; }}; {text}"
        ))
    };
    lacks(shared(""), "Aliased");
    assert_eq!(
        ir(shared("shared B { int b; }; shared C { int c; };")).matches("Aliased").count(),
        3
    );
    refused(shared("shared int b;"), "either all shared memory");
}

#[test]
fn wrong_blocks_are_refused() {
    valid(blocks("uniform B { int a; }; buffer B { int b; }; void f() { int B; }"));
    for (text, message) in [
        ("uniform B { int a; }; uniform B { int b; };", "declared twice"),
        ("uniform B { int a; }; int B;", "names a block and something else"),
        ("uniform B { sampler2D s; };", "cannot be opaque"),
        ("uniform B { buffer int a; };", "another storage qualifier"),
        ("uniform B { int gl_a; };", "is reserved"),
        ("uniform B { layout(binding = 1) int a; };", "`binding` does not suit this block member"),
        ("uniform B { int a; } b[2][2];", "no arrays of arrays"),
        ("buffer B { int a[2][]; };", "only the outermost length"),
        ("buffer int a;", "only a block"),
        (
            "layout(push_constant, set = 0) uniform B { int a; };",
            "does not suit this push constant block",
        ),
        ("layout(push_constant) uniform B { int a; } b[2];", "cannot be an array"),
        (
            "layout(push_constant) uniform A { int a; }; layout(push_constant) uniform B { int b; };",
            "only one",
        ),
    ] {
        refused(blocks(text), message);
    }
}
