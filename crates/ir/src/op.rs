//! The table of operations, which the printer, parser, verifier and passes all read.

/// What an optimiser may do with an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Effect {
    /// Stands in no function's body: a constant, a label, a declaration.
    Detached,
    /// May be removed, merged, moved and run where it did not.
    Pure,
    /// Pure, but undefined behaviour for some operands: it must not leave its guard.
    Partial,
    /// Reads the other invocations of its quad. It may be removed, and an earlier one that
    /// dominates it may serve for it, but it never moves.
    Derivative,
    /// Depends on which invocations run it. It may only be removed.
    Convergent,
    /// Depends on memory or on when it runs. It may be removed unless it is volatile.
    Read,
    /// Stays, in order.
    Write,
    /// Opens, divides, closes or leaves a construct, or ends the function.
    Control,
}

/// What the type of a result or operand must be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    /// No value.
    Void,
    /// Any value.
    Any,
    /// One boolean.
    Bool,
    /// One integer.
    Int,
    /// One float.
    Float,
    /// A boolean or a vector of them.
    Bools,
    /// An integer or a vector of them.
    Ints,
    /// A float or a vector of them.
    Floats,
    /// Any scalar or vector.
    Lanes,
    /// Any vector.
    Vector,
    /// Any matrix.
    Matrix,
    /// So many integers of 32 bits.
    I32(u8),
    /// So many floats of 32 bits.
    F32(u8),
    /// One float of 64 bits.
    F64,
    /// Any pointer.
    Pointer,
    /// An image without a sampler.
    Image,
    /// A scope or memory semantics: an integer of 32 bits, of either sign.
    Scope,
    /// A literal word.
    Word,
    /// The result's type.
    Same,
    /// One lane of the result's type.
    SameLane,
    /// The first operand's type.
    First,
    /// One lane of the first operand's type.
    FirstLane,
    /// What the first operand points to.
    Pointee,
    /// Integers of any width, as many as the result has lanes.
    IntEach,
    /// Floats of any width, as many as the result has lanes.
    FloatEach,
    /// Any number of further operands, which the verifier checks by operation.
    Rest,
}

bitflags::bitflags! {
    /// What else is known of an operation.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Traits: u8 {
        /// Its first two operands may change places.
        const COMMUTES = 1 << 0;
        /// It only chooses or rearranges values, and computes nothing.
        const MOVES = 1 << 1;
        /// It reads or gives integers as signed. Counts, offsets and indices are not meant.
        const SIGNED = 1 << 2;
        /// It reads or gives integers as unsigned.
        const UNSIGNED = 1 << 3;
        /// GLSL ES 1.00 lacks it.
        const MODERN = 1 << 4;
        /// It answers a NaN unlike the comparison that shading languages write with its symbol.
        const ODD_ORDERING = 1 << 5;
    }
}

struct Row {
    name: &'static str,
    effect: Effect,
    traits: Traits,
    result: Slot,
    operands: &'static [Slot],
}

macro_rules! operations {
    ($(
        $(#[doc = $doc:literal])*
        $op:ident $name:literal $effect:ident ($($operand:expr),*) -> $result:expr $(, $traits:ident)*;
    )*) => {
        /// An operation. Unless it says otherwise it means what its namesake does in SPIR-V or
        /// `GLSL.std.450`, and takes the same operands.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum Op {
            $(#[doc = concat!("`", $name, "`")] #[doc = ""] $(#[doc = $doc])* $op,)*
        }

        impl Op {
            /// Every operation, in the order of their discriminants.
            pub const ALL: &[Self] = &[$(Self::$op),*];

            /// The operation that the text form calls `name`.
            pub fn from_name(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$op),)*
                    _ => None,
                }
            }
        }

        static ROWS: [Row; Op::ALL.len()] = {
            use Slot::*;
            [$(Row {
                name: $name,
                effect: Effect::$effect,
                traits: Traits::empty()$(.union(Traits::$traits))*,
                result: $result,
                operands: &[$($operand),*],
            }),*]
        };
    };
}

impl Op {
    /// Its name in the text form.
    pub fn name(self) -> &'static str {
        ROWS[self as usize].name
    }

    /// What an optimiser may do with it.
    #[inline]
    pub fn effect(self) -> Effect {
        ROWS[self as usize].effect
    }

    /// What else is known of it.
    #[inline]
    pub fn traits(self) -> Traits {
        ROWS[self as usize].traits
    }

    /// Whether its first two operands may change places.
    #[inline]
    pub fn commutes(self) -> bool {
        self.traits().contains(Traits::COMMUTES)
    }

    /// Whether it only chooses or rearranges values.
    #[inline]
    pub fn moves(self) -> bool {
        self.traits().contains(Traits::MOVES)
    }

    /// Whether it takes integers for signed, if that makes any difference to it.
    #[inline]
    pub fn is_signed(self) -> Option<bool> {
        let traits = self.traits();
        traits
            .intersects(Traits::SIGNED | Traits::UNSIGNED)
            .then(|| traits.contains(Traits::SIGNED))
    }

    /// What its result and its operands must be.
    #[inline]
    #[doc(hidden)]
    pub fn typing(self) -> (Slot, &'static [Slot]) {
        let row = &ROWS[self as usize];
        (row.result, row.operands)
    }

    /// Whether it makes a value that is known before specialisation: [`Op::Undef`] counts.
    #[inline]
    pub fn is_constant(self) -> bool {
        matches!(self, Self::Scalar | Self::Composite | Self::Zero | Self::Undef)
    }

    /// Whether it is a word, a text, a type or a list: an operand, but no value of the shader's.
    #[inline]
    pub fn is_immediate(self) -> bool {
        matches!(self, Self::Literal | Self::Text | Self::String | Self::TypeName | Self::List)
    }

    /// Whether its operands are those of a [`Tex`](crate::Tex).
    #[inline]
    pub fn is_texture(self) -> bool {
        (Self::Sample..=Self::ImageWrite).contains(&self)
    }

    /// Whether it is a texture operation that takes a sampler, and floats for its coordinate.
    #[inline]
    pub fn samples(self) -> bool {
        (Self::Sample..=Self::QueryLod).contains(&self)
    }

    /// Whether it is a SPIR-V instruction that the IR carries without modelling it.
    #[inline]
    pub fn is_opaque(self) -> bool {
        matches!(self, Self::Opaque | Self::OpaqueRead | Self::OpaquePure)
    }

    /// Whether nothing may follow it in its region.
    #[inline]
    pub fn is_terminator(self) -> bool {
        (Self::Exit..=Self::EmitMeshTasks).contains(&self)
    }
}

operations! {
    /// A boolean, integer or float constant: see [`Module::bits`](crate::Module::bits).
    Scalar "scalar" Detached () -> Lanes;
    /// A constant vector, matrix, array or struct, with one constant operand for each member.
    Composite "composite" Detached (Rest) -> Any;
    /// The null value of a type that is no scalar or vector.
    Zero "zero" Detached () -> Any;
    /// Any value of its type, perhaps another at each use.
    Undef "undef" Detached () -> Any;
    /// A word that is part of the instruction that has it as an operand.
    Literal "literal" Detached () -> Void;
    /// Bytes that are part of the instruction that has them as an operand.
    Text "text" Detached () -> Void;
    /// Bytes that SPIR-V declares apart, with `OpString`.
    String "string" Detached () -> Void;
    /// Its own type, as an operand.
    TypeName "type" Detached () -> Any;
    /// An interned list of detached values.
    List "list" Detached (Rest) -> Void;
    /// A point that exits lead to. Its operands are its parameters.
    Label "label" Detached (Rest) -> Void;
    /// A parameter of a label or function.
    Param "param" Detached () -> Any;
    /// A function, as an operand.
    Function "fn" Detached () -> Void;
    /// An extended instruction set other than `GLSL.std.450`. Its operand is the name.
    Import "import" Detached (Rest) -> Void;
    /// A variable outside any function, with its initial value if it has one.
    Global "var" Detached (Rest) -> Pointer;
    /// A scalar specialisation constant, with its default.
    Spec "spec" Detached (Same) -> Lanes;
    /// Declares that its operand, a constant, has this value's decorations: `WorkgroupSize`.
    Declare "declare" Detached (Rest) -> Void;
    /// Taken out by a pass, perhaps in favour of another value. No finished pass leaves a use of it.
    Removed "removed" Detached () -> Void;

    /// `(end)`: a construct that runs once.
    Block "block" Control (Rest) -> Void;
    /// `(end, condition, hint)`
    If "if" Control (Rest) -> Void;
    /// `(end, selector, hint)`
    Switch "switch" Control (Rest) -> Void;
    /// `(end, continuing, hints, head, args...)`: `hints` lists the loop control's words.
    Loop "loop" Control (Rest) -> Void;
    /// Starts the second arm of an `if`.
    Else "else" Control () -> Void;
    /// `(selectors, label, args...)`: `selectors` lists constants.
    Case "case" Control (Rest) -> Void;
    /// `(label, args...)`
    Default "default" Control (Rest) -> Void;
    /// `(label)`: starts the part of a loop that runs between iterations.
    Continuing "continuing" Control (Rest) -> Void;
    /// `(label)`: closes a construct.
    End "end" Control (Rest) -> Void;
    /// `(condition, label, args...)`
    ExitIf "exit_if" Control (Rest) -> Void;
    /// `(condition, label, args...)`
    ExitUnless "exit_unless" Control (Rest) -> Void;
    /// `(label, args...)`
    Exit "exit" Control (Rest) -> Void;
    /// With the function's result, if it has one.
    Return "return" Control (Rest) -> Void;
    Unreachable "unreachable" Control () -> Void;
    /// `OpKill`
    Discard "discard" Control () -> Void;
    Terminate "terminate" Control () -> Void;
    IgnoreIntersection "ignore_intersection" Control () -> Void;
    TerminateRay "terminate_ray" Control () -> Void;
    EmitMeshTasks "emit_mesh_tasks" Control (I32(1), I32(1), I32(1), Rest) -> Void;

    /// `(function, args...)`
    Call "call" Write (Rest) -> Any;
    /// `(opcode, operands...)`: reads and writes all that it can reach. Integer operands are
    /// unsigned unless they come through [`Op::Signed`].
    Opaque "opaque" Write (Word, Rest) -> Any;
    /// An [`Op::Opaque`] that writes nothing.
    OpaqueRead "opaque_read" Read (Word, Rest) -> Any;
    /// An [`Op::Opaque`] that depends on its operands alone.
    OpaquePure "opaque_pure" Partial (Word, Rest) -> Any;
    /// Its operand with a signed type, for an opaque instruction.
    Signed "signed" Pure (IntEach) -> Ints;

    /// A new variable that lives to the end of its region, with its initial value if it has one.
    Local "local" Read (Rest) -> Pointer;
    /// `(base, indices...)`: `OpAccessChain`
    Access "access" Partial (Pointer, Rest) -> Pointer;
    /// `(base, element, indices...)`: `OpPtrAccessChain`
    PointerAccess "pointer_access" Partial (Pointer, Int, Rest) -> Pointer;
    /// `(buffer, index, scale, constant, mask)`: see [`ByteAddress`](crate::ByteAddress). SPIR-V has
    /// no such instruction.
    Offset "offset" Partial (Pointer, I32(1), Word, Word, Rest) -> Pointer;
    /// SPIR-V's memory operands may follow the pointer.
    Load "load" Read (Pointer, Rest) -> Pointee;
    /// SPIR-V's memory operands may follow the value.
    Store "store" Write (Pointer, Pointee, Rest) -> Void;
    CopyMemory "copy_memory" Write (Pointer, Pointer, Rest) -> Void;
    ArrayLength "array_length" Partial (Pointer, Word) -> Int, UNSIGNED;
    /// `(buffer, unit)`: how many whole units of 1, 2 or 4 bytes the buffer holds. SPIR-V has no
    /// such instruction.
    BufferLength "buffer_length" Partial (Pointer, Word) -> I32(1);
    PointerToInt "pointer_to_int" Pure (Pointer) -> Int, UNSIGNED;
    IntToPointer "int_to_pointer" Pure (Int) -> Pointer, UNSIGNED;

    AtomicLoad "atomic_load" Write (Pointer, Scope, Scope) -> Pointee;
    AtomicStore "atomic_store" Write (Pointer, Scope, Scope, Pointee) -> Void;
    AtomicExchange "atomic_exchange" Write (Pointer, Scope, Scope, Same) -> Pointee;
    AtomicCompareExchange "atomic_compare_exchange" Write (Pointer, Scope, Scope, Scope, Same, Same) -> Pointee;
    AtomicIncrement "atomic_increment" Write (Pointer, Scope, Scope) -> Pointee;
    AtomicDecrement "atomic_decrement" Write (Pointer, Scope, Scope) -> Pointee;
    AtomicIAdd "atomic_iadd" Write (Pointer, Scope, Scope, Same) -> Pointee;
    AtomicISub "atomic_isub" Write (Pointer, Scope, Scope, Same) -> Pointee;
    AtomicSMin "atomic_smin" Write (Pointer, Scope, Scope, Same) -> Pointee;
    AtomicUMin "atomic_umin" Write (Pointer, Scope, Scope, Same) -> Pointee;
    AtomicSMax "atomic_smax" Write (Pointer, Scope, Scope, Same) -> Pointee;
    AtomicUMax "atomic_umax" Write (Pointer, Scope, Scope, Same) -> Pointee;
    AtomicAnd "atomic_and" Write (Pointer, Scope, Scope, Same) -> Pointee;
    AtomicOr "atomic_or" Write (Pointer, Scope, Scope, Same) -> Pointee;
    AtomicXor "atomic_xor" Write (Pointer, Scope, Scope, Same) -> Pointee;
    AtomicFAdd "atomic_fadd" Write (Pointer, Scope, Scope, Same) -> Pointee;
    AtomicFMin "atomic_fmin" Write (Pointer, Scope, Scope, Same) -> Pointee;
    AtomicFMax "atomic_fmax" Write (Pointer, Scope, Scope, Same) -> Pointee;
    ControlBarrier "control_barrier" Write (Scope, Scope, Scope) -> Void;
    MemoryBarrier "memory_barrier" Write (Scope, Scope) -> Void;
    EmitVertex "emit_vertex" Write () -> Void;
    EndPrimitive "end_primitive" Write () -> Void;
    Demote "demote" Write () -> Void;
    IsHelper "is_helper" Read () -> Bool;

    Copy "copy" Pure (Same) -> Any, MOVES;
    CopyLogical "copy_logical" Pure (Any) -> Any, MOVES;
    /// A vector may be made of scalars and vectors.
    Construct "construct" Pure (Rest) -> Any, MOVES;
    /// `(composite, indices...)`
    Extract "extract" Pure (Any, Word, Rest) -> Any, MOVES;
    /// `(member, composite, indices...)`
    Insert "insert" Pure (Any, Same, Word, Rest) -> Any, MOVES;
    /// `(a, b, lanes...)`: lane `0xffffffff` is undefined.
    Shuffle "shuffle" Pure (Vector, Vector, Rest) -> Vector, MOVES;
    ExtractDynamic "extract_dynamic" Partial (Vector, Int) -> FirstLane, MOVES;
    /// `(vector, lane, index)`
    InsertDynamic "insert_dynamic" Partial (Same, SameLane, Int) -> Vector, MOVES;
    Select "select" Pure (Bools, Same, Same) -> Any, MOVES;

    Bitcast "bitcast" Pure (Any) -> Any, MODERN;
    /// Like the next, undefined behaviour if the result cannot hold the number.
    FToU "ftou" Partial (FloatEach) -> Ints, UNSIGNED, MODERN;
    FToS "ftos" Partial (FloatEach) -> Ints, SIGNED;
    UToF "utof" Pure (IntEach) -> Floats, UNSIGNED, MODERN;
    SToF "stof" Pure (IntEach) -> Floats, SIGNED;
    UConvert "uconvert" Pure (IntEach) -> Ints, UNSIGNED, MODERN;
    SConvert "sconvert" Pure (IntEach) -> Ints, SIGNED, MODERN;
    FConvert "fconvert" Pure (FloatEach) -> Floats, MODERN;
    QuantizeToF16 "quantize_to_f16" Pure (Same) -> Floats;

    INeg "ineg" Pure (Same) -> Ints, SIGNED;
    IAdd "iadd" Pure (Same, Same) -> Ints, COMMUTES;
    ISub "isub" Pure (Same, Same) -> Ints;
    IMul "imul" Pure (Same, Same) -> Ints, COMMUTES;
    UDiv "udiv" Partial (Same, Same) -> Ints, UNSIGNED, MODERN;
    SDiv "sdiv" Partial (Same, Same) -> Ints, SIGNED;
    UMod "umod" Partial (Same, Same) -> Ints, UNSIGNED, MODERN;
    SRem "srem" Partial (Same, Same) -> Ints, SIGNED, MODERN;
    SMod "smod" Partial (Same, Same) -> Ints, SIGNED, MODERN;
    IAddCarry "iadd_carry" Pure (Ints, First) -> Any, COMMUTES, UNSIGNED;
    ISubBorrow "isub_borrow" Pure (Ints, First) -> Any, UNSIGNED;
    UMulExtended "umul_extended" Pure (Ints, First) -> Any, COMMUTES, UNSIGNED;
    SMulExtended "smul_extended" Pure (Ints, First) -> Any, COMMUTES, SIGNED;
    SAbs "sabs" Pure (Same) -> Ints, SIGNED, MODERN;
    SSign "ssign" Pure (Same) -> Ints, SIGNED, MODERN;
    UMin "umin" Pure (Same, Same) -> Ints, COMMUTES, UNSIGNED, MODERN;
    SMin "smin" Pure (Same, Same) -> Ints, COMMUTES, SIGNED, MODERN;
    UMax "umax" Pure (Same, Same) -> Ints, COMMUTES, UNSIGNED, MODERN;
    SMax "smax" Pure (Same, Same) -> Ints, COMMUTES, SIGNED, MODERN;
    UClamp "uclamp" Pure (Same, Same, Same) -> Ints, UNSIGNED, MODERN;
    SClamp "sclamp" Pure (Same, Same, Same) -> Ints, SIGNED, MODERN;

    INot "inot" Pure (Same) -> Ints, MODERN;
    IAnd "iand" Pure (Same, Same) -> Ints, COMMUTES, MODERN;
    IOr "ior" Pure (Same, Same) -> Ints, COMMUTES, MODERN;
    IXor "ixor" Pure (Same, Same) -> Ints, COMMUTES, MODERN;
    Shl "shl" Pure (Same, IntEach) -> Ints, MODERN;
    UShr "ushr" Pure (Same, IntEach) -> Ints, UNSIGNED, MODERN;
    SShr "sshr" Pure (Same, IntEach) -> Ints, SIGNED, MODERN;
    BitFieldInsert "bitfield_insert" Pure (Same, Same, Int, Int) -> Ints, MODERN;
    BitFieldUExtract "bitfield_uextract" Pure (Same, Int, Int) -> Ints, UNSIGNED, MODERN;
    BitFieldSExtract "bitfield_sextract" Pure (Same, Int, Int) -> Ints, SIGNED, MODERN;
    BitReverse "bit_reverse" Pure (Same) -> Ints, MODERN;
    BitCount "bit_count" Pure (IntEach) -> Ints, MODERN;
    FindLsb "find_lsb" Pure (Same) -> Ints, MODERN;
    FindUMsb "find_umsb" Pure (Same) -> Ints, UNSIGNED, MODERN;
    FindSMsb "find_smsb" Pure (Same) -> Ints, SIGNED, MODERN;

    Not "not" Pure (Same) -> Bools;
    And "and" Pure (Same, Same) -> Bools, COMMUTES;
    Or "or" Pure (Same, Same) -> Bools, COMMUTES;
    /// `OpLogicalNotEqual`
    Xor "xor" Pure (Same, Same) -> Bools, COMMUTES;
    /// `OpLogicalEqual`
    Xnor "xnor" Pure (Same, Same) -> Bools, COMMUTES;
    AnyTrue "any" Pure (Bools) -> Bool;
    AllTrue "all" Pure (Bools) -> Bool;

    // There is no "greater than": the operands change places.
    IEq "ieq" Pure (IntEach, First) -> Bools, COMMUTES;
    INe "ine" Pure (IntEach, First) -> Bools, COMMUTES;
    ULt "ult" Pure (IntEach, First) -> Bools, UNSIGNED, MODERN;
    ULe "ule" Pure (IntEach, First) -> Bools, UNSIGNED, MODERN;
    SLt "slt" Pure (IntEach, First) -> Bools, SIGNED;
    SLe "sle" Pure (IntEach, First) -> Bools, SIGNED;
    /// Like the next three, false if either operand is NaN.
    FEq "feq" Pure (FloatEach, First) -> Bools, COMMUTES;
    FNe "fne" Pure (FloatEach, First) -> Bools, COMMUTES, ODD_ORDERING;
    FLt "flt" Pure (FloatEach, First) -> Bools;
    FLe "fle" Pure (FloatEach, First) -> Bools;
    /// Like the next three, true if either operand is NaN.
    FEqU "fequ" Pure (FloatEach, First) -> Bools, COMMUTES, ODD_ORDERING;
    FNeU "fneu" Pure (FloatEach, First) -> Bools, COMMUTES;
    FLtU "fltu" Pure (FloatEach, First) -> Bools, ODD_ORDERING;
    FLeU "fleu" Pure (FloatEach, First) -> Bools, ODD_ORDERING;
    IsNan "is_nan" Pure (FloatEach) -> Bools, MODERN;
    IsInf "is_inf" Pure (FloatEach) -> Bools, MODERN;

    FNeg "fneg" Pure (Same) -> Floats;
    FAdd "fadd" Pure (Same, Same) -> Floats, COMMUTES;
    FSub "fsub" Pure (Same, Same) -> Floats;
    FMul "fmul" Pure (Same, Same) -> Floats, COMMUTES;
    FDiv "fdiv" Pure (Same, Same) -> Floats;
    FRem "frem" Pure (Same, Same) -> Floats;
    FMod "fmod" Pure (Same, Same) -> Floats;
    Fma "fma" Pure (Same, Same, Same) -> Floats, COMMUTES;
    FAbs "fabs" Pure (Same) -> Floats;
    FSign "fsign" Pure (Same) -> Floats;
    Round "round" Pure (Same) -> Floats;
    RoundEven "round_even" Pure (Same) -> Floats, MODERN;
    Trunc "trunc" Pure (Same) -> Floats, MODERN;
    Floor "floor" Pure (Same) -> Floats;
    Ceil "ceil" Pure (Same) -> Floats;
    Fract "fract" Pure (Same) -> Floats;
    // A device may answer NaNs and zeros of unlike sign by position, so these do not commute.
    FMin "fmin" Pure (Same, Same) -> Floats;
    FMax "fmax" Pure (Same, Same) -> Floats;
    FClamp "fclamp" Pure (Same, Same, Same) -> Floats;
    NMin "nmin" Pure (Same, Same) -> Floats, MODERN;
    NMax "nmax" Pure (Same, Same) -> Floats, MODERN;
    NClamp "nclamp" Pure (Same, Same, Same) -> Floats, MODERN;
    Mix "mix" Pure (Same, Same, Same) -> Floats;
    Step "step" Pure (Same, Same) -> Floats;
    SmoothStep "smoothstep" Pure (Same, Same, Same) -> Floats;
    Radians "radians" Pure (Same) -> Floats;
    Degrees "degrees" Pure (Same) -> Floats;
    Sin "sin" Pure (Same) -> Floats;
    Cos "cos" Pure (Same) -> Floats;
    Tan "tan" Pure (Same) -> Floats;
    Asin "asin" Pure (Same) -> Floats;
    Acos "acos" Pure (Same) -> Floats;
    Atan "atan" Pure (Same) -> Floats;
    Sinh "sinh" Pure (Same) -> Floats;
    Cosh "cosh" Pure (Same) -> Floats;
    Tanh "tanh" Pure (Same) -> Floats;
    Asinh "asinh" Pure (Same) -> Floats;
    Acosh "acosh" Pure (Same) -> Floats;
    Atanh "atanh" Pure (Same) -> Floats;
    Atan2 "atan2" Pure (Same, Same) -> Floats;
    Pow "pow" Pure (Same, Same) -> Floats;
    Exp "exp" Pure (Same) -> Floats;
    Log "log" Pure (Same) -> Floats;
    Exp2 "exp2" Pure (Same) -> Floats;
    Log2 "log2" Pure (Same) -> Floats;
    Sqrt "sqrt" Pure (Same) -> Floats;
    InverseSqrt "inverse_sqrt" Pure (Same) -> Floats;
    /// `ModfStruct`
    Modf "modf" Pure (Floats) -> Any;
    /// `FrexpStruct`
    Frexp "frexp" Pure (Floats) -> Any;
    Ldexp "ldexp" Pure (Same, IntEach) -> Floats, SIGNED, MODERN;

    PackSnorm4x8 "pack_snorm4x8" Pure (F32(4)) -> I32(1), UNSIGNED;
    PackUnorm4x8 "pack_unorm4x8" Pure (F32(4)) -> I32(1), UNSIGNED;
    PackSnorm2x16 "pack_snorm2x16" Pure (F32(2)) -> I32(1), UNSIGNED;
    PackUnorm2x16 "pack_unorm2x16" Pure (F32(2)) -> I32(1), UNSIGNED;
    PackHalf2x16 "pack_half2x16" Pure (F32(2)) -> I32(1), UNSIGNED;
    PackDouble2x32 "pack_double2x32" Pure (I32(2)) -> F64, UNSIGNED;
    UnpackSnorm4x8 "unpack_snorm4x8" Pure (I32(1)) -> F32(4), UNSIGNED;
    UnpackUnorm4x8 "unpack_unorm4x8" Pure (I32(1)) -> F32(4), UNSIGNED;
    UnpackSnorm2x16 "unpack_snorm2x16" Pure (I32(1)) -> F32(2), UNSIGNED;
    UnpackUnorm2x16 "unpack_unorm2x16" Pure (I32(1)) -> F32(2), UNSIGNED;
    UnpackHalf2x16 "unpack_half2x16" Pure (I32(1)) -> F32(2), UNSIGNED;
    UnpackDouble2x32 "unpack_double2x32" Pure (F64) -> I32(2), UNSIGNED;

    Dot "dot" Pure (Floats, First) -> FirstLane, COMMUTES;
    Length "length" Pure (Floats) -> FirstLane;
    Distance "distance" Pure (Floats, First) -> FirstLane;
    Cross "cross" Pure (Same, Same) -> Floats;
    Normalize "normalize" Pure (Same) -> Floats;
    FaceForward "face_forward" Pure (Same, Same, Same) -> Floats;
    Reflect "reflect" Pure (Same, Same) -> Floats;
    Refract "refract" Pure (Same, Same, Float) -> Floats;
    VectorTimesScalar "vector_times_scalar" Pure (Same, SameLane) -> Floats;
    MatrixTimesScalar "matrix_times_scalar" Pure (Same, Float) -> Matrix;
    VectorTimesMatrix "vector_times_matrix" Pure (Floats, Matrix) -> Floats;
    MatrixTimesVector "matrix_times_vector" Pure (Matrix, Floats) -> Floats;
    MatrixTimesMatrix "matrix_times_matrix" Pure (Matrix, Matrix) -> Matrix;
    OuterProduct "outer_product" Pure (Floats, Floats) -> Matrix;
    Transpose "transpose" Pure (Matrix) -> Matrix;
    Determinant "determinant" Pure (Matrix) -> Float;
    MatrixInverse "matrix_inverse" Pure (Same) -> Matrix;

    Ddx "ddx" Derivative (Same) -> Floats;
    Ddy "ddy" Derivative (Same) -> Floats;
    Fwidth "fwidth" Derivative (Same) -> Floats;
    DdxFine "ddx_fine" Derivative (Same) -> Floats;
    DdyFine "ddy_fine" Derivative (Same) -> Floats;
    FwidthFine "fwidth_fine" Derivative (Same) -> Floats;
    DdxCoarse "ddx_coarse" Derivative (Same) -> Floats;
    DdyCoarse "ddy_coarse" Derivative (Same) -> Floats;
    FwidthCoarse "fwidth_coarse" Derivative (Same) -> Floats;
    InterpolateAtCentroid "interpolate_at_centroid" Derivative (Pointer) -> Pointee;
    InterpolateAtSample "interpolate_at_sample" Derivative (Pointer, Int) -> Pointee;
    InterpolateAtOffset "interpolate_at_offset" Derivative (Pointer, Floats) -> Pointee;

    /// Samples at the level that derivatives choose.
    Sample "sample" Derivative (Word, Any, Lanes, Rest) -> Any;
    /// Samples at the level that an operand or gradients choose.
    SampleLod "sample_lod" Partial (Word, Any, Lanes, Rest) -> Any;
    Gather "gather" Derivative (Word, Any, Lanes, Rest) -> Any;
    QueryLod "query_lod" Derivative (Word, Any, Lanes, Rest) -> Floats;
    Fetch "fetch" Read (Word, Image, Ints, Rest) -> Any;
    ImageRead "image_read" Read (Word, Image, Ints, Rest) -> Any;
    ImageWrite "image_write" Write (Word, Image, Ints, Rest) -> Void;
    /// `(image, sampler)`: `OpSampledImage`
    Combine "combine" Pure (Image, Any) -> Any;
    /// `OpImage`
    ImageOf "image_of" Pure (Any) -> Image;
    TexelPointer "texel_pointer" Partial (Pointer, Ints, Int) -> Pointer;
    QuerySize "query_size" Partial (Image) -> Ints;
    QuerySizeLod "query_size_lod" Partial (Image, Int) -> Ints;
    QueryLevels "query_levels" Partial (Image) -> Int;
    QuerySamples "query_samples" Partial (Image) -> Int;
    TexelsResident "texels_resident" Pure (Int) -> Bool, SIGNED;

    SubgroupElect "subgroup_elect" Convergent (Scope) -> Bool;
    SubgroupAll "subgroup_all" Convergent (Scope, Bool) -> Bool;
    SubgroupAny "subgroup_any" Convergent (Scope, Bool) -> Bool;
    SubgroupAllEqual "subgroup_all_equal" Convergent (Scope, Lanes) -> Bool;
    SubgroupBroadcast "subgroup_broadcast" Convergent (Scope, Same, Int) -> Lanes;
    SubgroupBroadcastFirst "subgroup_broadcast_first" Convergent (Scope, Same) -> Lanes;
    SubgroupBallot "subgroup_ballot" Convergent (Scope, Bool) -> I32(4), UNSIGNED;
    SubgroupInverseBallot "subgroup_inverse_ballot" Convergent (Scope, I32(4)) -> Bool;
    SubgroupBallotBitExtract "subgroup_ballot_bit_extract" Convergent (Scope, I32(4), Int) -> Bool;
    SubgroupBallotBitCount "subgroup_ballot_bit_count" Convergent (Scope, Word, I32(4)) -> Int, UNSIGNED;
    SubgroupBallotFindLsb "subgroup_ballot_find_lsb" Convergent (Scope, I32(4)) -> Int, UNSIGNED;
    SubgroupBallotFindMsb "subgroup_ballot_find_msb" Convergent (Scope, I32(4)) -> Int, UNSIGNED;
    SubgroupShuffle "subgroup_shuffle" Convergent (Scope, Same, Int) -> Lanes;
    SubgroupShuffleXor "subgroup_shuffle_xor" Convergent (Scope, Same, Int) -> Lanes;
    SubgroupShuffleUp "subgroup_shuffle_up" Convergent (Scope, Same, Int) -> Lanes;
    SubgroupShuffleDown "subgroup_shuffle_down" Convergent (Scope, Same, Int) -> Lanes;
    QuadBroadcast "quad_broadcast" Convergent (Scope, Same, Int) -> Lanes;
    QuadSwap "quad_swap" Convergent (Scope, Same, Int) -> Lanes;
    SubgroupIAdd "subgroup_iadd" Convergent (Scope, Word, Same, Rest) -> Ints;
    SubgroupIMul "subgroup_imul" Convergent (Scope, Word, Same, Rest) -> Ints;
    SubgroupSMin "subgroup_smin" Convergent (Scope, Word, Same, Rest) -> Ints, SIGNED;
    SubgroupUMin "subgroup_umin" Convergent (Scope, Word, Same, Rest) -> Ints, UNSIGNED;
    SubgroupSMax "subgroup_smax" Convergent (Scope, Word, Same, Rest) -> Ints, SIGNED;
    SubgroupUMax "subgroup_umax" Convergent (Scope, Word, Same, Rest) -> Ints, UNSIGNED;
    SubgroupIAnd "subgroup_iand" Convergent (Scope, Word, Same, Rest) -> Ints;
    SubgroupIOr "subgroup_ior" Convergent (Scope, Word, Same, Rest) -> Ints;
    SubgroupIXor "subgroup_ixor" Convergent (Scope, Word, Same, Rest) -> Ints;
    SubgroupFAdd "subgroup_fadd" Convergent (Scope, Word, Same, Rest) -> Floats;
    SubgroupFMul "subgroup_fmul" Convergent (Scope, Word, Same, Rest) -> Floats;
    SubgroupFMin "subgroup_fmin" Convergent (Scope, Word, Same, Rest) -> Floats;
    SubgroupFMax "subgroup_fmax" Convergent (Scope, Word, Same, Rest) -> Floats;
    SubgroupAnd "subgroup_and" Convergent (Scope, Word, Same, Rest) -> Bools;
    SubgroupOr "subgroup_or" Convergent (Scope, Word, Same, Rest) -> Bools;
    SubgroupXor "subgroup_xor" Convergent (Scope, Word, Same, Rest) -> Bools;
}
