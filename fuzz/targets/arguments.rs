//! spirv-opt's arguments, one to a line, and after a zero byte a module to run them on.

#![no_main]

use lapidary_compat::Command;
use libfuzzer_sys::{fuzz_mutator, fuzz_target};

fuzz_target!(|bytes: &[u8]| {
    let mut parts = bytes.splitn(2, |&byte| byte == 0);
    let text = String::from_utf8_lossy(parts.next().unwrap_or_default());
    // It would read whatever file the fuzzer names.
    if text.contains("-Oconfig") {
        return;
    }
    let arguments = text.lines().chain(["-o", "-"]).map(Into::into);
    let Ok(Command::Run { mut request, .. }) = Command::parse(arguments) else { return };
    (request.options.verify, request.options.strict) = (true, true);
    let words = lapidary_fuzz::words(parts.next().unwrap_or_default());
    if let Err(cause) = request.run(&words, drop) {
        assert!(!cause.starts_with("internal error"), "{cause}");
    }
});

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    lapidary_fuzz::mutate(data, size, max_size, seed)
});
