//! What is written reads back as it was.

use lapidary_ir::{MAX_NESTING, text};
use lapidary_spirv::ReadError;

use crate::assembly::{PRELUDE, assemble, function};
use crate::{LINKAGE, assert_same_lines, read, write};

/// Modules as the reader makes them, which between them have each kind of thing that it reads.
pub const SAMPLES: [&str; 4] = [
    include_str!("samples/control.lir"),
    include_str!("samples/declarations.lir"),
    include_str!("samples/ray_queries.lir"),
    include_str!("samples/textures.lir"),
];

#[test]
fn nothing_is_lost() {
    for sample in SAMPLES {
        assert_same_lines(&text::print(&read(&write(sample))), sample);
    }
}

#[test]
fn either_byte_order_reads_the_same() {
    for words in SAMPLES.map(write) {
        let swapped: Vec<_> = words.iter().map(|word| word.swap_bytes()).collect();
        assert_eq!(text::print(&read(&swapped)), text::print(&read(&words)));
    }
}

fn on_a_small_stack(work: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(2 << 20).spawn(work).unwrap().join().unwrap();
}

/// Constructs of each kind in turn. What the innermost defines is used after the outermost.
fn nest(depth: usize) -> Vec<u32> {
    let open = |n| match n % 3 {
        0 => format!(
            "SelectionMerge %m{n} None; BranchConditional %c %t{n} %e{n}; %e{n}: ReturnValue %x; %t{n}:"
        ),
        1 => format!("SelectionMerge %m{n} None; Switch %x %t{n}; %t{n}:"),
        _ => format!("Branch %h{n}; %h{n}: LoopMerge %m{n} %k{n} None; Branch %t{n}; %t{n}:"),
    };
    let close = |n| match n % 3 {
        2 => format!("Branch %k{n}; %k{n}: BranchConditional %c %h{n} %m{n}; %m{n}:"),
        _ => format!("Branch %m{n}; %m{n}:"),
    };
    let (opens, closes): (String, String) =
        ((0..depth).map(open).collect(), (0..depth).rev().map(close).collect());
    assemble(&function(&format!("{opens} %a = IAdd %u32 %x %1; {closes} ReturnValue %a"))).0
}

#[track_caller]
fn assert_past_the_limit(words: &[u32]) {
    let outcome = lapidary_spirv::read(words).map(drop);
    assert!(
        matches!(&outcome, Err(ReadError::Invalid { cause, .. }) if cause.contains("nest")),
        "{outcome:?}"
    );
}

#[test]
fn constructs_nest_to_the_limit_on_a_small_stack() {
    on_a_small_stack(|| {
        let module = read(&lapidary_spirv::write(&read(&nest(MAX_NESTING))).unwrap());
        let body = &module.functions.values().next().unwrap().body;
        assert_eq!(body.iter().filter(|&&inst| module[inst].op.opens()).count(), MAX_NESTING);
        assert_past_the_limit(&nest(MAX_NESTING + 1));
    });
}

#[test]
fn structs_nest_to_the_limit_on_a_small_stack() {
    let nest = |depth| {
        let level =
            |n| format!("%t{n} = TypeStruct %t{0}; %k{n} = ConstantComposite %t{n} %k{0};", n - 1);
        let levels: String = (1..=depth).map(level).collect();
        let variable =
            format!("%p = TypePointer Private %t{depth}; %v = Variable %p Private %k{depth}");
        assemble(&format!(
            "{PRELUDE}; %t0 = TypeInt 16 0; %k0 = Constant %t0 1; {levels} {variable}"
        ))
        .0
    };
    on_a_small_stack(move || {
        let module = read(&lapidary_spirv::write(&read(&nest(255))).unwrap());
        assert_eq!(module.types.structs().count(), 255);
        assert_past_the_limit(&nest(256));
    });
}

#[test]
fn arrays_between_structs_have_a_limit_of_their_own() {
    let nest = |depth| {
        let level = |n| match n % 2 {
            0 => format!("%t{n} = TypeStruct %t{};", n - 1),
            _ => format!("%t{n} = TypeArray %t{} %k;", n - 1),
        };
        let levels: String = (1..=depth).map(level).collect();
        assemble(&format!("{PRELUDE}; %t0 = TypeInt 16 0; %k = Constant %t0 1; {levels}")).0
    };
    assert_eq!(read(&nest(MAX_NESTING)).types.structs().count(), MAX_NESTING / 2);
    assert_past_the_limit(&nest(MAX_NESTING + 1));
}

#[test]
fn an_instruction_that_is_too_long_is_not_written() {
    let source = |len: usize| {
        let members = vec!["%x"; len].join(", ");
        format!("{LINKAGE}fn @f(%x: u32) {{ %a: array<u32, {len}> = construct {members} }}")
    };
    read(&write(&source(0xffff - 3)));
    assert!(lapidary_spirv::write(&text::parse(&source(0xffff - 2)).unwrap()).is_err());
}

#[test]
fn a_decoration_goes_with_the_variable_that_it_names() {
    let source = "var @count: Private u32 \n var @items: Private u32 [CounterBuffer(@count)]";
    let mut module = text::parse(&format!("{}{source}", crate::LINKAGE)).unwrap();
    let printed = |module: &_| text::print(&read(&lapidary_spirv::write(module).unwrap()));
    assert!(printed(&module).contains("CounterBuffer"));
    module.globals.remove(0);
    assert!(!printed(&module).contains("CounterBuffer"));
}
