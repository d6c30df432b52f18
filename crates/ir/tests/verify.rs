//! Each rule of the verifier, broken in a small module.

use lapidary_ir::text::parse;
use lapidary_ir::{Module, Op, Type, Value, verify};

const PRELUDE: &str = "
struct $Pair { u32, f32 }
struct $Buffer { u32, array<u32> }
var @buffer: StorageBuffer $Buffer
var @float: Workgroup f32
fn @callee(%x: u32) -> f32
";
const PARAMS: &str = "%c: bool, %x: u32, %f: f32, %v: f32x3, %m: f32x3x2, %pair: $Pair, \
    %image: image<f32, 2D>, %texture: sampled<image<f32, 2D>>";

/// Each row is the word that must be blamed, and a body in which `/` ends a line.
fn refuses(cause: &str, rows: &[(&str, &str)]) {
    for (word, body) in rows {
        let text = format!("{PRELUDE}fn @f({PARAMS}) {{\n{}\n}}", body.replace('/', "\n"));
        assert_eq!(parse(&text).expect_err(body).cause, format!("`{word}`: {cause}"), "{body}");
    }
}

#[test]
fn operands_are_counted() {
    let rows = [("iadd", "iadd 1"), ("ineg", "ineg 1, 2"), ("discard", "discard 1")];
    refuses("it has the wrong number of operands", &rows);
    refuses(
        "it has the wrong number of arguments",
        &[
            ("call", "call @callee()"),
            ("yield", "if %c { yield 1 }"),
            ("}", "%r: u32 = if %c { yield 1 }"),
            ("}", "loop (%i = 0) { break if %c }"),
            ("fallthrough", "switch %x { case 1 { fallthrough } default (%p = 0) {} }"),
        ],
    );
}

#[test]
fn operands_have_the_operations_types() {
    refuses(
        "an operand has the wrong type",
        &[
            ("iadd", "iadd %x, 1u64"),
            ("ult", "ult %f, %f"),
            ("shl", "shl <1, 2>, 1"),
            ("store", "store @float, 1"),
            ("copy", "%r: u32 = copy type u32"),
            ("ineg", "%r: u32 = ineg #1"),
            ("control_barrier", "control_barrier 2u64, 2, 0"),
            ("if", "if %x {}"),
            ("switch", "switch %f { default {} }"),
            ("break", "loop { break if %x }"),
            ("sample", "sample %image, %v"),
            ("sample", "sample %texture, %v, bias: 1"),
        ],
    );
    refuses(
        "an argument has the wrong type",
        &[
            ("call", "call @callee(1.0)"),
            ("loop", "loop (%i: f32 = 0) {} continuing { repeat %i }"),
        ],
    );
}

#[test]
fn results_have_the_operations_types() {
    refuses(
        "the result type does not fit the operation",
        &[
            ("iadd", "iadd %f, %f"),
            ("load", "%r: u32 = load @float"),
            ("call", "%r: u32 = call @callee(1)"),
            ("dot", "%r: f32x3 = dot %v, %v"),
        ],
    );
    refuses(
        "its operands and result type do not fit together",
        &[
            ("%l", "var %l: u32 = 1.0"),
            ("access", "%r: ptr<StorageBuffer, u32> = access @buffer, %x"),
            ("access", "%r: ptr<Private, u32> = access @buffer, 0"),
            ("array_length", "array_length @buffer, 0"),
            ("interpolate_at_centroid", "interpolate_at_centroid @buffer"),
            ("atomic_iadd", "atomic_iadd @float, Device, Relaxed, 1.0"),
            ("copy_memory", "copy_memory @float, @buffer"),
            ("copy_logical", "%r: $Buffer = copy_logical %pair"),
            ("construct", "%r: f32x3 = construct %v, %f"),
            ("construct", "%r: $Pair = construct %f, %x"),
            ("extract", "%r: f32 = extract %v, 3"),
            ("insert", "insert %f, %pair, 0"),
            ("shuffle", "shuffle %v, %v, 0, 6"),
            ("select", "select <true, true>, %v, %v"),
            ("bitcast", "%r: u64 = bitcast %f"),
            ("uconvert", "%r: u32 = uconvert %x"),
            ("dot", "dot %f, %f"),
            ("iadd_carry", "%r: $Pair = iadd_carry %x, %x"),
            ("matrix_times_vector", "matrix_times_vector %m, %v"),
            ("determinant", "%r: f32 = determinant %m"),
        ],
    );
    refuses("it does not return the function's result type", &[("return", "return 1")]);
}

#[test]
fn texture_operands_suit_the_operation() {
    refuses(
        "its operands do not suit the operation",
        &[
            ("sample", "sample %texture, %v, lod: 0.0"),
            ("sample_lod", "sample_lod %texture, %v"),
            ("sample_lod", "sample_lod %texture, %v, grad_x: %v"),
            ("gather", "gather %texture, %v"),
            ("image_write", "image_write %image, <0, 0>"),
        ],
    );
    refuses("the texel is not of the image's type", &[("fetch", "%r: u32 = fetch %image, <0, 0>")]);
}

#[test]
fn values_stay_in_their_regions() {
    refuses(
        "an operand is not in scope",
        &[
            ("ineg", "block { %a = copy 1 } / ineg %a"),
            ("ineg", "if %c { %a = copy 1 } else { ineg %a }"),
            ("ineg", "loop { %a = copy 1 / break } / ineg %a"),
            ("ineg", "loop { continue if %c / %a = copy 1 } continuing { ineg %a }"),
            ("ineg", "loop { if %c { continue } / %a = copy 1 } continuing { ineg %a }"),
            ("ineg", "loop { block { %a = copy 1 / continue } } continuing { ineg %a }"),
            ("leave", "%r: u32 = block { leave %r }"),
            ("default", "switch %x { case 1 { %a = copy 1 } default (%p = %a) {} }"),
        ],
    );
}

#[test]
fn exits_are_those_of_spirv() {
    refuses(
        "no exit may lead there from here",
        &[
            ("yield", "if %c { block { yield } }"),
            ("leave", "block { loop { leave } }"),
            ("repeat", "loop { repeat }"),
            ("repeat", "loop {} continuing { repeat if %c }"),
            ("continue", "loop {} continuing { continue }"),
            ("break", "loop {} continuing { break }"),
            ("break", "loop {} continuing { break if %c / copy 1 }"),
            ("break", "loop {} continuing { if %c { break } }"),
            ("fallthrough", "switch %x { case 1 { if %c { fallthrough } } default {} }"),
        ],
    );
    refuses("the last case has a stray exit", &[("}", "switch %x { default { fallthrough } }")]);
    refuses(
        "a continuing part must reach its end",
        &[("discard", "loop {} continuing { discard }")],
    );
    refuses("it follows a terminator or a `switch`", &[("copy", "return / copy 1")]);
}

#[test]
fn a_switch_has_one_place_for_each_selector() {
    let rows = [("}", "switch %x { case 1 {} }"), ("}", "switch %x { default {} default {} }")];
    refuses("a switch needs one default", &rows);
    let rows = [("case", "switch %x { case 1u64 {} default {} }")];
    refuses("a case needs constants of the selector's type", &rows);
    let rows = [("case", "switch %x { case 1, 2 {} case 2 {} default {} }")];
    refuses("a switch has the same constant twice", &rows);
}

#[test]
fn the_top_level_has_rules_too() {
    for (text, cause) in [
        ("fn @a() { call @b() }\nfn @b() { call @a() }", "`call`: recursion is not allowed"),
        ("fn @a()\nentry Vertex @a", "`@a`: an entry point needs a function with a body"),
        ("var @v: Private u32\n@x = load @v", "`load`: it belongs in a function"),
        ("fn @f() { spec 1 }", "`spec`: it does not belong in a body"),
        ("var @v: Function u32", "`@v`: its operands and result type do not fit together"),
    ] {
        assert_eq!(parse(text).expect_err(text).cause, cause);
    }
}

/// What only a pass could do to a body, since the text cannot say it.
#[test]
fn damaged_bodies_are_refused() {
    type Damage = fn(&mut Module, &mut Vec<Value>);
    let rows: [(Damage, &str); 7] = [
        (|_, body| _ = body.pop(), "the body is unfinished"),
        (|_, body| _ = body.remove(2), "the region before it has no terminator"),
        (|_, body| _ = body.drain(3..5), "the open construct has no place for it"),
        (|_, body| body.insert(0, body[0]), "it is defined twice"),
        (|_, body| _ = body.splice(1..1, body[1..6].to_vec()), "a label is placed twice"),
        (|module, body| module.remove(body.remove(0)), "an operand is not in scope"),
        (
            |module, body| {
                let signed = module.types.signed(Type::I32);
                let one = module.scalar(Type::I32, 1);
                body.insert(0, module.add(Op::BitCount, signed, &[one]));
            },
            "a value must be signless",
        ),
    ];
    for (damage, cause) in rows {
        let mut module = parse("fn @f() { %c = not true \n if %c {} }").unwrap();
        let func = module.functions.keys().next().unwrap();
        let mut body = module.functions[func].body.clone();
        damage(&mut module, &mut body);
        module.functions[func].body = body;
        assert_eq!(verify::module(&module).expect_err(cause).cause, cause);
    }
}

#[test]
fn a_logical_copy_compares_each_pair_of_types_once() {
    let copy = |leaf: &str| {
        let mut text = format!("struct $a0 {{ u32 }}\nstruct $b0 {{ {leaf} }}\n");
        for (level, name) in (0..200).flat_map(|level| [(level, 'a'), (level, 'b')]) {
            text += &format!("struct ${name}{} {{ ${name}{level}, ${name}{level} }}\n", level + 1);
        }
        parse(&(text + "fn @f(%a: $a200) { %b: $b200 = copy_logical %a }"))
    };
    assert!(copy("u32").is_ok());
    assert!(copy("f32").is_err());
}
