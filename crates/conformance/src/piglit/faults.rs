//! Shows that the tests can fail, by planting faults in their modules.

use anyhow::Result;
use lapidary_grammar::{Opcode, instructions};

use super::runner::{Failures, Runner};
use super::suite::Test;
use crate::check::Check;
use crate::expectations::{Expectations, Status};

/// Each turns every instruction of one kind into another. There are several, because a test that
/// compares within its shader can be blind to one: a sum of squared errors that becomes a
/// difference is still small.
const FAULTS: [(Opcode, Opcode); 4] = [
    (Opcode::FAdd, Opcode::FMul),
    (Opcode::FMul, Opcode::FAdd),
    (Opcode::IAdd, Opcode::ISub),
    (Opcode::FOrdLessThanEqual, Opcode::FOrdGreaterThan),
];

/// How many tests get each fault.
const VICTIMS: usize = 12;

/// Plants each fault in some of these tests, and reports which of them notice.
pub fn check(runner: &Runner, tests: &[&Test], expected: &Expectations) -> Result<()> {
    let (mut planted, mut caught) = (0, 0);
    for (from, to) in FAULTS {
        let holds = |words: &[u32]| instructions(words).any(|(_, opcode, _)| opcode == from);
        let is_host = |test: &&&Test| test.program.modules.iter().any(|(_, words)| holds(words));
        let hosts: Vec<_> = tests.iter().filter(is_host).collect();
        let step = (hosts.len() / VICTIMS).max(1);
        let victims: Vec<_> = hosts.into_iter().step_by(step).take(VICTIMS).collect();
        let mutants =
            victims.iter().map(|it| it.program.map(|_, words| Ok(mutate(words, from, to))));
        let mutants = mutants.collect::<Result<Vec<_>>>()?;
        let verdicts = runner.run(&mutants.iter().collect::<Vec<_>>(), Failures::Expected)?;
        for (victim, verdict) in victims.iter().zip(&verdicts) {
            let found =
                verdict.is_ok().then(|| Status::Missed.because(format!("{from} became {to}")));
            expected.report(Check::Piglit, format!("{} mutant {from}", victim.name), found);
        }
        planted += verdicts.len();
        caught += verdicts.iter().filter(|verdict| verdict.is_err()).count();
    }
    println!("piglit: {caught} of {planted} planted faults are caught");
    Ok(())
}

fn mutate(words: &[u32], from: Opcode, to: Opcode) -> Vec<u32> {
    let mut mutant = words.to_vec();
    for (offset, ..) in instructions(words).filter(|&(_, opcode, _)| opcode == from) {
        mutant[offset] = words[offset] & !0xffff | to.0;
    }
    mutant
}
