//! Sampling, by the formulas of Vulkan's "Image Operations".
//!
//! A filter that reaches over the edge of a cube's face takes the texels at that edge. A device
//! takes those of the next face, so in a variation that stands for one the result is undefined.

use lapidary_ir::grammar::Dim;
use lapidary_ir::{Op, Tex, TexOperand, Value};

use super::group::AXES;
use super::image::{Texel, axes};
use super::registers::{Cause, Cell, Lane};
use super::variables::SAMPLER_SHIFT;
use super::{Floats, Machine};
use crate::{Address, Image, Sampler, Scalar};

/// The order in which a gather gives the texels of its square.
const GATHERED: [[i64; 3]; 4] = [[0, 1, 0], [1, 1, 0], [1, 0, 0], [0, 0, 0]];

/// `maxSamplerLodBias`, as lavapipe has it.
const MAX_BIAS: f64 = 16.0;

type Colour = [Option<f64>; 4];

/// One lane's lookup, with all that does not depend on the level.
struct Lookup<'a> {
    lane: Lane,
    memory: usize,
    image: &'a Image,
    sampler: Sampler,
    dim: Dim,
    ty: Scalar,
    /// Where, from 0 to 1 across the image or the cube's face.
    point: [f64; 3],
    face: usize,
    layer: i64,
    offset: [i64; 3],
    comparator: Option<f64>,
}

/// The face of a cube that a direction points at.
fn face(direction: [f64; 3]) -> usize {
    let [x, y, z] = direction.map(f64::abs);
    let axis = if z >= x && z >= y { 2 } else { usize::from(y >= x) };
    2 * axis + usize::from(direction[axis] < 0.0)
}

/// Where a direction meets the plane of a face.
fn on_face(face: usize, direction: [f64; 3]) -> [f64; 3] {
    let (s, t, depth) = turned(face, direction);
    [0.5 * s / depth + 0.5, 0.5 * t / depth + 0.5, 0.0]
}

/// The derivative of [`on_face`] along a step.
fn slope_on_face(face: usize, direction: [f64; 3], step: [f64; 3]) -> [f64; 3] {
    let ((s, t, depth), (ds, dt, deeper)) = (turned(face, direction), turned(face, step));
    let slope = |it: f64, change: f64| 0.5 * (depth * change - it * deeper) / (depth * depth);
    [slope(s, ds), slope(t, dt), 0.0]
}

fn turned(face: usize, [x, y, z]: [f64; 3]) -> (f64, f64, f64) {
    [(-z, -y, x), (z, -y, -x), (x, z, y), (x, -z, -y), (x, -y, z), (-x, -y, -z)][face]
}

fn wrap(address: Address, index: i64, side: i64) -> i64 {
    match address {
        Address::Repeat => index.rem_euclid(side),
        Address::Mirror => {
            index.rem_euclid(2 * side).min(2 * side - 1 - index.rem_euclid(2 * side))
        }
        Address::Clamp => index.clamp(0, side - 1),
    }
}

fn blend(sum: &mut Colour, weight: f64, colour: Colour) {
    for (sum, channel) in sum.iter_mut().zip(colour) {
        *sum = sum.zip(channel).map(|(sum, channel)| sum + weight * channel);
    }
}

impl<'a> Machine<'a> {
    pub(super) fn sample(&mut self, inst: Value) {
        let (module, ty) = (self.program.module, self.program.scalar(inst));
        let tex = module.tex(inst).expect("the verifier saw a texture operation here");
        self.each_texel(inst, |machine, lane| {
            let Some(lookup) = machine.lookup(&tex, module[inst].op, lane)? else {
                return Ok([Cell::UNDEFINED; 4]);
            };
            let (colour, ty) = match module[inst].op {
                Op::Gather => (machine.gather(&tex, &lookup), lookup.ty),
                Op::QueryLod => {
                    let lod = machine.lod(&tex, &lookup);
                    (Some([lod.map(|lod| lookup.level(lod)), lod, None, None]), ty)
                }
                _ => (machine.filter_levels(&tex, &lookup), lookup.ty),
            };
            Ok(colour.unwrap_or_default().map(|channel| channel.map(|it| ty.encode(it)).into()))
        });
    }

    /// One number of a value, if it is defined and finite.
    fn float(&self, value: Value, lane: Lane, index: usize) -> Option<f64> {
        let bits = self.cells(value, lane).get(index)?.get()?;
        Some(self.program.scalar(value).decode(bits)).filter(|number| number.is_finite())
    }

    /// An operand that may be absent, and is then `default`.
    fn optional(&self, tex: &Tex, operand: TexOperand, lane: Lane, default: f64) -> Option<f64> {
        tex[operand].map_or(Some(default), |value| self.float(value, lane, 0))
    }

    /// The first numbers of a coordinate or gradient: a point, or a cube's direction.
    fn vector(&self, value: Value, dim: Dim, lane: Lane) -> Option<[f64; 3]> {
        let mut vector = [0.0; 3];
        for (axis, number) in
            vector.iter_mut().enumerate().take(axes(dim) + usize::from(dim == Dim::Cube))
        {
            *number = self.float(value, lane, axis)?;
        }
        Some(vector)
    }

    fn projected(&self, tex: &Tex, dim: Dim, lane: Lane) -> Option<[f64; 3]> {
        let [x, y, z] =
            self.vector(tex.coordinate, dim, lane)?.map(|it| self.project(tex, it, lane));
        Some([x?, y?, z?])
    }

    fn project(&self, tex: &Tex, number: f64, lane: Lane) -> Option<f64> {
        let Some(projector) = tex[TexOperand::Projector] else { return Some(number) };
        Some(self.as_float(number / self.float(projector, lane, 0)?))
    }

    /// Projections and implicit gradients are arithmetic on floats, and as inexact as any other.
    fn as_float(&self, number: f64) -> f64 {
        let noise = self.noise.filter(|noise| noise.floats != Floats::Exact);
        let ulps = noise.map_or(0.0, |noise| 2.5 * noise.draw(number.to_bits()));
        f64::from((number * (1.0 + ulps * f64::from(f32::EPSILON))) as f32)
    }

    /// Gives nothing if an operand is undefined.
    fn lookup(&self, tex: &Tex, op: Op, lane: Lane) -> Result<Option<Lookup<'a>>, Cause> {
        let (handle, (declared, ty)) = (self.cells(tex.image, lane)[0], self.declared(tex.image));
        let ((memory, image), dim) = (self.texture(handle)?, declared.dim);
        let mut sampler =
            self.samplers.get((handle.bits >> SAMPLER_SHIFT) as usize).copied().unwrap_or_default();
        if !ty.is_real() {
            (sampler.linear, sampler.linear_levels) = (false, false);
        }
        let defined = || {
            let (mut point, mut side, mut faces) = (self.projected(tex, dim, lane)?, 0, 1);
            if dim == Dim::Cube {
                (side, faces, sampler.address) = (face(point), 6, Address::Clamp);
                point = on_face(side, point);
            } else if dim == Dim::Rect {
                point = [0, 1, 2].map(|axis| point[axis] / f64::from(image.extent[axis]));
            }
            let layer = match declared.arrayed && op != Op::QueryLod {
                true => {
                    self.float(tex.coordinate, lane, axes(dim) + usize::from(dim == Dim::Cube))?
                }
                false => 0.0,
            };
            let layer =
                (layer.round_ties_even() as i64).min(i64::from(image.layers) / faces - 1).max(0);
            let mut offset = [0; 3];
            if let Some(value) = tex[TexOperand::Offset] {
                for (axis, offset) in offset.iter_mut().enumerate().take(axes(dim)) {
                    *offset = self.integer(value, lane, axis)? as i32 as i64;
                }
            }
            let comparator = match tex[TexOperand::Comparator] {
                Some(value) => Some(self.project(tex, self.float(value, lane, 0)?, lane)?),
                None => None,
            };
            let layer = layer * faces + side as i64;
            let lookup = Lookup {
                lane,
                memory,
                image,
                sampler,
                dim,
                ty,
                point,
                face: side,
                layer,
                offset,
                comparator,
            };
            point.iter().all(|number| number.abs() < 1e9).then_some(lookup)
        };
        Ok({ defined }())
    }

    /// The level of detail, before it is limited to the levels that there are.
    fn lod(&self, tex: &Tex, lookup: &Lookup) -> Option<f64> {
        let (lane, dim) = (lookup.lane, lookup.dim);
        let base = match tex[TexOperand::Lod] {
            Some(lod) => self.float(lod, lane, 0)?,
            None => {
                let (from, mut longest) = (self.projected(tex, dim, lane)?, 0f64);
                for (axis, given) in AXES.into_iter().zip([TexOperand::GradX, TexOperand::GradY]) {
                    let mut step = match tex[given] {
                        Some(gradient) => self.vector(gradient, dim, lane)?,
                        None => {
                            let number = |index: usize| {
                                move |lane| Some(self.projected(tex, dim, lane)?[index])
                            };
                            let [x, y, z] = [0, 1, 2].map(|index| {
                                self.batch.slope(lane, axis, self.prefers_fine(), number(index))
                            });
                            [x?, y?, z?].map(|slope| self.as_float(slope))
                        }
                    };
                    if dim == Dim::Cube {
                        step = slope_on_face(lookup.face, from, step);
                    }
                    let texels = step
                        .iter()
                        .zip(lookup.image.extent)
                        .map(|(step, side)| step * f64::from(side));
                    longest = longest.max(libm::sqrt(texels.map(|length| length * length).sum()));
                }
                // Vulkan lets the length of a step be off by a factor of the root of two.
                libm::log2(longest) + 0.5 * self.device_error(longest.to_bits())
            }
        };
        let biased = base
            + self.optional(tex, TexOperand::Bias, lane, 0.0)?.clamp(-MAX_BIAS, MAX_BIAS)
            + self.device_error(base.to_bits()) / 16.0;
        Some(
            biased
                .max(self.optional(tex, TexOperand::MinLod, lane, f64::MIN)?)
                .clamp(-1000.0, 1000.0),
        )
    }

    fn filter_levels(&mut self, tex: &Tex, lookup: &Lookup) -> Option<Colour> {
        // With one level and one filter the level of detail has no say, so it may be undefined.
        let level =
            if lookup.image.levels > 1 { lookup.level(self.lod(tex, lookup)?) } else { 0.0 };
        let (mut sum, fraction) = ([Some(0.0); 4], level.fract());
        blend(&mut sum, 1.0 - fraction, self.filter(lookup, level as u32)?);
        if fraction > 0.0 {
            blend(&mut sum, fraction, self.filter(lookup, level as u32 + 1)?);
        }
        Some(sum.map(|channel| self.as_filtered(lookup, channel?)))
    }

    /// A device may blend by any formula. That decides the sign of a zero, and whether an infinite
    /// texel gives an infinity or a NaN.
    fn as_filtered(&self, lookup: &Lookup, channel: f64) -> Option<f64> {
        let blends = lookup.sampler.linear || lookup.sampler.linear_levels;
        match self.device() {
            Some(noise) if channel == 0.0 => Some(0f64.copysign(noise.draw(0))),
            Some(_) if blends && !channel.is_finite() => None,
            _ => Some(channel),
        }
    }

    /// The first texel of the square that a linear filter reads, or the nearest one, and how far
    /// beyond it the point lies.
    fn corner(&self, lookup: &Lookup, level: u32, linear: bool) -> ([i64; 3], [f64; 3]) {
        let (extent, mut corner, mut fractions) =
            (lookup.image.level_extent(level), [0; 3], [0.0; 3]);
        for axis in 0..axes(lookup.dim) {
            let at = lookup.point[axis] * f64::from(extent[axis]) - if linear { 0.5 } else { 0.0 };
            let at = at + self.device_error(at.to_bits()) / 128.0;
            (corner[axis], fractions[axis]) =
                (at.floor() as i64 + lookup.offset[axis], at - at.floor());
        }
        (corner, fractions)
    }

    fn filter(&mut self, lookup: &Lookup, level: u32) -> Option<Colour> {
        let (corner, fractions) = self.corner(lookup, level, lookup.sampler.linear);
        if !lookup.sampler.linear {
            return self.colour(lookup, level, corner);
        }
        let mut sum = [Some(0.0); 4];
        for which in 0..1 << axes(lookup.dim) {
            let steps = [0, 1, 2].map(|axis| which >> axis & 1);
            let share = |axis: usize| {
                if steps[axis] == 1 { fractions[axis] } else { 1.0 - fractions[axis] }
            };
            let colour =
                self.colour(lookup, level, [0, 1, 2].map(|axis| corner[axis] + steps[axis]))?;
            blend(&mut sum, (0..3).map(share).product(), colour);
        }
        Some(sum)
    }

    fn gather(&mut self, tex: &Tex, lookup: &Lookup) -> Option<Colour> {
        let (lane, (corner, _)) = (lookup.lane, self.corner(lookup, 0, true));
        let component =
            tex[TexOperand::Component].map_or(Some(0), |it| self.integer(it, lane, 0))?;
        let mut gathered = Colour::default();
        for (index, mut steps) in GATHERED.into_iter().enumerate() {
            if let Some(offsets) = tex[TexOperand::Offsets] {
                let offset = |axis: usize| {
                    Some(self.cells(offsets, lane).get(2 * index + axis)?.get()? as i32 as i64)
                };
                steps = [offset(0)?, offset(1)?, 0];
            }
            let colour =
                self.colour(lookup, 0, [0, 1, 2].map(|axis| corner[axis] + steps[axis]))?;
            gathered[index] = *colour.get(component as usize)?;
        }
        Some(gathered)
    }

    /// A texel, or the outcome of comparing with it.
    fn colour(&mut self, lookup: &Lookup, level: u32, position: [i64; 3]) -> Option<Colour> {
        let extent = lookup.image.level_extent(level);
        let wrapped =
            [0, 1, 2].map(|axis| wrap(lookup.sampler.address, position[axis], extent[axis].into()));
        if lookup.dim == Dim::Cube && wrapped != position && self.device().is_some() {
            return None;
        }
        let texel =
            Texel { position: wrapped, layer: lookup.layer, level: level.into(), sample: 0 };
        let cells = self.read_texel(lookup.memory, texel, lookup.ty, lookup.lane).ok()?;
        let colour = cells.map(|cell| cell.get().map(|bits| lookup.ty.decode(bits)));
        let Some(reference) = lookup.comparator else { return Some(colour) };
        let passes =
            if lookup.sampler.greater { reference > colour[0]? } else { reference <= colour[0]? };
        Some([Some(f64::from(u8::from(passes))); 4])
    }
}

impl Lookup<'_> {
    /// The level that a level of detail chooses. It lies between two if the sampler blends them.
    fn level(&self, lod: f64) -> f64 {
        let level = lod.clamp(0.0, f64::from(self.image.levels.max(1) - 1));
        if self.sampler.linear_levels { level } else { (level + 0.5).ceil() - 1.0 }
    }
}
