//! The integer dot products.

use lapidary_ir::eval::{mask, signed};
use lapidary_ir::{Op, Value};

use super::program::Program;
use super::registers::{Batch, Cell, Lane};

pub fn execute(program: &Program, batch: &mut Batch, inst: Value) {
    let (op, operands) = (program.module[inst].op, program.module.operands(inst));
    let (a, b, accumulator) =
        (operands[0], operands[1], operands.get(2).map(|&it| program.regs[it]));
    let a_is_signed = !matches!(op, Op::UDot | Op::UDotAccSat);
    let b_is_signed = matches!(op, Op::SDot | Op::SDotAccSat);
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
}
