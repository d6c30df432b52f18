//! The parts beside the bitcode. The validator rebuilds most, and takes any table of dependencies.

use lapidary_direct3d::container::{self, Features};

use crate::{compile, compute};

fn features(source: &str) -> Features {
    let parts = container::read(&compile(source).unwrap().bytes).unwrap();
    Features::from_bits_retain(parts.iter().find(|it| it.0 == *b"SFI0").unwrap().1[0])
}

#[test]
fn features_are_just_those_that_the_code_uses() {
    assert_eq!(features(&compute("", "%y = imul %x, %x")), Features::empty());
    assert_eq!(features(&compute("", "%y = subgroup_umax Subgroup, 0, %x")), Features::WAVES);
    // A double that is made of words asks for neither conversions nor 64-bit integers.
    let code = "%v = construct %x, %x\n%d: f64 = bitcast %v\n%e = fmul %d, %d\n%w: u32x2 = bitcast %e\n%y = extract %w, 1";
    assert_eq!(features(&compute("", code)), Features::DOUBLES);
}

/// The words of `dx.viewIdState`, for a vertex shader that has these stores.
fn view_state(stores: &str) -> Vec<u32> {
    let source = format!(
        "var @view: Input u32 [BuiltIn(ViewIndex)]
        var @in: Input u32x2 [Location(0)]
        var @a: Output u32 [Location(0)]
        var @b: Output u32 [Location(1)]
        entry Vertex @main uses @view, @in, @a, @b
        fn @main() {{
          %view = load @view
          %in = load @in
          %x = extract %in, 0
          %y = extract %in, 1
          %is_left = ieq %view, 0
          {stores}
        }}"
    );
    let listing = compile(&source).unwrap().listing();
    let array =
        listing.lines().find_map(|it| it.strip_prefix('!')?.split_once(" x i32] [")).unwrap().1;
    array.trim_end_matches(['}', ']']).split(", ").map(|it| it[4..].parse().unwrap()).collect()
}

#[test]
fn outputs_depend_on_the_view_by_data_by_control_and_through_memory() {
    // The counts of words, and then what the view, `x` and `y` lead to.
    let (a, b) = (1 << 4, 1 << 8);
    assert_eq!(view_state("%s = iadd %x, %view\nstore @a, %s\nstore @b, %y"), [2, 9, a, a, b]);
    assert_eq!(view_state("if %is_left {\nstore @b, %x\n}\nstore @a, %y"), [2, 9, b, b, a]);
    let through_memory = "var %own: array<u32, 9> = zero array<u32, 9>
        %p = access %own, %view\nstore %p, 1\n%q = access %own, %x\n%s = load %q\nstore @a, %s\nstore @b, %y";
    assert_eq!(view_state(through_memory), [2, 9, a, a, b]);
}

#[test]
fn a_shader_without_registers_has_no_view_state() {
    let listing =
        compile("entry Fragment @main [OriginUpperLeft]\nfn @main() {\n}").unwrap().listing();
    assert!(listing.contains("dx.entryPoints") && !listing.contains("dx.viewIdState"), "{listing}");
}
