//! `tex-offsets`: adds texel offsets to coordinates. A gather with four offsets becomes four gathers.

use lapidary_ir::{Module, Op, TexFlags, TexOperand, Values, grammar::Dim};
use lapidary_options::lower::TexOffsets;

use super::{Reciprocals, Texture, edit_each};
use crate::emit::Job;
use lapidary_pass::{Body, Form, Pass};

pub static PASS: Pass = Pass {
    name: "tex-offsets",
    summary: "Add texel offsets to coordinates",
    establishes: Form::NO_TEXEL_OFFSETS,
    is_wanted: |options| options.lower.tex_offsets.is_some(),
    body: Body::Function(|module, cx| {
        Job::run(module, cx, &PASS, &cx.options().lower.tex_offsets, run)
    }),
    ..Pass::LOWERING
};

fn run(module: &mut Module, options: &TexOffsets, job: &mut Job) {
    let mut reciprocals = Reciprocals::default();
    edit_each(module, job, |e, mut texture| {
        let (inst, tex) = (texture.inst, &mut texture.tex);
        let (one, four) = (tex[TexOperand::Offset].take(), tex[TexOperand::Offsets].take());
        let offsets = one.or(four).filter(|_| (options.filter)(e.module, inst))?;
        let has_levels = matches!(e.module[inst].op, Op::Sample | Op::SampleLod)
            || (e.module[inst].op == Op::Gather
                && tex[TexOperand::Bias].or(tex[TexOperand::Lod]).is_some());
        if has_levels && texture.image.dim != Dim::Rect && !options.assume_one_level {
            return e.keep(inst, "the size of a texel depends on the level");
        } else if four.is_some() && tex.flags.contains(TexFlags::SPARSE) {
            return e.keep(inst, "the residency codes of four gathers cannot be merged");
        }
        texture.keep_if_odd(e)?;
        texture.project(e, false, &mut reciprocals);
        if one.is_some() {
            texture.shift(e, offsets);
            return Some(texture.emit(e));
        }
        // Each offset names the texel at the least coordinates of its footprint, which is the last.
        let texels = e.members(offsets).into_iter().map(|offset| {
            let mut single = Texture { ..texture };
            single.shift(e, offset);
            let footprint = single.emit(e);
            e.member(footprint, 3)
        });
        let texels: Values = texels.collect();
        Some(e.vector(&texels))
    });
}
