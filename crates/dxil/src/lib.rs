//! The Direct3D 12 back end of the lapidary shader optimiser: IR in, DXIL out.
//!
//! [`Dxil`] has the lowerings take away what the machine lacks, and selects scalar instructions of
//! LLVM 3.7. It then drops the lanes that nothing reads, declares what is left, and writes the bitcode.
//! What does not depend on the shader model is in `lapidary_direct3d`. `docs/dxil.md` is the manual.

mod back_end;
mod builder;
mod container;
mod finish;
mod legalise;
mod llvm;
mod model;
mod ops;
mod select;

pub use self::back_end::{Dxil, Output};
pub use self::model::{BadShaderModel, ShaderModel};
