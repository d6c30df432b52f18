//! Shaders that should come out small.

use crate::Folder;

#[test]
fn a_branch_on_a_global_that_never_changes_goes() {
    let ir =
        Folder::new().case("quality/constant_global.frag").text("print -O constant_global.frag");
    assert!(!ir.contains("decode") && !ir.contains("pow"), "{ir}");
}

#[test]
fn a_call_with_constant_arguments_is_worked_out() {
    let source = "#version 450
        layout(binding = 0) buffer B { uint a, b; };
        uint choose(uint n, uint k) {
            uint ways = 1u;
            for (uint i = 0u; i < k; i++) ways = ways * (n - i) / (i + 1u);
            return ways;
        }
        void main() { a = choose(a, b); b = choose(20u, 10u); }";
    let ir = Folder::new().put("a.comp", source).text("print -Os a.comp");
    assert!(ir.contains(&format!(", {:#x}\n", 184_756)), "{ir}");
}

#[test]
fn a_hint_to_unroll_is_obeyed_or_explained() {
    let folder = Folder::new();
    let source = String::from_utf8(folder.case("quality/unroll_hint.frag").get("unroll_hint.frag"));
    let source = source.unwrap();
    let explain = |old, new| folder.put("a.frag", source.replace(old, new)).text("explain a.frag");
    for (old, new, remark) in [
        ("i<16", "i<6", "unrolled this loop"),
        ("i<16", "i<16", "not unrolled: each trip would take about"),
        ("i<16", "i<int(uv.x)", "not unrolled: its start, step or bound is not a plain constant"),
        (
            "c+=texture(t,uv+u.stepUV*float(i));",
            "{ switch (i) { case 1: continue; case 2: o=c; } c+=uv.x; }",
            "its copies could not",
        ),
    ] {
        let text = explain(old, new);
        assert!(text.contains(remark), "no {remark:?} in:\n{text}");
    }
    assert!(!explain("[[unroll]]", "").contains("not unrolled"));
}
