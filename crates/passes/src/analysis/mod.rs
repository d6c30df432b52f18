//! What passes need to know, and no pass owns. An analysis changes nothing.

pub mod arrays;
pub mod dialect;
pub mod effects;
pub mod history;
pub mod lanes;
pub mod loops;
pub mod memory;
pub mod outline;
pub mod places;
pub mod scopes;
pub mod size;
pub mod trips;
pub mod variables;
pub mod workgroup;
