//! Gives the compiler a stack of its own, since an engine's threads and fibres have small ones.
//!
//! The work stays on the caller's thread, and a callback goes back to the caller's stack, whose
//! bounds the runtimes of other languages check.

pub use self::platform::{HAS_OWN_STACK, on_callers_stack, on_own_stack};

#[cfg(any(target_arch = "x86_64", target_arch = "x86", all(unix, target_arch = "aarch64")))]
mod platform {
    use std::cell::Cell;
    use std::ptr::null;

    use corosensei::stack::DefaultStack;
    use corosensei::{ScopedCoroutine, Yielder};

    use crate::guarded;

    /// Whether stacks can be switched on this platform.
    pub const HAS_OWN_STACK: bool = true;

    /// The limits on input are set for 2 MiB of optimised frames. Only pages in use take memory.
    const BYTES: usize = if cfg!(debug_assertions) { 64 << 20 } else { 8 << 20 };

    thread_local! {
        /// The way back to the caller's stack, while this thread is on another.
        static CALLER: Cell<*const Yielder<(), ()>> = const { Cell::new(null()) };
        /// The stack of this thread's last call. A new one would cost as much as a small shader.
        static SPARE: Cell<Option<DefaultStack>> = const { Cell::new(None) };
    }

    /// Does some work on a stack that no input can overflow, and keeps a panic from crossing into C.
    pub fn on_own_stack<T>(work: impl FnOnce() -> Result<T, String>) -> Result<T, String> {
        // A thread that is ending has no spare.
        let stack = SPARE.try_with(Cell::take).ok().flatten();
        let stack = stack.map_or_else(|| DefaultStack::new(BYTES), Ok);
        let mut stack = stack.map_err(|error| format!("cannot get a stack: {error}"))?;
        let coroutine = ScopedCoroutine::with_stack(&mut stack, |caller, ()| {
            let outer = CALLER.replace(caller);
            let outcome = guarded(work);
            CALLER.set(outer);
            outcome
        });
        let outcome = coroutine.scope(|mut it| it.resume(()).as_return());
        _ = SPARE.try_with(|spare| spare.set(Some(stack)));
        outcome.expect("it never yields")
    }

    /// Calls the caller's code from within [`on_own_stack`].
    pub fn on_callers_stack<T>(call: impl FnOnce() -> T) -> T {
        struct SameThread<F>(F);
        // SAFETY: it is called on this thread. The bound only keeps the yielder out of the call,
        // which cannot name it.
        unsafe impl<F> Send for SameThread<F> {}

        let (caller, call) = (CALLER.replace(null()), SameThread(call));
        let call = move || ({ call }.0)();
        // SAFETY: it is set only while the coroutine that it belongs to is running.
        let outcome = match unsafe { caller.as_ref() } {
            Some(caller) => caller.on_parent_stack(call),
            None => call(),
        };
        CALLER.set(caller);
        outcome
    }
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "x86", all(unix, target_arch = "aarch64"))))]
mod platform {
    /// Whether stacks can be switched on this platform.
    pub const HAS_OWN_STACK: bool = false;

    /// Does some work on the caller's stack, and keeps a panic from crossing into C.
    pub fn on_own_stack<T>(work: impl FnOnce() -> Result<T, String>) -> Result<T, String> {
        crate::guarded(work)
    }

    /// Calls the caller's code.
    pub fn on_callers_stack<T>(call: impl FnOnce() -> T) -> T {
        call()
    }
}
