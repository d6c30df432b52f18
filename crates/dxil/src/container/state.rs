//! `PSV0`: what the runtime checks when it makes a pipeline, without reading the bitcode.

use lapidary_direct3d::container::{Features, words_of};
use lapidary_direct3d::ports::Side;
use lapidary_direct3d::signature::{Interpolation, SystemValue};
use lapidary_direct3d::stage::Stage;

use super::Program;
use super::signature::Entry;
use crate::select::ENTRY_NAME;

/// The sizes of its records, in bytes.
const RUNTIME_INFO: u32 = 52;
const RESOURCE: u32 = 24;
const ELEMENT: u32 = 16;

pub fn encode(program: &Program) -> Vec<u32> {
    let (mut names, mut indices, mut elements) = (vec![0], Vec::new(), Vec::new());
    for entry in program.signatures.iter().flat_map(|it| &it.entries) {
        elements.extend(element(entry, &mut names, &mut indices));
    }
    let entry_name = names.len() as u32;
    names.extend(ENTRY_NAME.bytes().chain([0]));

    let mut words = vec![RUNTIME_INFO];
    words.extend(of_stage(program));
    // Any number of lanes in a wave will do.
    words.extend([0, u32::MAX]);
    words.extend(words_of(&counts(program)));
    words.extend(program.modes.group.unwrap_or_default());
    words.push(entry_name);

    words.push(program.resources.len() as u32);
    words.extend((!program.resources.is_empty()).then_some(RESOURCE));
    for letter in ['b', 's', 't', 'u'] {
        let class = program.resources.iter().filter(|it| it.bound.binding.kind.letter() == letter);
        words.extend(class.flat_map(|it| it.state()));
    }

    words.push(names.len().next_multiple_of(4) as u32);
    words.extend(words_of(&names).chain([indices.len() as u32]).chain(indices));
    words.extend((!elements.is_empty()).then_some(ELEMENT).into_iter().chain(elements));
    program.append_tables(&mut words);
    words
}

fn of_stage(program: &Program) -> [u32; 4] {
    let (inputs, outputs) =
        (&program.signature(Side::Input).entries, &program.signature(Side::Output).entries);
    let has =
        |entries: &[Entry], value| entries.iter().any(|it| it.first().system_value == Some(value));
    let has_position = has(outputs, SystemValue::Position).into();
    match (&program.modes.patches, &program.modes.geometry) {
        (Some(patches), _) if let Some(hull) = patches.hull => {
            [hull.input_points, patches.points, patches.domain as u32, hull.output as u32]
        }
        (Some(patches), _) => [patches.points, has_position, patches.domain as u32, 0],
        (_, Some(geometry)) => {
            [geometry.input as u32, geometry.output as u32, geometry.stream_mask(), has_position]
        }
        _ if program.modes.stage == Stage::Pixel => {
            let writes_depth = outputs.iter().any(|it| it.first().semantic.starts_with("SV_Depth"));
            let at_samples =
                [Interpolation::Sample, Interpolation::NoPerspectiveSample].map(|it| it as u8);
            let runs_per_sample = has(inputs, SystemValue::SampleIndex)
                || inputs.iter().any(|it| at_samples.contains(&it.interpolation));
            [u32::from(writes_depth) | u32::from(runs_per_sample) << 8, 0, 0, 0]
        }
        _ => [has_position, 0, 0, 0],
    }
}

/// The stage, and the sizes of the signatures.
fn counts(program: &Program) -> Vec<u8> {
    let [inputs, outputs, constants] = &program.signatures;
    let of_stage = program.modes.geometry.as_ref().map_or(constants.rows(0), |it| it.max_vertices);
    let mut bytes =
        vec![program.modes.stage as u8, program.features.contains(Features::VIEW_ID).into()];
    bytes.extend((of_stage as u16).to_le_bytes());
    bytes.extend(program.signatures.iter().map(|it| it.entries.len() as u8));
    bytes.extend(
        [inputs.rows(0)].into_iter().chain((0..4).map(|it| outputs.rows(it))).map(|it| it as u8),
    );
    bytes
}

/// The record of an entry. Its name and its indices go into tables, and a system value has no name.
fn element(entry: &Entry, names: &mut Vec<u8>, indices: &mut Vec<u32>) -> [u32; 4] {
    let (first, own) = (entry.first(), Vec::from_iter(entry.rows.iter().map(|it| it.index)));
    let name = if entry.kind == 0 { names.len() } else { 0 };
    names.extend(first.semantic.bytes().chain([0]).filter(|_| entry.kind == 0));
    let start = indices.windows(own.len()).position(|it| it == own).unwrap_or_else(|| {
        indices.extend(&own);
        indices.len() - own.len()
    });
    let placement = entry.register().map_or(0, |_| 0x40 | entry.first_column() << 4);
    let shape = [
        own.len() as u8,
        entry.register().unwrap_or(0) as u8,
        entry.columns() | placement,
        entry.kind,
    ];
    let traits = [first.component as u8, entry.interpolation, (first.stream as u8) << 4, 0];
    [name as u32, start as u32, u32::from_le_bytes(shape), u32::from_le_bytes(traits)]
}
