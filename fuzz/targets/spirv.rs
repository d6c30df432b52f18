//! The SPIR-V reader, and then a whole pipeline. The header's reserved word picks which.

#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target};

fuzz_target!(|bytes: &[u8]| {
    let words = lapidary_fuzz::words(bytes);
    lapidary_fuzz::compile(&words, words.get(4).copied().unwrap_or(0));
});

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    lapidary_fuzz::mutate(data, size, max_size, seed)
});
