//! Shows that the tests can fail, by planting faults in their modules.

use anyhow::{Result, ensure};
use lapidary_grammar::{Opcode, instructions};

use super::runner::{Failures, Runner};
use super::suite::Test;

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

/// Plants each fault in tests spread over the suite, and fails unless most are caught.
pub fn check(runner: &Runner, tests: &[Test]) -> Result<()> {
    let (mut planted, mut caught) = (0, 0);
    for (from, to) in FAULTS {
        let holds = |words| instructions(words).any(|(_, opcode, _)| opcode == from);
        let hosts = tests.iter().map(|test| &test.program);
        let hosts: Vec<_> =
            hosts.filter(|host| host.modules.iter().any(|(_, words)| holds(words))).collect();
        let victims = hosts.iter().step_by((hosts.len() / VICTIMS).max(1)).take(VICTIMS);
        let mutants = victims.map(|victim| victim.map(|_, words| Ok(mutate(words, from, to))));
        let mutants = mutants.collect::<Result<Vec<_>>>()?;
        let verdicts = runner.run(&mutants.iter().collect::<Vec<_>>(), Failures::Expected)?;
        planted += verdicts.len();
        caught += verdicts.iter().filter(|verdict| verdict.is_err()).count();
    }
    println!("piglit: {caught} of {planted} planted faults are caught");
    ensure!(2 * caught > planted, "piglit's tests miss most planted faults");
    Ok(())
}

fn mutate(words: &[u32], from: Opcode, to: Opcode) -> Vec<u32> {
    let mut mutant = words.to_vec();
    for (offset, ..) in instructions(words).filter(|&(_, opcode, _)| opcode == from) {
        mutant[offset] = words[offset] & !0xffff | to.0;
    }
    mutant
}
