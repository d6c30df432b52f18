//! Changes source text a token or a line at a time, so that most results still reach the type checker.

use std::ops::Range;

use fastrand::Rng;

/// Numbers at the edges of what sizes, offsets and indices can be.
const NUMBERS: [&str; 12] = [
    "0",
    "1",
    "2",
    "3",
    "-1",
    "33",
    "65536",
    "2147483647",
    "0x80000000",
    "4294967295u",
    "1e39",
    "true",
];

/// A mutator for libFuzzer. One change in four is libFuzzer's own.
pub fn mutate_tokens(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let (mut rng, text) = (Rng::with_seed(seed.into()), &data[..size]);
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let mut tokens = ranges(text.chunk_by(|a, b| is_word(a) && is_word(b)));
    tokens.retain(|it| !text[it.start].is_ascii_whitespace());
    if tokens.is_empty() || rng.u8(..4) == 0 {
        return libfuzzer_sys::fuzzer_mutate(data, size, max_size);
    }
    let lines = ranges(text.split_inclusive(|&byte| byte == b'\n'));
    let words: Vec<_> = tokens.iter().filter(|it| is_word(&text[it.start])).cloned().collect();
    let pool = match rng.u8(..4) {
        0 => &lines,
        1 => &tokens,
        _ if words.is_empty() => &tokens,
        _ => &words,
    };
    let [place, other] = [(); 2].map(|()| pool[rng.usize(..pool.len())].clone());
    let replacement = match rng.u8(..8) {
        0 => Vec::new(),
        1 => NUMBERS[rng.usize(..NUMBERS.len())].into(),
        2 | 3 => [&text[other], b" ", &text[place.clone()]].concat(),
        _ => text[other].into(),
    };
    let changed = [&text[..place.start], &replacement, &text[place.end..]].concat();
    let size = changed.len().min(max_size);
    data[..size].copy_from_slice(&changed[..size]);
    size
}

/// Where consecutive pieces lie.
fn ranges<'a>(pieces: impl Iterator<Item = &'a [u8]>) -> Vec<Range<usize>> {
    let mut end = 0;
    let range = |piece: &[u8]| {
        end += piece.len();
        end - piece.len()..end
    };
    pieces.map(range).collect()
}
