//! `tex-projector`: divides the coordinate of a projective operation, and its depth reference.
//!
//! ```text
//! %c = sample %t, %uv, projector: %q          %r = fdiv 1.0, %q
//!                                       =>    %p = vector_times_scalar %uv, %r
//!                                             %c = sample %t, %p
//! ```

use lapidary_ir::{Module, TexOperand};
use lapidary_options::lower::TexProjector;

use super::{Reciprocals, edit_each};
use crate::emit::Job;
use lapidary_pass::{Body, Form, Pass};

pub static PASS: Pass = Pass {
    name: "tex-projector",
    summary: "Divide the coordinates of projective texture operations",
    establishes: Form::NO_PROJECTORS,
    is_wanted: |options| options.lower.tex_projector.is_some(),
    body: Body::Function(|module, cx| {
        Job::run(module, cx, &PASS, &cx.options().lower.tex_projector, run)
    }),
    ..Pass::LOWERING
};

fn run(module: &mut Module, options: &TexProjector, job: &mut Job) {
    let mut reciprocals = Reciprocals::default();
    edit_each(module, job, |e, mut texture| {
        texture.tex[TexOperand::Projector].filter(|_| (options.dimensions)(texture.image.dim))?;
        texture.keep_if_odd(e)?;
        texture.project(e, options.divide, &mut reciprocals);
        Some(texture.emit(e))
    });
}
