//! A damaged module is refused, or else becomes IR that verifies and can be written. Nothing panics.

use std::panic::catch_unwind;

use fastrand::Rng;
use lapidary_generate::Program;
use lapidary_grammar::instructions;
use lapidary_ir::{Ids, verify};
use lapidary_spirv::{ReadError, read, write};

use crate::round_trip::SAMPLES;

/// Most changes keep the module a list of instructions, so that they get past the first checks.
fn mutate(words: &mut Vec<u32>, rng: &mut Rng) {
    let spans: Vec<_> =
        instructions(words).map(|(at, _, operands)| at..at + 1 + operands.len()).collect();
    let (Some(span), Some(other)) = (rng.choice(&spans).cloned(), rng.choice(&spans).cloned())
    else {
        return;
    };
    let at = rng.usize((span.start + 1).min(span.end - 1)..span.end);
    match rng.u32(..16) {
        0..4 => words[at] = rng.u32(..words[3]),
        4..7 => words[at] = words[at].wrapping_add_signed(rng.i32(-4..=4)),
        7 => words[at] ^= 1 << rng.u32(..32),
        8 => words[span.start] = words[span.start] & !0xffff | words[other.start] & 0xffff,
        9 => words[span.start] = words[span.start] & !0xffff | rng.u32(..404),
        10 => _ = words.drain(span),
        11 => {
            words.insert(span.end, rng.u32(..words[3]));
            words[span.start] += 1 << 16;
        }
        12 => {
            words[span.start] -= 1 << 16;
            words.remove(span.end - 1);
        }
        13 => words.truncate(at),
        _ if span.start < other.start => words[span.start..other.end].rotate_left(span.len()),
        _ => words[other.start..span.end].rotate_right(span.len()),
    }
}

/// Whether the reader takes it.
fn survives(words: &[u32]) -> bool {
    // These see a module before the reader has refused it.
    _ = lapidary_spirv::check_declared(words, true);
    _ = lapidary_spirv::check_layouts(words, Default::default());
    match read(words) {
        Ok(mut input) => {
            verify::module(&input.module).unwrap();
            // Renumbering reads every word that was written by the grammar.
            input.module.header.ids = Ids::Compact;
            input.module.header.is_trimmed = words.len().is_multiple_of(2);
            verify::module(&read(&write(&input.module).unwrap()).unwrap().module).unwrap();
            return true;
        }
        Err(ReadError::Invalid { offset, .. }) => assert!(offset <= words.len()),
        Err(_) => {}
    }
    false
}

#[test]
fn damage_is_refused_or_harmless() {
    let count = std::env::var("LAPIDARY_MUTATIONS").map_or(20_000, |count| count.parse().unwrap());
    let samples = SAMPLES.map(crate::write);
    let programs: Vec<_> =
        (0..100).map(|seed| write(&Program::new(seed).module).unwrap()).collect();
    let (mut accepted, mut failed) = (0, Vec::new());
    for seed in 0..count {
        let mut rng = Rng::with_seed(seed);
        let originals = if seed % 4 == 0 { &programs[..] } else { &samples };
        let mut words = rng.choice(originals).unwrap().clone();
        (0..rng.u32(1..=2)).for_each(|_| mutate(&mut words, &mut rng));
        match catch_unwind(|| survives(&words)) {
            Ok(taken) => accepted += u64::from(taken),
            Err(_) => failed.push(seed),
        }
    }
    assert!(failed.is_empty(), "the seeds {failed:?} fail");
    assert!((count / 20..count / 2).contains(&accepted), "{accepted} of {count} were accepted");
}
