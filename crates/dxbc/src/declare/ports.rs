//! Declares inputs and outputs, and makes their signatures.

use lapidary_backend::Error;
use lapidary_direct3d::signature;

use super::{Uses, declaration};
use crate::container::Element;
use crate::machine::{File, Instruction, Lanes, Opcode, Register, Stage, SystemValue, control};
use crate::select::Port;

/// The inputs that have a file to themselves.
const LONE_INPUTS: [File; 9] = [
    File::CoverageIn,
    File::ThreadIndexInGroup,
    File::GroupId,
    File::ThreadIdInGroup,
    File::ThreadId,
    File::DomainPoint,
    File::ControlPointId,
    File::GeometryInstance,
    File::PrimitiveId,
];

pub fn lone_inputs(uses: &Uses) -> impl Iterator<Item = Instruction> {
    LONE_INPUTS.into_iter().filter_map(|file| {
        let used = uses.get(&(file, 0))?;
        let lanes = match file {
            File::CoverageIn => Lanes::One,
            File::GroupId | File::ThreadIdInGroup | File::ThreadId | File::DomainPoint => {
                Lanes::Mask(used.lanes)
            }
            _ => Lanes::None,
        };
        Some(declaration(Opcode::DclInput, Some((file.at(0), lanes)), 0, &[]))
    })
}

/// The declaration of what the code reads of a port through a file, which may have so many vertices.
pub fn input(
    stage: Stage,
    port: &Port,
    file: File,
    vertices: u32,
    uses: &Uses,
) -> Option<Instruction> {
    let Element { register: number, mask, system_value, .. } = port.element;
    let lanes = if port.is_kept && file == File::Input {
        mask
    } else {
        uses.get(&(file, number))?.lanes & mask
    };
    // As in what Microsoft's compiler makes, the position is the one system value that an array of
    // vertices names, and only in a geometry shader.
    let is_named = |&it: &SystemValue| {
        !file.is_per_vertex() || (stage, it) == (Stage::Geometry, SystemValue::Position)
    };
    let name = system_value.filter(is_named);
    let opcode = match (stage == Stage::Pixel, name.map(SystemValue::is_generated)) {
        (false, None) => Opcode::DclInput,
        (false, Some(true)) => Opcode::DclInputSgv,
        (false, Some(false)) => Opcode::DclInputSiv,
        (true, None) => Opcode::DclInputPs,
        (true, Some(true)) => Opcode::DclInputPsSgv,
        (true, Some(false)) => Opcode::DclInputPsSiv,
    };
    let control =
        if stage == Stage::Pixel { (port.interpolation as u32) << control::SHIFT } else { 0 };
    let register =
        Register { index: if file.is_per_vertex() { vertices } else { 0 }, ..file.at(number) };
    let name = name.map(|it| it as u32);
    (lanes != 0).then(|| {
        declaration(opcode, Some((register, Lanes::Mask(lanes))), control, name.as_slice())
    })
}

/// Declares what the code reads of these ports through a file, and notes it in their elements.
pub fn inputs(
    stage: Stage,
    ports: &mut [Port],
    file: File,
    vertices: u32,
    uses: &Uses,
) -> Vec<Instruction> {
    let declare = |port: &mut Port| {
        let declaration = input(stage, port, file, vertices, uses)?;
        port.element.usage |= declaration.operands[0].lanes.mask();
        Some(declaration)
    };
    ports.iter_mut().filter_map(declare).collect()
}

/// Declares an output, and notes in its element what the code never writes.
pub fn output(stage: Stage, port: &mut Port, uses: &Uses) -> Instruction {
    let Port { element, file, .. } = port;
    let register = file.at(if file.is_numbered() { element.register } else { 0 });
    element.usage =
        0xf & !uses.get(&(*file, register.number)).map_or(0, |it| it.lanes & element.mask);
    // Nothing interprets a control point.
    let name = element.system_value.filter(|it| stage != Stage::Hull || it.is_factor());
    let opcode = match name.map(SystemValue::is_generated) {
        None => Opcode::DclOutput,
        Some(true) => Opcode::DclOutputSgv,
        Some(false) => Opcode::DclOutputSiv,
    };
    let lanes = match file {
        File::Output => Lanes::Mask(element.mask),
        File::CoverageOut => Lanes::None,
        _ => Lanes::One,
    };
    declaration(opcode, Some((register, lanes)), 0, name.map(|it| it as u32).as_slice())
}

/// The order of a signature.
pub fn sort(ports: &mut [Port]) {
    lapidary_ir::sort_by_key(ports, |Port { element: it, .. }| {
        (it.stream, it.register, it.mask.trailing_zeros())
    });
}

/// The signature of sorted ports, if there is room for them.
pub fn signature(ports: Vec<Port>) -> Result<Vec<Element>, Error> {
    let elements: Vec<_> = ports.into_iter().map(|it| it.element).collect();
    signature::check_room(&elements).map(|()| elements)
}
