//! `lapidary dxil`. What it shares with `dxbc` is tested there.

use crate::Folder;

const SHADER: &str = "capability Shader
struct $Data [BufferBlock] { x: f32 [Offset(0)] }
var @data: Uniform $Data [DescriptorSet(1), Binding(3)]
entry GLCompute @main [LocalSize(1, 1, 1)]
fn @main() {
  %p = access @data, 0
  %x = load %p
  %y = fadd %x, 1.0
  store %p, %y
}
";

/// It needs shader model 6.1.
const MULTIVIEW: &str = "spirv 1.3
capability Shader, MultiView
var @view: Input u32 [BuiltIn(ViewIndex)]
var @out: Output u32 [Location(0)]
entry Vertex @main uses @view, @out
fn @main() {
  %view = load @view
  store @out, %view
}
";

fn has_part(container: &[u8], tag: &[u8]) -> bool {
    container.chunks(4).any(|word| word == tag)
}

fn map(folder: &Folder, name: &str) -> serde_json::Value {
    serde_json::from_slice(&folder.get(name)).unwrap()
}

#[test]
fn it_writes_a_container_a_listing_and_a_map() {
    let folder = Folder::new();
    let listing = folder.put("a.lir", SHADER).text("dxil a.lir -o a.dxil --asm --map a.json");
    assert!(listing.starts_with("; a.lir\n") && listing.contains("@dx.op."), "{listing}");
    assert!(has_part(&folder.get("a.dxil"), b"DXIL") && !has_part(&folder.get("a.dxil"), b"RTS0"));
    let map = map(&folder, "a.json");
    assert_eq!(map["bindings"][0]["space"], 1);
    assert!(
        map.get("root_signature").is_none() && map["bindings"][0].get("root_parameter").is_none()
    );
    let header = folder.text("dxil a.lir -o - --c-array shader");
    assert!(header.contains("shader[] = {\n\t0x43425844,"), "{header}");
}

#[test]
fn only_dxil_has_register_spaces() {
    let folder = Folder::new();
    folder
        .put("a.lir", SHADER)
        .run("dxil a.lir --map a.json --bind 0.0=t1,1.3=u7:space2")
        .succeeds();
    let binding = &map(&folder, "a.json")["bindings"][0];
    assert!(binding["register"] == "u7" && binding["space"] == 2, "{binding}");
    folder.run("dxil a.lir --asm --bind 1.3=u7:2").exits(2, &["space"]);
    folder.run("dxbc a.lir --asm --bind 1.3=u7:space2").exits(1, &["space"]);
}

#[test]
fn a_batch_goes_on_past_a_shader_that_needs_a_later_model() {
    let folder = Folder::new();
    folder.put("in/a.lir", SHADER).put("in/b.lir", MULTIVIEW);
    let ran = folder.run("dxil in --out-dir out --maps --shader-model 6.0");
    ran.exits(1, &["b.lir: ", "6.0", "1 shader written, 1 failed"]);
    assert_eq!(folder.list("out"), ["a.lir.dxil", "a.lir.dxil.json"]);
    folder.run("dxil in/b.lir --asm --shader-model 6.1").succeeds();
    folder.run("dxil in/a.lir --asm --shader-model 5.1").exits(2, &["from 6.0 to 6.6"]);
    folder.run("dxbc in/a.lir --asm --shader-model 6.0").exits(2, &["--shader-model"]);
}

#[test]
fn the_map_places_each_binding_in_the_root_signature() {
    let folder = Folder::new();
    folder
        .put("a.lir", SHADER)
        .run("dxil a.lir -o a.dxil --map a.json --root-signature")
        .succeeds();
    assert!(has_part(&folder.get("a.dxil"), b"RTS0"));
    let map = map(&folder, "a.json");
    assert!(map["bindings"][0]["root_parameter"] == 0 && map["bindings"][0]["table_offset"] == 0);
    let table = serde_json::json!([{ "type": "views", "descriptors": 1 }]);
    assert_eq!(map["root_signature"]["parameters"], table);
}

#[test]
fn a_tessellation_shader_takes_its_modes_from_the_other_stage() {
    let shader = |entry| format!("capability Shader, Tessellation\nentry {entry}\nfn @main() {{}}");
    let folder = Folder::new();
    folder.put("c.lir", shader("TessellationControl @main [OutputVertices(4)]"));
    folder
        .put("e.lir", shader("TessellationEvaluation @main [Quads, SpacingEqual, VertexOrderCw]"));
    folder.run("dxil c.lir --asm").exits(1, &["c.lir", "the other stage"]);
    folder.run("dxil c.lir --asm --other-stage e.lir --tessellation input_vertices=2").succeeds();
}
