//! The table of operations. A row reads `Variant "name" Family Effect (operands) -> result, TRAITS;`.
//! The order of the rows means nothing.

use super::{Constraint, Effect, Family, Traits};

macro_rules! operations {
    ($(
        $(#[doc = $doc:literal])*
        $op:ident $name:literal $family:ident $effect:ident
        ($($operand:expr),*) -> $result:expr $(, $traits:ident)*;
    )*) => {
        /// An operation. Unless it says otherwise it means what its namesake does in SPIR-V or
        /// `GLSL.std.450`, and takes the same operands.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Op {
            $(#[doc = concat!("`", $name, "`")] #[doc = ""] $(#[doc = $doc])* $op,)*
        }

        impl Op {
            /// Every operation. A table with an entry for each is indexed by `op as usize`.
            pub const ALL: &[Self] = &[$(Self::$op),*];

            /// The operation that the text form calls `name`.
            pub fn from_name(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$op),)*
                    _ => None,
                }
            }
        }

        // Each column is an array of its own, so that a test of one costs a single load.
        pub(super) static NAMES: Column<&str> = [$($name),*];
        pub(super) const FAMILIES: &Column<Family> = &[$(Family::$family),*];
        pub(super) const EFFECTS: &Column<Effect> = &[$(Effect::$effect),*];
        pub(super) const TRAITS: &Column<Traits> =
            &[$(Traits::empty()$(.union(Traits::$traits))*),*];
        pub(super) static SIGNATURES: Column<(Constraint, &[Constraint])> = {
            use Constraint::*;
            [$(($result, &[$($operand),*])),*]
        };
    };
}

type Column<T> = [T; Op::ALL.len()];

operations! {
    /// A boolean, integer or float constant: see [`Module::bits`](crate::Module::bits).
    Scalar "scalar" Constant Detached () -> Lanes;
    /// A constant vector, matrix, array or struct, with one constant operand for each member.
    Composite "composite" Constant Detached (Rest) -> Any;
    /// The null value of a type that is no scalar or vector.
    Zero "zero" Constant Detached () -> Any;
    /// Any value of its type, perhaps another at each use.
    Undef "undef" Constant Detached () -> Any;
    /// A word that is part of the instruction that has it as an operand.
    Literal "literal" Immediate Detached () -> Void;
    /// Bytes that are part of the instruction that has them as an operand.
    Text "text" Immediate Detached () -> Void;
    /// Bytes that SPIR-V declares apart, with `OpString`.
    String "string" Immediate Detached () -> Void;
    /// Its own type, as an operand.
    TypeName "type" Immediate Detached () -> Any;
    /// An interned list of detached values.
    List "list" Immediate Detached (Rest) -> Void;
    /// A point that exits lead to. Its operands are its parameters.
    Label "label" Declaration Detached (Rest) -> Void;
    /// A parameter of a label or function.
    Param "param" Declaration Detached () -> Any;
    /// A function, as an operand.
    Function "fn" Declaration Detached () -> Void;
    /// An extended instruction set other than `GLSL.std.450`. Its operand is the name.
    Import "import" Declaration Detached (Rest) -> Void;
    /// A variable outside any function, with its initial value if it has one.
    Global "var" Declaration Detached (Rest) -> Pointer;
    /// A scalar specialisation constant, with its default.
    Spec "spec" Declaration Detached (Same) -> Lanes;
    /// Declares that its operand, a constant, has this value's decorations: `WorkgroupSize`.
    Declare "declare" Declaration Detached (Rest) -> Void;
    /// Taken out by a pass, perhaps in favour of another value. No finished pass leaves a use of it.
    Removed "removed" Declaration Detached () -> Void;

    /// `(end)`: a construct that runs once.
    Block "block" Marker Control (Rest) -> Void;
    /// `(end, condition, hint)`
    If "if" Marker Control (Rest) -> Void;
    /// `(end, selector, hint)`
    Switch "switch" Marker Control (Rest) -> Void;
    /// `(end, continuing, hints, head, args...)`: `hints` lists the loop control's words.
    Loop "loop" Marker Control (Rest) -> Void;
    /// Starts the second arm of an `if`.
    Else "else" Marker Control () -> Void;
    /// `(selectors, label, args...)`: `selectors` lists constants.
    Case "case" Marker Control (Rest) -> Void;
    /// `(label, args...)`
    Default "default" Marker Control (Rest) -> Void;
    /// `(label)`: starts the part of a loop that runs between iterations.
    Continuing "continuing" Marker Control (Rest) -> Void;
    /// `(label)`: closes a construct.
    End "end" Marker Control (Rest) -> Void;
    /// `(condition, label, args...)`
    ExitIf "exit_if" Exit Control (Rest) -> Void;
    /// `(condition, label, args...)`
    ExitUnless "exit_unless" Exit Control (Rest) -> Void;
    /// `(label, args...)`
    Exit "exit" Exit Control (Rest) -> Void;
    /// With the function's result, if it has one.
    Return "return" Return Control (Rest) -> Void;
    Unreachable "unreachable" Return Control () -> Void;
    /// `OpKill`
    Discard "discard" Halt Control () -> Void;
    Terminate "terminate" Halt Control () -> Void;
    IgnoreIntersection "ignore_intersection" Halt Control () -> Void;
    TerminateRay "terminate_ray" Halt Control () -> Void;
    /// `(message)`: `OpAbortKHR`, with a struct whose type is laid out.
    Abort "abort" Halt Control (Any) -> Void;
    EmitMeshTasks "emit_mesh_tasks" Halt Control (I32(1), I32(1), I32(1), Rest) -> Void;

    /// `(function, args...)`
    Call "call" Call Write (Rest) -> Any;
    /// `(opcode, operands...)`: reads and writes all that it can reach.
    Opaque "opaque" Opaque Write (Word, Rest) -> Any, KEEPS_SIGNS, UNTRACKED;
    /// An [`Op::Opaque`] that writes nothing.
    OpaqueRead "opaque_read" Opaque Read (Word, Rest) -> Any, KEEPS_SIGNS, UNTRACKED;
    /// An [`Op::Opaque`] that depends on its operands alone.
    OpaquePure "opaque_pure" Opaque Partial (Word, Rest) -> Any, KEEPS_SIGNS;
    /// Its operand with a signed type, for an operation that [keeps signs](Traits::KEEPS_SIGNS).
    Signed "signed" Copy Pure (IntEach) -> Ints;

    /// A new variable that lives to the end of its region, with its initial value if it has one.
    Local "local" Pointer Read (Rest) -> Pointer;
    /// `(base, indices...)`: `OpAccessChain`
    Access "access" Pointer Partial (Pointer, Rest) -> Pointer;
    /// `(base, element, indices...)`: `OpPtrAccessChain`
    PointerAccess "pointer_access" Pointer Partial (Pointer, Int, Rest) -> Pointer;
    /// `(buffer, index, scale, constant, mask)`: see [`ByteAddress`](crate::ByteAddress). SPIR-V has
    /// no such instruction.
    Offset "offset" Pointer Partial (Pointer, I32(1), Word, Word, Rest) -> Pointer;
    /// [`MemoryOperands`](crate::MemoryOperands) may follow the pointer.
    Load "load" Memory Read (Pointer, Rest) -> Pointee;
    /// [`MemoryOperands`](crate::MemoryOperands) may follow the value.
    Store "store" Memory Write (Pointer, Pointee, Rest) -> Void;
    CopyMemory "copy_memory" Memory Write (Pointer, Pointer, Rest) -> Void;
    ArrayLength "array_length" Pointer Partial (Pointer, Word) -> Int, UNSIGNED;
    /// `(buffer, unit)`: how many whole units of 1, 2 or 4 bytes the buffer holds. SPIR-V has no
    /// such instruction.
    BufferLength "buffer_length" Pointer Partial (Pointer, Word) -> I32(1);
    PointerToInt "pointer_to_int" Pointer Pure (Pointer) -> Int, UNSIGNED;
    IntToPointer "int_to_pointer" Pointer Pure (Int) -> Pointer, UNSIGNED;

    AtomicLoad "atomic_load" Atomic Write (Pointer, Scope, Scope) -> Pointee;
    AtomicStore "atomic_store" Atomic Write (Pointer, Scope, Scope, Pointee) -> Void;
    AtomicExchange "atomic_exchange" Atomic Write (Pointer, Scope, Scope, Same) -> Pointee;
    AtomicCompareExchange "atomic_compare_exchange" Atomic Write (Pointer, Scope, Scope, Scope, Same, Same) -> Pointee;
    AtomicIncrement "atomic_increment" Atomic Write (Pointer, Scope, Scope) -> Pointee;
    AtomicDecrement "atomic_decrement" Atomic Write (Pointer, Scope, Scope) -> Pointee;
    AtomicIAdd "atomic_iadd" Atomic Write (Pointer, Scope, Scope, Same) -> Pointee;
    AtomicISub "atomic_isub" Atomic Write (Pointer, Scope, Scope, Same) -> Pointee;
    AtomicSMin "atomic_smin" Atomic Write (Pointer, Scope, Scope, Same) -> Pointee;
    AtomicUMin "atomic_umin" Atomic Write (Pointer, Scope, Scope, Same) -> Pointee;
    AtomicSMax "atomic_smax" Atomic Write (Pointer, Scope, Scope, Same) -> Pointee;
    AtomicUMax "atomic_umax" Atomic Write (Pointer, Scope, Scope, Same) -> Pointee;
    AtomicAnd "atomic_and" Atomic Write (Pointer, Scope, Scope, Same) -> Pointee;
    AtomicOr "atomic_or" Atomic Write (Pointer, Scope, Scope, Same) -> Pointee;
    AtomicXor "atomic_xor" Atomic Write (Pointer, Scope, Scope, Same) -> Pointee;
    AtomicFAdd "atomic_fadd" Atomic Write (Pointer, Scope, Scope, Same) -> Pointee;
    AtomicFMin "atomic_fmin" Atomic Write (Pointer, Scope, Scope, Same) -> Pointee;
    AtomicFMax "atomic_fmax" Atomic Write (Pointer, Scope, Scope, Same) -> Pointee;
    ControlBarrier "control_barrier" Barrier Write (Scope, Scope, Scope) -> Void;
    MemoryBarrier "memory_barrier" Barrier Write (Scope, Scope) -> Void;
    EmitVertex "emit_vertex" Stage Write () -> Void;
    EndPrimitive "end_primitive" Stage Write () -> Void;
    Demote "demote" Stage Write () -> Void;
    IsHelper "is_helper" Stage Read () -> Bool;

    Copy "copy" Copy Pure (Same) -> Any, MOVES;
    CopyLogical "copy_logical" Copy Pure (Any) -> Any, MOVES;
    /// A vector may be made of scalars and vectors.
    Construct "construct" Composite Pure (Rest) -> Any, MOVES;
    /// `(composite, indices...)`
    Extract "extract" Composite Pure (Any, Word, Rest) -> Any, MOVES;
    /// `(member, composite, indices...)`
    Insert "insert" Composite Pure (Any, Same, Word, Rest) -> Any, MOVES;
    /// `(a, b, lanes...)`: lane `0xffffffff` is undefined.
    Shuffle "shuffle" Composite Pure (Vector, Vector, Rest) -> Vector, MOVES;
    ExtractDynamic "extract_dynamic" Composite Partial (Vector, Int) -> FirstLane, MOVES;
    /// `(vector, lane, index)`
    InsertDynamic "insert_dynamic" Composite Partial (Same, SameLane, Int) -> Vector, MOVES;
    Select "select" Select Pure (Bools, Same, Same) -> Any, MOVES, LANEWISE;

    Bitcast "bitcast" Bitcast Pure (Any) -> Any, MODERN;
    /// Like the next, undefined behaviour if the result cannot hold the number.
    FToU "ftou" Convert Partial (FloatEach) -> Ints, UNSIGNED, MODERN, LANEWISE, PRECISE;
    FToS "ftos" Convert Partial (FloatEach) -> Ints, SIGNED, LANEWISE, PRECISE;
    UToF "utof" Convert Pure (IntEach) -> Floats, UNSIGNED, MODERN, LANEWISE, PRECISE;
    SToF "stof" Convert Pure (IntEach) -> Floats, SIGNED, LANEWISE, PRECISE;
    UConvert "uconvert" Convert Pure (IntEach) -> Ints, UNSIGNED, MODERN, LANEWISE, PRECISE;
    SConvert "sconvert" Convert Pure (IntEach) -> Ints, SIGNED, MODERN, LANEWISE, PRECISE;
    FConvert "fconvert" Convert Pure (FloatEach) -> Floats, MODERN, LANEWISE, PRECISE;
    QuantizeToF16 "quantize_to_f16" Convert Pure (Same) -> Floats, LANEWISE;

    INeg "ineg" Integer Pure (Same) -> Ints, SIGNED, LANEWISE;
    IAdd "iadd" Integer Pure (Same, Same) -> Ints, COMMUTES, LANEWISE;
    ISub "isub" Integer Pure (Same, Same) -> Ints, LANEWISE;
    IMul "imul" Integer Pure (Same, Same) -> Ints, COMMUTES, LANEWISE;
    UDiv "udiv" Integer Partial (Same, Same) -> Ints, UNSIGNED, MODERN, LANEWISE, DIVISION;
    SDiv "sdiv" Integer Partial (Same, Same) -> Ints, SIGNED, LANEWISE, DIVISION;
    UMod "umod" Integer Partial (Same, Same) -> Ints, UNSIGNED, MODERN, LANEWISE, DIVISION;
    SRem "srem" Integer Partial (Same, Same) -> Ints, SIGNED, MODERN, LANEWISE, DIVISION;
    SMod "smod" Integer Partial (Same, Same) -> Ints, SIGNED, MODERN, LANEWISE, DIVISION;
    IAddCarry "iadd_carry" Integer Pure (Ints, First) -> Any, COMMUTES, UNSIGNED, PAIR;
    ISubBorrow "isub_borrow" Integer Pure (Ints, First) -> Any, UNSIGNED, PAIR;
    UMulExtended "umul_extended" Integer Pure (Ints, First) -> Any, COMMUTES, UNSIGNED, PAIR;
    SMulExtended "smul_extended" Integer Pure (Ints, First) -> Any, COMMUTES, SIGNED, PAIR;
    SAbs "sabs" Integer Pure (Same) -> Ints, SIGNED, MODERN, LANEWISE;
    SSign "ssign" Integer Pure (Same) -> Ints, SIGNED, MODERN, LANEWISE;
    UMin "umin" Integer Pure (Same, Same) -> Ints, COMMUTES, UNSIGNED, MODERN, LANEWISE;
    SMin "smin" Integer Pure (Same, Same) -> Ints, COMMUTES, SIGNED, MODERN, LANEWISE;
    UMax "umax" Integer Pure (Same, Same) -> Ints, COMMUTES, UNSIGNED, MODERN, LANEWISE;
    SMax "smax" Integer Pure (Same, Same) -> Ints, COMMUTES, SIGNED, MODERN, LANEWISE;
    UClamp "uclamp" Integer Pure (Same, Same, Same) -> Ints, UNSIGNED, MODERN, LANEWISE;
    SClamp "sclamp" Integer Pure (Same, Same, Same) -> Ints, SIGNED, MODERN, LANEWISE;

    INot "inot" Bitwise Pure (Same) -> Ints, MODERN, LANEWISE;
    IAnd "iand" Bitwise Pure (Same, Same) -> Ints, COMMUTES, MODERN, LANEWISE;
    IOr "ior" Bitwise Pure (Same, Same) -> Ints, COMMUTES, MODERN, LANEWISE;
    IXor "ixor" Bitwise Pure (Same, Same) -> Ints, COMMUTES, MODERN, LANEWISE;
    Shl "shl" Bitwise Pure (Same, IntEach) -> Ints, MODERN, LANEWISE;
    UShr "ushr" Bitwise Pure (Same, IntEach) -> Ints, UNSIGNED, MODERN, LANEWISE;
    SShr "sshr" Bitwise Pure (Same, IntEach) -> Ints, SIGNED, MODERN, LANEWISE;
    BitFieldInsert "bitfield_insert" BitField Pure (Same, Same, Int, Int) -> Ints, MODERN, LANEWISE;
    BitFieldUExtract "bitfield_uextract" BitField Pure (Same, Int, Int) -> Ints, UNSIGNED, MODERN, LANEWISE;
    BitFieldSExtract "bitfield_sextract" BitField Pure (Same, Int, Int) -> Ints, SIGNED, MODERN, LANEWISE;
    BitReverse "bit_reverse" BitField Pure (Same) -> Ints, MODERN, LANEWISE;
    BitCount "bit_count" BitField Pure (IntEach) -> Ints, MODERN, LANEWISE;
    FindLsb "find_lsb" BitField Pure (Same) -> Ints, MODERN, LANEWISE;
    FindUMsb "find_umsb" BitField Pure (Same) -> Ints, UNSIGNED, MODERN, LANEWISE;
    FindSMsb "find_smsb" BitField Pure (Same) -> Ints, SIGNED, MODERN, LANEWISE;

    Not "not" Logical Pure (Same) -> Bools, LANEWISE;
    And "and" Logical Pure (Same, Same) -> Bools, COMMUTES, LANEWISE;
    Or "or" Logical Pure (Same, Same) -> Bools, COMMUTES, LANEWISE;
    /// `OpLogicalNotEqual`
    Xor "xor" Logical Pure (Same, Same) -> Bools, COMMUTES, LANEWISE;
    /// `OpLogicalEqual`
    Xnor "xnor" Logical Pure (Same, Same) -> Bools, COMMUTES, LANEWISE;
    AnyTrue "any" Logical Pure (Bools) -> Bool;
    AllTrue "all" Logical Pure (Bools) -> Bool;

    // There is no "greater than": the operands change places.
    IEq "ieq" IntCompare Pure (IntEach, First) -> Bools, COMMUTES, LANEWISE;
    INe "ine" IntCompare Pure (IntEach, First) -> Bools, COMMUTES, LANEWISE;
    ULt "ult" IntCompare Pure (IntEach, First) -> Bools, UNSIGNED, MODERN, LANEWISE;
    ULe "ule" IntCompare Pure (IntEach, First) -> Bools, UNSIGNED, MODERN, LANEWISE;
    SLt "slt" IntCompare Pure (IntEach, First) -> Bools, SIGNED, LANEWISE;
    SLe "sle" IntCompare Pure (IntEach, First) -> Bools, SIGNED, LANEWISE;
    /// Like the next three, false if either operand is NaN.
    FEq "feq" FloatCompare Pure (FloatEach, First) -> Bools, COMMUTES, LANEWISE, PRECISE;
    FNe "fne" FloatCompare Pure (FloatEach, First) -> Bools, COMMUTES, ODD_ORDERING, LANEWISE, PRECISE;
    FLt "flt" FloatCompare Pure (FloatEach, First) -> Bools, LANEWISE, PRECISE;
    FLe "fle" FloatCompare Pure (FloatEach, First) -> Bools, LANEWISE, PRECISE;
    /// Like the next three, true if either operand is NaN.
    FEqU "fequ" FloatCompare Pure (FloatEach, First) -> Bools, COMMUTES, ODD_ORDERING, LANEWISE, PRECISE;
    FNeU "fneu" FloatCompare Pure (FloatEach, First) -> Bools, COMMUTES, LANEWISE, PRECISE;
    FLtU "fltu" FloatCompare Pure (FloatEach, First) -> Bools, ODD_ORDERING, LANEWISE, PRECISE;
    FLeU "fleu" FloatCompare Pure (FloatEach, First) -> Bools, ODD_ORDERING, LANEWISE, PRECISE;
    IsNan "is_nan" FloatTest Pure (FloatEach) -> Bools, MODERN, LANEWISE, PRECISE;
    IsInf "is_inf" FloatTest Pure (FloatEach) -> Bools, MODERN, LANEWISE, PRECISE;

    FNeg "fneg" Float Pure (Same) -> Floats, LANEWISE, PRECISE;
    FAdd "fadd" Float Pure (Same, Same) -> Floats, COMMUTES, LANEWISE, PRECISE;
    FSub "fsub" Float Pure (Same, Same) -> Floats, LANEWISE, PRECISE;
    FMul "fmul" Float Pure (Same, Same) -> Floats, COMMUTES, LANEWISE, PRECISE;
    FDiv "fdiv" Float Pure (Same, Same) -> Floats, LANEWISE;
    FRem "frem" Float Pure (Same, Same) -> Floats, LANEWISE;
    FMod "fmod" Float Pure (Same, Same) -> Floats, LANEWISE;
    Fma "fma" Float Pure (Same, Same, Same) -> Floats, COMMUTES, LANEWISE;
    FAbs "fabs" Float Pure (Same) -> Floats, LANEWISE, PRECISE;
    FSign "fsign" Float Pure (Same) -> Floats, LANEWISE, PRECISE;
    Round "round" Float Pure (Same) -> Floats, LANEWISE, ROUNDS, PRECISE;
    RoundEven "round_even" Float Pure (Same) -> Floats, MODERN, LANEWISE, ROUNDS, PRECISE;
    Trunc "trunc" Float Pure (Same) -> Floats, MODERN, LANEWISE, ROUNDS, PRECISE;
    Floor "floor" Float Pure (Same) -> Floats, LANEWISE, ROUNDS, PRECISE;
    Ceil "ceil" Float Pure (Same) -> Floats, LANEWISE, ROUNDS, PRECISE;
    Fract "fract" Float Pure (Same) -> Floats, LANEWISE, PRECISE;
    // A device may answer NaNs and zeros of unlike sign by position, so these do not commute.
    FMin "fmin" Float Pure (Same, Same) -> Floats, LANEWISE, PRECISE;
    FMax "fmax" Float Pure (Same, Same) -> Floats, LANEWISE, PRECISE;
    FClamp "fclamp" Float Pure (Same, Same, Same) -> Floats, LANEWISE, PRECISE;
    NMin "nmin" Float Pure (Same, Same) -> Floats, MODERN, LANEWISE, PRECISE;
    NMax "nmax" Float Pure (Same, Same) -> Floats, MODERN, LANEWISE, PRECISE;
    NClamp "nclamp" Float Pure (Same, Same, Same) -> Floats, MODERN, LANEWISE, PRECISE;
    Mix "mix" Float Pure (Same, Same, Same) -> Floats, LANEWISE;
    Step "step" Float Pure (Same, Same) -> Floats, LANEWISE, PRECISE;
    SmoothStep "smoothstep" Float Pure (Same, Same, Same) -> Floats, LANEWISE;
    Radians "radians" Transcendental Pure (Same) -> Floats, LANEWISE;
    Degrees "degrees" Transcendental Pure (Same) -> Floats, LANEWISE;
    Sin "sin" Transcendental Pure (Same) -> Floats, LANEWISE, COSTLY;
    Cos "cos" Transcendental Pure (Same) -> Floats, LANEWISE, COSTLY;
    Tan "tan" Transcendental Pure (Same) -> Floats, LANEWISE, COSTLY;
    Asin "asin" Transcendental Pure (Same) -> Floats, LANEWISE, COSTLY;
    Acos "acos" Transcendental Pure (Same) -> Floats, LANEWISE, COSTLY;
    Atan "atan" Transcendental Pure (Same) -> Floats, LANEWISE, COSTLY;
    Sinh "sinh" Transcendental Pure (Same) -> Floats, LANEWISE, COSTLY;
    Cosh "cosh" Transcendental Pure (Same) -> Floats, LANEWISE, COSTLY;
    Tanh "tanh" Transcendental Pure (Same) -> Floats, LANEWISE, COSTLY;
    Asinh "asinh" Transcendental Pure (Same) -> Floats, LANEWISE, COSTLY;
    Acosh "acosh" Transcendental Pure (Same) -> Floats, LANEWISE, COSTLY;
    Atanh "atanh" Transcendental Pure (Same) -> Floats, LANEWISE, COSTLY;
    Atan2 "atan2" Transcendental Pure (Same, Same) -> Floats, LANEWISE, COSTLY;
    Pow "pow" Transcendental Pure (Same, Same) -> Floats, LANEWISE, COSTLY;
    Exp "exp" Transcendental Pure (Same) -> Floats, LANEWISE, COSTLY;
    Log "log" Transcendental Pure (Same) -> Floats, LANEWISE, COSTLY;
    Exp2 "exp2" Transcendental Pure (Same) -> Floats, LANEWISE, COSTLY;
    Log2 "log2" Transcendental Pure (Same) -> Floats, LANEWISE, COSTLY;
    Sqrt "sqrt" Float Pure (Same) -> Floats, LANEWISE, COSTLY;
    InverseSqrt "inverse_sqrt" Float Pure (Same) -> Floats, LANEWISE, COSTLY;
    /// `ModfStruct`
    Modf "modf" Float Pure (Floats) -> Any, PAIR, PRECISE;
    /// `FrexpStruct`
    Frexp "frexp" Float Pure (Floats) -> Any, PAIR, PRECISE;
    Ldexp "ldexp" Float Pure (Same, IntEach) -> Floats, SIGNED, MODERN, LANEWISE, PRECISE;

    PackSnorm4x8 "pack_snorm4x8" Pack Pure (F32(4)) -> I32(1), UNSIGNED;
    PackUnorm4x8 "pack_unorm4x8" Pack Pure (F32(4)) -> I32(1), UNSIGNED;
    PackSnorm2x16 "pack_snorm2x16" Pack Pure (F32(2)) -> I32(1), UNSIGNED;
    PackUnorm2x16 "pack_unorm2x16" Pack Pure (F32(2)) -> I32(1), UNSIGNED;
    PackHalf2x16 "pack_half2x16" Pack Pure (F32(2)) -> I32(1), UNSIGNED;
    PackDouble2x32 "pack_double2x32" Pack Pure (I32(2)) -> F64, UNSIGNED, PRECISE;
    UnpackSnorm4x8 "unpack_snorm4x8" Unpack Pure (I32(1)) -> F32(4), UNSIGNED;
    UnpackUnorm4x8 "unpack_unorm4x8" Unpack Pure (I32(1)) -> F32(4), UNSIGNED;
    UnpackSnorm2x16 "unpack_snorm2x16" Unpack Pure (I32(1)) -> F32(2), UNSIGNED;
    UnpackUnorm2x16 "unpack_unorm2x16" Unpack Pure (I32(1)) -> F32(2), UNSIGNED;
    UnpackHalf2x16 "unpack_half2x16" Unpack Pure (I32(1)) -> F32(2), UNSIGNED, PRECISE;
    UnpackDouble2x32 "unpack_double2x32" Unpack Pure (F64) -> I32(2), UNSIGNED, PRECISE;

    Dot "dot" Geometric Pure (Floats, First) -> FirstLane, COMMUTES;
    Length "length" Geometric Pure (Floats) -> FirstLane, COSTLY;
    Distance "distance" Geometric Pure (Floats, First) -> FirstLane, COSTLY;
    Cross "cross" Geometric Pure (Same, Same) -> Floats, COSTLY;
    Normalize "normalize" Geometric Pure (Same) -> Floats, COSTLY;
    FaceForward "face_forward" Geometric Pure (Same, Same, Same) -> Floats, COSTLY;
    Reflect "reflect" Geometric Pure (Same, Same) -> Floats, COSTLY;
    Refract "refract" Geometric Pure (Same, Same, Float) -> Floats, COSTLY;
    VectorTimesScalar "vector_times_scalar" Geometric Pure (Same, SameLane) -> Floats, LANEWISE, PRECISE;
    MatrixTimesScalar "matrix_times_scalar" Matrix Pure (Same, Float) -> Matrix, LANEWISE, PRECISE, COSTLY;
    VectorTimesMatrix "vector_times_matrix" Matrix Pure (Floats, Matrix) -> Floats, COSTLY;
    MatrixTimesVector "matrix_times_vector" Matrix Pure (Matrix, Floats) -> Floats, COSTLY;
    MatrixTimesMatrix "matrix_times_matrix" Matrix Pure (Matrix, Matrix) -> Matrix, COSTLY;
    OuterProduct "outer_product" Matrix Pure (Floats, Floats) -> Matrix, COSTLY;
    Transpose "transpose" Matrix Pure (Matrix) -> Matrix, COSTLY;
    Determinant "determinant" Matrix Pure (Matrix) -> Float, COSTLY;
    MatrixInverse "matrix_inverse" Matrix Pure (Same) -> Matrix, COSTLY;

    // A scalar factor is four packed bytes.
    SDot "sdot" IntDot Partial (Ints, Ints) -> Int, KEEPS_SIGNS;
    UDot "udot" IntDot Partial (Ints, Ints) -> Int, KEEPS_SIGNS;
    SUDot "sudot" IntDot Partial (Ints, Ints) -> Int, KEEPS_SIGNS;
    SDotAccSat "sdot_acc_sat" IntDot Partial (Ints, Ints, Int) -> Int, KEEPS_SIGNS;
    UDotAccSat "udot_acc_sat" IntDot Partial (Ints, Ints, Int) -> Int, KEEPS_SIGNS;
    SUDotAccSat "sudot_acc_sat" IntDot Partial (Ints, Ints, Int) -> Int, KEEPS_SIGNS;

    Ddx "ddx" Derivative Derivative (Same) -> Floats;
    Ddy "ddy" Derivative Derivative (Same) -> Floats;
    Fwidth "fwidth" Derivative Derivative (Same) -> Floats;
    DdxFine "ddx_fine" Derivative Derivative (Same) -> Floats;
    DdyFine "ddy_fine" Derivative Derivative (Same) -> Floats;
    FwidthFine "fwidth_fine" Derivative Derivative (Same) -> Floats;
    DdxCoarse "ddx_coarse" Derivative Derivative (Same) -> Floats;
    DdyCoarse "ddy_coarse" Derivative Derivative (Same) -> Floats;
    FwidthCoarse "fwidth_coarse" Derivative Derivative (Same) -> Floats;
    InterpolateAtCentroid "interpolate_at_centroid" Interpolate Derivative (Pointer) -> Pointee;
    InterpolateAtSample "interpolate_at_sample" Interpolate Derivative (Pointer, Int) -> Pointee;
    InterpolateAtOffset "interpolate_at_offset" Interpolate Derivative (Pointer, Floats) -> Pointee;

    /// Samples at the level that derivatives choose.
    Sample "sample" Sample Derivative (Word, Any, Lanes, Rest) -> Any;
    /// Samples at the level that an operand or gradients choose.
    SampleLod "sample_lod" Sample Partial (Word, Any, Lanes, Rest) -> Any;
    Gather "gather" Sample Derivative (Word, Any, Lanes, Rest) -> Any;
    QueryLod "query_lod" Sample Derivative (Word, Any, Lanes, Rest) -> Floats;
    Fetch "fetch" Texel Read (Word, Image, Ints, Rest) -> Any;
    ImageRead "image_read" Texel Read (Word, Image, Ints, Rest) -> Any;
    ImageWrite "image_write" Texel Write (Word, Image, Ints, Rest) -> Void;
    /// `(image, sampler)`: `OpSampledImage`
    Combine "combine" Image Pure (Image, Any) -> Any;
    /// `OpImage`
    ImageOf "image_of" Image Pure (Any) -> Image;
    TexelPointer "texel_pointer" Image Partial (Pointer, Ints, Int) -> Pointer;
    QuerySize "query_size" Image Partial (Image) -> Ints;
    QuerySizeLod "query_size_lod" Image Partial (Image, Int) -> Ints;
    QueryLevels "query_levels" Image Partial (Image) -> Int;
    QuerySamples "query_samples" Image Partial (Image) -> Int;
    TexelsResident "texels_resident" Image Pure (Int) -> Bool, SIGNED, COSTLY;

    /// `OpRayQueryInitializeKHR`
    RayQueryInitialize "ray_query_initialize" RayQuery Write (Pointer, Any, I32(1), I32(1), F32(3), F32(1), F32(3), F32(1)) -> Void, KEEPS_SIGNS, UNTRACKED;
    /// `OpRayQueryTerminateKHR`
    RayQueryTerminate "ray_query_terminate" RayQuery Write (Pointer) -> Void, KEEPS_SIGNS, UNTRACKED;
    /// `OpRayQueryGenerateIntersectionKHR`
    RayQueryGenerate "ray_query_generate" RayQuery Write (Pointer, F32(1)) -> Void, KEEPS_SIGNS, UNTRACKED;
    /// `OpRayQueryConfirmIntersectionKHR`
    RayQueryConfirm "ray_query_confirm" RayQuery Write (Pointer) -> Void, KEEPS_SIGNS, UNTRACKED;
    /// `OpRayQueryProceedKHR`
    RayQueryProceed "ray_query_proceed" RayQuery Write (Pointer) -> Bool, KEEPS_SIGNS, UNTRACKED;
    /// `OpRayQueryGetRayTMinKHR`
    RayQueryTMin "ray_query_t_min" RayQuery Read (Pointer) -> F32(1), KEEPS_SIGNS, UNTRACKED;
    /// `OpRayQueryGetRayFlagsKHR`
    RayQueryFlags "ray_query_flags" RayQuery Read (Pointer) -> I32(1), KEEPS_SIGNS, UNTRACKED;
    /// `OpRayQueryGetWorldRayOriginKHR`
    RayQueryWorldOrigin "ray_query_world_origin" RayQuery Read (Pointer) -> F32(3), KEEPS_SIGNS, UNTRACKED;
    /// `OpRayQueryGetWorldRayDirectionKHR`
    RayQueryWorldDirection "ray_query_world_direction" RayQuery Read (Pointer) -> F32(3), KEEPS_SIGNS, UNTRACKED;
    /// `OpRayQueryGetIntersectionCandidateAABBOpaqueKHR`
    RayQueryCandidateIsOpaque "ray_query_candidate_is_opaque" RayQuery Read (Pointer) -> Bool, KEEPS_SIGNS, UNTRACKED;
    // The second operand of these is a constant: 0 for the candidate hit, 1 for the committed one.
    /// `OpRayQueryGetIntersectionTypeKHR`
    RayQueryType "ray_query_type" RayQuery Read (Pointer, I32(1)) -> I32(1), KEEPS_SIGNS, UNTRACKED;
    /// `OpRayQueryGetIntersectionTKHR`
    RayQueryT "ray_query_t" RayQuery Read (Pointer, I32(1)) -> F32(1), KEEPS_SIGNS, UNTRACKED;
    /// `OpRayQueryGetIntersectionInstanceCustomIndexKHR`
    RayQueryCustomIndex "ray_query_custom_index" RayQuery Read (Pointer, I32(1)) -> I32(1), KEEPS_SIGNS, UNTRACKED;
    /// `OpRayQueryGetIntersectionInstanceIdKHR`
    RayQueryInstanceId "ray_query_instance_id" RayQuery Read (Pointer, I32(1)) -> I32(1), KEEPS_SIGNS, UNTRACKED;
    /// `OpRayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR`
    RayQueryRecordOffset "ray_query_record_offset" RayQuery Read (Pointer, I32(1)) -> I32(1), KEEPS_SIGNS, UNTRACKED;
    /// `OpRayQueryGetIntersectionGeometryIndexKHR`
    RayQueryGeometryIndex "ray_query_geometry_index" RayQuery Read (Pointer, I32(1)) -> I32(1), KEEPS_SIGNS, UNTRACKED;
    /// `OpRayQueryGetIntersectionPrimitiveIndexKHR`
    RayQueryPrimitiveIndex "ray_query_primitive_index" RayQuery Read (Pointer, I32(1)) -> I32(1), KEEPS_SIGNS, UNTRACKED;
    /// `OpRayQueryGetIntersectionBarycentricsKHR`
    RayQueryBarycentrics "ray_query_barycentrics" RayQuery Read (Pointer, I32(1)) -> F32(2), KEEPS_SIGNS, UNTRACKED;
    /// `OpRayQueryGetIntersectionFrontFaceKHR`
    RayQueryFrontFace "ray_query_front_face" RayQuery Read (Pointer, I32(1)) -> Bool, KEEPS_SIGNS, UNTRACKED;
    /// `OpRayQueryGetIntersectionObjectRayOriginKHR`
    RayQueryObjectOrigin "ray_query_object_origin" RayQuery Read (Pointer, I32(1)) -> F32(3), KEEPS_SIGNS, UNTRACKED;
    /// `OpRayQueryGetIntersectionObjectRayDirectionKHR`
    RayQueryObjectDirection "ray_query_object_direction" RayQuery Read (Pointer, I32(1)) -> F32(3), KEEPS_SIGNS, UNTRACKED;
    /// `OpRayQueryGetIntersectionObjectToWorldKHR`
    RayQueryObjectToWorld "ray_query_object_to_world" RayQuery Read (Pointer, I32(1)) -> Matrix, KEEPS_SIGNS, UNTRACKED;
    /// `OpRayQueryGetIntersectionWorldToObjectKHR`
    RayQueryWorldToObject "ray_query_world_to_object" RayQuery Read (Pointer, I32(1)) -> Matrix, KEEPS_SIGNS, UNTRACKED;
    /// `OpRayQueryGetIntersectionTriangleVertexPositionsKHR`
    RayQueryVertexPositions "ray_query_vertex_positions" RayQuery Read (Pointer, I32(1)) -> Any, KEEPS_SIGNS, UNTRACKED;

    SubgroupElect "subgroup_elect" Vote Convergent (Scope) -> Bool;
    SubgroupAll "subgroup_all" Vote Convergent (Scope, Bool) -> Bool;
    SubgroupAny "subgroup_any" Vote Convergent (Scope, Bool) -> Bool;
    SubgroupAllEqual "subgroup_all_equal" Vote Convergent (Scope, Lanes) -> Bool;
    SubgroupBroadcast "subgroup_broadcast" Permute Convergent (Scope, Same, Int) -> Lanes;
    SubgroupBroadcastFirst "subgroup_broadcast_first" Permute Convergent (Scope, Same) -> Lanes;
    SubgroupBallot "subgroup_ballot" Ballot Convergent (Scope, Bool) -> I32(4), UNSIGNED;
    SubgroupInverseBallot "subgroup_inverse_ballot" Ballot Convergent (Scope, I32(4)) -> Bool;
    SubgroupBallotBitExtract "subgroup_ballot_bit_extract" Ballot Convergent (Scope, I32(4), Int) -> Bool;
    SubgroupBallotBitCount "subgroup_ballot_bit_count" Ballot Convergent (Scope, Word, I32(4)) -> Int, UNSIGNED;
    SubgroupBallotFindLsb "subgroup_ballot_find_lsb" Ballot Convergent (Scope, I32(4)) -> Int, UNSIGNED;
    SubgroupBallotFindMsb "subgroup_ballot_find_msb" Ballot Convergent (Scope, I32(4)) -> Int, UNSIGNED;
    SubgroupShuffle "subgroup_shuffle" Permute Convergent (Scope, Same, Int) -> Lanes;
    SubgroupShuffleXor "subgroup_shuffle_xor" Permute Convergent (Scope, Same, Int) -> Lanes;
    SubgroupShuffleUp "subgroup_shuffle_up" Permute Convergent (Scope, Same, Int) -> Lanes;
    SubgroupShuffleDown "subgroup_shuffle_down" Permute Convergent (Scope, Same, Int) -> Lanes;
    QuadBroadcast "quad_broadcast" Permute Convergent (Scope, Same, Int) -> Lanes;
    QuadSwap "quad_swap" Permute Convergent (Scope, Same, Int) -> Lanes;
    SubgroupIAdd "subgroup_iadd" Reduce Convergent (Scope, Word, Same, Rest) -> Ints;
    SubgroupIMul "subgroup_imul" Reduce Convergent (Scope, Word, Same, Rest) -> Ints;
    SubgroupSMin "subgroup_smin" Reduce Convergent (Scope, Word, Same, Rest) -> Ints, SIGNED;
    SubgroupUMin "subgroup_umin" Reduce Convergent (Scope, Word, Same, Rest) -> Ints, UNSIGNED;
    SubgroupSMax "subgroup_smax" Reduce Convergent (Scope, Word, Same, Rest) -> Ints, SIGNED;
    SubgroupUMax "subgroup_umax" Reduce Convergent (Scope, Word, Same, Rest) -> Ints, UNSIGNED;
    SubgroupIAnd "subgroup_iand" Reduce Convergent (Scope, Word, Same, Rest) -> Ints;
    SubgroupIOr "subgroup_ior" Reduce Convergent (Scope, Word, Same, Rest) -> Ints;
    SubgroupIXor "subgroup_ixor" Reduce Convergent (Scope, Word, Same, Rest) -> Ints;
    SubgroupFAdd "subgroup_fadd" Reduce Convergent (Scope, Word, Same, Rest) -> Floats;
    SubgroupFMul "subgroup_fmul" Reduce Convergent (Scope, Word, Same, Rest) -> Floats;
    SubgroupFMin "subgroup_fmin" Reduce Convergent (Scope, Word, Same, Rest) -> Floats;
    SubgroupFMax "subgroup_fmax" Reduce Convergent (Scope, Word, Same, Rest) -> Floats;
    SubgroupAnd "subgroup_and" Reduce Convergent (Scope, Word, Same, Rest) -> Bools;
    SubgroupOr "subgroup_or" Reduce Convergent (Scope, Word, Same, Rest) -> Bools;
    SubgroupXor "subgroup_xor" Reduce Convergent (Scope, Word, Same, Rest) -> Bools;
}
