//! `lapidary link`.

use crate::Folder;

const VERTEX: &str = "capability Shader
var @position: Input f32x4 [Location(0)]
var @clip: Output f32x4 [BuiltIn(Position)]
var @unread: Output f32 [Location(0)]
var @captured: Output f32 [Location(1), XfbBuffer(0), XfbStride(4), Offset(0)]
var @uv: Output f32x4 [Location(2)]
var @twin: Output f32 [Location(3)]
var @flat_twin: Output f32 [Location(4)]
var @depth: Output f32 [Location(5)]
entry Vertex @main uses @position, @clip, @unread, @captured, @uv, @twin, @flat_twin, @depth
fn @main() {
  %p = load @position
  store @clip, %p
  %x = extract %p, 0
  %y = extract %p, 1
  %z = extract %p, 2
  %dear = sin %x
  store @unread, %dear
  store @captured, %y
  %uv = construct %x, %y, %dear, 0.25
  store @uv, %uv
  store @twin, %x
  store @flat_twin, %x
  store @depth, %z
}";

const FRAGMENT: &str = "capability Shader
var @uv: Input f32x4 [Location(2)]
var @twin: Input f32 [Location(3)]
var @flat_twin: Input f32 [Location(4), Flat]
var @depth: Input f32 [Location(5)]
var @a: Output f32x3 [Location(0)]
var @b: Output f32x3 [Location(1)]
entry Fragment @main uses @uv, @twin, @flat_twin, @depth, @a, @b [OriginUpperLeft]
fn @main() {
  %uv = load @uv
  %a = shuffle %uv, %uv, 0, 1, 3
  store @a, %a
  %twin = load @twin
  %flat = load @flat_twin
  %depth = load @depth
  %b = construct %twin, %flat, %depth
  store @b, %b
}";

fn linked(flags: &str) -> [String; 2] {
    let folder = Folder::new();
    folder.put("v.lir", VERTEX).put("f.lir", FRAGMENT);
    folder.run(&format!("link f.lir v.lir --verify --out-dir out{flags}")).succeeds();
    ["v", "f"].map(|stage| {
        String::from_utf8(folder.run(&format!("print out/{stage}.lir.spv")).succeeds()).unwrap()
    })
}

fn outputs(vertex: &str) -> Vec<&str> {
    vertex.lines().filter(|line| line.contains(": Output") && line.contains("Location")).collect()
}

#[test]
fn what_is_unread_constant_or_repeated_goes() {
    let [vertex, fragment] = linked("");
    let names: Vec<_> =
        outputs(&vertex).iter().map(|line| line[5..].split(':').next().unwrap()).collect();
    assert_eq!(names, ["captured", "uv", "flat_twin", "depth"]);
    assert!(
        !vertex.contains("sin") && !vertex.contains("0.25") && fragment.contains("0.25"),
        "{vertex}{fragment}"
    );
}

#[test]
fn packing_keeps_interpolations_and_captured_outputs_apart() {
    let [vertex, fragment] = linked(" --pack");
    assert_eq!(
        outputs(&vertex)[1..],
        ["var @uv_depth: Output f32x3 [Location(0)]", "var @flat_twin: Output f32 [Location(2)]"]
    );
    assert!(fragment.contains("var @flat_twin: Input f32 [Flat, Location(2)]"), "{fragment}");
}

#[test]
fn interfaces_that_do_not_match_are_named() {
    let refuse = |from, to, parts: &[&str]| {
        let folder = Folder::new();
        folder.put("v.lir", VERTEX).put("f.lir", FRAGMENT.replace(from, to));
        folder.run("link v.lir f.lir --out-dir out").exits(1, parts);
        assert!(folder.list("out").is_empty());
    };
    refuse("Location(5)", "Location(9)", &["`depth` (float at location 9) is no output"]);
    refuse("f32x4 [Location(2)", "f32x4 [Location(0)", &["`uv` (vec4 at", "`unread` (float at"]);
    refuse("entry Fragment", "entry Vertex", &["cannot follow"]);
}

#[test]
#[cfg(feature = "glsl")]
fn values_travel_through_tessellation_and_geometry() {
    let stages = [
        (
            "a.vert",
            "layout(location = 0) in vec4 p;
            layout(location = 0) out vec2 uv; layout(location = 1) out float lost;
            void main() { gl_Position = p; uv = p.xy; lost = sin(p.z); }",
        ),
        (
            "a.tesc",
            "layout(vertices = 3) out;
            layout(location = 0) in vec2 uv[]; layout(location = 1) in float lost[];
            layout(location = 0) out vec2 uv2[]; layout(location = 1) out float lost2[];
            layout(location = 2) out float shared_out[]; layout(location = 3) patch out float idle;
            void main() {
              uv2[gl_InvocationID] = uv[gl_InvocationID];
              lost2[gl_InvocationID] = lost[gl_InvocationID];
              shared_out[gl_InvocationID] = uv[0].x; idle = 1.5;
              barrier();
              gl_TessLevelOuter[gl_InvocationID] = shared_out[2];
            }",
        ),
        (
            "a.tese",
            "layout(triangles) in;
            layout(location = 0) in vec2 uv2[]; layout(location = 1) in float lost2[];
            layout(location = 0) out vec2 uv3; layout(location = 1) out float lost3;
            layout(location = 2) out float tint;
            void main() { uv3 = uv2[1] * gl_TessCoord.x; lost3 = lost2[0]; tint = 0.375; }",
        ),
        (
            "a.geom",
            "layout(triangles) in; layout(points, max_vertices = 2) out;
            layout(location = 0) in vec2 uv3[]; layout(location = 1) in float lost3[];
            layout(location = 2) in float tint[];
            layout(location = 0) out vec2 uv4; layout(location = 1) out float lost4;
            layout(location = 2) out float tint2; layout(location = 3) out float turn;
            void main() {
              uv4 = uv3[0]; lost4 = lost3[0]; tint2 = tint[0]; turn = 0.125; EmitVertex();
              uv4 = uv3[2]; lost4 = lost3[2]; tint2 = tint[2]; turn = 0.625; EmitVertex();
            }",
        ),
        (
            "a.frag",
            "layout(location = 0) in vec2 uv4; layout(location = 2) in float tint2;
            layout(location = 3) in float turn; layout(location = 0) out vec4 colour;
            void main() { colour = vec4(uv4, tint2, turn); }",
        ),
    ];
    let folder = Folder::new();
    stages.iter().for_each(|(name, text)| _ = folder.put(name, format!("#version 450\n{text}")));
    folder.run("link a.frag a.tese a.vert a.geom a.tesc --verify --out-dir out").succeeds();
    let texts = stages.map(|(name, _)| {
        String::from_utf8(folder.run(&format!("print out/{name}.spv")).succeeds()).unwrap()
    });
    let names = |text| {
        let names = outputs(text).into_iter().map(|line| line[5..].split(':').next().unwrap());
        names.collect::<std::collections::BTreeSet<_>>().into_iter().collect::<Vec<_>>().join(" ")
    };
    // Other invocations read `shared_out`, and `turn` differs from vertex to vertex.
    assert_eq!(
        texts.each_ref().map(|it| names(it)),
        ["uv", "shared_out uv2", "uv3", "turn uv4", "colour"]
    );
    assert_eq!(texts.each_ref().map(|it| it.contains("0.375")), [false, false, false, false, true]);
    assert!(!texts[0].contains("sin") && texts[3].contains("0.125") && texts[3].contains("0.625"));
}

#[test]
fn an_output_whose_type_no_other_variable_may_have_stays() {
    let declarations = "capability StorageInputOutput16
        var @half: Output f16 [Location(8)]
        struct $Block [Block] { f32 }
        var @blocks: Output array<$Block, 2> [Location(9)]
        entry Vertex @main uses @half, @blocks,";
    let folder = Folder::new();
    folder
        .put("v.lir", VERTEX.replace("entry Vertex @main uses", declarations))
        .put("f.lir", FRAGMENT);
    folder.run("link v.lir f.lir -O0 --out-dir out").succeeds();
    let vertex = String::from_utf8(folder.run("print out/v.lir.spv").succeeds()).unwrap();
    assert!(vertex.contains("@half: Output") && vertex.contains("@blocks: Output"), "{vertex}");
    assert!(!vertex.contains("@unread: Output"), "{vertex}");
}

#[test]
fn an_effect_happens_once_and_mistakes_are_named() {
    let declarations = "var @sampler: UniformConstant sampler [DescriptorSet(0), Binding(0)]
        @scale = spec 1 [SpecId(3)]
        entry Vertex";
    let folder = Folder::new();
    folder.put("v.lir", VERTEX.replace("entry Vertex", declarations)).put("f.lir", FRAGMENT);
    let link = |flags| folder.run(&format!("link v.lir f.lir --out-dir out {flags}"));
    link("--passes switch-descriptor-set=1:2,switch-descriptor-set=0:1").succeeds();
    let vertex = String::from_utf8(folder.run("print out/v.lir.spv").succeeds()).unwrap();
    assert!(vertex.contains("DescriptorSet(1)"), "{vertex}");
    link("--preserve-interface").exits(1, &["cannot preserve"]);
    link("--spec scael=2").exits(1, &["no stage has `scael`", "scale (id 3"]);
}

#[test]
fn no_stage_is_written_unless_all_can_be() {
    let folder = Folder::new();
    folder.put("in/a/v.lir", VERTEX).put("in/b/f.lir", FRAGMENT).put("out/b", "a file");
    folder.run("link in --out-dir out").exits(1, &["cannot write", "f.lir.spv"]);
    assert_eq!(folder.list("out"), ["b"]);
}
