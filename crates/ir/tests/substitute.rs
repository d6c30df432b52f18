//! The replacement of a global reaches the types and constants that mention it.

use lapidary_ir::{text, verify};

#[test]
fn a_shared_constant_is_brought_up_to_date_once() {
    let mut source = "@n = spec 4\ntype $0 = array<u32, @n>\nconst @0 = zero $0\n".to_string();
    for (below, level) in (0..100).zip(1..) {
        source += &format!("type ${level} = array<${below}, 2>\n");
        source += &format!("const @{level} = ${level}{{@{below}, @{below}}}\n");
    }
    source += "var @v: Private $100 = @100";
    let mut module = text::parse(&source).unwrap();
    let (length, seven) = (module.globals.remove(0), module.int(7));
    module.replace(length, seven);
    module.resolve_globals();

    verify::module(&module).unwrap();
    let expected = source.replace("@n = spec 4", "").replace("@n", "7");
    assert_eq!(text::print(&module), text::print(&text::parse(&expected).unwrap()));
}
