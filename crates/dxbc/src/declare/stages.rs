//! Declares the state of geometry, hull and domain shaders.

use lapidary_direct3d::geometry::Geometry;
use lapidary_direct3d::patches::Patches;

use super::{Uses, declaration, ports};
use crate::machine::{File, Instruction, Lanes, Opcode, Stage, control};
use crate::select::Port;

fn field(opcode: Opcode, value: u32) -> Instruction {
    declaration(opcode, None, value << control::SHIFT, &[])
}

/// What a hull or a domain shader starts with.
pub fn tessellation(patches: &Patches) -> Vec<Instruction> {
    let inputs = field(Opcode::DclInputPoints, patches.input_points());
    let domain = field(Opcode::DclDomain, patches.domain as u32);
    let Some(hull) = patches.hull else { return vec![inputs, domain] };
    vec![
        Instruction::new(Opcode::HsDecls, &[]),
        inputs,
        field(Opcode::DclOutputPoints, patches.points),
        domain,
        field(Opcode::DclPartitioning, hull.spacing as u32),
        field(Opcode::DclTessellated, hull.output as u32),
    ]
}

/// The state of a geometry shader, with the outputs of each stream.
pub fn geometry(geometry: &Geometry, outputs: &mut [Port], uses: &Uses) -> Vec<Instruction> {
    let &Geometry { input, output, max_vertices, instances, ref streams, .. } = geometry;
    let mut code = Vec::from_iter(
        (instances > 1).then(|| declaration(Opcode::DclInstances, None, 0, &[instances])),
    );
    code.push(field(Opcode::DclPrimitive, input as u32));
    for &stream in streams {
        code.push(declaration(
            Opcode::DclStream,
            Some((File::Stream.at(stream), Lanes::None)),
            0,
            &[],
        ));
        code.push(field(Opcode::DclTopology, output as u32));
        let own = outputs.iter_mut().filter(|it| it.element.stream == stream);
        code.extend(own.map(|it| ports::output(Stage::Geometry, it, uses)));
    }
    code.push(declaration(Opcode::DclMaxOut, None, 0, &[max_vertices]));
    code
}
