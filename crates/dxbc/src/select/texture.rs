//! Sampling, gathering, fetching and storing texels, and queries.

use lapidary_ir::grammar::Dim;
use lapidary_ir::{Op, Tex, TexFlags, TexOperand, Value};

use super::resources::View;
use super::vector::{Vector, Word, Words, float, int};
use super::{Result, Selector};
use crate::container::Features;
use crate::machine::{Dimension, File, Lanes, Opcode, Operand, Stage, control, limits};
use lapidary_backend::Error;

/// A texel offset: what the instruction can hold, or else the lanes.
type Offset = Result<[i8; 3], Box<Vector>>;

impl Selector<'_> {
    pub fn texture(&mut self, inst: Value, tex: &Tex) -> Result<Vector> {
        if tex.flags.contains(TexFlags::SPARSE) {
            return Err(Error::lacks("sparse residency"));
        } else if tex[TexOperand::MinLod].is_some() {
            return Err(Error::lacks("a clamp on the level of detail"));
        }
        let is_wide = |value: Value| self.module.types.shape(self.module[value].ty).bits > 32;
        if self.module.operands(inst).iter().any(|&operand| is_wide(operand)) {
            return Err(Error::lacks("image operations on 64-bit numbers"));
        }
        let (op, view) = (self.module[inst].op, self.view(tex.image)?);
        view.shape.check_texture(self.module, op, tex)?;
        let mut coordinate = self.words(tex.coordinate)?;
        coordinate.truncate(if op == Op::QueryLod {
            view.shape.dimension.axes()
        } else {
            view.shape.dimension.lanes()
        });
        let width = self.word_count(self.module[inst].ty)?;
        match op {
            Op::Sample | Op::SampleLod => self.sample(tex, view, &coordinate.into(), width),
            Op::Gather => self.gather(tex, view, &coordinate.into()),
            Op::QueryLod => {
                let sampler = self.sampler(tex.image, false)?.with(Lanes::None);
                let operands = [self.whole(&coordinate.into()), view.read(), sampler];
                Ok(self.produce(Opcode::Lod, 2, &operands))
            }
            Op::ImageWrite => {
                let texel = self.named(tex, TexOperand::Texel)?.expect("the body verifies");
                self.texel_offset(tex, view, &mut coordinate)?;
                let operands = [
                    view.register.with(Lanes::Mask(0xf)),
                    self.whole(&coordinate.into()),
                    self.whole(&texel),
                ];
                self.emit(Opcode::StoreUavTyped, &operands);
                Ok(Words::new().into())
            }
            _ => self.fetch(tex, view, coordinate, width),
        }
    }

    fn named(&mut self, tex: &Tex, operand: TexOperand) -> Result<Option<Vector>> {
        tex[operand].map(|value| self.words(value).map(Vector::from)).transpose()
    }

    fn named_word(&mut self, tex: &Tex, operand: TexOperand) -> Result<Option<Word>> {
        Ok(self.named(tex, operand)?.map(|vector| vector.words[0]))
    }

    /// The offset that a load can hold. Any other is added to the coordinate.
    fn texel_offset(&mut self, tex: &Tex, view: View, coordinate: &mut Words) -> Result<[i8; 3]> {
        let Some(lanes) = self.named(tex, TexOperand::Offset)? else { return Ok([0; 3]) };
        let offset = match view.register.file == File::Uav || view.shape.dimension.is_buffer() {
            true => Err(lanes.into()),
            false => immediate_offset(lanes),
        };
        Ok(offset.unwrap_or_else(|mut lanes| {
            lanes.words.resize(coordinate.len(), Word::Constant(0));
            *coordinate = self.op(Opcode::IAdd, &[&coordinate[..].into(), &lanes]).words;
            [0; 3]
        }))
    }

    /// An instruction that reads a view.
    fn read_view(
        &mut self,
        opcode: Opcode,
        view: View,
        offset: [i8; 3],
        width: usize,
        operands: &[Operand],
    ) -> Vector {
        let result = self.produce(opcode, width, operands);
        let instruction = self.out.code.last_mut().expect("it was just made");
        (instruction.offset, instruction.view) =
            (offset, Some((view.shape.dimension, view.shape.channel)));
        result
    }

    fn sample(
        &mut self,
        tex: &Tex,
        view: View,
        coordinate: &Vector,
        width: usize,
    ) -> Result<Vector> {
        use TexOperand::*;
        let offset = self
            .named(tex, TexOperand::Offset)?
            .map_or(Ok([0; 3]), immediate_offset)
            .map_err(|_| Error::lacks("a sampling offset that is not a constant from -8 to 7"))?;
        let (comparator, bias) = (self.named_word(tex, Comparator)?, self.named_word(tex, Bias)?);
        let gradients = self.named(tex, GradX)?.zip(self.named(tex, GradY)?);
        let lod = self.named_word(tex, Lod)?;
        let (opcode, more) = match (comparator, bias, lod, gradients) {
            (Some(comparator), None, None, None) => (Opcode::SampleC, vec![comparator.into()]),
            (Some(comparator), ..) => (Opcode::SampleCLz, vec![comparator.into()]),
            (_, _, Some(lod), _) => (Opcode::SampleL, vec![lod.into()]),
            // Vulkan clamps a bias, and the machine leaves one that is out of range undefined.
            (_, Some(bias), ..) => {
                (Opcode::SampleB, vec![self.clamped(&[bias], limits::BIASES).words[0].into()])
            }
            (.., Some((across, down))) => {
                (Opcode::SampleD, vec![self.whole(&across), self.whole(&down)])
            }
            _ => (Opcode::Sample, vec![]),
        };
        let sampler = self.sampler(tex.image, comparator.is_some())?.with(Lanes::None);
        let operands = [&[self.whole(coordinate), view.read(), sampler], &more[..]].concat();
        Ok(self.read_view(opcode, view, offset, width, &operands))
    }

    fn gather(&mut self, tex: &Tex, view: View, coordinate: &Vector) -> Result<Vector> {
        let comparator = self.named_word(tex, TexOperand::Comparator)?.map(Operand::from);
        let channel = tex[TexOperand::Component].and_then(|it| self.module.bits(it)).unwrap_or(0);
        let sampler =
            self.sampler(tex.image, comparator.is_some())?.with(Lanes::Select(channel as u8 & 3));
        let offsets = self.named(tex, TexOperand::Offsets)?;
        let is_far = |word: &Word| match *word {
            Word::Constant(bits) => !limits::GATHER_OFFSETS.contains(&(bits as i32)),
            _ => false,
        };
        let single = self.named(tex, TexOperand::Offset)?;
        if offsets.iter().chain(&single).flat_map(|it| &it.words).any(is_far) {
            return Err(Error::lacks("a gathering offset that is not from -32 to 31"));
        }
        let coordinate = self.whole(coordinate);
        let gather = |s: &mut Self, offset: Offset| {
            let mut operands = vec![coordinate];
            operands.extend(offset.as_ref().err().map(|lanes| s.whole(lanes)));
            operands.extend([view.read(), sampler].into_iter().chain(comparator));
            let opcode = match (offset.is_ok(), comparator.is_some()) {
                (true, false) => Opcode::Gather4,
                (true, true) => Opcode::Gather4C,
                (false, false) => Opcode::Gather4Po,
                (false, true) => Opcode::Gather4PoC,
            };
            s.read_view(opcode, view, offset.unwrap_or_default(), 4, &operands)
        };
        let Some(offsets) = offsets else {
            return Ok(gather(self, single.map_or(Ok([0; 3]), immediate_offset)));
        };
        // The last texel of a footprint is the one at its origin.
        let texels =
            offsets.words.chunks(2).map(|it| gather(self, immediate_offset(it.into())).words[3]);
        Ok(texels.collect::<Words>().into())
    }

    fn fetch(
        &mut self,
        tex: &Tex,
        view: View,
        mut coordinate: Words,
        width: usize,
    ) -> Result<Vector> {
        if self
            .module
            .types
            .image(self.module[tex.image].ty)
            .is_some_and(|it| it.dim == Dim::SubpassData)
        {
            if self.out.stage != Stage::Pixel {
                return Err(Error::lacks("input attachments outside pixel shaders"));
            }
            let position = self.pixel_position()?;
            coordinate = self.op(Opcode::FToU, &[&position[..2].into()]).words;
        }
        let offset = self.texel_offset(tex, view, &mut coordinate)?;
        let (lod, sample) =
            (self.named_word(tex, TexOperand::Lod)?, self.named_word(tex, TexOperand::Sample)?);
        let opcode = match view.register.file {
            File::Uav => Opcode::LdUavTyped,
            _ if view.shape.dimension.is_multisampled() => Opcode::LdMs,
            _ => Opcode::Ld,
        };
        if opcode == Opcode::Ld && view.shape.dimension != Dimension::Buffer {
            coordinate.resize(3, Word::Undefined);
            coordinate.push(lod.unwrap_or(Word::Constant(0)));
        }
        if opcode == Opcode::LdUavTyped && !view.is_one_word {
            self.out.features |= Features::TYPED_UAV_LOAD_ADDITIONAL_FORMATS;
        }
        let mut operands = vec![self.whole(&coordinate.into()), view.read()];
        operands.extend(sample.map(Operand::from));
        Ok(self.read_view(opcode, view, offset, width, &operands))
    }

    pub fn query(&mut self, inst: Value) -> Result<Vector> {
        let (module, operands) = (self.module, self.module.operands(inst));
        let (op, view) = (module[inst].op, self.view(operands[0])?);
        view.shape.check(op, |_| false)?;
        if op == Op::QuerySamples {
            let count = self.produce(Opcode::SampleInfo, 1, &[view.read()]);
            self.qualify_last(control::SAMPLEINFO_UINT);
            return Ok(count);
        } else if view.shape.dimension == Dimension::Buffer {
            return Ok(self.read_view(Opcode::BufInfo, view, [0; 3], 1, &[view.read()]));
        }
        let level =
            if op == Op::QuerySizeLod { self.words(operands[1])?[0] } else { Word::Constant(0) };
        let mut sizes =
            self.read_view(Opcode::ResInfo, view, [0; 3], 4, &[level.into(), view.read()]);
        self.qualify_last(control::RESINFO_UINT);
        if op == Op::QueryLevels {
            return Ok(sizes.lane(3));
        }
        // A storage image of cubes is an array of their faces.
        let is_cube =
            module.types.image(module[operands[0]].ty).is_some_and(|it| it.dim == Dim::Cube);
        if is_cube && !view.shape.dimension.is_cube() {
            sizes.words[2] = self.op(Opcode::UDiv, &[&sizes.lane(2), &int(6)]).words[0];
        }
        Ok(sizes)
    }

    /// Where a sample lies in its pixel. The machine counts from the middle.
    pub fn sample_position(&mut self, index: Word) -> Words {
        let operands = [File::Rasterizer.at(0).with(Lanes::XYZW), index.into()];
        let position = self.produce(Opcode::SamplePos, 2, &operands);
        self.op(Opcode::Add, &[&position, &float(0.5)]).words
    }
}

fn immediate_offset(lanes: Vector) -> Offset {
    let mut offset = [0; 3];
    for (texels, word) in offset.iter_mut().zip(&lanes.words) {
        match *word {
            Word::Constant(bits) if limits::TEXEL_OFFSETS.contains(&(bits as i32)) => {
                *texels = bits as i8
            }
            _ => return Err(lanes.into()),
        }
    }
    Ok(offset)
}
