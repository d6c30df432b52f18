//! Constant buffers, which load by the row, and raw views, which load by the byte.

use lapidary_analysis::descriptors::Descriptor;
use lapidary_backend::Error;
use lapidary_direct3d::bindings::Kind;
use lapidary_ir::{ByteAddress, Module, Value};

use super::lanes::{Lanes, one};
use super::{Result, Selector};
use crate::llvm::{Binary, Ty, Val};
use crate::ops::Dx;

/// The bytes in a row of a constant buffer.
const ROW: u32 = 16;

impl Selector<'_> {
    /// The provisional number and the handle of the buffer that a pointer leads to or into.
    fn buffer(&mut self, inst: Value, pointer: Value) -> Result<(usize, Val)> {
        let start = |module: &Module, it| module.byte_address(it).map_or(it, |it| it.buffer);
        let traced =
            self.trace(inst, pointer, |module, it| Descriptor::at(module, start(module, it)))?;
        let number = self.registers.buffer((traced.resource, None))?;
        Ok((number, self.handle(number, &traced)?))
    }

    fn is_constant_buffer(&self, number: usize) -> bool {
        self.registers.all[number].binding.kind == Kind::ConstantBuffer
    }

    /// The buffer of an instruction's first operand, for anything but a load. Only an invalid module
    /// asks that of a constant buffer.
    pub fn raw_buffer(&mut self, inst: Value) -> Result<Val> {
        match self.buffer(inst, self.module.operands(inst)[0])? {
            (number, _) if self.is_constant_buffer(number) => {
                Err(Error::lacks("any use but loading of uniform buffers and push constants"))
            }
            (_, handle) => Ok(handle),
        }
    }

    /// An address in units of so many bytes, which must divide its scale.
    pub fn offset_in(&mut self, unit: u32, address: ByteAddress) -> Result<Val> {
        let Some(index) = address.index else { return Ok(self.b.int(address.constant / unit)) };
        self.scalar(index)
            .map(|it| self.b.affine(it, address.scale / unit, address.constant / unit))
    }

    /// The type and the number of the scalars that a byte address points to.
    pub fn pointed_to(&mut self, pointer: Value) -> Result<(Ty, u32)> {
        let ty = self.module.pointee(pointer).expect("it is a pointer");
        Ok((self.ty(ty)?, self.lane_count(ty)? as u32))
    }

    pub fn load_buffer(
        &mut self,
        inst: Value,
        pointer: Value,
        address: ByteAddress,
    ) -> Result<Lanes> {
        let ((number, handle), (ty, count)) =
            (self.buffer(inst, pointer)?, self.pointed_to(pointer)?);
        if self.is_constant_buffer(number) {
            let rows = self.registers.all[number].bytes / ROW;
            let lanes = (0..count).map(|it| address.plus(it * ty.bytes()));
            return lanes.map(|at| self.constant_at(handle, rows, at, ty)).collect();
        }
        let (unit, mut parts) = (raw_unit(ty), Lanes::new());
        let (count, result) = (count * ty.bytes() / unit.bytes(), self.b.texel_struct(unit));
        for first in (0..count).step_by(4) {
            let (offset, width) =
                (self.offset_in(1, address.plus(first * unit.bytes()))?, 4.min(count - first));
            let b = &mut self.b;
            let arguments =
                [handle, offset, b.undef(Ty::I32), b.byte((1 << width) - 1), b.int(unit.bytes())];
            let loaded = b.call(Dx::RawBufferLoad, unit, result, &arguments);
            parts.extend((0..width as usize).map(|it| b.extract(loaded, it)));
        }
        Ok(self.b.repack(&parts, ty))
    }

    /// `vectorize-access` was asked for no masks with gaps.
    pub fn store_buffer(&mut self, inst: Value, address: ByteAddress, lanes: &[Val]) -> Result {
        let (handle, unit) = (self.raw_buffer(inst)?, raw_unit(self.b[lanes[0]].ty));
        for (first, parts) in (0..).step_by(4).zip(self.b.repack(lanes, unit).chunks(4)) {
            let offset = self.offset_in(1, address.plus(first * unit.bytes()))?;
            let ([x, y, z, w], b) = (self.padded(parts, unit), &mut self.b);
            let (mask, alignment) = (b.byte((1 << parts.len()) - 1), b.int(unit.bytes()));
            let arguments = [handle, offset, b.undef(Ty::I32), x, y, z, w, mask, alignment];
            b.call(Dx::RawBufferStore, unit, Ty::VOID, &arguments);
        }
        Ok(())
    }

    pub fn buffer_length(&mut self, inst: Value) -> Result<Lanes> {
        let (handle, unit) =
            (self.raw_buffer(inst)?, self.module.word(self.module.operands(inst)[1]));
        let sizes = self.dimensions(handle, None);
        let bytes = self.b.extract(sizes, 0);
        Ok(one(self.b.binary_with(Binary::LShr, bytes, unit.map_or(0, u32::ilog2).into())))
    }

    /// One scalar of a constant buffer that has so many rows.
    fn constant_at(&mut self, handle: Val, rows: u32, address: ByteAddress, ty: Ty) -> Result<Val> {
        if address.scale == ROW && address.constant.is_multiple_of(ty.bytes()) {
            let row = self.offset_in(ROW, address)?;
            return Ok(self.in_row(handle, rows, row, ty, address.constant % ROW / ty.bytes()));
        } else if ty.bytes() == 8 {
            let mut half = |start| self.constant_at(handle, rows, address.plus(start), Ty::I32);
            let words = [half(0)?, half(4)?];
            return Ok(self.b.repack(&words, ty)[0]);
        }
        // Only run time knows the lane. It is one of those that the scale leaves open.
        let (step, offset) = (address.scale.max(ty.bytes()), self.offset_in(1, address)?);
        let row = self.b.binary_with(Binary::LShr, offset, ROW.ilog2().into());
        let starts = (address.constant % step..ROW).step_by(step as usize);
        let choices: Lanes =
            starts.map(|it| self.in_row(handle, rows, row, ty, it / ty.bytes())).collect();
        let within = self.b.binary_with(Binary::And, offset, (ROW - 1).into());
        let choice = self.b.binary_with(Binary::LShr, within, step.ilog2().into());
        Ok(self.pick(&choices, choice))
    }

    /// A lane of a row. The validator refuses a constant row past the end, which reads as zeros.
    pub fn in_row(&mut self, handle: Val, rows: u32, row: Val, ty: Ty, lane: u32) -> Val {
        let b = &mut self.b;
        if b.bits(row) >= Some(rows.into()) {
            return b.scalar(ty, 0);
        }
        let (members, count) = ([ty; 8], (ROW / ty.bytes()) as usize);
        let name = ["dx.types.CBufRet.", ty.suffix(), if count == 8 { ".8" } else { "" }];
        let result = b.types.named(&name, &members[..count]);
        let loaded = b.call(Dx::LoadRow, ty, result, &[handle, row]);
        b.extract(loaded, lane as usize)
    }
}

/// The type in which a raw view moves a scalar. Those of 64 bits would need shader model 6.3.
fn raw_unit(ty: Ty) -> Ty {
    if ty.bits() == 64 { Ty::I32 } else { ty }
}
