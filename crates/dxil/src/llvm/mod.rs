//! As much of LLVM 3.7 as DXIL uses: a module in memory, its bitcode and its text.
//!
//! As in lapidary's own IR, constants, globals and instructions are records of one arena, and their
//! operands lie in one pool. Nothing here knows a shader.

mod bitcode;
mod bitstream;
mod declarations;
mod function;
mod inst;
mod listing;
mod metadata;
mod module;
mod types;

pub use self::bitcode::write;
pub use self::function::{Block, Function};
pub use self::inst::{Atomic, Attributes, Binary, Cast, Kind, Predicate};
pub use self::metadata::{Attachment, Md};
pub use self::module::{Module, Val};
pub use self::types::{Space, Ty, TypeKind};
