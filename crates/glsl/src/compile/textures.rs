//! The functions that read and write textures and images. Their hundreds of overloads follow a few
//! rules, so the parameters are worked out from the image's type, and not listed.

use bitflags::bitflags;
use lapidary_ir::grammar::Dim;
use lapidary_ir::{Flags, Op, Tex, TexFlags, TexOperand, Type, TypeKind, Value};
use smallvec::{SmallVec, smallvec};

use super::calls::Argument;
use super::constants::{Operand, Phase};
use super::expressions::Term;
use super::qualifiers::{Access, Precision};
use super::signatures::{Parameter, Passing};
use super::types::{Image, ImageKind, Length, Scalar, Ty};
use super::{Compiler, Result, fail};
use crate::ast::{Declaration, Name};
use crate::source::Location;
use crate::target::Stage;

bitflags! {
    /// The words after `@texture` in the table: what a function does, and which operands it has.
    #[derive(Clone, Copy)]
    struct Form: u16 {
        const FETCH = 1 << 0;
        const GATHER = 1 << 1;
        const READ = 1 << 2;
        const WRITE = 1 << 3;
        const SUBPASS = 1 << 4;
        const SPARSE = 1 << 5;
        const PROJ = 1 << 6;
        const LOD = 1 << 7;
        const GRAD = 1 << 8;
        const OFFSET = 1 << 9;
        const OFFSETS = 1 << 10;
        const CLAMP = 1 << 11;
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Image,
    Coordinate,
    Operand(TexOperand),
    /// Where a sparse function leaves its texel.
    Result,
}

/// How many integers name a texel. A storage image's cube faces and layers share one.
pub fn texel_axes(image: Image) -> u8 {
    image.axes() + u8::from(image.is_arrayed && image.dim != Dim::Cube)
}

pub fn has_levels(image: Image) -> bool {
    !image.is_multisampled && !matches!(image.dim, Dim::Rect | Dim::Buffer)
}

fn floats(lanes: u8) -> Ty {
    Ty::vector(Scalar::FLOAT, lanes)
}

/// A function of some form, on one type of image.
#[derive(Clone, Copy)]
struct Overloads {
    form: Form,
    image: Image,
    op: Op,
}

impl Overloads {
    fn new(form: Form, image: Image) -> Self {
        let op = match () {
            _ if form.intersects(Form::READ | Form::SUBPASS) => Op::ImageRead,
            _ if form.contains(Form::WRITE) => Op::ImageWrite,
            _ if form.contains(Form::FETCH) => Op::Fetch,
            _ if form.contains(Form::GATHER) => Op::Gather,
            _ if form.intersects(Form::LOD | Form::GRAD) => Op::SampleLod,
            _ => Op::Sample,
        };
        Self { form, image, op }
    }

    fn has(self, any: Form) -> bool {
        self.form.intersects(any)
    }

    fn exist(self) -> bool {
        let Image { kind, dim, is_arrayed, is_multisampled, is_shadow, .. } = self.image;
        let is_sampled = kind == ImageKind::Combined && !is_multisampled && dim != Dim::Buffer;
        let fits = match self.op {
            _ if self.has(Form::SUBPASS) => kind == ImageKind::Subpass,
            Op::ImageRead | Op::ImageWrite => kind == ImageKind::Storage,
            Op::Fetch => {
                matches!(kind, ImageKind::Combined | ImageKind::Texture)
                    && dim != Dim::Cube
                    && !is_shadow
            }
            Op::Gather => is_sampled && matches!(dim, Dim::Dim2D | Dim::Cube | Dim::Rect),
            _ => is_sampled,
        };
        let is_flat = !matches!(dim, Dim::Cube | Dim::Buffer) && !is_multisampled;
        let lacks = [
            (Form::OFFSET | Form::OFFSETS, !is_flat),
            (Form::PROJ, is_arrayed || dim == Dim::Cube),
            (Form::LOD | Form::CLAMP, !has_levels(self.image)),
            (Form::LOD, is_shadow && self.op == Op::Gather),
            (Form::LOD, is_shadow && self.has(Form::SPARSE) && self.lanes() > 2),
            (Form::GRAD, is_shadow && self.has(Form::SPARSE) && self.lanes() == 4),
            (Form::SPARSE, matches!(dim, Dim::Dim1D | Dim::Buffer)),
        ];
        fits && !lacks.into_iter().any(|(form, is_lacking)| is_lacking && self.has(form))
    }

    /// How many floats say where to sample.
    fn lanes(self) -> u8 {
        self.image.axes() + u8::from(self.image.is_arrayed)
    }

    /// The lane of the coordinate that holds the reference of a comparison, if one does.
    fn reference_lane(self) -> Option<u8> {
        (self.image.is_shadow && self.op != Op::Gather && self.lanes() < 4)
            .then(|| self.lanes().max(2))
    }

    fn texel(self) -> Ty {
        let is_compared = self.image.is_shadow && self.op != Op::Gather;
        Ty::vector(self.image.texel, if is_compared { 1 } else { 4 })
    }

    /// The parameters, and how many of them are needed. A projective coordinate may have four lanes
    /// where fewer would do, so it depends on the type that is `given`.
    fn parameters(self, given: Option<Ty>, offsets: Ty) -> (SmallVec<[(Role, Ty); 8]>, usize) {
        use TexOperand as T;
        let Self { image, op, .. } = self;
        let is_sampling = op.samples() || op == Op::Gather;
        let coordinate = match self.reference_lane() {
            _ if !is_sampling => Ty::vector(Scalar::INT, texel_axes(image)),
            None if self.has(Form::PROJ)
                && given.and_then(Ty::numeric).is_none_or(|it| it.rows < 4) =>
            {
                floats(self.lanes() + 1)
            }
            _ if self.has(Form::PROJ) => floats(4),
            Some(lane) => floats(lane + 1),
            None => floats(self.lanes()),
        };
        let has_lod = self.has(Form::LOD) || (op == Op::Fetch && has_levels(image));
        let picks_channel = op == Op::Gather && !image.is_shadow;
        let is_implicit = op == Op::Sample || (picks_channel && !has_lod);
        // Only the plainest forms have a bias for the layers of a shadow.
        let is_layered_shadow = image.is_shadow && image.is_arrayed && image.dim != Dim::Dim1D;
        let takes_bias = is_implicit
            && has_levels(image)
            && !(is_layered_shadow && self.has(Form::SPARSE | Form::CLAMP));
        let mut all: SmallVec<_> = smallvec![(Role::Image, Ty::Image(image))];
        all.extend((!self.has(Form::SUBPASS)).then_some((Role::Coordinate, coordinate)));
        let operands = [
            (image.is_shadow && self.reference_lane().is_none(), T::Comparator, Ty::FLOAT),
            (image.is_multisampled, T::Sample, Ty::INT),
            (has_lod, T::Lod, if is_sampling { Ty::FLOAT } else { Ty::INT }),
            (self.has(Form::GRAD), T::GradX, floats(image.axes())),
            (self.has(Form::GRAD), T::GradY, floats(image.axes())),
            (self.has(Form::OFFSET), T::Offset, Ty::vector(Scalar::INT, image.axes())),
            (self.has(Form::OFFSETS), T::Offsets, offsets),
            (self.has(Form::CLAMP), T::MinLod, Ty::FLOAT),
            (op == Op::ImageWrite, T::Texel, self.texel()),
        ];
        let keep = |(is_there, operand, ty): (bool, _, _)| {
            is_there.then_some((Role::Operand(operand), ty))
        };
        all.extend(operands.into_iter().filter_map(keep));
        all.extend(self.has(Form::SPARSE).then_some((Role::Result, self.texel())));
        let needed = all.len();
        let optional = [(picks_channel, T::Component, Ty::INT), (takes_bias, T::Bias, Ty::FLOAT)];
        all.extend(optional.into_iter().filter_map(keep));
        (all, needed)
    }

    /// What an operand needs beyond the function itself: the condition, and words for the operand.
    fn condition(self, operand: TexOperand, is_constant: bool) -> (&'static str, &'static str) {
        let Self { image, op, .. } = self;
        match operand {
            TexOperand::Bias if op == Op::Gather => {
                ("AMD_texture_gather_bias_lod", "a gather's bias")
            }
            TexOperand::Bias if image.is_shadow && image.is_arrayed && self.lanes() > 2 => {
                ("EXT_texture_shadow_lod", "a bias for this sampler")
            }
            TexOperand::Lod if image.is_shadow && self.lanes() > 2 => {
                ("EXT_texture_shadow_lod", "a level for this sampler")
            }
            TexOperand::Component | TexOperand::Comparator if op == Op::Gather => {
                ("400 es310 ARB_gpu_shader5", "this form of gather")
            }
            TexOperand::Offset if !is_constant && op == Op::Gather => (
                "400 es320 ARB_gpu_shader5 EXT_gpu_shader5 OES_gpu_shader5",
                "an offset that is no constant",
            ),
            TexOperand::Offset if !is_constant => {
                ("EXT_texture_offset_non_const", "an offset that is no constant")
            }
            TexOperand::Offset if op == Op::Sample && image.is_shadow && self.lanes() > 2 => {
                ("430 EXT_texture_shadow_lod", "an offset for this sampler")
            }
            _ => ("", ""),
        }
    }
}

impl Compiler<'_, '_> {
    /// The type of a function's first argument, which must be an image that `fits`.
    pub fn image_argument(
        &self,
        argument: &Argument,
        name: Name,
        fits: impl Fn(Image) -> bool,
    ) -> Result<Image> {
        match argument.term.ty() {
            Ty::Image(image) if fits(image) => {
                let is_plain = image.dim == Dim::Buffer && self.text(name) == "texelFetch";
                if image.kind == ImageKind::Texture && !is_plain {
                    let what = "using a texture without a sampler";
                    self.require("EXT_samplerless_texture_functions", argument.location, what)?;
                }
                Ok(image)
            }
            Ty::Image(image @ Image { kind: ImageKind::Texture, .. })
                if let whole = (Image { kind: ImageKind::Combined, ..image })
                    && fits(whole) =>
            {
                let whole = self.s.types.name(Ty::Image(whole));
                fail(
                    argument.location,
                    format!(
                        "`{}` does not take a texture alone; pass `{whole}(texture, sampler)`",
                        self.text(name)
                    ),
                )
            }
            other => fail(
                argument.location,
                format!("`{}` does not take {}", self.text(name), self.type_name(other)),
            ),
        }
    }

    /// The image of a value that may have a sampler too.
    pub fn image_alone(&mut self, value: Value) -> Value {
        let TypeKind::SampledImage(ty) = self.b.module.types[self.b.ty(value)] else {
            return value;
        };
        let image = self.b.inst(Op::ImageOf, ty, &[value]);
        self.b.module.stand_for(value, image);
        image
    }

    /// Whether invocations have neighbours. The layout that says so may come after the code.
    fn has_derivatives(&mut self) -> bool {
        let (unit, symbols) = (self.s.unit, &self.s.shader.symbols);
        let is_grouped = || {
            let defaults = unit.items.iter().flat_map(|item| match &item.declaration {
                Declaration::Qualifiers(qualifiers, _) => &qualifiers[..],
                _ => &[],
            });
            let mut names =
                defaults.flat_map(|it| &it.arguments).map(|it| unit.expressions[it.value].kind);
            names.any(|it| {
                matches!(it, crate::ast::ExprKind::Name(it) if symbols[it].starts_with("derivative_group_"))
            })
        };
        self.s.features.stage == Stage::Fragment
            || *self.s.built_in_calls.has_derivatives.get_or_insert_with(is_grouped)
    }

    /// Whether the stage has the derivatives that a function needs. If not, they count as zero.
    pub fn need_derivatives(&mut self, location: Location, what: &str) -> Result<bool> {
        if self.has_derivatives() {
            return Ok(true);
        }
        self.require("+frag +comp +task +mesh", location, what)?;
        self.require("KHR_compute_shader_derivatives", location, what)?;
        // Only NVIDIA's extension says what happens without a layout.
        if !self.s.features.has("NV_compute_shader_derivatives") {
            let message = format!("{what} needs `layout(derivative_group_quadsKHR) in;`");
            self.refuse_if_called(location, message)?;
        }
        Ok(false)
    }

    pub fn texture(&mut self, words: &str, arguments: &[Argument], name: Name) -> Result<Operand> {
        let flag = |word| Form::from_name(word).expect("a test checks the table");
        let form = Form::from_iter(words.split_terminator(' ').map(flag));
        let image =
            self.image_argument(&arguments[0], name, |it| Overloads::new(form, it).exist())?;
        let overloads @ Overloads { mut op, .. } = Overloads::new(form, image);
        let offsets = match overloads.has(Form::OFFSETS) {
            true => self.s.types.array(Ty::vector(Scalar::INT, 2), Length::Fixed(4)),
            false => Ty::Void,
        };
        let (roles, needed) =
            overloads.parameters(arguments.get(1).map(|it| it.term.ty()), offsets);
        let parameters = SmallVec::<[_; 8]>::from_iter(roles.iter().map(|&(role, ty)| Parameter {
            ty,
            passing: if role == Role::Result { Passing::Out } else { Passing::In },
        }));
        self.check_overloads(name, arguments, &parameters, needed..=roles.len())?;

        let handle = self.read_argument(&arguments[0])?;
        let is_sampling = op.samples() || op == Op::Gather;
        let value = if is_sampling { handle.value } else { self.image_alone(handle.value) };
        let (mut tex, mut out) = (Tex::new(value, value), None);
        for (&(role, ty), argument) in roles.iter().zip(arguments) {
            match role {
                Role::Image => {}
                Role::Coordinate => tex.coordinate = self.read_as(argument, ty)?.value,
                Role::Operand(it) => {
                    tex[it] = Some(self.texture_operand(overloads, it, argument, ty)?)
                }
                Role::Result => out = Some(argument),
            }
        }
        if let Some(lane) = overloads.reference_lane() {
            tex[TexOperand::Comparator] = Some(self.b.member(tex.coordinate, lane.into()));
        }
        if overloads.has(Form::PROJ) {
            let last = self.b.lane_count(tex.coordinate) - 1;
            tex[TexOperand::Projector] = Some(self.b.member(tex.coordinate, last.into()));
        }
        if overloads.has(Form::SUBPASS) {
            let ty = self.b.module.types.vector(Type::I32, 2);
            tex.coordinate = self.b.module.splat(ty, 0);
        } else if op == Op::Gather && !image.is_shadow {
            tex[TexOperand::Component].get_or_insert(self.b.module.int(0));
        }
        let last = arguments[arguments.len() - 1].location;
        if tex[TexOperand::Bias].is_some() && !self.need_derivatives(last, "a bias")? {
            tex[TexOperand::Bias] = None;
        }
        if op == Op::Sample && !self.has_derivatives() {
            op = Op::SampleLod;
            self.take_base_level(&mut tex, image);
        }
        self.qualify_texels(&mut tex, op, &arguments[0])?;
        let ty = if op == Op::ImageWrite { Ty::Void } else { overloads.texel() };
        self.emit_texture(op, tex, Operand { ty, ..handle }, out)
    }

    /// Without derivatives, the level is the first that is allowed. A rectangle takes no level.
    fn take_base_level(&mut self, tex: &mut Tex, image: Image) {
        let ty = self.ir_type(floats(if has_levels(image) { 1 } else { image.axes() }));
        let zero = Some(self.b.constant(ty, 0.0));
        match has_levels(image) {
            true => tex[TexOperand::Lod] = tex[TexOperand::MinLod].take().or(zero),
            false => (tex[TexOperand::GradX], tex[TexOperand::GradY]) = (zero, zero),
        }
    }

    fn texture_operand(
        &mut self,
        overloads: Overloads,
        role: TexOperand,
        argument: &Argument,
        ty: Ty,
    ) -> Result<Value> {
        let location = argument.location;
        let operand = match role {
            TexOperand::Offsets | TexOperand::Component => self.constant_as(argument, ty)?,
            _ => self.read_as(argument, ty)?,
        };
        let (condition, what) = overloads.condition(role, operand.phase != Phase::Runtime);
        self.require(condition, location, what)?;
        match role {
            TexOperand::Component
                if self.integer(operand).is_some_and(|it| !(0..4).contains(&it)) =>
            {
                return fail(location, "the component must be 0, 1, 2 or 3");
            }
            TexOperand::Offset
                if operand.phase == Phase::Constant && overloads.op != Op::Gather =>
            {
                let lanes = self.b.members(operand.value);
                let mut lanes = lanes.iter().filter_map(|&it| self.b.module.bits(it));
                let [least, most] = ["gl_MinProgramTexelOffset", "gl_MaxProgramTexelOffset"]
                    .map(|name| self.limit(name, 0) as i32);
                if lanes.any(|it| !(least..=most).contains(&(it as i32))) {
                    return fail(location, format!("an offset must be from {least} to {most}"));
                }
            }
            _ => {}
        }
        Ok(operand.value)
    }

    /// Checks an access against a storage image's memory qualifiers, and gives it those.
    fn qualify_texels(&mut self, tex: &mut Tex, op: Op, image: &Argument) -> Result {
        let Term::Place(place) = &image.term else { return Ok(()) };
        let access = place.storage.access;
        let is_nontemporal = access.contains(Access::NONTEMPORAL);
        tex.flags.set(TexFlags::NONTEMPORAL, is_nontemporal && self.s.target.version >= (1, 6));
        let scope = match op {
            Op::ImageRead if access.contains(Access::WRITE_ONLY) => {
                return fail(image.location, "this image is `writeonly`, and cannot be read");
            }
            Op::ImageWrite if access.contains(Access::READ_ONLY) => {
                return fail(image.location, "this image is `readonly`, and cannot be written");
            }
            Op::ImageRead => TexOperand::Visible,
            Op::ImageWrite => TexOperand::Available,
            _ => return Ok(()),
        };
        tex[scope] = self.coherence(place.storage);
        let has = |it| self.has_vulkan_memory_model() && access.contains(it);
        tex.flags.set(TexFlags::NON_PRIVATE, tex[scope].is_some() || has(Access::NON_PRIVATE));
        tex.flags.set(TexFlags::VOLATILE, has(Access::VOLATILE));
        Ok(())
    }

    /// `like` has the type and the precision of the texel. A sparse operation writes that to `out`.
    fn emit_texture(
        &mut self,
        op: Op,
        mut tex: Tex,
        like: Operand,
        out: Option<&Argument>,
    ) -> Result<Operand> {
        let Some(out) = out else {
            let texel = self.ir_type(like.ty);
            let value = self.b.texture(op, texel, &tex);
            let is_float = like.ty.numeric().is_some_and(|it| it.scalar.is_float());
            let is_relaxed = is_float && like.precision == Precision::Relaxed;
            self.b.module[value].flags.set(Flags::RELAXED, is_relaxed);
            return Ok(Operand::runtime(value, like.ty, like.precision));
        };
        tex.flags |= TexFlags::SPARSE;
        let ty = self.pair_type([Ty::INT, like.ty]);
        let pair = self.b.texture(op, ty, &tex);
        let [code, texel] = [0, 1].map(|index| self.b.member(pair, index));
        self.write_argument(out, Operand::runtime(texel, like.ty, like.precision))?;
        Ok(Operand::runtime(code, Ty::INT, Precision::High))
    }
}
