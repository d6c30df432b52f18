//! The macros that keep the generated tables short.

/// A number with named values. The type supplies `name`.
macro_rules! named_numbers {
    ($doc:expr, $type:ident { $($name:ident = $value:literal,)* }) => {
        #[doc = $doc]
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $type(pub u32);

        #[allow(non_upper_case_globals, missing_docs, reason = "the specification names and documents these")]
        impl $type {
            $(pub const $name: Self = Self($value);)*
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                match self.name() {
                    Some(name) => f.pad(name),
                    None => std::fmt::Display::fmt(&self.0, f),
                }
            }
        }

        impl std::fmt::Debug for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                std::fmt::Display::fmt(self, f)
            }
        }
    };
}

/// `EnumKind`, and a type for each of its variants.
macro_rules! enumerations {
    ($($type:ident $values:tt)*) => {
        /// An enumeration or a mask of the grammar.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum EnumKind {
            $(#[doc = concat!("A [`", stringify!($type), "`].")] $type,)*
        }

        $(
            named_numbers!(concat!("SPIR-V's `", stringify!($type), "`."), $type $values);

            impl $type {
                /// Its name in the grammar. Several bits of a mask have none.
                pub fn name(self) -> Option<&'static str> {
                    Some(EnumKind::$type.enumerant(self.0)?.name)
                }

                /// The value with this name or alias.
                pub fn from_name(name: &str) -> Option<Self> {
                    Some(Self(EnumKind::$type.enumerant_named(name)?.value))
                }
            }
        )*
    };
}

/// Operands, each a `Kind` with an optional `?` or `*`: `operands![(Id) (Enum(MemoryAccess) ?)]`.
macro_rules! operands {
    (@count) => { Count::One };
    (@count ?) => { Count::Optional };
    (@count *) => { Count::Any };
    (@one Enum($kind:ident) $($count:tt)?) => {
        Operand { kind: Kind::Enum(EnumKind::$kind), count: operands!(@count $($count)?) }
    };
    (@one $kind:ident $($count:tt)?) => { Operand { kind: Kind::$kind, count: operands!(@count $($count)?) } };
    ($(($($operand:tt)*))*) => { &[$(operands!(@one $($operand)*)),*] };
}

/// Rows of `name class has_type has_result requirement [operands]`.
macro_rules! instruction_rows {
    ($($name:literal $class:ident $has_type:literal $has_result:literal $requirement:literal [$($operand:tt)*])*) => {
        [$(Instruction { name: $name, class: InstructionClass::$class, has_type: $has_type, has_result: $has_result, requirement: $requirement, operands: operands![$($operand)*] }),*]
    };
}

/// Rows of `name value requirement [parameters]`.
macro_rules! enumerant_rows {
    ($($name:literal $value:literal $requirement:literal [$($operand:tt)*])*) => {
        &[$(Enumerant { name: $name, value: $value, requirement: $requirement, parameters: operands![$($operand)*] }),*]
    };
}

/// Rows of `since, [capabilities] [extensions]`.
macro_rules! requirement_rows {
    ($($since:expr, [$($capability:ident)*] [$($extension:literal)*])*) => {
        [$(Requirement { since: $since, capabilities: &[$(Capability::$capability),*], extensions: &[$($extension),*] }),*]
    };
}
