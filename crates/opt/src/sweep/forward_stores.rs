//! Gives a load the value that was last stored to its place.
//!
//! ```text
//! store %p, %x                store %p, %x
//! %a = load %p          =>    %b = fmul %x, %x
//! %b = fmul %a, %a
//! ```
//!
//! `combine-loads` finds the store. This says whether the load must see what it wrote. A helper
//! invocation drops its stores to buffers and images, OpenGL drops those that are out of bounds, and
//! an image keeps only what its format holds.

use lapidary_ir::grammar::{ExecutionModel, ImageFormat};
use lapidary_ir::{Class, Module, Op, Type, Value};
use smallvec::SmallVec;

use super::Sweep;
use super::combine_loads::Source;
use super::part::{Part, Parts, alone};
use lapidary_analysis::history::Access;
use lapidary_analysis::memory::AliasClasses;
use lapidary_pass::{Form, Pass};

pub static PASS: Pass = Pass {
    name: "forward-stores",
    summary: "Give a load the value that was last stored to its place",
    requires: Form::TRUE_STORAGE_CLASSES,
    body: alone!(PART),
    ..Pass::OPTIMISATION
};

pub static PART: Part = Part(&PASS, Parts::FORWARD_STORES);

/// The classes in which a store may come to nothing.
pub fn unreliable_groups(module: &Module, is_for_opengl: bool) -> AliasClasses {
    let has_helpers = module.entry_points.iter().any(|it| it.model == ExecutionModel::Fragment);
    if has_helpers || is_for_opengl {
        AliasClasses::BUFFER | AliasClasses::IMAGE
    } else {
        AliasClasses::empty()
    }
}

impl Sweep<'_, '_> {
    #[inline]
    pub fn may_forward(&self, store: &Access) -> bool {
        !store.place.object.classes.intersects(self.unreliable)
    }

    /// How many channels the image of an access has, if its format keeps every bit of them.
    pub fn lossless_channels(&self, access: Value) -> Option<u8> {
        use ImageFormat as F;
        let types = &self.module.types;
        let image = types.image(self.module[self.module.tex(access)?.image].ty)?;
        let (channels, class, bits) = match image.format {
            F::R32f => (1, Class::Float, 32),
            F::Rg32f => (2, Class::Float, 32),
            F::Rgba32f => (4, Class::Float, 32),
            F::R32i | F::R32ui => (1, Class::Int, 32),
            F::Rg32i | F::Rg32ui => (2, Class::Int, 32),
            F::Rgba32i | F::Rgba32ui => (4, Class::Int, 32),
            F::R64i | F::R64ui => (1, Class::Int, 64),
            _ => return None,
        };
        let texel = types.shape(image.texel);
        ((texel.class, texel.bits) == (class, bits)).then_some(channels)
    }

    /// What a read of type `ty` gets from the write of a texel.
    pub fn stored_texel(&self, read: Value, texel: Value, ty: Type) -> Option<Source> {
        let (types, written) = (&self.module.types, self.module[texel].ty);
        let channels = self.lossless_channels(read)?;
        if types.lane(written) != types.lane(ty) || types.shape(written).lanes < channels {
            return None;
        }
        let is_whole = written == ty && types.shape(ty).lanes <= channels;
        Some(if is_whole { Source::Whole(texel) } else { Source::Texel(texel) })
    }

    /// A channel that the format lacks reads as 0, or as 1 if it is the alpha.
    pub fn fill_channels(&mut self, read: Value, texel: Value) -> Value {
        let ty = self.module[read].ty;
        let (lane, shape) = (self.module.types.lane(ty), self.module.types.shape(ty));
        let channels = self.lossless_channels(read).expect("the search checked the format");
        let one = if shape.class == Class::Float { 1f32.to_bits().into() } else { 1 };
        let lanes = (0..shape.lanes).map(|at| match at {
            _ if at >= channels => self.module.scalar(lane, if at == 3 { one } else { 0 }),
            _ if self.module[texel].ty == lane => texel,
            _ => self.realise(Source::Part(texel, [at.into()][..].into()), lane, read),
        });
        match lanes.collect::<SmallVec<[Value; 4]>>()[..] {
            [only] => only,
            ref lanes => self.build(Op::Construct, ty, lanes, read),
        }
    }
}
