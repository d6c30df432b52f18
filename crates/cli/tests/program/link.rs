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
