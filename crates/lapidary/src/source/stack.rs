//! Gives a front end a stack of its own, since an overflow would abort the process.

use std::panic::resume_unwind;
use std::thread;

/// Works on a thread with a stack of so many bytes. Only the pages that it uses take memory.
pub(super) fn run<T: Send>(bytes: usize, work: impl FnOnce() -> T + Send) -> Result<T, String> {
    // WebAssembly has no threads. There an overflow is a trap, which the host can catch.
    if cfg!(target_family = "wasm") {
        return Ok(work());
    }
    thread::scope(|scope| {
        match thread::Builder::new().stack_size(bytes).spawn_scoped(scope, work) {
            Ok(thread) => Ok(thread.join().unwrap_or_else(|panic| resume_unwind(panic))),
            Err(error) => Err(format!("cannot start a thread for the front end: {error}")),
        }
    })
}
