//! Has an interrupt end the program between two files, so that it leaves no part of one.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;

pub use system::handle;

const MESSAGE: &str = "error: interrupted; each file that was written is whole\n";
const EXIT_CODE: i32 = 130;

/// [`WRITER`] for each thread that has a temporary file, and [`INTERRUPTED`] once a signal has come.
/// Whoever brings it to `INTERRUPTED` alone ends the program.
static STATE: AtomicUsize = AtomicUsize::new(0);
const INTERRUPTED: usize = 1;
const WRITER: usize = 2;

/// An interrupt waits until this is dropped. A thread may have only one.
pub struct Hold(());

impl Hold {
    /// Never returns if an interrupt has come already.
    pub fn new() -> Self {
        let join = |state| (state & INTERRUPTED == 0).then_some(state + WRITER);
        while STATE.fetch_update(SeqCst, SeqCst, join).is_err() {
            std::thread::park();
        }
        Self(())
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        if STATE.fetch_sub(WRITER, SeqCst) == WRITER + INTERRUPTED {
            system::leave();
        }
    }
}

fn interrupt() {
    if STATE.fetch_or(INTERRUPTED, SeqCst) == 0 {
        system::leave();
    }
}

/// A handler, since starting and ending a thread that waits takes a sixth of a small run.
#[cfg(unix)]
#[allow(unsafe_code)]
mod system {
    use libc::{SIG_IGN, c_int, sighandler_t};

    /// Takes over the signals that would end the program.
    pub fn handle() {
        extern "C" fn handler(_: c_int) {
            crate::signals::interrupt();
        }

        // Those that whoever started us has ignored, as `nohup` does, must stay so.
        for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP] {
            if !is_ignored(signal) {
                // SAFETY: the handler uses only an atomic, `write` and `_exit`, which are signal-safe.
                unsafe { libc::signal(signal, handler as extern "C" fn(c_int) as sighandler_t) };
            }
        }
        // Passing the limit on a file's size is then an error like a full disk.
        // SAFETY: no code runs for an ignored signal.
        unsafe { libc::signal(libc::SIGXFSZ, SIG_IGN) };
    }

    fn is_ignored(signal: c_int) -> bool {
        // SAFETY: zeros are a valid `sigaction`, and with no new action the call only fills it in.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &mut action);
            action.sa_sigaction == SIG_IGN
        }
    }

    pub fn leave() -> ! {
        // SAFETY: the pointer and the length are those of one string.
        unsafe {
            libc::write(
                libc::STDERR_FILENO,
                crate::signals::MESSAGE.as_ptr().cast(),
                crate::signals::MESSAGE.len(),
            );
            libc::_exit(crate::signals::EXIT_CODE)
        }
    }
}

#[cfg(not(unix))]
mod system {
    /// Takes over the signals that would end the program.
    pub fn handle() {
        // Without a handler an interrupt only ends the program less tidily.
        _ = ctrlc::set_handler(crate::signals::interrupt);
    }

    pub fn leave() -> ! {
        crate::output::say(crate::signals::MESSAGE.trim_end());
        std::process::exit(crate::signals::EXIT_CODE)
    }
}
