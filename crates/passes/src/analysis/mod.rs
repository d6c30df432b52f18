//! What passes need to know, and no pass owns. An analysis changes nothing.

pub mod effects;
pub mod memory;
pub mod outline;
pub mod scopes;
pub mod variables;
