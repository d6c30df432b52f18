//! Pointers, loads, stores, atomics and barriers.

use std::ops::Range;

use lapidary_ir::eval::{self, Operand};
use lapidary_ir::grammar::{Scope, StorageClass};
use lapidary_ir::{Flags, Op, Shape, TypeKind, Value};
use smallvec::SmallVec;

use super::Machine;
use super::memory::{Mode, resolve};
use super::registers::{Cause, Cell, Lane, Reg, copy};
use super::values::{OUT_OF_RANGE, UNDEFINED_INDEX};
use super::variables::{MEMORY_SHIFT, PHYSICAL, SHARED};
use crate::layout::Unit;
use crate::{Layout, Parts, Resource, Scalar, Stop};

const UNDEFINED_POINTER: Cause = "use of an undefined pointer";
/// What has more cells or bytes than this is an array or the like, whose copies cost by their size.
const SMALL: u64 = 64;

/// The memory and the offset that a pointer in bytes names.
fn locate(class: StorageClass, pointer: u64) -> (usize, u64) {
    match class {
        StorageClass::PhysicalStorageBuffer => (PHYSICAL, pointer),
        _ => ((pointer >> MEMORY_SHIFT) as usize, pointer & ((1 << MEMORY_SHIFT) - 1)),
    }
}

impl Machine<'_> {
    fn class(&self, pointer: Value) -> StorageClass {
        let module = self.program.module;
        module.types.storage_class(module[pointer].ty).expect("the verifier saw a pointer here")
    }

    /// Starts the life of a variable that each lane has a copy of.
    pub(super) fn create(&mut self, variable: Value) {
        let (regs, storage) = (&self.program.regs, self.program.storage(variable));
        self.batch.set(regs[variable], |_, lane| Cell::new(storage.at(lane) as u64));
        self.charge(storage.width.into());
        match self.program.module.operands(variable) {
            &[initial] => self.batch.copy(regs[initial], storage),
            _ => self.batch.fill(storage, Cell::UNDEFINED),
        }
    }

    /// Counts the steps of copying so many cells in each lane.
    pub(super) fn charge(&mut self, cells: u64) {
        self.steps = self.steps.saturating_add(cells / 8 * self.batch.active.len() as u64);
    }

    /// Counts the steps of making or passing on those of these values that are large.
    pub(super) fn charge_values(&mut self, values: &[Value]) {
        let widths = values.iter().map(|&value| u64::from(self.program.regs[value].width));
        self.charge(widths.filter(|&width| width > SMALL).sum());
    }

    pub(super) fn access(&mut self, inst: Value) -> Result<(), Stop> {
        let (program, module) = (self.program, self.program.module);
        let (base, mut indices) = (module.operands(inst)[0], &module.operands(inst)[1..]);
        let (mut layout, out) = (program.pointee(base), program.regs[inst]);
        self.batch.copy(program.regs[base], out);
        if module[inst].op == Op::PointerAccess {
            let stride = match module.types[module[base].ty] {
                TypeKind::Pointer { class, .. } if program.unit(class) == Unit::Cells => {
                    return Err(program.unmodelled(inst));
                }
                TypeKind::Pointer { stride: Some(stride), .. } => stride.into(),
                _ => layout.size,
            };
            self.index(inst, indices[0], stride, i64::MIN..i64::MAX);
            indices = &indices[1..];
        }
        // Only so many handles have cells, whatever the type of a parameter says.
        let most = match self.class(base) {
            StorageClass::UniformConstant => Resource::MAX_ELEMENTS.into(),
            _ => i64::MAX as u64,
        };
        for &index in indices {
            let part = layout.part(module.bits(index).unwrap_or(0));
            let (offset, part) = part.ok_or_else(|| program.unmodelled(base))?;
            if let Parts::Array { stride, len, .. } = layout.parts {
                // No buffer is so long that an index into it reaches the next memory.
                let len = len.unwrap_or((1 << (MEMORY_SHIFT - 2)) / stride);
                self.index(inst, index, stride, 0..len.min(most) as i64);
            } else {
                self.batch.set(out, |cells, lane| {
                    cells[out.at(lane)].get().map(|pointer| pointer.wrapping_add(offset)).into()
                });
            }
            layout = part;
        }
        Ok(())
    }

    /// Moves the pointer that `inst` makes by `index` strides.
    fn index(&mut self, inst: Value, index: Value, stride: u64, range: Range<i64>) {
        let (regs, ty) = (&self.program.regs, self.program.scalar(index));
        let (out, index) = (regs[inst], regs[index]);
        self.batch.each(inst, |cells, lane| {
            let index = ty.signed(cells[index.at(lane)].get().ok_or(UNDEFINED_INDEX)?);
            let pointer = &mut cells[out.at(lane)].bits;
            *pointer = pointer.wrapping_add((index as u64).wrapping_mul(stride));
            if range.contains(&index) { Ok(()) } else { Err(OUT_OF_RANGE) }
        });
    }

    pub(super) fn offset(&mut self, inst: Value) -> Result<(), Stop> {
        if self.program.unit(self.class(inst)) == Unit::Cells {
            return Err(self.program.unmodelled(inst));
        }
        let (regs, module) = (&self.program.regs, self.program.module);
        let address = module.byte_address(inst).expect("the instruction verifies");
        self.batch.each(inst, |cells, lane| {
            let index = address.index.map_or(Some(0), |index| cells[regs[index].at(lane)].get());
            let dynamic = (index.ok_or(UNDEFINED_INDEX)? as u32).wrapping_mul(address.scale);
            let offset = u64::from(dynamic.wrapping_add(address.constant));
            let start = cells[regs[address.buffer].at(lane)].get();
            cells[regs[inst].at(lane)] = start.map(|start| start.wrapping_add(offset)).into();
            Ok(())
        });
        Ok(())
    }

    /// A load, a store or a copy.
    pub(super) fn transfer(&mut self, inst: Value) -> Result<(), Stop> {
        let (program, module) = (self.program, self.program.module);
        let operands = module.operands(inst);
        if program.pointee(operands[0]).is_unsized() {
            return Err(program.unmodelled(inst));
        }
        let size = program.pointee(operands[0]).size.min(u32::MAX.into());
        // Memory that invocations share follows races byte by byte, which takes a step for each.
        let pointers = &operands[..if module[inst].op == Op::CopyMemory { 2 } else { 1 }];
        let is_shared = pointers.iter().any(|&it| program.unit(self.class(it)) == Unit::Bytes);
        self.charge(if is_shared && size > SMALL { 8 * size } else { size });
        if self.steps > self.limit {
            return Err(Stop::StepLimit);
        }
        let regs = &program.regs;
        match module[inst].op {
            Op::Store => self.store(inst, operands[0], regs[operands[1]]),
            Op::CopyMemory => {
                self.load(inst, operands[1], regs[inst]);
                self.store(inst, operands[0], regs[inst]);
            }
            _ => self.load(inst, operands[0], regs[inst]),
        }
        Ok(())
    }

    fn load(&mut self, inst: Value, pointer: Value, out: Reg) {
        let (class, layout) = (self.class(pointer), self.program.pointee(pointer));
        let pointer = self.program.regs[pointer];
        self.batch.each(inst, |cells, lane| {
            let pointer = cells[pointer.at(lane)].get().ok_or(UNDEFINED_POINTER)?;
            if self.program.unit(class) == Unit::Cells {
                copy(cells, pointer as usize, out.at(lane), out.width);
                return Ok(());
            }
            let agent = self.clock.agent(lane);
            each_number(layout, pointer, &mut cells[out.span(lane)], |pointer, ty, cell| {
                let (memory, offset) =
                    resolve(&mut self.memories, locate(class, pointer)).ok_or(UNDEFINED_POINTER)?;
                *cell = memory.load(&agent, offset, ty, Mode::Plain)?;
                Ok(())
            })
        });
    }

    fn store(&mut self, inst: Value, pointer: Value, value: Reg) {
        let (class, layout) = (self.class(pointer), self.program.pointee(pointer));
        let mask = self.program.module.byte_address(pointer).and_then(|address| address.mask);
        let pointer = self.program.regs[pointer];
        self.batch.each(inst, |cells, lane| {
            let pointer = cells[pointer.at(lane)].get().ok_or(UNDEFINED_POINTER)?;
            if self.program.unit(class) == Unit::Cells {
                copy(cells, value.at(lane), pointer as usize, value.width);
                return Ok(());
            }
            if self.helpers[lane] {
                return Ok(());
            }
            let (agent, start) = (self.clock.agent(lane), pointer);
            each_number(layout, pointer, &mut cells[value.span(lane)], |pointer, ty, cell| {
                if mask.is_some_and(|mask| mask >> ((pointer - start) / ty.size()) & 1 == 0) {
                    return Ok(());
                }
                let (memory, offset) =
                    resolve(&mut self.memories, locate(class, pointer)).ok_or(UNDEFINED_POINTER)?;
                memory.store(&agent, offset, ty, *cell, Mode::Plain)
            })
        });
    }

    /// Gives shared memory its first contents, before any invocation starts.
    pub(super) fn clear_shared(&mut self) {
        self.memories[SHARED].clear();
        for &variable in &self.program.initialised {
            let initial = self.program.module.operands(variable)[0];
            let rest = self.batch.active.split_off(1);
            self.store(variable, variable, self.program.regs[initial]);
            self.batch.active.extend(rest);
            self.clock.synchronise_workgroup();
        }
    }

    pub(super) fn array_length(&mut self, inst: Value) {
        let (program, module) = (self.program, self.program.module);
        let (block, word) = (module.operands(inst)[0], module.word(module.operands(inst)[1]));
        let units = match module[inst].op {
            Op::BufferLength => word.map(|unit| (0, unit.into())),
            _ => program.pointee(block).tail(),
        };
        let (class, (start, stride)) = (self.class(block), units.unwrap_or((0, 1)));
        self.batch.each(inst, |cells, lane| {
            let pointer = cells[program.regs[block].at(lane)].get().ok_or(UNDEFINED_POINTER)?;
            let (memory, base) = resolve(&mut self.memories, (locate(class, pointer).0, 0))
                .ok_or(UNDEFINED_POINTER)?;
            memory.measured = true;
            let len = memory.len.saturating_sub(base).saturating_sub(start) / stride;
            cells[program.regs[inst].at(lane)] = Cell::new(len & program.scalar(inst).mask());
            Ok(())
        });
    }

    pub(super) fn atomic(&mut self, inst: Value) -> Result<(), Stop> {
        let (program, module) = (self.program, self.program.module);
        let (op, operands) = (module[inst].op, module.operands(inst));
        let class = self.class(operands[0]);
        let (Unit::Bytes, &Parts::Scalar(ty)) =
            (program.unit(class), &program.pointee(operands[0]).parts)
        else {
            return Err(program.unmodelled(inst));
        };
        let values = &operands[if op == Op::AtomicCompareExchange { 4 } else { 3 }..];
        let shape = module.types.shape(module[inst].ty);
        let mut order: SmallVec<[Lane; 32]> = self.batch.active[..].into();
        if let Some(noise) = &self.noise {
            fastrand::Rng::with_seed(noise.seed ^ self.steps).shuffle(&mut order);
        }
        let mut causes = vec![None; program.lanes];
        for lane in order {
            let (cells, agent) = (&mut self.batch.cells, self.clock.agent(lane));
            let operand = |value: Value| cells[program.regs[value].at(lane)];
            let mut step = || {
                if self.helpers[lane] {
                    return Ok(Cell::UNDEFINED);
                }
                let (memory, offset) = resolve(
                    &mut self.memories,
                    locate(class, operand(operands[0]).get().ok_or(UNDEFINED_POINTER)?),
                )
                .ok_or(UNDEFINED_POINTER)?;
                let old = memory.load(&agent, offset, ty, Mode::Atomic)?;
                let value = values.first().map_or(Cell::new(1), |&value| operand(value));
                let new = match op {
                    Op::AtomicLoad => return Ok(old),
                    Op::AtomicStore | Op::AtomicExchange => value,
                    Op::AtomicCompareExchange => match old.get().zip(operand(values[1]).get()) {
                        Some((old, expected)) if old == expected => value,
                        Some(_) => return Ok(old),
                        None => Cell::UNDEFINED,
                    },
                    _ => combine(atomic_operation(op), shape, old, value),
                };
                memory.store(&agent, offset, ty, new, Mode::Atomic).map(|()| old)
            };
            match step() {
                Ok(old) => cells[program.regs[inst].span(lane)].fill(old),
                Err(cause) => causes[lane] = Some(cause),
            }
        }
        self.batch.each(inst, |_, lane| causes[lane].map_or(Ok(()), Err));
        Ok(())
    }

    pub(super) fn barrier(&mut self, inst: Value) {
        let scope = self.program.regs[self.program.module.operands(inst)[0]];
        if self.batch.cells[scope.at(0)].bits == Scope::Subgroup.0.into() {
            self.clock.synchronise_subgroups(&self.batch.active);
        } else {
            self.clock.synchronise_workgroup();
        }
    }
}

/// Pairs the numbers that lie from `start` on with the cells of a value.
#[inline]
fn each_number(
    layout: &Layout,
    start: u64,
    cells: &mut [Cell],
    mut visit: impl FnMut(u64, Scalar, &mut Cell) -> Result<(), Cause>,
) -> Result<(), Cause> {
    if start.checked_add(layout.size).is_none() {
        return Err(UNDEFINED_POINTER);
    }
    let (mut cells, mut result) = (cells.iter_mut(), Ok(()));
    layout.scalars(start, u64::MAX, &mut |pointer, ty| {
        if let (Ok(()), Some(cell)) = (result, cells.next()) {
            result = visit(pointer, ty, cell);
        }
    });
    result
}

fn atomic_operation(op: Op) -> Op {
    match op {
        Op::AtomicIncrement | Op::AtomicIAdd => Op::IAdd,
        Op::AtomicDecrement | Op::AtomicISub => Op::ISub,
        Op::AtomicSMin => Op::SMin,
        Op::AtomicUMin => Op::UMin,
        Op::AtomicSMax => Op::SMax,
        Op::AtomicUMax => Op::UMax,
        Op::AtomicAnd => Op::IAnd,
        Op::AtomicOr => Op::IOr,
        Op::AtomicXor => Op::IXor,
        Op::AtomicFAdd => Op::FAdd,
        Op::AtomicFMin => Op::NMin,
        Op::AtomicFMax => Op::NMax,
        _ => unreachable!("`{}` computes nothing", op.name()),
    }
}

/// A binary operation on two numbers.
pub fn combine(op: Op, shape: Shape, a: Cell, b: Cell) -> Cell {
    let (shape, bits) = (Shape { lanes: 1, ..shape }, [a.bits, b.bits]);
    let operands = [&bits[..1], &bits[1..]].map(|lanes| Operand { shape, lanes });
    let result = eval::evaluate(op, Flags::empty(), shape, &operands, eval::Controls::default());
    let result = result.ok().filter(|result| a.defined && b.defined && result.undefined == 0);
    result.map(|result| result[0]).into()
}
