//! `lapidary rules`, and a user's rules in `opt` and `check`.

use crate::Folder;

const SHADER: &str = "capability Shader
var @in: Input u32 [Location(0)]
var @out: Output u32 [Location(0)]
entry Vertex @main uses @in, @out
fn @main() {
  %x = load @in
  %sum = iadd %x, 0
  %half = sdiv %sum, 2
  store @out, %half
}";

fn folder(rules: &str) -> Folder {
    let folder = Folder::new();
    folder.put("a.lir", SHADER).put("my.rules", rules);
    folder
}

fn text(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap()
}

#[test]
fn the_list_has_names_texts_and_evidence() {
    let list = Folder::new().run("rules list --json").succeeds();
    let list: Vec<serde_json::Value> = serde_json::from_slice(&list).unwrap();
    let rule = list.iter().find(|rule| rule["name"] == "fmul-one").unwrap();
    assert_eq!(rule["text"], "fmul(x, 1.0) => x");
    assert_eq!(rule["evidence"], "proved bit-exact");
    assert!(list.len() >= 400 && list.iter().all(|rule| rule["evidence"] != "unproved"));
}

#[test]
fn a_wrong_rule_is_refuted_and_bisected() {
    let folder =
        folder("\u{feff}; é\r\nhalve: sdiv(x, 2) => sshr(x, 1)\r\nnone: imul(x, 0) => 0\r\n");
    let ran = folder.run("rules check my.rules");
    ran.exits(1, &[]);
    let said = text(ran.stdout);
    assert!(said.contains("halve: WRONG") && said.contains("none: right"), "{said}");

    let ran = folder.run("check a.lir --rules my.rules");
    ran.exits(1, &[]);
    let said = text(ran.stdout);
    assert!(
        said.contains("the pass `apply-rules`, in its rewrite `halve` of `%half = sdiv"),
        "{said}"
    );
    folder.run("check a.lir --rules my.rules --disable halve").succeeds();
}

#[test]
fn rules_that_grow_for_ever_still_end() {
    let folder = folder("more: sdiv(x, y) => isub(iadd(sdiv(x, y), sdiv(x, y)), sdiv(x, y))");
    folder.run("check a.lir --rules my.rules").succeeds();
}

#[test]
fn a_bad_rule_or_name_is_pointed_at() {
    let folder = folder("\nbad: iadd(x, 1.0) => x");
    folder.run("opt a.lir -o b.spv --rules my.rules").exits(1, &["my.rules:2:"]);
    folder.run("rules check gone.rules").exits(1, &["cannot read gone.rules"]);
    folder.run("opt a.lir -o b.spv --disable nothing").exits(2, &["`nothing`"]);
}

#[test]
fn a_file_with_no_rules_fails_the_check_but_may_be_used() {
    let folder = folder("; none yet\n");
    folder.run("rules check my.rules").exits(1, &["my.rules has no rules"]);
    folder.run("opt a.lir -o b.spv --rules my.rules").succeeds();
}
