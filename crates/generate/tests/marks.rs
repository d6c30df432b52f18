//! Marks through the optimiser and the writer, and evidence that this check can fail.

use lapidary_generate::{Harness, Optimiser, Program, marks};
use lapidary_ir::float::{FloatEnv, Mode};
use lapidary_ir::{Class, Flags, Module, Op, Value};
use lapidary_options::{Floats, Options};

#[test]
fn marks_stay_with_their_own_computations() {
    for seed in 0..300 {
        if let Err(failure) = marks::check(seed, Harness::default().optimise) {
            panic!("\n{failure}");
        }
    }
}

/// Gives each value the flags that `change` makes of its own.
fn plant(module: &mut Module, change: fn(Op, Flags) -> Flags) -> Result<u64, String> {
    for value in (0..module.value_count()).map(Value::at) {
        module[value].flags = change(module[value].op, module[value].flags);
    }
    Ok(0)
}

#[test]
fn a_mark_that_is_lost_or_spread_is_caught() {
    let faults: [(Optimiser, &str); 4] = [
        (|module, _| plant(module, |_, it| it - Flags::NON_UNIFORM), "lost its mark"),
        (|module, _| plant(module, |_, it| it - Flags::RELAXED), "no longer relaxed"),
        (|module, _| plant(module, |_, it| it - Flags::EXACT), "gained permissions"),
        (
            |module, _| {
                plant(module, |op, it| if op == Op::Extract { it | Flags::RELAXED } else { it })
            },
            "become relaxed",
        ),
    ];
    for (optimise, cause) in faults {
        let failure = (0..20).find_map(|seed| marks::check(seed, optimise).err());
        assert!(failure.is_some_and(|failure| failure.contains(cause)), "{cause}");
    }
}

fn gives_floats(module: &Module, value: Value) -> bool {
    let ty = module.pointee(value).unwrap_or(module[value].ty);
    module.types.shape(ty).class == Class::Float && module.types.shape(ty).bits == 32
}

/// The general programs reach far more rules. Here all their floats have one mark.
fn optimised_arithmetic(seed: u64, mark: Flags) -> (Module, Vec<Value>) {
    let mut module = Program::new(seed).module;
    for value in (0..module.value_count()).map(Value::at) {
        let op = module[value].op;
        let takes_floats = module.operands(value).iter().any(|&it| gives_floats(&module, it));
        let may_have = match mark {
            Flags::EXACT => op.is_arithmetic() && (takes_floats || gives_floats(&module, value)),
            _ => !op.is_constant() && !op.is_immediate() && gives_floats(&module, value),
        };
        if may_have {
            module[value].flags |= mark;
        }
    }
    let mut options = Options::default();
    options.floats = Floats::Fast;
    lapidary_passes::run(&mut module, &options).unwrap();
    let insts = module.functions.values().flat_map(|function| &function.body).copied();
    let computes = |&inst: &Value| module[inst].op.is_arithmetic() && !module[inst].op.moves();
    let insts = insts.filter(computes).filter(|&inst| gives_floats(&module, inst)).collect();
    (module, insts)
}

#[test]
fn relaxed_programs_stay_relaxed() {
    for seed in 0..300 {
        let (module, insts) = optimised_arithmetic(seed, Flags::RELAXED);
        for inst in insts {
            assert!(module[inst].flags.contains(Flags::RELAXED), "seed {seed}: {:?}", module[inst]);
        }
    }
}

#[test]
fn exact_programs_stay_exact() {
    for seed in 0..300 {
        let (module, insts) = optimised_arithmetic(seed, Flags::EXACT);
        let floats = FloatEnv::new(&module, Mode::Fast);
        for inst in insts {
            assert!(floats.is_exact(&module, inst), "seed {seed}: {:?}", module[inst]);
        }
    }
}
