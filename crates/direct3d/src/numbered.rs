//! Enumerations that the formats give numbers to.

/// Defines an enumeration whose variants have a number in the file and a name in a listing.
#[macro_export]
macro_rules! numbered {
    ($(#[$doc:meta])* $ty:ident { $($number:literal $variant:ident $name:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum $ty {
            $(#[doc = concat!("`", $name, "`")] $variant = $number,)*
        }

        impl $ty {
            /// The one of this number, if there is one.
            pub fn from_number(number: u32) -> Option<Self> {
                match number {
                    $($number => Some(Self::$variant),)*
                    _ => None,
                }
            }

            /// Its name in a listing.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }
        }
    };
}
