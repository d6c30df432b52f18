//! Takes resources out of the parameters of labels.
//!
//! A struct or array that holds one is passed member by member. A resource that lies in the same
//! global on every edge where it is defined is made again after the label, from the indices that
//! lead to it. Where invocations may bring different indices, it is `NonUniform`.

use lapidary_ir::grammar::StorageClass;
use lapidary_ir::{Builder, Flags, Func, Module, Op, Type, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::leftovers::is_resource;
use lapidary_analysis::addresses::address;
use lapidary_analysis::divergence::Divergence;
use lapidary_analysis::places::descriptor_levels;
use lapidary_edit::non_uniform::allow_divergent_indices;

/// SPIR-V's limit on the members of a struct. A longer array is not taken apart.
const MAX_MEMBERS: u32 = 16_383;

/// A descriptor, or a pointer into a global.
#[derive(Clone, PartialEq)]
struct Resource {
    global: Value,
    indices: SmallVec<[Index; 4]>,
    is_loaded: bool,
    flags: Flags,
}

#[derive(Clone, Copy, PartialEq)]
enum Index {
    Constant(Value),
    /// One of this type, which the label must carry.
    Carried(Type),
}

/// What a parameter becomes.
struct Plan {
    /// The parameters that take its place: its members, or its indices that are no constants.
    parts: Vec<Value>,
    /// Nothing for a struct or array.
    resource: Option<Resource>,
}

type Plans = FxHashMap<Value, Plan>;

/// Gives whether anything changed.
pub fn resolve(module: &mut Module) -> bool {
    let (mut changed, divergence) = (false, Divergence::new(module));
    for func in module.functions.keys() {
        let plans = plan(module, func, &divergence);
        if !plans.is_empty() {
            rewrite(module, func, &plans);
            changed = true;
        }
    }
    changed
}

/// The resource that a value is, and its indices.
fn resource(module: &Module, cast: Value) -> Option<(Resource, SmallVec<[Value; 4]>)> {
    let mut value = module.uncast(cast);
    let is_loaded = module[value].op == Op::Load;
    let flags = (module[cast].flags | module[value].flags) & Flags::NON_UNIFORM;
    if is_loaded {
        value = module.operands(value)[0];
    }
    let (global, indices) = address(module, value);
    let is_constant =
        module.types.storage_class(module[global].ty) == Some(StorageClass::UniformConstant);
    let kind = |&it: &Value| {
        if module[it].op == Op::Scalar {
            Index::Constant(it)
        } else {
            Index::Carried(module[it].ty)
        }
    };
    let resource =
        Resource { global, indices: indices.iter().map(kind).collect(), is_loaded, flags };
    (module[global].op == Op::Global && (is_constant || !is_loaded)).then_some((resource, indices))
}

fn plan(module: &mut Module, func: Func, divergence: &Divergence) -> Plans {
    let edges = module.functions[func].body.iter().filter_map(|&inst| module.edge(inst));
    let pairs = edges
        .flat_map(|(label, args)| module.params(label).iter().copied().zip(args.iter().copied()));
    let pairs: Vec<_> = pairs.filter(|&(param, _)| is_resource(module, module[param].ty)).collect();
    // A parameter has no entry until an edge defines it, and `None` once two disagree.
    let (mut known, mut is_settled) = (FxHashMap::<Value, Option<Resource>>::default(), false);
    known.extend(module.params(module.functions[func].entry).iter().map(|&param| (param, None)));
    while !std::mem::replace(&mut is_settled, true) {
        for &(param, arg) in &pairs {
            let source = module.uncast(arg);
            let brought = match module[source].op {
                // DXC returns a null resource where control falls off the end of a function.
                Op::Undef | Op::Zero => None,
                Op::Param => known.get(&source).cloned(),
                _ => Some(resource(module, arg).map(|it| it.0)),
            };
            let Some(brought) = brought else { continue };
            let met = match known.get(&param) {
                Some(old) => old.as_ref().zip(brought).and_then(|(old, new)| old.meet(module, new)),
                None => brought,
            };
            is_settled &= known.insert(param, met.clone()) == Some(met);
        }
    }
    let mut plans = Plans::default();
    for (param, _) in pairs {
        let (ty, mut resource) = (module[param].ty, known.remove(&param).flatten());
        let types: Vec<_> = match (&resource, module.member_count(ty)) {
            _ if plans.contains_key(&param) => continue,
            (Some(resource), _) => resource.indices.iter().filter_map(Index::carried).collect(),
            (None, Some(count @ ..=MAX_MEMBERS)) => {
                (0..count).filter_map(|index| module.types.member(ty, index)).collect()
            }
            (None, _) => continue,
        };
        if let Some(resource) = resource.as_mut().filter(|_| divergence.is_divergent(param)) {
            let descriptors = descriptor_levels(module, resource.global).into();
            if resource.indices.iter().take(descriptors).any(|it| it.carried().is_some()) {
                resource.flags |= Flags::NON_UNIFORM;
                allow_divergent_indices(module, resource.global);
            }
        }
        let parts = types.into_iter().map(|ty| module.add_param(ty)).collect();
        plans.insert(param, Plan { parts, resource });
    }
    plans
}

impl Index {
    fn carried(&self) -> Option<Type> {
        if let Self::Carried(ty) = *self { Some(ty) } else { None }
    }
}

impl Resource {
    /// What covers both, if they differ only in the elements of arrays that they pick.
    fn meet(&self, module: &Module, mut other: Self) -> Option<Self> {
        let outline = |it: &Self| (it.global, it.indices.len(), it.is_loaded);
        let mut ty = module.pointee(self.global).filter(|_| outline(self) == outline(&other))?;
        let type_of = |index| match index {
            Index::Constant(constant) => module[constant].ty,
            Index::Carried(ty) => ty,
        };
        for (&own, index) in self.indices.iter().zip(&mut other.indices) {
            if own != *index {
                let may_vary =
                    module.types.struct_def(ty).is_none() && type_of(own) == type_of(*index);
                *index = may_vary.then_some(Index::Carried(type_of(own)))?;
            }
            let member = if let Index::Constant(it) = *index { module.bits(it)? } else { 0 };
            ty = module.types.member(ty, member as u32)?;
        }
        other.flags |= self.flags;
        Some(other)
    }
}

fn rewrite(module: &mut Module, func: Func, plans: &Plans) {
    let body = std::mem::take(&mut module.functions[func].body);
    let (mut out, mut openers, mut labels) = (Vec::new(), Vec::new(), Vec::new());
    for inst in body {
        module.resolve(inst);
        let op = module[inst].op;
        // Nothing may stand before a case, or between the last two exits of a loop.
        let before = match out.last().map(|&last: &Value| module[last].op) {
            _ if op.divides() => openers[openers.len() - 1],
            Some(Op::ExitIf | Op::ExitUnless) => out.len() - 1,
            _ => out.len(),
        };
        let mut made = Vec::new();
        take_apart(&mut Builder::with_origin(module, &mut made, inst), plans, inst);
        openers.iter_mut().filter(|at| **at >= before).for_each(|at| *at += made.len());
        out.splice(before..before, made);
        openers.truncate(openers.len() - usize::from(op == Op::End));
        openers.extend(op.opens().then_some(out.len()));
        out.push(inst);
        if let Some(label) = module.placed_label(inst) {
            labels.push(label);
            for param in module.params(label).to_vec() {
                let Some(plan) = plans.get(&param) else { continue };
                let whole = put_together(&mut Builder::new(module, &mut out), plan, param);
                module.replace(param, whole);
            }
        }
    }
    for label in labels {
        let parts =
            |param| plans.get(param).map_or(std::slice::from_ref(param), |plan| &plan.parts);
        let params: Vec<_> = module.params(label).iter().flat_map(parts).copied().collect();
        module.set_operands(label, &params);
    }
    module.functions[func].body = out;
}

/// Gives an edge the arguments of its label's new parameters.
fn take_apart(builder: &mut Builder, plans: &Plans, inst: Value) {
    let Some((label, args)) = builder.module.edge(inst) else { return };
    let (params, args) = (builder.module.params(label).to_vec(), args.to_vec());
    builder.module.retain_args(inst, |_| false);
    let mut new = Vec::new();
    for (param, arg) in params.into_iter().zip(args) {
        match (plans.get(&param), resource(builder.module, arg)) {
            (None, _) => new.push(arg),
            (Some(Plan { parts, resource: None }), _) => {
                new.extend((0..parts.len() as u32).map(|index| builder.extract(arg, &[index])));
            }
            (Some(Plan { resource: Some(planned), .. }), Some((_, indices))) => {
                let pairs = planned.indices.iter().zip(indices);
                new.extend(pairs.filter(|it| it.0.carried().is_some()).map(|it| it.1));
            }
            // It is undefined here, but will be loaded, so its indices must be in range.
            (Some(Plan { parts, .. }), None) => {
                new.extend(parts.iter().map(|&part| builder.module.zero(builder.module[part].ty)));
            }
        }
    }
    builder.module.extend_operands(inst, new);
}

fn put_together(builder: &mut Builder, plan: &Plan, param: Value) -> Value {
    let Some(Resource { global, indices, is_loaded, flags }) = &plan.resource else {
        return builder.inst(Op::Construct, builder.module[param].ty, &plan.parts);
    };
    let (mut parts, start) = (plan.parts.iter().copied(), builder.body.len());
    let carried = |&index: &Index| match index {
        Index::Constant(constant) => Some(constant),
        Index::Carried(_) => parts.next(),
    };
    let indices: Vec<_> = indices.iter().filter_map(carried).collect();
    let pointer = if indices.is_empty() { *global } else { builder.access(*global, &indices) };
    let value = if *is_loaded { builder.load(pointer) } else { pointer };
    builder.body[start..].iter().for_each(|&made| builder.module[made].flags |= *flags);
    builder.coerce(value, builder.module[param].ty).expect("an edge had it with that type")
}
