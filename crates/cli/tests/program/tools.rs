//! `--spec`, `--uniform`, `reflect`, `stats` and `report`.

use serde_json::{Value, json};

use crate::{Folder, instruction, module};

const SHADER: &str = "capability Shader
@count: i32 = spec 4 [SpecId(3)]
@wide: u32 = spec 8 [SpecId(0)]
@size = construct @wide, 2, 1 [BuiltIn(WorkgroupSize)]
struct $Params [Block] {
  scale: f32 [Offset(0)]
  weights: array<f32x2, 2, stride 16> [Offset(16)]
  turn: f32x2x3 [Offset(48), RowMajor, MatrixStride(16)]
}
var @params: Uniform $Params [DescriptorSet(0), Binding(1)]
struct $Data [BufferBlock] { index: u32 [Offset(0)], values: array<f32, stride 4> [Offset(4)] }
var @data: Uniform $Data [DescriptorSet(0), Binding(0)]
var @spare: UniformConstant array<sampled<image<f32, Cube>>, 3> [DescriptorSet(1), Binding(0)]
var @tile: Workgroup array<f32x3, @count>
entry GLCompute @main [LocalSize(1, 1, 1)]
fn @main() {
  %at = access @data, 0
  %index = load %at
  %p = access @params, 0
  %scale = load %p
  %q = access @params, 1, %index, 1
  %weight = load %q
  %count: f32 = stof @count
  %a = fmul %scale, %count
  %b = fadd %a, %weight
  %t = access @tile, 0, 0
  store %t, 0.0
  %out = access @data, 1, 0
  store %out, %b
}";

fn folder() -> Folder {
    let folder = Folder::new();
    folder.put("in/a.lir", SHADER);
    folder
}

#[test]
fn fixed_values_win_over_the_buffer_and_the_layout_stays() {
    let folder = folder();
    folder.text("opt in/a.lir -Os -o b.spv --spec count=-2 --spec count=3 --uniform params.scale=0.5 --uniform Params.weights[1]=1,20",
    );
    for (index, result) in [(0, "8.5"), (1, "21.5")] {
        let ran =
            folder.text(&format!("run b.spv --set data={index},0 --set params.weights=7,7,7,7"));
        assert!(ran.contains(result), "{ran}");
    }
    let interface = folder.text("reflect b.spv");
    assert!(
        interface.contains("+48") && interface.contains("wide = 8") && !interface.contains("count"),
        "{interface}"
    );
}

#[test]
fn a_wrong_name_or_value_lists_what_there_is() {
    let refuse = |flag, parts: &[&str]| {
        folder().run(&format!("opt in/a.lir -o b.spv {flag}")).exits(1, parts)
    };
    refuse("--spec cuont=1", &["`cuont`", "count (id 3, int), wide (id 0, uint)"]);
    refuse("--spec 0=-1", &["from 0 to 4294967295", "wide (id 0, uint)"]);
    refuse("--uniform data.index=1", &["`data.index`", "params.scale, params.weights"]);
    refuse("--uniform params.weights=1,2", &["more numbers"]);
}

#[test]
fn reflection_gives_the_interface() {
    let found: Value = serde_json::from_str(&folder().text("reflect in/a.lir --json")).unwrap();
    let (entry, bindings) = (&found["entry_points"][0], &found["bindings"]);
    assert_eq!(entry["workgroup_size"], json!([8, 2, 1]));
    assert_eq!(entry["workgroup_size_ids"], json!([0, null, null]));
    assert_eq!(entry["shared_bytes"], 64);
    let brief =
        |it: &Value| json!([it["name"], it["kind"], it["count"], it["used"], it["block"]["size"]]);
    assert_eq!(brief(&bindings[0]), json!(["data", "storage_buffer", 1, true, 4]));
    assert_eq!(brief(&bindings[1]), json!(["params", "uniform_buffer", 1, true, 80]));
    assert_eq!(brief(&bindings[2]), json!(["spare", "combined_image_sampler", 3, false, null]));
    let turn = &bindings[1]["block"]["members"][2];
    assert_eq!(
        json!([turn["type"], turn["offset"], turn["row_major"]]),
        json!(["mat3x2", 48, true])
    );
    assert_eq!(
        found["spec_constants"][1],
        json!({"id": 3, "name": "count", "type": "int", "default": "4"})
    );
}

#[test]
fn a_report_compares_folders_or_stored_statistics() {
    let folder = folder();
    folder.text("opt in --out-dir out");
    let stored = folder.text("stats in --json");
    let shader = &serde_json::from_str::<Value>(&stored).unwrap()["shaders"][0];
    let figures = ["name", "instructions", "loads", "stores", "arithmetic", "peak_live"]
        .map(|it| &shader[it]);
    assert_eq!(json!(figures), json!(["a.lir", 14, 3, 2, 3, 3]));
    folder.put("old.json", format!("\u{feff}{}", stored.replace('\n', "\r\n")));

    let report = folder.text("report old.json out --fail-on-regression 0 --html r.html");
    assert!(report.contains("1 shaders compared") && report.contains("-14.3%"), "{report}");
    assert_eq!(report, folder.text("report in out"));
    folder.run("report out in --fail-on-regression 10").exits(1, &["over 10%", "a.lir"]);
    folder.text("report out in --fail-on-regression 20%");
    folder.put("new.json", stored.replace("\"version\": 1", "\"version\": 2"));
    folder.run("report new.json out").exits(1, &["newer"]);
}

#[test]
fn statistics_count_debug_info_only_as_bytes() {
    const DEBUG_NO_SCOPE: u32 = 24;
    const DEBUG_NO_LINE: u32 = 104;
    let string = |text: &[u8]| -> Vec<u32> {
        text.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
    };
    let declarations = [
        instruction(10, &string(b"SPV_KHR_non_semantic_info\0\0\0")), // OpExtension
        instruction(11, &[vec![5], string(b"NonSemantic.Shader.DebugInfo.100\0\0\0\0")].concat()),
    ];
    let code =
        [instruction(12, &[2, 6, 5, DEBUG_NO_SCOPE]), instruction(12, &[2, 7, 5, DEBUG_NO_LINE])];
    let (plain, mut debug) = (module(1), module(1));
    let (bound, after_capability, before_return) = (12..16, 28, plain.len() - 8);
    debug.splice(before_return..before_return, code.concat());
    debug.splice(after_capability..after_capability, declarations.concat());
    debug.splice(bound, 8u32.to_ne_bytes());

    for bytes in [plain, debug] {
        let stats = Folder::new().put("in/a.spv", &bytes).text("stats in --json");
        let shader = &serde_json::from_str::<Value>(&stats).unwrap()["shaders"][0];
        let figures = ["instructions", "arithmetic", "bytes"].map(|it| &shader[it]);
        assert_eq!(json!(figures), json!([1, 0, bytes.len()]));
    }
}
