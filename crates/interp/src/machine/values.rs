//! Instructions that depend on their operands alone.

use lapidary_ir::eval::{self, MAX_LANES, Operand, Refusal};
use lapidary_ir::{Class, Effect, Family, Flags, Op, Shape, TypeKind, Value};
use smallvec::SmallVec;

use super::dot;
use super::noise::{Errors, Noise};
use super::program::Program;
use super::registers::{Batch, Cause, Cell, Lane, Reg, copy};
use crate::Stop;

pub const OUT_OF_RANGE: Cause = "an index out of range";
pub const UNDEFINED_INDEX: Cause = "an undefined index";

pub fn execute(
    program: &Program,
    batch: &mut Batch,
    inst: Value,
    noise: Option<&Noise>,
) -> Result<(), Stop> {
    let (module, regs) = (program.module, &program.regs);
    let (op, operands, out) = (module[inst].op, module.operands(inst), regs[inst]);
    let reg = |position: usize| regs[operands[position]];
    match op {
        Op::Copy | Op::CopyLogical | Op::Signed => batch.copy(reg(0), out),
        Op::PointerToInt | Op::IntToPointer => {
            let (from, mask) = (reg(0), program.scalar(inst).mask());
            batch.set(out, |cells, lane| cells[from.at(lane)].get().map(|bits| bits & mask).into());
        }
        Op::Construct => {
            let mut offset = 0;
            for &member in operands {
                // Specialisation may have made an array shorter than its list of members.
                let width = regs[member].width.min(out.width - offset);
                batch.copy(regs[member], out.part(offset, width));
                offset += width;
            }
        }
        Op::Extract => match member(program, operands[0], &operands[1..]) {
            Some(offset) => batch.copy(reg(0).part(offset, out.width), out),
            None => batch.each(inst, |_, _| Err(OUT_OF_RANGE)),
        },
        Op::Insert => match member(program, operands[1], &operands[2..]) {
            Some(offset) => {
                batch.copy(reg(1), out);
                batch.copy(reg(0), out.part(offset, reg(0).width));
            }
            None => batch.each(inst, |_, _| Err(OUT_OF_RANGE)),
        },
        Op::Shuffle => {
            for (position, &source) in (0..).zip(&operands[2..]) {
                let to = out.part(position, 1);
                match module.word(source).filter(|&source| source != u32::MAX) {
                    Some(source) if source < reg(0).width => batch.copy(reg(0).part(source, 1), to),
                    Some(source) => batch.copy(reg(1).part(source - reg(0).width, 1), to),
                    None => batch.fill(to, Cell::UNDEFINED),
                }
            }
        }
        Op::ExtractDynamic => batch.each(inst, |cells, lane| {
            cells[out.at(lane)] = cells[reg(0).at(lane) + index(cells[reg(1).at(lane)], reg(0))?];
            Ok(())
        }),
        Op::InsertDynamic => batch.each(inst, |cells, lane| {
            copy(cells, reg(0).at(lane), out.at(lane), out.width);
            cells[out.at(lane) + index(cells[reg(2).at(lane)], out)?] = cells[reg(1).at(lane)];
            Ok(())
        }),
        Op::Select => select(batch, [reg(0), reg(1), reg(2)], out),
        _ if op.is_arithmetic() => {
            let errors = noise.and_then(|noise| noise.errors(module, inst));
            let arithmetic = Arithmetic::new(program, inst, errors);
            arithmetic.ok_or_else(|| program.unmodelled(inst))?.run(batch, inst);
        }
        _ if op.family() == Family::IntDot => dot::execute(program, batch, inst),
        _ => return Err(program.unmodelled(inst)),
    }
    Ok(())
}

/// Where in a composite the member at `path` starts, if specialisation has left it one.
fn member(program: &Program, composite: Value, path: &[Value]) -> Option<u32> {
    let (mut layout, mut offset) = (program.layouts.cells(program.module[composite].ty), 0);
    for &index in path {
        let (start, part) = layout.part(program.module.word(index)?.into())?;
        if start + part.size > layout.size {
            return None;
        }
        (layout, offset) = (part, offset + start);
    }
    Some(offset as u32)
}

fn index(cell: Cell, vector: Reg) -> Result<usize, Cause> {
    let index = cell.get().ok_or(UNDEFINED_INDEX)?;
    if index < vector.width.into() { Ok(index as usize) } else { Err(OUT_OF_RANGE) }
}

fn select(batch: &mut Batch, [condition, a, b]: [Reg; 3], out: Reg) {
    for position in 0..out.width {
        let condition = condition.part(position.min(condition.width - 1), 1);
        batch.set(out.part(position, 1), |cells, lane| {
            let [a, b] = [a, b].map(|arm| cells[arm.at(lane) + position as usize]);
            match cells[condition.at(lane)].get() {
                Some(0) => b,
                Some(_) => a,
                None => a.get().filter(|_| a == b).into(),
            }
        });
    }
}

/// An instruction for [`eval::evaluate`].
struct Arithmetic {
    op: Op,
    flags: Flags,
    controls: eval::Controls,
    operands: SmallVec<[(Reg, Shape); 4]>,
    out: Reg,
    shape: Shape,
    errors: Option<Errors>,
}

/// The lanes of each operand, and a bit for each that is undefined.
#[derive(Default)]
struct Operands {
    bits: [[u64; MAX_LANES]; 4],
    undefined: [u32; 4],
}

impl Arithmetic {
    fn new(program: &Program, inst: Value, errors: Option<Errors>) -> Option<Self> {
        let module = program.module;
        let typed = |value: Value| {
            let shape = match module.types[module[value].ty] {
                TypeKind::Pointer { .. } => Shape { class: Class::Int, bits: 64, lanes: 1 },
                _ => eval::shape(&module.types, module[value].ty)?,
            };
            Some((program.regs[value], shape)).filter(|(reg, _)| reg.width as usize <= MAX_LANES)
        };
        let operands = module.operands(inst).iter().map(|&it| typed(it)).collect::<Option<_>>()?;
        let ((out, shape), op, flags) = (typed(inst)?, module[inst].op, module[inst].flags);
        Some(Self { op, flags, controls: program.controls(inst), operands, out, shape, errors })
    }

    fn run(&self, batch: &mut Batch, inst: Value) {
        let (mut operands, mut previous) = (Operands::default(), None);
        batch.each(inst, |cells, lane| {
            // Much of a shader is the same for all invocations.
            let repeats = |&before: &Lane| {
                let same = |reg: Reg| cells[reg.span(before)] == cells[reg.span(lane)];
                self.operands.iter().all(|&(reg, _)| reg.stride == 0 || same(reg))
            };
            if let Some(before) = previous.filter(repeats) {
                copy(cells, self.out.at(before), self.out.at(lane), self.out.width);
                return Ok(());
            }
            self.read(cells, lane, &mut operands);
            self.compute(&operands, &mut cells[self.out.span(lane)])?;
            previous = Some(lane);
            Ok(())
        });
    }

    fn read(&self, cells: &[Cell], lane: Lane, operands: &mut Operands) {
        for (position, &(reg, shape)) in self.operands.iter().enumerate() {
            let errors = self.errors.as_ref().filter(|_| shape.class == Class::Float);
            operands.undefined[position] = 0;
            for (index, &cell) in cells[reg.span(lane)].iter().enumerate() {
                let cell =
                    errors.map_or(cell, |errors| errors.operand(position, index, shape.bits, cell));
                operands.bits[position][index] = cell.bits;
                operands.undefined[position] |= u32::from(!cell.defined) << index;
            }
        }
    }

    fn compute(&self, operands: &Operands, out: &mut [Cell]) -> Result<(), Cause> {
        let count = self.operands.len();
        let is_defined = operands.undefined[..count].iter().all(|&lanes| lanes == 0);
        if self.op.effect() == Effect::Partial && operands.undefined[1] != 0 {
            return Err("division by an undefined value");
        }
        let arguments: [Operand; 4] = std::array::from_fn(|position| {
            let (reg, shape) = self.operands[position.min(count - 1)];
            Operand { shape, lanes: &operands.bits[position][..reg.width as usize] }
        });
        let flags = if is_defined { self.flags } else { Flags::empty() };
        let result = eval::evaluate(self.op, flags, self.shape, &arguments[..count], self.controls);
        let result = result.map_err(|refusal| match refusal {
            Refusal::UndefinedBehaviour(cause) => cause,
            Refusal::NotArithmetic => "arithmetic on vectors that are too long",
        })?;
        let errors = self.errors.as_ref().filter(|_| self.shape.class == Class::Float);
        for (index, (cell, &bits)) in out.iter_mut().zip(result.iter()).enumerate() {
            let tainted = !is_defined && self.is_tainted(operands, index);
            *cell = Cell { bits, defined: result.undefined >> index & 1 == 0 && !tainted };
            if let Some(errors) = errors {
                *cell = errors.result(self.shape.bits, *cell);
            }
        }
        Ok(())
    }

    /// Whether a lane of the result depends on an undefined one, given that there is one.
    fn is_tainted(&self, operands: &Operands, index: usize) -> bool {
        let (first, from) = self.operands[0];
        let (width, rows) = (first.width as usize, usize::from(from.lanes));
        let is_open = |position: usize, index: usize| {
            let last = self.operands[position].0.width as usize - 1;
            operands.undefined[position] >> index.min(last) & 1 == 1
        };
        let is = |position: usize, index: usize, bits: u64| {
            !is_open(position, index) && operands.bits[position][index] == bits
        };
        match self.op {
            Op::IAnd | Op::And | Op::IMul if is(0, index, 0) || is(1, index, 0) => false,
            Op::IOr | Op::Or if (0..2).any(|side| is(side, index, eval::mask(from.bits))) => false,
            Op::AnyTrue => !(0..width).any(|index| is(0, index, 1)),
            Op::AllTrue => !(0..width).any(|index| is(0, index, 0)),
            Op::Transpose => is_open(0, index % (width / rows) * rows + index / (width / rows)),
            Op::Bitcast => {
                let (old, new) = (usize::from(from.bits), usize::from(self.shape.bits));
                (index * new / old..((index + 1) * new).div_ceil(old)).any(|at| is_open(0, at))
            }
            op if op.is_lanewise() || op.gives_pair() => {
                let index = if op.gives_pair() { index % width } else { index };
                (0..self.operands.len()).any(|position| is_open(position, index))
            }
            _ => true,
        }
    }
}
