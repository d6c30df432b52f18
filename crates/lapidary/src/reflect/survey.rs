//! Reads a module's interface off its IR.

use std::borrow::Cow;
use std::collections::HashSet;

use lapidary_grammar::{BuiltIn, Decoration, Dim, ExecutionMode, StorageClass};
use lapidary_ir::eval::{self, Format};
use lapidary_ir::{self as ir, Annotation, Class, Flags, Module, Op, Type, TypeKind, Value};
use lapidary_passes::Settings;

use super::blocks::{Sizer, element, name, round_up};
use super::{Binding, EntryPoint, PushConstants, Reflection, SpecConstant, Variable};
use crate::Error;
use crate::optimizer::from_passes;

impl Reflection {
    pub(crate) fn of(open: &Module) -> Result<Self, Error> {
        let mut spec_constants: Vec<_> =
            open.globals.iter().filter_map(|&it| spec_constant(open, it)).collect();
        spec_constants.sort_by_key(|it| it.id);
        let mut fixed = Cow::Borrowed(open);
        if open.globals.iter().any(|&it| open[it].op == Op::Spec) {
            let mut settings = Settings::default();
            // By its name the pass takes any default, even one that leaves an array empty.
            settings.passes = Some(vec!["specialise".into()]);
            lapidary_passes::run(fixed.to_mut(), &settings).map_err(from_passes)?;
        }
        let (module, mut all_used) = (&*fixed, HashSet::new());
        let mut sizer = Sizer::new(module);
        let mut found = Self {
            entry_points: Vec::new(),
            bindings: Vec::new(),
            push_constants: Vec::new(),
            spec_constants,
        };
        for (entry, as_written) in module.entry_points.iter().zip(&open.entry_points) {
            let used = used_by(module, entry);
            let id = |it| open.annotation_word(open.decorations(it), Decoration::SpecId);
            let word =
                |it| module.word(it).or(module.bits(it).map(|bits| bits as u32)).unwrap_or(0);
            found.entry_points.push(EntryPoint {
                name: entry.name.clone(),
                stage: entry.model.name().unwrap_or_default().into(),
                workgroup_size: workgroup_size(module, entry).map(|size| size.map(word)),
                workgroup_size_ids: workgroup_size(open, as_written)
                    .map(|size| size.map(id))
                    .unwrap_or_default(),
                shared_bytes: shared_bytes(module, &mut sizer, &used)?,
                inputs: variables(module, entry, StorageClass::Input),
                outputs: variables(module, entry, StorageClass::Output),
            });
            all_used.extend(used);
        }
        for &global in &module.globals {
            let TypeKind::Pointer { class, pointee, .. } = module.types[module[global].ty] else {
                continue;
            };
            let ((ty, count), used) = (element(module, pointee), all_used.contains(&global));
            let word = |kind| module.annotation_word(module.decorations(global), kind);
            let name = variable_name(module, global, ty);
            if class == StorageClass::PushConstant {
                found.push_constants.push(PushConstants { name, used, block: sizer.block(ty)? });
            } else if let Some(binding) = word(Decoration::Binding) {
                let (set, kind) = (
                    word(Decoration::DescriptorSet).unwrap_or(0),
                    descriptor(module, class, ty).into(),
                );
                let block = module.types.struct_def(ty).map(|_| sizer.block(ty)).transpose()?;
                found.bindings.push(Binding {
                    name,
                    set,
                    binding,
                    kind,
                    ty: module.glsl_name(ty),
                    count,
                    used,
                    block,
                });
            }
        }
        found.bindings.sort_by_key(|it| (it.set, it.binding));
        Ok(found)
    }
}

fn variable_name(module: &Module, variable: Value, ty: Type) -> String {
    let own = name(module, module.names[variable]);
    if own.is_empty() { name(module, module.type_names[ty]) } else { own }
}

fn spec_constant(module: &Module, constant: Value) -> Option<SpecConstant> {
    let id = module.annotation_word(module.decorations(constant), Decoration::SpecId)?;
    let (bits, shape) = (
        module.bits(*module.operands(constant).first()?)?,
        module.types.shape(module[constant].ty),
    );
    let (ty, is_signed) =
        (module.glsl_name(module[constant].ty), module[constant].flags.contains(Flags::SIGNED));
    let default = match shape.class {
        Class::Bool => (bits != 0).to_string(),
        Class::Float if shape.bits == 64 => format!("{:?}", f64::from_bits(bits)),
        Class::Float => format!("{:?}", Format::ieee(shape.bits).decode(bits) as f32),
        _ if is_signed => eval::signed(bits, shape.bits).to_string(),
        _ => bits.to_string(),
    };
    let ty = ty.strip_prefix('u').filter(|_| is_signed).unwrap_or(&ty).into();
    Some(SpecConstant { id, name: name(module, module.names[constant]), ty, default })
}

/// The variables and functions that an entry point's code reaches.
fn used_by(module: &Module, entry: &ir::EntryPoint) -> HashSet<Value> {
    let (mut used, mut pending) = (HashSet::new(), Vec::from_iter(module.func(entry.function)));
    while let Some(func) = pending.pop() {
        for &operand in module.functions[func].body.iter().flat_map(|&inst| module.operands(inst)) {
            if (module.is_variable(operand) || module[operand].op == Op::Function)
                && used.insert(operand)
            {
                pending.extend(module.func(operand));
            }
        }
    }
    used
}

/// The built-in constant overrules the execution modes.
fn workgroup_size(module: &Module, entry: &ir::EntryPoint) -> Option<[Value; 3]> {
    let is_size = |&&it: &&Value| {
        module.annotation_word(module.decorations(it), Decoration::BuiltIn)
            == Some(BuiltIn::WorkgroupSize.0)
    };
    let declared = module.globals.iter().find(is_size).and_then(|&it| match *module.operands(it) {
        [constant] => module.operands(constant).try_into().ok(),
        ref lanes => lanes.try_into().ok(),
    });
    let mode = entry
        .modes
        .iter()
        .find(|it| matches!(it.kind, ExecutionMode::LocalSize | ExecutionMode::LocalSizeId));
    let has_groups = mode.is_some() || entry.model == lapidary_grammar::ExecutionModel::GLCompute;
    declared.filter(|_| has_groups).or_else(|| mode?.operands[..].try_into().ok())
}

/// Blocks all start at the first byte. Other variables lie one after another.
fn shared_bytes(module: &Module, sizer: &mut Sizer, used: &HashSet<Value>) -> Result<u64, Error> {
    let (mut blocks, mut end) = (0, 0);
    for global in module.globals.iter().filter(|it| used.contains(it)) {
        let TypeKind::Pointer { class: StorageClass::Workgroup, pointee, .. } =
            module.types[module[*global].ty]
        else {
            continue;
        };
        if has(module, pointee, Decoration::Block) {
            blocks = sizer.block(pointee)?.size.max(blocks);
        } else {
            let (size, align) = sizer.std430(pointee)?;
            end = round_up(end, align).saturating_add(size);
        }
    }
    Ok(end.saturating_add(blocks))
}

fn has(module: &Module, ty: Type, kind: Decoration) -> bool {
    module.types.struct_def(ty).is_some_and(|def| def.decorations.iter().any(|it| it.kind == kind))
}

fn descriptor(module: &Module, class: StorageClass, ty: Type) -> &'static str {
    match (module.types[ty], module.types.image(ty).map(|it| (it.dim, it.sampled == 2))) {
        _ if class == StorageClass::StorageBuffer || has(module, ty, Decoration::BufferBlock) => {
            "storage_buffer"
        }
        (TypeKind::Struct(_), _) => "uniform_buffer",
        (TypeKind::Sampler, _) => "sampler",
        (_, Some((Dim::SubpassData, _))) => "input_attachment",
        (_, Some((Dim::Buffer, true))) => "storage_texel_buffer",
        (_, Some((Dim::Buffer, false))) => "uniform_texel_buffer",
        (TypeKind::SampledImage(_), _) => "combined_image_sampler",
        (_, Some((_, true))) => "storage_image",
        (_, Some(_)) => "sampled_image",
        (
            TypeKind::Opaque {
                opcode: lapidary_grammar::Opcode::TypeAccelerationStructureKHR, ..
            },
            _,
        ) => "acceleration_structure",
        _ => "other",
    }
}

fn variables(module: &Module, entry: &ir::EntryPoint, class: StorageClass) -> Vec<Variable> {
    let describe = |name, ty, own: &[Annotation<Decoration>], location: Option<u32>| {
        let built_in =
            module.annotation_word(own, Decoration::BuiltIn).and_then(|it| BuiltIn(it).name());
        Variable {
            name,
            ty: module.glsl_name(ty),
            location: module.annotation_word(own, Decoration::Location).or(location),
            component: module.annotation_word(own, Decoration::Component).unwrap_or(0),
            built_in: built_in.map(String::from),
        }
    };
    let mut found = Vec::new();
    for &global in entry
        .interface
        .iter()
        .filter(|&&it| module.types.storage_class(module[it].ty) == Some(class))
    {
        let ty = module.pointee(global).unwrap_or(Type::VOID);
        let block = element(module, ty).0;
        let whole =
            describe(variable_name(module, global, block), ty, module.decorations(global), None);
        let Some(def) =
            module.types.struct_def(block).filter(|_| has(module, block, Decoration::Block))
        else {
            found.push(whole);
            continue;
        };
        let mut next = whole.location;
        for member in &def.members {
            let name = format!("{}.{}", whole.name, name(module, member.name));
            let member_found = describe(name, member.ty, &member.decorations, next);
            next = member_found
                .location
                .zip(lapidary_passes::link::locations(module, member.ty))
                .map(|(a, b)| a.saturating_add(b));
            found.push(member_found);
        }
    }
    found.sort_by_key(|it| (it.location.is_none(), it.location, it.component));
    found
}
