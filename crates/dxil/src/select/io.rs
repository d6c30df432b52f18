//! Loads and stores of inputs and outputs.
//!
//! An instruction names a port by its place in its signature, and a lane by its place in the
//! register. Both are renumbered once the signatures are settled.

use std::ops::Range;

use lapidary_analysis::interface::{Interface, IoVariable, Slot, Usage};
use lapidary_backend::Error;
use lapidary_direct3d::geometry::{Emission, Topology};
use lapidary_direct3d::limits::SNAPPED_OFFSETS;
use lapidary_direct3d::ports::{Connection, PortWord, Side};
use lapidary_direct3d::signature::{Component, Interpolation};
use lapidary_direct3d::stage::Stage;
use lapidary_ir::grammar::{BuiltIn, StorageClass};
use lapidary_ir::{Op, Value};
use rustc_hash::FxHashMap;

use super::lanes::{Lanes, one};
use super::{Result, Selector};
use crate::llvm::{Binary, Cast, Ty, Val};
use crate::ops::Dx;

#[derive(Default)]
pub struct Variables {
    all: FxHashMap<Value, Variable>,
    /// The lanes of each port that the code stores to.
    written: FxHashMap<(Side, usize), u8>,
}

#[derive(Clone)]
struct Variable {
    io: IoVariable,
    connection: Connection,
    /// Whether it is an output that is read, and so has a copy in memory.
    has_copy: bool,
}

/// A part of a variable.
struct Part {
    of: Variable,
    vertex: Option<Value>,
    /// The indices after that of the vertex, and the lanes that they lead to.
    indices: Vec<Value>,
    lanes: Range<usize>,
    /// The type of those.
    ty: Ty,
    is_signed: bool,
}

impl Part {
    /// Its words, of which a scalar of 64 bits has two.
    fn words(&self) -> Vec<Option<PortWord>> {
        let (Connection::Words(all), size) =
            (&self.of.connection, self.ty.bits().div_ceil(32) as usize)
        else {
            return Vec::new();
        };
        (self.lanes.start * size..self.lanes.end * size)
            .map(|it| all.get(it).copied().flatten())
            .collect()
    }
}

impl Selector<'_> {
    /// Gives an input or an output its ports, before the body starts. `own` is the phase's interface.
    pub fn connect(&mut self, own: &Interface, variable: Value) -> Result {
        let module = self.module;
        let is_output =
            module.types.storage_class(module[variable].ty) == Some(StorageClass::Output);
        let side = if is_output { &self.interface.outputs } else { &self.interface.inputs };
        let is_needed =
            |io: &&IoVariable| own.uses(variable) || self.ports.is_needed_unused(io, is_output);
        let Some(&io) = side.iter().find(|it| it.variable == variable).filter(is_needed) else {
            return Ok(());
        };
        self.lane_count(io.ty)?;
        let connection = match self.ports.connect(&io, is_output)? {
            Connection::BuiltIn(built_in) => self.declare_built_in(&io, built_in),
            connection => connection,
        };
        // To the patch phase, the control points are inputs.
        let is_output = is_output && !(io.is_arrayed && self.phase.is_patch);
        let has_copy = is_output && own.usage(variable).contains(Usage::READ);
        if has_copy {
            self.declare_columns(variable, io.ty, None)?;
        }
        self.phase.io.all.insert(variable, Variable { io, connection, has_copy });
        let initial = module.operands(variable).first().filter(|_| is_output);
        initial.map_or(Ok(()), |&it| {
            self.lanes(it).and_then(|lanes| self.store_port(variable, &lanes))
        })
    }

    fn port_part(&mut self, pointer: Value) -> Result<Part> {
        let (module, (variable, indices)) = (self.module, self.path(pointer)?);
        let of = self.phase.io.all.get(&variable).cloned();
        let of = of.ok_or_else(|| Error::lacks("inputs and outputs of this type"))?;
        let mut indices = indices.into_iter();
        let vertex = of.io.is_arrayed.then(|| indices.next()).flatten();
        let indices: Vec<_> = indices.collect();
        let path: Option<Vec<_>> =
            indices.iter().map(|&it| module.bits(it).map(|it| it as u32)).collect();
        let path =
            path.ok_or_else(|| Error::lacks("inputs and outputs that are indexed at run time"))?;
        let parts = std::iter::successors(Some(of.io.ty), |&it| module.types.member(it, 0));
        let scalar = parts.last().unwrap_or(of.io.ty);
        let (lanes, ty) = (self.part(of.io.ty, path.into_iter())?, self.ty(scalar)?);
        Ok(Part { of, vertex, indices, lanes, ty, is_signed: module.types.is_signed(scalar) })
    }

    pub fn load_port(&mut self, pointer: Value) -> Result<Lanes> {
        let part = self.port_part(pointer)?;
        let io = part.of.io;
        if part.of.has_copy {
            return self.place_in(io.variable, &part.indices).and_then(|it| self.load_place(it));
        }
        let vertices = match part.vertex {
            Some(vertex) => vec![Some(self.word(vertex)?)],
            None if io.is_arrayed => {
                let whole = self.module.pointee(pointer).expect("it is a pointer");
                let count = self.lane_count(whole)? / part.lanes.len().max(1);
                (0..count as u32).map(|it| Some(self.b.int(it))).collect()
            }
            None => vec![None],
        };
        // Whether a pixel is a helper changes as it runs.
        let is_steady = io.slot != Some(Slot::BuiltIn(BuiltIn::HelperInvocation));
        let mut lanes = Lanes::new();
        for vertex in vertices {
            let is_fixed = is_steady && vertex.is_none_or(|it| self.b.bits(it).is_some());
            let read = |s: &mut Self| s.read_part(&part, |s, word| s.read_word(word, vertex));
            lanes.extend(if is_fixed { self.in_prologue(read)? } else { read(self)? });
        }
        Ok(lanes)
    }

    /// The lanes of a part, from the words that `read` gives.
    fn read_part(
        &mut self,
        part: &Part,
        mut read: impl FnMut(&mut Self, PortWord) -> Val,
    ) -> Result<Lanes> {
        let (ty, zero) = (part.ty, self.b.int(0));
        let words: Lanes = match part.of.connection {
            Connection::BuiltIn(built_in) => {
                let lanes = self.built_in(built_in)?;
                let size = ty.bits().div_ceil(32) as usize;
                (part.lanes.start * size..part.lanes.end * size)
                    .map(|it| *lanes.get(it).unwrap_or(&zero))
                    .collect()
            }
            Connection::PointSize => one(self.b.float(1.0)),
            Connection::Words(_) => {
                part.words().into_iter().map(|it| it.map_or(zero, |it| read(self, it))).collect()
            }
        };
        let wide = if ty.bits() == 64 { Ty::I32 } else { ty.as_word() };
        let words: Lanes = words.iter().map(|&it| self.b.bitcast(it, wide)).collect();
        Ok(match ty.bits() {
            64 => self.b.repack(&words, ty),
            _ => words.into_iter().map(|it| self.b.resize(it, ty, false)).collect(),
        })
    }

    /// The type of a port, and the port, row and column by which an instruction names a word of it.
    fn naming(&mut self, word: PortWord) -> (Ty, [Val; 3]) {
        let is_float = self.ports.port(word).element.component == Component::Float;
        let name = [self.b.int(word.port as u32), self.b.int(0), self.b.byte(word.lane)];
        (if is_float { Ty::F32 } else { Ty::I32 }, name)
    }

    /// GLSL's arrays are longer than the patch, and what lies beyond that is undefined.
    pub fn read_word(&mut self, word: PortWord, vertex: Option<Val>) -> Val {
        let (ty, [port, row, column]) = self.naming(word);
        let (op, count) = match (word.side, vertex) {
            (Side::Patch, _) => {
                return self.b.call(Dx::LoadPatchConstant, ty, ty, &[port, row, column]);
            }
            (Side::Output, _) => {
                (Dx::LoadOutputControlPoint, self.modes.patches.as_ref().map_or(0, |it| it.points))
            }
            (_, Some(vertex)) if self.modes.stage == Stage::Pixel => {
                let corners = [0, 1, 2].map(|it| {
                    let corner = self.b.byte(it);
                    self.b.call(Dx::AttributeAtVertex, ty, ty, &[port, row, column, corner])
                });
                return self.pick(&corners, vertex);
            }
            _ => (Dx::LoadInput, self.modes.input_vertices()),
        };
        if vertex.and_then(|it| self.b.bits(it)) >= Some(count.into()) {
            return self.b.scalar(ty, 0);
        }
        let [vertex] = self.padded(vertex.as_slice(), Ty::I32);
        self.b.call(op, ty, ty, &[port, row, column, vertex])
    }

    /// The control-point phase stores only to its own vertex.
    pub fn store_port(&mut self, pointer: Value, lanes: &[Val]) -> Result {
        let part = self.port_part(pointer)?;
        if part.of.has_copy {
            self.place_in(part.of.io.variable, &part.indices)
                .map(|it| self.store_place(it, lanes))?;
        }
        if matches!(part.of.connection, Connection::PointSize) {
            let is_undefined =
                self.module.operands(self.origin).iter().any(|&it| self.module[it].op == Op::Undef);
            return match is_undefined || lanes[0] == self.b.float(1.0) {
                true => Ok(()),
                false => Err(Error::lacks("points of any size but 1")),
            };
        }
        let words = match part.ty.bits() {
            64 => self.b.repack(lanes, Ty::I32),
            _ => lanes
                .iter()
                .map(|&it| self.b.resize(it, part.ty.as_word(), part.is_signed))
                .collect(),
        };
        for (word, value) in part.words().into_iter().zip(words) {
            word.into_iter().for_each(|word| self.write_word(word, value));
        }
        Ok(())
    }

    fn write_word(&mut self, word: PortWord, value: Val) {
        let (ty, [port, row, column]) = self.naming(word);
        let op = if word.side == Side::Patch { Dx::StorePatchConstant } else { Dx::StoreOutput };
        let value = self.b.bitcast(value, ty);
        self.b.call(op, ty, Ty::VOID, &[port, row, column, value]);
        *self.phase.io.written.entry((word.side, word.port)).or_default() |= 1 << word.lane;
    }

    /// The validator wants a store to every lane of a system value, and the tessellator reads them all.
    pub fn clear_unwritten(&mut self) {
        let side = if self.phase.is_patch { Side::Patch } else { Side::Output };
        let mut unwritten = Vec::new();
        for (port, it) in self.ports.signatures[side as usize].iter().enumerate() {
            let written = self.phase.io.written.get(&(side, port)).copied().unwrap_or(0);
            let is_system =
                it.element.semantic.starts_with("SV_") && it.element.semantic != "SV_Target";
            let lanes =
                (0..4).filter(|lane| is_system && (it.element.mask & !written) >> lane & 1 != 0);
            unwritten.extend(lanes.map(|lane| PortWord { side, port, lane }));
        }
        let zero = self.b.int(0);
        self.in_prologue(|s| unwritten.into_iter().for_each(|word| s.write_word(word, zero)));
    }

    pub fn interpolate(&mut self, inst: Value) -> Result<Lanes> {
        let (module, operands) = (self.module, self.module.operands(inst));
        self.only_in(Stage::Pixel, "interpolation")?;
        if module.types.storage_class(module[operands[0]].ty) != Some(StorageClass::Input) {
            return Err(Error::lacks("interpolation of anything but an input"));
        }
        let part = self.port_part(operands[0])?;
        if part.of.io.slot == Some(Slot::BuiltIn(BuiltIn::FragCoord)) {
            return Err(Error::lacks("interpolation of the position"));
        }
        let is_flat = |&it: &PortWord| self.ports.port(it).interpolation == Interpolation::Constant;
        if part.words().iter().flatten().all(is_flat) {
            return self.load_port(operands[0]);
        }
        let (op, position) = match module[inst].op {
            Op::InterpolateAtCentroid => (Dx::EvalCentroid, Lanes::new()),
            Op::InterpolateAtSample => (Dx::EvalSampleIndex, self.words(operands[1])?),
            _ => {
                let offset = self.lanes(operands[1])?;
                (
                    Dx::EvalSnapped,
                    offset.iter().cycle().take(2).map(|&it| self.sixteenths(it)).collect(),
                )
            }
        };
        self.read_part(&part, |s, word| {
            let (ty, name) = s.naming(word);
            s.b.call(op, ty, ty, &[&name[..], &position].concat())
        })
    }

    /// The machine's offsets are sixteenths of a pixel, as fine as Vulkan asks.
    fn sixteenths(&mut self, offset: Val) -> Val {
        let (offset, (low, high)) =
            (self.b.resize(offset, Ty::F32, true), SNAPPED_OFFSETS.into_inner());
        let offset = self.clamped(offset, low as f32 / 16.0..=high as f32 / 16.0);
        if let Some(bits) = self.b.bits(offset) {
            return self.b.int((f32::from_bits(bits as u32) * 16.0) as i32 as u32);
        }
        let sixteen = self.b.float(16.0);
        let scaled = self.b.binary(Binary::Mul, offset, sixteen);
        self.b.cast(Cast::FToS, scaled, Ty::I32)
    }

    pub fn emission(&mut self, Emission { is_cut, stream }: Emission) -> Result {
        self.only_in(Stage::Geometry, "primitives")?;
        if !is_cut || self.modes.geometry.as_ref().is_some_and(|it| it.output != Topology::Points) {
            let stream = self.b.byte(stream as u8);
            self.b.call(
                if is_cut { Dx::CutStream } else { Dx::EmitStream },
                Ty::VOID,
                Ty::VOID,
                &[stream],
            );
        }
        Ok(())
    }
}
