//! Reads SPIR-V into lapidary's IR and writes it back. Neither direction optimises.
//!
//! The reader refuses bad ids, operand types, dominance and nesting, so that whatever it accepts
//! passes the IR's verifier. Of a client API's rules it checks none: [`check_declared`] and
//! [`check_layouts`] are there for those who want the two that builds rely on. A front end that builds
//! its own module has [`declare_needs`] fill in the header.

mod definitions;
mod header;
mod layout;
mod mapping;
mod needs;
mod read;
mod write;

pub use header::MAGIC;
pub use layout::{LayoutFeatures, check_layouts};
pub use needs::{NeedsVersion, check_declared, declare_needs};
pub use read::{Input, ReadError, peek_header, read, read_before_legalisation};
pub use write::{TooLarge, inexpressible, write};
