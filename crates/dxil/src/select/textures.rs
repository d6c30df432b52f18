//! Sampling, gathering, fetching and storing texels, and queries.

use std::ops::RangeInclusive;

use lapidary_backend::Error;
use lapidary_direct3d::limits::{BIASES, GATHER_OFFSETS, TEXEL_OFFSETS};
use lapidary_direct3d::stage::Stage;
use lapidary_direct3d::views::Dimension;
use lapidary_ir::grammar::Dim;
use lapidary_ir::{Op, Tex, TexFlags, TexOperand, Type, Value};

use super::lanes::{Lanes, one};
use super::resources::Texture;
use super::{Result, Selector};
use crate::llvm::{Binary, Cast, Predicate, Ty, Val};
use crate::ops::Dx;

/// The member of a load's result that says whether its texels were resident.
const STATUS: usize = 4;

/// An operation, and the image that it works on.
struct Access {
    inst: Value,
    tex: Tex,
    texture: Texture,
    /// The type in which the machine gives or takes a channel.
    channel: Ty,
}

fn odd_type() -> Error {
    Error::lacks("image operations on values of this type")
}

impl Selector<'_> {
    /// The first `count` lanes of an operand, as words of a type. The reader lets it have too few,
    /// or too many. Those that are missing are zero.
    fn exactly(&mut self, value: Option<Value>, count: usize, ty: Ty) -> Result<Lanes> {
        let mut lanes = value.map_or(Ok(Lanes::new()), |it| self.lanes(it))?;
        lanes.resize(count, self.b.scalar(ty, 0));
        match lanes.iter().all(|&it| self.b[it].ty.as_word() == ty) {
            true => Ok(lanes.into_iter().map(|it| self.b.resize(it, ty, true)).collect()),
            false => Err(odd_type()),
        }
    }

    fn single(&mut self, value: Option<Value>, ty: Ty) -> Result<Val> {
        self.exactly(value, 1, ty).map(|it| it[0])
    }

    pub fn texture(&mut self, inst: Value) -> Result<Lanes> {
        let (module, op) = (self.module, self.module[inst].op);
        let tex = module.tex(inst).expect("the body verifies");
        let texture = self.texture_of(inst, tex.image)?;
        texture.view.check_texture(module, op, &tex)?;
        if matches!(op, Op::Sample | Op::QueryLod) {
            self.check_derivatives()?;
        }
        self.fence(self.phase.fences.implied(inst));
        let channel = if texture.view.channel.is_integer() { Ty::I32 } else { Ty::F32 };
        let access = Access { inst, tex, texture, channel };
        let results = match op {
            Op::Sample | Op::SampleLod => one(self.sample(&access)?),
            Op::Gather => self.gather(&access)?,
            Op::Fetch | Op::ImageRead => one(self.fetch(&access)?),
            Op::QueryLod => return self.query_lod(&access),
            _ => return self.write(&access).map(|()| Lanes::new()),
        };
        let mut channels: Lanes = match results[..] {
            [only] => (0..4).map(|it| self.b.extract(only, it)).collect(),
            // The last texel of a footprint is the one at its origin.
            _ => results.iter().map(|&it| self.b.extract(it, 3)).collect(),
        };
        // A texel of 64 bits has two channels of 32.
        if self.ty(texture.image.texel)? == Ty::I64 {
            let [zero, alpha] = [0, 1].map(|it| self.b.scalar(Ty::I64, it));
            channels = Lanes::from([self.b.repack(&channels[..2], Ty::I64)[0], zero, zero, alpha]);
        }
        if !tex.flags.contains(TexFlags::SPARSE) {
            return self.fitted(module[inst].ty, &channels);
        }
        // A status may only be tested, so the code of residency is the outcome.
        let is_resident = results.iter().fold(self.b.boolean(true), |all, &result| {
            let status = self.b.extract(result, STATUS);
            let own = self.b.call(Dx::IsResident, Ty::I32, Ty::I1, &[status]);
            self.b.binary(Binary::And, own, all)
        });
        let [code, texel] = [0, 1].map(|it| module.types.member(module[inst].ty, it));
        let (code, texel) = code.zip(texel).ok_or_else(odd_type)?;
        let is_resident = self.b.resize(is_resident, Ty::I32, false);
        Ok(self
            .fitted(code, &[is_resident])?
            .into_iter()
            .chain(self.fitted(texel, &channels)?)
            .collect())
    }

    /// Channels as the lanes of a type. The reader lets a result have any number of those.
    fn fitted(&mut self, ty: Type, channels: &[Val]) -> Result<Lanes> {
        let (to, count) = (self.ty(ty)?, self.lane_count(ty)?);
        if self.b[channels[0]].ty.is_float() != to.is_float() {
            return Err(odd_type());
        }
        let mut lanes: Lanes = channels.iter().map(|&it| self.b.resize(it, to, true)).collect();
        lanes.resize(count, self.b.scalar(to, 0));
        Ok(lanes)
    }

    /// The image, the sampler and the four coordinates, with which every filtered read starts.
    fn filtered(
        &mut self,
        &Access { inst, ref tex, texture, .. }: &Access,
        lanes: usize,
    ) -> Result<Vec<Val>> {
        let sampler = self.sampler(inst, tex.image, tex[TexOperand::Comparator].is_some())?;
        let coordinate = self.exactly(Some(tex.coordinate), lanes, Ty::F32)?;
        Ok([&[texture.handle, sampler], &self.padded::<4>(&coordinate, Ty::F32)[..]].concat())
    }

    /// An offset for each axis that takes one.
    fn offset(&mut self, Access { tex, texture, .. }: &Access) -> Result<Lanes> {
        let dimension = texture.view.dimension;
        self.exactly(
            tex[TexOperand::Offset],
            if dimension.is_cube() { 0 } else { dimension.axes() },
            Ty::I32,
        )
    }

    /// Whether an offset lies in a range, if it is a constant.
    fn is_within(&self, lane: Val, range: RangeInclusive<i32>) -> Option<bool> {
        self.b.bits(lane).map(|it| range.contains(&(it as i32)))
    }

    fn read(&mut self, op: Dx, access: &Access, arguments: &[Val]) -> Val {
        let result = self.b.texel_struct(access.channel);
        self.b.call(op, access.channel, result, arguments)
    }

    fn sample(&mut self, access @ Access { tex, texture, .. }: &Access) -> Result<Val> {
        use TexOperand::*;
        let (dimension, offset) = (texture.view.dimension, self.offset(access)?);
        if offset.iter().any(|&it| self.is_within(it, TEXEL_OFFSETS) != Some(true)) {
            return Err(Error::lacks("a sampling offset that is not a constant from -8 to 7"));
        }
        let mut arguments = self.filtered(access, dimension.lanes())?;
        arguments.extend(self.padded::<3>(&offset, Ty::I32));
        let is_explicit = self.module[access.inst].op == Op::SampleLod;
        let op = if tex[Comparator].is_some() {
            arguments.push(self.single(tex[Comparator], Ty::F32)?);
            if is_explicit { Dx::SampleCmpLevelZero } else { Dx::SampleCmp }
        } else if tex[GradX].is_some() {
            for gradient in [GradX, GradY] {
                let lanes = self.exactly(tex[gradient], dimension.axes(), Ty::F32)?;
                arguments.extend(self.padded::<3>(&lanes, Ty::F32));
            }
            Dx::SampleGrad
        } else if is_explicit {
            arguments.push(self.single(tex[Lod], Ty::F32)?);
            Dx::SampleLevel
        } else if tex[Bias].is_some() {
            // Vulkan clamps a bias, and the machine leaves one that is out of range undefined.
            let bias = self.single(tex[Bias], Ty::F32)?;
            arguments.push(self.clamped(bias, BIASES));
            Dx::SampleBias
        } else {
            Dx::Sample
        };
        match (op, tex[MinLod]) {
            (Dx::SampleLevel | Dx::SampleCmpLevelZero, None) => {}
            (Dx::SampleLevel | Dx::SampleCmpLevelZero, _) => {
                return Err(Error::lacks("a clamp on the level of detail of this sample"));
            }
            (_, None) => arguments.push(self.b.undef(Ty::F32)),
            (_, least) => arguments.push(self.single(least, Ty::F32)?),
        }
        Ok(self.read(op, access, &arguments))
    }

    /// A float that is brought into a range.
    pub fn clamped(&mut self, x: Val, range: RangeInclusive<f32>) -> Val {
        let (low, high) = range.into_inner();
        match self.b.bits(x) {
            Some(bits) => self.b.float(f32::from_bits(bits as u32).max(low).min(high)),
            None => {
                let bounds = [low, high].map(|it| self.b.float(it));
                self.clamp(x, bounds)
            }
        }
    }

    /// One result, or with four offsets one for each.
    fn gather(&mut self, access @ Access { tex, texture, .. }: &Access) -> Result<Lanes> {
        let start = self.filtered(access, texture.view.dimension.lanes())?;
        let channel = tex[TexOperand::Component].and_then(|it| self.module.bits(it)).unwrap_or(0);
        let (mut op, mut end) = (Dx::Gather, one(self.b.int(channel as u32 & 3)));
        if let reference @ Some(_) = tex[TexOperand::Comparator] {
            end.push(self.single(reference, Ty::F32)?);
            op = Dx::GatherCmp;
        }
        let mut offsets = match tex[TexOperand::Offsets] {
            None => {
                self.offset(access).map(|it| Lanes::from_slice(&self.padded::<2>(&it, Ty::I32)))?
            }
            four => self.exactly(four, 8, Ty::I32)?,
        };
        // One out of range is undefined, and may have become a constant in code that never runs.
        for offset in &mut offsets {
            if self.is_within(*offset, GATHER_OFFSETS) == Some(false) {
                *offset = self.b.int(0);
            }
        }
        Ok(offsets
            .chunks(2)
            .map(|it| self.read(op, access, &[&start, it, &end].concat()))
            .collect())
    }

    fn query_lod(&mut self, access: &Access) -> Result<Lanes> {
        let mut arguments = self.filtered(access, access.texture.view.dimension.axes())?;
        let levels = [true, false].map(|is_clamped| {
            // It has three coordinates, and this in place of the fourth.
            arguments[5] = self.b.boolean(is_clamped);
            self.b.call(Dx::CalculateLod, Ty::F32, Ty::F32, &arguments)
        });
        self.fitted(self.module[access.inst].ty, &levels)
    }

    /// Where a texel lies, and the offset that the instruction can hold. Any other is added.
    fn texel(
        &mut self,
        access @ Access { tex, texture, .. }: &Access,
    ) -> Result<([Val; 3], [Val; 3])> {
        let dimension = texture.view.dimension;
        let mut coordinate = self.exactly(Some(tex.coordinate), dimension.lanes(), Ty::I32)?;
        if texture.image.dim == Dim::SubpassData {
            self.only_in(Stage::Pixel, "input attachments")?;
            let position = self.in_prologue(Self::pixel_position)?;
            (0..2).for_each(|it| coordinate[it] = self.b.cast(Cast::FToU, position[it], Ty::I32));
        }
        let mut offset =
            if tex[TexOperand::Offset].is_some() { self.offset(access)? } else { Lanes::new() };
        let is_held = !texture.view.is_unordered
            && !dimension.is_buffer()
            && offset.iter().all(|&it| self.is_within(it, TEXEL_OFFSETS) == Some(true));
        if !is_held {
            for (lane, step) in coordinate.iter_mut().zip(offset.drain(..)) {
                *lane = self.b.binary(Binary::Add, *lane, step);
            }
        }
        Ok((self.padded(&coordinate, Ty::I32), self.padded(&offset, Ty::I32)))
    }

    fn fetch(&mut self, access @ Access { tex, texture, .. }: &Access) -> Result<Val> {
        let (coordinate, offset) = self.texel(access)?;
        let level = match texture.view.dimension {
            Dimension::Buffer => {
                return Ok(self.read(
                    Dx::BufferLoad,
                    access,
                    &[texture.handle, coordinate[0], coordinate[1]],
                ));
            }
            _ if texture.view.is_unordered => self.b.undef(Ty::I32),
            _ => self.single(tex[TexOperand::Sample].or(tex[TexOperand::Lod]), Ty::I32)?,
        };
        Ok(self.read(
            Dx::TextureLoad,
            access,
            &[&[texture.handle, level][..], &coordinate, &offset].concat(),
        ))
    }

    /// A typed store must write all four channels.
    fn write(&mut self, access @ &Access { ref tex, texture, channel, .. }: &Access) -> Result {
        let (coordinate, _) = self.texel(access)?;
        let given = self.lanes(tex[TexOperand::Texel].expect("the body verifies"))?;
        let is_signed = self.module.types.is_signed(texture.image.texel)
            || tex.flags.contains(TexFlags::SIGN_EXTEND);
        let mut texel = match self.b[given[0]].ty {
            ty if ty.as_word() != channel => return Err(odd_type()),
            Ty::I64 => self.b.repack(&given[..1], channel),
            _ => given.iter().map(|&it| self.b.resize(it, channel, is_signed)).collect(),
        };
        texel.resize(4, texel[0]);
        let is_buffer = texture.view.dimension.is_buffer();
        let (op, axes) = if is_buffer { (Dx::BufferStore, 2) } else { (Dx::TextureStore, 3) };
        let arguments =
            [&[texture.handle], &coordinate[..axes], &texel, &[self.b.byte(0xf)]].concat();
        self.b.call(op, channel, Ty::VOID, &arguments);
        Ok(())
    }

    /// The sizes of a view at a level, and then its number of levels or of samples.
    pub fn dimensions(&mut self, handle: Val, level: Option<Val>) -> Val {
        let ([level], result) =
            (self.padded(level.as_slice(), Ty::I32), self.b.dx_struct("Dimensions", &[Ty::I32; 4]));
        self.b.call(Dx::Dimensions, Ty::VOID, result, &[handle, level])
    }

    pub fn query(&mut self, inst: Value) -> Result<Lanes> {
        let (op, ty, operands) =
            (self.module[inst].op, self.module[inst].ty, self.module.operands(inst));
        if op == Op::TexelsResident {
            return self
                .scalar(operands[0])
                .map(|it| one(self.b.compare_with(Predicate::Ne, it, 0)));
        }
        let texture = self.texture_of(inst, operands[0])?;
        let dimension = texture.view.dimension;
        texture.view.check(op, |_| false)?;
        let has_levels = !dimension.is_buffer() && !dimension.is_multisampled();
        let level =
            has_levels.then(|| self.single(operands.get(1).copied(), Ty::I32)).transpose()?;
        let (all, is_cube) =
            (self.dimensions(texture.handle, level), texture.image.dim == Dim::Cube);
        let members = match op {
            Op::QueryLevels if !has_levels || texture.view.is_unordered => {
                let only = self.b.int(1);
                return self.fitted(ty, &[only]);
            }
            Op::QueryLevels | Op::QuerySamples => 3..4,
            _ if is_cube => 0..2 + usize::from(texture.image.arrayed),
            _ => 0..dimension.lanes(),
        };
        let mut sizes: Lanes = members.map(|it| self.b.extract(all, it)).collect();
        // A storage image of cubes is an array of their faces.
        if let Some(layers) = sizes.get_mut(2).filter(|_| is_cube && !dimension.is_cube()) {
            *layers = self.b.binary_with(Binary::UDiv, *layers, 6);
        }
        self.fitted(ty, &sizes)
    }
}
