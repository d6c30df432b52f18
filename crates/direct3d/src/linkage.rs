//! Where each word passes from one stage to the next.
//!
//! Stages link by register, so a variable's place depends on nothing else in either shader.

use lapidary_analysis::interface::{IoVariable, Slot};
use lapidary_backend::Error;
use lapidary_ir::grammar::BuiltIn;
use lapidary_ir::{Module, Type};

use crate::signature::{
    Component, DISTANCES, DISTANCES_REGISTER, Element, LAYER_REGISTER, POSITION_REGISTER,
    SystemValue, VARYINGS, VIEWPORT_REGISTER, location_register,
};
use crate::tessellation::Domain;

/// What is refused of a variable that has no slot, or that `io-slots` could not split.
pub const NO_LOCATION: &str = "inputs or outputs without a location";

/// How many outer and inner levels Vulkan has, whatever the domain.
const LEVELS: [u32; 2] = [4, 2];
/// The register of the patch constant at location 0. The levels lie before it.
const FIRST_PATCH_REGISTER: u32 = LEVELS[0] + LEVELS[1];

/// One word of an input or an output.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// Its element, with the lanes that this word needs it to have.
    pub element: Element,
    /// Its lane.
    pub lane: u8,
}

impl Place {
    /// A semantic's data starts at the first lane of its mask, so the lanes before belong to it.
    pub(crate) fn plain(
        semantic: (&str, u32),
        component: Component,
        register: u32,
        lane: u32,
    ) -> Self {
        Self {
            element: Element::new(semantic, component, register, (2 << lane) - 1),
            lane: lane as u8,
        }
    }

    fn system(
        value: SystemValue,
        index: u32,
        component: Component,
        register: u32,
        lane: u32,
    ) -> Self {
        let element = Element::new((value.semantic(), index), component, register, 1 << lane);
        Self { element: Element { system_value: Some(value), ..element }, lane: lane as u8 }
    }
}

/// The place of each word that a variable has for one vertex, or for the patch. A built-in that
/// does not pass between stages has none.
pub fn places(
    module: &Module,
    io: &IoVariable,
    domain: Option<Domain>,
) -> Result<Option<Vec<Place>>, Error> {
    use {BuiltIn as B, SystemValue as S};
    let count = words(module, io.ty);
    let word = |value: S, register| {
        vec![Place::system(
            value,
            0,
            Component::Uint,
            register,
            value.pixel_lane().unwrap_or(0).into(),
        )]
    };
    Ok(Some(match (io.slot.ok_or_else(|| Error::lacks(NO_LOCATION))?, domain) {
        (Slot::Location { location, component }, _) => {
            let kind = Component::of(module, io.ty).ok_or_else(|| Error::lacks(NO_LOCATION))?;
            let is_patch = io.is_patch && domain.is_some();
            let place =
                |word: u32| located(location.saturating_add(word / 4), word % 4, kind, is_patch);
            (component.min(3)..).take(count as usize).map(place).collect::<Result<_, _>>()?
        }
        (Slot::BuiltIn(B::Position), _) => {
            (0..4).map(|lane| Place { lane, ..position() }).collect()
        }
        (Slot::BuiltIn(B::Layer), _) => word(S::Layer, LAYER_REGISTER),
        (Slot::BuiltIn(B::ViewportIndex), _) => word(S::Viewport, VIEWPORT_REGISTER),
        (Slot::BuiltIn(B::PrimitiveId), _) => word(S::PrimitiveId, LAYER_REGISTER),
        (Slot::BuiltIn(B::ClipDistance), _) => distances(S::ClipDistance, 0, count)?,
        (Slot::BuiltIn(B::CullDistance), _) => {
            distances(S::CullDistance, first_cull_distance(count), count)?
        }
        (Slot::BuiltIn(built_in @ (B::TessLevelOuter | B::TessLevelInner)), Some(domain)) => {
            let side = usize::from(built_in == B::TessLevelInner);
            (0..count.min(LEVELS[side])).map(|it| level(domain, side, it)).collect()
        }
        _ => return Ok(None),
    }))
}

/// The words of a scalar or a vector, or of an array of those.
pub fn words(module: &Module, ty: Type) -> u32 {
    let count = |ty| {
        let shape = module.types.shape(ty);
        u32::from(shape.lanes) * u32::from(shape.bits.div_ceil(32).max(1))
    };
    match module.types.member(ty, 0) {
        Some(member) => count(member).saturating_mul(module.member_count(ty).unwrap_or(0)),
        None => count(ty),
    }
}

fn located(location: u32, lane: u32, kind: Component, is_patch: bool) -> Result<Place, Error> {
    let (semantic, register) = match is_patch {
        true => ("PATCH", location.saturating_add(FIRST_PATCH_REGISTER)),
        false => ("TEXCOORD", location_register(location)),
    };
    match register < VARYINGS {
        true => Ok(Place::plain((semantic, location), kind, register, lane)),
        false => Err(Error::lacks(format!("more than {VARYINGS} inputs or outputs"))),
    }
}

/// The first word of the position.
pub(crate) fn position() -> Place {
    let mut place = Place::system(SystemValue::Position, 0, Component::Float, POSITION_REGISTER, 0);
    place.element.mask = 0xf;
    place
}

/// Clip distances start the first of their two registers. Cull distances start the second, or if
/// there are more than four end with it: the other stage may not declare the clip distances.
pub fn first_cull_distance(count: u32) -> u32 {
    DISTANCES.saturating_sub(count).min(4)
}

fn distances(value: SystemValue, first: u32, count: u32) -> Result<Vec<Place>, Error> {
    if first.saturating_add(count) > DISTANCES {
        return Err(Error::lacks(format!("more than {DISTANCES} clip and cull distances")));
    }
    let place = |word: u32| {
        Place::system(
            value,
            word / 4 - first / 4,
            Component::Float,
            DISTANCES_REGISTER + word / 4,
            word % 4,
        )
    };
    Ok((first..first + count).map(place).collect())
}

/// An outer level, or on side 1 an inner one. Both APIs give the factors in the same order, and each
/// needs a register (section 10.10). The evaluation shader may also read the levels that the domain
/// does not use, so those share the next register.
fn level(domain: Domain, side: usize, index: u32) -> Place {
    let used @ [outer, inner] = domain.levels();
    let side_start = |outer| if side == 0 { 0 } else { outer };
    match index.checked_sub(used[side]) {
        None => {
            let register = side_start(outer) + index;
            let value = SystemValue::factors(domain)[register as usize];
            Place::system(value, index, Component::Float, register, 0)
        }
        Some(spare) => {
            let lane = side_start(LEVELS[0] - outer) + spare;
            Place::plain(("LEVELS", 0), Component::Float, outer + inner, lane)
        }
    }
}

/// The elements of all levels, with which every signature of patch constants starts.
pub(crate) fn levels(domain: Domain) -> Vec<Element> {
    let mut signature = Vec::new();
    for (side, count) in LEVELS.into_iter().enumerate() {
        (0..count).for_each(|index| add(&mut signature, level(domain, side, index).element));
    }
    signature
}

/// Adds an element to a signature, or its lanes to the one of its semantic.
pub(crate) fn add(signature: &mut Vec<Element>, element: Element) {
    match signature.iter_mut().find(|it| it.has_semantic_of(&element)) {
        Some(known) => known.mask |= element.mask,
        None => signature.push(element),
    }
}
