//! GLSL and WGSL inputs.

use std::fs;
use std::path::Path;

use crate::Folder;

const GREY: &str = "#version 450
layout(location = 0) out vec4 colour;
void main() { colour = vec4(GREY); }
";

/// A folder that holds the project's examples under `in`.
fn examples() -> Folder {
    let folder = Folder::new();
    let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples");
    for entry in examples.read_dir().unwrap().flatten().filter(|entry| entry.path().is_file()) {
        let name = entry.file_name().into_string().unwrap();
        folder.put(&format!("in/{name}"), fs::read(entry.path()).unwrap());
    }
    folder
}

#[test]
fn the_examples_compile_the_same_on_any_number_of_threads() {
    let folder = examples();
    folder.run("opt in -j 1 --verify --strict --out-dir 1").succeeds();
    folder.run("opt in -j 2 --out-dir 2").succeeds();
    let names = folder.list("1");
    assert!(
        ["agate.frag.spv", "particles.wgsl.spv"]
            .iter()
            .all(|name| names.contains(&name.to_string()))
    );
    for name in names {
        assert_eq!(folder.get(&format!("1/{name}")), folder.get(&format!("2/{name}")), "{name}");
    }
}

#[test]
fn flags_stand_in_for_names_and_text() {
    let folder = Folder::new();
    let included = GREY.replace("layout", "#include <grey.h>\nlayout");
    folder.put("a.frag", GREY.replace("GREY", "0.5")).put("b.txt", GREY);
    folder.put("c d.frag.glsl", included).put("my lib/grey.h", b"// caf\xe9\n#define GREY 0.5");
    let expected = folder.run("opt a.frag -o -").succeeds();
    assert_eq!(folder.run("opt b.txt --stage frag -DGREY=0.5 -o -").succeeds(), expected);
    assert_eq!(folder.run("opt c~d.frag.glsl -I my~lib -o -").succeeds(), expected);
    assert_eq!(
        folder.pipe("opt - --stage frag -D GREY=0.5 -o -", GREY.as_bytes()).succeeds(),
        expected
    );
    assert_ne!(folder.run("opt b.txt --stage frag -D GREY -o -").succeeds(), expected);
    folder.run("opt b.txt -o -").exits(1, &["b.txt", "--stage"]);

    let wgsl = b"@compute @workgroup_size(1) fn go() {}";
    let module = folder.pipe("opt - --lang wgsl --entry go --target-env vulkan1.1 -o -", wgsl);
    assert_eq!(module.succeeds()[4..8], 0x1_0300u32.to_ne_bytes());
}

#[test]
fn an_error_quotes_its_line() {
    let folder = Folder::new();
    folder.put("a.frag", GREY);
    folder
        .run("opt a.frag -o a.spv")
        .exits(1, &["a.frag:3:", "void main() { colour = vec4(GREY); }"]);
    assert_eq!(folder.list(""), ["a.frag"]);
}

#[test]
fn source_is_never_overwritten() {
    let folder = Folder::new();
    folder.put("a.frag", GREY);
    folder.run("opt a.frag -DGREY -o ./a.frag").exits(1, &["would replace its source"]);
    assert_eq!(folder.get("a.frag"), GREY.as_bytes());
}

#[test]
fn no_output_replaces_the_source_or_what_it_includes() {
    let folder = Folder::new();
    let source = GREY.replace("layout", "#include \"grey.h\"\nlayout");
    folder.put("a.frag", &source).put("grey.h", "#define GREY 0.5");
    folder.put("good.frag", GREY.replace("GREY", "0")).put("bad.frag", source.clone() + "oops");
    for command in [
        "run a.frag --size 1x1 --png a.frag",
        "run a.frag --size 1x1 --png grey.h",
        "opt a.frag -o grey.h",
        "opt a.frag -o a.spv --depfile grey.h",
        "opt good.frag bad.frag --out-dir out --depfile grey.h",
        "dxbc a.frag --map grey.h",
        "explain a.frag --html grey.h",
        "report a.frag a.frag --html grey.h",
    ] {
        folder.run(command).exits(1, &["would replace"]);
        assert_eq!(
            [folder.get("a.frag"), folder.get("grey.h")],
            [source.as_bytes(), b"#define GREY 0.5"]
        );
    }
}

#[test]
fn source_that_is_too_deep_does_not_stop_a_batch() {
    let folder = Folder::new();
    let brackets = ["(".repeat(200_000), "0.5".into(), ")".repeat(200_000)].concat();
    folder.put("in/a.frag", GREY.replace("GREY", &brackets));
    folder.put("in/b.frag", "#include \"b.frag\"");
    folder.put("in/c.wgsl", format!("fn f() -> f32 {{ return {brackets}; }}"));
    folder.put("in/d.frag", GREY.replace("GREY", "0.5"));
    let causes = ["nests over 1023", "includes nest over 200", "over the limit of 50000 operators"];
    let ran = folder.run("opt in --out-dir out");
    ran.exits(1, &causes);
    ran.exits(1, &["1 shader written, 3 failed"]);
}

#[test]
fn every_command_takes_a_deep_expression() {
    let folder = Folder::new();
    folder.put("a.frag", GREY.replace("GREY", &["gl_FragCoord"; 30_000].join(" + ")));
    folder.run("opt -O0 a.frag -o a.spv").succeeds();
    folder.run("stats a.frag").succeeds();
    folder.run("reflect a.frag").succeeds();
}

#[test]
fn source_as_people_write_it_compiles() {
    let folder = Folder::new();
    for name in ["macro_swizzle.frag", "undef_vulkan.frag", "pragma_stage.glsl"] {
        let ir = folder.case(&format!("glsl/{name}")).text(&format!("print -O {name}"));
        assert!(ir.contains("entry Fragment") && ir.contains("store @o"), "{ir}");
        assert_eq!(ir.contains("3.0"), name == "undef_vulkan.frag", "{ir}");
    }
}

#[test]
fn an_include_may_lie_anywhere() {
    let folder = Folder::new();
    folder.put("in/a.frag", GREY.replace("layout", "#include \"../grey.h\"\nlayout"));
    assert!(folder.put("grey.h", "#define GREY 0.25").text("print in/a.frag").contains("0.25"));
}
