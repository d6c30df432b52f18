//! Damages each part of an output in turn, and requires that a judge notices.

use anyhow::{Context, Result, anyhow};
use lapidary::{Input, Request, source};
use lapidary_direct3d::container::{self, Tag};
use lapidary_judges::files;

use super::super::model::{Compiled, Source, Subject};
use super::super::round_trip::{ENTRY, RoundTrip};
use super::Dxil;
use super::microsoft::{HASH, PROGRAM, ROOT_SIGNATURE, part};
use crate::setting::Setting;

const PLANTED_IN: &str = "#version 450
    layout(binding = 0) uniform Scale { uvec4 scale; };
    layout(binding = 1) uniform Bias { uvec4 bias; };
    layout(location = 0) flat in uvec4 at;
    layout(location = 0) out uvec4 colour;
    void main() { colour = (at + bias) * scale; }";

/// The name of a fault, the part that it is planted in, and the word whose last bit is flipped.
const FLIPS: [(&str, Tag, usize); 4] = [
    ("a feature flag", *b"SFI0", 0),
    ("an input's register", *b"ISG1", 7),
    ("an output's mask", *b"OSG1", 8),
    ("the stage of the pipeline's state", *b"PSV0", 7),
];

const DIFFERS: &str = "the device computes otherwise";

/// Gives how many faults were planted.
pub fn plant(model: &Dxil, round_trip: &RoundTrip) -> Result<usize> {
    let microsoft = model.microsoft;
    let (front_end, options) = (source::Options::default(), Setting::O.options());
    let compile = |text: &str| -> Result<_> {
        let input = Input::source(text, "planted.frag", &front_end);
        Ok(files::words(&Request::new(input, &options).compile().code?.to_bytes()))
    };
    let words = &compile(PLANTED_IN)?;
    let (module, source) = (lapidary_spirv::read(words)?.module, Source::new(words, ENTRY, &[])?);
    let (sound, listing) =
        (round_trip.model.compile(&source)?, model.output(&source, false)?.listing());
    let run = |compiled: Compiled| {
        let subject = Subject { words, entries: vec![(ENTRY.into(), compiled)] };
        round_trip.compare(&module, &subject)?.map_or(Ok(()), |it| Err(anyhow!("{it}")))
    };
    run(sound.clone())?;

    let mut noticed = 0;
    // The message must start as that of the judge that is meant to notice.
    let mut notice = |name: &str, start: &str, verdict: Result<()>| {
        let error = verdict.err().with_context(|| format!("a fault in {name} goes unnoticed"))?;
        noticed += 1;
        if error.to_string().starts_with(start) { Ok(()) } else { Err(error) }
    };
    for (name, tag, word) in FLIPS {
        let bytes = with_part(&sound.bytes, tag, |part| part[word] ^= 1)?;
        notice(name, "validator 1.8", microsoft.validate(&bytes))?;
        notice(name, "validator 1.10", microsoft.validate_and_hash(&bytes))?;
    }
    let mut bytes = sound.bytes.clone();
    bytes[HASH.start] ^= 1;
    notice("the hash", "the validator writes", microsoft.validate_and_hash(&bytes))?;

    let other = compile(&PLANTED_IN.replace("binding = 1", "set = 1, binding = 1"))?;
    let other = model.output(&Source::new(&other, ENTRY, &[])?, true)?.bytes;
    let misfit = part(&other, ROOT_SIGNATURE)?;
    let bytes = with_part(&model.output(&source, true)?.bytes, ROOT_SIGNATURE, |it| *it = misfit)?;
    notice("the root signature", "validator 1.8", microsoft.validate_root_signature(&bytes))?;

    let bytes = with_part(&sound.bytes, PROGRAM, |part| part[0] ^= 1)?;
    notice("the shader model", "the program has", microsoft.agree(&bytes, &listing, &sound.map))?;
    let wrong = listing.replacen("= add", "= xor", 1);
    notice("the listing", "the listing has", microsoft.agree(&sound.bytes, &wrong, &sound.map))?;
    let bytes = microsoft.older.assemble(&wrong)?.map_err(|why| anyhow!(why))?;
    notice("an instruction", DIFFERS, run(Compiled { bytes, ..sound.clone() }))?;

    let mut map = sound.map.clone();
    map.bindings[0].count += 1;
    notice("a range of the map", "the map has", microsoft.agree(&sound.bytes, &listing, &map))?;
    let mut swapped = sound;
    swapped.map.bindings.iter_mut().for_each(|it| it.slot ^= 1);
    notice("the map's registers", DIFFERS, run(swapped))?;
    Ok(noticed)
}

/// The container with one part changed, and the right hash.
fn with_part(bytes: &[u8], tag: Tag, change: impl FnOnce(&mut Vec<u32>)) -> Result<Vec<u8>> {
    let mut parts = container::read(bytes).map_err(|why| anyhow!(why))?;
    change(&mut parts.iter_mut().find(|it| it.0 == tag).context("a part is missing")?.1);
    Ok(container::write(&Vec::from_iter(parts.iter().map(|it| (it.0, &it.1[..])))))
}
