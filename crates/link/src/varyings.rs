//! The variables by which one stage hands values to the next, and whether two stages agree on them.

use lapidary_ir::grammar::StorageClass;
use lapidary_ir::{Class, Module, Op, Type, TypeKind, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::stage_name;
use lapidary_analysis::calls::instructions;
use lapidary_analysis::interface::{Components, IoVariable};

pub struct Varying {
    pub variable: Value,
    /// Its type for one vertex.
    pub ty: Type,
    /// Whether it is an array of that, with an element for each vertex or primitive.
    pub is_arrayed: bool,
    /// Whether it belongs to a whole patch.
    pub is_patch: bool,
    /// The components that it takes, numbered `4 * location + component`. There is at least one.
    pub components: Vec<u32>,
    /// Whether those are all known, as they are not if a specialisation constant sizes it.
    pub is_sized: bool,
}

/// The inputs or outputs that have locations.
pub fn of(module: &Module, class: StorageClass) -> Vec<Varying> {
    let varying = |&variable: &Value| {
        module.types.storage_class(module[variable].ty).filter(|&it| it == class)?;
        let io = IoVariable::of(module, module.entry_points[0].model, variable)?;
        let (
            IoVariable { ty, is_arrayed, is_patch, .. },
            Components { numbers: components, is_sized, .. },
        ) = (io, io.components(module));
        (!components.is_empty()).then_some(Varying {
            variable,
            ty,
            is_arrayed,
            is_patch,
            components,
            is_sized,
        })
    };
    module.globals.iter().filter_map(varying).collect()
}

/// Finds varyings by the components that they take.
pub struct Occupants<'a> {
    all: &'a [Varying],
    at: FxHashMap<u32, SmallVec<[&'a Varying; 1]>>,
    /// Those that may take any component.
    not_sized: Vec<&'a Varying>,
}

impl<'a> Occupants<'a> {
    pub fn of(all: &'a [Varying]) -> Self {
        let mut at = FxHashMap::<_, SmallVec<_>>::default();
        for varying in all {
            varying.components.iter().for_each(|&it| at.entry(it).or_default().push(varying));
        }
        Self { all, at, not_sized: all.iter().filter(|it| !it.is_sized).collect() }
    }

    /// Those that are known to take a component.
    pub fn at(&self, component: u32) -> impl Iterator<Item = &'a Varying> {
        self.at.get(&component).into_iter().flatten().copied()
    }

    /// Those that may share a component with `other`. Some may come more than once.
    pub fn overlapping(&self, other: &Varying) -> impl Iterator<Item = &'a Varying> {
        let any = if other.is_sized { &[] } else { self.all };
        let known = other.components.iter().flat_map(|&component| self.at(component));
        any.iter().chain(self.not_sized.iter().copied()).chain(known)
    }
}

impl Varying {
    fn describe(&self, module: &Module) -> String {
        let name =
            module.names[self.variable].and_then(|it| module.bytes(it)).filter(|it| !it.is_empty());
        let name = name.or_else(|| module.bytes(module.type_names[self.ty]?));
        let name =
            name.map(|name| format!("`{}` ", String::from_utf8_lossy(name))).unwrap_or_default();
        let component = if self.components[0].is_multiple_of(4) {
            String::new()
        } else {
            format!(", component {}", self.components[0] % 4)
        };
        format!(
            "{name}({} at location {}{component})",
            module.glsl_name(self.ty),
            self.components[0] / 4
        )
    }
}

/// Takes these variables out of a module that has one entry point.
pub fn forget(module: &mut Module, variables: impl Iterator<Item = Value>) {
    let variables: FxHashSet<_> = variables.collect();
    lapidary_edit::replace_globals(module, |global| variables.contains(&global).then(Vec::new));
}

/// The global variables that some instruction uses.
pub fn used(module: &Module) -> FxHashSet<Value> {
    let operands = instructions(module).flat_map(|inst| module.operands(inst)).copied();
    operands.filter(|&it| module[it].op == Op::Global).collect()
}

/// Every input that is read must be an output of the stage before, as Vulkan matches them.
pub fn check(producer: &Module, consumer: &Module) -> Result<(), String> {
    let (outputs, used) = (of(producer, StorageClass::Output), used(consumer));
    let outputs = Occupants::of(&outputs);
    let (before, after) = (stage_name(producer), stage_name(consumer));
    for input in of(consumer, StorageClass::Input).iter().filter(|it| used.contains(&it.variable)) {
        let reads = format!("the {after} input {}", input.describe(consumer));
        let Some(output) = outputs.at(input.components[0]).next() else {
            return Err(format!("{reads} is no output of the {before} shader"));
        };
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
        if !fits || output.components[0] != input.components[0] || output.is_patch != input.is_patch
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
fn are_equal(a: &Module, x: Type, b: &Module, y: Type) -> bool {
    use TypeKind as T;
    // Members share types, so a walk that forgot what it had seen could take exponential time.
    let (mut pending, mut seen) = (vec![(x, y)], FxHashSet::default());
    while let Some((x, y)) = pending.pop() {
        let counts = a.member_count(x).zip(b.member_count(y));
        let members = match (a.types[x], b.types[y]) {
            _ if !seen.insert((x, y)) => 0,
            _ if counts.is_some_and(|(x, y)| x != y) => return false,
            (T::Struct(id), T::Struct(_)) => a.types[id].members.len() as u32,
            (T::Vector { .. }, T::Vector { .. })
            | (T::Matrix { .. }, T::Matrix { .. })
            | (T::Array { .. }, T::Array { .. }) => 1,
            (T::Pointer { .. }, T::Pointer { .. }) => 0,
            (x, y) if x == y => 0,
            _ => return false,
        };
        pending
            .extend((0..members).filter_map(|at| a.types.member(x, at).zip(b.types.member(y, at))));
    }
    true
}
