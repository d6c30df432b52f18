//! Connects a shader's inputs and outputs to the elements of its signatures.

use lapidary_analysis::interface::{Interface, IoVariable, ResourceKind, Slot, describe};
use lapidary_backend::Error;
use lapidary_ir::Module;
use lapidary_ir::grammar::{BuiltIn, Decoration, ExecutionMode};

use crate::geometry::Topology;
use crate::linkage::{self, NO_LOCATION, Place};
use crate::modes::Modes;
use crate::signature::{
    Component, Element, Interpolation, LAYER_REGISTER, POSITION_REGISTER, SystemValue, TARGETS,
    VARYINGS,
};
use crate::stage::{self, Stage};

/// One of a shader's signatures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// Its inputs.
    Input,
    /// Its outputs.
    Output,
    /// The patch constants, which a hull shader writes and a domain shader reads.
    Patch,
}

/// An element of a signature, and how to declare it.
#[derive(Clone, Debug)]
pub struct Port {
    /// The element. Its usage is for the back end to fill in.
    pub element: Element,
    /// How it is interpolated, if that ever happens to it.
    pub interpolation: Interpolation,
    /// Whether it is declared even if it is not used, as what turns on sample shading is.
    pub is_kept: bool,
}

/// One word of a port.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PortWord {
    /// The signature.
    pub side: Side,
    /// The port's place in that.
    pub port: usize,
    /// The lane of its register.
    pub lane: u8,
}

/// What a variable stands for.
#[derive(Clone, Debug)]
pub enum Connection {
    /// Its words for one vertex. One that the other stage lacks, or that has no effect, has no port.
    Words(Vec<Option<PortWord>>),
    /// An input that the back end makes of system values and parameters.
    BuiltIn(BuiltIn),
    /// The size of a point that may be drawn, which must be 1.
    PointSize,
}

/// The ports that have been asked for.
pub struct Ports<'a> {
    /// By [`Side`], each in the order in which its ports were made.
    pub signatures: [Vec<Port>; 3],
    module: &'a Module,
    interface: &'a Interface,
    modes: &'a Modes,
}

impl<'a> Ports<'a> {
    /// With only the elements that a hull shader and its domain shader must both have, used or not.
    pub fn new(module: &'a Module, interface: &'a Interface, modes: &'a Modes) -> Self {
        let mut ports = Self { signatures: Default::default(), module, interface, modes };
        if let Some(patches) = &modes.patches {
            let side = if patches.hull.is_some() { Side::Output } else { Side::Input };
            for (side, elements) in
                [(side, &patches.control_point), (Side::Patch, &patches.constants)]
            {
                for element in elements {
                    ports.add(side, element.clone());
                }
            }
        }
        ports
    }

    /// The port that a word belongs to.
    pub fn port(&self, word: PortWord) -> &Port {
        &self.signatures[word.side as usize][word.port]
    }

    /// Adds an element, or its lanes to the one of its semantic.
    pub fn add(&mut self, side: Side, element: Element) -> (usize, &mut Port) {
        let ports = &mut self.signatures[side as usize];
        let known = ports.iter().position(|it| it.element.has_semantic_of(&element));
        let (position, mask) = (known.unwrap_or(ports.len()), element.mask);
        if known.is_none() {
            ports.push(Port { element, interpolation: Interpolation::Constant, is_kept: false });
        }
        ports[position].element.mask |= mask;
        (position, &mut ports[position])
    }

    /// Whether a variable is connected even if the code does not use it.
    pub fn is_needed_unused(&self, io: &IoVariable, is_output: bool) -> bool {
        let stage = self.modes.stage;
        match io.slot {
            _ if !self.module.operands(io.variable).is_empty() => true,
            // The next stage may declare an output that this one never writes.
            Some(Slot::Location { .. }) if is_output => {
                matches!(stage, Stage::Vertex | Stage::Domain | Stage::Geometry)
            }
            _ => stage == Stage::Pixel && self.is_per_sample(io),
        }
    }

    fn is_per_sample(&self, io: &IoVariable) -> bool {
        matches!(io.slot, Some(Slot::BuiltIn(BuiltIn::SampleId | BuiltIn::SamplePosition)))
            || self.module.has_decoration(io.variable, Decoration::Sample)
    }

    /// Whether it is a pixel shader that runs for each sample.
    pub fn runs_per_sample(&self) -> bool {
        self.interface.inputs.iter().any(|it| self.is_per_sample(it))
    }

    /// Gives a variable its ports.
    pub fn connect(&mut self, io: &IoVariable, is_output: bool) -> Result<Connection, Error> {
        let (module, stage) = (self.module, self.modes.stage);
        stage::check_slot(stage, io, is_output)?;
        let count = linkage::words(module, io.ty);
        if let Some(Slot::BuiltIn(built_in)) = io.slot {
            stage::check_size(built_in, &module.types, io.ty, count as usize)?;
        }
        let is_at_end = stage == if is_output { Stage::Pixel } else { Stage::Vertex };
        let domain = self.modes.patches.as_ref().map(|it| it.domain);
        Ok(match io.slot {
            Some(Slot::Location { location, component }) if is_at_end => Connection::Words(
                self.attribute(io, is_output, location, component.min(3), count)?,
            ),
            // A primitive's number is linked only where a geometry shader gives it.
            Some(Slot::BuiltIn(it @ BuiltIn::PrimitiveId)) if !is_output => Connection::BuiltIn(it),
            _ if let Some(places) = linkage::places(module, io, domain)? => {
                Connection::Words(self.link(io, is_output, places)?)
            }
            Some(Slot::BuiltIn(built_in)) if is_output => self.system_output(built_in)?,
            Some(Slot::BuiltIn(built_in)) => Connection::BuiltIn(built_in),
            _ => return Err(Error::lacks(NO_LOCATION)),
        })
    }

    /// An input of a vertex shader, or a render target.
    fn attribute(
        &mut self,
        io: &IoVariable,
        is_target: bool,
        location: u32,
        first: u32,
        count: u32,
    ) -> Result<Vec<Option<PortWord>>, Error> {
        let module = self.module;
        let kind = Component::of(module, io.ty).ok_or_else(|| Error::lacks(NO_LOCATION))?;
        let (side, semantic, limit, what) = match is_target {
            true => (Side::Output, "SV_Target", TARGETS, "render targets"),
            false => (Side::Input, "TEXCOORD", VARYINGS, "inputs or outputs"),
        };
        // The second source of blending is the second target.
        let source =
            module.annotation_word(module.decorations(io.variable), Decoration::Index).unwrap_or(0);
        let word = |word: u32| {
            let index = location.saturating_add(source).saturating_add(word / 4);
            if index >= limit {
                return Err(Error::lacks(format!("more than {limit} {what}")));
            }
            let Place { element, lane } = Place::plain((semantic, index), kind, index, word % 4);
            Ok(Some(PortWord { side, port: self.add(side, element).0, lane }))
        };
        (first..first + count).map(word).collect()
    }

    /// What passes from one stage to the next.
    fn link(
        &mut self,
        io: &IoVariable,
        is_output: bool,
        places: Vec<Place>,
    ) -> Result<Vec<Option<PortWord>>, Error> {
        let (module, stage) = (self.module, self.modes.stage);
        self.check_distances(io, is_output, places.len() as u32)?;
        let stream = module.annotation_word(module.decorations(io.variable), Decoration::Stream);
        let stream = stream.filter(|_| is_output && stage == Stage::Geometry).unwrap_or(0);
        let is_emitted = self.modes.geometry.as_ref().is_none_or(|it| it.streams.contains(&stream));
        let side = match (io.is_patch, is_output) {
            (true, _) if self.modes.patches.is_some() => Side::Patch,
            (_, true) => Side::Output,
            _ => Side::Input,
        };
        let word = |Place { element, lane }| {
            if is_output && !is_emitted {
                return Ok(None);
            } else if stage == if is_output { Stage::Hull } else { Stage::Domain } {
                return Ok(self.listed(io, side, &element)?.map(|port| PortWord {
                    side,
                    port,
                    lane,
                }));
            }
            let interpolation = match element.system_value {
                Some(_) if element.component == Component::Float => Interpolation::Linear,
                _ => Interpolation::of(module, io.variable, element.component),
            };
            let is_kept = stage == Stage::Pixel && self.is_per_sample(io);
            let (position, port) = self.add(side, Element { stream, ..element });
            if port.element.stream != stream {
                return Err(Error::lacks("outputs of several streams in one location"));
            }
            (port.interpolation, port.is_kept) = (interpolation, port.is_kept || is_kept);
            Ok(Some(PortWord { side, port: position, lane }))
        };
        places.into_iter().map(word).collect()
    }

    /// Only the other stage can have left out what this one uses. Vulkan allows that of a built-in.
    fn listed(
        &self,
        io: &IoVariable,
        side: Side,
        element: &Element,
    ) -> Result<Option<usize>, Error> {
        let covers = |Port { element: it, .. }: &Port| {
            it.has_semantic_of(element)
                && it.register == element.register
                && element.mask & !it.mask == 0
        };
        match self.signatures[side as usize].iter().position(covers) {
            None if element.system_value.is_none() => Err(Error::Options(format!(
                "the evaluation shader reads {}, which no output of the control shader matches",
                describe(self.module, io.variable)
            ))),
            found => Ok(found),
        }
    }

    fn check_distances(&self, io: &IoVariable, is_output: bool, count: u32) -> Result<(), Error> {
        let side = if is_output { &self.interface.outputs } else { &self.interface.inputs };
        let is_in_the_way = |it: &IoVariable| {
            it.slot == Some(Slot::BuiltIn(BuiltIn::ClipDistance))
                && self.interface.uses(it.variable)
                && self.module.member_count(it.ty) > Some(linkage::first_cull_distance(count))
        };
        match io.slot == Some(Slot::BuiltIn(BuiltIn::CullDistance))
            && side.iter().any(is_in_the_way)
        {
            true => Err(Error::lacks("room for cull distances beside so many clip distances")),
            false => Ok(()),
        }
    }

    /// A built-in output that is not linked.
    fn system_output(&mut self, built_in: BuiltIn) -> Result<Connection, Error> {
        use {BuiltIn as B, ExecutionMode as M};
        let (interface, ignored) = (self.interface, Connection::Words(vec![None]));
        // A promise about depth asks for the position to be interpolated in another way.
        let is_position = |it: &IoVariable| {
            it.slot == Some(Slot::BuiltIn(B::FragCoord)) && interface.uses(it.variable)
        };
        let reads_position = interface.inputs.iter().any(is_position)
            || interface.resources.iter().any(|it| it.kind == ResourceKind::InputAttachment);
        let promises = |mode| interface.has_mode(mode) && !reads_position;
        let makes_points =
            self.modes.geometry.as_ref().is_none_or(|it| it.output == Topology::Points);
        let (semantic, component) = match built_in {
            B::PointSize => return Ok(if makes_points { Connection::PointSize } else { ignored }),
            B::FragDepth | B::FragStencilRefEXT if self.modes.tests_early => return Ok(ignored),
            B::FragDepth if promises(M::DepthGreater) => ("SV_DepthGreaterEqual", Component::Float),
            B::FragDepth if promises(M::DepthLess) => ("SV_DepthLessEqual", Component::Float),
            B::FragDepth => ("SV_Depth", Component::Float),
            B::SampleMask => ("SV_Coverage", Component::Uint),
            B::FragStencilRefEXT => ("SV_StencilRef", Component::Uint),
            _ => return Err(Error::lacks(format!("the built-in {built_in}"))),
        };
        let (side, element) =
            (Side::Output, Element::new((semantic, 0), component, Element::NO_REGISTER, 1));
        Ok(Connection::Words(vec![Some(PortWord {
            side,
            port: self.add(side, element).0,
            lane: 0,
        })]))
    }

    /// The first word of a pixel's position.
    pub fn pixel_position(&mut self) -> Result<PortWord, Error> {
        let is_unlike = [ExecutionMode::OriginLowerLeft, ExecutionMode::PixelCenterInteger];
        match is_unlike.iter().any(|&it| self.interface.has_mode(it)) {
            true => Err(Error::lacks(
                "fragment coordinates from the lower left, or with whole numbers at the centres",
            )),
            false => Ok(self.system_input(SystemValue::Position, POSITION_REGISTER)),
        }
    }

    /// An input that the pipeline makes. A vertex shader's follow its locations, or if there is no
    /// room lie between them.
    pub fn generated(&mut self, value: SystemValue) -> PortWord {
        if value.pixel_lane().is_some() {
            return self.system_input(value, LAYER_REGISTER);
        }
        let registers = |it: &IoVariable| {
            let Some(Slot::Location { location, .. }) = it.slot else { return None };
            Some(location..location.saturating_add(linkage::words(self.module, it.ty).div_ceil(4)))
        };
        let taken: Vec<_> = self.interface.inputs.iter().filter_map(registers).collect();
        let first = taken.iter().map(|it| it.end).max().unwrap_or(0).min(VARYINGS);
        let free = (first..VARYINGS).chain(0..first).find(|number| {
            taken.iter().all(|it| !it.contains(number))
                && self.signatures[Side::Input as usize]
                    .iter()
                    .all(|it| it.element.register != *number)
        });
        self.system_input(value, free.unwrap_or(VARYINGS))
    }

    fn system_input(&mut self, value: SystemValue, register: u32) -> PortWord {
        let (component, mask, interpolation) = match value {
            // Vulkan gives a sample its own position.
            SystemValue::Position if self.runs_per_sample() => {
                (Component::Float, 0xf, Interpolation::NoPerspectiveSample)
            }
            SystemValue::Position => (Component::Float, 0xf, Interpolation::NoPerspective),
            _ => (Component::Uint, 1, Interpolation::Constant),
        };
        let (side, lane) = (Side::Input, value.pixel_lane().unwrap_or(0));
        let element = Element::new((value.semantic(), 0), component, register, mask << lane);
        let (position, port) = self.add(side, Element { system_value: Some(value), ..element });
        (port.interpolation, port.is_kept) = (interpolation, value == SystemValue::SampleIndex);
        PortWord { side, port: position, lane }
    }
}
