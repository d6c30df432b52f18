//! Moves a module from GLSL's memory model to Vulkan's, in which accesses say what variables did.
//!
//! | GLSL450 | Vulkan |
//! | --- | --- |
//! | A `Coherent` buffer or image | Each access is non-private, and available or visible to the queue family |
//! | Workgroup memory | The same, to the workgroup |
//! | `Volatile` | Each access and atomic is volatile |
//! | `Device` scope | `QueueFamily`, which is all that it meant |
//! | `SequentiallyConsistent` | Acquire and release, which is all that it meant |
//! | A barrier of a tessellation control shader | It also orders the outputs |
//!
//! A pointer or an image that cannot be traced to its variable is taken to have every qualifier that
//! occurs in the module. That may cost time, but is never wrong.

use lapidary_ir::grammar::{
    Capability, Decoration, ExecutionModel, MemoryModel, MemorySemantics, Opcode, Scope,
    StorageClass,
};
use lapidary_ir::{
    AccessFlags, Annotation, Builder, Module, Op, Table, TexFlags, TexOperand, Type, Value,
};
use lapidary_pass::Context;
use smallvec::SmallVec;

use lapidary_analysis::addresses::address;
use lapidary_analysis::calls::functions_of;
use lapidary_analysis::interface::innermost;
use lapidary_analysis::memory::Qualifiers;
use lapidary_edit::rewrite_bodies;
use lapidary_pass::Result;
use lapidary_pass::{Body, Pass};

pub static PASS: Pass = Pass {
    name: "upgrade-memory-model",
    summary: "Move from the GLSL450 memory model to Vulkan's",
    body: Body::Function(run),
    ..Pass::EFFECT
};

const EXTENSION: &str = "SPV_KHR_vulkan_memory_model";

fn run(module: &mut Module, _: &mut Context) -> Result {
    let header = &module.header;
    if header.memory_model != MemoryModel::GLSL450 {
        return Ok(());
    } else if header.version < (1, 3) {
        return Err("Vulkan's memory model needs SPIR-V 1.3 or later".into());
    } else if header.capabilities.contains(&Capability::UntypedPointersKHR) {
        return Err("cannot upgrade a module with the UntypedPointersKHR capability".into());
    }
    let mut survey = Survey::new(module);
    rewrite_bodies(module, |builder, inst| survey.upgrade(builder, inst))?;
    order_outputs(module);

    let stays = |kind| !matches!(kind, Decoration::Coherent | Decoration::Volatile);
    (0..module.value_count()).for_each(|index| module.retain_decorations(Value::at(index), stays));
    module.types.retain_decorations(stays);
    let header = &mut module.header;
    header.memory_model = MemoryModel::Vulkan;
    header.capabilities.retain(|&it| it != Capability::VulkanMemoryModel);
    header.capabilities.push(Capability::VulkanMemoryModel);
    header.extensions.retain(|name| name != EXTENSION);
    header.extensions.push(EXTENSION.into());
    Ok(())
}

fn qualifiers_in(decorations: &[Annotation<Decoration>]) -> Qualifiers {
    let mark = |decoration: &Annotation<Decoration>| match decoration.kind {
        Decoration::Coherent => Qualifiers::COHERENT,
        Decoration::Volatile => Qualifiers::VOLATILE,
        _ => Qualifiers::empty(),
    };
    decorations.iter().map(mark).collect()
}

/// Finds which accesses are coherent or volatile, member by member.
struct Survey {
    /// Those that occur anywhere.
    any: Qualifiers,
    /// Those of all the members within a struct.
    within: Table<Option<Qualifiers>, Type>,
}

impl Survey {
    fn new(module: &Module) -> Self {
        let of_values = (0..module.value_count()).map(|index| module.decorations(Value::at(index)));
        let of_members =
            module.types.structs().flat_map(|def| &def.members).map(|it| &it.decorations[..]);
        Self { any: of_values.chain(of_members).map(qualifiers_in).collect(), within: Table::new() }
    }

    fn within(&mut self, module: &Module, ty: Type) -> Qualifiers {
        let ty = innermost(module, ty);
        if self.within[ty].is_none() {
            let members = module.types.struct_def(ty).into_iter().flat_map(|def| &def.members);
            let qualifiers =
                members.map(|it| qualifiers_in(&it.decorations) | self.within(module, it.ty));
            self.within[ty] = Some(qualifiers.collect());
        }
        self.within[ty].unwrap_or_default()
    }

    fn of_pointer(&mut self, module: &Module, pointer: Value) -> Qualifiers {
        let (base, path) = address(module, pointer);
        let Some(mut ty) = module.pointee(base) else { return self.any };
        let class = module.types.storage_class(module[base].ty);
        let mut qualifiers = match module[base].op {
            Op::TexelPointer => return self.of_image_in(module, module.operands(base)[0]),
            Op::Global | Op::Local => Qualifiers::empty(),
            _ if class == Some(StorageClass::Function) => Qualifiers::empty(),
            // A reference to a block has the qualifiers of its type.
            _ if class == Some(StorageClass::PhysicalStorageBuffer)
                && module.types.struct_def(ty).is_some() =>
            {
                Qualifiers::empty()
            }
            _ => self.any,
        };
        qualifiers |= qualifiers_in(module.decorations(base));
        for index in path {
            let index = module.bits(index).unwrap_or(0) as u32;
            if let Some(def) = module.types.struct_def(ty) {
                qualifiers |= qualifiers_in(&def.members[index as usize].decorations);
            }
            // Nothing within a type that is not modelled has qualifiers.
            let Some(member) = module.types.member(ty, index) else { return qualifiers };
            ty = member;
        }
        qualifiers | self.within(module, ty)
    }

    /// Those of the image that a pointer points to. A copy of one does not say what they are.
    fn of_image_in(&mut self, module: &Module, pointer: Value) -> Qualifiers {
        match module.types.storage_class(module[pointer].ty) {
            Some(StorageClass::UniformConstant) => self.of_pointer(module, pointer),
            _ => self.any,
        }
    }

    /// The bits that a load or a store through a pointer needs, and the scope that goes with them.
    fn qualifiers(&mut self, module: &Module, pointer: Value) -> (bool, Option<Scope>) {
        use StorageClass as S;
        let qualifiers = self.of_pointer(module, pointer);
        let scope = match module.types.storage_class(module[pointer].ty) {
            // The qualifiers are those of the image's texels.
            Some(S::UniformConstant) => return (false, None),
            Some(S::Workgroup) => Some(Scope::Workgroup),
            Some(S::Uniform | S::StorageBuffer | S::PhysicalStorageBuffer | S::Image) => {
                qualifiers.contains(Qualifiers::COHERENT).then_some(Scope::QueueFamily)
            }
            _ => None,
        };
        (qualifiers.contains(Qualifiers::VOLATILE), scope)
    }

    fn is_plain(&mut self, module: &Module, pointer: Value) -> bool {
        module.pointee(pointer).is_none() || self.qualifiers(module, pointer) == (false, None)
    }

    fn upgrade(&mut self, builder: &mut Builder, inst: Value) -> Result {
        let module = &mut *builder.module;
        let operands = SmallVec::<[Value; 8]>::from(module.operands(inst));
        match module[inst].op {
            Op::Load | Op::Store => self.access(module, inst),
            Op::CopyMemory if !operands[..2].iter().all(|&it| self.is_plain(module, it)) => {
                // Before SPIR-V 1.4 the two sides cannot have operands of their own.
                let [target, source] = module.copy_operands(inst);
                let value = builder.load(operands[1]);
                let store = builder.store(operands[0], value);
                for (access, own) in [(value, source), (store, target)] {
                    own.inspect(|own| builder.module.set_memory_operands(access, own));
                    self.access(builder.module, access);
                }
                builder.module.remove(inst);
                return Ok(());
            }
            Op::ImageRead | Op::ImageWrite => self.texels(module, inst),
            Op::ControlBarrier => synchronise(module, inst, 1, Qualifiers::empty()),
            Op::MemoryBarrier => synchronise(module, inst, 0, Qualifiers::empty()),
            op if op.is_atomic() => {
                let qualifiers = self.of_pointer(module, operands[0]);
                synchronise(module, inst, 1, qualifiers);
            }
            op if op.is_untracked() && !operands.iter().all(|&it| self.is_plain(module, it)) => {
                let opcode = op.opaque_opcode().or(module.word(operands[0]).map(Opcode));
                let opcode = opcode.expect("it is a ray query, or opaque");
                return Err(format!(
                    "cannot upgrade Op{opcode} on shared, coherent or volatile memory"
                ));
            }
            _ => {}
        }
        builder.body.push(inst);
        Ok(())
    }

    fn access(&mut self, module: &mut Module, inst: Value) {
        let (is_volatile, scope) = self.qualifiers(module, module.operands(inst)[0]);
        if !is_volatile && scope.is_none() {
            return;
        }
        let mut memory = module.memory_operands(inst).unwrap_or_default();
        if is_volatile {
            memory.flags |= AccessFlags::VOLATILE;
        }
        if let Some(scope) = scope {
            let is_load = module[inst].op == Op::Load;
            *if is_load { &mut memory.visible } else { &mut memory.available } =
                Some(module.int(scope.0));
            memory.flags |= AccessFlags::NON_PRIVATE;
        }
        module.set_memory_operands(inst, &memory);
    }

    fn texels(&mut self, module: &mut Module, inst: Value) {
        let Some(mut tex) = module.tex(inst) else { return };
        let qualifiers = match module[tex.image].op {
            Op::Load => self.of_image_in(module, module.operands(tex.image)[0]),
            _ => self.any,
        };
        if qualifiers.contains(Qualifiers::COHERENT) {
            let is_read = module[inst].op == Op::ImageRead;
            let publish = if is_read { TexOperand::Visible } else { TexOperand::Available };
            tex[publish] = Some(module.int(Scope::QueueFamily.0));
            tex.flags |= TexFlags::NON_PRIVATE;
        }
        tex.flags.set(TexFlags::VOLATILE, qualifiers.contains(Qualifiers::VOLATILE));
        let operands = tex.encode(module);
        module.set_operands(inst, &operands);
    }
}

/// Upgrades the memory scope at `position` in a barrier or an atomic, and the semantics after it.
fn synchronise(module: &mut Module, inst: Value, position: usize, qualifiers: Qualifiers) {
    use MemorySemantics as S;
    if module.bits(module.operands(inst)[position]) == Some(Scope::Device.0.into()) {
        module.operands_mut(inst)[position] = module.int(Scope::QueueFamily.0);
    }
    let strongest: &[S] = match module[inst].op {
        Op::AtomicLoad => &[S::Acquire],
        Op::AtomicStore => &[S::Release],
        Op::AtomicCompareExchange => &[S::AcquireRelease, S::Acquire],
        _ => &[S::AcquireRelease],
    };
    let volatile = if qualifiers.contains(Qualifiers::VOLATILE) { S::Volatile.0 } else { 0 };
    for (at, strongest) in (position + 1..).zip(strongest) {
        change_semantics(module, inst, at, |bits| match bits & S::SequentiallyConsistent.0 {
            0 => bits | volatile,
            total => bits & !total | strongest.0 | volatile,
        });
    }
}

fn change_semantics(module: &mut Module, inst: Value, at: usize, change: impl Fn(u32) -> u32) {
    if let Some(bits) = module.bits(module.operands(inst)[at]) {
        module.operands_mut(inst)[at] = module.int(change(bits as u32));
    }
}

/// Says what a tessellation control shader's barrier did unasked.
fn order_outputs(module: &mut Module) {
    use MemorySemantics as S;
    let entries = module.entry_points.iter();
    let stages = entries.filter(|entry| entry.model == ExecutionModel::TessellationControl);
    let functions = stages.flat_map(|entry| functions_of(module, entry));
    let code = functions.flat_map(|func| &module.functions[func].body).copied();
    let barriers: Vec<_> = code.filter(|&inst| module[inst].op == Op::ControlBarrier).collect();
    for barrier in barriers {
        let scope = module.bits(module.operands(barrier)[1]).map(|scope| Scope(scope as u32));
        if scope == Some(Scope::Invocation) {
            module.operands_mut(barrier)[1] = module.int(Scope::Workgroup.0);
        }
        change_semantics(module, barrier, 2, |bits| {
            bits & !(S::Acquire.0 | S::Release.0) | S::AcquireRelease.0 | S::OutputMemory.0
        });
    }
}
