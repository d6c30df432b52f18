//! Inputs and outputs: their registers, their signatures, and loads and stores of them.

use lapidary_analysis::interface::{Slot, Usage};
use lapidary_direct3d::ports::{self, Connection, PortWord, Side};
use lapidary_ir::grammar::{BuiltIn, Decoration, StorageClass};
use lapidary_ir::{Op, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::vector::{Vector, Word, Words, float, words_of};
use super::{Result, Selector};
use crate::allocate::Temp;
use crate::container::Element;
use crate::machine::{File, Interpolation, Lanes, Opcode, Register, Stage, limits};
use lapidary_backend::Error;

/// An element of a signature, and how to declare it.
pub struct Port {
    pub element: Element,
    pub file: File,
    pub interpolation: Interpolation,
    /// Whether it is declared even if it is not used, as what turns on sample shading is.
    pub is_kept: bool,
}

impl Port {
    pub fn new(ports::Port { element, interpolation, is_kept }: ports::Port, file: File) -> Self {
        Self { file: own_file(&element).unwrap_or(file), element, interpolation, is_kept }
    }
}

/// The file that an output of a pixel shader has to itself.
fn own_file(element: &Element) -> Option<File> {
    match &*element.semantic {
        "SV_Depth" => Some(File::Depth),
        "SV_DepthGreaterEqual" => Some(File::DepthGreaterEqual),
        "SV_DepthLessEqual" => Some(File::DepthLessEqual),
        "SV_Coverage" => Some(File::CoverageOut),
        "SV_StencilRef" => Some(File::StencilRef),
        _ => None,
    }
}

/// What has become of the interface's variables. One that is an array over vertices has the words of
/// its first.
#[derive(Default)]
pub struct Variables {
    /// What a load of each gives. An output that is read has a copy in temporaries.
    readable: FxHashMap<Value, Words>,
    /// Where each word of an output goes. There is nowhere for one that has no effect.
    writable: FxHashMap<Value, Words>,
    arrayed: FxHashSet<Value>,
}

impl Selector<'_> {
    /// Gives an input or an output its registers, before the body starts.
    pub fn connect(&mut self, variable: Value) -> Result {
        let (module, slot) = (self.module, Slot::of(self.module, variable));
        let is_output =
            module.types.storage_class(module[variable].ty) == Some(StorageClass::Output);
        // The application may bind a target that is declared and never written.
        if let (Some(Slot::Location { location, .. }), true, Stage::Pixel) =
            (slot, is_output, self.out.stage)
        {
            self.out.targets = self.out.targets.max(location.min(limits::TARGETS - 1) + 1);
        }
        let side = if is_output { &self.interface.outputs } else { &self.interface.inputs };
        let io = side.iter().find(|it| it.variable == variable);
        let is_needed =
            |io: &&_| self.uses[variable] > 0 || self.ports.is_needed_unused(io, is_output);
        let Some(io) = io.filter(is_needed) else { return Ok(()) };
        if module.has_decoration(variable, Decoration::PerVertexKHR) {
            return Err(Error::lacks("inputs for each vertex"));
        }
        let count = self.word_count(io.ty)?;
        let words = match self.ports.connect(io, is_output)? {
            Connection::BuiltIn(built_in) => self.system_input(built_in, count)?,
            Connection::PointSize => float(1.0).words,
            Connection::Words(words) if is_output && words.iter().all(Option::is_none) => {
                Words::new()
            }
            Connection::Words(words) if words.len() < count && !is_output => {
                return Err(Error::lacks("inputs and outputs of this type"));
            }
            Connection::Words(words) => {
                let file = self.file_of(io, is_output);
                words
                    .iter()
                    .map(|it| it.map_or(Word::Undefined, |it| self.port_word(file, it)))
                    .collect()
            }
        };
        self.io.arrayed.extend(io.is_arrayed.then_some(variable));
        // To the patch phase, the control points are inputs.
        if !is_output || io.is_arrayed && self.phase == Some(Opcode::HsForkPhase) {
            self.io.readable.insert(variable, words);
            return Ok(());
        }
        self.io.writable.insert(variable, words);
        if self.interface.usage(variable).contains(Usage::READ) {
            let copy = (0..count.div_ceil(4))
                .flat_map(|_| words_of(self.temp(Temp::Variable), 4))
                .take(count)
                .collect();
            self.io.readable.insert(variable, copy);
        }
        let initial = module.operands(variable).first().map(|&it| self.words(it)).transpose()?;
        initial.map_or(Ok(()), |words| self.store_port(variable, &words))
    }

    /// A word of a port, through a file.
    pub fn port_word(&self, file: File, word: PortWord) -> Word {
        let element = &self.ports.port(word).element;
        Word::In(own_file(element).map_or(file.at(element.register), |it| it.at(0)), word.lane)
    }

    /// The variable that a pointer leads into, the index of the vertex, and which of the words of
    /// one vertex it covers.
    fn port_words(&self, pointer: Value) -> Result<(Value, Option<Value>, std::ops::Range<usize>)> {
        let (module, (variable, indices)) = (self.module, self.path(pointer)?);
        let (mut ty, mut indices) =
            (module.pointee(variable).expect("it is a variable"), indices.into_iter());
        let mut vertex = None;
        if self.io.arrayed.contains(&variable) {
            (ty, vertex) = (module.types.member(ty, 0).expect("it is an array"), indices.next());
        }
        let path =
            indices.map(|index| module.bits(index).map(|it| it as u32)).collect::<Option<Vec<_>>>();
        let path =
            path.ok_or_else(|| Error::lacks("inputs and outputs that are indexed at run time"))?;
        Ok((variable, vertex, self.part(ty, path.into_iter())?))
    }

    pub fn load_port(&mut self, pointer: Value) -> Result<Words> {
        let (variable, vertex, part) = self.port_words(pointer)?;
        let words = Words::from_slice(&self.io.readable[&variable][part]);
        if self.io.writable.contains_key(&variable) {
            return Ok(words.chunks(4).flat_map(|it| self.snapshot(it)).collect());
        }
        let whole = self.module.pointee(variable).filter(|_| self.io.arrayed.contains(&variable));
        Ok(match (vertex, whole.and_then(|it| self.module.member_count(it))) {
            (Some(index), _) => {
                let index = self.words(index)?[0];
                self.of_vertex(&words, index)
            }
            (None, Some(count)) => {
                (0..count).flat_map(|it| self.of_vertex(&words, Word::Constant(it))).collect()
            }
            (None, None) => words,
        })
    }

    /// The control-point phase stores only to its own vertex.
    pub fn store_port(&mut self, pointer: Value, words: &[Word]) -> Result {
        let (variable, _, part) = self.port_words(pointer)?;
        let places = [&self.io.writable, &self.io.readable].map(|it| it.get(&variable).cloned());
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

    pub fn interpolate(&mut self, inst: Value) -> Result<Vector> {
        let (module, operands) = (self.module, self.module.operands(inst));
        if module.types.storage_class(module[operands[0]].ty) != Some(StorageClass::Input) {
            return Err(Error::lacks("interpolation of anything but an input"));
        }
        if Slot::of(module, self.path(operands[0])?.0) == Some(Slot::BuiltIn(BuiltIn::FragCoord)) {
            return Err(Error::lacks("interpolation of the position"));
        }
        let words = self.load_port(operands[0])?;
        let is_flat = |register: Register| {
            self.ports.signatures[Side::Input as usize].iter().any(|it| {
                it.element.register == register.number
                    && it.interpolation == Interpolation::Constant
            })
        };
        let Word::In(register, first) = words[0] else { return Ok(words.into()) };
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
                let (low, high) = limits::SNAPPED_OFFSETS.into_inner();
                let offset = self.words(operands[1])?;
                let offset = self.clamped(&offset, low as f32 / 16.0..=high as f32 / 16.0);
                let fixed = offset.map_constants(|it| (f32::from_bits(it) * 16.0) as i32 as u32);
                let sixteenths = fixed.unwrap_or_else(|| {
                    let scaled = self.op(Opcode::Mul, &[&offset, &float(16.0)]);
                    self.op(Opcode::FToI, &[&scaled])
                });
                sources.push(self.whole(&sixteenths));
                Opcode::EvalSnapped
            }
        };
        Ok(self.produce(opcode, words.len(), &sources))
    }
}
