//! A shader's interface: what a pipeline binds to it, and what passes between it and other stages.
//!
//! [`Interface`] describes one entry point, for back ends, reflection and statistics. The functions
//! beside it answer the same questions about one variable, for passes that are changing a module.

mod io;
mod locations;
mod resources;
mod usage;
mod variables;

use lapidary_ir::grammar::{Decoration, ExecutionMode, ExecutionModel, StorageClass};
use lapidary_ir::{Annotation, EntryPoint, Func, Module, Value};
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::io::{IoField, IoVariable, Slot};
pub use self::locations::{Components, locations};
pub use self::resources::{Resource, ResourceKind, resources};
pub use self::usage::Usage;
pub use self::variables::{
    binding, describe, innermost, is_arrayed, is_marked, is_struct_with, name,
};
use crate::calls::{functions_of, used_by};
use crate::layout::{Layouts, Packing};
use crate::workgroup;

/// What one entry point asks of a pipeline. It holds handles, so it is stale once the module changes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Interface {
    /// The entry point's name.
    pub name: String,
    /// Its stage.
    pub stage: ExecutionModel,
    /// Its function.
    pub function: Func,
    /// Its execution modes.
    pub modes: Vec<Annotation<ExecutionMode>>,
    /// The size of a workgroup, if the stage has them and no specialisation constant is left in it.
    pub workgroup_size: Option<[u32; 3]>,
    /// The descriptors and push constants that its code refers to, in the module's order.
    pub resources: Vec<Resource>,
    /// The inputs that it lists or refers to.
    pub inputs: Vec<IoVariable>,
    /// The outputs that it lists or refers to.
    pub outputs: Vec<IoVariable>,
    /// The variables in workgroup memory that its code refers to.
    pub shared: Vec<Value>,
    used: FxHashSet<Value>,
    usage: FxHashMap<Value, Usage>,
    /// Each variable's place among the resources.
    places: FxHashMap<Value, usize>,
    usage_by_binding: FxHashMap<Option<(u32, u32)>, Usage>,
}

impl Interface {
    /// That of an entry point of a module that verifies.
    pub fn of(module: &Module, entry: &EntryPoint) -> Self {
        let used = used_by(module, entry);
        let used_globals = || module.globals.iter().copied().filter(|it| used.contains(it));
        let is_in =
            |class| move |it: &Value| module.types.storage_class(module[*it].ty) == Some(class);
        let listed: FxHashSet<_> = entry.interface.iter().collect();
        let io = |class| {
            let unlisted = used_globals().filter(|it| !listed.contains(it));
            let variables = entry.interface.iter().copied().chain(unlisted).filter(is_in(class));
            variables.filter_map(|it| IoVariable::of(module, entry.model, it)).collect()
        };
        let mut interface = Self {
            name: entry.name.clone(),
            stage: entry.model,
            function: module.func(entry.function).expect("the module verifies"),
            modes: entry.modes.clone(),
            workgroup_size: workgroup::sides(module, entry)
                .and_then(|it| workgroup::numbers(module, it)),
            resources: used_globals().filter_map(|it| Resource::of(module, it)).collect(),
            inputs: io(StorageClass::Input),
            outputs: io(StorageClass::Output),
            shared: used_globals().filter(is_in(StorageClass::Workgroup)).collect(),
            usage: usage::survey(module, &functions_of(module, entry)),
            used,
            places: FxHashMap::default(),
            usage_by_binding: FxHashMap::default(),
        };
        interface.index_resources();
        interface
    }

    fn index_resources(&mut self) {
        for (place, resource) in self.resources.iter().enumerate() {
            let usage = self.usage(resource.variable);
            self.places.entry(resource.variable).or_insert(place);
            *self.usage_by_binding.entry(resource.binding).or_default() |= usage;
        }
    }

    /// That of each entry point, in the module's order.
    pub fn all(module: &Module) -> Vec<Self> {
        module.entry_points.iter().map(|entry| Self::of(module, entry)).collect()
    }

    /// Adds the variables that another entry point uses, for a target that binds both as one shader.
    pub fn include(&mut self, other: &Self) {
        fn extend<T: Copy + PartialEq>(own: &mut Vec<T>, other: &[T]) {
            let new: Vec<_> = other.iter().filter(|it| !own.contains(it)).copied().collect();
            own.extend(new);
        }
        extend(&mut self.resources, &other.resources);
        extend(&mut self.inputs, &other.inputs);
        extend(&mut self.outputs, &other.outputs);
        extend(&mut self.shared, &other.shared);
        self.used.extend(&other.used);
        for (&variable, &usage) in &other.usage {
            *self.usage.entry(variable).or_default() |= usage;
        }
        self.index_resources();
    }

    /// Whether it has an execution mode.
    pub fn has_mode(&self, kind: ExecutionMode) -> bool {
        self.modes.iter().any(|mode| mode.kind == kind)
    }

    /// Whether its code refers to a global variable.
    pub fn uses(&self, variable: Value) -> bool {
        self.used.contains(&variable)
    }

    /// The resource that a variable is, if the code refers to it.
    pub fn resource(&self, variable: Value) -> Option<&Resource> {
        self.resources.get(*self.places.get(&variable)?)
    }

    /// How its code accesses a global or a local variable. An access through a parameter is not
    /// traced to the argument, so this is complete only once calls are inlined.
    pub fn usage(&self, variable: Value) -> Usage {
        self.usage.get(&variable).copied().unwrap_or_default()
    }

    /// How its code accesses the memory of a resource, through any variable with the same binding.
    pub fn usage_of_binding(&self, resource: &Resource) -> Usage {
        self.usage_by_binding.get(&resource.binding).copied().unwrap_or_default()
    }

    /// The bytes of workgroup memory that it needs. Blocks overlap, and keep their declared layout.
    /// Other variables lie one after another, by the rules of std430.
    pub fn shared_bytes(&self, module: &Module) -> u64 {
        let (mut declared, mut packed) =
            (Layouts::new(Packing::Std430), Layouts::repacked(Packing::Std430));
        let (mut largest_block, mut end) = (0, 0u64);
        for ty in self.shared.iter().filter_map(|&it| module.pointee(it)) {
            if is_struct_with(module, ty, Decoration::Block) {
                largest_block = declared.extent(module, ty).max(largest_block);
            } else {
                end = packed.append(module, ty, end);
            }
        }
        end.saturating_add(largest_block)
    }
}
