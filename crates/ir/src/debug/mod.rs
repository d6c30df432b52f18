//! Source-level debug info, `NonSemantic.Shader.DebugInfo`, in tables beside the code.
//!
//! Nothing here is an instruction or a use, so it cannot change what a pass does.
//!
//! - What describes the source, such as types, scopes and variables, is a list of [`Record`]s.
//! - Each instruction has a [`Site`], which copies and replacements inherit as they do its line.
//! - A [`Mark`] hangs on an instruction, and says what a variable holds after it. Every load and
//!   store of a variable gets one from the start, so no pass has to know which variables it frees.
//!
//! A [`Snapshot`] keeps marks in place across a pass, and a [`Placer`] picks those worth writing.

mod follow;
mod place;
mod track;

pub use self::follow::Snapshot;
pub use self::place::{Placed, Placer};
pub use crate::debug_info::{
    DebugInfo, Event, FORWARD_REFERENCES, Mark, Operand, Record, Site, Span, kind,
};
pub use crate::entity::{RecordId, SpanId};
