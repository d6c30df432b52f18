//! What only the GLSL front end has: its options, and the resolver of includes.

mod front_end;
mod options;

pub use lapidary_glsl::{
    Assignment, DebugInfo, Include, Included, Profile, Resolver, Resource, Shift, Version,
};

pub(super) use self::front_end::parse;
pub use self::options::{Includes, Options};
