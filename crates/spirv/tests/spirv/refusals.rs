//! What the reader refuses, and which instruction it blames: the one that is marked with `!`.

use lapidary_grammar::{Opcode, instructions};
use lapidary_spirv::{ReadError, read};

use crate::assembly::{PRELUDE, assemble, function};

#[track_caller]
fn assert_refuses_at(words: &[u32], at: usize, why: &str) {
    match read(words).map(drop) {
        Err(ReadError::Invalid { offset, cause }) if offset == at && cause.contains(why) => {}
        other => panic!("expected {why:?} at word {at}, found {other:?}"),
    }
}

#[track_caller]
fn assert_refuses(source: &str, why: &str) {
    let (words, marked) = assemble(source);
    assert_refuses_at(&words, marked.unwrap_or(words.len()), why);
}

#[track_caller]
fn assert_refuses_body(body: &str, why: &str) {
    assert_refuses(&function(body), why);
}

fn good() -> Vec<u32> {
    let words = assemble(&function("ReturnValue %x")).0;
    read(&words).unwrap();
    words
}

#[test]
fn a_bad_header() {
    let with = |at: usize, word| [&good()[..at], &[word], &good()[at + 1..]].concat();
    assert_refuses_at(&[], 0, "magic number");
    assert_refuses_at(&with(0, 0x4342_5844), 0, "magic number");
    assert_refuses_at(&good()[..4], 0, "inside its header");
    assert_refuses_at(&with(1, 0x0101_0000), 1, "not a version");
    assert_refuses_at(&with(3, 4_194_304), 3, "above the limit");
    assert_refuses_at(&with(5, 17), 5, "word count of 0");
    read(&with(3, 4_194_303)).unwrap();
}

#[test]
fn a_module_that_is_cut_short() {
    let words = good();
    let last = words.len() - 3;
    assert_refuses_at(&words[..last + 1], last, "ends inside an instruction");
    assert_refuses_at(&words[..last + 2], last, "ends inside a function");
}

#[test]
fn a_module_that_lacks_something() {
    assert_refuses("Capability Shader; Capability Linkage", "no OpMemoryModel");
    assert_refuses("Capability Shader; MemoryModel Logical GLSL450", "no entry point");
}

#[test]
fn bad_ids() {
    assert_refuses_body("!%a = IAdd %u32 %x %nothing; ReturnValue %a", "not defined");
    assert_refuses_body("!%a = IAdd %u32 %x %a; ReturnValue %a", "not defined");
    assert_refuses_body("!%x = IAdd %u32 %1 %1; ReturnValue %x", "defined twice");
    assert_refuses_body("!0 = IAdd %u32 %1 %1; ReturnValue %x", "between 0 and the bound");
    assert_refuses_body("!999 = IAdd %u32 %1 %1; ReturnValue %x", "between 0 and the bound");
    assert_refuses_body("!%a = IAdd %x %x %x; ReturnValue %a", "not a type");
    assert_refuses_body("!%a = IAdd %u32 %x %u32; ReturnValue %a", "not a value");
    assert_refuses_body("!Branch %x", "not a block");
    assert_refuses_body("!Line %x 1 1; ReturnValue %x", "not an OpString");
    for file in ["%1", "%u32"] {
        assert_refuses(&format!("{PRELUDE}; !Source GLSL 450 {file}"), "must be an OpString");
    }
    assert_refuses(&format!("{PRELUDE}; !%u32 = TypeInt 16 0"), "defined twice");
    assert_refuses(&format!("!EntryPoint GLCompute %1 \"main\"; {PRELUDE}"), "not a function");
}

#[test]
fn what_belongs_to_another_function() {
    let first = function("%a = IAdd %u32 %x %1; ReturnValue %a");
    let second = |body| {
        format!(
            "{first}; %g = Function %u32 None %signature; %d = FunctionParameter %bool
            %y = FunctionParameter %u32; %start: {body}; FunctionEnd"
        )
    };
    assert_refuses(&second("!ReturnValue %a"), "does not dominate");
    assert_refuses(&second("!ReturnValue %x"), "does not dominate");
    assert_refuses(&second("!Branch %entry"), "not a block of this function");
}

#[test]
fn bad_types() {
    for (declaration, why) in [
        ("!%t = TypeInt 32 2", "signedness"),
        ("!%t = TypeVector %u32 1", "at least two scalars"),
        ("!%t = TypeVector %ptr 2", "at least two scalars"),
        ("%v = TypeVector %u32 2; !%t = TypeMatrix %v 2", "vectors of floats"),
        ("!%t = TypeArray %u32 %half", "positive integer"),
        ("%0 = Constant %u32 0; !%t = TypeArray %u32 %0", "positive integer"),
        ("!%t = TypeStruct %u32 %void", "void"),
        ("!%t = TypeStruct %t", "not defined"),
        ("!MemberDecorate %t 1 Offset 0; %t = TypeStruct %u32", "no member 1"),
        ("!%k = SpecConstantOp %u32 4 5", "cannot make a specialisation constant"),
        (
            "%p = TypePointer Private %u32; %v = Variable %p Private
            !%t = TypeCooperativeVectorNV %u32 %v",
            "names a variable",
        ),
        ("!%k = ConstantTrue %u32", "does not fit"),
        ("!%k = Constant %u32 1 2", "too many operands"),
        ("%v = TypeVector %u32 2; !%k = ConstantComposite %v %1 %half", "OpConstantComposite"),
        ("%s = SpecConstant %u32 3; !%k = ConstantComposite %u32 %1 %s", "OpConstantComposite"),
    ] {
        assert_refuses(&format!("{PRELUDE}; {declaration}"), why);
    }
}

#[test]
fn bad_operands() {
    for (instructions, why) in [
        ("!%a = IAdd %u32 %x %half", "OpIAdd"),
        ("!%a = IAdd %f32 %half %half", "OpIAdd"),
        ("!%a = IAdd %u32 %x", "OpIAdd"),
        ("!%a = IAdd %u32 %x %x %x", "OpIAdd"),
        ("!%a = Select %u32 %x %x %x", "OpSelect"),
        ("!%a = Load %u32 %x", "OpLoad"),
        ("!%a = CompositeExtract %u32 %x 0", "OpCompositeExtract"),
        ("!%a = FunctionCall %u32 %x", "OpFunctionCall"),
        ("!%a = FunctionCall %u32 %f %x %x", "OpFunctionCall"),
        ("!%v = Variable %ptr Private", "storage class"),
        ("%v = Variable %ptr Function; !Store %v %half", "OpStore"),
        ("%v = Variable %ptr Function; !%a = AccessChain %ptr %v %1", "OpAccessChain"),
    ] {
        assert_refuses_body(&format!("{instructions}; ReturnValue %x"), why);
    }
    assert_refuses_body("!ReturnValue %half", "result type");
    assert_refuses_body("!Return", "result type");
    assert_refuses_body(
        "SelectionMerge %m None; !Switch %x %m 1 %m 1 %m; %m: ReturnValue %x",
        "twice",
    );
    assert_refuses_body(
        "SelectionMerge %m None; !BranchConditional %x %m %m; %m: ReturnValue %x",
        "OpBranchConditional",
    );
    assert_refuses_body(
        "SelectionMerge %m None; !Switch %half %m; %m: ReturnValue %x",
        "not an integer",
    );
}

#[test]
fn bad_phis() {
    let diamond = "SelectionMerge %m None; BranchConditional %c %t %m; %t: Branch %m; %m:";
    let with = |phi| format!("{diamond} !%p = Phi %u32 {phi}; ReturnValue %p");
    assert_refuses_body(&with("%1 %t"), "no value for the edge");
    assert_refuses_body(&with("%1 %t %half %entry"), "not of its type");
    assert_refuses_body(&with("%1 %t %2"), "has no block");
}

#[test]
fn uses_that_their_definitions_do_not_dominate() {
    let arm =
        "SelectionMerge %m None; BranchConditional %c %t %e; %t: %a = IAdd %u32 %x %1; Branch %m";
    let late = "Branch %h; %h: LoopMerge %m %k None; Branch %b; %b: BranchConditional %c";
    for body in [
        format!("{arm}; %e: Branch %m; %m: !ReturnValue %a"),
        format!("{arm}; %e: !ReturnValue %a; %m: ReturnValue %x"),
        format!("{arm}; %e: Branch %m; %m: !%p = Phi %u32 %a %t %a %e; ReturnValue %p"),
        // One `break`, and then one `continue`, comes before the definition.
        format!("{late} %m %n; %n: %a = IAdd %u32 %x %1; BranchConditional %c %m %k; %k: Branch %h; %m: !ReturnValue %a"),
        format!("{late} %k %n; %n: %a = IAdd %u32 %x %1; Branch %k; %k: !%d = IEqual %bool %a %1; BranchConditional %d %m %h; %m: ReturnValue %x"),
        // A case is entered from the switch as well as from the case before.
        "SelectionMerge %m None; Switch %x %m 1 %one 2 %two; %one: %a = IAdd %u32 %x %1; Branch %two
        %two: !ReturnValue %a; %m: ReturnValue %x".into(),
    ] {
        assert_refuses_body(&body, "does not dominate");
    }
}

#[test]
fn misplaced_instructions() {
    assert_refuses(&format!("{PRELUDE}; !%a = IAdd %u32 %1 %1"), "belongs in a function");
    assert_refuses(&(function("ReturnValue %x") + "; !%t = TypeInt 16 0"), "between functions");
    assert_refuses_body("!%t = TypeInt 16 0; ReturnValue %x", "does not belong here");
    assert_refuses_body("!%k = Constant %u32 3; ReturnValue %x", "does not belong here");
    assert_refuses_body("ReturnValue %x; !ReturnValue %x", "outside any block");
    assert_refuses_body(
        "Branch %b; %b: !%v = Variable %ptr Function; ReturnValue %x",
        "first block",
    );
    assert_refuses_body("SelectionMerge %m None; !%a = IAdd %u32 %x %x; Branch %m", "just before");
    assert_refuses_body("!%a = IAdd %u32 %x %x; %b: ReturnValue %x", "no terminator");
}

#[test]
fn unstructured_control_flow() {
    let looping = "Branch %h; %h: LoopMerge %m %k None; Branch %b; %b:";
    let (latch, end) = ("%k: Branch %h", "%m: ReturnValue %x");
    let inner = format!("{looping} LoopMerge %n %j None; Branch %i; %i:");
    for (body, why) in [
        ("!BranchConditional %c %a %b; %a: Branch %m; %b: Branch %m".into(), "OpSelectionMerge"),
        ("!Switch %x %m".into(), "OpSelectionMerge"),
        ("SelectionMerge %m None; !Branch %m".into(), "cannot follow"),
        (
            format!("{inner} !Branch %m; %j: Branch %b; %n: Branch %k; {latch}"),
            "not a structured exit",
        ),
        (
            format!("{inner} !Branch %k; %j: Branch %b; %n: Branch %k; {latch}"),
            "not a structured exit",
        ),
        (format!("{looping} !BranchConditional %c %h %k; {latch}"), "not a structured exit"),
        (format!("{looping} Branch %k; %k: !ReturnValue %x"), "continue construct"),
        (
            "SelectionMerge %m None; BranchConditional %c %t %m; %t: SelectionMerge %n None
            BranchConditional %c %u %n; %u: !Branch %m; %n: Branch %m"
                .into(),
            "not a structured exit",
        ),
        (
            "SelectionMerge %m None; BranchConditional %c %t %m; %t: SelectionMerge %m None
            !BranchConditional %c %u %m; %u: Branch %m"
                .into(),
            "two constructs",
        ),
    ] {
        assert_refuses_body(&format!("{body}; {end}"), why);
    }
}

#[test]
fn recursion() {
    let source = function("%a = FunctionCall %u32 %f %c %x; ReturnValue %a");
    assert_refuses(&source.replace("%f = ", "!%f = "), "recursion");
}

#[test]
fn calls_are_refused_exactly_when_they_form_a_cycle() {
    for graph in 0..1 << 9 {
        let calls = |from: u32, to: u32| graph >> (3 * from + to) & 1 == 1;
        let mut source = format!("{PRELUDE}; %plain = TypeFunction %void");
        for from in 0..3 {
            source += &format!("; %f{from} = Function %void None %plain; %entry{from}:");
            for to in (0..3).filter(|&to| calls(from, to)) {
                source += &format!("%call{from}{to} = FunctionCall %void %f{to};");
            }
            source += "Return; FunctionEnd";
        }
        // Among three functions, a chain of three calls meets one twice.
        let has_cycle =
            (0..81).any(|it| [1, 3, 9].iter().all(|step| calls(it / step % 3, it / step / 3 % 3)));
        match read(&assemble(&source).0) {
            Err(error) => assert!(has_cycle && error.to_string().contains("recursion"), "{error}"),
            Ok(_) => assert!(!has_cycle, "{source}"),
        }
    }
}

#[test]
fn what_may_be_valid_is_unsupported_and_named() {
    let unsupported = |words: &[u32], why: &str| match read(words).map(drop) {
        Err(ReadError::Unsupported(cause)) if cause.contains(why) => {}
        other => panic!("expected {why:?}, found {other:?}"),
    };
    for (declaration, why) in [
        ("Capability Kernel", "Kernel"),
        ("Capability 65000", "Capability 65000"),
        ("%set = ExtInstImport \"Vendor.set\"", "Vendor.set"),
        ("%t = TypeInt 4 0", "4 bits"),
    ] {
        unsupported(&assemble(&format!("{declaration}; {PRELUDE}")).0, why);
    }
    for (rest, why) in [
        ("%t = TypePointer 65000 %u32", "StorageClass 65000"),
        ("%t = TypeImage %f32 65000 0 0 0 1 0", "Dim 65000"),
        ("%t = TypeImage %f32 1 0 0 0 1 65000", "ImageFormat 65000"),
        (
            "%t = TypeFunction %void; %f = Function %void 67108864 %t; FunctionEnd",
            "FunctionControl",
        ),
    ] {
        unsupported(&assemble(&format!("{PRELUDE}; {rest}")).0, why);
    }
    let summed = "%s = GroupNonUniformIAdd %u32 %1 65000 %x; ReturnValue %s";
    unsupported(&assemble(&function(summed)).0, "GroupOperation 65000");
    let hinted = "SelectionMerge %m 64; BranchConditional %c %m %m; %m = Label; ReturnValue %x";
    unsupported(&assemble(&function(hinted)).0, "SelectionControl");
    unsupported(&[assemble(PRELUDE).0, vec![1 << 16 | 65000]].concat(), "opcode 65000");
    unsupported(&[&good()[..1], &[0x0001_0700], &good()[2..]].concat(), "version 1.7");
}

#[test]
fn a_decorated_undefined_value_in_a_body_is_no_fault() {
    let text =
        format!("Decorate %u UserSemantic \"u\"; {}", function("%u = Undef %u32; ReturnValue %u"));
    lapidary_ir::verify::module(&read(&assemble(&text).0).unwrap().module).unwrap();
}

#[test]
fn only_an_id_of_an_unmodelled_type_excuses_an_instruction() {
    let with = |body: &str| {
        let declarations = "%long = TypeVector %f32 9; %set = ExtInstImport \"GLSL.std.450\"";
        function(body).replace("%f = ", &format!("{declarations}; %f = "))
    };
    let words = assemble(&with("%v = Undef %long; %a = ExtInst %long %set 8 %v; ReturnValue %x")).0;
    read(&words).unwrap();

    let is_long = |inst: &(_, Opcode, _)| inst.1 == Opcode::TypeVector;
    let long = instructions(&words).find(is_long).unwrap().2[0];
    for (instruction, why) in [("ExtInst %f32 %set", "operands"), ("CompositeExtract %f32 %x", "")]
    {
        assert_refuses(&with(&format!("!%a = {instruction} {long}; ReturnValue %x")), why);
    }
}
