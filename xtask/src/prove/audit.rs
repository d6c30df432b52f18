//! Tests the prover itself: its operations against the evaluator, and its verdicts on wrong rules.

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use lapidary_ir::eval::{self, Controls, Format, Operand};
use lapidary_ir::{Class, Flags, Op};
use lapidary_rules::{Kind, LaneUse, Node, RuleSet, Typing, edge_values, lane_use};

use super::meaning::{Lane, Lanes};
use super::script::{Script, all};
use super::solver::Solver;

const WRONG: &str = include_str!("../../../crates/rules/tests/wrong.rules");

/// Every rule that is wrong on purpose must be refuted.
pub fn refutes_wrong_rules(solver: &Solver) -> Result<usize> {
    let set = RuleSet::compile(WRONG)?;
    for rule in 0..set.rules.len() {
        let verdict = super::prove(solver, &set, rule)?;
        ensure!(verdict.is_err(), "the wrong rule `{}` was not refuted", set.name(rule));
    }
    Ok(set.rules.len())
}

/// Every operation with a theory must give what the evaluator gives. Says how many cases it tried.
pub fn agrees_with_evaluator(solver: &Solver, trials: usize) -> Result<usize> {
    let (mut rng, mut cases) = (Rng::with_seed(0), Vec::new());
    let (mut script, mut questions) = (Script::new(false), String::new());
    for &op in Op::ALL.iter().filter(|op| op.is_arithmetic()) {
        // The compiler of rules knows which types an operation may have.
        let operands = ["x", "y", "z", "w"][..op.typing().1.len()].join(", ");
        let probe = format!("probe: select(p, {}({operands}), v) => v", op.name());
        let Ok(set) = RuleSet::compile(&probe) else { continue };
        for typing in set.typings(0).into_iter().cycle().take(trials) {
            let Some((case, question)) = compare(&mut script, &set, typing, &mut rng) else {
                break;
            };
            cases.push(case);
            questions += &format!("(simplify {question})\n");
        }
    }
    let output = solver.run(&(script.finish() + &questions))?;
    let mut lines = output.lines();
    for case in &cases {
        let line = lines.next().context("the solver stopped early")?;
        ensure!(line == "true", "the solver and the evaluator differ on {case}: {line}");
    }
    Ok(cases.len())
}

/// One case of the operation in a probe: its description, and a term that must be true.
fn compare(
    script: &mut Script,
    set: &RuleSet,
    typing: Typing,
    rng: &mut Rng,
) -> Option<(String, String)> {
    let node = *set.node(set.node(set.rules[0].pattern).children()[1]);
    let Node::Expression { op, .. } = node else { return None };
    let vector_len = if op.is_lanewise() { 1 } else { rng.choice(set.lane_counts(0))? };
    let len = |constraint| if lane_use(op, constraint) == LaneUse::One { 1 } else { vector_len };
    let (mut inputs, mut args) = (Vec::new(), Vec::new());
    for (&arg, &constraint) in node.children().iter().zip(op.typing().1) {
        let kind = typing[set.node(arg).ty()];
        let bits: Vec<_> = (0..len(constraint)).map(|_| lane(kind, rng)).collect();
        let lane =
            |&bits| Some(Lane { value: script.literal(kind, bits)?, defined: "true".into() });
        args.push(Lanes { kind, lanes: bits.iter().map(lane).collect::<Option<_>>()? });
        inputs.push((kind.shape(len(constraint)), bits));
    }
    let kind = typing[node.ty()];
    let (result, safe) = script.apply(op, kind, &args)?;
    let operands: Vec<_> =
        inputs.iter().map(|(shape, lanes)| Operand { shape: *shape, lanes }).collect();
    let shape = kind.shape(len(op.typing().0));
    let case = format!("{} to {} of {operands:x?}", op.name(), kind.name());
    let Ok(expected) = eval::evaluate(op, Flags::empty(), shape, &operands, Controls::default())
    else {
        return Some((case, format!("(not {safe})")));
    };
    let mut conditions = vec![safe];
    for (index, Lane { value, defined }) in result.lanes.iter().enumerate() {
        conditions.push(format!("(= {value} {})", script.literal(kind, expected[index])?));
        conditions.push(format!("(= {defined} {})", expected.undefined >> index & 1 == 0));
    }
    Some((case, all(conditions)))
}

fn lane(kind: Kind, rng: &mut Rng) -> u64 {
    match (kind.class(), rng.u8(..4)) {
        (Class::Int, 0) => rng.u64(..=u64::from(kind.bits())),
        (Class::Float, 0) => Format::ieee(kind.bits()).encode(rng.f64() * 8.0 - 4.0),
        (_, 1) => rng.u64(..) & eval::mask(kind.bits()),
        _ => rng.choice(edge_values(kind)).unwrap_or_default(),
    }
}
