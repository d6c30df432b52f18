//! Removes the capabilities that nothing needs, and the extensions that only they needed.
//!
//! It judges the capabilities of [`Usage::needs`], and keeps every other. A module that is to be
//! linked keeps all.

use lapidary_ir::grammar::{
    Capability, Dim, ExecutionMode, GroupOperation, ImageFormat, Opcode, StorageClass,
};
use lapidary_ir::{Holds, Module, Op, Table, TexOperand, Type, TypeKind, Value};
use rustc_hash::FxHashSet;

use super::Outcome;
use crate::Settings;
use crate::globals::instructions;
use crate::runner::{Pass, Run};

use Capability as C;

pub static PASS: Pass = Pass {
    name: "trim-capabilities",
    summary: "Remove the capabilities and extensions that nothing needs",
    run: Run::Effect(run),
};

/// Extensions that bring nothing but capabilities and what those enable.
const EXTENSIONS: [(&str, &[Capability]); 4] = [
    ("SPV_KHR_shader_clock", &[C::ShaderClockKHR]),
    (
        "SPV_KHR_ray_query",
        &[C::RayQueryKHR, C::RayQueryProvisionalKHR, C::RayTraversalPrimitiveCullingKHR],
    ),
    (
        "SPV_EXT_fragment_shader_interlock",
        &[
            C::FragmentShaderPixelInterlockEXT,
            C::FragmentShaderSampleInterlockEXT,
            C::FragmentShaderShadingRateInterlockEXT,
        ],
    ),
    (
        "SPV_KHR_16bit_storage",
        &[
            C::StorageBuffer16BitAccess,
            C::UniformAndStorageBuffer16BitAccess,
            C::StoragePushConstant16,
            C::StorageInputOutput16,
        ],
    ),
];

/// Where 16 bits need a capability of their own.
const INTERFACES: [StorageClass; 6] = {
    use StorageClass as S;
    [S::StorageBuffer, S::PhysicalStorageBuffer, S::Uniform, S::PushConstant, S::Input, S::Output]
};

const SIXTEEN: Holds = Holds::INT16.union(Holds::FLOAT16);

fn run(module: &mut Module, _: &Settings) -> Outcome {
    let declared = module.header.capabilities.clone();
    if declared.contains(&C::Linkage) {
        return Ok(());
    }
    let usage = Usage::of(module);
    let kept: Vec<_> = declared.iter().copied().filter(|&it| usage.needs(it)).collect();
    let any = |list: &[Capability], among: &[Capability]| list.iter().any(|it| among.contains(it));
    module.header.extensions.retain(|name| {
        EXTENSIONS
            .iter()
            .all(|&(own, brings)| own != name || any(brings, &kept) || !any(brings, &declared))
    });
    module.header.capabilities = kept;
    Ok(())
}

/// All that the writer will write.
struct Usage<'a> {
    module: &'a Module,
    values: Vec<Value>,
    ops: FxHashSet<Op>,
    types: Vec<Type>,
    /// The instructions and types that are carried without being modelled.
    opaque: FxHashSet<&'static str>,
}

impl<'a> Usage<'a> {
    fn of(module: &'a Module) -> Self {
        let (mut values, mut types) = (Vec::new(), Vec::new());
        let (mut has_value, mut has_type) = (module.table::<bool>(), Table::<bool, Type>::new());
        let mut work: Vec<_> = module.globals.iter().copied().chain(instructions(module)).collect();
        work.extend(module.functions.values().map(|function| function.entry));
        let modes = module.entry_points.iter().flat_map(|entry| &entry.modes);
        work.extend(modes.flat_map(|mode| &mode.operands));
        let mut pending: Vec<_> =
            module.functions.values().map(|function| function.result).collect();
        if let Some(debug) = &module.debug {
            work.extend(debug.mentioned_values().map(|value| module.resolved(value)));
            pending.extend(debug.marks.values().flatten().map(|mark| mark.ty));
        }
        loop {
            if let Some(ty) = pending.pop() {
                if !std::mem::replace(&mut has_type[ty], true) {
                    module.types.parts(ty, |part| pending.push(part), |more| work.extend(more));
                    types.push(ty);
                }
            } else if let Some(value) = work.pop() {
                if !std::mem::replace(&mut has_value[value], true) {
                    work.extend(module.operands(value));
                    work.extend(module.decorations(value).iter().flat_map(|it| &it.operands));
                    pending.push(module[value].ty);
                    values.push(value);
                }
            } else {
                break;
            }
        }
        let opaque_values = values.iter().filter(|&&value| module[value].op.is_opaque());
        let opcodes =
            opaque_values.filter_map(|&it| module.word(module.operands(it)[0]).map(Opcode));
        let opaque_types = types.iter().filter_map(|&ty| match module.types[ty] {
            TypeKind::Opaque { opcode, .. } => Some(opcode),
            _ => None,
        });
        let opaque = opcodes.chain(opaque_types).filter_map(Opcode::name).collect();
        Self {
            module,
            ops: values.iter().map(|&it| module[it].op).collect(),
            values,
            types,
            opaque,
        }
    }

    /// Whether a capability must stay. An opaque instruction of its family may need it.
    fn needs(&self, capability: Capability) -> bool {
        use ExecutionMode as M;
        use StorageClass as S;
        let subgroup = |first, last| self.has_op(first, last) || self.has_opaque("GroupNonUniform");
        match capability {
            _ if self.stands_in_for_subgroups(capability) => true,
            C::Int8 => self.has_scalar(|it| matches!(it, TypeKind::Int { bits: 8, .. })),
            C::Int16 => self.has_scalar(|it| matches!(it, TypeKind::Int { bits: 16, .. })),
            C::Int64 => self.has_scalar(|it| matches!(it, TypeKind::Int { bits: 64, .. })),
            C::Float16 => self.has_scalar(|it| it == TypeKind::Float { bits: 16 }),
            C::Float64 => self.has_scalar(|it| it == TypeKind::Float { bits: 64 }),
            C::StorageBuffer16BitAccess => {
                self.stores_16(&[S::StorageBuffer, S::PhysicalStorageBuffer, S::Uniform])
            }
            C::UniformAndStorageBuffer16BitAccess => {
                self.stores_16(&[S::Uniform])
                    || (!self.declares(C::StorageBuffer16BitAccess)
                        && self.needs(C::StorageBuffer16BitAccess))
            }
            C::StoragePushConstant16 => self.stores_16(&[S::PushConstant]),
            C::StorageInputOutput16 => self.stores_16(&[S::Input, S::Output]),
            C::DerivativeControl => self.has_op(Op::DdxFine, Op::FwidthCoarse),
            C::InterpolationFunction => {
                self.has_op(Op::InterpolateAtCentroid, Op::InterpolateAtOffset)
                    || self.has_opaque("ExtInst")
            }
            C::MinLod => {
                self.has_opaque("Image")
                    || self.has_value(|it| {
                        self.module.tex(it).is_some_and(|tex| tex[TexOperand::MinLod].is_some())
                    })
            }
            C::ImageMSArray => self
                .types
                .iter()
                .filter_map(|&ty| self.module.types.image(ty))
                .any(|image| image.arrayed && image.multisampled && image.sampled != 1),
            C::StorageImageReadWithoutFormat => self.accesses_unformatted(Op::ImageRead),
            C::StorageImageWriteWithoutFormat => self.accesses_unformatted(Op::ImageWrite),
            C::GroupNonUniformVote => subgroup(Op::SubgroupAll, Op::SubgroupAllEqual),
            C::GroupNonUniformArithmetic => subgroup(Op::SubgroupIAdd, Op::SubgroupXor),
            C::GroupNonUniformClustered => {
                self.has_opaque("GroupNonUniform") || self.has_value(|it| self.is_clustered(it))
            }
            C::ShaderClockKHR => self.has_opaque("ReadClock"),
            C::RayQueryKHR => {
                ["RayQuery", "AccelerationStructure"].iter().any(|part| self.has_opaque(part))
                    || self.declares(C::RayTraversalPrimitiveCullingKHR)
            }
            C::FragmentShaderPixelInterlockEXT => {
                self.has_mode([M::PixelInterlockOrderedEXT, M::PixelInterlockUnorderedEXT])
            }
            C::FragmentShaderSampleInterlockEXT => {
                self.has_mode([M::SampleInterlockOrderedEXT, M::SampleInterlockUnorderedEXT])
            }
            C::FragmentShaderShadingRateInterlockEXT => self
                .has_mode([M::ShadingRateInterlockOrderedEXT, M::ShadingRateInterlockUnorderedEXT]),
            _ => true,
        }
    }

    /// Each subgroup capability declares `GroupNonUniform` too, which a module may rely on.
    fn stands_in_for_subgroups(&self, capability: Capability) -> bool {
        (C::GroupNonUniformVote..=C::GroupNonUniformQuad).contains(&capability)
            && !self.declares(C::GroupNonUniform)
    }

    fn declares(&self, capability: Capability) -> bool {
        self.module.header.capabilities.contains(&capability)
    }

    fn has_op(&self, first: Op, last: Op) -> bool {
        self.ops.iter().any(|op| (first..=last).contains(op))
    }

    fn has_opaque(&self, part_of_name: &str) -> bool {
        self.opaque.iter().any(|name| name.contains(part_of_name))
    }

    fn has_value(&self, wanted: impl Fn(Value) -> bool) -> bool {
        self.values.iter().copied().any(wanted)
    }

    fn has_scalar(&self, wanted: fn(TypeKind) -> bool) -> bool {
        self.types.iter().any(|&ty| wanted(self.module.types[ty]))
    }

    fn has_mode(&self, wanted: [ExecutionMode; 2]) -> bool {
        let mut modes = self.module.entry_points.iter().flat_map(|entry| &entry.modes);
        modes.any(|mode| wanted.contains(&mode.kind))
    }

    /// Any storage capability also lets a module declare the types, if `Int16` or `Float16` does not.
    fn stores_16(&self, classes: &[StorageClass]) -> bool {
        let types = &self.module.types;
        let holds = |ty, wanted| types.holds(ty).intersects(wanted);
        let is_stored = |classes: &[StorageClass]| {
            self.types.iter().any(|&ty| match types[ty] {
                TypeKind::Pointer { class, pointee, .. } => {
                    classes.contains(&class) && holds(pointee, SIXTEEN | Holds::OPAQUE)
                }
                _ => false,
            })
        };
        let is_undeclared =
            self.types.iter().any(|&ty| holds(ty, SIXTEEN & self.module.storage_only()));
        is_stored(classes)
            || self.has_opaque("Untyped")
            || (is_undeclared && !is_stored(&INTERFACES))
    }

    fn accesses_unformatted(&self, op: Op) -> bool {
        let module = self.module;
        let is_unformatted = |inst: Value| {
            let image = module.tex(inst).and_then(|tex| module.types.image(module[tex.image].ty));
            image.is_some_and(|it| it.format == ImageFormat::Unknown && it.dim != Dim::SubpassData)
        };
        self.has_opaque("Image") || self.has_value(|it| module[it].op == op && is_unformatted(it))
    }

    fn is_clustered(&self, inst: Value) -> bool {
        self.module[inst].op >= Op::SubgroupIAdd
            && self.module.word(self.module.operands(inst)[1])
                == Some(GroupOperation::ClusteredReduce.0)
    }
}
