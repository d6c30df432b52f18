//! The variables by which one stage hands values to the next, and whether two stages agree on them.

use lapidary_ir::grammar::{Decoration, ExecutionModel, StorageClass};
use lapidary_ir::{Annotation, Class, Module, Type, TypeKind, Value};
use rustc_hash::FxHashSet;

use super::stage_name;

/// More cells than any device has. A longer array is cut short here.
const MAX_CELLS: usize = 4096;

pub struct Varying {
    pub variable: Value,
    /// Its type for one vertex.
    pub ty: Type,
    /// Whether it is an array of that, with an element for each vertex or primitive.
    pub is_arrayed: bool,
    /// The components that it takes, numbered `4 * location + component`. There is at least one.
    pub cells: Vec<u32>,
    /// Whether those are all known, as they are not if a specialisation constant sizes it.
    pub is_sized: bool,
}

/// The inputs or outputs that have locations.
pub fn of(module: &Module, class: StorageClass) -> Vec<Varying> {
    let varying = |&variable: &Value| {
        let pointer = module[variable].ty;
        let whole = module
            .types
            .pointee(pointer)
            .filter(|_| module.types.storage_class(pointer) == Some(class))?;
        let is_arrayed = is_arrayed(module, variable, whole, class);
        let ty = if is_arrayed { module.types.member(whole, 0)? } else { whole };
        let mut found = Varying { variable, ty, is_arrayed, cells: Vec::new(), is_sized: true };
        found.lay_out(module, ty, module.decorations(variable), &mut None);
        (!found.cells.is_empty()).then_some(found)
    };
    module.globals.iter().filter_map(varying).collect()
}

fn is_arrayed(module: &Module, variable: Value, whole: Type, class: StorageClass) -> bool {
    use ExecutionModel as M;
    let is_input = class == StorageClass::Input;
    matches!(module.types[whole], TypeKind::Array { .. })
        && match module.entry_points[0].model {
            M::TessellationControl => !is_marked(module, variable, Decoration::Patch),
            M::TessellationEvaluation => {
                is_input && !is_marked(module, variable, Decoration::Patch)
            }
            M::Geometry => is_input,
            M::MeshEXT | M::MeshNV => !is_input,
            _ => is_input && is_marked(module, variable, Decoration::PerVertexKHR),
        }
}

/// Whether a variable, or a member of its block, has a decoration.
pub fn is_marked(module: &Module, variable: Value, kind: Decoration) -> bool {
    let mut ty = module.types.pointee(module[variable].ty).unwrap_or(Type::VOID);
    while let TypeKind::Array { element, .. } = module.types[ty] {
        ty = element;
    }
    let members = module.types.struct_def(ty).into_iter().flat_map(|def| &def.members);
    module.has_decoration(variable, kind)
        || members.into_iter().any(|it| {
            (kind == Decoration::Offset && it.offset.is_some())
                || it.decorations.iter().any(|it| it.kind == kind)
        })
}

/// How many locations a type takes, if that is known.
pub fn locations(module: &Module, ty: Type) -> Option<u32> {
    let variable = Value::at(0);
    let (mut probe, mut next) =
        (Varying { variable, ty, is_arrayed: false, cells: Vec::new(), is_sized: true }, Some(0));
    probe.lay_out(module, ty, &[], &mut next);
    next.filter(|_| probe.is_sized)
}

impl Varying {
    /// Adds the cells of a part. `next` is the location that it has unless it says otherwise.
    fn lay_out(
        &mut self,
        module: &Module,
        ty: Type,
        own: &[Annotation<Decoration>],
        next: &mut Option<u32>,
    ) {
        *next = module.annotation_word(own, Decoration::Location).or(*next);
        let component = own.iter().find(|it| it.kind == Decoration::Component);
        match (module.types[ty], *next) {
            _ if self.cells.len() > MAX_CELLS => self.is_sized = false,
            (TypeKind::Struct(id), _) => {
                module.types[id]
                    .members
                    .iter()
                    .for_each(|it| self.lay_out(module, it.ty, &it.decorations, next));
            }
            (TypeKind::Array { element: part, .. } | TypeKind::Matrix { column: part, .. }, _) => {
                let count = module.member_count(ty);
                self.is_sized &= count.is_some();
                for _ in 0..count.unwrap_or(1).min(MAX_CELLS as u32 + 2) {
                    self.lay_out(module, part, component.map_or(&[], std::slice::from_ref), next);
                }
            }
            (_, Some(location)) => {
                let shape = module.types.shape(ty);
                let count =
                    u32::from(shape.lanes.max(1)) * u32::from(shape.bits.div_ceil(32).max(1));
                let first = module.annotation_word(own, Decoration::Component).unwrap_or(0).min(3);
                self.cells.extend(
                    (first..first + count)
                        .map(|cell| location.saturating_mul(4).saturating_add(cell)),
                );
                *next = Some(location.saturating_add(count.div_ceil(4)));
            }
            (_, None) => {}
        }
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        !(self.is_sized && other.is_sized)
            || self.cells.iter().any(|cell| other.cells.contains(cell))
    }

    fn describe(&self, module: &Module) -> String {
        let name =
            module.names[self.variable].and_then(|it| module.bytes(it)).filter(|it| !it.is_empty());
        let name = name.or_else(|| module.bytes(module.type_names[self.ty]?));
        let name =
            name.map(|name| format!("`{}` ", String::from_utf8_lossy(name))).unwrap_or_default();
        let component = if self.cells[0].is_multiple_of(4) {
            String::new()
        } else {
            format!(", component {}", self.cells[0] % 4)
        };
        format!(
            "{name}({} at location {}{component})",
            module.glsl_name(self.ty),
            self.cells[0] / 4
        )
    }
}

/// The values that some instruction uses.
pub fn used(module: &Module) -> FxHashSet<Value> {
    let bodies = module.functions.values().flat_map(|function| &function.body);
    let operands = bodies.flat_map(|&inst| module.operands(inst)).copied();
    operands.filter(|&it| module[it].op == lapidary_ir::Op::Global).collect()
}

/// Every input that is read must be an output of the stage before, as Vulkan matches them.
pub fn check(producer: &Module, consumer: &Module) -> Result<(), String> {
    let (outputs, used) = (of(producer, StorageClass::Output), used(consumer));
    let (before, after) = (stage_name(producer), stage_name(consumer));
    for input in of(consumer, StorageClass::Input).iter().filter(|it| used.contains(&it.variable)) {
        let reads = format!("the {after} input {}", input.describe(consumer));
        let Some(output) = outputs.iter().find(|it| it.cells.contains(&input.cells[0])) else {
            return Err(format!("{reads} is no output of the {before} shader"));
        };
        let is_patch = |module, it: &Varying| is_marked(module, it.variable, Decoration::Patch);
        let (has, wants) = (producer.types.shape(output.ty), consumer.types.shape(input.ty));
        // A vector may be read in part.
        let fits = match has.class != Class::Other && has.lanes > wants.lanes && wants.lanes > 1 {
            true => are_equal(
                producer,
                producer.types.lane(output.ty),
                consumer,
                consumer.types.lane(input.ty),
            ),
            false => are_equal(producer, output.ty, consumer, input.ty),
        };
        if !fits
            || output.cells[0] != input.cells[0]
            || is_patch(producer, output) != is_patch(consumer, input)
        {
            return Err(format!(
                "{reads} does not match the {before} output {}",
                output.describe(producer)
            ));
        }
    }
    Ok(())
}

/// Whether types of two modules have one structure.
pub fn are_equal(a: &Module, x: Type, b: &Module, y: Type) -> bool {
    use TypeKind as T;
    let members = |count| {
        (0..count).all(|at| {
            a.types
                .member(x, at)
                .zip(b.types.member(y, at))
                .is_some_and(|(x, y)| are_equal(a, x, b, y))
        })
    };
    let counts = a.member_count(x).zip(b.member_count(y));
    counts.is_none_or(|(x, y)| x == y)
        && match (a.types[x], b.types[y]) {
            (T::Struct(_), T::Struct(_)) => members(counts.map_or(0, |it| it.0)),
            (T::Vector { .. }, T::Vector { .. })
            | (T::Matrix { .. }, T::Matrix { .. })
            | (T::Array { .. }, T::Array { .. }) => members(1),
            (T::Pointer { .. }, T::Pointer { .. }) => true,
            (x, y) => x == y,
        }
}
