//! Carries out a plan.
//!
//! An old output becomes a private variable, which is copied to the new outputs wherever the next
//! stage takes them. A load of an old input is put together from the new inputs. The optimiser then
//! takes away all the detours.

use lapidary_ir::grammar::{Decoration, ExecutionModel, StorageClass};
use lapidary_ir::{Builder, Flags, Module, Op, Type, TypeKind, Value};
use rustc_hash::FxHashMap;

use super::plan::{NewVarying, Plan, Rerouted, Route};
use super::varyings::forget;
use lapidary_analysis::addresses::address;
use lapidary_edit::set_decoration;

pub fn apply(plan: &Plan, producer: &mut Module, consumer: &mut Module) {
    let declare_all = |module: &mut Module, side: fn(&Rerouted) -> Value| -> Vec<_> {
        let old = |varying: &NewVarying| {
            varying.lanes.iter().flatten().map(|lane| side(&plan.rerouted[lane.0])).collect()
        };
        plan.varyings.iter().map(|varying| declare(module, varying, old(varying))).collect()
    };
    let (outputs, inputs) =
        (declare_all(producer, |it| it.output), declare_all(consumer, |it| it.input));
    rewire_inputs(plan, consumer, &inputs);
    rewire_outputs(plan, producer, &outputs);
}

/// `inputs` has the variable of each new varying that carries anything.
fn rewire_inputs(plan: &Plan, consumer: &mut Module, inputs: &[Option<Value>]) {
    let rerouted: FxHashMap<_, _> =
        plan.rerouted.iter().map(|it| (it.input, &it.routes[..])).collect();
    retain(consumer, |builder, _, inst| {
        let Some(&pointer) = builder.module.operands(inst).first() else { return true };
        let (variable, indices) = address(builder.module, pointer);
        let Some(routes) = rerouted.get(&variable) else { return true };
        if builder.module[inst].op == Op::Load {
            let value = read(builder, variable, &indices, routes, inputs);
            builder.module.replace(inst, value);
        }
        false
    });
    forget(consumer, plan.dead_inputs.iter().chain(rerouted.keys()).copied());
}

fn rewire_outputs(plan: &Plan, producer: &mut Module, outputs: &[Option<Value>]) {
    let old = plan.dead_outputs.iter().copied().chain(plan.rerouted.iter().map(|it| it.output));
    let shadows: FxHashMap<_, _> =
        old.map(|output| (output, make_private(producer, output))).collect();
    forget(producer, shadows.keys().copied());
    let entry = producer.entry_points[0].clone();
    retain(producer, |builder, function, inst| {
        let module = &mut *builder.module;
        let is_hand_over = match entry.model {
            ExecutionModel::Geometry => module[inst].op == Op::EmitVertex,
            _ => module[inst].op == Op::Return && function == entry.function,
        };
        if module[inst].op == Op::Access
            && module.types.storage_class(module[module.operands(inst)[0]].ty)
                == Some(StorageClass::Private)
            && let Some(part) = module.pointee(inst)
        {
            module[inst].ty = module.types.pointer(StorageClass::Private, part);
        }
        for (varying, output) in plan.varyings.iter().zip(outputs).take_while(|_| is_hand_over) {
            output.iter().for_each(|&output| {
                write(builder, varying, output, |index| shadows[&plan.rerouted[index].output])
            });
        }
        true
    });
}

/// Keeps the instructions that `keep` accepts. It gets each with its function, and may emit others
/// before it.
fn retain(module: &mut Module, mut keep: impl FnMut(&mut Builder, Value, Value) -> bool) {
    for func in module.functions.keys() {
        let (function, mut out) = (module.functions[func].value, Vec::new());
        for inst in std::mem::take(&mut module.functions[func].body) {
            module.resolve(inst);
            if keep(&mut Builder::with_origin(module, &mut out, inst), function, inst) {
                out.push(inst);
            }
        }
        module.functions[func].body = out;
    }
}

/// An array's type with another element, or else just that element.
fn like(module: &mut Module, whole: Type, element: Type) -> Type {
    match module.types[whole] {
        TypeKind::Array { len, stride, .. } => {
            module.types.intern(TypeKind::Array { element, len, stride })
        }
        _ => element,
    }
}

/// The type of a varying for one vertex.
fn element(module: &Module, variable: Value) -> Type {
    let whole = module.pointee(variable).expect("it is a variable");
    if let TypeKind::Array { element, .. } = module.types[whole] { element } else { whole }
}

/// A variable for a new varying that takes the place of these, if it carries anything.
fn declare(module: &mut Module, varying: &NewVarying, mut old: Vec<Value>) -> Option<Value> {
    old.dedup();
    let &model = old.first()?;
    let TypeKind::Pointer { class, pointee, .. } = module.types[module[model].ty] else {
        return None;
    };
    let vector =
        module.types.vector(module.types.lane(element(module, model)), varying.lanes.len() as u8);
    let ty = like(module, pointee, vector);
    let pointer = module.types.pointer(class, ty);
    let variable = module.add(Op::Global, pointer, &[]);
    module[variable].flags = module[model].flags & Flags::RELAXED;
    let mut decorations = module.decorations(model).to_vec();
    decorations.retain(|it| !matches!(it.kind, Decoration::Location | Decoration::Component));
    decorations.into_iter().for_each(|decoration| module.decorate(variable, decoration));
    set_decoration(module, variable, Decoration::Location, varying.component / 4);
    if let component @ 1.. = varying.component % 4 {
        set_decoration(module, variable, Decoration::Component, component);
    }
    let names: Vec<_> = old.iter().filter_map(|&it| module.bytes(module.names[it]?)).collect();
    module.names[variable] =
        (!names.is_empty()).then(|| names.join(&b'_')).map(|name| module.text(&name));
    module.globals.push(variable);
    module.entry_points[0].interface.push(variable);
    Some(variable)
}

fn make_private(module: &mut Module, output: Value) -> Value {
    let whole = module.pointee(output).expect("it is a variable");
    let (ty, initial) =
        (module.types.pointer(StorageClass::Private, whole), module.operands(output).to_vec());
    let private = module.add(Op::Global, ty, &initial);
    module[private].flags = module[output].flags & Flags::RELAXED;
    module.globals.push(private);
    if module.header.version >= (1, 4) {
        module.entry_points[0].interface.push(private);
    }
    module.replace(output, private);
    private
}

fn lane_of(builder: &mut Builder, pointer: Value, lane: u32, flags: Flags) -> Value {
    let whole = builder.load(pointer);
    let is_vector = builder.module.member_count(builder.module[whole].ty).is_some();
    let value = if is_vector { builder.extract(whole, &[lane]) } else { whole };
    [whole, value].into_iter().for_each(|it| builder.module[it].flags = flags & Flags::RELAXED);
    value
}

fn gather(builder: &mut Builder, ty: Type, lanes: &[Value]) -> Value {
    if let [only] = *lanes { only } else { builder.inst(Op::Construct, ty, lanes) }
}

fn read(
    builder: &mut Builder,
    old: Value,
    indices: &[Value],
    routes: &[Route],
    inputs: &[Option<Value>],
) -> Value {
    let module = &*builder.module;
    let (ty, flags) = (element(module, old), module[old].flags);
    let (vertex, lane) = indices.split_at(usize::from(module.pointee(old) != Some(ty)));
    let scalar = module.types.lane(ty);
    let lanes = routes.iter().map(|&route| match route {
        Route::Dead => builder.module.undef(scalar),
        Route::Constant(bits) => builder.module.scalar(scalar, bits),
        Route::Lane(varying, lane) => {
            let input = inputs[varying].expect("it carries this lane");
            let pointer = if vertex.is_empty() { input } else { builder.access(input, vertex) };
            lane_of(builder, pointer, lane, flags)
        }
    });
    let lanes: Vec<_> = lanes.collect();
    let whole = gather(builder, ty, &lanes);
    lane.first().map_or(whole, |&lane| builder.inst(Op::ExtractDynamic, scalar, &[whole, lane]))
}

fn write(
    builder: &mut Builder,
    varying: &NewVarying,
    output: Value,
    shadow: impl Fn(usize) -> Value,
) {
    let (ty, flags) = (element(builder.module, output), builder.module[output].flags);
    let lanes = varying.lanes.iter().map(|&lane| match lane {
        Some((index, lane)) => lane_of(builder, shadow(index), lane, flags),
        None => builder.module.undef(builder.module.types.lane(ty)),
    });
    let lanes: Vec<_> = lanes.collect();
    let value = gather(builder, ty, &lanes);
    builder.store(output, value);
}
