//! Chooses instructions, on as many temporaries as it likes.
//!
//! One walk over the entry point gives each value its [`Word`]s. Resources get provisional numbers,
//! since which of them survive is known only after allocation.

mod arithmetic;
mod arrays;
mod buffers;
mod built_ins;
mod discard;
mod doubles;
mod flow;
mod io;
mod links;
mod refusals;
mod resources;
mod selected;
mod speculate;
mod sync;
mod texture;
mod vector;

use std::cell::Cell;
use std::ops::Range;

use lapidary_analysis::addresses::address;
use lapidary_analysis::descriptors::is_handle;
use lapidary_analysis::interface::Interface;
use lapidary_backend::{Error, Shader, structured};
use lapidary_direct3d::discards::Discards;
use lapidary_direct3d::fences::Fences;
use lapidary_direct3d::geometry::Emission;
use lapidary_direct3d::modes::Modes;
use lapidary_direct3d::patches::Patches;
use lapidary_direct3d::ports::Ports;
use lapidary_direct3d::resources::Registers;
use lapidary_ir::float::{FloatEnv, PERMISSIONS};
use lapidary_ir::grammar::{ExecutionMode, StorageClass};
use lapidary_ir::{Class, Effect, Func, Module, Op, Table, Type, TypeKind, Value};
use lapidary_lower::Folded;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub use self::io::Port;
pub use self::refusals::{check_cube_counts, too_many_temps};
pub use self::selected::Selected;
use self::vector::{Derived, Vector, Word, Words};
use crate::container::Features;
use crate::machine::{File, Instruction, Opcode, Register, Role, Stage, control, limits};

type Result<T = (), E = Error> = std::result::Result<T, E>;

struct Selector<'a> {
    out: Selected,
    registers: Registers<'a>,
    ports: Ports<'a>,
    folded: &'a Folded,
    module: &'a Module,
    interface: &'a Interface,
    body: &'a [Value],
    /// What started the phase at hand, in a hull shader.
    phase: Option<Opcode>,
    floats: FloatEnv,
    /// The instruction at hand, for messages.
    origin: Value,
    /// How often each value is an operand.
    uses: Table<u32>,
    /// Where the words of each value lie in `pool`.
    values: Table<Option<(u32, u32)>>,
    pool: Vec<Word>,
    /// Remembered, since structs that share their members may have billions of them.
    struct_words: Table<Cell<Option<usize>>, Type>,
    derived: FxHashMap<Derived, Words>,
    derived_log: Vec<Derived>,
    /// The first variable of each parameter of a label.
    params: FxHashMap<Value, u32>,
    /// The flags of each open loop and switch.
    flags: Vec<Register>,
    /// How many of the machine's constructs are open.
    depth: usize,
    discards: Discards,
    /// The flag that says whether the pixel is discarded, if a loop asks.
    discarded: Option<Register>,
    fences: Fences,
    /// The values that indices of descriptors have in the open cases of a switch on them.
    assumed: Vec<(Value, u32)>,
    /// The `x`, `g` or place in the table of each variable that has one.
    storage: FxHashMap<Value, Register>,
    io: io::Variables,
}

/// Selects the module's one entry point, or the two that are the phases of a hull shader.
pub fn run(shader: &Shader, patches: Option<Patches>) -> Result<Selected> {
    let (module, interface) = (shader.module(), &*shader.joint_interface());
    // The machine flushes floats and keeps doubles.
    let modes = Modes::of(module, interface, patches, |mode, width| match mode {
        ExecutionMode::DenormFlushToZero => width != Some(64),
        _ => (mode, width) == (ExecutionMode::RoundingModeRTZ, Some(16)),
    })?;
    let Modes { stage, patches, geometry, group, tests_early } = modes.clone();
    let function = &module.functions[interface.function];
    let body = &function.body;
    let mut struct_words = Table::new();
    struct_words.resize(module.types.count());
    let mut selector = Selector {
        out: Selected {
            stage,
            phases: Vec::new(),
            code: Vec::with_capacity(body.len()),
            temps: Vec::with_capacity(body.len()),
            resources: Vec::new(),
            parameters: Vec::new(),
            inputs: Vec::new(),
            outputs: Vec::new(),
            patch_constants: Vec::new(),
            patches,
            geometry,
            arrays: Vec::new(),
            table: Vec::new(),
            shared: Vec::new(),
            group,
            tests_early,
            targets: 0,
            features: Features::empty(),
        },
        registers: Registers::new(module, interface),
        ports: Ports::new(module, interface, &modes),
        folded: &shader.code,
        module,
        interface,
        body,
        phase: None,
        floats: FloatEnv::new(module, shader.options.float_mode()),
        origin: function.value,
        uses: Table::new(),
        values: module.table(),
        pool: Vec::with_capacity(2 * body.len()),
        struct_words,
        derived: FxHashMap::default(),
        derived_log: Vec::new(),
        params: FxHashMap::default(),
        flags: Vec::new(),
        depth: 0,
        discards: Default::default(),
        discarded: None,
        fences: Fences::default(),
        assumed: Vec::new(),
        storage: FxHashMap::default(),
        io: Default::default(),
    };
    selector.shader(shader).map_err(|error| refusals::explain(error, shader, selector.origin))?;
    let Registers { all: resources, parameters, .. } = selector.registers;
    let [inputs, outputs, constants] = selector.ports.signatures;
    let constants = (constants, if stage == Stage::Hull { File::Output } else { File::Input });
    let [inputs, outputs, patch_constants] =
        [(inputs, File::Input), (outputs, File::Output), constants]
            .map(|(ports, file)| ports.into_iter().map(|it| Port::new(it, file)).collect());
    let selected =
        Selected { resources, parameters, inputs, outputs, patch_constants, ..selector.out };
    refusals::check_stage(&selected).map(|()| selected)
}

impl Selector<'_> {
    fn shader(&mut self, shader: &Shader) -> Result {
        let phases = [Opcode::HsControlPointPhase, Opcode::HsForkPhase];
        for (interface, phase) in shader.interfaces().iter().zip(phases) {
            self.phase = (self.out.stage == Stage::Hull).then_some(phase);
            self.scoped(|s| s.entry_point(interface.function))?;
            if self.phase == Some(Opcode::HsForkPhase) {
                self.clear_missing_factors();
            }
            self.out.code.splice(..0, self.phase.map(|it| Instruction::new(it, &[])));
            self.out.phases.push(std::mem::take(&mut self.out.code));
        }
        Ok(())
    }

    fn entry_point(&mut self, function: Func) -> Result {
        let module = self.module;
        (self.body, self.uses, self.io) =
            (&module.functions[function].body, module.table(), Default::default());
        self.body.iter().flat_map(|&inst| module.operands(inst)).for_each(|&it| self.uses[it] += 1);
        self.fences = Fences::new(module, self.interface, self.body);
        for &global in &self.module.globals {
            self.origin = global;
            match self.module.types.storage_class(self.module[global].ty) {
                Some(StorageClass::Input | StorageClass::Output) => self.connect(global)?,
                _ if self.uses[global] == 0 => {}
                Some(StorageClass::Private) => self.declare_array(global)?,
                Some(StorageClass::Workgroup) => self.declare_shared(global)?,
                _ => {}
            }
        }
        self.plan_discards();
        self.block(&structured::statements(self.module, function, limits::NESTING)?)?;
        if self.out.code.last().is_none_or(|last| last.opcode != Opcode::Ret) {
            self.emit(Opcode::Ret, &[]);
        }
        Ok(())
    }

    /// Any instruction but those of control flow.
    fn instruction(&mut self, inst: Value) -> Result {
        let (module, op, start) = (self.module, self.module[inst].op, self.out.code.len());
        let result = match op {
            // Pointers and handles are traced from where they are used.
            Op::Access | Op::Offset | Op::TexelPointer | Op::Combine | Op::ImageOf | Op::Signed => {
                return Ok(());
            }
            Op::Load | Op::Copy | Op::Select | Op::Extract | Op::Construct
                if is_handle(module, inst) =>
            {
                return Ok(());
            }
            Op::Local => return self.declare_array(inst),
            Op::Store => {
                return self
                    .words(module.operands(inst)[1])
                    .and_then(|words| self.store(module.operands(inst)[0], &words));
            }
            Op::CopyMemory => {
                return self
                    .load(module.operands(inst)[1])
                    .and_then(|words| self.store(module.operands(inst)[0], &words));
            }
            Op::ControlBarrier | Op::MemoryBarrier => return self.barrier(inst),
            _ if op == Op::Demote || (op == Op::Call && refusals::only_discards(module, inst)) => {
                self.leave(inst);
                return Ok(());
            }
            _ if let Some(emission) = Emission::of(module, inst) => return self.emission(emission),
            _ if refusals::is_non_semantic(module, inst) => return Ok(()),
            _ if let Some(value) = refusals::expected(module, inst) => self.words(value)?,
            _ if op.effect() == Effect::Derivative
                && op != Op::Gather
                && self.out.stage != Stage::Pixel =>
            {
                // An extension makes this valid, so it gets a line, which `check_stage` cannot give.
                return Err(Error::lacks("derivatives outside pixel shaders"));
            }
            _ if refusals::is_absent(op) => return Err(refusals::instruction(module, inst)),
            Op::Load => self.load(module.operands(inst)[0])?,
            Op::BufferLength => self.buffer_length(inst)?.words,
            _ if op.interpolates() => self.interpolate(inst)?.words,
            Op::QuerySize | Op::QuerySizeLod | Op::QueryLevels | Op::QuerySamples => {
                let sizes = self.query(inst)?;
                self.fitted(inst, sizes)?
            }
            _ if op.is_atomic() => self.atomic(inst)?.words,
            _ if let Some(tex) = module.tex(inst) => {
                let texel = self.texture(inst, &tex)?;
                self.fitted(inst, texel)?
            }
            _ if let Some(words) = self.rearrange(inst)? => words,
            _ => {
                self.word_count(module[inst].ty)?;
                let result = self.arithmetic(inst)?.words;
                self.qualify_floats(inst, start, &result);
                result
            }
        };
        self.define(inst, &result);
        Ok(())
    }

    /// The reader lets the result of an image operation have any number of lanes.
    fn fitted(&mut self, inst: Value, mut result: Vector) -> Result<Words> {
        result.words.resize(self.word_count(self.module[inst].ty)?, Word::Undefined);
        Ok(result.words)
    }

    /// Marks what was emitted for `inst` as precise, and what gives its result as saturated.
    fn qualify_floats(&mut self, inst: Value, start: usize, result: &[Word]) {
        let is_exact = self.floats.permissions(self.module, inst) != PERMISSIONS;
        for instruction in &mut self.out.code[start..] {
            let is_float =
                |role: &Role| matches!(role, Role::Float | Role::FloatVector | Role::Pair);
            if is_exact && !instruction.is_copy() && instruction.opcode.roles().iter().any(is_float)
            {
                instruction.control |= control::PRECISE;
            }
            if self.folded.saturates(inst)
                && instruction.result().map(|it| it.register) == result[0].register()
            {
                instruction.control |= control::SATURATE;
            }
        }
    }

    fn qualify_last(&mut self, bits: u32) {
        self.out.code.last_mut().expect("one was just made").control |= bits;
    }

    /// What only moves words about, and so needs no instruction.
    fn rearrange(&mut self, inst: Value) -> Result<Option<Words>> {
        let (module, operands) = (self.module, self.module.operands(inst));
        let literals = || operands.iter().filter_map(|&operand| module.word(operand));
        Ok(Some(match module[inst].op {
            Op::Bitcast | Op::CopyLogical | Op::PackDouble2x32 | Op::UnpackDouble2x32 => {
                self.word_count(module[inst].ty)?;
                self.words(operands[0])?
            }
            Op::Construct => self.joined(operands)?,
            Op::Extract => {
                let part = self.part(module[operands[0]].ty, literals())?;
                self.words(operands[0])?[part].into()
            }
            Op::Insert => {
                let (part, mut whole) =
                    (self.part(module[inst].ty, literals())?, self.words(operands[1])?);
                whole[part].copy_from_slice(&self.words(operands[0])?);
                whole
            }
            Op::Shuffle => {
                let (both, size) = (
                    self.joined(&operands[..2])?,
                    self.word_count(module.types.lane(module[inst].ty))?,
                );
                let lane = |lane: u32| {
                    both.chunks(size).nth(lane as usize).unwrap_or(&[Word::Undefined; 2][..size])
                };
                literals().flat_map(lane).copied().collect()
            }
            _ => return Ok(None),
        }))
    }

    fn joined(&mut self, values: &[Value]) -> Result<Words> {
        let mut words = Words::new();
        values.iter().try_for_each(|&value| self.words(value).map(|part| words.extend(part)))?;
        Ok(words)
    }

    fn define(&mut self, value: Value, words: &[Word]) {
        self.values[value] = Some((self.pool.len() as u32, words.len() as u32));
        self.pool.extend_from_slice(words);
    }

    /// A value, flattened.
    fn words(&mut self, value: Value) -> Result<Words> {
        let (module, ty) = (self.module, self.module[value].ty);
        if let Some((start, len)) = self.values[value] {
            return Ok(Words::from_slice(&self.pool[start as usize..][..len as usize]));
        }
        let count = self.word_count(ty)?;
        Ok(match (module[value].op, module.bits(value)) {
            (_, Some(bit)) if ty == Type::BOOL => {
                Words::from_elem(Word::Constant((bit as u32).wrapping_neg()), 1)
            }
            (_, Some(bits)) => {
                (0..count).map(|half| Word::Constant((bits >> (32 * half)) as u32)).collect()
            }
            (Op::Composite, _) => self.joined(module.operands(value))?,
            (Op::Zero, _) => Words::from_elem(Word::Constant(0), count),
            (Op::Signed, _) => self.words(module.operands(value)[0])?,
            (op, _) if op.is_opaque() => return Err(refusals::instruction(module, value)),
            // That includes what specialisation could not compute.
            _ => Words::from_elem(Word::Undefined, count),
        })
    }

    /// An operand with its modifiers.
    fn operand(&mut self, inst: Value, position: usize) -> Result<Vector> {
        let source = self.folded.source(inst, position);
        let mut words = self.words(source.value)?;
        if !source.swizzle.lanes().is_empty() {
            let size =
                1 + usize::from(self.module.types.shape(self.module[source.value].ty).bits == 64);
            let lanes = source
                .swizzle
                .lanes()
                .iter()
                .map(|&lane| &words[size * usize::from(lane)..][..size]);
            words = lanes.flatten().copied().collect();
        }
        Ok(Vector { words, neg: source.negate, abs: source.abs })
    }

    /// How many words a value of this type has, if the machine can hold one.
    fn word_count(&self, ty: Type) -> Result<usize> {
        let (types, shape) = (&self.module.types, self.module.types.shape(ty));
        let count = match (shape.class, shape.bits, types[ty]) {
            (Class::Bool, ..) | (Class::Int | Class::Float, 32, _) => shape.lanes.into(),
            (Class::Float, 64, _) => 2 * usize::from(shape.lanes),
            (.., TypeKind::Void) => 0,
            (.., TypeKind::Struct(_)) if let Some(count) = self.struct_words[ty].get() => count,
            (.., TypeKind::Struct(id)) => {
                let members = types[id].members.iter().map(|it| self.word_count(it.ty));
                let count = members.sum::<Result<_>>()?;
                self.struct_words[ty].set(Some(count));
                count
            }
            (.., TypeKind::Array { element: part, .. } | TypeKind::Matrix { column: part, .. }) => {
                self.word_count(part)? * self.module.member_count(ty).unwrap_or(u32::MAX) as usize
            }
            _ => return Err(refusals::ty(self.module, ty)),
        };
        if count > 4 * limits::TEMPS as usize { Err(refusals::too_many_temps()) } else { Ok(count) }
    }

    /// Which words of a composite a member has.
    fn part(&self, mut ty: Type, path: impl Iterator<Item = u32>) -> Result<Range<usize>> {
        let mut start = 0;
        for index in path {
            let member = self.module.types.member(ty, index).expect("the body verifies");
            start += match self.module.types.struct_def(ty) {
                Some(def) => def.members[..index as usize]
                    .iter()
                    .map(|it| self.word_count(it.ty))
                    .sum::<Result<_>>()?,
                // An index out of range is undefined behaviour, so any member will do.
                None if Some(index) >= self.module.member_count(ty) => 0,
                None => index as usize * self.word_count(member)?,
            };
            ty = member;
        }
        Ok(start..start + self.word_count(ty)?)
    }

    /// The variable that a pointer leads into, and the indices on the way.
    fn path(&self, pointer: Value) -> Result<(Value, SmallVec<[Value; 4]>)> {
        let (variable, indices) = address(self.module, pointer);
        match self.module[variable].op {
            Op::Global | Op::Local => Ok((variable, indices)),
            _ => Err(refusals::pointer(self.module, variable)),
        }
    }

    fn load(&mut self, pointer: Value) -> Result<Words> {
        let types = &self.module.types;
        let count =
            self.word_count(types.pointee(self.module[pointer].ty).expect("the body verifies"))?;
        match (self.module.byte_address(pointer), types.storage_class(self.module[pointer].ty)) {
            (Some(address), _) => self.load_bytes(address, count),
            (_, Some(StorageClass::Function | StorageClass::Private)) => self.load_array(pointer),
            (_, Some(StorageClass::Input | StorageClass::Output)) => self.load_port(pointer),
            _ => Err(refusals::pointer(self.module, pointer)),
        }
    }

    fn store(&mut self, pointer: Value, words: &[Word]) -> Result {
        match (
            self.module.byte_address(pointer),
            self.module.types.storage_class(self.module[pointer].ty),
        ) {
            (Some(address), _) => self.store_bytes(address, words),
            (_, Some(StorageClass::Function | StorageClass::Private)) => {
                self.store_array(pointer, words)
            }
            (_, Some(StorageClass::Output)) => self.store_port(pointer, words),
            _ => Err(refusals::pointer(self.module, pointer)),
        }
    }
}
