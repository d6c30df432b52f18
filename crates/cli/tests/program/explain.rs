//! `lapidary explain`.

use crate::Folder;

const SHADER: &str = r#"capability Shader
@file = string "a\x1b[2J.comp"
debug Source(GLSL, 450, @file, "one\ntwo\nthree </script><img src=x>\nfour\nfive")
struct $B [BufferBlock] { u32 [Offset(0)] }
var @a: Uniform $B [DescriptorSet(0), Binding(0)]
var @b: Uniform $B [DescriptorSet(0), Binding(1)]
entry GLCompute @main [LocalSize(1, 1, 1)]
fn @"</script><img src=x>"(%x: u32) -> u32 {
  %half = udiv %x, 2 at @file:1:0
  return %half
}
fn @main() {
  %p = access @a, 0
  %q = access @b, 0
  %x = load %p at @file:2:0
  %y = load %p at @file:2:0
  %sum = imul %x, %y
  %half = call @"</script><img src=x>"(%sum) at @file:3:0
  store %q, %half at @file:4:0
  %z = load %p at @file:5:0
  control_barrier Workgroup, Workgroup, 0
  store %q, %z
}"#;

#[test]
fn it_says_by_line_what_happened_and_why_not() {
    let folder = Folder::new();
    let text =
        String::from_utf8(folder.put("a.lir", SHADER).run("explain a.lir").succeeds()).unwrap();
    for part in [
        "a\\u{1b}[2J.comp:1: one\n  rule `udiv-power`",
        ":2: two\n  combined this load",
        "inlined `</script><img src=x>`",
        ":5: five\n  this load was kept: the store on line 4 may alias it; declare one of the buffers `restrict`",
    ] {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
    let strict =
        String::from_utf8(folder.run("explain a.lir --assume-no-alias").succeeds()).unwrap();
    assert!(!strict.contains("was kept"), "{strict}");
}

#[test]
fn a_file_that_the_ir_names_is_not_read() {
    let (folder, shader) = (Folder::new(), SHADER.replace("a\\x1b[2J.comp", "other.txt"));
    folder.put("other.txt", "private\n").put("a.LIR", &shader).put("a.txt", &shader);
    for args in ["explain a.LIR", "explain a.txt --lang lir"] {
        let text = String::from_utf8(folder.run(args).succeeds()).unwrap();
        assert!(text.contains("other.txt:1: one"), "{text}");
    }
}

#[test]
fn names_cannot_end_the_data_of_the_page() {
    let folder = Folder::new();
    folder.put("a.lir", SHADER).run("explain a.lir --html a.html").succeeds();
    let page = String::from_utf8(folder.get("a.html")).unwrap();
    assert!(page.contains("\\u003c/script>\\u003cimg src=x>") && !page.contains("<img"));
}

#[cfg(feature = "glsl")]
#[test]
fn lines_before_in_and_after_an_include_keep_their_files() {
    let main = "#version 450\nlayout(binding = 0) buffer B { uint x; };\nuint a() { return x / 2u; }\n\
                #include \"b.glsl\"\nvoid main() { x = a() + b() + x / 8u; }\n";
    let folder = Folder::new();
    folder.put("a.comp", main).put("b.glsl", "\nuint b() { return x / 4u; }\n");
    let text = String::from_utf8(folder.run("explain a.comp").succeeds()).unwrap();
    for part in ["a.comp:3: uint a()", "b.glsl:2: uint b()", "a.comp:5: void main()"] {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}
