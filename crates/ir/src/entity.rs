//! Handles into a module's tables.

use std::fmt;
use std::num::NonZeroU32;

use cranelift_entity::{EntityRef, SecondaryMap};

/// A dense side table. Keys that were never written read as the default.
pub type Table<T, K = Value> = SecondaryMap<K, T>;

macro_rules! handle {
    ($(#[$doc:meta])* $name:ident, $prefix:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(NonZeroU32); // Non-zero, so that an `Option` of it takes four bytes.

        impl $name {
            /// The handle of the entry at `index`.
            #[inline]
            pub const fn at(index: usize) -> Self {
                Self(NonZeroU32::MIN.saturating_add(index as u32))
            }

            /// Its place in the table.
            #[inline]
            pub const fn index(self) -> usize {
                self.0.get() as usize - 1
            }
        }

        impl EntityRef for $name {
            #[inline]
            fn new(index: usize) -> Self {
                Self::at(index)
            }

            #[inline]
            fn index(self) -> usize {
                Self::index(self)
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, concat!($prefix, "{}"), Self::index(*self))
            }
        }
    };
}

handle! {
    /// An instruction, and the value that it makes.
    Value, "%"
}
impl Value {
    /// One more than its index, as it is stored.
    #[inline]
    pub(crate) const fn number(self) -> usize {
        self.0.get() as usize
    }
}

handle! {
    /// An interned type.
    Type, "type"
}
handle! {
    /// A struct's definition. Two structs with the same members are still different types.
    Struct, "struct"
}
handle! {
    /// A function. [`Module::retain_functions`](crate::Module::retain_functions) renumbers them.
    Func, "fn"
}
handle! {
    /// A [record](crate::debug::Record) of debug info.
    RecordId, "record"
}
handle! {
    /// A [stretch](crate::debug::Span) of source.
    SpanId, "span"
}
