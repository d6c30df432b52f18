//! The intermediate representation, which a front end makes with a [`Builder`] and a back end reads.
//!
//! A [`Module`] holds one arena of [`Inst`] records, and a [`Value`] names one of them. Constants,
//! variables, functions and labels are values too, so every operand is one. A function's body is a
//! tree of constructs, stored as a flat list with [`Control`] markers, in which definitions come
//! before their uses. `docs/ir.md` describes it.

// Each is named, so that what the passes share among themselves does not become a promise.
pub use lapidary_ir::{
    AccessFlags, Annotation, Builder, ByteAddress, Class, Control, Effect, EntryPoint, Family,
    Flags, Func, Function, Header, Holds, Image, ImageDepth, ImageUsage, Inst, Line, Lvalue,
    MAX_NESTING, Member, MemoryOperands, Module, Op, Shape, Struct, StructDef, Table, Tex,
    TexFlags, TexOperand, Traits, Type, TypeKind, Types, Value, Values, Variable,
};
pub use lapidary_spirv::{NeedsVersion, declare_needs};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/ir.md")]
struct Manual;

/// The bits of constants, as numbers.
pub mod eval {
    pub use lapidary_ir::eval::Format;
}

/// What a module permits of floating-point results.
pub mod float {
    pub use lapidary_ir::float::{FloatEnv, Mode};
}

/// The enumerations of SPIR-V that the IR uses. Each is a number with named values.
pub mod grammar {
    pub use lapidary_ir::grammar::{
        AddressingModel, BuiltIn, Capability, Decoration, Dim, ExecutionMode, ExecutionModel,
        FunctionControl, GroupOperation, ImageFormat, LoopControl, MemoryAccess, MemoryModel,
        MemorySemantics, Opcode, Scope, SelectionControl, StorageClass,
    };
}

/// The text form of a module, `.lir`.
pub mod text {
    pub use lapidary_ir::text::{Error, instruction, parse, print};
}

/// The check that a module is well formed.
pub mod verify {
    pub use lapidary_ir::verify::{Fault, module};
}
