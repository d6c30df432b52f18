//! `check` tries bindings that share a buffer.

use crate::Folder;

/// The second load of `a` sees the store to `b` if the two are one buffer.
const RELOADS: &str = "
    struct $Data [BufferBlock] { first: u32 [Offset(0)], second: u32 [Offset(4)] }
    var @a: Uniform $Data [DescriptorSet(0), Binding(0)]
    var @b: Uniform $Data [DescriptorSet(0), Binding(1)]
    entry GLCompute @main [LocalSize(1, 1, 1)]
    fn @main() {
      %from = access @a, 0
      %to = access @b, 0
      %out = access @b, 1
      %before = load %from
      %next = iadd %before, 1
      store %to, %next
      %after = load %from
      store %out, %after
    }";

/// `--assume-no-alias` plants the fault: it lets the optimiser combine the loads.
#[test]
fn a_load_combined_across_an_aliased_store_is_caught() {
    let folder = Folder::new();
    folder.put("a.lir", RELOADS).run("opt a.lir --assume-no-alias -o combined.spv").succeeds();
    let ran = folder.run("check a.lir combined.spv");
    ran.exits(1, &[]);
    let text = String::from_utf8(ran.stdout).unwrap();
    assert!(text.contains("bound to the memory of"), "{text}");

    for command in ["a.lir", "a.lir --assume-no-alias", "a.lir combined.spv --assume-no-alias"] {
        assert!(folder.text(&format!("check {command}")).starts_with("same"), "{command}");
    }
    folder.put("restrict.lir", RELOADS.replace("Binding(1)", "Binding(1), Restrict"));
    assert!(folder.text("check restrict.lir combined.spv").starts_with("same"));
}
