//! The integer dot products, which the IR carries without modelling them.

use lapidary_ir::Value;
use lapidary_ir::eval::{mask, signed};
use lapidary_ir::grammar::Opcode;

use super::program::Program;
use super::registers::{Batch, Cell, Lane};

/// Runs `inst` if it is one of them.
pub fn execute(program: &Program, batch: &mut Batch, inst: Value) -> Option<()> {
    let module = program.module;
    let (true, &[opcode, a, b, ref rest @ ..]) =
        (module[inst].op.is_opaque(), module.operands(inst))
    else {
        return None;
    };
    let (a_is_signed, b_is_signed, accumulates) = match Opcode(module.word(opcode)?) {
        Opcode::SDot => (true, true, false),
        Opcode::UDot => (false, false, false),
        Opcode::SUDot => (true, false, false),
        Opcode::SDotAccSat => (true, true, true),
        Opcode::UDotAccSat => (false, false, true),
        Opcode::SUDotAccSat => (true, false, true),
        _ => return None,
    };
    let accumulator = if accumulates { Some(program.regs[*rest.first()?]) } else { None };
    let extend = |bits: u64, width: u8, is_signed: bool| match is_signed {
        true => i128::from(signed(bits, width)),
        false => i128::from(bits & mask(width)),
    };
    // A scalar holds four bytes.
    let count = Some(program.regs[a].width as usize).filter(|&width| width > 1).unwrap_or(4);
    let term = |cells: &[Cell], lane: Lane, value: Value, index: usize, is_signed| {
        let cells = &cells[program.regs[value].span(lane)];
        Some(match cells {
            [packed] => extend(packed.get()? >> (8 * index), 8, is_signed),
            _ => extend(cells.get(index)?.get()?, program.scalar(value).bits, is_signed),
        })
    };
    let width = program.scalar(inst).bits;
    let least = if a_is_signed { -1 << (width - 1) } else { 0 };
    let range = least..=least + i128::from(mask(width));
    let dot = |cells: &[Cell], lane| {
        let mut sum = 0i128;
        for index in 0..count {
            let a = term(cells, lane, a, index, a_is_signed)?;
            sum = sum.wrapping_add(a.wrapping_mul(term(cells, lane, b, index, b_is_signed)?));
        }
        if let Some(accumulator) = accumulator {
            // Only the last addition saturates: an overflow before it leaves the result open.
            let before = extend(cells[accumulator.at(lane)].get()?, width, a_is_signed);
            sum = range.contains(&sum).then(|| (sum + before).clamp(least, *range.end()))?;
        }
        Some(sum as u64 & mask(width))
    };
    batch.set(program.regs[inst], |cells, lane| dot(cells, lane).into());
    Some(())
}
