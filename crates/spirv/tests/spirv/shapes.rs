//! The trees that the reader makes of control flow that our writer does not produce.

use lapidary_ir::text;

use crate::assembly::{assemble, function};
use crate::{assert_same_lines, read};

/// In `expected`, the condition is `%0` and the integer is `%1`.
#[track_caller]
fn assert_reads(body: &str, expected: &str) {
    let printed = text::print(&read(&assemble(&function(body)).0));
    let found = printed.split_once("-> u32 {").unwrap().1.trim_end().trim_end_matches('}');
    assert_same_lines(found, expected);
}

#[test]
fn blocks_may_lie_in_any_order_and_dead_ones_are_dropped() {
    assert_reads(
        "SelectionMerge %m None; BranchConditional %c %t %m
        %m: %p = Phi %u32 %2 %dead %x %entry %1 %t; ReturnValue %p
        %dead: Branch %m
        %t: Branch %m",
        "%2: u32 = if %0 {
          yield 1
        } else {
          yield %1
        }
        return %2",
    );
}

#[test]
fn a_value_of_the_only_arm_that_goes_on_is_yielded() {
    assert_reads(
        "SelectionMerge %m None; BranchConditional %c %t %e
        %t: %a = IAdd %u32 %x %1; Branch %m
        %e: ReturnValue %2
        %m: ReturnValue %a",
        "%2: u32 = if %0 {
          %3 = iadd %1, 1
          yield %3
        } else {
          return 2
        }
        return %2",
    );
}

#[test]
fn a_loop_may_be_its_own_continue_target() {
    assert_reads(
        "Branch %h
        %h: %i = Phi %u32 %1 %entry %j %h; %j = IAdd %u32 %i %1; %more = ULessThan %bool %j %x
        LoopMerge %m %h None; BranchConditional %more %h %m
        %m: ReturnValue %j",
        "%2: u32 = loop (%3 = 1) {
          %4 = iadd %3, 1
          %5 = ult %4, %1
          continue %4 if %5
          break %4
        } continuing (%6: u32) {
          repeat %6
        }
        return %2",
    );
}

#[test]
fn a_default_moves_before_the_case_that_it_falls_into() {
    assert_reads(
        "SelectionMerge %m None; Switch %x %default 1 %one 2 %two
        %one: ReturnValue %1
        %default: Branch %two
        %two: %p = Phi %u32 %1 %entry %2 %default; ReturnValue %p
        %m: Unreachable",
        "switch %1 {
          case 1 {
            return 1
          }
          default {
            fallthrough 2
          }
          case 2 (%2 = 1) {
            return %2
          }
        }
        unreachable",
    );
}

#[test]
fn a_case_may_be_an_exit_from_a_loop() {
    assert_reads(
        "Branch %h; %h: LoopMerge %m %k None; Branch %b
        %b: SelectionMerge %n None; Switch %x %n 1 %t 2 %t
        %t: Branch %m
        %n: Branch %k; %k: Branch %h; %m: ReturnValue %x",
        "loop {
          switch %1 {
            case 1, 2 {
              break
            }
            default {
            }
          }
        }
        return %1",
    );
}

#[test]
fn a_cast_between_signs_leaves_nothing() {
    assert_reads(
        "%a = Bitcast %i32 %x; %b = SGreaterThan %bool %a %1; %d = Select %u32 %b %x %2; ReturnValue %d",
        "%2 = slt 1, %1
        %3 = select %2, %1, 2
        return %3",
    );
}

#[test]
fn copies_of_a_pointer_form_no_chain() {
    assert_reads(
        "%v = Variable %ptr Function; %a = CopyObject %ptr %v; %b = AccessChain %ptr %a
        %d = CopyObject %ptr %b; %r = Load %u32 %d; ReturnValue %r",
        "var %2: u32
        %3 = copy %2
        %4 = access %2
        %5 = copy %2
        %6 = load %5
        return %6",
    );
}

#[test]
fn a_body_that_is_the_continue_target_is_read_as_a_body() {
    assert_reads(
        "Branch %h
        %h: %i = Phi %u32 %1 %entry %j %k; %more = ULessThan %bool %i %x
        LoopMerge %m %k None; BranchConditional %more %k %m
        %k: %j = IAdd %u32 %i %1; Branch %h
        %m: ReturnValue %i",
        "%2: u32 = loop (%3 = 1) {
          %4 = ult %3, %1
          break %3 unless %4
          %5 = iadd %3, 1
        } continuing {
          repeat %5
        }
        return %2",
    );
}
