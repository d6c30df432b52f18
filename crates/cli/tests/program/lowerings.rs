//! Lowerings and effects are passes like any other: listed, explained, disabled, fuelled and bisected.

use crate::Folder;

fn folder() -> Folder {
    let folder = Folder::new();
    folder.put(
        "a.lir",
        "capability Shader
        struct $B [BufferBlock] { f32x2 [Offset(0)] }
        var @b: Uniform $B [DescriptorSet(0), Binding(0)]
        entry GLCompute @main [LocalSize(1, 1, 1)]
        fn @main() {
          %p = access @b, 0
          %x = load %p
          %y = exp %x
          store %p, %y
        }",
    );
    folder
}

/// An effect that `print` shows, and then two lowerings.
const ALL_THREE: &str = "a.lir --passes compact-ids --lower explicit-offsets,scalarize";

/// Which of them have run.
fn ran(flags: &str) -> [bool; 3] {
    let text = folder().text(&format!("print {ALL_THREE} {flags}"));
    [text.contains("ids compact"), text.contains("= offset"), text.matches("= exp").count() == 2]
}

#[test]
fn they_are_listed_with_their_kinds() {
    let text = Folder::new().text("passes");
    let kind = |name| {
        let mut rows = text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>());
        rows.find(|row| row[0] == name).map(|row| row[1])
    };
    assert_eq!(kind("number-values"), Some("optimisation"));
    assert_eq!(kind("compact-ids"), Some("effect"));
    // `source-mods` only makes a view of the result.
    for name in lapidary::lower::Lowerings::names().filter(|&name| name != "source-mods") {
        assert_eq!(kind(name), Some("lowering"), "{name}");
    }
}

#[test]
fn they_are_explained() {
    let folder = folder();
    let text = folder.text(&format!("explain {ALL_THREE}"));
    folder.run(&format!("explain {ALL_THREE} --html a.html")).succeeds();
    let page = String::from_utf8(folder.get("a.html")).unwrap();
    for (kind, name) in
        [("effect", "compact-ids"), ("lowering", "explicit-offsets"), ("lowering", "scalarize")]
    {
        assert!(text.contains(&format!("{kind} `{name}`")), "{text}");
        assert!(page.contains(&format!("\"name\":\"{name}\"")), "the page has no step for {name}");
    }
}

#[test]
fn they_can_be_disabled() {
    assert_eq!(ran("--disable compact-ids"), [false, true, true]);
    assert_eq!(ran("--disable explicit-offsets"), [true, false, true]);
    assert_eq!(ran("--disable scalarize"), [true, true, false]);
}

#[test]
fn each_draws_one_unit_of_fuel() {
    for fuel in 0..4 {
        assert_eq!(ran(&format!("--fuel {fuel}")), [0, 1, 2].map(|earlier| earlier < fuel));
    }
}

#[test]
fn one_that_the_target_needs_runs_without_fuel_and_cannot_be_disabled() {
    let folder = folder();
    for (command, needed) in [
        ("opt a.lir -o out --lower explicit-offsets", "buffer-views"),
        ("dxbc a.lir -o out", "explicit-offsets"),
    ] {
        (0..3).for_each(|fuel| _ = folder.run(&format!("{command} --fuel {fuel}")).succeeds());
        folder.run(&format!("{command} --disable {needed}")).exits(1, &[needed, "needs it"]);
    }
}

#[test]
fn bisection_finds_the_one_that_changes_a_result() {
    for (flags, culprit) in [
        ("--passes compact-ids,relax-floats,relaxed-to-half", "relaxed-to-half"),
        // It defines `exp` by `exp2`, which rounds differently.
        ("--passes compact-ids --lower explicit-offsets,scalarize,late-rules", "late-rules"),
    ] {
        let ran = folder().run(&format!("check a.lir --exact {flags}"));
        ran.exits(1, &[]);
        let text = String::from_utf8(ran.stdout).unwrap();
        assert!(text.contains(&format!("At fault is the pass `{culprit}`")), "{text}");
    }
}

#[test]
fn one_that_the_target_needs_cannot_be_disabled() {
    for command in ["opt -o a.spv", "check"] {
        let ran = folder()
            .run(&format!("{command} a.lir --lower explicit-offsets --disable buffer-views"));
        assert!(
            ran.stderr.contains("cannot be disabled") && !ran.stderr.contains("internal"),
            "{}",
            ran.stderr
        );
    }
}

#[test]
fn lowered_text_can_be_reflected() {
    let folder = folder();
    folder.put("b.lir", folder.text("print a.lir --lower explicit-offsets"));
    assert_eq!(folder.text("reflect b.lir"), folder.text("reflect a.lir"));
}

#[test]
fn text_that_is_beyond_spirv_only_until_it_is_optimised_compiles() {
    let folder = folder();
    let text = folder
        .text("print a.lir")
        .replace("%x =", "%dead: ptr<Uniform, u32> = offset @b, 0, 4, 0\n%x =");
    folder.put("b.lir", text);
    assert_eq!(folder.run("opt b.lir -o -").succeeds(), folder.run("opt a.lir -o -").succeeds());
}

#[test]
fn every_command_refuses_text_that_breaks_a_rule_of_spirv() {
    let folder = folder();
    folder.put("b.lir", folder.text("print a.lir").replace("LocalSize(1, 1, 1)", "LocalSize(8)"));
    for command in ["opt -o b.spv", "dxbc --asm", "stats", "explain", "reflect"] {
        let ran = folder.run(&format!("{command} b.lir"));
        assert!(
            ran.code == Some(1) && ran.stderr.contains("not valid as SPIR-V"),
            "{command}: {}",
            ran.stderr
        );
    }
}
