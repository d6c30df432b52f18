//! `lapidary print` reads all that it prints.

use crate::Folder;

#[cfg(all(feature = "glsl", feature = "wgsl"))]
#[test]
fn under_every_lowering() {
    let folder = Folder::new();
    let examples = ["agate.frag", "particles.wgsl", "prefix_sum.comp", "skinning.vert"];
    for (example, lowering) in examples.into_iter().flat_map(|example| {
        let names: Vec<_> = lapidary::lower::Lowerings::names().map(String::from).collect();
        names.clone().into_iter().chain([names.join(",")]).map(move |it| (example, it))
    }) {
        // The front end runs once for each example.
        let module = format!("{example}.spv");
        if !folder.path(&module).exists() {
            let path = format!("{}/../../examples/{example}", env!("CARGO_MANIFEST_DIR"));
            folder.run(&format!("opt {} -o {module}", path.replace(' ', "~"))).succeeds();
        }
        let printed = folder.text(&format!("print {module} --lower {lowering}"));
        // Modifiers are read as instructions, which fold again.
        let again = if lowering.contains("source-mods") { " --lower source-mods" } else { "" };
        let read = folder.put("a.lir", &printed).text(&format!("print a.lir --verify{again}"));
        assert!(read == printed, "{example}, {lowering}:\n{printed}\nwas read as\n{read}");
    }
}

#[test]
fn modifiers_stay_apart_from_constants_and_from_names_with_dots() {
    let text = "fn @f(%a: f32x2, %a.x: f32) -> f32x2 {
        %x = extract %a, 0
        %sum = fadd %x, %a.x
        %negated = fneg -1.5
        %product = fmul %sum, %negated
        %minus = fneg <1.0, 2.0>
        %turned = shuffle %minus, %minus, 1, 0
        %both = construct %product, %product
        %magnitude = fabs %both
        %result = fadd %turned, %magnitude
        return %result
    }";
    let folder = Folder::new();
    let printed = folder.put("a.lir", text).text("print a.lir --lower source-mods");
    for part in ["fadd (%a).x, %a.x", "fmul %sum, -(-1.5)", "fadd -(<1.0, 2.0>).yx, |%product.xx|"]
    {
        assert!(printed.contains(part), "no {part:?} in:\n{printed}");
    }
    let read = folder.put("b.lir", &printed).text("print b.lir");
    for part in ["%0 = extract %a, 0", "fadd %0, %a.x", "fneg -1.5", "<1.0, 2.0>, 1, 0", "fabs"] {
        assert!(read.contains(part), "no {part:?} in:\n{read}");
    }
}

#[test]
fn a_modifier_that_does_not_fit_is_refused() {
    for (code, cause) in [
        ("fadd %v.xz, %v", "nor a swizzle of lanes that exist"),
        ("fadd %v.xxxxx, %v", "nor a swizzle of lanes that exist"),
        ("not -%b", "needs a number"),
        ("not.sat %b", "only a float can be saturated"),
        ("fadd |%v, %v", "expected `|`"),
    ] {
        let text = format!("fn @f(%v: f32x2, %b: bool) {{\n%r = {code}\n}}");
        Folder::new().put("a.lir", text).run("print a.lir").exits(1, &["a.lir:2", cause]);
    }
}
