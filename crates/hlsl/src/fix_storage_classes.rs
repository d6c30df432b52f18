//! Gives pointers their true storage classes and layouts.
//!
//! HLSL compilers pass any variable for a parameter that claims to point to a local, and the reader
//! carries such an argument through a [cast](lapidary_ir::cast). If there is one, this inlines all
//! calls and drops the casts. The passes that would take such memory for a local require the
//! form that this establishes.

use lapidary_pass::Step::When;
use lapidary_pass::{Body, Form, Pass};

use crate::legalise_hlsl::INLINE;

pub static PASS: Pass = Pass {
    name: "fix-storage-classes",
    summary: "Give the pointers that HLSL compilers mistype their true storage classes",
    establishes: Form::TRUE_STORAGE_CLASSES,
    body: Body::Steps(&[When(|module, cx| !cx.finds(module, Form::TRUE_STORAGE_CLASSES), INLINE)]),
    ..Pass::PREPARATION
};
