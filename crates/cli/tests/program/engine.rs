//! The optimiser's flags, and what happens when it refuses or fails.

use crate::{Folder, instruction, module};

/// Has something for each flag to keep, remove or change.
const SHADER: &str = r#"spirv 1.4
capability Shader
struct $Data [Block] { x: f32 [Offset(0)] }
var @data: StorageBuffer $Data [DescriptorSet(0), Binding(0)]
var @spare_buffer: StorageBuffer $Data [DescriptorSet(0), Binding(1)]
var @spare_input: Input u32x3 [BuiltIn(LocalInvocationId)]
@spare_constant = spec 4 [SpecId(0)]
entry GLCompute @main uses @data, @spare_buffer, @spare_input [LocalSize(1, 1, 1)]

fn @twice(%x: f32) -> f32 {
  %sum = fadd %x, %x
  return %sum
}

fn @main() {
  %p = access @data, 0
  %x = load %p
  %unused = cos %x
  %root = sqrt 2.0
  %y = call @twice(%x)
  %z = fmul %y, %root
  store %p, %z
}
"#;

fn shader() -> Folder {
    let folder = Folder::new();
    folder.put("a.lir", SHADER).run("opt -O0 a.lir -o a.spv").succeeds();
    folder
}

fn text(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap()
}

/// [`module`] with these instructions before the one at this word.
fn module_with(word: usize, instructions: &[Vec<u8>]) -> Vec<u8> {
    let mut bytes = module(1);
    bytes.splice(word * 4..word * 4, instructions.concat());
    bytes[12..16].copy_from_slice(&100u32.to_ne_bytes());
    bytes
}

#[test]
fn what_print_shows_is_an_input() {
    let folder = shader();
    let printed = text(folder.run("print a.spv").succeeds());
    folder.put("in/b.lir", format!("\u{feff}{}", printed.replace('\n', "\r\n")));
    folder.run("opt -O0 in --out-dir out").succeeds();
    assert_eq!(folder.get("out/b.lir.spv"), folder.get("a.spv"));
    assert_eq!(text(folder.pipe("print - --lang lir", printed.as_bytes()).succeeds()), printed);

    folder
        .put("bad.lir", "; é\nfn @f() {\n  %\"é\" = iadd 1, %gone\n}")
        .put("bare.lir", "fn @f() {}");
    folder.run("print bad.lir").exits(1, &["bad.lir:3:18", "iadd 1, %gone", "not defined"]);
    assert_eq!(folder.text("print bare.lir"), "fn @f() {\n}\n");
    folder.run("opt bare.lir -o -").exits(1, &["bare.lir", "entry point"]);
}

#[test]
fn either_byte_order_gives_the_same_module() {
    let folder = shader();
    let swapped: Vec<u8> =
        folder.get("a.spv").chunks(4).flat_map(|it| it.iter().rev()).copied().collect();
    assert_eq!(
        folder.pipe("opt - -o -", &swapped).succeeds(),
        folder.run("opt a.spv -o -").succeeds()
    );
}

#[test]
fn an_invalid_module_is_named_with_the_word_and_the_cause() {
    let folder = Folder::new();
    // %5 = OpIAdd %2 %6 %6, before the OpReturn.
    folder.put("a.spv", module_with(33, &[instruction(128, &[2, 5, 6, 6])]));
    for command in ["opt a.spv -o b.spv", "print a.spv"] {
        folder.run(command).exits(1, &["a.spv: word 33: %6 is used where it is not defined"]);
    }
    assert_eq!(folder.list(""), ["a.spv"]);
}

#[test]
fn something_unknown_leaves_the_module_unchanged() {
    let folder = Folder::new();
    folder.put("a.spv", module_with(5, &[instruction(17, &[99_999])]));
    folder.run("opt a.spv --strip -o b.spv").exits(1, &["a.spv", "Capability 99999"]);
    assert_eq!(folder.list(""), ["a.spv"]);
    folder.run("opt a.spv --strict -o b.spv").exits(
        0,
        &["a.spv", "unchanged", "does not support unknown Capability 99999", "another tool"],
    );
    assert_eq!(folder.get("b.spv"), folder.get("a.spv"));
}

#[test]
fn an_internal_error_leaves_the_module_unchanged_unless_strict() {
    // The group's decoration is as long as an instruction can be, and the member's would be longer.
    let semantic = [&[5, 5635][..], &[0x6161_6161; 0xffff - 4], &[0]].concat();
    let declarations = [
        instruction(5632, &semantic), // OpDecorateString %5 UserSemantic "aaaa..."
        instruction(73, &[5]),        // %5 = OpDecorationGroup
        instruction(75, &[5, 7, 0]),  // OpGroupMemberDecorate %5 %7 0
        instruction(22, &[6, 32]),    // %6 = OpTypeFloat 32
        instruction(30, &[7, 6]),     // %7 = OpTypeStruct %6
        instruction(32, &[8, 6, 7]),  // %8 = OpTypePointer Private %7
        instruction(59, &[8, 9, 6]),  // %9 = OpVariable %8 Private
    ];
    let folder = Folder::new();
    folder.put("a.spv", module_with(21, &declarations));
    folder.run("opt -O0 a.spv --strict -o b.spv").exits(1, &["error: a.spv: internal error"]);
    assert_eq!(folder.list(""), ["a.spv"]);
    folder
        .run("opt -O0 a.spv -o b.spv")
        .exits(0, &["warning: a.spv", "internal error", "unchanged"]);
    assert_eq!(folder.get("b.spv"), folder.get("a.spv"));
}

#[test]
fn the_thread_count_changes_no_byte() {
    let folder = Folder::new();
    for n in 0..20 {
        let calls = "  %y = call @twice(%x)\n".to_owned()
            + &(0..n)
                .map(|at| format!("  %{at} = call @twice({at}.5)\n  store %p, %{at}\n"))
                .collect::<String>();
        folder.put(&format!("in/{n}.lir"), SHADER.replace("  %y = call @twice(%x)\n", &calls));
    }
    folder.run("opt in -j 1 --out-dir 1").exits(0, &["20 shaders written"]);
    folder.run("opt in -j 2 --out-dir 2").exits(0, &["20 shaders written"]);
    for n in 0..20 {
        let alone = folder.run(&format!("opt in/{n}.lir -o -")).succeeds();
        assert_eq!(folder.get(&format!("1/{n}.lir.spv")), alone);
        assert_eq!(folder.get(&format!("2/{n}.lir.spv")), alone);
    }
}

#[test]
fn calls_that_must_stay_are_warned_of_if_all_should_go() {
    let folder = Folder::new();
    let text = "capability Shader
        var @in: Input f32 [Location(0)]
        entry Fragment @main uses @in [OriginUpperLeft]
        fn @cut() {
          %x = load @in
          %below = flt %x, 0.5
          if %below { discard }
        }
        fn @main() {
          loop {
            %x = load @in
            %done = flt 1.0, %x
            break if %done
            %odd = flt 0.0, %x
            continue if %odd
            %y = load @in
          } continuing {
            call @cut()
          }
        }";
    folder.put("a.lir", text).put("b.lir", text.replace("} continuing {", ""));
    folder.run("opt a.lir --inline=all -o a.spv").exits(0, &["warning: a.lir: calls of `cut`"]);
    for quiet in ["opt a.lir -o a.spv", "opt b.lir --inline=all -o b.spv"] {
        let ran = folder.run(quiet);
        assert_eq!((ran.code, &*ran.stderr), (Some(0), ""));
    }
}
