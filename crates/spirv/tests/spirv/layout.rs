//! The blocks that the writer makes: no more than SPIR-V needs, and phis only where values differ.

use crate::assert_writes;

#[test]
fn an_arm_that_only_yields_has_no_block() {
    assert_writes(
        "fn @f(%c: bool, %x: u32) -> u32 {
          %r: u32 = if %c { %a = iadd %x, 1 \n yield %a } else { yield 2 }
          return %r
        }",
        "A: SelectionMerge C 0; BranchConditional %0 B C
        B: %2 = IAdd u32 %1 1u; Branch C
        C: %3 = Phi u32 2u A %2 B; ReturnValue %3",
    );
}

#[test]
fn one_of_two_such_arms_has_a_block_for_the_phi_to_name() {
    assert_writes(
        "fn @f(%c: bool) -> u32 { %r: u32 = if %c { yield 1 } else { yield 2 } \n return %r }",
        "A: SelectionMerge C 0; BranchConditional %0 B C
        B: Branch C
        C: %1 = Phi u32 2u A 1u B; ReturnValue %1",
    );
}

#[test]
fn a_value_that_all_exits_carry_has_no_phi() {
    assert_writes(
        "fn @f(%c: bool, %x: u32) -> u32 {
          %r: u32 = block { %a = iadd %x, 1 \n leave %a if %c \n leave %a }
          return %r
        }",
        "A: SelectionMerge D 0; Switch 0u B
        B: %2 = IAdd u32 %1 1u; BranchConditional %0 D C
        C: Branch D
        D: ReturnValue %2",
    );
}

#[test]
fn a_counted_loop_tests_in_its_header_and_continues_in_its_body() {
    assert_writes(
        "fn @f(%n: u32) -> u32 {
          %r: u32 = loop (%i = 0) {
            %more = ult %i, %n
            break %i unless %more
          } continuing { %j = iadd %i, 1 \n repeat %j }
          return %r
        }",
        "A: Branch B
        B: %1 = Phi u32 0u A %3 C; %2 = ULessThan bool %1 %0; LoopMerge D C 0; BranchConditional %2 C D
        C: %3 = IAdd u32 %1 1u; Branch B
        D: ReturnValue %1",
    );
}

#[test]
fn a_test_at_the_foot_is_the_back_edge() {
    assert_writes(
        "fn @f(%c: bool) { loop {} continuing { break unless %c \n repeat } }",
        "A: Branch B
        B: LoopMerge D C 0; Branch C
        C: BranchConditional %0 B D
        D: Return",
    );
}

#[test]
fn a_selection_does_not_share_a_loops_header() {
    assert_writes(
        "fn @f(%c: bool) { loop { if %c { break } } }",
        "A: Branch B
        B: LoopMerge F E 0; Branch C
        C: SelectionMerge D 0; BranchConditional %0 F D
        D: Branch E
        E: Branch B
        F: Return",
    );
}

#[test]
fn cases_that_only_leave_share_an_edge_if_they_carry_the_same() {
    assert_writes(
        "fn @f(%x: u32) -> u32 {
          %r: u32 = switch %x {
            case 1 { leave 5 }
            case 2 { leave 6 }
            default { leave 5 }
          }
          return %r
        }",
        "A: SelectionMerge C 0; Switch %0 C 1 C 2 B
        B: Branch C
        C: %1 = Phi u32 5u A 6u B; ReturnValue %1",
    );
}

#[test]
fn a_case_that_is_fallen_into_has_a_phi() {
    assert_writes(
        "fn @f(%x: u32) -> u32 {
          switch %x { default { fallthrough 7 } \n case 1 (%from = 8) { return %from } }
          unreachable
        }",
        "A: SelectionMerge D 0; Switch %0 B 1 C
        B: Branch C
        C: %1 = Phi u32 8u A 7u B; ReturnValue %1
        D: Unreachable",
    );
}

#[test]
fn a_variable_is_declared_first_and_set_where_it_stands() {
    assert_writes(
        "fn @f(%c: bool) { var %outer: u32 = 1 \n loop { var %inner: u32 = 2 \n break if %c } }",
        "A: %1 = Variable pointer 7 1u; %2 = Variable pointer 7; Branch B
        B: Store %2 2u; LoopMerge D C 0; BranchConditional %0 D C
        C: Branch B
        D: Return",
    );
}

#[test]
fn a_sampled_image_is_made_in_each_block_that_uses_it() {
    assert_writes(
        "var @t: UniformConstant sampled<image<f32, 2D>>
        fn @f(%c: bool, %uv: f32x2) {
          %t = load @t
          %a = sample %t, %uv
          if %c { %b = sample %t, %uv \n %d = sample %t, %uv }
        }",
        "A: %3 = Load sampledimage %0; %4 = ImageSampleImplicitLod floatx4 %3 %2; SelectionMerge C 0; BranchConditional %1 B C
        B: %5 = Load sampledimage %0; %6 = ImageSampleImplicitLod floatx4 %5 %2; %7 = ImageSampleImplicitLod floatx4 %5 %2; Branch C
        C: Return",
    );
}

#[test]
fn an_undefined_address_is_loaded_but_in_a_constant() {
    let source = "addressing PhysicalStorageBuffer64
        type $P = ptr<PhysicalStorageBuffer, u32>
        struct $S { $P, u32 }
        fn @f(%p: ptr<Function, $P>, %s: ptr<Function, $S>) {
          store %p, undef $P
          store %s, $S{undef $P, 1}
        }";
    let module = crate::read(&crate::write(&format!("{}{source}", crate::LINKAGE)));
    let text = lapidary_ir::text::print(&module);
    assert_eq!([text.matches("undef").count(), text.matches("load").count()], [1, 1], "{text}");
}
