//! The signs that the writer gives integers, and the casts between them.

use lapidary_grammar::{Decoration, Opcode, instructions};

use crate::assert_writes;

#[test]
fn operands_have_the_sign_of_their_result() {
    assert_writes(
        "fn @f(%x: u32) -> i32 { %a = iadd %x, 1 \n return %a }",
        "A: %1 = IAdd u32 %0 1u; %2 = Bitcast i32 %1; ReturnValue %2",
    );
}

#[test]
fn operands_have_the_sign_of_their_operation() {
    assert_writes(
        "fn @f(%x: u32) -> f32 { %a = sshr %x, 16 \n %b: f32 = stof %a \n return %b }",
        "A: %1 = Bitcast i32 %0; %2 = ShiftRightArithmetic i32 %1 16i; %3 = ConvertSToF float %2; ReturnValue %3",
    );
    assert_writes(
        "fn @f(%x: i32, %y: u32) -> bool { %a = ult %x, %y \n return %a }",
        "A: %2 = Bitcast u32 %0; %3 = ULessThan bool %2 %1; ReturnValue %3",
    );
}

#[test]
fn both_sides_of_an_equality_have_one_sign() {
    assert_writes(
        "fn @f(%x: i32) -> bool { %a = ieq %x, 3 \n return %a }",
        "A: %1 = IEqual bool %0 3i; ReturnValue %1",
    );
}

#[test]
fn one_cast_serves_several_users_that_wish_for_it() {
    assert_writes(
        "fn @f(%x: u32) -> bool { %a = iadd %x, 1 \n %b = imul %x, 3 \n %c = slt %a, %b \n return %c }",
        "A: %1 = Bitcast i32 %0; %2 = IAdd i32 %1 1i; %3 = IMul i32 %1 3i; %4 = SLessThan bool %2 %3; ReturnValue %4",
    );
}

#[test]
fn a_specialisation_constant_is_bitcast_where_it_need_not_stay_constant() {
    let words = crate::write(&format!(
        "{}@n: i32 = spec 4 [SpecId(0)] \n fn @f(%x: u32) -> u32 {{ %a = udiv %x, @n \n return %a }}",
        crate::LINKAGE
    ));
    let opcodes: Vec<_> = instructions(&words).map(|it| it.1).collect();
    assert!(opcodes.contains(&Opcode::Bitcast) && !opcodes.contains(&Opcode::SpecConstantOp));
}

#[test]
fn a_cast_is_relaxed_only_for_relaxed_users() {
    let relaxed_ids = |user: &str| {
        let words = crate::write(&format!(
            "{}fn @f(%x: i32 [relaxed]) -> u32 {{ %a = udiv %x, 3 {user} \n return %a }}",
            crate::LINKAGE
        ));
        let is_mark = |operands: &[u32]| operands[1] == Decoration::RelaxedPrecision.0;
        instructions(&words).filter(|it| it.1 == Opcode::Decorate && is_mark(it.2)).count()
    };
    assert_eq!([relaxed_ids(""), relaxed_ids("[relaxed]")], [1, 3]);
}

#[test]
fn a_constant_index_is_never_negative() {
    assert_writes(
        "fn @f(%p: ptr<Function, i32x2>) { %q = access %p, -1 \n store %q, 0 }",
        "A: %1 = AccessChain pointer %0 -1u; Store %1 0i; Return",
    );
}

#[test]
fn a_constant_is_written_with_each_sign() {
    assert_writes(
        "fn @f(%u: ptr<Function, u32>, %i: ptr<Function, i32>) { store %u, -1 \n store %i, -1 }",
        "A: Store %0 -1u; Store %1 -1i; Return",
    );
}

#[test]
fn a_cast_serves_again_only_where_it_dominates() {
    assert_writes(
        "fn @f(%c: bool, %x: u32, %p: ptr<Function, i32>) {
          if %c { store %p, %x \n store %p, %x }
          store %p, %x
          if %c { store %p, %x }
        }",
        "A: SelectionMerge C 0; BranchConditional %0 B C
        B: %3 = Bitcast i32 %1; Store %2 %3; Store %2 %3; Branch C
        C: %4 = Bitcast i32 %1; Store %2 %4; SelectionMerge E 0; BranchConditional %0 D E
        D: Store %2 %4; Branch E
        E: Return",
    );
}

#[test]
fn a_phi_takes_the_sign_that_needs_the_fewest_casts() {
    assert_writes(
        "fn @f(%c: bool, %i: i32, %u: u32) -> i32 {
          %r: u32 = if %c { yield %u } else { yield %i }
          return %r
        }",
        "A: SelectionMerge C 0; BranchConditional %0 B C
        B: %3 = Bitcast i32 %2; Branch C
        C: %4 = Phi i32 %1 A %3 B; ReturnValue %4",
    );
}

#[test]
fn unsigned_division_has_unsigned_operands() {
    assert_writes(
        "fn @f(%x: i32) -> i32 { %a = udiv %x, 3 \n return %a }",
        "A: %1 = Bitcast u32 %0; %2 = UDiv u32 %1 3u; %3 = Bitcast i32 %2; ReturnValue %3",
    );
}

#[test]
fn a_truncation_keeps_its_operand_s_sign_and_an_extension_has_its_own() {
    assert_writes(
        "capability Int16 \n fn @f(%x: u32) -> i16 { %a: u16 = uconvert %x \n return %a }",
        "A: %1 = UConvert u16 %0; %2 = Bitcast i16 %1; ReturnValue %2",
    );
    assert_writes(
        "fn @f(%x: u16) -> i32 { %a: u32 = uconvert %x \n return %a }",
        "A: %1 = UConvert u32 %0; %2 = Bitcast i32 %1; ReturnValue %2",
    );
}

#[test]
fn a_type_that_is_only_for_storage_is_cast_by_conversions() {
    let copy = "var @from: StorageBuffer u8x2 \n var @to: StorageBuffer i8x2
        fn @f() { %a = load @from \n store @to, %a }";
    assert_writes(
        copy,
        "A: %2 = Load u8x2 %0; %3 = UConvert u32x2 %2; %4 = Bitcast i32x2 %3; %5 = SConvert i8x2 %4; Store %1 %5; Return",
    );
    assert_writes(
        &format!("capability Int8 \n {copy}"),
        "A: %2 = Load u8x2 %0; %3 = Bitcast i8x2 %2; Store %1 %3; Return",
    );
}

#[test]
fn a_constant_that_a_member_names_comes_before_its_struct() {
    let source = "var @first: Private i32 = 8
        struct $S { u32 [OffsetIdEXT(8)] }
        var @s: Private $S
        var @last: Private u32 = 8";
    crate::read(&crate::write(&format!("{}{source}", crate::LINKAGE)));
}

#[test]
fn an_index_takes_the_sign_that_later_arithmetic_gives_its_constant() {
    let words = crate::write(
        "var @a: Private array<i32, 4>
         fn @f(%x: u32) -> u32 { %p = access @a, 3 \n %y = iadd %x, 3 \n return %y }",
    );
    let is_three = |it: &(_, _, &[u32])| it.1 == Opcode::Constant && it.2[2] == 3;
    assert_eq!(instructions(&words).filter(is_three).count(), 1);
}
