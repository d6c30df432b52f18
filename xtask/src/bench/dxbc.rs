//! `cargo xtask bench --dxbc`: how good the Direct3D bytecode is, and how long it takes.

use anyhow::{Result, ensure};
use lapidary::Optimizer;
use lapidary_backend::{Error, emit, legalise};
use lapidary_conformance::setting::Setting;
use lapidary_dxbc::Dxbc;
use lapidary_dxbc::machine::{Opcode, Program};
use lapidary_judges::files;

use super::{Input, time};

/// Measures the modules that have one entry point and compile, and prints the figures.
pub fn run(inputs: &[Input]) -> Result<()> {
    let (mut totals, mut ratios) = ([[0; 3]; 2], Vec::new());
    let (options, optimizer) = (Setting::O.options(), Optimizer::new(Setting::O.options()));
    for input in inputs {
        let words = files::read_words(&input.path)?;
        let Ok(read) = lapidary_spirv::read(&words) else { continue };
        let programs = [true, false].map(|source_modifiers| {
            let mut back_end = Dxbc::default();
            back_end.source_modifiers = source_modifiers;
            let shader = legalise(&back_end, read.module.clone(), &options, None)?;
            emit(&back_end, &shader, &[]).map(|it| it.container.program)
        });
        if let [Err(Error::Lacks { .. } | Error::Entry(_)), _] = programs {
            continue;
        }
        for (total, program) in totals.iter_mut().zip(programs) {
            total.iter_mut().zip(figures(&program?)).for_each(|(total, figure)| *total += figure);
        }
        let compiling = time(|| Ok(optimizer.dxbc(&words, &Default::default()).map(drop)?))?;
        ratios.push(compiling.div_duration_f64(time(|| Ok(optimizer.run(&words).map(drop)?))?));
    }
    ensure!(!ratios.is_empty(), "no module compiles");
    println!("Direct3D bytecode of {} modules", ratios.len());
    println!("{:<18}{:>10}{:>13}{:>8}", "source modifiers", "slots", "temporaries", "moves");
    for (name, [slots, temps, moves]) in ["on", "off"].into_iter().zip(totals) {
        println!("{name:<18}{slots:>10}{temps:>13}{:>7.1}%", 100.0 * moves as f64 / slots as f64);
    }
    ratios.sort_by(f64::total_cmp);
    println!("The median module takes {:.2} times as long as -O.", ratios[ratios.len() / 2]);
    Ok(())
}

/// Instructions, `r` registers, and every `mov`, whatever it modifies or moves between.
fn figures(program: &Program) -> [usize; 3] {
    let moves = program.instructions().filter(|it| it.opcode == Opcode::Mov).count();
    [program.instructions().count(), program.temps() as usize, moves]
}
