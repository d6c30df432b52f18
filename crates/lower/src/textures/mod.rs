//! What the lowerings of texture operations share. Each turns some operand into arithmetic.

pub mod tex_lod;
pub mod tex_offsets;
pub mod tex_projector;

use lapidary_ir::grammar::{Capability, Dim};
use lapidary_ir::{
    Builder, Class, Flags, Image, Module, Op, Tex, TexOperand, Type, TypeKind, Value, Values,
};
use rustc_hash::FxHashMap;

use crate::emit::{Emitter, Job, rewrite_where};

/// A texture operation that is being edited.
struct Texture {
    inst: Value,
    image: Image,
    tex: Tex,
}

/// Offers each texture operation to `edit`, which gives what stands for it if it changes anything.
fn edit_each(
    module: &mut Module,
    job: &mut Job,
    mut edit: impl FnMut(&mut Emitter, Texture) -> Option<Value>,
) {
    let is_texture = |module: &Module, inst: Value| module[inst].op.is_texture();
    rewrite_where(module, job, is_texture, |e, inst| {
        let tex = e.module.tex(inst)?;
        let image = e.module.types.image(e.ty(tex.image))?;
        // The precision of the texel says nothing of the coordinate's.
        e.flags -= Flags::RELAXED;
        edit(e, Texture { inst, image, tex })
    });
}

impl Texture {
    /// How many lanes of the coordinate say where in a layer.
    fn axes(&self) -> u8 {
        match self.image.dim {
            Dim::Dim1D | Dim::Buffer => 1,
            Dim::Dim3D | Dim::Cube => 3,
            _ => 2,
        }
    }

    /// Keeps an instruction whose coordinate or offsets are not of the types that its image takes,
    /// which the verifier allows.
    fn keep_if_odd(&self, e: &mut Emitter) -> Option<()> {
        let (module, tex) = (&*e.module, e.module.tex(self.inst)?);
        let spans = |ty, class| {
            let shape = module.types.shape(ty);
            shape.class == class && shape.lanes >= self.axes()
        };
        let class = if module[self.inst].op.samples() { Class::Float } else { Class::Int };
        let are_four = |ty| {
            module.member_count(ty) == Some(4)
                && matches!(module.types[ty], TypeKind::Array { element, .. } if spans(element, Class::Int))
                && module.types.shape(e.ty(self.inst)).lanes == 4
        };
        let is_usual = spans(e.ty(tex.coordinate), class)
            && tex[TexOperand::Offset].is_none_or(|it| spans(e.ty(it), Class::Int))
            && tex[TexOperand::Offsets].is_none_or(|it| are_four(e.ty(it)));
        if !is_usual {
            e.keep(self.inst, "its coordinate or its offsets do not suit its image")?;
        }
        Some(())
    }

    fn position(&self, e: &mut Builder) -> Value {
        e.swizzle(self.tex.coordinate, 0..self.axes())
    }

    /// Keeps the layer, if the operation has one, and drops the spare lanes.
    fn set_position(&mut self, e: &mut Builder, position: Value) {
        let has_layer = self.image.arrayed
            && e.module[self.inst].op != Op::QueryLod
            && e.lane_count(self.tex.coordinate) > self.axes();
        let mut parts = Values::from_elem(position, 1);
        parts.extend(has_layer.then(|| e.member(self.tex.coordinate, self.axes().into())));
        self.tex.coordinate = e.vector(&parts);
    }

    fn project(&mut self, e: &mut Emitter, divide: bool, reciprocals: &mut Reciprocals) {
        let Some(projector) = self.tex[TexOperand::Projector].take() else { return };
        let permissions = e.job.floats.permissions(e.module, self.inst);
        let divide = divide || !permissions.contains(Flags::RECIPROCAL);
        let mut project = |e: &mut Builder, value: Value| {
            let projector = e.convert(Op::FConvert, e.module.types.lane(e.ty(value)), projector);
            if divide {
                let divisor = e.splat(projector, e.lane_count(value));
                return e.op(Op::FDiv, &[value, divisor]);
            }
            let reciprocal = reciprocals.of(e, projector);
            e.scale(value, reciprocal)
        };
        let position = self.position(e);
        let position = project(e, position);
        self.set_position(e, position);
        let comparator = &mut self.tex[TexOperand::Comparator];
        *comparator = comparator.map(|comparator| project(e, comparator));
    }

    /// Moves the coordinate by so many texels of the first level.
    fn shift(&mut self, e: &mut Builder, offset: Value) {
        let position = self.position(e);
        let (ty, op) = (e.ty(position), e.module[self.inst].op);
        let offset = e.swizzle(offset, 0..e.lane_count(position));
        let position = if !op.samples() {
            let offset = e.convert(Op::SConvert, ty, offset);
            e.op(Op::IAdd, &[position, offset])
        } else {
            let mut offset = e.inst(Op::SToF, ty, &[offset]);
            if self.image.dim != Dim::Rect {
                let size = self.size(e);
                let size = e.inst(Op::UToF, ty, &[size]);
                offset = e.op(Op::FDiv, &[offset, size]);
            }
            e.op(Op::FAdd, &[position, offset])
        };
        self.set_position(e, position);
    }

    fn size(&self, e: &mut Builder) -> Value {
        let capabilities = &mut e.module.header.capabilities;
        if !capabilities.contains(&Capability::ImageQuery) {
            capabilities.push(Capability::ImageQuery);
        }
        let TypeKind::SampledImage(ty) = e.module.types[e.ty(self.tex.image)] else {
            unreachable!("the instruction samples")
        };
        let operands = [e.inst(Op::ImageOf, ty, &[self.tex.image]), e.module.int(0)];
        e.module.stand_for(self.tex.image, operands[0]);
        let ty = e.module.types.vector(Type::I32, self.axes() + u8::from(self.image.arrayed));
        let size = e.inst(Op::QuerySizeLod, ty, &operands);
        e.swizzle(size, 0..self.axes())
    }

    fn emit(&self, e: &mut Builder) -> Value {
        let operands = self.tex.encode(e.module);
        e.clone_with(self.inst, e.ty(self.inst), &operands)
    }
}

/// The reciprocal of each projector, with where it stands in the new body.
#[derive(Default)]
struct Reciprocals(FxHashMap<(Value, Flags), (Value, usize)>);

impl Reciprocals {
    /// One is used again in straight code nearby. The optimiser shares the rest.
    fn of(&mut self, e: &mut Builder, projector: Value) -> Value {
        const REACH: usize = 64;
        if let Some(&(known, position)) = self.0.get(&(projector, e.flags))
            && let Some(since @ [first, ..]) = e.body.get(position..)
            && (*first == known && since.len() < REACH)
            && since.iter().all(|&inst| e.module.control(inst).is_none())
        {
            return known;
        }
        let one = e.number(projector, 1.0);
        let reciprocal = e.op(Op::FDiv, &[one, projector]);
        self.0.insert((projector, e.flags), (reciprocal, e.body.len() - 1));
        reciprocal
    }
}
