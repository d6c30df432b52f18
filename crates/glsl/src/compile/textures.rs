//! The functions on textures and images. Their hundreds of overloads follow a few rules, so the
//! arguments are checked against the image's type, and not against a list.

use lapidary_ir::grammar::Dim;
use lapidary_ir::{Flags, Op, Tex, TexFlags, TexOperand, Type, TypeKind, Value};

use super::calls::Argument;
use super::constants::Operand;
use super::expressions::Term;
use super::qualifiers::{Access, Precision};
use super::types::{Image, ImageKind, Length, Scalar, Ty};
use super::{Compiler, Result, fail};
use crate::ast::Name;
use crate::target::Stage;

/// How many integers name a texel. A storage image's cube faces and layers share one.
pub fn texel_axes(image: Image) -> u8 {
    image.axes() + u8::from(image.is_arrayed && image.dim != Dim::Cube)
}

/// The operation for the words after `@texture`, if the image allows it.
fn operation(has: &dyn Fn(&str) -> bool, image: Image) -> Option<Op> {
    let Image { kind, dim, is_arrayed, is_multisampled, is_shadow, .. } = image;
    let is_sampled = kind == ImageKind::Combined && !is_multisampled && dim != Dim::Buffer;
    let (op, fits) = match () {
        _ if has("subpass") => (Op::ImageRead, kind == ImageKind::Subpass),
        _ if has("read") => (Op::ImageRead, kind == ImageKind::Storage),
        _ if has("write") => (Op::ImageWrite, kind == ImageKind::Storage),
        _ if has("fetch") => (
            Op::Fetch,
            matches!(kind, ImageKind::Combined | ImageKind::Texture)
                && dim != Dim::Cube
                && !is_shadow,
        ),
        _ if has("gather") => {
            (Op::Gather, is_sampled && matches!(dim, Dim::Dim2D | Dim::Cube | Dim::Rect))
        }
        _ if has("lod") => (Op::SampleLod, is_sampled && dim != Dim::Rect),
        _ if has("grad") => (Op::SampleLod, is_sampled),
        _ => (Op::Sample, is_sampled),
    };
    let takes_offsets = !matches!(dim, Dim::Cube | Dim::Buffer) && !is_multisampled;
    (fits
        && (takes_offsets || !has("offset") && !has("offsets"))
        && (!has("proj") || !is_arrayed && dim != Dim::Cube))
        .then_some(op)
}

impl Compiler<'_, '_> {
    /// The image of a value that may have a sampler too.
    fn image_alone(&mut self, value: Value) -> Value {
        let TypeKind::SampledImage(ty) = self.b.module.types[self.b.ty(value)] else {
            return value;
        };
        let image = self.b.inst(Op::ImageOf, ty, &[value]);
        self.b.module.stand_for(value, image);
        image
    }

    fn has_derivatives(&self) -> bool {
        self.s.features.stage == Stage::Fragment
            || self.s.features.allows("KHR_compute_shader_derivatives +comp +task +mesh")
    }

    pub fn texture(
        &mut self,
        words: &str,
        argument: &Argument,
        rest: &[Argument],
        name: Name,
    ) -> Result<Operand> {
        let has = |word: &str| words.split(' ').any(|it| it == word);
        let Some((image, mut op)) = (if let Ty::Image(it) = argument.term.ty() {
            operation(&has, it).map(|op| (it, op))
        } else {
            None
        }) else {
            return fail(
                argument.location,
                format!(
                    "`{}` does not take {}",
                    self.text(name),
                    self.type_name(argument.term.ty())
                ),
            );
        };
        let handle = self.read_argument(argument)?;
        let is_sampling = op.samples() || op == Op::Gather;
        let value = if is_sampling { handle.value } else { self.image_alone(handle.value) };
        let given = rest.first().and_then(|it| it.term.ty().numeric()).map(|it| it.rows);
        let mut rest = rest.iter();
        let mut next = |this: &mut Self, ty: Ty| match rest.next() {
            Some(argument) => this.read_as(argument, ty),
            None => this.wrong_arguments(name),
        };
        let (floats, ints) =
            (|lanes| Ty::vector(Scalar::FLOAT, lanes), |lanes| Ty::vector(Scalar::INT, lanes));

        let mut tex = Tex::new(value, value);
        if image.kind == ImageKind::Subpass {
            let ty = self.b.module.types.vector(Type::I32, 2);
            tex.coordinate = self.b.module.splat(ty, 0);
        } else if is_sampling {
            let axes = image.axes() + u8::from(image.is_arrayed);
            // The reference is the last lane but for the projector, and never before the third.
            let holds_reference = image.is_shadow && op != Op::Gather && axes < 4;
            let lanes = match (has("proj"), holds_reference) {
                (true, true) => 4,
                (true, false) => given.filter(|&it| it == 4).unwrap_or(axes + 1),
                (false, true) => axes.max(2) + 1,
                (false, false) => axes,
            };
            let coordinate = next(self, floats(lanes))?.value;
            tex.coordinate = coordinate;
            tex[TexOperand::Projector] =
                has("proj").then(|| self.b.member(coordinate, u32::from(lanes) - 1));
            tex[TexOperand::Comparator] = match (image.is_shadow, holds_reference) {
                (_, true) => Some(self.b.member(coordinate, axes.max(2).into())),
                (true, _) => Some(next(self, Ty::FLOAT)?.value),
                _ => None,
            };
        } else {
            tex.coordinate = next(self, ints(texel_axes(image)))?.value;
        }
        if image.is_multisampled {
            tex[TexOperand::Sample] = Some(next(self, Ty::INT)?.value);
        } else if has("lod") || (op == Op::Fetch && !matches!(image.dim, Dim::Rect | Dim::Buffer)) {
            tex[TexOperand::Lod] =
                Some(next(self, if op == Op::Fetch { Ty::INT } else { Ty::FLOAT })?.value);
        } else if has("grad") {
            tex[TexOperand::GradX] = Some(next(self, floats(image.axes()))?.value);
            tex[TexOperand::GradY] = Some(next(self, floats(image.axes()))?.value);
        }
        if has("offset") {
            let offset = next(self, ints(image.axes()))?;
            tex[TexOperand::Offset] = Some(if op == Op::Gather {
                offset.value
            } else {
                self.constant_argument(offset, name.location)?
            });
        } else if has("offsets") {
            let ty = self.s.types.array(ints(2), Length::Fixed(4));
            tex[TexOperand::Offsets] =
                Some(next(self, ty).and_then(|it| self.constant_argument(it, name.location))?);
        }
        if has("clamp") {
            tex[TexOperand::MinLod] = Some(next(self, Ty::FLOAT)?.value);
        }
        let mut result = if image.is_shadow && op != Op::Gather {
            Ty::FLOAT
        } else {
            Ty::vector(image.texel, 4)
        };
        if op == Op::ImageWrite {
            tex[TexOperand::Texel] =
                Some(next(self, std::mem::replace(&mut result, Ty::Void))?.value);
        }
        let texel_out = if has("sparse") {
            Some(rest.next().map_or_else(|| self.wrong_arguments(name), Ok)?)
        } else {
            None
        };
        match (op, rest.next()) {
            (Op::Sample, Some(bias)) if self.has_derivatives() && image.dim != Dim::Rect => {
                tex[TexOperand::Bias] = Some(self.read_as(bias, Ty::FLOAT)?.value)
            }
            (Op::Gather, Some(channel)) if !image.is_shadow => {
                let channel = self.read_as(channel, Ty::INT)?;
                tex[TexOperand::Component] = Some(self.constant_argument(channel, name.location)?);
            }
            (Op::Gather, None) if !image.is_shadow => {
                tex[TexOperand::Component] = Some(self.b.module.int(0))
            }
            (Op::Sample, None) if !self.has_derivatives() => {
                let float = self.ir_type(Ty::FLOAT);
                (op, tex[TexOperand::Lod]) = (Op::SampleLod, Some(self.b.constant(float, 0.0)));
            }
            (_, None) => {}
            _ => return self.wrong_arguments(name),
        }
        if rest.next().is_some() {
            return self.wrong_arguments(name);
        }
        self.qualify_texels(&mut tex, op, argument)?;
        self.emit_texture(op, tex, Operand { ty: result, ..handle }, texel_out)
    }

    /// Checks an access against a storage image's memory qualifiers, and gives it those.
    fn qualify_texels(&mut self, tex: &mut Tex, op: Op, image: &Argument) -> Result {
        let (Term::Place(place), Op::ImageRead | Op::ImageWrite) = (&image.term, op) else {
            return Ok(());
        };
        let (forbidden, operand) = if op == Op::ImageRead {
            (Access::WRITE_ONLY, TexOperand::Visible)
        } else {
            (Access::READ_ONLY, TexOperand::Available)
        };
        if place.storage.access.contains(forbidden) {
            return fail(image.location, "this image's `readonly` or `writeonly` forbids that");
        }
        tex[operand] = self.coherence(place.storage);
        let has = |access| self.has_vulkan_memory_model() && place.storage.access.contains(access);
        tex.flags.set(TexFlags::NON_PRIVATE, tex[operand].is_some() || has(Access::NON_PRIVATE));
        tex.flags.set(TexFlags::VOLATILE, has(Access::VOLATILE));
        Ok(())
    }

    /// `like` has the type and the precision of the texel. A sparse operation writes that to `texel_out`.
    fn emit_texture(
        &mut self,
        op: Op,
        mut tex: Tex,
        like: Operand,
        texel_out: Option<&Argument>,
    ) -> Result<Operand> {
        let texel = self.ir_type(like.ty);
        let Some(out) = texel_out else {
            let value = self.b.texture(op, texel, &tex);
            let is_float = like.ty.numeric().is_some_and(|it| it.scalar.is_float());
            self.b.module[value]
                .flags
                .set(Flags::RELAXED, is_float && like.precision == Precision::Relaxed);
            return Ok(Operand::runtime(value, like.ty, like.precision));
        };
        tex.flags |= TexFlags::SPARSE;
        let members = [self.ir_type(Ty::INT), texel];
        let ty =
            *self.s.pairs.entry(members).or_insert_with(|| self.b.module.types.tuple(&members));
        let pair = self.b.texture(op, ty, &tex);
        let [code, texel] = [0, 1].map(|index| self.b.member(pair, index));
        self.write_argument(out, Operand::runtime(texel, like.ty, like.precision))?;
        Ok(Operand::runtime(code, Ty::INT, Precision::High))
    }

    pub fn query(
        &mut self,
        words: &str,
        argument: &Argument,
        rest: &[Argument],
        name: Name,
    ) -> Result<Operand> {
        let (what, is_for_storage) =
            words.split_once(' ').map_or((words, false), |it| (it.0, true));
        let image = match argument.term.ty() {
            Ty::Image(image)
                if (image.kind == ImageKind::Storage) == is_for_storage
                    && image.kind != ImageKind::Subpass =>
            {
                image
            }
            other => {
                return fail(
                    argument.location,
                    format!("`{}` does not take {}", self.text(name), self.type_name(other)),
                );
            }
        };
        let handle = self.read_argument(argument)?.value;
        let has_levels = !is_for_storage
            && !image.is_multisampled
            && !matches!(image.dim, Dim::Rect | Dim::Buffer);
        let size = Ty::vector(
            Scalar::INT,
            image.axes() - u8::from(image.dim == Dim::Cube) + u8::from(image.is_arrayed),
        );
        let (op, ty, level) = match (what, rest) {
            ("size", []) if !has_levels => (Op::QuerySize, size, None),
            ("size", [level]) if has_levels => {
                (Op::QuerySizeLod, size, Some(self.read_as(level, Ty::INT)?.value))
            }
            ("levels", []) if has_levels => (Op::QueryLevels, Ty::INT, None),
            ("samples", []) if image.is_multisampled => (Op::QuerySamples, Ty::INT, None),
            ("lod", [coordinate]) if has_levels && image.kind == ImageKind::Combined => {
                let coordinate =
                    self.read_as(coordinate, Ty::vector(Scalar::FLOAT, image.axes()))?.value;
                let like = Operand::runtime(handle, Ty::vector(Scalar::FLOAT, 2), Precision::High);
                return self.emit_texture(Op::QueryLod, Tex::new(handle, coordinate), like, None);
            }
            _ => return self.wrong_arguments(name),
        };
        let (operands, ir) =
            (Vec::from_iter([self.image_alone(handle)].into_iter().chain(level)), self.ir_type(ty));
        Ok(Operand::runtime(self.b.inst(op, ir, &operands), ty, Precision::High))
    }
}
