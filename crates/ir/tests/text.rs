//! The text form: what prints parses back, and what is wrong is named.

use lapidary_ir::MAX_NESTING;
use lapidary_ir::text::{parse, print};

/// Texts as the printer writes them, which between them use all of the syntax. They are also the
/// record of the format: a later version must still parse each.
const TEXTS: [&str; 4] = [
    include_str!("texts/control.lir"),
    include_str!("texts/declarations.lir"),
    include_str!("texts/ray_queries.lir"),
    include_str!("texts/textures.lir"),
];

fn reprint(text: &str) -> String {
    print(&parse(text).unwrap_or_else(|error| panic!("{error}\n{text}")))
}

#[test]
fn printed_texts_come_back_unchanged() {
    for text in TEXTS {
        assert_eq!(reprint(text).lines().collect::<Vec<_>>(), text.lines().collect::<Vec<_>>());
    }
}

#[test]
fn an_opaque_spelling_is_the_operation_if_its_types_fit() {
    let function = |body| {
        reprint(&format!(
            "fn @f(%q: ptr<Function, opaque<TypeRayQueryKHR>>, %x: u32, %y: u32x2) {{ {body} }}"
        ))
    };
    for (opaque, operation) in [
        ("%r: i32 = opaque_pure SDot(%x, %x, PackedVectorFormat4x8Bit)", "%r: i32 = sdot %x, %x"),
        ("%r: u32 = opaque UDotAccSat(%y, %y, %x)", "%r = udot_acc_sat %y, %y, %x"),
        ("%r: bool = opaque RayQueryProceedKHR(%q)", "%r = ray_query_proceed %q"),
        ("%r: f32 = opaque_read RayQueryGetIntersectionTKHR(%q, 1)", "%r = ray_query_t %q, 1"),
    ] {
        assert_eq!(function(opaque), function(operation));
    }
    for misfit in ["%r: u32 = opaque_pure UDot(%x, %y)", "%r: bool = opaque RayQueryProceedKHR(%x)"]
    {
        assert!(function(misfit).contains(misfit));
    }
}

#[test]
fn the_manuals_examples_are_as_printed() {
    let manual = include_str!("../../../docs/ir.md").replace("\r\n", "\n");
    let examples: Vec<_> = manual.split("```lir\n").skip(1).collect();
    assert!(!examples.is_empty());
    for example in examples {
        let example = example.split("```").next().unwrap();
        assert_eq!(reprint(example), example);
    }
}

#[test]
fn what_a_person_types_prints_in_one_way() {
    let typed = "lir 1 ; a comment
        type $1 = u32x2
        const @5 = <1i32, 0x2>
        fn @f(%9: bool, %c: $1) -> u32x2 {
          %3: u32x2 = iadd %c,
            @5
          %r: u32x2 = if %9 { yield %3 } else { yield u32x2{0, 0} }
          if %9 { yield } else {}
          %p: ptr<Function, f32> = local 1f32
          %x = extract %r, #1
          memory_barrier 2, 0x108
          return %r
        }";
    let printed = "fn @f(%0: bool, %c: u32x2) -> u32x2 {
  %1 = iadd %c, <1, 2>
  %r: u32x2 = if %0 {
    yield %1
  } else {
    yield <0, 0>
  }
  if %0 {
  }
  var %p: f32 = 1.0
  %x = extract %r, 1
  memory_barrier Workgroup, AcquireRelease|WorkgroupMemory
  return %r
}
";
    assert_eq!(reprint(typed), printed);
}

#[test]
fn the_way_a_file_is_saved_changes_nothing() {
    for text in TEXTS.map(reprint) {
        for saved in [
            format!("\u{feff}{text}"),
            text.replace('\n', "\r\n"),
            text.replace('\n', " ; comment\r"),
            text.replace('\n', " \t\n\n"),
            text.replace("\n  ", "\n\u{a0}\t"),
            text.trim_end().into(),
        ] {
            assert_eq!(reprint(&saved), text);
        }
    }
}

#[test]
fn every_byte_of_a_name_comes_back() {
    let names = [&b"plain"[..], b"", b"7", b"a.1", b"a.", "\u{202e}é".as_bytes()];
    let all: Vec<u8> = (1..=255).collect();
    for name in names.into_iter().chain([&all[..]]) {
        let mut module = parse("var @0: Private u32\nvar @1: Private u32").unwrap();
        for global in module.globals.clone() {
            module.names[global] = Some(module.text(name));
        }
        let text = print(&module);
        assert!(!text.contains(|c: char| c.is_control() && c != '\n' || c == '\u{202e}'));
        let module = parse(&text).unwrap();
        for &global in &module.globals {
            assert_eq!(module.bytes(module.names[global].unwrap()), Some(name));
        }
    }
}

/// `LINE:COLUMN cause`
fn refusal(text: &str) -> String {
    let error = parse(text).expect_err(text);
    format!("{}:{} {}", error.line, error.column, error.cause)
}

#[test]
fn bad_syntax_is_named_where_it_is() {
    for (text, message) in [
        ("lir 2\n?", "1:5 this is version 2 of the format; 1 is the newest known"),
        ("\r\n\r\n  “x”", "3:3 unexpected character '“'"),
        ("\u{feff}func @f() {}", "1:1 expected a declaration, found `func`"),
        ("spirv 2.0", "1:7 expected a version from 1.0 to 1.6, found `2.0`"),
        ("capability Shadr", "1:12 expected a name from SPIR-V's Capability, found `Shadr`"),
        ("extension \"é", "1:11 the string has no closing quote"),
        ("extension \"é\" x", "1:15 expected the end of the line, found `x`"),
        ("@s = string \"\\x00\"", "1:13 SPIR-V cannot hold a string with a zero byte"),
        ("fn @f() {\n if true {\n}", "1:9 `{` is not closed"),
        ("fn @f() {}\n}", "2:1 `}` closes nothing"),
        ("fn @f() {}\nfn @f() {}", "2:4 `@f` is defined twice"),
        ("fn @f(%x) {}", "1:7 `%x` needs a type, as in `%x: u32`"),
        ("fn @f(%x: u32x5) {}", "1:11 expected a type, found `u32x5`"),
        ("fn @f() { %x = iadd %y, 1 }", "1:21 `%y` is not defined before this use"),
        ("fn @f() { %x = add 1, 1 }", "1:16 expected an operation, found `add`"),
        ("fn @f() { %x = iadd 1 1 }", "1:23 expected the end of the line, found `1`"),
        ("fn @f() { %x = copy 256u8 }", "1:21 `256u8` is no number that its type can hold"),
        ("fn @f() { %x = copy <1, 1.0> }", "1:21 the members do not fit the constant's type"),
        ("fn @f(%x: u32) { copy <%x, 1> }", "1:24 `%x` is not a constant"),
        ("fn @f() { %x = copy 1 [fast] }", "1:24 expected a flag or a decoration, found `fast`"),
        ("fn @f() { block [hint(Flatten)] {} }", "1:18 no such hint fits here"),
        ("fn @f() { break }", "1:11 `break` is in no construct that it could leave"),
        (
            "fn @f() { switch 1 { return } }",
            "1:22 expected `case`, `default` or `}`, found `return`",
        ),
        (
            "fn @f() { %x: i32 = copy 1 }",
            "1:11 `%x` is a value, and has no sign: write its type with `u`",
        ),
        (
            "fn @f() { %x = utof 1 }",
            "1:16 `utof`: its operands imply no result type; mend them, or state one",
        ),
        (
            "var @a: Private array<u32, 0>",
            "1:28 a length is a positive integer or a specialisation constant",
        ),
        (
            "struct $A { $A }",
            "1:13 `$A` is not defined yet: only a PhysicalStorageBuffer pointer may refer to it",
        ),
        ("fn @0() {}\nentry Vertex @0", "2:14 `@0` needs a name: add `as \"main\"`"),
        ("fn @f() {}\nentry Vertex @f uses @f", "2:22 `@f` is not a variable"),
    ] {
        assert_eq!(refusal(text), message, "{text}");
    }
}

#[test]
fn damaged_texts_are_refused_or_come_back() {
    let (mut refused, mut accepted) = (0, 0);
    let mut state = 1_usize;
    let mut random = |below: usize| {
        state = state.wrapping_mul(0x2545_f491).wrapping_add(1);
        (state >> 16) % below
    };
    for text in TEXTS {
        let pieces: Vec<_> = text.split_inclusive([' ', '\n', '(', '<', ',']).collect();
        for _ in 0..3000 {
            let mut damaged = pieces.clone();
            let (at, other) = (random(pieces.len()), pieces[random(pieces.len())]);
            match random(3) {
                0 => damaged[at] = other,
                1 => damaged[at] = "",
                _ => damaged.insert(at, other),
            }
            if let Ok(module) = parse(&damaged.concat()) {
                assert_eq!(reprint(&print(&module)), print(&module));
                accepted += 1;
            } else {
                refused += 1;
            }
        }
    }
    assert!(refused > 1000 && accepted > 1000, "{refused} refused, {accepted} accepted");
}

#[test]
fn depth_takes_no_stack_and_sharing_no_space() {
    let blocks = |depth| format!("fn @f() {{{}{}}}", "block {".repeat(depth), "}".repeat(depth));
    let chain = |depth: usize| {
        let level = |n| {
            let below = n - 1;
            format!("type ${n} = array<${below}, 2>\nconst @{n} = ${n}{{@{below}, @{below}}}\n")
        };
        let levels: String = (1..=depth).map(level).collect();
        format!("type $0 = u32\nconst @0 = 1\n{levels}var @v: Private ${depth} = @{depth}")
    };
    let check = move || {
        for text in [blocks(MAX_NESTING), chain(MAX_NESTING)] {
            let printed = reprint(&text);
            assert_eq!(reprint(&printed), printed);
            assert!(printed.len() < 3 << 20);
        }
        assert!(refusal(&blocks(100_000)).ends_with("constructs nest more than 1023 deep"));
        assert!(refusal(&chain(2000)).ends_with("types nest more than 1023 deep"));
        for (open, close) in [("array<", ">"), ("<", ">"), ("opaque<TypeFloat(type ", ")>")] {
            let text = format!("const @c = {}{}", open.repeat(100_000), close.repeat(100_000));
            assert!(refusal(&text).contains("nests more than 100 deep"));
        }
    };
    std::thread::Builder::new().stack_size(2 << 20).spawn(check).unwrap().join().unwrap();
}

#[test]
fn a_broken_module_still_prints() {
    let mut module = parse("fn @f() { %a = iadd 1, 2\n if true { %b = ineg %a } }").unwrap();
    let body = &mut module.functions.values_mut().next().unwrap().body;
    let a = body.remove(0);
    body.remove(0);
    let text = print(&module);
    assert!(text.contains(&format!("%b = ineg %?{}\n  exit %?", a.index())), "{text}");
}
