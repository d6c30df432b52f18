//! What Direct3D asks of a shader whatever its instruction set: the container, signatures, the kinds
//! of register that resources take, and the map that tells the application of them.
//!
//! Nothing here knows an instruction, or how many registers a shader model has.

pub mod bindings;
mod checksum;
pub mod constant_buffers;
pub mod container;
pub mod discards;
pub mod fences;
pub mod geometry;
pub mod limits;
pub mod linkage;
pub mod lowering;
pub mod modes;
mod numbered;
pub mod patches;
mod phases;
pub mod ports;
pub mod ranges;
pub mod refusals;
pub mod resources;
pub mod root_signature;
pub mod semantics;
pub mod shifts;
pub mod signature;
pub mod stage;
pub mod stream_output;
pub mod tessellation;
pub mod views;
