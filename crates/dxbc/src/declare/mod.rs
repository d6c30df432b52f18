//! Gives resources their slots, and declares all that the finished code uses.

mod pass_through;
mod ports;
mod stages;

use std::collections::BTreeMap;

use lapidary_backend::{BindingMap, Error};
use lapidary_direct3d::bindings::{self, Kind, Map};
use lapidary_direct3d::resources::BoundResource;
use lapidary_direct3d::shifts::Shift;

use crate::container::{Component, Container, Element, Features, reflection};
use crate::machine::{
    File, Instruction, Lanes, Opcode, Program, Register, Stage, SystemValue, Traits, control,
    limits,
};
use crate::select::{Selected, too_many_temps};
use crate::validate;

/// What the code does with one register.
#[derive(Clone, Copy, Default)]
struct Use {
    lanes: u8,
    /// One more than the greatest constant index.
    reach: u32,
    is_dynamic: bool,
}

type Uses = BTreeMap<(File, u32), Use>;

/// The registers of a file that the code uses, in order.
fn used(uses: &Uses, file: File) -> impl Iterator<Item = u32> {
    uses.range((file, 0)..=(file, u32::MAX)).map(|(key, _)| key.1)
}

/// `temps` has the number of `r` registers in each phase, if there were enough.
pub fn finish(
    mut shader: Selected,
    temps: Option<Vec<u32>>,
    chosen: &BindingMap,
    shifts: &[Shift],
    reflects: bool,
) -> Result<(Container, Map), Error> {
    let (stage, mut temps) = (shader.stage, temps.ok_or_else(too_many_temps)?);
    let uses = survey(shader.phases.iter().flatten());
    let shared: Vec<_> =
        used(&uses, File::Shared).map(|it| (it, shader.shared[it as usize])).collect();
    if shared.iter().map(|it| it.1).sum::<u32>() > limits::SHARED_BYTES {
        return Err(Error::lacks("more than 32 KiB of shared memory"));
    }
    let resources = assign_slots(&mut shader, &uses, chosen, shifts)?;
    for ports in [&mut shader.inputs, &mut shader.outputs, &mut shader.patch_constants] {
        ports::sort(ports);
    }
    if pass_through::elide(&mut shader) {
        temps.remove(0);
    }
    if let Some(geometry) = &mut shader.geometry {
        let words = shader.outputs.iter().map(|it| it.element.mask.count_ones()).sum();
        geometry.settle_size(words)?;
    }

    let mut code = shader.patches.as_ref().map_or(Vec::new(), stages::tessellation);
    code.push(declaration(Opcode::DclGlobalFlags, None, global_flags(&shader), &[]));
    code.extend(
        used(&uses, File::Table)
            .map(|_| declaration(Opcode::DclImmediateConstantBuffer, None, 0, &shader.table)),
    );
    code.extend(resources.iter().map(|(resource, it)| declare_resource(resource, *it)));
    for (mut body, temps) in std::mem::take(&mut shader.phases).into_iter().zip(temps) {
        let phase = body.first().map(|it| it.opcode).filter(|it| it.starts_phase());
        let own = phase.map(|_| survey(&body));
        code.extend(phase.map(|_| body.remove(0)));
        declare_phase(&mut shader, phase, own.as_ref().unwrap_or(&uses), temps, &mut code)?;
        code.extend(shared.iter().map(|&(number, bytes)| {
            declaration(
                Opcode::DclTgsmRaw,
                Some((File::Shared.at(number), Lanes::None)),
                0,
                &[bytes],
            )
        }));
        code.extend(shader.group.map(|group| declaration(Opcode::DclThreadGroup, None, 0, &group)));
        let operands = body.iter_mut().flat_map(|it| &mut it.operands);
        operands
            .filter(|it| it.register.file.is_scalar_input())
            .for_each(|it| it.lanes = Lanes::One);
        code.append(&mut body);
    }

    // A domain shader lists all that its hull shader makes.
    shader.inputs.retain(|it| it.element.usage != 0 || stage == Stage::Domain);
    let mut inputs = ports::signature(shader.inputs)?;
    if stage == Stage::Geometry && uses.contains_key(&(File::PrimitiveId, 0)) {
        let value = SystemValue::PrimitiveId;
        let element = Element::new((value.semantic(), 0), Component::Uint, Element::NO_REGISTER, 1);
        inputs.push(Element { system_value: Some(value), usage: 1, ..element });
    }
    let outputs = ports::signature(shader.outputs)?;
    let patch_constants = ports::signature(shader.patch_constants)?;

    let needed = code.iter().map(|it| validate::needed_features(stage, it));
    let features = needed.fold(shader.features, Features::union);
    let described: Vec<_> = resources.iter().map(|it| &it.0).collect();
    let reflection = if reflects { reflection::encode(stage, &described) } else { Vec::new() };
    let map = Map::new(resources.into_iter().map(|it| it.0.binding).collect(), shader.parameters);
    let program = Program { stage, code };
    Ok((Container { program, inputs, outputs, patch_constants, features, reflection }, map))
}

/// Declares the inputs, outputs and temporaries of a shader, or of a phase of a hull shader.
fn declare_phase(
    shader: &mut Selected,
    phase: Option<Opcode>,
    uses: &Uses,
    temps: u32,
    code: &mut Vec<Instruction>,
) -> Result<(), Error> {
    let (stage, taken, made) =
        (shader.stage, shader.vertices(File::InputPoints), shader.vertices(File::OutputPoints));
    code.extend(ports::inputs(stage, &mut shader.patch_constants, File::PatchConstant, 0, uses));
    for file in [File::Input, File::Vertices, File::InputPoints] {
        code.extend(ports::inputs(stage, &mut shader.inputs, file, taken, uses));
    }
    code.extend(
        shader
            .outputs
            .iter()
            .filter_map(|it| ports::input(stage, it, File::OutputPoints, made, uses)),
    );
    code.extend(ports::lone_inputs(uses));
    if shader.geometry.is_none() {
        let is_patch = phase == Some(Opcode::HsForkPhase);
        let outputs = if is_patch { &mut shader.patch_constants } else { &mut shader.outputs };
        code.extend(outputs.iter_mut().map(|it| ports::output(stage, it, uses)));
    }
    let arrays = || used(uses, File::Array).map(|number| (number, shader.arrays[number as usize]));
    if temps + arrays().map(|it| it.1).sum::<u32>() > limits::TEMPS {
        return Err(too_many_temps());
    }
    code.extend((temps > 0).then(|| declaration(Opcode::DclTemps, None, 0, &[temps])));
    code.extend(
        arrays().map(|(number, size)| {
            declaration(Opcode::DclIndexableTemp, None, 0, &[number, size, 4])
        }),
    );
    if let Some(geometry) = &shader.geometry {
        code.extend(stages::geometry(geometry, &mut shader.outputs, uses));
    }
    Ok(())
}

fn survey<'a>(code: impl IntoIterator<Item = &'a Instruction>) -> Uses {
    let mut uses = Uses::new();
    let operands = code.into_iter().flat_map(|instruction| &instruction.operands);
    for operand in operands.filter(|it| it.temp().is_none() && !it.register.file.is_immediate()) {
        let Register { file, number, index, relative } = operand.register;
        let it = uses.entry((file, number)).or_default();
        it.lanes |= operand.lanes.mask();
        it.reach = it.reach.max(index + 1);
        it.is_dynamic |= relative.is_some();
    }
    uses
}

/// Renumbers the code, and gives the resources that it uses in the order of their declarations.
fn assign_slots(
    shader: &mut Selected,
    uses: &Uses,
    chosen: &BindingMap,
    shifts: &[Shift],
) -> Result<Vec<(BoundResource, Use)>, Error> {
    let resources = (0..).zip(std::mem::take(&mut shader.resources));
    let with_use = |(number, it): (u32, BoundResource)| {
        uses.get(&(File::of(it.binding.kind), number)).map(|&used| (it, used))
    };
    let mut resources: Vec<_> = resources.map(with_use).collect();
    let targets =
        shader.outputs.iter().filter(|it| shader.stage == Stage::Pixel && it.file == File::Output);
    let targets = targets.map(|it| it.element.register + 1).fold(shader.targets, u32::max);
    let mut all: Vec<_> = resources.iter_mut().flatten().map(|it| &mut it.0.binding).collect();
    bindings::assign_slots(&mut all, chosen, shifts, |class| match class {
        'b' => 0..limits::CONSTANT_BUFFERS,
        't' => 0..limits::TEXTURES,
        's' => 0..limits::SAMPLERS,
        // A pixel shader's render targets and its `u` registers share their slots.
        _ => targets..limits::UAVS,
    })?;

    for operand in
        shader.phases.iter_mut().flatten().flat_map(|instruction| &mut instruction.operands)
    {
        if let Register {
            file: File::ConstantBuffer | File::Sampler | File::Texture | File::Uav,
            number,
            ..
        } = &mut operand.register
        {
            *number =
                resources[*number as usize].as_ref().expect("the code uses it").0.binding.slot;
        }
    }
    let mut resources: Vec<_> = resources.into_iter().flatten().collect();
    lapidary_ir::sort_by_key(&mut resources, |(it, _)| (it.binding.kind.letter(), it.binding.slot));
    Ok(resources)
}

fn declaration(
    opcode: Opcode,
    declared: Option<(Register, Lanes)>,
    control: u32,
    words: &[u32],
) -> Instruction {
    let operand = declared.map(|(register, lanes)| register.with(lanes));
    Instruction { control, words: words.into(), ..Instruction::new(opcode, operand.as_slice()) }
}

fn global_flags(shader: &Selected) -> u32 {
    let has = |traits| shader.phases.iter().flatten().any(|it| it.opcode.has(traits));
    let flags = [
        (true, control::REFACTORING),
        (shader.tests_early, control::EARLY_TESTS),
        (has(Traits::DOUBLE), control::DOUBLES),
        (has(Traits::DOUBLE_11_1), control::DOUBLES_11_1),
    ];
    flags.into_iter().filter(|flag| flag.0).map(|flag| flag.1).sum()
}

fn declare_resource(resource: &BoundResource, used: Use) -> Instruction {
    let (kind, register) =
        (resource.binding.kind, File::of(resource.binding.kind).at(resource.binding.slot));
    let coherent =
        u32::from(resource.is_coherent && register.file == File::Uav) * control::COHERENT;
    let (dimension, channel) = resource.view.map_or((0, 0), |view| (view.0 as u32, view.1 as u32));
    let plain = |opcode, control| declaration(opcode, Some((register, Lanes::None)), control, &[]);
    let typed = |opcode| Instruction {
        words: vec![channel * 0x1111],
        ..plain(opcode, dimension << control::SHIFT | coherent)
    };
    match register.file {
        File::ConstantBuffer => {
            let (index, control) = if used.is_dynamic {
                (resource.bytes / 16, control::DYNAMIC)
            } else {
                (used.reach, 0)
            };
            declaration(
                Opcode::DclConstantBuffer,
                Some((Register { index, ..register }, Lanes::XYZW)),
                control,
                &[],
            )
        }
        File::Sampler if kind == Kind::ComparisonSampler => {
            plain(Opcode::DclSampler, control::COMPARISON)
        }
        File::Sampler => plain(Opcode::DclSampler, 0),
        File::Texture if kind == Kind::RawBuffer => plain(Opcode::DclResourceRaw, 0),
        File::Texture => typed(Opcode::DclResource),
        _ if kind == Kind::RwRawBuffer => plain(Opcode::DclUavRaw, coherent),
        _ => typed(Opcode::DclUavTyped),
    }
}
