//! What is known of each operation: the columns of the table, and the questions that they answer.

mod opcodes;
mod table;

pub use opcodes::Encoding;
pub use table::Op;
use table::{EFFECTS, FAMILIES, NAMES, SIGNATURES, TRAITS};

/// What kind of thing an operation does. Each belongs to one family.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Family {
    /// A value that is known before specialisation. [`Op::Undef`] counts.
    Constant,
    /// A word, a text, a type or a list: an operand, but no value of the shader's.
    Immediate,
    /// Any other thing that stands in no function's body.
    Declaration,
    /// Opens, divides or closes a construct.
    Marker,
    /// Leads to a label, perhaps on a condition.
    Exit,
    /// Leaves the function, or is never reached.
    Return,
    /// Ends the invocation.
    Halt,
    /// Calls a function.
    Call,
    /// A SPIR-V instruction that the IR carries without modelling it.
    Opaque,
    /// Makes, measures or converts a pointer, and touches no memory.
    Pointer,
    /// Loads, stores or copies, with [`MemoryOperands`](crate::MemoryOperands).
    Memory,
    /// An atomic access. Its operands start with a pointer, a scope and semantics.
    Atomic,
    /// Orders execution or memory between invocations.
    Barrier,
    /// Acts on the state of a geometry or fragment shader.
    Stage,
    /// Gives its operand again, perhaps with an equivalent type.
    Copy,
    /// Builds a composite, or takes one apart.
    Composite,
    /// Chooses between two values.
    Select,
    /// Reads the same bits as another type.
    Bitcast,
    /// Converts numbers between classes or widths.
    Convert,
    /// Integer arithmetic.
    Integer,
    /// Bitwise logic and shifts.
    Bitwise,
    /// Moves, counts or finds bits. Vulkan has these at 32 bits only.
    BitField,
    /// Boolean logic.
    Logical,
    /// Compares integers.
    IntCompare,
    /// Compares floats.
    FloatCompare,
    /// Tests for a NaN or an infinity.
    FloatTest,
    /// Float arithmetic that Vulkan has at every width.
    Float,
    /// Angles, trigonometry, powers and logarithms. Vulkan lacks them at 64 bits.
    Transcendental,
    /// Packs a vector into one scalar.
    Pack,
    /// Unpacks a scalar into a vector.
    Unpack,
    /// Float arithmetic on whole vectors.
    Geometric,
    /// Arithmetic that takes or gives a matrix.
    Matrix,
    /// The dot product of integer vectors, perhaps with a saturating sum.
    IntDot,
    /// The difference between neighbours in a quad.
    Derivative,
    /// Reads a fragment shader's input at another position.
    Interpolate,
    /// A texture operation that takes a sampler, and floats for its coordinate.
    Sample,
    /// A texture operation on one texel, at an integer coordinate.
    Texel,
    /// Any other operation on images. It takes no [`Tex`](crate::Tex).
    Image,
    /// Starts, steps or reads the ray query that its first operand points to.
    RayQuery,
    /// Asks a subgroup a question of yes or no.
    Vote,
    /// Makes or reads a mask of a subgroup's invocations.
    Ballot,
    /// Takes a value from another invocation of the subgroup.
    Permute,
    /// Reduces or scans over a subgroup. Its second operand says which.
    Reduce,
}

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
pub enum Constraint {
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
    pub struct Traits: u16 {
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
        /// It is arithmetic that computes each lane from the same lane of every operand. A scalar
        /// operand stands for all lanes.
        const LANEWISE = 1 << 6;
        /// It is arithmetic whose result is a struct of two members.
        const PAIR = 1 << 7;
        /// It divides integers, so its second operand must not be zero.
        const DIVISION = 1 << 8;
        /// It rounds a float to a whole number.
        const ROUNDS = 1 << 9;
        /// Vulkan's "Precision of Individual Operations" has it as correct or correctly rounded.
        const PRECISE = 1 << 10;
        /// It is pure, but a typical device takes several instructions over it.
        const COSTLY = 1 << 11;
        /// Its integers keep the signs that they were declared with: a signed operand comes through
        /// [`Op::Signed`], and a signed result has [`Flags::SIGNED`](crate::Flags::SIGNED).
        const KEEPS_SIGNS = 1 << 12;
        /// Passes do not track what memory it touches. It may read all that it can reach, and write
        /// that too if its effect is [`Effect::Write`].
        const UNTRACKED = 1 << 13;
    }
}

impl Op {
    /// Its name in the text form.
    #[inline]
    pub const fn name(self) -> &'static str {
        NAMES[self as usize]
    }

    /// What kind of thing it does.
    #[inline]
    pub const fn family(self) -> Family {
        FAMILIES[self as usize]
    }

    /// What an optimiser may do with it.
    #[inline]
    pub const fn effect(self) -> Effect {
        EFFECTS[self as usize]
    }

    /// What else is known of it.
    #[inline]
    pub const fn traits(self) -> Traits {
        TRAITS[self as usize]
    }

    /// What its result and its operands must be.
    #[inline]
    #[doc(hidden)]
    pub const fn typing(self) -> (Constraint, &'static [Constraint]) {
        SIGNATURES[self as usize]
    }

    /// Whether it takes integers for signed, if that makes any difference to it.
    #[inline]
    pub const fn is_signed(self) -> Option<bool> {
        let traits = self.traits();
        if traits.intersects(Traits::SIGNED.union(Traits::UNSIGNED)) {
            Some(traits.contains(Traits::SIGNED))
        } else {
            None
        }
    }

    /// Whether its first two operands may change places.
    #[inline]
    pub const fn commutes(self) -> bool {
        self.traits().contains(Traits::COMMUTES)
    }

    /// Whether it only chooses or rearranges values.
    #[inline]
    pub const fn moves(self) -> bool {
        self.traits().contains(Traits::MOVES)
    }

    /// Whether it is arithmetic that works [lane by lane](Traits::LANEWISE).
    #[inline]
    pub const fn is_lanewise(self) -> bool {
        self.traits().contains(Traits::LANEWISE)
    }

    /// Whether it is arithmetic whose result is a struct of two members.
    #[inline]
    pub const fn gives_pair(self) -> bool {
        self.traits().contains(Traits::PAIR)
    }

    /// Whether it is an integer division or remainder.
    #[inline]
    pub const fn is_division(self) -> bool {
        self.traits().contains(Traits::DIVISION)
    }

    /// Whether it rounds a float to a whole number.
    #[inline]
    pub const fn rounds(self) -> bool {
        self.traits().contains(Traits::ROUNDS)
    }

    /// Whether every device must give the exact result, correctly rounded.
    #[inline]
    pub const fn is_correctly_rounded(self) -> bool {
        self.traits().contains(Traits::PRECISE)
    }

    /// Whether it is pure, but takes a typical device several instructions.
    #[inline]
    pub const fn is_costly(self) -> bool {
        self.traits().contains(Traits::COSTLY)
    }

    /// Whether it makes a value that is known before specialisation: [`Op::Undef`] counts.
    #[inline]
    pub const fn is_constant(self) -> bool {
        matches!(self.family(), Family::Constant)
    }

    /// Whether it is a word, a text, a type or a list: an operand, but no value of the shader's.
    #[inline]
    pub const fn is_immediate(self) -> bool {
        matches!(self.family(), Family::Immediate)
    }

    /// Whether it is a marker, an exit or any other terminator.
    #[inline]
    pub const fn is_control(self) -> bool {
        matches!(self.effect(), Effect::Control)
    }

    /// Whether it opens, divides or closes a construct.
    #[inline]
    pub const fn is_marker(self) -> bool {
        matches!(self.family(), Family::Marker)
    }

    /// Whether it leads to a label, perhaps on a condition.
    #[inline]
    pub const fn is_exit(self) -> bool {
        matches!(self.family(), Family::Exit)
    }

    /// Whether it is a terminator that leads to no label, such as `return` or `discard`.
    #[inline]
    pub const fn leaves(self) -> bool {
        matches!(self.family(), Family::Return | Family::Halt)
    }

    /// Whether it ends the invocation, as `discard` does.
    #[inline]
    pub const fn halts(self) -> bool {
        matches!(self.family(), Family::Halt)
    }

    /// Whether nothing may follow it in its region.
    #[inline]
    pub const fn is_terminator(self) -> bool {
        matches!(self, Self::Exit) || self.leaves()
    }

    /// Whether it is a SPIR-V instruction that the IR carries without modelling it.
    #[inline]
    pub const fn is_opaque(self) -> bool {
        matches!(self.family(), Family::Opaque)
    }

    /// Whether its integers [keep their declared signs](Traits::KEEPS_SIGNS).
    #[inline]
    pub const fn keeps_signs(self) -> bool {
        self.traits().contains(Traits::KEEPS_SIGNS)
    }

    /// Whether passes must assume that it [touches all that it can reach](Traits::UNTRACKED).
    #[inline]
    pub const fn is_untracked(self) -> bool {
        self.traits().contains(Traits::UNTRACKED)
    }

    /// Whether it is [untracked](Self::is_untracked), and may write.
    #[inline]
    pub const fn clobbers(self) -> bool {
        self.is_untracked() && matches!(self.effect(), Effect::Write)
    }

    /// Whether it is an atomic access.
    #[inline]
    pub const fn is_atomic(self) -> bool {
        matches!(self.family(), Family::Atomic)
    }

    /// Whether [`evaluate`](crate::eval::evaluate) computes it.
    #[inline]
    pub const fn is_arithmetic(self) -> bool {
        use Family::*;
        matches!(
            self.family(),
            Select
                | Bitcast
                | Convert
                | Integer
                | Bitwise
                | BitField
                | Logical
                | IntCompare
                | FloatCompare
                | FloatTest
                | Float
                | Transcendental
                | Pack
                | Unpack
                | Geometric
                | Matrix
        )
    }

    /// Whether it compares two integers or two floats.
    #[inline]
    pub const fn is_comparison(self) -> bool {
        matches!(self.family(), Family::IntCompare | Family::FloatCompare)
    }

    /// Whether it is arithmetic that takes or gives a matrix.
    #[inline]
    pub const fn is_matrix(self) -> bool {
        matches!(self.family(), Family::Matrix)
    }

    /// Whether it is `ddx`, `ddy` or `fwidth`, of any precision.
    #[inline]
    pub const fn is_derivative(self) -> bool {
        matches!(self.family(), Family::Derivative)
    }

    /// Whether it reads a fragment shader's input at another position.
    #[inline]
    pub const fn interpolates(self) -> bool {
        matches!(self.family(), Family::Interpolate)
    }

    /// Whether its operands are those of a [`Tex`](crate::Tex).
    #[inline]
    pub const fn is_texture(self) -> bool {
        matches!(self.family(), Family::Sample | Family::Texel)
    }

    /// Whether it is a texture operation that takes a sampler, and floats for its coordinate.
    #[inline]
    pub const fn samples(self) -> bool {
        matches!(self.family(), Family::Sample)
    }

    /// Whether it works across a subgroup or a quad. Its first operand is then a scope.
    #[inline]
    pub const fn is_subgroup(self) -> bool {
        matches!(self.family(), Family::Vote | Family::Ballot | Family::Permute | Family::Reduce)
    }
}
