//! WGSL means what its specification says.

use crate::Folder;

/// The numbers that a compute shader's body leaves in `io`, which must not depend on optimising.
#[track_caller]
fn computes(declarations: &str, ty: &str, body: &str, inputs: &str) -> String {
    let folder = Folder::new();
    let text = format!(
        "@group(0) @binding(0) var<storage, read_write> io: array<{ty}>; {declarations}
         @compute @workgroup_size(1) fn main() {{ {body} }}"
    );
    folder.put("a.wgsl", text).text("opt a.wgsl --verify --strict -o a.spv");
    let run = |file| folder.text(&format!("run {file} --set io={inputs}"));
    assert_eq!(run("a.wgsl"), run("a.spv"));
    numbers(&run("a.spv"))
}

fn numbers(printed: &str) -> String {
    printed.split_once('=').unwrap().1.replace(['[', ']', ' ', '\n'], "")
}

#[test]
fn shift_counts_wrap() {
    let body =
        "let n = u32(io[2]); io[0] <<= n; io[1] >>= n; io[2] = i32((vec2u(8) >> vec2u(n)).y);";
    assert_eq!(computes("", "i32", body, "3,-8,33"), "6,-4,4");
}

#[test]
fn division_and_bit_fields_are_defined_for_all_operands() {
    let body = "let zero = io[0]; let least = io[1]; let minus = io[2]; let far = u32(io[3]);
        io[0] = 7 / zero; io[1] = least / minus; io[2] = 7 % zero + least % minus;
        io[3] = extractBits(least, 28u, far) + insertBits(0, minus, far, far);";
    assert_eq!(computes("", "i32", body, "0,-2147483648,-1,40"), "7,-2147483648,0,-8");
}

#[test]
fn floats_convert_clamp_and_step_whatever_their_order() {
    let body = "let big = io[0]; let one = io[1]; let zero = io[2];
        io[0] = f32(u32(-big)) + f32(i32(big) == 2147483520);
        io[1] = smoothstep(one, zero, 0.25);
        io[2] = clamp(0.5, one, zero);";
    assert_eq!(computes("", "f32", body, "1e20,1,0"), "1.0,0.84375,0.0");
}

#[test]
fn variables_start_as_zero_and_indices_stay_in_bounds() {
    let body = "for (var i = 0u; i < 2u; i++) { var fresh: u32; fresh += 1u; io[1] = fresh; }
        let far = io[0]; var local = array(1u, 2u);
        io[0] = near[far] + own + local[far]; io[far] = 9u;";
    let declarations = "var<workgroup> near: array<u32, 3>; var<private> own: u32;";
    assert_eq!(computes(declarations, "u32", body, "100,0,0"), "2,1,9");
}

#[test]
fn an_index_into_a_buffer_stays_in_its_array() {
    let ran = Folder::new().case("wgsl/fixed_array.wgsl").text("run fixed_array.wgsl --groups 5");
    assert!(ran.contains("b: u32 = 0") && ran.contains("1, 1"), "{ran}");
}

#[test]
fn workgroup_memory_has_no_layout_and_keeps_its_values() {
    let text = Folder::new().case("wgsl/shared_layout.wgsl").text("print shared_layout.wgsl");
    assert!(
        text.contains("Workgroup array<$P.1, 64>") && text.contains("$P.1 {\n  a: f32\n"),
        "{text}"
    );
    let body = "near = io[0]; near[1][5] += 10u; io[1] = near;";
    let grid = "array<array<u32, 6>, 2>";
    let found = computes(&format!("var<workgroup> near: {grid};"), grid, body, "1,2*10,3,0*12");
    assert!(found.ends_with("1,2,2,2,2,2,2,2,2,2,2,13"), "{found}");
}

#[test]
fn built_ins_are_as_vulkan_wants_them() {
    let folder = Folder::new();
    let text = folder.case("wgsl/sample_mask.wgsl").text("print -O sample_mask.wgsl");
    assert!(text.contains("Output array<u32, 1> [BuiltIn(SampleMask)]"), "{text}");
    let text = folder.case("wgsl/points.wgsl").text("print -O points.wgsl");
    let size = text.lines().find(|line| line.contains("PointSize")).unwrap();
    assert!(text.contains(&format!("store {}, 1.0", &size[4..size.find(':').unwrap()])), "{text}");
}

#[test]
fn a_discarded_pixel_still_helps_its_neighbours() {
    let folder = Folder::new();
    let ran = folder.case("wgsl/discard.wgsl").run("run discard.wgsl --png d.png --size 4x2");
    assert_eq!((ran.code, &*ran.stderr), (Some(0), ""));
    let mut picture =
        png::Decoder::new(std::io::Cursor::new(folder.get("d.png"))).read_info().unwrap();
    let mut pixels = [0; 32];
    picture.next_frame(&mut pixels).unwrap();
    assert_eq!(pixels[..], [0, 0, 0, 0, 255, 0, 0, 255].repeat(4));
}

#[test]
fn discard_demotes_wherever_that_can_be_seen() {
    for (body, demotes) in [
        ("cut(x); y = slope(x);", true),
        ("for (var i = 0; i < 2; i++) { y += slope(x); cut(x); }", true),
        ("loop { continuing { if (x < 0) { discard; } break if x < 1; } }", true),
        ("y = slope(x); cut(y);", false),
    ] {
        let text = format!(
            "fn cut(x: f32) {{ if (x < 0) {{ discard; }} }}
             fn slope(x: f32) -> f32 {{ return dpdx(x); }}
             @fragment fn main(@location(0) x: f32) -> @location(0) f32 {{ var y = x; {body} return y; }}"
        );
        let ir = Folder::new().put("a.wgsl", text).text("print a.wgsl");
        assert_eq!(
            [ir.contains("  demote"), ir.contains("  discard")],
            [demotes, !demotes],
            "{ir}"
        );
    }
}

#[test]
fn a_bias_is_clamped() {
    let text = "@group(0) @binding(0) var t: texture_2d<f32>; @group(0) @binding(1) var s: sampler;
        @fragment fn main() -> @location(0) vec4f { return textureSampleBias(t, s, vec2f(), -20.0); }";
    assert!(Folder::new().put("a.wgsl", text).text("print -O a.wgsl").contains("bias: -16.0"));
}

#[test]
fn an_override_is_set_by_id_or_name_in_every_command() {
    let folder = Folder::new();
    folder.case("wgsl/override.wgsl");
    for key in ["0", "gain"] {
        folder.text(&format!("opt override.wgsl --spec {key}=3.0 -o a.spv"));
        assert_eq!(numbers(&folder.text("run a.spv --set buf=2")), "6.0");
    }
    assert_eq!(numbers(&folder.text("run override.wgsl --set buf=2 --set gain=4")), "8.0");
    assert!(folder.text("print -O override.wgsl --spec gain=7").contains("7.0"));
    assert!(folder.text("dxbc override.wgsl --spec gain=7 --asm").contains("7.0"));
    folder.text("explain override.wgsl --spec gain=7");
    folder.text("check override.wgsl --spec gain=7");
    folder.text("check override.wgsl a.spv --spec gain=3");
    folder.run("check override.wgsl a.spv").exits(1, &[]);
    folder.run("opt override.wgsl --spec gian=1 -o -").exits(1, &["`gian`", "gain (id 0, f32)"]);
    folder.run("opt override.wgsl --spec 0=loud -o -").exits(1, &["takes a number"]);
}

#[test]
fn overrides_size_workgroups_and_arrays_and_follow_one_another() {
    let text = "override side: i32;
        override area = side * side;
        var<workgroup> tile: array<f32, area>;
        @compute @workgroup_size(side, side) fn main() { tile[0] = 1.0; }";
    let folder = Folder::new();
    let ir = folder.put("a.wgsl", text).text("print a.wgsl --spec side=3");
    assert!(
        ir.contains("LocalSize(3, 3, 1)")
            && ir.contains("@area = 9\nvar @tile: Workgroup array<f32, @area>"),
        "{ir}"
    );
    assert!(folder.text("print a.wgsl --spec side=3 --spec area=5").contains("@area = 5\n"));
    folder.run("print a.wgsl").exits(1, &["`side` has no default", "--spec side="]);
    for wrong in ["side=0", "side=-2", "side=2 --spec area=0", "side=1.5"] {
        folder.run(&format!("print a.wgsl --spec {wrong}")).exits(1, &["a.wgsl"]);
    }
}

#[test]
fn linked_stages_take_the_overrides_that_they_have() {
    let folder = Folder::new();
    folder.put("a.wgsl", "@vertex fn main() -> @builtin(position) vec4f { return vec4f(); }");
    folder.put(
        "b.wgsl",
        "override red: f32; @fragment fn main() -> @location(0) f32 { return red; }",
    );
    folder.text("link a.wgsl b.wgsl --spec red=0.25 --out-dir out");
    assert!(folder.text("print out/b.wgsl.spv").contains("0.25"));
    folder
        .run("link a.wgsl b.wgsl --spec red=1 --spec green=1 --out-dir out")
        .exits(1, &["`green`"]);
}

/// The IR of a fragment shader's body, which has a non-uniform `i`.
fn with_binding_arrays(body: &str) -> String {
    let text = format!(
        "enable wgpu_binding_array; struct Data {{ x: u32, rest: array<u32> }}
        @group(0) @binding(0) var few: binding_array<texture_2d<f32>, 4>;
        @group(0) @binding(1) var many: binding_array<texture_2d<f32>>;
        @group(0) @binding(2) var<storage, read_write> three: binding_array<Data, 3>;
        @group(0) @binding(3) var<storage, read_write> data: binding_array<Data>;
        @group(0) @binding(4) var s: sampler;
        @group(0) @binding(5) var pair: binding_array<sampler, 2>;
        @fragment fn main(@location(0) @interpolate(flat) i: u32) -> @location(0) f32 {{ {body} }}"
    );
    Folder::new().put("a.wgsl", text).text("print a.wgsl -O --verify --strict")
}

#[test]
fn only_a_binding_array_with_a_length_is_clamped() {
    let clamps = |ir: &str| ir.matches("umin").count();
    let ir =
        with_binding_arrays("data[i].x = data[1].x; return textureSample(many[i], s, vec2f()).x;");
    assert!(clamps(&ir) == 0 && ir.contains("RuntimeDescriptorArray"), "{ir}");
    assert!(ir.contains("array<image<f32, 2D>>") && ir.contains("array<$Data>"), "{ir}");
    for body in [
        "return f32(textureNumLevels(few[i]) + textureNumLevels(many[i]));",
        "return f32(arrayLength(&three[i].rest));",
        "return f32(data[i].rest[i]);",
    ] {
        let ir = with_binding_arrays(body);
        assert_eq!(clamps(&ir), 1, "{ir}");
    }
}

#[test]
fn what_is_made_of_a_non_uniform_descriptor_is_non_uniform() {
    for (body, inst, is_marked) in [
        ("return textureSample(many[i], s, vec2f()).x;", "combine", true),
        ("return textureSample(few[1], pair[i], vec2f()).x;", "combine", true),
        ("return textureSample(few[1], s, vec2f()).x;", "combine", false),
        ("return f32(arrayLength(&data[i].rest));", "access @data", true),
    ] {
        let ir = with_binding_arrays(body);
        let line = ir.lines().find(|line| line.contains(inst)).unwrap();
        assert_eq!(line.contains("non_uniform"), is_marked, "{ir}");
        assert_eq!(ir.contains("ArrayNonUniformIndexing"), is_marked, "{ir}");
    }
}
