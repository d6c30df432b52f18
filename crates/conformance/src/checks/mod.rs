//! The checks, as `--check` names them.

pub mod consumers;
pub mod device;
pub mod direct3d;
pub mod drop_in;
pub mod dxc;
pub mod glsl;
pub mod linked;
pub mod reflection;
pub mod traps;
pub mod validity;
pub mod wgsl;
