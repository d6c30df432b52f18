//! Settles what the code needs once its unread lanes are gone: its shader model, its registers and
//! its signatures.

mod blocks;
mod dead_code;
mod dependencies;
mod renumber;
mod survey;

use lapidary_backend::{BindingMap, Error, Shader};
use lapidary_direct3d::bindings::{Map, indexes_push_constants};
use lapidary_direct3d::ports::{Port, Side};
use lapidary_direct3d::ranges::assign_ranges;
use lapidary_direct3d::semantics::{self, Semantic};
use lapidary_direct3d::shifts::Shift;
use lapidary_direct3d::signature::{
    self, Component, Element, Interpolation, SystemValue, VARYINGS,
};
use lapidary_direct3d::stage::Stage;
use lapidary_direct3d::stream_output::StreamOutput;

use self::survey::Survey;
use crate::container::{Program, Resource, Signature};
use crate::model::ShaderModel;
use crate::select::Selected;

/// What the user chose.
pub struct Choices<'a> {
    pub bindings: &'a BindingMap<'a>,
    pub shifts: &'a [Shift],
    pub semantics: &'a [Semantic],
    /// The highest shader model that may be used.
    pub cap: ShaderModel,
}

pub fn run(
    mut selected: Selected,
    shader: &Shader,
    choices: &Choices,
) -> Result<(Program, Map), Error> {
    dead_code::remove(&mut selected.code);
    let survey = Survey::of(&selected, shader.module(), choices.cap)?;
    let resources = resources(&mut selected, &survey, choices)?;
    let bindings = resources.iter().map(|it| it.bound.binding.clone()).collect();
    let mut map = Map::new(bindings, std::mem::take(&mut selected.parameters));
    (map.has_ranges, map.indexes_parameters) = (true, indexes_push_constants(shader.module()));

    let mut signatures = signatures(&mut selected, &survey)?;
    let Selected { mut code, mut modes, .. } = selected;
    if modes.stage == Stage::Vertex {
        let mut elements = signatures[Side::Input as usize].elements();
        map.inputs = semantics::assign(&mut elements, &shader.attributes, choices.semantics)?;
        signatures[Side::Input as usize].rename(elements);
    }
    let outputs = signatures[Side::Output as usize].elements();
    map.stream_output = StreamOutput::of(shader.module(), shader.interface(), &outputs)?;
    if let Some(geometry) = &mut modes.geometry {
        geometry.settle_size(outputs.iter().map(|it| it.mask.count_ones()).sum())?;
    }

    let dependencies = dependencies::of(&code, modes.stage, &signatures);
    renumber::run(&mut code, &survey, &resources, &signatures);
    let mut code = code.module;
    blocks::tidy(&mut code);
    let (model, features) = (survey.model, survey.features);
    Ok((Program { code, modes, model, features, resources, signatures, dependencies }, map))
}

/// Those that the code uses, by class, space and register.
fn resources(
    selected: &mut Selected,
    survey: &Survey,
    choices: &Choices,
) -> Result<Vec<Resource>, Error> {
    let all = std::mem::take(&mut selected.resources).into_iter().enumerate();
    let described =
        all.filter(|it| survey.resources[it.0].is_used).map(|(number, bound)| Resource {
            bound,
            number,
            texel: selected.texels.get(&number).copied(),
            has_wide_atomics: survey.resources[number].has_wide_atomics,
        });
    let mut used: Vec<_> = described.collect();
    let mut bindings: Vec<_> = used.iter_mut().map(|it| &mut it.bound.binding).collect();
    assign_ranges(&mut bindings, choices.bindings, choices.shifts)?;
    lapidary_ir::sort_by_key(&mut used, |it| {
        let binding = &it.bound.binding;
        (it.class(), binding.space, binding.slot)
    });
    Ok(used)
}

/// Those of the inputs that are read, the outputs and the patch constants.
fn signatures(selected: &mut Selected, survey: &Survey) -> Result<[Signature; 3], Error> {
    let stage = selected.modes.stage;
    let mut sides = std::mem::take(&mut selected.signatures);
    // The machine reads these with operations of their own, and only lists them.
    let inputs = &mut sides[Side::Input as usize];
    for port in
        inputs.iter_mut().filter(|it| it.element.system_value == Some(SystemValue::SampleIndex))
    {
        (port.element.register, port.element.mask) = (Element::NO_REGISTER, 1);
    }
    if stage == Stage::Geometry && survey.reads_primitive_id {
        let value = SystemValue::PrimitiveId;
        let element = Element::new((value.semantic(), 0), Component::Uint, Element::NO_REGISTER, 1);
        let element = Element { system_value: Some(value), ..element };
        inputs.push(Port { element, interpolation: Interpolation::Constant, is_kept: true });
    }
    let all = [Side::Input, Side::Output, Side::Patch].map(|side| {
        Signature::new(
            stage,
            side,
            std::mem::take(&mut sides[side as usize]),
            &survey.lanes[side as usize],
        )
    });
    all.iter().try_for_each(|it| signature::check_room(&it.elements()))?;
    if stage == Stage::Pixel && survey.reads_view() && all[Side::Input as usize].rows(0) >= VARYINGS
    {
        return Err(Error::lacks(
            "room for the number of the view beside an input in the last register",
        ));
    }
    Ok(all)
}
