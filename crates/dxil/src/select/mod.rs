//! Chooses scalar instructions.
//!
//! One walk over an entry point gives each value its lanes, one for each scalar that it holds, so
//! vectors and structs cost nothing. Resources and ports get provisional numbers, since which of
//! them survive is known only once the unread lanes are gone.

mod arithmetic;
mod atomics;
mod ballots;
mod buffers;
mod built_ins;
mod dots;
mod floats;
mod flow;
mod io;
mod lanes;
mod ray_queries;
mod reductions;
mod resources;
mod shared;
mod textures;
mod variables;
mod waves;

use std::ops::Range;

use lapidary_analysis::addresses::address;
use lapidary_analysis::descriptors::is_handle;
use lapidary_analysis::interface::Interface;
use lapidary_backend::{Error, Shader};
use lapidary_direct3d::bindings::Parameter;
use lapidary_direct3d::discards::Discards;
use lapidary_direct3d::fences::{Fence, Fences};
use lapidary_direct3d::geometry::Emission;
use lapidary_direct3d::modes::Modes;
use lapidary_direct3d::patches::Patches;
use lapidary_direct3d::ports::{Port, Ports};
use lapidary_direct3d::refusals;
use lapidary_direct3d::resources::{BoundResource, Registers};
use lapidary_direct3d::stage::Stage;
use lapidary_ir::float::{FloatEnv, PERMISSIONS};
use lapidary_ir::grammar::{ExecutionMode, StorageClass};
use lapidary_ir::{Family, Module, Op, Table, Type, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use self::lanes::Lanes;
use crate::builder::Builder;
use crate::llvm::{Attributes, Ty, Val};
use crate::model::ShaderModel;
use crate::ops::Dx;

type Result<T = (), E = Error> = std::result::Result<T, E>;

/// What every shader's function is called. Direct3D never asks for it by name.
pub const ENTRY_NAME: &str = "main";

/// Code with provisional numbers, and all that it may have to declare.
pub struct Selected {
    /// One function, or for a hull shader one for the control points and one for the patch.
    pub code: Builder,
    /// The instruction that each value came from, for messages.
    pub origins: Vec<Value>,
    pub modes: Modes,
    pub resources: Vec<BoundResource>,
    /// The scalar, and how many of those, in a texel of each typed view.
    pub texels: FxHashMap<usize, (Ty, u32)>,
    pub parameters: Vec<(Parameter, Range<u32>)>,
    pub signatures: [Vec<Port>; 3],
}

struct Selector<'a> {
    b: Builder,
    module: &'a Module,
    interface: &'a Interface,
    modes: &'a Modes,
    /// The highest shader model that may be used.
    cap: ShaderModel,
    floats: FloatEnv,
    registers: Registers<'a>,
    texels: FxHashMap<usize, (Ty, u32)>,
    ports: Ports<'a>,
    /// The instruction at hand, and that of each value so far.
    origin: Value,
    origins: Vec<Value>,
    /// Where the lanes of each value lie in `pool`.
    values: Table<Option<(u32, u32)>>,
    pool: Vec<Val>,
    /// Remembered, since structs that share their members may have billions of them.
    lane_counts: Table<Option<u32>, Type>,
    phase: Phase<'a>,
}

/// What holds for one function.
#[derive(Default)]
struct Phase<'a> {
    body: &'a [Value],
    /// Whether it makes the patch constants of a hull shader.
    is_patch: bool,
    flow: flow::Flow,
    discards: Discards,
    fences: Fences,
    variables: FxHashMap<Value, variables::Variable>,
    /// Those of fixed elements, by the provisional numbers of their ranges.
    handles: FxHashMap<(usize, u32), Val>,
    /// The array of each shared variable.
    shared: FxHashMap<Value, Val>,
    io: io::Variables,
    /// The handle of each ray query.
    queries: FxHashMap<(Value, Vec<u64>), Val>,
    subgroup_id: Option<Val>,
}

/// Selects the module's one entry point, or the two that are the phases of a hull shader.
pub fn run(shader: &Shader, patches: Option<Patches>, cap: ShaderModel) -> Result<Selected> {
    let (module, interface) = (shader.module(), &*shader.joint_interface());
    let modes =
        Modes::of(module, interface, patches, |mode, width| has_mode(interface, mode, width))?;
    let function = &module.functions[interface.function];
    let mut selector = Selector {
        b: Builder::with_capacity(3 * function.body.len()),
        module,
        interface,
        modes: &modes,
        cap,
        floats: FloatEnv::new(module, shader.options.float_mode()),
        registers: Registers::new(module, interface),
        texels: FxHashMap::default(),
        ports: Ports::new(module, interface, &modes),
        origin: function.value,
        origins: Vec::with_capacity(3 * function.body.len()),
        values: module.table(),
        pool: Vec::with_capacity(3 * function.body.len()),
        lane_counts: Table::new(),
        phase: Phase::default(),
    };
    for (position, phase) in shader.interfaces().iter().enumerate() {
        let selected = selector.entry_point(phase, position == 1);
        selected.map_err(|error| refusals::explain(error, shader, selector.origin))?;
    }
    let Selector { b: code, origins, registers, texels, ports: Ports { signatures, .. }, .. } =
        selector;
    let Registers { all: resources, parameters, .. } = registers;
    Ok(Selected { code, origins, modes, resources, texels, parameters, signatures })
}

/// Whether shader model 6 has a mode that not all of Direct3D does.
fn has_mode(interface: &Interface, mode: ExecutionMode, width: Option<u32>) -> bool {
    // The shape of the group decides which threads make a quad.
    let size = interface.workgroup_size;
    match mode {
        ExecutionMode::DenormPreserve | ExecutionMode::DenormFlushToZero => width == Some(32),
        ExecutionMode::DerivativeGroupLinearKHR => matches!(size, Some([x, 1, 1]) if x % 4 == 0),
        ExecutionMode::DerivativeGroupQuadsKHR => {
            matches!(size, Some([x, y, _]) if (x | y) % 2 == 0)
        }
        _ => false,
    }
}

impl Selector<'_> {
    fn entry_point(&mut self, own: &Interface, is_patch: bool) -> Result {
        let (module, interface) = (self.module, self.interface);
        let function = &module.functions[own.function];
        let body = &function.body;
        let (discards, fences) =
            (Discards::new(module, interface, body, true), Fences::new(module, interface, body));
        self.phase = Phase { body, is_patch, discards, fences, ..Phase::default() };
        let attributes = match () {
            _ if self.floats.keeps_denormals(32) => Attributes::KeepsDenormals,
            _ if self.floats.controls().flush.has(32) => Attributes::FlushesDenormals,
            _ => Attributes::None,
        };
        self.b.begin_function(if is_patch { "patch_constants" } else { ENTRY_NAME }, attributes);
        for &global in &module.globals {
            self.set_origin(global);
            match module.types.storage_class(module[global].ty) {
                Some(StorageClass::Input | StorageClass::Output) => self.connect(own, global)?,
                Some(StorageClass::Private) if own.uses(global) => self.declare_variable(global)?,
                _ => {}
            }
        }
        self.declare_shared()?;
        self.begin_flow();
        for &inst in body {
            self.set_origin(inst);
            match module.control(inst) {
                Some(control) => self.control(inst, control)?,
                None if self.b.is_live() => self.instruction(inst)?,
                None => {}
            }
            self.check_size()?;
        }
        self.clear_unwritten();
        self.b.end_function();
        self.set_origin(function.value);
        Ok(())
    }

    fn set_origin(&mut self, origin: Value) {
        self.origins.resize(self.b.value_count(), self.origin);
        (self.origin, self.b.is_exact) = (origin, false);
    }

    /// Makes the arithmetic for an instruction exact, unless it has all that `fast` would allow.
    fn follow_permissions(&mut self, inst: Value) {
        self.b.is_exact = self.floats.permissions(self.module, inst) != PERMISSIONS;
    }

    /// Builds something once, in the entry block.
    fn in_prologue<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> T {
        let position = self.b.enter_prologue();
        let result = build(self);
        self.b.resume(position);
        result
    }

    /// Any instruction but those of control flow.
    fn instruction(&mut self, inst: Value) -> Result {
        let (module, op, operands) =
            (self.module, self.module[inst].op, self.module.operands(inst));
        let lanes = match op.family() {
            Family::Copy | Family::Composite | Family::Select | Family::Image | Family::Memory
                if is_handle(module, inst) || ray_queries::is_scene(module, inst) =>
            {
                // Pointers and handles are traced from where they are used.
                return Ok(());
            }
            Family::Copy | Family::Composite => return self.rearrange(inst),
            Family::Pointer if matches!(op, Op::Access | Op::Offset) => return Ok(()),
            Family::Pointer if op == Op::Local => return self.declare_variable(inst),
            Family::Pointer if op == Op::BufferLength => self.buffer_length(inst)?,
            Family::Memory => {
                self.fence(self.phase.fences.implied(inst));
                match op {
                    Op::Load => self.load(inst, operands[0])?,
                    Op::Store => {
                        return self.lanes(operands[1]).and_then(|it| self.store(inst, &it));
                    }
                    _ => return self.load(inst, operands[1]).and_then(|it| self.store(inst, &it)),
                }
            }
            Family::Atomic => self.atomic(inst)?,
            Family::Barrier => return self.barrier(inst),
            Family::Sample | Family::Texel => self.texture(inst)?,
            Family::Image => self.query(inst)?,
            Family::Interpolate => self.interpolate(inst)?,
            Family::RayQuery => self.ray_query(inst)?,
            Family::Vote | Family::Ballot | Family::Permute | Family::Reduce => self.wave(inst)?,
            Family::IntDot => self.integer_dot(inst)?,
            Family::Stage | Family::Call | Family::Opaque => self.effect(inst)?,
            Family::Pointer | Family::Matrix => return Err(refusals::instruction(module, inst)),
            _ => {
                self.follow_permissions(inst);
                self.arithmetic(inst)?
            }
        };
        self.define(inst, &lanes);
        Ok(())
    }

    /// What acts on the stage, and what the IR does not model.
    fn effect(&mut self, inst: Value) -> Result<Lanes> {
        let module = self.module;
        match module[inst].op {
            Op::Demote => self.discard(inst)?,
            Op::Call if refusals::only_discards(module, inst) => self.discard(inst)?,
            Op::IsHelper => return self.is_helper().map(lanes::one),
            _ if let Some(emission) = Emission::of(module, inst) => self.emission(emission)?,
            _ if refusals::is_non_semantic(module, inst) => {}
            _ if let Some(value) = refusals::expected(module, inst) => return self.lanes(value),
            _ => return self.opaque_wave(inst),
        }
        Ok(Lanes::new())
    }

    fn barrier(&mut self, inst: Value) -> Result {
        // The lanes of a wave run in step, so a barrier among those only orders memory.
        let fence = self.phase.fences.of_barrier(self.module, inst);
        if fence.contains(Fence::THREADS) {
            self.only_in(Stage::Compute, "barriers")?;
        }
        self.fence(fence);
        Ok(())
    }

    fn fence(&mut self, fence: Fence) {
        if !fence.is_empty() {
            let flags = self.b.int(fence.bits());
            self.b.call(Dx::Barrier, Ty::VOID, Ty::VOID, &[flags]);
        }
    }

    /// Refuses what belongs to another stage. The reader does not check for that.
    fn only_in(&self, stage: Stage, feature: &str) -> Result {
        match self.modes.stage == stage {
            true => Ok(()),
            false => Err(Error::lacks(format!("{feature} in this stage"))),
        }
    }

    /// The variable that a pointer leads into, and the indices on the way.
    fn path(&self, pointer: Value) -> Result<(Value, SmallVec<[Value; 4]>)> {
        let (variable, indices) = address(self.module, pointer);
        match self.module[variable].op {
            Op::Global | Op::Local => Ok((variable, indices)),
            _ => Err(refusals::pointer(self.module, variable)),
        }
    }

    fn load(&mut self, inst: Value, pointer: Value) -> Result<Lanes> {
        let module = self.module;
        match (module.byte_address(pointer), module.types.storage_class(module[pointer].ty)) {
            (Some(address), Some(StorageClass::Workgroup)) => self.load_shared(pointer, address),
            (Some(address), _) => self.load_buffer(inst, pointer, address),
            (_, Some(StorageClass::Function | StorageClass::Private)) => {
                self.load_variable(pointer)
            }
            (_, Some(StorageClass::Input | StorageClass::Output)) => self.load_port(pointer),
            _ => Err(refusals::pointer(module, pointer)),
        }
    }

    /// Through the first operand of an instruction.
    fn store(&mut self, inst: Value, lanes: &[Val]) -> Result {
        let (module, pointer) = (self.module, self.module.operands(inst)[0]);
        match (module.byte_address(pointer), module.types.storage_class(module[pointer].ty)) {
            (Some(address), Some(StorageClass::Workgroup)) => self.store_shared(address, lanes),
            (Some(address), _) => self.store_buffer(inst, address, lanes),
            (_, Some(StorageClass::Function | StorageClass::Private)) => {
                self.store_variable(pointer, lanes)
            }
            (_, Some(StorageClass::Output)) => self.store_port(pointer, lanes),
            _ => Err(refusals::pointer(module, pointer)),
        }
    }
}
