//! What it takes to run a tessellation shader back from a container, without its other stage.

use anyhow::{Context, Result};
use lapidary_direct3d::tessellation::{Domain, Spacing, Tessellation, Winding};
use lapidary_grammar::{
    BuiltIn, ExecutionMode as Mode, ExecutionModel as Model, Opcode, instructions,
};
use lapidary_interp::{Datum, IoComponent, Place, Shader};

/// The modes in which the device runs an entry point. One of another stage has none.
pub fn modes(words: &[u32], entry: &str) -> Result<Tessellation> {
    let (mut modes, stages) =
        (Tessellation::default(), [Model::TessellationControl, Model::TessellationEvaluation]);
    if !instructions(words).any(|it| it.1 == Opcode::EntryPoint && stages.contains(&Model(it.2[0])))
    {
        return Ok(modes);
    }
    let module = lapidary_spirv::read(words)?.module;
    let entry = module.entry_points.iter().find(|it| it.name == entry).context("no entry point")?;
    let is_control = entry.model == Model::TessellationControl;
    let declares = |mode| entry.modes.iter().any(|it| it.kind == mode);
    let domains = [
        (Mode::Isolines, Domain::Isolines),
        (Mode::Triangles, Domain::Triangles),
        (Mode::Quads, Domain::Quads),
    ];
    let declared = domains.into_iter().find_map(|(mode, domain)| declares(mode).then_some(domain));
    // A quad has all six levels. An evaluation shader is run on triangles unless it says otherwise.
    modes.domain = declared.or(Some(if is_control { Domain::Quads } else { Domain::Triangles }));
    let is_fractional =
        declares(Mode::SpacingFractionalEven) || declares(Mode::SpacingFractionalOdd);
    modes.spacing = (!is_fractional).then_some(Spacing::Equal);
    modes.winding = (!declares(Mode::VertexOrderCw)).then_some(Winding::CounterClockwise);
    let taken = Shader::new(&module, entry).interface(&Default::default())?.topology.input_vertices;
    *if is_control { &mut modes.input_vertices } else { &mut modes.vertices } = Some(taken);
    Ok(modes)
}

/// Whether it is a level that dxbc-spirv clamps, as the tessellator would.
pub fn is_clamped(place: Place, datum: &Datum) -> bool {
    let Place::Output(IoComponent::BuiltIn(built_in, _)) = place else { return false };
    matches!(built_in, BuiltIn::TessLevelOuter | BuiltIn::TessLevelInner)
        && datum.bits.is_some_and(|bits| !(0.0..=64.0).contains(&datum.ty.decode(bits)))
}
