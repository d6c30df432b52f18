//! What the builder makes, as text. Each `.lir` file in `built` holds the signature that a test
//! starts from, and the function that it must come to. `cargo xtask bless` rewrites the files.

use lapidary_ir::grammar::{LoopControl, SelectionControl};
use lapidary_ir::{Builder, Flags, Module, Op, Type, TypeKind, Value, Variable, text, verify};

/// Empties the last function of `built/{name}.lir`, and has `build` make it again.
#[track_caller]
fn assert_builds<const N: usize>(name: &str, build: impl FnOnce(&mut Builder, [Value; N])) {
    let path = format!("{}/tests/built/{name}.lir", env!("CARGO_MANIFEST_DIR"));
    let expected = std::fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    let (mut module, mut body) = (text::parse(&expected).unwrap(), Vec::new());
    let func = module.functions.keys().next_back().unwrap();
    let params = module.params(module.functions[func].entry).try_into().unwrap();
    let mut builder = Builder::new(&mut module, &mut body);
    build(&mut builder, params);
    builder.finish_function(func);
    verify::module(&module).unwrap();
    let found = text::print(&module);
    if std::env::var_os("LAPIDARY_BLESS").is_some() {
        std::fs::write(path, &found).unwrap();
    } else {
        assert!(found == expected, "found:\n{found}\nexpected:\n{expected}");
    }
}

fn var(b: &mut Builder, initial: Value) -> Variable {
    let variable = b.declare_var(b.ty(initial));
    b.def_var(variable, initial);
    variable
}

fn add(b: &mut Builder, variable: Variable, number: f64) {
    let old = b.use_var(variable);
    let new = b.op_number(Op::IAdd, old, number);
    b.def_var(variable, new);
}

fn return_var(b: &mut Builder, variable: Variable) {
    let result = b.use_var(variable);
    b.return_(Some(result));
}

#[test]
fn a_loop_carries_only_what_it_changes_and_what_is_read() {
    assert_builds("for_loop", |b, [n]| {
        let zero = b.module.int(0);
        let [i, sum, bound, unread] = [zero, zero, n, zero].map(|initial| var(b, initial));
        b.begin_loop();
        b.hint_loop(LoopControl::DontUnroll, &[]);
        let [index, bound] = [i, bound].map(|variable| b.use_var(variable));
        let more = b.compare(Op::ULt, index, bound);
        b.break_unless(more);
        add(b, sum, 2.0);
        b.def_var(unread, index);
        b.begin_continuing();
        add(b, i, 1.0);
        b.end();
        return_var(b, sum);
    });
}

#[test]
fn continue_leads_to_the_condition_of_a_do_loop() {
    assert_builds("do_while", |b, [x, skips]| {
        let x = var(b, x);
        b.begin_loop();
        add(b, x, 1.0);
        b.begin_if(skips);
        b.continue_();
        b.end();
        add(b, x, 2.0);
        b.begin_continuing();
        let (value, limit) = (b.use_var(x), b.module.int(9));
        let again = b.compare(Op::ULt, value, limit);
        b.break_unless(again);
        b.end();
        return_var(b, x);
    });
}

#[test]
fn cases_share_code_and_fall_through() {
    assert_builds("switch", |b, [selector, x]| {
        let x = var(b, x);
        b.begin_switch(selector);
        b.hint_selection(SelectionControl::DontFlatten);
        b.case(1);
        b.case(2);
        add(b, x, 10.0);
        b.case(3);
        b.default_case();
        add(b, x, 20.0);
        b.break_();
        // Only the next case can use it.
        let local = b.declare_local(Type::I32);
        b.case(4);
        b.store(local, selector);
        b.end();
        return_var(b, x);
    });
}

#[test]
fn what_cannot_run_is_dropped() {
    assert_builds("dead_code", |b, [c, x]| {
        let x = var(b, x);
        b.begin_if(c);
        b.terminate(Op::Discard, &[]);
        b.begin_loop();
        assert!(b.may_break() && b.may_continue() && !b.is_reachable());
        add(b, x, 1.0);
        b.end();
        b.begin_else();
        assert!(!b.may_break() && b.is_reachable());
        return_var(b, x);
        b.end();
        add(b, x, 2.0);
    });
}

#[test]
fn a_value_leaves_its_region_as_an_argument() {
    assert_builds("early_return", |b, [c, x]| {
        let variable = b.declare_var_with(Type::I32, Flags::RELAXED);
        b.def_var(variable, x);
        b.begin_if(c);
        add(b, variable, 1.0);
        b.begin_else();
        b.return_(Some(x));
        b.end();
        return_var(b, variable);
    });
}

#[test]
fn an_endless_loop_in_a_continuing_part_has_code_after_it() {
    assert_builds("endless_continuing", |b, [c, x]| {
        let x = var(b, x);
        b.begin_loop();
        b.break_unless(c);
        b.begin_continuing();
        b.begin_loop();
        add(b, x, 1.0);
        b.end();
        b.end();
        return_var(b, x);
    });
}

#[test]
fn the_right_of_a_logical_operator_runs_only_if_needed() {
    assert_builds("short_circuit", |b, [p, q]| {
        let test = b.module.functions.keys().next().unwrap();
        b.begin_and(p);
        b.begin_or(q);
        let called = b.call(test, &[p]);
        let either = b.end_or(called);
        let both = b.end_and(either);
        b.return_(Some(both));
    });
}

#[test]
fn a_swizzle_is_stored_lane_by_lane_and_indexed_through_a_table() {
    assert_builds("lvalues_in_memory", |b, [i, pair]| {
        let element = b.subscript(b.lvalue_at(b.module.globals[0]), i);
        let reversed = b.pick_lanes(element, &[3, 2, 1, 0]);
        let two = b.pick_lanes(reversed, &[1, 3]);
        assert_eq!(b.address(&two), None);
        b.write(&two, pair);
        let lane = b.subscript(two, i);
        let value = b.read(&lane);
        b.return_(Some(value));
    });
}

#[test]
fn a_variable_goes_through_memory_only_for_a_dynamic_column() {
    assert_builds("lvalues_in_ssa", |b, [matrix, i, pair]| {
        let (matrix, one, nine) = (var(b, matrix), b.module.int(1), b.module.int(9));
        let column = b.subscript(b.lvalue(matrix), one);
        let two = b.pick_lanes(column.clone(), &[2, 0]);
        b.write(&two, pair);
        let [beyond, lane] = [nine, i].map(|index| b.subscript(column.clone(), index));
        let value = b.read(&beyond);
        b.write(&lane, value);
        let any = b.subscript(b.lvalue(matrix), i);
        let first = b.pick_lanes(any.clone(), &[0]);
        b.write(&first, value);
        let result = b.read(&any);
        b.return_(Some(result));
    });
}

#[test]
fn arithmetic_follows_the_types_of_its_operands() {
    assert_builds("arithmetic", |b, [matrix, row, column, x, n, pair]| {
        b.flags = Flags::EXACT;
        for [left, right] in
            [[matrix, column], [row, matrix], [x, matrix], [x, row], [row, row], [n, pair]]
        {
            b.multiply(left, right);
        }
        b.flags = Flags::empty();
        b.lanewise(Op::FSub, &[x, matrix]);
        b.lanewise(Op::FLt, &[row, x]);
        b.lanewise(Op::BitFieldUExtract, &[pair, n, n]);
        b.equal(matrix, matrix);
        b.equal(n, n);
    });
}

#[test]
fn conversions_go_by_declared_signs() {
    assert_builds("conversions", |b, [c, n, x]| {
        let (int, float) = (b.module.types.signed(Type::I32), b.ty(x));
        let long = b.module.types.intern(TypeKind::Int { bits: 64, signed: false });
        let double = b.module.types.intern(TypeKind::Float { bits: 64 });
        assert_eq!(b.convert_number(n, int, Type::I32), n);
        b.convert_number(c, Type::BOOL, float);
        for from in [int, Type::I32] {
            b.convert_number(n, from, long);
            b.convert_number(n, from, float);
        }
        for to in [Type::BOOL, int, Type::I32, double] {
            b.convert_number(x, float, to);
        }
    });
}

/// A builder that recursed, or walked every construct for every variable, would not get through this.
#[test]
fn many_variables_cross_many_constructs() {
    const COUNT: usize = 20_000;
    let (mut module, mut body) = (Module::default(), Vec::new());
    let func = module.add_function(&[Type::BOOL, Type::I32], Type::I32);
    let &[c, x] = module.params(module.functions[func].entry) else { unreachable!() };
    let mut b = Builder::new(&mut module, &mut body);
    let variables: Vec<_> = (0..COUNT).map(|_| var(&mut b, x)).collect();
    let total = var(&mut b, x);
    for _ in 0..COUNT {
        b.begin_if(c);
        add(&mut b, total, 1.0);
        b.end();
    }
    assert!(variables.iter().all(|&variable| b.use_var(variable) == x));
    return_var(&mut b, total);
    b.finish_function(func);
    verify::module(&module).unwrap();
    let labels = module.functions[func].body.iter().filter_map(|&inst| module.placed_label(inst));
    assert_eq!(labels.map(|label| module.params(label).len()).sum::<usize>(), COUNT);
}

#[test]
fn lanes_that_may_only_be_stored_are_moved_in_32_bits() {
    assert_builds("storage_only", |b, [pointer]| {
        b.storage_only = lapidary_ir::Holds::FLOAT16;
        let loaded = b.load(pointer);
        let swapped = b.swizzle(loaded, [1, 0]);
        b.store(pointer, swapped);
    });
}
