//! Follows a walk through a body, to say whether an earlier point is still in scope.
//!
//! The body is cut into scopes at its markers. A point is in scope, and so dominates the point
//! at hand, for as long as its scope is open. Nothing that was recorded needs to be undone.

use lapidary_ir::{Control, Value};

/// A run of instructions that go out of scope together. The default one is always open.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ScopeId(u32);

struct Frame {
    /// How many scopes were open outside the construct.
    outside: usize,
    continuing: Option<Value>,
    /// How many stay open in the continuing part, once an exit has led there.
    at_first_continue: Option<usize>,
    /// The innermost loop that is or holds this construct.
    innermost_loop: Option<usize>,
}

pub struct Scopes {
    is_open: Vec<bool>,
    open: Vec<ScopeId>,
    frames: Vec<Frame>,
}

impl Default for Scopes {
    fn default() -> Self {
        // Enough for most shaders, whose time would show the growing.
        let (mut is_open, mut open) = (Vec::with_capacity(256), Vec::with_capacity(32));
        is_open.push(true);
        open.push(ScopeId::default());
        Self { is_open, open, frames: Vec::new() }
    }
}

impl Scopes {
    /// Closes all that the function before left open.
    pub fn start_function(&mut self) {
        self.restart(1);
    }

    #[inline]
    pub fn here(&self) -> ScopeId {
        self.open[self.open.len() - 1]
    }

    /// The scope just before the innermost construct.
    pub fn outside(&self) -> ScopeId {
        self.open[self.frames[self.frames.len() - 1].outside - 1]
    }

    #[inline]
    pub fn is_open(&self, scope: ScopeId) -> bool {
        self.is_open[scope.0 as usize]
    }

    /// Goes past a control instruction.
    pub fn pass(&mut self, control: Control) {
        let innermost_loop = self.frames.last().and_then(|frame| frame.innermost_loop);
        let outside = self.open.len();
        let frame = Frame { outside, continuing: None, at_first_continue: None, innermost_loop };
        let keep = match control {
            Control::Block { .. } | Control::If { .. } | Control::Switch { .. } => {
                self.frames.push(frame);
                outside
            }
            Control::Loop { continuing, .. } => {
                let (continuing, innermost_loop) = (Some(continuing), Some(self.frames.len()));
                self.frames.push(Frame { continuing, innermost_loop, ..frame });
                outside
            }
            Control::Else | Control::Case { .. } => self.frames[self.frames.len() - 1].outside,
            Control::Continuing { .. } => {
                self.frames[self.frames.len() - 1].at_first_continue.unwrap_or(outside)
            }
            Control::End { .. } => self.frames.pop().expect("the body verifies").outside,
            Control::Exit { label } | Control::ExitIf { label, .. } => {
                if let Some(at) =
                    innermost_loop.filter(|&at| self.frames[at].continuing == Some(label))
                {
                    let top_level = self.frames.get(at + 1).map_or(outside, |inner| inner.outside);
                    self.frames[at].at_first_continue.get_or_insert(top_level);
                }
                // A marker comes next, and starts a scope itself.
                if matches!(control, Control::Exit { .. }) {
                    return;
                }
                outside
            }
            Control::Leave => return,
        };
        self.restart(keep);
    }

    /// Leaves the innermost construct, whose last region has become a part of the one around it.
    pub fn dissolve(&mut self) {
        self.frames.pop();
        self.restart(self.open.len());
    }

    /// Has the innermost construct start later, so that what came before stays in scope at its end.
    /// `last` is the last scope that now lies outside it.
    pub fn start_construct_after(&mut self, last: ScopeId) {
        let frame = self.frames.last_mut().expect("a construct is open");
        frame.outside = frame.outside.max(self.open.partition_point(|scope| scope.0 <= last.0));
    }

    fn restart(&mut self, keep: usize) {
        self.open[keep..].iter().for_each(|scope| self.is_open[scope.0 as usize] = false);
        self.open.truncate(keep);
        self.open.push(ScopeId(self.is_open.len() as u32));
        self.is_open.push(true);
    }
}
