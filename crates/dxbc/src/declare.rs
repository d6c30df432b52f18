//! Gives resources their slots, and declares all that the finished code uses.

use std::collections::BTreeMap;

use lapidary_backend::{BindingMap, Error};
use lapidary_direct3d::bindings::{self, Kind, Map};
use lapidary_direct3d::resources::BoundResource;

use crate::container::{Container, Element, Features, reflection};
use crate::machine::{
    File, Instruction, Lanes, Opcode, Program, Register, Stage, SystemValue, Traits, control,
    limits,
};
use crate::select::{Port, Selected, too_many_temps};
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

/// `temps` is the number of `r` registers, if there were enough.
pub fn finish(
    mut shader: Selected,
    temps: Option<u32>,
    chosen: &BindingMap,
    reflects: bool,
) -> Result<(Container, Map), Error> {
    let uses = survey(&shader.code);
    let used = |file| uses.range((file, 0)..=(file, u32::MAX)).map(|(key, it)| (key.1, *it));
    let elements: u32 = used(File::Array).map(|it| shader.arrays[it.0 as usize]).sum();
    let temps =
        temps.filter(|temps| temps + elements <= limits::TEMPS).ok_or_else(too_many_temps)?;
    if used(File::Shared).map(|it| shader.shared[it.0 as usize]).sum::<u32>() > limits::SHARED_BYTES
    {
        return Err(Error::lacks("more than 32 KiB of shared memory"));
    }
    let resources = assign_slots(&mut shader, &uses, chosen)?;

    let mut code = vec![declaration(Opcode::DclGlobalFlags, None, global_flags(&shader), &[])];
    code.extend(
        used(File::Table)
            .map(|_| declaration(Opcode::DclImmediateConstantBuffer, None, 0, &shader.table)),
    );
    code.extend(resources.iter().map(|(resource, it)| declare_resource(resource, *it)));
    let inputs = declare_ports(shader.stage, shader.inputs, &uses, &mut code)?;
    for file in [
        File::CoverageIn,
        File::ThreadIndexInGroup,
        File::GroupId,
        File::ThreadIdInGroup,
        File::ThreadId,
    ] {
        code.extend(used(file).map(|(_, it)| {
            let lanes = match file {
                File::CoverageIn => Lanes::One,
                File::ThreadIndexInGroup => Lanes::None,
                _ => Lanes::Mask(it.lanes),
            };
            declaration(Opcode::DclInput, Some((file.at(0), lanes)), 0, &[])
        }));
    }
    let outputs = declare_ports(shader.stage, shader.outputs, &uses, &mut code)?;
    code.extend((temps > 0).then(|| declaration(Opcode::DclTemps, None, 0, &[temps])));
    code.extend(used(File::Array).map(|(number, _)| {
        declaration(Opcode::DclIndexableTemp, None, 0, &[number, shader.arrays[number as usize], 4])
    }));
    code.extend(used(File::Shared).map(|(number, _)| {
        declaration(
            Opcode::DclTgsmRaw,
            Some((File::Shared.at(number), Lanes::None)),
            0,
            &[shader.shared[number as usize]],
        )
    }));
    code.extend(shader.group.map(|group| declaration(Opcode::DclThreadGroup, None, 0, &group)));
    shader.code.splice(..0, code);
    let code = shader.code;

    let needed = code.iter().map(|it| validate::needed_features(shader.stage, it));
    let features = needed.fold(shader.features, Features::union);
    let described: Vec<_> = resources.iter().map(|it| &it.0).collect();
    let reflection =
        if reflects { reflection::encode(shader.stage, &described) } else { Vec::new() };
    let map = Map::new(resources.into_iter().map(|it| it.0.binding).collect(), shader.parameters);
    Ok((
        Container {
            program: Program { stage: shader.stage, code },
            inputs,
            outputs,
            features,
            reflection,
        },
        map,
    ))
}

fn survey(code: &[Instruction]) -> Uses {
    let mut uses = Uses::new();
    let operands = code.iter().flat_map(|instruction| &instruction.operands);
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
    bindings::assign_slots(&mut all, chosen, |class| match class {
        'b' => 0..limits::CONSTANT_BUFFERS,
        't' => 0..limits::TEXTURES,
        's' => 0..limits::SAMPLERS,
        // A pixel shader's render targets and its `u` registers share their slots.
        _ => targets..limits::UAVS,
    })?;

    for operand in shader.code.iter_mut().flat_map(|instruction| &mut instruction.operands) {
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
    resources.sort_by_key(|(it, _)| (it.binding.kind.letter(), it.binding.slot));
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
    let has = |traits| shader.code.iter().any(|it| it.opcode.has(traits));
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

/// Appends the declarations of one side of the interface, and gives its signature.
fn declare_ports(
    stage: Stage,
    mut ports: Vec<Port>,
    uses: &Uses,
    code: &mut Vec<Instruction>,
) -> Result<Vec<Element>, Error> {
    ports.sort_by_key(|port| (port.element.register, port.element.mask.trailing_zeros()));
    let mut signature = Vec::<Element>::new();
    for Port { mut element, file, interpolation, is_kept } in ports {
        let register = file.at(if file.is_numbered() { element.register } else { 0 });
        let used = uses.get(&(file, register.number)).map_or(0, |it| it.lanes & element.mask);
        let (is_input, is_pixel) = (file == File::Input, stage == Stage::Pixel);
        let declared = if is_input && !is_kept { used } else { element.mask };
        if declared == 0 {
            continue;
        }
        if file.is_numbered() && element.register >= limits::VARYINGS {
            return Err(Error::lacks(format!("more than {} inputs or outputs", limits::VARYINGS)));
        }
        let collides =
            |last: &&Element| last.register == element.register && last.mask & element.mask != 0;
        if let Some(last) = signature.last().filter(|last| file.is_numbered() && collides(last)) {
            let [a, b] = [last, &element].map(|it| format!("{}{}", it.semantic, it.index));
            let register = element.register;
            return Err(Error::lacks(format!("room for both {a} and {b} in register {register}")));
        }
        let is_generated = element.system_value.is_some_and(SystemValue::is_generated);
        let opcode = match (is_input, is_pixel, element.system_value) {
            (false, _, None) => Opcode::DclOutput,
            (false, ..) => Opcode::DclOutputSiv,
            (true, false, None) => Opcode::DclInput,
            (true, false, _) => Opcode::DclInputSgv,
            (true, true, None) => Opcode::DclInputPs,
            (true, true, _) if is_generated => Opcode::DclInputPsSgv,
            (true, true, _) => Opcode::DclInputPsSiv,
        };
        let lanes = match file {
            File::Input | File::Output => Lanes::Mask(declared),
            File::CoverageOut => Lanes::None,
            _ => Lanes::One,
        };
        let control =
            if is_input && is_pixel { (interpolation as u32) << control::SHIFT } else { 0 };
        let name = element.system_value.map(|it| it as u32);
        code.push(declaration(opcode, Some((register, lanes)), control, name.as_slice()));
        element.usage = if is_input { declared } else { 0xf & !used };
        signature.push(element);
    }
    Ok(signature)
}
