//! Instructions that name texels by whole numbers, and those that ask about an image.

use lapidary_ir::grammar::Dim;
use lapidary_ir::{Op, Tex, TexFlags, TexOperand, Value};

use super::Machine;
use super::memory::{Mode, UNBOUND, resolve};
use super::registers::{Cause, Cell, Lane};
use super::variables::{MEMORY_SHIFT, SAMPLER_SHIFT};
use crate::{Channels, Image, Kind, Scalar};

/// An image that is bound.
#[derive(Clone, Debug)]
pub struct Texture<'a> {
    pub image: &'a Image,
    channels: Channels,
}

/// Where one sample of a texel lies. It may be outside the image.
#[derive(Clone, Copy, Debug, Default)]
pub struct Texel {
    pub position: [i64; 3],
    pub layer: i64,
    pub level: i64,
    pub sample: i64,
}

impl<'a> Texture<'a> {
    pub fn new(image: &'a Image) -> Self {
        Self { image, channels: image.channels() }
    }

    /// The first byte of a texel. One that is outside has none, unless the image `wraps`.
    fn offset(&self, texel: Texel, wraps: bool) -> Option<u64> {
        let within = |index: i64, count: u32| match wraps {
            true => index.checked_rem_euclid(count.into()).map(|index| index as u64),
            false => u64::try_from(index).ok().filter(|&index| index < count.into()),
        };
        let (image, [x, y, z]) = (self.image, texel.position);
        let level = within(texel.level, image.levels)? as u32;
        let [width, height, depth] = image.level_extent(level);
        let digits = [
            (texel.layer, image.layers),
            (z, depth),
            (y, height),
            (x, width),
            (texel.sample, image.samples),
        ];
        let number = digits.into_iter().try_fold(0, |number, (index, count)| {
            Some(number * u64::from(count) + within(index, count)?)
        })?;
        Some((image.level_start(level) + number) * self.channels.size())
    }
}

/// How many coordinates name a place in one layer.
pub fn axes(dim: Dim) -> usize {
    match dim {
        Dim::Dim1D | Dim::Buffer => 1,
        Dim::Dim3D => 3,
        _ => 2,
    }
}

/// A number as another type, unless it is an integer that does not fit.
fn convert(bits: u64, from: Scalar, to: Scalar) -> Option<u64> {
    match (from.kind, to.kind) {
        _ if from == to => Some(bits),
        (Kind::Signed | Kind::Unsigned, Kind::Signed | Kind::Unsigned) => {
            let converted =
                if from.kind == Kind::Signed { from.signed(bits) as u64 } else { bits } & to.mask();
            (from.bits == to.bits || to.decode(converted) == from.decode(bits)).then_some(converted)
        }
        _ => Some(to.encode(from.decode(bits))),
    }
}

impl<'a> Machine<'a> {
    pub(super) fn cells(&self, value: Value, lane: Lane) -> &[Cell] {
        &self.batch.cells[self.program.regs[value].span(lane)]
    }

    /// One number of a value, read as a signed integer.
    pub(super) fn integer(&self, value: Value, lane: Lane, index: usize) -> Option<i64> {
        Some(self.program.scalar(value).signed(self.cells(value, lane).get(index)?.get()?))
    }

    /// The image that a handle names, with the number of its memory.
    pub(super) fn texture(&self, handle: Cell) -> Result<(usize, &'a Image), Cause> {
        let memory = handle.get().ok_or(UNBOUND)? as u32 as usize;
        Ok((memory, self.textures.get(memory).and_then(Option::as_ref).ok_or(UNBOUND)?.image))
    }

    /// The declared type of an image or sampled image, and what its channels are read as.
    pub(super) fn declared(&self, image: Value) -> (lapidary_ir::Image, Scalar) {
        let (types, ty) = (&self.program.module.types, self.program.module[image].ty);
        let image =
            types.image(types.pointee(ty).unwrap_or(ty)).expect("the verifier saw an image here");
        (image, Scalar::of(types, image.texel))
    }

    /// Runs `step` for each active lane, and makes what it gives the value of `inst`. A texel has
    /// four numbers, of which the instruction may take fewer, and a sparse one a code before them.
    pub(super) fn each_texel(
        &mut self,
        inst: Value,
        mut step: impl FnMut(&mut Self, Lane) -> Result<[Cell; 4], Cause>,
    ) {
        let sparse =
            self.program.module.tex(inst).is_some_and(|tex| tex.flags.contains(TexFlags::SPARSE));
        let results: Vec<_> =
            self.batch.active.clone().into_iter().map(|lane| step(self, lane)).collect();
        let (mut results, out) = (results.into_iter(), self.program.regs[inst]);
        self.batch.each(inst, |cells, lane| {
            let numbers = sparse
                .then_some(Cell::new(0))
                .into_iter()
                .chain(results.next().expect("each lane has one")?);
            cells[out.span(lane)].iter_mut().zip(numbers).for_each(|(cell, number)| *cell = number);
            Ok(())
        });
    }

    pub(super) fn image(&mut self, inst: Value) {
        let (module, tex) = (self.program.module, self.program.module.tex(inst));
        let (op, operands) = (module[inst].op, module.operands(inst));
        self.each_texel(inst, |machine, lane| {
            let operand = |position: usize| machine.cells(operands[position], lane)[0];
            let cell = match (op, &tex) {
                (_, Some(tex)) => return machine.read_or_write(tex, lane),
                (Op::Combine, _) => {
                    let handles = operand(0).get().zip(operand(1).get());
                    let low = (1 << SAMPLER_SHIFT) - 1;
                    handles.map(|(image, sampler)| image & low | sampler & !low).into()
                }
                (Op::ImageOf, _) => operand(0),
                (Op::TexelsResident, _) => operand(0).get().map(|code| u64::from(code == 0)).into(),
                (Op::TexelPointer, _) => machine.texel_pointer(operands, lane)?,
                (Op::QueryLevels, _) => Cell::new(machine.texture(operand(0))?.1.levels.into()),
                (Op::QuerySamples, _) => Cell::new(machine.texture(operand(0))?.1.samples.into()),
                _ => return machine.size(operands, lane),
            };
            Ok([cell; 4])
        });
    }

    fn size(&self, operands: &[Value], lane: Lane) -> Result<[Cell; 4], Cause> {
        let ((_, image), (ty, _)) =
            (self.texture(self.cells(operands[0], lane)[0])?, self.declared(operands[0]));
        let level = operands.get(1).map_or(Some(0), |&level| self.integer(level, lane, 0));
        let Some(level) = level.filter(|level| (0..image.levels.into()).contains(level)) else {
            return Ok([Cell::UNDEFINED; 4]);
        };
        let layers = image.layers / if ty.dim == Dim::Cube { 6 } else { 1 };
        let sides = &image.level_extent(level as u32)[..axes(ty.dim)];
        Ok(std::array::from_fn(|index| Cell::new((*sides.get(index).unwrap_or(&layers)).into())))
    }

    /// The texel that a coordinate names, if that is defined.
    fn texel(
        &self,
        image: Value,
        coordinate: Value,
        sample: Option<Value>,
        lane: Lane,
    ) -> Option<Texel> {
        let ((ty, _), mut texel) = (self.declared(image), Texel::default());
        for axis in 0..axes(ty.dim) {
            texel.position[axis] = self.integer(coordinate, lane, axis)?;
        }
        if ty.arrayed || ty.dim == Dim::Cube {
            texel.layer = self.integer(coordinate, lane, axes(ty.dim))?;
        }
        if ty.dim == Dim::SubpassData {
            let fragment = self.inputs.position(self.batch.first + lane as u32);
            (0..2).for_each(|axis| texel.position[axis] += i64::from(fragment[axis]));
        }
        texel.sample = sample.map_or(Some(0), |sample| self.integer(sample, lane, 0))?;
        Some(texel)
    }

    fn texel_pointer(&self, operands: &[Value], lane: Lane) -> Result<Cell, Cause> {
        let pointer = self.cells(operands[0], lane)[0].get().ok_or(UNBOUND)?;
        let (memory, _) = self.texture(self.batch.cells[pointer as usize])?;
        let texel = self.texel(operands[0], operands[1], Some(operands[2]), lane);
        let offset = texel.and_then(|texel| self.textures[memory].as_ref()?.offset(texel, false));
        Ok(offset.map(|offset| (memory as u64) << MEMORY_SHIFT | offset).into())
    }

    fn read_or_write(&mut self, tex: &Tex, lane: Lane) -> Result<[Cell; 4], Cause> {
        let ((memory, _), (declared, ty)) =
            (self.texture(self.cells(tex.image, lane)[0])?, self.declared(tex.image));
        let texel = self.texel(tex.image, tex.coordinate, tex[TexOperand::Sample], lane).and_then(
            |mut texel| {
                texel.level =
                    tex[TexOperand::Lod].map_or(Some(0), |level| self.integer(level, lane, 0))?;
                for axis in 0..axes(declared.dim) {
                    let offset = tex[TexOperand::Offset]
                        .map_or(Some(0), |it| self.integer(it, lane, axis))?;
                    texel.position[axis] = texel.position[axis].saturating_add(offset);
                }
                Some(texel)
            },
        );
        match (tex[TexOperand::Texel], texel) {
            (None, Some(texel)) => self.read_texel(memory, texel, ty, lane),
            (None, None) => Ok([Cell::UNDEFINED; 4]),
            (Some(_), _) if self.helpers[lane] => Ok([Cell::UNDEFINED; 4]),
            (Some(value), Some(texel)) => {
                self.write_texel(memory, texel, value, ty, lane).map(|()| [Cell::UNDEFINED; 4])
            }
            (Some(_), None) => Err("a write to a texel whose place is undefined"),
        }
    }

    pub(super) fn read_texel(
        &mut self,
        memory: usize,
        texel: Texel,
        ty: Scalar,
        lane: Lane,
    ) -> Result<[Cell; 4], Cause> {
        self.steps += 4;
        let texture = self.textures[memory].as_ref().ok_or(UNBOUND)?;
        let (memory, _) = resolve(&mut self.memories, (memory, 0)).ok_or(UNBOUND)?;
        let Some(offset) = texture.offset(texel, self.inputs.tiled && !memory.writable) else {
            return Ok([Cell::UNDEFINED; 4]);
        };
        let (agent, packed) = (self.clock.agent(lane), texture.channels.packed());
        let mut numbers = [0.0, 0.0, 0.0, 1.0].map(|missing| Cell::new(ty.encode(missing)));
        for (number, (bit, channel)) in numbers.iter_mut().zip(texture.channels.placed()) {
            let bits = match packed {
                Some(word) => {
                    memory.load(&agent, offset, word, Mode::Plain)?.get().map(|it| it >> bit)
                }
                None => memory.load(&agent, offset + bit / 8, channel, Mode::Plain)?.get(),
            };
            *number = bits.and_then(|bits| convert(bits & channel.mask(), channel, ty)).into();
        }
        Ok(numbers)
    }

    fn write_texel(
        &mut self,
        memory: usize,
        texel: Texel,
        value: Value,
        ty: Scalar,
        lane: Lane,
    ) -> Result<(), Cause> {
        let texture = self.textures[memory].as_ref().ok_or(UNBOUND)?;
        let (memory, _) = resolve(&mut self.memories, (memory, 0)).ok_or(UNBOUND)?;
        let Some(offset) = texture.offset(texel, false) else { return Ok(()) };
        let (agent, cells) =
            (self.clock.agent(lane), &self.batch.cells[self.program.regs[value].span(lane)]);
        let mut channels = texture.channels.placed().enumerate().map(|(index, (bit, channel))| {
            (bit, channel, cells.get(index).and_then(|cell| convert(cell.get()?, ty, channel)))
        });
        if let Some(word) = texture.channels.packed() {
            let bits = channels.try_fold(0, |all, (bit, _, bits)| Some(all | bits? << bit));
            return memory.store(&agent, offset, word, bits.into(), Mode::Plain);
        }
        channels.try_for_each(|(bit, channel, bits)| {
            memory.store(&agent, offset + bit / 8, channel, bits.into(), Mode::Plain)
        })
    }
}
