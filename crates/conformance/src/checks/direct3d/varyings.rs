//! Connects the registers of a translation to the stages that were generated for the original.
//!
//! Both translators take a register's number for its location, and between a hull and a domain shader
//! have no built-ins but the factors. dxbc-spirv also leaves out streams.

use anyhow::{Context, Result};
use lapidary_direct3d::linkage::first_cull_distance;
use lapidary_direct3d::signature::{DISTANCES_REGISTER, Element, SystemValue};
use lapidary_direct3d::stage::Stage;
use lapidary_direct3d::tessellation::Domain;
use lapidary_grammar::{BuiltIn, Decoration, StorageClass};
use lapidary_interp::{self as interp, Interface, IoComponent};

use super::model::{Compiled, ShaderModel};
use crate::device::edit::Editor;

/// Where the levels pass that the domain does not use. No patch constant's location is so high.
const SPARE_LEVELS: u32 = 29;

/// Gives each varying the slot and the stream that its semantic stands for, if a variable of its
/// type can have that slot. [`route`] knows where the others pass.
pub fn restore(model: &dyn ShaderModel, module: &mut Editor, container: &Compiled) -> Result<()> {
    let sides = [
        (StorageClass::Input, &container.inputs, Stage::Vertex),
        (StorageClass::Output, &container.outputs, Stage::Pixel),
    ];
    for (class, elements, _) in sides.into_iter().filter(|side| side.2 != container.stage) {
        for (variable, _) in module.interface(class) {
            let is_patch = module.decoration(variable, Decoration::Patch).is_some();
            let location_of = |own: &Element| {
                let before = elements.iter().filter(|it| is_patch || it.stream < own.stream);
                own.register.checked_add(model.first_location(&Vec::from_iter(before)))
            };
            let mut elements = if is_patch { &container.patch_constants } else { elements }.iter();
            let Some(location) = module.word(variable, Decoration::Location) else {
                let value = module.word(variable, Decoration::BuiltIn).and_then(system_value);
                let element = elements.find(|it| value.is_some() && it.system_value == value);
                element.into_iter().for_each(|it| set_stream(module, variable, it));
                continue;
            };
            let element = elements.find(|it| location_of(it) == Some(location));
            let element = element.context("the signature lacks a register")?;
            set_stream(module, variable, element);
            match (element.system_value, &*element.semantic) {
                (Some(SystemValue::Position), _) => {
                    module.undecorate(variable, Decoration::Location);
                    module.undecorate(variable, Decoration::Component);
                    module.decorate(variable, Decoration::BuiltIn, &[BuiltIn::Position.0]);
                }
                (Some(_), _) => {}
                (None, "LEVELS") => {
                    module.decorate(variable, Decoration::Location, &[SPARE_LEVELS])
                }
                (None, _) => module.decorate(variable, Decoration::Location, &[element.index]),
            }
        }
    }
    Ok(())
}

/// Makes the location of each patch constant its register. After the registers of a control point
/// with distances, it would be too high for a device.
pub fn lower_patch_locations(model: &dyn ShaderModel, module: &mut Editor, container: &Compiled) {
    let sides =
        [(StorageClass::Input, &container.inputs), (StorageClass::Output, &container.outputs)];
    for (class, control_point) in sides {
        for (variable, _) in module.interface(class) {
            if module.decoration(variable, Decoration::Patch).is_some()
                && let Some(location) = module.word(variable, Decoration::Location)
            {
                let first = model.first_location(&Vec::from_iter(control_point));
                module.decorate(variable, Decoration::Location, &[location - first]);
            }
        }
    }
}

/// That of a built-in which a geometry shader can emit.
fn system_value(built_in: u32) -> Option<SystemValue> {
    Some(match BuiltIn(built_in) {
        BuiltIn::Position => SystemValue::Position,
        BuiltIn::ClipDistance => SystemValue::ClipDistance,
        BuiltIn::CullDistance => SystemValue::CullDistance,
        BuiltIn::Layer => SystemValue::Layer,
        BuiltIn::ViewportIndex => SystemValue::Viewport,
        BuiltIn::PrimitiveId => SystemValue::PrimitiveId,
        _ => return None,
    })
}

fn set_stream(module: &mut Editor, variable: u32, element: &Element) {
    if element.stream > 0 {
        module.decorate(variable, Decoration::Stream, &[element.stream]);
    }
}

/// Where a number passes from a restored hull shader, or to a restored domain shader.
pub fn route(original: &Interface, domain: Domain, slot: IoComponent) -> IoComponent {
    let is_control = original.stage == interp::Stage::TessellationControl;
    let ports = if is_control { &original.outputs } else { &original.inputs };
    let culls =
        ports.iter().filter(|it| matches!(it.slot, IoComponent::BuiltIn(BuiltIn::CullDistance, _)));
    let distance = |word: u32| IoComponent::Location {
        location: DISTANCES_REGISTER + word / 4,
        component: word % 4,
        index: 0,
    };
    let ([outer, inner], spare) =
        (domain.levels(), |component| IoComponent::Patch { location: SPARE_LEVELS, component });
    let IoComponent::BuiltIn(built_in, index) = slot else { return slot };
    match built_in {
        BuiltIn::ClipDistance => distance(index),
        BuiltIn::CullDistance => distance(first_cull_distance(culls.count() as u32) + index),
        BuiltIn::TessLevelOuter if index >= outer => spare(index - outer),
        BuiltIn::TessLevelInner if index >= inner => spare(4 - outer + index - inner),
        _ => slot,
    }
}
