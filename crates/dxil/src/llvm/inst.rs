//! What a value is, with the numbers and the names that LLVM gives its operations.

use lapidary_direct3d::numbered;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// An integer or a float, with its bits in place of operands.
    Scalar,
    Undef,
    /// An array or a struct that is all zeros.
    Zero,
    /// `(members...)`
    Aggregate,
    /// An [`ElementPointer`](Self::ElementPointer) whose operands are all constants.
    ElementAddress,
    /// A global, with its initial value if it has one.
    Variable {
        is_constant: bool,
    },
    Function(Attributes),

    Binary(Binary),
    Cast(Cast),
    Compare(Predicate),
    /// `(condition, yes, no)`
    Select,
    /// A member of a struct.
    Extract(u8),
    /// `(function, arguments...)`
    Call,
    /// An operand for each predecessor of its block.
    Phi,
    /// `(1)`
    Alloca,
    /// `(array, 0, index)`
    ElementPointer,
    Load,
    /// `(pointer, value)`
    Store,
    /// `(pointer, value)`
    Atomic(Atomic),
    /// `(pointer, expected, new)`
    CompareExchange,

    Return,
    /// With a condition if its block has two successors.
    Branch,
    /// `(selector, cases...)`. The first successor is the default.
    Switch,
}

impl Kind {
    pub fn is_constant(self) -> bool {
        use Kind::*;
        matches!(self, Scalar | Undef | Zero | Aggregate | ElementAddress)
    }

    pub fn is_global(self) -> bool {
        matches!(self, Self::Variable { .. } | Self::Function(_))
    }
}

numbered! {
    /// An operation on two numbers. Floats use `Add`, `Sub`, `Mul` and `SDiv`.
    Binary {
        0 Add "add", 1 Sub "sub", 2 Mul "mul", 3 UDiv "udiv", 4 SDiv "sdiv", 5 URem "urem",
        6 SRem "srem", 7 Shl "shl", 8 LShr "lshr", 9 AShr "ashr", 10 And "and", 11 Or "or",
        12 Xor "xor",
    }
}

numbered! {
    /// A conversion.
    Cast {
        0 Trunc "trunc", 1 ZExt "zext", 2 SExt "sext", 3 FToU "fptoui", 4 FToS "fptosi",
        5 UToF "uitofp", 6 SToF "sitofp", 7 FTrunc "fptrunc", 8 FExt "fpext", 11 Bits "bitcast",
    }
}

numbered! {
    /// A comparison. Those of floats come first.
    Predicate {
        1 FEq "oeq", 4 FLt "olt", 5 FLe "ole", 6 FNe "one", 9 FEqU "ueq", 12 FLtU "ult",
        13 FLeU "ule", 14 FNeU "une",
        32 Eq "eq", 33 Ne "ne", 36 ULt "ult", 37 ULe "ule", 40 SLt "slt", 41 SLe "sle",
    }
}

numbered! {
    /// What `atomicrmw` does.
    Atomic {
        0 Exchange "xchg", 1 Add "add", 3 And "and", 5 Or "or", 6 Xor "xor", 7 SMax "max",
        8 SMin "min", 9 UMax "umax", 10 UMin "umin",
    }
}

numbered! {
    /// The sets of attributes that a function can have.
    Attributes {
        0 None "",
        1 NoUnwind "nounwind",
        2 ReadNone "nounwind readnone",
        3 ReadOnly "nounwind readonly",
        4 NoDuplicate "noduplicate nounwind",
        5 KeepsDenormals "\"fp32-denorm-mode\"=\"preserve\"",
        6 FlushesDenormals "\"fp32-denorm-mode\"=\"ftz\"",
    }
}
