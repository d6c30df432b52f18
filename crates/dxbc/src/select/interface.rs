//! Inputs, outputs and execution modes.
//!
//! Stages link by register, so whatever passes between two has a register that depends on nothing
//! else in either shader: the position has 0, and location `n` has `n + 1`.

use lapidary_ir::grammar::{BuiltIn, Decoration, ExecutionMode, StorageClass};
use lapidary_ir::{Class, Op, Value};
use lapidary_passes::lower::Slot;
use rustc_hash::FxHashMap;

use super::vector::{Vector, Word, Words, float, int, words_of};
use super::{Selector, Step, refusals};
use crate::allocate::Temp;
use crate::container::{Component, Element};
use crate::machine::{
    File, Interpolation, Lanes, Opcode, Register, Stage, SystemValue, first_lanes, limits,
};
use crate::{Error, Parameter};

/// The registers of the layer, the viewport and the two of clip and cull distances.
const LAYER: u32 = 28;
const VIEWPORT: u32 = 29;
const DISTANCES: u32 = 30;

/// An element of a signature, and how to declare it.
pub struct Port {
    pub element: Element,
    pub file: File,
    pub interpolation: Interpolation,
    /// Whether it is declared even if it is not used, as what turns on sample shading is.
    pub is_kept: bool,
}

/// What has become of the interface's variables.
#[derive(Default)]
pub struct Variables {
    /// What a load of each gives. An output that is read has a copy in temporaries.
    readable: FxHashMap<Value, Words>,
    /// Where each word of an output goes. There is nowhere for one that has no effect.
    writable: FxHashMap<Value, Words>,
}

impl Selector<'_> {
    fn has_mode(&self, kind: ExecutionMode) -> bool {
        self.module.entry_points[0].modes.iter().any(|mode| mode.kind == kind)
    }

    /// The variable of a built-in, if the code uses it.
    fn used(&self, built_in: BuiltIn) -> Option<Value> {
        let is_it = |&it: &Value| {
            self.uses[it] > 0 && Slot::of(self.module, it) == Some(Slot::BuiltIn(built_in))
        };
        self.module.globals.iter().copied().find(is_it)
    }

    fn runs_per_sample(&self) -> bool {
        let module = self.module;
        module.entry_points[0].interface.iter().any(|&it| {
            matches!(
                Slot::of(module, it),
                Some(Slot::BuiltIn(BuiltIn::SampleId | BuiltIn::SamplePosition))
            ) || module.has_decoration(it, Decoration::Sample)
                && module.types.storage_class(module[it].ty) == Some(StorageClass::Input)
        })
    }

    pub fn execution_modes(&mut self) -> Step {
        use ExecutionMode as M;
        let (module, mut size) = (self.module, &[][..]);
        for mode in &module.entry_points[0].modes {
            let width = mode.operands.first().and_then(|&it| module.word(it));
            match mode.kind {
                M::LocalSize | M::LocalSizeId => size = &mode.operands,
                M::EarlyFragmentTests => self.shader.tests_early = true,
                M::OriginUpperLeft
                | M::OriginLowerLeft
                | M::PixelCenterInteger
                | M::StencilRefReplacingEXT => {}
                M::DepthReplacing | M::DepthGreater | M::DepthLess | M::DepthUnchanged => {}
                M::SignedZeroInfNanPreserve
                | M::FPFastMathDefault
                | M::ContractionOff
                | M::RoundingModeRTE => {}
                M::MaximallyReconvergesKHR | M::SubgroupUniformControlFlowKHR => {}
                // The machine flushes floats and keeps doubles. Halves are refused where they are used.
                M::DenormFlushToZero if width != Some(64) => {}
                M::DenormPreserve if width != Some(32) => {}
                M::RoundingModeRTZ if width == Some(16) => {}
                kind => return Err(Error::lacks(format!("the execution mode {kind}"))),
            }
        }
        if self.shader.stage == Stage::Compute {
            // The built-in overrules the mode.
            let is_size = |&&it: &&Value| {
                module[it].op == Op::Declare
                    && Slot::of(module, it) == Some(Slot::BuiltIn(BuiltIn::WorkgroupSize))
            };
            let size = module
                .globals
                .iter()
                .find(is_size)
                .map_or(size, |&it| module.operands(module.operands(it)[0]));
            let side = |axis: usize| {
                size.get(axis)
                    .and_then(|&it| module.word(it).or(module.bits(it).map(|it| it as u32)))
            };
            let group = [0, 1, 2].map(|axis| side(axis).unwrap_or(0));
            self.shader.group = Some(group);
            if !limits::is_group_size(group) {
                return Err(Error::lacks(
                    "workgroups of no threads, of more than 1024, or deeper than 64",
                ));
            }
        }
        Ok(())
    }

    /// Gives an input or an output its registers, before the body starts.
    pub fn connect(&mut self, variable: Value) -> Step {
        let (module, slot) = (self.module, Slot::of(self.module, variable));
        let is_output =
            module.types.storage_class(module[variable].ty) == Some(StorageClass::Output);
        // The next stage may declare an output that this one never writes.
        let acts = match slot {
            _ if !module.operands(variable).is_empty() => true,
            Some(Slot::Location { .. }) if is_output => self.shader.stage == Stage::Vertex,
            Some(Slot::BuiltIn(built_in)) => {
                matches!(built_in, BuiltIn::SampleId | BuiltIn::SamplePosition)
            }
            _ => module.has_decoration(variable, Decoration::Sample),
        };
        // The application may bind a target that is declared and never written.
        if let (Some(Slot::Location { location, .. }), true, Stage::Pixel) =
            (slot, is_output, self.shader.stage)
        {
            self.shader.targets = self.shader.targets.max(location.min(limits::TARGETS - 1) + 1);
        }
        if self.uses[variable] == 0
            && !(acts && module.entry_points[0].interface.contains(&variable))
        {
            return Ok(());
        }
        super::stage::check_slot(self.shader.stage, slot, is_output)?;
        let count =
            self.word_count(module.types.pointee(module[variable].ty).expect("it is a variable"))?;
        let words = match slot {
            _ if module.has_decoration(variable, Decoration::PerVertexKHR) => {
                return Err(Error::lacks("inputs for each vertex"));
            }
            Some(Slot::Location { location, component }) => {
                self.varying(variable, is_output, location, component, count)?
            }
            Some(Slot::BuiltIn(built_in)) if is_output => self.system_output(built_in, count)?,
            Some(Slot::BuiltIn(built_in)) => self.system_input(built_in, count)?,
            _ => {
                return Err(Error::lacks(
                    "transform feedback, and inputs or outputs without a location",
                ));
            }
        };
        if !is_output {
            self.interface.readable.insert(variable, words);
            return Ok(());
        }
        self.interface.writable.insert(variable, words);
        if self.survey.is_read(variable) {
            let copy = (0..count.div_ceil(4))
                .flat_map(|_| words_of(self.temp(Temp::Variable), 4))
                .take(count)
                .collect();
            self.interface.readable.insert(variable, copy);
        }
        let initial = module.operands(variable).first().map(|&it| self.words(it)).transpose()?;
        initial.map_or(Ok(()), |words| self.store_port(variable, &words))
    }

    /// Adds lanes to the element of a semantic, which is made if it is new.
    fn port(
        &mut self,
        register: Register,
        (semantic, index): (&str, u32),
        component: Component,
        mask: u8,
    ) -> &mut Port {
        let is_input = matches!(register.file, File::Input | File::CoverageIn);
        let ports = if is_input { &mut self.shader.inputs } else { &mut self.shader.outputs };
        let known = ports
            .iter()
            .position(|it| it.element.semantic == semantic && it.element.index == index);
        let port = match known {
            Some(position) => &mut ports[position],
            None => {
                let number = if register.file.is_numbered() {
                    register.number
                } else {
                    Element::NO_REGISTER
                };
                let element = Element {
                    semantic: semantic.into(),
                    index,
                    system_value: None,
                    component,
                    register: number,
                    mask: 0,
                    usage: 0,
                };
                ports.push_mut(Port {
                    element,
                    file: register.file,
                    interpolation: Interpolation::Constant,
                    is_kept: false,
                })
            }
        };
        port.element.mask |= mask;
        port
    }

    fn varying(
        &mut self,
        variable: Value,
        is_output: bool,
        location: u32,
        component: u32,
        count: usize,
    ) -> Step<Words> {
        let (module, stage) = (self.module, self.shader.stage);
        let (ty, has) =
            (module.types.pointee(module[variable].ty).expect("it is a variable"), |kind| {
                module.has_decoration(variable, kind)
            });
        let kind = match module.types.shape(ty) {
            shape if shape.class == Class::Other => {
                return Err(Error::lacks(
                    "transform feedback, and inputs or outputs without a location",
                ));
            }
            shape if (shape.class, shape.bits) == (Class::Float, 32) => Component::Float,
            _ if module.types.is_signed(ty) => Component::Sint,
            _ => Component::Uint,
        };
        let interpolation = match (
            has(Decoration::NoPerspective),
            has(Decoration::Sample),
            has(Decoration::Centroid),
        ) {
            _ if has(Decoration::Flat) || kind != Component::Float => Interpolation::Constant,
            (false, true, _) => Interpolation::Sample,
            (false, _, true) => Interpolation::Centroid,
            (false, ..) => Interpolation::Linear,
            (true, true, _) => Interpolation::NoPerspectiveSample,
            (true, _, true) => Interpolation::NoPerspectiveCentroid,
            (true, ..) => Interpolation::NoPerspective,
        };
        let is_target = is_output && stage == Stage::Pixel;
        let is_linked = is_output == (stage == Stage::Vertex);
        let (semantic, limit) =
            if is_target { ("SV_Target", limits::TARGETS) } else { ("TEXCOORD", limits::VARYINGS) };
        // The second source of blending is the second target.
        let source =
            module.annotation_word(module.decorations(variable), Decoration::Index).unwrap_or(0);
        let word = |word: u32| {
            let (index, lane) =
                (location.saturating_add(source).saturating_add(word / 4), word as u8 % 4);
            let register = if is_output { File::Output } else { File::Input }
                .at(index.saturating_add(is_linked.into()));
            if register.number >= limit {
                return Err(Error::lacks(format!(
                    "more than {limit} {}",
                    if is_target { "render targets" } else { "inputs or outputs" }
                )));
            }
            // A semantic's data starts at the first lane of its mask.
            let port =
                self.port(register, (semantic, index), kind, first_lanes(usize::from(lane) + 1));
            (port.interpolation, port.is_kept) =
                (interpolation, port.is_kept || has(Decoration::Sample));
            Ok(Word::In(register, lane))
        };
        (component.min(3)..).take(count).map(word).collect()
    }

    /// Declares a system value that has a `v` or an `o` to itself.
    fn system_value(&mut self, register: Register, value: SystemValue) -> Words {
        use SystemValue::*;
        let semantic = match value {
            Position => "SV_Position",
            Layer => "SV_RenderTargetArrayIndex",
            Viewport => "SV_ViewportArrayIndex",
            VertexId => "SV_VertexID",
            InstanceId => "SV_InstanceID",
            PrimitiveId => "SV_PrimitiveID",
            IsFrontFace => "SV_IsFrontFace",
            SampleIndex => "SV_SampleIndex",
            ClipDistance | CullDistance => unreachable!("distances share their registers"),
        };
        let (component, count, interpolation) = match value {
            // Vulkan gives a sample its own position.
            Position if self.runs_per_sample() => {
                (Component::Float, 4, Interpolation::NoPerspectiveSample)
            }
            Position => (Component::Float, 4, Interpolation::NoPerspective),
            _ => (Component::Uint, 1, Interpolation::Constant),
        };
        let port = self.port(register, (semantic, 0), component, first_lanes(count));
        (port.element.system_value, port.interpolation, port.is_kept) =
            (Some(value), interpolation, value == SampleIndex);
        words_of(register.file.at(port.element.register), count)
    }

    /// Declares an input that the pipeline makes. It links to nothing, and follows all locations
    /// if there is room.
    fn generated(&mut self, value: SystemValue) -> Vector {
        let (module, shift) = (self.module, u32::from(self.shader.stage == Stage::Pixel));
        let registers = |&it: &Value| {
            let is_input = module.types.storage_class(module[it].ty)? == StorageClass::Input;
            let (first, words) = match Slot::of(module, it).filter(|_| is_input)? {
                Slot::Location { location, .. } => (
                    location.saturating_add(shift),
                    self.word_count(module.types.pointee(module[it].ty)?).ok()?,
                ),
                Slot::BuiltIn(BuiltIn::Layer) => (LAYER, 1),
                Slot::BuiltIn(BuiltIn::ViewportIndex) => (VIEWPORT, 1),
                Slot::BuiltIn(BuiltIn::ClipDistance | BuiltIn::CullDistance) => (DISTANCES, 8),
                _ => return None,
            };
            let is_location = matches!(Slot::of(module, it), Some(Slot::Location { .. }));
            Some((first..first.saturating_add(words.div_ceil(4) as u32), is_location))
        };
        let taken: Vec<_> = module.globals.iter().filter_map(registers).collect();
        let first = taken.iter().filter(|it| it.1).map(|it| it.0.end).max().unwrap_or(shift);
        let free =
            (first..limits::VARYINGS).chain(shift..first.min(limits::VARYINGS)).find(|number| {
                taken.iter().all(|it| !it.0.contains(number))
                    && self.shader.inputs.iter().all(|it| it.element.register != *number)
            });
        self.system_value(File::Input.at(free.unwrap_or(limits::VARYINGS)), value).into()
    }

    /// Clip distances start the first of their two registers. Cull distances start the second, or
    /// if there are more than four end with it: the other stage may not declare the clip distances.
    fn distances(&mut self, file: File, built_in: BuiltIn, count: usize) -> Step<Words> {
        let module = self.module;
        let clips = self
            .used(BuiltIn::ClipDistance)
            .and_then(|it| module.member_count(module.types.pointee(module[it].ty)?));
        let (semantic, value, first) = match built_in {
            BuiltIn::ClipDistance => ("SV_ClipDistance", SystemValue::ClipDistance, 0),
            _ => {
                let first = limits::DISTANCES.saturating_sub(count as u32).min(4);
                if clips > Some(first) {
                    return Err(Error::lacks(
                        "room for cull distances beside so many clip distances",
                    ));
                }
                ("SV_CullDistance", SystemValue::CullDistance, first)
            }
        };
        if first as usize + count > limits::DISTANCES as usize {
            return Err(Error::lacks(format!(
                "more than {} clip and cull distances",
                limits::DISTANCES
            )));
        }
        let word = |word: u32| {
            let (register, lane) = (file.at(DISTANCES + word / 4), word as u8 % 4);
            let port =
                self.port(register, (semantic, word / 4 - first / 4), Component::Float, 1 << lane);
            (port.element.system_value, port.interpolation) = (Some(value), Interpolation::Linear);
            Word::In(register, lane)
        };
        Ok((first..).take(count).map(word).collect())
    }

    pub fn pixel_position(&mut self) -> Step<Words> {
        if self.has_mode(ExecutionMode::OriginLowerLeft)
            || self.has_mode(ExecutionMode::PixelCenterInteger)
        {
            return Err(Error::lacks(
                "fragment coordinates from the lower left, or with whole numbers at the centres",
            ));
        }
        Ok(self.system_value(File::Input.at(0), SystemValue::Position))
    }

    fn system_input(&mut self, built_in: BuiltIn, count: usize) -> Step<Words> {
        use BuiltIn as B;
        let mut parameter = |parameter, lane: u8| -> Step<Vector> {
            let lanes = u32::from(lane)..u32::from(lane) + count as u32;
            Ok(words_of(self.parameter(parameter, lanes)?, 4)[lane.into()..][..count].into())
        };
        let vector = match built_in {
            B::BaseVertex => parameter(Parameter::BaseVertex, 0)?,
            B::BaseInstance => parameter(Parameter::BaseInstance, 1)?,
            B::DrawIndex => parameter(Parameter::DrawIndex, 2)?,
            B::NumWorkgroups => parameter(Parameter::WorkgroupCount, 0)?,
            // Vulkan's count from the draw's base, and the machine's from 0.
            B::VertexIndex | B::VertexId | B::InstanceIndex => {
                let (base, value) = match built_in {
                    B::InstanceIndex => (B::BaseInstance, SystemValue::InstanceId),
                    _ => (B::BaseVertex, SystemValue::VertexId),
                };
                let (base, id) = (self.system_input(base, 1)?, self.generated(value));
                self.op(Opcode::IAdd, &[&id, &base.into()])
            }
            B::InstanceId => self.generated(SystemValue::InstanceId),
            B::FragCoord => {
                let mut words = self.pixel_position()?;
                words[3] = self.op(Opcode::Div, &[&float(1.0), &words[3].into()]).words[0];
                words.into()
            }
            B::FrontFacing => self.generated(SystemValue::IsFrontFace),
            B::PrimitiveId => self.generated(SystemValue::PrimitiveId),
            B::SampleId => self.generated(SystemValue::SampleIndex),
            B::SamplePosition => {
                let index = self.generated(SystemValue::SampleIndex);
                self.sample_position(index.words[0]).into()
            }
            B::SampleMask => {
                let mut mask: Vector = Word::In(File::CoverageIn.at(0), 0).into();
                // Vulkan shows a sample only its own bit.
                if self.runs_per_sample() {
                    let index = self.generated(SystemValue::SampleIndex);
                    let own = self.op(Opcode::IShl, &[&int(1), &index]);
                    mask = self.op(Opcode::And, &[&mask, &own]);
                }
                Words::from_elem(mask.words[0], count).into()
            }
            B::Layer => self.system_value(File::Input.at(LAYER), SystemValue::Layer).into(),
            B::ViewportIndex => {
                self.system_value(File::Input.at(VIEWPORT), SystemValue::Viewport).into()
            }
            B::ClipDistance | B::CullDistance => {
                self.distances(File::Input, built_in, count)?.into()
            }
            B::GlobalInvocationId => words_of(File::ThreadId.at(0), count).into(),
            B::WorkgroupId => words_of(File::GroupId.at(0), count).into(),
            B::LocalInvocationId => words_of(File::ThreadIdInGroup.at(0), count).into(),
            B::LocalInvocationIndex => words_of(File::ThreadIndexInGroup.at(0), count).into(),
            B::HelperInvocation => return Err(Error::lacks(refusals::HELPERS)),
            _ if built_in.to_string().contains("Subgroup") => {
                return Err(Error::lacks(refusals::SUBGROUPS));
            }
            _ => return Err(Error::lacks(format!("the built-in {built_in}"))),
        };
        Ok(vector.words)
    }

    fn system_output(&mut self, built_in: BuiltIn, count: usize) -> Step<Words> {
        use BuiltIn as B;
        // A promise about depth asks for the position to be interpolated in another way.
        let reads_position = || {
            let is_it =
                |&it: &Value| Slot::of(self.module, it) == Some(Slot::BuiltIn(B::FragCoord));
            self.module.globals.iter().any(is_it)
                || self.body.iter().any(|&it| self.module[it].op == Op::ImageRead)
        };
        let (file, semantic, component) = match built_in {
            B::Position => return Ok(self.system_value(File::Output.at(0), SystemValue::Position)),
            B::Layer => return Ok(self.system_value(File::Output.at(LAYER), SystemValue::Layer)),
            B::ViewportIndex => {
                return Ok(self.system_value(File::Output.at(VIEWPORT), SystemValue::Viewport));
            }
            B::ClipDistance | B::CullDistance => {
                return self.distances(File::Output, built_in, count);
            }
            B::PointSize => return Ok(float(1.0).words),
            B::FragDepth | B::FragStencilRefEXT if self.shader.tests_early => {
                return Ok(Words::new());
            }
            B::FragDepth if self.has_mode(ExecutionMode::DepthGreater) && !reads_position() => {
                (File::DepthGreaterEqual, "SV_DepthGreaterEqual", Component::Float)
            }
            B::FragDepth if self.has_mode(ExecutionMode::DepthLess) && !reads_position() => {
                (File::DepthLessEqual, "SV_DepthLessEqual", Component::Float)
            }
            B::FragDepth => (File::Depth, "SV_Depth", Component::Float),
            B::SampleMask => (File::CoverageOut, "SV_Coverage", Component::Uint),
            B::FragStencilRefEXT => (File::StencilRef, "SV_StencilRef", Component::Uint),
            _ => return Err(Error::lacks(format!("the built-in {built_in}"))),
        };
        self.port(file.at(0), (semantic, 0), component, 1);
        Ok(words_of(file.at(0), 1))
    }

    /// The variable that a pointer leads into, and which of its words it covers.
    fn port_words(&self, pointer: Value) -> Step<(Value, std::ops::Range<usize>)> {
        let (module, (variable, indices)) = (self.module, self.path(pointer)?);
        let path = indices
            .iter()
            .map(|&index| module.bits(index).map(|it| it as u32))
            .collect::<Option<Vec<_>>>();
        let path =
            path.ok_or_else(|| Error::lacks("inputs and outputs that are indexed at run time"))?;
        Ok((
            variable,
            self.part(
                module.types.pointee(module[variable].ty).expect("it is a variable"),
                path.into_iter(),
            )?,
        ))
    }

    pub fn load_port(&mut self, pointer: Value) -> Step<Words> {
        let (variable, part) = self.port_words(pointer)?;
        let words = Words::from_slice(&self.interface.readable[&variable][part]);
        let may_change = self.interface.writable.contains_key(&variable);
        Ok(if may_change {
            words.chunks(4).flat_map(|it| self.snapshot(it)).collect()
        } else {
            words
        })
    }

    pub fn store_port(&mut self, pointer: Value, words: &[Word]) -> Step {
        let (variable, part) = self.port_words(pointer)?;
        let places = [&self.interface.writable, &self.interface.readable]
            .map(|it| it.get(&variable).cloned());
        for places in places.iter().flatten() {
            let (places, mut words) =
                (places.get(part.start..part.end.min(places.len())).unwrap_or_default(), words);
            for places in places.chunk_by(|a, b| a.register() == b.register()) {
                match (places[0], words.split_off(..places.len()).expect("the body verifies")) {
                    (Word::In(register, first), words) => self.copy(register, first, words),
                    (fixed, &[word]) if word == fixed || word == Word::Undefined => {}
                    _ => return Err(Error::lacks("points of any size but 1")),
                }
            }
        }
        Ok(())
    }

    pub fn interpolate(&mut self, inst: Value) -> Step<Vector> {
        let (module, operands) = (self.module, self.module.operands(inst));
        let words = self.load_port(operands[0])?;
        let is_flat = |register: Register| {
            self.shader.inputs.iter().any(|it| {
                it.element.register == register.number
                    && it.interpolation == Interpolation::Constant
            })
        };
        let Word::In(register, first) = words[0] else {
            unreachable!("an input lies in a register")
        };
        if register.file != File::Input || is_flat(register) {
            return Ok(words.into());
        }
        let mut sources =
            vec![register.with(Lanes::Swizzle([0, 1, 2, 3].map(|lane| 3.min(first + lane))))];
        let opcode = match module[inst].op {
            Op::InterpolateAtCentroid => Opcode::EvalCentroid,
            Op::InterpolateAtSample => {
                sources.push(self.words(operands[1])?[0].into());
                Opcode::EvalSampleIndex
            }
            // The machine's offsets are sixteenths of a pixel, as fine as Vulkan asks.
            _ => {
                let offset = self.words(operands[1])?.into();
                let sixteenths = self.op(Opcode::Mul, &[&offset, &float(16.0)]);
                let sixteenths = self.op(Opcode::FToI, &[&sixteenths]);
                sources.push(self.whole(&sixteenths));
                Opcode::EvalSnapped
            }
        };
        Ok(self.produce(opcode, words.len(), &sources))
    }
}
