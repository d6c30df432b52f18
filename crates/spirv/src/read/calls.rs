//! Refuses recursion.
//!
//! The first function of a cycle is called, and calls itself or a later one. Front ends order their
//! functions so that none does both, and then no body need be searched.

use lapidary_ir::{Func, Table, verify};

use super::blocks::PendingFunction;
use super::ids::Def;
use super::words::Raw;
use super::{Parsed, Reader};

#[derive(Clone, Copy, Default)]
pub struct Part {
    is_called: bool,
    calls_ahead: bool,
}

/// Each function's part in the calls.
pub type Calls = Table<Part, Func>;

impl<'a> Reader<'a> {
    pub(super) fn call(&mut self, raw: Raw<'a>) -> Parsed {
        self.instruction(raw)?;
        if let Some(Def::Value { value, .. }) = raw.words.0.get(2).map(|&id| self.ids.get(id))
            && let (Some(caller), Some(callee)) = (self.flow.func, self.module.func(value))
        {
            self.calls[callee].is_called = true;
            self.calls[caller].calls_ahead |= callee >= caller;
        }
        Ok(())
    }

    pub(super) fn refuse_recursion(&mut self, functions: &[PendingFunction]) -> Parsed {
        if self.calls.values().any(|it| it.is_called && it.calls_ahead)
            && let Err(fault) = verify::callees_first(&self.module)
        {
            let holds_call =
                |it: &&PendingFunction| self.module.functions[it.func].body.contains(&fault.value);
            self.offset = functions.iter().find(holds_call).map_or(0, |it| it.offset);
            invalid!("{}", fault.cause);
        }
        Ok(())
    }
}
