//! The intermediate representation of the lapidary shader optimiser.
//!
//! A [`Module`] holds one arena of [`Inst`] records, and a [`Value`] names one of them. Constants,
//! variables, functions, labels and even literal words are values, so every operand is a value and
//! one loop over [`Module::operands`] serves to copy, compare or trace any instruction.
//!
//! A function's body is a tree of constructs, stored flat: see [`control`]. Definitions always come
//! before their uses, so a pass is a loop over a list and never recurses.

mod access;
mod address;
mod arena;
mod builder;
pub mod cast;
mod compact;
mod constants;
pub mod control;
pub mod debug;
mod debug_info;
mod entity;
pub mod eval;
pub mod float;
mod glsl;
mod inst;
mod marks;
mod module;
mod op;
mod sort;
mod substitute;
pub mod text;
mod texture;
mod types;
pub mod verify;

pub use access::{AccessFlags, MemoryOperands};
pub use address::ByteAddress;
pub use builder::{Builder, Lvalue, Values, Variable};
pub use control::Control;
pub use entity::{Func, Struct, Table, Type, Value};
pub use inst::{Flags, Inst};
pub use lapidary_grammar as grammar;
pub use module::{Annotation, EntryPoint, Function, Header, Ids, Line, Module};
pub use op::{Constraint, Effect, Encoding, Family, Op, Traits};
pub use sort::sort_by_key;
pub use texture::{Tex, TexFlags, TexOperand};
pub use types::{
    Class, Holds, Image, ImageDepth, ImageUsage, Member, Shape, StructDef, TypeKind, Types,
};

/// How deep constructs may nest: SPIR-V's universal limit.
pub const MAX_NESTING: usize = 1023;
