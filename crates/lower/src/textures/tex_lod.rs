//! `tex-lod`: gives each `sample` the gradients of its coordinate, scaled by its bias.

use lapidary_ir::{Module, Op, TexOperand};
use lapidary_options::lower::TexLod;

use super::{Reciprocals, edit_each};
use crate::emit::Job;
use lapidary_pass::{Body, Form, Pass};

pub static PASS: Pass = Pass {
    name: "tex-lod",
    summary: "Give each sample the gradients of its coordinate",
    establishes: Form::EXPLICIT_LOD,
    is_wanted: |options| options.lower.tex_lod.is_some(),
    body: Body::Function(|module, cx| {
        Job::run(module, cx, &PASS, &cx.options().lower.tex_lod, run)
    }),
    ..Pass::LOWERING
};

/// Devices clamp a bias, most of them to this. Without a limit the gradients could overflow.
const MAX_BIAS: f64 = 16.0;

fn run(module: &mut Module, options: &TexLod, job: &mut Job) {
    let mut reciprocals = Reciprocals::default();
    edit_each(module, job, |e, mut texture| {
        let inst = texture.inst;
        (e.module[inst].op == Op::Sample && (options.filter)(e.module, inst)).then_some(())?;
        let mut floats = [texture.tex.coordinate].into_iter().chain(texture.tex[TexOperand::Bias]);
        if floats.any(|value| e.module.types.shape(e.ty(value)).bits != 32) {
            return e.keep(inst, "only floats of 32 bits have derivatives");
        }
        texture.keep_if_odd(e)?;
        texture.project(e, false, &mut reciprocals);
        let position = texture.position(e);
        let factor = texture.tex[TexOperand::Bias].take().map(|bias| {
            let [least, most] = [-MAX_BIAS, MAX_BIAS].map(|limit| e.number(bias, limit));
            let bias = e.op(Op::FClamp, &[bias, least, most]);
            e.op(Op::Exp2, &[bias])
        });
        for (operand, op) in [(TexOperand::GradX, Op::Ddx), (TexOperand::GradY, Op::Ddy)] {
            let gradient = e.same(op, &[position]);
            texture.tex[operand] =
                Some(factor.map_or(gradient, |factor| e.scale(gradient, factor)));
        }
        let sample = texture.emit(e);
        e.module[sample].op = Op::SampleLod;
        Some(sample)
    });
}
