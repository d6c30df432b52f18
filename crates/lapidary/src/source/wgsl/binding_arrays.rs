//! Clamps each index into a `binding_array` that has a length, and no index into one that has none.
//!
//! naga has one policy for both kinds, so it is given a length for each and clamps them all. That
//! length and its clamps come off here, and `NonUniform` goes where naga leaves it out.

use lapidary_edit::non_uniform::{allow_divergent_indices, require_descriptor_indexing};
use lapidary_grammar::{Capability, Decoration, StorageClass};
use lapidary_ir::{Builder, Flags, Module, Op, Type, TypeKind, Value};
use naga::valid::ModuleInfo;
use naga::{AddressSpace, ArraySize, Expression, TypeInner};

/// Stands for no length. No device has so many descriptors.
const UNBOUNDED: u32 = u32::MAX;

pub(super) struct BindingArrays {
    /// Whether invocations may choose different buffers of an array.
    buffers_diverge: bool,
}

impl BindingArrays {
    /// Gives a length to each that has none.
    pub(super) fn bound(module: &mut naga::Module, info: &ModuleInfo) -> Self {
        let size = ArraySize::Constant(UNBOUNDED.try_into().expect("it is not zero"));
        let bounded = module.types.iter().filter_map(|(handle, ty)| match ty.inner {
            TypeInner::BindingArray { base, size: ArraySize::Dynamic } => {
                let inner = TypeInner::BindingArray { base, size };
                Some((handle, naga::Type { name: ty.name.clone(), inner }))
            }
            _ => None,
        });
        for (handle, ty) in bounded.collect::<Vec<_>>() {
            module.types.replace(handle, ty);
        }
        Self { buffers_diverge: buffers_diverge(module, info) }
    }

    /// Takes those lengths off again.
    pub(super) fn unbound(module: &mut Module) {
        for global in module.globals.clone() {
            if let Some((class, element, Some(len))) = descriptors(module, global)
                && module.bits(len) == Some(UNBOUNDED.into())
            {
                let array = TypeKind::Array { element, len: None, stride: None };
                let array = module.types.intern(array);
                module[global].ty = module.types.pointer(class, array);
                require_descriptor_indexing(module, Capability::RuntimeDescriptorArray);
            }
        }
    }

    /// Appends an access. To find a buffer's length, naga neither clamps the index nor marks it.
    pub(super) fn access(&self, builder: &mut Builder, inst: Value) {
        let module = &mut *builder.module;
        if let &[array, index, ref rest @ ..] = module.operands(inst)
            && let Some((class, _, len)) = descriptors(module, array)
        {
            let is_for_length = rest.is_empty() && class == StorageClass::StorageBuffer;
            if is_for_length && self.buffers_diverge && module.bits(index).is_none() {
                module[inst].flags |= Flags::NON_UNIFORM;
            }
            if module[inst].flags.contains(Flags::NON_UNIFORM) {
                allow_divergent_indices(module, array);
            }
            let last = len.and_then(|len| module.bits(len)).unwrap_or(UNBOUNDED.into()) - 1;
            let unclamped = match (module[index].op, module.operands(index)) {
                (Op::UMin, &[chosen, most]) if module.bits(most) == Some(last) => Some(chosen),
                _ => None,
            };
            let is_in_bounds = module.bits(index).is_some_and(|it| it <= last);
            let index = match (len, unclamped) {
                (None, Some(chosen)) => chosen,
                (Some(_), None) if !is_in_bounds => {
                    let last = module.splat(module[index].ty, last);
                    builder.same(Op::UMin, &[index, last])
                }
                _ => index,
            };
            builder.module.operands_mut(inst)[1] = index;
        }
        builder.body.push(inst);
    }
}

/// The class, element and length of a variable that is an array of descriptors.
fn descriptors(module: &Module, variable: Value) -> Option<(StorageClass, Type, Option<Value>)> {
    let TypeKind::Pointer { class, pointee, .. } = module.types[module[variable].ty] else {
        return None;
    };
    let TypeKind::Array { element, len, .. } = module.types[pointee] else { return None };
    module.has_decoration(variable, Decoration::Binding).then_some((class, element, len))
}

fn buffers_diverge(module: &naga::Module, info: &ModuleInfo) -> bool {
    let holds_buffers = |global: &naga::GlobalVariable| {
        matches!(global.space, AddressSpace::Storage { .. })
            && matches!(module.types[global.ty].inner, TypeInner::BindingArray { .. })
    };
    let callees = module.functions.iter().map(|(handle, function)| (function, &info[handle]));
    let entries = module.entry_points.iter().enumerate();
    let entries = entries.map(|(at, entry)| (&entry.function, info.get_entry_point(at)));
    callees.chain(entries).any(|(function, info)| {
        function.expressions.iter().any(|(_, expression)| {
            let Expression::Access { base, index } = *expression else { return false };
            let Expression::GlobalVariable(it) = function.expressions[base] else { return false };
            holds_buffers(&module.global_variables[it])
                && info[index].uniformity.non_uniform_result.is_some()
        })
    })
}
